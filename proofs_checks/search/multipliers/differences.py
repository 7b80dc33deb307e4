"""Difference substitution: with a = b + u, the form a^2 - a*b + b^2 is u^2 + u*b + b^2, and so not negative.

Each order of the variables gives a form in their gaps. One with a negative coefficient is divided again.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, permutations

from proofs_checks import kernel
from proofs_checks.kernel.steps import Arith, Branch, Lemma, Split, Use
from proofs_checks.search.multipliers.rings import Poly, PolynomialRing
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import ZERO, And, Node, Or, Var, lift, rel

_SLACK = Var("slack")


@cache
def orthant(count: int) -> PolynomialRing:
    return PolynomialRing(Var(f"y{place + 1}") for place in range(count))


def on_orthant(form: Poly) -> Statement:
    """That a form, plus a slack, is not negative where its variables are not.

    The slack makes it irreducible, so that the kernel reads its sign from these coefficients.
    """
    ring = orthant(form.context().nvars())
    return Statement.of(
        rel(ring.node(form) + _SLACK, ">=", 0), [rel(v, ">=", 0) for v in (*ring.atoms, _SLACK)]
    )


def at_values(values: list[Node], slack: Node = ZERO) -> dict[str, Node]:
    return {_SLACK.name: slack} | {f"y{place + 1}": value for place, value in enumerate(values)}


@dataclass
class Differences:
    """A search for lemmas `on_orthant`, which stops after it has written `budget` terms."""

    budget: int
    check: Callable[[], None]
    last_resort: Callable[[Poly], Lemma | None] = lambda _: None

    def __post_init__(self) -> None:
        self._plans: dict[str, Callable[[], Lemma]] = {}

    def lemma(self, form: Poly, depth: int) -> Lemma | None:
        plan = self._plan(form, depth)
        return plan() if plan else None

    def _plan(self, form: Poly, depth: int) -> Callable[[], Lemma] | None:
        """Trees are built only once the whole search has succeeded."""
        key = str(form)
        if key not in self._plans:
            if all(coefficient > 0 for coefficient in form.coeffs()):
                self._plans[key] = cache(lambda: Lemma("", on_orthant(form), ()))
            elif depth:
                if (plan := self._divided(form, depth)) is None:
                    return None
                self._plans[key] = cache(plan)
            elif found := self.last_resort(form):
                self._plans[key] = lambda: found
        return self._plans.get(key)

    def _divided(self, form: Poly, depth: int) -> Callable[[], Lemma] | None:
        gaps = form.context().gens()
        # The corners of each piece are the centres of the faces of the simplex.
        falling = [
            sum(gap / (k + 1) for k, gap in enumerate(gaps) if k >= place) for place in range(len(gaps))
        ]
        pieces = []
        for order in permutations(range(len(gaps))):
            self.check()
            piece = form.compose(*(falling[order.index(place)] for place in range(len(gaps))))
            self.budget -= len(piece)
            if self.budget < 0 or not (plan := self._plan(piece, depth - 1)):
                return None
            pieces.append((order, plan))

        def build() -> Lemma:
            lemma = _by_orders(on_orthant(form), [(order, plan()) for order, plan in pieces])
            self.check()
            kernel.check(lemma)  # now, so that the time limit is looked at between the lemmas
            return lemma

        return build


def _by_orders(statement: Statement, pieces: list[tuple[tuple[int, ...], Lemma]]) -> Lemma:
    branches = []
    for order, lemma in pieces:
        steps = list(pairwise([*(orthant(len(order)).atoms[place] for place in order), ZERO]))
        gaps = [lift(place + 1) * (more - less) for place, (more, less) in enumerate(steps)]
        condition = And(tuple(rel(more, ">=", less) for more, less in steps[:-1]))
        branches.append(Branch(condition, (Use(lemma, tuple(at_values(gaps, _SLACK).items())),)))
    some_order = Or(tuple(branch.condition for branch in branches))
    return Lemma("", statement, (Arith(some_order), Split(statement.goal, tuple(branches))))
