"""KL-stability, group privacy and Claim 2 for an eps-DP algorithm with finitely many outputs.

x and y are two of the datasets.
"""

from derivations.generalization import counting
from derivations.generalization.algorithm import CHANGE, COMPLETE, DATASETS, NOTATION, PRIVATE, tally
from derivations.generalization.claim_2 import tanh_bounds
from symbolic import Claim, calc, cases, each, facts, givens_at, have, induct, smaller, termwise
from symbolic.sorts.combining import joined

_TWO = "1 <= x <= size_s, 1 <= y <= size_s"
_EXAMPLE = {**tally(2), "x": 1, "y": 2, "k": 1}

# (13). On [1/E, E], r*log(r) lies below its chord.

_from_tangents = Claim(
    "The chord, from the tangents",
    given="E > 1, p <= E*q, q <= E*p, E*q*(L - eps) <= p - E*q, q*(L + eps) <= E*p - q, q > 0",
    show="p*L <= eps*((E^2 + 1)*p - 2*E*q)/(E^2 - 1)",
    proof=[
        "(E*p - q)*(p - E*q - E*q*(L - eps)) >= 0",
        "(E*q - p)*(E*p - q - q*(L + eps)) >= 0",
        "q*(eps*((E^2 + 1)*p - 2*E*q) - (E^2 - 1)*p*L) >= 0",
        "eps*((E^2 + 1)*p - 2*E*q) - (E^2 - 1)*p*L >= 0",
    ],
)

_one_output = Claim(
    "The divergence at one output",
    let="p, q: nonnegative; eps: positive",
    where={"E": "exp(eps)"},
    given="p <= E*q, q <= E*p",
    show="(p = 0 or q > 0) and xlogx(p) - xlogy(p, q) <= eps*((E^2 + 1)*p - 2*E*q)/(E^2 - 1)",
    proof=[
        "E > 1",
        cases(
            (
                "q > 0",
                "p > 0",
                have("E*q*(log(p) - log(q) - eps) <= p - E*q", facts.log_tangent.at(u="p/(E*q)")),
                have("q*(log(p) - log(q) + eps) <= E*p - q", facts.log_tangent.at(u="E*p/q")),
                _from_tangents.at(E="E", L="log(p) - log(q)"),
                "xlogx(p) - xlogy(p, q) = p*(log(p) - log(q))",
            ),
            otherwise=["q = 0", "p = 0"],
        ),
    ],
)

no_divergence = Claim(
    "Equal probabilities",
    given="p >= 0, p = q",
    show="(p = 0 or q > 0) and xlogx(p) - xlogy(p, q) = 0",
    proof=cases("p = 0", "p > 0"),
)

bounded_ratio = Claim(
    "Distributions with a bounded ratio",
    let="w: index; p[w], q[w]: distribution; eps: nonnegative",
    where={"E": "exp(eps)"},
    given=["for all w: p[w] <= E*q[w]", "for all w: q[w] <= E*p[w]"],
    show="KL(p, q) <= eps*tanh(eps/2)",
    proof=cases(
        (
            "eps > 0",
            "E^2 > 1",
            each("w", _one_output.at(p="p[w]", q="q[w]")),
            calc(
                "KL(p, q)",
                ("<= sum(eps*((E^2 + 1)*p[w] - 2*E*q[w])/(E^2 - 1), w)", termwise()),
                "= eps*(E - 1)/(E + 1)",
                "= eps*tanh(eps/2)",
                label="(13)",
            ),
        ),
        otherwise=[
            "eps = 0",
            "E = 1",
            each("w", "p[w] = q[w]", no_divergence.at(p="p[w]", q="q[w]")),
            have("KL(p, q) = 0", termwise()),
        ],
    ),
    notation=NOTATION,
)

_symmetric = Claim(
    "The distance is symmetric",
    let="c: index; u[c], v[c]: real",
    show="sum(abs(v[c] - u[c]), c)/2 = sum(abs(u[c] - v[c]), c)/2",
)
_BOTH_WAYS = _symmetric.at(u="n[x,c]", v="n[y,c]")

kl_stability = Claim(
    "KL-stability of DP, for finite outputs",
    within=PRIVATE,
    let="x, y: integer",
    given=[_TWO, "d[x,y] <= 1"],
    show={"(13)": "KL(f[x], f[y]) <= eps*tanh(eps/2)"},
    proof=[
        have("d[y,x] <= 1", _BOTH_WAYS),
        givens_at(s="x", r="y"),
        givens_at(s="y", r="x"),
        each("w", "f[x,w] <= exp(eps)*f[y,w]"),
        each("w", "f[y,w] <= exp(eps)*f[x,w]"),
        givens_at(s="x"),
        givens_at(s="y"),
        bounded_ratio.at(p="f[x,w]", q="f[y,w]"),
    ],
    example=_EXAMPLE,
    notation=NOTATION,
)

