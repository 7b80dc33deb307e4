"""A norm or an inner product as a sum over entries, where a step writes out such a sum. Trusted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from proofs_checks.documents.steps import Habit
from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import (
    TWO,
    Inner,
    Norm,
    Over,
    Restricted,
    Symbol,
    symbol_of,
)
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    Add,
    Big,
    Binder,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Var,
    call,
    rel,
)

_DIMENSIONS = frozenset("dnpNK")


class Coordinates:
    """Reads x_i as an entry of the vector x, under a sum that runs over all its entries."""

    def __init__(
        self, total: Binder, sorts: Sorts, habits: Mapping[Symbol, Habit], totals: Sequence[Binder]
    ) -> None:
        """`totals` are all such sums of the step."""
        self.total, self.sorts, self.habits = total, sorts, habits
        self.at_hand = set(total.body.walk())
        limits = {text(other.high) for other in totals if isinstance(other, Big)}
        self.is_dimension = len(limits) == 1 and limits <= _DIMENSIONS
        """Whether its limit may be taken for the size of a vector that has none."""

    def entry(self, vector: Node) -> Node | None:
        match vector:
            case Var() | Indexed() if self.sorts.of(vector) == "vector":
                entry = Indexed(vector.name, (*vector.children, Var(self.total.index)))
                size = self.habits.get(symbol_of(vector), Habit()).size
                is_whole = not isinstance(self.total, Big) or (
                    size == (text(self.total.high),) if size else self.is_dimension
                )
                is_entry = self.sorts.of(entry) == "number"
                return entry if is_whole and is_entry else None
            case Add() | Neg() | Mul() | Div() if self.sorts.of(vector) == "vector":
                parts = {c: c if self.sorts.of(c) == "number" else self.entry(c) for c in vector.children}
                return None if None in parts.values() else vector.map(lambda child: parts[child] or child)
        return None

    def summed(self, body: Node) -> Node:
        total = self.total
        if isinstance(total, Big):
            return Big("Sum", body, total.index, total.low, total.high)
        return Over("Sum", body, total.index)

    def laws(self, term: Node) -> Iterator[Node]:
        vectors = (part for part in term.walk() if isinstance(part, Var | Indexed))
        if self.total.index in term.free or not any(self.entry(v) in self.at_hand for v in vectors):
            return
        match term:
            case Norm(operand, order) if entry := self.entry(operand):
                if order is ONE:
                    yield rel(term, "=", self.summed(call("abs", entry)))
                elif order is TWO:
                    yield rel(term**2, "=", self.summed(entry**2))
            case Inner(left, right) if (one := self.entry(left)) and (other := self.entry(right)):
                yield rel(term, "=", self.summed(one * other))


def runs_over_all(node: Node) -> bool:
    is_unnamed = isinstance(node, Over) and node.kind == "Sum" and not node.within
    is_whole = is_unnamed or (isinstance(node, Big) and node.low is ONE and isinstance(node.high, Var))
    return is_whole and not isinstance(node.children[0], Restricted)
