"""Inequalities about sums and information measures. Each is proved for any size, through the kernel.

Name one in a proof, as in `information.gibbs.at(x="d", p="f[w,d]", q="prior[d]")`.
"""

from __future__ import annotations

from symbolic import facts
from symbolic.claims import Claim
from symbolic.content.proofs import calc, cases, each, have, one_term, termwise

__all__ = [
    "abs_of_sum",
    "cauchy_schwarz",
    "contraction",
    "data_processing",
    "dobrushin",
    "entropy_range",
    "gibbs",
    "gibbs_term",
    "jensen_exp",
    "jensen_log",
    "jensen_shannon_as_kl",
    "jensen_shannon_nonnegative",
    "log_sum",
    "mean_difference",
    "minkowski",
    "total_variation_range",
    "total_variation_triangle",
]

_PAIR = "x: index; p[x], q[x]: distribution"
_OUTPUTS = {"P[y]": "sum(p[x]*f[x,y], x)", "Q[y]": "sum(q[x]*f[x,y], x)"}
_VECTORS = "x: index; u[x], v[x]: real"

gibbs_term = Claim(
    "one term of Gibbs' inequality",
    id="information/gibbs-term",
    given="u >= 0, v >= 0, u = 0 or v > 0",
    show="xlogx(u) - xlogy(u, v) >= u - v",
    proof=cases("u = 0", ("u > 0", "v > 0", facts.log_tangent.at(u="v/u"))),
)

gibbs = Claim(
    "Gibbs' inequality",
    id="information/gibbs",
    let=_PAIR,
    given="for all x: p[x] = 0 or q[x] > 0",
    show="KL(p, q) >= 0",
    proof=[
        each("x", gibbs_term.at(u="p[x]", v="q[x]")),
        calc("KL(p, q)", (">= sum(p[x] - q[x], x)", termwise()), "= 0"),
    ],
)

entropy_range = Claim(
    "the range of entropy",
    id="information/entropy-range",
    let="x: index; p[x]: distribution",
    show="0 <= H(p) <= log(size_x)",
    proof=[
        each("x", one_term("sum(p[x], x)"), have("xlogx(p[x]) <= 0", cases("p[x] = 0", "p[x] > 0"))),
        have("H(p) >= 0", termwise()),
        "sum(1/size_x, x) = 1",
        gibbs.at(q="1/size_x"),
    ],
    notation={"size_x": r"|\mathcal{X}|"},
)

log_sum = Claim(
    "the log-sum inequality",
    id="information/log-sum",
    let="x: index; u[x]: nonnegative; v[x]: positive",
    where={"U": "sum(u[x], x)", "V": "sum(v[x], x)"},
    show="sum(xlogx(u[x]) - xlogy(u[x], v[x]), x) >= xlogx(U) - xlogy(U, V)",
    proof=cases(
        (
            "U > 0",
            calc(
                "sum(xlogx(u[x]) - xlogy(u[x], v[x]), x)",
                (
                    ">= sum(u[x]*log(U/V) + u[x] - v[x]*U/V, x)",
                    termwise(gibbs_term.at(u="u[x]", v="v[x]*U/V")),
                ),
                "= xlogx(U) - xlogy(U, V)",
            ),
        ),
        otherwise=[each("x", one_term("U"), "u[x] = 0"), "U = 0"],
    ),
)

jensen_exp = Claim(
    "Jensen's inequality for exp",
    id="information/jensen-exp",
    let="x: index; p[x]: distribution; u[x]: real",
    where={"m": "sum(p[x]*u[x], x)"},
    show="exp(m) <= sum(p[x]*exp(u[x]), x)",
    proof=calc(
        "exp(m)",
        "= sum(p[x]*exp(m)*(1 + u[x] - m), x)",
        ("<= sum(p[x]*exp(u[x]), x)", termwise(facts.exp_tangent.at(u="u[x] - m"))),
    ),
)

