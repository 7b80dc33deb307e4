"""The lemmas about norms that search uses. Each is proved on first use."""

from __future__ import annotations

from symbolic.claims import Claim
from symbolic.content.claims import smaller
from symbolic.content.proofs import cases, have, induct, termwise
from symbolic.sorts.setting import Setting

_WEIGHTED = Setting().extended(
    let="a, b: integer; w[i], u[i], v[i]: real",
    given="for all i in a..b: w[i] >= 0",
    where={
        "U": "Sum(w[i]*u[i]^2, (i, a, b))",
        "V": "Sum(w[i]*v[i]^2, (i, a, b))",
        "W": "Sum(w[i]*u[i]*v[i], (i, a, b))",
    },
)
_square = Claim("a sum of squares", within=_WEIGHTED, show="s^2*U - 2*s*t*W + t^2*V >= 0", proof=termwise())
_discriminant = Claim(
    "the discriminant of a form that is not negative",
    given="U >= 0, V >= 0, V^2*U - V*W^2 >= 0, (U + 1)^2*V >= W^2*(U + 2)",
    show="W^2 <= U*V",
)
cauchy_schwarz = Claim(
    "the Cauchy-Schwarz inequality",
    within=_WEIGHTED,
    show="U >= 0 and V >= 0 and W^2 <= U*V",
    proof=[
        *(_square.at(s=s, t=t) for s, t in (("1", "0"), ("0", "1"), ("V", "W"), ("W", "U + 1"))),
        _discriminant.at(U="U", V="V", W="W"),
    ],
)

triangle = Claim(
    "the triangle inequality",
    let="a, b, dimension: integer; v[i, k]: real",
    where={
        "S(n, k)": "Sum(v[i, k], (i, a, n))",
        "whole(n)": "sqrt(Sum(S(n, k)^2, (k, 1, dimension)))",
        "length(i)": "sqrt(Sum(v[i, k]^2, (k, 1, dimension)))",
    },
    show="whole(b) <= Sum(length(i), (i, a, b))",
    proof=induct(
        "b - a + 1",
        cases(
            "b < a",
            otherwise=[
                have("for all k in 1..dimension: S(b, k) = S(b - 1, k) + v[b, k]"),
                have("whole(b) <= whole(b - 1) + length(b)"),
                smaller(b="b - 1"),
            ],
        ),
    ),
)
