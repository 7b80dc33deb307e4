"""A term as a function of the integers in it: f(x[t + 1]) is the template f(x[#1]) at t + 1.

Terms with one template are members of one family, which is how a sum of unknown terms can telescope.
"""

from __future__ import annotations

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import Apply, Notation
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import Big, Binder, Indexed, Node, Var


def abstracted(node: Node, sorts: Sorts, indices: frozenset[str]) -> tuple[Node, list[Node]]:
    """The template, which mentions none of the bound `indices`, and the integer term in each hole."""
    holes: list[Node] = []

    def visit(part: Node, is_slot: bool, inner: frozenset[str]) -> Node:
        is_integer = inner.isdisjoint(part.free) and sorts.is_integer(part, indices)
        if is_integer and (is_slot or not indices.isdisjoint(part.free)):
            holes.append(part)
            return Var(f"#{len(holes)}")
        return below(part, inner)

    def below(part: Node, inner: frozenset[str]) -> Node:
        if isinstance(part, Binder):
            name = f"#bound {len(inner)}"
            body = visit(body_at(part, Var(name)), False, inner | {name})
            return part.rebound(body, name, lambda limit: visit(limit, isinstance(part, Big), inner))
        return part.map(lambda child: visit(child, isinstance(part, Indexed | Apply | Notation), inner))

    simple = canonical(node, sorts)
    return (
        visit(simple, False, frozenset()) if isinstance(simple, Var) else below(simple, frozenset())
    ), holes
