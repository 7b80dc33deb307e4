"""Properties 1 and 2 of the Jensen-Shannon divergence, and (4.4)."""

from derivations.learn_to_distort.model import BELIEFS, states
from symbolic import Claim, Group, information

property_1 = Claim(
    "Property 1",
    **states(BELIEFS, "sqrt(JS(S, B)) - sqrt(JS(A, B)) <= sqrt(JS(A, S))"),
    cited="Endres and Schindelin, A New Metric for Probability Distributions (2003)",
)

_MIXTURE = {"m": "alpha*a + (1 - alpha)*b"}
even_mixture = Claim(
    "Property 2",
    let="a, b: positive",
    where={"m": "(a + b)/2"},
    show="a/m <= m/b",
    note="a and b are the two densities at one point.",
)
other_mixtures = Claim(
    "Property 2 needs an even mixture",
    given="0 < alpha < 1, alpha != 1/2",
    where={"a": "1 - alpha", "b": "alpha", **_MIXTURE},
    show="a/m > m/b",
    note="At any other skew it fails for these densities, though it holds for some.",
)
property_2 = Group("Property 2", [even_mixture, other_mixtures])

equation_4_4 = Claim(
    "Equation (4.4)",
    **states(
        BELIEFS.extended(where={"M[d]": "alpha*A[d] + (1 - alpha)*S[d]"}),
        {
            "(4.2)": "skewJS(alpha, A, S) = alpha*KL(A, M) + (1 - alpha)*KL(S, M)",
            "(4.4)": "skewJS(alpha, A, S) <= max(2*alpha*KL(A, M), 2*(1 - alpha)*KL(S, M))",
        },
        "0 < alpha < 1",
    ),
    proof=information.jensen_shannon_as_kl.at(x="d", a="alpha", p="A[d]", q="S[d]"),
    note="The mixture is that of the two arguments, as in Lemma D.1. At a skew of 0 or 1 a KL may be "
    "infinite.",
)
