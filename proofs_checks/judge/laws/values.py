"""Why an integral, a series, a limit, a derivative or a supremum exists, and what it lies between.

With the advice that -exp(-x) is an antiderivative, `Integral(exp(-x), (x, 0, oo))` lies between 1 and 1.

Each rule is a textbook theorem, whose hypotheses the kernel must prove. Advice is never believed.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from proofs_checks.judge.laws.quadrature import enclosed, rounded
from proofs_checks.judge.laws.scope import Scope
from proofs_checks.kernel.calculus import continuity, derivative, smoothness
from proofs_checks.kernel.limits import Unbounded, Valueless, limit, plain
from proofs_checks.kernel.steps import Advice, Rejected
from symbolic.sorts.terms import INFINITY, Derivative, Extremum, Integral, Limit
from symbolic.syntax.domain import conditions, fill, integral
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at, substitute
from symbolic.syntax.tree import ZERO, Big, Binder, Call, Node, Rel, Var, rel
from symbolic.theories.analysis import ENDS, is_analytic
from symbolic.theories.standard import BRANCHES, standard

_DEEPEST = 8
_Term = TypeVar("_Term", bound=Node)


class Divergent(Rejected):
    """The term has no value, wherever the scope's givens hold."""

    def __init__(self, scope: Scope) -> None:
        super().__init__("it has no finite value")
        self.scope = scope


@dataclass(frozen=True)
class Bounds:
    lower: Node
    upper: Node

    @property
    def exact(self) -> bool:
        return self.lower is self.upper

    def __add__(self, other: Bounds) -> Bounds:
        return Bounds(plain(self.lower + other.lower).node, plain(self.upper + other.upper).node)

    def __neg__(self) -> Bounds:
        return Bounds(plain(-self.upper).node, plain(-self.lower).node)

    def hold(self, other: Bounds) -> list[Node]:
        """The formulas which say that these bounds enclose the other ones."""
        if self.exact and other.exact:
            return [rel(other.lower, "=", self.lower)]
        return [rel(self.lower, "<=", other.lower), rel(other.upper, "<=", self.upper)]


def _with(term: _Term, **changes: object) -> _Term:
    return type(term)(*(changes.get(name, getattr(term, name)) for name in term.__match_args__))


def _exactly(value: Node) -> Bounds:
    return Bounds(value, value)


def bounds(term: Node, scope: Scope) -> Bounds:
    """Raises `Rejected` unless the term has a value between the bounds, throughout the scope."""
    assert isinstance(term, Binder)
    term = term.rebound(term.body, term.index, lambda end: end if end in ENDS else _closed(end, scope))
    scope.require_defined(*(end for end in term.children[1:] if end not in ENDS))
    match term:
        case Derivative(at=point) if point not in ENDS:
            found = _exactly(_derivative(term, scope))
        case Limit(Big("Sum", f, k, low, Var(n)), index, end) if (
            end is INFINITY and index == n not in f.free | low.free
        ):
            return bounds(Big("Sum", f, k, low, INFINITY), scope)
        case Limit():
            found = _exactly(_limit(term, scope))
        case Integral(low=low, high=high) if low is not INFINITY and high is not ENDS[0]:
            found = _integral(term, scope, 0)
        case Big(low=low, high=high) if low not in ENDS and high is INFINITY:
            scope.require(integral(low))
            found = _advised(term, scope, 0)
        case Extremum("sup", low=low, high=high) if low is not INFINITY and high is not ENDS[0]:
            scope.require(*_below(low, high))
            found = _advised(term, scope, 0)
        case Extremum("inf"):
            found = -bounds(_with(term, kind="sup", body=-term.body), scope)
        case _:
            raise Rejected("no rule fits its limits")
    scope.require_defined(found.lower, found.upper)
    return found if found.exact else Bounds(rounded(found.lower, -1), rounded(found.upper, 1))


def _closed(node: Node, scope: Scope) -> Node:
    """With each integral, series, limit, derivative or supremum replaced by its value."""
    if node.is_scalar:
        return node
    if not is_analytic(node):
        if isinstance(node, Binder) or node is INFINITY:
            raise Rejected(f"{text(node)} has no known value")
        return node.map(lambda child: _closed(child, scope))
    if not (found := bounds(node, scope)).exact:
        raise Rejected(f"{text(node)} has no known value")
    return found.lower


def _below(low: Node, high: Node, op: str = "<") -> list[Node]:
    return [] if low is ENDS[0] or high is INFINITY else [rel(low, op, high)]  # type: ignore[arg-type]


def _at(term: Node, x: Var, point: Node) -> Node:
    return substitute(term, {x.name: point})


def _replaced(node: Node, old: Node, new: Node) -> Node:
    return (
        new
        if node is old
        else node
        if isinstance(node, Binder)
        else node.map(lambda c: _replaced(c, old, new))
    )


