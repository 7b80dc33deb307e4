"""The claims that one step can be put as: its goal under some choice of the things that it may lean on."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from proofs_checks.documents.judging import assumptions
from proofs_checks.documents.judging.instances import Instance, instances, targets_in
from proofs_checks.documents.judging.sorting import Sorting, key_of
from proofs_checks.documents.known import Known, is_range, subjects
from proofs_checks.documents.steps import DocumentStep
from symbolic.claims import Claim
from symbolic.sorts.inference import Sorts
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Place, Premise, Setting
from symbolic.sorts.terms import Apply, Gradient, Member, Property, Symbol, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import (
    Add,
    Call,
    Const,
    Div,
    Extension,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Var,
    literal,
)

ASSUMED = Known(None, Place("assumption"))
_MOST_EARLIER = 8
_OF_FUNCTIONS = ("convex", "concave", "increasing", "smooth", "lipschitz", "strongly_convex")


def atoms(node: Node) -> list[Node]:
    """The largest terms in `node` that are not arithmetic."""
    if isinstance(node, Add | Neg | Mul | Div | Pow | Call | Rel):
        return list(dict.fromkeys(atom for child in node.children for atom in atoms(child)))
    return [] if isinstance(node, Num | Const) else [node]


def whole_symbol(formula: Node) -> Node | None:
    """The symbol that `formula` says is an integer."""
    match formula:
        case Rel("=", Call("floor", (Var() | Indexed() as symbol,)), same) if symbol is same:
            return symbol
    return None


def is_marker(formula: Node) -> bool:
    return isinstance(formula, Property) and formula.name == "real"


class Case:
    def __init__(self, step: DocumentStep) -> None:
        assert step.goal
        self.step, self.goal = step, step.goal
        self.certain = [known for known in step.givens if known.certain and known.formula]
        self.definitions: list[Instance] = []
        self.defined = Setting(lenient=True)
        for known in self.certain:
            if known.definition and known.formula:
                with suppress(ReadError):
                    self.defined = self.defined.defining(known.definition)
                    self.definitions.append(Instance(known, known.formula))
        self.unfolded = self.defined.unfold(self.goal)
        reached = self.defined.reach(
            self.goal.free.union(
                *(k.names for k in self.certain if not k.definition), *(k.names for k in step.earlier)
            )
        )
        self.definitions = [
            d
            for d in self.definitions
            if d.known.definition and (d.known.definition.name in reached or not d.known.definition.name)
        ]

    @cached_property
    def sorting(self) -> Sorting:
        said = [known.formula for known in (*self.certain, *self.step.earlier) if known.formula]
        near = [
            f
            for f in said
            if not isinstance(f, Member) and len(f.free & self.unfolded.free) >= min(2, len(f.free))
        ]
        return Sorting(
            self.step.habits,
            [self.unfolded, self.goal, *near, *map(self.defined.unfold, near)],
            self.step.speaks_of_matrices,
        )

    @cached_property
    def sorts(self) -> Sorts:
        return Sorts(Setting(self.sorting.roles, lenient=True))

    def instances_of(
        self, known: Sequence[Known], formulas: Sequence[Node], *, freely: bool = False
    ) -> list[Instance]:
        targets, found = targets_in(formulas), dict[Node, Instance]()
        hypotheses = [k for k in self.certain if not k.definition and not k.general]
        names = {name for formula in formulas for name in formula.free}
        for each in known:
            for instance in instances(
                each, targets, each.under if each.place.origin == "step" else hypotheses, freely=freely
            ):
                # As it stands, a general hypothesis says something only of letters that are at hand.
                if not is_marker(instance.formula) and (
                    instance.formula is not each.formula or names.issuperset(each.general) or not each.general
                ):
                    found.setdefault(instance.formula, instance)
        return list(found.values())

    @cached_property
    def premises(self) -> list[Instance]:
        """From comments and the text, as far as they are certain."""
        known = [k for k in self.certain if not k.definition and self._is_usable(k.formula)]
        plain = [self.defined.unfold(k.formula) for k in known if k.formula and not k.general]
        return self.instances_of(known, [self.unfolded, self.goal, *plain])

    def _is_usable(self, formula: Node | None) -> bool:
        """A class of functions matters only where the function is applied."""
        if isinstance(formula, Property) and formula.name in _OF_FUNCTIONS:
            return any(
                isinstance(p, Apply | Gradient) and p.function is formula.args[0]
                for p in self.unfolded.walk()
            )
        return formula is not None

    @cached_property
    def earlier(self) -> list[Instance]:
        """The earlier steps that share most terms with the goal, those that the text names first."""
        found = self.instances_of(self.step.earlier, [self.unfolded, self.goal])
        own: set[Node] = {
            part
            for goal in (self.goal, self.unfolded)
            for part in goal.walk()
            if isinstance(part, Var | Indexed | Extension)
        }

        def shares(instance: Instance, known: set[Node]) -> float:
            formula = instance.formula
            while not isinstance(formula, Rel):
                formula = formula.children[0]
            terms = [a for a in atoms(formula) if a.size > 1] or atoms(formula)
            return sum(term in known or self.defined.unfold(term) in known for term in terms) / max(
                len(terms), 1
            )

        own |= set(atoms(self.goal)) | set(atoms(self.unfolded))
        chosen = sorted((i for i in found if shares(i, own)), key=lambda i: -shares(i, own))[:_MOST_EARLIER]
        own |= {atom for instance in chosen[:3] for atom in atoms(instance.formula)}
        return (
            chosen
            + [i for i in found if i not in chosen and shares(i, own) == 1][: _MOST_EARLIER - len(chosen)]
        )

    @cached_property
    def uncertain(self) -> list[Instance]:
        """All else that the text might be saying."""
        known = [
            k
            for k in self.step.givens
            if k.formula and not (k.definition and k.certain) and self._is_usable(k.formula)
        ]
        plain = [self.defined.unfold(k.formula) for k in known if k.formula and k.certain]
        return self.instances_of(known, [self.unfolded, *plain], freely=True)

    def assumed(self, goal: Node) -> list[Instance]:
        """The signs and then the ranges of definition that a proof of `goal` may assume."""
        ranged = (
            assumptions.has_range([k.formula for k in self.certain if k.formula and not k.provided])
            | self.declared
        )
        perhaps = [k.formula for k in self.step.givens if k.formula and not k.certain]
        hinted = {
            symbol_of(s)
            for f in perhaps
            if _says_positive(f)
            for s in subjects(f)
            if isinstance(s, Var | Indexed)
        }
        ranged |= assumptions.has_range([f for f in perhaps if not _says_positive(f)]) - hinted
        is_sign = len(atoms(self.goal)) == 1 and any(literal(side) == 0 for side in self.goal.children)
        signs = [] if is_sign else assumptions.signs(goal, self.sorts, self.step.habits, ranged, hinted)
        found = [*signs, *assumptions.ranges_of_definition(goal, self.sorts)]
        return [Instance(ASSUMED, formula) for formula in dict.fromkeys(found) if formula is not goal]

    @cached_property
    def declared(self) -> set[Symbol]:
        """The symbols that a comment names, which are free within what the comments say."""
        said = [k.formula for k in self.step.givens if k.formula and k.place.origin == "comment"]
        found = {
            symbol_of(part) for formula in said for part in formula.walk() if isinstance(part, Var | Indexed)
        }
        return found | {(name, 1) for formula in said if is_marker(formula) for name in formula.free}

    def claim(self, used: Sequence[Instance], goal: Node | None = None) -> Claim:
        """Raises ReadError if it cannot be lowered."""
        roles = dict(self.sorting.roles)
        definitions = tuple(i.known.definition for i in self.definitions if i in used and i.known.definition)
        premises: list[Premise] = []
        for instance in used:
            symbol = whole_symbol(instance.formula)
            if (
                symbol
                and (key := key_of(symbol))
                and key[0] not in self.defined.defined
                and (isinstance(symbol, Var) or instance.known.place.origin == "comment")
            ):
                roles[key] = replace(roles.get(key, Role()), integer=True)
            elif instance not in self.definitions:
                premises.append(Premise(instance.formula, instance.known.place))
        return Claim(
            self.step.id,
            within=Setting(roles, {}, definitions, tuple(premises), lenient=True),
            show=goal or self.goal,
        )

    def ranges(self) -> list[Instance]:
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


def _says_positive(formula: Node) -> bool:
    if not isinstance(formula, Rel) or formula.op in ("=", "!="):
        return False
    low = literal(formula.right if formula.op[0] == ">" else formula.left)
    return low is not None and low >= 0
