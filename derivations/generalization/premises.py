"""How a cited result enters a derivation, and how a derivation reaches a printed bound.

The language has no algorithms or measures. So a divergence, a distance or a number of cells is a
variable, and what a cited result says of it is a given of every claim that needs it.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from symbolic import Bound, Claim, calc
from symbolic.catalog.generalization import printed
from symbolic.content.proofs import Hint, Proof
from symbolic.sorts.setting import Setting
from symbolic.syntax.printer import text
from symbolic.syntax.tree import size_of

_OF_A_COVER = {
    **{name: name for name in ("t", "m", "T", "A", "M", "k", "d")},
    **{name: f"{name}_{{#1}}" for name in ("F", "G", "w", "c")},
    **{name: rf"{name[0]}_{{\mathrm{{{name[2:]}}}}}" for name in ("D_in", "D_out", "d_out", "k_out")},
}
# What belongs to a second cover is primed.
NOTATION = {
    **printed.NOTATION,
    **{f"{name}2": f"{latex[0]}'{latex[1:]}" for name, latex in _OF_A_COVER.items()},
    "phi": r"\phi\left(#1\right)",
}


@dataclass(frozen=True)
class Premises:
    """Variables, definitions and givens that several claims share. `+` joins them."""

    let: str = ""
    given: Sequence[str] = ()
    where: Mapping[str, str] = field(default_factory=dict)

    def __add__(self, other: Premises) -> Premises:
        declared = dict.fromkeys(part.strip() for part in f"{self.let};{other.let}".split(";"))
        given = dict.fromkeys((*self.given, *other.given))
        return Premises("; ".join(filter(None, declared)), tuple(given), {**self.where, **other.where})

    def claim(self, name: str, **fields: Any) -> Claim:
        claim = Claim(name, let=self.let, given=self.given, where=self.where, notation=NOTATION, **fields)
        author = sys._getframe(1)
        claim.file, claim.line = author.f_code.co_filename, author.f_lineno
        return claim

    def second(self) -> tuple[Premises, dict[str, str]]:
        """The same of another cover, with a 2 after each name declared here, and the values for `at`."""
        setting = Setting().extended(let=self.let)
        sizes = {size_of(name).name for name in setting.index_sets}
        own = {name: v.indices for name, v in setting.named.items() if name not in sizes}
        own |= {name: () for name in self.where if name.isidentifier()}
        pattern = re.compile(rf"\b({'|'.join(own)})\b")

        def renamed(source: str) -> str:
            return pattern.sub(r"\g<1>2", source)

        where = {renamed(name): renamed(body) for name, body in self.where.items()}
        values = {name: f"{name}2" + (f"[{', '.join(at)}]" if at else "") for name, at in own.items()}
        return Premises(renamed(self.let), [*map(renamed, self.given)], where), values


def domain(bound: Bound) -> Premises:
    """The variables of a bound, and their ranges."""
    return Premises(bound.let, [*map(text, bound.givens)], bound.where)


def admissible(bound: Bound) -> Premises:
    """The domain of a bound, and any admissible value of its parameter."""
    return domain(bound) + Premises(f"{bound.parameter}: integer", [*map(text, bound.limits)])


def in_regime(bound: Bound, number: int = 1) -> Premises:
    """The domain of one regime, with the parameter at its first choice there."""
    regime = bound.regimes[number - 1]
    chosen = {name: text(choices[0]) for name, choices in regime.candidates.items()}
    return domain(bound) + Premises(given=[*map(text, regime.conditions)], where=chosen)


def objective(bound: Bound, number: int = 1) -> str:
    found = bound.objective_of(bound.regimes[number - 1]) if bound.regimes else bound.target
    assert found is not None
    return text(found)


def formula(bound: Bound, number: int = 1) -> str:
    """What a regime gives, as the paper prints it."""
    return text(bound.regimes[number - 1].formula)


_better = Claim("The better of two covers", given="q <= u, q <= v", show="q <= min(u, v)")


class Derivation:
    """From "the quantity is at most the objective" to the printed bound of each regime."""

    def __init__(self, bound: Bound, proofs: Mapping[str, Proof]) -> None:
        self.bound, self.obligations = bound, bound.obligations(proofs)

    @property
    def regimes(self) -> list[Claim]:
        """That the regimes cover the domain, and that one which defers to another bound may."""
        return [claim for key, claim in self.obligations.items() if key.startswith(("covered", "applies"))]

    def conclude(
        self, number: int, premises: Premises, step: Claim, shared: Premises | None = None, **fields: Any
    ) -> Claim:
        """The printed bound of a regime, where `step` shows the objective from `premises` at any t.

        Each candidate for t has its own cover, and so its own copy of all premises but the `shared`.
        """
        bound, regime = self.bound, self.bound.regimes[number - 1]
        setting, uses = in_regime(bound, number) + (shared or Premises()) + premises, list[Hint]([step.at()])
        for choice in regime.candidates.get(bound.parameter, ())[1:]:
            other, values = (Premises(where={bound.parameter: text(choice)}) + premises).second()
            assert step.statement
            names = [variable.name for variable in step.statement.variables]
            uses.append(step.at(**{name: values[name] for name in names if name in values}))
            setting += other
        quantity, value = text(bound.quantity), self.obligations[f"value-{number}"]
        at_choice, printed_bound = map(text, value.shows[""].children)
        if uses[1:]:
            first, second = map(text, value.shows[""].children[0].children)
            uses.append(_better.at(q=quantity, u=first, v=second))
        claim = setting.claim(
            f"{bound.name}: regime {number} {regime.label}" if bound.regimes[1:] else bound.name,
            show={regime.label: f"{quantity} <= {printed_bound}"},
            proof=calc(
                quantity,
                (f"<= {at_choice}", self.obligations.get(f"admissible-{number}", ()), uses),
                (f"<= {printed_bound}", value),
                label=regime.label,
            ),
            **fields,
        )
        claim.file, claim.line = step.file, step.line
        return claim
