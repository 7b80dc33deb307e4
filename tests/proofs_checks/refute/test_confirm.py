"""The judgement of single points, on which every refutation rests."""

import subprocess
import sys
from fractions import Fraction

import pytest

from proofs_checks.refute import Attack, attack, confirm
from symbolic import ReadError

PATIENT = 60

TIES = [
    "log(1) = 0",
    "log(2) - log(2) = 0",
    "log(12) = 2*log(2) + log(3)",
    "exp(log(7/3)) = 7/3",
    "e*(1/e) = 1",
    "log(e^2/2) = 2 - log(2)",
    "sqrt(8) = 2*sqrt(2)",
    "(27/8)^(2/3) = 9/4",
    "1/(1 + sqrt(2)) = sqrt(2) - 1",
    "sqrt(1 + e)^2 = 1 + e",
    "2^pi*2^(1 - pi) = 2",
    "sin(pi) = 0",
    "cos(7*pi/3) = 1/2",
    "tan(-pi/4) = -1",
    "acos(-1/2) = 2*pi/3",
    "atan(sqrt(3)) = pi/3",
    "cosh(3)^2 - sinh(3)^2 = 1",
    "tanh(log(2)) = 3/5",
    "gamma(5/2) = 3*sqrt(pi)/4",
    "loggamma(4) = log(6)",
    "erf(2) + erfc(2) = 1",
    "floor(log(8)/log(2)) = 3",
    "floor(-2^300) = -2^300",
    "floor(-exp(-10^9)) = -1",
    "0^0 = 1",
    "(-2)^(log(8)/log(2)) = -8",
    "binomial(-1, 2) = 1",
    "binomial(-1, -1) = 0",
    "binomial(1/2, 2) = -1/8",
    "xlogy(0, -1) + xlogx(0) = 0",
    "Sum(1/0, (i, 5, 2)) + Product(0, (i, 5, 2)) = 1",
    "Sum(Sum(i, (i, 1, i)), (i, 1, 3)) = 10",
]


@pytest.mark.parametrize("tie", TIES)
def test_a_tie_is_exact(state, tie):
    assert confirm(state(tie), {}) == Attack(points=1)
    assert confirm(state(tie.replace(" = ", " < ")), {}).verdict == "refuted"
    assert confirm(state(f"{tie} + 10^-200"), {}).verdict == "refuted"
    assert confirm(state(f"{tie.replace(' = ', ' < ')} + 10^-5000"), {}).verdict is None


@pytest.mark.parametrize(
    "term",
    [
        "1/(log(4) - 2*log(2))",
        "log(sin(pi))",
        "tan(pi/2)",
        "(-8)^(1/3)",
        "0^(-1)",
        "gamma(log(1/e))",
        "factorial(-1)",
        "binomial(1/4, 3/2)",
        "xlogx(-1)",
        "xlogy(1, 0)",
        "atanh(1)",
        "acosh(1 - 10^(-50))",
        "Sum(i, (i, 1, 5/2))",
    ],
)
def test_a_term_without_a_value_is_named(state, term):
    found = confirm(state(f"0*({term})^0 = 0"), {})
    assert (found.verdict, found.failing) == ("undefined", term)


def test_a_tie_with_no_closed_form_is_left_alone(state):
    assert confirm(state("sin(1)^2 + cos(1)^2 < 1"), {}).verdict is None
    assert confirm(state("x < 0", "x = sin(1)^2 + cos(1)^2"), {"x": 1}) == Attack()


@pytest.mark.parametrize(
    ("given", "let", "x"),
    [
        ("x > 1", "", 1),
        ("1/x >= 0", "", 0),
        ("", "x: integer", "1/2"),
        ("x = 0 or 1/x > 0", "", 0),
        ("", "", "1/0"),
    ],
)
def test_an_inadmissible_point_shows_nothing(state, given, let, x):
    assert confirm(state("x < -5", given, let), {"x": x}).verdict is None


def test_a_point_may_lie_on_an_irrational_boundary(state):
    found = confirm(state("log(eps) < -1", "eps <= 1/e"), {"eps": "1/e"})
    assert (found.verdict, found.witness, found.failing) == ("refuted", {"eps": "1/e"}, "log(eps) < -1")


@pytest.mark.parametrize(
    ("show", "sides"),
    [
        ("1/3 > 1/2", ("1/3", "1/2")),
        ("pi <= 3.14159265", ("3.14159265359", "3.14159265")),
        ("9^9^9 < 1", ("4.28125e+369693099", "1")),
        ("factorial(10^8) < 1", ("1.61720e+756570556", "1")),
        ("tanh(200) >= 1", ("1.0000000", "1.0000000 + 3.83e-174")),
        ("exp(exp(100)) < 1", ("exp(2.68812e+43)", "1")),
    ],
)
def test_sides_are_short_and_differ(state, show, sides):
    assert confirm(state(show), {}).sides == sides


@pytest.mark.parametrize(
    "show", ["exp(exp(exp(exp(5)))) > x^0", "Sum(1/i, (i, 1, 10^12)) > x^0", "floor(9^9^9^9) > sin(x^9^9)"]
)
def test_what_is_too_large_gets_no_verdict(state, show):
    assert attack(state(show), PATIENT, thorough=False).verdict is None


def test_a_huge_witness_is_printed_as_a_power(state):
    assert confirm(state("log(x) < 1"), {"x": 10**5000}).witness == {"x": "10^5000"}
    assert len(confirm(state("log(x) < 1"), {"x": 7**6000}).witness["x"]) == 5071


@pytest.mark.parametrize("value", ["1 +", "y", [1], None])
def test_an_unreadable_hint_names_its_variable(state, value):
    with pytest.raises(ReadError, match="value of x"):
        attack(state("x > 0"), PATIENT, thorough=False, hint={"x": value})


def test_a_hint_is_confirmed_and_not_believed(state):
    hint = {"x": Fraction(123, 457)}
    assert attack(state("x^2 >= 0"), PATIENT, thorough=False, hint=hint).verdict is None
    assert attack(state("x > 1"), PATIENT, thorough=False, hint=hint).witness == {"x": "123/457"}


@pytest.mark.parametrize(
    ("show", "given", "witness"),
    [
        ("2*x*y < x^2 + y^2", "x > 0, y > 0", {"x": "1", "y": "1"}),
        ("sin(x) < 1", "0 < x < 2", {"x": "pi/2"}),
        ("x*log(x) > -1/e", "x > 0", {"x": "1/e"}),
        ("x < 0", "x^2 = 2", {"x": "sqrt(2)"}),
        ("log(x) <= 69", "x > 0", {"x": str(10**30)}),
    ],
)
def test_witnesses_are_simple(state, show, given, witness):
    assert attack(state(show, given), PATIENT, thorough=True).witness == witness


def test_refuted_wins_over_undefined(state):
    assert attack(state("sqrt(x) < 10^6"), PATIENT, thorough=False).verdict == "refuted"


def test_an_attack_repeats(state):
    statement = state("x*y <= exp(x) + y*log(y)", "y > 0")
    assert attack(statement, PATIENT, thorough=False) == attack(statement, PATIENT, thorough=False)


def test_no_time_gives_no_points(state):
    assert attack(state("x^2 >= 0"), 0, thorough=True) == Attack()


def test_the_short_attack_imports_nothing_slow():
    script = (
        "import sys; from symbolic import Claim; from proofs_checks.refute import attack;"
        "attack(Claim('c', show='tanh(x) < exp(3)').statement, 60, thorough=False);"
        "print(sorted({'scipy', 'sympy', 'hypothesis', 'mpmath'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
