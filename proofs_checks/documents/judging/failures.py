"""Look for a point at which a step fails, and which meets everything that the text might be saying."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from proofs_checks.documents.judging.assumptions import ranges_of_definition
from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.instances import Instance, throughout
from proofs_checks.refute import Attack, attack, confirm
from symbolic.claims import Claim
from symbolic.latex.members import occurrences
from symbolic.sorts.canonical import canonical
from symbolic.sorts.terms import Apply, Gradient, Notation, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Big, Indexed, Node, Or, Rel, Var, literal, rel

_MOST_PAIRS = 12


@dataclass(frozen=True)
class Failure:
    found: Attack
    claim: Claim
    used: tuple[Instance, ...]
    is_under_all: bool
    """False if what the text might be saying is too much to meet, so that only the certain part is met."""

    @property
    def gaps(self) -> tuple[Node, ...]:
        """The terms that were given a value at will."""
        return self.claim.refutable.gaps

    def shown(self) -> Attack:
        """In the user's notation."""
        lowered, found = self.claim.refutable, self.found
        is_whole = found.verdict == "refuted" and self.claim.goal is not None
        failing = text(self.claim.goal) if is_whole and self.claim.goal else found.failing
        return replace(found, witness=lowered.witness(found.witness or {}), failing=failing)


def _apart(case: Case, formulas: Sequence[Node]) -> Iterator[Node]:
    """f(x) and f(y) are given values at will, which is fair only where x and y differ."""
    kinds = (Apply, Gradient, Indexed, Notation)
    terms = [
        t
        for f in formulas
        for t, binders in occurrences(f)
        if isinstance(t, kinds) and not any(b.index in t.free for b in binders)
    ]
    for one, other in combinations(dict.fromkeys(terms), 2):
        if type(one) is not type(other) or _head(one) != _head(other):
            continue
        pairs = [(a, b) for a, b in zip(one.children, other.children, strict=True) if a is not b]
        with suppress(ReadError):
            if all(case.sorts.of(a) == case.sorts.of(b) == "number" for a, b in pairs):
                differences = [literal(canonical(a - b, case.sorts)) for a, b in pairs]
                if not any(differences) and None in differences:
                    choices = tuple(rel(a, "!=", b) for a, b in pairs)
                    yield choices[0] if len(choices) == 1 else Or(choices)


def _head(term: Node) -> object:
    if isinstance(term, Apply | Gradient):
        return term.function, len(term.children)
    return (
        symbol_of(term) if isinstance(term, Indexed) else (getattr(term, "template", ""), len(term.children))
    )


def _not_empty(goal: Node) -> Iterator[Node]:
    for part, binders in occurrences(goal):
        if isinstance(part, Big) and part.high.is_scalar and part.high.free | part.low.free:
            yield from filter(
                None, [throughout(rel(part.high, ">=", part.low), binders, {b.index for b in binders})]
            )


def _charity(case: Case, goal: Node, premises: Sequence[Instance], *, is_declared: bool) -> list[Instance]:
    """Where comments declare every symbol, a term that has no value is the step's own fault."""
    unfolded = case.defined.unfold(goal)
    formulas = [unfolded, *(case.defined.unfold(instance.formula) for instance in premises)]
    found = list(dict.fromkeys(_apart(case, formulas)))[:_MOST_PAIRS]
    found += _not_empty(unfolded) if is_declared else ranges_of_definition(unfolded, case.sorts)
    return [
        *(Instance(ASSUMED, formula) for formula in found),
        *(() if is_declared else case.assumed(unfolded)),
    ]


def is_declared(case: Case) -> bool:
    """Whether comments say all that there is to say of the step's symbols."""
    parts = [
        part
        for part, binders in occurrences(case.unfolded)
        if isinstance(part, Var | Indexed) and not any(b.index == part.name for b in binders)
    ]
    return all(symbol_of(part) in case.declared for part in parts)


def failure_of(case: Case, seconds: float, *, thorough: bool = False) -> Failure | None:
    certain = [*case.premises]
    for is_under_all, premises in (
        (True, [*case.uncertain, *case.earlier]),
        (False, [*certain, *case.earlier]),
        (False, certain),
    ):
        used = (
            *premises,
            *case.definitions,
            *_charity(case, case.goal, premises, is_declared=is_declared(case)),
        )
        try:
            claim = case.claim(used)
            found = attack(claim.refutable.statement, seconds, thorough=thorough)
        except ReadError:
            return None
        if found.verdict:
            return Failure(found, claim, used, is_under_all)
        if found.points or len(premises) == len(certain):
            break
    return None


def fails_too(case: Case, failure: Failure, goal: Rel, seconds: float) -> bool:
    """Whether an edited goal is seen to fail under the same premises. Most do so at the same point."""
    try:
        with suppress(ValueError):
            bare = case.claim([i for i in failure.used if i in case.definitions], goal).refutable.statement
            point = failure.found.witness or {}
            if confirm(bare, {v.name: point[v.name] for v in bare.variables if v.name in point}).verdict:
                return True
        return (
            attack(case.claim(failure.used, goal).refutable.statement, seconds, thorough=False).verdict
            is not None
        )
    except ReadError:
        return True
