"""What it costs, per axis, to take an integer t in place of the real optimum x or y."""

from symbolic import Claim, calc, cases, have

log_increases = Claim("log increases", given="0 < u <= v", show="log(u) <= log(v)")

log_of_count = Claim(
    "The logarithm of a power",
    given="M > 0, t > 0, M <= t^K",
    show="log(M) <= K*log(t)",
    proof=log_increases.at(u="M", v="t^K"),
)

chord = Claim("exp lies below its chord", given="0 <= r <= 1", show="exp(r) <= 1 + (e - 1)*r")

up = Claim(
    "Rounding t up",
    given="0 < x <= t <= x + 1",
    show="x/t + log(t) <= log(1 + e*x)",
    note="At t = 1 this is the paper's x < log(1 + ex), which needs x > 0.",
    proof=[
        calc("t*exp(x/t)", ("<= t*(1 + (e - 1)*(x/t))", chord.at(r="x/t")), "<= 1 + e*x"),
        calc(
            "x/t + log(t)",
            "= log(t*exp(x/t))",
            ("<= log(1 + e*x)", log_increases.at(u="t*exp(x/t)", v="1 + e*x")),
        ),
    ],
)

_near_one = Claim("exp near 1", given="0 <= s <= 1/2", show="exp(s) <= 1 + s + 2/3*s^2")

down = Claim(
    "Rounding t down",
    given="2 <= t <= x <= t + 1",
    where={"s": "x/t - 1"},
    show="x/t + log(t) <= log(1 + e*x)",
    proof=[
        "t*s^2 <= 1/2",
        calc("t*e*exp(s)", ("<= t*e*(1 + s + 2/3*s^2)", _near_one), "<= e/3 + e*x", "<= 1 + e*x"),
        calc(
            "x/t + log(t)",
            "= log(t*e*exp(s))",
            ("<= log(1 + e*x)", log_increases.at(u="t*e*exp(s)", v="1 + e*x")),
        ),
    ],
)

capped = Claim(
    "Rounding t up, or down to a limit",
    given="0 < x <= top, top >= 2",
    where={"t": "min(ceil(x), floor(top))"},
    show="x/t + log(t) <= log(1 + e*x)",
    proof=cases(("ceil(x) <= floor(top)", "t = ceil(x)", up), otherwise=["t = floor(top)", down]),
)

_below_log = Claim("A parabola below log", given="1 <= r <= 2", show="(r + 1)^2/8 <= 1/2 + log(r)")

middle = Claim(
    "Rounding t down, with the middle term",
    where={"t": "max(1, floor(y))"},
    given="y > 0, 0 <= a <= y, a <= (y/t + 1)/2",
    show="a^2/2 + log(t) <= 1/2*log(1 + e*y^2)",
    proof=cases(
        ("y < 1", "t = 1", "a^2 <= y^2", up.at(x="y^2", t="1")),
        otherwise=[
            "1 <= t <= y <= 2*t",
            calc(
                "a^2/2 + log(t)",
                "<= (y/t + 1)^2/8 + log(t)",
                ("<= 1/2 + log(y/t) + log(t)", _below_log.at(r="y/t")),
                "= 1/2*log(e*y^2)",
                "<= 1/2*log(1 + e*y^2)",
                label="(59)",
            ),
        ],
    ),
)

simplex = Claim(
    "Rounding t up, on the simplex",
    given="K >= 1, 1 <= x <= t <= x + 1",
    show="log(t + (K - 1)/2) <= log(x + K/2) + (1 - (x/t)^2)/2 <= log(x + K/2) + 1 - x/t",
    proof=[
        calc(
            "log(t + (K - 1)/2) - log(x + K/2)",
            "= log((t + (K - 1)/2)/(x + K/2))",
            "<= (t - x - 1/2)/(x + K/2)",
            (
                "<= (1 - (x/t)^2)/2",
                cases(
                    "t - x <= 1/2",
                    otherwise=have("(t - x - 1/2)/(x + K/2) <= (t - x - 1/2)/(x + 1/2) <= (1 - (x/t)^2)/2"),
                ),
            ),
        ),
    ],
)