# Group privacy. Change a record of which x has too many into one of which it has too few.

_COUNTS = "c: index; u[c], v[c]: integer"

_moved = Claim(
    "One count, when a record changes",
    let="u, v: integer",
    given="z = u - out + into, (out = 1 and into = 0 and u > v) or (out = 0 and into = 1 and u < v)"
    " or (out = 0 and into = 0)",
    show="abs(u - z) = out + into and abs(z - v) = abs(u - v) - out - into",
    proof=[
        facts.integer_gap.at(m="u", n="v"),
        facts.integer_gap.at(m="v", n="u"),
        *(facts.abs_cases.at(u=term) for term in ("u - z", "z - v", "u - v")),
    ],
)
equal_members = Claim(
    "Equal indices, equal members",
    let="i, j: integer; u[k]: real",
    show="i != j or u[i] = u[j]",
    proof=cases("i != j", ("i = j", "u[i] = u[j]")),
)
_one_letter = Claim(
    "One letter, when a record changes",
    let="a, b, c: integer; u[i], v[i]: integer",
    where={**counting.SAME, "out": "same(c, a)", "into": "same(c, b)"},
    given="u[a] > v[a], u[b] < v[b], u[a] = 0 or z = u[c] - out + into, v[a] >= 0",
    show="abs(u[c] - z) = out + into and abs(z - v[c]) = abs(u[c] - v[c]) - out - into",
    proof=[
        "z = u[c] - out + into",
        *(counting.indicator.at(x="c", y=letter) for letter in "ab"),
        *(equal_members.at(i="c", j=letter, u="u[k] - v[k]") for letter in "ab"),
        "(out = 1 and into = 0 and u[c] > v[c]) or (out = 0 and into = 1 and u[c] < v[c])"
        " or (out = 0 and into = 0)",
        _moved.at(u="u[c]", v="v[c]"),
    ],
)

closer = Claim(
    "Changing one record brings a dataset closer",
    let=f"{_COUNTS}; z[c]: real; a, b: integer",
    where=counting.SAME,
    given=[
        "1 <= a <= size_c, 1 <= b <= size_c, u[a] > v[a], u[b] < v[b]",
        "for all c: u[a] = 0 or z[c] = u[c] - same(c, a) + same(c, b)",
        "v[a] >= 0, sum(abs(u[c] - v[c]), c)/2 <= k",
    ],
    show="sum(abs(u[c] - z[c]), c)/2 <= 1 and sum(abs(z[c] - v[c]), c)/2 <= k - 1 and k >= 1",
    proof=[
        "sum(abs(z[c] - v[c]), c) >= 0",
        each("c", _one_letter.at(z="z[c]")),
        have(
            "sum(abs(u[c] - z[c]), c) = sum(same(c, a), c) + sum(same(c, b), c)",
            termwise(),
        ),
        have(
            "sum(abs(z[c] - v[c]), c) = sum(abs(u[c] - v[c]), c) - sum(same(c, a), c) - sum(same(c, b), c)",
            termwise(),
        ),
        counting.exactly_one.at(n="size_c", j="a"),
        counting.exactly_one.at(n="size_c", j="b"),
    ],
)

