"""What one step may lean on: hypotheses, standard theorems and earlier steps, each at its instances."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from proofs_checks.documents.judging import standard, theorems
from proofs_checks.documents.judging.fitting import Fitting
from proofs_checks.documents.judging.instances import KnownInstance, tidied
from proofs_checks.documents.judging.laws import laws
from proofs_checks.documents.judging.loose import atoms, bearing, terms_of
from proofs_checks.documents.judging.places import key_of
from proofs_checks.documents.judging.rounds import total_means, unrolled
from proofs_checks.documents.known import Known, is_range
from symbolic.sorts.terms import Apply, Gradient, Member, Property
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import Big, Extension, ForAll, Indexed, Node, Rel, Var
from symbolic.theories.linear.reading import is_order

_MOST_EARLIER, _MOST_UNROLLED, _MOST_LINKING = 8, 4, 4
_SHORT = 16
_OF_FUNCTIONS = ("convex", "concave", "increasing", "smooth", "lipschitz", "strongly_convex", "minimizes")


def _last_round(instance: KnownInstance) -> Node | None:
    """Of one that only takes its formula through a range of rounds."""
    formula = instance.formula
    if isinstance(formula, ForAll) and formula.high and formula.body is instance.known.formula:
        return tidied(body_at(formula, formula.high))
    return None


class Premises(Fitting):
    @cached_property
    def premises(self) -> list[KnownInstance]:
        """From comments and the text, as far as they are certain."""
        known = [k for k in self.certain if not k.definition and self._is_usable(k.formula)]
        known = [k for k in known if not self._is_idle(k)]
        plain = [self.defined.unfold(k.formula) for k in known if k.formula and not k.general]
        found = self.instances_of(known, [self.unfolded, self.goal, *plain])
        return [*found, *self._linking(known, found), *self._of_distributions(self.certain)]

    def _linking(self, known: Sequence[Known], found: Sequence[KnownInstance]) -> list[KnownInstance]:
        """Further instances that only relate the terms which those have brought, as f(x[T]) >= 0 may."""
        general = [k for k in known if k.general and k.formula and k.formula.size <= _SHORT]
        brought = (i for i in (*found, *self.earlier) if i.values) if general else ()
        ends = (_last_round(i) if isinstance(i.formula, ForAll) else i.formula for i in brought)
        if not (formulas := list(filter(None, ends))):
            return []
        at_hand = {term for formula in (self.unfolded, *formulas) for term in terms_of(formula)}
        old = {instance.formula for instance in found}
        new = (i for i in self.instances_of(general, formulas) if i.values and i.formula not in old)
        linking = (i for i in new if all(isinstance(t, Var) for t in terms_of(i.formula) - at_hand))
        return list(islice(linking, _MOST_LINKING))

    def _is_idle(self, known: Known) -> bool:
        """As "f(x) >= c for all x" is, where nothing else speaks of c."""
        said = known.formula
        if not (known.general and isinstance(said, Rel) and said.op != "=" and known.place.origin == "text"):
            return False
        others = (other.names for other in (*self.certain, *self.step.earlier) if other is not known)
        at_hand = self.goal.free.union(self.unfolded.free, known.general, *others)
        return any(isinstance(side, Var) and side.name not in at_hand for side in said.children)

    def _of_distributions(self, known: Sequence[Known]) -> list[KnownInstance]:
        said = [
            k for k in known if isinstance(k.formula, Property) and k.formula.name in standard.DISTRIBUTIONS
        ]
        return [instance for law in said for instance in standard.of_distribution(law, self.unfolded)]

    @cached_property
    def theorems(self) -> list[KnownInstance]:
        said = [known.formula for known in self.certain if known.formula]
        cited = theorems.cited(self.step.theorems, self.unfolded, said)
        has_sum = any(isinstance(part, Big) for part in self.goal.walk())
        rounds = (i for known in self.certain if has_sum for i in unrolled(known, self.goal))
        earlier = [self.defined.unfold(instance.formula) for instance in self.earlier]
        means = [
            *total_means(self.unfolded, earlier, self.sorts, self.step.habits),
            *total_means(self.goal, [i.formula for i in self.earlier], self.sorts, self.step.habits),
        ]
        goals = dict.fromkeys((self.goal, self.unfolded))
        found = (i for goal in goals for i in laws(goal, self.sorts, self.step) if self.keeps_roles(i))
        return [*found, *dict.fromkeys(means), *islice(rounds, _MOST_UNROLLED), *cited]

    def _is_usable(self, formula: Node | None) -> bool:
        """A class of functions matters only where the function is applied."""
        if isinstance(formula, Property) and formula.name in _OF_FUNCTIONS:
            function = key_of(formula.args[formula.name == "minimizes"])
            parts = (part for goal in (self.goal, self.unfolded) for part in goal.walk())
            return any(isinstance(p, Apply | Gradient) and key_of(p.function) == function for p in parts)
        if formula and is_order(formula):
            return all(
                any(self.sorts.of(part) == "matrix" for part in parts)
                for parts in (formula.children, self.unfolded.walk())
            )
        return formula is not None and getattr(formula, "name", "") not in standard.DISTRIBUTIONS

    def bearing(self, found: Sequence[KnownInstance]) -> list[KnownInstance]:
        """Fewer premises make every question cheaper. A comment is always kept."""
        unfolded = {i: self.defined.unfold(i.formula) for i in found if not isinstance(i.formula, Member)}
        kept = bearing([*unfolded.values(), *(i.formula for i in unfolded)], [self.goal, self.unfolded])
        return [
            i
            for i in found
            if i.known.place.origin == "comment"
            or (i in unfolded and not kept.isdisjoint((i.formula, unfolded[i])))
        ]

    @cached_property
    def earlier(self) -> list[KnownInstance]:
        """The earlier steps that share most terms with the goal, those that the text names first."""
        found = self.instances_of(self.step.earlier, [self.unfolded, self.goal])
        own: set[Node] = {
            part
            for goal in (self.goal, self.unfolded)
            for part in goal.walk()
            if isinstance(part, Var | Indexed | Extension)
        }

        def shares(instance: KnownInstance, known: set[Node]) -> float:
            """A recursion may reach the goal only in its last round."""
            return max(
                share(formula, known) for formula in (instance.formula, _last_round(instance)) if formula
            )

        def share(formula: Node, known: set[Node]) -> float:
            while not isinstance(formula, Rel):
                formula = formula.children[0]
            terms = [a for a in atoms(formula) if a.size > 1] or atoms(formula)
            return sum(t in known or self.defined.unfold(t) in known for t in terms) / max(len(terms), 1)

        own |= set(atoms(self.goal)) | set(atoms(self.unfolded))
        chosen = sorted((i for i in found if shares(i, own)), key=lambda i: -shares(i, own))[:_MOST_EARLIER]
        own |= {atom for instance in chosen[:3] for atom in atoms(instance.formula)}
        linked = [i for i in found if i not in chosen and shares(i, own) == 1]
        return chosen + linked[: _MOST_EARLIER - len(chosen)]

    @cached_property
    def uncertain(self) -> list[KnownInstance]:
        """All else that the text might be saying."""
        known = [
            k
            for k in self.step.givens
            if k.formula and not (k.definition and k.certain) and self._is_usable(k.formula)
        ]
        plain = [self.defined.unfold(k.formula) for k in known if k.formula and k.certain]
        found = self.instances_of(known, [self.unfolded, *plain], freely=True)
        said = [*found, *self.premises, *self._of_distributions(self.step.givens), *self.theorems]
        return list({instance.formula: instance for instance in said}.values())

    def ranges(self) -> list[KnownInstance]:
        """The premises that only bound plain symbols."""
        return [
            i
            for i in self.premises
            if not i.conditions
            and (
                is_range(i.formula)
                or i.known.place.origin == "comment"
                or (i.known.formula and is_range(i.known.formula))
            )
        ]
