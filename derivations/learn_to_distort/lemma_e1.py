"""Lemma E.1. Its proof bounds the difference at each outcome, and then omits to add these up."""

from derivations.learn_to_distort.model import BAYESIAN, CLIENT, DIFFERENCE, VARIATION, states
from symbolic import Claim, Group, calc, cases, each, facts, have, information, termwise

printed = Claim(
    "Lemma E.1",
    **states(BAYESIAN, "TV(A, S) <= 2*delta*t", DIFFERENCE),
    expect="refuted",
    grade="depends on the reading",
    note="The paper leaves the measure of its densities open. With the counting measure the lemma fails from "
    "four outcomes on. With a probability measure it holds: see lemma-e.1-probability-measure.",
)

by_variation = Claim(
    "Lemma E.1 with the largest total variation",
    **states(CLIENT, "TV(A, S) <= 2*delta_TV*t", VARIATION),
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

_one_density = Claim(
    "One density",
    given="mu > 0, abs(p/mu - q/mu) <= delta",
    show="abs(p - q) <= 2*delta*mu",
    proof=[facts.abs_cases.at(u="p/mu - q/mu"), facts.abs_cases.at(u="p - q")],
)
_integrated = Claim(
    "Integrating a bound on the densities",
    let="d: index; p[d], q[d]: real; mu[d]: positive distribution",
    given="for all d: abs(p[d]/mu[d] - q[d]/mu[d]) <= delta",
    show="TV(p, q) <= delta",
    proof=[
        each("d", _one_density.at(p="p[d]", q="q[d]", mu="mu[d]")),
        have("sum(abs(p[d] - q[d]), d) <= 2*delta*sum(mu[d], d)", termwise()),
    ],
)

other_measure = Claim(
    "Lemma E.1, with a probability measure",
    **states(
        CLIENT.extended(let="mu[d]: positive distribution"),
        "TV(A, S) <= 2*delta*t",
        "for all w, d: abs(f[w,d]/mu[d] - B[d]/mu[d]) <= delta",
    ),
    proof=[each("w", _integrated.at(p="f[w,d]", q="B[d]")), by_variation.at(delta_TV="delta")],
)

repaired = Group("Lemma E.1, repaired", [by_variation, by_difference])
