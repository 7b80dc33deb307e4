"""Linear multipliers are exact."""

from fractions import Fraction

import pytest

from proofs_checks.search.multipliers.linear import cone_weights

RISE, FALL = {"b": 1, "a": -1}, {"a": 1, "b": -1}


@pytest.mark.parametrize(
    ("rows", "target", "strict", "weights"),
    [
        ([(RISE, ">="), ({"c": 2, "b": -2}, ">=")], {"c": 1, "a": -1}, False, [1, Fraction(1, 2)]),
        ([(RISE, "=")], FALL, False, [-1]),
        ([(RISE, ">")], RISE, True, [1]),
        ([(RISE, ">=")], FALL, False, None),
        ([(RISE, ">=")], RISE, True, None),
        ([({"b": 1, "a": Fraction(1, 10**12) - 1}, ">=")], RISE, False, None),
    ],
)
def test_the_weights(rows, target, strict, weights):
    assert cone_weights(rows, target, strict) == weights


def test_a_programme_that_is_cut_down_in_floats_first():
    rows = [({k + 1: 3, k: -3}, ">=") for k in range(400)]
    assert cone_weights(rows, {400: 1, 0: -1}, False) == [Fraction(1, 3)] * 400
