"""Proofs found earlier, as entries of the cache. A hit is replayed, never believed."""

from __future__ import annotations

from typing import Any

from proofs_checks import kernel
from proofs_checks.judge.dependencies import in_order
from proofs_checks.judge.trust import Trust, establishes
from proofs_checks.results import Result
from proofs_checks.run import certificates
from proofs_checks.run.data import from_data, to_data
from proofs_checks.run.store import digest
from symbolic import clock
from symbolic.claims import Claim


def entry_of(claim: Claim, result: Result) -> dict[str, Any]:
    shown = to_data(result)
    certificate = result.certificate and certificates.to_document(result.certificate, claim.id)
    return {"result": shown, "checksum": digest(shown), "certificate": certificate}


def replayed(claim: Claim, entry: Any) -> Result | None:
    """The claim's result, if the kernel accepts the entry's proof as a proof of this very claim."""
    start = clock.now()
    if claim.cited or claim.lowered is None:
        return None
    try:
        lemma = certificates.from_document(entry["certificate"])[1]
        if not establishes(lemma, claim.lowered) or entry["checksum"] != digest(entry["result"]):
            return None
        citations = kernel.check(lemma).citations
        result = from_data(entry["result"])
    except Exception:  # whatever is wrong with an entry, it is a miss
        return None
    if result.verdict != "proved" or Trust(in_order([claim])).refused(citations):
        return None
    result.id, result.certificate = claim.id, lemma
    result.rests_on = sorted({citation.name for citation in citations})
    result.seconds = clock.now() - start
    return result
