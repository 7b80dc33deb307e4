"""The best values of some unknowns, with their regimes.

For `2*D/(eta*T) + L*eta*sigma^2` with `0 < eta <= 1/L` it proposes `eta = 1/L` for small T, and
`eta = sqrt(2*D/(L*T*sigma^2))` from `T = 2*D*L/sigma^2` on.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy

from symbolic.derive.candidates import ends, limit
from symbolic.derive.inexact import balanced, rounded
from symbolic.derive.questions import NoAnswer, ProposedOptimum, Question
from symbolic.derive.regimes import best, constraints_on, rivals
from symbolic.derive.region import Region
from symbolic.derive.writing import written
from symbolic.numeric.jitter import is_integral
from symbolic.numeric.samples import Samples
from symbolic.syntax.domain import conditions
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import MIRRORED, Node, Rel, Var, lift, literal

_DIAGNOSED = 6


def propose_optimum(question: Question) -> ProposedOptimum:
    """Raises NoAnswer, with the reason, if there is no optimum or none is found."""
    names, objective = question.unknowns, question.subject
    question.require_smooth()
    relaxed = replace(
        question,
        givens=tuple(_tightened(given, question) for given in question.givens),
        integers=tuple(name for name in question.integers if name not in names),
    )
    region, note = Region(relaxed, names), ""
    _require_values(region, objective)
    choices = best(region, objective, names, maximize=question.maximize)
    if not choices:
        _explain_missing(relaxed, region)
        extreme = "maximum" if question.maximize else "minimum"
        usual = balanced(relaxed, region) if len(names) == 1 else None
        if usual is None:
            raise NoAnswer(f"no closed form of the {extreme} was found, nor a choice that balances the terms")
        manner = "balances the terms" if objective.free - set(names) else "is near it"
        choices, note = [usual], f"no closed form of the {extreme} was found; this choice {manner}"
    choices = [rounded(choice, question, region) for choice in choices]
    if any(choice.kind == "rounded" for choice in choices):
        note = "the optimum over the reals is rounded to an integer"
    return ProposedOptimum(tuple(choices), note, _slope(region, objective, names), _implied(relaxed, region))


def _tightened(given: Node, question: Question) -> Node:
    """For an integer unknown, t > 0 is t >= 1."""
    if isinstance(given, Rel) and given.op in ("<", ">"):
        for op, t, end in (
            (given.op, given.left, given.right),
            (MIRRORED[given.op], given.right, given.left),
        ):
            is_unknown = isinstance(t, Var) and t.name in question.unknowns
            if is_unknown and is_integral(t, question.integers) and is_integral(end, question.integers):
                step, number = 1 if op == ">" else -1, literal(end)
                moved = lift(number + step) if number is not None else end + 1 if step > 0 else end - 1
                return Rel(">=" if step > 0 else "<=", t, moved)
    return given


def _require_values(region: Region, objective: Node) -> None:
    for condition in conditions(objective):
        if region.points.fails(condition).any():
            raise NoAnswer(
                f"the objective has a value only if {text(condition)}, which the givens do not ensure"
            )


def _slope(region: Region, objective: Node, names: tuple[str, ...]) -> Node | None:
    with suppress(ReadError):
        return None if names[1:] else written(region.expr(objective).diff(region.symbol(names[0])), region)
    return None


def _implied(question: Question, region: Region) -> tuple[Node, ...]:
    """That each lower limit of an unknown is below each upper one, where the other givens do not say so."""
    names = question.unknowns
    free = Region(replace(question, givens=tuple(g for g in question.givens if g.free.isdisjoint(names))), ())
    found: list[Node] = []
    for name in names:
        t, constraints = region.symbol(name), constraints_on(region, [name])
        limits = [
            (end, side, c.op)
            for c in constraints
            for end, side in ends([c], t, region)
            if side.startswith("from")
        ]
        for low, _, first in (entry for entry in limits if entry[1] == "from above"):
            for high, _, second in (entry for entry in limits if entry[1] == "from below"):
                order = Rel(
                    "<" if ">" in (first, second) else "<=", written(low, region), written(high, region)
                )
                if order.free.isdisjoint(names) and not free.points.admits(order).all():
                    found.append(order)
    return tuple(found)


def _explain_missing(question: Question, region: Region) -> None:
    """Raise NoAnswer if at some parameters the objective does best towards an open end of its range."""
    names, sign = question.unknowns, -1 if question.maximize else 1
    wide = rivals(region, names)
    values = sign * wide.values(question.subject)
    objective, constraints = sign * region.expr(question.subject), constraints_on(region, names)
    findings = []
    owners = range(0, region.points.count, max(region.points.count // _DIAGNOSED, 1))
    for owner in owners if question.subject.free - set(names) else owners[:1]:
        own = np.flatnonzero((wide.columns["#owner"] == owner) & np.isfinite(values))
        if not len(own):
            continue
        place = own[np.argmin(values[own])]
        point = {name: Fraction(f"{wide.columns[name][place]:.3g}") for name in region.points.columns}
        findings.append((point, _escape(question, region, objective, constraints, point, values[place])))
    for point, finding in findings:
        if finding:
            parameters = ", ".join(f"{n} = {float(v):g}" for n, v in point.items() if n not in names)
            everywhere = all(other for _, other in findings)
            raise NoAnswer(finding if everywhere else f"for some parameters, such as {parameters}, {finding}")


def _escape(
    question: Question,
    region: Region,
    objective: sympy.Expr,
    constraints: list[sympy.Expr],
    point: dict[str, Fraction],
    least: float,
) -> str:
    numbers = Samples({name: np.array([float(value)]) for name, value in point.items()}, 1)
    for name in question.unknowns:
        t = region.symbol(name)
        symbols = objective.free_symbols.union(*(c.expr.free_symbols for c in constraints)) - {t}
        fixed = {s: sympy.Rational(f"{numbers.values(region.node(s))[0]:.3g}") for s in symbols}
        for end, towards in ends([c for c in constraints if c.expr.has(t)], t, region):
            is_closed = any(c.op == ">=" and c.expr.xreplace({t: end}) == 0 for c in constraints)
            value = None if is_closed else limit(objective.xreplace(fixed), t, end.xreplace(fixed), towards)
            if value is None or not value.is_extended_real:
                continue
            going = f"{name} -> {text(written(end, region)) if towards.startswith('from') else towards}"
            if value == -sympy.oo:
                return f"the objective is unbounded {'above' if question.maximize else 'below'}, as {going}"
            if (
                value.is_finite
                and float(value) <= least + 1e-2 * abs(least)
                and float(value) < float(objective.xreplace(fixed).subs(t, point[name])) + 1e-12
            ):
                extreme = "supremum" if question.maximize else "infimum"
                return f"the {extreme} is not attained: it is only approached as {going}"
    return ""
