"""The inner problems of Section 6: the noise of (6.6) and the compression of (6.15) for a leakage target.

Each minimises the loss on the distorted rows, among the settings whose measured leakage meets the target.
Neither quantity is monotone in the setting, so every candidate is trained and attacked.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from proofs_checks.experiments.federated.measurements import LeastLoss, Run

PROBLEMS = {"(6.6)": ("gaussian",), "(6.15)": ("quantize", "sparsify")}
_DEVIATIONS = tuple(2.0**power for power in range(-8, 4))
_BITS = range(1, 9)
_MOST_SHARES = 30
_BISECTIONS = 8
Measure = Callable[[str, float], Run]


def _candidates(name: str, features: int) -> list[float]:
    if name == "sparsify":
        steps = min(features, _MOST_SHARES)
        return [round(step * features / steps) / features for step in range(steps + 1)]
    return list(_DEVIATIONS if name == "gaussian" else map(float, _BITS))


def most_runs(names: Collection[str], features: int) -> int:
    """How many runs `choose` may ask for."""
    tunable = [name for kinds in PROBLEMS.values() for name in kinds if name in names]
    return sum(len(_candidates(name, features)) for name in tunable) + _BISECTIONS * ("gaussian" in names)


def _near_the_edge(runs: list[Run], target: float, measure: Measure) -> Iterator[Run]:
    """Deviations between the least that meets the target and the one below it."""
    high = min((run.strength for run in runs if run.leakage <= target), default=0.0)
    low = max((run.strength for run in runs if run.strength < high), default=0.0)
    for _ in range(_BISECTIONS if low else 0):
        run = measure("gaussian", math.sqrt(low * high))
        low, high = (low, run.strength) if run.leakage <= target else (run.strength, high)
        yield run


def choose(
    names: Collection[str], features: int, target: float, measure: Measure
) -> Iterator[tuple[LeastLoss, Run | None]]:
    """For each problem that has a mechanism among `names`, what was found, and its best run."""
    for problem, kinds in PROBLEMS.items():
        runs = [
            measure(name, value) for name in kinds if name in names for value in _candidates(name, features)
        ]
        if not runs:
            continue
        if "gaussian" in kinds:
            runs += list(_near_the_edge(runs, target, measure))
        meeting = [run for run in runs if run.leakage <= target]
        best = min(meeting, key=lambda run: run.training_loss, default=None)
        choice = LeastLoss(
            problem=problem,
            target=target,
            tried=len(runs),
            meeting=len(meeting),
            least_leakage=min(run.leakage for run in runs),
            mechanism=best.mechanism if best else None,
            strength=best.strength if best else None,
        )
        yield choice, best and replace(best, threshold="least-loss")
