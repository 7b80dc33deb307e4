"""Maxima, integrals, series, limits and orders: values agree with mpmath, and bad advice is refused."""

import json
import tomllib
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.judge.decide import decide
from proofs_checks.judge.laws.scope import Scope
from proofs_checks.judge.laws.values import bounds
from proofs_checks.judge.searching import Searching
from proofs_checks.judge.trust import establishes, is_general
from proofs_checks.kernel.steps import Advice, Lemma, Rejected
from proofs_checks.refute import evaluate
from proofs_checks.run import certificates, written
from proofs_checks.run.replay import replay
from symbolic import Claim, ReadError, clock
from symbolic.sorts.parser import parse
from symbolic.sorts.setting import Setting
from symbolic.syntax.printer import text
from symbolic.syntax.tree import lift
from symbolic.theories.standard import INTEGRALS, SERIES

CLAIMS = tomllib.loads((Path(__file__).parents[2] / "data/claims/analysis.toml").read_text())["claim"]
FAMILIES = "n: integer; a[i], b[i]: real"


def decided(show, premises=(), let="", seconds=90):
    return decide(Claim("c", let=let, given=premises, show=show), seconds)


@pytest.mark.parametrize("case", CLAIMS[::2], ids=lambda case: case["id"])
def test_a_sample_of_the_claims(case):
    result = decided(case["statement"], case.get("given", ()), case.get("let", ""))
    assert result.verdict == case.get("expect", "proved")


@pytest.mark.parametrize(
    ("show", "premises", "verdict"),
    [
        ("Integral(x^2, (x, 0, t)) = t^3/3", (), "proved"),
        ("Integral(exp(-abs(x)/s), (x, -oo, oo)) = 2*s", "s > 0", "proved"),
        ("Integral(x^(s - 1)*exp(-x), (x, 0, oo)) = gamma(s)", "s > 0", "proved"),
        ("Integral(Integral(x*y, (y, 0, x)), (x, 0, 1)) = 1/8", (), "proved"),
        ("Integral(exp(-x^3), (x, 0, 1)) <= 0.8", (), "refuted"),
        ("Integral(1/x, (x, 0, 1)) = Integral(1/x, (x, 0, 1))", (), "undefined"),
        ("Sum(k*p^k, (k, 1, oo)) = p/(1 - p)^2", "0 <= p < 1", "proved"),
        ("Sum(x^k/factorial(k), (k, 0, oo)) = exp(x)", (), "proved"),
        ("Sum(1/k^3, (k, 1, oo)) <= 1.2", (), "refuted"),
        ("Sum(1/k, (k, 1, oo)) >= 0", (), "undefined"),
        ("Limit(x*log(x), x, 0) = 0", (), "proved"),
        ("Limit(abs(x)/x, x, 0) = 1", (), "undefined"),
        ("Limit((y*x + 1)/(y*x + 2), x, oo) = 1", "y >= 0", "refuted"),
        ("Derivative(Derivative(log(x), x), x) < 0", "x > 0", "proved"),
        ("inf(u/t + v*t, (t, 0, oo)) = 2*sqrt(u*v)", "u > 0, v > 0", "proved"),
        ("sup(t*p - log(1 + exp(t)), (t, -oo, oo)) = p*log(p) + (1 - p)*log(1 - p)", "0 < p < 1", "proved"),
        ("sup(s*t - s^2/2, (s, 0, oo)) = max(t, 0)^2/2", (), "proved"),
        ("Limit(Sum(1/2^k, (k, 1, n)), n, oo) = 1", (), "proved"),
        ("Sum(x^(2*k)/factorial(2*k), (k, 0, oo)) = cosh(x)", (), "proved"),
        ("sup(1/x, (x, 1, oo)) < 1", (), "refuted"),
        (
            "Maximum(a[i] + b[i], (i, 1, n)) <= Maximum(a[i], (i, 1, n)) + Maximum(b[i], (i, 1, n))",
            "n >= 1",
            "proved",
        ),
        ("Maximum(1, (i, 1/3, 2/3)) = 5", (), "undefined"),
        ("Maximum(Minimum(a[i] - a[j], (j, 1, n)), (i, 1, n)) < 0", "n >= 1", "refuted"),
        ("Sum(Maximum(a[i], (i, 1, j)), (j, 1, n)) <= Sum(a[j], (j, 1, n))", "n >= 1", "refuted"),
        ("Sum(1/sqrt(k), (k, 1, n)) = O(sqrt(n))", "n >= 1", "proved"),
        ("exp(x) = 1 + x + O(x^2)", "x -> 0", "proved"),
        ("k*(exp(x) - 1) = O(k*x)", "k >= 1, x > 0", "refuted"),
    ],
)
def test_verdicts(show, premises, verdict):
    assert decided(show, premises, FAMILIES).verdict == verdict


