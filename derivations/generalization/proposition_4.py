"""Proposition 4 (Appendix H): cover only the typical counts, a cube of side 2*sqrt(N*log(N)).

s runs over the typical datasets and r over the others. They have probabilities P[s] and R[r], and
their outputs diverge from the mixture by at most D_in and D_out.
"""

from derivations.generalization import rounding
from derivations.generalization.cited import cover_distance, hoeffding, lemma_1, lemma_2_general
from derivations.generalization.covers import DP, GDP, Privacy, log_of_power, mixture, uniform
from derivations.generalization.premises import Derivation, Premises, admissible, domain, objective
from symbolic import Bound, Claim, Group, calc, have, termwise
from symbolic.catalog.generalization import printed

U = "sqrt(N*log(N))"
_Y = f"sqrt(Z)*mu*{U}"
_SIZES = Premises("Z, N: integer", ["Z >= 2", "N >= 1"])

# What does not depend on the cover: the probabilities, and (71) at the radius sqrt(log(N)/N).
DATASETS = Premises(
    "s: index; r: index; P[s], R[r]: nonnegative",
    ["sum(P[s], s) + sum(R[r], r) = 1", "sum(R[r], r) <= 2*Z*exp(-2*N*sqrt(log(N)/N)^2)"],
)
# Lemma 1, where F[s] and G[r] are the divergences of the outputs from the mixture.
MEAN = Premises(
    "s: index; r: index; F[s], G[r]: real; D_in, D_out: nonnegative",
    ["I <= sum(P[s]*F[s], s) + sum(R[r]*G[r], r)", "for all s: F[s] <= D_in", "for all r: G[r] <= D_out"],
)
# (18) at the dataset that attains D_out. Its divergence from the output at centre b is c[b].
FARTHEST = Premises(
    "b: index; w[b]: positive; c[b]: real",
    ["sum(w[b], b) = 1", "D_out <= -log(sum(w[b]*exp(-c[b]), b))", "for all b: c[b] <= d_out", "k_out <= N"],
)
# Z axes, cut into runs of m counts. By (72) an axis holds at most A typical counts.
SPREAD = Premises(given=["k <= min(m - 1, 1)*floor(Z*m/4)"])
CELLS = mixture("D_in") + SPREAD + Premises(given=["M <= ceil(A/m)^Z"])
_PARTS = Premises(where={"A": f"floor(2*{U}) + 1", "m": f"floor(2*{U}/t) + 1"})  # (74)

equation_72 = _SIZES.claim("(72)", show={"(72)": f"2*N*sqrt(log(N)/N) = 2*{U}"})

_mean = Claim(
    "A weighted sum of bounded terms",
    let="s: index; P[s]: nonnegative; F[s]: real",
    given="for all s: F[s] <= top",
    show="sum(P[s]*F[s], s) <= sum(P[s], s)*top and sum(P[s], s) >= 0",
    proof=calc("sum(P[s]*F[s], s)", ("<= sum(P[s]*top, s)", termwise()), "= sum(P[s], s)*top"),
)
_total = Claim(
    "The law of total expectation",
    given="p >= 0, q >= 0, p + q = 1, q <= rare, D_in >= 0, D_out >= 0",
    show="p*D_in + q*D_out <= D_in + min(1, rare)*D_out <= D_in + rare*D_out",
)

equation_77 = (_SIZES + DATASETS + MEAN).claim(
    "(77)",
    show={"(77)": "I <= D_in + min(1, 2*Z/N^2)*D_out <= D_in + 2*Z/N^2*D_out"},
    proof=[
        lemma_1,
        calc("sum(R[r], r)", ("<= 2*Z*exp(-2*log(N))", hoeffding), "= 2*Z/N^2", label="(73)"),
        _mean.at(top="D_in"),
        _mean.at(s="r", P="R[r]", F="G[r]", top="D_out"),
        _total.at(p="sum(P[s], s)", q="sum(R[r], r)", rare="2*Z/N^2"),
    ],
)

