"""Prove a step from ever more premises: ranges, then definitions, hypotheses and earlier steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_checks.documents.judging.cancelling import Reduction
from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.instances import KnownInstance
from proofs_checks.documents.judging.standard import LAW
from proofs_checks.documents.known import is_marker, subjects, subscript_letters
from proofs_checks.refute.campaign import glance
from proofs_checks.results import Result
from symbolic import clock
from symbolic.claims import Claim
from symbolic.sorts.terms import (
    Derivative,
    Entropy,
    Extremum,
    Infinity,
    Information,
    Integral,
    Limit,
    Member,
    Order,
    Restricted,
)
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import FALSE, ForAll, Node, Rel, Var, literal

Decide = Callable[[Claim, float], Result]
BRIEF = 0.4
"""The seconds for a question that should be easy."""
_SHARE, _LAST_SHARE = 0.32, 0.07
"""The share of a step's time for an attempt, and for those after one has run out of time.

Where the missing premise is at hand, the proof is nearly always quick.
"""
_USUAL = 5.0
"""The seconds for a step that no comment declares, unless it is given more than twice as many."""
COMPLETED = (Entropy, Information, Derivative, Integral, Limit, Infinity, Order)
"""The terms that get their laws anew for each goal."""
_LATE = "time ran out"
_NEAREST = 2
"""How many earlier steps are tried before all of them are."""


@dataclass(frozen=True)
class Proof:
    prover: Prover
    """That of the step, or of what it was reduced to."""
    goal: Node
    result: Result
    used: tuple[KnownInstance, ...]
    seconds: float
    is_least: bool = False
    """Whether it needs all that it uses, as far as that was tried."""


@dataclass
class Allowance:
    """The processor time of a step, which all the provers that work on it share."""

    deadline: float
    patience: float
    """For the next attempt."""
    tired: float
    """For an attempt after one that ran out of time. Each further one gets half as much."""

    @classmethod
    def of(cls, seconds: float, *, is_declared: bool) -> Allowance:
        seconds = seconds if is_declared else max(min(seconds, _USUAL), seconds / 2)
        share = 0.7 if is_declared else _SHARE
        return cls(clock.now() + 0.9 * seconds, seconds * share, seconds * _LAST_SHARE)

    @property
    def left(self) -> float:
        return self.deadline - clock.now()


class Prover:
    def __init__(self, case: Case, time: Allowance, decide: Decide, *, is_declared: bool) -> None:
        """Where comments declare every symbol, nothing is assumed."""
        self.case, self.time, self.decide, self.is_declared = case, time, decide, is_declared
        self.last: Result | None = None
        """The result of the fullest attempt, or of the first whose premises contradict each other."""
        self._last_used: Sequence[KnownInstance] = ()
        self._is_tired = False
        self._shown: dict[Node, Proof | None] = {}

    def of(self, case: Case, patience: float | None = None) -> Prover:
        """One for another goal in the step's place."""
        time = self.time if patience is None else replace(self.time, patience=patience)
        return Prover(case, time, self.decide, is_declared=self.is_declared)

    def attempt(self, used: Sequence[KnownInstance], seconds: float, goal: Node | None = None) -> Proof:
        """Its result need not be `proved`."""
        start, goal = clock.now(), goal or self.case.goal
        try:
            if self.time.left < 0.05:
                raise ReadError(_LATE)
            result = self.decide(self.case.claim(used, goal), min(seconds, self.time.left))
        except ReadError as error:
            result = Result("", "unknown", "", reason=error.cause)
        return Proof(self, goal, result, tuple(used), clock.now() - start)

    # The conditions of an instance

    @cached_property
    def _unconditional(self) -> list[KnownInstance]:
        return [instance for instance in self.case.premises if not instance.conditions]

    def shown(self, condition: Node) -> Proof | None:
        """From the hypotheses at hand."""
        if condition not in self._shown:
            self._shown[condition] = self._proof_of(condition)
        return self._shown[condition]

    def _proof_of(self, condition: Node) -> Proof | None:
        case, plain = self.case, self._unconditional
        said = tuple(instance for instance in plain if instance.formula is condition)
        if said or is_marker(condition):
            return Proof(self, condition, Result("", "proved", ""), said, 0)
        if isinstance(condition, Member):
            return None
        names, ranges = case.defined.reach(condition.free), case.ranges()
        near = [i for i in plain if not i.formula.free.isdisjoint(names) or i in ranges]
        near += [KnownInstance(ASSUMED, f) for f in case.assumable(case.defined.unfold(condition))]
        near += [i for i in self.assumed(case.goal) if i.formula.free <= names]
        proof = self.attempt([*near, *case.definitions], BRIEF, condition)
        return proof if proof.result.verdict == "proved" else None

    def admitted(self, candidates: Sequence[KnownInstance]) -> Iterator[KnownInstance]:
        """Those whose conditions hold. That an index with no range here lies where it must, is assumed."""
        case = self.case
        indices = (subscript_letters(case.goal) - case.letters).difference(
            *(
                k.names - subscript_letters(k.formula)
                for k in case.certain
                if not k.general and not k.definition and k.formula and k.formula.is_scalar
            )
        )
        for instance in candidates:
            starts = tuple(c for c in instance.conditions if _starts(c, indices))
            if not instance.known.is_of_entries:
                starts += tuple(c for c in instance.conditions if c not in starts and _ends(c, starts))
            grounds = tuple(c for c in instance.conditions if c not in starts)
            if all(map(self.shown, grounds)):
                yield replace(instance, conditions=starts, grounds=grounds)

    # The step

    def assumed(self, goal: Node) -> list[KnownInstance]:
        return [] if self.is_declared else self.case.assumed(goal)

    def stages(self) -> list[list[KnownInstance]]:
        """Ever larger choices of premises."""
        case = self.case
        told, earlier = list(self.admitted(case.premises)), list(self.admitted(case.earlier))
        cited = list(self.admitted(case.theorems))
        ranges, fuller, nearest, fullest = map(
            case.bearing,
            (case.ranges(), told, [*told, *cited, *earlier[:_NEAREST]], [*told, *cited, *earlier]),
        )
        none, some = (list[KnownInstance](), case.goal), case.one_sided()
        every = case.definitions, case.unfolded
        choices = [(fuller, every), (fullest, every)]
        if not self.is_declared:
            choices[:0] = [(ranges, none), (ranges, some), (ranges, every), (fuller, none)]
            choices[-1:-1] = [(nearest, none), (fullest, none)]
            # A step that repeats, sums or unrolls the one before needs nothing of how that was shown.
            last = min((i.known for i in earlier), key=case.step.earlier.index, default=None)
            alone = [i for i in earlier if i.formula is case.goal][:1]
            alone = alone or [i for i in (*earlier, *cited) if last and i.known in (last, LAW)]
            ends = [i for i in fuller if _has_rounds(alone) and _bounds_an_end(i)]
            choices.insert(3 if _has_rounds(alone) else 5, ([*dict.fromkeys((*ranges, *ends)), *alone], none))
        found = [[*premises, *definitions, *self.assumed(goal)] for premises, (definitions, goal) in choices]
        keys = [frozenset(instance.formula for instance in used) for used in found]
        distinct = dict(zip(keys, found, strict=True))
        distinct[keys[-1]] = distinct.pop(keys[-1])  # the fullest stays last
        return list(distinct.values())

    def _worth_trying(self) -> Iterator[list[KnownInstance]]:
        """Once an attempt has run out of time, only a repeated step and the fullest stage are left to try."""
        first, *later = self.stages()
        yield first
        if later[1:] and not self._is_tired and self.fails_under(later[-1]):
            yield from filter(self._is_better_folded, list(filter(_has_rounds, later))[:1])
            return
        for used in later:
            if not self._is_tired or used is later[-1] or self.case.goal in (i.formula for i in used):
                yield used

    def directly(self) -> Proof | None:
        absurd = list[set[KnownInstance]]()
        for used in self._worth_trying():
            if any(known <= set(used) for known in absurd):
                continue
            proof = self.attempt(used, self.time.patience)
            if proof.result.verdict == "proved" and not proof.result.points and self.contradict(used):
                proof = replace(proof, result=Result("", "vacuous", ""))
            if not absurd:
                self.last, self._last_used = proof.result, used
            if proof.result.verdict == "proved":
                return proof
            if proof.result.verdict == "vacuous":
                absurd.append(set(used))
            is_late = proof.result.reason.startswith(_LATE) or proof.seconds > 0.8 * self.time.patience
            if is_late and not self.is_declared:
                self._is_tired, self.time.patience = True, min(self.time.patience / 2, self.time.tired)
        return None

    def _is_better_folded(self, used: Sequence[KnownInstance]) -> bool:
        """A recursion for a defined sequence may be of use only as long as that is not written out."""
        is_folded = self.case.unfolded is not self.case.goal and not set(used) & set(self.case.definitions)
        return is_folded and not self.fails_under(used)

    def contradict(self, used: Sequence[KnownInstance]) -> bool:
        """Beside a large goal, search may use a contradiction without seeing that it is one."""
        plain = [i for i in used if i.formula.is_scalar and i not in self.case.definitions]
        late = Prover(self.case, Allowance.of(_USUAL, is_declared=False), self.decide, is_declared=False)
        groups = (group for group in dict.fromkeys((tuple(plain), tuple(used))) if group[1:])
        return any(late.attempt(g, BRIEF / 2, FALSE).result.verdict in ("proved", "vacuous") for g in groups)

    def fails_under(self, used: Sequence[KnownInstance]) -> bool:
        """Then it fails under less too. Entropies and integrals get their laws only during a proof."""
        try:
            lowered = self.case.claim(used).refutable
        except ReadError:
            return False
        parts = (part for gap in lowered.gaps for part in gap.walk())
        if any(isinstance(part, (*COMPLETED, Extremum, Restricted)) for part in parts):
            return False
        return glance(lowered.statement).verdict == "refuted"

    def reduced(self, reduction: Reduction) -> Prover | None:
        """None if its conditions do not hold."""
        inner = self.of(self.case.reduced(reduction))
        return inner if all(map(inner.shown, reduction.conditions)) else None

    def prove(self) -> Proof | None:
        """A much smaller goal is tried first, and so is what lies inside an opaque term. A guess is last."""
        found = [reduction for reduction in self.case.reductions if not reduction.is_guess]
        ways: list[Reduction | None] = [*[reduction for reduction in found if reduction.is_opaque][-1:]]
        if found and (ways or found[-1].letters or 2 * found[-1].goal.size < self.case.goal.size):
            ways = [found[-1], *(way for way in ways if way is not found[-1])]
        guesses = [reduction for reduction in self.case.reductions if reduction.is_guess][-1:]
        ways.insert(0 if self.is_declared else len(ways), None)
        ways += [way for way in found[-1:] if way not in ways] + guesses
        provers = filter(None, (self.reduced(way) if way else self for way in ways))
        return next(filter(None, (prover.directly() for prover in provers)), None)

    def is_vacuous_by_comments(self) -> bool:
        said = [instance for instance in self._last_used if instance.known.place.origin == "comment"]
        return len(said) == len(self._last_used) or (
            bool(said) and self.attempt(said, BRIEF).result.verdict == "vacuous"
        )


def _has_rounds(used: Sequence[KnownInstance]) -> bool:
    return any(isinstance(i.formula, ForAll) and i.known.place.origin == "step" for i in used)


def _bounds_an_end(instance: KnownInstance) -> bool:
    """As a bound on the first distance does for a sum that telescopes."""
    said = instance.formula
    return (
        isinstance(said, Rel)
        and said is instance.known.formula
        and any(subjects(said))
        and not subscript_letters(said)
    )


def _ends(condition: Node, starts: Sequence[Node]) -> bool:
    """Whether it is the t <= T beside t >= 1."""
    match condition:
        case Rel("<=", Var() as index, Var()):
            return any(index in start.children and getattr(start, "op", "") != "=" for start in starts)
    return False


def _starts(condition: Node, indices: set[str]) -> bool:
    """Whether it is like t >= 0, of a letter in a subscript, or says that such a letter is an integer."""
    if not isinstance(condition, Rel) or len(condition.free) != 1 or not condition.free <= indices:
        return False
    low = condition.right if condition.op[0] == ">" else condition.left
    return (condition.op == "=" and condition.left.children == (condition.right,)) or literal(low) is not None
