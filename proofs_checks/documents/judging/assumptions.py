"""The little that a proof may assume where the text is silent: that its terms have values, and some signs."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from proofs_checks.documents.judging.instances import throughout
from proofs_checks.documents.known import subjects
from proofs_checks.documents.steps import Habit
from symbolic.sorts.inference import Sorts, binds_integer
from symbolic.sorts.terms import (
    INFINITY,
    Apply,
    Derivative,
    Expectation,
    Extremum,
    Norm,
    Over,
    Probability,
    Property,
    Restricted,
    Symbol,
    space_of,
    symbol_of,
)
from symbolic.syntax.domain import integral, own_conditions
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    ZERO,
    Big,
    Binder,
    Call,
    Div,
    Extension,
    Indexed,
    Mul,
    Node,
    Or,
    Pow,
    Rel,
    Var,
    literal,
    rel,
)

_USUALLY_POSITIVE = re.compile(r"(?:[nNTKLC]|alpha|gamma|delta|epsilon|eta|kappa|lambda|sigma|tau)(?:_\w+)?")

_ROUNDS_IN_EXPONENTS = frozenset("kmtH")
"""In an exponent, these usually count rounds."""
_A_LAW = re.compile(r"[pqPQ](?![A-Za-z])")


def exposed(node: Node, binders: tuple[Binder, ...] = ()) -> Iterator[tuple[Node, tuple[Binder, ...]]]:
    """The subtrees whose values matter, with the binders around them: not the arguments of an unknown."""
    yield node, binders
    if isinstance(node, Derivative):
        yield from exposed(body_at(node, node.at), binders)
    if space_of(node) and not isinstance(node, Norm):
        yield from (found for operand in node.children[:2] for found in exposed(operand, binders))
    is_open = (
        not isinstance(node, Extension | Indexed)
        or isinstance(node, Expectation | Norm | Restricted)
        or (isinstance(node, Extremum) and binds_integer(node))
        or type(node).__name__ in ("Inner", "Covariance", "Transpose", "Trace")
    )
    if is_open or (isinstance(node, Over) and node.kind in ("Sum", "Product", "max", "min", "sup", "inf")):
        for k, child in enumerate(
            node.children[: 1 if isinstance(node, Over | Expectation | Restricted | Norm) else None]
        ):
            yield from exposed(child, (*binders, node) if isinstance(node, Binder) and k == 0 else binders)


def _factors(node: Node) -> Iterator[Node]:
    if isinstance(node, Mul | Div):
        yield from (factor for child in node.children for factor in _factors(child))
    elif isinstance(node, Pow) and (literal(node.exponent) or 0) >= 1:
        yield from _factors(node.base)
    elif node.free:
        yield node


def _own(node: Node, sorts: Sorts) -> list[Node]:
    if any(sorts.of(child) != "number" for child in node.children[isinstance(node, Div | Big) :]):
        return []
    match node:
        case Div(_, bottom):
            return [rel(factor, "!=", 0) for factor in _factors(bottom)]
        case Pow(base, exponent) if literal(exponent) is None:
            return [rel(base, ">", 0)] if base.free else []
        case Call("gamma" | "factorial", (argument,)):
            return [rel(argument, ">=" if node.name == "factorial" else ">", 0)]
        case Big(_, _, _, low, high) if high is not INFINITY:
            return [rel(high, ">=", low), *(integral(end) for end in (low, high) if isinstance(end, Div))]
        case Extremum("Maximum" | "Minimum", _, _, low, high) if INFINITY not in (*low.walk(), *high.walk()):
            return [rel(high, ">=", low)]
        case Call("binomial", (top, bottom)):
            return [rel(bottom, ">=", 0), rel(top, ">=", bottom)]
        case Call() | Pow():
            return own_conditions(node)
    return []


def _conditions(goal: Node, sorts: Sorts) -> Iterator[tuple[Node, Node, tuple[Binder, ...], Node]]:
    """Each with the term that needs it, the binders around that, and its form throughout their ranges."""
    for node, binders in reversed(list(exposed(goal))):
        for condition in _own(node, sorts):
            if condition.free and (
                whole := throughout(condition, binders, {binder.index for binder in binders})
            ):
                yield condition, node, binders, whole


def ranges_of_definition(goal: Node, sorts: Sorts) -> list[Node]:
    """Conditions under which the terms of `goal` have values and its sums are not empty, innermost first."""
    return list(dict.fromkeys(whole for *_, whole in _conditions(goal, sorts)))


def assumable(goal: Node, sorts: Sorts, letters: Collection[str], ranges: Sequence[Node]) -> list[Node]:
    """Those ranges of definition that narrow no bound letter. `letters` run over `ranges` around `goal`."""
    found: dict[Node, None] = {}
    around = {name for part in ranges if isinstance(part, Rel) for name in part.free}
    for condition, node, binders, whole in _conditions(goal, sorts):
        bound = {*letters, *(binder.index for binder in binders)}
        limited = around.union(
            *({b.index}.union(*(end.free for end in b.children[1:])) for b in binders if binds_integer(b))
        )
        # An empty sum and a binomial have values in any case, and the limits settle what is about them alone.
        is_settled = (
            isinstance(node, Big | Extremum)
            or getattr(node, "name", "") == "binomial"
            or condition.free <= limited
        )
        if not (is_settled and any(isinstance(p, Var) and p.name in bound for p, _ in exposed(condition))):
            found[whole] = None
    return list(found)


def is_asked(condition: Node, goal: Node) -> bool:
    """Whether `goal` itself tests the sign of the term that `condition` is about, as an indicator does."""
    while isinstance(condition, Binder):
        condition = condition.body
    tests = (p for side in goal.children for p in side.walk() if isinstance(p, Rel) and ZERO in p.children)
    symbols = set(map(symbol_of, subjects(condition)))
    return any(not symbols.isdisjoint(map(symbol_of, subjects(test))) for test in tests)


def has_range(premises: Sequence[Node]) -> set[Symbol]:
    """The symbols whose range some premise speaks of."""
    found: set[Symbol] = set()
    for premise in premises:
        while isinstance(premise, Binder):
            premise = premise.body
        is_ordered = (
            isinstance(premise, Rel) and premise.op != "!=" and premise.size <= 6 and len(premise.free) <= 2
        )
        is_lower = isinstance(premise, Rel) and (
            premise.op == "=" or not (premise.right if premise.op[0] == ">" else premise.left).free
        )
        if (
            (is_ordered and is_lower)
            or (isinstance(premise, Property) and premise.name == "real")
            or (
                isinstance(premise, Rel)
                and premise.op != "="
                and any(literal(side) is not None and (literal(side) or 0) <= 0 for side in premise.children)
            )
        ):
            found.update(symbol_of(s) for s in subjects(premise) if isinstance(s, Var | Indexed))
    return found


def with_negative_bound(premises: Sequence[Node]) -> list[Node]:
    """As q is in -1 < q."""
    orders = (p for p in premises if isinstance(p, Rel) and p.op not in ("=", "!="))
    pairs = (order.children[:: 1 if order.op[0] == "<" else -1] for order in orders)
    return [term for low, term in pairs if (literal(low) or 0) < 0]


def may_be_negative(premises: Sequence[Node]) -> set[Symbol]:
    """The symbols that have a list of values, a negative bound, a bound on their size, or any sign."""
    found: list[Node] = [
        subject
        for premise in premises
        if isinstance(premise, Or)
        for part in premise.children
        for subject in subjects(part)
    ]
    sides = [side for premise in premises if isinstance(premise, Rel) for side in premise.children]
    found += [side.children[0] for side in sides if isinstance(side, Call) and side.name == "abs"]
    found += with_negative_bound(premises)
    found += [said.args[0] for said in premises if isinstance(said, Property) and said.name == "real"]
    return {symbol_of(symbol) for symbol in found if isinstance(symbol, Var | Indexed)}


def _customary_signs(node: Node, ranged: set[Symbol], bound: set[str]) -> Iterator[Node]:
    """Of a number of rounds in an exponent, a probability under a logarithm, and the level of a tail."""
    match node:
        case Probability(Rel(">" | ">=", Call("abs") | Norm(), Var(name) as level)):
            yield from [rel(level, ">", 0)] * (name in {"t", "a", "u"} - bound and (name, 0) not in ranged)
        case Pow(base, exponent) if base.free:
            letters = _ROUNDS_IN_EXPONENTS - bound
            counts = (f for f in _factors(exponent) if isinstance(f, Var) and f.name in letters)
            yield from (rel(count, ">=", 0) for count in counts if symbol_of(count) not in ranged)
        case Call("log" | "log2", (argument,)):
            values = (factor for factor in _factors(argument) if isinstance(factor, Apply))
            yield from (
                rel(value, ">", 0) for value in values if _A_LAW.match(text(value.function).strip("`"))
            )


def _with_events(goal: Node) -> Iterator[tuple[Node, tuple[Binder, ...]]]:
    for node, binders in exposed(goal):
        yield node, binders
        if isinstance(node, Probability):
            yield from exposed(node.event, binders)


def signs(
    goal: Node, sorts: Sorts, habits: Mapping[Symbol, Habit], ranged: set[Symbol], hinted: set[Symbol]
) -> list[Node]:
    """That a symbol is positive, where the text gives it no range here and it is usually positive."""
    found: dict[Node, None] = {}
    for node, binders in _with_events(goal):
        if isinstance(node, Var | Indexed) and sorts.of(node) == "number" and symbol_of(node) not in ranged:
            is_index = any(binder.index == node.name for binder in binders)
            is_usual = (
                _USUALLY_POSITIVE.fullmatch(node.name) and not habits.get(symbol_of(node), Habit()).is_random
            )
            is_positive = (
                habits.get(symbol_of(node), Habit()).is_positive or symbol_of(node) in hinted or is_usual
            )
            if (
                is_positive
                and not is_index
                and (whole := throughout(rel(node, ">", 0), binders, {b.index for b in binders}))
            ):
                found[whole] = None
        for sign in _customary_signs(node, ranged, {binder.index for binder in binders}):
            if whole := throughout(sign, binders, {binder.index for binder in binders}):
                found[whole] = None
    return list(found)
