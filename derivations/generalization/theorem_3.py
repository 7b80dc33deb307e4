"""Theorem 3, for finitely many letters and outputs.

The Z^N ordered samples are numbered s = 1, 2, ..., and record i of a sample is a digit of s - 1 in base Z.
So their law P is the product of N copies of p, by definition.
"""

from derivations.generalization.algorithm import NOTATION
from symbolic import (
    Claim,
    calc,
    cases,
    each,
    facts,
    givens_at,
    have,
    induct,
    library,
    one_term,
    smaller,
    termwise,
)
from symbolic.sorts.setting import Setting

_DIGIT = {"digit(s, i)": "floor((s - 1)/Z^(i - 1)) - Z*floor((s - 1)/Z^i) + 1"}

_whole = Claim(
    "A power of an integer",
    let="Z, k: integer",
    given="Z >= 1, k >= 0",
    show="floor(Z^k) = Z^k and Z^k >= 1",
    proof=induct("k", cases("k = 0", otherwise=[smaller(k="k - 1"), "Z^k = Z*floor(Z^(k - 1))"])),
)
_divisors = Claim(
    "The powers are not 0",
    let="n: integer",
    given="Z >= 1",
    show="for all i in 1..n: Z^(i - 1) != 0 and Z^i != 0",
)
_blocks = Claim(
    "A sum in blocks",
    let="M, Z: natural; h[s]: real",
    show="Sum(h[s], (s, 1, Z*M)) = Sum(Sum(h[(a - 1)*M + r], (r, 1, M)), (a, 1, Z))",
    proof=induct(
        "Z",
        cases(
            "Z = 0",
            otherwise=[
                "Z >= 1",
                "(Z - 1)*M >= 0",
                smaller(Z="Z - 1"),
                facts.sum_split.at(f="h[i]", a="1", b="Z*M", c="(Z - 1)*M"),
                facts.sum_shift.at(f="h[i]", a="(Z - 1)*M + 1", b="Z*M", c="(Z - 1)*M"),
                facts.sum_last.at(f="a -> Sum(h[(a - 1)*M + r], (r, 1, M))", a="1", b="Z"),
            ],
        ),
    ),
)
_in_blocks = Claim(
    "A sum over samples, by their last record",
    let="M, Z, S: natural; h[s], g[a], k[r]: real",
    given="S = Z*M, for all a in 1..Z, r in 1..M: h[(a - 1)*M + r] = g[a]*k[r]",
    show="Sum(h[s], (s, 1, S)) = Sum(g[a], (a, 1, Z))*Sum(k[r], (r, 1, M))",
    proof=[
        each("a in 1..Z", have("Sum(h[(a - 1)*M + r], (r, 1, M)) = g[a]*Sum(k[r], (r, 1, M))", termwise())),
        calc(
            "Sum(h[s], (s, 1, S))",
            "= Sum(h[s], (s, 1, Z*M))",
            ("= Sum(Sum(h[(a - 1)*M + r], (r, 1, M)), (a, 1, Z))", _blocks),
            ("= Sum(g[a], (a, 1, Z))*Sum(k[r], (r, 1, M))", termwise()),
        ),
    ],
)
_floor_is = Claim(
    "The value of a floor",
    let="n: integer",
    given="n <= u < n + 1",
    show="floor(u) = n",
    proof=[facts.floor_bounds, facts.integer_gap.at(m="floor(u)"), facts.integer_gap.at(m="n", n="floor(u)")],
)
_shifted = Claim(
    "Whole blocks leave a quotient",
    let="Z, a, i, n: integer",
    given="Z >= 1, 0 <= i <= n, M = Z^n",
    show="floor(((a - 1)*M + r - 1)/Z^i) = (a - 1)*Z^(n - i) + floor((r - 1)/Z^i)",
    proof=[
        _whole.at(k="n - i"),
        "Z^i > 0",
        "M = Z^(n - i)*Z^i",
        "((a - 1)*M + r - 1)/Z^i = (a - 1)*Z^(n - i) + (r - 1)/Z^i",
        facts.floor_bounds.at(u="(r - 1)/Z^i"),
        _floor_is.at(u="((a - 1)*M + r - 1)/Z^i", n="(a - 1)*floor(Z^(n - i)) + floor((r - 1)/Z^i)"),
    ],
)
_low_digit = Claim(
    "The earlier records of a sample",
    let="Z, a, i, n, r, M: integer; g[c]: real",
    where=_DIGIT,
    given="Z >= 1, 1 <= i <= n, M = Z^n",
    show="digit((a - 1)*M + r, i) = digit(r, i)",
    proof=["Z^(n - (i - 1)) = Z*Z^(n - i)", _shifted, _shifted.at(i="i - 1")],
)
_top_digit = Claim(
    "The last record of a sample",
    let="Z, a, N, r, M: integer",
    where={**_DIGIT, "s": "(a - 1)*M + r"},
    given="1 <= a <= Z, 1 <= r <= M, N >= 1, M = Z^(N - 1)",
    show="digit(s, N) = a",
    proof=[
        "Z^N = Z*M",
        "0 <= s - 1 < Z*M",
        have("floor((s - 1)/Z^N) = 0", "0 <= (s - 1)/Z^N < 1", _floor_is.at(u="(s - 1)/Z^N", n="0")),
        have(
            "floor((s - 1)/Z^(N - 1)) = a - 1",
            "a - 1 <= (s - 1)/Z^(N - 1) < a",
            _floor_is.at(u="(s - 1)/Z^(N - 1)", n="a - 1"),
        ),
    ],
)
_congruent = Claim(
    "Equal letters, equal terms", let="i, j: integer; u[k]: real", given="i = j", show="u[i] = u[j]"
)
_exp_of_sum = Claim("exp of a sum", given="x = y + z", show="exp(x) = exp(y)*exp(z)")
_TOTAL = {**_DIGIT, "total(s, n)": "Sum(u[digit(s, i)], (i, 1, n))"}
_one_sample = Claim(
    "A sample is its last record and the others",
    let="Z, a, N, r, M: integer; u[c]: real",
    where={**_TOTAL, "s": "(a - 1)*M + r"},
    given="1 <= a <= Z, 1 <= r <= M, N >= 1, M = Z^(N - 1)",
    show="exp(total(s, N)) = exp(u[a])*exp(total(r, N - 1))",
    proof=[
        _divisors.at(n="N"),
        _divisors.at(n="N - 1"),
        have(
            "total(s, N - 1) = total(r, N - 1)",
            termwise(_low_digit.at(n="N - 1"), _congruent.at(i="digit(s, i)", j="digit(r, i)")),
        ),
        _top_digit,
        _congruent.at(i="digit(s, N)", j="a"),
        facts.sum_last.at(f="u[digit(s, i)]", a="1", b="N"),
        "total(s, N) = u[a] + total(r, N - 1)",
        _exp_of_sum.at(x="total(s, N)", y="u[a]", z="total(r, N - 1)"),
    ],
)

