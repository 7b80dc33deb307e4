"""Which candidate is the minimum where, in conditions that a person would state.

For `N*K*eps/t + K*log(t)` with `1 <= t <= N` the regimes are `eps <= 1/N`, `1/N < eps <= 1` and `eps > 1`.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

import numpy as np
import sympy

from symbolic.derive.candidates import Contender, Requirement, candidates
from symbolic.derive.inequalities import isolate
from symbolic.derive.questions import Choice, NoAnswer
from symbolic.derive.region import Expr, Region
from symbolic.derive.writing import factored, written
from symbolic.numeric.samples import Samples
from symbolic.syntax.domain import conditions
from symbolic.syntax.errors import ReadError
from symbolic.syntax.negation import opposite
from symbolic.syntax.printer import text
from symbolic.syntax.tree import FALSE, MIRRORED, TRUE, ZERO, Node, Op, Rel, Var

_STRICT: dict[Op, Op] = {">=": ">", "<=": "<"}
_MOST_ORDERS = 6
_SCALES = (1e-9, 1e-6, 1e-3, 0.1, 0.5, 0.9, 0.999, 1.001, 1.1, 2, 10, 1e3, 1e6, 1e9, -1, -1e3)
_Case = tuple[Contender, list[Rel]]


def best(
    region: Region, objective: Node, names: Sequence[str], *, maximize: bool, limits: bool = False
) -> list[Choice]:
    """The regimes of the optimum over the names, or none if no formula is best at every sample."""
    sign = -1 if maximize else 1
    target, constraints = sign * region.expr(objective), constraints_on(region, names)
    for order in list(permutations(reversed(names)))[:_MOST_ORDERS]:
        found = candidates(target, constraints, [region.symbol(name) for name in order], region, limits)
        if any(candidate.value == -sympy.oo for candidate in found):
            return []
        cases = _stated(_winners(found, region), region)
        choices = [_choice(candidate, when, sign, region) for candidate, when in cases]
        if choices and _is_unbeaten(choices, region, objective, names, maximize=maximize):
            return choices
    return []


def constraints_on(region: Region, names: Sequence[str]) -> list[Requirement]:
    found = []
    for given in region.question.givens:
        if not given.free.isdisjoint(names):
            if not isinstance(given, Rel):
                raise NoAnswer(
                    f"a constraint must be a plain relation, unlike {text(given)}: ask for each case"
                )
            found.append(Requirement.of(given, region))
    return found


def _winners(found: list[Contender], region: Region) -> list[_Case]:
    alive: list[_Case] = []
    for candidate in found:
        with suppress(ReadError):
            when = [formula for need in candidate.needs for formula in _formulas(need, region)]
            when = [formula for formula in dict.fromkeys(when) if formula is not TRUE]
            if region.is_real(candidate.value) and FALSE not in when and region.allows(_strictly(when)):
                alive.append((candidate, when))
    kept: list[_Case] = []
    for candidate, when in alive:
        own = list(when)
        for other, its in alive:
            gap = other.value - candidate.value
            if (
                other is not candidate
                and gap != 0
                and region.allows([*when, *its, Rel("<", region.node(gap), ZERO)])
            ):
                own += _formulas(Requirement(gap, ">="), region)
        is_repeated = any(not its and region.sign(other.value - candidate.value) == 0 for other, its in kept)
        if FALSE not in own and not is_repeated and region.allows(_strictly(own)):
            kept.append((candidate, _irredundant(own, region)))
    return kept


def _formulas(need: Requirement, region: Region) -> list[Rel]:
    """The requirement without its factors of known sign. A root in it requires a radicand first."""
    if need.expr.has(sympy.nan, sympy.zoo):
        return []
    form, rest = factored(need.expr), sympy.S.One
    if form == 0 or region.sign(form) == 0:
        return [TRUE if need.op in (">=", "=") else FALSE]
    for factor in sympy.Mul.make_args(form):
        base, power = factor.as_base_exp()
        rest *= region.sign(factor) or (base if power.is_Rational and power.p % 2 else factor)
    powers = sorted(need.expr.atoms(sympy.Pow), key=sympy.default_sort_key)
    radicands = [p.base for p in powers if not p.exp.is_Integer and region.sign(p.base) is None]
    inside = [formula for base in radicands for formula in _formulas(Requirement(base, ">="), region)]
    if rest.is_Number:
        return inside if need.op == "!=" or (need.op != "=" and rest > 0) else [FALSE]
    terms = sympy.Add.make_args(rest)
    below = -sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
    return [*inside, Rel(need.op, written(rest + below, region), written(below, region))]


def _strictly(formulas: list[Rel]) -> list[Node]:
    return [Rel(_STRICT.get(formula.op, formula.op), formula.left, formula.right) for formula in formulas]


def _irredundant(formulas: list[Rel], region: Region) -> list[Rel]:
    kept = list(dict.fromkeys(formulas))
    for formula in sorted(kept, key=lambda formula: -formula.size):
        others = [other for other in kept if other is not formula]
        if not region.allows([*others, opposite(formula)]):
            kept = others
    return kept


def _stated(cases: list[_Case], region: Region) -> list[_Case]:
    """With the conditions solved for one parameter, in its order, and each boundary in one regime only."""
    relations = list(dict.fromkeys(formula for _, when in cases for formula in when))
    solved: dict[str, dict[Rel, Rel]] = {}
    for relation in sorted(relations, key=lambda relation: -relation.size):
        for name in sorted(relation.free):
            with suppress(NoAnswer):
                found = isolate(relation, name, region)
                if (
                    isinstance(found, Rel)
                    and found.left is Var(name)
                    and not np.isnan(region.points.values(found.right)).any()
                ):
                    known = [other.right for other in solved.setdefault(name, {}).values()]
                    # One boundary keeps one spelling.
                    end = next(
                        (end for end in known if region.points.sign(end - found.right) == 0), found.right
                    )
                    solved[name][relation] = Rel(found.op, found.left, end)

    def rank(name: str) -> tuple[int, bool, int]:
        # A single threshold is usually put on a count, such as a horizon, and a ladder of them on a level.
        is_unusual = (name in region.question.integers) == (len(relations) > 2)
        return -len(solved[name]), is_unusual, sum(found.size for found in solved[name].values())

    def usual(relation: Rel) -> Rel:
        options = (solved[name][relation] for name in sorted(solved, key=rank) if relation in solved[name])
        return next((found for found in options if found.size <= 2 * relation.size + 2), relation)

    stated = [
        (candidate, sorted(map(usual, when), key=lambda f: f.op[0] == "<")) for candidate, when in cases
    ]
    if len({formula.left for _, when in stated for formula in when}) != 1:
        return stated

    def start(case: _Case) -> float:
        lower = [float(np.nanmedian(region.points.values(f.right))) for f in case[1] if f.op[0] == ">"]
        return max(lower, default=-np.inf)

    closed = {formula.right for _, when in stated for formula in when if formula.op == "<="}
    return [
        (candidate, [Rel(">", f.left, f.right) if f.op == ">=" and f.right in closed else f for f in when])
        for candidate, when in sorted(stated, key=start)
    ]


def _choice(candidate: Contender, when: list[Rel], sign: int, region: Region) -> Choice:
    inner = region.assuming(when) if when else region

    def tree(expr: Expr) -> Node:
        return written(expr, inner) if expr.is_finite is not False else ZERO

    if len(when) == 2 and when[0].left is when[1].left and (when[0].op[0], when[1].op[0]) == (">", "<"):
        when = [Rel(MIRRORED[when[0].op], when[0].right, when[0].left), when[1]]
    at = {symbol.name: tree(value) for symbol, value in candidate.at.items()}
    choice = Choice(
        tuple(when), at, tree(sign * candidate.value), stages=tuple(tree(sign * s) for s in candidate.stages)
    )
    return replace(choice, kind="approached", towards=candidate.towards) if candidate.towards else choice


def rivals(region: Region, names: Sequence[str], around: Sequence[Choice] = ()) -> Samples:
    """Each sample with many admissible values of the unknowns. The column `#owner` numbers the samples."""
    points = region.points
    moves = [{name: np.roll(points.columns[name], shift) for name in names} for shift in range(8)]
    moves += [{name: points.columns[name] * scale} for name in names for scale in _SCALES]
    for choice in around:
        centre = {name: points.values(value) for name, value in choice.at.items()}
        moves += [centre | {name: centre[name] * scale} for name in names for scale in _SCALES[4:10]]
    base = {**points.columns, "#owner": np.arange(points.count)}
    columns = {
        name: np.concatenate([move.get(name, column) for move in moves]) for name, column in base.items()
    }
    for name in set(names) & set(region.question.integers):
        columns[name] = np.rint(columns[name])
    wide = Samples(columns, points.count * len(moves))
    return wide.where(wide.admits_all(region.question.givens))


def _is_unbeaten(
    choices: Sequence[Choice], region: Region, objective: Node, names: Sequence[str], *, maximize: bool
) -> bool:
    """Whether at each sample some regime holds, and no other admissible point was seen to do better."""
    wide = rivals(region, names, choices)
    covered = np.zeros(wide.count, bool)
    for choice in choices:
        needs = [*choice.when, *(c for term in (choice.value, *choice.at.values()) for c in conditions(term))]
        holds = ~np.any([np.zeros(wide.count, bool), *map(wide.fails, needs)], axis=0)
        covered |= holds
        if (holds & wide.fails(Rel("<=" if maximize else ">=", objective, choice.value))).any():
            return False
    return bool(covered.all())
