"""Real mechanisms stay under every bound."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from proofs_checks.experiments import covers, mechanisms
from symbolic.catalog.generalization import compare

MECHANISMS = ["randomised_response", "one_record", "geometric", "exponential", "gaussian"]
SIZES = st.one_of(*(st.tuples(st.integers(1, n), st.just(z)) for n, z in ((30, 2), (8, 3), (4, 4))))
LEVELS = st.sampled_from([1, 2]) | st.integers(-25, 14).map(lambda k: 10 ** (k / 10))
SLACK = 1e-10


@pytest.mark.parametrize("name", MECHANISMS)
def test_a_mechanism_is_private_and_within_every_bound(name, for_all):
    def check(size, level, odds):
        (n, z), private = size, name != "gaussian"
        channel, source = getattr(mechanisms, name)(n, z, level), np.array(odds[:z]) / sum(odds[:z])
        assert np.exp(channel.logs).sum(axis=1) == pytest.approx(1)
        k = channel.distances * level
        assert (channel.pairwise() <= (k * np.tanh(k / 2) if private else k**2 / 2) + SLACK).all()  # Claim 2
        assert not private or channel.epsilon() <= level + SLACK

        information, error = channel.information(source), abs(channel.generalization(source))
        capacity, weights, errors = channel.capacity(20), channel.weights(source), abs(channel.errors(source))
        assert error <= math.sqrt(max(information, 0) / (2 * n)) + 1e-8  # (8)
        for row in compare(n, z, **{"epsilon" if private else "mu": level}):
            assert error <= row.generalization + SLACK, row.key
            assert row.nats is None or information <= row.nats + SLACK, row.key
            assert row.kind != "divergence" or capacity <= row.nats + SLACK, row.key
            assert row.pac_bayes is None or weights[errors > float(row.pac_bayes)].sum() <= 0.05, row.key

    for_all(check, SIZES, LEVELS, st.lists(st.integers(1, 30), min_size=4, max_size=4), examples=20)


def test_known_values():
    assert mechanisms.one_record(7, 2, 0.8).generalization([0.5, 0.5]) == pytest.approx(math.tanh(0.4) / 14)
    flip = 1 / (1 + math.e)
    expected = math.log(2) + flip * math.log(flip) + (1 - flip) * math.log(1 - flip)
    assert mechanisms.randomised_response(1, 2, 1).information([0.5, 0.5]) == pytest.approx(expected)
    assert mechanisms.geometric(6, 3, 0.7).epsilon() == pytest.approx(0.7)


def test_the_covering_bound_is_nearly_attained():
    assert mechanisms.geometric(10, 2, 9).capacity() > 0.99 * compare(10, 2, epsilon=9)["covering"].nats


def test_the_mixture_over_a_cover_is_the_promised_distribution():
    channel, row = mechanisms.geometric(14, 3, 0.4), compare(14, 3, epsilon=0.4)["hybrid"]
    centres = set(covers.hybrid_cover(14, 3, row.choices["m"]).centres.values())
    mixture = [(tuple(dataset) in centres) / len(centres) for dataset in channel.inputs]
    assert 1 < len(centres) < len(mixture)
    assert channel.divergences(mixture).max() <= row.nats
