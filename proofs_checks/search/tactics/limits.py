"""A function that decreases towards 0 at infinity is not negative.

If f(x) >= f(x + k) for every k from 1 on, then f(x) is at least the limit, which the kernel works out.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.limits import limit
from proofs_checks.kernel.steps import InTheLimit, Smaller
from proofs_checks.search.forms import atoms_of, excess, is_call, is_strict, linear_in, positive
from proofs_checks.search.samples import samples
from proofs_checks.search.tactics.candidates import Candidate, candidates, never_negative
from proofs_checks.search.tactics.segments import climb, searching
from proofs_checks.search.tactics.substitution import identity, related
from proofs_checks.search.workspace import Work, Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ONE, Node, Rel, Var, rel

_BOUNDED = ("erf", "atan")
"""The functions whose values at infinity only a limit shows."""
_CUTS = (1, 2, 4, 10)
_Descent = Callable[[Workspace, Node, Var, Var], bool]
"""Shows that the function at the variable is at least its value a whole number of steps further."""


def _vanishes(points: Samples, function: Node, variable: Var) -> bool:
    """Whether the function seems to tend to 0, with its special functions standing free of the variable."""
    special = [atom for atom in atoms_of(function) if is_call(atom, *_BOUNDED, "loggamma", "digamma")]
    lines = [linear_in(normal(function), atom) for atom in special if variable.name in atom.free]
    if not lines or not all(line and variable.name not in line[0].node.free for line in lines):
        return False
    few = points.where(np.arange(points.count) < 40)
    far, near = (few.moved(variable.name, np.full(few.count, at)).values(function) for at in (1e5, 12.0))
    small = np.where(np.isfinite(far), np.abs(far) < 1e-2, np.abs(near) < 1e-10)
    return bool(points.columns[variable.name].max() > 30 and small.mean() > 0.7)


def _to_infinity(space: Workspace, goal: Rel, function: Node, variable: Var, descend: _Descent) -> bool:
    """Show `function` to be positive or not negative, as `goal` asks."""
    steps = Var(fresh("k", space.context.variables))
    declared = {**space.context.variables, steps.name: Variable(steps.name, integer=True)}
    further = substitute(function, {variable.name: variable + steps})
    descent = Statement.of(
        rel(function, goal.op, further), [*related(space, goal), rel(steps, ">=", 1)], declared=declared
    )
    space.note("{} decreases in {}:", function, variable)
    falls = space.lemma(descent, lambda inner: descend(inner, function, variable, steps), steps)
    if not falls:
        return False

    def not_negative(at: Node) -> bool:
        value, far = (substitute(function, {variable.name: point}) for point in (at, at + steps))
        if not space.define(value):
            return False
        end = limit(value - far, steps.name, space.prove, space.context.integers)
        inner = space.branch()
        inner.context.declare(declared[steps.name])
        inner.assume(rel(steps, ">=", 1))
        inner.instantiate(falls, {**identity(descent), variable.name: at})
        space.apply(InTheLimit(value - far, steps.name, tuple(inner.steps)))
        above = rel(value, ">=", end)
        return space.prove(above, 1) and space.arith(positive(value, False), [above, positive(end, False)])

    space.note("and it tends to 0 or stays above it")
    with space.quietly():
        if not is_strict(goal):
            return not_negative(variable)
        following = space.instantiate(falls, {**identity(descent), steps.name: ONE}).children[1]
        return not_negative(variable + 1) and bool(
            space.infer("u >= 0, v > u", "v > 0", u=following, v=function)
        )


def _try(space: Workspace, goal: Rel, candidate: Candidate, descend: _Descent) -> bool:
    points = samples(space, goal)
    return space.attempt(
        lambda trial: (
            candidate.divide(trial, points)
            and _to_infinity(trial, goal, candidate.function, candidate.variable, descend)
            and candidate.conclude(trial, goal, candidate.function)
        )
    )


def _may_need_a_limit(space: Workspace, goal: Rel) -> bool:
    is_bounded = any(is_call(atom, *_BOUNDED) for atom in atoms_of(goal))
    return is_bounded and "limit" not in space.marks and samples(space, goal).count > 0


def with_a_tail(space: Workspace, goal: Rel, depth: int) -> bool:
    """A function that falls towards 0 only from some point on: there by its limit, and else by search."""
    if len(goal.free) != 1 or not _may_need_a_limit(space, goal):
        return False
    points = samples(space, goal)
    for cut, candidate in product(_CUTS, list(candidates(excess(goal), points))):
        variable = candidate.variable
        tail = points.where(points.columns[variable.name] > cut)
        is_inside = 0 < tail.count < points.count
        if (
            is_inside
            and tail.sign(candidate.slope.node) == -1
            and _vanishes(tail, candidate.function, variable)
        ):
            works: list[Work] = [
                partial(at_infinity, goal=goal, depth=depth),
                lambda inner: inner.prove_within(goal, depth),
            ]
            return space.split(goal, [rel(variable, ">=", cut), rel(variable, "<=", cut)], works)
    return False


def at_infinity(space: Workspace, goal: Rel, depth: int) -> bool:
    """A function that falls towards 0 is not negative. That it falls is shown by its derivative."""
    if not _may_need_a_limit(space, goal):
        return False
    points = samples(space, goal)
    space.marks |= {"limit"}

    def descend(inner: Workspace, function: Node, variable: Var, steps: Var) -> bool:
        return inner.define(function) and climb(
            inner, function, variable, variable + steps, -1, is_strict(goal), searching(variable, depth)
        )

    return any(
        _try(space, goal, candidate, descend)
        for candidate in candidates(excess(goal), points)
        if never_negative(points, -candidate.slope.node)
        and _vanishes(points, candidate.function, candidate.variable)
    )


def by_descent(space: Workspace, goal: Rel, depth: int) -> bool:
    """As `at_infinity`, but in unit steps: for the gamma function, with Stirling's formula for the limit."""
    points = samples(space, goal)
    if (
        not points.count
        or not any(is_call(atom, "loggamma", "digamma") for atom in excess(goal).atoms)
        or "limit" in space.marks
        or depth < min(len(goal.free) + 1, 3)
    ):
        return False
    space.marks |= {"limit"}

    def descend(inner: Workspace, function: Node, variable: Var, steps: Var) -> bool:
        statement, following = inner.checker.statement, substitute(function, {variable.name: variable + 1})
        if not (inner.define(statement.goal) and inner.prove(rel(function, goal.op, following), depth + 2)):
            return False

        def more(case: Workspace) -> bool:
            values = {**identity(statement), variable.name: variable + 1, steps.name: steps - 1}
            last = case.instantiate(Smaller(), values).children[1]
            op = goal.op
            return bool(case.infer(f"u {op} v, v {op} w", f"u {op} w", u=function, v=following, w=last))

        def once(case: Workspace) -> bool:
            case.keep(rel(function, goal.op, following))
            return case.prove(statement.goal)

        with inner.quietly():
            return inner.split(statement.goal, [rel(steps, ">=", 2), rel(steps, "=", 1)], [more, once])

    for candidate in candidates(excess(goal), points):
        function, variable = candidate.function, candidate.variable
        step = function - substitute(function, {variable.name: variable + 1})
        if never_negative(points, step) and _vanishes(points, function, variable):
            return _try(space, goal, candidate, descend)
    return False