jensen_log = Claim(
    "Jensen's inequality for log",
    id="information/jensen-log",
    let="x: index; p[x]: distribution; u[x]: positive",
    show="sum(p[x]*log(u[x]), x) <= log(sum(p[x]*u[x], x))",
    proof=[jensen_exp.at(u="log(u[x])"), "exp(sum(p[x]*log(u[x]), x)) <= sum(p[x]*u[x], x)"],
)

total_variation_triangle = Claim(
    "the triangle inequality for total variation",
    id="information/total-variation-triangle",
    let="x: index; p[x], q[x], r[x]: real",
    show="TV(p, r) <= TV(p, q) + TV(q, r)",
    proof=termwise(),
)

total_variation_range = Claim(
    "the range of total variation",
    id="information/total-variation-range",
    let=_PAIR,
    show="0 <= TV(p, q) <= 1",
    proof=calc("TV(p, q)", ("<= sum(p[x] + q[x], x)/2", termwise()), "= 1"),
)

mean_difference = Claim(
    "the difference of two means",
    id="information/mean-difference",
    let=f"{_PAIR}; u[x]: real",
    given="for all x: a <= u[x] <= b",
    show="sum(p[x]*u[x], x) - sum(q[x]*u[x], x) <= (b - a)*TV(p, q)",
    proof=calc(
        "sum(p[x]*u[x], x) - sum(q[x]*u[x], x)",
        "= sum((p[x] - q[x])*(u[x] - (a + b)/2), x)",
        ("<= (b - a)*TV(p, q)", termwise()),
    ),
)

abs_of_sum = Claim(
    "the triangle inequality for sums",
    id="information/abs-of-sum",
    let="x: index; u[x]: real",
    show="abs(sum(u[x], x)) <= sum(abs(u[x]), x)",
    proof=[
        have("sum(u[x], x) <= sum(abs(u[x]), x)", termwise()),
        have("-sum(u[x], x) <= sum(abs(u[x]), x)", termwise()),
    ],
)

contraction = Claim(
    "the contraction of total variation",
    id="information/contraction",
    let=f"{_PAIR}; y: index; f[x,y], c[y]: real",
    given="for all x: sum(abs(f[x,y] - c[y]), y) <= r",
    where={**_OUTPUTS, "m[x,y]": "abs(f[x,y] - c[y])"},
    show="TV(P, Q) <= r*TV(p, q)",
    proof=[
        each(
            "y",
            calc(
                "abs(P[y] - Q[y])",
                "= abs(sum((p[x] - q[x])*(f[x,y] - c[y]), x))",
                (
                    "<= sum(abs((p[x] - q[x])*(f[x,y] - c[y])), x)",
                    abs_of_sum.at(u="(p[x] - q[x])*(f[x,y] - c[y])"),
                ),
                ("= sum(abs(p[x] - q[x])*m[x,y], x)", termwise()),
            ),
        ),
        calc(
            "TV(P, Q)",
            ("<= sum(sum(abs(p[x] - q[x])*m[x,y], x), y)/2", termwise()),
            "= sum(abs(p[x] - q[x])*sum(m[x,y], y), x)/2",
            ("<= r*TV(p, q)", termwise()),
        ),
    ],
)

data_processing = Claim(
    "the data-processing inequality for total variation",
    id="information/data-processing",
    let=f"{_PAIR}; y: index; f[x,y]: channel",
    where=_OUTPUTS,
    show="TV(P, Q) <= TV(p, q)",
    proof=[each("x", "sum(abs(f[x,y]), y) = 1"), contraction.at(c="0", r="1")],
)

_weighted = Claim(
    "a weighted sum of inequalities",
    id="information/weighted",
    let="x: index; u[x], h[x]: real",
    given="for all x: u[x]*(h[x] - r)*c <= u[x]*d",
    show="c*(sum(u[x]*h[x], x) - r*sum(u[x], x)) <= sum(u[x], x)*d",
    proof=termwise(),
)

