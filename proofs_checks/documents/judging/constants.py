"""Solve an equation for one of its numbers: (a + b)^5 has 10 a^2 b^3, whatever was typed for the 10."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import isfinite

_STEPS, _LARGEST_DENOMINATOR, _LARGEST, _PRECISION = 14, 128, 10_000, 1e-9


def constant_at_zero(gap: Callable[[Fraction], float | None]) -> str | None:
    """The LaTeX of a simple positive number at which `gap` vanishes, found by secants. It is only a guess."""
    points, values = [Fraction(1), Fraction(2)], list[float]()
    while len(values) < _STEPS and (value := gap(points[len(values)])) is not None and isfinite(value):
        values.append(value)
        if len(values) < 2:
            continue
        if values[-1] == values[-2]:
            return None
        last, before = points[-1], points[-2]
        root = last - value * (last - before) / (value - values[-2])
        if not abs(root) < _LARGEST:
            return None
        if abs(root - last) <= _PRECISION * abs(root):
            return _simple(root)
        points.append(Fraction(root).limit_denominator(10**12))
    return None


def _simple(value: float) -> str | None:
    """A fraction, or the root of one."""
    for power, written in ((1, "{}"), (2, r"\sqrt{{{}}}")):
        near = Fraction(value**power).limit_denominator(_LARGEST_DENOMINATOR)
        if value > 0 and near and abs(near - value**power) < _PRECISION * near:
            top, bottom = near.as_integer_ratio()
            return written.format(top if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}")
    return None
