"""Private mechanisms on small alphabets, as channels from types to outputs.

Their information and generalization error are finite sums, so they can be held against the bounds
with no sampling. Every output is a vector of counts. It predicts its most frequent letter, and the
loss is 1 for a wrong prediction and 0 otherwise, so sigma is 1/2.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multinomial, norm

from proofs_checks.experiments.covers import Counts, datasets


@dataclass(frozen=True, eq=False)
class Channel:
    """Row i of `logs` is the log of the output's distribution on the dataset `inputs[i]`."""

    inputs: Any
    outputs: Any
    logs: Any

    @cached_property
    def distances(self) -> Any:
        return _distances(self.inputs)

    def weights(self, source: Sequence[float]) -> Any:
        """The probability of each dataset when samples are drawn independently from `source`."""
        return multinomial.pmf(self.inputs, int(self.inputs[0].sum()), source)

    def divergences(self, mixture: Any) -> Any:
        """For each dataset, the divergence from the mixture of all outputs with these weights."""
        mixed = logsumexp(self.logs, axis=0, b=np.asarray(mixture)[:, None])
        return (np.exp(self.logs) * (self.logs - mixed)).sum(axis=1)

    def pairwise(self) -> Any:
        """The divergence between the outputs on each pair of datasets."""
        cross = np.exp(self.logs) @ self.logs.T
        return np.diag(cross)[:, None] - cross

    def epsilon(self) -> float:
        """The least level at which it is differentially private."""
        one, other = np.nonzero(self.distances == 1)
        return float((self.logs[one] - self.logs[other]).max())

    def information(self, source: Sequence[float]) -> float:
        """I(S;W), in nats."""
        weights = self.weights(source)
        return float(weights @ self.divergences(weights))

    def capacity(self, rounds: int = 60) -> float:
        """A lower bound, by Blahut and Arimoto's iteration, on the largest divergence from any one Q."""
        weights = np.full(len(self.inputs), 1 / len(self.inputs))
        for _ in range(rounds):
            weights = weights * np.exp(self.divergences(weights))
            weights /= weights.sum()
        return float(weights @ self.divergences(weights))

    def errors(self, source: Sequence[float]) -> Any:
        """For each dataset, the population risk less the empirical one, averaged over the outputs."""
        predicted = self.outputs.argmax(axis=1)
        excess = self.inputs / self.inputs[0].sum() - np.asarray(source)
        return (np.exp(self.logs) * excess[:, predicted]).sum(axis=1)

    def generalization(self, source: Sequence[float]) -> float:
        """The expected generalization error."""
        return float(self.weights(source) @ self.errors(source))


def _distances(types: Any) -> Any:
    return np.abs(types[:, None] - types[None]).sum(axis=2) // 2


def _response(alphabet: int, epsilon: float) -> Any:
    """The log-probability that each letter is reported as each."""
    logs = epsilon * np.eye(alphabet)
    return logs - logsumexp(logs, axis=1, keepdims=True)


def randomised_response(n: int, alphabet: int, epsilon: float) -> Channel:
    """Each record is reported by randomised response, and the reports are counted. It is epsilon-DP."""
    response, inputs = _response(alphabet, epsilon), list(datasets(n, alphabet))
    rows = []
    for dataset in inputs:
        reports: dict[Counts, float] = {(0,) * alphabet: 0.0}
        for letter in np.repeat(range(alphabet), dataset):
            before, reports = reports, {}
            for (counts, log), said in product(before.items(), range(alphabet)):
                after = (*counts[:said], counts[said] + 1, *counts[said + 1 :])
                reports[after] = np.logaddexp(reports.get(after, -np.inf), log + response[letter, said])
        rows.append([reports[output] for output in inputs])
    return Channel(np.array(inputs), np.array(inputs), np.array(rows))


def one_record(n: int, alphabet: int, epsilon: float) -> Channel:
    """Randomised response on one record, drawn at random. It is epsilon-DP."""
    inputs = np.array(list(datasets(n, alphabet)))
    return Channel(inputs, np.eye(alphabet), np.log(inputs / n @ np.exp(_response(alphabet, epsilon))))


def exponential(n: int, alphabet: int, epsilon: float) -> Channel:
    """The exponential mechanism over types, scored by distance to the dataset. It is epsilon-DP."""
    inputs = np.array(list(datasets(n, alphabet)))
    scores = -epsilon / 2 * _distances(inputs)
    return Channel(inputs, inputs, scores - logsumexp(scores, axis=1, keepdims=True))


def _noisy_counts(n: int, alphabet: int, log_tail: Callable[[Any], Any]) -> Channel:
    """Symmetric integer noise on all counts but the last, clamped to 0..n.

    `log_tail(k)` is the log-probability that the noise is at least k, for k >= 0.
    """
    counts = np.arange(n + 1)
    away = np.abs(counts[None] - counts[:, None])
    one = log_tail(away) + np.log(-np.expm1(log_tail(away + 1) - log_tail(away)))
    one[:, 0], one[:, n] = log_tail(counts), log_tail(n - counts)
    inputs = np.array(list(datasets(n, alphabet)))
    logs = [reduce(np.add.outer, one[dataset[:-1]]).ravel() for dataset in inputs]
    outputs = [(*noisy, n - sum(noisy)) for noisy in product(range(n + 1), repeat=alphabet - 1)]
    return Channel(inputs, np.array(outputs), np.array(logs))


def geometric(n: int, alphabet: int, epsilon: float) -> Channel:
    """Two-sided geometric noise on the counts, of which a record changes two at most. It is epsilon-DP."""
    rate = epsilon / min(alphabet - 1, 2)
    return _noisy_counts(n, alphabet, lambda k: -rate * k - math.log1p(math.exp(-rate)))


def gaussian(n: int, alphabet: int, mu: float) -> Channel:
    """Gaussian noise on the counts, rounded. It is mu-GDP, since rounding is post-processing."""
    deviation = math.sqrt(min(alphabet - 1, 2)) / mu
    return _noisy_counts(n, alphabet, lambda k: norm.logsf((k - 0.5) / deviation))
