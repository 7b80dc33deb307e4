"""Handing the whole goal to Z3."""

from __future__ import annotations

from proofs_checks.search.forms import atoms_of, is_algebraic, is_opaque
from proofs_checks.search.polynomial import by_arithmetic
from proofs_checks.search.workspace import FAIR, HARD, Workspace
from symbolic.syntax.tree import Rel


def with_facts(space: Workspace, goal: Rel, depth: int) -> bool:
    return space.attempt(lambda trial: _with_facts(trial, goal), once=("facts", space.hypotheses, goal))


def _with_facts(space: Workspace, goal: Rel) -> bool:
    for level, how in enumerate(("", ", with standard estimates", ", since exp and log increase")):
        if level and is_opaque(goal):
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
