"""Theorem 1: Theorem 3 at Lemma 1 and Proposition 1. F[s] is the divergence at the dataset s."""

from derivations.generalization.cited import THEOREM_3, information_at_most
from derivations.generalization.premises import NOTATION, domain, formula, objective
from derivations.generalization.proposition_1 import EVERY_TYPE, equation_20
from symbolic import Claim, Group, calc, termwise
from symbolic.catalog.generalization import printed
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

root_increases = Claim("sqrt increases", given="0 <= u <= v", show="sqrt(u) <= sqrt(v)")

from_information = Claim(
    "(8), at a bound B on the information",
    within=joined(domain(printed.theorem_3), THEOREM_3),
    given="I <= B",
    show={"(8)": "gen <= sqrt(2*sigma^2/N*B)"},
    proof=root_increases.at(u="2*sigma^2/N*I", v="2*sigma^2/N*B"),
    notation=NOTATION,
)

MEAN = Setting().extended(
    let="s: index; P[s]: nonnegative; F[s]: real",
    given=["sum(P[s], s) = 1", information_at_most("sum(P[s]*F[s], s)"), "for all s: F[s] <= D"],
)
mean = Claim(
    "(11), at the largest divergence",
    within=MEAN,
    show="I <= D",
    proof=calc("I", "<= sum(P[s]*F[s], s)", ("<= sum(P[s]*D, s)", termwise()), "= D", label="(11)"),
    notation=NOTATION,
)
_20 = "K*log(N + 1)"

equation_23 = Claim(
    "Theorem 1",
    within=joined(domain(printed.theorem_1), THEOREM_3, MEAN, EVERY_TYPE),
    show={"(1)": "gen <= sqrt(2*sigma^2*K*(log(N + 1)/N))"},
    proof=[
        calc("I", ("<= D", mean), (f"<= {_20}", equation_20), label="(21)"),
        calc(
            "gen",
            (f"<= {objective(printed.theorem_1)}", from_information.at(B=_20)),
            f"= {formula(printed.theorem_1)}",
            label="(23)",
        ),
    ],
    notation=NOTATION,
)

theorem_1 = Group("Theorem 1", [mean, from_information, equation_23])
