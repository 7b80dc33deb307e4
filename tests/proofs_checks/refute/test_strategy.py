"""Strategies are built from the givens: Hypothesis's checks against filtering stay on."""

from fractions import Fraction

import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis.errors import Unsatisfiable

from proofs_checks.refute import confirm, strategy

SETTINGS = settings(
    max_examples=100,
    database=None,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)


def examples(statement):
    found = []

    @SETTINGS
    @given(strategy(statement))
    def collect(point):
        found.append(point)

    collect()
    return found


@pytest.mark.parametrize(
    ("givens", "let", "holds"),
    [
        ("3 < x < 3.000001", "", lambda x: 3 < x < Fraction("3.000001")),
        ("a + b + c = 1", "a, b, c: positive", lambda a, b, c: a + b + c == 1 and min(a, b, c) > 0),
        ("a*b*c = 1", "a, b, c: positive", lambda a, b, c: a * b * c == 1 and min(a, b, c) > 0),
        ("1 <= k < n", "k, n: integer", lambda k, n: type(k) is type(n) is int and 1 <= k < n),
        ("N >= 1, 1/N < eps <= 1", "N: integer", lambda N, eps: Fraction(1, N) < eps <= 1),
        ("0 <= x <= 1/e", "", lambda x: type(x) is Fraction and 0 <= x < 0.3678795),
        ("x^5 + x <= 1, x^3 + x >= 1", "", lambda x: x**5 + x <= 1 <= x**3 + x),
        (
            "for all w: sum(f[w, d], d) = 1",
            "w: index; d: index; f[w, d]: nonnegative",
            lambda f, size_w, size_d: (
                [(len(r), sum(r), min(r) >= 0) for r in f] == [(size_d, 1, True)] * size_w
            ),
        ),
    ],
)
def test_points_are_admissible_and_varied(state, givens, let, holds):
    points = examples(state("0 < 1", givens, let))
    assert all(holds(**point) for point in points)
    assert len(set(map(str, points))) >= 30


def test_ordinary_magnitudes_and_boundaries_are_visited(state):
    values = [point["x"] for point in examples(state("x > -1", "x >= 0"))]
    assert sum(0.01 <= x <= 100 for x in values) >= 40
    assert 0 in values
    assert max(values) > 1000


def test_an_irrational_solution_is_an_expression(state):
    statement = state("x != 0", "x^2 = 2")
    points = examples(statement)
    assert {point["x"] for point in points} == {"sqrt(2)", "-sqrt(2)"}
    assert all(confirm(statement, point).points == 1 for point in points)


def test_a_failure_shrinks(state):
    assert find(strategy(state("x > 0", "0 < x < 1")), lambda _: True, settings=SETTINGS) == {
        "x": Fraction(1, 2)
    }


def test_contradictory_givens_have_no_examples(state):
    with pytest.raises(Unsatisfiable):
        examples(state("x = 0", "x > 1, x < 0"))
