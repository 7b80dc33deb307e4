"""The inner problem of (5.8), (2.6) and (2.8), solved exactly.

The loss falls as y theta.(x + delta) grows, so each problem asks for the furthest point in one direction
among those of the unit ball whose distance from x lies in a range.
"""

from __future__ import annotations

import numpy as np

from proofs_checks.experiments.federated.model import Array, length

_NEGLIGIBLE = 1e-9


def best_distortion(
    theta: Array,
    points: Array,
    labels: Array,
    rng: np.random.Generator,
    *,
    least: float,
    most: float,
    maximise: bool = False,
) -> Array:
    """The points x + delta of least (or greatest) loss with least <= |delta| <= most and |x + delta| <= 1.

    Needs least <= 1, so that every point has an admissible delta, and two features or more.
    """
    wanted = (-labels if maximise else labels)[..., None] * theta
    # At theta = 0 every delta ties. A shared direction would write the label along it and lock theta there.
    direction = _unit(wanted, otherwise=rng.standard_normal(points.shape))
    # `direction` is itself the best point of the ball, so the best |delta| is the nearest to its distance.
    size = np.clip(length(direction - points), least, most)
    straight = points + size[..., None] * direction

    # Where that step leaves the ball, the optimum lies where the spheres |z| = 1 and |z - x| = size meet.
    radius = np.maximum(length(points), _NEGLIGIBLE)
    outward = points / radius[..., None]
    height = np.clip((1 + radius**2 - size**2) / (2 * radius), -1, 1)
    sideways = _unit(
        _across(direction, outward), otherwise=_across(rng.standard_normal(points.shape), outward)
    )
    on_rim = height[..., None] * outward + np.sqrt(1 - height**2)[..., None] * sideways
    return np.where((length(straight) <= 1 + _NEGLIGIBLE)[..., None], straight, on_rim)


def _across(vectors: Array, axis: Array) -> Array:
    return np.asarray(vectors - np.einsum("...i,...i", vectors, axis)[..., None] * axis)


def _unit(vectors: Array, otherwise: Array) -> Array:
    chosen = np.where((length(vectors) > _NEGLIGIBLE)[..., None], vectors, otherwise)
    return chosen / length(chosen)[..., None]
