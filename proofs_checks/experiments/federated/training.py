"""Federated averaging, (3.1) to (3.3)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from proofs_checks.experiments.federated.attack import Release
from proofs_checks.experiments.federated.mechanisms import Mechanism
from proofs_checks.experiments.federated.model import Array, gradients, project
from proofs_checks.experiments.federated.settings import Settings


@dataclass(frozen=True)
class Training:
    """The final model, with the last round's release and the distorted points behind it."""

    theta: Array
    release: Release
    distorted: Array


def train(
    mechanism: Mechanism, labels: Array, features: int, settings: Settings, tick: Callable[[], None]
) -> Training:
    """With a learned distortion this alternates an exact step in delta with a projected step in theta."""
    theta = np.zeros(features)
    for _ in range(settings.rounds):
        distorted = mechanism.distorted(theta)
        sent = _local_gradients(theta, distorted, labels, settings)
        if mechanism.secure_mean is not None:
            sent = mechanism.secure_mean(sent.mean(axis=1))[None, None]
        elif settings.release == "batch-mean":
            sent = sent.mean(axis=1, keepdims=True)
        release = Release(theta, labels, sent)
        mean_update = -settings.learning_rate * settings.local_steps * sent.mean(axis=(0, 1))
        theta = project(theta + mean_update, settings.model_radius)
        tick()
    return Training(theta, release, distorted)


def _local_gradients(theta: Array, points: Array, labels: Array, settings: Settings) -> Array:
    """Each sample's gradient, averaged along its client's descent on (3.2).

    Their mean over a client, times -learning_rate * local_steps, is that client's theta_k - theta.
    """
    total = np.zeros_like(points)
    for _ in range(settings.local_steps):
        local = theta - settings.learning_rate * total.mean(axis=1, keepdims=True)
        total += gradients(local, points, labels)
    return total / settings.local_steps