def _approach(f: Node, x: Var, point: Node, side: int, scope: Scope) -> Node:
    """The limit as x tends to the point from above (1) or below (-1)."""
    far = x if point is INFINITY else -x if point in ENDS else point + side / x
    return limit(_at(f, x, far), x.name, scope.knows, scope.context.integers)


def _end(f: Node, x: Var, point: Node, side: int, scope: Scope) -> Node:
    """The one-sided limit of a function that has values on that side: its value, if it is continuous."""
    with suppress(Rejected):
        derivative(f, x.name)
        needs = (*conditions(f), *continuity(f, x.name))
        if point not in ENDS and all(scope.knows(_at(need, x, point)) for need in needs):
            return _at(f, x, point)
    return _approach(f, x, point, side, scope)


def _limit(term: Limit, scope: Scope) -> Node:
    """From each side on which the body has values."""
    inner, x = scope.declaring(term.index)
    near = (
        rel(x, ">", 1)
        if term.at is INFINITY
        else rel(x, "<", -1)
        if term.at in ENDS
        else rel(x, "!=", term.at)
    )
    f, values = _closed(body_at(term, x), inner.assuming(near)), []
    for side in (1,) if term.at in ENDS else (1, -1):
        try:
            values.append(_approach(f, x, term.at, side, scope))
        except Valueless:
            if not term.body.is_scalar:
                raise
        except Unbounded:
            raise Divergent(scope) from None
    if not values:
        raise Rejected("it has no values near the point")
    if not scope.knows(rel(values[0], "=", values[-1]), thoroughly=True):
        is_jump = scope.knows(rel(values[0], "!=", values[-1]))
        raise Divergent(scope) if is_jump else Rejected("the limits from the two sides may differ")
    return values[0]


def _derivative(term: Derivative, scope: Scope) -> Node:
    """Where a term has a value and is smooth, the same holds nearby."""
    inner, x = scope.declaring(term.index)
    f, order = body_at(term, x), 1
    while isinstance(f, Derivative) and f.at is x and x.name not in f.body.free - {f.index}:
        f, order = body_at(f, x), order + 1
    around = [
        given.map(lambda side: x if side is term.at else side)
        for given in scope.givens
        if isinstance(given, Rel) and given.op in ("<", ">")
    ]
    f = _closed(f, inner.assuming(*around))
    for _ in range(order):
        scope.require(*(_at(need, x, term.at) for need in (*conditions(f), *smoothness(f, x.name))))
        f = derivative(f, x.name)
    return plain(_at(f, x, term.at)).node


def _integral(term: Integral, scope: Scope, depth: int) -> Bounds:
    """Whichever way round its limits lie."""
    low, high = term.low, term.high
    if all(map(scope.knows, _below(low, high))):
        return _advised(term, scope, depth)
    cases: list[tuple[Node, Callable[[Scope], Bounds]]] = []
    if not scope.knows(rel(low, ">=", high)):
        cases.append((rel(low, "<", high), lambda case: _advised(term, case, depth)))
    if not scope.knows(rel(low, "<=", high)):
        turned = _with(term, low=high, high=low)
        cases.append((rel(low, ">", high), lambda case: -_advised(turned, case, depth)))
    if not scope.knows(rel(low, "!=", high)):
        cases.append((rel(low, "=", high), lambda _: _exactly(ZERO)))
    found, *others = [rule(scope.assuming(condition)) for condition, rule in cases] or [_exactly(ZERO)]
    scope.require_defined(found.lower, found.upper)
    for (condition, _), other in zip(cases[1:], others, strict=True):
        scope.assuming(condition).require(*found.hold(other))
    return found


def _advised(term: Integral | Big | Extremum, scope: Scope, depth: int) -> Bounds:
    """The bounds by the first advice that holds. The lower limit must be below the upper one."""
    is_series = isinstance(term, Big)
    inner, x = scope.declaring(term.index, integer=is_series)
    inner = inner.assuming(*_below(term.low, x, "<=" if is_series else "<"), *_below(x, term.high))
    term = _with(term, body=_closed(body_at(term, x), inner), index=x.name)
    for advice in scope.grounds.advice(term, inner) if depth < _DEEPEST else ():
        try:
            found = _by(advice, term, scope, inner, depth + 1)
        except Divergent:
            raise
        except Rejected:
            continue
        scope.grounds.took(advice)
        return found
    raise Rejected("no closed form or bounds were confirmed")


