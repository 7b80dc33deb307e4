"""Lemma B.4: leakage in terms of distortion. Norms are Euclidean, in any dimension."""

from derivations.learn_to_distort.examples import TIGHT_ATTACK
from derivations.learn_to_distort.model import ATTACK, INVERSE, REGRET, states
from symbolic import Claim, Group, calc, each, facts, have, information, termwise

printed = Claim(
    "Lemma B.4",
    **states(ATTACK, "D*(1 - eps_p) >= (Delta + c_2*c_b*I^(p - 1))/4", *TIGHT_ATTACK),
    expect="refuted",
    grade="missing hypothesis",
    note="It holds under the hypothesis Δ ≥ 2C of Theorem B.1, in whose proof it stands, but does not "
    "repeat it.",
)

triangle = Claim(
    "The triangle inequality, both ways",
    let="j: index; a[j], b[j], c[j]: real",
    where={
        "ab": "sqrt(sum((a[j] - b[j])^2, j))",
        "bc": "sqrt(sum((b[j] - c[j])^2, j))",
        "ac": "sqrt(sum((a[j] - c[j])^2, j))",
    },
    show="ac <= bc + ab and bc <= ac + ab",
    proof=[
        information.minkowski.at(x="j", u="a[j] - b[j]", v="b[j] - c[j]"),
        information.minkowski.at(x="j", u="b[j] - a[j]", v="a[j] - c[j]"),
    ],
    notation={"ab": r"\|a - b\|", "bc": r"\|b - c\|", "ac": r"\|a - c\|"},
)

_averaged = Claim(
    "Averaging over the steps and the samples",
    let="i: index; m: index; a[i,m], b[i,m], s[m]: real; c_b: nonnegative",
    where={"I": "size_i", "n": "size_m", "R": "sum(sum(b[i,m], m), i)", "T": "sum(sum(a[i,m], m), i)"},
    given=["for all i, m: a[i,m] <= s[m] + c_b*b[i,m] and s[m] <= a[i,m] + c_b*b[i,m]", REGRET],
    show="abs(T/(I*n) - sum(s[m], m)/n) <= c_2*c_b*I^(p - 1)",
    proof=[
        each(
            "i",
            have("sum(a[i,m], m) <= sum(s[m], m) + c_b*sum(b[i,m], m)", termwise()),
            have("sum(s[m], m) <= sum(a[i,m], m) + c_b*sum(b[i,m], m)", termwise()),
        ),
        have("T <= I*sum(s[m], m) + c_b*R", termwise()),
        have("I*sum(s[m], m) <= T + c_b*R", termwise()),
        "c_b*R/(I*n) <= c_2*c_b*I^(p - 1)",
        "T/(I*n) - sum(s[m], m)/n <= c_b*R/(I*n)",
        "sum(s[m], m)/n - T/(I*n) <= c_b*R/(I*n)",
    ],
    notation={"size_i": r"|\mathcal{I}|", "size_m": r"|\mathcal{M}|"},
)

interval = Claim(
    "Leakage is set by the mean distortion",
    **states(ATTACK, "abs(D*(1 - eps_p) - rho) <= c_2*c_b*I^(p - 1)", REGRET, INVERSE),
    proof=[
        each("i, m", triangle.at(a="z[i,m,j]", b="x[m,j]", c="x0[m,j]")),
        _averaged.at(a="error[i,m]", b="regret[i,m]", s="shift[m]"),
    ],
)

_inner_product = Claim(
    "An inner product is at most the product of the norms",
    let="j: index; u[j], v[j]: real",
    show="sum(u[j]*v[j], j) <= sqrt(sum(u[j]^2, j))*sqrt(sum(v[j]^2, j))",
    proof=information.cauchy_schwarz.at(x="j"),
)
_cancel = Claim("Cancelling a norm", given="q >= 0, s >= 0, q <= sqrt(q)*s", show="sqrt(q) <= s")

norm_of_sum = Claim(
    "The norm of a sum",
    let="m: index; j: index; v[m,j]: real",
    where={"V[j]": "sum(v[m,j], m)", "q": "sum(V[j]^2, j)", "N[m]": "sqrt(sum(v[m,j]^2, j))"},
    show="sqrt(q) <= sum(N[m], m)",
    proof=[
        calc(
            "q",
            "= sum(sum(V[j]*v[m,j], m), j)",
            (
                "= sum(sum(V[j]*v[m,j], j), m)",
                facts.sum_swapped.at(f="j, m -> V[j]*v[m,j]", a="1", b="size_j", c="1", d="size_m"),
            ),
            ("<= sum(sqrt(q)*N[m], m)", termwise(_inner_product.at(u="V[j]", v="v[m,j]"))),
            "= sqrt(q)*sum(N[m], m)",
        ),
        _cancel.at(s="sum(N[m], m)"),
    ],
    notation={"size_j": r"|\mathcal{J}|", "size_m": r"|\mathcal{M}|"},
)

mean_shift = Claim(
    "The mean distortion is at least Delta",
    **states(ATTACK, "Delta <= rho"),
    proof=norm_of_sum.at(v="(x[m,j] - x0[m,j])/n"),
)

_third = Claim(
    "The last links of the chain",
    given="abs(u - rho) <= C, Delta <= rho, Delta >= 2*C",
    show="u >= (Delta + C)/3",
)

sharper = Claim(
    "Lemma B.4 with the missing hypothesis",
    **states(ATTACK, "D*(1 - eps_p) >= (Delta + C)/3", REGRET, INVERSE, "Delta >= 2*C", using="rho"),
    proof=[mean_shift, interval, _third.at(u="D*(1 - eps_p)")],
    note="The printed 4 improves to 3.",
)

repaired = Group("Lemma B.4, repaired", [interval, mean_shift, sharper])
