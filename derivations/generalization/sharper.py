"""The sharper bounds: the paper's argument, with the distance and the number of cells left exact.

phi[j] bounds the divergence between the outputs at any two datasets that are at most j apart.
"""

from collections.abc import Callable

from derivations.generalization import claim_1, claim_2, lemma_3, proposition_4
from derivations.generalization.cited import cover_distance
from derivations.generalization.covers import DP, GDP, RUNS, SIMPLEX, Privacy, log_of_power, mixture, uniform
from derivations.generalization.premises import Premises, admissible, objective
from derivations.generalization.rounding import log_increases
from symbolic import Bound, Claim, Group, calc, cases, catalog, facts, givens_at, have, induct, smaller
from symbolic.catalog.generalization.printed import PAPER
from symbolic.proofs import Proof
from symbolic.syntax.printer import text

Stable = Callable[[str, str, str], tuple[Premises, str, Proof]]
"""For a divergence, its distance and a bound on that: what is known, phi there, and why it applies."""


def _any(d: str, k: str, reach: str) -> tuple[Premises, str, Proof]:
    known = Premises(f"{k}: natural; phi[j]: real", [f"for all j in {k}..N: {d} <= phi[j]"])
    return known, f"phi[{reach}]", givens_at(reach)


def _dp(d: str, k: str, reach: str) -> tuple[Premises, str, Proof]:
    return DP.at(d, k), f"phi({reach})", claim_2.dp.at(D=d, k=reach, level=f"{k}*eps")


def _gdp(d: str, k: str, reach: str) -> tuple[Premises, str, Proof]:
    return GDP.at(d, k), f"phi({reach})", claim_2.gdp.at(D=d, k=reach, level=f"{k}*mu")


def _for_each_stability(key: str, derive: Callable[[Bound, Stable], Claim]) -> dict[str, Claim]:
    kinds = {f"{key}-bound": _any, f"{key}-bound-dp": _dp, f"{key}-bound-gdp": _gdp}
    return {name: derive(catalog.get(f"{PAPER}/{name}"), stable) for name, stable in kinds.items()}


def _every_dataset(
    bound: Bound, stable: Stable, cover: Premises, reach: str, cells: str, count: Claim, *near: Proof
) -> Claim:
    known, cost, by = stable("d_s", "k", reach)
    weights = Premises("M: integer", ["M >= 1", "D <= d_s - log(1/M)", "k <= N"])
    return (admissible(bound) + known + weights + cover).claim(
        bound.name,
        show=f"D <= {objective(bound)}",
        proof=calc(
            "D",
            ("<= d_s + log(M)", uniform.at(d="d_s")),
            (f"<= d_s + log({cells})", count, log_increases.at(u="M", v=cells)),
            (f"<= {cost} + log({cells})", cover_distance, *near, f"k <= {reach} <= N", by),
        ),
    )


# Covering: runs of m = 2r + 1 counts on K axes.

_ODD = Premises(where={"m": "2*r + 1"}) + RUNS + SIMPLEX
_SIMPLEX_CELLS = "binomial(floor(N/(2*r + 1)) + K, K)"

simplex_cells = (Premises("K, N, r: integer", ["K >= 1, N >= 1, r >= 0"], _ODD.where) + SIMPLEX).claim(
    "The cells that meet the simplex",
    show=f"M <= {_SIMPLEX_CELLS}",
    proof=["N/m >= 0", "n >= 1", lemma_3.closed_form.at(t="n")],
)
_covering = _for_each_stability(
    "covering",
    lambda bound, stable: _every_dataset(
        bound, stable, _ODD, "min(N, K*r)", _SIMPLEX_CELLS, simplex_cells, "floor(m/2) = r"
    ),
)

# Hybrid: runs of m counts on all Z axes. The indices of a cell sum to some J, and by (98) there are
# binomial(J + Z - 1, Z - 1) cells for each J.

_LAYERS = "Sum(binomial(J + Z - 1, Z - 1), (J, {}, {}))"
_hybrid_bound = catalog.get(f"{PAPER}/hybrid-bound")

