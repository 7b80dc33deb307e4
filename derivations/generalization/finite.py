"""Propositions 1 and 2 (DP) for finitely many outputs, where the divergence is the sum that defines it."""

from derivations.generalization import claim_1, counting, lemma_2, privacy, rounding
from derivations.generalization.algorithm import ALGORITHM, CHANGE, COMPLETE, NOTATION, PRIVATE, tally
from derivations.generalization.cited import type_count
from derivations.generalization.covers import runs
from symbolic import Claim, calc, each, facts, givens_at, have, one_term, termwise
from symbolic.sorts.combining import joined

_own = Claim(
    "No divergence from itself",
    let="w: index; p[w]: nonnegative",
    show="(for all w: p[w] = 0 or p[w] > 0) and KL(p, p) = 0",
    proof=[
        each("w", "p[w] = 0 or p[w] > 0", privacy.no_divergence.at(p="p[w]", q="p[w]")),
        have("KL(p, p) = 0", termwise()),
    ],
)
_weight = Claim(
    "An even weight",
    given="M > 0, D <= d - log(1/M), d <= cost, log(M) <= cells, cost + cells <= bound",
    show="D <= bound",
)

proposition_1 = Claim(
    "Proposition 1, for finite outputs",
    within=ALGORITHM,
    where={"Q[w]": "sum(1/size_s*f[r,w], r)"},  # (46)
    show={"(20)": "for all s: KL(f[s], Q) <= (size_a - 1)*log(N + 1)"},
    proof=[
        have(
            "log(size_s) <= (size_a - 1)*log(N + 1)",
            type_count,
            claim_1.binomial_bound.at(K="size_a - 1"),
            rounding.log_of_count.at(M="size_s", K="size_a - 1", t="N + 1"),
            label="(48)",
        ),
        each(
            "s",
            _own.at(p="f[s,w]"),
            lemma_2.with_zeros.at(x="w", b="r", p="f[s,w]", q="f[r,w]", w="1/size_s", c="s"),
            each("w", "f[s,w] = 0 or Q[w] > 0"),
            _weight.at(
                M="size_s",
                D="KL(f[s], Q)",
                d="KL(f[s], f[s])",
                cost="0",
                cells="(size_a - 1)*log(N + 1)",
                bound="(size_a - 1)*log(N + 1)",
            ),
        ),
    ],
    example=tally(2),
    notation=NOTATION,
)

_one_axis = Claim(
    "Two counts in one run",
    let="u, v, m: integer",
    given="m >= 1, floor(u/m) = floor(v/m)",
    show="abs(u - v) <= m - 1",
    proof=[
        facts.floor_bounds.at(u="u/m"),
        facts.floor_bounds.at(u="v/m"),
        "-1 < (u - v)/m < 1",
        "-m < u - v < m",
        facts.integer_gap.at(m="u - v", n="m"),
        facts.integer_gap.at(m="v - u", n="m"),
        facts.abs_cases.at(u="u - v"),
    ],
)
_last_letter = Claim(
    "The last letter makes up the difference",
    let="c: index; u[c], v[c]: real",
    where={
        "K": "size_c - 1",
        "apart": "Sum(abs(u[i] - v[i]), (i, 1, K))",
        "gap": "Sum(u[i], (i, 1, K)) - Sum(v[i], (i, 1, K))",
    },
    given=["sum(u[c], c) = N, sum(v[c], c) = N", "for all i in 1..K: abs(u[i] - v[i]) <= h"],
    show="sum(abs(u[c] - v[c]), c)/2 <= K*h",
    proof=[
        calc(
            "apart",
            ("<= Sum(h, (i, 1, K))", termwise()),
            ("= K*h", facts.sum_constant.at(c="h", a="1", b="K")),
        ),
        each("i in 1..K", facts.abs_cases.at(u="u[i] - v[i]")),
        have("gap <= apart", termwise()),
        have("-gap <= apart", termwise()),
        *(facts.sum_last.at(f=term, a="1", b="size_c") for term in ("u[i]", "v[i]", "abs(u[i] - v[i])")),
        "u[size_c] - v[size_c] = -gap",
        have("abs(u[size_c] - v[size_c]) <= apart", facts.abs_cases.at(u="u[size_c] - v[size_c]")),
        "sum(abs(u[c] - v[c]), c) <= 2*apart",
    ],
)
_run = Claim(
    "The run of a count",
    let="t: integer",
    given="m > 0, 0 <= u <= N, floor(N/m) + 1 <= t",
    show="0 <= floor(u/m) <= t - 1",
    proof=["0 <= u/m <= N/m", "floor(u/m) <= floor(N/m)"],
)
_runs_of = Claim(
    "The cell of a dataset",
    let="c: index; t: integer; u[c]: nonnegative",
    given="m > 0, sum(u[c], c) = N, floor(N/m) + 1 <= t",
    show="for all i in 1..size_c - 1: 0 <= floor(u[i]/m) <= t - 1",
    proof=each("i in 1..size_c - 1", one_term("sum(u[c], c)", at="i"), _run.at(u="u[i]")),
)
_parts = Claim(
    "The number of parts",
    let="N, K: integer",
    where={"t": "ceil(eps*N)"},
    given="N >= 1, K >= 1, 0 < eps <= 1",
    show="1 <= t <= N and floor(N/t) >= 0 and K*floor(N/t)*eps + K*log(t) <= K*log(1 + e*eps*N)",
    proof=[
        "0 < eps*N <= N",
        "1 <= t <= N",
        "N/t >= 0",
        rounding.up.at(x="eps*N", t="t"),
        "floor(N/t)*eps <= eps*N/t",
        "floor(N/t)*eps + log(t) <= log(1 + e*eps*N)",
    ],
)

