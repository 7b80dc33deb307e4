"""A goal as a combination of known relations."""

from fractions import Fraction

import pytest

from proofs_checks import kernel
from proofs_checks.kernel.steps import Lemma
from proofs_checks.search.goals import prove
from proofs_checks.search.multipliers import by_combination
from proofs_checks.search.simplify import simplify
from proofs_checks.search.workspace import Effort, Workspace
from symbolic import Claim, clock


def combined(given, show):
    statement = Claim("c", given=given, show=show).statement
    space = Workspace(statement, Effort(clock.now() + 120, prove, simplify, lambda _: None))
    used = by_combination(space, statement.goal, statement.givens)
    if used is not None:
        kernel.check(Lemma("c", statement, tuple(space.steps)))
    return used


@pytest.mark.parametrize(
    ("given", "show", "multipliers"),
    [
        ("a <= b, 2*b <= 2*c, c <= d", "a <= c", [1, Fraction(1, 2)]),
        ("a <= b, b < c", "a < c", [1, 1]),
        ("a <= b", "a < b + 1/3", [1]),
        ("3*a = b*c, b*c <= 1", "7*a <= 3", [Fraction(-7, 3), Fraction(7, 3)]),
        ("a <= b, b <= a", "a = b", [1, 1]),
        ("a >= 0", "log(2) + b >= b + log(2)", []),
    ],
)
def test_the_multipliers_are_exact_and_the_kernel_accepts_them(given, show, multipliers):
    assert [multiplier for multiplier, _ in combined(given, show)] == multipliers


@pytest.mark.parametrize(
    ("given", "show"),
    [("a <= b, b <= c", "a < c"), ("a <= b", "a = b"), ("a <= b + 1e-12", "a <= b"), ("a != b", "a <= b")],
)
def test_what_does_not_follow_is_not_shown(given, show):
    assert combined(given, show) is None


def test_a_long_chain():
    assert len(combined([f"x{k} <= x{k + 1}" for k in range(60)], "x0 <= x60")) == 60
