"""Claim 2: the divergence D between the outputs at two datasets that are k apart.

`level` is the privacy level between those two datasets. Two things are cited, and enter as the
givens: by group privacy the level is at most k times the algorithm's, and (13) or (14) bounds D by it.
"""

from symbolic import Claim, Group, calc

_NOTATION = {"D": r"D_{\mathrm{KL}}(\mathbb{A}(s)\,\|\,\mathbb{A}(s'))"}

kl_stability_dp = Claim(
    "KL-stability of DP (13)",
    cited="Lemma D.8 of the paper's reference [10]",
    prose="Between neighbouring datasets, the outputs of an eps-DP algorithm diverge by at most "
    "eps*tanh(eps/2).",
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

growth = Claim(
    "The right side of (13) grows with the level", given="0 <= x <= y", show="x*tanh(x/2) <= y*tanh(y/2)"
)

dp = Claim(
    "Claim 2 (DP)",
    let="k: natural; eps, level: nonnegative",
    given="level <= k*eps, D <= level*tanh(level/2)",
    show={
        "(15)": "D <= k*eps*tanh(k*eps/2) <= k*eps",
        "(17)": "k*eps*tanh(k*eps/2) <= min(k^2*eps^2/2, k*eps)",
    },
    notation=_NOTATION,
    proof=[
        calc(
            "D",
            ("<= level*tanh(level/2)", kl_stability_dp),
            ("<= k*eps*tanh(k*eps/2)", group_privacy, growth.at(x="level", y="k*eps")),
            label="(15)",
        ),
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
    let="k: natural; mu, level: nonnegative",
    given="level <= k*mu, D <= level^2/2",
    show={"(16)": "D <= k^2*mu^2/2"},
    notation=_NOTATION,
    proof=calc("D", ("<= level^2/2", kl_stability_gdp), ("<= k^2*mu^2/2", group_privacy), label="(16)"),
)

claim_2 = Group("Claim 2", [dp, gdp])
