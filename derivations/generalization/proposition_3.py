"""Proposition 3 (Appendix G): keep only the cells that meet the simplex."""

from derivations.generalization import lemma_3, rounding
from derivations.generalization.cited import SIMPLEX, stirling
from derivations.generalization.claim_3 import claim_3
from derivations.generalization.covers import (
    DP,
    GDP,
    LEGEND,
    PARTS,
    Privacy,
    covered,
    log_of_power,
    mixture,
    uniform,
)
from derivations.generalization.premises import NOTATION, Derivation, admissible, domain, objective
from derivations.generalization.proposition_1 import EVERY_TYPE
from symbolic import Bound, Claim, Group, calc
from symbolic.catalog.generalization import printed
from symbolic.catalog.generalization.printed import SIMPLEX_CELLS, STIRLING, Y
from symbolic.content.proofs import Proof
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

PYRAMID = joined(mixture(), PARTS, SIMPLEX)

equation_61 = Claim(
    "(61)",
    within=joined(
        Setting().extended(let="K, M, T, t: integer", given="K >= 1, M >= 1, 1 <= T <= t"), SIMPLEX
    ),
    show={"(61)": f"log(M) <= {SIMPLEX_CELLS}"},
    proof=[lemma_3.count.at(t="T"), log_of_power.at(n="T + (K - 1)/2", t="t + (K - 1)/2", c="K!")],
    notation=NOTATION,
)


def _covered(label: str, bound: Bound, privacy: Privacy) -> Claim:
    return covered(label, bound, privacy, PYRAMID, SIMPLEX_CELLS, equation_61, "N/t*K")


# Each regime bounds the cost c of the distance and the log of t + (K - 1)/2, per axis, and uses (63).
with_stirling = Claim(
    "The cells, by Stirling's formula",
    let="K: integer",
    given="K >= 1, t >= 1, c + log(t + (K - 1)/2) <= b",
    show=f"K*c + {SIMPLEX_CELLS} <= K*(b - log(K) + 1) - {STIRLING}",
    proof=["K*(c + log(t + (K - 1)/2)) <= K*b", stirling],
)


def _one_cell(cost: str) -> Proof:
    return [
        rounding.log_increases.at(u="1 + (K - 1)/2", v="K"),
        with_stirling.at(t="1", c=cost, b=f"{cost} + log(K)"),
    ]


_rounded = Claim(
    "The cells, at t rounded up",
    let="K: integer",
    given="K >= 1, 1 <= x <= t <= x + 1",
    where={"rest": "K*(log(x + K/2) - log(K) + 1) - 1/2*log(2*pi*K)"},
    show=f"K*(x/t) + {SIMPLEX_CELLS} <= K + rest and K*(x/t)^2/2 + {SIMPLEX_CELLS} <= K/2 + rest",
    proof=[
        rounding.simplex,
        with_stirling.at(c="x/t", b="1 + log(x + K/2)"),
        with_stirling.at(c="(x/t)^2/2", b="1/2 + log(x + K/2)"),
    ],
)
in_y = Claim(
    "The logarithm of (29), in the t of (58)",
    given="K >= 1, N > 0, x > 0",
    show="log(1 + 2/sqrt(K)*x*N) = log(sqrt(K)*x*N + K/2) - log(K/2)",
    proof=calc(
        "log(1 + 2/sqrt(K)*x*N)", "= log((sqrt(K)*x*N + K/2)/(K/2))", "= log(sqrt(K)*x*N + K/2) - log(K/2)"
    ),
)


def _rounded_up(x: str) -> Proof:
    return [f"{x} > 1", _rounded.at(x=x, t=f"ceil({x})")]


# G3: any algorithm. Every type is a cell, and there are S_K(N + 1) of them.

