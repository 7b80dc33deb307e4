"""Lemma 2: the divergence from a mixture, in terms of the divergences from its components.

x runs over the support of P, so p is positive, and the restricted measures q[b, .] of (42) need not
sum to 1. They are positive there, since P << Q_b. D is the divergence from the mixture m, and d[b]
that from component b.
"""

import sympy

from symbolic import Claim, Group, calc, cases, each, facts, have, library, one_term, termwise

_LET = "x: index; b: index; p[x], q[b,x]: positive"
_GIVEN = "sum(p[x], x) = 1, sum(w[b], b) = 1"
_WHERE = {
    "m[x]": "sum(w[b]*q[b,x], b)",
    "D": "sum(p[x]*log(p[x]/m[x]), x)",
    "d[b]": "sum(p[x]*log(p[x]/q[b,x]), x)",
    "Z": "sum(w[b]*exp(-d[b]), b)",
}
_NOTATION = {"w": r"\omega_{#1}", "phi": r"\phi_{#1}", "Z": r"\zeta"}
_UPPER = "sum(phi[b]*(d[b] + log(phi[b]/w[b])), b)"


def _optimal_weights() -> str:
    """Where the Lagrangian of (43) is stationary in phi[b], with the multiplier set by sum(phi) = 1."""
    phi, w = sympy.symbols("phi w[b]", positive=True)
    d, multiplier = sympy.symbols("d[b] lambda", real=True)
    lagrangian = phi * (d + sympy.log(phi / w)) + multiplier * phi
    (stationary,) = sympy.solve(lagrangian.diff(phi), phi)
    _, shape = sympy.expand(stationary).as_independent(w, d)
    return f"{shape}/sum({shape}, b)"


_BEST = _optimal_weights()

variational = Claim(
    "(43)",
    let=f"{_LET}; w[b], phi[b]: positive",
    given=f"{_GIVEN}, sum(phi[b], b) = 1",
    where=_WHERE,
    show=f"D <= {_UPPER}",
    notation=_NOTATION,
    proof=[
        # Jensen's inequality at each outcome, from log(u) <= u - 1.
        each(
            "x",
            calc(
                "sum(phi[b]*log(w[b]*q[b,x]/(phi[b]*m[x])), b)",
                ("<= sum(w[b]*q[b,x]/m[x] - phi[b], b)", termwise()),
                "= 0",
            ),
        ),
        calc(
            "D",
            ("<= sum(p[x]*sum(phi[b]*log(phi[b]*p[x]/(w[b]*q[b,x])), b), x)", termwise()),
            f"= {_UPPER}",
            label="(43)",
        ),
    ],
)

optimal = Claim(
    "(44)",
    let=f"{_LET}; w[b]: positive",
    given=_GIVEN,
    where={**_WHERE, "phi[b]": _BEST},
    show={"The weights": "sum(phi[b], b) = 1", "(44)": f"{_UPPER} = -log(Z)"},
    notation=_NOTATION,
)

_one_term = Claim(
    "A sum is at least one term",
    given="w > 0, w*exp(-d) <= Z",
    show="-log(Z) <= d - log(w)",
    proof="log(w*exp(-d)) <= log(Z)",
)

lemma = Claim(
    "Lemma 2",
    let=f"{_LET}; w[b]: positive",
    given=_GIVEN,
    where=_WHERE,
    show={"(18)": "D <= -log(Z)", "(19)": "for all b: -log(Z) <= d[b] - log(w[b])"},
    note="(19) takes the logarithm of each weight, so here the weights are positive.",
    notation=_NOTATION,
    proof=[
        have("D <= -log(Z)", optimal, variational.at(phi=_BEST), label="(18)"),
        each(
            "b",
            have(
                "-log(Z) <= d[b] - log(w[b])",
                one_term("Z"),
                _one_term.at(Z="Z", d="d[b]", w="w[b]"),
                label="(45)",
            ),
        ),
    ],
)

with_zero_weights = Claim(
    "Lemma 2, with weights that may be zero",
    let=f"{_LET}; w[b]: nonnegative",
    given=_GIVEN,
    where=_WHERE,
    show={"(18)": "D <= -log(Z)"},
    note="(43) divides by the weights, so this proof goes by the tangent to exp instead.",
    notation=_NOTATION,
    proof=[
        each("x", library.positive_mean.at(i="b", f="q[b,x]")),
        library.positive_mean.at(i="b", f="exp(-d[b])"),
        each(
            "b",
            calc(
                "exp(D - d[b])",
                "= sum(p[x]*exp(D - d[b])*(1 + log(q[b,x]/m[x]) - D + d[b]), x)",
                (
                    "<= sum(p[x]*q[b,x]/m[x], x)",
                    termwise(facts.exp_tangent.at(u="log(q[b,x]/m[x]) - D + d[b]")),
                ),
            ),
        ),
        calc(
            "exp(D)*Z",
            "= sum(w[b]*exp(D - d[b]), b)",
            ("<= sum(w[b]*sum(p[x]*q[b,x]/m[x], x), b)", termwise()),
            "= sum(p[x]/m[x]*sum(w[b]*q[b,x], b), x)",
            "= 1",
        ),
        facts.log_tangent.at(u="exp(D)*Z"),
    ],
)

_one_outcome = Claim(
    "(19) at one outcome",
    given="p >= 0, w > 0, p = 0 or q > 0, m >= w*q",
    show="(p = 0 or m > 0) and xlogx(p) - xlogy(p, m) <= xlogx(p) - xlogy(p, q) - p*log(w)",
    proof=cases("p = 0", ("p > 0", "q > 0", "m > 0", "log(m) >= log(w*q)", "p*log(m) >= p*log(w*q)")),
)
_one_component = Claim(
    "A mixture holds each component",
    let="b: index; w[b], q[b]: nonnegative; c: integer",
    given="1 <= c <= size_b",
    show="sum(w[b]*q[b], b) >= w[c]*q[c]",
    proof=one_term("sum(w[b]*q[b], b)", at="c"),
)

with_zeros = Claim(
    "Lemma 2, with probabilities that may be zero",
    let="x: index; b: index; p[x]: distribution; q[b,x], w[b]: nonnegative; c: integer",
    where={"m[x]": _WHERE["m[x]"]},
    given=["1 <= c <= size_b, w[c] > 0", "for all x: p[x] = 0 or q[c,x] > 0"],
    show={"": "for all x: p[x] = 0 or m[x] > 0", "(19)": "KL(p, m) <= KL(p, q[c]) - log(w[c])"},
    note="Only the component c need dominate P. The mixtures of Appendices E and F lack the rest.",
    notation=_NOTATION,
    proof=[
        each("x", _one_component.at(q="q[b,x]"), _one_outcome.at(p="p[x]", q="q[c,x]", m="m[x]", w="w[c]")),
        have("KL(p, m) <= KL(p, q[c]) - log(w[c])*sum(p[x], x)", termwise()),
    ],
)

lemma_2 = Group("Lemma 2", [variational, optimal, lemma, with_zero_weights, with_zeros])
