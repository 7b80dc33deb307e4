"""Reduce an undecided step to a smaller statement from which the kernel proves it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofs_checks.documents.judging.case import ASSUMED
from proofs_checks.documents.judging.instances import KnownInstance, throughout
from proofs_checks.documents.judging.proving import Prover
from symbolic.sorts.terms import Expectation
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Binder, Call, Div, Mul, Neg, Node, Pow, Rel

_SECONDS = 0.4
_INCREASING = ("exp", "log", "sqrt")


def _without_common(left: Sequence[Node], right: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    own, other = [], list(right)
    for part in left:
        other.remove(part) if part in other else own.append(part)
    return own, other


def _peeled(goal: Rel) -> tuple[Rel, Binder | None] | None:
    """The relation without one thing that its sides have in common, and the sum that it went under."""
    op, left, right = goal.op, goal.left, goal.right
    if left is right:
        return None
    for kind, empty in ((Add, ZERO), (Mul, ONE)):
        parts = [side.children if isinstance(side, kind) else (side,) for side in (left, right)]
        rests = _without_common(*parts)
        if len(rests[0]) < len(parts[0]):
            one, other = (
                kind(tuple(rest)) if len(rest) > 1 else rest[0] if rest else empty for rest in rests
            )
            return Rel(op, one, other), None
    if type(left) is not type(right):
        return None
    match left, right:
        case Neg(a), Neg(b):
            return Rel(op, b, a), None
        case Div(a, c), Div(b, d) if c is d:
            return Rel(op, a, b), None
        case Div(c, a), Div(d, b) if c is d:
            return Rel(op, b, a), None
        case Pow(a, c), Pow(b, d) if c is d or a is b:
            return (Rel(op, a, b) if c is d else Rel(op, c, d)), None
        case Call(name, (a,)), Call(other_name, (b,)) if name == other_name and (
            name in _INCREASING or op == "="
        ):
            return Rel(op, a, b), None
        case Big(), Big() if (
            isinstance(left, Big)
            and isinstance(right, Big)
            and left.index == right.index
            and left.kind == right.kind
            and left.children[1:] == right.children[1:]
        ):
            return Rel(op, left.body, right.body), left
        case Expectation(a), Expectation(b) if left.children[1:] == right.children[1:]:
            return Rel(op, a, b), None
    return None


def _smaller(goal: Rel) -> Iterator[Node]:
    binders: list[Binder] = []
    while peeled := _peeled(goal):
        goal = peeled[0]
        binders += filter(None, peeled[1:])
        if goal.free and (whole := throughout(goal, binders, {binder.index for binder in binders})):
            yield whole


def needs_of(prover: Prover) -> str:
    """Nothing if the step does not come apart."""
    case = prover.case
    for needed in list(_smaller(case.goal))[::-1][:2]:
        used = [*case.ranges(), *case.assumed(case.goal), KnownInstance(ASSUMED, needed)]
        if prover.attempt(used, _SECONDS).verdict == "proved":
            return text(needed)
    return ""
