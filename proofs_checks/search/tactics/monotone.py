"""A function that moves away from an anchor at which it is not negative."""

from __future__ import annotations

from functools import partial

import numpy as np

from proofs_checks.search.forms import atoms_of, excess, is_call, is_strict
from proofs_checks.search.samples import samples
from proofs_checks.search.tactics.anchors import difficulty
from proofs_checks.search.tactics.candidates import Candidate, anchors, candidates, never_negative
from proofs_checks.search.tactics.segments import from_anchor, searching
from proofs_checks.search.workspace import Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Big, Node, Rel, Var

_MAX_TRIES = 3
_STOPS = (0.01, 0.2, 0.45, 0.7, 0.9)


def _along(points: Samples, variable: Var, anchor: Node) -> Samples:
    """Points on the segments from the anchor to the samples."""
    few = points.where(np.arange(points.count) < 80)
    start, end = few.values(anchor), few.columns[variable.name]
    columns = {name: np.tile(column, len(_STOPS)) for name, column in few.columns.items()}
    columns[variable.name] = np.concatenate([start + stop * (end - start) for stop in _STOPS])
    return Samples(columns, few.count * len(_STOPS))


def by_monotonicity(space: Workspace, goal: Rel, depth: int) -> bool:
    if depth < 2 and any(isinstance(atom, Big) or is_call(atom, "loggamma") for atom in atoms_of(goal)):
        return False  # their derivatives are never evident
    points, options = samples(space, goal), []
    for candidate in candidates(excess(goal), points) if points.count else ():
        variable, slope = candidate.variable, candidate.slope.node
        for anchor in anchors(space, candidate):
            growth = slope * (variable - anchor)
            if not never_negative(points, growth) or points.sign(variable - anchor) == 0:
                continue
            function = candidate.at(anchor, points)
            if function and never_negative(_along(points, variable, anchor), growth):
                start = substitute(function, {variable.name: anchor})
                hard, size = difficulty(candidate.slope, variable.name)
                rank = (hard + (points.sign(start) != 0) / 2, size + anchor.size)
                options.append((rank, candidate, function, anchor))
    options.sort(key=lambda option: option[0])

    def work(trial: Workspace, candidate: Candidate, function: Node, anchor: Node) -> bool:
        variable = candidate.variable
        return (
            candidate.divide(trial, points)
            and trial.define(function)
            and from_anchor(
                trial, function, variable, anchor, is_strict(goal), depth - 1, searching(variable, depth - 1)
            )
            and candidate.conclude(trial, goal, function)
        )

    distinct = {(o[1].variable, o[1].divisor): o for o in reversed(options)}
    best = sorted(distinct.values(), key=lambda option: option[0])[:_MAX_TRIES]
    return space.first(partial(work, candidate=c, function=f, anchor=anchor) for _, c, f, anchor in best)
