"""From a question to its answer, within a time limit that holds even if SymPy or Z3 hangs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from proofs_checks.deriving import conditions, optima, recurrences
from proofs_checks.deriving.answers import Answer, Optimum, Solution, Unrolled
from proofs_checks.deriving.obligations import Obligation, Role, claim_of
from proofs_checks.results import Result
from proofs_checks.run.judging import Options
from proofs_checks.run.packing import pack
from proofs_checks.run.serve import Lost
from proofs_checks.run.workers import DERIVING, Crew
from symbolic.claims import Claim
from symbolic.derive.questions import EmptyDomain, NoAnswer, ProposedCondition, ProposedOptimum, Question
from symbolic.syntax.tree import FALSE

_FIRST_SHARE, _LEAST_SECONDS = 1 / 6, 0.2
_SETTLED = ("proved", "vacuous")
_FALSE = ("refuted", "undefined")
_A = TypeVar("_A", bound=Answer)


class _TimedWorker:
    """One worker, and one clock for all its jobs. The clock starts when the worker has loaded."""

    def __init__(self, crew: Crew, timeout: float) -> None:
        self.crew, self.seconds = crew, Options(timeout).seconds(timeout)
        self.end = 0.0

    @property
    def left(self) -> float:
        return self.end - self.crew.spent

    def call(self, function: str, seconds: float, *arguments: Any) -> Any:
        self.crew.submit(None, function, pack(*arguments), seconds)
        value = self.crew.wait()[1]
        if isinstance(value, Exception):
            raise value
        return value

    def propose(self, kind: str, question: Question) -> Any:
        """Raises NoAnswer."""
        self.call("start", self.seconds)
        self.end = self.crew.spent + self.seconds
        try:
            found = self.call("propose", self.seconds, kind, question)
        except EmptyDomain:
            absurd = claim_of(question, "the givens", FALSE)
            if self.judge(absurd, self.left / 2).verdict in _SETTLED:
                raise NoAnswer("the domain is empty: the givens contradict each other") from None
            raise
        if isinstance(found, Lost):
            raise NoAnswer(f"no answer was found: {found.reason}")
        return found

    def judge(self, claim: Claim, seconds: float) -> Result:
        # Each lemma of a proof gets `seconds` of its own, and a new worker costs more than a short overrun.
        seconds, limit = min(seconds, self.left), min(2 * seconds + 1, self.left)
        found = (
            self.call("judge", limit, claim, seconds) if seconds > _LEAST_SECONDS else Lost("time ran out")
        )
        return Result(claim.id, "unknown", "", reason=found.reason) if isinstance(found, Lost) else found

    def settle(self, wanted: Iterable[Obligation], share: float = 1) -> list[tuple[Role, Result]]:
        """Try each way briefly, and then give the claims that matter what time is left."""
        pending = sorted(wanted, key=lambda obligation: obligation.role != "verdict")
        spare = self.left * (1 - share)
        results: dict[int, Result] = {}
        for is_first in (True, False):
            for place, obligation in enumerate(pending):
                is_open = [k for k, result in results.items() if result.verdict not in (*_SETTLED, *_FALSE)]
                if not is_first and (place not in is_open or obligation.role in ("route", "simpler")):
                    continue
                later = sum(
                    len(pending[k].ways) for k in is_open if k >= place and pending[k].role != "route"
                )
                seconds = self.seconds * _FIRST_SHARE if is_first else (self.left - spare) / later
                seconds /= 3 if obligation.role == "route" else 1
                for claim in obligation.ways if is_first or seconds > self.seconds * _FIRST_SHARE else ():
                    found = self.judge(claim, seconds)
                    if place not in results or found.verdict != "unknown":
                        results[place] = found
                    if found.verdict in (*_SETTLED, *_FALSE):
                        break
                if results[place].verdict in _FALSE and obligation.role == "verdict":
                    return [(obligation.role, results[place])]
        return [(obligation.role, results[place]) for place, obligation in enumerate(pending)]


def _failure(result: Result) -> str:
    if result.verdict not in _FALSE:
        return f"it was not proved that {result.id}"
    point = result.witness if isinstance(result.witness, Mapping) else {}
    place = " at " + ", ".join(f"{name} = {value}" for name, value in point.items()) if point else ""
    return f"it is false that {result.id}{place}"


def _unsettled(results: list[tuple[Role, Result]], role: Role) -> list[Result]:
    return [result for own, result in results if own == role and result.verdict not in _SETTLED]


def _judged(answer: _A, results: list[tuple[Role, Result]], note: str, *, may_be_sharp: bool) -> _A:
    unproved, blunt = _unsettled(results, "verdict"), _unsettled(results, "sharp")
    answer.steps = [
        result for role, result in results if role in ("verdict", "sharp") or result.verdict == "proved"
    ]
    answer.verdict = "tested" if unproved else "proved"
    answer.sharp = may_be_sharp and not unproved and not blunt
    answer.reason = "; ".join(filter(None, [note, *map(_failure, (unproved or blunt)[:1])]))
    return answer


def _require_unrefuted(results: list[tuple[Role, Result]], *roles: Role) -> None:
    for role, result in results:
        if role in roles and result.verdict in _FALSE:
            raise NoAnswer(
                f"the answer that was found does not always hold: {_failure(result)}. "
                "A stronger given may exclude that point"
            )


def optimize(question: Question, timeout: float) -> Optimum:
    with Crew(DERIVING, 1) as crew:
        worker = _TimedWorker(crew, timeout)
        try:
            proposed: ProposedOptimum = worker.propose("optimize", question)
            results = worker.settle(optima.of_optimum(question, proposed))
            _require_unrefuted(results, "verdict", "sharp")
        except NoAnswer as error:
            return Optimum(question, reason=str(error))
    if _unsettled(results, "route") or not any(role == "route" for role, _ in results):
        choices = tuple(replace(choice, stages=()) for choice in proposed.choices)
        proposed = replace(proposed, choices=choices, slope=None)
    if _unsettled(results, "cost"):
        proposed = replace(proposed, choices=tuple(replace(choice, cost=None) for choice in proposed.choices))
    is_exact = all(choice.kind == "optimal" for choice in proposed.choices)
    return _judged(Optimum(question, proposed=proposed), results, proposed.note, may_be_sharp=is_exact)


def solve(question: Question, timeout: float) -> Solution:
    with Crew(DERIVING, 1) as crew:
        worker = _TimedWorker(crew, timeout)
        try:
            proposed: ProposedCondition = worker.propose("solve", question)
            results = worker.settle(conditions.of_condition(question, proposed))
            _require_unrefuted(results, "verdict")
        except NoAnswer as error:
            return Solution(question, reason=str(error))
    answer = Solution(question, formula=proposed.condition, worst=proposed.worst)
    answer.through = (*(formula for formula, _ in proposed.tangents), *proposed.forms[-1:])
    return _judged(answer, results, proposed.note, may_be_sharp=proposed.exact)


def unroll(question: Question, timeout: float) -> Unrolled:
    answers: list[Unrolled] = []
    with Crew(DERIVING, 1) as crew:
        worker = _TimedWorker(crew, timeout)
        try:
            proposals = worker.propose("unroll", question)
        except NoAnswer as error:
            return Unrolled(question, reason=str(error))
        for place, term in enumerate(proposals):
            results = worker.settle(recurrences.of_term(question, term), 1 / (len(proposals) - place))
            try:
                _require_unrefuted(results, "verdict")
            except NoAnswer as error:
                answers.append(Unrolled(question, reason=str(error)))
                continue
            is_simpler = any(role == "simpler" for role, _ in results) and not _unsettled(results, "simpler")
            answer = Unrolled(question, proposed=term if is_simpler else replace(term, simpler=None))
            note = "" if term.exact else "no exact solution in closed form was found"
            answers.append(_judged(answer, results, note, may_be_sharp=term.exact))
            if answer.verdict == "proved":
                break
    return min(answers, key=lambda answer: ("proved", "tested", "unknown").index(answer.verdict))
