"""The Learn-to-Distort-Data paper: each result as printed, and a repair for each that fails."""

from derivations.learn_to_distort import (
    assumptions,
    lemma_4_1,
    lemma_b4,
    lemma_c1,
    lemma_c2,
    lemma_d1,
    lemma_d2,
    lemma_e1,
    lemma_e2,
    properties,
    theorem_4_2,
    theorem_4_3,
    theorem_5_1,
    theorem_5_2,
    theorem_d3,
    theorem_e3,
    trade_off,
)
from derivations.learn_to_distort.outline import OUTLINE
from symbolic import Paper

__all__ = ["paper"]

paper = Paper(
    "learn-to-distort",
    "A Unified Learn-to-Distort-Data Framework for Privacy-Utility Trade-off "
    "in Trustworthy Federated Learning",
    {
        "property-1": properties.property_1,
        "property-2": properties.property_2,
        "lemma-4.1": lemma_4_1.printed,
        "lemma-4.1-repaired": lemma_4_1.repaired,
        "equation-4.4": properties.equation_4_4,
        "theorem-4.2-distance": theorem_4_2.distance,
        "theorem-4.2-distance-repaired": theorem_4_2.distance_repaired,
        "theorem-4.2-utility": theorem_4_2.utility,
        "theorem-4.2-utility-repaired": theorem_4_2.utility_repaired,
        "theorem-4.3-distance": theorem_4_3.distance,
        "theorem-4.3-distance-repaired": theorem_4_3.distance_repaired,
        "theorem-4.3-utility": theorem_4_3.utility,
        "theorem-4.3-utility-repaired": theorem_4_3.utility_repaired,
        "theorem-5.1": theorem_5_1.theorem_5_1,
        "theorem-5.1-dataset": theorem_5_1.dataset,
        "theorem-5.1-dataset-repaired": theorem_5_1.dataset_repaired,
        "theorem-5.2": theorem_5_2.printed,
        "theorem-5.2-repaired": theorem_5_2.repaired,
        "lemma-b.2": assumptions.lemma_b2,
        "lemma-b.3": assumptions.lemma_b3,
        "lemma-b.4": lemma_b4.printed,
        "lemma-b.4-repaired": lemma_b4.repaired,
        "lemma-c.1": lemma_c1.lemma_c1,
        "lemma-c.2": lemma_c2.printed,
        "lemma-c.2-repaired": lemma_c2.repaired,
        "lemma-c.2-scope": lemma_c2.strong_protection,
        "lemma-d.1": lemma_d1.lemma_d1,
        "lemma-d.2": lemma_d2.printed,
        "lemma-d.2-repaired": lemma_d2.repaired,
        "theorem-d.3": theorem_d3.printed,
        "theorem-d.3-repaired": theorem_d3.repaired,
        "lemma-e.1": lemma_e1.printed,
        "lemma-e.1-repaired": lemma_e1.repaired,
        "lemma-e.1-probability-measure": lemma_e1.other_measure,
        "lemma-e.2": lemma_e2.printed,
        "lemma-e.2-repaired": lemma_e2.repaired,
        "theorem-e.3": theorem_e3.printed,
        "theorem-e.3-repaired": theorem_e3.repaired,
        # Beyond the paper
        "trade-off": trade_off.trade_off,
    },
    OUTLINE,
)
