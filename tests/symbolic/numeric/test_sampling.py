from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from symbolic import Claim, read
from symbolic.numeric import precise
from symbolic.numeric.floats import evaluate_floats
from symbolic.numeric.samples import Samples
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.tree import Var, call


def points(show, given, let=""):
    return admissible(Claim("test", let=let, given=given, show=show).statement)


def test_points_meet_bounds_and_equalities():
    found = points("p < n", "0 < p < 1, p + q = 1, 3 <= n <= 1/q", "n: integer")
    p, q, n = (found.columns[name] for name in "pqn")
    assert found.count > 50
    assert np.allclose(p + q, 1)
    assert ((n == np.rint(n)) & (n >= 3) & (n * q <= 1 + 1e-9)).all()


def test_contradictory_givens_are_barren():
    assert points("x > 0", "x > 2, x^2 < 1").barren


def test_families_are_drawn_at_several_sizes():
    found = points("sum(p[i]*x[i], i) > 0", (), "i: index; p[i]: distribution")
    assert set(found.columns["size_i"]) >= {1, 2, 3}
    mean, square = "Sum(p[i]*x[i], (i, 1, size_i))", "Sum(p[i]*x[i]^2, (i, 1, size_i))"
    assert found.sign(read(f"{square} - {mean}^2").node) == 1
    assert found.sign(read(mean).node) is None


def test_a_sign_that_rounding_made_is_not_believed():
    at = Samples({"x": np.array([1e-20, 1.0, -1.0])}, 3)
    assert list(at.signs(read("(1 + x) - 1 - x").node)) == [0, 0, 0]
    np.testing.assert_array_equal(at.signs(read("log(2*x)").node), [-1, 1, np.nan])


def test_a_new_function_needs_only_its_entry(monkeypatch):
    entry = replace(FUNCTIONS["log"], name="logit", domain="0 < u < 1")
    entry = replace(entry, floats=lambda u: np.log(abs(u / (1 - u))), ball=lambda u: abs(u / (1 - u)).log())
    monkeypatch.setitem(FUNCTIONS, "logit", entry)
    term = call("logit", Var("x"))
    assert float(precise.value(term, {"x": Fraction(3, 4)})) == pytest.approx(np.log(3))
    np.testing.assert_allclose(evaluate_floats(term, {"x": [0.75, 2]}), [np.log(3), np.nan])
    with pytest.raises(precise.NoValueError, match="no real value"):
        precise.value(term, {"x": Fraction(2)})
