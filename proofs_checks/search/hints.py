"""Follows a written proof. Search closes each step with what the steps before it have shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from proofs_checks.kernel.context import range_of, within
from proofs_checks.kernel.steps import Citation, Rejected, Smaller, Source, Use
from proofs_checks.search.goals import opening
from proofs_checks.search.polynomial import as_combination
from proofs_checks.search.simplify import simplify
from proofs_checks.search.summation import arguments
from proofs_checks.search.tactics.sums import compare_terms
from proofs_checks.search.workspace import OutOfTime, Unmet, Workspace
from symbolic import facts
from symbolic.claims import Claim
from symbolic.content import proofs
from symbolic.content.claims import Appeal, Supply
from symbolic.sorts.parser import parse_formula, parse_term
from symbolic.syntax.domain import conditions
from symbolic.syntax.errors import ReadError
from symbolic.syntax.negation import negation
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable, arities
from symbolic.syntax.substitution import Lambda, body_at, substitute
from symbolic.syntax.tree import (
    Big,
    ForAll,
    Indexed,
    Node,
    Or,
    Rel,
    Var,
    conjunction,
    conjuncts,
    rel,
    size_of,
)

_DEPTHS = (0, 1, 2, 3, 4, 5, 7, 10)
_CONDITION_DEPTH = 3


@dataclass
class WrittenStep:
    """How one step of a written proof was settled."""

    label: str
    statement: str
    reason: str = ""
    explanation: list[str] = field(default_factory=list)


class Stuck(Exception):
    """A step could not be shown. `statement` is that step with all that was known there."""

    def __init__(self, step: WrittenStep, statement: Statement | None) -> None:
        self.step, self.statement = step, statement


def _rewrite_once(space: Workspace, goal: Node) -> bool:
    """Rewriting is the same at every depth, so do it once, where a failure does not undo it."""
    return bool(simplify(space, goal))


def deepen(space: Workspace, goal: Node, *, written: bool = False) -> bool:
    """Prove each part of a goal, and first that it has a value, at the least depth that serves.

    A `written` step is first tried with no rewriting, which costs most where much is known.
    """
    parts = [piece for part in conjuncts(goal) for piece in (*conditions(part), part)]
    for part in parts:
        notes = len(space.notes)
        if written and not space.knows(part):
            space.attempt(partial(as_combination, goal=part))
        if not space.knows(part) and not opening(space, part) and not isinstance(part, ForAll):
            space.attempt(partial(_rewrite_once, goal=part))
        if not any(space.prove(part, depth) for depth in _DEPTHS):
            return False
        if part not in conjuncts(goal):
            del space.notes[notes:]
    return True


@dataclass
class Author:
    """One claim's hints, read among its names. `indices` renames those that binders have opened."""

    claim: Claim
    report: list[WrittenStep]
    indices: dict[str, Node] = field(default_factory=dict)
    assumed: tuple[Node, ...] = ()
    """The conditions of the enclosing cases and the ranges of the open indices."""

    def read(
        self, space: Workspace, source: str, parse: Callable[..., Node], bound: Sequence[str] = ()
    ) -> Node:
        setting = self.claim.setting
        try:
            node = self.claim.scalar(parse(source, setting.vocabulary))
            node = substitute(
                node, {name: index for name, index in self.indices.items() if name not in bound}
            )
            for name, arity in arities(node):
                known = space.context.variables.get(name)
                if name not in bound and (known is None or len(known.indices) != arity):
                    raise ReadError(f"{name} is not a variable of the claim as it is used in {source!r}")
        except ReadError as error:
            raise ReadError(
                f"{error.cause} (in the proof of {self.claim.name})", error.text, error.position
            ) from None
        return node

    def stuck(self, space: Workspace, step: WrittenStep, goal: Node, why: str) -> Stuck:
        step.reason = why
        assert self.claim.statement
        givens = (*self.claim.statement.givens, *self.assumed)
        return Stuck(step, Statement.of(goal, givens, declared=space.context.variables))

    def establish(self, space: Workspace, goal: Node, by: Sequence[proofs.Hint], step: WrittenStep) -> None:
        """Show `goal` with the help of `by`, whose own results are then put aside."""
        before, notes = space.hypotheses, len(space.notes)
        try:
            self.follow(space, by, goal)
            if not deepen(space, goal, written=bool(self.claim.hints)):
                raise self.stuck(space, step, goal, "search found no proof of this step")
        except OutOfTime:
            raise self.stuck(space, step, goal, "time ran out on this step") from None
        except Rejected as error:
            raise self.stuck(space, step, goal, str(error)) from None
        named = [
            hint.claim.name if hint.claim else "the induction hypothesis"
            for hint in by
            if isinstance(hint, Appeal)
        ]
        step.reason = "by " + ", ".join(dict.fromkeys(named)) if named else _reason(by)
        step.explanation, space.notes[notes:] = space.notes[notes:], []
        space.hypotheses = before
        self.report.append(step)

    def follow(self, space: Workspace, hints: Sequence[proofs.Hint], goal: Node | None) -> list[Node]:
        """Take the hints in turn, and return what they show."""
        shown: list[Node] = []
        for hint in hints:
            new = self._one(space, hint, goal)
            space.keep(*new)
            space.spread()
            shown += new
        return shown

    def _one(self, space: Workspace, hint: proofs.Hint, goal: Node | None) -> list[Node]:
        match hint:
            case proofs.Have(source, by, label):
                formula = self.read(space, source, parse_formula)
                self.establish(space, formula, by, WrittenStep(label, source))
                return [formula]
            case proofs.Calc():
                return [self._chain(space, hint)]
            case Appeal():
                return self._use(space, hint)
            case proofs.Each(indices, by):
                binder = self.read(space, f"for all {indices}: 0 = 0", parse_formula)
                return self._each(space, binder, by)
            case proofs.OneTerm(source, at):
                big = self.read(space, source, parse_term)
                if not isinstance(big, Big) or big.kind != "Sum":
                    raise ReadError(
                        f"one_term needs a sum, not {source!r} (in the proof of {self.claim.name})"
                    )
                index = self.read(space, at or big.index, parse_term)
                return [space.use(facts.sum_one_term, _CONDITION_DEPTH, k=index, **arguments(big))]
            case proofs.GivensAt():
                return self._instances(space, hint)
            case proofs.Cases() if goal is not None:
                self._cases(space, hint, goal)
                return []
            case proofs.Termwise(by) if goal is not None:
                self._termwise(space, by, goal)
                return []
        word = type(hint).__name__.lower()
        place = "come first in a proof" if word == "induct" else "be the reason for a step"
        raise ReadError(f"{word} must {place} (in the proof of {self.claim.name})")

    def _instances(self, space: Workspace, hint: proofs.GivensAt) -> list[Node]:
        found, sets = list(space.hypotheses), self.claim.setting.index_sets
        unnamed = [""] * (len(hint.terms) - len(hint.indices))
        for term, index in zip(hint.terms, (*unnamed, *hint.indices), strict=True):
            if index and index not in sets:
                raise ReadError(f"{index} is not an index of {self.claim.name}")
            if index:
                found = [f for f in found if isinstance(f, ForAll) and f.high == size_of(sets[index])]
            found = space.instances(found, [self.read(space, term, parse_term)], 0)
        return found

    def _chain(self, space: Workspace, chain: proofs.Calc) -> Node:
        first = last = self.read(space, chain.start, parse_term)
        written, overall = chain.start, "="
        for link in chain.links:
            term = self.read(space, link.term, parse_term)
            step = WrittenStep(chain.label, f"{written} {link.op} {link.term}")
            self.establish(space, Rel(link.op, last, term), link.by, step)  # type: ignore[arg-type]
            joined = min((overall, link.op), key=lambda op: (op == "=", len(op)))
            space.infer(f"u {overall} v, v {link.op} w", f"u {joined} w", u=first, v=last, w=term)
            last, written, overall = term, link.term, joined
        return Rel(overall, first, last)  # type: ignore[arg-type]

    def _use(self, space: Workspace, hint: Appeal) -> list[Node]:
        used = hint.claim if isinstance(hint.claim, Claim) else self.claim
        source: Source | None = Smaller()
        if hint.claim:
            source = space.source(used)
        elif space.checker.measure is None:
            raise ReadError(f"smaller needs an enclosing induct (in the proof of {self.claim.name})")
        if isinstance(source, Citation) and (used.statement is None or isinstance(hint, Supply)):
            space.apply(Use(replace(source, statement=None), ()))
            return []
        if source is None or (isinstance(source, Citation) and source.statement is None):
            raise Stuck(WrittenStep("", used.name, f"it rests on {used.name}, which is not proved"), None)
        values = self._values(space, used, dict(hint.values))
        try:
            if isinstance(source, Smaller) and (measure := space.checker.measure):
                lower = substitute(measure, values)
                space.require([rel(lower, ">=", 0), rel(lower, "<", measure)], _CONDITION_DEPTH)
            return [space.instantiate(source, values, _CONDITION_DEPTH)]
        except Unmet as unmet:
            name = used.name if hint.claim else "the induction hypothesis"
            step = WrittenStep("", text(unmet.formula))
            raise self.stuck(space, step, unmet.formula, f"{name} needs this, and it was not shown") from None

    def _values(self, space: Workspace, used: Claim, written: dict[str, str]) -> dict[str, Node | Lambda]:
        assert used.statement
        sets, values = self.claim.setting.index_sets, dict[str, Node | Lambda]()
        renamed = {index: written.pop(index) for index in used.setting.index_sets if index in written}
        for theirs, its_set in used.setting.index_sets.items():
            ours = renamed.get(theirs, theirs)
            if theirs in renamed and ours not in sets:
                raise ReadError(f"{ours} is not an index of {self.claim.name}")
            if ours in sets and (theirs in renamed or size_of(its_set).name not in values):
                values[size_of(its_set).name] = size_of(sets[ours])
        names = {variable.name for variable in used.statement.variables}
        if unknown := sorted(written.keys() - names):
            raise ReadError(f"{used.name} has no variable {unknown[0]} (in the proof of {self.claim.name})")
        for variable in used.statement.variables:
            if variable.name in written or variable.name not in values:
                values[variable.name] = self._value(space, variable, written.get(variable.name), renamed)
        return {name: value for name, value in values.items() if name in names}

    def _value(
        self, space: Workspace, variable: Variable, source: str | None, renamed: dict[str, str]
    ) -> Node | Lambda:
        if not variable.indices:
            return self.read(space, source or text(Var(variable.name)), parse_term)
        parameters = tuple(renamed.get(index, index) for index in variable.indices)
        if source and "->" in source:
            head, source = source.split("->", 1)
            parameters = tuple(name.strip() for name in head.split(","))
        if len(set(parameters)) != len(variable.indices):
            raise ReadError(
                f"{variable.name} needs {len(variable.indices)} distinct index(es), as in 'i, j -> ...'"
            )
        source = source or text(Indexed(variable.name, tuple(map(Var, parameters))))
        return Lambda(parameters, self.read(space, source, parse_term, parameters))

    def _within(self, binder: ForAll | Big, names: Sequence[str], index: Var) -> Author:
        indices = {**self.indices, **dict.fromkeys(names, index)}
        return replace(self, indices=indices, assumed=(*self.assumed, *within(index, binder)))

    def _each(self, space: Workspace, binder: Node, by: Sequence[proofs.Hint]) -> list[Node]:
        if not isinstance(binder, ForAll):
            return self.follow(space, by, None)
        inner, index = space.enter(binder)
        shown = self._within(binder, [binder.index], index)._each(inner, body_at(binder, index), by)
        return [space.leave(inner, index, binder, conjunction(shown))] if shown else []

    def _cases(self, space: Workspace, hint: proofs.Cases, goal: Node) -> None:
        branches = [(self.read(space, source, parse_formula), source, by) for source, by in hint.branches]
        if hint.otherwise is not None:
            refusal = "a case with 'for all' cannot have an otherwise: {}"
            others = conjunction([negation(condition, refusal) for condition, _, _ in branches])
            branches.append((others, "that remains", hint.otherwise))

        def task(condition: Node, label: str, by: Sequence[proofs.Hint]) -> Callable[[Workspace], bool]:
            def work(inner: Workspace) -> bool:
                author = replace(self, assumed=(*self.assumed, condition))
                author.establish(inner, goal, by, WrittenStep("", f"the case {label}"))
                return True

            return work

        options = [condition for condition, _, _ in branches]
        with space.quietly():
            if not space.split(goal, options, [task(*branch) for branch in branches]):
                step = WrittenStep("", " or ".join(label for _, label, _ in branches))
                raise self.stuck(space, step, Or(tuple(options)), "the cases were not shown to be exhaustive")

    def _termwise(self, space: Workspace, by: Sequence[proofs.Hint], goal: Node) -> None:
        sums = [part for part in goal.walk(under_binders=False) if isinstance(part, Big)]
        failures: list[Stuck] = []

        def work(inner: Workspace, each: Rel, index: Var) -> bool:
            span = inner.context.members[-1][1]
            alike = [big for big in sums if range_of(big) == span]
            author = self._within(alike[0], [big.index for big in alike], index) if alike else self
            reported = len(self.report)
            try:
                author.follow(inner, by, each)
            except Stuck as stuck:
                failures.append(stuck)
                del self.report[reported:]
                return False
            return deepen(inner, each, written=True)

        if not isinstance(goal, Rel) or not sums:
            raise ReadError(f"termwise needs a relation between sums (in the proof of {self.claim.name})")
        if not (space.define(goal, _CONDITION_DEPTH) and compare_terms(space, goal, work)):
            raise failures[0] if failures else Rejected("the terms could not be compared")


def _reason(by: Sequence[proofs.Hint]) -> str:
    words: dict[type, str] = {proofs.Termwise: "term by term", proofs.GivensAt: "by the givens"}
    return words.get(type(by[0]), "by the steps above") if by else "by search"
