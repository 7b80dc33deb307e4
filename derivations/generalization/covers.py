"""What Appendices E to H share: a uniform mixture over the centres of a cover's cells."""

from dataclasses import dataclass

from derivations.generalization import cited, claim_2, cover_distance
from derivations.generalization.premises import NOTATION, admissible, objective
from derivations.generalization.rounding import log_increases, log_of_count
from symbolic import Bound, Claim, calc
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

LEGEND = (
    "Q is the uniform mixture of the outputs at the centres of M cells, which are m counts wide. The dataset "
    "that diverges most from Q is k away from its centre, and diverges from the output there by d."
)


@dataclass(frozen=True)
class Privacy:
    level: str
    cost: str
    """The bound of Claim 2 that the appendices use, at a distance {reach}."""
    within: Claim
    """That bound holds at any smaller distance."""

    def at(self, suffix: str = "") -> Setting:
        """What is cited of a divergence d at a distance k, with a suffix on each name."""
        return cited.stable(self.level, f"d{suffix}", f"k{suffix}", f"level{suffix}")


def _privacy(claim: Claim, label: str, level: str, cost: str) -> Privacy:
    near, far = cost.format(reach="k"), cost.format(reach="reach")
    within = Claim(
        f"{claim.name}, up to a distance",
        within=cited.stable(level),
        let=f"{level}: positive",
        given="k <= reach",
        show=f"d <= {far}",
        proof=calc("d", (f"<= {near}", claim.at(D="d")), f"<= {far}", label=label),
        notation=NOTATION,
    )
    return Privacy(level, cost, within)


DP = _privacy(claim_2.dp, "(15)", "eps", "{reach}*eps")
GDP = _privacy(claim_2.gdp, "(16)", "mu", "1/2*{reach}^2*mu^2")


def mixture(worst: str = "D", d: str = "d") -> Setting:
    """(19), at the component that is the dataset's own centre."""
    return joined(Setting().extended(let="M: integer"), cited.from_centre(worst, d))


uniform = Claim(
    "(47)", within=cited.from_centre("D", "d"), show={"(47)": "D <= d + log(M)"}, notation=NOTATION
)

# K axes, cut into runs of m counts. An axis holds the counts 0..N, so it has T runs.
AXIS = Setting().extended(where={"T": "floor(N/m) + 1"})
IN_CELL = cover_distance.SIMPLEX_CELL.extended(given=f"k = {cover_distance.SIMPLEX_DISTANCE}")
_WIDTH = Setting().extended(where={"m": "floor(N/t) + 1"})  # (49)
PARTS = joined(_WIDTH, AXIS, IN_CELL)
_ANY_T = Setting().extended(let="K, N, t: integer", given="K >= 1, N >= 1, 1 <= t <= N")

radius = Claim(
    "The distance to the centre",
    within=IN_CELL,
    let="K, N, m: integer",
    given="K >= 1, m >= 1",
    show="k <= K*floor(m/2)",
    proof=cover_distance.simplex,
    notation=NOTATION,
)

runs = Claim(
    "An axis has at most t runs",
    within=joined(_ANY_T, _WIDTH, AXIS),
    show="m >= 1 and 1 <= T <= t",
    proof=["m >= 1", "N < m*t", "N/m < t", "N/m >= 0"],
    notation=NOTATION,
)

_52 = "k <= (N/(2*t) + 1/2)*K <= N/t*K"
half_a_cell = Claim(
    "(50)",
    within=joined(_ANY_T, _WIDTH),
    given="k <= K*floor(m/2)",
    show={"(52)": _52},
    proof=[
        calc("floor(m/2)", "<= m/2", "<= N/(2*t) + 1/2", label="(50)"),
        calc("k", "<= (N/(2*t) + 1/2)*K", "<= N/t*K", label="(52)"),
    ],
    notation=NOTATION,
)
distance = Claim(
    "(52), repaired",
    within=joined(_ANY_T, PARTS),
    show={"(52)": _52},
    proof=[runs, radius, half_a_cell],
    note="The centre is that of cover-distance, and k is the distance to it from any dataset n of its cell.",
    notation=NOTATION,
)


def covered(
    label: str, bound: Bound, privacy: Privacy, cover: Setting, cells: str, count: Claim, reach: str
) -> Claim:
    """D is at most the objective, if `count` shows log(M) <= `cells` and each centre is within `reach`."""
    return Claim(
        label,
        within=joined(admissible(bound), privacy.at(), cover),
        show={label: f"D <= {objective(bound)}"},
        proof=calc(
            "D",
            ("<= d + log(M)", uniform),
            (f"<= d + {cells}", runs, count),
            (f"<= {objective(bound)}", distance, privacy.within.at(reach=reach)),
            label=label,
        ),
        notation=NOTATION,
    )


middle = Claim(
    "The middle of a cell is a dataset",
    within=joined(_ANY_T, _WIDTH),
    let="n[i]: integer",
    given="for all i in 1..K: n[i] >= 0, Sum(n[i], (i, 1, K)) <= N",
    show="Sum(m*floor(n[i]/m) + floor(m/2), (i, 1, K)) <= N",
    counterexample={"K": 3, "N": 4, "t": 1, "n": [0, 0, 0]},
    expect="refuted",
    notation=NOTATION,
)
printed_distance = Claim(
    "The centres of (50) to (52)",
    within=joined(_ANY_T, PARTS),
    show={"(52)": _52},
    proof=middle,
    expect="gap",
    grade="proof only",
    note="The proofs run the algorithm on the middle of each cell, whose counts can add up to more than N. "
    "Other centres give the same distance: see cover-centres-repaired. Appendix H has the same gap.",
    notation=NOTATION,
)

cube_cells = Claim(
    "The cells of a cube",
    given="K >= 1, 0 < M <= T^K, 0 < T <= t",
    show="log(M) <= K*log(t)",
    proof=[log_of_count.at(t="T"), log_increases.at(u="T", v="t")],
)

log_of_power = Claim(
    "The logarithm of a count",
    let="K: integer",
    given="K >= 1, 0 < M <= n^K/c, 0 < n <= t, c > 0",
    show="log(M) <= K*log(t) - log(c)",
    proof=calc(
        "log(M)",
        ("<= log(n^K/c)", log_increases.at(u="M", v="n^K/c")),
        "= K*log(n) - log(c)",
        ("<= K*log(t) - log(c)", log_increases.at(u="n", v="t")),
    ),
)
