"""Points a second of the refuter's bulk screening, against a plain Hypothesis test on floats.

    python benchmarks/screening.py

Both sides draw points, check the givens and evaluate a true claim, and only admissible points count.
Screening also evaluates each point a second time, to estimate its rounding error.
"""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from proofs_checks.refute.screening import Sieve
from symbolic import Claim
from symbolic.numeric.sampling.plan import Plan

BATCH, BATCHES, EXAMPLES, REPEATS = 4096, 10, 500, 3
POSITIVE = st.floats(1e-30, 1e30)
UNIT = st.floats(1e-30, 1, exclude_max=True)

# Each claim, with its slack and its strategies as one would write them by hand.
CASES: list[tuple[Claim, Callable[..., float], list[st.SearchStrategy[Any]]]] = [
    (
        Claim("logarithm", given="x > 0", show="log(1 + x) <= x"),
        lambda x: x - math.log(1 + x),
        [POSITIVE],
    ),
    (
        Claim(
            "Pinsker", given="0 < p < 1, 0 < q < 1", show="p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2"
        ),
        lambda p, q: p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q)) - 2 * (p - q) ** 2,
        [UNIT, UNIT],
    ),
    (
        Claim("Nesbitt", let="a, b, c: positive", show="a/(b + c) + b/(a + c) + c/(a + b) >= 3/2"),
        lambda a, b, c: a / (b + c) + b / (a + c) + c / (a + b) - 1.5,
        [POSITIVE] * 3,
    ),
    (
        Claim(
            "optimal grid",
            let="K, N: integer; eps, t: positive",
            given="K >= 1, N >= 1",
            show="K*log(e*eps*N) <= N/t*K*eps + K*log(t)",
        ),
        lambda k, n, eps, t: n / t * k * eps + k * math.log(t) - k * math.log(math.e * eps * n),
        [st.integers(1, 10**30)] * 2 + [POSITIVE] * 2,
    ),
]


def screening_rate(claim: Claim) -> float:
    assert claim.statement
    start = time.process_time()
    screen = Sieve(claim.statement, Plan(claim.statement), np.random.default_rng(0))
    with np.errstate(all="ignore"):
        points = sum(int(screen.run(screen.draw(BATCH)).counted.sum()) for _ in range(BATCHES))
    return points / (time.process_time() - start)


def hypothesis_rate(slack: Callable[..., float], strategies: list[st.SearchStrategy[Any]]) -> float:
    slacks: list[float] = []

    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.tuples(*strategies))
    def test(point: tuple[float, ...]) -> None:
        slacks.append(slack(*point))

    start = time.process_time()
    test()
    return len(slacks) / (time.process_time() - start)


def main() -> None:
    print(f"{'claim':<14}{'screening':>12}{'Hypothesis':>12}{'ratio':>8}   (points a CPU second)")
    ratios = []
    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        for claim, slack, strategies in CASES:
            ours = max(screening_rate(claim) for _ in range(REPEATS))
            theirs = max(hypothesis_rate(slack, strategies) for _ in range(REPEATS))
            ratios.append(ours / theirs)
            print(f"{claim.name:<14}{ours:>12,.0f}{theirs:>12,.0f}{ratios[-1]:>8.0f}")
    print(f"least ratio {min(ratios):.0f}, geometric mean {statistics.geometric_mean(ratios):.0f}")


if __name__ == "__main__":
    main()
