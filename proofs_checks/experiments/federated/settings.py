"""The options of a federated run."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real

from proofs_checks.experiments.federated.model import DIAMETER
from symbolic import ReadError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is the option of `lemmata distort` with the same name."""

    clients: int = 4
    samples: int | None = None
    held_out: float = 0.25
    rounds: int = 30
    local_steps: int = 1
    learning_rate: float = 1.0
    model_radius: float = 0.5
    max_distortion: float | None = None
    release: str = "per-sample"
    attack_steps: int = 200
    seed: int = 0

    def __post_init__(self) -> None:
        self._check("clients", 1, 1_000, whole=True)
        self._check("held_out", 0.01, 0.99)
        self._check("rounds", 1, 100_000, whole=True)
        self._check("local_steps", 1, 10_000, whole=True)
        self._check("learning_rate", 1e-6, 1_000)
        self._check("model_radius", 1e-3, 1_000)
        self._check("attack_steps", 1, 1_000_000, whole=True)
        self._check("seed", 0, 2**63 - 1, whole=True)
        if self.samples is not None:
            self._check("samples", 1, 10_000_000, whole=True)
        if self.max_distortion is not None:
            self._check("max_distortion", 0, DIAMETER)
        if self.release not in ("per-sample", "batch-mean"):
            raise ReadError(f"--release must be per-sample or batch-mean; got {self.release!r}")

    def _check(self, field: str, least: float, most: float, whole: bool = False) -> None:
        value = getattr(self, field)
        numeric = isinstance(value, Integral if whole else Real)
        if not numeric or not least <= value <= most:
            kind = "a whole number" if whole else "a number"
            option = field.replace("_", "-")
            raise ReadError(f"--{option} must be {kind} from {least:,} to {most:,}; got {value!r}")
        object.__setattr__(self, field, int(value) if whole else float(value))  # JSON takes no NumPy scalars
