"""Sums as averages: where the p[i] add up to 1, `Sum(p[i]*exp(u[i]))` is the mean of exp(u[i]).

A sum with no such weights is the length of its range times a mean with equal ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.context import range_of
from proofs_checks.kernel.signs import ANY
from proofs_checks.search.forms import atoms_of, excess, is_inequality, linear_in, positive, separate
from proofs_checks.search.summation import is_expectation, over, summed, weights_over
from proofs_checks.search.wording import is_outcome_count
from proofs_checks.search.workspace import Workspace
from symbolic.claims import Claim
from symbolic.syntax.substitution import Lambda, body_at, fresh, substitute
from symbolic.syntax.tree import ONE, Big, ForAll, Node, Rel, Var, conjuncts, is_sum, mentions_family

Shown = Callable[[Workspace, Callable[[Node], Node]], Node | None]
"""Returns an inequality that it has shown at one index. Its second argument puts a term at that index."""


@dataclass
class Average:
    """One set of weights over one range, with the terms in `index` that are averaged by it."""

    model: Big
    index: Var
    weight: Node
    is_even: bool
    terms: dict[Form, None] = field(default_factory=dict)
    """Each without its constant factors."""
    in_goal: dict[Form, frozenset[int]] = field(default_factory=dict)
    """The signs with which the mean of a term may count towards the goal."""
    targets: dict[Form, Node] = field(default_factory=dict)
    """The mean of a term at which the goal would be an equation."""
    families: list[tuple[Big, Node]] = field(default_factory=list)
    """The averaged terms that have a second index, of a sum or a "for all", each with its range."""

    def wants(self, term: Form, sign: int) -> bool:
        """Whether a lower bound on its mean may help, or for sign -1 an upper one."""
        return sign in self.in_goal.get(term, ANY)

    def total(self, term: Node) -> Big:
        return over(self.model, self.index.name, term if self.is_even else self.weight * term)

    def of(self, term: Node) -> Node:
        return self.total(term) / (self.model.high - self.model.low + 1) if self.is_even else self.total(term)

    def depends(self, term: Node) -> bool:
        return self.index.name in term.free

    def throughout(self, space: Workspace, show: Shown) -> Node | None:
        """The average of an inequality that holds at each index, or None."""
        found: list[Node | None] = []

        def weighted(inner: Workspace, index: Var) -> Node | None:
            def here(term: Node) -> Node:
                return substitute(term, {self.index.name: index})

            shown = show(inner, here)
            if not isinstance(shown, Rel):
                return None
            each = positive(excess(shown).node * (ONE if self.is_even else here(self.weight)), strict=False)
            return each if inner.prove(each) else None

        def work(trial: Workspace) -> object:
            found.append(summed(trial, self.model, weighted))
            return found[0]

        return found[0] if space.attempt(work) else None

    def holds(self, space: Workspace, formula: Node, depth: int = 0) -> Node | None:
        return self.throughout(
            space, lambda inner, here: here(formula) if inner.prove_within(here(formula), depth) else None
        )

    def by_lemma(self, space: Workspace, lemma: Claim, **values: Node) -> Node | None:
        return self.throughout(
            space, lambda inner, here: inner.use(lemma, **{k: here(v) for k, v in values.items()})
        )

    def arguments(self, term: Node) -> dict[str, Node | Lambda]:
        """The values at which a lemma about weights w and terms f speaks of this mean."""
        count, place = (
            self.model.high - self.model.low + 1,
            {self.index.name: self.index + self.model.low - 1},
        )
        w, f = (substitute(body, place) for body in (1 / count if self.is_even else self.weight, term))
        values = {name: Lambda((self.index.name,), normal(body).node) for name, body in (("w", w), ("f", f))}
        return {**values, "size_i": normal(count).node}

    def premises(self, space: Workspace) -> list[Rel]:
        """The inequalities that are known at each index, except the signs of the weights."""
        general = [
            h for h in space.hypotheses if isinstance(h, ForAll) and range_of(h) == range_of(self.model)
        ]
        parts = (part for known in general for part in conjuncts(body_at(known, self.index)))
        return [
            part
            for part in parts
            if isinstance(part, Rel) and is_inequality(part) and self.depends(part)
            if self.is_even or excess(part) != normal(self.weight)
        ]

    def ends(self, space: Workspace) -> dict[tuple[Node, bool], Node]:
        """The constants by which the premises bound a term, by the term and whether that is from below."""
        ends: dict[tuple[Node, bool], Node] = {}
        for premise in self.premises(space):
            atoms = [atom for atom in excess(premise).atoms if self.depends(atom)]
            line = linear_in(excess(premise), atoms[0]) if len(atoms) == 1 else None
            if line and not line[0].factors and not self.depends(line[1].node):
                bounded = atoms[0]
                limit = (-line[1] * line[0] ** -1).node
                if getattr(bounded, "name", "") == "abs" and line[0].coefficient < 0:
                    bounded = bounded.children[0]
                    ends[bounded, True] = -limit
                ends[bounded, line[0].coefficient > 0] = limit
        return ends

    def ranges(self, space: Workspace) -> Iterator[tuple[Node, Node, Node]]:
        """(low, term, high) for each term that the premises put between two constants."""
        ends = self.ends(space)
        for (term, is_lower), low in ends.items():
            if is_lower and (term, False) in ends:
                yield low, term, ends[term, False]


def averages(space: Workspace, goal: Rel, others: Iterable[Node]) -> list[Average]:
    """The averages among the goal's sums. Sums in `others` with the same weights add their terms."""
    index = Var(fresh("i_0", space.context.variables))
    found: dict[tuple[object, ...], Average] = {}
    for atoms, is_own in ((atoms_of(goal), True), (others, False)):
        for big in atoms:
            if not isinstance(big, Big) or not is_sum(big) or not mentions_family(big):
                continue
            body = normal(body_at(big, index))
            weights = [normal(body_at(weights, index)) for weights in weights_over(space, big)]
            weight = next((w for w in weights if set(w.factors) <= set(body.factors)), None)
            key = range_of(big), weight
            if is_own and key not in found:
                found[key] = Average(big, index, weight.node if weight else ONE, weight is None)
            scale, term = separate(body * weight**-1 if weight else body, index.name)
            if key in found and term.factors:
                found[key].terms[term] = None
                if is_own:
                    line = linear_in(excess(goal), big)
                    signs = space.context.signs.of(line[0] * scale) if line else ANY
                    found[key].in_goal[term] = signs | found[key].in_goal.get(term, signs)
                    if line:
                        found[key].targets[term] = (-line[1] * (line[0] * scale) ** -1).node
    for binder in (*atoms_of(goal), *space.hypotheses):
        if isinstance(binder, Big | ForAll) and binder.high and not is_outcome_count(binder.high):
            member = Var(fresh("j_0", space.context.variables))
            model = Big("Sum", ONE, member.name, binder.low, binder.high)
            for big, average in product(atoms_of(body_at(binder, member)), found.values()):
                if isinstance(big, Big) and is_expectation(big) and range_of(big) == range_of(average.model):
                    average.families.append((model, normal(body_at(big, index) / average.weight).node))
    return list(found.values())