_exchanged = Claim(
    "exchanging inputs and outputs",
    id="information/exchanged",
    let="x: index; y: index; p[x], q[x], f[x,y], s[y]: real",
    where={**_OUTPUTS, "h[x]": "sum(s[y]*f[x,y], y)"},
    show="sum(s[y]*(P[y] - Q[y]), y) = sum(p[x]*h[x], x) - sum(q[x]*h[x], x)",
)

_transport = Claim(
    "the gain from moving mass",
    id="information/transport",
    let="x: index; u[x], v[x]: nonnegative; h[x]: real",
    where={"t": "sum(u[x], x)", "gain": "sum(u[x]*h[x], x)", "loss": "sum(v[x]*h[x], x)"},
    given=["sum(v[x], x) = t", "for all x, z in 1..size_x: h[x] - h[z] <= r"],
    show="gain - loss <= r*t",
    proof=cases(
        (
            "t > 0",
            each("x", have("(h[x] - r)*sum(v[x], x) <= loss", termwise()), "u[x]*(h[x] - r)*t <= u[x]*loss"),
            have("t*(gain - r*t) <= t*loss", _weighted.at(c="t", d="loss")),
        ),
        otherwise=[
            each("x", one_term("t"), one_term("sum(v[x], x)"), "u[x] = 0 and v[x] = 0"),
            have("gain - loss = 0", termwise()),
            have("t = 0", termwise()),
        ],
    ),
)

_parts = Claim(
    "the positive and negative parts of a difference",
    id="information/parts",
    where={"u": "max(p - q, 0)", "v": "max(q - p, 0)"},
    show="u >= 0 and v >= 0 and u - v = p - q and u + v = abs(p - q)",
    proof=[
        facts.max_cases.at(u="p - q", v="0"),
        facts.max_cases.at(u="q - p", v="0"),
        facts.abs_cases.at(u="p - q"),
    ],
)

_oscillation = Claim(
    "the difference of two means, by the oscillation",
    id="information/oscillation",
    let=f"{_PAIR}; h[x]: real",
    where={"u[x]": "max(p[x] - q[x], 0)", "v[x]": "max(q[x] - p[x], 0)"},
    given="for all x, z in 1..size_x: h[x] - h[z] <= r",
    show="sum(p[x]*h[x], x) - sum(q[x]*h[x], x) <= r*TV(p, q)",
    proof=[
        each("x", _parts.at(p="p[x]", q="q[x]")),
        have("sum(u[x], x) - sum(v[x], x) = sum(p[x], x) - sum(q[x], x)", termwise()),
        have("sum(u[x], x) + sum(v[x], x) = 2*TV(p, q)", termwise()),
        have("sum(u[x]*h[x], x) - sum(v[x]*h[x], x) = sum(p[x]*h[x], x) - sum(q[x]*h[x], x)", termwise()),
        "sum(v[x], x) = sum(u[x], x) and sum(u[x], x) = TV(p, q)",
        _transport.at(u="u[x]", v="v[x]"),
    ],
)

_signed = Claim(
    "a signed difference of two outputs",
    id="information/signed-difference",
    let=f"{_PAIR}; y: index; f[x,y], s[y]: real",
    where={**_OUTPUTS, "h[x]": "sum(s[y]*f[x,y], y)"},
    given=["for all y: s[y] = 1 or s[y] = -1", "for all x, z in 1..size_x: TV(f[x], f[z]) <= r"],
    show="sum(s[y]*(P[y] - Q[y]), y) <= 2*r*TV(p, q)",
    proof=[
        each(
            "x, z in 1..size_x",
            have("h[x] - h[z] <= 2*TV(f[x], f[z])", termwise(facts.abs_cases.at(u="f[x,y] - f[z,y]"))),
            "h[x] - h[z] <= 2*r",
        ),
        _oscillation.at(h="h[x]", r="2*r"),
        have("sum(s[y]*(P[y] - Q[y]), y) = sum(p[x]*h[x], x) - sum(q[x]*h[x], x)", _exchanged),
    ],
)

