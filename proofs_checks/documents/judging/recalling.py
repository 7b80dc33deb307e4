"""Prove a step again from the premises that served last time, with no search for them.

The choices are only names. Each must be that of a premise which the step may use now.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from proofs_checks.documents.judging.case import Case
from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.judging.proving import Allowance, Decide, Proof, Prover
from proofs_checks.results import Result
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node

Choices = Mapping[str, Sequence[str]]
"""For the step and for each condition that it needs, the premises of its proof."""


def _topic(case: Case, goal: Node) -> str:
    return f"{text(goal)} for {text(case.goal)}"


def _name(instance: KnownInstance) -> str:
    place = instance.known.place
    return f"{place.origin} {place.line}: {text(instance.formula)}"


def choices_of(proofs: Iterable[Proof]) -> Choices:
    return {_topic(proof.prover.case, proof.goal): list(map(_name, proof.used)) for proof in proofs}


class RecallingProver(Prover):
    def __init__(
        self, case: Case, time: Allowance, decide: Decide, choices: Choices, *, is_declared: bool
    ) -> None:
        super().__init__(case, time, decide, is_declared=is_declared)
        self.choices = choices

    def of(self, case: Case, patience: float | None = None) -> Prover:
        return RecallingProver(case, self.time, self.decide, self.choices, is_declared=self.is_declared)

    def attempt(self, used: Sequence[KnownInstance], seconds: float, goal: Node | None = None) -> Proof:
        goal = goal or self.case.goal
        wanted, offered = self.choices.get(_topic(self.case, goal)), {_name(i): i for i in reversed(used)}
        if wanted is None or not offered.keys() >= set(wanted):
            return Proof(self, goal, Result("", "unknown", ""), (), 0)
        return replace(super().attempt([offered[name] for name in wanted], seconds, goal), is_least=True)

    def stages(self) -> list[list[KnownInstance]]:
        missing, found = set(self.choices.get(_topic(self.case, self.case.goal), ())), list[KnownInstance]()
        offers = self._offers()
        while missing and (offer := next(offers, None)) is not None:
            found += self.admitted([instance for instance in offer if _name(instance) in missing])
            missing.difference_update(map(_name, found))
        return [found]

    def _offers(self) -> Iterator[Sequence[KnownInstance]]:
        """All that the step may use, the dearest to find last."""
        case = self.case
        yield case.definitions
        yield case.premises
        yield from map(self.assumed, (case.goal, case.unfolded, case.one_sided()[1]))
        yield case.theorems
        yield case.earlier
