import numpy as np
import pytest
from scipy.optimize import minimize

from proofs_checks.experiments.federated import Dataset, Settings, load_dataset, mechanisms
from proofs_checks.experiments.federated.attack import guesses
from proofs_checks.experiments.federated.data import federate
from proofs_checks.experiments.federated.model import gradients, length, losses
from proofs_checks.experiments.federated.training import train


def trained(data, name="none", strength=0.0, **options):
    settings = Settings(**options)
    split = federate(data, settings)
    mechanism = mechanisms.build(name, strength, split.points, split.labels, np.random.default_rng(0), None)
    return split, mechanism, train(mechanism, split.labels, split.points.shape[-1], settings, lambda: None)


def test_the_split_is_stratified_and_scaled_by_the_clients_rows_alone(blobs):
    split = federate(blobs, Settings())
    assert split.points.shape == (4, 15, 5)
    assert len(np.unique(np.vstack([*split.points, split.held_points]), axis=0)) == 80
    assert max(length(split.points).max(), length(split.held_points).max()) <= 1 + 1e-12
    assert set((split.labels > 0).sum(axis=1)) <= {5, 6}

    unchanged = 0
    for row in range(80):
        features = blobs.features.copy()
        features[row] += 100
        unchanged += np.allclose(federate(Dataset(features, blobs.labels), Settings()).points, split.points)
    assert unchanged == len(split.held_labels) == 20


@pytest.mark.parametrize(
    ("name", "strength"), [("none", 0), ("learned", 0.4), ("adversarial", 0.1), ("error-minimizing", 0.2)]
)
def test_training_reaches_the_optimum_that_scipy_finds(blobs, name, strength):
    split, mechanism, training = trained(blobs, name, strength)

    def objective(theta):
        return losses(theta, mechanism.distorted(theta), split.labels).mean()

    inside = {"type": "ineq", "fun": lambda theta: 0.25 - theta @ theta}
    starts = 0.2 * np.random.default_rng(1).normal(size=(4, 5))
    best = min(minimize(objective, start, constraints=inside, tol=1e-10).fun for start in starts)
    assert objective(training.theta) == pytest.approx(best, abs=1e-5)
    assert length(training.theta) <= 0.5 + 1e-12


def test_a_round_averages_the_clients_local_models(blobs):
    split, _, training = trained(blobs, rounds=1, local_steps=5, learning_rate=0.7, model_radius=100)
    local_models = []
    for points, labels in zip(split.points, split.labels, strict=True):
        theta = np.zeros(5)
        for _ in range(5):
            theta = theta - 0.7 * gradients(theta, points, labels).mean(axis=0)
        local_models.append(theta)
    assert training.theta == pytest.approx(np.mean(local_models, axis=0))


@pytest.mark.parametrize(
    ("name", "release", "shape"),
    [
        ("none", "per-sample", (4, 15, 5)),
        ("none", "batch-mean", (4, 1, 5)),
        ("secret-sharing", "per-sample", (1, 1, 5)),
        ("homomorphic", "per-sample", (1, 1, 5)),
    ],
)
def test_the_attacker_gets_only_the_release_and_matches_it(blobs, name, release, shape):
    split, _, training = trained(blobs, name, release=release, rounds=5)
    seen = training.release
    assert seen.gradients.shape == shape
    *_, guess = guesses(seen, 200)
    averaged = tuple(axis for axis in (0, 1) if shape[axis] == 1)
    matched = gradients(seen.theta, guess, seen.labels).mean(axis=averaged, keepdims=True)
    assert matched == pytest.approx(seen.gradients, abs=1e-7)
    assert np.allclose(guess, split.points, atol=1e-7) == (not averaged)


def test_the_attacker_matches_the_gradients_of_a_large_model(blobs):
    _, _, training = trained(blobs, model_radius=20, learning_rate=20)
    seen = training.release
    assert length(seen.theta) > 8
    *_, guess = guesses(seen, 200)
    errors = length(gradients(seen.theta, guess, seen.labels) - seen.gradients) / length(seen.gradients)
    assert np.median(errors) < 1e-6


def test_an_attacker_who_knows_the_mechanism_undoes_much_of_a_learned_distortion():
    split, _, training = trained(load_dataset(), "learned", 0.4)
    seen = training.release
    *_, guess = guesses(seen, 200)
    informed = guess - 0.4 * seen.labels[..., None] * seen.theta / length(seen.theta)
    assert length(guess - split.points).mean() == pytest.approx(0.4)
    assert 1 - length(informed - split.points).mean() / 2 == pytest.approx(0.905, abs=0.01)
    assert np.mean(length(informed - split.points) < 1e-6) == pytest.approx(0.31, abs=0.02)
