"""What a certificate must prove for a claim to count as proved, and which citations it may rest on."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_checks import kernel
from proofs_checks.judge.laws.extension import Recorded, extended, spelling
from proofs_checks.kernel.steps import Citation, Lemma, Use
from symbolic import library
from symbolic.claims import Claim
from symbolic.syntax.statement import Statement
from symbolic.theories import Lowered


def _is_same(first: Statement, second: Statement) -> bool:
    return spelling(first) == spelling(second)


def establishes(lemma: Lemma, lowered: Lowered) -> bool:
    """Whether a lemma that the kernel accepts proves the lowered claim, with its prerequisite.

    Its statement may have more laws, as far as its advice justifies them.
    """
    try:
        lowered = extended(lowered, Recorded(lemma.advice))
    except kernel.Rejected:
        return False
    used = (step.source for step in lemma.steps if isinstance(step, Use) and isinstance(step.source, Lemma))
    return _is_same(lemma.statement, lowered.statement) and (
        lowered.prerequisite is None
        or any(
            _is_same(own.statement, lowered.prerequisite) and not kernel.check(own).citations for own in used
        )
    )


def is_general(claim: Claim) -> bool:
    """Whether a claim that is true makes its statement true at all values of the variables.

    Otherwise one stands for a term such as H(X), and a proof that cited it could put any number there.
    """
    return claim.lowered is None or claim.lowered.exact


class Trust:
    """The citations that a proof may rest on. Unchecked, a forged one could cite its own statement."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.claims = claims

    def refused(self, citations: tuple[Citation, ...]) -> list[Citation]:
        claims = [claim for claim in (*self.claims, *library.CITED) if claim.cited]
        # A mention without the statement adds nothing to a proof, so any citation allows it.
        cited = {(c.id, c.statement) for c in claims if is_general(c)} | {(c.id, None) for c in claims}
        return [citation for citation in citations if (citation.name, citation.statement) not in cited]
