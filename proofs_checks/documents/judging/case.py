"""The claims that one step can be put as: its goal under some choice of the things that it may lean on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from proofs_checks.documents.judging import assumptions, standard
from proofs_checks.documents.judging.cancelling import Reduction
from proofs_checks.documents.judging.identities import identities
from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.judging.loose import Accounts, atoms
from proofs_checks.documents.judging.places import AVERAGES, key_of
from proofs_checks.documents.judging.premises import Premises
from proofs_checks.documents.judging.randomness import drawn_by
from proofs_checks.documents.judging.reductions import reductions
from proofs_checks.documents.known import (
    Known,
    is_marker,
    is_range,
    plain_letters,
    subjects,
    subscript_letters,
    whole_symbol,
)
from symbolic.claims import Claim
from symbolic.sorts.inference import Sorts
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Place, Premise, Setting
from symbolic.sorts.terms import Apply, Property, Symbol, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Indexed, Neg, Node, Rel, Var, literal, rel
from symbolic.theories.linear.reading import (
    holds_own_meaning,
    is_matrix_notation,
    looks_like_identity,
    needs_words,
)

ASSUMED = Known(None, Place("assumption"))


class Case(Premises):
    outer: Case | None

    @cached_property
    def reductions(self) -> list[Reduction]:
        """A letter that the text has only in subscripts may run over a sum."""
        taken = self.defined.reach(self.defined.defined)
        for known in (*self.certain, *self.step.earlier):
            if known.formula and not known.definition:
                taken |= known.names if known.is_supposed else known.names & plain_letters(known.formula)
            taken |= {name for limit in known.provided for name in limit.free}.difference(known.general)
        said = (k.formula for k in self.step.givens if k.formula and _may_be_signed(k.formula))
        signed = {symbol.name for formula in said for symbol in subjects(formula)}
        return list(reductions(self.goal, taken, self.sorts, signed, self.defined))

    def reduced(self, reduction: Reduction) -> Case:
        hypotheses = [Known(formula, Place("notation"), is_supposed=True) for formula in reduction.hypotheses]
        step = replace(self.step, goal=reduction.goal, givens=(*self.step.givens, *hypotheses))
        return Case(step, self, reduction)

    @cached_property
    def accounts(self) -> Accounts:
        return self.accounts_of(self.bearing([*self.uncertain, *self.earlier]))

    def accounts_of(self, premises: Iterable[KnownInstance]) -> Accounts:
        """A letter after the step's "for all" needs no premise."""
        accounts = Accounts(self.defined.unfold(instance.formula) for instance in premises)
        accounts.terms.update(self.step.arbitrary)
        return accounts

    def loose(self, goal: Rel, accounts: Accounts | None = None) -> tuple[set[object], set[object]]:
        """With the definitions written out or not, whichever leaves fewer."""
        unfolded = self.defined.unfold(goal)
        assert isinstance(unfolded, Rel)
        return min(
            map((accounts or self.accounts).loose, (goal, unfolded)), key=lambda sides: sum(map(len, sides))
        )

    def assumed(self, goal: Node) -> list[KnownInstance]:
        """The signs and then the ranges of definition that a proof of `goal` may assume."""
        ranged = (
            assumptions.has_range([k.formula for k in self.certain if k.formula and not k.provided])
            | self.declared
            | {(letter, 0) for letter in self.letters}
        )
        perhaps = [k.formula for k in self.step.givens if k.formula and not k.certain]
        hinted = {
            symbol_of(s)
            for f in perhaps
            if _says_positive(f)
            for s in subjects(f)
            if isinstance(s, Var | Indexed)
        }
        moduli = standard.moduli(known.formula for known in self.certain if not known.provided)
        hinted |= {symbol_of(m) for pair in moduli for m in pair if isinstance(m, Var | Indexed)}
        ranged |= assumptions.may_be_negative([k.formula for k in self.step.givens if k.formula])
        ranged |= assumptions.has_range([f for f in perhaps if not _says_positive(f)]) - hinted
        if self.step.is_alone and self.goal.op != "=" and is_range(self.goal):  # it may state that very range
            ranged |= set(map(symbol_of, subjects(self.goal)))
        is_sign = len(atoms(self.goal)) == 1 and any(literal(side) == 0 for side in self.goal.children)
        signs = [] if is_sign else assumptions.signs(goal, self.sorts, self.step.habits, ranged, hinted)
        drawn = {name for part in goal.walk() if isinstance(part, AVERAGES) for name in drawn_by(part)}
        found = [s for s in signs if drawn.isdisjoint(s.free) and not assumptions.is_asked(s, goal)]
        found += [
            rel(mu, "<=", most) for mu, most in moduli if mu and most and mu.free | most.free <= goal.free
        ]
        found += self.assumable(goal)
        if self.outer:
            around = (instance.formula for instance in self.outer.assumed(self.outer.goal))
            found += [formula for formula in around if formula.free.isdisjoint(self.letters)]
        return [KnownInstance(ASSUMED, formula) for formula in dict.fromkeys(found) if formula is not goal]

    def assumable(self, goal: Node) -> list[Node]:
        """The ranges of definition of its terms, as far as a proof may assume them."""
        ranges = self.reduction.hypotheses if self.reduction else ()
        found = assumptions.assumable(goal, self.sorts, self.letters, ranges)
        signed = assumptions.with_negative_bound([k.formula for k in self.certain if k.formula])
        denied = {rel(symbol, ">", 0) for symbol in signed}
        return [c for c in found if c not in denied and not assumptions.is_asked(c, goal)]

    @cached_property
    def declared(self) -> set[Symbol]:
        """The symbols that a comment names, which are free within what the comments say."""
        said = [k.formula for k in self.step.givens if k.formula and k.place.origin == "comment"]
        found = {
            symbol_of(part) for formula in said for part in formula.walk() if isinstance(part, Var | Indexed)
        }
        return found | {(name, 1) for formula in said if is_marker(formula) for name in formula.free}

    @cached_property
    def identities(self) -> dict[Symbol, Role]:
        return identities(self.step, self.sorting, self.defined)

    @cached_property
    def needs_linear_algebra(self) -> bool:
        """Whether `theories.linear` may take its matrices. Then a failure at a point means little."""
        matrices = [part for part in self.unfolded.walk() if self.sorts.of(part) == "matrix"]
        if not matrices:
            return False
        if any(looks_like_identity(matrix) or is_matrix_notation(matrix) for matrix in matrices):
            return True  # even under a mean, or where I is not taken for the identity
        said = (self.defined.unfold(i.formula) for i in self.bearing([*self.uncertain, *self.earlier]))
        sorts = Sorts(Setting(self.sorting.roles | self.identities, lenient=True))
        return needs_words([self.unfolded, *said], sorts)

    def _is_said_of_all(self, matrix: Node) -> bool:
        """What is said of A_t is said of its family, but A_T is one member."""
        if isinstance(matrix, Apply) or not all(isinstance(index, Var) for index in matrix.children):
            return False
        members = {part for part in self.sorting.parts if key_of(part) == key_of(matrix)}
        return not any(name.isupper() for name in subscript_letters(matrix)) or members <= {matrix}

    def claim(self, used: Sequence[KnownInstance], goal: Node | None = None) -> Claim:
        """Raises ReadError if it cannot be lowered."""
        is_redefined = any(k.formula and holds_own_meaning(k.formula) for k in self.step.givens)
        if (is_redefined or "other conventions" in self.step.customs) and self.needs_linear_algebra:
            raise ReadError("the text may give a notation of matrices another meaning")
        roles = self.sorting.roles | self.identities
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
            elif (kind := getattr(instance.formula, "name", "")) in ("symmetric", "psd"):
                matrix = instance.formula.children[0]
                is_of_all = self._is_said_of_all(matrix) and not instance.known.is_supposed
                key = key_of(matrix) if is_of_all else None
                if key in roles and roles[key].sort == "matrix" and roles[key].kind != "psd":
                    roles[key] = replace(roles[key], kind=kind)
            elif instance not in self.definitions:
                premises.append(Premise(instance.formula, instance.known.place))
        return Claim(
            self.step.id,
            within=Setting(roles, {}, definitions, tuple(premises), lenient=True),
            show=goal or self.goal,
        )


def _may_be_signed(formula: Node) -> bool:
    """Whether it says that its subject may have either sign, or is a difference."""
    if isinstance(formula, Rel) and formula.op == "=":
        return any(isinstance(part, Neg) for part, _ in assumptions.exposed(formula))
    return isinstance(formula, Property) and formula.name == "real"


def _says_positive(formula: Node) -> bool:
    if not isinstance(formula, Rel) or formula.op in ("=", "!="):
        return False
    low = literal(formula.right if formula.op[0] == ">" else formula.left)
    return low is not None and low >= 0
