"""What is assumed where a law is justified, and the grounds on which a formula counts as shown there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from proofs_checks.kernel.context import Context
from proofs_checks.kernel.steps import Advice, Rejected
from symbolic.syntax.domain import conditions
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import fresh
from symbolic.syntax.tree import FALSE, Node, Var


class Grounds(Protocol):
    """Search while a proof is being found, and the certificate when it is checked."""

    def shows(self, statement: Statement, thoroughly: bool) -> bool:
        """Whether the kernel has accepted a proof of it that cites nothing."""

    def advice(self, term: Node, scope: Scope) -> Iterable[Advice]: ...

    def took(self, advice: Advice) -> None:
        """Note that this advice was used."""


@dataclass(frozen=True)
class Scope:
    grounds: Grounds
    variables: Mapping[str, Variable]
    givens: tuple[Node, ...]

    @cached_property
    def context(self) -> Context:
        return Context(Statement(tuple(self.variables.values()), self.givens, FALSE))

    def assuming(self, *formulas: Node) -> Scope:
        """The caller has shown that they have values."""
        return Scope(self.grounds, self.variables, (*self.givens, *formulas))

    def declaring(self, wanted: str, *, integer: bool = False) -> tuple[Scope, Var]:
        name = fresh(wanted, self.variables)
        return Scope(self.grounds, {**self.variables, name: Variable(name, integer)}, self.givens), Var(name)

    def knows(self, formula: Node, thoroughly: bool = False) -> bool:
        """Whether it has a value and holds."""
        self.context.require_declared(formula)
        if all(map(self.context.knows, (*conditions(formula), formula))):
            return True
        return self.grounds.shows(Statement.of(formula, self.givens, declared=self.variables), thoroughly)

    def require(self, *formulas: Node) -> None:
        for formula in formulas:
            if not self.knows(formula, thoroughly=True):
                raise Rejected(f"could not show {text(formula)}")

    def require_defined(self, *terms: Node) -> None:
        for term in terms:
            if not term.is_scalar:
                raise Rejected(f"{text(term)} is not a number")
            self.context.require_declared(term)
            self.require(*conditions(term))
