"""Reduce a relation between two terms of one shape to a relation between the parts in which they differ.

`g(a + b) + c = g(b + a) + c` follows from `a + b = b + a`, and an inequality between two integrals from one
between their integrands. This is trusted: wherever its terms have values, each rule's goal, shown for all
values of its new letters under its hypotheses, and its conditions imply the relation that it came from.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from symbolic.sorts.inference import Sorts, binds_integer
from symbolic.sorts.instantiation import difference
from symbolic.sorts.matching import head_of
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import (
    INFINITY,
    TWO,
    Apply,
    Expectation,
    Extremum,
    Gradient,
    Integral,
    Limit,
    Measure,
    Member,
    Nodes,
    Norm,
    Notation,
    Over,
    Probability,
    Restricted,
    Sealed,
)
from symbolic.syntax.domain import integral
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at, fresh, substitute
from symbolic.syntax.tree import (
    MIRRORED,
    ONE,
    ZERO,
    Add,
    And,
    Big,
    Binder,
    Call,
    Div,
    E,
    Indexed,
    Mul,
    Neg,
    Node,
    Or,
    Pow,
    Rel,
    Var,
    call,
    lift,
    literal,
    rel,
)

_STRICTLY_INCREASING, _INCREASING = ("exp", "log", "sqrt"), ("floor", "ceiling", "max", "min")
_EXTREMA = ("max", "min", "sup", "inf", "Maximum", "Minimum")
_SEALED = re.compile(r"\\(sum|max|min|sup|inf)(?:[_^].*)? #1|\\i*(int) (.*)#1 \\, d (.*)")
_LIMITS = re.compile(r"\\int _[ {]*(#?\d)[ }]*\^[ {]*(#?\d|\\infty)[ }]*")
_POINTS = ("x", "y", "z", "omega")
_CONTOUR = re.compile(r"\\int _[ {]*(?:[gG]amma|C|\\partial)\b.*d (?:z|zeta|w) ?`?$")
_MEASURE = re.compile(
    r"(?:(?:d )?(?:(?![fghv])[a-z]|theta|omega|tau|xi|\\mathbf\{[a-z]\}) (?:_ ?[\di] )?)+"
    r"|([PQFmpq]|\\mathbb\{P\}|mu|nu|pi|rho|lambda) [^-]*"
)
"""After the d of an integral, what is by custom a variable or a measure, and not a function or a process."""


@dataclass(frozen=True)
class Reduction:
    goal: Rel
    hypotheses: Nodes = ()
    conditions: Nodes = ()
    letters: tuple[tuple[str, str], ...] = ()
    """Each letter that stands for any value, with the bound one whose role it takes, if any."""
    is_opaque: bool = False
    """Whether it went inside a term that the theories take as a whole."""
    is_guess: bool = False
    """Whether it took a turn that suits only some steps, such as the triangle inequality."""


def _ordered(goal: Rel) -> Nodes:
    """The lesser side first."""
    return goal.children[:: -1 if goal.op[0] == ">" else 1]


def _terms(node: Node) -> list[Node]:
    if isinstance(node, Neg) and isinstance(node.operand, Add):
        return [t.operand if isinstance(t, Neg) else Neg(t) for t in _terms(node.operand)]
    return [t for term in node.terms for t in _terms(term)] if isinstance(node, Add) else [node]


def _joined(kind: type[Add | Mul], parts: Sequence[Node]) -> Node:
    return kind(tuple(parts)) if parts[1:] else parts[0] if parts else ZERO if kind is Add else ONE


def _without_common_terms(goal: Rel) -> Reduction | None:
    left, right = list[Node](), _terms(goal.right)
    for term in _terms(goal.left):
        right.remove(term) if term in right else left.append(term)
    if len(left) == len(_terms(goal.left)):
        return None
    return Reduction(Rel(goal.op, _joined(Add, left), _joined(Add, right)))


def _signs(goal: Rel, factors: Sequence[Node]) -> Nodes:
    """What lets both sides be multiplied by some factors."""
    product = _joined(Mul, factors)
    return () if goal.op == "=" else (rel(product, ">=" if "=" in goal.op else ">", 0),)


def _without_common_factors(goal: Rel) -> Reduction | None:
    """Only those at the two ends, since the factors need not commute."""
    left, right = (list(side.factors) if isinstance(side, Mul) else [side] for side in goal.children)
    common = []
    for end in (0, -1):
        while left and right and left[end] is right[end]:
            common.append(left.pop(end))
            right.pop(end)
    smaller = Rel(goal.op, _joined(Mul, left), _joined(Mul, right))
    return Reduction(smaller, conditions=_signs(goal, common)) if common else None


def _at_the_difference(goal: Rel) -> Reduction | None:
    """Where the sides differ in one operand."""
    op, left, right = goal.op, goal.left, goal.right
    if head_of(left) != head_of(right):
        return None
    places = [k for k, (a, b) in enumerate(zip(left.children, right.children, strict=True)) if a is not b]
    if len(places) != 1 or (isinstance(left, Measure) and left.name == "h"):  # h marks an entropy's kind
        return None
    place = places[0]
    inner = Rel(op, left.children[place], right.children[place])
    turned, (lesser, greater) = Rel(MIRRORED[op], *inner.children), _ordered(inner)
    if op == "=":
        is_opaque = isinstance(left, Indexed | Measure) or (isinstance(left, Apply | Gradient) and place > 0)
        is_plain = isinstance(left, Neg | Div | Pow | Call) or (isinstance(left, Norm) and not place)
        return Reduction(inner, is_opaque=is_opaque) if is_opaque or is_plain else None
    match left:
        case Neg():
            return Reduction(turned)
        case Div(_, bottom) if not place:
            return Reduction(inner, conditions=_signs(goal, [bottom]))
        case Div(top):
            return Reduction(turned, conditions=(*_signs(goal, [top]), rel(greater, ">", 0)))
        case Pow(base) if base is E:
            return Reduction(inner)
        case Pow(_, exponent) if not place:
            return Reduction(inner, conditions=(*_signs(goal, [exponent]), rel(lesser, ">=", 0)))
        case Pow(base):
            return Reduction(inner, conditions=(rel(base, ">=" if "=" in op else ">", 1),))
        case Call(name) if name in _STRICTLY_INCREASING or (name in _INCREASING and "=" in op):
            return Reduction(inner)
    return None


def _operator(node: Node) -> str:
    """The kind of a binder or the like, if it is one whose body can be told."""
    match node:
        case Big(kind) | Over(kind) | Extremum(kind):
            return kind
        case Integral() | Limit() | Expectation():
            return type(node).__name__
        case Sealed(Notation(template)) if found := _SEALED.fullmatch(template.strip()):
            return {"sum": "Sum", None: "Integral"}.get(found[1], found[1])
    return ""


def _body(node: Node) -> Node:
    return node.notation.children[0] if isinstance(node, Sealed) else node.children[0]


def _with_body(node: Node, body: Node) -> Node:
    if isinstance(node, Sealed):
        return Sealed(_with_body(node.notation, body))
    children = iter((body, *node.children[1:]))
    return node.map(lambda _: next(children))


def _reaches(near: Node, far: Node) -> bool:
    """Whether `far` is plainly at least `near`."""
    if far is INFINITY or near is -INFINITY:
        return True
    gap = None if INFINITY in (*near.walk(), *far.walk()) else literal(difference(far, near))
    return gap is not None and gap >= 0


def _over_the_wider_range(goal: Rel) -> Reduction | None:
    """A sum or an integral grows with its range, where its terms are not negative."""
    lesser, greater = _ordered(goal)
    if not (isinstance(lesser, Big | Integral) and isinstance(greater, Big | Integral)):
        return None
    kind = _operator(lesser)
    if goal.op not in ("<=", ">=") or kind == "Product" or kind != _operator(greater):
        return None
    if lesser.children[1:] == greater.children[1:]:
        return None
    is_upward = not isinstance(lesser, Integral) or _runs_upwards(lesser)
    if not (is_upward and _reaches(greater.low, lesser.low) and _reaches(lesser.high, greater.high)):
        return None
    if greater.index in lesser.free or Restricted in (type(lesser.body), type(greater.body)):
        return None
    if kind == "Sum" and any(
        (literal(end) or 0) % 1 for end in (*lesser.children[1:], *greater.children[1:])
    ):
        return None
    body = call("max", body_at(lesser, Var(greater.index)), ZERO)
    return Reduction(Rel("<=", _with_body(greater, body), greater), is_guess=True)


def _frame(node: Node) -> object:
    """All of an operator but the term that it works on."""
    body = body_at(node, Var("#")) if isinstance(node, Binder) else _body(node)
    whole = node.notation if isinstance(node, Sealed) else node
    letter = node.index if isinstance(node, Over) and not node.within else ""  # it names the set
    return head_of(whole), whole.children[1:], letter, isinstance(body, Restricted) and body.condition


def _linear_image(node: Node, image: Callable[[Node], Node | None]) -> Node | None:
    """A linear combination, with its operators replaced. None if it is not one."""
    match node:
        case Add() | Neg():
            parts = [_linear_image(child, image) for child in node.children]
            found = tuple(filter(None, parts))
            return None if None in parts else Add(found) if isinstance(node, Add) else Neg(*found)
        case Div(top, bottom):
            inside = _linear_image(top, image)
            return inside and Div(inside, bottom)
        case Mul(factors):
            for k, factor in reversed(list(enumerate(factors))):
                if factor is not ZERO and (inside := _linear_image(factor, image)):
                    return Mul((*factors[:k], inside, *factors[k + 1 :]))
            return None
    return node if node is ZERO else image(node)


def _marks(operator: Node) -> Nodes:
    """What stands under the sign of a mean, or around the body of unknown notation."""
    return operator.law if isinstance(operator, Expectation) else operator.children[0].children[1:]


def _bound_letters(operator: Node, bodies: Sequence[Node]) -> list[str]:
    if isinstance(operator, Binder):
        return [operator.index]
    parts = [part for body in bodies for part in body.walk()]
    named = {p.name for mark in _marks(operator) for p in mark.walk() if isinstance(p, Var) and p in parts}
    # In the integral of g(x) against a measure, nothing else shows that x is bound.
    arguments = {name for p in parts if isinstance(p, Apply | Indexed) for c in p.children for name in c.free}
    functions = {name for p in parts if isinstance(p, Apply) for name in p.function.free}
    if isinstance(operator, Sealed) and _operator(operator) == "Integral":
        is_shown = not named.isdisjoint(re.findall(r"\w+", _differential(operator)))
        arguments |= {part.name for part in parts if isinstance(part, Var) and part.name in _POINTS}
    else:
        is_shown = bool(named) or isinstance(operator, Expectation)
        if _marks(operator) or not arguments:  # a cyclic sum moves every letter
            arguments |= {part.name for part in parts if isinstance(part, Var)}
    return sorted(named if is_shown else named | arguments - functions)


def _differential(operator: Sealed) -> str:
    """What follows the d of an integral, with a space after each word."""
    written = text(operator.notation.map(lambda part: Var("#") if part is _body(operator) else part))
    return written.rpartition(r"\, d ")[2].removesuffix("`").strip() + " "


def _range(operator: Node, letter: Node) -> Nodes:
    """What is known of a bound letter."""
    if isinstance(operator, Over):
        return tuple(Member(letter, collection) for collection in operator.within)
    if not isinstance(operator, Big | Extremum | Integral):
        return ()
    op, low, high = "<=" if binds_integer(operator) else "<", operator.low, operator.high
    ends = [(low, letter), (letter, high)]
    between = tuple(Rel(op, a, b) for a, b in ends if INFINITY not in (*a.walk(), *b.walk()))  # type: ignore[arg-type]
    if isinstance(operator, Integral) and not _runs_upwards(operator):
        is_finite = len(between) == len(ends)
        return (Or((And(between), And((rel(high, "<", letter), rel(letter, "<", low))))),) * is_finite
    return (integral(letter), *between) if binds_integer(operator) else between


def _runs_upwards(node: Integral) -> bool:
    low, high = literal(node.low), literal(node.high)
    return (
        node.low is -INFINITY
        or node.high is INFINITY
        or (low is not None and high is not None and low < high)
    )


def _keeps_order(operator: Node, signed: Collection[str]) -> Nodes | None:
    """The conditions on which it does. None if it may not."""
    if isinstance(operator, Integral):
        is_finite = INFINITY not in (*operator.low.walk(), *operator.high.walk())
        return () if is_finite or _runs_upwards(operator) else None
    if isinstance(operator, Sealed) and _operator(operator) == "Integral":
        found = _MEASURE.fullmatch(_differential(operator))
        is_positive = found and found[1] not in signed and not _CONTOUR.search(text(operator))
        return _upwards(operator.notation) if is_positive else None
    return () if _operator(operator) in ("Sum", "Product", "Limit", "Expectation", *_EXTREMA) else None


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


class _Reducer:
    def __init__(
        self, taken: Collection[str], sorts: Sorts, signed: Collection[str], defined: Setting
    ) -> None:
        self.taken, self.sorts, self.signed, self.reach = set(taken), sorts, signed, defined.reach
        self.is_in_a_product = False
        """Its factors need their signs even where a range inside them is empty, so none may be supposed."""

    def under_an_operator(self, goal: Rel) -> Reduction | None:
        """A sum, an integral, a limit and a mean are linear, so each side may combine several."""
        found: list[Node] = []

        def note(node: Node) -> Node | None:
            if not _operator(node) or (found and _frame(node) != _frame(found[0])):
                return None
            found.append(node)
            return ONE

        outside = [_linear_image(side, note) for side in goal.children]
        if None in outside or not found or "=" not in goal.op or self.is_in_a_product:
            return None
        first, kind, factors = found[0], _operator(found[0]), [part for part in outside if part]
        is_linear = kind in ("Sum", "Integral", "Limit", "Expectation")
        conditions = () if goal.op == "=" else _keeps_order(first, self.signed)
        if (not is_linear and found != list(goal.children)) or conditions is None:
            return None
        if kind == "Expectation" and any(map(self.sorts.is_random, factors)):
            return None
        around = self.taken.union(*(part.free for part in (*factors, *conditions)))
        marked = around.intersection(name for mark in _marks(first) for name in mark.free)
        members = (part for node in found for part in _body(node).walk() if isinstance(part, Indexed))
        if isinstance(first, Sealed) and any(member.name in marked for member in members):
            return None  # it may bind a member such as x_1, which cannot be renamed
        bound = _bound_letters(first, [_body(node) for node in found])
        if any(
            self.reach(_body(node).free - set(bound)) & set(bound)
            for node in found
            if isinstance(node, Sealed)
        ):
            return None  # a symbol that is defined by a bound letter may move with it
        if isinstance(first, Big) and any((literal(end) or 0) % 1 for end in first.children[1:]):
            return None  # its letter need not run over the integers
        self.taken = around.union(goal.free if isinstance(first, Binder) else ())
        inside = set[str]().union(*(node.free for node in found))
        letters = {old: Var(fresh(old, self.taken | inside - {old})) for old in bound}

        def body(node: Node) -> Node:
            if isinstance(node, Binder):
                return body_at(node, letters[bound[0]])
            return substitute(_body(node), letters)

        def unrestricted(node: Node) -> Node | None:
            if node not in found:
                return None
            return term.body if isinstance(term := body(node), Restricted) else term

        left, right = (_linear_image(side, unrestricted) or side for side in goal.children)
        hypotheses = _range(first, letters[bound[0]]) if isinstance(first, Binder) else ()
        if isinstance(term := body(first), Restricted):
            hypotheses += (term.condition,)
        if isinstance(first, Integral) and goal.op != "=" and not _runs_upwards(first):
            left, right = ((first.high - first.low) * side for side in (left, right))
        inner = Rel(goal.op, left, right)
        self.taken.update(letter.name for letter in letters.values())
        self.is_in_a_product = kind == "Product" and goal.op != "="
        # A letter that counts something elsewhere need not run over the integers here.
        is_counter = kind == "Expectation" or (isinstance(first, Binder) and binds_integer(first))
        whole = {old for old in bound if self.sorts.role(Var(old)).integer and not is_counter}
        return Reduction(
            inner,
            hypotheses,
            (rel(_ordered(inner)[0], ">=", 0),) if self.is_in_a_product else conditions,
            tuple((new.name, "" if old in whole else old) for old, new in letters.items()),
            isinstance(first, Sealed | Integral | Limit) or kind not in ("Sum", "Product", "Expectation"),
        )

    def between_events(self, goal: Rel) -> Reduction | None:
        """A tail shrinks as its threshold grows."""
        lesser, greater = _ordered(goal)
        if not (isinstance(lesser, Probability) and isinstance(greater, Probability)):
            return None
        one, other = lesser.event, greater.event
        if goal.op not in ("<=", ">=") or (lesser.condition, lesser.law) != (greater.condition, greater.law):
            return None
        if not (isinstance(one, Rel) and isinstance(other, Rel)) or {one.op, other.op} & {"=", "!="}:
            return None
        (a, b), (c, d) = _ordered(one), _ordered(other)
        inner = Rel("<" if "=" in one.op and "=" not in other.op else "<=", c + b, a + d)
        drawn = {name for part in lesser.law for name in part.free}
        return Reduction(inner) if drawn.isdisjoint(self.taken & inner.free) else None

    def at_any_member(self, goal: Rel) -> Reduction | None:
        """A supremum is below a bound if each of its members is, and an infimum is above one likewise."""
        sides = [_terms(side) for side in _ordered(goal)]
        for terms, kinds in zip(sides, (("sup", "max"), ("inf", "min")), strict=True):
            for k, term in enumerate(terms if goal.op in ("<=", ">=") and not self.is_in_a_product else ()):
                if isinstance(term, Over) and term.kind in kinds:
                    letter = Var(fresh(term.index, self.taken | goal.free))
                    self.taken |= {letter.name, *goal.free}
                    body, hypotheses = body_at(term, letter), _range(term, letter)
                    if isinstance(body, Restricted):
                        hypotheses, body = (*hypotheses, body.condition), body.body
                    terms[k] = body
                    inner = Rel("<=", *(_joined(Add, side) for side in sides))
                    role = "" if self.sorts.role(Var(term.index)).integer else term.index
                    return Reduction(inner, hypotheses, (), ((letter.name, role),), is_guess=True)
        return None

    def by_the_triangle_inequality(self, goal: Rel) -> Reduction | None:
        """The size of an integral is at most the integral of the size."""
        lesser, greater = _ordered(goal)
        is_size = isinstance(lesser, Norm) or (isinstance(lesser, Call) and lesser.name == "abs")
        if goal.op not in ("<=", ">=") or not is_size or _operator(total := lesser.children[0]) != "Integral":
            return None
        is_upward = (
            _runs_upwards(total) if isinstance(total, Integral) else _keeps_order(total, self.signed) == ()
        )
        if not is_upward or (isinstance(lesser, Norm) and lesser.order is not TWO):
            return None
        size = lesser.map(lambda child: _body(total) if child is total else child)
        return Reduction(Rel("<=", _with_body(total, size), greater), is_guess=True)

    def once(self, goal: Rel) -> Reduction | None:
        rules = (
            _without_common_terms,
            self.under_an_operator,
            _without_common_factors,
            self.between_events,
            _at_the_difference,
            _over_the_wider_range,
            self.by_the_triangle_inequality,
            self.at_any_member,
        )
        step = next(filter(None, (rule(goal) for rule in rules)), None)
        if step is None or goal.op == "=":
            return step
        # The conditions are shown under the ranges of later letters, which must not capture theirs.
        self.taken.update(*(condition.free for condition in step.conditions))
        sides = (side for formula in (step.goal, *step.conditions) for side in formula.children)
        return step if all(self.sorts.of(side) == "number" for side in sides) else None


def reductions(
    goal: Rel,
    taken: Collection[str],
    sorts: Sorts,
    signed: Collection[str] = (),
    defined: Setting | None = None,
) -> Iterator[Reduction]:
    """Ever smaller ones. A bound letter is renamed if it is among those `taken` by the text around.

    A measure that is among the `signed` names may be negative. `defined` has the definitions in force.
    """
    reducer, whole = _Reducer(taken, sorts, signed, defined or Setting()), Reduction(goal)
    while goal.op != "!=" and whole.goal.left is not whole.goal.right and (step := reducer.once(whole.goal)):
        whole = Reduction(
            step.goal,
            (*whole.hypotheses, *step.hypotheses),
            (*whole.conditions, *step.conditions),
            (*whole.letters, *step.letters),
            step.is_opaque,
            whole.is_guess or step.is_guess,
        )
        yield whole
