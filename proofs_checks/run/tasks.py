"""The jobs that a worker does for `judging`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from proofs_checks import kernel
from proofs_checks.judge import decide
from proofs_checks.results import Result
from proofs_checks.run import cache, certificates, written
from proofs_checks.run.fingerprints import fingerprint
from proofs_checks.run.outcomes import Outcome
from proofs_checks.run.serve import restart_clock
from proofs_checks.run.store import Store
from symbolic.claims import Claim
from symbolic.syntax.errors import ReadError

if TYPE_CHECKING:
    from proofs_checks.documents import DocumentStep


def judge_claim(
    chain: list[Claim], known: list[tuple[Claim, Outcome]], seconds: float, store: Store | None, certify: bool
) -> Outcome | Exception:
    """Judge the last claim of `chain`, given the outcomes of the claims that its proof uses."""
    for used, outcome in known:
        _remember(used, outcome)
        restart_clock()
    claim = chain[-1]
    key = fingerprint(claim) if store else ""
    try:
        hit = cache.replayed(claim, store.get("proofs-1", key)) if store else None
        result = hit or decide.decide(claim, seconds)
    except (ReadError, decide.InternalError) as error:
        return error
    restart_clock()  # a proof found at the last moment must not be lost while it is saved
    if store and result.certificate and not hit:
        store.put("proofs-1", key, cache.entry_of(claim, result))
    result = replace(result, let=claim.setting.declarations)
    return _outcome(result, result.id if certify else None, [(claim, result)], cached=bool(hit))


def judge_step(
    step: DocumentStep, key: str, name: str, seconds: float, store: Store | None, certify: bool
) -> Outcome | Exception:
    """A proved step is stored as the answers to its questions. Given those, judging it needs no search."""
    from proofs_checks.documents import judge

    asked: list[tuple[Claim, Result]] = []

    def judged(answer: Callable[[Claim, float], Result]) -> Result:
        def ask(claim: Claim, seconds: float) -> Result:
            asked.append((claim, answer(claim, seconds)))
            return replace(asked[-1][1], let=claim.setting.declarations)

        asked.clear()
        restart_clock()
        return judge(step, seconds, ask)

    try:
        answers = store.get("steps-1", key) if store else None
        if isinstance(answers, dict) and (result := judged(partial(_answered, answers))).verdict == "proved":
            return _outcome(result, name if certify else None, asked, cached=True)
        result = judged(decide.decide)
    except (ReadError, decide.InternalError) as error:
        return error
    restart_clock()
    if store and result.verdict == "proved":
        proofs = {
            fingerprint(claim): cache.entry_of(claim, found) for claim, found in asked if found.certificate
        }
        store.put("steps-1", key, proofs)
    return _outcome(result, name if certify else None, asked, cached=False)


def _answered(answers: dict[str, Any], claim: Claim, seconds: float) -> Result:
    return cache.replayed(claim, answers.get(fingerprint(claim))) or Result(claim.id, "unknown", "")


def _outcome(result: Result, name: str | None, asked: list[tuple[Claim, Result]], *, cached: bool) -> Outcome:
    """With a certificate, if it has a `name`."""
    certificate = None
    if name is not None and result.certificate:
        claim = next(claim for claim, found in asked if found.certificate is result.certificate)
        certificate = certificates.dumps(result.certificate, name, _as_written(claim))
    return Outcome(_without_certificates(result), certificate, cached)


def _as_written(claim: Claim) -> Any:
    """What a certificate needs beyond its scalar statement, if that is not the claim itself."""
    return written.encode((claim.setting, claim.goal)) if claim.lowered and claim.lowered.lowering else None


def _remember(claim: Claim, outcome: Outcome) -> None:
    result = outcome.result
    if outcome.certificate:
        try:
            result.certificate = certificates.loads(outcome.certificate)[1]
            kernel.check(result.certificate)
        except kernel.Rejected:
            return  # it is then proved again here
    decide.remember(claim, result)


def _without_certificates(result: Result) -> Result:
    """Unpickling a certificate would make the parent import the solvers."""
    return replace(result, certificate=None, steps=[_without_certificates(step) for step in result.steps])
