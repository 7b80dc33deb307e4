"""A bound over NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from symbolic.bounds.values import demands, is_objective
from symbolic.content.bounds import BoundContent, Regime
from symbolic.numeric.arrays import Grid
from symbolic.syntax.domain import integral
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Node, Var


def _all_hold(grid: Grid, conditions: Iterable[Node], where: Any) -> Any:
    for condition in conditions:
        where = grid.evaluate(condition, where)
    return where


def regimes_on(
    bound: BoundContent, grid: Grid, where: Any, derived: Mapping[str, Node]
) -> Iterator[tuple[Regime, Any]]:
    """Each regime, with the mask of the points of `where` at which it is the first to hold.

    `derived` gives the variables that the grid lacks, in those that it has.
    """
    for regime in bound.regimes:
        mask = _all_hold(grid, (substitute(bound.unfold(c), derived) for c in regime.conditions), where)
        where = where & ~mask
        yield regime, mask


def whole(grid: Grid, name: str) -> Any:
    """Where a variable is an integer."""
    floats = grid.floats[name]
    return floats == np.rint(floats) if grid.is_native(name) else grid.evaluate(integral(Var(name)))


def values(bound: BoundContent, arrays: Mapping[str, Any]) -> Any:
    conditions = demands(bound, arrays)
    grid = Grid(arrays)
    inside = np.ones(grid.size, dtype=bool)
    for name in arrays:
        if bound.is_integer(name):
            inside &= whole(grid, name)
    inside = _all_hold(grid, conditions, inside)
    if bound.target is not None and is_objective(bound, arrays):
        return grid.evaluate(bound.unfold(bound.target), inside).reshape(grid.shape)
    found = np.full(grid.size, np.nan)
    for regime, mask in regimes_on(bound, grid, inside, {}):
        found[mask] = grid.evaluate(bound.unfold(regime.formula), mask)[mask]
    return found.reshape(grid.shape)
