"""The measures and kinds, against SciPy and against values worked out from the definitions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from scipy.spatial.distance import jensenshannon
from scipy.special import rel_entr
from scipy.stats import entropy

import proofs_checks
from proofs_checks.refute import attack, confirm
from symbolic import Claim, ReadError
from symbolic.sorts.terms import MEASURES

LET = "x: index; y: index; p[x], q[x], j[x,y]: distribution; f[x,y]: channel"
POINT = {
    "p": ["1/2", "1/3", "1/6", "0", "0"],
    "q": ["1/8", "1/4", "1/2", "1/8", "0"],
    "f": [["1/4", "3/4", "0"], ["1", "0", "0"], ["1/2", "1/2", "0"], ["0", "0", "1"], ["1/3", "1/3", "1/3"]],
    "j": [["1/2", "0", "0"], ["0", "1/4", "0"], ["0", "0", "1/8"], ["1/8", "0", "0"], ["0", "0", "0"]],
}
p, q, f, j = (np.vectorize(lambda v: float(Fraction(v)))(POINT[name]) for name in "pqfj")
m = p / 4 + 3 * q / 4
VALUES = {
    "H(p)": entropy(p),
    "H(j)": entropy(j.ravel()),
    "H(f[1])": entropy(f[0]),
    "H((p + q)/2)": entropy((p + q) / 2),
    "sum(p[x]*H(f[x]), x)": p @ entropy(f, axis=1),
    "sum(f[1,y]*H(f[y]), y)": f[0] @ entropy(f[:3], axis=1),
    "KL(p, q)": entropy(p, q),
    "TV(p, q)": 11 / 24,
    "chi2(p, q)": np.sum(p[:4] ** 2 / q[:4]) - 1,
    "hellinger(p, q)": math.sqrt(1 - np.sqrt(p * q).sum()),
    "renyi(2, p, q)": math.log(np.sum(p[:4] ** 2 / q[:4])),
    "renyi(1/2, q, p)": -2 * math.log(np.sqrt(p * q).sum()),
    "JS(p, q)": jensenshannon(p, q) ** 2,
    "skewJS(1/4, p, q)": entropy(p, m) / 4 + 3 * entropy(q, m) / 4,
    "I(p, f)": rel_entr(p[:, None] * f, np.outer(p, p @ f)).sum(),
}


def value(term, let=LET, point=POINT, **more):
    found = confirm(Claim("value", let=let, show=f"{term} > 1000", **more).statement, point)
    assert found.verdict == "refuted"
    return float(Fraction(found.sides[0]))


@pytest.mark.parametrize("term", VALUES)
def test_a_measure_has_its_value_where_probabilities_vanish(term):
    assert value(term) == pytest.approx(VALUES[term], rel=1e-5)


def test_every_measure_has_a_reference_value():
    assert MEASURES.keys() <= {term.partition("(")[0] for term in VALUES}


@pytest.mark.parametrize("term", ["KL(q, p)", "chi2(q, p)", "renyi(2, q, p)", "renyi(1, p, q)"])
def test_an_infinite_divergence_has_no_value(term):
    assert confirm(Claim("value", let=LET, show=f"{term} >= 0").statement, POINT).verdict == "undefined"


def test_a_defined_family_is_an_argument_like_any_other():
    assert value("H(out)", where={"out[y]": "sum(p[x]*f[x,y], x)"}) == pytest.approx(entropy(p @ f), rel=1e-5)


def test_the_authors_own_function_wins():
    assert value("KL(3, 1) + H(2)", "", {}, where={"KL(a, b)": "a - b", "H(u)": "10*u"}) == 22


def test_the_names_of_measures_stay_free_for_variables():
    assert value("H*I + KL", "I: integer", {"H": "2", "I": "3", "KL": "1"}) == 7
    assert value("H + H(q)", where={"H": "H(p)"}) == pytest.approx(entropy(p) + entropy(q), rel=1e-5)


@pytest.mark.parametrize(
    ("let", "show", "cause"),
    [
        (LET, "H(u) >= 0", "u is not a distribution"),
        (LET, "for all x: H(p[x]) >= 0", r"p\[x\] is not a distribution"),
        (LET, "KL(p, f[1]) >= 0", "not the same set"),
        (LET, "KL(p) >= 0", "takes 2 argument"),
        (LET, "I(p, q) >= 0", "a distribution and a channel"),
        ("p[x]: real", "H(p) >= 0", "declare 'x: index'"),
        ("p[x]: distribution", "p[1] >= 0", "declare 'x: index'"),
        ("p: distribution", "p >= 0", "a distribution needs one"),
        ("x: index; f[x]: channel", "f[1] >= 0", "a channel needs two"),
        ("x: index; p[x]: distributon", "p[1] >= 0", "the kind must be"),
    ],
)
def test_bad_input_names_its_cause(let, show, cause):
    with pytest.raises(ReadError, match=cause):
        Claim("bad", let=let, show=show)


KINDS = Claim(
    "kinds",
    let="x: index; y: index; p[x]: positive distribution; j[x,y]: distribution; f[x,y]: channel",
    show="H(p) >= 0",
)


@settings(max_examples=20, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(proofs_checks.strategy(KINDS))
def test_draws_of_each_kind_sum_to_one_exactly(point):
    assert sum(point["p"]) == 1
    assert min(point["p"]) > 0
    assert sum(map(sum, point["j"])) == 1
    assert all(sum(row) == 1 and min(row) >= 0 for row in point["f"])


@pytest.mark.parametrize(("show", "size"), [("KL(p, q) = KL(q, p)", "2"), ("H(p) <= log(2)", "3")])
def test_the_refuter_finds_the_smallest_size_that_fails(show, size):
    claim = Claim("false", let="x: index; p[x], q[x]: positive distribution", show=show)
    found = attack(claim.statement, 30, thorough=True)
    assert (found.verdict, found.witness["size_x"]) == ("refuted", size)
