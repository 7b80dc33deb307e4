"""The paper's bounds as SymPy and as LaTeX, and the NumPy formulas of the federated runs against them."""

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.learn_to_distort import paper
from proofs_checks.experiments.federated import bounds
from proofs_checks.experiments.federated.model import DIAMETER
from symbolic import catalog
from symbolic.catalog.learn_to_distort import BOUNDS

SIXTEENTHS = st.integers(0, 32).map(lambda n: n / 16)


def formula(key, **values):
    """With p = 0, c_b = 2 and I = 8, so that the slack is c_2/4."""
    expr = catalog.get(f"learn-to-distort/{key}").expr
    values = {"D": DIAMETER, "p": 0, "c_b": 2, "I": 8, **values}
    return float(expr.subs({symbol: values[symbol.name] for symbol in expr.free_symbols}))


@pytest.mark.parametrize("bound", BOUNDS, ids=lambda bound: bound.id)
def test_each_bound_is_sympy_and_is_checked_by_the_paper(bound):
    assert isinstance(bound.expr, sympy.Expr)
    key = bound.id.removeprefix("learn-to-distort/").replace("-necessary", "-repaired")
    formula = bound.regimes[0].formula
    stated = [
        part
        for claim in paper.results[key].claims
        for node in (
            *claim.shows.values(),
            *claim.givens,
            *(d.body for d in claim.setting.definitions),
        )
        for part in node.walk()
    ]
    assert formula in stated


@settings(max_examples=30, deadline=None, database=None)
@given(shift=SIXTEENTHS, slack=SIXTEENTHS.map(lambda v: v / 2))
def test_the_federated_bound_is_theorem_5_1(shift, slack):
    found = bounds.printed_bound(np.array([shift]), np.array([slack]))
    listed = catalog.get("learn-to-distort/theorem-5.1").values(
        D=DIAMETER, p=0, c_b=2, I=8, c_2=4 * slack, Delta=shift
    )
    assert (found is None) == bool(np.isnan(listed))
    assert found is None or found == pytest.approx(formula("theorem-5.1", Delta=shift, c_2=4 * slack))


@settings(max_examples=30, deadline=None, database=None)
@given(target=SIXTEENTHS.map(lambda v: v / 2), slack=SIXTEENTHS)
def test_the_federated_thresholds_are_theorem_5_2_and_its_repair(target, slack):
    keys = ("theorem-5.2", "theorem-5.2-necessary", "theorem-5.2-repaired")
    found = [bounds.printed_threshold(target, slack), *bounds.repaired_thresholds(target, slack)]
    assert found == pytest.approx([max(0, formula(key, eps=target, c_2=4 * slack)) for key in keys])


@settings(max_examples=30, deadline=None, database=None)
@given(rho=SIXTEENTHS, slack=SIXTEENTHS)
def test_the_federated_interval_is_the_repaired_lemma_b4(rho, slack):
    radius = formula("lemma-b.4-repaired", c_2=4 * slack)
    ends = np.clip([1 - (rho + radius) / DIAMETER, 1 - (rho - radius) / DIAMETER], 0, 1)
    assert np.concatenate(bounds.repaired_interval(np.array([rho]), np.array([slack]))) == pytest.approx(ends)
