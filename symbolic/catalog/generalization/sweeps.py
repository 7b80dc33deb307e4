"""Every bound over arrays of settings."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any, Literal

from symbolic.catalog.generalization.comparison import (
    ASSUMPTION,
    EQUATIONS,
    UNIT_LOSS_ONLY,
    Row,
    compare,
    direct,
    equation,
    errors,
    one_level,
    sharper_rows,
    stability_of,
)
from symbolic.syntax.parser import parse_formula
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Node, Var

_DERIVED = {"K": Var("Z") - 1}
_RANGES = ("N >= 1", "Z >= 2", "eps > 0", "mu > 0", "sigma > 0", "0 < beta < 1")
_ARGUMENTS = {"N": "n", "Z": "alphabet", "eps": "epsilon", "mu": "mu", "sigma": "sigma", "beta": "beta"}


@dataclass(frozen=True)
class Sweep:
    """Float arrays by the keys of `Row`, with nan where a bound does not apply."""

    nats: dict[str, Any] = field(default_factory=dict)
    generalization: dict[str, Any] = field(default_factory=dict)
    pac_bayes: dict[str, Any] = field(default_factory=dict)
    t: dict[str, Any] = field(default_factory=dict)
    needs: dict[str, str] = field(default_factory=dict)
    """The bounds that assume more than a sub-Gaussian loss, which are never named best."""
    assumption: str = ASSUMPTION

    def best(self, of: Literal["nats", "generalization", "pac_bayes"] = "generalization") -> Any:
        """The key of the least bound at each point: the first, in a tie, and "" if there is none."""
        import numpy as np

        rivals = {key: values for key, values in getattr(self, of).items() if key not in self.needs}
        table = np.stack(list(rivals.values()))
        tied = table <= np.fmin.reduce(table) * (1 + 1e-12)
        return np.where(tied.any(axis=0), np.array(list(rivals))[tied.argmax(axis=0)], "")


def sweep(
    n: Any,
    alphabet: Any,
    *,
    epsilon: Any = None,
    mu: Any = None,
    stability: Any = None,
    sigma: Any = 0.5,
    beta: Any = 0.05,
    sharper: bool = True,
) -> Sweep:
    """`compare` over arrays that broadcast. Regimes are still decided exactly.

    The sharper bounds take a search at each point, so leave them out of a large grid.
    """
    import numpy as np

    from symbolic.bounds.arrays import regimes_on, whole
    from symbolic.numeric.arrays import Grid

    one_level(epsilon, mu, stability)
    given = {"N": n, "Z": alphabet, "eps": epsilon, "mu": mu, "sigma": sigma, "beta": beta}
    grid = Grid(
        {name: array for name, array in given.items() if array is not None or name not in ("eps", "mu")}
    )
    level = next((name for name in ("eps", "mu") if name in grid.floats), "")

    valid = whole(grid, "N") & whole(grid, "Z")
    for condition in map(parse_formula, _RANGES):
        valid &= grid.evaluate(condition) if condition.free <= set(grid.floats) else True
    # An entry that no float holds may be past the limit on digits.
    for place in np.flatnonzero(~valid | np.isnan(list(grid.floats.values())).any(axis=0)).tolist():
        setting: dict[str, Any] = {_ARGUMENTS[name]: grid.number(name, place) for name in grid.floats}
        compare(**setting, sharper=False)  # if it raises, it names the argument and its value

    found = Sweep()

    def column(table: dict[str, Any], key: str) -> Any:
        if key not in table:
            table[key] = np.full(grid.shape, np.nan)
        return table[key].reshape(-1)

    def put(table: dict[str, Any], key: str, term: Node | None, mask: Any) -> None:
        if term is not None:
            column(table, key)[mask] = grid.evaluate(substitute(term, _DERIVED), mask)[mask]

    for number in EQUATIONS[level]:
        bound, key = equation(number), str(number)
        for regime, mask in regimes_on(bound, grid, valid, _DERIVED):
            expected, pac_bayes = errors(regime.formula)
            put(found.nats, key, regime.formula, mask)
            put(found.generalization, key, expected, mask)
            put(found.t, key, regime.candidates.get("t", (None,))[0], mask)
            if bound.quantity is Var("D"):
                put(found.pac_bayes, key, pac_bayes, mask & (grid.floats["N"] != 1))

    @cache
    def searched(**point: Fraction) -> list[Row]:
        return list(sharper_rows({**point, "K": point["Z"] - 1}, stability_of(point, stability), 17))

    for place in range(grid.size if sharper else 0):
        for row in searched(**{name: grid.number(name, place) for name in grid.floats}):
            values = (row.nats, row.generalization, row.pac_bayes, row.choices["t"])
            tables = (found.nats, found.generalization, found.pac_bayes, found.t)
            for table, value in zip(tables, values, strict=True):
                if value is not None:
                    column(table, row.key)[place] = float(value) if value < 10**308 else np.inf

    for key, _, formula, needs in direct(level) if level else ():
        put(
            found.generalization,
            key,
            formula,
            grid.floats["sigma"] == 0.5 if key == UNIT_LOSS_ONLY else valid,
        )
        found.needs.update({key: needs} if needs else {})
    return found