@pytest.mark.parametrize(
    ("show", "more"),
    [
        ("Integral(1/x^2, (x, -1, 1)) = -2", {}),
        ("Sum((-1)^k, (k, 0, oo)) = 1/2", {}),
        ("Limit(sin(x), x, oo) <= 1", {}),
        ("Derivative(abs(x), x) <= 1", {}),
        ("sup(t, (t, 1, 0)) <= 5", {}),
        ("0*Maximum(a[i], (i, 1, n)) + n >= 1", {"let": FAMILIES}),
        ("Maximum(x, (i, x, x)) = floor(x)", {"given": "x > 0"}),
        ("Maximum(1/a[i], (i, 1, n)) >= 1/a[1]", {"let": FAMILIES, "given": "n >= 1, a[1] > 0"}),
        ("0*Maximum(a[i]/2, (i, 1, n)) + n >= 1", {"let": FAMILIES}),
    ],
)
def test_what_has_no_value_or_another_meaning_is_not_proved(show, more):
    assert decide(Claim("c", show=show, **more), 1).verdict != "proved"


def test_a_derivative_of_a_name_that_hides_its_variable_is_refused():
    with pytest.raises(ReadError, match="y depends on x"):
        Claim("c", show="Derivative(y, x) = 0", where={"y": "x^2"})


def test_an_order_shows_its_constant_and_a_failure_its_curve():
    assert decided("3*n^2 + n = O(n^2)", "n -> oo").explanation[0] == "take the constant 4 and n >= 2"
    assert "along n = u" in decided("n*log(n) = O(n)", "n -> oo").reason


def test_a_paper_vouches_for_its_integrals_and_they_are_linear():
    own = Setting().extended(let="f, g: function(real)")
    linear = (
        "Integral(2*f(x) - c*g(x), (x, 0, 1)) = 2*Integral(f(x), (x, 0, 1)) - c*Integral(g(x), (x, 0, 1))"
    )
    assert decide(Claim("c", within=replace(own, lenient=True), show=linear), 60).verdict == "proved"
    assert decide(Claim("c", within=own, show=linear), 1).verdict == "unknown"
    assert (
        decide(Claim("c", within=Setting(lenient=True), show="Derivative(y, x) = 0"), 1).verdict == "unknown"
    )


def test_a_cited_claim_about_an_integral_says_nothing_of_other_numbers():
    assert not is_general(Claim("c", show="Integral(sin(x)/x, (x, 0, oo)) <= 2", cited="Dirichlet"))


def value(source):
    found = bounds(parse(source), Scope(Searching(clock.now() + 90), {}, ()))
    return [float(evaluate(end, {}) if text(end) != "0" else 0) for end in (found.lower, found.upper)]


HALVES = st.integers(1, 6).map(lambda k: Fraction(k, 2))


