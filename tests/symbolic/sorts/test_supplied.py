"""A given that stands for a citation."""

from dataclasses import replace

import pytest

from proofs_checks.judge.decide import decide
from symbolic import Claim, ReadError, induct, smaller
from symbolic.sorts.combining import joined, renamed
from symbolic.sorts.setting import Setting

UNION = Claim("union", cited="Boole", prose="The chance of either is at most the sum.")
BOUNDED = Setting().extended(given=[UNION.supplies("P <= a + b"), "a <= 1/4, b <= 1/4"])


@pytest.mark.parametrize(
    ("setting", "show"),
    [
        (BOUNDED, "P <= 1/2"),
        (joined(Setting(), BOUNDED), "a <= 1"),
        (renamed(BOUNDED, {"P": "Q"}), "Q <= 1/2"),
    ],
)
def test_a_proof_rests_on_it_without_naming_it(setting, show):
    result = decide(Claim("both", within=setting, show=show), 30)
    assert (result.verdict, result.rests_on) == ("proved", ["union"])


def test_a_proof_may_still_begin_with_an_induction():
    claim = Claim("step", within=BOUNDED, let="n: natural", show="P <= 1 + n", proof=induct("n", "P <= 1"))
    assert decide(claim, 30).rests_on == ["union"]
    assert decide(replace(claim, id="", proof=induct("n", smaller())), 2).verdict != "proved"


def test_it_brings_in_nothing_of_the_cited_formula():
    cited = Claim("square", cited="a book", show="x^2 >= 0")
    assert decide(Claim("slip", given=cited.supplies("y >= 0"), show="y >= 1"), 30).verdict == "refuted"


def test_a_refuted_citation_leaves_a_gap():
    cited = Claim("wrong", cited="a book", show="x > 0")
    assert decide(Claim("user", given=cited.supplies("y > 0"), show="y >= 0"), 4).verdict == "gap"


def test_only_a_citation_supplies_one():
    with pytest.raises(ReadError, match="is not cited"):
        Claim("proved", show="x = x").supplies("y > 0")


def test_an_example_counts_as_a_point_only_if_it_meets_the_givens():
    def points(value):
        given, example = "for all i: 1 <= f[i] <= size_i, for all i: f[f[i]] = i", {"f": [2, value]}
        claim = Claim("swap", let="i: index; f[i]: integer", given=given, show="size_i >= 1", example=example)
        return decide(claim, 5).points

    assert (points(1), points(2)) == (1, 0)


def test_a_grade_is_one_of_five():
    with pytest.raises(ReadError, match="grade must be one of false, "):
        Claim("slip", show="x > 0", expect="refuted", grade="awful")
