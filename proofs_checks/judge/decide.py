"""The verdict on one claim, reached in this process."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

from proofs_checks import kernel
from proofs_checks.judge.completion import completed
from proofs_checks.judge.counterexamples import Unbounding
from proofs_checks.judge.dependencies import in_order, used_by
from proofs_checks.judge.explaining import in_users_terms
from proofs_checks.judge.trust import Trust, establishes, is_general
from proofs_checks.kernel.steps import Lemma, Source
from proofs_checks.refute import Attack, attack
from proofs_checks.refute.campaign import glance
from proofs_checks.results import Result
from proofs_checks.search.hints import Stuck, WrittenStep
from proofs_checks.search.prover import Attempt, citation, find_contradiction, find_proof
from symbolic import clock
from symbolic.claims import Claim, Verdict
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import FALSE, Rel

_FAULTY: tuple[Verdict, ...] = ("refuted", "undefined", "gap")
_THOROUGH, _MOST_THOROUGH = 0.25, 4.0
"""The thorough refuter's share of the time, and the most seconds that it gets."""
_BLIND, _LEAST_BLIND = 0.2, 0.3
"""The share of the time, and the least seconds, for a paper's step where no point is seen to meet the givens.

Points steer search. Without them it succeeds early or not at all.
"""
_decided: WeakKeyDictionary[Claim, Result] = WeakKeyDictionary()
_deciding: set[Claim] = set()


class InternalError(Exception):
    """The kernel and the refuter disagree. That is a fault of ours, never a verdict."""


def decide(claim: Claim, seconds: float) -> Result:
    """Judge a claim, and first those that its proof names. Each of them gets `seconds` of its own."""
    if claim in _decided:
        return replace(_decided[claim], id=claim.id)
    start = clock.now()
    shown = "; ".join(f"{label} {text(formula)}".strip() for label, formula in claim.shows.items())
    result = Result(claim.id, "unknown", shown or claim.prose, [text(given) for given in claim.givens])
    if claim.cited:
        result.verdict, result.reason = "cited", claim.cited
    if claim in _deciding:
        result.reason = "its proof goes round in a circle"
        return result
    if claim.statement:
        _deciding.add(claim)
        try:
            _judge(claim, seconds, result)
        finally:
            _deciding.remove(claim)
    result.seconds = clock.now() - start
    if result.verdict not in ("unknown", "tested"):
        _decided[claim] = replace(result)
    return result


def remember(claim: Claim, result: Result) -> None:
    """Record a verdict that another process has reached. The kernel still replays its proof."""
    _decided[claim] = result


def _judge(original: Claim, seconds: float, result: Result) -> None:
    start, thorough = clock.now(), min(_THOROUGH * seconds, _MOST_THOROUGH)
    # The reader of a paper looks for its own counterexamples, under more premises than a proof may use.
    is_paper = original.setting.lenient
    done = completed(original, seconds)
    if _record(done.fault, result):
        if isinstance(done.fault, Unbounding):
            result.reason = f"no constant serves along {done.fault.curve} as u grows, as at this point"
        return
    if done.obstacle:
        result.reason = done.obstacle
        return
    claim = done.claim
    statement, target = claim.statement, claim.refutable.statement
    assert statement
    first = claim.counterexample or claim.example
    found = glance(target) if is_paper else attack(target, thorough, thorough=False, hint=first)
    if (found.verdict == "undefined" and not is_paper) or (claim.expect == "refuted" and not found.verdict):
        again = attack(target, thorough, thorough=True, hint=claim.counterexample)
        found = again if again.verdict else found
    if _record_for(claim, found, result) or claim.cited:
        return
    may_be_vacuous = not found.points and bool(statement.givens)
    # Leave out the laws: one that has no value could seem to contradict the givens.
    prerequisite = claim.lowered and claim.lowered.prerequisite
    absurd = replace(prerequisite or statement, goal=FALSE)
    if may_be_vacuous and is_paper:
        seconds = min(seconds, clock.now() - start + max(_BLIND * seconds, _LEAST_BLIND))
    if may_be_vacuous and _is_vacuous(claim, absurd, clock.now() + seconds / 5, result):
        return
    spent = clock.now() - start
    earlier = {used: decide(used, seconds) for used in used_by(claim)}
    result.uses = list(dict.fromkeys(used.id for used in earlier if used.id != claim.id))

    sources = {used: _source(used, other) for used, other in earlier.items()}
    began = clock.now()
    attempt = done.attempt or find_proof(claim, began + seconds - spent - thorough * (not is_paper), sources)
    result.steps = [_step(number, step, "proved") for number, step in enumerate(attempt.steps, 1)]
    if attempt.certificate:
        # A contradiction among the givens may show only once the goal has pointed search to it.
        deadline = clock.now() + min(0.1 + 2 * (clock.now() - began), thorough)
        if (
            may_be_vacuous
            and not (claim.hints or prerequisite)
            and _is_vacuous(claim, statement, deadline, result)
        ):
            return
        certificate = replace(attempt.certificate, advice=done.advice) if done.advice else attempt.certificate
        _accept(certificate, original, result)
        result.certificate = certificate
        assert claim.lowered
        lines = [in_users_terms(line, claim.lowered) for line in (*done.notes, *attempt.explanation)]
        result.verdict, result.explanation = "proved", lines
        if done.advice:  # a variable that stands for a term is named by it, between backticks
            result.explanation = [line.replace("`", "") for line in result.explanation]
        return
    if any(other.verdict in _FAULTY for other in earlier.values()):
        thorough /= 4  # the gap is certain, and the statement has had the short attack
    found = Attack() if is_paper else attack(target, thorough, thorough=True, hint=claim.counterexample)
    if _record_for(claim, found, result):
        result.steps = []
        return
    _explain_failure(claim, attempt, earlier, thorough, result)


