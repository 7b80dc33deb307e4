import math

import pytest
import sympy as sp

from proofs_checks.judge.decide import decide
from symbolic import Bound, ReadError, Regime, catalog

K, N, Z, eps, mu, t = sp.symbols("K N Z eps mu t")


def get(key):
    return catalog.get(f"generalization/{key}")


def own(**changes):
    usual = {
        "on": "R",
        "given": "a > 0",
        "objective": "a/t + t",
        "over": "t: real, t >= 1",
        "regimes": [Regime("a <= 1", gives="a + 1", t=1), Regime("a > 1", gives="2*sqrt(a)", t="sqrt(a)")],
    }
    return Bound("mine", **usual | changes)


def verdicts(claims):
    return {key: decide(claim, 20).verdict for key, claim in claims.items()}


def test_the_public_values_are_sympy():
    bound = get("proposition-2-dp")
    assert bound.objective == N / t * K * eps + K * sp.log(t)
    assert bound.optimum == {"t": eps * N}
    assert bound.regimes[0].when == (eps <= 1 / N)
    assert isinstance(bound.expr, sp.Piecewise)
    assert bound.expr.subs({K: 2, N: 9, eps: 2}) == 2 * sp.log(10)


def test_the_catalogue_is_whole():
    for key in (*(f"equation-{n}" for n in (1, 2, 8, 20, 22, *range(24, 39), 40)), "table-1", "noisy-sgd"):
        assert get(key).id == f"generalization/{key}"
        assert isinstance(get(key).expr, sp.Expr)
        assert get(key).claims
    assert get("noisy-sgd").evaluate(B=10, N=100, T=4, nu=1).value == pytest.approx(
        0.2 * math.sqrt(math.e - 1)
    )


@pytest.mark.parametrize("asked", ["generalization/proposition-2dp", "proposition-2-dp"])
def test_a_miss_suggests_the_nearest(asked):
    with pytest.raises(KeyError, match=r"did you mean generalization/proposition-2-dp\?"):
        catalog.get(asked)


@pytest.mark.parametrize("key", ["t-53", "t-57", "t-62", "t-65", "t-81", "t-89", "alpha-64", "alpha-67"])
@pytest.mark.parametrize(("k", "level"), [(1, "1/2"), (99, "1/1000"), (99, "1/2")])
def test_each_optimum_is_a_real_stationary_point(key, k, level):
    bound = get(f"optimal-{key}")
    ((name, optimum),) = bound.optimum.items()
    point = {K: k, Z: k + 1, N: 500, eps: sp.Rational(level), mu: sp.Rational(level)}
    found = optimum.subs(point).evalf(40)
    assert found > 0
    assert abs(bound.objective.diff(name).subs(point).subs(name, found).evalf(40)) < 1e-30


def test_the_papers_two_alphas():
    assert get("equation-64").optimum["alpha"].subs({K: 4, N: 4, eps: 1}).equals((1 + sp.sqrt(3)) / 2)
    assert float(get("equation-67").optimum["alpha"].subs({K: 4, N: 2, mu: 1})) == pytest.approx(1.1914879)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "sqrt(a)"),
        ({"given": "70000 < a < 70001"}, "sqrt(a)"),
        ({"objective": "a*log(t) - t", "relation": ">="}, "a"),
        ({"objective": "exp(t) - a*t", "over": "t: real"}, "log(a)"),
        ({"objective": "a/t^2 + t/2"}, "2**(2/3)*a**(1/3)"),
        ({"objective": "a*log(t) - t"}, None),
        ({"objective": "a/t + floor(t)"}, None),
    ],
)
def test_a_users_optimum_is_derived(changes, expected):
    assert own(**changes).optimum == ({"t": sp.sympify(expected)} if expected else {})


def test_a_cubic_with_one_real_root():
    root = own(objective="t^4/4 + t^2/2 - a*t").optimum["t"].subs("a", 10)
    assert float(root) == pytest.approx(2)


def test_a_users_bound_expands_into_true_claims():
    found = verdicts(own().obligations() | own().optimality())
    assert found == dict.fromkeys(
        ["covered", "admissible-1", "value-1", "admissible-2", "value-2", "optimum"], "proved"
    )


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"regimes": [Regime("a < 1", gives="2", t=1), Regime("a > 1", gives="2*a", t=1)]}, "covered"),
        ({"regimes": [Regime(gives="2*sqrt(a)", t="sqrt(a)")]}, "admissible-1"),
        ({"over": "t: integer, t >= 1"}, "admissible-2"),
        ({"regimes": [Regime(gives="a", t=1)]}, "value-1"),
        ({"on": "3*sqrt(a)"}, "valid"),
        ({"on": "a", "regimes": [Regime(gives="1", objective="1/2")]}, "valid-1"),
        ({"regimes": [Regime(by=Bound("other", on="R", given="a < 5", gives="a"))]}, "applies-1"),
    ],
)
def test_each_kind_of_slip_is_refuted(changes, key):
    assert decide(own(**changes).obligations()[key], 20).verdict == "refuted"


@pytest.mark.parametrize("key", ["proposition-2-gdp", "proposition-4-gdp"])
def test_no_integer_attains_the_printed_gaussian_bounds(key):
    assert decide(get(key).obligations()["value-1"], 30).verdict == "refuted"


def test_a_bound_with_nothing_to_check_is_only_cited():
    assert [bool(claim.cited) for claim in Bound("wish", on="R", given="a > 0", gives="a").claims] == [True]
    assert not Bound("real", on="log(1 + a)", given="a > 0", gives="a").claims[0].cited


def test_proofs_attach_from_outside():
    assert own().obligations({"value-2": "sqrt(a)^2 = a"})["value-2"].hints
    assert own().optimality({"optimum": "(t - sqrt(a))^2 >= 0"})["optimum"].hints
    with pytest.raises(ReadError, match=r"no claim 'value-9'.*value-2"):
        own().obligations({"value-9": "1 > 0"})


def test_sympy_goes_in():
    a, n = sp.Symbol("a", positive=True), sp.Symbol("n", integer=True, positive=True)
    bound = Bound("mine", on=a / n, gives=a)
    assert verdicts(bound.obligations()) == {"value-1": "proved"}


def test_evaluation_is_exact_at_a_boundary():
    bound = get("proposition-3-dp")
    assert bound.evaluate(K=2, N=3, eps="1/3").regime.label == "(26)"
    assert bound.evaluate(K=2, N=10, eps=0.1).regime.label == "(26)"
    assert bound.evaluate(K=2, N=10, eps="0.1 + 10^-50").choices == {"t": 2}
    with pytest.raises(ReadError, match="needs eps > 0"):
        bound.evaluate(K=2, N=3, eps=0)
    with pytest.raises(ReadError, match="takes K, N, eps"):
        bound.evaluate(K=2, N=3, epsilon=1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"regimes": [Regime(gives="a", t=1, lable="x")]}, "did you mean label"),
        ({"regimes": [Regime(gives="a")]}, "chooses no t"),
        ({"regimes": [Regime("a > 1")]}, "either gives"),
        ({"regimes": [Regime(gives="a*t", t=1)]}, "only the objective"),
        ({"regimes": [Regime(by=Bound("other", on="S", gives="a"))]}, "does not bound R"),
        ({"regimes": ["a > 1"]}, "list of Regime"),
        ({"over": "1 <= t"}, "over names one parameter"),
        ({"objective": "a +"}, r"in mine"),
        ({"relation": "<"}, "relation must be"),
    ],
)
def test_a_malformed_bound(changes, cause):
    with pytest.raises(ReadError, match=cause):
        own(**changes)
