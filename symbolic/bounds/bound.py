"""A bound, with its claims and its values. SymPy, Arb and NumPy are loaded on first use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from symbolic.bounds.derived import derived_regimes, value_at
from symbolic.claims import Claim, Typeset
from symbolic.content.bounds import BoundContent, Regime, Value
from symbolic.content.proofs import Proof
from symbolic.derive.questions import NoAnswer
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.tree import ONE, ZERO, Node, Rel


class Bound(BoundContent, Typeset):
    """`on` is at most `objective` for every parameter in `over`, and so at most what each regime gives.

    `on` is a term, or a new name for a quantity outside the language, such as a mutual information.
    For a term the first step is a claim too; for a name it is the premise, and the claims begin at
    the objective. `gives` is short for one regime with no condition. `relaxed` is the real range of
    `optimum`; by default it keeps the sign and the strict limits of `over`. A bound with an objective
    and no regimes derives them, within all the limits of `over`.
    """

    @cached_property
    def _derived(self) -> tuple[tuple[Regime, ...], str]:
        try:
            return tuple(regime._read(self) for regime in derived_regimes(self)), ""
        except NoAnswer as error:
            return (), str(error)

    def _value_at(self, objective: Node, when: tuple[Node, ...], choices: tuple[Node, ...]) -> Node:
        return value_at(self, objective, when, choices)

    @property
    def points(self) -> Statement:
        """A statement whose admissible points are those that `evaluate` takes."""
        chosen = [self.parameter] if self.parameter and not self.regimes else []
        limits = [self.unfold(limit) for limit in self.limits] if chosen else []
        read = Statement.of(Rel("<=", ZERO, ONE), [*self.domain, *limits])
        variables = tuple(Variable(name, self.is_integer(name)) for name in (*self.variables, *chosen))
        return Statement(variables, read.givens, read.goal)

    @cached_property
    def optimum(self) -> dict[str, Any]:
        """The real parameter that SymPy finds best, by name. Empty if it finds no closed form."""
        from symbolic.derive.relaxed_optimum import derive

        found = derive(self)
        return {} if found is None else {self.parameter: found.expr}

    def obligations(self, proofs: Mapping[str, Proof] | None = None) -> dict[str, Claim]:
        """The claims that make the regimes right, by key, each with its proof from `proofs`.

        The keys are "valid", "covered" and, for regime n, "admissible-n", "value-n" and "applies-n".
        """
        from symbolic.bounds.obligations import regime_claims

        return regime_claims(self, proofs or {})

    def optimality(self, proofs: Mapping[str, Proof] | None = None) -> dict[str, Claim]:
        """The claims that make `optimum` global, by key, each with its proof from `proofs`.

        The key is "optimum". A root of a quadratic or a cubic adds "stationary" (any root in range
        is optimal) and "root" (this is one); if it has two forms, "root" and "optimum" end in -1 and -2.
        """
        from symbolic.bounds.obligations import optimum_claims

        return optimum_claims(self, proofs or {})

    @cached_property
    def claims(self) -> Sequence[Claim]:
        from symbolic.bounds.obligations import all_claims

        return all_claims(self)

    def evaluate(
        self, point: Mapping[str, Any] | None = None, /, *, digits: int = 15, **values: Any
    ) -> Value:
        """The bound at exact numbers, from the first regime that holds there."""
        from symbolic.bounds.values import evaluate

        return evaluate(self, {**(point or {}), **values}, digits)

    def values(self, point: Mapping[str, Any] | None = None, /, **arrays: Any) -> Any:
        """The bound over NumPy arrays that broadcast, as floats; nan where it does not apply."""
        from symbolic.bounds.arrays import values

        return values(self, {**(point or {}), **arrays})

    def plot(
        self,
        point: Mapping[str, Any] | None = None,
        /,
        *,
        points: int = 200,
        linear: bool = False,
        **values: Any,
    ) -> Any:
        """A Matplotlib figure. One variable is a range, as in `N=(10, 1e6)`, and the others are numbers."""
        from symbolic.bounds.figure import figure

        return figure(self, {**(point or {}), **values}, points, linear)
