"""What a certificate must prove for a claim to count as proved, and which citations it may rest on."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_checks import kernel
from proofs_checks.kernel.steps import Citation, Lemma, Use
from symbolic import library
from symbolic.claims import Claim
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement
from symbolic.theories import Lowered


def _is_same(first: Statement, second: Statement) -> bool:
    """A stored statement has been through plain text, which may regroup a sum."""
    texts = [[*map(text, (*statement.givens, statement.goal))] for statement in (first, second)]
    return first.variables == second.variables and texts[0] == texts[1]


def establishes(lemma: Lemma, lowered: Lowered) -> bool:
    """Whether a lemma that the kernel accepts proves the lowered claim, with its prerequisite."""
    used = (step.source for step in lemma.steps if isinstance(step, Use) and isinstance(step.source, Lemma))
    return _is_same(lemma.statement, lowered.statement) and (
        lowered.prerequisite is None
        or any(
            _is_same(own.statement, lowered.prerequisite) and not kernel.check(own).citations for own in used
        )
    )


class Trust:
    """The citations that a proof may rest on. Unchecked, a forged one could cite its own statement."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.claims = claims

    def refused(self, citations: tuple[Citation, ...]) -> list[Citation]:
        cited = {(claim.id, claim.statement) for claim in (*self.claims, *library.CITED) if claim.cited}
        return [citation for citation in citations if (citation.name, citation.statement) not in cited]
