"""Prove a step from the least: from ranges, then with definitions, hypotheses and earlier steps in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_checks.documents.judging.assumptions import ranges_of_definition
from proofs_checks.documents.judging.case import ASSUMED, Case, is_marker
from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.known import subscript_letters
from proofs_checks.refute import attack
from proofs_checks.results import Result
from symbolic import clock
from symbolic.claims import Claim
from symbolic.sorts.terms import (
    Derivative,
    Entropy,
    Extremum,
    Infinity,
    Information,
    Integral,
    Limit,
    Member,
    Order,
)
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Node, Rel, literal

Decide = Callable[[Claim, float], Result]
_SHARE, _TIRING = 0.3, 1.5
"""The share of a step's time for one attempt at it, and how much less is left after one that fails."""
_BRIEF = 0.4
"""The seconds for a question that should be easy."""
_USUAL = 5.0
"""The seconds for a step that no comment declares, unless it is given more than twice as many."""
_COMPLETED = (Entropy, Information, Derivative, Integral, Limit, Extremum, Infinity, Order)
_FEW_STAGES = 1.8
_ORDER = {"theorem": 0, "step": 0, "assumption": 1}


@dataclass
class Proof:
    result: Result
    used: list[KnownInstance]


class Prover:
    def __init__(self, case: Case, seconds: float, decide: Decide, *, is_declared: bool) -> None:
        """Where comments declare every symbol, nothing is assumed, and the step gets all the time."""
        self.case, self.decide, self.is_declared = case, decide, is_declared
        seconds = seconds if is_declared else max(min(seconds, _USUAL), seconds / 2)
        self.patience = seconds * (0.7 if is_declared else _SHARE)
        self.deadline = clock.now() + 0.9 * seconds
        self.last: Result | None = None
        """The result of the fullest attempt."""
        self._last_used: list[KnownInstance] = []
        self._met: dict[Node, bool] = {}

    @property
    def left(self) -> float:
        return self.deadline - clock.now()

    def attempt(self, used: Sequence[KnownInstance], seconds: float, goal: Node | None = None) -> Result:
        try:
            if self.left < 0.05:
                raise ReadError("time ran out")
            return self.decide(self.case.claim(used, goal), min(seconds, self.left))
        except ReadError as error:
            return Result("", "unknown", "", reason=error.cause)

    @cached_property
    def _unconditional(self) -> list[KnownInstance]:
        return [instance for instance in self.case.premises if not instance.conditions]

    def holds(self, condition: Node) -> bool:
        """Whether the hypotheses at hand give a condition of an instance."""
        case = self.case
        if condition not in self._met:
            plain = self._unconditional
            is_said = is_marker(condition) or any(instance.formula is condition for instance in plain)
            near = [
                i
                for i in plain
                if not i.formula.free.isdisjoint(case.defined.reach(condition.free)) or i in case.ranges()
            ]
            near += [KnownInstance(ASSUMED, f) for f in ranges_of_definition(condition, case.sorts)]
            near += self._signs(condition)
            self._met[condition] = is_said or (
                not isinstance(condition, Member)
                and self.attempt([*near, *case.definitions], _BRIEF, condition).verdict == "proved"
            )
        return self._met[condition]

    def admitted(self, candidates: Sequence[KnownInstance]) -> Iterator[KnownInstance]:
        """Those whose conditions hold. That an index with no range here starts where it must, is assumed."""
        case = self.case
        indices = subscript_letters(case.goal) - {
            name
            for k in case.certain
            if not k.general and not k.definition and k.formula and k.formula.is_scalar
            for name in k.names - subscript_letters(k.formula)
        }
        for instance in candidates:
            starts = [c for c in instance.conditions if _starts(c, indices)]
            if all(self.holds(condition) for condition in instance.conditions if condition not in starts):
                grounds = [i for c in instance.conditions if c not in starts for i in self._grounds(c)]
                yield replace(instance, conditions=tuple(starts), grounds=tuple(grounds))

    def _grounds(self, condition: Node) -> list[KnownInstance]:
        plain = self._unconditional
        said = [instance for instance in plain if instance.formula is condition]
        near = [i for i in plain if condition.free and i.formula.free <= condition.free]
        return said or [*near, *self._signs(condition)]

    def _signs(self, condition: Node) -> list[KnownInstance]:
        """Those that the step itself may assume of a condition's symbols."""
        found = [i for i in self.assumed(self.case.goal) if i.formula.free <= condition.free]
        return [instance for instance in found if instance.formula.size == 3]

    def assumed(self, goal: Node) -> list[KnownInstance]:
        return [] if self.is_declared else self.case.assumed(goal)

    @cached_property
    def _fuller(self) -> list[KnownInstance]:
        return list(self.admitted(self.case.premises))

    @cached_property
    def _earlier(self) -> list[KnownInstance]:
        return list(self.admitted([*self.case.earlier, *self.case.theorems]))

    def stages(self, goal: Node) -> Iterator[list[KnownInstance]]:
        tried: list[set[Node]] = []
        case, fuller, earlier = self.case, self._fuller, self._earlier
        ranges, fuller, fullest = map(case.bearing, (case.ranges(), fuller, [*fuller, *earlier]))
        none, some, every = (
            (list[KnownInstance](), goal),
            case.one_sided(goal),
            (case.definitions, case.defined.unfold(goal)),
        )
        choices = [(ranges, none), (ranges, some), (ranges, every), (fuller, none), (fuller, every)]
        choices += [(fullest, none), (fullest, every)]
        for premises, (definitions, unfolded) in choices[4::2] if self.is_declared else choices:
            used = [*premises, *definitions, *self.assumed(unfolded)]
            if (formulas := {instance.formula for instance in used}) not in tried:
                tried.append(formulas)
                yield used

    def prove(self) -> Proof | None:
        stages = list(self.stages(self.case.goal))
        if stages[1:] and self.fails_under(stages[-1]):
            return None
        self.patience *= _FEW_STAGES if len(stages) < 3 and not self.is_declared else 1
        for used in stages:
            start, result = clock.now(), self.attempt(used, self.patience)
            self.last, self._last_used = result, used
            if result.verdict == "proved":
                return self.least(Proof(result, used), max(_BRIEF, 3 * (clock.now() - start)))
            if result.verdict == "vacuous" and self.is_declared:
                break
            self.patience /= _TIRING if result.verdict == "tested" and not self.is_declared else 1
        return None

    def fails_under(self, used: Sequence[KnownInstance]) -> bool:
        """Then it fails under less too. Entropies and integrals get their laws only during a proof."""
        try:
            lowered = self.case.claim(used).refutable
        except ReadError:
            return False
        if any(isinstance(part, _COMPLETED) for gap in lowered.gaps for part in gap.walk()):
            return False
        return attack(lowered.statement, _BRIEF, thorough=False, simplest=False).verdict == "refuted"

    def premises_of(self, goal: Node, *, least: bool) -> list[KnownInstance] | None:
        """Those from which the kernel proves another goal in the step's place."""
        hard = 0
        for used in self.stages(goal):
            result = self.attempt(used, 2 * _BRIEF, goal)
            if result.verdict == "proved":
                return self.least(Proof(result, used), _BRIEF, goal).used if least else used
            if (hard := hard + (result.verdict == "tested")) > 1:
                break
        return None

    def is_vacuous_by_comments(self) -> bool:
        said = [instance for instance in self._last_used if instance.known.place.origin == "comment"]
        return len(said) == len(self._last_used) or (
            bool(said) and self.attempt(said, _BRIEF).verdict == "vacuous"
        )

    def least(self, proof: Proof, patience: float, goal: Node | None = None) -> Proof:
        """Drop what the proof can do without: earlier steps first, then assumptions, then the text's own."""

        def without(dropped: Sequence[KnownInstance]) -> bool:
            kept = [instance for instance in proof.used if instance not in dropped]
            result = self.attempt(kept, patience, goal)
            if result.verdict == "proved":
                proof.result, proof.used = result, kept
            return result.verdict == "proved"

        def halve(group: Sequence[KnownInstance]) -> None:
            if group and self.left > patience and not without(group) and len(group) > 1:
                halve(group[: len(group) // 2])
                halve(group[len(group) // 2 :])

        if proof.used and not without(proof.used):
            for rank in range(3):
                halve([i for i in proof.used if _ORDER.get(i.known.place.origin, 2) == rank])
        return proof


def _starts(condition: Node, indices: set[str]) -> bool:
    """Whether it is like t >= 0, of a letter in a subscript, or says that such a letter is an integer."""
    if not isinstance(condition, Rel) or len(condition.free) != 1 or not condition.free <= indices:
        return False
    return (condition.op == "=" and condition.left.children == (condition.right,)) or literal(
        condition.right if condition.op[0] == ">" else condition.left
    ) is not None
