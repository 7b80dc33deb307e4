"""Every result of the paper, from one run of the checker."""

from fractions import Fraction

import pytest

import proofs_checks
from derivations.learn_to_distort import paper

PROVED = [
    "property-2",
    "equation-4.4",
    "lemma-c.1",
    "lemma-c.2-scope",
    "lemma-d.1",
    "theorem-5.1",
    "lemma-e.1-probability-measure",
    "trade-off",
]
GAPS = ["theorem-4.2-distance", "lemma-d.2"]
GRADES = {
    "false": ["lemma-4.1", "theorem-4.3-distance", "theorem-4.3-utility", "lemma-e.2", "theorem-e.3"],
    "depends on the reading": ["theorem-5.1-dataset", "lemma-e.1"],
    "missing hypothesis": ["theorem-5.2", "lemma-b.4", "lemma-c.2"],
    "typo": ["theorem-4.2-utility", "theorem-d.3"],
    "proof only": GAPS,
}
REFUTED = [key for keys in GRADES.values() for key in keys if key not in GAPS]
VERDICTS = {
    **dict.fromkeys(PROVED, "proved"),
    **dict.fromkeys(GAPS, "gap"),
    **dict.fromkeys(REFUTED, "refuted"),
    **dict.fromkeys(["property-1", "lemma-b.2", "lemma-b.3"], "cited"),
    **{f"{key}-repaired": "proved" for key in GAPS + REFUTED},
}
RESTS_ON = {
    "theorem-5.1-dataset-repaired": ("lemma-b.2",),
    **dict.fromkeys(["lemma-4.1-repaired", "theorem-4.3-utility-repaired"], ("property-1",)),
    **dict.fromkeys(
        ["theorem-5.1", "theorem-5.2-repaired", "lemma-b.4-repaired"], ("lemma-b.2", "lemma-b.3")
    ),
}


@pytest.fixture(scope="session")
def results():
    return {result.id.removeprefix("learn-to-distort/"): result for result in proofs_checks.verify(paper)}


def test_no_result_is_left_out(results):
    assert results.keys() == VERDICTS.keys()


@pytest.mark.parametrize("key", VERDICTS)
def test_verdict(results, key):
    assert results[key].verdict == VERDICTS[key], results[key].reason


@pytest.mark.parametrize("key", GAPS + REFUTED)
def test_an_erratum_is_expected_in_all_its_parts(results, key):
    assert results[key].expect == VERDICTS[key]
    assert key in GRADES[results[key].grade]
    if len(paper.results[key].claims) > 1:
        assert {part.verdict for part in results[key].steps} == {VERDICTS[key]}


@pytest.mark.parametrize("key", [key for key, verdict in VERDICTS.items() if verdict == "proved"])
def test_a_proof_cites_only_what_it_must(results, key):
    assert results[key].rests_on == [f"learn-to-distort/{cited}" for cited in RESTS_ON.get(key, ())]


@pytest.mark.parametrize("key", ["lemma-4.1", "lemma-b.4", "lemma-e.1", "lemma-e.2"])
def test_the_refuter_needs_no_hint(results, key):
    assert not paper.results[key].claims[0].counterexample
    assert results[key].witness


def test_only_errata_have_a_grade(results):
    assert {key for key, result in results.items() if result.grade} == {*GAPS, *REFUTED}


def test_the_counterexamples_have_the_fewest_outcomes(results):
    assert results["lemma-4.1"].witness["size_d"] == "2"
    assert results["lemma-e.1"].witness["size_d"] == "4"


def test_the_gaps_come_from_lemma_4_1(results):
    assert "learn-to-distort/lemma-4.1" in results["lemma-d.2"].uses
    assert "learn-to-distort/lemma-d.2" in results["theorem-4.2-distance"].uses
    assert all(0 < Fraction(results[key].witness["alpha"]) < 1 for key in GAPS)
