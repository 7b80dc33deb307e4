"""The figures of docs/learn-to-distort.md, and that each hypothesis which a repair adds is needed."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest

from derivations.learn_to_distort import (
    lemma_4_1,
    lemma_b4,
    lemma_c2,
    lemma_d2,
    lemma_e1,
    lemma_e2,
    theorem_4_2,
    theorem_4_3,
    theorem_5_1,
    theorem_5_2,
    theorem_d3,
    theorem_e3,
    trade_off,
)
from derivations.learn_to_distort.examples import one_lucky_guess, two_parameters
from derivations.learn_to_distort.model import CLIENT, OPTIMAL
from proofs_checks.refute import confirm

DELTA, GAP = 0.0203, 0.999


def sides(claim, point):
    found = confirm(claim.statement, point)
    assert found.verdict == "refuted"
    return [float(Fraction(side)) for side in found.sides]


def js(u, v, alpha=0.5):
    """(4.2), for distributions on two outcomes."""
    pairs = [(u, v), (1 - u, 1 - v)]
    mixed = [(a, b, alpha * a + (1 - alpha) * b) for a, b in pairs]
    return sum(alpha * a * math.log(a / m) + (1 - alpha) * b * math.log(b / m) for a, b, m in mixed)


def root(x):
    return x ** (1 / math.e)


def one_client(outcomes, delta):
    point = two_parameters(outcomes, "1/2", delta)
    return {**{name: point[name][0] for name in ("f", "Po", "Pd")}, "nu": point["Qd"], "delta": delta}


# Both sides, worked out from the paper's formulas. In `two_parameters`, t = eps_u = 2/3 and eps_p = 0.
HINTED = [
    (
        theorem_4_2.utility,
        root(js(0.75, 0.5)),
        2 * root(2 / 3) * root(math.expm1(2 * 0.6932) / 2) / (7 * GAP),
    ),
    (theorem_4_3.counting_measure, 1 / 4, 1 / 6),
    (theorem_4_3.probability_measure, 1 / 20, 3 / 100),
    (lemma_e2.probability_measure, 1 / 20, 3 / 100),
    (theorem_5_1.dataset, 1 - 0.9 * 0.25 / 6, 1 - (1.25 + 3.375 / 20) / 24),
    (theorem_4_3.utility, math.sqrt(js(0.51, 0.5)), math.expm1(2 * DELTA) / (6 * GAP)),
    (theorem_d3.printed, root(js(0.51, 0.5)), root(2 / 3) * math.expm1(2 * DELTA) / (2 * GAP)),
    (theorem_e3.statement, 1 / 100, DELTA * math.expm1(2 * DELTA) * 2 / (3 * GAP)),
    (theorem_e3.last_display, 1 / 4, 2 / (9 * GAP)),
    (lemma_c2.printed, 3 / 32, 0.99 * 7 / 16),
    (theorem_5_2.not_necessary, 1 / 2, 19 / 20),
    (theorem_5_2.not_sufficient, 1, 3 / 4),
]


@pytest.mark.parametrize(("claim", "left", "right"), HINTED, ids=[claim.name for claim, *_ in HINTED])
def test_a_hint_is_itself_a_counterexample(claim, left, right):
    assert sides(claim, claim.counterexample) == pytest.approx([left, right], rel=1e-5)


def test_lemma_4_1():
    point = {"A": ["1/2", "1/2"], "B": ["1/2", "1/2"], "S": ["1/3", "2/3"], "alpha": "4/5"}
    expected = [root(js(1 / 3, 0.5, 0.8)), root(js(0.5, 1 / 3, 0.8))]
    assert sides(lemma_4_1.printed, point) == pytest.approx(expected, rel=1e-5)


def test_lemma_b4():
    assert sides(lemma_b4.printed, one_lucky_guess(1)) == [0, 1 / 4]


@pytest.mark.parametrize("claim", [lemma_e1.printed, lemma_e2.counting_measure], ids=["E.1", "E.2"])
def test_appendix_e_fails_under_either_convention_for_total_variation(claim):
    assert sides(claim, one_client(4, "1/8")) == pytest.approx([1 / 4, 1 / 6])
    left, right = sides(claim, one_client(6, "1/12"))
    assert left > 2 * right


def test_lemma_d2_is_false_with_the_leakage_of_definition_e1():
    other = replace(lemma_d2.printed, within=lemma_d2.printed.within.defining(CLIENT.defined["eps_p"][0]))
    point = {"f": [["1/4", "3/4"], ["3/4", "1/4"]], "B": ["1/2", "1/2"], "Po": ["0", "1"], "Pd": ["0", "1"]}
    found = sides(other, {**point, "alpha": "1/2", "delta": "1"})
    assert found == pytest.approx([root(js(0.75, 0.5)), 1 / 4], rel=1e-5)


@pytest.mark.parametrize(
    "claim",
    [lemma_c2.optimal, theorem_4_2.utility_repaired, theorem_4_3.utility_repaired, theorem_e3.repaired],
    ids=lambda claim: claim.name,
)
def test_a_utility_bound_needs_optimal_unprotected_parameters(claim):
    before, after = ["0", "1", "0"], ["1/5", "1/5", "3/5"]
    point = {
        "f": [[["1/2", "1/2"], ["3/4", "1/4"], ["5/12", "7/12"]]],
        "B": [["1/2", "1/2"]],
        "U": [["1", "1/4", "0"]],
        "U_max": ["1"],
        "Delta": ["1/2"],
        **{"Po": [before], "Pd": [after], "Qo": before, "Qd": after},
        **{"alpha": "1/2", "delta": "7/10", "delta_TV": "1/4"},
    }
    assert confirm(claim.statement, point).points == 0
    weaker = replace(claim, given=[given for given in claim.given if given != OPTIMAL])
    assert sides(weaker, point)[claim is not lemma_c2.optimal] == pytest.approx(0, abs=1e-12)


def without(claim, leakage):
    return replace(claim, show=claim.show.replace(f"{leakage} + ", ""))


@pytest.mark.parametrize("t", ["1/100", "1/2", "3/5"])
def test_the_trade_off_is_an_equality_and_needs_both_its_terms(t):
    """Two parameters, of which protection releases the bad one with probability t."""
    after = [str(1 - Fraction(t)), t]
    point = {**two_parameters(2, "1/2", "1/4"), "Pd": [after], "Qd": after, "G": ["1"], "eta": "3/8"}
    claim = trade_off.leakage
    assert sides(replace(claim, show=claim.show.replace("<=", "<")), point) == [1 / 4, 1 / 4]
    assert sides(without(claim, "eps_TV"), point) == pytest.approx([1 / 4, 3 / 8 * Fraction(t)])


def test_the_repair_of_theorem_e3_holds_without_its_leakage():
    point = {**two_parameters(2, "1/2", "1/4"), "delta_TV": "1/4"}
    found = confirm(without(theorem_e3.repaired, "eps_TV").statement, point)
    assert (found.verdict, found.points) == (None, 1)
