"""The letters that a derivative or an integral holds fixed, which must not be tied to its variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofs_checks.documents.known import Known
from symbolic.sorts.terms import Derivative, Integral, unapplied
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Node, Rel, Var


def held_fixed(goal: Node) -> Iterator[tuple[str, list[str]]]:
    """For each derivative that is taken in place, its variable and the other letters under it."""
    for part in goal.walk():
        if isinstance(part, Derivative) and part.at is Var(part.index):
            yield part.index, sorted(unapplied(part.body) - {part.index})


def require_no_tie(goal: Node, givens: Sequence[Known]) -> None:
    """With p + q = 1, the derivative of pq by p is not q."""
    for variable, held in held_fixed(goal):
        for known in givens:
            if isinstance(known.formula, Rel) and known.formula.op == "=" and variable in known.names:
                for name in known.names.intersection(held):
                    raise ReadError(f"line {known.place.line} may make {name} depend on {variable}")


def require_differentials_in_order(goal: Node) -> None:
    """In `\\int x \\int g dx dy`, the author means the outer integral to be the one over x."""
    for outer in (part for part in goal.walk() if isinstance(part, Integral)):
        for inner in (part for part in outer.body.walk() if isinstance(part, Integral)):
            limits = {name for limit in inner.children[1:] for name in limit.free}
            if inner.index != outer.index and inner.index in outer.body.free - limits:
                raise ReadError(
                    f"{inner.index} also stands outside its integral: the differentials may be out of order"
                )
