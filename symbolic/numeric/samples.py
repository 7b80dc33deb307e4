"""Floats at a set of points, each with a bound on its rounding error, so that a sign can be believed.

At x = 1e-20 the term `(1 + x) - 1 - x` has the float value -1e-20, but `signs` gives 0 for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from symbolic.numeric.exact import SIGNS
from symbolic.numeric.floats import Array, Floats, divide, fold, power
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.statement import unfold
from symbolic.syntax.tree import (
    Add,
    And,
    Big,
    Call,
    Div,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
)

ROUNDING = 2.3e-16
_MARGIN, _UNDERFLOW = 64, 1e-300
_TERMS_A_POINT = 64


def rounding_of(column: Array) -> Array:
    """By how much the result of one operation may be off."""
    return 4 * abs(column) * ROUNDING + _UNDERFLOW


class Samples:
    """A column of values for each variable, and for each member of a family under a name such as "p[2]".

    `errors` says by how much a column may be off.
    """

    def __init__(self, columns: Mapping[str, Array], count: int, errors: Mapping[str, Array] = {}) -> None:
        self.columns, self.count, self.errors = columns, count, errors
        self.barren = False
        """Whether points were sought and none was found."""
        self._floats = Floats(columns, count, _TERMS_A_POINT * max(count, 16))
        self._known: dict[Node, Array] = {}
        self._signs: dict[Node, Array] = {}

    def moved(self, name: str, column: Array, error: Array = 0.0) -> Samples:
        return Samples({**self.columns, name: column}, self.count, {**self.errors, name: error})

    def where(self, mask: Array) -> Samples:
        columns = {name: column[mask] for name, column in self.columns.items()}
        errors = {name: np.broadcast_to(error, self.count)[mask] for name, error in self.errors.items()}
        return Samples(columns, len(np.arange(self.count)[mask]), errors)

    def values(self, term: Node) -> Array:
        with np.errstate(all="ignore"):
            return self._floats.value(term) + np.zeros(self.count)

    def error(self, term: Node) -> Array:
        """By how much `values` may be off."""
        with np.errstate(all="ignore"):
            return self._error(term) + np.zeros(self.count)

    def signs(self, term: Node) -> Array:
        """1 or -1 where the sign is clear, 0 where the value is lost in rounding, nan where there is none."""
        if term not in self._signs:
            with np.errstate(all="ignore"):
                value = self._floats.value(term)
                is_clear = np.abs(value) > _MARGIN * self._error(term) + 1e-280
                self._signs[term] = np.sign(value) * is_clear + 0 * value
        return self._signs[term] + np.zeros(self.count)

    def sign(self, term: Node) -> int | None:
        """1 or -1 if no point has the other sign, 0 if no point has either, and None if both occur."""
        signs = self.signs(term)
        above, below = bool((signs > 0).any()), bool((signs < 0).any())
        return None if above and below else above - below

    def fails(self, formula: Node) -> Array:
        """The points at which the formula is clearly false."""
        match formula:
            case Rel(op, left, right):
                signs = self.signs(left - right)
                return ((signs > 0) & (1 not in SIGNS[op])) | ((signs < 0) & (-1 not in SIGNS[op]))
            case And(parts):
                return np.any([self.fails(part) for part in parts], axis=0)
            case Or(parts):
                return np.all([self.fails(part) for part in parts], axis=0)
        return np.zeros(self.count, bool)

    def admits(self, formula: Node) -> Array:
        """The points at which the formula seems to hold."""
        match formula:
            case Rel(op, left, right):
                signs = self.signs(left - right)
                called = {node.name for node in formula.walk() if isinstance(node, Call)}
                if op in ("<=", ">=") and called:
                    # A tie may be an overflow or a cancellation that hides a failure.
                    exact = (self.values(left - right) == 0) & ("exp" not in called)
                    return exact | (signs == (1 if op == ">=" else -1))
                return (signs == SIGNS[op][0]) | (signs == SIGNS[op][-1])
            case And(parts):
                return self.admits_all(parts)
            case Or(parts):
                return np.any([self.admits(part) for part in parts], axis=0)
        return np.ones(self.count, bool)

    def admits_all(self, formulas: Iterable[Node]) -> Array:
        return np.all([np.ones(self.count, bool), *map(self.admits, formulas)], axis=0)

    def _error(self, node: Node) -> Array:
        found = self._known.get(node)
        if found is None:
            found = self._known[node] = self._propagate(node)
        return found

    def _propagate(self, node: Node) -> Array:
        value, error = self._floats.value, self._error
        match node:
            case Num():
                return 0.0 if node.value.denominator == 1 and node.value < 2**53 else value(node) * ROUNDING
            case Var(name):
                return self.errors.get(name, 0.0)
            case Neg(operand):
                return error(operand)
            case Add(terms):
                return sum(error(term) + abs(value(term)) * ROUNDING for term in terms)
            case Mul((first, *others)):
                size, total = abs(value(first)), error(first)
                for other in others:
                    own, its = abs(value(other)), error(other)
                    size, total = size * own, total * (own + its) + its * size
                return total + size * ROUNDING + _UNDERFLOW
            case Div():
                return self._through(divide, node)
            case Pow():
                return self._through(power, node)
            case Call(name, args) if (function := FUNCTIONS[name].floats) and len(args) == FUNCTIONS[
                name
            ].arity:
                return self._through(function, node)
            case Call():
                return error(unfold(node))
            case Big():
                return self._accumulated(node)
        return 4 * abs(value(node)) * ROUNDING

    def _through(self, function: Callable[..., Array], node: Node) -> Array:
        """By how much the value moves when each argument moves by its own error."""
        arguments, value = [self._floats.value(child) for child in node.children], self._floats.value(node)
        error = rounding_of(value)
        if isinstance(node, Call) and node.name != "exp" and FUNCTIONS[node.name].log_size:
            # SciPy goes through logarithms of about this size, and their rounding becomes relative.
            error = error * (1 + sum(abs(argument) for argument in arguments))
        for place, argument in enumerate(arguments):
            its = self._error(node.children[place])
            if np.any(its):
                below = abs(function(*arguments[:place], argument - its, *arguments[place + 1 :]) - value)
                above = abs(function(*arguments[:place], argument + its, *arguments[place + 1 :]) - value)
                error = error + np.fmax(below, above)
        return error

    def _accumulated(self, big: Big) -> Array:
        floats, counts, owners = self._floats.spread(big)
        errors = {name: np.broadcast_to(e, self.count)[owners] for name, e in self.errors.items()}
        inner = Samples(floats.variables, floats.count, errors | {big.index: 0.0})
        inner._floats = floats
        size, error = abs(floats.full(big.body)), inner._error(big.body)
        if big.kind == "Sum":
            return fold(np.add, error + 8 * size * ROUNDING, counts, 0)
        return abs(self._floats.value(big)) * fold(np.add, error / size + ROUNDING, counts, 0)
