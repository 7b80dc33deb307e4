"""The lines of an algorithm. A line defines a member of a sequence, unless another line may change it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Known, definition_of, whole_symbol
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Member
from symbolic.syntax.tree import Indexed, Node, Rel, Var, rel


class Algorithm:
    def __init__(self) -> None:
        self.assigned: list[Rel] = []
        self._rules: list[Known] = []
        self._loops: dict[str, tuple[Node, ...]] = {}
        """For each counter, its set or its start."""

    def count(self, terms: Sequence[Node], said: Sequence[Node], words_after: str) -> None:
        """Take note of "t = 1, ..., T", of "i in S", and of "t = 1" before "to"."""
        match terms, said:
            case [Var() as counter], [Rel("=", left, first)] if left is counter and not first.free:
                if patterns.UP_TO_A_LIMIT.match(words_after):
                    self._loops[counter.name] = (rel(counter, ">=", first),)
            case [Var() as counter], _ if any(whole_symbol(f) or isinstance(f, Member) for f in said):
                starts = (f for f in said if isinstance(f, Member) or f.children[1:] == (counter,))
                self._loops[counter.name] = tuple(f for f in starts if not whole_symbol(f))

    def assign(self, formulas: Iterable[Node], place: Place, *, is_sure: bool) -> None:
        for formula in formulas:
            if isinstance(formula, Rel) and formula.op == "=" and isinstance(formula.left, Var | Indexed):
                self.assigned.append(formula)
                made = definition_of(formula, place)
                if made and made.parameters and isinstance(made.head, Indexed) and is_sure:
                    ranges = tuple(f for counter in made.parameters for f in self._loops.get(counter, ()))
                    self._rules.append(
                        Known(formula, place, True, made, made.parameters, ranges, is_lasting=True)
                    )

    def withdraw(self, heads: Collection[Node]) -> None:
        """A line in words changes these, so no line so far defines them."""
        self._rules = [k for k in self._rules if k.definition and k.definition.head not in heads]

    def sequences(self) -> set[str]:
        return {known.definition.name for known in self._rules if known.definition}

    def rules(self) -> list[Known]:
        changing = {rule.left.name for rule in self.assigned if isinstance(rule.left, Var)}
        heads = Counter(rule.left for rule in self.assigned)
        made = ((known, known.definition) for known in self._rules if known.definition)
        return [known for known, rule in made if heads[rule.head] == 1 and rule.free.isdisjoint(changing)]
