"""The bounds as the paper prints them, in nats. K is |Z| - 1, and Z is |Z|.

A cover cuts each axis into t parts, so t is an integer. Each regime names the t that attains it.
"""

from __future__ import annotations

from typing import Any

from symbolic.bounds import Bound, Regime

PAPER = "generalization"
TITLE = "Upper Bounds on the Generalization Error of Private Algorithms for Discrete Data"
NOTATION = {
    "K": r"|\mathcal{Z}|-1",
    "Z": r"|\mathcal{Z}|",
    "eps": r"\epsilon",
    "D": r"D_{\mathrm{KL}}(P_{W|S=s}\,\|\,Q_W)",
    "I": r"I(S;W)",
    "gen": r"\bigl|\mathbb{E}_{P_{W,S}}[\operatorname{gen}(W,S)]\bigr|",
    "gen_S": r"\bigl|\mathbb{E}_{P_{W|S}}[\operatorname{gen}(W,S)]\bigr|",
    "gap": r"\mathrm{gap}",
}
UNORDERED = "The algorithm ignores the order of its samples"
_DP = f"{UNORDERED} and is ε-DP."
_GDP = f"{UNORDERED} and is μ-GDP."
_SUB_GAUSSIAN = "The loss is σ-sub-Gaussian"

_ANY = {"let": "K, N: integer", "given": "K >= 1, N >= 1"}
_EPS = {"let": "K, N: integer; eps: real", "given": "K >= 1, N >= 1, eps > 0"}
_MU = {"let": "K, N: integer; mu: real", "given": "K >= 1, N >= 1, mu > 0"}
_PARTS = "t: integer, 1 <= t <= N"
_EVERY_TYPE = "t: integer, t = N + 1"
STIRLING = "1/2*log(2*pi*K)"
SIMPLEX_CELLS = "K*log(t + (K - 1)/2) - log(K!)"
Y = "sqrt(K)*mu*N"  # (58), the best real t for GDP


def entry(key: str, name: str, *shared: dict[str, str], **fields: Any) -> Bound:
    for more in shared:
        fields |= more
    return Bound(name, id=f"{PAPER}/{key}", notation=NOTATION, **fields)


# Proposition 1, and (30): every type is its own cell.

proposition_1 = entry(
    "proposition-1", "Proposition 1", _ANY, on="D", note=f"{UNORDERED}.",
    objective="log(binomial(t + K - 1, K))", over=_EVERY_TYPE,
    regimes=[Regime(label="(20)", gives="K*log(N + 1)", t="N + 1")],
)  # fmt: skip
proposition_3_any = entry(
    "proposition-3-any", "Proposition 3 (any algorithm)", _ANY, on="D", note=f"{UNORDERED}.",
    objective=SIMPLEX_CELLS, over=_EVERY_TYPE,  # (68)
    regimes=[Regime(label="(30)", gives=f"K*log(1 + N/K) + K - {STIRLING}", t="N + 1")],
)  # fmt: skip

# Proposition 2: cover the cube [0, N]^K.

_53 = "N/t*K*eps + K*log(t)"
_24 = "K*log(1 + e*eps*N)"
_25 = "1/2*K*log(1 + e*K*mu^2*N^2)"
proposition_2_dp = entry(
    "proposition-2-dp", "Proposition 2 (DP)", _EPS, on="D", note=_DP, objective=_53, over=_PARTS,
    regimes=[
        Regime("eps <= 1/N", label="(56)", gives="K*eps*N", t="1"),
        Regime("1/N < eps <= 1", label="(24)", gives=_24, t="ceil(eps*N)"),
        Regime("eps > 1", by=proposition_1),
    ],
)  # fmt: skip
equation_24 = entry(
    "equation-24", "(24)", on="D", note=_DP, let=_EPS["let"], given=f"{_EPS['given']}, eps <= 1",
    objective=_53, over=_PARTS,
    regimes=[Regime("eps <= 1", label="(24)", gives=_24, t="ceil(eps*N)")],
)  # fmt: skip
proposition_2_gdp = entry(
    "proposition-2-gdp", "Proposition 2 (GDP)", _MU, on="D",
    note=f"{_GDP} The bound holds, but at some levels no integer t in (57) attains it.",
    objective="1/2*(N^2/t^2)*K^2*mu^2 + K*log(t)", over=_PARTS,  # (57)
    regimes=[
        Regime(
            "mu <= 1/sqrt(K)", label="(25)", gives=_25,
            t=(f"max(1, floor({Y}))", f"ceil({Y})"), expect="refuted",
        ),
        Regime("mu > 1/sqrt(K)", by=proposition_1),
    ],
)  # fmt: skip
proposition_2_gdp_repaired = entry(
    "proposition-2-gdp-repaired", "Proposition 2 (GDP), repaired", _MU, on="D",
    note=f"{_GDP} The distance within a cell is the middle term of (52).",
    objective="1/2*(N/(2*t) + 1/2)^2*K^2*mu^2 + K*log(t)", over=_PARTS,
    regimes=[
        Regime("mu <= 1/sqrt(K)", label="(25)", gives=_25, t=f"max(1, floor({Y}))"),
        Regime("mu > 1/sqrt(K)", by=proposition_1),
    ],
)  # fmt: skip

