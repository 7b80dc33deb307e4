"""Expectations as weighted sums over finitely many outcomes: `E(X)` is `Sum(Pr[w]*X[w], w)`.

What holds among finitely many expectations for every distribution on finitely many outcomes holds for every
distribution under which they are finite. By Richter's theorem one of the first kind has the same
expectations, and its outcomes may be chosen among those at which the premises hold.

An expectation with a condition, or under another law, gets weights of its own at each outcome. Nothing ties
them to the plain ones, so that lowering is not exact.
"""

from __future__ import annotations

from dataclasses import replace

from symbolic.sorts.terms import Covariance, Expectation, Nodes, Notation, Probability
from symbolic.syntax.tree import ONE, Big, ForAll, Node, rel
from symbolic.theories.lowering import Position, Theory

_OUTCOMES = "outcomes"


class Probabilities(Theory):
    def whole(self, formula: Node, at: Position) -> Node | None:
        """A relation among random terms holds surely."""
        averages = (Expectation, Covariance, Probability)
        if not any(isinstance(part, averages) for node in self.lowering.claim for part in node.walk()):
            return None
        if not self.sorts.is_random(formula, at.indices):
            return None
        inner, outcome = self.lowering.inside(at, "w", self.lowering.size(_OUTCOMES))
        body = self.lowering.lower(formula, replace(inner, outcome=(outcome,)))
        return ForAll(body, outcome.name, ONE, self.lowering.size(_OUTCOMES))

    def part(self, node: Node, at: Position) -> Node | None:
        match node:
            case Expectation(operand, condition, law):
                return self.mean(node, operand, condition, law, at)
            case Covariance(left, right, (), ()) if self.sorts.of(node) == "number":
                centred = [side - Expectation(side) for side in (left, right)]
                product = centred[0] ** 2 if left is right else centred[0] * centred[1]
                return self.lowering.lower(Expectation(product), at)
        return None

    def mean(self, node: Node, operand: Node, condition: Nodes, law: Nodes, at: Position) -> Node:
        lowering, count = self.lowering, self.lowering.size(_OUTCOMES)
        lowering.assumed["the expectations are finite"] = None
        inner, outcome = lowering.inside(at, "w", count)
        if condition or law:
            lowering.gaps[node] = None
            slots = [f"#{k + 1}" for k in range(len(law) + len(condition))]
            label = f"Pr_{{{', '.join(slots[: len(law)])}}}(. | {', '.join(slots[len(law) :])})"
            weight = lowering.unknown(Notation(label, (*law, *condition)), inner.at(outcome), random=True)
        else:
            weight = lowering.variable("weights", "Pr", outcome)
        lowering.law(rel(weight, ">=", 0), inner)
        lowering.law(rel(Big("Sum", weight, outcome.name, ONE, count), "=", 1), at)
        value = lowering.lower(operand, replace(inner, outcome=(outcome,)))
        return Big("Sum", weight * value, outcome.name, ONE, count)