def _by(advice: Advice, term: Integral | Big | Extremum, scope: Scope, inner: Scope, depth: int) -> Bounds:
    f, x, low, high = term.body, Var(term.index), term.low, term.high
    match term, advice.method, advice.terms:
        case Integral(), "cut", (cut,):
            scope.require_defined(cut)
            scope.require(*_below(low, cut, "<="), *_below(cut, high, "<="))
            left, right = _with(term, high=cut), _with(term, low=cut)
            return _integral(left, scope, depth) + _integral(right, scope, depth)
        case Big(), "cut", (cut,):
            head = Big("Sum", f, x.name, low, cut - 1)
            scope.require_defined(cut, head)
            scope.require(integral(cut), rel(low, "<=", cut))
            return _exactly(head) + _advised(_with(term, low=cut), scope, depth)
        case Integral() | Big(), "first" | "second" as which, (Call() as part,) if part.name in BRANCHES:
            condition, value = (fill(template, *part.args) for template in BRANCHES[part.name][which])
            inner.require(condition)
            return _advised(_with(term, body=_replaced(f, part, value)), scope, depth)
        case Integral() | Big(), "between", (below, above):
            return _between(term, Bounds(below, above), scope, inner)
        case Integral(), "balls", ():
            return Bounds(*enclosed(f, x.name, low, high))
        case Big(), "decreasing", (start,):
            return _integral_test(term, start, scope, depth)
        case Integral() | Big(), name, (factor, *values) if known := standard(name, term, values):
            body, needs, value = known
            scope.require_defined(factor, *values)
            scope.require(needs)
            inner.require(rel(f, "=", factor * body))
            return _exactly(factor * value)
        case Extremum(), "concave", (peak,):
            slope = derivative(f, x.name)
            scope.require_defined(peak)
            scope.require(*_below(low, peak), *_below(peak, high))
            inner.require(*conditions(f), *smoothness(f, x.name), *smoothness(slope, x.name))
            inner.require(rel(derivative(slope, x.name), "<=", 0))
            scope.require(rel(_at(slope, x, peak), "=", 0))
            return _exactly(_at(f, x, peak))
        case Extremum(), "at" | "low" | "high", (most, *point):
            scope.require_defined(most, *point)
            inner.require(rel(f, "<=", most))
            least = _reached(
                f, x, point[0] if point else low if advice.method == "low" else high, term, scope
            )
            return _exactly(most) if scope.knows(rel(least, ">=", most)) else Bounds(least, most)
    raise Rejected(f"{advice.method} is no rule for it")


def _between(term: Integral | Big, primitives: Bounds, scope: Scope, inner: Scope) -> Bounds:
    """The body lies between the derivatives, or the differences, of two terms that have limits."""
    x, is_series = Var(term.index), isinstance(term, Big)
    rates, totals = {}, {}
    for primitive in dict.fromkeys((primitives.lower, primitives.upper)):
        inner.require_defined(primitive)
        inner.require(*(() if is_series else smoothness(primitive, x.name)))
        rates[primitive] = (
            _at(primitive, x, x + 1) - primitive if is_series else derivative(primitive, x.name)
        )
    inner.require(*Bounds(rates[primitives.lower], rates[primitives.upper]).hold(_exactly(term.body)))
    for primitive in rates:
        try:
            start = _at(primitive, x, term.low) if is_series else _end(primitive, x, term.low, 1, scope)
            totals[primitive] = plain(_end(primitive, x, term.high, -1, scope) - start).node
        except Unbounded as error:
            raise (Divergent(scope) if primitives.exact else error) from None
    return Bounds(totals[primitives.lower], totals[primitives.upper])


def _integral_test(term: Big, start: Node, scope: Scope, depth: int) -> Bounds:
    """For a body that is not negative and decreases from `start`, the lower limit or the integer before."""
    inner, x = scope.declaring(term.index)
    f = body_at(term, x)
    scope.require_defined(start)
    is_before = plain(term.low - start - 1).node is ZERO
    scope.require(rel(start, "=", term.low - int(is_before)))
    inner.assuming(rel(x, ">=", start)).require(rel(f, ">=", 0), *continuity(f, x.name))
    inner.assuming(rel(x, ">", start)).require(*smoothness(f, x.name), rel(derivative(f, x.name), "<=", 0))
    lower, upper = (_integral(Integral(f, x.name, end, INFINITY), scope, depth) for end in (term.low, start))
    return Bounds(lower.lower, upper.upper if is_before else upper.upper + _at(f, x, start))


def _reached(f: Node, x: Var, point: Node, term: Extremum, scope: Scope) -> Node:
    """A value of f in the interval, or a limit of its values there."""
    if point in ENDS:
        return _approach(f, x, point, 1, scope)
    after, before = (all(map(scope.knows, _below(*ends))) for ends in ((term.low, point), (point, term.high)))
    if after and before:
        return _at(f, x, point)
    scope.require(*_below(term.low, point, "<="), *_below(point, term.high, "<="))
    if not after and not before:
        raise Rejected(f"{text(point)} may be either end of the interval")
    return _end(f, x, point, 1 if before else -1, scope)