_differ = Claim(
    "Different centres",
    let="g, h: integer",
    where=counting.SAME,
    given="apart >= 1 - same(g, h)",
    show="g = h or apart > 0",
    proof=counting.indicator.at(x="g", y="h"),
)

_APART = "Sum(abs(cell[centre[g], i] - cell[centre[h], i]), (i, 1, K))"
_CENTRE = "centre[own[s]]"
proposition_2 = Claim(
    "Proposition 2 (DP), for finite outputs",
    within=joined(PRIVATE, COMPLETE),
    let="g, h: index; centre[g], own[s]: integer",
    where={
        "K": "size_a - 1",
        "t": "ceil(eps*N)",
        "m": "floor(N/t) + 1",
        "cell[s,i]": "floor(n[s,i]/m)",
        "Q[w]": "sum(1/size_g*f[centre[g], w], g)",
    },
    given=[
        "size_a >= 2, N >= 1, eps <= 1",
        "for all g: 1 <= centre[g] <= size_s",
        "for all s: 1 <= own[s] <= size_g",
        f"for all s, i in 1..K: cell[s,i] = cell[{_CENTRE}, i]",
        f"for all g, h: {_APART} >= 1 - same(g, h)",
    ],
    show={"(24)": "for all s: KL(f[s], Q) <= K*log(1 + e*eps*N)"},
    proof=[
        _parts.at(K="K"),
        runs.at(K="K", t="t"),
        each("g", givens_at(s="centre[g]"), _runs_of.at(c="a", u="n[centre[g], a]", m="m", t="t")),
        have(
            "log(size_g) <= K*log(t)",
            each("g, h", _differ.at(apart=_APART)),
            counting.cube.at(b="g", c="h", K="K", T="t", v="cell[centre[g], i]"),
            rounding.log_of_count.at(M="size_g", K="K", t="t"),
        ),
        each(
            "s",
            givens_at(g="own[s]"),
            givens_at(s=_CENTRE),
            each("i in 1..K", _one_axis.at(u="n[s,i]", v=f"n[{_CENTRE}, i]", m="m")),
            _last_letter.at(u="n[s,c]", v=f"n[{_CENTRE}, c]", h="m - 1"),
            privacy.claim_2.at(x="s", y=_CENTRE, k="K*(m - 1)"),
            calc(
                f"KL(f[s], f[{_CENTRE}])",
                "<= K*(m - 1)*eps*tanh(K*(m - 1)*eps/2)",
                "<= K*(m - 1)*eps",
                label="(15)",
            ),
            lemma_2.with_zeros.at(x="w", b="g", p="f[s,w]", q="f[centre[g], w]", w="1/size_g", c="own[s]"),
            each("w", "f[s,w] = 0 or Q[w] > 0"),
            _weight.at(
                M="size_g",
                D="KL(f[s], Q)",
                d=f"KL(f[s], f[{_CENTRE}])",
                cost="K*(m - 1)*eps",
                cells="K*log(t)",
                bound="K*log(1 + e*eps*N)",
            ),
            have("KL(f[s], Q) <= K*log(1 + e*eps*N)", label="(24)"),
        ),
    ],
    note=f"{CHANGE} The last four givens describe Q: take any one dataset from each cell that has one.",
    example={**tally(4), "eps": "3/4", "centre": [1, 3, 5], "own": [1, 2, 2, 3, 3]},
    notation={**NOTATION, "centre": "c(#1)", "own": "o(#1)", "cell": "v_{#2}(#1)"},
)
