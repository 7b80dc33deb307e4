"""A proof under construction. Nothing here is trusted: the kernel replays the steps from scratch."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from copy import copy

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.arith import follows
from proofs_checks.kernel.context import Context
from proofs_checks.kernel.rules import Checker
from proofs_checks.kernel.steps import Arith, Lemma, Rejected, Step
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Node, Rel, conjuncts

QUICK, FAIR, HARD = 20_000, 150_000, 3_000_000
"""Z3's resource limits for a question that should be easy, for most, and for a last try."""


class OutOfTime(Exception):
    pass


class Effort:
    """What all branches of one search share."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.failures: dict[tuple[object, ...], int] = {}
        """Goals, with their hypotheses, and the depth to which they were tried."""
        self.lemmas: dict[tuple[Statement, Node | None], tuple[Lemma, list[str]]] = {}

    def check(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime


class Workspace:
    def __init__(self, statement: Statement, effort: Effort, measure: Node | None = None) -> None:
        self.effort = effort
        self.checker = Checker(statement, measure)
        self.context = Context(statement)
        self.steps: list[Step] = []
        self.notes: list[str] = []
        """The argument so far, in words."""
        self.hypotheses: tuple[Node, ...] = ()
        """The known formulas that search reasons from; the context holds many more."""
        self.rewrites: dict[Node, Rel] = {}
        """Known equations that take an atom towards its simplest form."""
        self.path: tuple[Node, ...] = ()
        """The goals that this one is meant to prove."""
        self.keep(*statement.givens)

    def branch(self, context: Context | None = None) -> Workspace:
        """A workspace with no steps yet, in a copy of this context or in the given one."""
        other = copy(self)
        other.context = context or self.context.child()
        other.steps, other.notes, other.rewrites = [], [], dict(self.rewrites)
        return other

    def attempt(self, work: Callable[[Workspace], object], *, keep: bool = False) -> bool:
        """Take over what `work` shows if it returns something true, and otherwise nothing.

        Its new hypotheses stay known to the kernel, but to search only with `keep`.
        """
        self.effort.check()
        trial = self.branch()
        try:
            if not work(trial):
                return False
        except Rejected:
            return False
        self.context, self.rewrites = trial.context, trial.rewrites
        self.steps += trial.steps
        self.notes += trial.notes
        if keep:
            self.hypotheses = trial.hypotheses
        return True

    def keep(self, *formulas: Node) -> None:
        """Let search reason from formulas that are known."""
        parts = (part for formula in formulas for part in conjuncts(formula))
        self.hypotheses = tuple(dict.fromkeys((*self.hypotheses, *parts)))

    def assume(self, formula: Node) -> None:
        """Within a branch whose enclosing step supplies `formula`."""
        self.context.add(formula)
        self.keep(formula)

    def knows(self, formula: Node) -> bool:
        return self.context.knows(formula)

    def signs(self, term: Node) -> frozenset[int]:
        return self.context.signs.of(normal(term))

    def apply(self, step: Step) -> None:
        """Take a step, or raise `Rejected`."""
        self.checker.run((step,), self.context)
        self.steps.append(step)

    def record(self, step: Step, shown: Node) -> None:
        """Take a step whose inner steps have been checked as they were found."""
        self.context.add(shown)
        self.steps.append(step)

    def arith(
        self,
        goal: Node,
        using: Iterable[Node] = (),
        rewriting: Iterable[Node] = (),
        *,
        effort: int = QUICK,
        integers: bool = False,
    ) -> bool:
        """Show `goal`, which has a value, from known formulas by polynomial arithmetic."""
        if self.knows(goal):
            return True
        self.effort.check()
        step = Arith(goal, tuple(dict.fromkeys(using)), tuple(rewriting), integers)
        if not follows(step, self.context.integers, effort):
            return False
        self.context.require((*step.using, *step.rewriting))
        self.context.require_defined(goal)
        self.record(step, goal)
        return True