_any = printed.proposition_3_any
equation_68 = Claim(
    "(68)",
    within=joined(admissible(_any), EVERY_TYPE),
    show={"(68)": f"D <= {objective(_any)}"},
    note="Step (a) of (68) is an inequality, though it is printed as an equality.",
    proof=[
        calc(
            "M",
            "= (t + (K - 1))!/(t - 1)!/K!",
            ("<= (t + (K - 1)/2)^K/K!", claim_3.at(M="K - 1")),
            label="(60)",
        ),
        calc(
            "D",
            ("<= log(M)", uniform.at(d="0")),
            (f"<= {SIMPLEX_CELLS}", log_of_power.at(n="t + (K - 1)/2", t="t + (K - 1)/2", c="K!")),
            label="(68)",
        ),
    ],
    notation=NOTATION,
)
equation_30 = Derivation(
    _any,
    {
        "value-1": [
            rounding.log_increases.at(u="N + 1 + (K - 1)/2", v="N + K"),
            with_stirling.at(t="N + 1", c="0", b="log(N + K)"),
        ]
    },
).conclude(
    1,
    EVERY_TYPE,
    equation_68,
    show="D <= K*log(1 + N/K) + K - 1/2*log(2*pi*K)",
    note="The algorithm must ignore the order of its samples (Assumption 2).",
)

proposition_3_any = Group("Proposition 3 (any algorithm)", [equation_68, equation_30])

# G1: DP.

equation_62 = _covered("(62)", printed.proposition_3_dp, DP)
_dp = Derivation(
    printed.proposition_3_dp,
    {"value-1": _one_cell("eps*N"), "value-2": _rounded_up("eps*N")},
)
equation_26 = _dp.conclude(
    1, joined(DP.at(), PYRAMID), equation_62, when="eps <= 1/N", show="D <= K*(1 + eps*N) - 1/2*log(2*pi*K)"
)
equation_27 = _dp.conclude(
    2,
    joined(DP.at(), PYRAMID),
    equation_62,
    when="1/N < eps <= 1",
    show="D <= K*log(1 + 2/K*eps*N) + K*log(e^2/2) - 1/2*log(2*pi*K)",
)

_ROUNDED = f"A cover needs an integer t. Rounding the paper's t up still gives the printed bound. {LEGEND}"
proposition_3_dp = Group(
    "Proposition 3 (DP)",
    [equation_61, equation_62, equation_26, equation_27, *_dp.regimes, equation_30],
    note=_ROUNDED,
)

# G2: GDP.

equation_65 = _covered("(65)", printed.proposition_3_gdp, GDP)
_gdp = Derivation(
    printed.proposition_3_gdp,
    {
        "value-1": _one_cell("K/2*mu^2*N^2"),
        "admissible-2": ["sqrt(K)*mu <= 1", f"0 < {Y} <= N"],
        "value-2": [_rounded_up(Y), in_y.at(x="mu")],
    },
)
equation_28 = _gdp.conclude(
    1,
    joined(GDP.at(), PYRAMID),
    equation_65,
    when="mu <= 1/(N*sqrt(K))",
    show="D <= K*(1 + K/2*mu^2*N^2) - 1/2*log(2*pi*K)",
)
equation_29 = _gdp.conclude(
    2,
    joined(GDP.at(), PYRAMID),
    equation_65,
    when="1/(N*sqrt(K)) < mu <= 1/sqrt(K)",
    show="D <= K*log(1 + 2/sqrt(K)*mu*N) + K*log(e^(3/2)/2) - 1/2*log(2*pi*K)",
)

proposition_3_gdp = Group(
    "Proposition 3 (GDP)", [equation_65, equation_28, equation_29, *_gdp.regimes, equation_30], note=_ROUNDED
)


def _scaled(label: str, bound: Bound, at_t: Bound, x: str, cost: str) -> Group:
    """The objective at t = alpha*x is at most that of `bound`, which at alpha = 1 is the printed bound."""
    t = f"alpha*{x}"
    step = Claim(
        label,
        within=domain(bound),
        let="alpha: positive",
        where={"t": t},
        given="t >= 1",
        show={label: f"{objective(at_t)} <= {objective(bound)}"},
        proof=[
            rounding.log_increases.at(u="t + (K - 1)/2", v="t + K/2"),
            with_stirling.at(c=cost, b=f"{cost} + log(t + K/2)"),
        ],
        notation=NOTATION,
    )
    return Group(label, [step, *bound.obligations().values()])


equation_64 = _scaled("(64)", printed.equation_64, printed.proposition_3_dp, "eps*N", "1/alpha")
equation_67 = _scaled("(67)", printed.equation_67, printed.proposition_3_gdp, Y, "1/(2*alpha^2)")
