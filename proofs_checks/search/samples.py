"""Floating-point values at points that satisfy the hypotheses. They steer search and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.signs import ALLOWED
from proofs_checks.search.forms import excess, is_call, is_opaque, linear_in, numerator, union
from proofs_checks.search.workspace import Workspace
from symbolic.syntax.domain import fill
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.tree import (
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    ForAll,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
)

Array = Any
_ROUNDING, _MARGIN = 2.3e-16, 64
_DRAWS, _KEPT, _MAX_TERMS = 1200, 240, 64


@cache
def _float_function(name: str) -> Callable[..., Array]:
    if name == "trigamma":
        return lambda u: import_module("scipy.special").polygamma(1, u)
    if name == "step":
        return lambda u: np.heaviside(u, 0)
    if name == "xlogx":
        return lambda u: np.where(u == 0, 0, u * np.log(u))
    if name == "xlogy":
        return lambda u, v: np.where(u == 0, 0, u * np.log(v))
    module, _, attribute = FUNCTIONS[name].floats.rpartition(".")
    function: Callable[..., Array] = getattr(import_module(module), attribute)
    return function


def _float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf


class Samples:
    """A column of values for each variable. A term gets a value and an error bound at each point."""

    def __init__(self, columns: Mapping[str, Array], count: int, errors: Mapping[str, Array] = {}) -> None:
        self.columns, self.count, self.errors = columns, count, errors
        self.barren = False
        """Whether points were sought and none was found."""
        self._known: dict[Node, tuple[Array, Array]] = {}

    def moved(self, name: str, column: Array, error: Array = 0.0) -> Samples:
        return Samples({**self.columns, name: column}, self.count, {**self.errors, name: error})

    def where(self, mask: Array) -> Samples:
        columns = {name: column[mask] for name, column in self.columns.items()}
        return Samples(columns, len(np.arange(self.count)[mask]))

    def values(self, term: Node) -> Array:
        with np.errstate(all="ignore"):
            return self._pair(term)[0] + np.zeros(self.count)

    def signs(self, term: Node) -> Array:
        """1 or -1 where the sign is clear, 0 where the value is lost in rounding, nan where there is none."""
        with np.errstate(all="ignore"):
            value, error = self._pair(term)
            clear = np.where(np.abs(value) > _MARGIN * error + 1e-280, np.sign(value), 0.0)
            return np.where(np.isfinite(value), clear, np.nan) + np.zeros(self.count)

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
                return ((signs > 0) & (1 not in ALLOWED[op])) | ((signs < 0) & (-1 not in ALLOWED[op]))
            case And(parts):
                return np.any([self.fails(part) for part in parts], axis=0)
            case Or(parts):
                return np.all([self.fails(part) for part in parts], axis=0)
        return np.zeros(self.count, bool)

    def admits(self, formula: Node) -> Array:
        """The points at which the formula seems to hold."""
        match formula:
            case Rel(op, left, right):
                if op in ("<=", ">=") and any(isinstance(n, Call) for n in formula.walk()):
                    # A tie may be an overflow or a cancellation that hides a failure.
                    exact = (self.values(left - right) == 0) & (
                        not any(is_call(n, "exp") for n in formula.walk())
                    )
                    return exact | (self.signs(left - right) == (1 if op == ">=" else -1))
                return np.isin(self.signs(left - right), list(ALLOWED[op]))
            case And(parts):
                return np.all([self.admits(part) for part in parts], axis=0)
            case Or(parts):
                return np.any([self.admits(part) for part in parts], axis=0)
        return np.ones(self.count, bool)

    def _pair(self, node: Node) -> tuple[Array, Array]:
        if node not in self._known:
            self._known[node] = self._evaluate(node)
        return self._known[node]

    def _evaluate(self, node: Node) -> tuple[Array, Array]:
        match node:
            case Num():
                value = np.float64(_float(node.value))
                return value, 0.0 if node.value.denominator == 1 and value < 2**53 else value * _ROUNDING
            case Const(name):
                return np.float64(math.pi if name == "pi" else math.e), 4 * _ROUNDING
            case Var(name) if name in self.columns:
                return self.columns[name], self.errors.get(name, 0.0)
            case Neg(operand):
                value, error = self._pair(operand)
                return -value, error
            case Add(terms):
                pairs = [self._pair(term) for term in terms]
                return sum(v for v, _ in pairs), sum(e + abs(v) * _ROUNDING for v, e in pairs)
            case Mul(factors):
                value, error = self._pair(factors[0])
                for other, its in map(self._pair, factors[1:]):
                    value, error = value * other, error * (abs(other) + its) + its * abs(value)
                return value, error + abs(value) * _ROUNDING + 1e-300
            case Div():
                return self._through(lambda top, bottom: top / np.where(bottom == 0, np.nan, bottom), node)
            case Pow():
                return self._through(np.power, node)
            case Call(name, args) if FUNCTIONS[name].means:
                return self._pair(fill(FUNCTIONS[name].means, *args))
            case Call(name):
                return self._through(_float_function(name), node)
            case Big() if not is_opaque(node):
                return self._accumulate(node)
        return np.float64(np.nan), 0.0

    def _through(self, function: Callable[..., Array], node: Node) -> tuple[Array, Array]:
        pairs = [self._pair(child) for child in node.children]
        arguments = [value for value, _ in pairs]
        value = function(*arguments)
        error = 4 * abs(value) * _ROUNDING + 1e-300
        for place, (argument, its) in enumerate(pairs):
            if np.any(its):
                below = abs(function(*arguments[:place], argument - its, *arguments[place + 1 :]) - value)
                above = abs(function(*arguments[:place], argument + its, *arguments[place + 1 :]) - value)
                error = error + np.fmax(below, above)
        return value, error

    def _accumulate(self, big: Big) -> tuple[Array, Array]:
        """All terms at once, along a new first axis."""
        low, high = self._pair(big.low)[0], self._pair(big.high)[0]
        shape = np.broadcast_shapes((self.count,), *(np.shape(c) for c in self.columns.values()))
        if len(shape) > 2:
            return np.float64(np.nan), 0.0
        index = low + np.arange(_MAX_TERMS).reshape(-1, *[1] * len(shape)) + np.zeros(shape)
        value, error = self.moved(big.index, index)._pair(big.body)
        used = index <= high
        if big.kind == "Sum":
            result = np.where(used, value, 0).sum(axis=0)
            error = np.where(used, error + abs(value) * 8 * _ROUNDING, 0).sum(axis=0)
        else:
            result = np.where(used, value, 1).prod(axis=0)
            error = abs(result) * np.where(used, error / abs(value) + _ROUNDING, 0).sum(axis=0)
        return np.where(high - low < _MAX_TERMS, result, np.nan), error


def _column(random: Any, low: Array, high: Array, integer: bool) -> Array:
    """Values between limits, either of which may be infinite: at all scales, and near both ends."""
    kind = random.random(_DRAWS)
    scale = np.where(kind < 0.6, 10 ** random.uniform(-1, 1, _DRAWS), 10 ** random.uniform(-3, 3, _DRAWS))
    if integer:
        low, high = np.ceil(low - 1e-9), np.floor(high + 1e-9)
        scale = np.floor(np.where(kind < 0.9, 50 ** random.random(_DRAWS) - 1, scale))
    share = np.where(kind < 0.6, random.random(_DRAWS), 10 ** random.uniform(-3, 0, _DRAWS))
    flip = random.random(_DRAWS) < 0.5
    between = low + (high - low) * np.where(flip, share, 1 - share)
    around_zero = np.where(flip, scale, -scale)
    beyond = np.where(np.isfinite(low), low + scale, np.where(np.isfinite(high), high - scale, around_zero))
    column = np.where(np.isfinite(low) & np.isfinite(high), between, beyond)
    if integer:
        return np.round(column)
    ordinary = (random.random(_DRAWS) < 0.25) & (low < around_zero) & (around_zero < high)
    return np.where(ordinary, around_zero, column)


def _limits(name: str, hypotheses: tuple[Node, ...], drawn: Samples) -> tuple[Array, Array]:
    low, high = np.full(_DRAWS, -np.inf), np.full(_DRAWS, np.inf)
    for hypothesis in hypotheses:
        if not isinstance(hypothesis, Rel) or hypothesis.op == "!=":
            continue
        if hypothesis.free - drawn.columns.keys() != {name}:
            continue
        form = excess(hypothesis)
        if line := linear_in(form, Var(name)):
            slope = drawn.values(line[0].node)
            root = -drawn.values(line[1].node) / slope
            both = hypothesis.op == "="
            low = np.where((slope > 0) | both, np.fmax(low, root), low)
            high = np.where((slope < 0) | both, np.fmin(high, root), high)
    return low, high


@lru_cache(maxsize=256)
def _draw(hypotheses: tuple[Node, ...], names: tuple[str, ...], integers: frozenset[str]) -> Samples:
    def solved_for(name: str) -> bool:
        equations = (h for h in hypotheses if isinstance(h, Rel) and h.op == "=")
        return any(linear_in(numerator(excess(equation)), Var(name)) for equation in equations)

    def bounded_alone(name: str) -> int:
        return sum(h.free == {name} for h in hypotheses)

    random = np.random.default_rng(1)
    found: list[Samples] = []
    order = sorted(names, key=lambda name: (solved_for(name), name not in integers, -bounded_alone(name)))
    with np.errstate(all="ignore"):
        while len(found) < 4 and sum(part.count for part in found) < _KEPT // 4:
            drawn = Samples({}, _DRAWS)
            for name in order:
                column = _column(random, *_limits(name, hypotheses, drawn), name in integers)
                drawn = Samples({**drawn.columns, name: column}, _DRAWS)
            admitted = np.all([np.ones(_DRAWS, bool), *map(drawn.admits, hypotheses)], axis=0)
            found.append(drawn.where(np.flatnonzero(admitted)[:_KEPT]))
            order = list(random.permutation(order))
    columns = {name: np.concatenate([part.columns[name] for part in found]) for name in names}
    result = Samples(columns, sum(part.count for part in found))
    result.barren = not result.count
    return result


def samples(space: Workspace, *terms: Node) -> Samples:
    """Points for the variables of `terms` and of the hypotheses tied to them; none if families matter."""
    names = frozenset[str]().union(*(term.free for term in terms))
    usable = [h for h in space.hypotheses if not isinstance(h, ForAll)]
    while more := [h for h in usable if h.free & names and not h.free <= names]:
        names = names.union(*(h.free for h in more))
    related = union([[h for h in usable if h.free & names]])
    if any(map(is_opaque, (*terms, *related))):
        return Samples(dict.fromkeys(names, np.zeros(0)), 0)
    return _draw(related, tuple(sorted(names)), space.context.integers & names)


def value_of(term: Node) -> float:
    """The approximate value of a term with no variables."""
    return float(Samples({}, 1).values(normal(term).node)[0])
