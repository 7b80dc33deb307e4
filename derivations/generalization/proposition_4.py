"""Proposition 4 (Appendix H, from (81) on): cover only the typical counts."""

from derivations.generalization import rounding, typical_set
from derivations.generalization.cited import information_at_most
from derivations.generalization.covers import DP, GDP, Privacy, mixture, uniform
from derivations.generalization.premises import NOTATION, Derivation, domain, formula, objective
from derivations.generalization.typical_set import CUBE, DATASETS, FAR, FARTHEST, MEAN, SPREAD, parts, side
from symbolic import Bound, Claim, Group, calc, cases
from symbolic.catalog.generalization import printed
from symbolic.catalog.generalization.printed import Y_TYPICAL, U
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting, Supplied

_CELLS = joined(mixture("D_in"), CUBE)


def typical(privacy: Privacy) -> Setting:
    """All that is cited of one cover of the typical datasets."""
    return joined(MEAN, privacy.at("_out"), FARTHEST, privacy.at(), parts(U), SPREAD, _CELLS)


def _covered(label: str, bound: Bound, privacy: Privacy, reach: str, number: int = 1) -> Claim:
    """I is at most a regime's objective, if a typical dataset is at most `reach` from its centre.

    `reach` is written in {u}, which stands for sqrt(N*log(N)).
    """
    one_each = reach == "0"
    limit = "t > 2*{u}" if one_each else "t <= 2*{u}"
    inside = f"{privacy.cost.format(reach=f'({reach})')} + Z*log(t)"
    cover = typical_set.ANY_SIDE.extended(
        let=f"{privacy.level}: positive", given=[limit.format(u="u"), typical_set.NEAR]
    )
    near = Claim(
        f"{label}, for a typical dataset",
        within=joined(cover, privacy.at(), _CELLS),
        show={label: f"D_in <= {inside.format(u='u')}"},
        proof=calc(
            "D_in",
            ("<= d + log(M)", uniform.at(D="D_in")),
            ("<= d + Z*log(t)", typical_set.cells),
            (
                f"<= {inside.format(u='u')}",
                typical_set.no_distance if one_each else typical_set.distance,
                privacy.within.at(reach=reach.format(u="u")),
            ),
            label=label,
        ),
        notation=NOTATION,
    )
    setting = domain(bound).extended(let="t: integer", given=["t >= 1", limit.format(u=U)])
    return Claim(
        label,
        within=joined(setting, DATASETS, typical(privacy)),
        show={label: f"I <= {objective(bound, number)}"},
        proof=[
            typical_set.radius,
            near.at(u=U),
            FAR[privacy],
            typical_set.equation_77.at(inside=inside.format(u=U), outside=privacy.cost.format(reach="N")),
        ],
        notation=NOTATION,
    )


def _one_sample(privacy: Privacy) -> Setting:
    """With one sample no t is admissible, but (78) holds for every dataset r, with any centres."""
    mean: list[str | Supplied] = [
        "sum(R[r], r) = 1",
        information_at_most("sum(R[r]*G[r], r)"),
        "for all r: G[r] <= D_out",
    ]
    return joined(
        Setting().extended(let="r: index; R[r]: nonnegative; G[r]: real", given=mean),
        privacy.at("_out"),
        FARTHEST,
    )


def _uncovered(bound: Bound, privacy: Privacy) -> Claim:
    return Claim(
        f"{FAR[privacy].name}, for every dataset",
        within=joined(domain(bound), _one_sample(privacy)),
        show=f"I <= {objective(bound, 3)}",
        proof=calc(
            "I",
            "<= sum(R[r]*G[r], r)",
            ("<= sum(R[r], r)*D_out", typical_set.weighted.at(s="r", P="R[r]", F="G[r]", top="D_out")),
            "= D_out",
            (f"<= {objective(bound, 3)}", FAR[privacy]),
        ),
        notation=NOTATION,
    )


# H1: DP. The optimum (82) is rounded up, or down where that would exceed 2*sqrt(N*log(N)).

_bound = printed.proposition_4_dp
equation_81 = _covered("(81)", _bound, DP, "{u}/t*Z")
equation_86 = _covered("(86)", _bound, DP, "0", 2)
equation_79 = _uncovered(_bound, DP)
_dp = Derivation(
    _bound,
    {
        "admissible-1": [side, f"eps*{U} > 0"],
        "value-1": [side, rounding.capped.at(x=f"eps*{U}", top=f"2*{U}")],
        "value-2": rounding.log_increases.at(u=f"floor(2*{U}) + 1", v=f"1 + 2*{U}"),
    },
)
_33 = f"I <= Z*log(1 + e*eps*{U}) + 2*Z*(eps/N)"
_34 = f"I <= Z*log(1 + 2*{U}) + 2*Z*(eps/N)"
equation_33 = _dp.conclude(1, typical(DP), equation_81, when="eps <= 2, N >= 2", show=_33, shared=DATASETS)
_equation_34 = _dp.conclude(
    2, typical(DP), equation_86, first=typical_set.one_count, when="eps > 2", show=_34, shared=DATASETS
)
_one_sample_dp = _dp.conclude(3, _one_sample(DP), equation_79, when="eps <= 2, N = 1", show=_33)

