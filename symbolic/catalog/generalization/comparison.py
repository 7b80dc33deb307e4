"""Every bound that applies to one setting, from the catalogue's own formulas."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from symbolic import catalog
from symbolic.bounds import Bound
from symbolic.bounds.values import choices_at, regime_at
from symbolic.catalog.generalization import printed
from symbolic.catalog.generalization.cell_size import best_size, check_monotone
from symbolic.catalog.generalization.sharper import COVERS, DP, GDP, Stability, positive, within_limit
from symbolic.numeric import exact
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Node, Var, lift

ASSUMPTION = (
    "The algorithm ignores the order of its samples, which are drawn independently from one distribution. "
    "Without that the bounds on information fail, even for an algorithm with no privacy."
)
EQUATIONS = {"": (20, 30), "eps": (20, 24, 26, 27, 30, 33, 34), "mu": (20, 25, 28, 29, 30, 35, 36)}
"""The printed bounds for each kind of level, of which some hold only in their regime."""
TABLE = ("table-1-mutual-information", "table-1-max-information", "table-1-stability")

Kind = Literal["divergence", "information", "generalization"]
KINDS: dict[str, Kind] = {"D": "divergence", "I": "information", "gen": "generalization"}


@dataclass(frozen=True)
class Row:
    """One bound. Its values are mpmath numbers, or None where it gives none."""

    key: str
    """An equation's number, or a name."""
    id: str
    kind: Kind
    """What it bounds first: the divergence at every dataset, I(S;W) only, or the expected error only."""
    regime: str
    nats: Any
    generalization: Any
    """(8): the absolute expected generalization error is at most this."""
    pac_bayes: Any = None
    """(38): with probability 1 - beta, the error of the drawn dataset is at most this."""
    choices: dict[str, int] = field(default_factory=dict)
    """The parts per axis t and, for a sharper bound, its cell's radius r or width m."""
    minimal: bool = True
    """False if the search for the best cell size was cut short. The bound is valid either way."""
    needs: str = ""
    """What it assumes beyond a sub-Gaussian loss. Such a row is never named best."""


@dataclass(frozen=True)
class Comparison:
    rows: tuple[Row, ...]
    assumption: str = ASSUMPTION

    def __getitem__(self, key: str | int) -> Row:
        for row in self.rows:
            if row.key == str(key):
                return row
        raise KeyError(f"{key} does not apply here; these do: {', '.join(row.key for row in self.rows)}")

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @property
    def bounds(self) -> dict[str, Any]:
        """The bounds on information, in nats, by key."""
        return {row.key: row.nats for row in self.rows if row.nats is not None}

    def best(self, of: Literal["nats", "generalization", "pac_bayes"] = "generalization") -> Row | None:
        """The row with the least such value; the first, in a tie."""
        rivals = [row for row in self.rows if getattr(row, of) is not None and not row.needs]
        least = min((getattr(row, of) for row in rivals), default=None)
        # Two routes to one number may differ in the spare bits.
        return next((row for row in rivals if getattr(row, of) - least <= abs(least) / 10**19), None)


def whole(value: Any, name: str, least: int) -> int:
    number = exact.rational(value, name)
    if number.denominator != 1 or number < least:
        raise ReadError(f"{name} must be an integer of at least {least}, not {value}")
    return int(within_limit(number, name))


def equation(number: int) -> Bound:
    return catalog.get(f"{printed.PAPER}/equation-{number}")


def one_level(epsilon: Any, mu: Any, stability: Any) -> None:
    levels = {"epsilon": epsilon, "mu": mu, "a stability function": stability}
    given = [name for name, level in levels.items() if level is not None]
    if given[1:]:
        raise ReadError(f"give one privacy level, not {' and '.join(given)} at once")


