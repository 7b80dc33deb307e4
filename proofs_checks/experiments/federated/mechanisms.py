"""The mechanisms of Section 6, and the objectives (2.6) and (2.8).

As in (6.6) and (6.15), noise and compression act on the data: the model is trained on x + delta.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from proofs_checks.experiments.federated.aggregation import EncryptedMean, shared_mean
from proofs_checks.experiments.federated.data import choices
from proofs_checks.experiments.federated.model import DIAMETER, Array, project
from proofs_checks.experiments.federated.solver import best_distortion
from symbolic import ReadError


@dataclass(frozen=True)
class Strength:
    """What a mechanism's one number means, and the values that it may take."""

    meaning: str
    template: str
    defaults: tuple[float, ...]
    least: float
    most: float
    whole: bool = False

    def check(self, mechanism: str, value: float) -> None:
        if not self.least <= value <= self.most or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            raise ReadError(
                f"the strength of {mechanism} is {self.meaning}, {kind} from {self.least:g} to "
                f"{self.most:g}; got {value:g}"
            )


STRENGTHS: dict[str, Strength | None] = {
    "none": None,
    "learned": Strength("the least |delta| in the unit ball", "|δ|≥{:.3g}", (0.4, 0.6), 0, 1),
    "gaussian": Strength("the noise's standard deviation", "σ={:.3g}", (0.05, 0.2, 1, 4), 1e-9, 1e9),
    "quantize": Strength("the bits kept of each feature", "{:g}-bit", (4, 2, 1), 1, 32, whole=True),
    "sparsify": Strength("the share of features set to zero", "drop {:.0%}", (0.5, 0.75, 0.9), 0, 1),
    "secret-sharing": None,
    "homomorphic": None,
    "adversarial": Strength("the greatest |delta|", "|δ|≤{:.3g}", (0.1, 0.2), 0, DIAMETER),
    "error-minimizing": Strength("the greatest |delta|", "|δ|≤{:.3g}", (0.1, 0.2), 0, DIAMETER),
}
SECTION_6 = ("none", "learned", "gaussian", "quantize", "sparsify", "secret-sharing", "homomorphic")
AGGREGATING = ("secret-sharing", "homomorphic")


def canonical(typed: str) -> str:
    name = (
        str(typed)
        .strip()
        .lower()
        .replace("_", "-")
        .replace("quantis", "quantiz")
        .replace("minimis", "minimiz")
    )
    if name not in STRENGTHS:
        raise ReadError(f"no mechanism is called {typed!r}{choices(name, list(STRENGTHS))}")
    return name


@dataclass(frozen=True)
class Mechanism:
    """`distorted` gives the points to train on under a global model; `secure_mean` hides the updates."""

    distorted: Callable[[Array], Array]
    secure_mean: Callable[[Array], Array] | None = None


def build(
    name: str, strength: float, points: Array, labels: Array, rng: np.random.Generator, most: float | None
) -> Mechanism:
    """The mechanism at work on the clients' data. `most` bounds a learned |delta| from above."""

    def solved(least: float, most: float, maximise: bool = False) -> Mechanism:
        return Mechanism(
            lambda theta: best_distortion(
                theta, points, labels, rng, least=least, most=most, maximise=maximise
            )
        )

    def fixed(distorted: Array) -> Mechanism:
        inside = project(distorted)
        return Mechanism(lambda _: inside)

    match name:
        case "learned":
            return solved(strength, strength if most is None else most)
        case "adversarial":
            return solved(0, strength, maximise=True)
        case "error-minimizing":
            return solved(0, strength)
        case "gaussian":
            # Drawn once: fresh noise in each round could be averaged away.
            return fixed(points + rng.normal(0, strength, points.shape))
        case "quantize":
            return fixed(quantize(points, int(strength)))
        case "sparsify":
            return fixed(sparsify(points, strength))
        case "secret-sharing":
            return Mechanism(lambda _: points, shared_mean)
        case "homomorphic":
            return Mechanism(lambda _: points, EncryptedMean())
    return Mechanism(lambda _: points)


def gdp_level(sigma: float) -> float:
    """The mu of Gaussian differential privacy for one record's features, whose sensitivity is D.

    It covers the whole run: all that follows the one draw of noise is post-processing.
    """
    return DIAMETER / sigma


def quantize(points: Array, bits: int) -> Array:
    """Each feature at the nearest of 2^bits even levels between -m and m, the point's largest magnitude."""
    largest = np.abs(points).max(axis=-1, keepdims=True)
    spacing = np.where(largest > 0, 2 * largest / (2**bits - 1), 1.0)
    return np.asarray(np.rint((points + largest) / spacing) * spacing - largest)


def sparsify(points: Array, share: float) -> Array:
    """Each point with that share of its features, the smallest in magnitude, set to zero."""
    dropped = math.floor(share * points.shape[-1] + 1e-9)  # 0.29 * 100 is below 29 in floats
    smallest = np.argsort(np.abs(points), axis=-1, kind="stable")[..., :dropped]
    sparse = points.copy()
    np.put_along_axis(sparse, smallest, 0.0, axis=-1)
    return sparse
