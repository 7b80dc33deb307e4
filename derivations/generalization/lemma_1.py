"""Lemma 1, for finite sets: the information is at most the mean divergence from any Q."""

from derivations.generalization.algorithm import NOTATION
from symbolic import Claim, calc, cases, each, have, information, termwise

_one_term = Claim(
    "A weight on one term",
    given="p >= 0, u >= 0, u = 0 or q > 0, q <= 0",
    show="p*u = 0 and p*xlogy(u, q) = 0",
    proof="u = 0",
)

_one_output = Claim(
    "The cross entropy at one output",
    let="s: index; P[s], u[s]: nonnegative",
    where={"m": "sum(P[s]*u[s], s)"},
    given="for all s: u[s] = 0 or q > 0",
    show="(m = 0 or q > 0) and xlogy(m, q) = sum(P[s]*xlogy(u[s], q), s)",
    proof=cases(
        ("q > 0", have("sum(P[s]*xlogy(u[s], q), s) = log(q)*m", termwise()), "xlogy(m, q) = m*log(q)"),
        otherwise=[
            each("s", _one_term.at(p="P[s]", u="u[s]")),
            have("m = 0", termwise()),
            "xlogy(m, q) = 0",
            have("sum(P[s]*xlogy(u[s], q), s) = 0", termwise()),
        ],
    ),
)

_golden = Claim(
    "The golden formula, term by term",
    let="s: index; w: index; P[s], h[s,w], g[s,w], H[w], G[w]: real",
    given="for all w: G[w] = sum(P[s]*g[s,w], s)",
    show="sum(P[s]*sum(h[s,w], w), s) - sum(H[w], w)"
    " = sum(P[s]*sum(h[s,w] - g[s,w], w), s) - sum(H[w] - G[w], w)",
    proof=have("sum(G[w], w) = sum(sum(P[s]*g[s,w], s), w)", termwise()),
)

lemma_1 = Claim(
    "Lemma 1, for finite outputs",
    let="s: index; w: index; P[s], Q[w]: distribution; f[s,w]: channel",
    where={"R[w]": "sum(P[s]*f[s,w], s)"},
    given="for all s, w: f[s,w] = 0 or Q[w] > 0",
    show={"(11)": "I(P, f) <= sum(P[s]*KL(f[s], Q), s)"},
    proof=[
        each("w", _one_output.at(u="f[s,w]", q="Q[w]")),
        "sum(R[w], w) = 1",
        calc(
            "I(P, f)",
            (
                "= sum(P[s]*KL(f[s], Q), s) - KL(R, Q)",
                _golden.at(
                    h="xlogx(f[s,w])", g="xlogy(f[s,w], Q[w])", H="xlogx(R[w])", G="xlogy(R[w], Q[w])"
                ),
            ),
            ("<= sum(P[s]*KL(f[s], Q), s)", information.gibbs.at(x="w", p="R[w]", q="Q[w]")),
            label="(11)",
        ),
    ],
    note="The given says that each divergence is finite. The first link is the golden formula.",
    notation=NOTATION,
)