layers = Claim(
    "The cells in the layers L to U",
    let="Z, L, U: integer",
    given="Z >= 2, 0 <= L <= U + 1",
    show=f"{_LAYERS.format('L', 'U')} = binomial(U + Z, Z) - binomial(L - 1 + Z, Z)",
    proof=induct(
        "U + 1 - L",
        cases(
            "U = L - 1",
            otherwise=calc(
                _LAYERS.format("L", "U"),
                f"= {_LAYERS.format('L', 'U - 1')} + binomial(U + Z - 1, Z - 1)",
                (
                    "= binomial(U - 1 + Z, Z) - binomial(L - 1 + Z, Z) + binomial(U + Z - 1, Z - 1)",
                    smaller(U="U - 1"),
                ),
                (
                    "= binomial(U + Z, Z) - binomial(L - 1 + Z, Z)",
                    facts.binomial_pascal.at(u="U - 1 + Z", k="Z"),
                ),
            ),
        ),
    ),
)
occupied = (admissible(_hybrid_bound) + Premises("J: natural", ["m*J <= N <= m*J + Z*(m - 1)"])).claim(
    "The layers that hold a dataset",
    show="L(m) <= J <= floor(N/m)",
    proof=["(N - Z*(m - 1))/m <= J <= N/m"],
)
# Every dataset lies in some layer J. No layer outside L(m)..floor(N/m) holds one, so none is counted.
_BAND = Premises(
    "J0: natural", ["m*J0 <= N <= m*J0 + Z*(m - 1)", f"M <= {_LAYERS.format('L(m)', 'floor(N/m)')}"]
)
_BAND_CELLS = "binomial(floor(N/m) + Z, Z) - binomial(L(m) - 1 + Z, Z)"
band_cells = (admissible(_hybrid_bound) + _BAND).claim(
    "The cells that meet the plane of datasets",
    show=f"M <= {_BAND_CELLS}",
    proof=[claim_1.type_count, occupied.at(J="J0"), layers.at(L="L(m)", U="floor(N/m)")],
)
_hybrid = _for_each_stability(
    "hybrid",
    lambda bound, stable: _every_dataset(
        bound, stable, proposition_4.SPREAD + _BAND, "min(N, d(m))", _BAND_CELLS, band_cells
    ),
)


# Typical: runs of m counts on all Z axes of the typical cube, as in Proposition 4.


def _typical_only(bound: Bound, stable: Stable) -> Claim:
    near, inside, by_near = stable("d_s", "k", "min(N, d(m))")
    far, outside, by_far = stable("d_out", "k_out", "N")
    cover = Premises("M: integer", ["M >= 1", "D_in <= d_s - log(1/M)", "k <= N", "M <= ceil(A/m)^Z"])
    cited = proposition_4.DATASETS + proposition_4.MEAN + proposition_4.FARTHEST + proposition_4.SPREAD
    return (admissible(bound) + cited + near + far + cover).claim(
        bound.name,
        show=f"I <= {objective(bound)}",
        proof=[
            calc(
                "D_in",
                ("<= d_s + log(M)", uniform.at(D="D_in", d="d_s")),
                (
                    "<= d_s + Z*log(ceil(A/m))",
                    "A >= 1",
                    "A/m > 0",
                    log_of_power.at(K="Z", n="ceil(A/m)", t="ceil(A/m)", c="1"),
                ),
                (f"<= {inside} + Z*log(ceil(A/m))", cover_distance, "k <= min(N, d(m)) <= N", by_near),
            ),
            calc("D_out", ("<= d_out", proposition_4.equation_78), (f"<= {outside}", by_far)),
            have(f"min(1, 2*Z/N^2)*D_out <= min(1, 2*Z/N^2)*{outside}", "min(1, 2*Z/N^2) >= 0"),
            proposition_4.equation_77,
        ],
    )


RESULTS = _covering | _hybrid | _for_each_stability("typical", _typical_only)
