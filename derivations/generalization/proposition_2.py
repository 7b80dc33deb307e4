"""Proposition 2 (Appendix F): cover the cube [0, N]^K with t^K cells."""

from typing import Any

from derivations.generalization import rounding
from derivations.generalization.covers import (
    DP,
    GDP,
    LEGEND,
    PARTS,
    Privacy,
    covered,
    cube_cells,
    distance,
    mixture,
    runs,
)
from derivations.generalization.premises import Derivation, formula, objective
from derivations.generalization.proposition_1 import equation_20
from symbolic import Bound, Claim, Group, cases
from symbolic.catalog.generalization import printed
from symbolic.catalog.generalization.printed import Y
from symbolic.sorts.combining import joined

CUBE = joined(mixture(), PARTS).extended(given="M <= T^K")
_DP, _GDP = joined(DP.at(), CUBE), joined(GDP.at(), CUBE)


def _covered(label: str, bound: Bound, privacy: Privacy, reach: str) -> Claim:
    return covered(label, bound, privacy, CUBE, "K*log(t)", cube_cells, reach)


# F1: DP. The optimum (54) is rounded up.

equation_53 = _covered("(53)", printed.proposition_2_dp, DP, "N/t*K")
_rounded_up = rounding.up.at(x="eps*N", t="ceil(eps*N)")
_dp = Derivation(printed.proposition_2_dp, {})
equation_56 = _dp.conclude(1, _DP, equation_53, when="eps <= 1/N", show="D <= K*eps*N")
equation_24 = Derivation(printed.equation_24, {"value-1": _rounded_up}).conclude(
    1, _DP, equation_53, when="eps <= 1", show="D <= K*log(1 + e*eps*N)"
)

proposition_2_dp = Group(
    "Proposition 2 (DP)",
    [runs, distance, equation_53, equation_56, equation_24, *_dp.regimes, equation_20],
    note=f"A cover needs an integer t. Rounding (54) up loses (55), but still gives (24). {LEGEND}",
)

# F2: GDP, as printed. D belongs to the better of the two covers whose t is next to (58).

_25: dict[str, Any] = {"when": "mu <= 1/sqrt(K)", "show": "D <= 1/2*K*log(1 + e*K*mu^2*N^2)"}
_POINT = {"K": "1", "N": "100", "mu": "17/1250"}
equation_57 = _covered("(57)", printed.proposition_2_gdp, GDP, "N/t*K")
_gdp = Derivation(printed.proposition_2_gdp, {})
_gdp.obligations["value-1"].counterexample = _POINT
proposition_2_gdp = _gdp.conclude(
    1,
    _GDP,
    equation_57,
    **_25,
    expect="gap",
    grade="proof only",
    note="The proof puts the real t of (58) into (57), but a cover needs an integer t, and at some levels "
    "none reaches (25). The bound itself holds: see proposition-2-gdp-repaired.",
)

no_integer_t = Claim(
    "No integer t takes (57) to (25)",
    let="t: integer",
    given="t >= 1",
    where=_POINT,
    show=f"{objective(printed.proposition_2_gdp)} > {formula(printed.proposition_2_gdp)}",
    proof=cases(
        "t = 1", "t = 2", ("t >= 3", "log(t) >= log(3)", f"log(3) > {formula(printed.proposition_2_gdp)}")
    ),
)

# F2, repaired: keep the middle term of (52), and round (58) down.

_bound = printed.proposition_2_gdp_repaired
middle_term = _covered("(57), with the middle term of (52)", _bound, GDP, "(N/(2*t) + 1/2)*K")
_T = f"max(1, floor({Y}))"
_repaired = Derivation(
    _bound,
    {
        "admissible-1": ["sqrt(K)*mu <= 1", f"{Y} <= N"],
        "value-1": [
            "sqrt(K)*mu <= 1",
            f"N/(2*{_T}) + 1/2 <= N",
            rounding.middle.at(y=Y, a=f"sqrt(K)*mu*(N/(2*{_T}) + 1/2)"),
        ],
    },
)
equation_25 = _repaired.conclude(1, _GDP, middle_term, **_25)

proposition_2_gdp_repaired = Group(
    "Proposition 2 (GDP), repaired",
    [middle_term, equation_25, *_repaired.regimes, equation_20],
    note=f"The same bound (25), from the middle term of (52) and t rounded down. {LEGEND}",
)
