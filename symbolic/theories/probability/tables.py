"""The outcomes that a counterexample is drawn from: a grid, with a weight for each row and each column.

With X and Y independent, `E(X*Y)` is `Sum(Sum(p[v]*q[w]*X[v]*Y[w], w), v)`. Every weight is positive and a
conditional expectation is the mean over the outcomes with the same condition, so each point is a distribution
that meets the claim's premises. Not every distribution is such a point, so this serves no proof.

Symbols share an axis unless a premise parts them. Where three are only independent in pairs, two axes have
equal weights and the third is their sum modulo the size, which is independent of each.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations, product
from math import prod
from typing import Any

from symbolic.sorts.terms import Expectation, Property
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    Big,
    ForAll,
    Indexed,
    Mul,
    Node,
    Var,
    call,
    conjunction,
    lift,
    literal,
    rel,
)
from symbolic.theories.lowering import TOP, Lowering, Position
from symbolic.theories.probability.dependence import Average
from symbolic.theories.probability.events import indicator_of
from symbolic.theories.probability.outcomes import OUTCOMES, WEIGHTS
from symbolic.theories.vectors import DIMENSION

_MOST_AXES = 4


class OutcomeTable:
    def __init__(self, lowering: Lowering, premises: Sequence[Property]) -> None:
        self.lowering, self.sorts = lowering, lowering.sorts
        self.axes: dict[str, int] = {}
        """The one axis on which a symbol depends. Any other depends on all."""
        self.families: dict[str, int] = {}
        """Member 1 of each depends on this axis, member 2 on the next, and the others on none."""
        self.count = 0
        groups = [self._groups(premise) for premise in premises]
        self.apart = {pair for own in groups for two in permutations(own, 2) for pair in product(*two)}
        """The pairs of symbols that a premise makes independent."""
        indices = [i for n in lowering.claim for p in n.walk() if isinstance(p, Indexed) for i in p.indices]
        has_axes = not any(map(self.sorts.is_random, indices))  # a random index would join two axes
        self.met = [premise for premise in premises if has_axes and self._arrange(premise)]
        self.is_folded = self.count == 3 and not self.families and all(map(self._is_of_two_axes, self.met))
        self.count -= self.is_folded
        conditions = [
            c for n in lowering.claim for p in n.walk() if isinstance(p, Average) for c in p.condition
        ]
        known = [c.name for c in conditions if isinstance(c, Var | Indexed) and self.sorts.role(c).random]
        if known and has_axes and not self.count:
            # A condition that is constant along each row leaves something to average over.
            self.axes[known[0]], self.count = 0, 2
        self.count = max(self.count, 1)

    def _groups(self, premise: Property) -> list[list[str]]:
        roles = self.lowering.setting.named
        return [sorted(n for n in arg.free if n in roles and roles[n].random) for arg in premise.args]

    def _is_of_two_axes(self, premise: Property) -> bool:
        return len({self.axes[name] for group in self._groups(premise) for name in group}) <= 2

    def _arrange(self, premise: Property) -> bool:
        """Give each of its symbols an axis, if that makes the premise true."""
        roles, groups = self.lowering.setting.named, self._groups(premise)
        names = [name for group in groups for name in group]
        new = [name for name in names if name not in self.axes and name not in self.families]
        if len(set(names)) < len(names) or self.count + len(new) > _MOST_AXES:
            return False
        if len(groups) == 1:
            if not (new and premise.args[0] is Var(new[0]) and len(roles[new[0]].indices) == 1):
                return False
            self.families[new[0]], self.count = self.count, self.count + 2
            return True
        for name in new:
            taken = {axis for other, axis in self.axes.items() if (name, other) in self.apart}
            self.axes[name] = min({*self.axes.values(), self.count} - taken)
            self.count = max(self.count, self.axes[name] + 1)
        return True

    def _anywhere(self, at: Position) -> Position:
        outcome = []
        for _ in range(self.count):
            at, index = self.lowering.inside(at, "w", self.lowering.size(OUTCOMES))
            outcome.append(index)
        return replace(at, outcome=tuple(outcome))

    def _over(self, inner: Position, body: Node, binder: Callable[[Node, str, Node, Node], Node]) -> Node:
        for span in reversed(inner.spans[-self.count :]):
            body = binder(body, span.index, ONE, self.lowering.size(OUTCOMES))
        return body

    def _total(self, inner: Position, value: Node) -> Node:
        weights = [self._weight(axis, index) for axis, index in enumerate(inner.outcome)]
        return self._over(inner, Mul((*weights, value)), lambda *fields: Big("Sum", *fields))

    def _weight(self, axis: int, index: Node) -> Node:
        return self.lowering.variable(("weights", axis), WEIGHTS, index)

    def surely(self, formula: Node, at: Position) -> Node:
        inner = self._anywhere(at)
        return self._over(inner, self.lowering.lower(formula, inner), ForAll)

    def moved(self, node: Node, at: Position) -> Node | None:
        """A symbol that depends on one axis only."""
        if not isinstance(node, Var | Indexed) or len(at.outcome) == 1 or node.name in at.indices:
            return None
        if node.name in self.axes:
            total, size = at.outcome[0] + at.outcome[1] - 2, self.lowering.size(OUTCOMES)
            places = (*at.outcome, 1 + total - size * call("floor", total / size))
            return self.lowering.lower(node, replace(at, outcome=(places[self.axes[node.name]],)))
        if node.name in self.families and isinstance(node, Indexed):
            member, axis = self.lowering.lower(node.indices[0], at.at()), self.families[node.name]
            first, second = (
                indicator_of(rel(member, "=", k + 1)) * (at.outcome[axis + k] - 1) for k in (0, 1)
            )
            return self.lowering.lower(node, replace(at, outcome=(1 + first + second,)))
        return None

    def mean(self, node: Expectation, at: Position) -> Node | None:
        lower, inner = self.lowering.lower, self._anywhere(at)
        if node.law or (node.condition and not at.outcome):
            return None
        value = lower(node.operand, inner)
        if not node.condition:
            return self._total(inner, value)
        here = replace(inner, outcome=at.outcome)
        same = indicator_of(conjunction([self._same(part, inner.at(), here.at()) for part in node.condition]))
        return self._total(inner, same * value) / self._total(inner, same)

    def _same(self, term: Node, first: Position, second: Position) -> Node:
        lowering = self.lowering
        if self.sorts.of(term) == "number" or len(first.entry) == 1 + (self.sorts.of(term) == "matrix"):
            return rel(lowering.lower(term, first), "=", lowering.lower(term, second))
        inner, k = lowering.inside(first, "k", lowering.size(DIMENSION))
        inner = inner.at(*first.entry, k)
        body = self._same(term, inner, replace(inner, outcome=second.outcome))
        return ForAll(body, k.name, ONE, lowering.size(DIMENSION))

    def finish(self) -> None:
        lowering, size = self.lowering, self.lowering.size(OUTCOMES)
        inner, index = lowering.inside(TOP, "w", size)
        for axis in range(self.count):
            lowering.law(rel(self._weight(axis, index), ">", 0), inner)
            lowering.law(rel(Big("Sum", self._weight(axis, index), index.name, ONE, size), "=", 1))
            if self.is_folded:
                lowering.law(rel(self._weight(axis, index), "=", 1 / size), inner)
        for premise in self.met:
            lowering.gaps.pop(premise, None)

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        """The cells of the grid, as one list of outcomes."""
        lowering, point = self.lowering, dict(point)
        size = int(point.pop(lowering.name_of(OUTCOMES) or "", 0))
        cells = list(product(range(size), repeat=self.count))
        names = [lowering.name_of(("weights", axis), 1) or "" for axis in range(self.count)]
        if not cells:
            return point
        weights = [point.pop(name) for name in names]
        found = {
            names[0]: [_product([row[k] for row, k in zip(weights, cell, strict=True)]) for cell in cells]
        }
        for name, value in point.items():
            role = lowering.setting.named.get(name)
            found[name] = (
                self._listed(name, value, len(role.indices), cells) if role and role.random else value
            )
        return found

    def _listed(
        self, name: str, table: Any, depth: int, cells: list[tuple[int, ...]], member: int = 0
    ) -> Any:
        if depth and isinstance(table, dict):
            return {k: self._listed(name, row, depth - 1, cells, int(k)) for k, row in table.items()}
        if depth:
            return [self._listed(name, row, depth - 1, cells, k) for k, row in enumerate(table, 1)]

        def at(cell: tuple[int, ...]) -> Any:
            if name in self.families:
                cell = (cell[self.families[name] + member - 1] if member in (1, 2) else 0,)
            elif name in self.axes:
                cell = ((*cell, sum(cell) % (1 + cells[-1][0]))[self.axes[name]],)
            value = table
            for k in cell:
                value = value[k] if k < len(value) else "0"
            return value

        return list(map(at, cells))


def _product(values: Sequence[str]) -> str:
    terms = [parse_term(value) for value in values]
    numbers = [number for term in terms if (number := literal(term)) is not None]
    return text(lift(prod(numbers)) if len(numbers) == len(terms) else Mul(tuple(terms)))
