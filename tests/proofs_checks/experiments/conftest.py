import numpy as np
import pytest

from proofs_checks.experiments.federated import Dataset, distort
from proofs_checks.experiments.federated.model import project


@pytest.fixture(scope="session")
def default_report():
    return distort()


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def ball(rng):
    """Random points of the unit ball, many of them on its boundary."""
    return lambda *shape: project(rng.normal(size=shape) / np.sqrt(shape[-1]))


@pytest.fixture
def blobs(rng):
    labels = np.arange(80) % 3 == 0
    return Dataset(rng.normal(size=(80, 5)) + 2 * labels[:, None], labels)
