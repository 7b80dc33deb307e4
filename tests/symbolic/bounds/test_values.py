import json
import math
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import strategies as st

from symbolic import ReadError, catalog, read
from symbolic.catalog.generalization import Stability, cell_size, compare, sweep
from symbolic.numeric import precise

REFERENCE = json.loads((Path(__file__).parents[2] / "data/generalization-values.json").read_text())


def level_of(point):
    return {"none": {}, "dp": {"epsilon": point["level"]}, "gdp": {"mu": point["level"]}}[point["privacy"]]


@pytest.mark.parametrize("point", REFERENCE)
def test_reference_values_to_every_digit(point):
    found = compare(point["n"], point["alphabet"], **level_of(point), digits=25).bounds
    assert {key: precise.decimal(nats, 25) for key, nats in found.items() if key.isdigit()} == point["bounds"]


@pytest.mark.parametrize("point", REFERENCE)
def test_arrays_fall_in_the_same_regimes(point):
    found = sweep([point["n"]], point["alphabet"], **level_of(point), sharper=False).nats
    expected = {key: float(nats) for key, nats in point["bounds"].items()}
    assert {key: v[0] for key, v in found.items() if not np.isnan(v[0])} == pytest.approx(
        expected, rel=1e-11, abs=0
    )


@pytest.mark.parametrize(
    ("epsilon", "key", "nats", "choices"),
    [
        (0.1, "covering", 297.945564017, {"t": 295, "r": 8}),
        (0.6, "covering", 437.579439669, {"t": 1667, "r": 1}),
        (0.1, "hybrid", 248.116235249, {"t": 167, "m": 30}),
        (0.6, "hybrid", 404.596282671, {"t": 834, "m": 6}),
        (0.1, "typical", 334.726457734, {"t": 9, "m": 46}),
        (0.1, "27", 364.458504989, {"t": 500}),
    ],
)
def test_the_papers_example(epsilon, key, nats, choices):
    row = compare(5000, 100, epsilon=epsilon)[key]
    assert (float(row.nats), row.choices) == (pytest.approx(nats, abs=1e-9), choices)


