"""Which definitions may be written out in a step, and which stay equations with conditions to show."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from proofs_checks.documents.judging import standard
from proofs_checks.documents.judging.derivatives import of_defined_symbols
from proofs_checks.documents.judging.instances import KnownInstance, between, targets_in
from proofs_checks.documents.judging.tuning import best_values
from proofs_checks.documents.known import Known, is_marker, is_update, whole_symbol
from proofs_checks.documents.steps import DocumentStep
from symbolic.sorts.instantiation import difference
from symbolic.sorts.matching import match
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Apply, Member, Notation, Over
from symbolic.syntax.errors import ReadError
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Big, Binder, Indexed, Node, Rel, Var, literal
from symbolic.theories.templates import family_of, ranged_families

_LONGEST = 200


def _defining(definitions: Sequence[KnownInstance]) -> Setting:
    """One that would go round in a circle is left out."""
    setting = Setting(lenient=True)
    for instance in definitions:
        with suppress(ReadError):
            setting = setting.defining(instance.known.definition) if instance.known.definition else setting
    return setting


def _recalled(step: DocumentStep, certain: Sequence[Known]) -> list[Known]:
    """An equation with a symbol on one side only puts in its definition, even one from an earlier section.

    An update is not recalled, since another section may be about another method.
    """
    assert step.goal
    found: list[Known] = []
    latest = {
        k.formula.left: k
        for k in step.givens
        if isinstance(k.formula, Rel)
        and k.formula.op == "="
        and not (k.definition and is_update(k.definition))
    }
    while step.goal.op == "=":
        defined = _defining([KnownInstance(k, k.formula) for k in (*certain, *found) if k.formula])
        left, right = (set(side.walk()) for side in defined.unfold(step.goal).children)
        more = [
            known
            for head, known in latest.items()
            if known.is_bygone
            and known.definition
            and known not in found
            and any(match(head, part, known.general) is not None for part in left ^ right)
        ]
        if not more:
            break
        found += more
    return found


def _is_overloaded(known: Known, goal: Node) -> bool:
    """Whether the step only applies what it defines as a set, as A(s) is the section of A = {(s, a): ...}."""
    made = known.definition
    if made is None or not any(isinstance(p, Notation) and r"\{" in p.template for p in made.body.walk()):
        return False
    applied = [part.function for part in goal.walk() if isinstance(part, Apply)]
    return any(match(made.head, function, made.parameters) is not None for function in applied)


def _at_its_own_letter(known: Known, others: Sequence[Known]) -> Known:
    """With Z defined by x, F(x) = log(Z) + x says nothing sure of F(y)."""
    made = known.definition
    if made is None or not isinstance(made.head, Apply):
        return known
    inner = (k.definition for k in others if k.definition and k.definition.name in made.free)
    tied = {name for other in inner for name in other.free if Var(name) in made.head.args}
    rest = tuple(name for name in made.parameters if name not in tied)
    if rest == made.parameters:
        return known
    return replace(known, definition=replace(made, parameters=rest), general=rest)


def _at_the_ends(limit: Node, values: dict[str, Node], binders: Sequence[Binder]) -> list[Rel]:
    """A bound on a subscript, at the end of each sum around it that comes nearest to the bound."""
    if not isinstance(limit, Rel) or limit.op in ("=", "!="):
        return []
    bound = substitute(limit, values)
    for binder in reversed(binders):
        if isinstance(binder, Big):
            is_upper = (binder.index in bound.children[0].free) == (limit.op[0] == "<")
            bound = substitute(bound, {binder.index: binder.high if is_upper else binder.low})
    assert isinstance(bound, Rel)
    return [bound]


def _evident(bound: Rel) -> bool | None:
    """True for n - 1 <= n, False for n + 1 <= n and for 2*n <= n, and None for t <= n."""
    lesser, greater = bound.children[:: -1 if bound.op[0] == ">" else 1]
    if (gap := literal(difference(greater, lesser))) is not None:
        return gap > 0 or (gap == 0 and "=" in bound.op)
    return None if lesser.free.isdisjoint(greater.free) else False


class Unfolding:
    def __init__(self, step: DocumentStep, letters: set[str], outer: Unfolding | None) -> None:
        """The step may be a reduction of an `outer` one, with `letters` that stand for any value."""
        assert step.goal
        self.step, self.goal, self.letters = step, step.goal, letters
        self._whole = outer.goal if outer else step.goal
        self.certain = [self._as_needed(known) for known in step.givens if known.certain and known.formula]
        self.certain = [known for known in self.certain if not _is_overloaded(known, step.goal)]
        self.certain += _recalled(step, self.certain)
        self.certain = [_at_its_own_letter(known, self.certain) for known in self.certain]
        unshown = {known: self._unshown(known) for known in self.certain}
        self.certain = [replace(k, definition=None) if unshown[k] is None else k for k in self.certain]
        self.certain += [*standard.derivatives(self.certain, self.goal), *standard.as_sums(self.goal)]
        self.tuned = [] if outer else list(best_values(step, self.certain))
        self.certain += self.tuned
        self.certain += list(standard.subgradient_bounds(self.certain, step))
        self.definitions = [
            KnownInstance(k, k.formula, unshown.get(k) or ())
            for k in self.certain
            if k.definition and k.formula
        ]
        self.defined = _defining(self.definitions)
        self.certain += of_defined_symbols(step, self.defined)
        # Where all of them make too long a formula, those that lie deepest stay folded.
        for depth in (3, 2, 1):
            if self.defined.unfold(self.goal).size > max(_LONGEST, 3 * self.goal.size):
                self.definitions = self._within(depth)
                self.defined = _defining(self.definitions)
        self.unfolded = self.defined.unfold(self.goal)
        reached = self.defined.reach(
            self.goal.free.union(
                *(k.names for k in self.certain if not k.definition),
                *(k.names.union(k.general) for k in step.earlier),
            )
        )
        self.definitions = [
            d
            for d in self.definitions
            if d.known.definition in self.defined.definitions
            and d.known.definition
            and (d.known.definition.name in reached or not d.known.definition.name)
        ]

    def _within(self, depth: int) -> list[KnownInstance]:
        names, found = self.goal.free | {""}, list[KnownInstance]()
        for _ in range(depth):
            found = [d for d in self.definitions if d.known.definition and d.known.definition.name in names]
            names = names.union(*(d.known.names for d in found))
        return found

    def one_sided(self) -> tuple[list[KnownInstance], Node]:
        """The definitions of what stands on one side only, which a step usually puts in; and the result."""
        found, goal = list[KnownInstance](), self.goal

        def unshared(*more: KnownInstance) -> frozenset[str]:
            left, right = (side.free for side in _defining([*found, *more]).unfold(goal).children)
            return left ^ right

        while True:
            names = unshared() | {""}
            more = [
                d
                for d in self.definitions
                if d not in found and d.known.definition and d.known.definition.name in names
            ]
            if not more:
                return found, _defining(found).unfold(goal)
            found.append(min(more, key=lambda definition: len(unshared(definition))))

    def _as_needed(self, known: Known) -> Known:
        """A definition is an equation where unfolding would miss it: under a sum, or over several rounds."""
        made = known.definition
        if made is None or known.formula is None:
            return known
        if not made.parameters and family_of(made.head) in ranged_families(self.goal):
            return replace(known, definition=None)
        rounds = list(between(known.formula, set(made.parameters), targets_in([self.goal])))
        is_missed = any(binders or match(made.head, t, made.parameters) is None for t, binders in rounds)
        return replace(known, definition=None, is_rule=True) if is_missed else known

    def _unshown(self, known: Known) -> tuple[Node, ...] | None:
        """What a proof assumes in unfolding a definition: that its own letter lies in its set.

        None if it may be used outside its range. Then it is an equation, whose conditions are shown at each
        instance. A letter that runs over an unnamed set is in range. That a subscript is within a bound
        such as t <= m is assumed, unless the text compares the two or it is seen to pass.
        """
        made = known.definition
        limits = [
            c for c in known.provided if whole_symbol(c) or not (is_marker(c) or getattr(c, "op", "") == "=")
        ]
        if made is None or not limits:
            return ()
        others = [k for k in (*self.certain, *self.step.earlier) if k is not known]
        given = {k.formula for k in self.certain if not k.provided}
        placed = {
            k.formula.children[0]
            for k in self.step.givens
            if isinstance(k.formula, Member) and k.certain and not k.provided
        }
        assumed: dict[Node, None] = {}
        for term, binders in targets_in([self._whole]):
            found = match(made.head, term, made.parameters) if isinstance(term, Indexed) else None
            for limit, bound in ((c, b) for c in limits if found for b in _at_the_ends(c, found, binders)):
                if bound in given or (verdict := _evident(bound)):
                    continue
                is_compared = len(bound.free) > 1 and any(f and f.free == bound.free for f in given)
                if verdict is False or is_compared:
                    return None
                assumed.update(dict.fromkeys([bound] * all(side.free for side in limit.children)))
        for term, binders in targets_in([self.goal, *(k.formula for k in others if k.formula)]):
            sets = [binder for binder in binders if isinstance(binder, Over)]
            unnamed = [Var(b.index) for b in sets if not b.within]
            met = given.union(Member(Var(b.index), *b.within) for b in sets if b.within)
            found = match(made.head, term, made.parameters) or {}
            for limit in limits:
                is_bound = isinstance(term, Indexed) and not isinstance(limit, Member)
                values = {n: v for n, v in found.items() if v not in unnamed and not (is_bound and v.free)}
                if limit.free.isdisjoint(values) or (needed := substitute(limit, values)) in met:
                    continue
                is_free = needed.free.isdisjoint([*self.letters, *(b.index for b in binders)])
                is_free &= needed.children[0] not in placed and not self.step.doubts
                if not (isinstance(limit, Member) and needed is limit and is_free):
                    return None
                assumed[limit] = None
        return tuple(assumed)
