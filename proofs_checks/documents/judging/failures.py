"""Look for a point at which a step fails, and which meets everything that the text might be saying."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

from proofs_checks.documents.judging.assumptions import ranges_of_definition
from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.instances import KnownInstance, throughout
from proofs_checks.documents.judging.proving import COMPLETED
from proofs_checks.judge.completion import completed
from proofs_checks.refute import Attack, attack
from proofs_checks.refute.witness import read_point
from symbolic import clock
from symbolic.claims import Claim
from symbolic.latex.members import occurrences
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Judgement, judge
from symbolic.sorts.canonical import canonical
from symbolic.sorts.terms import (
    INFINITY,
    Apply,
    Entropy,
    Gradient,
    Information,
    Notation,
    Sealed,
    symbol_of,
)
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, unfold
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Big, Indexed, Node, Or, Rel, Var, literal, rel
from symbolic.theories import THEORIES
from symbolic.theories.lowering import Lowering

_MOST_PAIRS, _WORK_AT_A_POINT = 12, 50_000
_MOST_ATTACKS = {"promising": 10, "with no value": 3, "with new laws": 24, "inside": 12}
"""By how an edited goal fares at the known points. The last are within integrals and the like."""
_SCREENING, _SHRINKING, _EVALUATING = 0.15, 1.0, 1.0
"""The seconds to see an edit fail, to make a point simple, and to find the values of integrals and series."""


@dataclass(frozen=True)
class Failure:
    found: Attack
    claim: Claim
    used: tuple[KnownInstance, ...]
    left_out: tuple[KnownInstance, ...]
    """What else the text might be saying, where that was too much to meet."""

    @property
    def gaps(self) -> tuple[Node, ...]:
        """The terms that were given a value at will."""
        return self.claim.refutable.gaps

    def shown(self) -> Attack:
        """At a simple point, in the user's notation."""
        lowered = self.claim.refutable
        tries = (attack(lowered.statement, _SHRINKING, thorough=thorough) for thorough in (False, True))
        found = next((again for again in tries if again.verdict == self.found.verdict), self.found)
        is_whole = found.verdict == "refuted" and self.claim.goal is not None
        failing = text(self.claim.goal) if is_whole and self.claim.goal else found.failing
        return replace(found, witness=lowered.witness(found.witness or {}), failing=failing)


def _with_laws(claim: Claim) -> Claim:
    return completed(claim, _EVALUATING).claim


def _terms_with_laws(goal: Node) -> set[Node]:
    return {part for part in goal.walk() if isinstance(part, COMPLETED) or INFINITY in part.children}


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
        arguments = (map(case.defined.unfold, term.children) for term in (one, other))
        pairs = [(a, b) for a, b in zip(*arguments, strict=True) if a is not b]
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