equation_78 = Premises(FARTHEST.let, FARTHEST.given[:3]).claim(
    "(78)",
    show={"(78)": "D_out <= d_out"},
    proof=[
        lemma_2_general,
        calc("exp(-d_out)", "= sum(w[b]*exp(-d_out), b)", ("<= sum(w[b]*exp(-c[b]), b)", termwise())),
        rounding.log_increases.at(u="exp(-d_out)", v="sum(w[b]*exp(-c[b]), b)"),
    ],
)

# From here to (76), u stands for sqrt(N*log(N)).
_ANY_SIDE = Premises(
    "Z, t: integer", ["Z >= 2, t >= 1, u >= 0"], {"A": "floor(2*u) + 1", "m": "floor(2*u/t) + 1"}
)
cells = (_ANY_SIDE + Premises(given=["M >= 1", "M <= ceil(A/m)^Z"])).claim(
    "The typical cube has at most t^Z cells",
    show="log(M) <= Z*log(t)",
    proof=[
        "m >= 1 and A >= 1",
        "2*u < m*t",
        "A <= m*t",
        "0 < A/m <= t",
        log_of_power.at(K="Z", n="ceil(A/m)", c="1"),
    ],
)
distance = (_ANY_SIDE + SPREAD + Premises(given=["t <= 2*u"])).claim(
    "(76)",
    show={"(76)": "k <= (u/(2*t) + 1/4)*Z <= u/t*Z"},
    proof=[
        cover_distance,
        "2*u/t >= 1",
        "min(m - 1, 1) = 1",
        calc(
            "k",
            "<= floor(Z*m/4)",
            "<= Z*m/4",
            ("<= (u/(2*t) + 1/4)*Z", "m <= 2*u/t + 1"),
            "<= u/t*Z",
            label="(76)",
        ),
    ],
)
no_distance = (_ANY_SIDE + SPREAD + Premises(given=["t > 2*u"])).claim(
    "One typical type in each cell", show="k <= 0", proof=[cover_distance, "0 <= 2*u/t < 1", "m = 1"]
)


def typical(privacy: Privacy) -> Premises:
    """All that is cited of one cover of the typical datasets."""
    return MEAN + privacy.at("d_out", "k_out") + FARTHEST + privacy.at() + _PARTS + CELLS


def _covered(label: str, bound: Bound, privacy: Privacy, reach: str, number: int = 1) -> Claim:
    """I is at most the objective of a regime, if a typical dataset is at most `reach` from its centre."""
    one_each = reach == "0"
    setting = domain(bound) + Premises("t: integer", [f"t > 2*{U}"]) if one_each else admissible(bound)
    inside, outside = (privacy.cost.format(reach=f"({far})") for far in (reach, "N"))
    return (setting + DATASETS + typical(privacy)).claim(
        label,
        show={label: f"I <= {objective(bound, number)}"},
        proof=[
            calc(
                "D_in",
                ("<= d + log(M)", uniform.at(D="D_in")),
                ("<= d + Z*log(t)", cells.at(u=U)),
                (
                    f"<= {inside} + Z*log(t)",
                    (no_distance if one_each else distance).at(u=U),
                    privacy.within.at(reach=reach),
                ),
                label=label,
            ),
            calc(
                "D_out",
                ("<= d_out", equation_78),
                (f"<= {outside}", privacy.within.at(d="d_out", k="k_out", reach="N")),
                label="(79)" if privacy is DP else "(87)",
            ),
            have(f"2*Z/N^2*D_out <= 2*Z/N^2*({outside})", label="(80)" if privacy is DP else "(88)"),
            equation_77,
        ],
    )


def one_sample(privacy: Privacy) -> Premises:
    """With one sample no t is admissible, but (78) holds for every dataset r, with any centres."""
    mean = ["sum(R[r], r) = 1", "I <= sum(R[r]*G[r], r)", "for all r: G[r] <= D_out"]
    return Premises("r: index; R[r]: nonnegative; G[r]: real", mean) + privacy.at("d_out", "k_out") + FARTHEST


def _uncovered(label: str, bound: Bound, privacy: Privacy) -> Claim:
    return (domain(bound) + one_sample(privacy)).claim(
        label,
        show={label: f"I <= {objective(bound, 3)}"},
        proof=calc(
            "I",
            ("<= sum(R[r]*G[r], r)", lemma_1),
            ("<= sum(R[r]*D_out, r)", termwise()),
            "= D_out",
            ("<= d_out", equation_78),
            (f"<= {objective(bound, 3)}", privacy.within.at(d="d_out", k="k_out", reach="N")),
            label=label,
        ),
    )


