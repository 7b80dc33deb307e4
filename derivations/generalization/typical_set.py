"""Appendix H, (69) to (80): the typical counts lie in a cube of side 2*sqrt(N*log(N))."""

from derivations.generalization import cited, cover_distance
from derivations.generalization.covers import DP, GDP, cube_cells
from derivations.generalization.premises import NOTATION
from derivations.generalization.rounding import log_increases
from symbolic import Claim, calc, facts, have, termwise
from symbolic.catalog.generalization.printed import U
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

LEGEND = (
    "The typical datasets s and the others r have probabilities P and R, and diverge from Q by F and G, at "
    "most D_in and D_out. The worst typical one is k away from the centre of its cell, one of M, and "
    "diverges from the output there by d. The worst other one diverges from the centres b, of weights w, by "
    "c, at most d_out."
)
_SIZES = Setting().extended(let="Z, N: integer", given=["Z >= 2", "N >= 1"])

# What does not depend on the cover: the probabilities, and (71) at the radius sqrt(log(N)/N).
DATASETS = Setting().extended(
    let="s: index; r: index; P[s], R[r]: nonnegative",
    given=["sum(P[s], s) + sum(R[r], r) = 1", cited.atypical("sum(R[r], r)")],
)
# Lemma 1, where F[s] and G[r] are the divergences of the outputs from the mixture.
MEAN = Setting().extended(
    let="s: index; r: index; F[s], G[r]: real; D_in, D_out: nonnegative",
    given=[
        cited.information_at_most("sum(P[s]*F[s], s) + sum(R[r]*G[r], r)"),
        "for all s: F[s] <= D_in",
        "for all r: G[r] <= D_out",
    ],
)
# (18) at the dataset that attains D_out. Its divergence from the output at the centre b is c[b]. The
# largest of these is d_out, for a centre k_out away.
_JENSEN = Setting().extended(
    let="b: index; w[b]: positive; c[b]: real",
    given=[
        "sum(w[b], b) = 1",
        cited.from_mixture("D_out", "sum(w[b]*exp(-c[b]), b)"),
        "for all b: c[b] <= d_out",
    ],
)
FARTHEST = _JENSEN.extended(given="k_out <= N")
# All Z axes, cut into runs of m counts.
SPREAD = cover_distance.CUBE_CELL.extended(given=f"k = {cover_distance.CUBE_DISTANCE}")
AT_CENTRE = {
    "Z": 2,
    "N": 2,
    **{f"{name}{copy}": [1, 1] for name in "nq" for copy in ("", "2")},
    "k": 0,
    "k2": 0,
}
"""A dataset that is its own centre, which meets those givens at any m."""
# An axis holds at most A typical counts.
CUBE = Setting().extended(given="M <= ceil(A/m)^Z")


def parts(u: str) -> Setting:
    """(74): each axis of a cube of side 2*u, cut into t parts."""
    return Setting().extended(where={"A": f"floor(2*{u}) + 1", "m": f"floor(2*{u}/t) + 1"})


equation_72 = Claim("(72)", within=_SIZES, show={"(72)": f"2*N*sqrt(log(N)/N) = 2*{U}"}, notation=NOTATION)
side = Claim(
    "From N = 2 on, the side is at least 2",
    let="N: integer",
    given="N >= 2",
    show=f"{U} >= 1",
    proof=[log_increases.at(u="2", v="N"), "log(N) >= 1/2", "N*log(N) >= 1"],
    notation=NOTATION,
)
one_count = Claim(
    "An axis holds a typical count",
    let="N: integer",
    given="N >= 1",
    show=f"floor(2*{U}) + 1 >= 1 and floor(2*{U}) + 1 > 2*{U}",
    notation=NOTATION,
)
equation_73 = Claim(
    "(73)",
    within=_SIZES,
    given=cited.atypical("q"),
    show={"(73)": "q <= 2*Z/N^2"},
    notation=NOTATION,
)

# The cover, where u stands for sqrt(N*log(N)).

