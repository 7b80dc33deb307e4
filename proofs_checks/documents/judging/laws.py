"""What holds of a term by its meaning, where the theories take that term as a whole. These are trusted.

A supremum bounds its members, a conditional probability is a ratio, and a norm is a sum over coordinates.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Literal

from proofs_checks.documents.judging.coordinates import Coordinates, runs_over_all
from proofs_checks.documents.judging.instances import KnownInstance, instances, targets_in, throughout
from proofs_checks.documents.judging.places import has_average
from proofs_checks.documents.judging.standard import LAW, USUAL, logarithm_in
from proofs_checks.documents.judging.tails import of_tails
from proofs_checks.documents.known import Known
from proofs_checks.documents.steps import DocumentStep
from symbolic.latex.members import occurrences
from symbolic.latex.scripts import COMPLEMENT
from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import (
    INFINITY,
    TWO,
    Apply,
    Entropy,
    Expectation,
    Extremum,
    Indicator,
    Inner,
    Measure,
    Member,
    Norm,
    Not,
    Notation,
    Occurs,
    Over,
    Probability,
    Restricted,
    Sealed,
)
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    And,
    Binder,
    Formula,
    Indexed,
    Node,
    Op,
    Pow,
    Rel,
    Var,
    call,
    conjunction,
    conjuncts,
    rel,
)

_DUALS = {ONE: INFINITY, TWO: TWO, INFINITY: ONE}
_BOUNDS: dict[str, Op] = {"sup": "<=", "max": "<=", "inf": ">=", "min": ">="}


def _members(goal: Node, customs: Collection[str]) -> Iterator[KnownInstance]:
    """At the symbols in `goal`. Where no set is named, a symbol in the letter's place is in range."""
    for term, binders in occurrences(goal):
        if not (isinstance(term, Over) and term.kind in _BOUNDS) or "_" in term.index:
            continue
        if any(binder.index in term.free for binder in binders) or Sealed in map(type, term.body.walk()):
            continue
        body, letter = term.body, Var(term.index)
        if "ranges in words" in customs and not term.within:
            continue
        provided: tuple[Node, ...] = tuple(Member(letter, collection) for collection in term.within)
        if isinstance(body, Restricted):
            provided, body = (*provided, body.condition), body.body
        law = Known(rel(body, _BOUNDS[term.kind], term), USUAL, general=(term.index,), provided=provided)
        outside = [target for target in targets_in([goal]) if term not in target[1]]
        for instance in instances(law, outside, ()):
            values = [value for _, value in instance.values]
            if all(isinstance(v, Var | Indexed) for v in values) and (values or term.index in goal.free):
                yield instance


def _event(condition: Node, goal: Node) -> Node | None:
    """A letter after the bar is an event, and no random variable, if `goal` takes its probability."""
    if isinstance(condition, Formula | Member):
        return condition
    is_complement = (isinstance(condition, Pow) and condition.exponent is Var("c")) or (
        isinstance(condition, Notation) and condition.template == COMPLEMENT
    )
    named = Occurs(condition.children[0] if is_complement else condition)
    events = {part.event for part in goal.walk() if isinstance(part, Probability)}
    return None if events.isdisjoint((named, Not(named))) else Not(named) if is_complement else named


def _conditional(term: Node, goal: Node) -> Iterator[Node]:
    if isinstance(term, Probability | Expectation) and term.condition:
        events = [_event(condition, goal) for condition in term.condition]
        if found := tuple(filter(None, events)) * (None not in events):
            given = And(found) if found[1:] else found[0]
            joint: Node = Probability(And((term.children[0], *found)), (), term.law)
            if isinstance(term, Expectation):
                joint = Expectation(term.operand * Indicator(given), (), term.law)
            yield rel(term * Probability(given, (), term.law), "=", joint)


def _on_an_interval(term: Node) -> Iterator[Node]:
    """The theories work out a supremum over the reals or the positive reals, if it is written as one."""
    if not (isinstance(term, Over) and term.kind in _BOUNDS):
        return
    body, letter, low = term.body, Var(term.index), None
    if isinstance(body, Restricted) and body.condition is rel(letter, ">", 0) and not term.within:
        body, low = body.body, ZERO
    elif term.within == (Var(r"\mathbb{R}"),):
        low = -INFINITY
    counts = low is ZERO and len(term.index) == 1 and term.index not in "rstuxyz"
    if (
        low
        and body.is_scalar
        and not counts
        and all(not isinstance(part, Indexed) or term.index not in part.free for part in body.walk())
    ):
        kind: Literal["sup", "inf"] = "sup" if _BOUNDS[term.kind] == "<=" else "inf"
        yield rel(term, "=", Extremum(kind, body, term.index, low, INFINITY))


def _union(term: Node) -> Iterator[Node]:
    """A supremum exceeds a level only if some member does."""
    match term:
        case Probability(
            Rel(">" | ">=" as op, Over("sup" | "max" as kind, body, index, (within,)), level), (), law
        ):
            is_plain = not isinstance(body, Restricted) and index not in level.free
            if is_plain and (op == ">" or kind == "max"):
                some = Over("exists", Rel(op, body, level), index, (within,))
                yield rel(term, "=", Probability(some, (), law))