proposition_4_dp = Group(
    "Proposition 4 (DP)",
    [
        typical_set.equation_72,
        typical_set.equation_73,
        typical_set.distance,
        typical_set.equation_77,
        typical_set.equation_78,
        FAR[DP],
        equation_81,
        equation_33,
        equation_86,
        _equation_34,
        equation_79,
        _one_sample_dp,
        *_dp.regimes,
    ],
    note="A cover needs an integer t. Rounding (82) loses (83), but still gives (33). At N = 1 no t is "
    f"admissible, and (33) follows from (79). {typical_set.LEGEND}",
)

# H2: GDP, as printed, with the two covers whose t is next to the real optimum.

_35 = formula(printed.proposition_4_gdp)
_36 = f"Z*log(1 + 2*{U}) + Z*mu^2"
_POINT = {"Z": "4", "N": "100", "mu": "19/600"}
equation_89 = _covered("(89)", printed.proposition_4_gdp, GDP, "{u}/t*Z")
_gdp = Derivation(
    printed.proposition_4_gdp, {"admissible-1": [side, "sqrt(Z)*mu <= 2", f"0 < {Y_TYPICAL} <= 2*{U}"]}
)
_gdp.obligations["value-1"].counterexample = _POINT
proposition_4_gdp = _gdp.conclude(
    1,
    typical(GDP),
    equation_89,
    when="mu <= 2/sqrt(Z), N >= 2",
    show=f"I <= {_35}",
    shared=DATASETS,
    example=typical_set.AT_CENTRE,
    expect="gap",
    grade="proof only",
    note="The proof puts a real t into (89), but a cover needs an integer t, and at some levels none "
    "reaches (35). The bound itself holds, as does (36): see proposition-4-gdp-repaired.",
)

_89 = objective(printed.proposition_4_gdp)
no_integer_t = Claim(
    "No integer t takes (89) to (35)",
    let="t: integer",
    where=_POINT,
    given="t >= 1",
    show=f"{_89} > {_35}",
    proof=cases("t = 1", "t = 2", ("t >= 3", "log(t) >= log(3)", f"Z*log(3) + Z*mu^2 > {_35}")),
    notation=NOTATION,
)

# H2, repaired: keep the middle term of (75), and round down.

_bound = printed.proposition_4_gdp_repaired
_T = f"max(1, floor({Y_TYPICAL}))"
middle_term = _covered("(89), with the middle term of (75)", _bound, GDP, "({u}/(2*t) + 1/4)*Z")
every_typical = _covered("(86), for GDP", _bound, GDP, "0", 2)
equation_87 = _uncovered(_bound, GDP)
_repaired = Derivation(
    _bound,
    {
        "admissible-1": [side, "sqrt(Z)*mu <= 2", f"{Y_TYPICAL} <= 2*{U}"],
        "value-1": [
            side,
            "sqrt(Z)*mu <= 2",
            f"{U}/(2*{_T}) + 1/4 <= {U}",
            rounding.middle.at(y=Y_TYPICAL, a=f"sqrt(Z)*mu*({U}/(2*{_T}) + 1/4)"),
        ],
        "value-2": rounding.log_increases.at(u=f"floor(2*{U}) + 1", v=f"1 + 2*{U}"),
    },
)
equation_35 = _repaired.conclude(
    1, typical(GDP), middle_term, when="mu <= 2/sqrt(Z), N >= 2", show=f"I <= {_35}", shared=DATASETS
)
_equation_36 = _repaired.conclude(
    2,
    typical(GDP),
    every_typical,
    first=typical_set.one_count,
    when="mu > 2/sqrt(Z)",
    show=f"I <= {_36}",
    shared=DATASETS,
)
_one_sample_gdp = _repaired.conclude(
    3, _one_sample(GDP), equation_87, when="mu <= 2/sqrt(Z), N = 1", show=f"I <= {_35}"
)

proposition_4_gdp_repaired = Group(
    "Proposition 4 (GDP), repaired",
    [
        FAR[GDP],
        middle_term,
        equation_35,
        every_typical,
        _equation_36,
        equation_87,
        _one_sample_gdp,
        *_repaired.regimes,
    ],
    note=f"The same (35) and (36), from the middle term of (75) and t rounded down. {typical_set.LEGEND}",
)
