"""The jobs that a worker does for `judging`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofs_checks import kernel
from proofs_checks.judge import decide
from proofs_checks.results import Result
from proofs_checks.run import certificates, written
from proofs_checks.run.cache import Cache
from proofs_checks.run.outcomes import Outcome
from proofs_checks.run.serve import restart_clock
from symbolic.claims import Claim
from symbolic.syntax.errors import ReadError

if TYPE_CHECKING:
    from proofs_checks.documents import DocumentStep


def judge_claim(
    chain: list[Claim], known: list[tuple[Claim, Outcome]], seconds: float, cache: str | None, certify: bool
) -> Outcome | Exception:
    """Judge the last claim of `chain`, given the outcomes of the claims that its proof uses."""
    for used, outcome in known:
        _remember(used, outcome)
        restart_clock()
    return _outcome(lambda judge: judge(chain[-1], seconds), cache, certify)


def judge_step(step: DocumentStep, seconds: float, cache: str | None, certify: bool) -> Outcome | Exception:
    from proofs_checks.documents import judge as judge_in_document

    restart_clock()
    return _outcome(lambda judge: judge_in_document(step, seconds, judge), cache, certify)


_Judge = Callable[[Claim, float], Result]


def _outcome(job: Callable[[_Judge], Result], folder: str | None, certify: bool) -> Outcome | Exception:
    cache = Cache(Path(folder)) if folder else None
    hits: list[bool] = []
    judged: dict[object, Claim] = {}

    def judge(claim: Claim, seconds: float) -> Result:
        result = cache.recall(claim) if cache else None
        hits.append(result is not None)
        if result is None:
            result = decide.decide(claim, seconds)
            if cache and result.verdict == "proved":
                restart_clock()  # a proof found at the last moment must not be lost while it is saved
                cache.store(claim, result)
        judged[result.certificate] = claim
        return replace(result, let=claim.setting.declarations)

    try:
        result = job(judge)
    except (ReadError, decide.InternalError) as error:
        return error
    certificate = None
    if certify and result.certificate:
        restart_clock()
        certificate = certificates.dumps(
            result.certificate, result.id, _as_written(judged[result.certificate])
        )
    return Outcome(_without_certificates(result), certificate, bool(hits) and all(hits))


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
