"""Takes a goal apart, simplifies it, and hands what is left to the tactics."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import filterfalse

from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.boxes import by_evaluation
from proofs_checks.search.forms import atoms_of, excess, is_algebraic, is_inequality, is_strict, positive
from proofs_checks.search.polynomial import by_arithmetic, directly
from proofs_checks.search.recall import recall
from proofs_checks.search.samples import samples
from proofs_checks.search.simplify import simplify
from proofs_checks.search.summation import sign_of_sum
from proofs_checks.search.tactics import (
    AS_WRITTEN,
    AT_AN_OUTCOME,
    EQUALITY,
    INEQUALITY,
    OPENING,
    RESTATING,
    STRUCTURAL,
)
from proofs_checks.search.tactics.kinds import Tactic
from proofs_checks.search.wording import is_outcome_count
from proofs_checks.search.workspace import FAIR, PLAIN, Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.domain import conditions
from symbolic.syntax.negation import opposite
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import FALSE, And, Big, ForAll, Node, Or, Rel, rel


def prove(space: Workspace, goal: Node, depth: int) -> bool:
    try:
        for condition in filterfalse(space.knows, conditions(goal)):
            with space.quietly():
                if not any(
                    _prove_defined(space, condition, less) for less in range(min(depth, 0), depth + 1)
                ):
                    return False
        return space.knows(goal) or _prove_defined(space, goal, depth)
    except Rejected:
        return False


def opening(space: Workspace, goal: Node) -> bool:
    """Try what settles a goal, which has a value, faster than its sums could be expanded."""
    if isinstance(goal, ForAll) and is_outcome_count(goal.high):
        return space.attempt(partial(_opening_at_an_outcome, goal=goal))
    return isinstance(goal, Rel) and _first(space, goal, 1, OPENING)


def _opening_at_an_outcome(space: Workspace, goal: ForAll) -> bool:
    inner, index = space.enter(goal)
    shown = body_at(goal, index)
    is_shown = isinstance(shown, Rel) and _first(inner, shown, 1, AT_AN_OUTCOME)
    return is_shown and bool(space.leave(inner, index, goal, shown, goal))


def _prove_defined(space: Workspace, goal: Node, depth: int) -> bool:
    failures, key = space.effort.failures, (space.hypotheses, goal)
    before = failures.get(key, PLAIN - 1)
    if before >= depth:
        return False
    failures[key] = depth  # recorded before the attempt, so that a proof cannot go round in a circle
    if space.attempt(lambda trial: _by_shape(trial, goal, depth)):
        failures[key] = before
        return True
    return False


def _by_shape(space: Workspace, goal: Node, depth: int) -> bool:
    match goal:
        case And(parts):
            return all(space.prove(part, depth) for part in parts)
        case ForAll():
            inner, index = space.enter(goal)
            shown = body_at(goal, index)
            return inner.prove(shown, max(depth, 0)) and bool(space.leave(inner, index, goal, shown, goal))
        case Or(parts):
            return _alternatives(space, goal, parts, depth)
    assert isinstance(goal, Rel)
    return _contradiction(space, depth) if goal is FALSE else _relation(space, goal, depth)


def _alternatives(space: Workspace, goal: Node, parts: tuple[Node, ...], depth: int) -> bool:
    if space.arith(goal) or any(space.prove(part, PLAIN) for part in parts) or by_arithmetic(space, goal, 0):
        return True
    if depth == PLAIN:
        return False
    if space.attempt(lambda trial: _simplified_alternatives(trial, goal)) or any(
        space.prove(part, depth) for part in parts
    ):
        return True
    first, rest = parts[0], Or(parts[1:])
    if not isinstance(first, Rel) or not rest.parts:
        return False
    cases = [first, opposite(first)]
    return space.split(
        goal, cases, [lambda _: True, lambda inner: inner.prove(rest, depth) and inner.arith(goal, [rest])]
    )


def _simplified_alternatives(space: Workspace, goal: Node) -> bool:
    simplifier = simplify(space, goal)
    simple = simplifier.rewritten(goal)
    shown = by_arithmetic(space, simple, 0) or by_arithmetic(space, simple, 1)
    return shown and simplifier.conclude(goal)


def _contradiction(space: Workspace, depth: int) -> bool:
    if any(by_arithmetic(space, FALSE, level, FAIR) for level in (0, 1, 2)):
        return True
    hypotheses = space.hypotheses
    for hypothesis in reversed(hypotheses) if depth > PLAIN else ():
        if isinstance(hypothesis, Rel) and not all(map(is_algebraic, atoms_of(hypothesis))):
            space.hypotheses = tuple(other for other in hypotheses if other is not hypothesis)
            if space.prove(opposite(hypothesis), depth):
                return space.arith(FALSE, [hypothesis, opposite(hypothesis)])
    return False


def _between_constants(space: Workspace, goal: Rel) -> bool:
    if goal.free or not by_evaluation(space, goal):
        return False
    space.note("{} holds in ball arithmetic", goal)
    return True


def _relation(space: Workspace, goal: Rel, depth: int) -> bool:
    if _between_constants(space, goal):
        return True
    if depth == PLAIN and not space.knows(goal) and space.knows(opposite(goal)):
        return False  # only a contradiction among the hypotheses could help, and that is sought elsewhere
    recall(space, goal)
    if depth == PLAIN:
        form = excess(goal)
        if goal.op != "=" and (len(form.factors) > 1 or (form.factors and form.factors[0][1] != 1)):
            _signs_of_factors(space, goal, None)
        elif len(form.atoms) == 1 and isinstance(form.atoms[0], Big):
            sign_of_sum(space, form.atoms[0], 0)
        return space.knows(goal) or by_arithmetic(space, goal, 0) or by_arithmetic(space, goal, 1)
    if directly(space, goal):
        return True
    if depth > 0 and samples(space, goal).fails(goal).any():
        return False
    if depth > 0 and _first(space, goal, depth, AS_WRITTEN):
        return True
    simplifier = simplify(space, goal)
    simple = simplifier.rewritten(goal)
    recall(space, simple)
    assert isinstance(simple, Rel)
    if space.knows(simple) and not space.context.contradictory:
        same = not excess(simple).coefficient
        space.note(
            "the two sides simplify to the same" if same else "this simplifies to {}, which is evident",
            simple,
        )
    return _simplified(space, simple, depth) and simplifier.conclude(goal)


def _simplified(space: Workspace, goal: Rel, depth: int) -> bool:
    if space.knows(goal):
        return True
    if _between_constants(space, goal):
        return True
    points = samples(space, goal)
    if points.fails(goal).any():
        return False
    if points.barren and space.prove(FALSE, PLAIN if depth == 0 else 0):
        space.note("the hypotheses contradict each other")
        return True
    if not atoms_of(goal):
        return space.prove(FALSE, depth)
    factors = excess(goal).factors
    if goal.op == "=":
        return _first(space, goal, depth, (*STRUCTURAL, *EQUALITY))
    if len(factors) > 1 or factors[0][1] != 1:
        return space.attempt(lambda trial: _by_factors(trial, goal, points, depth)) or by_arithmetic(
            space, goal, 0
        )
    if goal.op == "!=":
        return _nonzero(space, goal, points, depth)
    return _first(space, goal, depth, (*STRUCTURAL, *INEQUALITY))


def _first(space: Workspace, goal: Rel, depth: int, tactics: tuple[tuple[int, Tactic], ...]) -> bool:
    for least, tactic in tactics:
        outcomes: list[object] = []

        def work(
            trial: Workspace, tactic: Tactic = tactic, depth: int = depth, outcomes: list[object] = outcomes
        ) -> bool:
            outcomes.append(tactic(trial, goal, depth))
            return bool(outcomes[0]) and trial.knows(goal)

        if depth >= least and space.attempt(work):
            return True
        if tactic in RESTATING and outcomes == [False]:
            depth -= 2
    return False


def _nonzero(space: Workspace, goal: Rel, points: Samples, depth: int) -> bool:
    if by_arithmetic(space, goal, 0) or by_arithmetic(space, goal, 1):
        return True
    term = excess(goal).node
    sign = points.sign(term)
    if sign is not None:
        return any(space.prove(positive(s * term), depth) for s in ([sign] if sign else [1, -1]))
    return _first(space, goal, depth, STRUCTURAL) or by_arithmetic(space, goal, 2)


def _signs_of_factors(space: Workspace, goal: Rel, points: Samples | None) -> list[tuple[Node, int]]:
    """Show the signs that come cheaply, and return the other factors that matter, with their powers."""
    strict, left = goal.op in ("<", ">", "!="), []
    for factor, power in excess(goal).factors:
        node, signs = factor.node, space.context.signs.of_factor(factor)
        unsigned = goal.op == "!=" or power % 2 == 0
        if (not strict or 0 not in signs) and (unsigned or not {-1, 1} <= signs):
            continue
        seen = points.sign(node) if points else 0
        tries: list[Node] = [
            positive(s * node, strict) for s in ([] if seen is None else [seen] if seen else [1, -1])
        ]
        if not any(space.prove(attempt, PLAIN) for attempt in ([rel(node, "!=", 0)] if unsigned else tries)):
            left.append((node, power))
    return left


def _by_factors(space: Workspace, goal: Rel, points: Samples, depth: int) -> bool:
    left = _signs_of_factors(space, goal, points)
    signed = []
    for node, power in left:
        if is_inequality(goal) and power % 2:
            signed.append(node)
        elif not space.prove(rel(node, "!=", 0), depth):
            return False
    strict = is_strict(goal)
    signed.sort(key=lambda node: node.size)
    changing = [node for node in signed if points.sign(node) is None]
    steady = [node for node in signed if node not in changing]
    last = None if changing or not steady else steady.pop()
    for node in steady:
        signs = [points.sign(node) or 1] if points.count else [1, -1]
        if not any(space.prove(positive(sign * node, strict), depth) for sign in signs):
            changing.append(node)
    if changing:
        if by_arithmetic(space, goal, 1):
            return True
        node = changing[0]
        cases = [rel(node, op, 0) for op in (">", "<", "=")]
        return depth > 0 and space.split(goal, cases, lambda inner: inner.prove(goal, depth))
    if last is not None:
        # The other factors have known signs, so the goal says which sign this one needs.
        for sign in (1, -1):
            needed, trial = positive(sign * last, strict), space.context.child()
            with suppress(Rejected):
                trial.add(needed)
                if trial.knows(goal) and not trial.contradictory:
                    return space.prove(needed, depth) and space.knows(goal)
    return space.knows(goal)