def compare(
    n: Any,
    alphabet: Any,
    *,
    epsilon: Any = None,
    mu: Any = None,
    stability: Any = None,
    sigma: Any = "1/2",
    beta: Any = "0.05",
    digits: int = 15,
    sharper: bool = True,
) -> Comparison:
    """The bounds for n samples from an alphabet of this size, and a sigma-sub-Gaussian loss.

    The algorithm is epsilon-DP, or mu-GDP, or has a `Stability`, or none of these. Numbers are read
    exactly, so 0.1 is one tenth, and every value has at least `digits` correct digits.
    """
    one_level(epsilon, mu, stability)
    n, alphabet = whole(n, "N", 1), whole(alphabet, "the size of the alphabet", 2)
    point = {"N": Fraction(n), "Z": Fraction(alphabet), "K": Fraction(alphabet - 1)}
    point |= {"sigma": positive(sigma, "sigma"), "beta": positive(beta, "beta")}
    if point["beta"] >= 1:
        raise ReadError(f"beta is a probability of failure and must be below 1, not {beta}")
    level = "eps" if epsilon is not None else "mu" if mu is not None else ""
    if level:
        point[level] = positive(epsilon, "epsilon") if level == "eps" else positive(mu, "mu")
        stability = Stability(DP if level == "eps" else GDP, **{level: point[level]})
    elif stability is not None:
        stability = stability if isinstance(stability, Stability) else Stability(stability)
        check_monotone(stability, n)
    rows = _Rows(point, digits)
    for number in EQUATIONS[level]:
        rows.add_printed(number)
    if sharper and stability is None:
        rows.add_sharper("covering", Stability("0", reach=0))
    elif sharper:
        for key, cover in COVERS.items():
            if not cover.atypical or stability.reach is None or stability.reach >= n:
                rows.add_sharper(key, stability)
    if level:
        rows.add_direct(level)
    return Comparison(tuple(rows.found))


class _Rows:
    def __init__(self, point: dict[str, Fraction], digits: int) -> None:
        self.point, self.digits = point, digits
        self.found: list[Row] = []

    def value(self, term: Node) -> Any:
        return exact.value(term, self.point, self.digits)

    def add(self, key: str, bound: Bound, nats: Node, regime: str, **more: Any) -> None:
        kind = KINDS[text(bound.quantity)]
        error = substitute(printed.theorem_3.regimes[0].formula, {"I": nats})
        # (38) needs the divergence at every dataset, and a second sample.
        if kind == "divergence" and self.point["N"] > 1:
            more["pac_bayes"] = self.value(substitute(printed.equation_38.regimes[0].formula, {"D": nats}))
        self.found.append(Row(key, bound.id, kind, regime, self.value(nats), self.value(error), **more))

    def add_printed(self, number: int) -> None:
        bound = equation(number)
        if regime := regime_at(bound, self.point):
            when = ", ".join(map(text, regime.conditions))
            self.add(str(number), bound, regime.formula, when, choices=choices_at(bound, regime, self.point))

    def add_sharper(self, key: str, stability: Stability) -> None:
        bound, n = stability.bound(key), int(self.point["N"])
        size, minimal = best_size(key, stability, n, int(self.point["Z"]))
        assert bound.target is not None
        # Substituted, since a user's level may be named like one of ours.
        values = {name: lift(level) for name, level in stability.levels.items()} | {
            bound.parameter: lift(size)
        }
        nats = substitute(bound.scope.unfold(bound.target), values)
        span = exact.exactly(bound.scope.unfold(Var("A")) - 1, self.point) if key == "typical" else n
        parts = int(span or 0) // (2 * size + 1 if key == "covering" else size) + 1
        self.add(key, bound, nats, "", choices={"t": parts, bound.parameter: size}, minimal=minimal)

    def add_direct(self, level: str) -> None:
        for key, bound, formula, needs in direct(level):
            if key != "table-1-stability" or self.point["sigma"] == Fraction(1, 2):
                self.found.append(
                    Row(key, bound.id, "generalization", "", None, self.value(formula), needs=needs)
                )


def direct(level: str) -> Iterator[tuple[str, Bound, Node, str]]:
    """The bounds on the error that ignore the alphabet: key, bound, formula in sigma and the level, needs."""
    for key in TABLE if level == "eps" else ():
        bound = catalog.get(f"{printed.PAPER}/{key}")
        yield (
            key,
            bound,
            bound.regimes[0].formula,
            "a loss between 0 and 1" if key == "table-1-stability" else "",
        )
    ends = {"a": lift(0), "b": 2 * Var("sigma"), "gamma": Var(level)}
    formula = substitute(printed.equation_40.regimes[0].formula, ends)
    yield "equation-40", printed.equation_40, formula, "a loss whose range is at most 2 sigma long"