factorises = Claim(
    "A sum over samples factorises",
    let="Z, N, S: integer; u[c]: real",
    where={
        **_TOTAL,
        "M": "floor(Z^(N - 1))",
        "G": "Sum(exp(u[a]), (a, 1, Z))",
        "rest": "Sum(exp(total(r, N - 1)), (r, 1, M))",
    },
    given="Z >= 1, N >= 0, S = Z^N",
    show="Sum(exp(total(s, N)), (s, 1, S)) = G^N",
    proof=induct(
        "N",
        _divisors.at(n="N"),
        _divisors.at(n="N - 1"),
        "G > 0",
        cases(
            ("N = 0", "S = 1"),
            (
                "N >= 1",
                _whole.at(k="N - 1"),
                "S = Z*M and M >= 0 and S >= 0",
                each("a in 1..Z, r in 1..M", _one_sample.at(M="M")),
                _in_blocks.at(M="M", h="exp(total(s, N))", g="exp(u[a])", k="exp(total(r, N - 1))"),
                smaller(N="N - 1", S="M"),
                facts.power_step.at(u="G", n="N - 1"),
            ),
        ),
    ),
)

_a_letter = Claim(
    "A digit is a letter",
    let="Z, s, i: integer",
    where={**_DIGIT, "u": "(s - 1)/Z^(i - 1)", "v": "(s - 1)/Z^i"},
    given="Z >= 1",
    show="1 <= digit(s, i) <= Z",
    proof=[
        "u = Z*v",
        facts.floor_bounds.at(u="u"),
        facts.floor_bounds.at(u="v"),
        "Z*floor(v) <= u < Z*floor(v) + Z",
        facts.integer_gap.at(m="floor(u)", n="Z*floor(v)"),
        facts.integer_gap.at(m="floor(u)", n="Z*floor(v) + Z"),
    ],
)

