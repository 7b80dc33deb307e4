"""A function that decreases towards 0 at infinity is not negative.

No rule speaks of limits. If f(x) >= f(T) >= -C/T for every large T, then f(x) < 0 fails at a T
that can be written down.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.steps import Smaller
from proofs_checks.search.forms import atoms_of, excess, is_call, is_strict, linear_in, positive
from proofs_checks.search.samples import Samples, samples
from proofs_checks.search.tactics.candidates import Candidate, candidates, never_negative
from proofs_checks.search.tactics.segments import climb, forget
from proofs_checks.search.tactics.substitution import identity, related
from proofs_checks.search.workspace import Workspace
from symbolic import facts, library
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ONE, Call, Node, Rel, Var, call, rel

_DECAY = 100
"""C above. Any constant serves, and a large one leaves the estimate room."""
Descent = Callable[[Workspace, Node, Var, Var], bool]
"""Shows that the function at the variable is at least its value a whole number of steps further."""


def _vanishes(points: Samples, function: Node, variable: Var) -> bool:
    """Whether the function seems to tend to 0, with its special functions standing free of the variable."""
    special = [atom for atom in atoms_of(function) if is_call(atom, "erf", "loggamma", "digamma")]
    lines = [linear_in(normal(function), atom) for atom in special if variable.name in atom.free]
    if not lines or not all(line and variable.name not in line[0].node.free for line in lines):
        return False
    few = points.where(np.arange(points.count) < 40)
    far, near = (few.moved(variable.name, np.full(few.count, at)).values(function) for at in (1e5, 12.0))
    small = np.where(np.isfinite(far), np.abs(far) < 1e-2, np.abs(near) < 1e-10)
    return bool(points.columns[variable.name].max() > 30 and small.mean() > 0.7)


def _tail_facts(space: Workspace, term: Node, far_away: Var) -> None:
    """Estimates at a large T whose errors are of the order of 1/T, or less."""
    estimates = {
        "erf": facts.erf_limit,
        "digamma": library.digamma_bounds,
        "loggamma": library.stirling_formula,
    }
    for atom in atoms_of(term):
        if isinstance(atom, Call) and far_away.name in atom.free:
            if atom.name in estimates:
                space.keep(space.use(estimates[atom.name], u=atom.args[0]))
            line = linear_in(normal(atom.args[0]), far_away)
            if atom.name != "erf" and line and line[1].coefficient and space.context.signs.of(line[0]) == {1}:
                ratio = atom.args[0] / (line[0].node * far_away)
                space.keep(*(space.use(claim, u=ratio).children[0] for claim in library.ESTIMATES["log"]))


def _to_infinity(
    space: Workspace, goal: Rel, function: Node, variable: Var, descend: Descent, depth: int
) -> bool:
    """Show `function` to be positive or not negative, as `goal` asks."""
    steps = Var(fresh("k", space.context.variables))
    far_away = Var(fresh("T", space.context.variables))
    hypotheses = related(space, goal)
    others = [h for h in hypotheses if variable.name not in h.free]
    declared = {**space.context.variables, steps.name: Variable(steps.name, integer=True)}

    def shifted(by: Node | int) -> Node:
        return substitute(function, {variable.name: variable + by})

    # The tail: f(T) >= -C/T, at real T.
    tail = substitute(function, {variable.name: far_away})
    decay = Statement.of(
        positive(tail + _DECAY / far_away, False), [*others, rel(far_away, ">=", _DECAY)], declared=declared
    )

    def estimate(inner: Workspace) -> bool:
        if not inner.define(decay.goal):
            return False
        _tail_facts(inner, tail, far_away)
        return any(inner.prove(decay.goal, deeper) for deeper in (1, 3))

    descent = Statement.of(
        rel(function, goal.op, shifted(steps)), [*hypotheses, rel(steps, ">=", 1)], declared=declared
    )
    space.note("{} decreases in {}:", function, variable)
    falls = space.lemma(descent, lambda inner: descend(inner, function, variable, steps), steps)
    space.note("and it tends to 0 or stays above it:")
    decays = falls and space.lemma(decay, estimate)
    if not (falls and decays):
        return False

    def not_negative(inner: Workspace, at: Node) -> bool:
        value = substitute(function, {variable.name: at})

        def absurd(case: Workspace) -> bool:
            gap = _DECAY + call("abs", at) - 2 * _DECAY / value
            whole = call("ceiling", gap)
            fell = case.instantiate(
                falls,
                {
                    **identity(descent),
                    variable.name: at,
                    steps.name: _count_steps(case, gap, whole, at, value),
                },
            )
            end = at + whole
            case.instantiate(decays, {**identity(decay), far_away.name: end})
            case.infer(
                f"v < 0, t >= -2*{_DECAY}/v, w + {_DECAY}/t >= 0, v >= w",
                "0 < 0",
                v=value,
                t=end,
                w=fell.children[1],
            )
            return True

        cases = [positive(value, False), rel(value, "<", 0)]
        return inner.define(value) and inner.split(cases[0], cases, [lambda _: True, absurd])

    with space.quietly():
        if not is_strict(goal):
            return not_negative(space, variable)
        following = space.instantiate(falls, {**identity(descent), steps.name: ONE}).children[1]
        return not_negative(space, variable + 1) and bool(
            space.infer("u >= 0, v > u", "v > 0", u=following, v=function)
        )


def _count_steps(space: Workspace, gap: Node, whole: Node, at: Node, value: Node) -> Node:
    """Show how large the number of steps is, with the function's value kept out of Z3's sight."""
    space.use(facts.ceiling_bounds, u=gap)
    space.use(library.abs_bounds, u=at)
    space.infer(
        f"v < 0, a >= x, a >= -x, n >= {_DECAY} + a - 2*{_DECAY}/v",
        f"n >= 1 and x + n >= {_DECAY} and x + n >= -2*{_DECAY}/v",
        v=value,
        a=call("abs", at),
        x=at,
        n=whole,
    )
    return whole


def _try(space: Workspace, goal: Rel, candidate: Candidate, descend: Descent, depth: int) -> bool:
    points = samples(space, goal)
    return space.attempt(
        lambda trial: (
            candidate.divide(trial, points)
            and _to_infinity(trial, goal, candidate.function, candidate.variable, descend, depth)
            and candidate.conclude(trial, goal, candidate.function)
        )
    )


def at_infinity(space: Workspace, goal: Rel, depth: int) -> bool:
    """By the sign of the derivative, for the error function."""
    points = samples(space, goal)
    if not points.count or not any(is_call(atom, "erf") for atom in atoms_of(goal)) or "limit" in space.marks:
        return False
    space.marks |= {"limit"}

    def descend(inner: Workspace, function: Node, variable: Var, steps: Var) -> bool:
        def work(segment: Workspace, slope: Rel, point: Var) -> bool:
            forget(segment, variable, point)
            return segment.prove(slope, depth)

        return inner.define(function) and climb(
            inner, function, variable, variable + steps, -1, is_strict(goal), work
        )

    return any(
        _try(space, goal, candidate, descend, depth)
        for candidate in candidates(excess(goal), points)
        if never_negative(points, -candidate.slope.node)
        and _vanishes(points, candidate.function, candidate.variable)
    )


def by_descent(space: Workspace, goal: Rel, depth: int) -> bool:
    """In unit steps, for the gamma function, with Stirling's formula for the limit."""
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
            return _try(space, goal, candidate, descend, depth)
    return False
