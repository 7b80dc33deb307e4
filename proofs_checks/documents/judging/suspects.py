"""Tell a slip from a step that leans on something unread. The best evidence is one edit from a theorem."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from proofs_checks.documents.judging.case import Case, atoms
from proofs_checks.documents.judging.edits import Edit, edits
from proofs_checks.documents.judging.failures import Failure, fails_too
from proofs_checks.documents.judging.proving import Prover
from symbolic.sorts.canonical import canonical
from symbolic.sorts.terms import symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Indexed, Node, Rel, Var

_MOST_EDITS, _MOST_LOOSE = 400, 2
_SCREENING = 0.15
"""The seconds in which an edit may be seen to fail."""


@dataclass(frozen=True)
class Fix:
    edit: Edit
    goal: Rel


def _symbols(node: Node) -> set[object]:
    return {
        symbol_of(part) for part in node.walk() if isinstance(part, Var | Indexed) and part.name in node.free
    }


def loose_symbols(case: Case, failure: Failure) -> set[object]:
    """The symbols of one side that neither the other side nor any relation among several symbols has."""
    assert isinstance(case.unfolded, Rel)
    related = [_symbols(case.defined.unfold(i.formula)) for i in failure.used if i not in case.definitions]
    explained = set().union(*(symbols for symbols in related if len(symbols) > 1))
    return (_symbols(case.unfolded.left) ^ _symbols(case.unfolded.right)) - explained


def _is_trivial(case: Case, goal: Rel) -> bool:
    with suppress(ReadError):
        return canonical(goal.left, case.sorts) is canonical(goal.right, case.sorts)
    return True


def _candidates(case: Case) -> Iterator[Fix]:
    seen = {case.goal}
    assert case.step.source
    for _, edit in zip(range(_MOST_EDITS), edits(case.step.source), strict=False):
        goal = edit.goal()
        if goal and goal not in seen and not _is_trivial(case, goal):
            seen.add(goal)
            if _symbols(goal) <= _symbols(case.goal):
                yield Fix(edit, goal)


def fix_of(prover: Prover, failure: Failure) -> Fix | None:
    """The first edit after which the kernel proves the step."""
    case = prover.case
    if case.step.source is None or len(loose_symbols(case, failure)) > _MOST_LOOSE:
        return None
    for fix in _candidates(case):
        if prover.left < _SCREENING:
            break
        if not fails_too(case, failure, fix.goal, _SCREENING) and prover.proves(fix.goal):
            return fix
    return None


def is_suspect(case: Case, failure: Failure, fix: Fix | None) -> bool:
    if case.step.doubts or failure.found.verdict != "refuted":
        return False
    if fix:
        # That a term has one sign or the other is a fact of the paper's own.
        return len(atoms(case.goal)) > 1 or not any(not side.free for side in case.goal.children)
    return False
