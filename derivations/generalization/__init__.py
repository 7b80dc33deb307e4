"""Proofs for "Upper Bounds on the Generalization Error of Private Algorithms for Discrete Data"."""

from derivations.generalization import claim_1, claim_2, claim_3, lemma_2, lemma_3
from symbolic import Paper
from symbolic.catalog.generalization.printed import PAPER, TITLE

__all__ = ["paper"]

paper = Paper(
    PAPER,
    TITLE,
    {
        "type-count": claim_1.type_count,
        "claim-1": claim_1.claim_1,
        "kl-stability-dp": claim_2.kl_stability_dp,
        "kl-stability-gdp": claim_2.kl_stability_gdp,
        "group-privacy": claim_2.group_privacy,
        "claim-2": claim_2.claim_2,
        "lemma-2": lemma_2.lemma_2,
        "claim-3": claim_3.claim_3,
        "cover-recursion": lemma_3.cover_recursion,
        "lemma-3": lemma_3.lemma_3,
    },
)
