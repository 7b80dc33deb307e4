"""How a derivation reaches a printed bound from the objective that its appendix minimises."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from symbolic import Bound, Claim, calc
from symbolic.catalog.generalization import printed
from symbolic.content.proofs import Hint, Proof
from symbolic.sorts.combining import joined, renamed
from symbolic.sorts.setting import Premise, Setting, member
from symbolic.syntax.printer import text

_OF_A_COVER = {
    **{name: name for name in ("t", "m", "T", "A", "M", "k", "d")},
    **{name: f"{name}_{{#1}}" for name in ("F", "G", "w", "c", "n", "q")},
    "level": r"\ell",
    "level_out": r"\ell_{\mathrm{out}}",
    "centre": "c_{#1}",
    "rest": "R",
    **{name: rf"{name[0]}_{{\mathrm{{{name[2:]}}}}}" for name in ("D_in", "D_out", "d_out", "k_out")},
}
# What belongs to a second cover is primed.
NOTATION = {
    **printed.NOTATION,
    **{name: _OF_A_COVER[name] for name in ("level", "level_out", "centre", "rest")},
    **{f"{name}2": re.sub(r"^(\\?[A-Za-z]+)", r"\1'", latex) for name, latex in _OF_A_COVER.items()},
    "S": "S_{#1}(#2)",
    "phi": r"\phi\left(#1\right)",
}


def domain(bound: Bound) -> Setting:
    """The variables of a bound, and their ranges."""
    return bound.setting.assuming(map(Premise, bound.givens))


def admissible(bound: Bound) -> Setting:
    """The domain of a bound, and any admissible value of its parameter."""
    return domain(bound).extended(let=f"{bound.parameter}: integer").assuming(map(Premise, bound.limits))


def conditions(bound: Bound, number: int = 1) -> Setting:
    """The domain of one regime."""
    return domain(bound).assuming(map(Premise, bound.regimes[number - 1].conditions))


def _chosen(bound: Bound, number: int) -> dict[str, str]:
    return {name: text(choices[0]) for name, choices in bound.regimes[number - 1].candidates.items()}


def in_regime(bound: Bound, number: int = 1) -> Setting:
    """The domain of one regime, with the parameter at its first choice there."""
    return conditions(bound, number).extended(where=_chosen(bound, number))


def _second(cover: Setting) -> tuple[Setting, dict[str, str]]:
    """The same of another cover, with a 2 after each name that it introduces, and the values for `at`."""
    own = {name: role.indices for name, role in cover.named.items() if role.kind != "size"}
    own |= {definition.name: definition.parameters for definition in cover.definitions}
    values = {name: text(member(f"{name}2", indices)) for name, indices in own.items()}
    return renamed(cover, {name: f"{name}2" for name in own}), values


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
        self,
        number: int,
        premises: Setting,
        step: Claim,
        *,
        when: str = "",
        show: str,
        shared: Setting | None = None,
        first: Proof = (),
        **fields: Any,
    ) -> Claim:
        """`show` under the conditions `when`, by way of a regime.

        `step` shows the objective from `premises` at any t. Each candidate for t has its own cover, and so
        its own copy of all premises but the `shared`. `first` admits a t that the bound does not.
        """
        bound, regime = self.bound, self.bound.regimes[number - 1]
        setting = joined(
            domain(bound).extended(where=_chosen(bound, number), given=when), shared or Setting(), premises
        )
        uses: list[Hint] = [step.at()]
        for choice in regime.candidates.get(bound.parameter, ())[1:]:
            other, values = _second(
                joined(Setting().extended(where={bound.parameter: text(choice)}), premises)
            )
            assert step.statement
            names = [variable.name for variable in step.statement.variables]
            uses.append(step.at(**{name: values[name] for name in names if name in values}))
            setting = joined(setting, other)
        quantity, value = text(bound.quantity), self.obligations[f"value-{number}"]
        at_choice, printed_bound = map(text, value.shows[""].children)
        if uses[1:]:
            one, another = map(text, value.shows[""].children[0].children)
            uses.append(_better.at(q=quantity, u=one, v=another))
        claim = Claim(
            f"{bound.name}: regime {number} {regime.label}" if bound.regimes[1:] else bound.name,
            within=setting,
            show={regime.label: show},
            proof=calc(
                quantity,
                (f"<= {at_choice}", self.obligations.get(f"admissible-{number}", first), uses),
                (f"<= {printed_bound}", value),
                label=regime.label,
            ),
            notation=NOTATION,
            **fields,
        )
        claim.file, claim.line = step.file, step.line
        return claim
