"""The sign of a derivative, and the value at an anchor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.calculus import continuity, derivative, smoothness
from proofs_checks.kernel.steps import Monotone, Rejected
from proofs_checks.search.forms import (
    constant,
    excess,
    is_inequality,
    is_strict,
    numerator,
    of_factor,
    positive,
    variables_of,
)
from proofs_checks.search.samples import Samples, samples
from proofs_checks.search.tactics.anchors import boundaries, continuous_at, difficulty, divisors, roots
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.statement import Variable
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import FALSE, ONE, ZERO, ForAll, Node, Rel, Var, lift, rel

SlopeWork = Callable[[Workspace, Rel, Var], bool]
"""Proves the sign of the derivative at a new point of the segment."""
_MAX_TRIES = 3
_STOPS = (0.01, 0.2, 0.45, 0.7, 0.9)


def forget(space: Workspace, variable: Var, heir: Var) -> None:
    """Reason about `heir` in place of `variable`, from those hypotheses that carry over."""
    about = [h for h in space.hypotheses if variable.name in h.free]
    carried = []
    for hypothesis in about:
        if heir.name not in hypothesis.free and not isinstance(hypothesis, ForAll):
            moved = substitute(hypothesis, {variable.name: heir})
            options = (
                [positive(moved.left - moved.right if ">" in moved.op else moved.right - moved.left)]
                if isinstance(moved, Rel) and is_inequality(moved)
                else []
            )
            carried += next(([option] for option in (*options, moved) if space.prove(option, PLAIN)), [])
    space.hypotheses = tuple(h for h in space.hypotheses if h not in about)
    space.keep(*carried)


def climb(
    space: Workspace, function: Node, variable: Var, anchor: Node, side: int, strict: bool, work: SlopeWork
) -> bool:
    """Show that `function` at `variable`, which lies on that side of `anchor`, is at least its value there."""
    low, high = (anchor, variable)[::side]
    if not space.prove(rel(low, "<" if strict else "<=", high)):
        return False
    point = Var(fresh(variable.name, space.context.variables))
    rising = substitute(function if side > 0 else -function, {variable.name: point})
    segment = space.branch()
    segment.context.declare(Variable(point.name))
    outside = segment.hypotheses
    segment.assume(rel(low, "<=", point))
    segment.assume(rel(point, "<=", high))
    if not (segment.define(rising, 1) and all(map(segment.prove, continuity(rising, point.name)))):
        return False
    closed, segment.steps, segment.hypotheses = tuple(segment.steps), [], outside
    segment.assume(rel(low, "<", point))
    segment.assume(rel(point, "<", high))
    slope = positive(derivative(rising, point.name), strict)
    if not (all(map(segment.prove, smoothness(rising, point.name))) and segment.define(slope, 1)):
        return False
    segment.notes = []
    if not work(segment, slope, point):
        return False
    segment.context.require([slope])
    step = Monotone(rising, point.name, low, high, strict, closed, tuple(segment.steps))
    ends = (substitute(rising, {point.name: end}) for end in (low, high))
    space.record(step, rel(next(ends), "<" if strict else "<=", next(ends)))
    rate = normal(derivative(function, variable.name)).node
    sign = ("positive", "negative", "not negative", "not positive")[(side < 0) + 2 * (not strict)]
    space.note(
        f"the derivative of {{}} in {{}} is {{}}, which is {sign} from {{}} to {{}}",
        function,
        variable,
        rate,
        low,
        high,
    )
    space.adopt_notes(
        re.sub(rf"\b{re.escape(point.name)}\b", lambda _: variable.name, note) for note in segment.notes
    )
    return True


def searching(variable: Var, depth: int) -> SlopeWork:
    def work(segment: Workspace, slope: Rel, point: Var) -> bool:
        forget(segment, variable, point)
        return segment.prove(slope, depth)

    return work


def from_anchor(
    space: Workspace, function: Node, variable: Var, anchor: Node, strict: bool, depth: int, work: SlopeWork
) -> bool:
    """Show that `function` is positive, or not negative, on whichever sides of `anchor` the variable lies."""
    start, goal = substitute(function, {variable.name: anchor}), positive(function, strict)
    if not space.define(anchor, 1):
        return False
    points = samples(space, function, anchor)
    room = strict and bool((points.signs(start) > 0).all())
    steep, notes = strict and not room, len(space.notes)
    if not space.prove(positive(start, room), depth):
        return False
    if points.sign(start) == 0:
        del space.notes[notes:]
        space.note("{} is 0 at {} = {}", function, variable, anchor)
    else:
        space.notes[notes:] = [f"  {note}" for note in space.notes[notes:]]
        space.note("{} holds at {} = {}", goal, variable, anchor)
        space.notes.insert(notes, space.notes.pop())

    def on_side(inner: Workspace, side: int) -> bool:
        given = f"u {'>' if room else '>='} 0, v {'>' if steep else '>='} u"
        return climb(inner, function, variable, anchor, side, steep, work) and bool(
            inner.infer(given, f"v {goal.op} 0", u=start, v=function)
        )

    side = points.sign(variable - anchor)
    if side and space.prove(positive(side * (variable - anchor), steep)):
        return on_side(space, side)
    cases = [rel(variable, op, anchor) for op in ((">", "<", "=") if steep else (">=", "<="))]
    tasks = [
        lambda inner: inner.prove(FALSE, PLAIN) or on_side(inner, 1),
        lambda inner: inner.prove(FALSE, PLAIN) or on_side(inner, -1),
        lambda inner: inner.prove(goal, depth),
    ]
    return space.split(goal, cases, tasks[: len(cases)])


def along(points: Samples, variable: Var, anchor: Node) -> Samples:
    """Points on the segments from the anchor to the samples."""
    few = points.where(np.arange(points.count) < 80)
    start, end = few.values(anchor), few.columns[variable.name]
    columns = {name: np.tile(column, len(_STOPS)) for name, column in few.columns.items()}
    columns[variable.name] = np.concatenate([start + stop * (end - start) for stop in _STOPS])
    return Samples(columns, few.count * len(_STOPS))


def never_negative(points: Samples, term: Node) -> bool:
    signs = points.signs(term)
    return not (signs < 0).any() and 3 * np.isnan(signs).sum() < points.count


@dataclass
class Candidate:
    """A positive multiple of the goal's left side, as a function of one variable."""

    variable: Var
    divisor: Form
    function: Node
    slope: Form

    def divide(self, space: Workspace, points: Samples) -> bool:
        """Show the signs of the divisor's factors, after which the function's sign gives the goal's."""
        nodes = [factor.node for factor, _ in self.divisor.factors]
        return all(space.prove(positive((points.sign(node) or 1) * node), 1) for node in nodes)

    def at(self, anchor: Node, points: Samples) -> Node | None:
        """The function, written so as to have a value at `anchor`, if that is not negative."""
        for function in (self.function, None):
            function = function or continuous_at(self.function, self.variable, anchor, points)
            if function and never_negative(points, substitute(function, {self.variable.name: anchor})):
                return function
        return None

    def conclude(self, space: Workspace, goal: Rel, shown: Node) -> bool:
        space.keep(positive(shown, is_strict(goal)))
        return space.prove(goal)


