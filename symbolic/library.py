"""Lemmas for everyone's use. Search applies many by itself, and a proof can name any.

Each is proved through the kernel on first use, from the facts and the lemmas before it. The
exceptions are those in `CITED`, which every result that needs one lists.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from symbolic import facts
from symbolic.claims import Claim
from symbolic.content.claims import smaller
from symbolic.content.proofs import calc, cases, each, givens_at, have, induct, one_term, termwise

__all__ = [
    "abs_bounds",
    "am_gm",
    "bernoulli",
    "bernoulli_reversed",
    "binomial_theorem",
    "digamma_bounds",
    "exp_below",
    "geometric_sum",
    "hoeffding_lemma",
    "log_above",
    "positive_mean",
    "product_as_sum",
    "product_at_most",
    "stirling_formula",
    "sum_first",
    "sum_of_means",
    "sum_triangle",
    "young",
]

_PLACES: dict[Claim, int] = {}
_RANGE = "a, b: integer; f[i]: real"


def _lemma(name: str, given: str, show: str, **more: Any) -> Claim:
    claim = Claim(name, given=given, show=show, id=f"library/{name}", **more)
    _PLACES[claim] = len(_PLACES)
    return claim


def place(claim: Claim) -> int | None:
    """Where a claim stands in the library, if it does."""
    return _PLACES.get(claim)


abs_of_nonnegative = _lemma("abs-of-nonnegative", "u >= 0", "abs(u) = u")
abs_of_nonpositive = _lemma("abs-of-nonpositive", "u <= 0", "abs(u) = -u")
abs_of_negated = _lemma("abs-of-negated", "", "abs(-u) = abs(u)")
abs_bounds = _lemma("abs-bounds", "", "abs(u) >= u and abs(u) >= -u")
root_of_square = _lemma("root-of-square", "", "sqrt(u^2) = abs(u)")
log_above = _lemma(
    "log-above",
    "u > 0",
    "log(u) >= 1 - 1/u and (u = 1 or log(u) > 1 - 1/u)",
    proof=facts.log_tangent.at(u="1/u"),
)
exp_below = _lemma(
    "exp-below",
    "",
    "exp(u)*(1 - u) <= 1 and (u = 0 or exp(u)*(1 - u) < 1)",
    proof=facts.exp_tangent.at(u="-u"),
)
nonnegative_by_exp = _lemma("nonnegative-by-exp", "exp(u) >= 1", "u >= 0")
positive_by_exp = _lemma("positive-by-exp", "exp(u) > 1", "u > 0")
BY_LOGS = {
    op: _lemma(f"{name}-by-logs", f"u > 0, v > 0, log(u) {op} log(v)", f"u {op} v")
    for op, name in ((">=", "at-least"), (">", "above"), ("=", "equal"))
}
sin_sign = _lemma(
    "sin-sign",
    "",
    "(u <= 0 or u >= pi or sin(u) > 0) and (u >= 0 or u <= -pi or sin(u) < 0)",
    proof=cases(
        ("0 < u < pi", facts.sin_positive),
        ("-pi < u < 0", facts.sin_positive.at(u="-u")),
        otherwise=(),
    ),
)
cos_sign = _lemma(
    "cos-sign",
    "",
    "(u <= -pi/2 or u >= pi/2 or cos(u) > 0) and (u <= pi/2 or u >= 3*pi/2 or cos(u) < 0)",
    proof=sin_sign.at(u="pi/2 - u"),
)
sin_ends = _lemma(
    "sin-ends", "", "(u != 0 or sin(u) = 0) and (u != pi or sin(u) = 0) and (u != -pi or sin(u) = 0)"
)
cos_ends = _lemma("cos-ends", "", "(u != pi/2 or cos(u) = 0) and (u != -pi/2 or cos(u) = 0)")
atan_range = _lemma("atan-range", "", "-pi/2 < atan(u) < pi/2", proof=facts.atan_inverse)
of_atan = _lemma(
    "of-atan",
    "",
    "sin(atan(u)) = u/sqrt(1 + u^2) and cos(atan(u)) = 1/sqrt(1 + u^2)",
    proof=[facts.atan_inverse, cos_sign.at(u="atan(u)")],
)
of_asin = _lemma(
    "of-asin",
    "-1 <= u <= 1",
    "sin(asin(u)) = u and cos(asin(u)) = sqrt(1 - u^2)",
    proof=[facts.asin_inverse, cos_sign.at(u="asin(u)"), cos_ends.at(u="asin(u)")],
)
_pi_over_4 = _lemma(
    "angle-pi-over-4",
    "",
    "sin(pi/4) = sqrt(2)/2 and cos(pi/4) = sqrt(2)/2",
    proof=[facts.sin_cos_sum.at(u="pi/4", v="pi/4"), "sin(pi/4) > 0", "cos(pi/4) > 0"],
)
_pi_over_6 = _lemma(
    "angle-pi-over-6",
    "",
    "sin(pi/6) = 1/2 and cos(pi/6) = sqrt(3)/2",
    proof=[facts.sin_cos_sum.at(u="pi/6", v="pi/3"), "sin(pi/6) > 0", "cos(pi/6) > 0"],
)
SPECIAL_ANGLES = {Fraction(1, 4): _pi_over_4, Fraction(1, 6): _pi_over_6}
power_of_negative = _lemma(
    "power-of-negative",
    "u < 0, n >= 0",
    "u^n = (-u)^n or u^n = -(-u)^n",
    let="n: integer",
    proof=induct("n", cases("n = 0", otherwise=smaller(n="n - 1"))),
)
sum_first = _lemma(
    "sum-first",
    "a <= b",
    "Sum(f[i], (i, a, b)) = f[a] + Sum(f[i], (i, a + 1, b))",
    let=_RANGE,
    proof=facts.sum_split.at(c="a"),
)
geometric_sum = _lemma(
    "geometric-sum",
    "a <= b + 1, r != 1, for all i in a..b: f[i + 1] = r*f[i]",
    "Sum(f[i], (i, a, b)) = (f[a] - f[b + 1])/(1 - r)",
    let=_RANGE,
    proof=induct("b - a + 1", cases("a = b + 1", ("a <= b", smaller(b="b - 1"), givens_at("b")))),
)
telescoping = _lemma(
    "telescoping",
    "a <= b + 1, for all i in a..b: f[i] >= g[i + 1] - g[i]",
    "Sum(f[i], (i, a, b)) >= g[b + 1] - g[a]",
    let="a, b: integer; f[i], g[i]: real",
    proof=induct("b - a + 1", cases("a = b + 1", ("a <= b", smaller(b="b - 1"), givens_at("b")))),
)
sum_triangle = _lemma(
    "sum-triangle",
    "",
    "Sum(Sum(f[i, j], (j, a - c, i - c)), (i, a, b)) = columns",
    let="a, b, c: integer; f[i, j]: real",
    where={"column(j, m)": "Sum(f[i, j], (i, j + c, m))", "columns": "Sum(column(j, b), (j, a - c, b - c))"},
    proof=induct(
        "b - a + 1",
        cases(
            "b < a",
            otherwise=[
                smaller(b="b - 1"),
                have(
                    "columns = Sum(column(j, b - 1) + f[b, j], (j, a - c, b - c))",
                    termwise(),
                ),
            ],
        ),
    ),
)
_two_means = _lemma(
    "two-geometric-means",
    "u >= 0, v >= 0, x >= 0, y >= 0, w^2 <= u*v, z^2 <= x*y",
    "(w + z)^2 <= (u + x)*(v + y)",
    proof=["(w*z)^2 <= (u*y)*(v*x)", "(2*w*z)^2 <= (u*y + v*x)^2", "2*w*z <= u*y + v*x"],
)
sum_of_means = _lemma(
    "sum-of-geometric-means",
    "for all i in a..b: f[i] >= 0, for all i in a..b: g[i] >= 0, for all i in a..b: h[i]^2 <= f[i]*g[i]",
    "H(b)^2 <= F(b)*G(b)",
    let="a, b: integer; f[i], g[i], h[i]: real",
    where={f"{name.upper()}(m)": f"Sum({name}[i], (i, a, m))" for name in "fgh"},
    proof=induct(
        "b - a + 1",
        cases(
            "b < a",
            otherwise=[
                smaller(b="b - 1"),
                _two_means.at(u="F(b - 1)", v="G(b - 1)", w="H(b - 1)", x="f[b]", y="g[b]", z="h[b]"),
            ],
        ),
    ),
)
product_at_most = _lemma(
    "product-at-most",
    "for all i in a..b: f[i] >= 0, for all i in a..b: f[i] <= g[i]",
    "0 <= Product(f[i], (i, a, b)) <= Product(g[i], (i, a, b))",
    let="a, b: integer; f[i], g[i]: real",
    proof=induct("b - a + 1", cases("b < a", ("b >= a", smaller(b="b - 1")))),
)
product_as_sum = _lemma(
    "product-as-sum",
    "for all i in a..b: f[i] > 0",
    "Product(f[i], (i, a, b)) = exp(Sum(log(f[i]), (i, a, b)))",
    let=_RANGE,
    proof=induct("b - a + 1", cases("b < a", ("b >= a", smaller(b="b - 1")))),
)
positive_mean = _lemma(
    "positive-mean",
    "sum(w[i], i) = 1",
    "sum(w[i]*f[i], i) > 0",
    let="i: index; w[i]: nonnegative; f[i]: positive",
    proof=cases(
        "sum(w[i]*f[i], i) > 0",
        otherwise=[
            each("i", have("w[i] <= 0", one_term("sum(w[i]*f[i], i)"))),
            have("sum(w[i], i) <= 0", termwise()),
        ],
    ),
)
_loggamma_tangent = _lemma(
    "loggamma-tangent", "u > 0, v > 0", "loggamma(v) >= loggamma(u) + digamma(u)*(v - u)"
)
digamma_bounds = _lemma(
    "digamma-bounds",
    "u > 0",
    "log(u) - 1/u <= digamma(u) <= log(u)",
    proof=[_loggamma_tangent.at(v="u + 1"), _loggamma_tangent.at(u="u + 1", v="u")],
)
stirling_formula = _lemma(
    "stirling-formula",
    "u >= 1",
    "-1/u <= loggamma(u) - ((u - 1/2)*log(u) - u + log(2*pi)/2) <= 1/u",
    cited="Stirling's formula with a crude remainder; DLMF 5.11.1 and 5.11(ii)",
)

ESTIMATES: dict[str, tuple[Claim, ...]] = {
    "exp": (facts.exp_tangent, exp_below),
    "log": (facts.log_tangent, log_above),
    "sin": (sin_sign, sin_ends),
    "cos": (cos_sign, cos_ends),
    "atan": (atan_range,),
    "digamma": (digamma_bounds,),
    "^": (facts.power_nonnegative,),
}
"""What Z3 is told of each application of a function."""

bernoulli = _lemma("bernoulli", "u > 0, v >= 1 or v <= 0", "u^v >= 1 + v*(u - 1)")
bernoulli_reversed = _lemma("bernoulli-reversed", "u > 0, 0 <= v <= 1", "u^v <= 1 + v*(u - 1)")
power_above_tangent = _lemma(
    "power-above-tangent",
    "u > 0, v > 0, r >= 1 or r <= 0",
    "u^r >= v^r*(1 + r*(u/v - 1))",
    proof=bernoulli.at(u="u/v", v="r"),
)
power_below_tangent = _lemma(
    "power-below-tangent",
    "u > 0, v > 0, 0 <= r <= 1",
    "u^r <= v^r*(1 + r*(u/v - 1))",
    proof=bernoulli_reversed.at(u="u/v", v="r"),
)
BOUNDS: dict[str, tuple[Claim, ...]] = {
    "^": (bernoulli, bernoulli_reversed),
    "exp": (
        _lemma("exp-above-line", "", "exp(u) >= 1 + u"),
        _lemma("exp-above-quadratic", "u >= 0", "exp(u) >= 1 + u + u^2/2"),
        _lemma("exp-below-quadratic", "u <= 0", "exp(u) <= 1 + u + u^2/2"),
        _lemma("exp-below-wide-quadratic", "u <= 1", "exp(u) <= 1 + u + u^2"),
        _lemma("exp-above-cubic", "", "exp(u) >= 1 + u + u^2/2 + u^3/6"),
        _lemma("exp-below-pade", "0 <= u < 2", "exp(u) <= (2 + u)/(2 - u)"),
    ),
    "log": (
        _lemma("log-below-line", "u > 0", "log(u) <= u - 1"),
        _lemma("log-above-inverse", "u > 0", "log(u) >= 1 - 1/u"),
        _lemma("log-above-pade", "u >= 1", "log(u) >= 2*(u - 1)/(u + 1)"),
        _lemma("log-below-pade", "0 < u <= 1", "log(u) <= 2*(u - 1)/(u + 1)"),
    ),
    "sin": (
        _lemma("sin-below-one", "", "sin(u) <= 1"),
        _lemma("sin-above-minus-one", "", "sin(u) >= -1"),
        _lemma("sin-below-line", "u >= 0", "sin(u) <= u"),
        _lemma("sin-above-cubic", "u >= 0", "sin(u) >= u - u^3/6"),
    ),
    "cos": (
        _lemma("cos-below-one", "", "cos(u) <= 1"),
        _lemma("cos-above-minus-one", "", "cos(u) >= -1"),
        _lemma("cos-above-quadratic", "", "cos(u) >= 1 - u^2/2"),
        _lemma("cos-below-quartic", "", "cos(u) <= 1 - u^2/2 + u^4/24"),
    ),
    "digamma": (
        _lemma("digamma-below", "u > 0", "digamma(u) <= log(u) - 1/(2*u)"),
        _lemma("digamma-above", "u > 1/2", "digamma(u) >= log(u - 1/2)"),
    ),
    "loggamma": (
        _lemma("stirling-below", "u > 1", "loggamma(u) >= (u - 1/2)*log(u - 1) - u + 1 + log(2*pi)/2"),
        _lemma(
            "stirling-above",
            "u > 1",
            "loggamma(u) <= (u - 1/2)*log(u - 1) - u + 1 + log(2*pi)/2 + 1/(12*(u - 1))",
        ),
    ),
}
"""Bounds on an application of a function, which search tries in its place: each is the right side."""

am_gm = _lemma("am-gm", "u > 0, v > 0, 0 <= t <= 1", "u^t*v^(1 - t) <= t*u + (1 - t)*v")
young = _lemma("young", "u >= 0, v >= 0, p > 1, q > 1, 1/p + 1/q = 1", "u*v <= u^p/p + v^q/q")

exp_above_tangent = _lemma(
    "exp-above-tangent", "", "exp(u) >= exp(v)*(1 + u - v)", proof=facts.exp_tangent.at(u="u - v")
)
log_below_tangent = _lemma(
    "log-below-tangent", "u > 0, v > 0", "log(u) <= log(v) + (u - v)/v", proof=facts.log_tangent.at(u="u/v")
)
exp_markov = _lemma(
    "exp-markov",
    "s = 0 or (s = 1 and u >= v)",
    "s*exp(v) <= exp(u)",
    proof=cases("s = 0", otherwise=["s = 1", "u >= v"]),
)
exp_markov_both_ways = _lemma(
    "exp-markov-both-ways",
    "t > 0, s = 0 or (s = 1 and abs(u) >= v)",
    "s*exp(t*v) <= exp(t*u) + exp(-t*u)",
    proof=cases(("u >= 0", exp_markov.at(u="t*u", v="t*v")), otherwise=exp_markov.at(u="-t*u", v="t*v")),
)
exp_chord = _lemma(
    "exp-chord",
    "a <= u <= b",
    "(b - a)*exp(t*u) <= (b - u)*exp(t*a) + (u - a)*exp(t*b)",
    proof=[
        have("(b - u)*exp(t*a) >= (b - u)*exp(t*u)*(1 + t*a - t*u)", exp_above_tangent.at(u="t*a", v="t*u")),
        have("(u - a)*exp(t*b) >= (u - a)*exp(t*u)*(1 + t*b - t*u)", exp_above_tangent.at(u="t*b", v="t*u")),
    ],
)
bennett = _lemma("bennett", "u <= 1, t >= 0", "exp(t*u) <= 1 + t*u + u^2*(exp(t) - 1 - t)")
_coin = _lemma("hoeffding-coin", "0 <= q <= 1, u > 0", "log(1 - q + q*u) <= q*log(u) + log(u)^2/8")
_two_points = _lemma(
    "hoeffding-two-points",
    "a < b, a <= m <= b",
    "(b - m)*exp(t*a) + (m - a)*exp(t*b) <= (b - a)*exp(t*m + t^2*(b - a)^2/8)",
    where={"q": "(m - a)/(b - a)", "h": "t*(b - a)", "coin": "1 - q + q*exp(h)", "bound": "q*h + h^2/8"},
    proof=have(
        "coin <= exp(bound)", _coin.at(q="q", u="exp(h)"), facts.exp_order.at(u="bound", v="log(coin)")
    ),
)
hoeffding_lemma = _lemma(
    "hoeffding-lemma",
    "sum(w[i], i) = 1, for all i: a <= f[i] <= b",
    "M <= exp(t*m + t^2*(b - a)^2/8)",
    let="i: index; w[i]: nonnegative; f[i]: real",
    where={"m": "sum(w[i]*f[i], i)", "M": "sum(w[i]*exp(t*f[i]), i)"},
    proof=[
        have("a <= m", termwise()),
        have("m <= b", termwise()),
        cases(
            (
                "a < b",
                have("(b - a)*M <= (b - m)*exp(t*a) + (m - a)*exp(t*b)", termwise(exp_chord.at(u="f[i]"))),
                _two_points.at(m="m"),
            ),
            otherwise=["a = b", "m = a", have("M = exp(t*a)", termwise("f[i] = a"))],
        ),
    ],
)
_TAIL: dict[str, Any] = {
    "let": "i: index; w[i], s[i]: nonnegative; f[i]: real",
    "where": {"m": "sum(w[i]*f[i], i)", "V": "sum(w[i]*(f[i] - m)^2, i)", "P": "sum(w[i]*s[i], i)"},
}
_EVENT = "sum(w[i], i) = 1, for all i: s[i] <= 1, for all i: s[i]*(f[i] - c) >= 0"
"""s is the indicator of an event on which f is at least c."""
_square_markov = _lemma("square-markov", "0 <= s <= 1, s*u >= 0, v >= 0", "s*v^2 <= (u + v)^2")
_shifted_square = _lemma(
    "shifted-square",
    f"{_EVENT}, v >= 0",
    "P*v^2 <= V + (m - c + v)^2",
    proof=have("P*v^2 <= sum(w[i]*(f[i] - c + v)^2, i)", termwise(_square_markov.at(s="s[i]", u="f[i] - c"))),
    **_TAIL,
)
cantelli = _lemma(
    "cantelli",
    f"{_EVENT}, c > m",
    "V >= 0 and P*(V + (c - m)^2) <= V",
    proof=[have("V >= 0", termwise()), _shifted_square.at(v="c - m + V/(c - m)")],
    **_TAIL,
)
_exp_tail = _lemma(
    "exp-tail",
    "0 <= s <= 1, s*u >= 0, t >= 0",
    "s <= exp(t*u)",
    proof=cases("s = 0", otherwise=["t*u >= 0", "exp(t*u) >= 1"]),
)
_chernoff = _lemma(
    "chernoff-for-bounded-terms",
    f"{_EVENT}, t >= 0, for all i: a <= f[i] <= b",
    "P <= exp(t*(m - c) + t^2*(b - a)^2/8)",
    proof=[
        have("P*exp(t*c) <= sum(w[i]*exp(t*f[i]), i)", termwise(_exp_tail.at(s="s[i]", u="f[i] - c"))),
        hoeffding_lemma.at(),
    ],
    **_TAIL,
)
hoeffding_tail = _lemma(
    "hoeffding-tail",
    f"{_EVENT}, c >= m, a < b, for all i: a <= f[i] <= b",
    "P <= exp(-2*(c - m)^2/(b - a)^2)",
    proof=_chernoff.at(t="4*(c - m)/(b - a)^2"),
    **_TAIL,
)

binomial_theorem = _lemma(
    "binomial-theorem",
    "u > 0, n >= 0",
    "B(n, 0, n) = (1 + u)^n",
    let="n: integer",
    where={
        "B(m, a, b)": "Sum(binomial(m, i)*u^i, (i, a, b))",
        "lagged": "Sum(binomial(n - 1, i - 1)*u^i, (i, 1, n - 1))",
    },
    proof=induct(
        "n",
        cases(
            "n = 0",
            "n = 1",
            otherwise=calc(
                "B(n, 0, n)",
                "= 1 + u^n + B(n, 1, n - 1)",
                ("= 1 + u^n + B(n - 1, 1, n - 1) + lagged", termwise()),
                (
                    "= 1 + u^n + B(n - 1, 1, n - 1) + u*B(n - 1, 0, n - 2)",
                    facts.sum_shift.at(f="binomial(n - 1, i - 1)*u^i", a="1", b="n - 1", c="1"),
                ),
                "= (1 + u)*B(n - 1, 0, n - 1)",
                ("= (1 + u)^n", smaller(n="n - 1")),
            ),
        ),
    ),
)
POWER_SUMS = {
    degree: _lemma(
        f"sum-of-{name}",
        "a <= b + 1",
        f"Sum(i^{degree}, (i, a, b)) = F(b) - F(a - 1)",
        let="a, b: integer",
        where={"F(n)": closed},
    )
    for degree, name, closed in ((1, "integers", "n*(n + 1)/2"), (2, "squares", "n*(n + 1)*(2*n + 1)/6"))
}

LEMMAS = tuple(_PLACES)
SIZE = len(LEMMAS)
CITED = tuple(claim for claim in LEMMAS if claim.cited)