SAMPLES = Setting().extended(
    let="a: index; s: index; N: integer; p[a]: positive distribution",
    where={"Z": "size_a", **_DIGIT, "P[s]": "Product(p[digit(s, i)], (i, 1, N))"},
    given="N >= 1, size_s = Z^N",
)
_tilted = Claim(
    "The weight of one sample",
    let="N: integer; p[i], x[i]: real",
    given="for all i in 1..N: p[i] > 0",
    show="Product(p[i], (i, 1, N)) > 0 and "
    "Product(p[i], (i, 1, N))*exp(Sum(x[i], (i, 1, N))) = exp(Sum(log(p[i]) + x[i], (i, 1, N)))",
    proof=library.product_as_sum.at(f="p[i]", a="1", b="N"),
)
_sums_agree = Claim(
    "Sums with equal terms",
    let="s: index; a: index; g[s], h[s], p[a], x[a]: real",
    given="for all a: p[a] > 0, for all s: g[s] = h[s], sum(h[s], s) = sum(exp(log(p[a]) + x[a]), a)^N",
    show="sum(g[s], s) = sum(p[a]*exp(x[a]), a)^N",
    proof=[
        have("sum(g[s], s) = sum(h[s], s)", termwise()),
        have("sum(exp(log(p[a]) + x[a]), a) = sum(p[a]*exp(x[a]), a)", termwise()),
    ],
)
_SUM = "Sum(x[digit(s, i)], (i, 1, N))"
independence = Claim(
    "The records of a sample are independent",
    within=SAMPLES,
    let="x[a]: real",
    show=f"(for all s: P[s] > 0) and sum(P[s]*exp({_SUM}), s) = sum(p[a]*exp(x[a]), a)^N",
    proof=[
        _divisors.at(Z="Z", n="N"),
        each(
            "s",
            each("i in 1..N", _a_letter.at(Z="Z"), givens_at(a="digit(s, i)")),
            _tilted.at(p="p[digit(s, i)]", x="x[digit(s, i)]"),
        ),
        factorises.at(Z="Z", S="size_s", u="c -> log(p[c]) + x[c]"),
        _sums_agree.at(g=f"P[s]*exp({_SUM})", h="exp(Sum(log(p[digit(s, i)]) + x[digit(s, i)], (i, 1, N)))"),
    ],
    notation=NOTATION,
)

_young = Claim(
    "The conjugate of exp",
    given="f >= 0, m > 0, P >= 0",
    show="P*f*(x - c + log(m)) <= P*xlogx(f) - P*f + m*exp(-c)*(P*exp(x))",
    proof=have(
        "f*(x - c + log(m)) <= xlogx(f) - f + m*exp(-c)*exp(x)",
        cases("f = 0", ("f > 0", facts.exp_tangent.at(u="x - c + log(m) - log(f)"))),
    ),
)
_at_most_one = Claim(
    "The normalised moment", given="m > 0, M <= exp(c)", show="m*exp(-c)*M <= m and xlogx(m) = m*log(m)"
)
_one_output = Claim(
    "The variational bound at one output",
    let="s: index; P[s]: positive; f[s]: nonnegative; x[s]: real",
    where={
        "m": "sum(P[s]*f[s], s)",
        "mean": "sum(P[s]*(f[s]*x[s]), s)",
        "M": "sum(P[s]*exp(x[s]), s)",
        "h": "sum(P[s]*xlogx(f[s]), s)",
    },
    given="M <= exp(c)",
    show="mean <= h - xlogx(m) + c*m",
    proof=[
        "m >= 0",
        cases(
            (
                "m > 0",
                each("s", _young.at(P="P[s]", f="f[s]", x="x[s]", m="m")),
                have("mean + (log(m) - c)*m <= h - m + m*exp(-c)*M", termwise()),
                _at_most_one.at(m="m", M="M"),
            ),
            otherwise=[
                "m = 0",
                each("s", one_term("m"), "f[s] = 0", facts.xlogx_zero.at(u="f[s]")),
                have("mean = h", termwise()),
                facts.xlogx_zero.at(u="m"),
            ],
        ),
    ],
)
_swapped = Claim(
    "Adding up over the outputs",
    let="s: index; w: index; P[s]: distribution; f[s,w]: channel; g[s,w], h[s,w], H[w]: real",
    given="for all w: sum(P[s]*g[s,w], s) <= sum(P[s]*h[s,w], s) - H[w] + c*sum(P[s]*f[s,w], s)",
    show="sum(P[s]*sum(g[s,w], w), s) <= sum(P[s]*sum(h[s,w], w), s) - sum(H[w], w) + c",
    proof=[
        "sum(sum(P[s]*f[s,w], s), w) = 1",
        "sum(P[s]*sum(g[s,w], w), s) = sum(sum(P[s]*g[s,w], s), w)",
        "sum(P[s]*sum(h[s,w], w), s) = sum(sum(P[s]*h[s,w], s), w)",
        have(
            "sum(sum(P[s]*g[s,w], s), w)"
            " <= sum(sum(P[s]*h[s,w], s), w) - sum(H[w], w) + c*sum(sum(P[s]*f[s,w], s), w)",
            termwise(),
        ),
    ],
)
variational = Claim(
    "The variational bound of Donsker and Varadhan",
    let="s: index; w: index; P[s]: positive distribution; f[s,w]: channel; x[s,w]: real",
    given="for all w: sum(P[s]*exp(x[s,w]), s) <= exp(c)",
    show="sum(P[s]*sum(f[s,w]*x[s,w], w), s) <= I(P, f) + c",
    proof=[
        each("w", _one_output.at(f="f[s,w]", x="x[s,w]")),
        _swapped.at(g="f[s,w]*x[s,w]", h="xlogx(f[s,w])", H="xlogx(sum(P[s]*f[s,w], s))"),
    ],
    notation=NOTATION,
)

