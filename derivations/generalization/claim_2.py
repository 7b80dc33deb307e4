"""Claim 2: the divergence between the outputs at two datasets k apart. D is that divergence.

Group privacy makes the algorithm k*eps-DP (or k*mu-GDP) between such datasets, and (13) or (14)
at that level bounds D. Those two steps are cited, and enter as the given of each claim.
"""

from symbolic import Claim, Group, calc

_NOTATION = {"D": r"D_{\mathrm{KL}}(\mathbb{A}(s)\,\|\,\mathbb{A}(s'))"}

kl_stability_dp = Claim(
    "KL-stability of DP (13)",
    cited="Lemma D.8 of the paper's reference [10]",
    prose="Between neighbouring datasets, the outputs of an eps-DP algorithm diverge by at most eps*tanh(eps/2).",
)
kl_stability_gdp = Claim(
    "KL-stability of GDP (14)",
    cited="Theorem 2.10 of the paper's reference [10]",
    prose="Between neighbouring datasets, the outputs of a mu-GDP algorithm diverge by at most mu^2/2.",
)
group_privacy = Claim(
    "Group privacy",
    cited="Theorem 2.2 of the paper's reference [9], and Theorem 2.14 of [10]",
    prose="Between datasets at distance k, an eps-DP algorithm is k*eps-DP and a mu-GDP one is k*mu-GDP.",
)

tanh_bounds = Claim("The bounds on tanh", given="x >= 0", show="tanh(x) <= x and tanh(x) < 1")

dp = Claim(
    "Claim 2 (DP)",
    let="k: natural; eps: nonnegative",
    where={"level": "k*eps"},
    given="D <= level*tanh(level/2)",
    show={
        "(15)": "D <= k*eps*tanh(k*eps/2) <= k*eps",
        "(17)": "k*eps*tanh(k*eps/2) <= min(k^2*eps^2/2, k*eps)",
    },
    notation=_NOTATION,
    proof=[
        group_privacy,
        kl_stability_dp,
        calc("k*eps*tanh(k*eps/2)", ("<= k*eps", tanh_bounds.at(x="k*eps/2")), label="(15)"),
        calc(
            "k*eps*tanh(k*eps/2)",
            ("<= k*eps*(k*eps/2)", tanh_bounds.at(x="k*eps/2")),
            "= k^2*eps^2/2",
            label="(17)",
        ),
    ],
)

gdp = Claim(
    "Claim 2 (GDP)",
    let="k: natural; mu: nonnegative",
    where={"level": "k*mu"},
    given="D <= level^2/2",
    show={"(16)": "D <= k^2*mu^2/2"},
    notation=_NOTATION,
    proof=[group_privacy, kl_stability_gdp],
)

claim_2 = Group("Claim 2", [dp, gdp])
