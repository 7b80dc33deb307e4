"""Claim 2: the divergence D between the outputs at two datasets that are k apart.

`level` is the privacy level between those two datasets. Two things are cited, and enter as the
givens: by group privacy the level is at most k times the algorithm's, and (13) or (14) bounds D by it.
"""

from derivations.generalization.cited import stable
from symbolic import Claim, Group, calc

_NOTATION = {"D": r"D_{s,s'}", "level": r"\ell"}

tanh_bounds = Claim("The bounds on tanh", given="x >= 0", show="tanh(x) <= x and tanh(x) < 1")

growth = Claim(
    "The right side of (13) grows with the level", given="0 <= x <= y", show="x*tanh(x/2) <= y*tanh(y/2)"
)

dp = Claim(
    "Claim 2 (DP)",
    within=stable("eps", "D"),
    let="eps: nonnegative",
    show={
        "(15)": "D <= k*eps*tanh(k*eps/2) <= k*eps",
        "(17)": "k*eps*tanh(k*eps/2) <= min(k^2*eps^2/2, k*eps)",
    },
    notation=_NOTATION,
    proof=[
        calc(
            "D",
            "<= level*tanh(level/2)",
            ("<= k*eps*tanh(k*eps/2)", growth.at(x="level", y="k*eps")),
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
    within=stable("mu", "D"),
    let="mu: nonnegative",
    show={"(16)": "D <= k^2*mu^2/2"},
    notation=_NOTATION,
    proof=calc("D", "<= level^2/2", "<= k^2*mu^2/2", label="(16)"),
)

claim_2 = Group("Claim 2", [dp, gdp])