def walked(n, z, phi, reach=math.inf):
    """The three minima, by trying every size."""
    side = min(n, math.floor(2 * math.sqrt(n * math.log(n)))) + 1
    found = {"covering": [], "hybrid": [], "typical": []}
    for m in range(1, n + 3):
        if m % 2 and (d := min(n, (z - 1) * (m // 2))) <= reach:
            found["covering"].append(phi(d) + math.log(math.comb(n // m + z - 1, z - 1)))
        if (d := min(n, z * m // 4 * (m > 1))) <= reach:
            low = max(0, -((z * (m - 1) - n) // m))
            found["hybrid"].append(phi(d) + math.log(math.comb(n // m + z, z) - math.comb(low - 1 + z, z)))
            if n <= reach:
                found["typical"].append(phi(d) + z * math.log(-(-side // m)) + min(1, 2 * z / n**2) * phi(n))
    return {key: min(values) for key, values in found.items() if values}


def searched(*arguments, **level):
    rows = [row for row in compare(*arguments, **level) if row.key in ("covering", "hybrid", "typical")]
    assert all(row.minimal for row in rows)
    return {row.key: float(row.nats) for row in rows}


def test_the_search_finds_the_true_minimum(for_all):
    def check(n, z, scale, gaussian):
        level = 10 ** (scale / 20)
        phi = (
            (lambda k: (k * level) ** 2 / 2) if gaussian else (lambda k: k * level * math.tanh(k * level / 2))
        )
        found = searched(n, z, **{"mu" if gaussian else "epsilon": level})
        assert found == pytest.approx(walked(n, z, phi), rel=1e-11, abs=0)

    sizes = st.integers(1, 30) | st.integers(30, 3000)
    for_all(
        check, sizes, st.integers(2, 5) | st.integers(2, 60), st.integers(-70, 10), st.booleans(), examples=80
    )


@pytest.mark.parametrize(("n", "z"), [(120_000, 2), (99_990, 3), (100_002, 2), (110_011, 5)])
def test_the_hybrid_search_finds_sizes_with_a_layer_less(n, z, monkeypatch):
    monkeypatch.setattr(cell_size._Hybrid, "asked", 1000)
    expected = walked(n, z, lambda k: k * 0.003 * math.tanh(k * 0.003 / 2))
    assert searched(n, z, epsilon=0.003) == pytest.approx(expected, rel=1e-11)


def test_a_huge_sample_is_searched_to_the_end():
    assert (
        searched(10**12, 100, epsilon="1e-6")["covering"]
        < compare(10**12, 100, epsilon="1e-6", sharper=False)[27].nats
    )


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(cell_size, "_EFFORT", 0)
    found = compare(10**30, 3, epsilon="1e-15")
    assert not found["covering"].minimal
    assert found["covering"].nats < found[27].nats


@pytest.mark.parametrize(("order", "reach"), [(1, 1), (3.9, 1), (4, 2), (63, 16), (64, 32), (4096, 2048)])
def test_renyi_privacy(order, reach):
    stability = Stability.renyi(order, "0.001")
    assert stability.reach == reach
    expected = walked(500, 3, lambda k: k and 3 ** (k - 1).bit_length() / 1000, reach)
    assert searched(500, 3, stability=stability) == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("phi", ["k^2/200", lambda k: k**2 / 200, Stability("rho*k^2", rho="1/200")])
def test_any_stability_function(phi):
    assert searched(900, 4, stability=phi) == searched(900, 4, mu=0.1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 0}, "N must be an integer of at least 1"),
        ({"n": 2.5}, "N must be an integer"),
        ({"n": True}, "must be a number"),
        ({"n": "1e2000"}, "limit"),
        ({"alphabet": 1}, "at least 2"),
        ({"epsilon": 0}, "epsilon must be positive"),
        ({"mu": -1}, "mu must be positive"),
        ({"epsilon": math.inf}, "finite"),
        ({"epsilon": "nan"}, "finite"),
        ({"epsilon": "1/0"}, "finite"),
        ({"epsilon": "9^9^9"}, "finite"),
        ({"epsilon": 1, "mu": 1}, "one privacy level"),
        ({"sigma": 0}, "sigma must be positive"),
        ({"beta": 1}, "below 1"),
        ({"stability": "1/(k + 1)"}, "fall"),
        ({"stability": "c*k"}, "c has no value"),
        ({"stability": math.sqrt}, "SymPy symbol"),
    ],
)
@pytest.mark.parametrize("evaluate", [compare, sweep])
def test_bad_settings(evaluate, arguments, cause):
    with pytest.raises(ReadError, match=cause):
        evaluate(**{"n": 10, "alphabet": 3, **arguments})


def test_a_sweep_is_the_comparison_at_each_point():
    ns, levels = np.array([1, 10, 30, 5000])[:, None], np.array([1e-200, 0.1, 1, 2, 7.5, 1e200])
    for kind in ("epsilon", "mu"):
        found = sweep(ns, 5, **{kind: levels})
        for i, j in np.ndindex(4, 6):
            one = compare(ns[i, 0], 5, **{kind: levels[j]})
            for measure in ("nats", "generalization", "pac_bayes"):
                there = {key: v[i, j] for key, v in getattr(found, measure).items() if not np.isnan(v[i, j])}
                rows = {r.key: float(getattr(r, measure)) for r in one if getattr(r, measure) is not None}
                assert there == pytest.approx(rows, rel=1e-11, abs=0)
            assert all(found.t[row.key][i, j] == row.choices["t"] for row in one if row.choices)
            if j:
                assert found.best()[i, j] == one.best().key


def test_what_the_text_says_of_figure_2():
    ns = np.arange(1, 10_001)
    best = sweep(ns, 100, epsilon=0.6, sharper=False).best()
    assert (ns[best != "table-1-mutual-information"][0], best[-1]) == (2281, "30")


def test_a_bound_over_arrays():
    bound = catalog.get("generalization/proposition-2-dp")
    found = bound.values(K=2, N=[10, 10, 10, 0, 1.5], eps=[0.1, 0.5, 3, 1, 1])
    assert found == pytest.approx(
        [2, 2 * math.log(1 + 5 * math.e), 2 * math.log(11), np.nan, np.nan], nan_ok=True
    )
    with pytest.raises(ReadError, match="broadcast"):
        bound.values(K=[1, 2], N=[1, 2, 3], eps=1)


def test_a_thousand_digits_and_cancellation():
    with mpmath.workdps(1100):
        assert abs(compare(9, 2, digits=1000)[20].nats - mpmath.log(10)) < mpmath.mpf(10) ** -1000
    found = precise.value(read("exp(x) - 1 - x").node, {"x": Fraction(1, 10**300)}, 20)
    assert precise.decimal(found, 5) == "5.0000e-601"


@pytest.mark.parametrize(
    "term", ["1/(x - 1)", "log(x - 1)", "sqrt(-x)", "(-x)^(1/3)", "acos(2*x)", "loggamma(-3*x/2)"]
)
def test_a_term_without_a_value(term):
    with pytest.raises(precise.NoValueError, match="no real value"):
        precise.value(read(term).node, {"x": Fraction(1)})


@pytest.mark.parametrize(
    "formula",
    [
        "sqrt(9/4) = 3/2",
        "8^(2/3) = 4",
        "log2(1/8) = -3",
        "0^0 = 1",
        "Sum(i, (i, 3, 2)) = 0",
        "binomial(3, 5) = 0",
    ],
)
def test_ties_among_rationals_are_decided(formula):
    assert precise.holds(read(formula).node, {})
