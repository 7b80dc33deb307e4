"""A tree over NumPy arrays. Floats do the bulk, and exact arithmetic redoes what they may get wrong."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from symbolic.numeric import precise
from symbolic.numeric.samples import ROUNDING, Samples
from symbolic.syntax.errors import ReadError
from symbolic.syntax.statement import unfold
from symbolic.syntax.tree import And, Formula, Node, Or, Rel

_TOLERANCE = 2e-12


class Grid:
    """Points, as one array for each name. Entries are numbers or text such as "1/3", and are read exactly."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        try:
            given = np.broadcast_arrays(*(np.asarray(array) for array in arrays.values()))
        except ValueError as error:
            raise ReadError(f"the arrays {', '.join(arrays)} do not broadcast together: {error}") from None
        self.shape: tuple[int, ...] = given[0].shape if given else ()
        self.size = int(np.prod(self.shape))
        self._given = {name: array.ravel() for name, array in zip(arrays, given, strict=True)}
        self.floats = {name: _floats(array, name) for name, array in self._given.items()}

    def is_native(self, name: str) -> bool:
        """Whether the entries are machine numbers, not text or fractions."""
        return bool(self._given[name].dtype.kind in "iuf")

    def number(self, name: str, place: int) -> Fraction:
        return precise.rational(self._given[name][place], name)

    def evaluate(self, node: Node, where: Any = True) -> Any:
        """A flat array of the values of a term, or nan, or of the truth of a formula, or False."""
        is_formula = isinstance(node, Formula)
        errors = {name: ROUNDING * np.abs(column) for name, column in self.floats.items()}
        rough, certain = _in_floats(unfold(node), Samples(self.floats, self.size, errors))
        found = np.where(where, rough, False if is_formula else np.nan)
        names = sorted(node.free)

        @cache
        def redone(*given: Any) -> Any:
            point = {name: precise.rational(entry, name) for name, entry in zip(names, given, strict=True)}
            try:
                return precise.holds(node, point) if is_formula else float(precise.value(node, point, 17))
            except precise.NoValueError:
                return False if is_formula else np.nan

        for place in np.flatnonzero(~certain & where):
            found[place] = redone(*(self._given[name][place] for name in names))
        return found


def _floats(array: Any, name: str) -> Any:
    if array.dtype.kind in "iu" or array.dtype == np.float64:
        if not np.isfinite(array).all():
            raise ReadError(f"{name} must be finite everywhere")
        return array.astype(float)
    convert = cache(lambda entry: _nearest(precise.rational(entry, name)))
    return np.array([convert(entry) for entry in array], dtype=float)


def _nearest(number: Fraction) -> float:
    """nan, which sends the point to exact arithmetic, if no float is near."""
    return float(number) if number == 0 or 10**-300 < abs(number) < 10**300 else np.nan


def _in_floats(node: Node, points: Samples) -> tuple[Any, Any]:
    """The values or truth values, and where they can be believed."""
    if isinstance(node, Rel):
        return ~points.fails(node), np.abs(points.signs(node.left - node.right)) == 1
    if isinstance(node, And | Or):
        truths, certain = zip(*(_in_floats(part, points) for part in node.parts), strict=True)
        return (np.all if isinstance(node, And) else np.any)(truths, axis=0), np.all(certain, axis=0)
    if isinstance(node, Formula):
        return np.zeros(points.count, bool), np.zeros(points.count, bool)
    values = points.values(node)
    return values, np.isfinite(values) & (points.error(node) <= _TOLERANCE * np.abs(values))