_sign = Claim(
    "the sign of a number",
    id="information/sign",
    where={"s": "2*step(u) - 1"},
    show="(s = 1 or s = -1) and s*u = abs(u)",
    proof=[facts.step_cases, facts.abs_cases],
)

dobrushin = Claim(
    "Dobrushin's contraction",
    id="information/dobrushin",
    let=f"{_PAIR}; y: index; f[x,y]: real",
    where={**_OUTPUTS, "s[y]": "2*step(P[y] - Q[y]) - 1"},
    given="for all x, z in 1..size_x: TV(f[x], f[z]) <= r",
    show="TV(P, Q) <= r*TV(p, q)",
    proof=[
        each("y", _sign.at(u="P[y] - Q[y]")),
        have("2*TV(P, Q) = sum(s[y]*(P[y] - Q[y]), y)", termwise()),
        _signed.at(s="s[y]"),
    ],
)

cauchy_schwarz = Claim(
    "the Cauchy-Schwarz inequality",
    id="information/cauchy-schwarz",
    let=_VECTORS,
    show="sum(u[x]*v[x], x)^2 <= sum(u[x]^2, x)*sum(v[x]^2, x)",
)

minkowski = Claim(
    "Minkowski's inequality",
    id="information/minkowski",
    let=_VECTORS,
    where={"U": "sum(u[x]^2, x)", "V": "sum(v[x]^2, x)", "W": "sum(u[x]*v[x], x)"},
    show="sqrt(sum((u[x] + v[x])^2, x)) <= sqrt(U) + sqrt(V)",
    proof=[cauchy_schwarz, "W <= sqrt(U)*sqrt(V)", "sum((u[x] + v[x])^2, x) = U + 2*W + V"],
)

jensen_shannon_term = Claim(
    "one term of the Jensen-Shannon divergence",
    id="information/jensen-shannon-term",
    given="0 <= a <= 1, u >= 0, v >= 0",
    where={"m": "a*u + (1 - a)*v"},
    show="a*xlogx(u) + (1 - a)*xlogx(v) >= xlogx(m)",
    proof=cases(
        ("m > 0", gibbs_term.at(v="m"), gibbs_term.at(u="v", v="m")),
        otherwise=cases("a = 0", "a = 1", otherwise=["u = 0", "v = 0"]),
    ),
)

jensen_shannon_nonnegative = Claim(
    "the sign of the Jensen-Shannon divergence",
    id="information/jensen-shannon-nonnegative",
    let=_PAIR,
    given="0 <= a <= 1",
    show="skewJS(a, p, q) >= 0",
    proof=termwise(jensen_shannon_term.at(u="p[x]", v="q[x]")),
)

_mixture_term = Claim(
    "one term of the divergences from a mixture",
    id="information/mixture-term",
    given="0 < a < 1, u >= 0, v >= 0",
    where={"m": "a*u + (1 - a)*v"},
    show="xlogx(m) = a*xlogy(u, m) + (1 - a)*xlogy(v, m)",
    proof=cases("m > 0", otherwise=["u = 0", "v = 0"]),
)

jensen_shannon_as_kl = Claim(
    "the Jensen-Shannon divergence as a mean of divergences",
    id="information/jensen-shannon-as-kl",
    let=_PAIR,
    given="0 < a < 1",
    where={"m[x]": "a*p[x] + (1 - a)*q[x]"},
    show="skewJS(a, p, q) = a*KL(p, m) + (1 - a)*KL(q, m)",
    proof=[each("x", _mixture_term.at(u="p[x]", v="q[x]")), termwise()],
)

MATCHED = (gibbs, cauchy_schwarz, jensen_log, jensen_exp, log_sum, abs_of_sum, minkowski, entropy_range)
"""Those that search instantiates by itself, wherever the terms of their sums match those of a goal."""
