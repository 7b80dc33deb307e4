"""Proofs for "Upper Bounds on the Generalization Error of Private Algorithms for Discrete Data"."""

from derivations.generalization import (
    cited,
    claim_1,
    claim_2,
    claim_3,
    equation_31,
    equation_40,
    lemma_2,
    lemma_3,
    optima,
    proposition_1,
    proposition_2,
    proposition_3,
    proposition_4,
    remarks,
    sharper,
    table_1,
    theorem_1,
    theorem_2,
)
from symbolic import Paper
from symbolic.catalog.generalization.printed import PAPER, TITLE

__all__ = ["paper"]

paper = Paper(
    PAPER,
    TITLE,
    {
        # Taken on trust
        "theorem-3": cited.theorem_3,
        "lemma-1": cited.lemma_1,
        "type-count": claim_1.type_count,
        "kl-stability-dp": claim_2.kl_stability_dp,
        "kl-stability-gdp": claim_2.kl_stability_gdp,
        "group-privacy": claim_2.group_privacy,
        "lemma-2-general": cited.lemma_2_general,
        "cover-distance": cited.cover_distance,
        "cover-recursion": lemma_3.cover_recursion,
        "stirling": cited.stirling,
        "hoeffding": cited.hoeffding,
        "equation-41": cited.equation_41,
        "information-of-dp": cited.information_of_dp,
        # Claims and lemmas
        "claim-1": claim_1.claim_1,
        "claim-2": claim_2.claim_2,
        "remark-3": remarks.remark_3,
        "lemma-2": lemma_2.lemma_2,
        "claim-3": claim_3.claim_3,
        "lemma-3": lemma_3.lemma_3,
        # Appendix E
        "proposition-1": proposition_1.proposition_1,
        "theorem-1": theorem_1.theorem_1,
        # Appendix F
        "optimal-t-53": optima.t_53,
        "optimal-t-57": optima.t_57,
        "proposition-2-dp": proposition_2.proposition_2_dp,
        "proposition-2-gdp": proposition_2.proposition_2_gdp,
        "no-integer-t-57": proposition_2.no_integer_t,
        "proposition-2-gdp-repaired": proposition_2.proposition_2_gdp_repaired,
        "proposition-2-improves-20": equation_31.private_is_better,
        "remark-6": remarks.remark_6,
        # Appendix G
        "optimal-t-62": optima.t_62,
        "optimal-t-65": optima.t_65,
        "equation-64": proposition_3.equation_64,
        "optimal-alpha-64": optima.alpha_64,
        "equation-67": proposition_3.equation_67,
        "optimal-alpha-67": optima.alpha_67,
        "proposition-3-any": proposition_3.proposition_3_any,
        "proposition-3-dp": proposition_3.proposition_3_dp,
        "proposition-3-gdp": proposition_3.proposition_3_gdp,
        "equation-31": equation_31.equation_31,
        "equation-30-improves-20": equation_31.improves,
        "equation-30-improves-20-repaired": equation_31.improves_repaired,
        "equation-32": theorem_2.equation_32,
        # Appendix H
        "optimal-t-81": optima.t_81,
        "optimal-t-89": optima.t_89,
        "proposition-4-dp": proposition_4.proposition_4_dp,
        "proposition-4-gdp": proposition_4.proposition_4_gdp,
        "no-integer-t-89": proposition_4.no_integer_t,
        "proposition-4-gdp-repaired": proposition_4.proposition_4_gdp_repaired,
        "theorem-2": theorem_2.theorem_2,
        # Section VI
        "equation-40": equation_40.equation_40,
        "table-1": table_1.table_1,
        # Beyond the paper
        **sharper.RESULTS,
    },
)
