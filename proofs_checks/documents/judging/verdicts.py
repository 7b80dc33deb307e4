"""Judge a step: prove it from what the text certainly gives, or find it false under all that it may give."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from proofs_checks.documents.judging import doubts
from proofs_checks.documents.judging.assumptions import exposed
from proofs_checks.documents.judging.cancelling import Reduction
from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.derivatives import (
    held_fixed,
    require_differentials_in_order,
    require_no_tie,
)
from proofs_checks.documents.judging.failures import Failure, Screening, failure_of, is_declared
from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.judging.least import grounds, least
from proofs_checks.documents.judging.proving import Allowance, Decide, Proof, Prover
from proofs_checks.documents.judging.recalling import Choices, RecallingProver
from proofs_checks.documents.judging.standard import USUAL
from proofs_checks.documents.judging.suspects import Accusation
from proofs_checks.documents.known import whole_symbol
from proofs_checks.documents.steps import DocumentStep
from proofs_checks.results import Result
from symbolic import clock
from symbolic.sorts.terms import Notation
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node, Rel, Var

_NOT_READ = "it leans on something that was not read"
_NO_PROOF = "no proof was found"
_NO_EDIT = "it does not follow from what was read, and no small edit mends it"


def judge(step: DocumentStep, seconds: float, decide: Decide | None = None) -> Result:
    """`rests_on` names each earlier step that the proof uses, until `settled` drops the proved ones."""
    if decide is None:
        from proofs_checks.judge.decide import decide as in_this_process

        decide = in_this_process
    return with_proofs(step, seconds, decide)[0]


def with_proofs(
    step: DocumentStep, seconds: float, decide: Decide, choices: Choices | None = None
) -> tuple[Result, list[Proof]]:
    """The proofs are those of the step and of its conditions. With `choices`, no others are tried."""
    start = clock.now()
    result, proofs = Result("", "skipped", "", reason=step.skipped), list[Proof]()
    if step.goal and not step.skipped:
        try:
            result, proofs = _judged(Case(step), seconds, decide, choices)
        except ReadError as error:
            result.reason = error.cause
    place = {"id": step.id, "file": step.file, "line": step.line, "role": step.role, "label": step.label}
    result = replace(result, statement=step.statement, steps=[], seconds=clock.now() - start, **place)  # type: ignore[arg-type]
    return result, proofs


def _judged(
    case: Case, seconds: float, decide: Decide, choices: Choices | None
) -> tuple[Result, list[Proof]]:
    case.defined.require_no_capture(case.goal)
    require_no_tie(case.goal, case.step.givens)
    require_differentials_in_order(case.goal)
    case.sorting.require_no_sum_of_sets()
    case.claim(())  # raises if no theory gives the step a meaning
    declared = is_declared(case)
    time = Allowance.of(seconds, is_declared=declared)
    if not declared and any(case.loose(case.goal)):
        time.patience = time.tired  # with a term that nothing accounts for, a proof is quick or there is none
    if choices is None:
        prover = Prover(case, time, decide, is_declared=declared)
    else:
        prover = RecallingProver(case, time, decide, choices, is_declared=declared)
    if proof := prover.prove():
        proof = least(proof)
        proofs = [*grounds(proof), proof]
        return _proved(proofs), proofs
    return (_unproved(prover, seconds) if choices is None else Result("", "unknown", "")), []


def _unproved(prover: Prover, seconds: float) -> Result:
    case, time, last = prover.case, prover.time, prover.last or Result("", "unknown", "")
    is_vacuous = last.verdict == "vacuous"
    if is_vacuous and prover.is_vacuous_by_comments():
        return last
    accusation, failure = Accusation(prover, is_vacuous=is_vacuous), None
    is_commented = bool(case.declared or prover.is_declared) and not is_vacuous
    if is_commented or accusation.is_worth_trying():
        failure = failure_of(case, min(time.left, time.tired))
        if failure is None and (prover.is_declared or last.verdict in ("refuted", "undefined")):
            failure = failure_of(case, min(time.left, seconds / 5), thorough=True)
    result = failure and _failed(accusation, failure)
    if is_vacuous and not (result and result.suspect):
        return Result("", "unknown", "", reason="what the text seems to give here contradicts itself")
    if not result:
        is_open = accusation.is_open or (failure and not accusation.is_closed(case.goal))
        first = _NOT_READ if is_open else _NO_EDIT if failure and not accusation.is_wary else _NO_PROOF
        reason = "; ".join([first, *case.step.doubts[:1]])
        is_tested = last.verdict == "tested" and not failure
        result = replace(last, let="") if is_tested else Result("", "unknown", "", reason=reason)
    if result.verdict in ("unknown", "tested") and not result.suspect:
        sure = [reduction for reduction in case.reductions if not reduction.is_guess]
        smallest = (r for r in sure[::-1][:2] if _is_legible(r.goal) and prover.reduced(r))
        result.needs = next(map(_in_words, smallest), "")
    return result


def _is_legible(goal: Node) -> bool:
    """Not a relation between pieces of notation, such as the arguments `X; Y` of a distance."""
    return bool(goal.free) and not all(isinstance(side, Notation) for side in goal.children)


def _in_words(reduction: Reduction) -> str:
    ranges = [text(formula) for formula in reduction.hypotheses if not whole_symbol(formula)]
    letters = ", ".join(text(Var(new)) for new, _ in reduction.letters)
    return (
        text(reduction.goal)
        + f" for all {letters}" * bool(letters)
        + f" with {', '.join(ranges)}" * bool(ranges)
    )


def _said(formula: Node) -> str:
    symbol = whole_symbol(formula)
    return f"{text(symbol)} is an integer" if symbol else text(formula)


def _premise(instance: KnownInstance) -> dict[str, Any]:
    place = instance.known.place
    return {
        "statement": _said(instance.formula),
        "file": place.file,
        "line": place.line,
        "origin": place.origin,
    }


def _proved(proofs: list[Proof]) -> Result:
    """The last is that of the step."""
    case, result, used = proofs[-1].prover.case, proofs[-1].result, proofs[-1].used
    needed = {instance.formula: instance for proof in proofs for instance in proof.used}.values()
    given = [instance for instance in needed if instance.known is not ASSUMED]
    told = {whole_symbol(known.formula) for known in case.certain if known.formula}
    claim = case.claim(used)
    formulas = [claim.setting.unfold(f) for f in (case.goal, *(p.formula for p in claim.setting.premises))]
    at_hand = {part for formula in formulas for part in formula.walk()}
    untold = at_hand.intersection(part for part, _ in exposed(case.unfolded)) - told
    counted = [
        symbol for symbol in case.sorting.counted if symbol in untold and symbol.free <= case.unfolded.free
    ]
    assumes = [_said(f) for i in needed for f in ((i.formula,) if i.known is ASSUMED else i.conditions)]
    assumes += [f"{text(symbol)} is an integer" for symbol in counted]
    unread = (i.known.place for i in needed if i.known.is_partly_read)
    assumes += [f"the unread hypotheses of {(p.steps or [f'{p.file}:{p.line}'])[-1]}" for p in unread]
    lowered = claim.lowered
    notes = list(lowered.assumed if lowered else ())
    notes += [f"reading {text(i.formula)}" for i in used if i.known.place is USUAL]
    if constants := [text(symbol) for symbol in dict.fromkeys(case.sorting.constants) if symbol in at_hand]:
        notes.append(f"taking {', '.join(constants)} as not random")
    notes += [f"holding {', '.join(held)} fixed" for _, held in held_fixed(case.goal) if held]
    notes += [f"in the reading shown, as {d.partition(':')[0]}" for d in case.step.doubts if "unclear" in d]
    reduced = [f"it is enough that {_in_words(case.reduction)}"] if case.reduction else []
    if case.outer:
        notes += case.outer.claim(()).refutable.assumed
    whole = sorted(text(symbol) for symbol in told if symbol and symbol.free <= case.goal.free)
    return replace(
        result,
        let=result.let or f"{', '.join(whole)}: integer" * bool(whole),
        given=[text(instance.formula) for instance in used if not whole_symbol(instance.formula)],
        premises=[_premise(i) for i in given if i.known.place.origin in ("comment", "text", "step")],
        assumes=list(dict.fromkeys(assumes)),
        rests_on=list(dict.fromkeys([*result.rests_on, *(s for i in given for s in i.known.place.steps)])),
        note="; ".join(dict.fromkeys(notes)),
        explanation=[*reduced, *result.explanation],
    )


def _link_before(case: Case) -> list[str]:
    """The step of the same chain whose right side is this one's left."""
    earlier = (
        k for k in case.step.earlier if isinstance(k.formula, Rel) and k.formula.right is case.goal.left
    )
    return [] if case.step.is_alone else [name for known in earlier for name in known.place.steps][:1]


