"""The verdict on one claim, reached in this process."""

from __future__ import annotations

import time

from proofs_checks import kernel
from proofs_checks.kernel.steps import Lemma
from proofs_checks.refute import attack
from proofs_checks.results import Result
from proofs_checks.search.workspace import HARD, Effort, Workspace
from symbolic.claims import Claim
from symbolic.syntax.domain import conditions
from symbolic.syntax.printer import text


class InternalError(Exception):
    """The kernel and the refuter disagree. That is a fault of ours, never a verdict."""


def decide(claim: Claim, seconds: float) -> Result:
    start = time.monotonic()
    shown = "; ".join(map(text, claim.shows.values())) or claim.prose
    result = Result(claim.id, "cited" if claim.cited else "unknown", shown, [text(g) for g in claim.givens])
    if claim.statement and not claim.cited:
        found = attack(claim.statement, seconds, thorough=True, hint=claim.counterexample)
        space = Workspace(claim.statement, Effort(start + seconds))
        goals = (*conditions(claim.statement.goal), claim.statement.goal)
        if found.verdict:
            result.verdict, result.witness = found.verdict, found.witness
            result.failing, result.sides = found.failing, found.sides
        elif space.attempt(lambda w: all(w.arith(goal, w.hypotheses, effort=HARD) for goal in goals)):
            result.certificate = Lemma(claim.id, claim.statement, tuple(space.steps))
            kernel.check(result.certificate)
            result.verdict = "proved"
    result.seconds = time.monotonic() - start
    return result
