"""The steps of a document, which get their ids and their premises once all of it has been read."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from proofs_checks.documents.earlier import RECENT, Earlier
from proofs_checks.documents.holdings import doubted
from proofs_checks.documents.known import Known, valued
from proofs_checks.documents.parsing import Parsing
from proofs_checks.documents.scopes import TextScope
from proofs_checks.documents.steps import DENIED, UNREAD_CONDITION, DocumentStep
from proofs_checks.documents.support import bearing_on, earlier_steps, habits_of, restates


@dataclass
class Pending:
    """A claim. What it may lean on is chosen last, since the proof of a statement comes after it."""

    step: DocumentStep
    held: tuple[Known, ...]
    named: list[Known]
    recent: list[Known]
    scope: TextScope
    position: int
    serial: int


class Steps:
    def __init__(self, parsing: Parsing, earlier: Earlier) -> None:
        self.parsing, self.earlier = parsing, earlier
        self.steps: list[DocumentStep] = []
        self.pending: list[Pending] = []

    def finished(self) -> list[DocumentStep]:
        """The steps with ids in place of serial numbers. On one line, those of a display come first."""
        lines = dict.fromkeys((step.file, step.line) for step in self.steps)
        rank = {line: k for k, line in enumerate(lines)}
        steps = sorted(self.steps, key=lambda step: (rank[step.file, step.line], step.is_inline))
        on_line = Counter[str]()
        for step in steps:
            on_line[place := f"{step.file}:{step.line}"] += 1
            step.id = place if on_line[place] == 1 else f"{place}#{on_line[place]}"
        for pending in self.pending:
            self._support(pending)
        return steps

    def _with_ids(self, known: Known) -> Known:
        ids = tuple(self.steps[int(n)].id if n.isdigit() else n for n in known.place.steps)
        return replace(known, place=replace(known.place, steps=ids)) if ids else known

    def _support(self, pending: Pending) -> None:
        step, held, recent, proof = pending.step, pending.held, pending.recent, pending.scope.proof
        assert step.goal
        if proof and pending.scope.kind == "statement":
            held, recent = (*held, *filter(None, [proof.mark])), proof.results[-RECENT:]
            pending.named += [
                known
                for label in proof.references
                for known in self.earlier.named(label)
                if int(known.place.steps[-1]) < pending.serial
                and pending.scope.claims.isdisjoint(known.place.steps)
            ]
        earlier = list(earlier_steps(step.goal, pending.named, recent, held))
        # A reason that only repeats the step does not prove it, but a failure must still heed it.
        if echoes := [known for known in (*held, *earlier) if restates(known, step.goal)]:
            held = (*(known for known in held if known not in echoes), *doubted(echoes))
            earlier = [known for known in earlier if known not in echoes]
        if pending.scope.kind == "statement":  # a copy of a theorem is no proof of it
            shown = proof.claims if proof else set()
            earlier = [k for k in earlier if k.formula is not step.goal or shown.issuperset(k.place.steps)]
        if DENIED in step.doubts or UNREAD_CONDITION in step.doubts:  # those words may deny a lemma's own
            earlier = [known for known in earlier if not known.is_partly_read]
        step.cites_unread |= any(known.limited for known in earlier)
        step.earlier = tuple(map(self._with_ids, earlier))
        names = step.goal.free.union(*(known.names for known in earlier[:4]))
        own = step.goal.free.union(name.rstrip("'") for name in step.goal.free)
        own |= valued(held).intersection(name for known in earlier[:4] for name in known.general)
        givens = dict.fromkeys((*bearing_on(own, held), *(k for k in bearing_on(names, held) if k.certain)))
        step.givens = tuple(map(self._with_ids, givens))
        formulas = [f for known in (*step.givens, *earlier) for f in (known.formula, *known.provided) if f]
        step.habits = habits_of(
            [step.goal, *formulas], self.parsing.usage, self.parsing.letters, pending.position
        )
        step.customs = frozenset(self.parsing.usage.topics_at(pending.position))