def _charity(
    case: Case, goal: Node, premises: Sequence[KnownInstance], *, is_declared: bool
) -> list[KnownInstance]:
    """Where comments declare every symbol, a term that has no value is the step's own fault."""
    unfolded = case.defined.unfold(goal)
    formulas = [unfolded, *(case.defined.unfold(instance.formula) for instance in premises)]
    found = list(dict.fromkeys(_apart(case, formulas)))[:_MOST_PAIRS]
    found += _not_empty(unfolded) if is_declared else ranges_of_definition(unfolded, case.sorts)
    return [
        *(KnownInstance(ASSUMED, formula) for formula in found),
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
    """Where no point meets all the premises, as after an earlier slip, the less certain ones are left out."""
    certain, every = case.premises, case.bearing([*case.uncertain, *case.earlier])
    end = clock.now() + seconds
    for premises in (every, *map(case.bearing, ([*certain, *case.earlier], certain))):
        used = (
            *premises,
            *case.definitions,
            *_charity(case, case.goal, premises, is_declared=is_declared(case)),
        )
        try:
            claim = _with_laws(case.claim(used))
            left = max(end - clock.now(), seconds / 3)
            found = attack(claim.refutable.statement, left, thorough=thorough, simplest=False)
        except ReadError:
            return None
        if found.verdict:
            return Failure(found, claim, used, tuple(i for i in every if i not in premises))
        if found.points or all(premise in certain for premise in premises):
            break
    return None


class Screening:
    """Tells cheaply whether other goals fail under the premises of a failure. Most do at a known point."""

    def __init__(self, case: Case, failure: Failure) -> None:
        self.case, self.failure, self.used = case, failure, failure.used
        self.attacks = Counter[str]()
        self.has_laws = any(isinstance(part, COMPLETED) for part in case.unfolded.walk())
        """Whether some term gets its laws for each goal anew."""

    def needs_new_laws(self, goal: Rel) -> bool:
        """Then known points do not tell. They do where its integrals and the like are the step's."""
        if not self.has_laws:
            return False
        old, new = (_terms_with_laws(self.case.defined.unfold(each)) for each in (self.case.goal, goal))
        return not new <= old or any(isinstance(term, Entropy | Information) for term in new)

    @cached_property
    def lowering(self) -> Lowering:
        """A copy of the failure's own, so that a term keeps its variable."""
        lowering = Lowering(self.failure.claim.setting, THEORIES, refuting=True)
        lowering.statement(self.case.goal)
        return lowering

    @cached_property
    def points(self) -> list[dict[str, Any]]:
        """The failure's own, after one without the values 0 and 1, at which too many wrong edits hold."""
        statement = self.failure.claim.refutable.statement
        unusual: list[Node] = [
            rel(Var(v.name), ">=", 2) for v in statement.variables if v.integer and not v.indices
        ]
        for part, binders in occurrences(statement.goal):
            is_index = isinstance(part, Var) and any(binder.index == part.name for binder in binders)
            if isinstance(part, Var | Indexed) and not is_index and part.name not in statement.integers:
                differs = rel(part**3, "!=", part)
                unusual += filter(None, [throughout(differs, binders, {b.index for b in binders})])
        narrowed = replace(statement, givens=(*statement.givens, *dict.fromkeys(unusual)))
        found = attack(narrowed, _SCREENING, thorough=False, simplest=False)
        return [point for point in (found.witness, self.failure.found.witness) if point is not None]

    def _judgements(self, goal: Rel, points: Sequence[dict[str, Any]]) -> Iterator[Judgement]:
        """At each of the points where one is reached."""
        with suppress(ReadError):
            written = substitute(unfold(self.lowering.written(goal)), self.failure.claim.known_values)
            bare = Statement.of(written, [], declared=self.lowering.variables)
            for point in points:
                with suppress(ValueError):
                    exact = read_point(bare, point)
                    if all(v.indices or v.name in exact for v in bare.variables):
                        found = judge(bare, exact, Budget(_WORK_AT_A_POINT))
                        yield from [found] * (found.status in ("holds", "refuted", "undefined"))

    def at_known_points(self, goal: Rel) -> Iterator[bool]:
        """Whether it fails."""
        return (found.status != "holds" for found in self._judgements(goal, self.points))

    def gap(self, equation: Rel) -> float | None:
        """The left side less the right, at the failure's own point."""
        for found in self._judgements(equation, self.points[-1:]):
            if found.sides:
                return float(reals.ball(reals.subtract(*found.sides)))
            return 0.0 if found.status == "holds" else None
        return None

    def fails(self, goal: Rel) -> bool:
        """A search is dear, so after a few of them a goal counts as failing. That loses only a fix."""
        if self._is_at_fault_inside and self._may_search("inside") and self._fails_inside(goal) is False:
            return False
        kind = "with new laws" if self.needs_new_laws(goal) else "with no value"
        for has_failed in self.at_known_points(goal) if kind == "with no value" else ():
            if has_failed:
                return True
            kind = "promising"
        try:
            found = self.attack(self.used, goal) if self._may_search(kind) else None
        except ReadError:
            return True
        self.points[:0] = [found.witness] if found and found.witness else []
        return found is None or found.verdict is not None

    def _may_search(self, kind: str) -> bool:
        self.attacks[kind] += 1
        return self.attacks[kind] <= _MOST_ATTACKS[kind]

    def _fails_inside(self, goal: Rel) -> bool | None:
        """Within an integral or the like, whose own value a point cannot show. None if it has no inside."""
        case = Case(replace(self.case.step, goal=goal))
        with suppress(ReadError):
            for inside in [way for way in case.reductions if not way.is_guess][-1:]:
                return failure_of(case.reduced(inside), _SCREENING) is not None
        return None

    @cached_property
    def _is_at_fault_inside(self) -> bool:
        is_opaque = any(isinstance(part, (*COMPLETED, Sealed)) for part in self.case.goal.walk())
        return is_opaque and bool(self._fails_inside(self.case.goal))

    def is_tight(self, goal: Rel) -> bool:
        """Whether a goal just short of a fix is seen to fail."""
        return any(self.at_known_points(goal)) or self.attack(self.used, goal).verdict is not None

    def always_holds(self, goal: Node, more: Sequence[KnownInstance] = (), *, is_final: bool = False) -> bool:
        """At all the points tried that meet the failure's premises, and `more`. A final search is longer."""
        try:
            found = self.attack([*self.used, *more], goal)
            if is_final and found.verdict is None and found.points:
                found = self.attack([*self.used, *more], goal, thorough=True)
        except ReadError:
            return False
        return found.verdict is None and found.points > 0

    def attack(self, used: Sequence[KnownInstance], goal: Node, *, thorough: bool = False) -> Attack:
        statement = _with_laws(self.case.claim(used, goal)).refutable.statement
        return attack(statement, _SHRINKING if thorough else _SCREENING, thorough=thorough, simplest=False)

    def failure_beside(self, proved: Rel) -> Failure | None:
        """At a point where a proved goal holds."""
        if not self.has_laws:
            return self.failure
        claim = _with_laws(self.case.claim([*self.used, KnownInstance(ASSUMED, proved)]))
        found = attack(claim.refutable.statement, _SCREENING, thorough=False, simplest=False)
        return replace(self.failure, found=found, claim=claim) if found.verdict == "refuted" else None