def candidates(form: Form, points: Samples, variables: Sequence[Var] = ()) -> Iterator[Candidate]:
    for variable in variables or variables_of(form.node):
        for divisor in divisors(form, variable):
            signs = [points.sign(factor.node) for factor, _ in divisor.factors]
            if all(signs):
                with suppress(Rejected):
                    function = (form * divisor**-1 * constant(points.sign(divisor.node) or 1)).node
                    yield Candidate(variable, divisor, function, normal(derivative(function, variable.name)))


def anchors(space: Workspace, candidate: Candidate, *, critical: bool = True) -> list[Node]:
    variable, found = candidate.variable, []
    with suppress(Rejected):
        found += boundaries(space, variable)
        found += roots(candidate.slope, variable) if critical else ()
    found += [ZERO, ONE, lift(Fraction(1, 2)), *variables_of(candidate.function)]
    simple = []
    for anchor in found:
        with suppress(Rejected):
            simple.append(normal(anchor).node)
    return [anchor for anchor in dict.fromkeys(simple) if variable.name not in anchor.free]


def by_monotonicity(space: Workspace, goal: Rel, depth: int) -> bool:
    points, options = samples(space, goal), []
    for candidate in candidates(excess(goal), points) if points.count else ():
        variable, slope = candidate.variable, candidate.slope.node
        for anchor in anchors(space, candidate):
            growth = slope * (variable - anchor)
            if not never_negative(points, growth) or points.sign(variable - anchor) == 0:
                continue
            function = candidate.at(anchor, points)
            if function and never_negative(along(points, variable, anchor), growth):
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
    return any(space.attempt(lambda trial, option=option: work(trial, *option[1:])) for option in best)


def _turning(candidate: Candidate, points: Samples) -> Iterator[tuple[Candidate, Rel]]:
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
            yield turn, positive(turn.function, strict=False)


def falling_to(variable: Var, turn: Node, side: int, depth: int) -> SlopeWork:
    """The slope has the sign of `side` at the variable, so it has it on the way there, as `turn` decreases."""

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
    """A function that rises and then falls is least at an end of its interval."""
    points = samples(space, goal)

    def work(
        trial: Workspace, candidate: Candidate, turn: Candidate, ends: dict[int, tuple[Node, Node]]
    ) -> bool:
        variable, strict = candidate.variable, is_strict(goal)

        def towards(inner: Workspace, side: int) -> bool:
            anchor, function = ends[side]
            slope_work = falling_to(variable, turn.function, side, depth - 1)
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
        for turn, _ in _turning(candidate, points) if len(ends) == 2 else ():
            options.append((difficulty(turn.slope, turn.variable.name), candidate, turn, ends))
    options.sort(key=lambda option: option[0])
    return any(space.attempt(lambda trial, o=option: work(trial, *o[1:])) for option in options[:2])
