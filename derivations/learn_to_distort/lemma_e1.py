"""Lemma E.1. Its proof bounds the difference at each outcome, and then omits to add these up."""

from derivations.learn_to_distort.model import BAYESIAN, CLIENT, DIFFERENCE, VARIATION, right_side, states
from symbolic import Claim, Group, calc, cases, each, information, termwise

printed = Claim(
    "Lemma E.1",
    **states(BAYESIAN, f"TV(A, S) <= {right_side('lemma-e.1')}", DIFFERENCE),
    expect="refuted",
    note="Densities are with respect to the counting measure, and total variation is half the L1 distance "
    "on both sides, as in (E.4). It fails from four outcomes on, even if the prior is a mixture of "
    "the posteriors.",
)

by_variation = Claim(
    "Lemma E.1 with the largest total variation",
    **states(CLIENT, f"TV(A, S) <= {right_side('lemma-e.1-repaired')}", VARIATION),
    proof=information.contraction.at(x="w", y="d", p="Pd[w]", q="Po[w]", c="B[d]", r="2*delta_TV"),
)

_signs = Claim(
    "One entry of a bounded vector",
    given="abs(v) <= delta",
    where={"low": "floor(1/max(1, 1 + v))"},
    show="abs(v) - v <= 2*delta*low and abs(v) + v <= 2*delta*(1 - low)",
    proof=cases("v <= 0", ("v > 0", "0 < 1/max(1, 1 + v) < 1", "low = 0")),
)

_fewer = Claim(
    "The smaller of two counts",
    let="c, n: integer",
    given="delta >= 0, s <= delta*c, s <= delta*(n - c)",
    show="s <= floor(n/2)*delta",
    proof=cases(("2*c <= n", "c <= floor(n/2)"), ("2*c > n", "n - c <= floor(n/2)")),
)

_variation = Claim(
    "Total variation from the largest difference",
    let="d: index; p[d], q[d]: distribution; delta: nonnegative",
    given="for all d: abs(p[d] - q[d]) <= delta",
    where={"c": "sum(floor(1/max(1, 1 + (p[d] - q[d]))), d)"},
    show="TV(p, q) <= floor(size_d/2)*delta",
    proof=[
        each("d", _signs.at(v="p[d] - q[d]")),
        calc("TV(p, q)", "= sum(abs(p[d] - q[d]) - (p[d] - q[d]), d)/2", ("<= delta*c", termwise())),
        calc(
            "TV(p, q)",
            "= sum(abs(p[d] - q[d]) + (p[d] - q[d]), d)/2",
            ("<= sum(delta*(1 - floor(1/max(1, 1 + (p[d] - q[d])))), d)", termwise()),
            "= delta*(size_d - c)",
        ),
        _fewer.at(s="TV(p, q)", n="size_d"),
    ],
    notation={"size_d": r"|\mathcal{D}|"},
    note="c counts the outcomes at which p is at most q.",
)

by_difference = Claim(
    "Lemma E.1 with the printed delta",
    **states(CLIENT, "TV(A, S) <= 2*floor(size_d/2)*delta*t", "delta >= 0", DIFFERENCE),
    proof=[
        each("w", _variation.at(p="f[w,d]", q="B[d]")),
        by_variation.at(delta_TV="floor(size_d/2)*delta"),
    ],
    note="With two or three outcomes this is the printed bound.",
)

repaired = Group("Lemma E.1, repaired", [by_variation, by_difference])
