"""Random relative errors for the float evaluator, which expose a result that rounding has made.

With them `(1 + x) - 1` at x = 1e-20 comes out near 1e-14 and not as 0, so its sign is not believed.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from symbolic.syntax.tree import Add, Call, Mul, Neg, Node, Num, Pow, Var

_JITTER = 2.0**-44


def is_integral(node: Node, integers: Collection[str]) -> bool:
    """Whether the shape of a term makes it an integer."""
    match node:
        case Num():
            return node.value.denominator == 1
        case Var(name):
            return name in integers
        case Call("floor" | "ceiling"):
            return True
        case Add() | Mul() | Neg() | Call("abs" | "min" | "max") | Pow(_, Num()):
            return all(is_integral(child, integers) for child in node.children)
    return False


class Jitter:
    """Relative errors far above those of rounding. A result that they move cannot be trusted."""

    def __init__(self, integers: Collection[str], random: np.random.Generator) -> None:
        self.integers, self.random = set(integers), random
        self._factors = 1 + _JITTER * random.uniform(-1, 1, 1 << 13)
        self._integral: dict[Node, bool] = {}
        self._start = 0

    def shake(self, node: Node, value: Any, count: int, *, always: bool = False) -> Any:
        if node not in self._integral:
            self._integral[node] = is_integral(node, self.integers)
        if len(self._factors) < 2 * count:
            self._factors = 1 + _JITTER * self.random.uniform(-1, 1, 2 * count)
        self._start = (self._start + 1237) % (len(self._factors) - count)
        factors = self._factors[self._start : self._start + count]
        if always or not self._integral[node]:
            return value * factors
        return value if isinstance(node, Num) else np.where(np.abs(value) < 2.0**52, value, value * factors)
