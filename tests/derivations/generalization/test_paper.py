"""The whole paper is verified once, and every test here reads that run."""

from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest

import proofs_checks
from derivations.generalization import (
    cover_distance,
    equation_31,
    equation_40,
    finite,
    lemma_1,
    paper,
    privacy,
    proposition_1,
    proposition_2,
    proposition_3,
    proposition_4,
    theorem_1,
    theorem_2,
    theorem_3,
)
from derivations.generalization.algorithm import tally
from proofs_checks.judge.dependencies import in_order
from symbolic import Claim, catalog
from symbolic.syntax.printer import text

DP = "group-privacy kl-stability-dp"
GDP = "group-privacy kl-stability-gdp"
TYPES = "lemma-2-general type-count"
COVER = "lemma-2-general"
TYPICAL = f"{COVER} lemma-1 hoeffding"

CITED = [
    "lemma-1",
    "theorem-3",
    "kl-stability-dp",
    "kl-stability-gdp",
    "group-privacy",
    "type-count",
    "stirling",
    "hoeffding",
    "cover-recursion",
    "lemma-2-general",
    "equation-41",
    "information-of-dp",
]
OUTRIGHT = [
    "claim-3",
    "cover-distance",
    "cover-centres-repaired",
    *(f"{key}-finite" for key in ("lemma-1", "kl-stability-dp", "group-privacy", "claim-2", "theorem-3")),
    "proposition-2-dp-finite",
    "lemma-2",
    "remark-3",
    "remark-6",
    "equation-31",
    "equation-30-improves-20-repaired",
    "proposition-2-improves-20",
    "no-integer-t-57",
    "no-integer-t-89",
    "optimal-alpha-64",
    "optimal-alpha-67",
    "optimal-t-53",
    "optimal-t-57",
    "optimal-t-62",
    "optimal-t-65",
    "optimal-t-81",
    "optimal-t-89",
]
RESTS_ON = dict.fromkeys(OUTRIGHT, "") | {
    "claim-1": "type-count",
    "proposition-1-finite": "type-count",
    "claim-2": f"{DP} {GDP}",
    "lemma-3": "cover-recursion",
    "proposition-1": TYPES,
    "theorem-1": f"{TYPES} lemma-1 theorem-3",
    "proposition-2-dp": f"{TYPES} {COVER} {DP}",
    "proposition-2-gdp-repaired": f"{TYPES} {COVER} {GDP}",
    "proposition-3-any": f"{TYPES} stirling",
    "proposition-3-dp": f"{TYPES} {COVER} {DP} cover-recursion stirling",
    "proposition-3-gdp": f"{TYPES} {COVER} {GDP} cover-recursion stirling",
    "equation-64": "stirling",
    "equation-67": "stirling",
    "equation-32": f"{COVER} {DP} {GDP} lemma-1 theorem-3",
    "proposition-4-dp": f"{TYPICAL} {DP}",
    "proposition-4-gdp-repaired": f"{TYPICAL} {GDP}",
    "theorem-2": f"{TYPICAL} {DP} {GDP} theorem-3",
    "equation-40": f"lemma-2-general equation-41 {DP} {GDP}",
    "table-1": "information-of-dp theorem-3",
    **{
        f"{key}-bound{suffix}": f"{cover} {privacy}"
        for key, cover in (
            ("covering", f"{COVER} cover-recursion"),
            ("hybrid", f"{COVER} type-count"),
            ("typical", TYPICAL),
        )
        for suffix, privacy in (("", ""), ("-dp", DP), ("-gdp", GDP))
    },
}
FINDINGS = {
    "cover-centres": "gap",
    "proposition-2-gdp": "gap",
    "proposition-4-gdp": "gap",
    "equation-30-improves-20": "refuted",
}


@pytest.fixture(scope="session")
def results():
    return {result.id.removeprefix("generalization/"): result for result in proofs_checks.verify(paper)}


def test_every_result_has_its_verdict(results):
    expected = dict.fromkeys(CITED, "cited") | dict.fromkeys(RESTS_ON, "proved") | FINDINGS
    assert {key: result.verdict for key, result in results.items()} == expected


@pytest.mark.parametrize("key", RESTS_ON)
def test_what_a_result_rests_on(results, key):
    assert set(results[key].rests_on) == {f"generalization/{cited}" for cited in RESTS_ON[key].split()}


