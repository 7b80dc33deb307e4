"""Linear programming by HiGHS, with an exact answer: (1, 1) is 1/2*(2, 0) + 1*(0, 1)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq

from proofs_checks.search.multipliers.rounding import Column, corrected, numbered, sparse, to_fraction

_NEGLIGIBLE = 1e-10


def cone_weights(target: Column, columns: Sequence[Column]) -> list[Fraction] | None:
    """Weights, none negative and few positive, with which the columns add up to `target`."""
    if not target:
        return [Fraction(0)] * len(columns)
    if not target.keys() <= numbered(columns).keys():
        return None
    from scipy.optimize import linprog

    rows = numbered(columns)
    wanted = sparse([target], rows).toarray().ravel()
    found = linprog([1] * len(columns), A_eq=sparse(columns, rows), b_eq=wanted, method="highs-ds")
    if not found.success:
        return None
    # At a vertex the columns in use are independent, so they determine their weights.
    least = _NEGLIGIBLE * max(found.x)
    used = [place for place, weight in enumerate(found.x) if weight > least]
    for exact in corrected(target, [columns[place] for place in used], [[fmpq(0)] * len(used)]):
        if all(weight >= 0 for weight in exact):
            weights = dict(zip(used, map(to_fraction, exact), strict=True))
            return [weights.get(place, Fraction(0)) for place in range(len(columns))]
    return None
