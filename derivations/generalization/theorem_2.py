"""Theorem 2, with the constants of Definition 3: k = 2, from an N that depends on the level."""

from derivations.generalization.covers import DP, GDP, Privacy
from derivations.generalization.premises import Premises, formula, in_regime
from derivations.generalization.proposition_4 import DATASETS, U, equation_33, equation_35, typical
from derivations.generalization.rounding import log_increases
from derivations.generalization.theorem_1 import THEOREM_3, from_information
from symbolic import Bound, Claim, Group, calc
from symbolic.catalog.generalization import printed
from symbolic.proofs import Proof

large = Claim(
    "From N = 3 on, log(N) exceeds 1",
    given="N >= 3, gamma > 0, N*gamma^2 >= c",
    show=f"gamma*{U} > 0 and (gamma*{U})^2 >= c",
    proof=[log_increases.at(u="3", v="N"), "log(N) >= 1", "N*gamma^2*log(N) >= N*gamma^2"],
)
_one = Claim(
    "log(x) exceeds 1",
    given="x > 0, x^2 >= 8",
    show="x >= 2.8 and log(x) >= 1",
    proof=["x >= 2.8", log_increases.at(u="2.8", v="x"), "log(2.8) >= 1"],
)

# The bounds of Proposition 4 per letter, where x is the argument of the logarithm in (2).
_per_letter_dp = Claim(
    "(33), per letter",
    given="x > 0, x^2 >= 8, rest <= 4/3",
    show="log(1 + e*x) + rest <= 4*log(x)",
    proof=[_one, "e <= 2.8", "1 + e*x <= 4*x", log_increases.at(u="1 + e*x", v="4*x"), "log(4) <= 3/2"],
)
_per_letter_gdp = Claim(
    "(35), per letter",
    given="x > 0, Z >= 2, x^2 >= 8*Z, rest <= 2",
    show="log(1 + e*Z*x^2)/2 + rest <= 4*log(x)",
    proof=[_one, "e <= 3", "e*Z <= 3*Z", "1 + e*Z*x^2 <= x^4", log_increases.at(u="1 + e*Z*x^2", v="x^4")],
)


def _explicit(
    name: str, bound: Bound, privacy: Privacy, level: str, step: Claim, c: str, *by: Proof
) -> Claim:
    information = f"4*Z*log(gamma*{U})"
    size = Premises(given=[f"sigma > 0, N >= 3, N >= {c}/gamma^2"], where={"gamma": level})
    return (in_regime(bound) + size + THEOREM_3 + DATASETS + typical(privacy)).claim(
        name,
        show={"(2)": f"gen <= 2*{formula(printed.theorem_2)}"},
        proof=[
            calc("I", (f"<= {formula(bound)}", step), (f"<= {information}", large.at(c=c), *by)),
            calc(
                "gen",
                (f"<= sqrt(2*sigma^2/N*({information}))", from_information.at(B=information)),
                f"= 2*{formula(printed.theorem_2)}",
                label="(37)",
            ),
        ],
    )


dp = _explicit(
    "Theorem 2 (DP)", printed.proposition_4_dp, DP, "eps", equation_33, "8",
    _per_letter_dp.at(x=f"eps*{U}", rest="2*eps/N"),
)  # fmt: skip
gdp = _explicit(
    "Theorem 2 (GDP)", printed.proposition_4_gdp_repaired, GDP, "mu", equation_35, "8*Z",
    "mu*sqrt(Z) <= 2", "mu^2*Z <= 4", _per_letter_gdp.at(x=f"mu*{U}", rest="mu^2"),
)  # fmt: skip

theorem_2 = Group(
    "Theorem 2",
    [dp, gdp],
    note="It holds for each fixed γ, but not uniformly in γ: the right side of (2) is 0 at "
    "γ = 1/sqrt(N log N). The case of GDP uses the repaired proof of (35).",
)
