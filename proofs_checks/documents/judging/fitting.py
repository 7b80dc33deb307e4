"""The instances of a general statement that fit a step: they keep the roles and sizes of its symbols."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from proofs_checks.documents.judging import assumptions
from proofs_checks.documents.judging.cancelling import Reduction
from proofs_checks.documents.judging.instances import KnownInstance, instances, targets_in
from proofs_checks.documents.judging.places import AVERAGES, has_average
from proofs_checks.documents.judging.sorting import Sorting
from proofs_checks.documents.judging.unfolding import Unfolding
from proofs_checks.documents.known import Known, is_marker, valued
from proofs_checks.documents.steps import DocumentStep
from symbolic.sorts.inference import Sorts
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Member, Over
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Indexed, Node, Rel, Var


class Fitting(Unfolding):
    def __init__(
        self, step: DocumentStep, outer: Fitting | None = None, reduction: Reduction | None = None
    ) -> None:
        """`outer` is the step of which this one is a `reduction`."""
        super().__init__(step, {new for new, _ in reduction.letters} if reduction else set(), outer)
        self.outer, self.reduction = outer, reduction
        self._own_sorts: dict[Node, Sorts] = {}

    @cached_property
    def sorting(self) -> Sorting:
        if self.outer and self.reduction:
            return self.outer.sorting.renamed(self.reduction.letters)
        told = (*self.step.givens, *self.step.earlier)
        said = [known.formula for known in told if known.formula and self._has_a_bearing(known)]
        certain = {known.formula for known in (*self.certain, *self.step.earlier)}
        near = [
            f
            for f in said
            if f in certain
            and not isinstance(f, Member)
            and 2 * len(f.free & self.unfolded.free) >= max(len(f.free), 1)
        ]
        return Sorting(
            self.step.habits,
            [self.unfolded, self.goal, *near, *map(self.defined.unfold, near)],
            [self.defined.unfold(formula) for formula in said if formula not in near],
            "matrices" in self.step.customs,
            self.defined,
        )

    def _has_a_bearing(self, known: Known) -> bool:
        """What is said of means has no bearing on a step without any."""
        if known.definition or known.place.origin == "comment" or not known.formula:
            return True
        return has_average(self.unfolded) or not has_average(self.defined.unfold(known.formula))

    @cached_property
    def sorts(self) -> Sorts:
        return Sorts(Setting(self.sorting.roles, lenient=True))

    def instances_of(
        self, known: Sequence[Known], formulas: Sequence[Node], *, freely: bool = False
    ) -> list[KnownInstance]:
        targets, found = targets_in(formulas), dict[Node, KnownInstance]()
        hypotheses = [k for k in self.certain if not k.definition and not k.general]
        chosen = valued(self.certain)
        names = {name for formula in formulas for name in formula.free} | chosen
        for each in filter(self._has_a_bearing, known):
            neighbours = each.under if each.place.origin == "step" else hypotheses
            for instance in instances(each, targets, neighbours, freely=freely):
                if instance.formula is each.formula:  # its letters then have their chosen values
                    put = (Var(name) for name in each.general if name in chosen)
                    instance = replace(instance, values=tuple((letter, letter) for letter in put))
                # As it stands, a general hypothesis says something only of letters that are at hand.
                is_at_hand = instance.formula is not each.formula or names.issuperset(each.general)
                if (
                    is_at_hand
                    and not is_marker(instance.formula)
                    and (freely or not self._leaves_a_name_behind(instance))
                    and (freely or (self.keeps_roles(instance) and self._keeps_sizes(instance)))
                ):
                    found.setdefault(instance.formula, instance)
        return list(found.values())

    def _leaves_a_name_behind(self, instance: KnownInstance) -> bool:
        """After "let c = g_t", what is said of c and t is not said of that c at another t."""
        moved = {symbol.name for symbol, _ in instance.values if isinstance(symbol, Var)}
        if not moved:
            return False
        meanings: dict[str, frozenset[str]] = {}
        for known in (*self.certain, *instance.known.under):
            match known.formula:
                case Rel("=", Var(name), body) if known.definition and name not in moved:
                    meanings[name] = body.free
        reached = set(instance.known.formula.free if instance.known.formula else ()) - moved
        while names := reached & meanings.keys():
            reached.update(*map(meanings.pop, names))
        return not reached.isdisjoint(moved)

    def _sorts_in(self, formula: Node) -> Sorts:
        """The sorts that a formula has when it is taken alone."""
        if formula not in self._own_sorts:
            step, unfolded = self.step, self.defined.unfold(formula)
            own = Sorting(step.habits, [unfolded], [], "matrices" in step.customs, Setting())
            self._own_sorts[formula] = Sorts(Setting(own.roles, lenient=True))
        return self._own_sorts[formula]

    def _keeps_sizes(self, instance: KnownInstance) -> bool:
        """What holds in d dimensions, and speaks of d, need not hold in m."""
        values = {old.name: new for old, new in instance.values if isinstance(old, Var | Indexed)}
        for name, size in instance.known.sizes:
            wanted = tuple(text(values[n]) if n in values else n for n in size)
            parts = list(values[name].walk()) if name in values else [Var(name)]
            found = {self.sorting.habit(part).size for part in parts} - {()}
            if found - {wanted} or (not found and name in values):
                return False
        return True

    def keeps_roles(self, instance: KnownInstance) -> bool:
        """What holds of numbers need not hold of matrices, nor what holds of constants of random terms."""
        formula = instance.known.formula
        bound = {
            Var(part.index)
            for part in instance.formula.walk()
            if isinstance(part, Over) and part.kind == "all"
        }
        for symbol, value in instance.values:
            assert formula
            if value is symbol and value in bound:
                continue  # it runs through a set, so it is not random
            value = self.defined.unfold(value)
            sort, is_random = self.sorts.of(value), self.sorts.is_random(value)
            if sort == "number" and not is_random:
                continue
            role = self._sorts_in(formula).role(symbol)
            is_another_sort = sort not in ("number", role.sort)
            if is_another_sort and any(part is symbol for part, _ in assumptions.exposed(formula)):
                return False
            is_averaged = any(isinstance(p, AVERAGES) and symbol.free <= p.free for p in formula.walk())
            habit = self.sorting.habit(symbol)
            is_bound = symbol.free <= set(instance.known.general) and not habit.is_random
            if is_random and is_averaged and (not role.random or habit.is_fixed or is_bound):
                return False
        return True