# Proposition 3: keep only the cells that meet the simplex.

_27 = f"K*log(1 + 2/K*eps*N) + K*log(e^2/2) - {STIRLING}"
_29 = f"K*log(1 + 2/sqrt(K)*mu*N) + K*log(e^(3/2)/2) - {STIRLING}"
proposition_3_dp = entry(
    "proposition-3-dp", "Proposition 3 (DP)", _EPS, on="D", note=_DP,
    objective=f"N/t*K*eps + {SIMPLEX_CELLS}", over=_PARTS,  # (62)
    regimes=[
        Regime("eps <= 1/N", label="(26)", gives=f"K*(1 + eps*N) - {STIRLING}", t="1"),
        Regime("1/N < eps <= 1", label="(27)", gives=_27, t="ceil(eps*N)"),
        Regime("eps > 1", by=proposition_3_any),
    ],
)  # fmt: skip
proposition_3_gdp = entry(
    "proposition-3-gdp", "Proposition 3 (GDP)", _MU, on="D", note=_GDP,
    objective=f"1/2*(N^2/t^2)*K^2*mu^2 + {SIMPLEX_CELLS}", over=_PARTS,  # (65)
    regimes=[
        Regime("mu <= 1/(N*sqrt(K))", label="(28)", gives=f"K*(1 + K/2*mu^2*N^2) - {STIRLING}", t="1"),
        Regime("1/(N*sqrt(K)) < mu <= 1/sqrt(K)", label="(29)", gives=_29, t=f"ceil({Y})"),
        Regime("mu > 1/sqrt(K)", by=proposition_3_any),
    ],
)  # fmt: skip
_SCALED = "As algebra: it bounds the divergence only where the t that α names is an admissible integer."
equation_64 = entry(
    "equation-64", "(64)", _EPS, on="D", note=f"(62) at t = αεN. {_SCALED}",
    objective=f"K*log(e^(1/alpha + 1)/2*(1 + 2*alpha/K*eps*N)) - {STIRLING}", over="alpha: positive",
    regimes=[Regime(label="(27)", gives=_27, alpha="1")],
)  # fmt: skip
equation_67 = entry(
    "equation-67", "(67)", _MU, on="D", note=f"(65) at α times the t of (58). {_SCALED}",
    objective=f"K*log(e^(1/(2*alpha^2) + 1)/2*(1 + 2*alpha/sqrt(K)*mu*N)) - {STIRLING}",
    over="alpha: positive",
    regimes=[Regime(label="(29)", gives=_29, alpha="1")],
)  # fmt: skip

# Proposition 4: cover only the typical counts, a cube of side 2*sqrt(N*log(N)).
# The last term of each objective is what atypical datasets add, (80) or (88).

U = "sqrt(N*log(N))"
Y_TYPICAL = f"sqrt(Z)*mu*{U}"
_TYPICAL = {"over": f"t: integer, 1 <= t <= 2*{U}", "relaxed": "t > 0, N >= 2", "on": "I"}
_33 = f"Z*log(1 + e*eps*{U}) + 2*Z*(eps/N)"
_35 = "Z/2*log(1 + e*Z*mu^2*N*log(N)) + Z*mu^2"
_ALL_TYPICAL = f"floor(2*{U}) + 1"
_ONE_SAMPLE = "there is no admissible t, and one record changes the whole dataset"

proposition_4_dp = entry(
    "proposition-4-dp", "Proposition 4 (DP)", _TYPICAL, note=_DP,
    let="Z, N: integer; eps: real", given="Z >= 2, N >= 1, eps > 0",
    objective=f"{U}/t*Z*eps + Z*log(t) + 2*Z*(eps/N)",  # (81)
    regimes=[
        Regime("eps <= 2, N >= 2", label="(33)", gives=_33, t=f"min(ceil(eps*{U}), floor(2*{U}))"),
        Regime(
            "eps > 2", label="(34)", gives=f"Z*log(1 + 2*{U}) + 2*Z*(eps/N)",
            objective="Z*log(t) + 2*Z*(eps/N)", t=_ALL_TYPICAL,  # (86)
        ),
        Regime("eps <= 2, N = 1", label="(33)", gives=_33, objective="eps*N", note=_ONE_SAMPLE),  # (79)
    ],
)  # fmt: skip


