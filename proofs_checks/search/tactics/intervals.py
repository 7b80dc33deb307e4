"""Cutting the range of a variable into boxes, neighbourhoods of zeros, and tails."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.calculus import derivative
from proofs_checks.search.boxes import by_boxes, limits
from proofs_checks.search.forms import atoms_of, excess, is_algebraic, is_strict, positive
from proofs_checks.search.samples import samples, value_of
from proofs_checks.search.tactics.candidates import Candidate, anchors
from proofs_checks.search.tactics.kinds import InnerWork
from proofs_checks.search.tactics.segments import forget, from_anchor
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import FALSE, And, Node, Rel, Var, lift, mentions_family, rel

_MAX_ORDER = 12
_RADII = [Fraction(*ratio) for ratio in ((4, 1), (2, 1), (1, 1), (1, 2), (1, 4), (1, 10), (1, 40), (1, 400))]
_FAR = (1, 2, 4, 10, 40, 1000)


def by_few_boxes(space: Workspace, goal: Rel, depth: int) -> bool:
    transcendental = not all(map(is_algebraic, atoms_of(goal)))
    return (
        transcendental
        and not mentions_family(goal)
        and len(goal.free) <= 2
        and by_boxes(space, goal, 40 * depth)
    )


def by_many_boxes(space: Workspace, goal: Rel, depth: int) -> bool:
    return not mentions_family(goal) and by_boxes(space, goal, 100 * depth)


def _grid(name: str, low: float, high: float) -> Samples:
    return Samples({name: np.linspace(low, high, 65)}, 65)


def _order_of_zero(function: Node, name: str, anchor: Node) -> tuple[int, Node] | None:
    """How many derivatives vanish at the anchor, and the first that does not."""
    for order in range(_MAX_ORDER + 1):
        sign = Samples({}, 1).signs(substitute(function, {name: anchor}))[0]
        if sign:
            return None if np.isnan(sign) else (order, function)
        function = normal(derivative(function, name)).node
    return None


def _taylor(variable: Var, anchor: Node, order: int) -> InnerWork:
    """Differentiate down to the first derivative that is not 0 at the anchor, and enclose that one."""

    def work(segment: Workspace, slope: Rel, point: Var) -> bool:
        forget(segment, variable, point)
        function = normal(slope.left).node
        if not segment.define(function):
            return False
        if order == 1:
            return segment.attempt(lambda w: by_boxes(w, positive(function), 200)) or segment.prove(slope, 1)
        return from_anchor(
            segment, function, point, anchor, is_strict(slope), 0, _taylor(point, anchor, order - 1)
        )

    return work


def near_a_zero(space: Workspace, goal: Rel, depth: int) -> bool:
    """Taylor's argument on a neighbourhood of a point of equality, and search on the rest."""
    if len(goal.free) != 1 or mentions_family(goal):
        return False
    (name,), form = goal.free, excess(goal)
    variable, function = Var(name), form.node
    low, high = limits(space, goal.free)[name]
    low_end, high_end = -np.inf if low is None else float(low), np.inf if high is None else float(high)
    for anchor in anchors(space, Candidate(variable, form, function, normal(derivative(function, name)))):
        centre = np.nan if anchor.free else value_of(anchor)
        if not low_end - 0.11 <= centre <= high_end + 0.11 or f"near {centre}" in space.marks:
            continue
        zero = _order_of_zero(function, name, anchor)
        if zero is None or zero[0] == 0:
            continue
        for radius in _RADII:
            span = min(centre, max(low_end, centre - radius)), max(centre, min(high_end, centre + radius))
            values = _grid(name, *span).values(zero[1])
            if np.isfinite(values).all() and (values / values[np.abs(values).argmax()]).min() > 1e-3:
                break
        else:
            continue

        def near(inner: Workspace, anchor: Node = anchor, order: int = zero[0]) -> bool:
            work = _taylor(variable, anchor, order)
            return from_anchor(inner, function, variable, anchor, is_strict(goal), 1, work)

        def far(inner: Workspace) -> bool:
            return inner.prove(FALSE, PLAIN) or inner.prove(goal, depth)

        left, right = normal(anchor - radius).node, normal(anchor + radius).node
        cases = [
            And((rel(variable, ">=", left), rel(variable, "<=", right))),
            rel(variable, ">", right),
            rel(variable, "<", left),
        ]
        space.marks |= {f"near {centre}"}
        if space.attempt(partial(Workspace.split, goal=goal, cases=cases, work=[near, far, far])):
            return True
    return False


def _cuts(space: Workspace, goal: Rel, name: str) -> Iterator[tuple[Fraction, int]]:
    """Points beyond which, on the given side, the function seems monotone: at open ends and in tails."""
    low, high = limits(space, goal.free)[name]
    points, function = samples(space, goal), excess(goal).node
    slope, column = derivative(function, name), points.columns[name]
    for side, end, other in ((1, high, low), (-1, low, high)):
        if end is None:
            options = [Fraction(side * far) for far in (0, *_FAR)]
        elif np.isnan(Samples({}, 1).signs(substitute(function, {name: lift(end)}))[0]):
            options = [end - side * radius for radius in _RADII[2:]]
        else:
            continue
        inside = [cut for cut in options if other is None or side * (cut - other) > 0]
        steady = [
            cut for cut in inside if points.where(side * (column - float(cut)) > 0).sign(slope) is not None
        ]
        yield from ((cut, side) for cut in steady[:3:2])


def by_cutting(space: Workspace, goal: Rel, depth: int) -> bool:
    if len(goal.free) != 1 or mentions_family(goal) or not samples(space, goal).count:
        return False
    (name,) = goal.free
    for cut, side in _cuts(space, goal, name):
        if f"cut {side}" in space.marks:
            continue

        def work(trial: Workspace, cut: Fraction = cut, side: int = side) -> bool:
            trial.marks |= {f"cut {side}"}
            cases = [rel(Var(name), ">=", cut), rel(Var(name), "<=", cut)][::side]
            return trial.split(goal, cases, lambda inner: inner.prove(goal, depth))

        if space.attempt(work):
            return True
    return False
