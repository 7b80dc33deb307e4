"""Counting, with sums of indicators. same(x, y) is 1 if the integers x and y are equal, and otherwise 0."""

from symbolic import Claim, calc, cases, each, facts, givens_at, have, induct, one_term, smaller, termwise

SAME = {"same(x, y)": "1 - min(abs(x - y), 1)"}

indicator = Claim(
    "The indicator of equality",
    let="x, y: integer",
    where=SAME,
    show="(x = y and same(x, y) = 1) or (x != y and same(x, y) = 0)",
    proof=[
        facts.integer_gap.at(m="x", n="y"),
        facts.integer_gap.at(m="y", n="x"),
        facts.abs_cases.at(u="x - y"),
        facts.min_cases.at(u="abs(x - y)", v="1"),
    ],
)
_unequal = Claim(
    "The indicator, off the diagonal", given="x >= y + 1 or x <= y - 1", where=SAME, show="same(x, y) = 0"
)

exactly_one = Claim(
    "One index equals a given one",
    let="n, j: integer",
    where=SAME,
    given="1 <= j <= n",
    show="Sum(same(i, j), (i, 1, n)) = 1",
    proof=[
        have("Sum(same(i, j), (i, 1, j - 1)) = 0", termwise(_unequal.at(x="i", y="j"))),
        have("Sum(same(i, j), (i, j + 1, n)) = 0", termwise(_unequal.at(x="i", y="j"))),
        facts.sum_split.at(f="same(i, j)", a="1", b="n", c="j"),
        facts.sum_last.at(f="same(i, j)", a="1", b="j"),
    ],
)

_at_most_one = Claim(
    "No two are chosen",
    let="n: natural; x[i]: real",
    given=["for all i in 1..n: x[i] = 0 or x[i] = 1", "for all i in 1..n, j in 1..n: i = j or x[i]*x[j] = 0"],
    show="Sum(x[i], (i, 1, n)) <= 1",
    proof=induct(
        "n",
        cases(
            "n = 0",
            (
                "n >= 1",
                facts.sum_last.at(f="x[i]", a="1", b="n"),
                givens_at("n"),
                cases(
                    ("x[n] = 0", smaller(n="n - 1")),
                    ("x[n] = 1", have("Sum(x[i], (i, 1, n - 1)) = 0", termwise())),
                ),
            ),
        ),
    ),
)

_POINTS = "b, c: index; K, T: natural; v[b,i]: integer"
_APART = {"apart(b, c, k)": "Sum(abs(v[b,i] - v[c,i]), (i, 1, k))"}
_IN_CUBE = "for all i in 1..{}, b: 0 <= v[b,i] <= T - 1"

_same_layer = Claim(
    "Two points of one layer differ elsewhere",
    let="u, v, j, b, c: integer",
    where=SAME,
    given="b = c or x*y = 0 or whole > 0, whole = rest + abs(u - v)",
    show="b = c or (x*same(u, j))*(y*same(v, j)) = 0 or rest > 0",
    proof=[indicator.at(x="u", y="j"), indicator.at(x="v", y="j"), facts.abs_cases.at(u="u - v")],
)
_still_chosen = Claim(
    "A product of indicators",
    let="u, j: integer",
    where=SAME,
    given="x = 0 or x = 1",
    show="x*same(u, j) = 0 or x*same(u, j) = 1",
    proof=indicator.at(x="u", y="j"),
)
_some_layer = Claim(
    "Each point lies in a layer",
    let="u, T: integer",
    where=SAME,
    given="x = 0 or x = 1, 0 <= u <= T - 1",
    show="x <= Sum(x*same(u, j), (j, 0, T - 1))",
    proof=["x >= 0", one_term("Sum(x*same(u, j), (j, 0, T - 1))", at="u")],
)

_chosen = Claim(
    "The chosen points of a cube",
    let=f"{_POINTS}; x[b]: real",
    where={**SAME, **_APART},
    given=[
        "T >= 1",
        "for all b: x[b] = 0 or x[b] = 1",
        _IN_CUBE.format("K"),
        "for all b, c: b = c or x[b]*x[c] = 0 or apart(b, c, K) > 0",
    ],
    show="sum(x[b], b) <= T^K",
    proof=induct(
        "K",
        cases(
            (
                "K = 0",
                each("b, c", "apart(b, c, K) = 0", "b = c or x[b]*x[c] = 0"),
                _at_most_one.at(n="size_b"),
            ),
            (
                "K >= 1",
                _IN_CUBE.format("K - 1"),
                "K - 1 >= 0",
                each(
                    "j in 0..T - 1",
                    each("b", _still_chosen.at(x="x[b]", u="v[b,K]")),
                    each(
                        "b, c",
                        facts.sum_last.at(f="abs(v[b,i] - v[c,i])", a="1", b="K"),
                        _same_layer.at(
                            x="x[b]",
                            y="x[c]",
                            u="v[b,K]",
                            v="v[c,K]",
                            whole="apart(b, c, K)",
                            rest="apart(b, c, K - 1)",
                        ),
                    ),
                    smaller(K="K - 1", x="x[b]*same(v[b,K], j)"),
                ),
                calc(
                    "sum(x[b], b)",
                    (
                        "<= sum(Sum(x[b]*same(v[b,K], j), (j, 0, T - 1)), b)",
                        givens_at("K"),
                        termwise(_some_layer.at(x="x[b]", u="v[b,K]")),
                    ),
                    (
                        "= Sum(sum(x[b]*same(v[b,K], j), b), (j, 0, T - 1))",
                        facts.sum_swapped.at(
                            f="b, j -> x[b]*same(v[b,K], j)", a="1", b="size_b", c="0", d="T - 1"
                        ),
                    ),
                    (
                        "<= Sum(T^(K - 1), (j, 0, T - 1))",
                        facts.sum_at_most.at(
                            f="j -> sum(x[b]*same(v[b,K], j), b)", g="T^(K - 1)", a="0", b="T - 1"
                        ),
                    ),
                    "= T^K",
                ),
            ),
        ),
    ),
)

cube = Claim(
    "A cube of side T has T^K points",
    let=_POINTS,
    where=_APART,
    given=["T >= 1", _IN_CUBE.format("K"), "for all b, c: b = c or apart(b, c, K) > 0"],
    show="size_b <= T^K",
    proof=[each("b, c", "b = c or 1*1 = 0 or apart(b, c, K) > 0"), _chosen.at(x="1")],
)
