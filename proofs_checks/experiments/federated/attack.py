"""The gradient-matching attacker of (3.4). It is given a release, and never the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from proofs_checks.experiments.federated.model import Array, gradients, lower_constant, project, pull_back


@dataclass(frozen=True)
class Release:
    """All that the attacker knows of a round: the global model, the labels, and what the server received.

    `gradients` has axes (client, sample, feature). An axis that was averaged before release has length 1.
    """

    theta: Array
    labels: Array
    gradients: Array


def guesses(release: Release, steps: int, model_radius: float) -> Iterator[Array]:
    """The iterates of projected gradient descent on |g(d) - released|^2, from the centre of the ball.

    From the centre, records that the release cannot tell apart get the same guess. So (5.1), which pairs
    guesses with records by position, does not depend on their order.
    """
    theta, labels = release.theta, release.labels
    averaged = tuple(axis for axis in (0, 1) if release.gradients.shape[axis] == 1)
    rate = lower_constant(model_radius) ** 2  # the inverse of a bound on the Gauss-Newton curvature
    guess = np.zeros((*labels.shape, len(theta)))
    for _ in range(steps):
        mismatch = gradients(theta, guess, labels).mean(axis=averaged, keepdims=True) - release.gradients
        guess = project(guess - rate * pull_back(theta, guess, labels, mismatch))
        yield guess
