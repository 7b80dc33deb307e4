"""The functions of the language over arrays of floats, NaN outside their domains, without SciPy."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from symbolic.syntax.functions import FUNCTIONS

Array: TypeAlias = Any
"""A NumPy array, or a NumPy scalar that stands for a constant one."""

_FACTORIALS = np.array([float(math.factorial(n)) for n in range(171)])
_SHIFT = 12
"""From here on the asymptotic series are as accurate as floats."""


def divide(top: Array, bottom: Array) -> Array:
    return np.where(bottom == 0, np.nan, top / bottom)


def power(base: Array, exponent: Array) -> Array:
    missing = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
    return np.where(missing, np.nan, np.power(base, exponent))


def _positive(u: Array) -> Array:
    return np.where(u > 0, u, np.nan)


def _log(u: Array) -> Array:
    return np.log(_positive(u))


def loggamma(u: Array) -> Array:
    u = _positive(u)
    small = u < _SHIFT
    rising = u
    for k in range(1, _SHIFT):
        rising = rising * (u + k)
    z = np.where(small, u + _SHIFT, u)
    series = np.polyval([-691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12], z**-2) / z
    value = (z - 0.5) * np.log(z) - z + math.log(2 * math.pi) / 2 + series
    return np.where((u == 1) | (u == 2), 0.0, value - np.log(np.where(small, rising, 1.0)))


def _gamma(u: Array) -> Array:
    whole = u == np.floor(u)
    listed = whole & (u >= 1) & (u <= len(_FACTORIALS))
    value = _FACTORIALS[np.where(listed, u - 1, 0).astype(int)]
    if np.all(listed):
        return value
    size = np.exp(loggamma(np.where(u > 0, u, 1 - u)))
    reflected = np.where(whole, np.nan, np.pi / (np.sin(np.pi * u) * size))
    return np.where(listed, value, np.where(u > 0, size, reflected))


def _digamma(u: Array) -> Array:
    z = _positive(u) + _SHIFT
    series = np.polyval([1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12, 0], z**-2)
    return np.log(z) - 0.5 / z - series - sum(1 / (u + k) for k in range(_SHIFT))


def _trigamma(u: Array) -> Array:
    z = _positive(u) + _SHIFT
    series = np.polyval([-691 / 2730, 5 / 66, -1 / 30, 1 / 42, -1 / 30, 1 / 6, 1], z**-2) / z
    return series + 0.5 / z**2 + sum((u + k) ** -2 for k in range(_SHIFT))


def _binomial(u: Array, v: Array) -> Array:
    whole = v == np.floor(v)
    integers = whole & (u == np.floor(u))
    flipped = whole & (u < 0)
    top = np.where(flipped, v - u - 1, u)
    rest = top - v + 1
    # Past the top of a real u, 1/gamma(rest) comes from the reflection formula.
    beyond = whole & (rest <= 0)
    last = loggamma(np.where(beyond, 1 - rest, rest))
    value = np.exp(loggamma(top + 1) - loggamma(v + 1) + np.where(beyond, last, -last))
    value = value * np.where(beyond, np.where(integers, 0.0, np.sin(np.pi * rest) / np.pi), 1.0)
    value = np.where(integers, np.round(value), value) * np.where(flipped & (v % 2 == 1), -1, 1)
    # The logarithms cancel when u is far larger than v.
    value = np.where(whole & (top > 1e6) & (v < 40), _falling(u, v), value) if np.any(top > 1e6) else value
    return np.where(whole & (v <= 0) & ~np.isnan(u), 1.0 * (v == 0), value)


def _falling(u: Array, v: Array) -> Array:
    return math.prod(np.where(k < v, (u - k) / (k + 1), 1.0) for k in range(40))


def _xlogy(u: Array, v: Array) -> Array:
    return np.where((u == 0) & ~np.isnan(v), 0.0, u * _log(v))


def _each(function: Callable[[float], float]) -> Callable[[Array], Array]:
    each = np.frompyfunc(function, 1, 1)
    return lambda u: np.asarray(each(u), dtype=float)


FLOATS: dict[str, Callable[..., Array]] = {
    **{
        name: getattr(np, entry.floats.removeprefix("numpy."))
        for name, entry in FUNCTIONS.items()
        if entry.floats.startswith("numpy.")
    },
    "log": _log,
    "atanh": lambda u: np.arctanh(np.where(np.abs(u) < 1, u, np.nan)),
    "erf": _each(math.erf),
    "erfc": _each(math.erfc),
    "gamma": _gamma,
    "factorial": lambda u: _gamma(u + 1),
    "loggamma": loggamma,
    "digamma": _digamma,
    "trigamma": _trigamma,
    "binomial": _binomial,
    "xlogx": lambda u: _xlogy(u, u),
    "xlogy": _xlogy,
    "step": lambda u: np.heaviside(u, 0),
}
