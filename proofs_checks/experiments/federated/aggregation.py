"""Ways to average the clients' updates so that the server learns the mean and nothing else."""

from __future__ import annotations

import secrets

import numpy as np
from numpy.typing import NDArray

from proofs_checks.experiments.federated.extra import require
from proofs_checks.experiments.federated.model import Array

RingElements = NDArray[np.uint64]  # arithmetic on these wraps modulo 2^64

# Both schemes add fixed-point numbers. Their sum is then exact, so a run repeats although shares and keys
# come from the operating system and not from the seed.
_UNIT = 2.0**24
_CKKS_DEGREE = 8192
_CKKS_SLOTS = _CKKS_DEGREE // 2


def split_into_shares(update: Array, parties: int) -> RingElements:
    """One row for each party. The rows add up to the update, and any fewer than all are uniform."""
    secret = np.rint(update * _UNIT).astype(np.int64).view(np.uint64)
    masks = np.frombuffer(secrets.token_bytes(8 * (parties - 1) * update.size), dtype=np.uint64)
    masks = masks.reshape(parties - 1, update.size)
    return np.vstack([masks, secret - masks.sum(axis=0, dtype=np.uint64)])


def combine_shares(shares: RingElements) -> Array:
    return np.asarray(shares.sum(axis=0, dtype=np.uint64).view(np.int64) / _UNIT)


def shared_mean(updates: Array) -> Array:
    """Each client deals a share to every client, and sends the server the sum of those that it holds."""
    held = np.zeros(updates.shape, dtype=np.uint64)
    for update in updates:
        held += split_into_shares(update, len(updates))
    return combine_shares(held) / len(updates)


class EncryptedMean:
    """CKKS aggregation. The clients share the secret key; the server's context has only the public one."""

    def __init__(self) -> None:
        self._tenseal = tenseal = require("tenseal")
        self._clients = tenseal.context(
            tenseal.SCHEME_TYPE.CKKS, _CKKS_DEGREE, coeff_mod_bit_sizes=[60, 40, 60], n_threads=1
        )
        self._clients.global_scale = 2.0**50
        public = self._clients.serialize(save_secret_key=False, save_galois_keys=False, save_relin_keys=False)
        self.server = tenseal.context_from(public, n_threads=1)

    def encrypt(self, update: Array) -> bytes:
        on_grid = np.rint(update * _UNIT) / _UNIT
        return bytes(self._tenseal.ckks_vector(self._clients, on_grid.tolist()).serialize())

    def add(self, ciphertexts: list[bytes]) -> bytes:
        """The server's whole part."""
        total = self._tenseal.ckks_vector_from(self.server, ciphertexts[0])
        for ciphertext in ciphertexts[1:]:
            total += self._tenseal.ckks_vector_from(self.server, ciphertext)
        return bytes(total.serialize())

    def decrypt(self, ciphertext: bytes) -> Array:
        """CKKS's own error is far below the grid's spacing, so rounding removes it."""
        values = np.array(self._tenseal.ckks_vector_from(self._clients, ciphertext).decrypt())
        return np.asarray(np.rint(values * _UNIT) / _UNIT)

    def __call__(self, updates: Array) -> Array:
        blocks = np.split(updates, range(_CKKS_SLOTS, updates.shape[1], _CKKS_SLOTS), axis=1)
        sums = [self.decrypt(self.add([self.encrypt(update) for update in block])) for block in blocks]
        return np.concatenate(sums) / len(updates)
