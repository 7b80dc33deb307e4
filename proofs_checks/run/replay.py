"""Replay a certificate file with the kernel alone. This runs in a worker, which imports no search."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from proofs_checks import kernel
from proofs_checks.inputs import papers
from proofs_checks.inputs.files import read_text
from proofs_checks.judge.dependencies import in_order
from proofs_checks.judge.trust import Trust, establishes
from proofs_checks.kernel.context import Context
from proofs_checks.kernel.steps import Citation, Lemma
from proofs_checks.results import Result
from proofs_checks.run import certificates, written
from symbolic import clock
from symbolic.claims import Claim
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement
from symbolic.theories import lower


def replay(name: str, path: str, trust_citations: bool) -> Result:
    """`proved`, or else `unknown` with the reason for which the certificate is refused.

    `path` is absolute, since a worker may have started in another folder.
    """
    start = clock.now()
    result = Result(name, "unknown", "")
    try:
        document = certificates.read_json(read_text(path, certificates.MAX_BYTES))
        result.id, lemma = certificates.from_document(document)
        result.statement, result.given = text(lemma.statement.goal), _givens(lemma.statement)
        citations = kernel.check(lemma).citations
        if "claim" in document:
            _require_claim(document["claim"], lemma, result)
        foreign = Trust(_published(citations)).refused(citations)
        said = "; ".join(map(_described, foreign))
        if foreign and not trust_citations:
            raise kernel.Rejected(f"it cites what no installed paper does (see --trust-citations): {said}")
        result.rests_on = sorted({citation.name for citation in citations})
        if Context(lemma.statement).contradictory:
            result.verdict, result.reason = "vacuous", "the givens contradict each other"
        else:
            result.verdict = "proved"
            result.reason = "replayed by the kernel"
            result.note = f"taken on trust: {said}" if foreign else ""
    except (kernel.Rejected, ReadError, RecursionError) as error:
        result.reason = f"refused: {error}"
    result.seconds = clock.now() - start
    return result


def _require_claim(data: Any, lemma: Lemma, result: Result) -> None:
    """Lower the claim as it was written, and report it in place of the statement that the kernel saw."""
    setting, goal = written.decode(data)
    try:
        lowered = lower(setting, goal)
    except (AttributeError, LookupError, TypeError) as error:
        raise kernel.Rejected(f"its claim is damaged: {error}") from None
    if not establishes(lemma, lowered):
        raise kernel.Rejected("its proof is of another statement than its claim")
    definitions = [
        f"{text(definition.head)} := {text(definition.body)}" for definition in setting.definitions
    ]
    result.statement, result.let = text(goal), setting.declarations
    result.given = [*definitions, *(text(premise.formula) for premise in setting.premises if premise.certain)]


def _published(citations: Iterable[Citation]) -> list[Claim]:
    """The claims of the installed papers that the citations name."""
    claims: list[Claim] = []
    for name in sorted({citation.name.partition("/")[0] for citation in citations}):
        with suppress(ReadError):
            claims += in_order(c for result in papers.load(name).results.values() for c in result.claims)
    return claims


def _givens(statement: Statement) -> list[str]:
    return [*(f"{name} is an integer" for name in statement.integers), *map(text, statement.givens)]


def _described(citation: Citation) -> str:
    said = "an argument in prose"
    if citation.statement:
        givens = ", ".join(_givens(citation.statement))
        said = text(citation.statement.goal) + (f" given {givens}" if givens else "")
    return f"{citation.name} ({citation.source}) says {said}"
