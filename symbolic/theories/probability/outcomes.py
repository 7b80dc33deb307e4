"""The outcomes that a proof sums over. They form a tree: `E(X | Y)` at w is `Sum(Pr[w, 1, v]*X[w, 1, v], v)`.

Under an outcome w, each condition and each law has outcomes v and weights of its own, which stand for the
conditional distribution at w. The number between them tells one condition from another. A term that the
condition determines keeps its value at w. Nothing else ties the levels, until laws are added.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from symbolic.sorts.terms import Expectation, Nodes, Notation
from symbolic.syntax.domain import conditions
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ONE, Big, Call, ForAll, Indexed, Node, Rel, Var, conjuncts, lift, rel
from symbolic.theories.lowering import TOP, Lowering, Position, Unsupported
from symbolic.theories.probability.dependence import has_average, is_function_of, varies
from symbolic.theories.templates import abstracted

OUTCOMES, WEIGHTS = "outcomes", "Pr"
"""How the names begin of the numbers of outcomes, and of their weights."""


@dataclass(frozen=True)
class Level:
    """The outcomes under `parent`, for one condition and law."""

    parent: Nodes
    condition: Nodes
    law: Nodes
    at: Position


@dataclass(frozen=True)
class Mean:
    """An expectation that was met at a position, with its scalar form."""

    node: Expectation
    at: Position
    weight: Node
    value: Node
    """The scalar form of the operand, which stands at `inner`."""
    inner: Position
    is_in_goal: bool

    def of(self, value: Node) -> Node:
        """The same average of another scalar term."""
        span = self.inner.spans[-1]
        assert span.high
        return Big("Sum", self.weight * value, span.index, span.low, span.high)


class Outcomes:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.sorts = lowering, lowering.sorts
        self.levels: dict[Nodes, Level] = {}
        self.means: list[Mean] = []
        self.is_in_goal = False
        self._numbers: dict[Node, int] = {}

    def surely(self, formula: Node, at: Position) -> Node:
        inner = self.anywhere(at)
        body = self.lowering.lower(formula, inner)
        return ForAll(body, inner.spans[-1].index, ONE, inner.spans[-1].high)

    def anywhere(self, at: Position) -> Position:
        """The position at any outcome of the first level."""
        inner, outcome = self.lowering.inside(at, "w", self.lowering.size(OUTCOMES))
        return replace(inner, outcome=(outcome,))

    def moved(self, node: Node, at: Position) -> Node | None:
        """A term at a deeper level, if the condition determines it or it is a random symbol."""
        level = self.levels.get(at.outcome)
        if level is None or not varies(node, self.sorts, at.indices):
            return None
        if is_function_of(node, level.condition, self.sorts, at.indices, level.law):
            return self.lowering.lower(node, replace(at, outcome=level.parent))
        role = self.sorts.role(node)
        if self.sorts.lenient or not isinstance(node, Var | Indexed) or not role.random:
            return None
        indices = [*(self.lowering.lower(index, at.at()) for index in node.children), *at.outcome, *at.entry]
        return self.lowering.variable(("deeper", node.name), f"{node.name}'", *indices, integer=role.integer)

    def mean(self, node: Expectation, at: Position) -> Node | None:
        lowering = self.lowering
        if not node.condition and not node.law:
            inner = self.anywhere(at)
            weight, top = lowering.variable("weights", WEIGHTS, *inner.outcome), self.anywhere(TOP)
            self._require_weights(lowering.variable("weights", WEIGHTS, *top.outcome), top)
        elif at.outcome:
            lowering.gaps[node] = None
            inner, weight = self._below(node, at)
            self._require_weights(weight, inner)
        else:
            return None
        mean = Mean(node, at, weight, lowering.lower(node.operand, inner), inner, self.is_in_goal)
        self.means.append(mean)
        return mean.of(mean.value)

    def _require_weights(self, weight: Node, at: Position) -> None:
        span = at.spans[-1]
        assert span.high
        self.lowering.law(rel(weight, ">=", 0), at)
        self.lowering.law(rel(Big("Sum", weight, span.index, ONE, span.high), "=", 1), at)

    def _below(self, node: Expectation, at: Position) -> tuple[Position, Node]:
        lowering, condition = self.lowering, tuple(sorted(set(node.condition), key=text))
        slots = [f"#{k + 1}" for k in range(len(node.law) + len(condition))]
        under, given = ", ".join(slots[: len(node.law)]), ", ".join(slots[len(node.law) :])
        label = Notation(
            f"{WEIGHTS}{under and f'_({under})'}(.{given and f' | {given}'})", (*node.law, *condition)
        )
        template, holes = abstracted(label, self.sorts, at.indices)
        number = self._numbers.setdefault(template, len(self._numbers) + 1)
        inner, outcome = lowering.inside(at, "w", lowering.size(f"{OUTCOMES}_{number}"))
        path = (*at.outcome, lift(number), *(lowering.lower(hole, at.at()) for hole in holes), outcome)
        inner = replace(inner, outcome=path)
        self.levels.setdefault(path, Level(at.outcome, condition, node.law, inner.at()))
        return inner, lowering.variable(("weights", number), text(label).replace("`", ""), *path)

    def add_law(self, formula: Node, at: Position, mean: Mean) -> None:
        """A law about `mean`. Search must show that it has a value, which is only worth it for the goal's."""
        if mean.is_in_goal or all(map(_is_integrality, conditions(formula))):
            self.lowering.law(formula, at)

    def add_sure_premises(self) -> None:
        """What holds at every outcome holds at those of the deeper levels."""
        lowering = self.lowering
        for level in list(self.levels.values()):
            for premise, formula in zip(lowering.premises, lowering.claim[1:], strict=True):
                for part in conjuncts(formula):
                    if self._says_more_at(part, level):
                        try:
                            lowering.given(lowering.lower(part, level.at), level.at, premise)
                        except Unsupported:
                            continue

    def _says_more_at(self, formula: Node, level: Level) -> bool:
        if not self.sorts.is_random(formula) or (level.law and has_average(formula)):
            return False
        if isinstance(formula, ForAll) and formula.high is None and has_average(formula):
            return False
        return not is_function_of(formula, level.condition, self.sorts, frozenset(), level.law) and not (
            isinstance(formula, ForAll) and _has_condition(formula)
        )

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        """The lengths of the lists show the number of outcomes."""
        hidden = self.lowering.name_of(OUTCOMES)
        return {name: value for name, value in point.items() if name != hidden}


def _has_condition(formula: Node) -> bool:
    return any(getattr(part, "condition", ()) for part in formula.walk())


def _is_integrality(condition: Node) -> bool:
    while isinstance(condition, ForAll):
        condition = condition.body
    return isinstance(condition, Rel) and condition.left is Call("floor", (condition.right,))
