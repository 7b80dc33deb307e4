"""The well-known theorems that a text may name, at the instances that match a step. They are cited."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from proofs_checks.documents.judging.instances import KnownInstance, throughout
from proofs_checks.documents.known import Known, projected
from symbolic.latex.members import occurrences
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import (
    TWO,
    Apply,
    Entropy,
    Expectation,
    Measure,
    Member,
    Norm,
    Probability,
    Property,
)
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ONE, Big, Call, ForAll, Indexed, Node, Rel, Var, call, lift, rel

_Statement = tuple[Node, Sequence[Node]]
"""A conclusion, and the conditions that it needs."""


def _pinsker(term: Node, goal: Node, premises: Sequence[Node]) -> Iterator[_Statement]:
    match term:
        case Measure("KL", (p, q)):
            for one, other in ((p, q), (q, p)):
                distances = {Measure("TV", (one, other)): lift(2), Norm(one - other, ONE): ONE / 2}
                yield from ((rel(c * d**2, "<=", term), ()) for d, c in distances.items() if d in goal.walk())
        case Apply(Var("kl"), (p, q)):
            yield rel(2 * (p - q) ** 2, "<=", term), ()


def _fano(term: Node, goal: Node, premises: Sequence[Node]) -> Iterator[_Statement]:
    """For an estimate that is itself the condition, and an alphabet that bears the variable's letter."""
    match term:
        case Entropy((Var(name) as message,), (estimate,)):
            size = call("abs", Var(rf"\mathcal{{{name}}}"))
            errors = [Probability(Rel("!=", *pair)) for pair in ((message, estimate), (estimate, message))]
            parts = set(goal.walk())
            for error, log in product(errors, ("log", "log2")):
                if error in parts and call(log, size) in parts:
                    yield rel(term, "<=", call(log, lift(2)) + error * call(log, size)), ()


def _hoeffding(term: Node, goal: Node, premises: Sequence[Node]) -> Iterator[_Statement]:
    """For a sum or an average of independent terms between two fixed bounds."""
    if not isinstance(term, Probability) or term.condition or not isinstance(event := term.event, Rel):
        return
    if event.op in ("=", "!="):
        return
    high, low = event.children if event.op[0] == ">" else event.children[::-1]
    is_two_sided = isinstance(high, Call) and high.name == "abs"
    deviation = high.children[0] if is_two_sided else high
    for total in (p for p in deviation.walk() if isinstance(p, Big) and p.kind == "Sum" and p.low is ONE):
        members = {
            p for p in total.body.walk() if isinstance(p, Indexed) and p.indices == (Var(total.index),)
        }
        for member in members:
            independence, n = Property("independent", (Var(member.name),)), total.high
            ends = [_bounds(member, premises, op) for op in ("<=", ">=")]
            centred = Big("Sum", member - Expectation(member, (), term.law), total.index, ONE, n)
            for top, bottom, scale in product(*ends, (ONE, -ONE, ONE / n, -ONE / n)):
                tail = call("exp", -2 * low**2 / (scale**2 * n * (top - bottom) ** 2))
                within = [
                    ForAll(rel(member, *end), total.index, ONE, n) for end in (("<=", top), (">=", bottom))
                ]
                needed = [independence, rel(low, ">=", 0), rel(deviation, "=", scale * centred), *within]
                yield rel(term, "<=", 2 * tail if is_two_sided else tail), needed


def _projection(term: Node, goal: Node, premises: Sequence[Node]) -> Iterator[_Statement]:
    """Pythagoras' inequality for the members of the set, and that projections are no further apart."""
    if not (found := projected(term)):
        return
    point, collection = found
    members = [p.children[0] for p in premises if isinstance(p, Member) and p.collection is collection]
    for member in (member for member in members if member.free <= goal.free):
        near, gap, far = (Norm(a - b, TWO) for a, b in ((term, member), (point, term), (point, member)))
        yield rel(near**2 + gap**2, "<=", far**2), (Member(member, collection),)
    for other in dict.fromkeys(goal.walk()):
        if (pair := projected(other)) and pair[1] is collection and text(other) < text(term):
            yield rel(Norm(term - other, TWO), "<=", Norm(point - pair[0], TWO)), ()


def _bounds(member: Indexed, premises: Sequence[Node], op: str) -> list[Node]:
    """Those that are numerals or lower-case letters, and so not random."""
    found = []
    for part in (part for premise in premises for part in premise.walk()):
        if isinstance(part, Rel) and part.op not in ("=", "!="):
            own, bound = part.children if part.op[0] == op[0] else part.children[::-1]
            is_fixed = not bound.free or (isinstance(bound, Var) and bound.name.islower())
            if isinstance(own, Indexed) and own.name == member.name and is_fixed:
                found.append(bound)
    return list(dict.fromkeys(found))[:1]


THEOREMS: dict[str, tuple[str, Callable[[Node, Node, Sequence[Node]], Iterator[_Statement]]]] = {
    "pinsker": ("Pinsker's inequality", _pinsker),
    "fano": ("Fano's inequality", _fano),
    "hoeffding": ("Hoeffding's inequality", _hoeffding),
    "project": ("the Euclidean projection onto a convex set", _projection),
}
"""By the word that names it: its title, and its statements about one term of a goal."""


def cited(names: Sequence[str], goal: Node, premises: Sequence[Node]) -> Iterator[KnownInstance]:
    for title, statements in map(THEOREMS.__getitem__, names):
        known = Known(None, Place("theorem", steps=(title,)))
        for term, binders in occurrences(goal):
            indices = {binder.index for binder in binders}
            for conclusion, conditions in statements(term, goal, premises):
                whole = [throughout(formula, binders, indices) for formula in (conclusion, *conditions)]
                if None not in whole:
                    first, *rest = filter(None, whole)
                    yield KnownInstance(known, first, tuple(rest))