ANY_SIDE = joined(Setting().extended(let="Z, t: integer", given=["Z >= 2", "t >= 1", "u >= 0"]), parts("u"))
_runs = Claim(
    "An axis of the typical cube has at most t runs",
    let="t, A, m: integer",
    given="t >= 1, x >= 0, x < A <= x + 1, m > x/t",
    show="0 < ceil(A/m) <= t",
    proof=["m > 0", "x < m*t", have("A <= m*t", facts.integer_gap.at(m="m*t", n="A")), "0 < A/m <= t"],
)
cells = Claim(
    "The typical cube has at most t^Z cells",
    within=joined(ANY_SIDE, CUBE),
    given="M >= 1",
    show="log(M) <= Z*log(t)",
    proof=["m >= 1", _runs.at(x="2*u"), cube_cells.at(K="Z", T="ceil(A/m)")],
    notation=NOTATION,
)
NEAR = "k <= min(m - 1, 1)*floor(Z*m/4)"
radius = Claim(
    "The distance to the centre, on all axes",
    within=SPREAD,
    let="Z, N, m: integer",
    given="Z >= 2",
    show=NEAR,
    proof=cover_distance.cube,
    notation=NOTATION,
)
distance = Claim(
    "(76)",
    within=ANY_SIDE,
    given=["t <= 2*u", NEAR],
    show={"(76)": "k <= (u/(2*t) + 1/4)*Z <= u/t*Z"},
    proof=[
        "2*u/t >= 1",
        "min(m - 1, 1) = 1",
        calc(
            "k",
            "<= floor(Z*m/4)",
            "<= Z*m/4",
            ("<= (u/(2*t) + 1/4)*Z", "m <= 2*u/t + 1"),
            "<= u/t*Z",
            label="(76)",
        ),
    ],
    notation=NOTATION,
)
no_distance = Claim(
    "One typical type in each cell",
    within=ANY_SIDE,
    given=["t > 2*u", NEAR],
    show="k <= 0",
    proof=["0 <= 2*u/t < 1", "m = 1"],
    notation=NOTATION,
)

# The mean over datasets.

weighted = Claim(
    "A weighted sum of bounded terms",
    let="s: index; P[s]: nonnegative; F[s]: real",
    given="for all s: F[s] <= top",
    show="sum(P[s]*F[s], s) <= sum(P[s], s)*top and sum(P[s], s) >= 0",
    proof=calc("sum(P[s]*F[s], s)", ("<= sum(P[s]*top, s)", termwise()), "= sum(P[s], s)*top"),
)
_WITHIN = ["D_in <= inside", "D_out <= outside"]
_TOTAL = "I <= inside + min(1, 2*Z/N^2)*outside and I <= inside + 2*Z/N^2*outside"
_total = Claim(
    "The law of total expectation",
    let="p, q, D_in, D_out: nonnegative",
    given=["I <= x + y, x <= p*D_in, y <= q*D_out, p + q = 1, q <= rare", *_WITHIN],
    show="I <= inside + min(1, rare)*outside and I <= inside + rare*outside",
)
equation_77 = Claim(
    "(77)",
    within=joined(_SIZES, DATASETS, MEAN),
    given=_WITHIN,
    show={"(77)": _TOTAL},
    proof=[
        equation_73.at(q="sum(R[r], r)"),
        weighted.at(top="D_in"),
        weighted.at(s="r", P="R[r]", F="G[r]", top="D_out"),
        _total.at(
            x="sum(P[s]*F[s], s)", y="sum(R[r]*G[r], r)", p="sum(P[s], s)", q="sum(R[r], r)", rare="2*Z/N^2"
        ),
    ],
    notation=NOTATION,
)

equation_78 = Claim(
    "(78)",
    within=_JENSEN,
    given="d_out <= outside",
    show={"(78)": "D_out <= outside"},
    proof=[
        calc("exp(-d_out)", "= sum(w[b]*exp(-d_out), b)", ("<= sum(w[b]*exp(-c[b]), b)", termwise())),
        log_increases.at(u="exp(-d_out)", v="sum(w[b]*exp(-c[b]), b)"),
    ],
    notation=NOTATION,
)

# (79) and (87): no centre is more than N away.
FAR = {
    privacy: Claim(
        label,
        within=joined(Setting().extended(let=f"{privacy.level}: positive"), privacy.at("_out"), FARTHEST),
        show={label: f"D_out <= {privacy.cost.format(reach='N')}"},
        proof=[
            privacy.within.at(d="d_out", k="k_out", level="level_out", reach="N"),
            equation_78.at(outside=privacy.cost.format(reach="N")),
        ],
        notation=NOTATION,
    )
    for privacy, label in ((DP, "(79)"), (GDP, "(87)"))
}
