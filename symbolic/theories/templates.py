"""A term as a function of the integers in it: f(x[t + 1]) is the template f(x[#1]) at t + 1.

Terms with one template are members of one family, which is how a sum of unknown terms can telescope.
"""

from __future__ import annotations

from collections.abc import Container

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import Apply, Notation, symbol_of
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import Binder, Indexed, Node, Var


def family_of(node: Node) -> object:
    """What the members of one family share: a symbol, a function or the template of a notation."""
    match node:
        case Indexed():
            return symbol_of(node)
        case Apply(Var(name) | Indexed(name, _), args):
            return name, len(args), "applied"
        case Notation(template):
            return template
    return None


def ranged_families(node: Node) -> set[object]:
    """The families at whose members some index of a binder stands. The others need not be families."""
    found: set[object] = set()
    for binder in node.walk():
        if isinstance(binder, Binder):
            inside = (part for part in binder.body.walk() if binder.index in part.free)
            found.update(family_of(part) for part in inside)
    return found - {None}


def spelt_member(node: Node) -> str:
    """A name for a term: x_t and x_{t+1} for members, and otherwise its text."""
    if not isinstance(node, Indexed):
        return text(node).replace("`", "")
    below = ",".join(spelt_member(index).replace(" ", "") for index in node.indices)
    if node.name.rstrip("()").endswith("^"):
        return f"{node.name.rstrip('()')}{{{below}}}"
    return f"{node.name}_{below}" if below.isalnum() else f"{node.name}_{{{below}}}"


def abstracted(
    node: Node, sorts: Sorts, indices: frozenset[str], ranged: Container[object] | None = None
) -> tuple[Node, list[Node]]:
    """The template, which mentions none of the bound `indices`, and the integer term in each hole."""
    holes: list[Node] = []

    def is_family(part: Node) -> bool:
        return family_of(part) is not None if ranged is None else family_of(part) in ranged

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
            return part.rebound(body, name, lambda limit: visit(limit, False, inner))
        return part.map(lambda child: visit(child, is_family(part), inner))

    simple = canonical(node, sorts)
    return (
        visit(simple, False, frozenset()) if isinstance(simple, Var) else below(simple, frozenset())
    ), holes
