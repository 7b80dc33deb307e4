"""The kindest readings under which results are refuted, and the small models that refute them."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from derivations.learn_to_distort.model import MAJORITY_GAP, OPTIMAL, PROTECTED

FAVOURABLE = (
    *MAJORITY_GAP,
    PROTECTED,
    OPTIMAL,
    "for all k, d: B[k,d] = sum(Qd[w]*f[k,w,d], w)",
    "for all k, w: Po[k,w] = Qo[w] and Pd[k,w] = Qd[w]",
)
"""Besides the printed hypotheses: optimal unprotected parameters, Bayes' rule, and one law for all."""
FAVOURABLE_NOTE = (
    "It fails even if the unprotected parameters are optimal, the prior is the mixture of the posteriors, "
    "and every client's parameter has the law of the aggregate."
)
TIGHT_ATTACK = (
    "R = c_2*I^p",
    "for all i, m: miss[i,m] = c_b*regret[i,m]",
    "for all i, m: error[i,m] <= D",
    "0 < Delta <= D",
    "0 <= p < 1",
)
"""(B.2) for the sum over the samples and (B.3), with the best constants, and a distortion within range."""


def two_parameters(outcomes: int, tilt: str, delta: str, clients: int = 1) -> dict[str, Any]:
    """Equal clients, each with a good and a bad parameter. Protection releases the bad one 2 times in 3.

    The prior is uniform. The good parameter tilts it by +-tilt, and the bad one by half that the
    other way, so the protected release leaks nothing. Any Delta below 1 satisfies (4.1).
    """
    posteriors = [
        [str((1 + (-1) ** d * scale * Fraction(tilt)) / outcomes) for d in range(outcomes)]
        for scale in (1, Fraction(-1, 2))
    ]
    before, after = ["1", "0"], ["1/3", "2/3"]
    client = {
        "f": posteriors,
        "B": [f"1/{outcomes}"] * outcomes,
        "Po": before,
        "Pd": after,
        "U": ["1", "0"],
        "U_max": "1",
        "Delta": "999/1000",
    }
    return {
        **{name: [value] * clients for name, value in client.items()},
        "Qo": before,
        "Qd": after,
        "delta": delta,
    }


UNEVEN_PRIOR: dict[str, Any] = {
    "f": [["1/20", "3/20", "4/5"], ["3/20", "1/20", "4/5"]],
    "B": ["1/10", "1/10", "4/5"],
    "nu": ["1/2", "1/2"],
    "Po": ["0", "1"],
    "Pd": ["0", "1"],
}
"""No protection, and a belief that moves only where the prior is small."""
UNIFORM_MEASURE = (
    "The densities are with respect to the uniform probability measure, which multiplies both the leakage "
    "and δ by the number of outcomes."
)

SAME_MEAN_GRADIENT = {
    "x0": [["1"], ["13/2"]],
    "x": [["5"], ["5"]],
    "gx": [["25"], ["25"]],
    "z": [[["1"], ["13/2"]], *[[["1"], ["7"]]] * 9],
    "gz": [[["1"], ["169/4"]], *[[["1"], ["49"]]] * 9],
    **{"D": "6", "c_2": "27/8", "c_b": "1/2", "p": "0"},
}
"""g(x) = x^2 on [1, 7]. The guess (1, 7) is near the truth, and has the mean gradient of (5, 5)."""


def one_lucky_guess(steps: int) -> dict[str, Any]:
    """g is the identity on [0, 1], and 0 is distorted to 1/2. The attacker guesses 0, and then 1/2."""
    guesses = [[["0"]], *[[["1/2"]]] * (steps - 1)]
    return {
        "x0": [["0"]],
        "x": [["1/2"]],
        "z": guesses,
        "gx": [["1/2"]],
        "gz": guesses,
        "D": "1",
        "c_2": "1/2",
        "c_b": "1",
        "p": "0",
        "eps": "3/4",
    }