@pytest.mark.parametrize("key", FINDINGS)
def test_a_finding_is_expected_and_repaired(results, key):
    assert results[key].expect == FINDINGS[key]
    assert results[key].grade == {"gap": "proof only", "refuted": "false"}[FINDINGS[key]]
    assert results[f"{key}-repaired"].verdict == "proved"


def test_no_bound_is_proved_from_givens_that_nothing_meets(results):
    for key, cited in RESTS_ON.items():
        if "lemma-2-general" in cited or "theorem-3" in cited or key.endswith("-finite"):
            parts = [results[key]] if isinstance(paper.results[key], Claim) else results[key].steps
            assert [part.id for part in parts if not part.points] == []


def point(result):
    return {name: mpmath.mpmathify(Fraction(value)) for name, value in result.witness.items()}


def test_at_the_witness_of_25_no_integer_t_serves(results):
    k, n, mu = map(point(results["proposition-2-gdp"]).get, ("K", "N", "mu"))
    least = min((n * k * mu / t) ** 2 / 2 + k * mpmath.log(t) for t in range(1, int(n) + 1))
    assert mu <= 1 / mpmath.sqrt(k)
    assert least > k / 2 * mpmath.log(1 + mpmath.e * k * mu**2 * n**2) + 0.02


def test_at_the_witness_of_35_no_integer_t_serves(results):
    z, n, mu = map(point(results["proposition-4-gdp"]).get, ("Z", "N", "mu"))
    u = mpmath.sqrt(n * mpmath.log(n))
    least = min((u * z * mu / t) ** 2 / 2 + z * mpmath.log(t) for t in range(1, int(2 * u) + 1))
    assert mu <= 2 / mpmath.sqrt(z)
    assert least > z / 2 * mpmath.log(1 + mpmath.e * z * mu**2 * u**2) + 0.02


@pytest.mark.parametrize(
    "key",
    [
        key
        for key in RESTS_ON
        if key.startswith(("proposition-", "theorem-1")) and catalog.find(f"generalization/{key}")
    ],
)
def test_every_regime_of_the_catalogue_is_concluded(key):
    bound = catalog.get(f"generalization/{key}")
    shown = [formula for claim in paper.results[key].claims for formula in claim.shows.values()]
    for regime in bound.regimes:
        assert (bound.quantity, regime.formula) in [formula.children for formula in shown]


@pytest.mark.parametrize("key", ["proposition-1-finite", "proposition-2-dp-finite"])
def test_the_finite_propositions_use_the_proved_lemma_2(results, key):
    assert "generalization/lemma-2" in results[key].uses


@pytest.mark.parametrize("key", ["covering-bound", "hybrid-bound", "typical-bound", "proposition-3-dp"])
def test_a_cover_has_the_proved_centres(key):
    assert not set(paper.results["cover-distance"].claims).isdisjoint(in_order(paper.results[key].claims))


def test_every_given_about_a_divergence_is_supplied_by_a_citation():
    """In a result's conclusions, that is. D_in and the like name the largest of a family."""
    for key, cited in RESTS_ON.items():
        for claim in paper.results[key].claims if "lemma-2-general" in cited and "-" in key else ():
            if claim.name.startswith(("Proposition", "Covering", "Hybrid", "Typical")):
                about = [p for p in claim.setting.premises if p.formula not in claim.setting.implied]
                bounded = [
                    p for p in about if text(p.formula).startswith(("D <=", "I <=", "d <=", "D_in <="))
                ]
                assert all(premise.source in paper.results.values() for premise in bounded), claim.name


def rewritten(claim, *, show=("", ""), without=""):
    """The claim with the same proof, but for one replacement in what it shows or one given less."""
    shows = {label: text(formula).replace(*show) for label, formula in claim.shows.items()}
    givens = [given for given in claim.givens if not without or without not in text(given)]
    assert list(shows.values()) != [*map(text, claim.shows.values())] or len(givens) == len(claim.givens) - 1
    kinds = tuple(premise for premise in claim.setting.premises if premise.formula in claim.setting.implied)
    within = replace(claim.setting, premises=kinds)
    return Claim("altered", within=within, given=givens, show=shows, proof=claim.proof, example=claim.example)


