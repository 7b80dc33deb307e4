"""The sharper bounds: the paper's argument, with the distance and the number of cells left exact.

phi[j] bounds the divergence between the outputs at any two datasets that are at most j apart. For each
integer r >= 0 or m >= 1, with d(m) = min(m - 1, 1)*floor(Z*m/4):

    covering  D <= phi[min(N, K*r)] + log(binomial(floor(N/(2*r + 1)) + K, K))
    hybrid    D <= phi[min(N, d(m))] + log(binomial(floor(N/m) + Z, Z) - binomial(L(m) - 1 + Z, Z))
    typical   I <= phi[min(N, d(m))] + Z*log(ceil(A/m)) + min(1, 2*Z/N^2)*phi[N]

where L(m) = max(0, ceil((N - Z*(m - 1))/m)) and A = min(N, floor(2*sqrt(N*log(N)))) + 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from derivations.generalization import cited, claim_2, lemma_3, typical_set
from derivations.generalization.covers import AXIS, IN_CELL, LEGEND, mixture, radius, uniform
from derivations.generalization.premises import NOTATION, admissible, objective
from derivations.generalization.rounding import log_increases, log_of_count
from symbolic import Bound, Claim, calc, cases, catalog, facts, givens_at, have, induct, smaller
from symbolic.catalog.generalization import sharper
from symbolic.catalog.generalization.printed import PAPER
from symbolic.content.proofs import Proof
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

_RENAMED = "That d is written D' here, since d(m) is a distance."
_NOTATION = {**NOTATION, "div": "D'"}


@dataclass(frozen=True)
class _Stability:
    known: Callable[[str, str, str], Setting]
    """What is known of a divergence at a distance."""
    phi: str
    within: Claim
    """So the divergence is at most phi at any distance from there to N."""

    @property
    def outside(self) -> dict[str, str]:
        """The further values at which `within` speaks of an atypical dataset."""
        return {"level": "level_out"} if "level" in self.within.setting.named else {}


def _stability(
    name: str, let: str, known: Callable[[str, str, str], Setting], phi: str, by: Proof
) -> _Stability:
    at = "phi({})" if phi else "phi[{}]"
    setting = Setting().extended(
        let=f"N, reach: integer; {let}", where={"phi(k)": phi} if phi else {}, given="k <= reach <= N"
    )
    return _Stability(
        known,
        at,
        Claim(
            name,
            within=joined(setting, known("div", "k", "level")),
            show=f"div <= {at.format('reach')}",
            proof=by,
            notation=_NOTATION,
        ),
    )


def _any(d: str, k: str, _: str) -> Setting:
    return Setting().extended(let=f"{k}: natural; phi[j]: real", given=f"for all j in {k}..N: {d} <= phi[j]")


_STABILITIES = {
    "": _stability("Stability, up to a distance", "", _any, "", givens_at("reach")),
    "-dp": _stability(
        "(15), up to a distance",
        "eps: positive",
        partial(cited.stable, "eps"),
        sharper.DP,
        ["k*eps <= reach*eps", claim_2.dp.at(D="div", k="reach")],
    ),
    "-gdp": _stability(
        "(16), up to a distance",
        "mu: positive",
        partial(cited.stable, "mu"),
        sharper.GDP,
        ["k*mu <= reach*mu", claim_2.gdp.at(D="div", k="reach")],
    ),
}

_capped = Claim("No centre is more than N away", given="k <= N, k <= x", show="k <= min(N, x) <= N")
_exactly = Claim(
    "(47), at bounds on both terms",
    within=cited.from_centre("D", "div"),
    given="div <= cost, log(M) <= cells",
    show="D <= cost + cells",
    proof=uniform.at(d="div"),
)


def _mixture(worst: str) -> Setting:
    return mixture(worst, "div").extended(given="k <= N")


def _nearest(stability: _Stability, worst: str, distance: str, cells: str) -> Proof:
    """From k <= distance and log(M) <= cells to the bound on the worst divergence."""
    reach = f"min(N, {distance})"
    return [
        _capped.at(x=distance),
        stability.within.at(reach=reach),
        _exactly.at(D=worst, cost=stability.phi.format(reach), cells=cells),
    ]


def _every_dataset(key: str, cover: Setting, distance: str, cells: str, *by: Proof) -> dict[str, Claim]:
    found = {}
    for suffix, stability in _STABILITIES.items():
        bound = catalog.get(f"{PAPER}/{key}{suffix}")
        found[key + suffix] = Claim(
            bound.name,
            within=joined(admissible(bound), stability.known("div", "k", "level"), _mixture("D"), cover),
            show=f"D <= {objective(bound)}",
            note=f"{LEGEND} {_RENAMED}",
            proof=[
                *by,
                log_increases.at(u="M", v=cells),
                _nearest(stability, "D", distance, f"log({cells})"),
            ],
            notation=_NOTATION,
        )
    return found


# Covering: runs of m = 2r + 1 counts on K axes.

_ODD_AXIS = joined(Setting().extended(where={"m": "2*r + 1"}), AXIS)
_ODD = joined(_ODD_AXIS, IN_CELL, cited.SIMPLEX)
_SIMPLEX_CELLS = "binomial(floor(N/(2*r + 1)) + K, K)"

simplex_cells = Claim(
    "The cells that meet the simplex",
    within=joined(_ODD_AXIS.extended(let="K, N, r: integer", given="K >= 1, N >= 1, r >= 0"), cited.SIMPLEX),
    show=f"M <= {_SIMPLEX_CELLS}",
    proof=["N/m >= 0", "T >= 1", lemma_3.closed_form.at(t="T")],
    notation=_NOTATION,
)
_radius = Claim(
    "The radius of an odd cell",
    let="K, r: integer",
    where={"m": "2*r + 1"},
    given="k <= K*floor(m/2)",
    show="k <= K*r",
    proof="floor(m/2) = r",
    notation=_NOTATION,
)
_covering = _every_dataset("covering-bound", _ODD, "K*r", _SIMPLEX_CELLS, simplex_cells, radius, _radius)

# Hybrid: runs of m counts on all Z axes. The indices of a cell sum to some J, and by (98) there are
# binomial(J + Z - 1, Z - 1) cells for each J.

_LAYERS = "Sum(binomial(J + Z - 1, Z - 1), (J, {}, {}))"
_LAYER = "J -> binomial(J + Z - 1, Z - 1)"
_hybrid_bound = catalog.get(f"{PAPER}/hybrid-bound")

layers = Claim(
    "The cells in the layers L to U",
    let="Z, L, U: integer",
    given="Z >= 2, 0 <= L <= U + 1",
    show=f"{_LAYERS.format('L', 'U')} = binomial(U + Z, Z) - binomial(L - 1 + Z, Z)",
    proof=induct(
        "U + 1 - L",
        cases(
            (
                "U < L",
                have("U = L - 1", facts.integer_gap.at(m="U", n="L")),
                facts.sum_empty.at(f=_LAYER, a="L", b="U"),
            ),
            otherwise=calc(
                _LAYERS.format("L", "U"),
                (
                    f"= {_LAYERS.format('L', 'U - 1')} + binomial(U + Z - 1, Z - 1)",
                    facts.sum_last.at(f=_LAYER, a="L", b="U"),
                ),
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
occupied = Claim(
    "The layers that hold a dataset",
    within=admissible(_hybrid_bound),
    let="J: natural",
    given="m*J <= N <= m*J + Z*(m - 1)",
    show="L(m) <= J <= floor(N/m)",
    proof=[
        have("J <= floor(N/m)", "J <= N/m"),
        have("ceil((N - Z*(m - 1))/m) <= J", "(N - Z*(m - 1))/m <= J"),
    ],
    notation=_NOTATION,
)
# Every dataset lies in some layer J. No layer outside L(m)..floor(N/m) holds one, so none is counted.
_BAND = Setting().extended(
    let="J0: natural",
    where=_hybrid_bound.where,
    given=["m*J0 <= N <= m*J0 + Z*(m - 1)", cited.cells_in_layers("L(m)", "floor(N/m)")],
)
_BAND_CELLS = "binomial(floor(N/m) + Z, Z) - binomial(L(m) - 1 + Z, Z)"
band_cells = Claim(
    "The cells that meet the plane of datasets",
    within=joined(admissible(_hybrid_bound), _BAND),
    show=f"M <= {_BAND_CELLS}",
    proof=[
        have("L(m) >= 0", facts.max_cases.at(u="0", v="ceil((N - Z*(m - 1))/m)")),
        occupied.at(J="J0"),
        "L(m) <= floor(N/m) + 1",
        layers.at(L="L(m)", U="floor(N/m)"),
    ],
    notation=_NOTATION,
)
_hybrid = _every_dataset(
    "hybrid-bound", joined(typical_set.SPREAD, _BAND), "d(m)", _BAND_CELLS, band_cells, typical_set.radius
)

# Typical: runs of m counts on all Z axes of the typical cube, as in Proposition 4.

_CUBE_CELLS = "Z*log(ceil(A/m))"
cube_cells = Claim(
    "The cells of the typical cube",
    within=joined(
        admissible(catalog.get(f"{PAPER}/typical-bound")).extended(given="M >= 1"), typical_set.CUBE
    ),
    show=f"log(M) <= {_CUBE_CELLS}",
    proof=[
        typical_set.one_count,
        "A >= 1",
        "A/m > 0",
        "ceil(A/m) > 0",
        log_of_count.at(K="Z", t="ceil(A/m)"),
    ],
    notation=_NOTATION,
)


def _typical_only(bound: Bound, stability: _Stability) -> Claim:
    datasets = joined(
        typical_set.DATASETS,
        typical_set.MEAN,
        stability.known("d_out", "k_out", "level_out"),
        typical_set.FARTHEST,
    )
    cover = joined(
        stability.known("div", "k", "level"), _mixture("D_in"), typical_set.SPREAD, typical_set.CUBE
    )
    inside, outside = stability.phi.format("min(N, d(m))"), stability.phi.format("N")
    return Claim(
        bound.name,
        within=joined(admissible(bound), datasets, cover),
        show=f"I <= {objective(bound)}",
        note=f"{typical_set.LEGEND} {_RENAMED}",
        example=typical_set.AT_CENTRE,
        proof=[
            cube_cells,
            typical_set.radius,
            _nearest(stability, "D_in", "d(m)", _CUBE_CELLS),
            stability.within.at(div="d_out", k="k_out", reach="N", **stability.outside),
            typical_set.equation_78.at(outside=outside),
            typical_set.equation_77.at(inside=f"{inside} + {_CUBE_CELLS}", outside=outside),
        ],
        notation=_NOTATION,
    )


_typical = {
    f"typical-bound{suffix}": _typical_only(catalog.get(f"{PAPER}/typical-bound{suffix}"), stability)
    for suffix, stability in _STABILITIES.items()
}

RESULTS = _covering | _hybrid | _typical
