"""Lemma E.2. It inherits the factor of Lemma E.1, and takes the leakage for a total variation."""

from derivations.learn_to_distort import lemma_e1
from derivations.learn_to_distort.model import BAYESIAN, CLIENT, DIFFERENCE, VARIATION, right_side, states
from symbolic import Claim, Group, have, information, termwise

_TRIANGLE = information.total_variation_triangle.at(x="d", p="S[d]", q="A[d]", r="B[d]")

printed = Claim(
    "Lemma E.2",
    **states(BAYESIAN, {"(E.6)": f"TV(S, B) <= {right_side('lemma-e.2')}"}, DIFFERENCE),
    expect="refuted",
    note="Definition E.1 weights each outcome by its prior, so the leakage can be below the total variation "
    "that the proof replaces by it. It fails even if the prior is a mixture of the posteriors.",
)

by_variation = Claim(
    "Lemma E.2 with total variations",
    **states(CLIENT, f"TV(S, B) <= {right_side('lemma-e.2-repaired')}", VARIATION),
    proof=[lemma_e1.by_variation, _TRIANGLE],
)

by_difference = Claim(
    "Lemma E.2 with the printed leakage and delta",
    **states(
        CLIENT,
        "TV(S, B) <= eps_p/(2*b) + 2*floor(size_d/2)*delta*t",
        "delta >= 0",
        DIFFERENCE,
        "b > 0",
        "for all d: B[d] >= b",
    ),
    proof=[
        have("2*b*TV(A, B) <= eps_p", termwise()),
        "TV(A, B) <= eps_p/(2*b)",
        lemma_e1.by_difference,
        _TRIANGLE,
    ],
)

repaired = Group("Lemma E.2, repaired", [by_variation, by_difference])
