"""Handing the whole goal to Z3."""

from __future__ import annotations

from proofs_checks.search.forms import atoms_of, is_algebraic
from proofs_checks.search.polynomial import by_arithmetic
from proofs_checks.search.workspace import FAIR, HARD, Workspace
from symbolic.syntax.tree import Node, Rel, mentions_family

_FEW, _MANY = 24, 100


def with_facts(space: Workspace, goal: Rel, depth: int) -> bool:
    return space.attempt(lambda trial: _with_facts(trial, goal), once=("facts", space.hypotheses, goal))


def _with_facts(space: Workspace, goal: Rel) -> bool:
    for level, how in enumerate(("", ", with standard estimates", ", since exp and log increase")):
        if level and mentions_family(goal):
            break  # naming its atoms lets samples say first whether it is worth the effort
        if by_arithmetic(space, goal, level):
            space.note("{} by polynomial arithmetic" + how, goal)
            return True
    return False


def as_written(space: Workspace, goal: Rel, depth: int) -> bool:
    """Splitting a logarithm or an exponential can hide the estimate that applies to the whole."""
    return space.attempt(
        lambda trial: by_arithmetic(trial, goal, 1), once=("as written", space.hypotheses, goal)
    )


def with_effort(space: Workspace, goal: Rel, depth: int) -> bool:
    if not all(is_algebraic(atom) or not atom.free for atom in atoms_of(goal)) and depth < 5:
        return False
    space.note("{} by polynomial arithmetic", goal)
    return by_arithmetic(space, goal, 0, HARD if depth >= 4 else FAIR)


def from_the_nearest(space: Workspace, goal: Rel, depth: int) -> bool:
    """Among very many hypotheses, first try those few that lie closest to the goal's variables."""
    if len(space.hypotheses) <= _MANY:
        return False
    names, near = goal.free, dict[Node, None]()
    while len(near) < _FEW and (ring := [h for h in space.hypotheses if h.free & names and h not in near]):
        near |= dict.fromkeys(sorted(ring, key=lambda h: len(h.free - names)))
        names = names.union(*(h.free for h in ring))
    space.hypotheses = tuple(near)[:_FEW]
    return space.prove_within(goal, depth)
