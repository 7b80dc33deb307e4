"""Theorem 2 and (32), with the constants of Definition 3: k = 2, from an N that depends on the level."""

from derivations.generalization import proposition_2
from derivations.generalization.cited import THEOREM_3
from derivations.generalization.covers import DP, GDP, Privacy
from derivations.generalization.premises import NOTATION, conditions, formula, in_regime
from derivations.generalization.proposition_4 import equation_33, equation_35, typical
from derivations.generalization.rounding import log_increases
from derivations.generalization.theorem_1 import MEAN, from_information, mean
from derivations.generalization.typical_set import DATASETS
from symbolic import Bound, Claim, Group, calc, have
from symbolic.catalog.generalization import printed
from symbolic.catalog.generalization.printed import U
from symbolic.content.proofs import Proof
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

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
    given="x > 0, Z >= 1, x^2 >= 8*Z, rest <= 2",
    show="log(1 + e*Z*x^2)/2 + rest <= 4*log(x)",
    proof=[_one, "e <= 3", "e*Z <= 3*Z", "1 + e*Z*x^2 <= x^4", log_increases.at(u="1 + e*Z*x^2", v="x^4")],
)


_doubled = Claim(
    "(37)",
    within=joined(Setting().extended(let="N: integer", given="N >= 1, sigma > 0, I <= 4*Z*L"), THEOREM_3),
    show={"(37)": "gen <= 2*sqrt(2*sigma^2*Z*(L/N))"},
    proof=calc(
        "gen",
        ("<= sqrt(2*sigma^2/N*(4*Z*L))", from_information.at(B="4*Z*L")),
        "= 2*sqrt(2*sigma^2*Z*(L/N))",
        label="(37)",
    ),
    notation=NOTATION,
)


def _explicit(name: str, bound: Bound, privacy: Privacy, step: Claim, c: str, *by: Proof) -> Claim:
    """(2) from N = max(3, c/gamma^2) on. `step` shows Proposition 4, and `by` bounds it per letter."""
    size = Setting().extended(where={"gamma": privacy.level}, given=f"sigma > 0, N >= 3, N >= {c}/gamma^2")
    regime = joined(conditions(bound), size, THEOREM_3)
    information, show = f"4*Z*log(gamma*{U})", {"(2)": f"gen <= 2*sqrt(2*sigma^2*Z*(log(gamma*{U})/N))"}
    growth = Claim(
        f"{name}, from Proposition 4",
        within=regime,
        given=f"I <= {formula(bound)}",
        show=show,
        proof=[
            have(f"I <= {information}", large.at(c=c), *by),
            _doubled.at(L=f"log(gamma*{U})"),
        ],
        notation=NOTATION,
    )
    return Claim(
        name,
        within=joined(in_regime(bound), regime, DATASETS, typical(privacy)),
        show=show,
        proof=[step, growth],
        notation=NOTATION,
    )


dp = _explicit(
    "Theorem 2 (DP)", printed.proposition_4_dp, DP, equation_33, "8",
    _per_letter_dp.at(x=f"eps*{U}", rest="2*eps/N"),
)  # fmt: skip
gdp = _explicit(
    "Theorem 2 (GDP)", printed.proposition_4_gdp_repaired, GDP, equation_35, "8*Z",
    "mu*sqrt(Z) <= 2", "mu^2*Z <= 4", _per_letter_gdp.at(x=f"mu*{U}", rest="mu^2"),
)  # fmt: skip

theorem_2 = Group(
    "Theorem 2",
    [dp, gdp],
    note="It holds for each fixed γ, but not uniformly in γ: the right side of (2) is 0 at "
    "γ = 1/sqrt(N log N). The case of GDP uses the repaired proof of (35).",
)


# (32) follows from Proposition 2 in the same way.


def _from_proposition_2(
    name: str, bound: Bound, privacy: Privacy, step: Claim, least: str, by: Proof
) -> Claim:
    """(32) from N = least/gamma on."""
    size = Setting().extended(where={"gamma": privacy.level}, given=f"sigma > 0, N >= {least}/gamma")
    regime = joined(conditions(bound), size, THEOREM_3)
    show = {"(32)": "gen <= 2*sqrt(2*sigma^2*K*(log(gamma*N)/N))"}
    growth = Claim(
        f"{name}, from Proposition 2",
        within=regime,
        given=["I <= D", f"D <= {formula(bound)}"],
        show=show,
        proof=[
            have("I <= 4*K*log(gamma*N)", f"gamma*N >= {least}", by),
            _doubled.at(Z="K", L="log(gamma*N)"),
        ],
        notation=NOTATION,
    )
    cited = joined(in_regime(bound), regime, MEAN, privacy.at(), proposition_2.CUBE)
    return Claim(name, within=cited, show=show, proof=[mean, step, growth], notation=NOTATION)


equation_32 = Group(
    "(32)",
    [
        _from_proposition_2(
            "(32), for DP", printed.equation_24, DP, proposition_2.equation_24, "3",
            _per_letter_dp.at(x="eps*N", rest="0"),
        ),
        _from_proposition_2(
            "(32), for GDP", printed.proposition_2_gdp_repaired, GDP, proposition_2.equation_25, "3*sqrt(K)",
            ["(mu*N)^2 >= 9*K", _per_letter_gdp.at(x="mu*N", Z="K", rest="0")],
        ),
    ],
    note="It holds for each fixed γ, but not uniformly in γ: the right side is 0 at γ = 1/N.",
)  # fmt: skip
