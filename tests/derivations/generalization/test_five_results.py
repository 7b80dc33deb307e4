"""Lemmas 2 and 3 and Claims 1 to 3 are proved from no more than they may cite, and no altered one is."""

from dataclasses import replace

import pytest

from derivations.generalization import cited, claim_1, claim_2, claim_3, lemma_2, lemma_3
from proofs_checks import kernel
from proofs_checks.judge.decide import decide
from symbolic import Claim, cases, induct, smaller
from symbolic.sorts.setting import Setting, Supplied
from symbolic.syntax.printer import text

SECONDS, SECONDS_WHEN_ALTERED = 60, 1.5


@pytest.mark.parametrize(
    ("result", "may_cite"),
    [
        (claim_3.claim_3, []),
        (lemma_2.lemma_2, []),
        (lemma_3.lemma_3, [cited.cover_recursion]),
        (claim_1.claim_1, [cited.type_count]),
        (claim_2.claim_2, [cited.kl_stability_dp, cited.kl_stability_gdp, cited.group_privacy]),
    ],
    ids=["claim-3", "lemma-2", "lemma-3", "claim-1", "claim-2"],
)
def test_proved_from_what_it_may_cite(result, may_cite):
    rests_on = set()
    for claim in result.claims:
        found = decide(claim, SECONDS)
        assert found.verdict == "proved", (claim.name, found.reason)
        theorem = kernel.check(found.certificate)
        assert theorem.statement == claim.statement
        assert found.rests_on == sorted(citation.name for citation in theorem.citations)
        rests_on.update(found.rests_on)
    assert rests_on == {claim.id for claim in may_cite}


def edited(claim, field, old, new):
    """The claim, with the same proof, after one change to the text of a field."""

    def edit(value):
        if isinstance(value, str):
            return value.replace(old, new)
        if isinstance(value, Supplied):
            return value
        if isinstance(value, Setting):
            return replace(value, premises=tuple(p for p in value.premises if old not in text(p.formula)))
        return {k: edit(v) for k, v in value.items()} if isinstance(value, dict) else [*map(edit, value)]

    changed = edit(getattr(claim, field))
    assert changed != getattr(claim, field)
    return replace(claim, id="", **{field: changed})


@pytest.mark.parametrize(
    ("claim", "field", "old", "new"),
    [
        (claim_3.claim_3, "show", "M/2", "M/3"),
        (claim_3.claim_3, "show", "<=", "<"),
        (claim_3.claim_3, "given", "t >= 1, ", ""),
        (lemma_2.with_zero_weights, "show", "-log(Z)", "-log(Z) - 1/1000"),
        (lemma_2.lemma, "show", "- log(w[b])", "+ log(w[b])"),
        (lemma_2.lemma, "given", "sum(p[x], x) = 1, ", ""),
        (lemma_3.count, "show", "(K - 1)/2", "(K - 1)/3"),
        (lemma_3.closed_form, "show", "f(K, t)", "2*f(K, t)"),
        (lemma_3.closed_form, "within", "S[1, ", ""),
        (claim_1.at_most, "show", "(N + 1)^K", "(N + 1/2)^K"),
        (claim_1.larger, "given", "N >= 1", "N >= 0"),
        (claim_1.binary, "given", "0 <= K <= 1", "0 <= K"),
        (claim_2.dp, "show", "eps^2/2", "eps^2/3"),
        (claim_2.dp, "within", "level <= k*eps", ""),
        (claim_2.gdp, "show", "mu^2/2", "mu^2/3"),
        (claim_2.gdp, "within", "level <= k*mu", ""),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_false_variant_is_not_proved(claim, field, old, new):
    """Nor does the kernel take the proof of the true claim for it."""
    altered = edited(claim, field, old, new)
    assert decide(altered, SECONDS_WHEN_ALTERED).verdict in ("refuted", "undefined", "gap")
    certificate = decide(claim, SECONDS).certificate
    with pytest.raises(kernel.Rejected):
        kernel.check(replace(certificate, statement=altered.statement))


def without_case(claim, condition):
    """The claim, with a proof that sends one base case down the inductive branch."""
    (induction,) = claim.hints
    (split,) = induction.by
    kept = [branch for branch in split.branches if branch[0] != condition]
    assert len(kept) == len(split.branches) - 1
    proof = cases(*kept, otherwise=split.otherwise) if kept else split.otherwise
    return replace(claim, id="", proof=induct(induction.measure, proof))


@pytest.mark.parametrize(
    ("claim", "condition"),
    [(claim_3.claim_3, "M = 0"), (claim_3.claim_3, "M = 1"), (claim_1.product_form, "K = 0")],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_hypothesis_cannot_stand_in_for_a_base_case(claim, condition):
    assert decide(without_case(claim, condition), SECONDS_WHEN_ALTERED).verdict in ("gap", "tested")


@pytest.mark.parametrize(
    ("claim", "measure"),
    [
        (claim_3.claim_3, "M"),
        (lemma_3.closed_form, "K + t"),
        (claim_1.binomial_bound, "K"),
        (claim_2.gdp, "k"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_hypothesis_cannot_be_the_claim_itself(claim, measure):
    circular = replace(claim, id="", proof=induct(measure, smaller()))
    assert decide(circular, SECONDS_WHEN_ALTERED).verdict in ("gap", "tested")


@pytest.mark.parametrize("claim", [claim_3.claim_3, lemma_2.with_zero_weights], ids=lambda claim: claim.name)
def test_two_claims_cannot_prove_each_other(claim):
    first = replace(claim, id="first", proof=())
    second = replace(claim, id="second", proof=first)
    first.hints = (second.at(),)
    assert decide(second, SECONDS_WHEN_ALTERED).verdict in ("gap", "tested", "unknown")


def test_a_result_that_cites_itself_says_so():
    assumed = replace(claim_3.claim_3, id="assumed", proof=(), cited="the paper")
    result = decide(
        Claim("circle", let=assumed.let, given=assumed.given, show=assumed.show, proof=assumed), SECONDS
    )
    assert result.rests_on == ["assumed"]
