"""Write both sides of a relation under one mean or one series, so that their terms can be compared.

These are trusted as the rules of `reductions.py` are: each new side equals the old one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from proofs_checks.documents.judging.cancelling import Reduction
from proofs_checks.documents.judging.operators import body_of, kind_of
from proofs_checks.documents.judging.places import has_average, outside_means
from symbolic.sorts.inference import Sorts
from symbolic.sorts.instantiation import difference
from symbolic.sorts.terms import INFINITY, Expectation, Indicator, Over, Probability
from symbolic.syntax.substitution import fresh
from symbolic.syntax.tree import Add, Big, Call, Div, Mul, Neg, Node, Pow, Rel, Var, rel

Average = Expectation | Probability


def _is_a_finite_sum(node: Node) -> bool:
    is_sum = isinstance(node, Big | Over) and node.kind == "Sum"
    return is_sum and not any(INFINITY in end.walk() for end in node.children[1:])


def _summed_mean(node: Node) -> Average | None:
    """The first that stands in a finite sum."""
    sums = (part for part in outside_means(node) if _is_a_finite_sum(part))
    inside = (part for total in sums for part in outside_means(body_of(total)))
    return next((part for part in inside if isinstance(part, Average)), None)


@dataclass(frozen=True)
class Means:
    """A finite sum of means is the mean of the sum, if its range and its factors are not random.

    A probability is the mean of an indicator. All the means must be under one law and one condition.
    """

    sorts: Sorts
    unfold: Callable[[Node], Node]

    def is_fixed(self, term: Node, drawn: set[str]) -> bool:
        """Whether it holds no mean, nothing random and none of the `drawn` letters."""
        forms = (term, self.unfold(term))
        return not any(has_average(t) or self.sorts.is_random(t) or t.free & drawn for t in forms)

    def on_both_sides(self, goal: Rel) -> Rel | None:
        model = _summed_mean(goal)
        left, right = (model and self._as_one(side, model) for side in goal.children)
        return Rel(goal.op, left, right) if left and right else None

    def under_functions(self, node: Node, is_under: bool = False) -> Node:
        """With one mean for each sum of means in a root, a logarithm or the like."""
        if is_under and _is_a_finite_sum(node) and (model := _summed_mean(node)):
            return self._as_one(node, model) or node
        if not isinstance(node, Add | Neg | Mul | Div | Pow | Call):
            return node
        return node.map(lambda child: self.under_functions(child, is_under or isinstance(node, Pow | Call)))

    def _as_one(self, node: Node, model: Average) -> Node | None:
        operand = self._operand(node, model)
        return operand and Expectation(operand, model.condition, model.law)

    def _operand(self, node: Node, model: Average) -> Node | None:
        """The term of which it is the mean."""
        marked = {name for mark in model.children[1:] for name in (*mark.free, *self.unfold(mark).free)}

        match node:
            case Expectation(_, condition, law) | Probability(_, condition, law):
                term = node.operand if isinstance(node, Expectation) else Indicator(node.event)
                is_alike = (condition, law) == (model.condition, model.law)
                # Where nothing seems random, more likely a random symbol was not recognised.
                return term if is_alike and self.sorts.is_random(self.unfold(term)) else None
            case Add() | Neg():
                moving = node.children
            case Mul(factors):
                moving = tuple(filter(has_average, factors))[:1]
            case Div(top):
                moving = (top,)
            case Big(_, body, index) | Over(_, body, index) if _is_a_finite_sum(node) and index not in marked:
                moving = (body,)
            case _:
                moving = ()
        if not moving:
            return node if self.is_fixed(node, marked) else None
        others = list(node.children)
        for child in moving:
            others.remove(child)
        found = {child: self._operand(child, model) for child in moving}
        if None in found.values() or not all(self.is_fixed(other, marked) for other in others):
            return None
        return node.map(lambda child: found.get(child) or child)


def _series_in(side: Node) -> list[Big]:
    found = (part for part in side.walk(under_binders=False) if isinstance(part, Big))
    return [big for big in found if kind_of(big) == "Sum" and big.high is INFINITY]


def under_one_series(goal: Rel) -> Reduction | None:
    """Beside a series that holds q^t, with 0 <= q < 1, a bound B is the sum of B*(1 - q)*q^(t - low)."""
    found = [_series_in(side) for side in goal.children]
    if goal.op not in ("<=", ">=") or all(found) or not any(found):
        return None
    series, bound = (found[0][0], goal.right) if found[0] else (found[1][0], goal.left)
    powers = (part for part in series.body.walk(under_binders=False) if isinstance(part, Pow))
    ratio = next((p.base for p in powers if series.index in p.exponent.free - p.base.free), None)
    if ratio is None or INFINITY in (*series.low.walk(), *bound.walk()):
        return None
    index = Var(fresh(series.index, goal.free | ratio.free))
    term = bound * (1 - ratio) * ratio ** difference(index, series.low)
    spread = Big("Sum", term, index.name, series.low, INFINITY)
    whole = Rel(goal.op, goal.left, spread) if found[0] else Rel(goal.op, spread, goal.right)
    return Reduction(whole, conditions=(rel(ratio, ">=", 0), rel(ratio, "<", 1)))
