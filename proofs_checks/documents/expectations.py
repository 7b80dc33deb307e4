"""An expectation as a sum over outcomes, with weights that are not negative and add up to 1.

What holds among finitely many expectations for every distribution on finitely many outcomes holds
for every distribution under which they are finite: by Richter's theorem, one of the first kind has
the same expectations.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.latex.atoms import EXPECTATION, Atom, Reading
from symbolic.latex.letters import core
from symbolic.latex.tokens import is_letter
from symbolic.syntax.tree import ONE, Big, Call, ForAll, Node, Var, rel

_OUTCOME = r"\mathit{outcome}"
_USUALLY_RANDOM = frozenset((*"UVWXYZ", r"\xi"))


def is_expectation(node: Node) -> bool:
    return isinstance(node, Call) and node.name == EXPECTATION


def _outside(node: Node) -> Iterator[Node]:
    """The variables and the expectations that stand inside no expectation."""
    if isinstance(node, Var) or is_expectation(node):
        yield node
    else:
        for child in node.children:
            yield from _outside(child)


class Expectations:
    """Every term under an expectation is taken to be random, unless the step shows that it is not."""

    def __init__(self, reading: Reading, goal: Node) -> None:
        self.reading = reading
        self.outcome = reading.add((_OUTCOME,))
        self.count = reading.add((_OUTCOME,), "size", "size_outcome")
        found = [node for node in goal.walk() if is_expectation(node)]
        # The letters under an expectation sign are what is drawn, except for a time, as in E_t.
        drawn = {word for node in found for word in self.atom(node.children[1]).words[1:] if is_letter(word)}
        measured = drawn - {"t", "k"}
        fixed = {
            node
            for node in _outside(goal)
            if isinstance(node, Var)
            and not {core(word) for word in self.atom(node).words} & (_USUALLY_RANDOM | measured)
        }
        for node in found:
            # Nobody takes the expectation of what holds nothing random.
            inside = set(_outside(node.children[0]))
            if inside <= fixed:
                fixed -= inside
        self.constants = [part for node in found for part in _outside(node.children[0]) if part in fixed]
        binders = [node for node in goal.walk() if isinstance(node, Big)]
        self.fixed = fixed.union(*([Var(b.index), *_outside(b.low), *_outside(b.high)] for b in binders))
        self.weights: dict[Node, None] = {}
        self.random: dict[Node, Node] = {}

    def atom(self, node: Node) -> Atom:
        assert isinstance(node, Var)
        return self.reading.atoms[node.name]

    def over_outcomes(self, body: Node) -> Node:
        return Big("Sum", body, self.outcome.name, ONE, self.count)

    def at_outcome(self, node: Node, measure: Node | None) -> Node:
        if is_expectation(node):
            # Under another measure it may depend on the outcome, so there it is one random term.
            return (
                self.summed(node)
                if node.children[1] is measure
                else self.at_outcome(node.children[2], measure)
            )
        if isinstance(node, Var) and node not in self.fixed:
            atom = self.atom(node)
            kind = atom.kind if atom.is_opaque else "opaque"
            self.random[node] = self.reading.add((*atom.words, "[", _OUTCOME, "]"), kind)
            return self.random[node]
        return node.map(lambda child: self.at_outcome(child, measure))

    def summed(self, node: Node) -> Node:
        """`node` with each expectation written as a sum."""
        if not is_expectation(node):
            return node.map(self.summed)
        operand, measure, _ = node.children
        weight = self.reading.add(
            (r"\mathit{weight}", *self.atom(measure).words[1:], "[", _OUTCOME, "]"), "nonnegative"
        )
        self.weights[weight] = None
        return self.over_outcomes(weight * self.at_outcome(operand, measure))

    def total(self, weight: Node) -> Node:
        return rel(self.over_outcomes(weight), "=", 1)

    def surely(self, givens: Sequence[Node]) -> list[Node]:
        """A given on a random term holds at every outcome."""
        random = set(self.random)
        plain = [
            given
            for given in givens
            if not any(is_expectation(n) or isinstance(n, Big) for n in given.walk())
        ]
        bearing = [given for given in plain if not random.isdisjoint(given.walk())]
        return [ForAll(self.at_outcome(given, None), self.outcome.name, ONE, self.count) for given in bearing]
