"""The claims that one step can be put as: its goal under some choice of the things that it may lean on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from proofs_checks.documents.judging import assumptions, standard, theorems
from proofs_checks.documents.judging.cancelling import Reduction
from proofs_checks.documents.judging.identities import identities
from proofs_checks.documents.judging.instances import KnownInstance, instances, targets_in, tidied
from proofs_checks.documents.judging.laws import laws
from proofs_checks.documents.judging.loose import Accounts, atoms, bearing
from proofs_checks.documents.judging.places import AVERAGES, has_average, key_of
from proofs_checks.documents.judging.randomness import drawn_by
from proofs_checks.documents.judging.reductions import reductions
from proofs_checks.documents.judging.rounds import total_means, unrolled
from proofs_checks.documents.judging.sorting import Sorting
from proofs_checks.documents.judging.unfolding import Unfolding
from proofs_checks.documents.known import (
    Known,
    is_marker,
    is_range,
    plain_letters,
    subjects,
    subscript_letters,
    whole_symbol,
)
from proofs_checks.documents.steps import DocumentStep
from symbolic.claims import Claim
from symbolic.sorts.inference import Sorts
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Place, Premise, Setting
from symbolic.sorts.terms import Apply, Gradient, Member, Over, Property, Symbol, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    Big,
    Extension,
    ForAll,
    Indexed,
    Neg,
    Node,
    Rel,
    Var,
    literal,
    rel,
)
from symbolic.theories.linear.reading import (
    holds_own_meaning,
    is_matrix_notation,
    is_order,
    looks_like_identity,
    needs_words,
)

ASSUMED = Known(None, Place("assumption"))
_MOST_EARLIER, _MOST_UNROLLED = 8, 4
_OF_FUNCTIONS = ("convex", "concave", "increasing", "smooth", "lipschitz", "strongly_convex", "minimizes")


class Case(Unfolding):
    def __init__(
        self, step: DocumentStep, outer: Case | None = None, reduction: Reduction | None = None
    ) -> None:
        """`outer` is the case of which this one is a `reduction`."""
        super().__init__(step, {new for new, _ in reduction.letters} if reduction else set(), outer)
        self.outer, self.reduction = outer, reduction
        self._own_sorts: dict[Node, Sorts] = {}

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
    def sorting(self) -> Sorting:
        if self.outer and self.reduction:
            return self.outer.sorting.renamed(self.reduction.letters)
        said = [k.formula for k in (*self.step.givens, *self.step.earlier) if k.formula and self._fits(k)]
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

    def _fits(self, known: Known) -> bool:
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
        names = {name for formula in formulas for name in formula.free}
        for each in filter(self._fits, known):
            for instance in instances(
                each, targets, each.under if each.place.origin == "step" else hypotheses, freely=freely
            ):
                # As it stands, a general hypothesis says something only of letters that are at hand.
                is_at_hand = instance.formula is not each.formula or names.issuperset(each.general)
                if (
                    is_at_hand
                    and not is_marker(instance.formula)
                    and (freely or not self._leaves_a_name_behind(instance))
                    and (freely or (self._keeps_roles(instance) and self._keeps_sizes(instance)))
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
        """Those of a formula taken alone."""
        if formula not in self._own_sorts:
            step = self.step
            own = Sorting(
                step.habits, [self.defined.unfold(formula)], [], "matrices" in step.customs, Setting()
            )
            self._own_sorts[formula] = Sorts(Setting(own.roles, lenient=True))
        return self._own_sorts[formula]

    def _keeps_sizes(self, instance: KnownInstance) -> bool:
        """What holds in d dimensions, and speaks of d, need not hold in m."""
        values = {
            symbol.name: value for symbol, value in instance.values if isinstance(symbol, Var | Indexed)
        }
        for name, size in instance.known.sizes:
            wanted = tuple(text(values[n]) if n in values else n for n in size)
            parts = list(values[name].walk()) if name in values else [Var(name)]
            found = {self.sorting.habit(part).size for part in parts} - {()}
            if found - {wanted} or (not found and name in values):
                return False
        return True

    def _keeps_roles(self, instance: KnownInstance) -> bool:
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
            if sort not in ("number", role.sort) and any(
                p is symbol for p, _ in assumptions.exposed(formula)
            ):
                return False
            is_averaged = any(isinstance(p, AVERAGES) and symbol.free <= p.free for p in formula.walk())
            habit = self.sorting.habit(symbol)
            is_bound = symbol.free <= set(instance.known.general) and not habit.is_random
            if is_random and is_averaged and (not role.random or habit.is_fixed or is_bound):
                return False
        return True

    @cached_property
    def premises(self) -> list[KnownInstance]:
        """From comments and the text, as far as they are certain."""
        known = [k for k in self.certain if not k.definition and self._is_usable(k.formula)]
        known = [k for k in known if not self._is_idle(k)]
        plain = [self.defined.unfold(k.formula) for k in known if k.formula and not k.general]
        found = self.instances_of(known, [self.unfolded, self.goal, *plain])
        return [*found, *self._of_distributions(self.certain)]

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
        found = (i for goal in goals for i in laws(goal, self.sorts, self.step) if self._keeps_roles(i))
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
            formula = instance.formula
            if isinstance(formula, ForAll) and formula.high and formula.body is instance.known.formula:
                return max(share(formula, known), share(tidied(body_at(formula, formula.high)), known))
            return share(formula, known)

        def share(formula: Node, known: set[Node]) -> float:
            while not isinstance(formula, Rel):
                formula = formula.children[0]
            terms = [a for a in atoms(formula) if a.size > 1] or atoms(formula)
            return sum(t in known or self.defined.unfold(t) in known for t in terms) / max(len(terms), 1)

        own |= set(atoms(self.goal)) | set(atoms(self.unfolded))
        chosen = sorted((i for i in found if shares(i, own)), key=lambda i: -shares(i, own))[:_MOST_EARLIER]
        own |= {atom for instance in chosen[:3] for atom in atoms(instance.formula)}
        return (
            chosen
            + [i for i in found if i not in chosen and shares(i, own) == 1][: _MOST_EARLIER - len(chosen)]
        )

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

    @cached_property
    def accounts(self) -> Accounts:
        told = self.bearing([*self.uncertain, *self.earlier])
        return Accounts(self.defined.unfold(instance.formula) for instance in told)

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
        is_sign = len(atoms(self.goal)) == 1 and any(literal(side) == 0 for side in self.goal.children)
        signs = [] if is_sign else assumptions.signs(goal, self.sorts, self.step.habits, ranged, hinted)
        drawn = {name for part in goal.walk() if isinstance(part, AVERAGES) for name in drawn_by(part)}
        found = [
            sign for sign in signs if drawn.isdisjoint(sign.free) and not assumptions.is_asked(sign, goal)
        ]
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
    def has_words(self) -> bool:
        """Whether its matrices may need to be words. Then a failure at a point means little."""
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
        if (is_redefined or "other conventions" in self.step.customs) and self.has_words:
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
                key = (
                    key_of(matrix)
                    if self._is_said_of_all(matrix) and not instance.known.is_supposed
                    else None
                )
                if key in roles and roles[key].sort == "matrix" and roles[key].kind != "psd":
                    roles[key] = replace(roles[key], kind=kind)
            elif instance not in self.definitions:
                premises.append(Premise(instance.formula, instance.known.place))
        return Claim(
            self.step.id,
            within=Setting(roles, {}, definitions, tuple(premises), lenient=True),
            show=goal or self.goal,
        )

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
