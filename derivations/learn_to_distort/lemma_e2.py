"""Lemma E.2. It inherits the factor of Lemma E.1, and takes the leakage for a total variation."""

from derivations.learn_to_distort import lemma_e1
from derivations.learn_to_distort.examples import UNEVEN_PRIOR, UNIFORM_MEASURE
from derivations.learn_to_distort.model import BAYESIAN, CLIENT, DIFFERENCE, VARIATION, states
from symbolic import Claim, Group, have, information, termwise

_TRIANGLE = information.total_variation_triangle.at(x="d", p="S[d]", q="A[d]", r="B[d]")

counting_measure = Claim(
    "Lemma E.2, with the counting measure",
    **states(BAYESIAN, {"(E.6)": "TV(S, B) <= eps_p + 2*delta*t"}, DIFFERENCE),
    expect="refuted",
    note="It fails even if the prior is a mixture of the posteriors.",
)

probability_measure = Claim(
    "Lemma E.2, with a probability measure",
    **states(BAYESIAN, {"(E.6)": "TV(S, B) <= size_d*(eps_p + 2*delta*t)"}, DIFFERENCE),
    counterexample={**UNEVEN_PRIOR, "delta": "1/20"},
    expect="refuted",
    note=UNIFORM_MEASURE,
)

printed = Group(
    "Lemma E.2",
    [counting_measure, probability_measure],
    expect="refuted",
    grade="false",
    note="Definition E.1 weights each outcome by its prior, so the leakage can be below the total variation "
    "that the proof replaces by it. The lemma fails with either measure for its densities.",
)

by_variation = Claim(
    "Lemma E.2 with total variations",
    **states(CLIENT, "TV(S, B) <= eps_TV + 2*delta_TV*t", VARIATION),
    proof=[lemma_e1.by_variation, _TRIANGLE],
)

_added = Claim("Bounds on two sides of a triangle", given="x <= y + z, y <= u, z <= v", show="x <= v + u")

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
        _added.at(x="TV(S, B)", y="TV(S, A)", z="TV(A, B)", u="2*floor(size_d/2)*delta*t", v="eps_p/(2*b)"),
    ],
)

repaired = Group("Lemma E.2, repaired", [by_variation, by_difference])