def _over_a_ball(term: Node, sorts: Sorts) -> Iterator[Node]:
    """The supremum of a linear function is the dual norm. With a negative radius it has no value."""
    match term:
        case Over(
            "sup" | "max", Restricted(Inner() as product, Rel("<=", Norm(point, order), radius)), index, ()
        ):
            others = [side for side in product.children if index not in side.free]
            is_linear = point is Var(index) and point in product.children and index not in radius.free
            if is_linear and others and order in _DUALS and sorts.of(others[0]) == "vector":
                yield rel(term, "=", radius * Norm(others[0], _DUALS[order]))


def _total_probability(term: Node) -> Iterator[Node]:
    """The cases Y = y are all, under a sum with no set named or over the alphabet of that letter."""
    if not (isinstance(term, Over) and term.kind == "Sum") or isinstance(term.body, Restricted):
        return
    value, variable = Var(term.index), Var(term.index.upper())
    case = rel(variable, "=", value)
    if value is variable or term.within not in ((), (Var(rf"\mathcal{{{variable.name}}}"),)):
        return
    for part in term.body.walk():
        if isinstance(part, Probability) and part.condition in ((), (case,)) and not part.law:
            said = (*conjuncts(part.event), *part.condition)
            rest = [event for event in said if event is not case]
            if case in said and all(term.index not in event.free for event in rest):
                joint = Probability(And(said) if part.condition else part.event, (), ())
                whole = Probability(conjunction(rest), (), ()) if rest else ONE
                yield rel(Over("Sum", joint, term.index, term.within), "=", whole)


def _divergence(term: Node, goal: Node) -> Iterator[Node]:
    """KL(p, q) is the mean of log(p/q) under p, however that is written in `goal`."""
    if not isinstance(term, Measure) or len(term.args) != 2:
        return
    p, q = term.args
    yield from [rel(term, "=", 0)] * (p is q and term.name in ("KL", "TV", "chi2"))
    if not (term.name == "KL" and isinstance(p, Var) and isinstance(q, Var)):
        return
    log = logarithm_in(goal)
    for part in goal.walk():
        match part:
            case Expectation(body, (), (Notation(template, (Var() as point, law)),)):
                is_drawn = template.split() == ["#1", r"\sim", "#2"] and law is p
                if is_drawn and body is call(log, Apply(p, (point,)) / Apply(q, (point,))):
                    yield rel(term, "=", part)
            case Over("Sum", body, index, ()):
                first, second = (Indexed(law.name, (Var(index),)) for law in (p, q))
                yield from [rel(term, "=", part)] * (body is first * call(log, first / second))


def _alphabet(term: Node, goal: Node) -> Iterator[Node]:
    """For an alphabet that bears the variable's letter, and a logarithm to the entropy's base."""
    match term:
        case Entropy((Var(name) as variable,), _):
            bounds = (call(log, call("abs", Var(rf"\mathcal{{{name}}}"))) for log in ("log", "log2"))
            for bound in [bound for bound in bounds if bound in goal.walk()][:1]:
                yield rel(Entropy((variable,), ()), "<=", bound)


def _tails(goal: Node, sorts: Sorts, step: DocumentStep) -> Iterator[KnownInstance]:
    """A defined symbol may stand for a random term, and is dealt with in the goal that has it written out."""

    def is_fixed(term: Node) -> bool:
        is_defined = any(k.definition and k.definition.name in term.free for k in step.givens)
        return not (is_defined or has_average(term) or sorts.is_random(term))

    for term, binders in occurrences(goal):
        for law, conditions in of_tails(term, is_fixed):
            said = [throughout(part, binders, {b.index for b in binders}) for part in (law, *conditions)]
            if None not in said:
                formula, *needed = filter(None, said)
                yield KnownInstance(LAW, formula, tuple(needed))


def laws(goal: Node, sorts: Sorts, step: DocumentStep) -> list[KnownInstance]:
    totals = [part for part in goal.walk() if isinstance(part, Binder) and runs_over_all(part)]
    readings = [Coordinates(total, sorts, step.habits, totals) for total in totals]
    found: dict[Node | None, None] = {}
    is_in_nats = step.source and any(
        token.text == r"\ln" for token in (*step.source.left, *step.source.right)
    )
    for term, binders in occurrences(goal):
        said = [
            *_conditional(term, goal),
            *_on_an_interval(term),
            *_union(term),
            *_over_a_ball(term, sorts),
            *_total_probability(term),
            *_divergence(term, goal),
        ]
        said += () if is_in_nats else _alphabet(term, goal)
        said += next(filter(None, (list(reading.laws(term)) for reading in readings)), [])
        found |= dict.fromkeys(throughout(law, binders, {b.index for b in binders}) for law in said)
    return [
        *_members(goal, step.customs),
        *_tails(goal, sorts, step),
        *(KnownInstance(LAW, law) for law in found if law),
    ]