_parts = Claim(
    "Positive and negative parts",
    show="max(u - v, 0) - max(v - u, 0) = u - v and max(u - v, 0) + max(v - u, 0) = abs(u - v)",
    proof=[
        facts.max_cases.at(u="u - v", v="0"),
        facts.max_cases.at(u="v - u", v="0"),
        facts.abs_cases.at(u="u - v"),
    ],
)
_no_crossing = Claim(
    "No excess, or no shortfall",
    given="u <= v or x >= y or p <= q, p > q",
    show="max(u - v, 0)*max(y - x, 0) = 0",
)
_crossing = Claim(
    "Different counts with one total cross",
    let="a, b, c: index; u[a], v[a]: real",
    where={"more": "sum(max(u[a] - v[a], 0), a)", "fewer": "sum(max(v[b] - u[b], 0), b)"},
    given=["sum(u[a], a) = N, sum(v[a], a) = N", "for all a, b: u[a] <= v[a] or u[b] >= v[b] or p <= q"],
    show="p <= q or sum(abs(u[c] - v[c]), c)/2 = 0",
    proof=cases(
        "p <= q",
        otherwise=[
            each("a, b", _no_crossing.at(u="u[a]", v="v[a]", x="u[b]", y="v[b]")),
            each("a", have("max(u[a] - v[a], 0)*fewer = 0", termwise())),
            have("sum(max(u[a] - v[a], 0)*fewer, a) = 0", termwise()),
            have(
                "more*fewer = 0",
                facts.sum_scaled.at(c="fewer", f="a -> max(u[a] - v[a], 0)", a="1", b="size_a"),
            ),
            each("a", _parts.at(u="u[a]", v="v[a]")),
            have("more - fewer = sum(u[a], a) - sum(v[a], a)", termwise()),
            have("sum(abs(u[c] - v[c]), c) = more + fewer", termwise()),
            "more = fewer",
        ],
    ),
)
_chained = Claim(
    "One more factor",
    given="distance <= 1, distance > 1 or p <= exp(eps)*q, q <= exp((k - 1)*eps)*r",
    show="p <= exp(k*eps)*r",
    proof=["p <= exp(eps)*q", "exp(eps)*q <= exp(eps)*(exp((k - 1)*eps)*r)"],
)
_unchanged = Claim(
    "At distance 0",
    let="x, y: integer; g[i]: real; k, eps: nonnegative",
    given="g[x] <= exp(k*eps)*g[y] or distance = 0, x = y or distance > 0, g[y] >= 0",
    show="g[x] <= exp(k*eps)*g[y]",
    proof=cases(("x = y", "g[x] = g[y]", "exp(k*eps) >= 1"), "x != y"),
)

_NEXT = "change[x,a,b]"
_along = Claim(
    "Group privacy at one output",
    within=joined(DATASETS, COMPLETE),
    let="g[s]: nonnegative; eps: positive; x, y: integer; k: natural",
    given=["for all s, r: d[s,r] > 1 or g[s] <= exp(eps)*g[r]", _TWO, "d[x,y] <= k"],
    show="g[x] <= exp(k*eps)*g[y]",
    proof=induct(
        "k",
        givens_at(s="x"),
        givens_at(s="y"),
        each(
            "a, b",
            have(
                "n[x,a] <= n[y,a] or n[x,b] >= n[y,b] or g[x] <= exp(k*eps)*g[y]",
                cases(
                    "n[x,a] <= n[y,a]",
                    "n[x,b] >= n[y,b]",
                    otherwise=[
                        closer.at(u="n[x,c]", v="n[y,c]", z=f"n[{_NEXT}, c]"),
                        smaller(x=_NEXT, k="k - 1"),
                        givens_at(s=_NEXT),
                        _chained.at(distance=f"d[x, {_NEXT}]", p="g[x]", q=f"g[{_NEXT}]", r="g[y]"),
                    ],
                ),
            ),
        ),
        _crossing.at(u="n[x,a]", v="n[y,a]", p="g[x]", q="exp(k*eps)*g[y]"),
        _unchanged.at(distance="d[x,y]"),
    ),
    example={**_EXAMPLE, "g": [1, 2, 4]},
)

_APART = joined(PRIVATE, COMPLETE).extended(let="x, y: integer; k: natural", given=[_TWO, "d[x,y] <= k"])

group_privacy = Claim(
    "Group privacy of DP, for finite outputs",
    within=_APART,
    show="for all w: f[x,w] <= exp(k*eps)*f[y,w]",
    proof=each("w", _along.at(g="f[s,w]")),
    note=f"{CHANGE} The proof changes one record at a time, by induction on k.",
    example=_EXAMPLE,
    notation=NOTATION,
)

claim_2 = Claim(
    "Claim 2 (DP), for finite outputs",
    within=_APART,
    show={"(15)": "KL(f[x], f[y]) <= k*eps*tanh(k*eps/2) <= k*eps"},
    proof=[
        group_privacy,
        have("d[y,x] <= k", _BOTH_WAYS),
        group_privacy.at(x="y", y="x"),
        givens_at(s="x"),
        givens_at(s="y"),
        have(
            "KL(f[x], f[y]) <= k*eps*tanh(k*eps/2)",
            bounded_ratio.at(p="f[x,w]", q="f[y,w]", eps="k*eps"),
            label="(15)",
        ),
        tanh_bounds.at(x="k*eps/2"),
    ],
    example=_EXAMPLE,
    notation=NOTATION,
)