_power = Claim(
    "A power of a bound",
    given="N >= 1, 0 < G <= exp(c), M = G^N",
    show="M <= exp(N*c)",
    proof=["log(G) <= c", "N*log(G) <= N*c", "G^N = exp(N*log(G))"],
)
_mean_of_records = Claim(
    "The mean over the records",
    let="N: integer; l[i]: real",
    given="N >= 1",
    show="Sum(lam*(L - l[i]), (i, 1, N)) = lam*N*(L - Sum(l[i], (i, 1, N))/N)",
)
_scaled = Claim(
    "A common factor",
    let="s: index; w: index; P[s], f[s,w], g[s,w], x[s,w]: real",
    given="for all s, w: x[s,w] = c*g[s,w]",
    show="sum(P[s]*sum(f[s,w]*x[s,w], w), s) = c*sum(P[s]*sum(f[s,w]*g[s,w], w), s)",
    proof=[each("s", have("sum(f[s,w]*x[s,w], w) = c*sum(f[s,w]*g[s,w], w)", termwise())), termwise()],
)
_normalised = Claim(
    "The weights add up to 1",
    let="s: index; a: index; N: integer; P[s]: real; p[a]: distribution",
    given="sum(P[s]*exp(Sum(0, (i, 1, N))), s) = sum(p[a]*exp(0), a)^N, N >= 1",
    show="sum(P[s], s) = 1",
)
_solved = Claim(
    "Solving for the error",
    given="N >= 1, sigma > 0, lam = gen/sigma^2, lam*N*gen <= I + N*(lam^2*sigma^2/2)",
    show="abs(gen) <= sqrt(2*sigma^2/N*I)",
    proof=["N*gen^2 <= 2*sigma^2*I", "gen^2 <= 2*sigma^2/N*I"],
)

_GAP = "L[w] - Sum(loss[w, digit(s, i)], (i, 1, N))/N"  # (5) to (7)
_TILT = "Sum(lam*(L[w] - loss[w, digit(s, i)]), (i, 1, N))"
theorem_3 = Claim(
    "Theorem 3, for finite outputs",
    within=SAMPLES,
    let="w: index; f[s,w]: channel; loss[w,a]: real; sigma: positive",
    where={"L[w]": "sum(p[a]*loss[w,a], a)", "G": f"sum(P[s]*sum(f[s,w]*({_GAP}), w), s)"},
    given=["lam = G/sigma^2", "for all w: sum(p[a]*exp(lam*(L[w] - loss[w,a])), a) <= exp(lam^2*sigma^2/2)"],
    show={"(8)": "abs(G) <= sqrt(2*sigma^2/N*I(P, f))"},
    proof=[
        _divisors.at(Z="Z", n="N"),
        independence.at(x="0"),
        _normalised.at(P="P[s]"),
        each(
            "w",
            independence.at(x="lam*(L[w] - loss[w,a])"),
            library.positive_mean.at(i="a", w="p[a]", f="exp(lam*(L[w] - loss[w,a]))"),
            _power.at(
                M=f"sum(P[s]*exp({_TILT}), s)",
                G="sum(p[a]*exp(lam*(L[w] - loss[w,a])), a)",
                c="lam^2*sigma^2/2",
            ),
        ),
        variational.at(P="P[s]", x=_TILT, c="N*(lam^2*sigma^2/2)"),
        each("s, w", _mean_of_records.at(L="L[w]", l="loss[w, digit(s, i)]")),
        _scaled.at(P="P[s]", x=_TILT, g=_GAP, c="lam*N"),
        have("lam*N*G <= I(P, f) + N*(lam^2*sigma^2/2)"),
        _solved.at(gen="G", I="I(P, f)"),
    ],
    note="G is the expected generalization error. A σ-sub-Gaussian loss meets the last given at every λ, and "
    "the proof needs it at one. A letter of probability 0 is left out of the alphabet.",
    example={
        **{"N": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "sigma": "1/2", "lam": 1},
        "f": [[1, 0], ["1/2", "1/2"], ["1/2", "1/2"], [0, 1]],
    },
    notation={**NOTATION, "lam": r"\lambda", "loss": r"\ell(#1, #2)"},
)
