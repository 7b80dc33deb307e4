import numpy as np
import pytest

from proofs_checks.experiments.federated import model
from proofs_checks.experiments.federated.model import length, losses
from proofs_checks.experiments.federated.solver import best_distortion


def test_derivatives_match_finite_differences(ball, rng):
    theta, points, vectors, step = 0.5 * ball(4), ball(20, 4), ball(20, 4), 1e-6 * ball(4)
    labels = rng.choice([-1.0, 1.0], 20)
    in_theta = (losses(theta + step, points, labels) - losses(theta - step, points, labels)) / 2
    assert model.gradients(theta, points, labels) @ step == pytest.approx(in_theta, abs=1e-14)
    in_point = (
        model.gradients(theta, points + step, labels) - model.gradients(theta, points - step, labels)
    ) / 2
    pulled = model.pull_back(theta, points, labels, vectors)
    assert pulled @ step == pytest.approx((in_point * vectors).sum(axis=1), abs=1e-14)


def test_the_constants_at_radius_one_half():
    assert model.lower_constant(0.5) == pytest.approx(1.338, abs=5e-4)
    assert model.upper_constant(0.5) == pytest.approx(3.846, abs=5e-4)
    assert model.upper_constant(1.278) is not None
    assert model.upper_constant(1.279) is None


@pytest.mark.parametrize("radius", [0.1, 0.5, 1.2])
def test_the_constants_satisfy_b3_and_c_b_is_sharp(ball, radius):
    theta, labels = np.array([radius, 0.0]), np.ones(20_000)
    first = ball(20_000, 2)
    second = model.project(first + ball(20_000, 2) * np.geomspace(1e-3, 2, 20_000)[:, None])
    ratio = length(first - second) / length(
        model.gradients(theta, first, labels) - model.gradients(theta, second, labels)
    )
    assert model.lower_constant(radius) <= ratio.min()
    assert 0.8 * model.upper_constant(radius) < ratio.max() <= model.upper_constant(radius)


@pytest.mark.parametrize(
    ("least", "most", "maximise"),
    [(0.4, 0.4, False), (1, 1, False), (0.3, 0.9, False), (0.7, 2, False), (0, 0.5, False), (0, 0.5, True)],
)
def test_no_admissible_point_of_a_grid_beats_the_solver(ball, rng, least, most, maximise):
    theta = np.array([0.3, -0.4])
    awkward = [[0, 0], [0.6, -0.8], [-0.6, 0.8], [0.3, -0.4], [0.8, 0.6]]
    points = np.vstack([ball(30, 2), awkward, awkward])
    labels = np.concatenate([rng.choice([-1.0, 1.0], 30), np.ones(5), -np.ones(5)])
    solved = best_distortion(theta, points, labels, rng, least=least, most=most, maximise=maximise)
    sizes = length(solved - points)
    assert np.all((least - 1e-8 <= sizes) & (sizes <= most + 1e-8) & (length(solved) <= 1 + 1e-8))

    angles = np.linspace(0, 2 * np.pi, 720)
    deltas = (np.linspace(least, most, 20)[:, None, None] * np.c_[np.cos(angles), np.sin(angles)]).reshape(
        -1, 2
    )
    sign = -1 if maximise else 1
    for point, label, best in zip(points, labels, losses(theta, solved, labels), strict=True):
        rivals = (point + deltas)[length(point + deltas) <= 1 + 1e-12]
        assert sign * best <= (sign * losses(theta, rivals, label)).min() + 1e-9


def test_a_zero_model_still_gets_the_required_distortion(ball, rng):
    points = ball(50, 6)
    solved = best_distortion(np.zeros(6), points, np.ones(50), rng, least=0.4, most=0.4)
    assert length(solved - points) == pytest.approx(0.4)