def _proposition_4_gdp(key: str, name: str, note: str, typical: str, **first: Any) -> Bound:
    return entry(
        key, name, _TYPICAL, note=f"{_GDP} {note}",
        let="Z, N: integer; mu: real", given="Z >= 2, N >= 1, mu > 0",
        objective=f"{typical} + Z*log(t) + Z*mu^2",
        regimes=[
            Regime("mu <= 2/sqrt(Z), N >= 2", label="(35)", gives=_35, **first),
            Regime(
                "mu > 2/sqrt(Z)", label="(36)", gives=f"Z*log(1 + 2*{U}) + Z*mu^2",
                objective="Z*log(t) + Z*mu^2", t=_ALL_TYPICAL,
            ),
            Regime(
                "mu <= 2/sqrt(Z), N = 1", label="(35)", gives=_35,
                objective="1/2*mu^2*N^2", note=_ONE_SAMPLE,  # (87)
            ),
        ],
    )  # fmt: skip


proposition_4_gdp = _proposition_4_gdp(
    "proposition-4-gdp", "Proposition 4 (GDP)",
    "The bound holds, but at some levels no integer t in (89) attains it.",
    "1/2*(N*log(N)/t^2)*Z^2*mu^2",  # (89)
    t=(f"max(1, floor({Y_TYPICAL}))", f"min(ceil({Y_TYPICAL}), floor(2*{U}))"), expect="refuted",
)  # fmt: skip
proposition_4_gdp_repaired = _proposition_4_gdp(
    "proposition-4-gdp-repaired", "Proposition 4 (GDP), repaired",
    "The distance within a cell comes from the middle term of (75).",
    f"1/2*({U}/(2*t) + 1/4)^2*Z^2*mu^2",
    t=f"max(1, floor({Y_TYPICAL}))",
)  # fmt: skip

# From information to generalization.

theorem_3 = entry(
    "theorem-3", "Theorem 3", on="gen", note=f"{_SUB_GAUSSIAN}.", cited=f"{TITLE}, Theorem 3, from its [4]",
    let="N: integer", given="N >= 1, sigma > 0, I >= 0", label="(8)", gives="sqrt(2*sigma^2/N*I)",
)  # fmt: skip
theorem_1 = entry(
    "theorem-1", "Theorem 1", on="gen", note=f"{UNORDERED}. {_SUB_GAUSSIAN}.",
    let="K, N: integer", given="K >= 1, N >= 1, sigma > 0",
    objective="sqrt(2*sigma^2/N*(K*log(N + 1)))",  # (8) at (20)
    label="(1)", gives="sqrt(2*sigma^2*K*(log(N + 1)/N))",
)  # fmt: skip
_FIXED = f"{UNORDERED}. {_SUB_GAUSSIAN}. It holds up to a constant factor as N grows, for fixed γ only."
_2 = f"sqrt(2*sigma^2*Z*(log(gamma*{U})/N))"
theorem_2 = entry(
    "theorem-2", "Theorem 2", on="gen", relation="asymptotic", cited=f"{TITLE}, Theorem 2",
    note=f"{_FIXED} The first case is for γ-DP algorithms, and the second for γ-GDP ones.",
    let="Z, N: integer", given=f"Z >= 2, N >= 2, sigma > 0, gamma*{U} >= 1",
    regimes=[
        Regime("gamma <= 2", label="(2)", gives=_2),
        Regime("gamma <= 2/sqrt(Z)", label="(2)", gives=_2),
    ],
)  # fmt: skip
equation_32 = entry(
    "equation-32", "(32)", on="gen", relation="asymptotic", note=_FIXED, cited=f"{TITLE}, (32)",
    let="K, N: integer", given="K >= 1, N >= 1, sigma > 0, gamma*N >= 1",
    label="(32)", gives="sqrt(2*sigma^2*K*(log(gamma*N)/N))",
)  # fmt: skip
equation_22 = entry(
    "equation-22", "(22)", on="I", relation="asymptotic", cited=f"{TITLE}, Remark 4, from its [25]",
    note=f"{UNORDERED}. N must be large against the alphabet: at N = 1 the right side can be negative.",
    let="Z, N: integer", given="Z >= 2, N >= 1", label="(22)", gives="(Z - 1)/2*log(N/Z) + 2*Z",
)  # fmt: skip
equation_31 = entry(
    "equation-31", "(31)", on="gap", relation="limit", cited=f"{TITLE}, (31)",
    note="The limit of (24) - (27), (25) - (29) and (20) - (30) as N grows. It is negative for two letters.",
    let="K: integer", given="K >= 1", label="(31)", gives=f"K*log(K/e) + {STIRLING}",
)  # fmt: skip
equation_38 = entry(
    "equation-38", "(38)", on="gen_S", cited=f"{TITLE}, (38), from its [22]",
    note=f"{_SUB_GAUSSIAN}. It holds with probability at least 1 - β, if D bounds the divergence at every s.",
    let="N: integer", given="N >= 2, sigma > 0, D >= 0, 0 < beta < 1",
    label="(38)", gives="sqrt(2*sigma^2/(N - 1)*(D + log(sqrt(N)/beta)))",
)  # fmt: skip
equation_40 = entry(
    "equation-40", "(40)", on="gen", given="a < b, gamma > 0",
    note="The algorithm is γ-DP or γ-GDP, and the loss lies between a and b.",
    objective="sqrt(2*(b - a)^2*(-log(1/2*exp(0) + 1/2*exp(-(gamma^2/2)))))",  # (41) at (18)
    label="(40)", gives="sqrt(-2*(b - a)^2*log(1/2 + 1/2*e^(-(gamma^2/2))))",
)  # fmt: skip
noisy_sgd = entry(
    "noisy-sgd", "Noisy SGD", on="mu", relation="approximate", cited=f"{TITLE}, Section VI-A3, from its [29]",
    note="The GDP level after T steps with batches of B and noise scale ν. It is not a guarantee.",
    let="B, N, T: integer", given="1 <= B <= N, T >= 1, nu > 0", gives="B/N*sqrt(T*(e^(1/nu^2) - 1))",
)  # fmt: skip

