"""The chapters on the three covers: of the cube, of the simplex and of the typical counts."""

from derivations.generalization import (
    claim_3,
    covers,
    equation_31,
    lemma_3,
    optima,
    proposition_2,
    proposition_3,
    proposition_4,
    remarks,
    rounding,
    typical_set,
)
from symbolic.papers import Parts, Passage

CUBE: Parts = [
    "Cut each of `K` axes of the counts into runs of `m`. Let `Q` be the even mixture of the outputs at the "
    "centres of `M` cells. If a dataset is `k` away from its centre, and diverges from the output there by "
    "`d`, then (19) gives `D <= d + log(M)`, and Claim 2 bounds `d`. With `t` parts to an axis, `m = "
    "floor(N/t) + 1`.",
    Passage(
        "cover-centres",
        gist="for the distance k from a dataset to its cell's middle",
        repeats=True,
        lead="Each dataset has a centre within the distance (52), which {cover-centres-repaired} states. "
        "But at `K = 3`, `N = 4` and `t = 1`, the middle of the one cell has the counts 2, 2, 2 and `-2`.",
    ),
    Passage(
        "cover-distance",
        gist="for each dataset n in the cell with the corner q; this lemma is ours",
        lead="This lemma is ours. A cell has the corner `q`, and `n` is any dataset in it. The centre "
        "depends on the corner alone. In the first form the last letter has the records that remain.",
        proof=[
            "First form: write `h = floor(m/2)`. If `rest >= K*h`, the centre is the middle of the cell, so "
            "each count is within `h` of it, and the last letter within `K*h`. Otherwise the centre takes "
            "all the remaining records, which are at least those that `n` has beyond the corner, and the "
            "distance is at most `rest`.",
            "Second form: each axis gets `A - 1` or `A` records, where `A = floor(rest/Z) + 1`. So the "
            "differences from the centre lie between `-A` and `m - A`, and add up to 0. The absolute value "
            "is below its chord there, so the distance is at most `Z*A*(m - A)/m <= Z*m/4`. It is an "
            "integer, and 0 if `m = 1`.",
        ],
    ),
    Passage(
        "cover-centres-repaired",
        title="The distance (52), repaired",
        states=[covers.half_a_cell],
        lead="Take the centres of {cover-distance}, which bounds the distance `k` as follows.",
    ),
    Passage(
        "proposition-2-dp",
        states="bound",
        proof=[
            "There are at most `t^K` cells. So for every integer `t` from 1 to `N`, by (52) and (15),",
            proposition_2.equation_53,
            "The real optimum `x = eps*N` need not be an integer. But the exponential is below its chord on "
            "the unit interval, so for `x <= t <= x + 1`",
            rounding.up,
        ],
    ),
    Passage(
        "proposition-2-dp-finite",
        gist="for an eps-DP channel f with eps <= 1",
        lead="The conditions only describe `Q`: take any one dataset from each cell that has one.",
        proof=[
            "Two datasets of one cell are at most `K*(m - 1)` apart. The centres lie in different cells, so "
            "by induction on `K` they are at most `t^K`. Now argue as above, with the proved Claim 2 and "
            "Lemma 2."
        ],
    ),
    Passage(
        "optimal-t-53",
        states="optimum",
        proof=[
            "Per axis, each objective for DP is `x/t + log(t + c)`, up to a constant. It is not convex. But "
            "if `s` is stationary, so that `x = s^2/(s + c)`, then for every positive `t`",
            optima.linear,
        ],
    ),
    Passage(
        "proposition-2-gdp",
        title="Proposition 2 (GDP)",
        states="bound",
        proof=["As for DP, by (16),", proposition_2.equation_57],
    ),
    Passage(
        "optimal-t-57",
        states="optimum",
        proof=[
            "Per axis, each objective for GDP is `v/(2*t^2) + log(t + c)`. The argument of {optimal-t-53} "
            "applies, with another square as the remainder."
        ],
    ),
    Passage("no-integer-t-57", gist="at K = 1, N = 100 and mu = 0.0136"),
    Passage(
        "proposition-2-gdp-repaired",
        states="bound",
        repeats=True,
        lead="The statement is that of {proposition-2-gdp}.",
        proof=[
            "Keep the middle term of (52):",
            proposition_2.middle_term,
            "Write `y = sqrt(K)*mu*N`, and `a` for `mu/sqrt(K)` times the distance. Then `a <= (y/t + "
            "1)/2`, and for `1 <= t <= y <= 2*t`",
            rounding.middle,
            "For `y < 1`, argue as for DP at `x = y^2`.",
        ],
    ),
    Passage(
        "proposition-2-improves-20",
        gist="if eps <= 1/e, and if mu <= 1/sqrt(e*K)",
        title="When (24) and (25) improve upon (20)",
    ),
    Passage(
        "remark-6",
        gist="at mu = eps, for up to three letters and for more",
        states=[remarks.looser, remarks.tighter],
        lead="The left sides are (55), and the right sides (59).",
        proof=["Their difference is `K/2*(1 - log(K))`."],
    ),
]

