"""A function that rises and then falls is least at an end of its interval."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_checks.search.forms import excess, is_strict, numerator, of_factor, positive
from proofs_checks.search.samples import samples
from proofs_checks.search.tactics.anchors import difficulty
from proofs_checks.search.tactics.candidates import Candidate, anchors, candidates, never_negative
from proofs_checks.search.tactics.kinds import InnerWork
from proofs_checks.search.tactics.segments import climb, forget, from_anchor
from proofs_checks.search.workspace import Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Node, Rel, Var


def _turning(candidate: Candidate, points: Samples) -> Iterator[Candidate]:
    """Decreasing functions with the sign of the slope: then the function first rises, then falls."""
    changing = [f for f, power in candidate.slope.factors if power % 2 and points.sign(f.node) is None]
    if len(changing) != 1:
        return
    sign = points.sign((candidate.slope * of_factor(changing[0]) ** -1).node)
    if not sign:
        return
    found = candidates(numerator(of_factor(changing[0], sign)), points, [candidate.variable])
    for turn in sorted(found, key=lambda turn: difficulty(turn.slope, turn.variable.name)):
        if never_negative(points, -turn.slope.node):
            yield turn


def _falling_to(variable: Var, turn: Node, side: int, depth: int) -> InnerWork:
    """As `turn` decreases, the sign that the slope has at the variable holds on the way from the end."""

    def work(segment: Workspace, slope: Rel, point: Var) -> bool:
        here, there = side * turn, side * substitute(turn, {variable.name: point})

        def bend(inner: Workspace, curvature: Rel, further: Var) -> bool:
            inner.hypotheses = tuple(h for h in inner.hypotheses if h is not positive(here, False))
            forget(inner, variable, further)
            forget(inner, point, further)
            return inner.prove(curvature, depth)

        known = segment.hypotheses
        forget(segment, variable, point)
        rest, segment.hypotheses = segment.hypotheses, tuple(dict.fromkeys((*known, *segment.hypotheses)))
        if not (
            segment.define(there) and climb(segment, there, point, variable, -side, is_strict(slope), bend)
        ):
            return False
        segment.hypotheses = rest
        segment.keep(segment.infer(f"u >= 0, v {slope.op} u", f"v {slope.op} 0", u=here, v=there))
        return segment.prove(slope, 1)

    return work


def by_concavity(space: Workspace, goal: Rel, depth: int) -> bool:
    points = samples(space, goal)

    def work(
        trial: Workspace, candidate: Candidate, turn: Candidate, ends: dict[int, tuple[Node, Node]]
    ) -> bool:
        variable, strict = candidate.variable, is_strict(goal)

        def towards(inner: Workspace, side: int) -> bool:
            anchor, function = ends[side]
            slope_work = _falling_to(variable, turn.function, side, depth - 1)
            return (
                inner.define(function)
                and from_anchor(inner, function, variable, anchor, strict, depth - 1, slope_work)
                and candidate.conclude(inner, goal, function)
            )

        if not (candidate.divide(trial, points) and turn.divide(trial, points)):
            return False
        trial.note("{} rises and then falls in {}, so it is least at an end", candidate.function, variable)
        cases = [positive(side * turn.function, strict=False) for side in (1, -1)]
        return trial.split(goal, cases, [lambda inner: towards(inner, 1), lambda inner: towards(inner, -1)])

    options = []
    for candidate in candidates(excess(goal), points) if points.count else ():
        ends: dict[int, tuple[Node, Node]] = {}
        for anchor in anchors(space, candidate, critical=False):
            side = points.sign(candidate.variable - anchor)
            if side and side not in ends and (function := candidate.at(anchor, points)):
                ends[side] = anchor, function
        for turn in _turning(candidate, points) if len(ends) == 2 else ():
            options.append((difficulty(turn.slope, turn.variable.name), candidate, turn, ends))
    options.sort(key=lambda option: option[0])
    return space.first(partial(work, candidate=c, turn=turn, ends=ends) for _, c, turn, ends in options[:2])
