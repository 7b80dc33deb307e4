"""Outside a document, a subscripted letter is its own variable unless a sum or a quantifier runs over it.

`x_1 + c_b` holds the variables x_1 and c_b, and `x_1 + \\sum_{i=1}^n x_i` two members of the family x.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from symbolic.latex.names import name_of
from symbolic.latex.reading import Reading
from symbolic.sorts.terms import Symbol, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.substitution import fresh
from symbolic.syntax.tree import Big, Binder, ForAll, Indexed, Node, Var


def occurrences(node: Node, binders: tuple[Binder, ...] = ()) -> Iterator[tuple[Node, tuple[Binder, ...]]]:
    """Each subtree, with the binders around it from the outside in."""
    yield node, binders
    for k, child in enumerate(node.children):
        yield from occurrences(child, (*binders, node) if isinstance(node, Binder) and k == 0 else binders)


def named(reading: Reading, formulas: Sequence[Node], declared: Container[Symbol] = ()) -> list[Node]:
    """The formulas of one claim, named together. `declared` symbols are families in any case."""
    places = [place for formula in formulas for place in occurrences(formula)]
    families = {
        symbol_of(node): node.name
        for node, binders in places
        if isinstance(node, Indexed)
        and (symbol_of(node) in declared or any(b.index in i.free for b in binders for i in node.indices))
    }
    plain: dict[Node, str] = {node: node.name for node, _ in places if isinstance(node, Var)}
    for node, _ in places:
        if isinstance(node, Indexed) and symbol_of(node) not in families:
            name = name_of(reading.spellings[node])
            if Var(name) in plain:
                raise ReadError(f"{name} is written in two ways, which may be two variables: keep to one")
            plain[node] = name
    taken = set(plain.values())
    for symbol, name in families.items():
        families[symbol] = name if symbol in declared else fresh(name, taken)
        taken.add(families[symbol])

    def visit(node: Node) -> Node:
        if isinstance(node, Indexed) and node in plain:
            return Var(plain[node])
        node = node.map(visit)
        return Indexed(families[symbol_of(node)], node.indices) if isinstance(node, Indexed) else node

    return [visit(formula) for formula in formulas]


def throughout(given: Node, goal: Node) -> list[Node]:
    """A given on a_i, for each range over which the goal runs i. With no such range it stays as it is."""
    subscripts = {
        name for part in given.walk() if isinstance(part, Indexed) for i in part.indices for name in i.free
    }
    found: dict[Node, None] = {}
    for _, binders in occurrences(goal):
        lifted = given
        for binder in reversed(binders):
            if isinstance(binder, Big | ForAll) and binder.index in (subscripts - goal.free) & lifted.free:
                lifted = ForAll(lifted, binder.index, binder.low, binder.high)
        if lifted.free.isdisjoint(
            subscripts - goal.free - {n for b in binders for c in b.children[1:] for n in c.free}
        ):
            found[lifted] = None
    return list(found) or [given]
