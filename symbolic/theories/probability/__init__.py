"""Expectations as weighted sums over finitely many outcomes: `E(X)` is `Sum(Pr[w]*X[w], w)`.

What holds among finitely many expectations for every distribution on finitely many outcomes holds for every
distribution under which they are finite. By Richter's theorem one of the first kind has the same
expectations, and its outcomes may be chosen among those at which the premises hold. docs/probability.md
has the whole argument.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from symbolic.sorts.roles import Role
from symbolic.sorts.terms import (
    Covariance,
    Derivative,
    Expectation,
    Indicator,
    Integral,
    Limit,
    Not,
    Notation,
    Occurs,
    Probability,
    Property,
)
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    Big,
    Binder,
    ForAll,
    Formula,
    Indexed,
    Node,
    Var,
    bound_indices,
    conjunction,
    conjuncts,
    rel,
)
from symbolic.theories.lowering import NO_GIVEN, TOP, Lowering, Position, Theory
from symbolic.theories.probability.dependence import Average, has_average, subscripts, varies
from symbolic.theories.probability.events import Events
from symbolic.theories.probability.independence import Independence
from symbolic.theories.probability.outcomes import Outcomes
from symbolic.theories.probability.tables import OutcomeTable
from symbolic.theories.probability.tower import add_tower_laws

_BEYOND = 2
"""How far a premise about all integers is kept beyond those that the claim mentions."""


def _letters(law: Node) -> set[str]:
    """Those outside subscripts. A mean over z[k] does not average k, nor one over x ~ P the P."""
    if isinstance(law, Notation) and law.template.split() == ["#1", r"\sim", "#2"]:
        return _letters(law.args[0])
    if isinstance(law, Var | Indexed):
        return {law.name} if isinstance(law, Var) else set()
    return {name for child in law.children for name in _letters(child)}


class Probabilities(Theory):
    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.lenient, self.events = lowering.setting.lenient, Events(lowering)
        self._averaged: dict[str, Var] = {}

    @cached_property
    def is_used(self) -> bool:
        return any(map(has_average, self.lowering.claim))

    @cached_property
    def independent(self) -> list[Property]:
        premises = (part for formula in self.lowering.claim[1:] for part in conjuncts(formula))
        return [part for part in premises if isinstance(part, Property) and part.name == "independent"]

    @cached_property
    def model(self) -> Outcomes | OutcomeTable:
        if self.lowering.refuting and not self.lenient:
            return OutcomeTable(self.lowering, self.independent)
        return Outcomes(self.lowering)

    def whole(self, formula: Node, at: Position) -> Node | None:
        """A relation among random terms holds surely."""
        if not self.is_used:
            return None
        finite = self.up_to_horizon(formula)
        if isinstance(self.model, Outcomes):
            self.model.is_in_goal = formula is self.lowering.claim[0]
        if not self.sorts.is_random(finite, at.indices):
            return None if finite is formula else self.lowering.lower(finite, at)
        return self.model.surely(finite, at)

    def part(self, node: Node, at: Position) -> Node | None:
        if at.outcome and self.is_used and (moved := self.model.moved(node, at)):
            return moved
        match node:
            case Property() if node in self.independent:
                self.lowering.gaps[node] = None
                return NO_GIVEN
            case Indicator(event) if not at.entry:
                return self.events.indicator(event, at)
            case Occurs() | Not(Occurs()) if not self.lenient:
                return rel(self.events.indicator(node, at), "=", 1)
            case Probability(event, condition, law) if not at.entry:
                event = self.events.uncertain(event, at)
                return self.mean(node, Expectation(Indicator(event), condition, law), at)
            case Covariance(left, right, condition, law) if self.sorts.of(node) == "number":
                centred = [side - Expectation(side, condition, law) for side in (left, right)]
                product = centred[0] ** 2 if left is right else centred[0] * centred[1]
                return self.mean(node, Expectation(product, condition, law), at)
            case Expectation():
                return self.mean(node, node, at)
        return None

    def mean(self, written: Node, node: Expectation, at: Position) -> Node | None:
        lowering = self.lowering
        if not self.is_used:
            return None
        if not node.free.isdisjoint(self.endless(at)):
            return lowering.unknown(written, at)
        lowering.assumed["the expectations are finite"] = None
        if self.lenient:
            operand = self.with_law_averaged(node, at)
            # A paper seldom averages a constant, so more likely a random symbol was not recognised.
            if operand is None or (operand.free and not varies(operand, self.sorts, at.indices)):
                return None
            return self.model.mean(Expectation(operand, node.condition, node.law), at)
        events: list[Node] = [part for part in node.condition if isinstance(part, Formula)]
        for term in node.condition if not lowering.refuting else ():
            if term not in events:
                lowering.require_value(term, at.at())
        terms = tuple(c for c in node.condition if c not in events and self.sorts.is_random(c, at.indices))
        if not events:
            return self.model.mean(Expectation(node.operand, terms, node.law), at)
        event = Indicator(conjunction(events))
        top, bottom = (Expectation(part, terms, node.law) for part in (event * node.operand, event))
        return lowering.lower(top, at) / lowering.lower(bottom, at.at())

    @cached_property
    def continuous(self) -> set[str]:
        """The variables of the integrals, limits and the like that hold an expectation."""
        return {
            part.index
            for node in self.lowering.claim
            for part in node.walk()
            if isinstance(part, Integral | Limit | Derivative) and has_average(part.body)
        }

    def endless(self, at: Position) -> set[str]:
        """The variables through which one term stands for infinitely many expectations."""
        return self.continuous | {span.index for span in at.spans if span.high is None}

    def with_law_averaged(self, node: Expectation, at: Position) -> Node | None:
        """The operand, with a random stand-in for each symbol under the sign that is not a time."""
        times = {
            name
            for formula in self.lowering.claim
            for part in (formula.walk() if node.law else ())
            if isinstance(part, Indexed) and self.sorts.role(part).random
            for index in part.indices
            for name in index.free
        }
        is_time = all(self.sorts.is_integer(part, at.indices) for part in node.law)
        named = {name for law in node.law for name in _letters(law)}
        changes: dict[str, Node] = {}
        for name in sorted(named & node.operand.free - (times if is_time else set())):
            role = self.sorts.role(Var(name))
            if name in at.indices or not role.random:
                if name not in self._averaged:
                    self._averaged[name] = Var(self.lowering.new_name(f"{name}'"))
                    self.sorts.roles[self._averaged[name].name, 0] = replace(role, random=True)
                changes[name] = self._averaged[name]
        plain = (part for part in node.operand.walk() if isinstance(part, Average) and not part.law)
        if any(not part.free.isdisjoint(changes) for part in plain):
            return None  # the inner one may or may not average that symbol too

        def visit(part: Node) -> Node:
            """An average under the same law makes its own stand-ins."""
            if not any(isinstance(inner, Average) and inner.law == node.law for inner in part.walk()):
                return substitute(part, changes)
            is_closed = isinstance(part, Average) and part.law == node.law
            return part if is_closed else part.map(visit)

        is_shadowed = any(isinstance(part, Binder) and part.index in changes for part in node.operand.walk())
        return substitute(node.operand, changes) if is_shadowed or not changes else visit(node.operand)

    def up_to_horizon(self, formula: Node) -> Node:
        """A "for all" with no end, about expectations, is used only up to the unknown `horizon`."""
        if not isinstance(formula, ForAll) or formula.high or not has_average(formula.body):
            return formula
        self.lowering.gaps[formula] = None
        high = self.horizon if formula is self.lowering.claim[0] else self.horizon + _BEYOND
        return ForAll(formula.body, formula.index, formula.low, high)

    @cached_property
    def horizon(self) -> Node:
        lowering, goal = self.lowering, self.lowering.claim[0]
        horizon = Var(lowering.new_name("horizon"))
        self.sorts.roles[horizon.name, 0] = Role(integer=True)
        limits = [part.high for part in goal.walk() if isinstance(part, Big | ForAll) and part.high]
        bound = bound_indices(goal)
        for term in dict.fromkeys((*subscripts(goal), *limits)):
            if bound.isdisjoint(term.free) and self.sorts.is_integer(term) and not self.sorts.is_random(term):
                lowering.law(lowering.lower(rel(horizon, ">=", term), TOP))
        return horizon

    def finish(self) -> None:
        if not self.is_used:
            return
        if isinstance(self.model, OutcomeTable):
            self.model.finish()
            return
        independence = Independence(self.model, self.independent)
        add_tower_laws(self.model, independence.add_product_laws())
        independence.add_conditional_laws()
        self.model.add_sure_premises()

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        return self.events.witness(self.model.witness(point) if self.is_used else point)
