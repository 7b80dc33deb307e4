"""The mean value theorem: from the sign of a derivative along a segment to the values at its ends."""

from __future__ import annotations

import re
from itertools import islice

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.calculus import continuity, derivative, smoothness
from proofs_checks.kernel.steps import Monotone
from proofs_checks.search.forms import is_inequality, positive
from proofs_checks.search.samples import samples
from proofs_checks.search.tactics.kinds import InnerWork
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.statement import Variable
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import FALSE, ForAll, Node, Rel, Var, rel


def forget(space: Workspace, variable: Var, heir: Var) -> None:
    """Reason about `heir` in place of `variable`, from those hypotheses that carry over."""
    about = [h for h in space.hypotheses if variable.name in h.free]
    carried: list[Node] = []
    for hypothesis in about:
        if heir.name not in hypothesis.free and not isinstance(hypothesis, ForAll):
            moved = substitute(hypothesis, {variable.name: heir})
            options = [moved]
            if isinstance(moved, Rel) and is_inequality(moved):  # inside the segment it may hold strictly
                greater, less = (moved.left, moved.right)[:: 1 if ">" in moved.op else -1]
                options.insert(0, rel(greater, ">", less))
            carried += islice((option for option in options if space.prove(option, PLAIN)), 1)
    space.hypotheses = tuple(h for h in space.hypotheses if h not in about)
    space.keep(*carried)


def climb(
    space: Workspace, function: Node, variable: Var, anchor: Node, side: int, strict: bool, work: InnerWork
) -> bool:
    """Show that `function` is at least its value at `anchor`, on the given side of which `variable` lies.

    `work` proves the sign of the derivative at a new point of the segment.
    """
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
        f"its derivative in {{}} is {{}}, which is {sign} from {{}} to {{}}", variable, rate, low, high
    )
    space.adopt_notes(
        re.sub(rf"\b{re.escape(point.name)}\b", lambda _: variable.name, note) for note in segment.notes
    )
    return True


def searching(variable: Var, depth: int) -> InnerWork:
    def work(segment: Workspace, slope: Rel, point: Var) -> bool:
        forget(segment, variable, point)
        return segment.prove(slope, depth)

    return work


def from_anchor(
    space: Workspace, function: Node, variable: Var, anchor: Node, strict: bool, depth: int, work: InnerWork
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