def _record_for(claim: Claim, found: Attack, result: Result) -> bool:
    """Whether the claim, as it was lowered, fails. That refutes it only if the lowering is exact."""
    lowered = claim.refutable
    if found.verdict and not lowered.exact:
        terms = ", ".join(map(text, lowered.gaps[:4]))
        result.reason = result.reason or f"it does not follow from what is known here of {terms}"
        return True
    if found.verdict and lowered.lowering:
        goal = claim.goal
        is_whole = isinstance(goal, Rel) and found.verdict == "refuted"
        failing = text(goal) if is_whole else found.failing
        found = replace(found, witness=lowered.witness(found.witness or {}), failing=failing)
    return _record(found, result)


def _source(claim: Claim, result: Result) -> Source | None:
    if result.verdict == "cited":
        return citation(claim) if is_general(claim) else replace(citation(claim), statement=None)
    return result.certificate if result.verdict == "proved" else None


def _record(found: Attack, result: Result) -> bool:
    result.points = max(result.points, found.points)
    if found.verdict:
        result.verdict, result.witness = found.verdict, found.witness
        result.failing, result.sides = found.failing, found.sides
        result.reason = (
            "it fails at this point"
            if found.verdict == "refuted"
            else "a term has no real value at this point"
        )
    return found.verdict is not None


def _checked(certificate: Lemma, name: str) -> kernel.Theorem:
    try:
        return kernel.check(certificate)
    except kernel.Rejected as error:
        raise InternalError(f"the kernel rejected the proof that search found for {name}: {error}") from None


def _accept(certificate: Lemma, claim: Claim, result: Result) -> None:
    """Search is not trusted to have proved the right statement, nor to cite only what is cited."""
    assert claim.lowered
    theorem = _checked(certificate, claim.id)
    if not establishes(certificate, claim.lowered) or Trust(in_order([claim])).refused(theorem.citations):
        raise InternalError(f"search proved another statement than {claim.id}, or cited what it may not")
    result.rests_on = sorted({cited.name for cited in theorem.citations})


def _is_vacuous(claim: Claim, statement: Statement, deadline: float, result: Result) -> bool:
    contradiction = find_contradiction(statement, deadline)
    if contradiction:
        theorem = _checked(contradiction, claim.id)
        if theorem.statement != replace(statement, goal=FALSE) or Trust(()).refused(theorem.citations):
            raise InternalError(f"search proved another statement than that {claim.id} is vacuous")
        result.rests_on = sorted({cited.name for cited in theorem.citations})
        result.verdict, result.reason = "vacuous", "the givens contradict each other"
        result.steps = []
    return contradiction is not None


def _step(number: int, step: WrittenStep, verdict: Verdict) -> Result:
    label = step.label or f"step {number}"
    return Result(label, verdict, step.statement, reason=step.reason, explanation=step.explanation)


def _explain_failure(
    claim: Claim, attempt: Attempt, earlier: dict[Claim, Result], seconds: float, result: Result
) -> None:
    """Tell a false step, which is a gap, from one that is only not proved."""
    result.verdict = "tested" if result.points else "unknown"
    stuck: Stuck | None = attempt.stuck
    assert stuck
    result.reason = stuck.step.reason.replace("this step", "the claim")
    if stuck.statement and claim.lowered and claim.lowered.exact:
        step = _step(len(result.steps) + 1, stuck.step, "unknown")
        result.steps.append(step)
        result.reason = f"{stuck.step.statement}: {stuck.step.reason}"
        for thorough in (False, True):
            if _record(attack(stuck.statement, seconds, thorough=thorough, hint=claim.counterexample), step):
                result.verdict, result.reason = (
                    "gap",
                    f"a step of the proof is {step.verdict}: {step.statement}",
                )
                result.witness, result.failing, result.sides = step.witness, step.failing, step.sides
                return
    for used, other in earlier.items():
        if other.verdict in _FAULTY:
            fault = "has a gap" if other.verdict == "gap" else f"is {other.verdict}"
            result.verdict, result.reason = "gap", f"its proof rests on {used.name}, which {fault}"
            result.witness, result.failing, result.sides = other.witness, other.failing, other.sides
            return
    if not result.points:
        result.reason += "; no admissible point was found"
