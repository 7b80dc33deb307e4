"""Questions from end to end, through the workers and the kernel."""

import json
from dataclasses import replace

import pytest
import sympy
from hypothesis import given, settings

import proofs_checks
from proofs_checks import optimize, solve, unroll
from proofs_checks.deriving import asking
from symbolic import ReadError, read

AMPLE = {"timeout": 600}


def outcome(answer):
    return answer.verdict, answer.sharp


@pytest.fixture(scope="module")
def floored():
    return optimize("a/t + t", "t", "t >= 1, a > 0", **AMPLE)


def test_regimes_are_proved_and_sharp(floored):
    a = sympy.Symbol("a")
    assert outcome(floored) == ("proved", True)
    assert floored.value == sympy.Piecewise((a + 1, a <= 1), (2 * sympy.sqrt(a), a > 1))
    assert r"\begin{cases}" in floored.latex()
    assert r"\begin{proof}" in floored.latex()
    assert r"t = \sqrt{a}" in floored._repr_latex_()


def test_an_answer_becomes_a_bound_with_points(floored):
    bound = floored.bound("Risk", on="R")

    @settings(max_examples=10, deadline=None, database=None, derandomize=True)
    @given(proofs_checks.strategy(bound))
    def check(point):
        assert bound.evaluate(point).value <= float(point["a"] + 1) * (1 + 1e-12)

    check()


def test_two_unknowns_under_a_budget():
    answer = optimize("x*y", "x, y", "x >= 0, y >= 0, 2*x + y <= B, B > 0", maximize=True, **AMPLE)
    assert (*outcome(answer), str(answer.value)) == ("proved", True, "B**2/8")
    assert answer.bound().evaluate(B=4).value == 2


def test_rounding_has_a_proved_cost():
    answer = optimize("L/t + t", "t", "t > 0, L > 1", "t", **AMPLE)
    (regime,) = answer.regimes
    assert (*outcome(answer), str(regime.at["t"]), regime.cost) == ("proved", False, "ceiling(sqrt(L))", 1)


def test_terms_are_balanced_where_there_is_no_closed_form():
    answer = optimize("a/t + t + t^2", "t", "t > 0, a > 0", **AMPLE)
    assert outcome(answer) == ("proved", False)
    assert "no closed form" in answer.reason
    assert isinstance(answer.regimes[0].at["t"], sympy.Min)


def test_an_empty_domain_and_a_formula_that_fails_at_an_edge():
    assert "contradict" in optimize("t", "t", "t > 2, t < 1", **AMPLE).reason
    answer = optimize("a/t + t", "t", "t > 0, a >= 0", **AMPLE)
    assert (answer.verdict, answer.regimes) == ("unknown", [])
    assert "a = 0" in answer.reason


@pytest.mark.parametrize(
    ("statement", "for_all", "givens", "condition", "sharp"),
    [
        ("(x + y)^2 <= C*(x^2 + y^2)", "x, y", "x > 0, y > 0", "C >= 2", True),
        ("x/(1 + x) <= C", "x", "x > 0", "C >= 1", True),
        ("exp(-C*a) <= b", (), "C > 0, a > 0, 0 < b < 1", "C >= log(1/b)/a", True),
        ("log(C)/C <= eps", (), "C >= 1, 0 < eps < 1", "C >= 2*log(2/eps)/eps", False),
    ],
)
def test_conditions(statement, for_all, givens, condition, sharp):
    answer = solve(statement, "C", givens, for_all=for_all, **AMPLE)
    assert (*outcome(answer), answer.as_json()["condition"]) == ("proved", sharp, condition)


def test_a_recurrence_with_varying_coefficients():
    answer = unroll("a[t + 1] <= (1 - c[t])*a[t] + b[t]", "0 < c[t] < 1", **AMPLE)
    assert outcome(answer) == ("proved", True)
    assert answer.value.has(sympy.Product)


def tampering(monkeypatch, change):
    propose = asking._TimedWorker.propose
    monkeypatch.setattr(asking._TimedWorker, "propose", lambda *arguments: change(propose(*arguments)))


@pytest.mark.parametrize(
    ("at", "value"), [("a", "1 + a"), ("sqrt(a)", "sqrt(a)"), ("-sqrt(a)", "-2*sqrt(a)"), ("t", "a/t + t")]
)
def test_a_wrong_optimum_is_withdrawn(monkeypatch, at, value):
    def change(found):
        return replace(
            found, choices=(replace(found.choices[0], at={"t": read(at).node}, value=read(value).node),)
        )

    tampering(monkeypatch, change)
    assert optimize("a/t + t", "t", "t > 0, a > 0", **AMPLE).verdict == "unknown"


@pytest.mark.parametrize(("condition", "expected"), [("C >= 1", "unknown"), ("C >= 3", "proved")])
def test_a_wrong_constant_is_never_sharp(monkeypatch, condition, expected):
    tampering(monkeypatch, lambda found: replace(found, condition=read(condition).node))
    assert outcome(solve("x <= C", "C", "0 <= x <= 2", for_all="x", **AMPLE)) == (expected, False)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: optimize("a + b", "t"), "t does not occur in the objective; its names are a, b"),
        (lambda: optimize("t <= 1", "t"), "must be a term"),
        (lambda: solve("x <= 1", "C"), "C does not occur"),
        (lambda: solve("x <= C", "C", for_all="C"), "both"),
        (lambda: unroll("a[t + 2] <= a[t]"), "expected a recurrence"),
        (lambda: optimize("t^2", "t", timeout=0), "positive number"),
    ],
)
def test_bad_input(ask, cause):
    with pytest.raises(ReadError, match=cause):
        ask()


def test_the_command_takes_a_minus_sign_and_prints_json(lemmata):
    done = lemmata(
        "optimize", "-x^2 - y^2 + a*x", "--over", "x", "y", "--maximize", "--json", "--timeout", 600
    )
    found = json.loads(done.stdout)
    assert (done.returncode, found["verdict"], found["sharp"]) == (0, "proved", True)
    assert found["regimes"] == [{"when": [], "at": {"x": "a/2", "y": "0"}, "value": "a^2/4"}]


def test_the_time_limit_ends_sympy():
    answer = optimize("(t + a + b + c + 1)^60/(t + a)^7 + t^41", "t", "t > 0", timeout=0.01)
    assert (answer.verdict, answer.reason) == ("unknown", "no answer was found: time ran out after 0.01 s")
