"""Theorems 5.1 and 5.2 and their repair, in numbers.

C = c_2 c_b I^(p-1) is the attacker's slack. With p = 0 and c_2 its realised regret, C bounds the mean
distance of its guesses from the distorted points. The triangle inequality then gives the repair,
|D (1 - leakage) - rho| <= C, where rho is the mean |delta|.
"""

from __future__ import annotations

import numpy as np

from proofs_checks.experiments.federated.model import DIAMETER, Array, upper_constant
from proofs_checks.experiments.federated.settings import Settings


def leakage(mean_distance: Array) -> Array:
    """(5.1), from the distance between guesses and records, averaged over both and over the steps."""
    return 1 - mean_distance / DIAMETER


def obstacle(settings: Settings) -> str | None:
    """Why the constant c_b of (B.3) is not known under these settings, if it is not."""
    if settings.release == "batch-mean":
        return "a batch mean does not determine its samples, so (B.3) fails"
    if settings.local_steps > 1:
        return "after several local steps the release is not the gradient at the global model"
    if upper_constant(settings.model_radius) is None:
        return "c_b of (B.3) is known only for a model radius up to 1.278"
    return None


def printed_bound(shift: Array, slack: Array) -> float | None:
    """(5.9), averaged over the clients, if each meets its condition Delta >= 2C."""
    if np.any(shift < 2 * slack):
        return None
    return float(np.mean(1 - (shift + slack) / (4 * DIAMETER)))


def repaired_interval(distortion: Array, slack: Array) -> tuple[Array, Array]:
    """The least and greatest leakage of each client."""
    return np.clip(leakage(distortion + slack), 0, 1), np.clip(leakage(distortion - slack), 0, 1)


def printed_threshold(target: float, slack: float) -> float:
    """Theorem 5.2's epsilon_1 = 4D (1 - c - epsilon), with c = C / 4D."""
    return max(0.0, 4 * DIAMETER * (1 - target) - slack)


def repaired_thresholds(target: float, slack: float) -> tuple[float, float]:
    """The mean |delta| that is necessary, and the one that is sufficient, for leakage <= target."""
    needed = DIAMETER * (1 - target)
    return max(0.0, needed - slack), needed + slack