def _failed(accusation: Accusation, failure: Failure) -> Result | None:
    """None if the failure is not worth showing."""
    case, verdict, screening = accusation.case, failure.found.verdict, Screening(accusation.case, failure)
    conventions, silences = list(doubts.conventions(screening)), list(doubts.silences(screening))
    customs = [*case.step.doubts, *conventions]
    is_accused = verdict == "refuted" and not conventions and accusation.is_worth_trying()
    fix = accusation.fix(screening) if is_accused else None
    beside = screening.failure_beside(fix.goal) if fix else failure
    fix, failure = (fix, beside) if beside else (None, failure)
    fault = "it fails" if verdict == "refuted" else "a term has no real value"
    mended = f", and holds with {fix.edit.told}" if fix else ""
    result = Result("", "unknown", "", fix=fix.edit.latex if fix else "")
    if verdict and not customs and not silences:
        result.verdict, result.reason = verdict, f"{fault} at this point{mended}"
    elif is_accused and accusation.is_suspect(fix, screening):
        result.suspect, result.reason = True, f"suspect: {fault} at this point{mended}"
        result.rests_on = _link_before(case)
    elif case.declared or is_declared(case) or (conventions and not accusation.is_wary):
        result.reason = f"{fault} at the point shown, but " + "; ".join(customs or silences)
    else:
        return None
    found = failure.shown()
    given = [text(i.formula) for i in failure.used if i.known is not ASSUMED and not whole_symbol(i.formula)]
    return replace(
        result,
        given=given,
        witness=found.witness,
        failing=found.failing,
        sides=found.sides,
        points=found.points,
    )