side = Premises("N: integer", ["N >= 2"]).claim(
    "The typical cube holds three counts on an axis",
    show=f"{U} >= 1",
    proof=[rounding.log_increases.at(u="2", v="N"), "log(N) >= 1/2", "N*log(N) >= 1"],
)

# H1: DP. The optimum (82) is rounded up, or down where that would exceed 2*sqrt(N*log(N)).

_bound = printed.proposition_4_dp
equation_81 = _covered("(81)", _bound, DP, f"{U}/t*Z")
equation_86 = _covered("(86)", _bound, DP, "0", 2)
equation_79 = _uncovered("(79)", _bound, DP)
_dp = Derivation(
    _bound,
    {
        "admissible-1": [side, f"eps*{U} > 0"],
        "value-1": [side, rounding.capped.at(x=f"eps*{U}", top=f"2*{U}")],
        "value-2": rounding.log_increases.at(u=f"floor(2*{U}) + 1", v=f"1 + 2*{U}"),
    },
)
equation_33 = _dp.conclude(1, typical(DP), equation_81, shared=DATASETS)

proposition_4_dp = Group(
    "Proposition 4 (DP)",
    [
        *(equation_72, distance, equation_77, equation_78, equation_81, equation_33),
        *(equation_86, _dp.conclude(2, typical(DP), equation_86, shared=DATASETS)),
        *(equation_79, _dp.conclude(3, one_sample(DP), equation_79)),
        *_dp.regimes,
    ],
    note="A cover needs an integer t. Rounding (82) loses (83), but still gives (33). At N = 1 no t is "
    "admissible, and (33) follows from (79).",
)

# H2: GDP, as printed, with the two covers whose t is next to the real optimum.

equation_89 = _covered("(89)", printed.proposition_4_gdp, GDP, f"{U}/t*Z")
_gdp = Derivation(
    printed.proposition_4_gdp, {"admissible-1": [side, "sqrt(Z)*mu <= 2", f"0 < {_Y} <= 2*{U}"]}
)
_gdp.obligations["value-1"].counterexample = {"Z": "4", "N": "100", "mu": "19/600"}
proposition_4_gdp = _gdp.conclude(
    1,
    typical(GDP),
    equation_89,
    shared=DATASETS,
    expect="gap",
    note="The proof puts a real t into (89), but a cover needs an integer t, and at some levels none "
    "reaches (35). The bound itself holds, as does (36): see proposition-4-gdp-repaired.",
)

# H2, repaired: keep the middle term of (75), and round down.

_bound = printed.proposition_4_gdp_repaired
_T = f"max(1, floor({_Y}))"
middle_term = _covered("(89), with the middle term of (75)", _bound, GDP, f"({U}/(2*t) + 1/4)*Z")
every_typical = _covered("(86), for GDP", _bound, GDP, "0", 2)
equation_87 = _uncovered("(87)", _bound, GDP)
_repaired = Derivation(
    _bound,
    {
        "admissible-1": [side, "sqrt(Z)*mu <= 2", f"{_Y} <= 2*{U}"],
        "value-1": [
            side,
            "sqrt(Z)*mu <= 2",
            f"{U}/(2*{_T}) + 1/4 <= {U}",
            rounding.middle.at(y=_Y, a=f"sqrt(Z)*mu*({U}/(2*{_T}) + 1/4)"),
        ],
        "value-2": rounding.log_increases.at(u=f"floor(2*{U}) + 1", v=f"1 + 2*{U}"),
    },
)
equation_35 = _repaired.conclude(1, typical(GDP), middle_term, shared=DATASETS)

proposition_4_gdp_repaired = Group(
    "Proposition 4 (GDP), repaired",
    [
        *(middle_term, equation_35),
        *(every_typical, _repaired.conclude(2, typical(GDP), every_typical, shared=DATASETS)),
        *(equation_87, _repaired.conclude(3, one_sample(GDP), equation_87)),
        *_repaired.regimes,
    ],
    note="The same bounds (35) and (36), from the middle term of (75) and t rounded down.",
)
