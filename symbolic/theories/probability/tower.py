"""The tower rule, as laws: where a claim holds `E(Z)` and conditions on Y, it gains `E(Z) = E(E(Z | Y))`.

The inner condition must determine the outer one, and both expectations must be under one law.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic.sorts.terms import Expectation, Indicator, Nodes, Notation, Occurs
from symbolic.syntax.substitution import body_at, substitute
from symbolic.syntax.tree import Add, Big, Div, Formula, Mul, Neg, Node, bound_indices, conjunction, rel
from symbolic.theories.lowering import Position
from symbolic.theories.probability.dependence import is_function_of, subscripts, varies
from symbolic.theories.probability.outcomes import Mean, Outcomes

_MOST_LAWS = 12


def add_tower_laws(model: Outcomes, wanted: Sequence[tuple[Mean, Nodes]]) -> None:
    """`wanted` are further expectations, each with a condition that the claim need not mention."""
    means = sorted(model.means, key=lambda mean: not mean.is_in_goal)
    conditional = list({(m.node.condition, m.node.law): m for m in means if m.node.condition}.values())
    events = {part.event for node in model.lowering.claim for part in node.walk() if isinstance(part, Occurs)}
    for mean in means:
        _tie_to_events(model, mean, means)
    found: dict[tuple[Expectation, Nodes, Position], Mean] = {}
    for mean in means if conditional else ():
        for other in conditional:
            if other.node.law == mean.node.law and not any(
                c in events or _is_an_event(c, model) for c in other.node.condition
            ):
                for key in _refinements(model, mean.node, mean.at, other):
                    found.setdefault(key, mean)
    found |= {(mean.node, condition, mean.at): mean for mean, condition in wanted}
    for (node, condition, at), mean in list(found.items())[:_MOST_LAWS]:
        if not node.condition and not node.law:
            at = replace(at, outcome=())
        nested = Expectation(Expectation(node.operand, condition, node.law), node.condition, node.law)
        sides = [model.lowering.lower(side, at) for side in (node, nested)]
        model.add_law(rel(sides[0], "=", sides[1]), at, mean)


def _is_an_event(condition: Node, model: Outcomes) -> bool:
    """By its sort, or by custom, as a calligraphic E is."""
    is_usual = isinstance(condition, Notation) and condition.template.startswith(r"\mathcal{E}")
    return is_usual or model.sorts.of(condition) == "event"


def _refinements(
    model: Outcomes, node: Expectation, at: Position, other: Mean
) -> Iterator[tuple[Expectation, Nodes, Position]]:
    """Each use of the other's condition on this expectation, or on the terms of a sum in it."""
    sorts, lowering = model.sorts, model.lowering
    indices = sorted(other.at.indices & {name for part in other.node.condition for name in part.free})
    inner = bound_indices(node.operand)
    options: list[dict[str, Node]] = [] if indices else [{}]
    if len(indices) == 1 and not node.law:
        options = [{indices[0]: term} for term in subscripts(node.operand) if inner.isdisjoint(term.free)]
        for big in _sums(node.operand):
            if not varies(big.low + big.high, sorts, at.indices):
                low, high = (lowering.lower(limit, at.at()) for limit in (big.low, big.high))
                under, index = lowering.inside(at, "t", high, low)
                if not at.entry:
                    term = Expectation(body_at(big, index), node.condition, node.law)
                    yield from _refinements(model, term, under, other)

    def determines(known: Nodes, *terms: Node) -> bool:
        return all(is_function_of(term, known, sorts, at.indices, node.law) for term in terms)

    for values in options:
        condition = tuple(substitute(part, values) for part in other.node.condition)
        is_fixed = not any(sorts.is_random(value, at.indices) for value in values.values())
        # In a paper a condition may be a history with no role, so the outer must be among the inner.
        is_coarser = set(node.condition) < set(condition) or (
            not sorts.lenient
            and determines(condition, *node.condition)
            and not determines(node.condition, *condition)
        )
        if is_fixed and is_coarser and not determines(condition, node.operand):
            yield node, condition, at


def _sums(node: Node) -> list[Big]:
    if isinstance(node, Big):
        return [node] if node.kind == "Sum" and node.high.is_scalar else []
    return (
        [big for child in node.children for big in _sums(child)]
        if isinstance(node, Add | Neg | Mul | Div)
        else []
    )


def _tie_to_events(model: Outcomes, mean: Mean, means: Sequence[Mean]) -> None:
    """Pr(B)*E(Z | B) = E(Z*indicator(B)), where a paper conditions on an event whose probability it names."""
    node, lower = mean.node, model.lowering.lower
    if not node.condition or not all(isinstance(part, Formula) for part in node.condition):
        return
    event = Indicator(conjunction(list(node.condition)))
    if any(other.node is Expectation(event, (), node.law) for other in means):
        top, bottom = (Expectation(part, (), node.law) for part in (event * node.operand, event))
        law = rel(lower(top, mean.at), "=", lower(bottom, mean.at.at()) * mean.of(mean.value))
        model.add_law(law, mean.at, mean)
