"""Sharper bounds than the paper prints, from its own argument, for any stability function.

Each is phi at the largest distance to a cell's centre, plus the log of the number of cells. The
printed bounds round both of these up; here they are exact, and the cell size is the best one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from symbolic.bounds import Bound
from symbolic.catalog.generalization.printed import NOTATION, PAPER, TITLE, UNORDERED
from symbolic.numeric.precise import rational
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import from_sympy, is_sympy
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import text

DP = "k*eps*tanh(k*eps/2)"  # (15)
GDP = "1/2*k^2*mu^2"  # (16)
_RENYI = "min(k, 1)*3^ceil(log2(max(k, 1)))*eps"

_TAKEN = ("K", "Z", "N", "k", "r", "m", "A", "D", "I", "U", "L", "d", "phi", "sigma", "beta")


class Stability:
    """phi(k) bounds the divergence between the outputs on datasets k records apart (Section VI-A2).

    `phi` is text or SymPy in k, or a function that builds such SymPy. It must not decrease, and is
    used only up to the distance `reach`. Keywords give the positive numbers that it names.
    """

    def __init__(self, phi: Any, *, reach: int | None = None, **levels: Any) -> None:
        if callable(phi) and not is_sympy(phi):
            phi = _traced(phi)
        node = parse_term(phi) if isinstance(phi, str) else from_sympy(phi)
        for name in sorted(node.free - {"k", *levels}):
            raise ReadError(f"the stability function is a formula in k, and {name} has no value")
        for name in levels:
            if name in _TAKEN or name not in node.free:
                raise ReadError(f"{name} cannot be a level of {text(node)}: it is taken, or does not occur")
        if reach is not None and (not isinstance(reach, int) or reach < 0):
            raise ReadError(f"reach must be a whole number of records, not {reach!r}")
        self.phi, self.reach = text(node), reach
        self.levels = {name: positive(level, name) for name, level in levels.items()}

    @classmethod
    def renyi(cls, order: Any, epsilon: Any) -> Stability:
        """Of an (order, epsilon)-Rényi DP algorithm, by the group privacy that Section VI-A2 cites.

        Each doubling of the distance halves the order and triples epsilon, while the order is at
        least 2. The divergence of any order from 1 up bounds the relative entropy.
        """
        alpha = rational(order, "the Rényi order")
        if alpha < 1:
            raise ReadError(f"the Rényi order must be at least 1 to bound a relative entropy, not {order}")
        return cls(
            _RENYI, reach=1 << max(int(alpha / 2).bit_length() - 1, 0), eps=positive(epsilon, "epsilon")
        )

    def bound(self, key: str) -> Bound:
        """The bound "covering", "hybrid" or "typical" for this function."""
        if key not in COVERS:
            raise ReadError(f"the sharper bounds are {', '.join(COVERS)}, not {key!r}")
        return _bound(key, self.phi, tuple(self.levels), self.reach)

    def __repr__(self) -> str:
        levels = "".join(f", {name}={str(level)!r}" for name, level in self.levels.items())
        return f"Stability({self.phi!r}, reach={self.reach}{levels})"


def _traced(function: Callable[[Any], Any]) -> Any:
    import sympy

    try:
        return sympy.sympify(function(sympy.Symbol("k")), strict=True)
    except (TypeError, ValueError) as error:
        raise ReadError(f"the stability function must accept a SymPy symbol, or be text: {error}") from None


def positive(value: Any, name: str) -> Fraction:
    number = rational(value, name)
    if number <= 0:
        raise ReadError(f"{name} must be positive, not {value}")
    return within_limit(number, name)


def within_limit(number: Fraction, name: str) -> Fraction:
    if max(number.numerator, number.denominator) > 10**1000:
        raise ReadError(f"{name} has too many digits; the limit is 1,000 above and below the line")
    return number


@dataclass(frozen=True)
class CellCover:
    """A family of covers, one for each value of an integer parameter."""

    name: str
    on: str
    size: str
    """The name that the alphabet's size goes by."""
    parameter: str
    least: int
    distance: str
    """From a dataset to the centre of its cell, at most. It does not decrease with the parameter."""
    log_cells: str
    note: str
    definitions: tuple[tuple[str, str], ...] = ()
    atypical: str = ""


_SPREAD = ("d(m)", "min(m - 1, 1)*floor(Z*m/4)")
LAYERS = "log(binomial(U + Z, Z) - binomial(L - 1 + Z, Z))"
"""The log of the number of cells whose indices sum to at least L and at most U."""
COVERS = {
    "covering": CellCover(
        "Covering bound", "D", "K", "r", 0, "min(N, K*r)", "log(binomial(floor(N/(2*r + 1)) + K, K))",
        "Cells of 2r + 1 counts on all axes but one cover every dataset (Appendices F and G).",
    ),
    "hybrid": CellCover(
        "Hybrid bound", "D", "Z", "m", 1, "min(N, d(m))",
        LAYERS.replace("U", "floor(N/m)").replace("L", "L(m)"),
        "Cells of m counts on every axis, as in Appendix H, cover every dataset.",
        (_SPREAD, ("L(m)", "max(0, ceil((N - Z*(m - 1))/m))")),
    ),
    "typical": CellCover(
        "Typical bound", "I", "Z", "m", 1, "min(N, d(m))", "Z*log(ceil(A/m))",
        "Cells of m counts on every axis cover the typical datasets (Appendix H).",
        (_SPREAD, ("A", "min(N, floor(2*sqrt(N*log(N)))) + 1")), atypical="min(1, 2*Z/N^2)",
    ),
}  # fmt: skip


@lru_cache(maxsize=64)
def _bound(key: str, phi: str, levels: tuple[str, ...], reach: int | None, suffix: str = "") -> Bound:
    """With no `phi`, the stability function is left as a family."""
    cover = COVERS[key]
    at = "phi({})" if phi else "phi[{}]"
    objective = f"{at.format(cover.distance)} + {cover.log_cells}"
    given = [
        f"{cover.size} >= {1 if cover.size == 'K' else 2}",
        "N >= 1",
        *(f"{name} > 0" for name in levels),
    ]
    over = f"{cover.parameter}: integer, {cover.parameter} >= {cover.least}"
    if cover.atypical:
        objective += f" + {cover.atypical}*{at.format('N')}"
    if reach is not None:
        over += f", {cover.distance} <= {reach}"
        given += [f"N <= {reach}"] if cover.atypical else []
    return Bound(
        f"{cover.name} ({suffix[1:].upper()})" if suffix else cover.name,
        id=f"{PAPER}/{key}-bound{suffix}",
        on=cover.on,
        let=f"{cover.size}, N: integer",
        given=given,
        where=dict([*([("phi(k)", phi)] if phi else []), *cover.definitions]),
        objective=objective,
        over=over,
        notation=NOTATION | ({} if phi else {"phi": r"\phi\left(#1\right)"}),
        note=f"{UNORDERED}, and φ(k) bounds the divergence between its outputs on datasets at most k apart. "
        + cover.note,
        cited=f"the covering argument of {TITLE}",
    )


BOUNDS = tuple(
    _bound(key, phi, levels, None, suffix)
    for key in COVERS
    for phi, levels, suffix in (("", (), ""), (DP, ("eps",), "-dp"), (GDP, ("mu",), "-gdp"))
)
