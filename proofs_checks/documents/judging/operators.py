"""Sums, integrals, limits, means and extrema alike: what each works on, binds and keeps in order. Trusted."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence

from symbolic.sorts.inference import binds_integer
from symbolic.sorts.matching import head_of
from symbolic.sorts.terms import (
    INFINITY,
    Apply,
    Expectation,
    Extremum,
    Integral,
    Limit,
    Member,
    Nodes,
    Notation,
    Over,
    Restricted,
    Sealed,
)
from symbolic.syntax.domain import integral
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    ZERO,
    Add,
    And,
    Big,
    Binder,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Or,
    Rel,
    Var,
    lift,
    literal,
    rel,
)

EXTREMA = ("max", "min", "sup", "inf", "Maximum", "Minimum")
_SEALED = re.compile(r"\\(sum|max|min|sup|inf)(?:[_^].*)? #1|\\i*(int) (.*)#1 \\, d (.*)")
_LIMITS = re.compile(r"\\int _[ {]*(#?\d)[ }]*\^[ {]*(#?\d|\\infty)[ }]*")
_POINTS = ("x", "y", "z", "omega")
_POINT = re.compile(r"`\\int _[ {]*([xyz]|omega)[ }]+(?![_^(=]|\\in\b)")
"""The variable, where it stands alone under the sign."""
_LAW = re.compile(r"(?:\\math\w+\{)?(?:[PQpq]|mu|nu|pi|rho|kappa)\}?")
_CONTOUR = re.compile(r"\\int _[ {]*(?:[gG]amma|C|\\partial)\b.*d (?:z|zeta|w) ?`?$")
_MEASURE = re.compile(
    r"(?:(?:d )?(?:(?![fghv])[a-z]|theta|omega|tau|xi|\\mathbf\{[a-z]\}) (?:_ ?[\di] )?)+"
    r"|([PQFmpq]|\\mathbb\{P\}|mu|nu|pi|rho|lambda) [^-]*"
)
"""After the d of an integral, what is by custom a variable or a measure, and not a function or a process."""


def kind_of(node: Node) -> str:
    """The kind of a binder or the like, if it is one whose body can be told."""
    match node:
        case Big(kind) | Over(kind) | Extremum(kind):
            return kind
        case Integral() | Limit() | Expectation():
            return type(node).__name__
        case Sealed(Notation(template)) if found := _SEALED.fullmatch(template.strip()):
            return {"sum": "Sum", None: "Integral"}.get(found[1], found[1])
    return ""


def body_of(node: Node) -> Node:
    return node.notation.children[0] if isinstance(node, Sealed) else node.children[0]


def with_body(node: Node, body: Node) -> Node:
    if isinstance(node, Sealed):
        return Sealed(with_body(node.notation, body))
    children = iter((body, *node.children[1:]))
    return node.map(lambda _: next(children))


def frame_of(node: Node) -> object:
    """All of an operator but the term that it works on."""
    body = body_at(node, Var("#")) if isinstance(node, Binder) else body_of(node)
    whole = node.notation if isinstance(node, Sealed) else node
    letter = node.index if isinstance(node, Over) and not node.within else ""  # it names the set
    return head_of(whole), whole.children[1:], letter, isinstance(body, Restricted) and body.condition


def linear_image(node: Node, image: Callable[[Node], Node | None]) -> Node | None:
    """A linear combination, with its operators replaced. None if it is not one."""
    match node:
        case Add() | Neg():
            parts = [linear_image(child, image) for child in node.children]
            found = tuple(filter(None, parts))
            return None if None in parts else Add(found) if isinstance(node, Add) else Neg(*found)
        case Div(top, bottom):
            inside = linear_image(top, image)
            return inside and Div(inside, bottom)
        case Mul(factors):
            for k, factor in reversed(list(enumerate(factors))):
                if factor is not ZERO and (inside := linear_image(factor, image)):
                    return Mul((*factors[:k], inside, *factors[k + 1 :]))
            return None
    return node if node is ZERO else image(node)


def marks_of(operator: Node) -> Nodes:
    """What stands under the sign of a mean, or around the body of unknown notation."""
    return operator.law if isinstance(operator, Expectation) else operator.children[0].children[1:]


def bound_letters(operator: Node, bodies: Sequence[Node]) -> list[str]:
    if isinstance(operator, Binder):
        return [operator.index]
    parts = [part for body in bodies for part in body.walk()]
    named = {p.name for mark in marks_of(operator) for p in mark.walk() if isinstance(p, Var) and p in parts}
    named -= _measures(operator, bodies, named)
    if isinstance(operator, Sealed) and (point := _POINT.match(text(operator))) and point[1] in named:
        return [point[1]]
    # In the integral of g(x) against a measure, nothing else shows that x is bound.
    arguments = {name for p in parts if isinstance(p, Apply | Indexed) for c in p.children for name in c.free}
    functions = {name for p in parts if isinstance(p, Apply) for name in p.function.free}
    if isinstance(operator, Sealed) and kind_of(operator) == "Integral":
        is_shown = not named.isdisjoint(re.findall(r"\w+", _differential(operator)))
        arguments |= {part.name for part in parts if isinstance(part, Var) and part.name in _POINTS}
    else:
        is_shown = bool(named) or isinstance(operator, Expectation)
        if marks_of(operator) or not arguments:  # a cyclic sum moves every letter
            arguments |= {part.name for part in parts if isinstance(part, Var)}
    return sorted(named if is_shown else named | arguments - functions)


def _measures(operator: Node, bodies: Sequence[Node], named: Collection[str]) -> set[str]:
    """Those letters under a mean or in a differential that name its measure, and so are not bound."""

    def is_a_value(node: Node, name: str) -> bool:
        """Whether it stands other than applied, or in a density such as dp/dq."""
        if isinstance(node, Notation) and node.template.startswith(r"\frac{d") and "{d" in node.template[7:]:
            laws = (law for arg in node.args for law in (arg.args if isinstance(arg, Notation) else (arg,)))
            return any(is_a_value(law, name) for law in laws if law is not Var(name))
        parts = node.args if isinstance(node, Apply) and node.function is Var(name) else node.children
        return node is Var(name) or any(is_a_value(part, name) for part in parts)

    if kind_of(operator) not in ("Expectation", "Integral"):
        return set()
    draws = [mark for mark in marks_of(operator) if isinstance(mark, Notation) and r"\sim" in mark.template]
    drawn = {name for mark in draws for part in mark.args[:-1] for name in part.free}
    return {
        name
        for name in named
        if _LAW.fullmatch(name) and name not in drawn and not any(is_a_value(body, name) for body in bodies)
    }


def _differential(operator: Sealed) -> str:
    """What follows the d of an integral, with a space after each word."""
    written = text(operator.notation.map(lambda part: Var("#") if part is body_of(operator) else part))
    return written.rpartition(r"\, d ")[2].removesuffix("`").strip() + " "


def range_of(operator: Node, letter: Node) -> Nodes:
    """What is known of a bound letter."""
    if isinstance(operator, Over):
        return tuple(Member(letter, collection) for collection in operator.within)
    if not isinstance(operator, Big | Extremum | Integral):
        return ()
    op, low, high = "<=" if binds_integer(operator) else "<", operator.low, operator.high
    ends = [(low, letter), (letter, high)]
    between = tuple(Rel(op, a, b) for a, b in ends if INFINITY not in (*a.walk(), *b.walk()))  # type: ignore[arg-type]
    if isinstance(operator, Integral) and not runs_upwards(operator):
        is_finite = len(between) == len(ends)
        return (Or((And(between), And((rel(high, "<", letter), rel(letter, "<", low))))),) * is_finite
    return (integral(letter), *between) if binds_integer(operator) else between


def runs_upwards(node: Integral) -> bool:
    low, high = literal(node.low), literal(node.high)
    return (
        node.low is -INFINITY
        or node.high is INFINITY
        or (low is not None and high is not None and low < high)
    )


def keeps_order(operator: Node, signed: Collection[str]) -> Nodes | None:
    """The conditions on which it does. None if it may not."""
    if isinstance(operator, Integral):
        is_finite = INFINITY not in (*operator.low.walk(), *operator.high.walk())
        return () if is_finite or runs_upwards(operator) else None
    if isinstance(operator, Sealed) and kind_of(operator) == "Integral":
        found = _MEASURE.fullmatch(_differential(operator))
        is_positive = found and found[1] not in signed and not _CONTOUR.search(text(operator))
        return _upwards(operator.notation) if is_positive else None
    return () if kind_of(operator) in ("Sum", "Product", "Limit", "Expectation", *EXTREMA) else None


def _upwards(notation: Node) -> Nodes | None:
    """That the limits of an integral in unknown notation, if it has any, are in order."""
    assert isinstance(notation, Notation)
    head = notation.template.partition("#1")[0]
    if not (found := _LIMITS.fullmatch(head)):
        return None if "^" in head else ()
    low, high = (
        notation.args[int(end[1]) - 1] if end[0] == "#" else lift(int(end)) if end.isdigit() else INFINITY
        for end in found.groups()
    )
    if low is -INFINITY or high is INFINITY:
        return ()
    return None if INFINITY in (*low.walk(), *high.walk()) else (rel(low, "<=", high),)
