"""The covers of the generalization paper, built dataset by dataset.

The derivations cite how many types and cells there are, and prove how far a dataset is from its cell's
centre. These constructions let both be checked by enumeration on small cases.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

Counts = tuple[int, ...]
"""A dataset whose order is forgotten: how often each letter occurs."""


def datasets(n: int, alphabet: int) -> Iterator[Counts]:
    """Every type of n samples."""
    if alphabet == 1:
        yield (n,)
        return
    for first in range(n + 1):
        for rest in datasets(n - first, alphabet - 1):
            yield (first, *rest)


def distance(one: Counts, other: Counts) -> int:
    """Definition 5: how many records must change."""
    return sum(abs(a - b) for a, b in zip(one, other, strict=True)) // 2


def cells_under_simplex(dimensions: int, t: int) -> int:
    """The cells of a grid with t parts a side whose interior meets the simplex, counted one by one."""
    return sum(sum(corner) < t for corner in product(range(t), repeat=dimensions))


@cache
def cells_by_recursion(dimensions: int, t: int) -> int:
    """(92), from S_1(t) = t."""
    return t if dimensions == 1 else sum(cells_by_recursion(dimensions - 1, j) for j in range(1, t + 1))


@dataclass(frozen=True)
class Cover:
    centres: dict[Counts, Counts]
    """The centre of the cell of each dataset that is covered."""

    @property
    def size(self) -> int:
        return len(set(self.centres.values()))

    @property
    def radius(self) -> int:
        return max((distance(dataset, centre) for dataset, centre in self.centres.items()), default=0)

    @property
    def valid(self) -> bool:
        """Whether every centre is a dataset, so that the algorithm can be run on it."""
        return all(
            min(centre) >= 0 and sum(centre) == sum(dataset) for dataset, centre in self.centres.items()
        )


def _cover(n: int, alphabet: int, centre: Callable[[Counts], Counts]) -> Cover:
    return Cover({dataset: centre(dataset) for dataset in datasets(n, alphabet)})


def geometric_cover(n: int, alphabet: int, width: int) -> Cover:
    """Appendix F as printed: each cell's middle, which may leave the last letter a negative count."""

    def centre(dataset: Counts) -> Counts:
        middle = [count - count % width + width // 2 for count in dataset[:-1]]
        return (*middle, n - sum(middle))

    return _cover(n, alphabet, centre)


def simplex_cover(n: int, alphabet: int, width: int) -> Cover:
    """Cells of `width` counts on all axes but the last. A centre stops short where the samples run out."""

    def centre(dataset: Counts) -> Counts:
        counts = [count - count % width for count in dataset[:-1]]
        for axis in range(len(counts)):
            counts[axis] += min(width // 2, n - sum(counts))
        return (*counts, n - sum(counts))

    return _cover(n, alphabet, centre)


def _spread(dataset: Counts, width: int, origin: Sequence[int]) -> Counts:
    """The cell's corner, plus the remaining samples shared evenly among the letters."""
    corner = [count - (count - start) % width for count, start in zip(dataset, origin, strict=True)]
    each, extra = divmod(sum(dataset) - sum(corner), len(corner))
    return tuple(count + each + (axis < extra) for axis, count in enumerate(corner))


def hybrid_cover(n: int, alphabet: int, width: int) -> Cover:
    """Cells of `width` counts on every axis."""
    return _cover(n, alphabet, lambda dataset: _spread(dataset, width, [0] * alphabet))


def typical_cover(n: int, source: Sequence[float], width: int) -> Cover:
    """Appendix H: such cells, for the datasets whose counts are within sqrt(n log n) of their means."""
    spread = math.sqrt(n * math.log(n))
    origin = [max(0, math.ceil(n * p - spread)) for p in source]
    return Cover(
        {
            dataset: _spread(dataset, width, origin)
            for dataset in datasets(n, len(source))
            if all(abs(count - n * p) <= spread for count, p in zip(dataset, source, strict=True))
        }
    )
