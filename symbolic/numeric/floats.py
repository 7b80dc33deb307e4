"""Terms and formulas over arrays of floats. This only suggests points: it decides nothing.

`evaluate_floats(log(x), {"x": [1, 0]})` is `[0, nan]`: a term is NaN exactly where it has no value.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np

from symbolic.numeric.jitter import Jitter
from symbolic.syntax.domain import fill
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.statement import unfold
from symbolic.syntax.tree import (
    ZERO,
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
)

Array: TypeAlias = Any
"""A NumPy array, or a NumPy scalar that stands for a constant one."""

_COMPARE = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq,
    "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip
_MEMBER = re.compile(r"\[-?\d+(, ?-?\d+)*\]$")
"""How the name of a member of a family ends."""
_TINY = 1e-300
_NAN = np.float64(np.nan)
_UNBOUNDED_INSTANCES = 32
_USUAL_BODY = 40


def divide(top: Array, bottom: Array) -> Array:
    return np.where(bottom == 0, np.nan, top / bottom)


def power(base: Array, exponent: Array) -> Array:
    missing = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
    return np.where(missing, np.nan, np.power(base, exponent))


@lru_cache(maxsize=1 << 12)
def _domain(call: Call) -> Node:
    return fill(FUNCTIONS[call.name].domain, *call.args)


class Floats:
    """Values at `count` points: NaN where there is none, or where a sum has over `terms` terms in all.

    Use it under `np.errstate(all="ignore")`.
    """

    def __init__(
        self, variables: Mapping[str, Array], count: int, terms: int, jitter: Jitter | None = None
    ) -> None:
        self.variables, self.count, self.terms, self.jitter = variables, count, terms, jitter
        self._known: dict[Node, Array] = {}
        self._logarithms: dict[Node, tuple[Array, Array]] = {}
        self._spreads: dict[Node, tuple[Floats, Array, Array]] = {}

    def value(self, node: Node) -> Array:
        found = self._known.get(node)
        if found is None:
            found = self._compute(node)
            if self.jitter and not isinstance(node, Neg):
                found = self.jitter.shake(node, found, self.count)
            self._known[node] = found
        return found

    def full(self, node: Node) -> Array:
        value = self.value(node)
        return value if np.ndim(value) else np.full(self.count, value)

    def _compute(self, node: Node) -> Array:
        value = self.value
        match node:
            case Mul():
                return reduce(operator.mul, map(value, node.factors))
            case Add():
                return reduce(operator.add, map(value, node.terms))
            case Neg():
                return -value(node.operand)
            case Var():
                return self.variables.get(node.name, _NAN)
            case Indexed():
                return self._member(node)
            case Num():
                return np.float64(float(Decimal(node.digits)))
            case Div():
                return divide(value(node.numerator), value(node.denominator))
            case Pow(base, Num("2")):
                return np.square(value(base))
            case Pow():
                return power(value(node.base), value(node.exponent))
            case Call("log", (inner,)):
                direct = self._call(node)
                if isinstance(inner, Var) or np.isfinite(direct).all():
                    return direct
                sign, size = self._logarithmic(inner)
                return np.where(np.isfinite(direct), direct, np.where(sign > 0, size, np.nan))
            case Call():
                return self._call(node)
            case Const():
                return np.float64(np.pi if node.name == "pi" else np.e)
            case Big():
                inner_points, counts, _ = self.spread(node)
                combine = np.add if node.kind == "Sum" else np.multiply
                return fold(combine, inner_points.full(node.body), counts, combine.identity)
        raise TypeError(f"not a term: {node!r}")

    def _call(self, node: Call) -> Array:
        entry = FUNCTIONS[node.name]
        if entry.floats is None or len(node.args) > entry.arity:
            return self.value(unfold(node))
        found = entry.floats(*map(self.value, node.args))
        return np.where(self.holds(_domain(node)), found, np.nan) if entry.domain else found

    def _member(self, node: Indexed) -> Array:
        found, indices = np.full(self.count, np.nan), [self.value(index) for index in node.indices]
        for name, column in self.variables.items():
            if name.rpartition("[")[0] == node.name and _MEMBER.search(name):
                at = map(int, name[len(node.name) + 1 : -1].split(","))
                np.copyto(found, column, where=reduce(operator.and_, map(operator.eq, indices, at)))
        return found

    def holds(self, formula: Node) -> Array:
        """Where a formula without a quantifier is true of the floats as they stand."""
        if isinstance(formula, Rel):
            return _COMPARE[formula.op](self.value(formula.left), self.value(formula.right))
        return reduce(
            operator.and_ if isinstance(formula, And) else operator.or_, map(self.holds, formula.children)
        )

    def spread(self, binder: Big | ForAll) -> tuple[Floats, Array, Array]:
        """A point for each value of the index at each point, how many each has, and whose each is.

        The count is -1 for a point that is skipped.
        """
        if binder not in self._spreads:
            self._spreads[binder] = self._spread(binder)
        return self._spreads[binder]

    def _spread(self, binder: Big | ForAll) -> tuple[Floats, Array, Array]:
        low: Array = self.full(binder.low)
        high = low + _UNBOUNDED_INSTANCES if binder.high is None else self.full(binder.high)
        whole = (np.abs(low - np.round(low)) < 1e-9) & (np.abs(high - np.round(high)) < 1e-9)
        whole &= np.abs(low) < 2.0**52
        most = self.terms * min(1, _USUAL_BODY / binder.body.size)
        wanted = np.where(whole, np.clip(np.round(high - low) + 1, 0, most + 1), most + 1)
        order = np.argsort(wanted, kind="stable")
        counts = np.full(self.count, -1)
        taken = order[np.cumsum(wanted[order]) <= most]
        counts[taken] = wanted[taken]
        sizes = np.maximum(counts, 0)
        owner = np.repeat(np.arange(self.count), sizes)
        free = binder.body.free - {binder.index}
        names = [name for name in self.variables if name in free or name.rpartition("[")[0] in free]
        variables = {name: np.broadcast_to(self.variables[name], self.count)[owner] for name in names}
        first = low + 0.5 - (np.cumsum(sizes) - sizes)
        variables[binder.index] = np.floor(first[owner]) + np.arange(len(owner))
        if self.jitter:
            self.jitter.integers.add(binder.index)
        return Floats(variables, len(owner), self.terms, self.jitter), counts, owner

    def _logarithmic(self, node: Node) -> tuple[Array, Array]:
        """The sign of a term and the logarithm of its size, which seldom overflows."""
        if node not in self._logarithms:
            direct = self.value(node)
            sign, size = np.sign(direct), np.log(np.abs(direct))
            lost = ~(np.abs(size) < 650)
            if lost.any() and (found := self._from_logarithms(node)):
                large = (
                    self.jitter.shake(node, found[1], self.count, always=True) if self.jitter else found[1]
                )
                sign, size = np.where(lost, found[0], sign), np.where(lost, large, size)
            self._logarithms[node] = sign, size
        return self._logarithms[node]

    def _from_logarithms(self, node: Node) -> tuple[Array, Array] | None:
        inner, value = self._logarithmic, self.value
        match node:
            case Mul(factors):
                signs, sizes = zip(*map(inner, factors), strict=True)
                return reduce(operator.mul, signs), sum(sizes)
            case Add(terms):
                largest: Array = reduce(np.maximum, [inner(term)[1] for term in terms], -1e300)
                share = sum(sign * np.exp(size - largest) for sign, size in map(inner, terms))
                return np.sign(share), largest + np.log(np.abs(share))
            case Neg(operand):
                return -inner(operand)[0], inner(operand)[1]
            case Div(top, bottom):
                return divide(inner(top)[0], inner(bottom)[0]), inner(top)[1] - inner(bottom)[1]
            case Pow(base, exponent):
                return power(inner(base)[0], value(exponent)), value(exponent) * inner(base)[1]
            case Call("sqrt", (operand,)):
                return np.sqrt(inner(operand)[0]), inner(operand)[1] / 2
            case Call(name, args) if log_size := FUNCTIONS[name].log_size:
                size = log_size(*map(value, args))
                return 1.0 - (size == -np.inf), size
        return None

    def _gap(self, left: Node, right: Node, relative: Array) -> Array:
        gap = self.value(left) - self.value(right)
        terms = [left, right]
        if ZERO in terms:
            terms = [term for side in terms for term in (side.terms if isinstance(side, Add) else [side])]
        size = reduce(operator.add, [np.abs(self.value(term)) for term in terms], _TINY)
        gap = gap / (size if relative is True else np.where(relative, size, 1.0))
        if not (left.children or right.children) or np.isfinite(gap).all():
            return gap
        (sign, logarithm), (other_sign, other) = self._logarithmic(left), self._logarithmic(right)
        share = np.where(
            sign == other_sign, sign * np.tanh((logarithm - other) / 2), np.sign(sign - other_sign)
        )
        return np.where(np.isfinite(gap), gap, np.where(np.isnan(logarithm - other), np.nan, share))

    def margin(self, formula: Node, relative: Array = True) -> Array:
        """By how much a formula holds: negative where it fails, and about 0 at a tie.

        Where `relative`, this is a share of the size of the terms compared.
        """
        match formula:
            case Rel(op, left, right):
                gap = self._gap(left, right, relative)
                if op in ("=", "!="):
                    gap = np.abs(gap)
                if op in ("<", "<=", "="):
                    gap = -gap
                return gap - _TINY if op in ("<", ">", "!=") else gap
            case And(parts):
                return reduce(np.minimum, [self.margin(part, relative) for part in parts], np.float64(np.inf))
            case Or(parts):
                return reduce(np.fmax, [self.margin(part, relative) for part in parts])
            case ForAll():
                inner_points, counts, _ = self.spread(formula)
                margins = np.broadcast_to(inner_points.margin(formula.body), inner_points.count)
                return fold(np.minimum, margins, counts, 1.0)
        raise TypeError(f"not a formula: {formula!r}")


def fold(combine: np.ufunc, values: Array, counts: Array, empty: float) -> Array:
    """Combine the values of a `spread` into one for each of the outer points."""
    result = np.where(counts < 0, np.nan, float(empty))
    filled = counts > 0
    if len(values):
        result[filled] = combine.reduceat(values, np.cumsum(counts[filled]) - counts[filled])
    return result


def evaluate_floats(term: Node, point: Mapping[str, Array]) -> Array:
    """The values of a term over arrays that broadcast together: NaN where it has none."""
    missing = sorted(term.free - point.keys())
    if missing:
        raise ValueError(f"the point has no value for {', '.join(missing)}")
    arrays = np.broadcast_arrays(*(np.asarray(value, dtype=float) for value in point.values()))
    shape = arrays[0].shape if arrays else ()
    variables = {name: array.ravel() for name, array in zip(point, arrays, strict=True)}
    with np.errstate(all="ignore"):
        return Floats(variables, int(np.prod(shape)), 10**7).full(unfold(term)).reshape(shape)
