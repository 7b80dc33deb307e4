"""A Unified Learn-to-Distort-Data Framework for Privacy-Utility Trade-off in Trustworthy Federated Learning."""

from derivations.learn_to_distort import lemma_4_1, lemma_c1, lemma_d1, properties
from symbolic import Paper

__all__ = ["paper"]

paper = Paper(
    "learn-to-distort",
    "A Unified Learn-to-Distort-Data Framework for Privacy-Utility Trade-off in Trustworthy Federated Learning",
    {
        "property-1": properties.property_1,
        "property-2": properties.property_2,
        "lemma-4.1": lemma_4_1.printed,
        "equation-4.4": properties.equation_4_4,
        "lemma-c.1": lemma_c1.lemma_c1,
    },
)
