"""Lemma D.1: protection moves the attacker's belief only a little."""

from derivations.learn_to_distort.beliefs import BOTH_NEAR_PRIOR, near_each_other
from derivations.learn_to_distort.lemma_c1 import to_mixture
from derivations.learn_to_distort.model import RATIO, SKEW, SKEW_CLIENT, states
from symbolic import Claim, calc, have, termwise

one_outcome = Claim(
    "Lemma D.1 at one outcome",
    let="u, v: positive",
    given=f"{SKEW}, abs(u - v) <= r*min(u, v)",
    where={"m": "alpha*u + (1 - alpha)*v"},
    show="alpha*xlogx(u) + (1 - alpha)*xlogx(v) - xlogx(m) <= alpha*(1 - alpha)*r*(u + v)",
    proof=[
        "m > 0",
        have("log(u/m) <= (1 - alpha)*r", to_mixture),
        have("log(v/m) <= alpha*r", to_mixture.at(u="v", v="u", alpha="1 - alpha")),
        "alpha*u*log(u/m) <= alpha*u*(1 - alpha)*r",
        "(1 - alpha)*v*log(v/m) <= (1 - alpha)*v*alpha*r",
    ],
)

summed = Claim(
    "Lemma D.1 for close distributions",
    let="d: index; u[d], v[d]: positive distribution",
    given=[SKEW, "for all d: abs(u[d] - v[d]) <= r*min(u[d], v[d])"],
    show="skewJS(alpha, u, v) <= 2*alpha*(1 - alpha)*r",
    proof=calc(
        "skewJS(alpha, u, v)",
        ("<= sum(alpha*(1 - alpha)*r*(u[d] + v[d]), d)", termwise(one_outcome.at(u="u[d]", v="v[d]"))),
        "= 2*alpha*(1 - alpha)*r",
    ),
)

lemma_d1 = Claim(
    "Lemma D.1",
    **states(SKEW_CLIENT, "skewJS(alpha, A, S) <= 2*alpha*(1 - alpha)*(exp(2*delta) - 1)*t", SKEW, RATIO),
    proof=[*BOTH_NEAR_PRIOR, near_each_other, summed.at(u="A[d]", v="S[d]", r="(exp(2*delta) - 1)*t")],
    note="A typo is corrected: the second use of Lemma C.1 needs the unprotected belief on its right side "
    "too. Assumption 4.3 is not needed.",
)
