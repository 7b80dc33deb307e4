"""The best cell size of a sharper bound, by branch and bound.

Rounding makes the objectives ragged, so no descent finds their minimum. But the distance only
rises with the cell size and the number of cells has a falling lower bound, so a whole range of
sizes is ruled out by two evaluations. The work is at worst of the order of the fourth root of N.
"""

from __future__ import annotations

import heapq
import math
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from symbolic.bounds import Bound
from symbolic.catalog.generalization.sharper import COVERS, LAYERS, Stability
from symbolic.numeric import precise, reals
from symbolic.sorts.parser import parse_term
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Node

_LAYERS = parse_term(LAYERS)
_EFFORT = 1_000_000_000
"""Splits times the precision squared, after which the best size so far is returned. Any size is valid."""


class Size(NamedTuple):
    size: int
    parts: int
    """How many cells an axis is cut into."""
    minimal: bool
    """Whether every other size was ruled out."""


def best_size(key: str, stability: Stability, n: int, alphabet: int) -> Size:
    """The parameter that minimises the bound."""
    search = (_Hybrid if key == "hybrid" else _Search)(key, stability, n, alphabet)
    bits = 96 + 3 * (n + alphabet).bit_length()
    cost = unfolded(search.bound, f"phi({search.cover.distance})")
    size, minimal = precise.refine(cost, lambda: search.run(_EFFORT // bits**2 + 100), bits)
    return Size(size, search.cells(size) + 1, minimal)


@lru_cache(maxsize=256)
def unfolded(bound: Bound, source: str) -> Node:
    """A term in the names and definitions of `bound`."""
    return bound.unfold(parse_term(source, bound.setting.vocabulary))


def check_monotone(stability: Stability, n: int) -> None:
    """Refuse a stability function that is seen to be negative or to fall; this tests and does not prove."""
    top = n if stability.reach is None else min(n, stability.reach)
    distances = sorted(
        {*range(min(top, 32)), *(top * i // 32 for i in range(33)), *(top >> i for i in range(64))}
    )
    phi = parse_term(stability.phi)
    values = [precise.value(phi, {"k": Fraction(k), **stability.levels}, 20) for k in distances]
    for k, (before, after) in zip(distances, pairwise([0, *values]), strict=True):
        if before - after > abs(after) / 10**18:
            raise ReadError(f"the stability function must not be negative or fall, but it does at k = {k}")


class _Search:
    def __init__(self, key: str, stability: Stability, n: int, alphabet: int) -> None:
        self.cover, self.bound = COVERS[key], stability.bound(key)
        self.n, self.alphabet, self.reach = n, alphabet, stability.reach
        point = {"N": Fraction(n), "K": Fraction(alphabet - 1), "Z": Fraction(alphabet), **stability.levels}
        self.point = precise.lifted(point)
        # Sizes with one value of floor(span/width) cut an axis into equally many cells.
        self.span = int(
            precise.exactly(unfolded(self.bound, "A - 1" if key == "typical" else "N"), point) or 0
        )
        self.step = 2 if key == "covering" else 1

    def function(self, source: str) -> Callable[[int], Any]:
        term, name = unfolded(self.bound, source), self.cover.parameter
        return cache(lambda size: reals.ball(precise.real(term, self.point | {name: fmpq(size)})))

    def cells(self, size: int) -> int:
        return self.span // (self.step * size + self.step - 1)

    def first_with(self, cells: int) -> int:
        """The least size that cuts an axis into at most `cells` + 1 cells."""
        return (self.span // (cells + 1) + 1) // self.step

    def largest(self) -> int:
        low, high = self.cover.least, self.first_with(0)
        if self.reach is None:
            return high
        distance = self.function(self.cover.distance)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if distance(middle) <= self.reach else (low, middle - 1)
        return low

    def fewest(self, low: int, high: int, log_cells: Callable[[int], Any]) -> Any:
        """A lower bound on the log of the number of cells, for all sizes from `low` to `high`."""
        return log_cells(high)

    def split(self, low: int, high: int) -> int:
        """A size above `low`, near the middle, at which the number of cells changes if there is one."""
        middle = max(math.isqrt((low + 1) * high), low + 1)
        cells = self.cells(middle)
        if (start := self.first_with(cells)) > low:
            return start
        return self.first_with(cells - 1) if cells > self.cells(high) else middle

    def run(self, splits: int) -> tuple[int, bool]:
        cost, log_cells = self.function(f"phi({self.cover.distance})"), self.function(self.cover.log_cells)
        best = self.cover.least
        least = cost(best) + log_cells(best)
        waiting: list[tuple[float, int, int, Any]] = []

        def consider(low: int, high: int) -> None:
            # The size `low` itself has been tried.
            if low < high and (floor := cost(low) + self.fewest(low, high, log_cells)) < least:
                heapq.heappush(waiting, (float(floor), low, high, floor))

        consider(best, self.largest())
        while waiting and splits:
            _, low, high, floor = heapq.heappop(waiting)
            if floor < least:
                splits -= 1
                middle = self.split(low, high)
                if (found := cost(middle) + log_cells(middle)) < least:
                    best, least = middle, found
                consider(low, middle - 1)
                consider(middle, high)
        return best, not any(floor < least for *_, floor in waiting)


class _Hybrid(_Search):
    """The cells lie in the layers L..U of index sums, and the number of layers jumps about.

    There are Z + 1 - ceil((N mod m + Z)/m) layers, or all from 0. That is Z unless m divides one of
    N + 1, ..., N + Z - 1; for a small alphabet such an m is far better than its neighbours.
    """

    asked = 0

    @cached_property
    def lucky(self) -> list[int] | None:
        """The sizes with fewer than Z layers, if one layer matters enough to pay for factoring."""
        if not (self.alphabet <= 2000 and self.alphabet**4 <= self.n < 1 << 90):
            return None
        found = set()
        for number in range(self.n + 1, self.n + self.alphabet):
            divisors = [1]
            for prime, power in fmpz(number).factor():
                divisors = [d * int(prime) ** i for d in divisors for i in range(power + 1)]
            found.update(divisors)
        return sorted(found)

    def fewest(self, low: int, high: int, log_cells: Callable[[int], Any]) -> Any:
        self.asked += 1
        count = self.alphabet + 1 + (self.alphabet + low - 1) // -low
        # Most searches end before factoring would pay.
        if (
            self.asked > 200
            and self.lucky
            and bisect_left(self.lucky, low) == bisect_left(self.lucky, high + 1)
        ):
            count = self.alphabet
        top = self.n // high
        return reals.ball(
            precise.real(_LAYERS, self.point | {"U": fmpq(top), "L": fmpq(max(0, top - count + 1))})
        )