ALTERED = {
    "(20) with N for N + 1": (proposition_1.equation_20, {"show": ("N + 1", "N")}),
    "(1) without its 2": (theorem_1.equation_23, {"show": ("2*sigma", "sigma")}),
    "(24) with 1/2 for e": (proposition_2.equation_24, {"show": ("e*eps", "eps/2")}),
    "(24) at any distance": (proposition_2.equation_24, {"without": "k = "}),
    "(25) with any number of cells": (proposition_2.equation_25, {"without": "T^K"}),
    "(27) with e for e^2": (proposition_3.equation_27, {"show": ("e^2", "e")}),
    "(30) with 9 pi": (proposition_3.equation_30, {"show": ("2*pi", "9*pi")}),
    "(31) with a tenth of the remainder": (equation_31.any_algorithm, {"show": ("K^2/N", "K^2/(10*N)")}),
    "(33) without privacy": (proposition_4.equation_33, {"without": "level <= k*eps"}),
    "(2) with 1/2 for 2": (theorem_2.dp, {"show": ("2*sqrt(2", "1/2*sqrt(2")}),
    "(40) with a quarter": (equation_40.gdp, {"show": ("gamma^2/2", "gamma^2/4")}),
}


# Each at a point where the altered claim fails, since sampling seldom meets the givens of an algorithm.
_DETERMINISTIC = {"N": 1, "n": [[1, 0], [0, 1]], "f": [[1, 0], [0, 1]]}
_JUMP = {**tally(2), "f": [["1/10", "9/10"], ["1/2", "1/2"], ["9/10", "1/10"]], "x": 3, "y": 1, "k": 2}
_RESPONSE = {**tally(1), "f": [["5/7", "2/7"], ["2/7", "5/7"]], "x": 1, "y": 2, "k": 1}
ALTERED_FINITE = {
    "(11) with half the mean": (lemma_1.lemma_1, {"show": ("<= ", "<= 1/2*")}, {}),
    "(13) with a quarter": (privacy.kl_stability, {"show": ("eps/2", "eps/4")}, _RESPONSE),
    "(13) at any distance": (
        privacy.kl_stability,
        {"without": "d[x, y] <= 1"},
        {**_JUMP, "f": [["1/5", "4/5"], ["1/2", "1/2"], ["4/5", "1/5"]]},
    ),
    "group privacy with k - 1": (privacy.group_privacy, {"show": ("k*eps", "(k - 1)*eps")}, _RESPONSE),
    "group privacy with datasets missing": (
        privacy.group_privacy,
        {"without": "same(c, a)"},
        {**_JUMP, "n": [[2, 0], [0, 2]], "f": [[0, 1], [1, 0]], "change": [[[1, 1]] * 2] * 2, "x": 2},
    ),
    "(15) with a quarter": (privacy.claim_2, {"show": ("eps/2", "eps/4")}, _RESPONSE),
    "(15) without privacy": (privacy.claim_2, {"without": "exp(eps)"}, _JUMP),
    "(8) with N^2": (theorem_3.theorem_3, {"show": ("/N", "/N^2")}, theorem_3.theorem_3.example),
    "(20) with N for N + 1": (finite.proposition_1, {"show": ("N + 1", "N + 1/2")}, _DETERMINISTIC),
    "(20) for ordered samples": (
        finite.proposition_1,
        {"without": "s = r"},
        {
            "N": 2,
            "n": [[2, 0], [1, 1], [1, 1], [0, 2]],
            "f": [[int(s == w) for w in range(4)] for s in range(4)],
        },
    ),
    "(24) with 1/100 for e": (
        finite.proposition_2,
        {"show": ("e*eps", "eps/100")},
        finite.proposition_2.example,
    ),
    "(52) with a third of a cell": (cover_distance.simplex, {"show": ("K*floor(m/2)", "K*floor(m/3)")}, {}),
    "(76) with a fifth": (cover_distance.cube, {"show": ("Z*m/4", "Z*m/5")}, {}),
}


@pytest.mark.parametrize("name", ALTERED_FINITE)
def test_an_altered_finite_result_loses_its_proof(results, name):
    claim, change, point = ALTERED_FINITE[name]
    altered = replace(rewritten(claim, **change), example=point)
    assert proofs_checks.verify(altered, timeout=8, jobs=1).verdict == "refuted"


@pytest.mark.usefixtures("results")  # whose lemmas are then in the cache
@pytest.mark.parametrize("name", ALTERED)
def test_an_altered_result_is_refuted(name):
    claim, change = ALTERED[name]
    assert proofs_checks.verify(rewritten(claim, **change), timeout=8, jobs=1).verdict == "refuted"
