import numpy as np
import pytest
import tenseal

from proofs_checks.experiments.federated import aggregation, mechanisms


def test_quantisation_rounds_to_even_levels():
    points = np.array([[0.6, -0.6, 0.25, -0.1, 0.45], [0, 0, 0, 0, 0]])
    assert mechanisms.quantize(points, 2) == pytest.approx(np.array([[0.6, -0.6, 0.2, -0.2, 0.6], [0] * 5]))
    assert mechanisms.quantize(points, 1)[0] == pytest.approx([0.6, -0.6, 0.6, -0.6, 0.6])


def test_sparsification_keeps_the_largest_features():
    points = np.array([[0.1, -0.5, 0.3, -0.2]])
    assert mechanisms.sparsify(points, 0.5).tolist() == [[0, -0.5, 0.3, 0]]
    assert mechanisms.sparsify(points, 0).tolist() == points.tolist()
    assert np.count_nonzero(mechanisms.sparsify(np.ones((1, 100)), 0.29)) == 71


def test_noise_has_its_deviation_and_is_drawn_once(rng):
    noisy = mechanisms.build("gaussian", 0.01, np.zeros((4, 500, 10)), np.ones((4, 500)), rng, None)
    assert noisy.distorted(np.zeros(10)).std() == pytest.approx(0.01, rel=0.03)
    assert np.array_equal(noisy.distorted(np.zeros(10)), noisy.distorted(np.ones(10)))
    assert mechanisms.gdp_level(0.5) == 4


def test_shares_add_up_and_fewer_than_all_are_uniform():
    update = np.full(4000, -0.25)
    shares = aggregation.split_into_shares(update, 3)
    assert aggregation.combine_shares(shares).tolist() == update.tolist()
    for seen in ([0], [2], [0, 2], [1, 2]):
        bits = np.unpackbits(shares[seen].sum(axis=0).view(np.uint8)).reshape(-1, 64)
        assert np.abs(bits.mean(axis=0) - 0.5).max() < 0.07  # nearly nine standard errors
    assert not np.array_equal(shares, aggregation.split_into_shares(update, 3))


@pytest.mark.parametrize("shape", [(2, 3), (40, 30), (3, 5000)])
def test_both_schemes_give_the_same_mean(rng, shape, capfd):
    updates = rng.uniform(-1, 1, shape)
    shared = aggregation.shared_mean(updates)
    assert shared == pytest.approx(updates.mean(axis=0), abs=2**-25)
    assert np.array_equal(aggregation.EncryptedMean()(updates), shared)
    assert capfd.readouterr().out == ""  # TenSEAL prints warnings there, which would break --json


def test_the_server_cannot_decrypt():
    scheme = aggregation.EncryptedMean()
    ciphertext = scheme.encrypt(np.array([0.5, -0.25]))
    assert ciphertext != scheme.encrypt(np.array([0.5, -0.25]))
    with pytest.raises(ValueError, match="secret_key"):
        tenseal.ckks_vector_from(scheme.server, ciphertext).decrypt()
    assert scheme.decrypt(scheme.add([ciphertext, ciphertext])).tolist() == [1, -0.5]
