"""The centres of a cover. This lemma is ours: the paper's centres need not be datasets.

A cell is given by its corner q, and holds the datasets whose counts n[i] lie in q[i]..q[i] + m - 1. Its
centre depends on the corner alone, and k is the distance of Definition 5 from the dataset n to it.
"""

from derivations.generalization.premises import NOTATION
from symbolic import Claim, Group, cases, each, facts, have, termwise
from symbolic.sorts.setting import Setting

_CELL = "for all i in 1..{}: 0 <= q[i] <= n[i] <= q[i] + m - 1"

SIMPLEX_CELL = Setting().extended(
    let="q[i], n[i]: integer",
    where={
        "rest": "N - Sum(q[i], (i, 1, K))",
        "centre[j]": "q[j] + min(rest, j*floor(m/2)) - min(rest, (j - 1)*floor(m/2))",
    },
    given=[_CELL.format("K"), "Sum(n[i], (i, 1, K)) <= N"],
)
"""K axes are cut, and the last letter has the records that remain. The records beyond the corner go to
the axes in turn, at most half a cell to each."""
SIMPLEX_DISTANCE = (
    "(Sum(abs(n[i] - centre[i]), (i, 1, K)) + abs(Sum(n[i], (i, 1, K)) - Sum(centre[i], (i, 1, K))))/2"
)

CUBE_CELL = Setting().extended(
    let="q[i], n[i]: integer",
    where={
        "rest": "N - Sum(q[i], (i, 1, Z))",
        "centre[j]": "q[j] + floor(j*rest/Z) - floor((j - 1)*rest/Z)",
    },
    given=[_CELL.format("Z"), "Sum(n[i], (i, 1, Z)) = N"],
)
"""All Z axes are cut. The records beyond the corner are shared evenly among them."""
CUBE_DISTANCE = "Sum(abs(n[i] - centre[i]), (i, 1, Z))/2"

_telescoping = Claim(
    "The records that are handed out",
    let="K: natural; q[i], g[i]: real",
    show="Sum(q[i] + g[i] - g[i - 1], (i, 1, K)) = Sum(q[i], (i, 1, K)) + g[K] - g[0]",
)

# K axes.

_half = Claim(
    "Half a cell",
    let="m: integer",
    given="m >= 1",
    show="0 <= floor(m/2) and m - 1 <= 2*floor(m/2)",
    proof=[
        facts.floor_bounds.at(u="m/2"),
        facts.integer_gap.at(m="m", n="2*floor(m/2) + 2"),
        facts.integer_gap.at(m="floor(m/2)", n="0"),
    ],
)
_share = Claim(
    "The share of one axis",
    where={"c": "q + min(R, i*h) - min(R, (i - 1)*h)"},
    given="h >= 0, i <= K, q <= n <= q + m - 1, m - 1 <= 2*h",
    show="q <= c <= q + h and abs(n - c) <= n + c - 2*q and (R < K*h or abs(n - c) <= h)",
    proof=[
        "i*h <= K*h",
        facts.min_cases.at(u="R", v="i*h"),
        facts.min_cases.at(u="R", v="(i - 1)*h"),
        facts.abs_cases.at(u="n - c"),
    ],
)
_either = Claim(
    "Enough records for every axis, or too few",
    given="c = q + min(N - q, top) - min(N - q, 0), q <= n <= N, top >= 0, apart <= n + c - 2*q,"
    " N - q < top or apart <= top, -apart <= n - c <= apart",
    show="c <= N and (apart + abs(n - c))/2 <= top",
    proof=[
        facts.min_cases.at(u="N - q", v="top"),
        facts.min_cases.at(u="N - q", v="0"),
        facts.abs_cases.at(u="n - c"),
    ],
)
_APART, _N, _Q, _C = (
    f"Sum({term}, (i, 1, K))" for term in ("abs(n[i] - centre[i])", "n[i]", "q[i]", "centre[i]")
)
_added = Claim(
    "Adding up over the axes",
    let="K: integer; n[i], c[i], q[i]: real",
    where={
        **{name.upper(): f"Sum({name}[i], (i, 1, K))" for name in "ncq"},
        "apart": "Sum(abs(n[i] - c[i]), (i, 1, K))",
    },
    given=[
        "K >= 1",
        "for all i in 1..K: abs(n[i] - c[i]) <= n[i] + c[i] - 2*q[i]",
        "for all i in 1..K: R < K*h or abs(n[i] - c[i]) <= h",
    ],
    show="apart <= N + C - 2*Q and (R < K*h or apart <= K*h) and -apart <= N - C <= apart",
    proof=[
        each("i in 1..K", facts.abs_cases.at(u="n[i] - c[i]")),
        have("apart <= N + C - 2*Q", termwise()),
        have("N - C <= apart", termwise()),
        have("C - N <= apart", termwise()),
        cases("R < K*h", otherwise=have("apart <= K*h", termwise())),
    ],
)

