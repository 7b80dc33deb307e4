"""An order in which to draw the variables, each between bounds solved from the givens.

Variables are eliminated from last to first: by an equality where there is one, and otherwise as in
Fourier-Motzkin, so that early draws leave room for later ones.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from symbolic.numeric.floats import Floats
from symbolic.numeric.sampling.folding import difference
from symbolic.numeric.sampling.roots import Root, roots
from symbolic.syntax.domain import conditions
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    ONE,
    PI,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    ForAll,
    Node,
    Op,
    Or,
    Pow,
    Rel,
    Var,
    call,
    conjuncts,
    lift,
    literal,
)

WHOLE = "#whole"
"""In a landmark, an integer that is drawn with it: floor(2*x) jumps at x = WHOLE/2."""
_MOST_LANDMARKS, _MOST_PAIRS, _LARGEST_TERM = 14, 6, 400


@dataclass(frozen=True)
class Constraint:
    """A lower bound where `slope` is positive, and an upper bound where it is negative."""

    at: Node
    slope: Node
    strict: bool


@dataclass
class Step:
    name: str
    integer: bool
    equals: tuple[Node, ...] = ()
    """The solutions of an equality that fixes the variable."""
    bounds: list[Constraint] = field(default_factory=list)
    landmarks: list[Node] = field(default_factory=list)
    """Values at which something happens: a pole, a kink, a tie."""
    sharers: int = 1
    """How many later variables take their part of the same total."""
    counts_terms: bool = False
    """Whether it is in a limit of a sum, so that large values are costly."""


class Plan:
    """`variant` 0 is the natural order. Others shuffle it, and take one side of each disjunction."""

    def __init__(self, statement: Statement, variant: int = 0, *, landmarks: bool = True) -> None:
        self._choices = random.Random(variant) if variant else None
        self._integers = set(statement.integers)
        self._names = [variable.name for variable in statement.variables]
        if self._choices:
            self._choices.shuffle(self._names)
        self._open: dict[Rel, None] = {}
        self._totals: list[frozenset[str]] = []
        for given in statement.givens:
            self._require([given, *conditions(given)])
        self.steps: list[Step] = []
        while self._names:
            self.steps.append(self._eliminate())
        self.steps.reverse()
        if landmarks:
            self._annotate(statement)
        else:
            for step in self.steps:
                step.landmarks = [ZERO]

    def _require(self, formulas: Iterable[Node]) -> None:
        for formula in formulas:
            for part in conjuncts(formula):
                if isinstance(part, Or) and self._choices:
                    self._require([self._choices.choice(part.parts)])
                elif isinstance(part, Rel) and part.op != "!=" and part.free and part.size < _LARGEST_TERM:
                    self._require_relation(part)

    def _require_relation(self, relation: Rel) -> None:
        small, large = relation.children if relation.op in ("<", "<=") else relation.children[::-1]
        op: Op = "<" if relation.op in ("<", ">") else "<="
        if relation.op == "=":
            self._open[relation] = None
        elif isinstance(small, Call) and small.name == "max":
            self._require(Rel(op, arg, large) for arg in small.args)
        elif isinstance(large, Call) and large.name == "min":
            self._require(Rel(op, small, arg) for arg in large.args)
        else:
            self._open[Rel(op, small, large)] = None

    def _eliminate(self) -> Step:
        equalities = [relation for relation in self._open if relation.op == "="]
        tied = frozenset[str]().union(*(equality.free for equality in equalities))
        loose = [name for name in self._names if name not in tied and name not in self._integers]
        for name in reversed(loose if equalities else []):
            if not self._unsolved(name):
                return self._bound(name)
        while equalities:
            if step := self._define(equalities):
                return step
            equalities = [relation for relation in self._open if relation.op == "="]
        if len(self._names) > 12:
            easy = (name for name in reversed(self._names) if not self._unsolved(name))
            return self._bound(next(easy, self._names[-1]))
        return self._bound(min(reversed(self._names), key=lambda n: (self._unsolved(n), n in self._integers)))

    def _unsolved(self, name: str) -> int:
        shared = (relation for relation in self._open if name in relation.free and len(relation.free) > 1)
        return sum(all(root.slope is ZERO for root in roots(relation, name)) for relation in shared)

    def _define(self, equalities: list[Rel]) -> Step | None:
        """Solve the easiest equality, or drop one that says nothing or cannot be solved."""
        options = []
        for equality in equalities:
            for name in reversed(self._names):
                if name in equality.free and (found := roots(equality, name)):
                    slope = literal(found[0].slope)
                    whole = name in self._integers
                    cost = (whole, len(found) > 1, not slope, whole and slope not in (1, -1))
                    options.append((cost, Var(name) not in equality.children, equality, name, found))
                    if not any(cost) and not any(isinstance(side, Var) for side in equality.children):
                        break
        if not options:
            for equality in equalities:
                del self._open[equality]
            return None
        *_, equality, name, found = min(options, key=lambda option: option[:2])
        del self._open[equality]
        if _is_identity(equality):
            return None
        self._names.remove(name)
        self._totals.append(equality.free - {name})
        step = Step(name, name in self._integers, tuple(dict.fromkeys(root.at for root in found)))
        if self._choices:
            step.equals = (self._choices.choice(step.equals),)
        affected = self._take(name)
        if len(step.equals) == 1:
            self._require(substitute(relation, {name: step.equals[0]}) for relation in affected)
        if len(step.equals) == 1 or found[0].branch:
            self._require(conditions(step.equals[0]))
        return step

    def _take(self, name: str) -> list[Rel]:
        taken = [relation for relation in self._open if name in relation.free]
        for relation in taken:
            del self._open[relation]
        return taken

    def _bound(self, name: str) -> Step:
        self._names.remove(name)
        step = Step(name, name in self._integers)
        for relation in self._take(name):
            for root in self._usable(roots(relation, name)):
                # The relation is left <= right, so a rising left - right bounds from above.
                step.bounds.append(Constraint(root.at, difference(ZERO, root.slope), relation.op == "<"))
        lower = [bound for bound in step.bounds if (literal(bound.slope) or 0) > 0]
        upper = [bound for bound in step.bounds if (literal(bound.slope) or 0) < 0]
        if len(lower) * len(upper) <= _MOST_PAIRS:
            self._require(
                Rel("<" if a.strict or b.strict else "<=", a.at, b.at) for a in lower for b in upper
            )
        if any(bound.at is ZERO for bound in lower):
            # A positive x meets c <= 1/x for every negative c, though the root 1/c is then below 0.
            step.bounds = [
                replace(b, slope=b.slope * call("step", b.at)) if b in upper and isinstance(b.at, Div) else b
                for b in step.bounds
            ]
        step.sharers = max([1, *(len(names.difference(self._names)) for names in self._shared(name))])
        return step

    def _shared(self, name: str) -> list[frozenset[str]]:
        return [names for names in self._totals if name in names][:1]

    def _usable(self, found: tuple[Root, ...]) -> list[Root]:
        """The roots that bound the variable. Outside two roots, only a variant picks a side."""
        outside = [root for root in found if root.branch < 0]
        picked = [self._choices.choice(outside)] if outside and self._choices else []
        return [root for root in found if root.slope is not ZERO and root.branch >= 0] + picked

    def _annotate(self, statement: Statement) -> None:
        formulas = [statement.goal, *statement.givens]
        nodes = [node for formula in formulas for node in formula.walk()]
        binders = [node for node in nodes if isinstance(node, Big | ForAll)]
        limits = frozenset[str]().union(*(limit.free for node in binders for limit in node.children[1:]))
        indices = {node.index: Var(WHOLE) for node in binders}
        for variable in statement.variables:
            indices.pop(variable.name, None)
        # Tables have many members and few that matter singly.
        events = [] if len(self.steps) > 12 else list(dict.fromkeys(_events(nodes)))[:60]
        events = [substitute(event, indices) for event in events if event.size < _LARGEST_TERM]
        known = {WHOLE}
        for position, step in enumerate(self.steps):
            known.add(step.name)
            step.counts_terms = step.name in limits
            if step.equals:
                continue
            ready = [e for e in events if isinstance(e, Rel) and step.name in e.free and e.free <= known]
            found = [at for event in ready for at in _landmarks(event, step)]
            earlier = [Var(before.name) for before in reversed(self.steps[max(position - 3, 0) : position])]
            ends = [bound.at for bound in step.bounds[:2]]
            step.landmarks = list(dict.fromkeys([ZERO, *earlier, ONE, *found, *ends]))[:_MOST_LANDMARKS]


def _landmarks(event: Rel, step: Step) -> Iterator[Node]:
    for root in roots(event, step.name):
        yield root.at
        # Of a whole series of landmarks, count also from each bound, which may be far from 0.
        for count in roots(event, WHOLE)[:1] if WHOLE in event.free else ():
            for bound in step.bounds[:2]:
                if bound.at is not ZERO:
                    first = call("floor", substitute(count.at, {step.name: bound.at}))
                    yield substitute(root.at, {WHOLE: first + Var(WHOLE)})


def _events(nodes: list[Node]) -> Iterator[Node]:
    """Equations that hold where a term has a pole or a kink, and then where one vanishes."""
    whole = Var(WHOLE)
    for node in nodes:
        match node:
            case Div(_, inner) | Pow(inner, _) | Call("log" | "sqrt" | "abs" | "step" | "loggamma", (inner,)):
                yield Rel("=", inner, ZERO)
            case Call("min" | "max", (left, right)):
                yield Rel("=", left, right)
            case Call("floor" | "ceiling", (inner,)):
                yield Rel("=", inner, whole)
                yield Rel("=", inner, whole + lift(1) / 2)
            case Call("gamma" | "factorial", (inner,)):
                yield Rel("=", inner, -whole)
            case Call("sin" | "cos" | "tan", (inner,)):
                yield Rel("=", inner, whole * PI / 2)
            case Call("asin" | "acos" | "atanh" | "acosh", (inner,)):
                yield from (Rel("=", inner, ONE), Rel("=", inner, -ONE))
    for node in nodes:
        match node:
            case Rel(_, left, right):
                yield Rel("=", left, right)
            case Call("log", (inner,)):
                yield Rel("=", inner, ONE)
            case Add():
                yield Rel("=", node, ZERO)


def _is_identity(equality: Rel) -> bool:
    """Whether it seems to hold everywhere, as one does that the equalities before it imply."""
    draws = np.random.default_rng(0)
    values = {name: draws.uniform(0.1, 0.9, 4) for name in sorted(equality.free)}
    with np.errstate(all="ignore"):
        return bool(np.all(Floats(values, 4, 1000).margin(equality) > -1e-12))
