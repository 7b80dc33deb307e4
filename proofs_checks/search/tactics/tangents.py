"""The method of tangents: bound each term of a sum by its tangent at the point where all variables are equal.

Given a^2 + b^2 + c^2 = 3, the term 1/(2 - a) is at least (1 + a^2)/2, its tangent as a function of a^2. The
three bounds add up to 3. Samples choose the coordinates in which the tangents are taken.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise

from proofs_checks.kernel.algebra import normal, root_degree
from proofs_checks.kernel.calculus import derivative
from proofs_checks.search.forms import atoms_of, positive, variables_of
from proofs_checks.search.multipliers.combinations import add_up
from proofs_checks.search.samples import samples, value_of
from proofs_checks.search.tactics.substitution import by_lemma, related
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.domain import conditions
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Div,
    Mul,
    Neg,
    Node,
    Rel,
    Var,
    call,
    lift,
    mentions_family,
    rel,
    sum_of,
)

_LEAST_TERMS, _MOST_VARIABLES, _MOST_TRIES, _DEPTH = 3, 6, 2, 2
_U = Var("#u")
_POWERS = (1, 2, 3, -1)


def _signed_terms(node: Node, scale: Node = ONE) -> Iterator[Node]:
    """As they were written, with constant factors multiplied in."""
    varying = [child for child in node.children if child.free]
    match node:
        case Add(terms):
            for term in terms:
                yield from _signed_terms(term, scale)
        case Neg(operand):
            yield from _signed_terms(operand, -scale)
        case Mul(factors) if len(varying) == 1:
            yield from _signed_terms(varying[0], Mul((scale, *(f for f in factors if not f.free))))
        case Div(top, bottom) if not bottom.free:
            yield from _signed_terms(top, scale / bottom)
        case _:
            yield normal(scale).node * node


def _grouped(terms: Iterable[Node], key: Callable[[Node], object]) -> tuple[Node, ...]:
    groups: dict[object, list[Node]] = {}
    for term in terms:
        groups.setdefault(key(term), []).append(term)
    return tuple(map(sum_of, groups.values()))


def _alone(term: Node) -> object:
    """Joins the terms in the same single variable."""
    return term.free if len(term.free) == 1 else term


def _alike(term: Node, names: Sequence[str]) -> object:
    """Joins those that single out the same variable, as c and a + b do, or else that lack the same ones."""

    def is_symmetric(others: Iterable[str]) -> bool:
        swaps = ({first: Var(second), second: Var(first)} for first, second in pairwise(others))
        return all(normal(substitute(term, swap)) == normal(term) for swap in swaps)

    if is_symmetric(names):
        return term
    odd = next((name for name in names if is_symmetric(n for n in names if n != name)), None)
    return frozenset([odd] if odd else set(names) - term.free) or term


def _root(term: Node) -> Node | None:
    """A positive zero of a term in `_U`, from a factor of the shape c*u^k - d."""
    for factor, power in normal(term).factors:
        if power > 0 and factor.atoms == (_U,) and len(factor.terms) == 2:
            (_, low), ((degree,), high) = sorted(factor.terms)
            if low * high < 0:
                return normal(lift(Fraction(-low, high)) ** lift(Fraction(1, degree))).node
    return None


def _degree(term: Node, names: Sequence[str]) -> int | None:
    """The degree of a homogeneous term, if it is small."""
    at = [{name: lift(scale * (k + 5)) for k, name in enumerate(names)} for scale in (1, 2)]
    once, twice = (value_of(substitute(term, point)) for point in at)
    return next((d for d in range(-4, 5) if abs(twice - 2.0**d * once) < 1e-9 * abs(once)), None)


def _number(term: Node) -> Node:
    """With no root in the denominator, so that equal numbers tend to look equal."""
    form = normal(term)
    for factor, power in form.factors:
        if power < 0 and (degree := root_degree(factor.node)):
            form *= normal(factor.node) ** degree * normal(factor.node.children[0]) ** -1
    return form.node


def _tangent(term: Node, chart: Node, centre: Node, names: Sequence[str], unit: Node = ONE) -> Node:
    """As a function of the chart of each variable, which is measured in `unit`."""
    point = dict.fromkeys(names, centre)
    own, slope = (substitute(part, {_U.name: centre}) for part in (chart, derivative(chart, _U.name)))
    steps = (
        _number(substitute(derivative(term, name), point) / slope)
        * (substitute(chart, {_U.name: Var(name)}) / unit - own)
        for name in names
        if name in term.free
    )
    return Add((_number(substitute(term, point)), *steps))


def _under_a_constraint(terms: Sequence[Node], constraint: Rel, names: Sequence[str]) -> Iterator[list[Node]]:
    difference = constraint.left - constraint.right
    if centre := _root(substitute(difference, dict.fromkeys(names, _U))):
        parts = _grouped(_signed_terms(difference), _alone)
        own = [substitute(t, {names[0]: _U}) for t in parts if t.free == {names[0]}]
        for chart in (*own, *(_U**power for power in _POWERS), call("log", _U)):
            yield [_tangent(term, chart, centre, names) for term in terms]


def _at_every_scale(terms: Sequence[Node], degree: int, names: Sequence[str]) -> Iterator[list[Node]]:
    """The bounds are made homogeneous by a power mean of the variables."""
    for power in (power for power in _POWERS if degree % power == 0):
        mean = Add(tuple(Var(name) ** power for name in names)) / len(names)
        yield [mean ** (degree // power) * _tangent(term, _U**power, ONE, names, mean) for term in terms]


def _is_polynomial(term: Node) -> bool:
    return all(power > 0 for factor, power in normal(term).factors if factor.node.free) and all(
        isinstance(atom, Var) or not atom.free for atom in atoms_of(term)
    )


def _choices(
    terms: Sequence[Node], constraints: Sequence[Rel], names: Sequence[str], points: Samples
) -> Iterator[dict[Node, Node]]:
    """Lower bounds for some of the terms, with which the samples still meet the goal."""
    curved = [term for term in terms if len(term.free) == 1 or not _is_polynomial(term)]
    families = [_under_a_constraint(curved, constraint, names) for constraint in constraints]
    degrees = {_degree(term, names) for term in curved}
    if len(degrees) == 1 and (degree := degrees.pop()) is not None:
        families.append(_at_every_scale(curved, degree, names))
    for family in families if len(curved) >= _LEAST_TERMS else ():
        for tangents in family:
            pairs = zip(curved, (normal(tangent).node for tangent in tangents), strict=True)
            bounds = {t: b for t, b in pairs if points.sign(t - b) == 1}
            rest = Add(tuple(bounds.get(term, term) for term in terms))
            if len(bounds) >= _LEAST_TERMS and points.sign(rest) in (0, 1):
                yield bounds


def _ceilings(space: Workspace, constraints: Sequence[Rel]) -> Iterator[Node]:
    """How large each variable can be, which is its value where the others are 0."""
    for constraint in (c for c in constraints if _is_polynomial(c.left - c.right)):
        for variable in variables_of(constraint):
            alone = dict.fromkeys(constraint.free, ZERO) | {variable.name: _U}
            if top := _root(substitute(constraint.left - constraint.right, alone)):
                tries = (rel(variable, "<", top), rel(variable, "<=", top))
                yield from islice((bound for bound in tries if space.prove(bound, PLAIN)), 1)


def _apply(
    space: Workspace, goal: Rel, terms: Sequence[Node], bounds: dict[Node, Node], known: Sequence[Node]
) -> bool:
    shown = []
    for term, bound in bounds.items():
        each = rel(term, ">=", bound)
        givens = [*(h for h in known if h.free <= each.free), *conditions(term)]
        with space.quietly():
            if not by_lemma(space, Statement.of(each, givens), {}, partial(_prove, goal=each)):
                return False
        space.note("{} is at least its tangent {}", normal(term).node, bound)
        shown.append(each)
    rest = positive(Add(tuple(bounds.get(term, term) for term in terms)), strict=False)
    return _prove(space, rest) and space.arith(
        goal, [add_up(space, [(ONE, part) for part in (*shown, rest)])]
    )


def _prove(space: Workspace, goal: Node) -> bool:
    return space.prove_within(goal, _DEPTH)


def by_tangents(space: Workspace, goal: Rel, depth: int) -> bool:
    if goal.op not in ("<=", ">=") or mentions_family(goal) or "tangents" in space.marks:
        return False
    names = sorted(goal.free)
    if not _LEAST_TERMS <= len(names) <= _MOST_VARIABLES or not goal.free.isdisjoint(space.context.integers):
        return False

    def work(trial: Workspace) -> bool:
        trial.marks |= {"tangents"}
        written = [*_signed_terms(goal.left - goal.right if goal.op == ">=" else goal.right - goal.left)]
        known, points = related(trial, goal), samples(trial, goal)
        constraints = [h for h in known if isinstance(h, Rel) and h.free == goal.free]
        choices = (
            (terms, bounds)
            for terms in dict.fromkeys(_grouped(written, k) for k in (_alone, partial(_alike, names=names)))
            for bounds in _choices(terms, constraints, names, points)
        )
        for terms, bounds in islice(choices, _MOST_TRIES if points.count else 0):
            with trial.quietly():
                ranges = [*known, *_ceilings(trial, constraints)]
            if trial.attempt(partial(_apply, goal=goal, terms=terms, bounds=bounds, known=ranges)):
                return True
        return False

    return space.attempt(work, once=("tangents", space.hypotheses, goal))
