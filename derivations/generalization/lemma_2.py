"""Lemma 2: the divergence from a mixture, in terms of the divergences from its components.

x runs over the support of P, so p is positive and the restricted measures q[b, .] of (42) need not
sum to 1. They are positive there because P << Q_b. The weights w are positive, as (19) needs; a
component of weight zero changes neither Q nor the right side of (18), so it is left out.
"""

from symbolic import Claim, Group, calc, each, facts, have, one_term, termwise

_LET = "x: index; b, c: index; p[x], w[b], q[b,x]: positive"
_GIVEN = "sum(p[x], x) = 1, sum(w[b], b) = 1"
_WHERE = {
    "m[x]": "sum(w[b]*q[b,x], b)",
    "D": "sum(p[x]*log(p[x]/m[x]), x)",
    "d[b]": "sum(p[x]*log(p[x]/q[b,x]), x)",
    "Z": "sum(w[b]*exp(-d[b]), b)",
}

variational = Claim(
    "(43)",
    let=f"{_LET}; phi[b]: positive",
    given=f"{_GIVEN}, sum(phi[b], b) = 1",
    where=_WHERE,
    show="D <= sum(phi[b]*(d[b] + log(phi[b]/w[b])), b)",
    proof=[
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
            "= sum(phi[b]*(d[b] + log(phi[b]/w[b])), b)",
        ),
    ],
)

optimal = Claim(
    "(44)",
    let=_LET,
    given=_GIVEN,
    where={**_WHERE, "phi[b]": "w[b]*exp(-d[b])/Z"},
    show="sum(phi[b], b) = 1 and sum(phi[b]*(d[b] + log(phi[b]/w[b])), b) = -log(Z)",
)

lemma = Claim(
    "Lemma 2",
    let=_LET,
    given=_GIVEN,
    where=_WHERE,
    show={"(18)": "D <= -log(Z)", "(19)": "for all b: -log(Z) <= d[b] - log(w[b])"},
    proof=[
        optimal,
        variational.at(phi="w[b]*exp(-d[b])/Z"),
        each("b", have("-log(Z) <= d[b] - log(w[b])", one_term("Z"), label="(45)")),
    ],
)