@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2), HALVES, st.integers(-2, 2), st.integers(-2, 2))
def test_values_agree_with_direct_evaluation(power, rate, low, high):
    def f(x):
        return x**power * mpmath.exp(-float(rate) * x)

    body = f"x^{power}*exp(-({rate})*x)"
    assert value(f"Integral({body}, (x, {low}, {high}))") == pytest.approx([mpmath.quad(f, [low, high])] * 2)
    assert value(f"Sum({body}, (x, {low}, oo))") == pytest.approx([sum(map(f, range(low, 200)))] * 2)


def test_quadrature_encloses():
    lower, upper = value("Integral(exp(-x^3), (x, 0, 2))")
    assert lower <= mpmath.quad(lambda x: mpmath.exp(-(x**3)), [0, 2]) <= upper < lower + 1e-4


@pytest.mark.parametrize("name", [*SERIES, *INTEGRALS])
def test_the_standard_values(name):
    body, start, _, total = (SERIES | INTEGRALS)[name]
    at = {"u": "3/2" if name in INTEGRALS else "-1/2", "v": "2"}

    def f(x):
        return evaluate(parse(body), {**at, "x": Fraction(float(x))}, 20)

    direct = (
        mpmath.quad(f, [0, 1, 40])
        if name in INTEGRALS
        else sum(map(f, range(start, 400 if "Euler" in name else 30)))
    )
    assert float(direct) == pytest.approx(float(evaluate(parse(total), at)), rel=2e-3)


class Insisting(Searching):
    """Search, with one piece of advice for every term."""

    def __init__(self, method, terms):
        super().__init__(clock.now() + 1)
        self.method, self.terms = method, tuple(map(parse, terms))

    def advice(self, term, scope):
        yield Advice(text(term), self.method, self.terms)


@pytest.mark.parametrize(
    ("term", "method", "terms"),
    [
        ("Integral(x, (x, 0, 1))", "between", ["x^2", "x^2"]),
        ("Integral(1/x^2, (x, -1, 1))", "between", ["-1/x", "-1/x"]),
        ("Integral(0*x, (x, -1, 1))", "between", ["abs(x)/x", "abs(x)/x"]),
        ("Integral(abs(x), (x, -1, 1))", "first", ["abs(x)"]),
        ("Integral(x, (x, 0, 1))", "cut", ["2"]),
        ("Integral(1/x, (x, -1, 1))", "balls", []),
        ("Sum(2^k, (k, 0, oo))", "between", ["2^k", "2^k"]),
        ("Sum(1/k^2, (k, 1, oo))", "decreasing", ["2"]),
        ("Sum(1/k, (k, 1, oo))", "the logarithmic series", ["1", "1", "0"]),
        ("sup(x^2, (x, -1, 1))", "concave", ["0"]),
        ("sup(x, (x, 0, 1))", "at", ["2", "2"]),
        ("sup(x, (x, 0, 1))", "at", ["x", "1/2"]),
    ],
)
def test_wrong_advice_is_refused(term, method, terms):
    with pytest.raises(Rejected):
        bounds(parse(term), Scope(Insisting(method, terms), {}, ()))


def test_certificates_replay_and_altered_ones_do_not(tmp_path):
    claim = Claim("c", given="0 < r < 1, n -> oo", show="Sum(r^k, (k, 0, oo))*(1 - r)*log(n) = O(n)")
    lemma = decide(claim, 90).certificate
    document = json.loads(certificates.dumps(lemma, "c", written.encode((claim.setting, claim.goal))))
    (tmp_path / "c.json").write_text(json.dumps(document))
    assert replay("c", str(tmp_path / "c.json"), False).verdict == "proved"
    assert {type(item) for item in lemma.advice} == {Advice, Lemma}
    for k, item in enumerate(lemma.advice):
        before, after = lemma.advice[:k], lemma.advice[k + 1 :]
        assert not establishes(replace(lemma, advice=before + after), claim.lowered)
        altered = replace(item, steps=()) if isinstance(item, Lemma) else replace(item, terms=(lift(7),) * 2)
        assert not establishes(replace(lemma, advice=(*before, altered, *after)), claim.lowered)
