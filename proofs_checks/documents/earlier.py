"""The steps and labelled formulas that a document has behind it, less those that it is about to show."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import takewhile

from proofs_checks.documents.known import Known, definition_of
from proofs_checks.documents.outline import Outline

RECENT, _LEMMAS = 40, 12


class Earlier:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.results: list[Known] = []
        self._lemmas: list[Known] = []
        self._labelled: dict[str, Known] = {}
        self._stated: dict[str, Known] = {}
        """The definitions and standing assumptions, by their labels."""

    def keep(self, result: Known, labels: Sequence[str]) -> None:
        scope = self.outline.scope
        self._labelled.update(dict.fromkeys(labels, result))
        self.results.append(result)
        scope.results.append(result)
        if scope.kind == "statement":
            self._lemmas.append(result)

    def limit(self, conditions: Sequence[Known]) -> None:
        """Put the results of the open statement under conditions that it gives after them."""
        scope = self.outline.scope
        new = {known: replace(known, under=(*known.under, *conditions)) for known in scope.results}
        for kept in (self.results, self._lemmas, scope.results):
            kept[:] = [new.get(known, known) for known in kept]
        self._labelled = {label: new.get(known, known) for label, known in self._labelled.items()}

    def set_aside(self, steps: Set[str]) -> None:
        """From here on, their results are used only where the text names them."""
        self.results = [known for known in self.results if steps.isdisjoint(known.place.steps)]

    def new_subsection(self) -> None:
        """Its symbols may have meanings of their own, so only lemmas and what has a label go on."""
        labelled = set(self._labelled.values())
        self.results = [known for known in self.results if known in labelled]

    def keep_stated(self, labels: Sequence[str], known: Known, defines: bool) -> None:
        assert known.formula
        made = definition_of(known.formula, known.place, surely=True) if defines else None
        if made or self.outline.scope.kind in ("section", "assumption", "definition"):
            whole = replace(known, definition=made, general=made.parameters if made else known.general)
            self._stated.update(dict.fromkeys(labels, whole))

    def recalled(self, labels: Sequence[str], held: Sequence[Known]) -> list[Known]:
        """What the text names, though it is no longer in force."""
        named = [self._stated[label] for label in labels if label in self._stated]
        in_force = {known.formula for known in held if known.certain} if named else set()
        return [known for known in named if known.formula not in in_force]

    def named(self, label: str) -> list[Known]:
        scope = self.outline.labelled.get(label)
        found = scope.results if scope and scope.kind == "statement" else []
        return self._usable([self._labelled[label]] if label in self._labelled else found)

    def recent(self) -> list[Known]:
        return self._usable([*self._lemmas[-_LEMMAS:], *self.results[-RECENT:]])

    def knows(self, label: str) -> bool:
        return label in self._stated or bool(self.named(label))

    def _usable(self, results: Sequence[Known]) -> list[Known]:
        """Not a theorem that is being proved, nor a copy or a corollary of it."""
        outline = self.outline
        barred = [*outline.being_proved, *outline.perhaps_proved]
        copies = {known.formula for statement in barred for known in statement.results}
        for statement in [s for s in barred if s in outline.statements]:
            later = outline.statements[outline.statements.index(statement) + 1 :]
            barred += takewhile(lambda scope: scope.title.startswith("Corollary"), later)
        awaited = set().union(*(s.claims for s in barred), *(s.awaited for s in outline.scopes))
        own = set().union(*(scope.claims for scope in outline.scopes[1:]))
        return [
            known
            for known in dict.fromkeys(results)
            if awaited.isdisjoint(known.place.steps)
            and (known.formula not in copies or own.issuperset(known.place.steps))
        ]
