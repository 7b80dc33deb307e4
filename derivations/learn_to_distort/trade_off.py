"""A trade-off between leakage and utility at every strength of protection. It is ours, not the paper's.

The paper's majority gap asks that most protected parameters be poor, which forces strong protection. Here
the margin G asks only that those to which protection adds probability be poor. eta is the largest total
variation between two posteriors, which is at most 2*delta_TV.
"""

from derivations.learn_to_distort.elementary import averaged
from derivations.learn_to_distort.model import CLIENTS, MEAN_TV, OPTIMAL, PROTECTED, states
from symbolic import Claim, Group, each, facts, have, information, termwise

_MARGINS = CLIENTS.extended(let="G[k]: positive", where={"G_mean": "sum(G[k], k)/K"})
_MARGIN = ("for all k, w: gap[k,w] >= 0", "for all k, w: Qd[w] <= Qo[w] or gap[k,w] >= G[k]", OPTIMAL)

_one_parameter = Claim(
    "The cost of one parameter",
    given="before >= 0, after >= 0, gap >= 0, G > 0, after <= before or gap >= G",
    show="G*(abs(before - after) + after - before)/2 <= after*gap",
    proof=facts.abs_cases.at(u="before - after"),
)
_one_client = Claim(
    "The cost to one client",
    let="w: index; Qo[w], Qd[w]: distribution; gap[w]: nonnegative; G: positive",
    given="for all w: Qd[w] <= Qo[w] or gap[w] >= G",
    show="0 <= sum(Qd[w]*gap[w], w) + -TV(Qo, Qd)*G",
    proof=[
        each("w", _one_parameter.at(before="Qo[w]", after="Qd[w]", gap="gap[w]")),
        have("G*(TV(Qo, Qd) + sum(Qd[w], w)/2 - sum(Qo[w], w)/2) <= sum(Qd[w]*gap[w], w)", termwise()),
    ],
)

cost = Claim(
    "Protection costs utility in proportion",
    **states(_MARGINS, "eps_u >= G_mean*t_a", *_MARGIN),
    proof=[
        each("k", _one_client.at(gap="gap[k,w]", G="G[k]")),
        averaged.at(x="0", y="sum(Qd[w]*gap[k,w], w)", z="G[k]", c="-t_a"),
        "eps_u + r = sum(sum(Qd[w]*gap[k,w], w), k)/K",
    ],
)

_exchange = Claim(
    "Trading distance for utility",
    let="eta, T: nonnegative; t_a, G: positive",
    given="x <= y + eta*T, u >= G*t_a",
    show="x <= y + eta*(T/t_a)*u/G",
    proof=["u/(G*t_a) >= 1", "eta*T*(u/(G*t_a) - 1) >= 0"],
)
_belief = Claim(
    "Protection moves a belief",
    let="w: index; d: index; f[w,d], B[d]: real; Po[w], Pd[w]: distribution",
    where={"S[d]": "sum(Po[w]*f[w,d], w)", "A[d]": "sum(Pd[w]*f[w,d], w)"},
    given="for all w, v in 1..size_w: TV(f[w], f[v]) <= eta",
    show="TV(S, B) <= TV(A, B) + eta*TV(Po, Pd)",
    proof=[
        information.dobrushin.at(x="w", y="d", p="Po[w]", q="Pd[w]", r="eta"),
        information.total_variation_triangle.at(x="d", p="S[d]", q="A[d]", r="B[d]"),
    ],
)

leakage = Claim(
    "Leakage against utility",
    **states(
        _MARGINS,
        f"{MEAN_TV} <= eps_TV + eta*gamma*eps_u/G_mean",
        "eta >= 0",
        "for all k, w, v in 1..size_w: TV(f[k,w], f[k,v]) <= eta",
        *_MARGIN,
        PROTECTED,
    ),
    proof=[
        "t_bar >= 0 and G_mean > 0",
        each("k", _belief.at(f="f[k,w,d]", B="B[k,d]", Po="Po[k,w]", Pd="Pd[k,w]")),
        averaged.at(x="TV(S[k], B[k])", y="TV(A[k], B[k])", z="t[k]", c="eta"),
        cost,
        _exchange.at(x=MEAN_TV, y="eps_TV", T="t_bar", u="eps_u", G="G_mean", t_a="t_a"),
    ],
)

trade_off = Group(
    "A trade-off at every strength",
    [cost, leakage],
    note="This result is ours. Protection adds probability only to parameters that lose at least G, and η "
    "bounds the total variation between two posteriors. With two parameters it is an equality, until "
    "nothing leaks.",
)