# Table I: bounds that do not depend on the alphabet. A loss in (0, 1) has sigma = 1/2.

_TABLE = {"on": "gen", "let": "N: integer", "given": "N >= 1, sigma > 0, eps > 0"}
_TABLE_NOTE = f"The algorithm is ε-DP. {_SUB_GAUSSIAN}; a loss between 0 and 1 has σ = 1/2."
_MUTUAL: dict[str, Any] = {"gives": "sigma*eps", "objective": "sqrt(2*sigma^2/N*(1/2*eps^2*N))"}
_MAXIMAL: dict[str, Any] = {"gives": "sigma*sqrt(2*eps)", "objective": "sqrt(2*sigma^2/N*(eps*N))"}
table_1 = entry(
    "table-1", "Table I", _TABLE, note=_TABLE_NOTE,
    regimes=[
        Regime("eps <= 2", note="from mutual information", **_MUTUAL),
        Regime("eps > 2", note="from max-information", **_MAXIMAL),
    ],
)  # fmt: skip
table_1_mutual_information = entry(
    "table-1-mutual-information", "Table I, mutual information", _TABLE, _MUTUAL, note=_TABLE_NOTE
)
table_1_max_information = entry(
    "table-1-max-information", "Table I, max-information", _TABLE, _MAXIMAL, note=_TABLE_NOTE
)
table_1_stability = entry(
    "table-1-stability", "Table I, uniform stability", on="gen",
    cited=f"{TITLE}, Table I, from its [15] and [36]",
    note="The algorithm is ε-DP, and the loss lies between 0 and 1.", given="eps > 0", gives="e^eps - 1",
)  # fmt: skip

_RESULTS = [
    theorem_1, theorem_2, theorem_3, proposition_1,
    proposition_2_dp, proposition_2_gdp, proposition_2_gdp_repaired,
    proposition_3_dp, proposition_3_gdp, proposition_3_any,
    proposition_4_dp, proposition_4_gdp, proposition_4_gdp_repaired,
    table_1, table_1_stability, table_1_max_information, table_1_mutual_information, noisy_sgd,
    equation_22, equation_24, equation_31, equation_32, equation_38, equation_40, equation_64, equation_67,
]  # fmt: skip
_WHOLE = {
    1: theorem_1, 2: theorem_2, 8: theorem_3, 20: proposition_1,
    23: theorem_1, 30: proposition_3_any, 37: theorem_2,
}  # fmt: skip
_PART = {
    25: proposition_2_gdp_repaired, 26: proposition_3_dp, 27: proposition_3_dp,
    28: proposition_3_gdp, 29: proposition_3_gdp, 33: proposition_4_dp, 34: proposition_4_dp,
    35: proposition_4_gdp_repaired, 36: proposition_4_gdp_repaired,
}  # fmt: skip
_OPTIMA = {
    "t-53": proposition_2_dp, "t-57": proposition_2_gdp, "t-62": proposition_3_dp, "t-65": proposition_3_gdp,
    "t-81": proposition_4_dp, "t-89": proposition_4_gdp, "alpha-64": equation_64, "alpha-67": equation_67,
}  # fmt: skip

BOUNDS = (
    *_RESULTS,
    *(bound.renamed(f"({n})", f"{PAPER}/equation-{n}") for n, bound in _WHOLE.items()),
    *(bound.regime(f"({n})", f"{PAPER}/equation-{n}") for n, bound in _PART.items()),
    *(bound.renamed(bound.name, f"{PAPER}/optimal-{key}") for key, bound in _OPTIMA.items()),
)