simplex = Claim(
    "The centre of a cell on K axes",
    within=SIMPLEX_CELL,
    let="K, N, m: integer",
    given="K >= 1, m >= 1",
    show={
        "(a dataset)": f"(for all i in 1..K: q[i] <= centre[i]) and {_C} <= N",
        "(52)": f"{SIMPLEX_DISTANCE} <= K*floor(m/2)",
    },
    proof=[
        _half,
        "K*floor(m/2) >= 0",
        have(f"{_Q} <= {_N}", termwise()),
        each("i in 1..K", _share.at(q="q[i]", n="n[i]", R="rest", h="floor(m/2)")),
        _telescoping.at(g="min(rest, i*floor(m/2))"),
        _added.at(c="centre[i]", R="rest", h="floor(m/2)"),
        _either.at(c=_C, q=_Q, n=_N, top="K*floor(m/2)", apart=_APART),
    ],
    notation=NOTATION,
)

# All Z axes. Each gets E = floor(R/Z) records or one more, so n[i] - centre[i] is between -(E + 1) and
# m - 1 - E.

_even = Claim(
    "An even share",
    let="i: integer",
    where={"share": "floor(i*R/Z) - floor((i - 1)*R/Z)"},
    given="Z > 0",
    show="floor(R/Z) <= share <= floor(R/Z) + 1",
    proof=[
        *(facts.floor_bounds.at(u=term) for term in ("i*R/Z", "(i - 1)*R/Z", "R/Z")),
        facts.integer_gap.at(m="share", n="floor(R/Z)"),
        facts.integer_gap.at(m="floor(R/Z) + 1", n="share"),
    ],
)
_chord = Claim(
    "The absolute value lies below its chord",
    given="A >= 0, B >= 0, -A <= v <= B",
    show="(A + B)*abs(v) <= 2*A*B + (B - A)*v and abs(v) + v = 2*max(v, 0)",
    proof=[facts.abs_cases.at(u="v"), facts.max_cases.at(u="v", v="0")],
)
_quarter = Claim(
    "The largest product",
    let="k, m, A: integer",
    given="Z >= 0, 1 <= A <= m, m*k <= Z*A*(m - A)",
    show="k <= min(m - 1, 1)*floor(Z*m/4)",
    proof=cases(
        ("m = 1", "A = 1", "min(m - 1, 1) = 0", "k <= 0"),
        (
            "m >= 2",
            "min(m - 1, 1) = 1",
            "Z*(m - 2*A)^2 >= 0",
            "m*k <= m*(Z*m/4)",
            "k <= Z*m/4",
            "k <= floor(Z*m/4)",
        ),
    ),
)
_balanced = Claim(
    "Bounded integers that add up to 0",
    let="Z, m, A: integer; v[i]: integer",
    where={
        "k": "Sum(max(v[i], 0), (i, 1, Z))",
        "total": "Sum(v[i], (i, 1, Z))",
        "apart": "Sum(abs(v[i]), (i, 1, Z))",
    },
    given="Z >= 1, 1 <= A <= m, total = 0, for all i in 1..Z: -A <= v[i] <= m - A",
    show="apart/2 <= min(m - 1, 1)*floor(Z*m/4)",
    proof=[
        each("i in 1..Z", _chord.at(v="v[i]", B="m - A")),
        have("apart + total = 2*k", termwise()),
        have("m*apart <= 2*Z*A*(m - A) + (m - 2*A)*total", termwise()),
        "m*k <= Z*A*(m - A)",
        _quarter.at(k="k"),
    ],
)
_mean_share = Claim(
    "The mean share",
    let="R, Z, m: integer",
    given="Z >= 1, 0 <= R <= Z*(m - 1)",
    show="0 <= floor(R/Z) <= m - 1 and floor(Z*R/Z) = R and floor(0*R/Z) = 0",
    proof="0 <= R/Z <= m - 1",
)
_difference = Claim(
    "Counts with one total",
    let="Z: integer; n[i], c[i]: real",
    given="Sum(n[i], (i, 1, Z)) = N, Sum(c[i], (i, 1, Z)) = N",
    show="Sum(n[i] - c[i], (i, 1, Z)) = 0",
)
_ALL = {name: f"Sum({name}[i], (i, 1, Z))" for name in ("n", "q", "centre")}

cube = Claim(
    "The centre of a cell on all Z axes",
    within=CUBE_CELL,
    let="Z, N, m: integer",
    given="Z >= 1",
    show={
        "(a dataset)": f"(for all i in 1..Z: q[i] <= centre[i]) and {_ALL['centre']} = N",
        "(76)": f"{CUBE_DISTANCE} <= min(m - 1, 1)*floor(Z*m/4)",
    },
    proof=[
        have(f"{_ALL['q']} <= {_ALL['n']}", termwise()),
        have(f"{_ALL['n']} <= {_ALL['q']} + Z*(m - 1)", termwise()),
        _mean_share.at(R="rest"),
        _telescoping.at(K="Z", g="floor(i*rest/Z)"),
        f"{_ALL['centre']} = N",
        _difference.at(c="centre[i]"),
        each(
            "i in 1..Z",
            _even.at(R="rest"),
            "q[i] <= centre[i]",
            "-(floor(rest/Z) + 1) <= n[i] - centre[i] <= m - (floor(rest/Z) + 1)",
        ),
        _balanced.at(v="n[i] - centre[i]", A="floor(rest/Z) + 1"),
    ],
    notation=NOTATION,
)

cover_distance = Group(
    "Centres that are datasets",
    [simplex, cube],
    note="This lemma is ours, not the paper's. It replaces the centres of (50), (51) and (75) by datasets.",
)
