"""The points at which a minimum may lie, each with its conditions of Karush, Kuhn and Tucker.

For `a/t + t` with `t >= 1` they are `t = sqrt(a)` if `sqrt(a) - 1 >= 0`, and `t = 1` if the slope there,
`1 - a`, is not negative. Several unknowns are chosen one after another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import sympy

from symbolic.derive.equations import pieces, roots
from symbolic.derive.questions import Towards
from symbolic.derive.region import Expr, Region
from symbolic.derive.writing import simplified
from symbolic.syntax.tree import Rel


@dataclass(frozen=True)
class Requirement:
    """`expr op 0`."""

    expr: Expr
    op: Literal[">", ">=", "=", "!="]

    @staticmethod
    def of(relation: Rel, region: Region) -> Requirement:
        gap = region.expr(relation.left) - region.expr(relation.right)
        match relation.op:
            case "<" | "<=":
                return Requirement(-gap, ">" if relation.op == "<" else ">=")
            case op:
                return Requirement(gap, op)

    def at(self, values: dict[Expr, Expr]) -> Requirement:
        return replace(self, expr=self.expr.xreplace(values))


@dataclass(frozen=True)
class Contender:
    at: dict[Expr, Expr]
    value: Expr
    needs: tuple[Requirement, ...]
    stages: tuple[Expr, ...] = ()
    towards: Towards = ""
    """Set if the value is a limit in the last unknown."""


def candidates(
    objective: Expr,
    constraints: Sequence[Requirement],
    unknowns: Sequence[Expr],
    region: Region,
    limits: bool,
) -> list[Contender]:
    """With `limits`, the open ends of the last unknown's range are among them."""
    found: dict[tuple[Expr, ...], Contender] = {}
    for form, signs in pieces(objective, set(unknowns)):
        within = [*constraints, *(Requirement(sign, ">=") for sign in signs)]
        for new in _choose(form, within, unknowns, region, limits):
            # A kink is met from both sides, and is a minimum only if it is one for both.
            key = (*new.at.values(), new.towards, new.value)
            found[key] = replace(new, needs=(*found[key].needs, *new.needs)) if key in found else new
    return list(found.values())


def _choose(
    objective: Expr,
    constraints: Sequence[Requirement],
    unknowns: Sequence[Expr],
    region: Region,
    limits: bool,
) -> Iterator[Contender]:
    if not unknowns:
        yield Contender({}, objective, tuple(constraints))
        return
    t, *later = unknowns
    for point, is_end, optimal in _points(objective, constraints, t, region):
        value = objective.xreplace({t: point})
        if not region.is_real(value):
            continue
        value = simplified(value, region)
        moved = [c.at({t: point}) if c.expr.has(t) else c for c in constraints]
        # A stationary point that leaves its range gives way to an end, so that range adds no condition.
        checked = [new for new, old in zip(moved, constraints, strict=True) if old.expr.has(t) and not is_end]
        binding = [replace(c, expr=simplified(c.expr, region)) for c in moved if c not in checked]
        for rest in _choose(value, binding, later, region, limits):
            if rest.towards:
                yield replace(rest, at={t: point, **rest.at})
            else:
                needs = (*(need.at(rest.at) for need in (*checked, *optimal)), *rest.needs)
                stages = (value, *rest.stages) if later else ()
                yield Contender({t: point.xreplace(rest.at), **rest.at}, rest.value, needs, stages)
    if limits and not later:
        for point, towards in (*ends(constraints, t, region), *_poles(objective, t, region)):
            if (
                towards in ("oo", "-oo")
                or not region.is_real(objective.xreplace({t: point}))
                or _is_open(constraints, t, point)
            ):
                value = limit(objective, t, point, towards)
                if value is not None:
                    yield Contender({t: point}, value, (), towards=towards)


def _points(
    objective: Expr, constraints: Sequence[Requirement], t: Expr, region: Region
) -> Iterator[tuple[Expr, bool, list[Requirement]]]:
    """Each point, whether a constraint holds it there, and what makes it a local minimum."""
    own = [constraint for constraint in constraints if constraint.expr.has(t)]
    if equality := next((constraint for constraint in own if constraint.op == "="), None):
        yield from ((root, True, []) for root in roots(equality.expr, t, region))
        return
    slope = objective.diff(t)
    if slope == 0:
        inside = [point for point, _ in ends(own, t, region) if point.is_finite]
        yield (sum(inside) / 2 if inside[1:] else inside[0] + 1 if inside else sympy.S.One), False, []
        return
    for root in roots(slope, t, region):
        if region.sign(slope.xreplace({t: root})) in (0, None):
            yield root, False, [Requirement(slope.diff(t).xreplace({t: root}), ">=")]
    for constraint in own:
        for root in roots(constraint.expr, t, region) if constraint.op == ">=" else ():
            inward = (constraint.expr.diff(t) * slope).xreplace({t: root})
            yield root, True, [Requirement(inward, ">=")] if region.is_real(inward) else []


def _poles(objective: Expr, t: Expr, region: Region) -> list[tuple[Expr, Towards]]:
    """The zeros of the denominator inside the range, as 0 is for log(cosh(t))/t^2."""
    zeros = roots(sympy.denom(sympy.together(objective)), t, region)
    return [(zero, "from above") for zero in zeros if region.sign(t - zero) is None]


def _is_open(constraints: Sequence[Requirement], t: Expr, point: Expr) -> bool:
    return any(
        c.op == ">" and c.expr.has(t) and sympy.expand(c.expr.xreplace({t: point})) == 0 for c in constraints
    )


def ends(constraints: Sequence[Requirement], t: Expr, region: Region) -> list[tuple[Expr, Towards]]:
    """The ends of the range of t, and the side from which it reaches each."""
    found: list[tuple[Expr, Towards]] = []
    for constraint in constraints:
        for root in roots(constraint.expr, t, region) if constraint.op in (">", ">=") else ():
            if side := region.sign(t - root):
                found.append((root, "from above" if side > 0 else "from below"))
    sides = {towards for _, towards in found}
    found += [(sympy.oo, "oo")] if "from below" not in sides else []
    found += [(-sympy.oo, "-oo")] if "from above" not in sides else []
    return list(dict.fromkeys(found))


def limit(expr: Expr, t: Expr, point: Expr, towards: Towards) -> Expr:
    """A term, oo or -oo; or None if SymPy finds none of these."""
    h = sympy.Dummy(positive=True)
    moved = {"from above": point + h, "from below": point - h, "oo": 1 / h, "-oo": -1 / h}[towards]
    try:
        found = sympy.limit(expr.xreplace({t: moved}), h, 0, "+")
    except (NotImplementedError, ValueError, TypeError, RecursionError):
        return None
    if found.has(sympy.Limit, sympy.AccumBounds, sympy.nan, sympy.zoo):
        return None
    return found if found in (sympy.oo, -sympy.oo) or not found.has(sympy.oo, -sympy.oo) else None