SIMPLEX: Parts = [
    "The cover is the same: `M` cells, and a divergence `d` from the output at a dataset's own centre. Only "
    "the cells that hold a dataset are counted.",
    Passage("cover-recursion", gist="for the size_b cells that meet the simplex"),
    Passage(
        "claim-3",
        proof=[
            "By induction on `M`, from 0 and 1. Pair the outermost factors by (100), `t*(t + M) <= (t + "
            "M/2)^2`:",
            claim_3.claim_3,
        ],
    ),
    Passage(
        "lemma-3",
        states=[lemma_3.count],
        proof=[
            "Write `f(K, t)` for the closed form. By induction on `K + t`, and (92),",
            lemma_3.closed_form,
            "The inequality is Claim 3 at `M = K - 1`.",
        ],
    ),
    Passage("stirling"),
    Passage(
        "proposition-3-dp",
        states="bound",
        proof=[
            "Keep only the cells that meet the simplex, which Lemma 3 counts:",
            proposition_3.equation_62,
            "Then use (63). For `1 <= x <= t <= x + 1`, rounding costs nothing:",
            rounding.simplex,
        ],
    ),
    Passage("optimal-t-62", states="optimum"),
    Passage(
        "equation-64",
        gist="at t = alpha*eps*N",
        title="The estimate (64)",
        states=proposition_3.equation_64.claims[:1],
        lead="At `alpha = 1` this is (27).",
    ),
    Passage(
        "optimal-alpha-64",
        states="optimum",
        lead="With `rho = eps*N/K`, the optimum lies between 1 and `1 + 1/(2*rho)`, and rounds to 1.37 at "
        "`rho = 1`.",
    ),
    Passage("proposition-3-gdp", states="bound", proof=["As for DP, by (16),", proposition_3.equation_65]),
    Passage("optimal-t-65", states="optimum"),
    Passage(
        "equation-67",
        gist="at t = alpha*sqrt(K)*mu*N",
        title="The estimate (67)",
        states=proposition_3.equation_67.claims[:1],
        lead="At `alpha = 1` this is (29).",
    ),
    Passage(
        "optimal-alpha-67",
        states="optimum",
        lead="With `rho = mu*N/sqrt(K)`, the optimum lies between 1 and `1 + 1/(2*rho)`, and rounds to 1.19 "
        "at `rho = 1`.",
    ),
    Passage(
        "proposition-3-any",
        states="bound",
        proof=[
            "Every type is a cell, as at `t = N + 1`. By (98) and Claim 3,",
            proposition_3.equation_68,
            "Then use (63).",
        ],
    ),
    Passage(
        "equation-31",
        title="The gap (31) between the bounds",
        states="bound",
        proof=[
            "Each gap is (31) less `K` times the logarithm of a ratio above 1, and `log(u) <= u - 1`. So it "
            "falls short of (31) by at most `K^2/(2*eps*N)`, `K^2/(2*sqrt(K)*mu*N)` and `K^2/N` in turn. The "
            "second needs `sqrt(K)*mu*N >= 1`."
        ],
    ),
    Passage("equation-30-improves-20", title="That (30) improves upon (20)"),
    Passage(
        "equation-30-improves-20-repaired",
        gist="exactly if K >= 2 and N >= 2",
        title="When (30) improves upon (20)",
        states=[equation_31.better],
        lead="For `K = 1`, and for `N = 1`, the inequality is reversed.",
        proof=["The difference grows with `N`, and is positive at `N = 2`."],
    ),
    Passage(
        "equation-32",
        gist="for each fixed level gamma",
        title="The rate (32)",
        states="bound",
        lead="The constant is 2, once `N >= 3/gamma` for DP with `gamma <= 1`, or `N >= 3*sqrt(K)/gamma` "
        "for GDP with `gamma <= 1/sqrt(K)`.",
        proof=["As for Theorem 2, from (24) and (25)."],
    ),
]

TYPICAL: Parts = [
    Passage("hoeffding", gist="for the frequencies T of letters with probabilities p"),
    Passage(
        "proposition-4-dp",
        states="bound",
        proof=[
            "Write `u = sqrt(N*log(N))`. By (71), the counts leave a cube of side `2*u` with probability at "
            "most `2*Z/N^2`. Cover that cube with `t^Z` cells, centred as in the second form of "
            "{cover-distance}. For `t <= 2*u`, with `m = floor(2*u/t) + 1`,",
            typical_set.distance,
            "Any other dataset is at most `N` from every centre, so by (18) and (15) it diverges from `Q` "
            "by at most `eps*N`, which is (79). Lemma 1 takes the mean over both kinds, as in (77):",
            proposition_4.equation_81,
            "For `t > 2*u`, each typical type is its own centre, which gives (86).",
        ],
    ),
    Passage("optimal-t-81", states="optimum"),
    Passage(
        "proposition-4-gdp",
        title="Proposition 4 (GDP)",
        states="bound",
        proof=["As for DP, by (16),", proposition_4.equation_89],
    ),
    Passage("optimal-t-89", states="optimum"),
    Passage("no-integer-t-89", gist="at Z = 4, N = 100 and mu = 19/600"),
    Passage(
        "proposition-4-gdp-repaired",
        states="bound",
        repeats=True,
        lead="The statement is that of {proposition-4-gdp}.",
        proof=[
            "Keep the middle term of (75), and round down as in {proposition-2-gdp-repaired}:",
            proposition_4.middle_term,
        ],
    ),
]
