"""The gradient-matching attacker of (3.4). It is given a release, and never the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from proofs_checks.experiments.federated.model import (
    Array,
    gradients,
    length,
    lower_constant,
    project,
    pull_back,
)

_LARGEST_RATE = 1e12


@dataclass(frozen=True)
class Release:
    """All that the attacker knows of a round: the global model, the labels, and what the server received.

    `gradients` has axes (client, sample, feature). An axis that was averaged before release has length 1.
    """

    theta: Array
    labels: Array
    gradients: Array


def guesses(release: Release, steps: int) -> Iterator[Array]:
    """The iterates of projected gradient descent on |g(d) - released|^2, from the centre of the ball.

    From the centre, records that the release cannot tell apart get the same guess. So (5.1), which pairs
    guesses with records by position, does not depend on their order.
    """
    theta, labels = release.theta, release.labels
    averaged = tuple(axis for axis in (0, 1) if release.gradients.shape[axis] == 1)

    def mismatch_of(points: Array) -> Array:
        released: Array = gradients(theta, points, labels).mean(axis=averaged, keepdims=True)
        return released - release.gradients

    guess = np.zeros((*labels.shape, len(theta)))
    mismatch = mismatch_of(guess)
    # Each released gradient has its own step size. The safe one, c_a^2, would crawl under a large model and
    # make unprotected data look private, so it grows while steps succeed.
    rate = np.full((*mismatch.shape[:2], 1), lower_constant(float(length(theta))) ** 2)
    for _ in range(steps):
        trial = project(guess - rate * pull_back(theta, guess, labels, mismatch))
        trial_mismatch = mismatch_of(trial)
        better = (length(trial_mismatch) < length(mismatch))[..., None]
        guess, mismatch = np.where(better, trial, guess), np.where(better, trial_mismatch, mismatch)
        rate = np.where(better, np.minimum(1.25 * rate, _LARGEST_RATE), rate / 2)
        yield guess
