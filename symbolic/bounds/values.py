"""A bound at exact numbers."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

from symbolic.content.bounds import BoundContent, Regime, Value
from symbolic.numeric import precise
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node


def is_objective(bound: BoundContent, given: Collection[str]) -> bool:
    """Whether the caller chooses the parameter, as one may where no regime is stated."""
    return not bound.stated and (bound.parameter in given or not bound.regimes)


def demands(bound: BoundContent, given: Collection[str]) -> tuple[Node, ...]:
    """What a point must satisfy, apart from integrality, once its names are found to be right."""
    chosen = [bound.parameter] if bound.parameter and is_objective(bound, given) else []
    names = [*bound.variables, *chosen]
    if sorted(given) != sorted(names):
        why = f"; {bound.parameter} was not derived: {bound.reason}" if set(chosen) - set(given) else ""
        raise ReadError(
            f"{bound.name} takes {', '.join(names)}, but got {', '.join(given) or 'nothing'}{why}"
        )
    return (*bound.domain, *map(bound.unfold, bound.limits if chosen else ()))


def evaluate(bound: BoundContent, values: Mapping[str, Any], digits: int) -> Value:
    conditions = demands(bound, values)
    point = {name: precise.rational(value, name) for name, value in values.items()}
    for name, number in point.items():
        if bound.is_integer(name) and number.denominator != 1:
            raise ReadError(f"{bound.name} needs {name} to be an integer")
    for condition in conditions:
        if not precise.holds(condition, point):
            raise ReadError(f"{bound.name} needs {text(condition)}")
    if is_objective(bound, values):
        regime = Regime(gives=bound.target)._read(bound)
        choices = {name: _simplest(point[name]) for name in point if name == bound.parameter}
    elif (found := regime_at(bound, point)) is not None:
        regime, choices = found, choices_at(bound, found, point, digits)
    else:
        raise ReadError(f"no regime of {bound.name} holds here")
    return Value(precise.value(bound.unfold(regime.formula), point, digits), regime, choices)


def regime_at(bound: BoundContent, point: precise.Values) -> Regime | None:
    for regime in bound.regimes:
        if all(precise.holds(bound.unfold(condition), point) for condition in regime.conditions):
            return regime
    return None


def choices_at(
    bound: BoundContent, regime: Regime, point: precise.Values, digits: int = 15
) -> dict[str, Any]:
    if regime.by is not None:
        return choices_at(regime.by, regime.by.regimes[0], point, digits)
    objective = bound.objective_of(regime)
    if objective is None or not regime.candidates:
        return {}
    candidates = [bound.unfold(choice) for choice in regime.candidates[bound.parameter]]
    if candidates[1:]:
        target = bound.unfold(-objective if bound.relation == ">=" else objective)
        candidates.sort(key=lambda choice: precise.value(bound.at_choice(target, choice), point, 30))
    found = precise.exactly(candidates[0], point)
    return {
        bound.parameter: precise.value(candidates[0], point, digits) if found is None else _simplest(found)
    }


def _simplest(number: Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number
