"""Polynomial inequalities in several variables, by difference substitution and by sums of squares.

Given a, b, c > 0 and a + b + c = 1, the goal becomes the sign of a form in a, b and c on the orthant.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from typing import Any

from flint import fmpq_mat

from proofs_checks.kernel.algebra import Form
from proofs_checks.kernel.steps import Lemma
from proofs_checks.search.forms import atoms_of, connected, excess, is_inequality, of_factor, positive, union
from proofs_checks.search.multipliers.combinations import add_up
from proofs_checks.search.multipliers.differences import Differences, at_values, on_orthant, orthant
from proofs_checks.search.multipliers.positivity import by_degree, by_squares, is_homogeneous
from proofs_checks.search.multipliers.rings import Poly, PolynomialRing, terms_of
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.tree import ONE, Indexed, Node, Rel, Var, rel

_MOST_VARIABLES, _MOST_ORDERED, _MOST_TERMS, _MOST_BASES = 8, 5, 3000, 200
_FEW_DIVISIONS, _MANY_DIVISIONS, _BUDGET, _LATE = 2, 5, 20_000, 4


@dataclass
class _Polynomials:
    """That `target` is not negative, where the `signed` ones are not and the others are 0."""

    ring: PolynomialRing
    target: Poly
    signed: list[Poly]
    zero: list[Poly]


def _is_polynomial(formula: Node) -> bool:
    return isinstance(formula, Rel) and all(isinstance(atom, Var | Indexed) for atom in atoms_of(formula))


def _open_part(space: Workspace, form: Form) -> Form | None:
    """The product of the factors of unknown sign, with the sign that the others give it."""
    signs = space.context.signs
    unknown = [(f, n) for f, n in form.factors if signs.of_factor(f) not in ({1}, {-1})]
    part = Form.of(form.coefficient**0, unknown)
    if any(power < 0 for _, power in unknown):
        return None
    return part if signs.of(form * part**-1) == {1} else -part


def _problem(space: Workspace, goal: Rel) -> _Polynomials | None:
    if goal.op not in ("<=", ">=") or not _is_polynomial(goal):
        return None
    known = [
        h for h in connected(filter(_is_polynomial, space.hypotheses), atoms_of(goal)) if isinstance(h, Rel)
    ]
    ring = PolynomialRing(union(map(atoms_of, (goal, *known))))
    if not 2 <= len(atoms_of(goal)) <= len(ring.atoms) <= _MOST_VARIABLES:
        return None
    form = excess(goal)
    for factor, _ in sorted(form.factors, key=lambda item: len(item[0].terms))[:-1]:
        sign = samples(space, goal).sign(factor.node) or 1
        space.prove(positive(of_factor(factor, sign)), PLAIN)
    if (target := _open_part(space, form)) is None or len(ring.numerator(target)) > _MOST_TERMS:
        return None
    problem = _Polynomials(ring, ring.numerator(target), [], [])
    factors = (f for h in known if is_inequality(h) for f, _ in excess(h).factors)
    terms = [of_factor(f, sign) for f in dict.fromkeys(factors) for sign in (1, -1)]
    problem.signed += [ring.numerator(term) for term in terms if space.knows(positive(term, strict=False))]
    for equation in (h for h in known if h.op == "="):
        if (part := _open_part(space, excess(equation))) and space.knows(rel(part.node, "=", 0)):
            problem.zero.append(ring.numerator(part))
    return problem


def _orthants(problem: _Polynomials) -> Iterator[tuple[Poly, list[Node]]]:
    """The target as a form in linear terms that are not negative, with those terms. Smallest cone first."""
    ring, count = problem.ring, len(problem.ring.atoms)
    linear = [p for p in problem.signed if p.total_degree() == 1]
    is_cone = is_homogeneous(problem.target) and all(map(is_homogeneous, linear))
    linear += [ring.one] * (not is_cone)
    units = [tuple(int(i == j) for j in range(count)) for i in range(count + (not is_cone))]
    rows = [[terms_of(p).get(unit, 0) for unit in units] for p in linear]
    bases: list[tuple[int, tuple[int, ...], Any]] = []
    for chosen in islice(combinations(range(len(rows)), len(units)), _MOST_BASES):
        if (matrix := fmpq_mat([rows[place] for place in chosen])).det():
            implied = sum(min(row) >= 0 for row in (fmpq_mat(rows) * matrix.inv()).tolist())
            bases.append((-implied, chosen, matrix.inv()))
    context, degree = orthant(len(units)).context, problem.target.total_degree()
    form = context.from_dict(
        {(*row, degree - sum(row))[: len(units)]: c for row, c in terms_of(problem.target).items()}
    )
    for _, chosen, inverse in sorted(bases, key=lambda basis: basis[:2])[:2]:
        old = [sum(c * gen for c, gen in zip(row, context.gens(), strict=True)) for row in inverse.tolist()]
        yield form.compose(*old), [ring.node(linear[place]) for place in chosen]


def _squares_on_orthant(space: Workspace, form: Poly) -> Lemma | None:
    ring, statement = orthant(form.context().nvars()), on_orthant(form)

    def work(inner: Workspace) -> bool:
        shown = by_squares(inner, ring, form, ring.context.gens())
        return isinstance(shown, Rel) and bool(add_up(inner, [(ONE, shown), (ONE, statement.givens[-1])]))  # type: ignore[list-item]

    return space.lemma(statement, work)


def _on_orthant(space: Workspace, problem: _Polynomials, divisions: int | None) -> bool:
    """By so many rounds of difference substitution, or else by squares after at most one."""
    with_squares = divisions is None
    for form, values in _orthants(problem):
        if len(values) > _MOST_ORDERED:
            return False
        if divisions is None:
            divided = Differences(_BUDGET, space.effort.check, partial(_squares_on_orthant, space))
            lemma = divided.lemma(form, 0) or (divided.lemma(form, 1) if len(values) < 4 else None)
        else:
            lemma = Differences(_BUDGET, space.effort.check).lemma(form, divisions)
        if lemma:
            space.instantiate(lemma, at_values(values))
            how = "by a sum of squares" if with_squares else "by ordering these and substituting their gaps"
            space.note(
                f"it is a form in {', '.join(['{}'] * len(values))} that is not negative, {how}", *values
            )
            return True
        if with_squares:
            break
    return False


def _by_homogenizing(space: Workspace, problem: _Polynomials) -> bool:
    """By a form that differs from a multiple of the target by a multiple of a constraint of two degrees."""
    ring, parts = problem.ring, by_degree(problem.target)
    for constraint in (*problem.zero, *problem.signed):
        own = by_degree(constraint)
        step, least, most = max(own) - min(own), min(parts), max(parts)
        if len(own) != 2 or least == most or any((degree - least) % step for degree in parts):
            continue
        low, top = own.values()
        low, top = (low, -top) if low.leading_coefficient() > 0 else (-low, top)
        form = sum(p * top ** ((most - d) // step) * low ** ((d - least) // step) for d, p in parts.items())
        scale = low ** ((most - least) // step)
        multiplier = ring.factored((scale * problem.target - form) / constraint) / ring.factored(scale)
        known = rel(ring.node(constraint), "=" if constraint in problem.zero else ">=", 0)
        if not form or not space.prove(positive(ring.node(low)), PLAIN):
            continue
        graded = _Polynomials(ring, form, [*filter(is_homogeneous, problem.signed)], [])
        if known.op != "=" and not space.knows(positive(multiplier, strict=False)):
            if space.attempt(partial(_by_parts, problem=problem, low=low, top=top, step=step)):
                return True
        elif _on_orthant(space, graded, _FEW_DIVISIONS) or _on_orthant(space, graded, None):
            add_up(space, [(1 / ring.factored(scale), rel(ring.node(form), ">=", 0)), (multiplier, known)])
            return True
    return False


def _by_parts(space: Workspace, problem: _Polynomials, low: Poly, top: Poly, step: int) -> bool:
    """Where top >= low, the target is a polynomial in top/low whose coefficients are forms of one degree.

    By Abel's summation it is not negative if the sums of those forms from each power on are not.
    """
    ring, parts = problem.ring, by_degree(problem.target)
    ratio, count = ring.factored(top) / ring.factored(low), (max(parts) - min(parts)) // step
    if not space.prove(positive(ring.node(top)), PLAIN) or not space.prove(rel(ratio, ">=", 1), PLAIN):
        return False
    form, used = 0 * ring.one, []
    for k in reversed(range(count + 1)):
        form = form + parts.get(min(parts) + k * step, 0) * top ** (count - k) * low**k
        graded = _Polynomials(ring, form, [*filter(is_homogeneous, problem.signed)], [])
        if form and not _on_orthant(space, graded, _FEW_DIVISIONS):
            return False
        rise = ratio ** (k - 1) * (ratio - 1) if k else ONE
        used.append((rise / ring.factored(top) ** count, rel(ring.node(form), ">=", 0)))
    return bool(add_up(space, used))


def under_constraints(space: Workspace, goal: Rel, depth: int) -> bool:
    """Before simplification solves an equation that is not linear, which would spoil the symmetry."""

    def work(trial: Workspace) -> bool:
        problem = _problem(trial, goal)
        if problem is None or all(p.total_degree() < 2 for p in (*problem.zero, *problem.signed)):
            return False
        if _by_homogenizing(trial, problem):
            return trial.knows(goal)
        trial.note("{} by a sum of squares", goal)
        ring, rises = problem.ring, (0, 1) if problem.zero else ()
        shown = any(
            by_squares(trial, ring, problem.target, problem.signed, problem.zero, rise) for rise in rises
        )
        return shown and trial.knows(goal)

    is_candidate = len(goal.free) >= 3 and _is_polynomial(goal)
    return is_candidate and space.attempt(work, once=("constraints", space.hypotheses, goal))


def by_differences(space: Workspace, goal: Rel, depth: int) -> bool:
    divisions = _FEW_DIVISIONS if depth < 2 else _MANY_DIVISIONS

    def work(trial: Workspace) -> bool:
        problem = _problem(trial, goal)
        return bool(problem and _on_orthant(trial, problem, divisions)) and trial.knows(goal)

    return space.attempt(work, once=("differences", space.hypotheses, goal, divisions))


def by_sums_of_squares(space: Workspace, goal: Rel, depth: int) -> bool:
    def work(trial: Workspace) -> bool:
        problem = _problem(trial, goal)
        if problem is None or not samples(trial, goal).count:
            return False
        if len(problem.signed) > len(problem.ring.atoms) + 1 and depth < _LATE:
            return False  # in a box, intervals and derivatives are quicker
        is_polyhedral = all(p.total_degree() == 1 for p in problem.signed) and next(_orthants(problem), None)
        if is_polyhedral and _on_orthant(trial, problem, None):
            return trial.knows(goal)
        trial.note("{} by a sum of squares", goal)
        if is_polyhedral and len(problem.signed) <= len(problem.ring.atoms):
            return False
        rises = (
            (0,) if is_homogeneous(problem.target) and all(map(is_homogeneous, problem.signed)) else (0, 1, 2)
        )
        return any(
            by_squares(trial, problem.ring, problem.target, problem.signed, problem.zero, rise)
            for rise in rises
        ) and trial.knows(goal)

    return space.attempt(work, once=("squares", space.hypotheses, goal, depth < _LATE))
