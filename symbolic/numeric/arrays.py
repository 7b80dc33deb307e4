"""A tree over NumPy arrays. Floats do the bulk, and exact arithmetic redoes what they may get wrong."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, reduce
from importlib import import_module
from typing import Any

import numpy as np

from symbolic.numeric import exact
from symbolic.syntax.errors import ReadError
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.tree import ONE, Add, And, Call, Const, Div, Mul, Neg, Node, Num, Or, Pow, Rel, Var

_TIE, _CANCELLED, _TINY = 1e-9, 1e-3, 1e-290
# Functions whose floats lose digits near a zero or a pole, or for large arguments, are left out.
_WELL_CONDITIONED = ("exp", "log", "sqrt", "tanh", "sinh", "cosh", "atan", "asinh", "abs", "min", "max")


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
        return exact.rational(self._given[name][place], name)

    def evaluate(self, node: Node, where: Any = True) -> Any:
        """A flat array of the values of a term, or nan, or of the truth of a formula, or False."""
        is_formula = isinstance(node, Rel | And | Or)
        run = _Floats(self.floats, self.size)
        with np.errstate(all="ignore"):
            found = np.where(where, np.broadcast_to(run.of(node), self.size), False if is_formula else np.nan)
        names = sorted(node.free)

        @cache
        def redone(*given: Any) -> Any:
            point = {name: exact.rational(entry, name) for name, entry in zip(names, given, strict=True)}
            try:
                return exact.holds(node, point) if is_formula else float(exact.value(node, point, 17))
            except exact.NoValueError:
                return False if is_formula else np.nan

        for place in np.flatnonzero(run.doubtful & where):
            found[place] = redone(*(self._given[name][place] for name in names))
        return found


def _floats(array: Any, name: str) -> Any:
    if array.dtype.kind in "iu" or array.dtype == np.float64:
        if not np.isfinite(array).all():
            raise ReadError(f"{name} must be finite everywhere")
        return array.astype(float)
    convert = cache(lambda entry: _nearest(exact.rational(entry, name)))
    return np.array([convert(entry) for entry in array], dtype=float)


def _nearest(number: Fraction) -> float:
    """nan, which sends the point to exact arithmetic, if no float is near."""
    return float(number) if number == 0 or 10**-300 < abs(number) < 10**300 else np.nan


class _Floats:
    def __init__(self, point: Mapping[str, Any], size: int) -> None:
        self.point, self.doubtful = point, np.zeros(size, dtype=bool)

    def of(self, node: Node) -> Any:
        found = self.rough(node)
        if not isinstance(node, Rel | And | Or):
            self.doubtful |= ~np.isfinite(found)
            if not isinstance(node, Num):
                self.doubtful |= np.abs(found) < _TINY
        return found

    def rough(self, node: Node) -> Any:
        match node:
            case Num():
                return np.float64(_nearest(node.value))
            case Const(constant):
                return np.float64(np.e if constant == "e" else np.pi)
            case Var(name):
                return self.point[name]
            case Call("log", (Add((first, *rest)),)) if first is ONE:
                inner = self.of(Add(tuple(rest)))
                self.doubtful |= inner < _CANCELLED - 1
                return np.log1p(inner)
            case Add(terms):
                values = [self.of(term) for term in terms]
                total = sum(values)
                self.doubtful |= np.abs(total) < _CANCELLED * sum(map(np.abs, values))
                return total
            case Neg(operand):
                return -self.of(operand)
            case Mul(factors):
                return reduce(operator.mul, map(self.of, factors))
            case Div(top, bottom):
                return self.of(top) / self.of(bottom)
            case Pow(base, exponent):
                return self.of(base) ** self.of(exponent)
            case Call("floor" | "ceiling" as name, (operand,)):
                inner = self.of(operand)
                self.doubtful |= np.abs(inner - np.rint(inner)) <= _TIE * np.abs(inner)
                return np.floor(inner) if name == "floor" else np.ceil(inner)
            case Call(name, args) if name in _WELL_CONDITIONED:
                module, _, function = FUNCTIONS[name].floats.rpartition(".")
                found = getattr(import_module(module), function)(*map(self.of, args))
                if name == "log":
                    self.doubtful |= np.abs(found) < _CANCELLED
                return found
            case Rel(op, left, right):
                a, b = self.of(left), self.of(right)
                self.doubtful |= np.abs(a - b) <= _TIE * (np.abs(a) + np.abs(b))
                return exact.COMPARE[op](a, b)
            case And(parts) | Or(parts):
                return reduce(np.logical_and if isinstance(node, And) else np.logical_or, map(self.of, parts))
        self.doubtful[:] = True
        return np.float64(np.nan)
