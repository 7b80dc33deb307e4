"""Guesses the closed form of a float, such as 1/e or pi/4, for ties that no rational point reaches."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from symbolic.numeric.sampling.folding import negative, product
from symbolic.syntax.tree import PI, E, Node, call, lift


def _scaled(factor: Fraction, top: list[Node], bottom: list[Node]) -> Node:
    above, below = product([lift(factor.numerator), *top]), product([lift(factor.denominator), *bottom])
    return above if below is lift(1) else above / below


# How to reach a fraction from a positive number, and how to write the number from the fraction.
_PATTERNS: list[tuple[Callable[[float], float], Callable[[Fraction], Node]]] = [
    (lambda x: x / math.pi, lambda r: _scaled(r, [PI], [])),
    (lambda x: x / math.e, lambda r: _scaled(r, [E], [])),
    (lambda x: x * math.e, lambda r: _scaled(r, [], [E])),
    (lambda x: x * x, lambda r: call("sqrt", r)),
    (math.log, lambda r: call("exp", r)),
    (lambda x: math.exp(min(x, 50)), lambda r: call("log", r)),
    (lambda x: x**3, lambda r: lift(r) ** Fraction(1, 3)),
]


def recognise(value: Fraction, tolerance: float) -> Node | None:
    """An irrational constant within a relative `tolerance`, unless a simple fraction is as near."""
    if not 1e-4 < abs(value) < 1e6:
        return None
    size = abs(float(value))
    if abs(Fraction(size).limit_denominator(60) - size) <= tolerance * size:
        return None
    for undo, write in _PATTERNS:
        target = undo(size)
        near = Fraction(target).limit_denominator(24)
        if near and abs(near - target) <= tolerance * abs(target) < 1e-4:
            return write(near) if value > 0 else negative(write(near))
    return None
