"""What an experiment measured."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any

from proofs_checks.experiments.federated.settings import Settings

CAVEAT = "One attacker's result is no privacy guarantee: a better-informed attacker may recover more."


@dataclass(frozen=True, kw_only=True)
class Run:
    """One mechanism at one strength. The fields are those of the JSON output, which the manual describes."""

    mechanism: str
    strength: float
    released: str
    leakage: float
    final_leakage: float
    utility_loss: float
    accuracy: float
    held_out_loss: float
    distortion: float
    mean_shift: float
    slack: float | None = None
    printed_bound: float | None = None
    repaired_interval: tuple[float, float] | None = None
    within_bounds: bool | None = None
    not_applicable: str | None = None
    gdp_mu: float | None = None
    threshold: str | None = None
    update_leakage: float = math.nan
    unprotected_leakage: float = math.nan
    training_loss: float = math.nan


@dataclass(frozen=True, kw_only=True)
class LeastLoss:
    """The setting of least loss that meets a leakage target, in (6.6) or (6.15). None may meet it."""

    problem: str
    target: float
    tried: int
    meeting: int
    least_leakage: float
    mechanism: str | None
    strength: float | None


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """The least |delta| for a leakage target: by Theorem 5.2, and by its repair.

    A threshold above `limit` has no run.
    """

    target: float
    slack: float
    printed: float
    necessary: float
    sufficient: float
    limit: float


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """The runs of one experiment. `print(report)` shows the table."""

    data: str
    positive: str
    features: int
    samples: int
    held_out_rows: int
    settings: Settings
    blind_leakage: float
    majority_accuracy: float
    thresholds: Thresholds | None
    runs: tuple[Run, ...]
    notes: tuple[str, ...]
    choices: tuple[LeastLoss, ...] = ()
    unprotected_update_leakage: float = math.nan

    def to_json(self) -> dict[str, Any]:
        """The document that `lemmata distort --json` prints."""
        return {"format": 1, **asdict(self), "runs": [asdict(run) for run in self.runs], "caveat": CAVEAT}
