"""First-order matching: the pattern f(x + c), with x free to vary, matches f(2*y + c) at x = 2*y."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Binder, Indexed, Node, Var, lift


def head_of(node: Node) -> tuple[object, ...]:
    """All of a node but its children and the name that it binds."""
    fields = [getattr(node, name) for name in node.__match_args__ if name != "index"]
    return type(node), *(
        len(f) if isinstance(f, tuple) else ... if isinstance(f, Node) else f for f in fields
    )


def match(pattern: Node, node: Node, variables: Collection[str]) -> dict[str, Node] | None:
    """The values of those `variables` that occur, at which `pattern` becomes `node`."""
    found: dict[str, Node] = {}

    def visit(part: Node, other: Node, bound: frozenset[str]) -> bool:
        if isinstance(part, Var) and part.name in variables and part.name not in bound:
            return bound.isdisjoint(other.free) and found.setdefault(part.name, other) is other
        if type(part) is not type(other) or head_of(part) != head_of(other):
            return False
        pairs = [(mine, theirs, bound) for mine, theirs in zip(part.children, other.children, strict=True)]
        if isinstance(part, Binder) and isinstance(other, Binder):
            if other.index in part.free:
                return False
            body = substitute(part.body, {part.index: Var(other.index)})
            pairs[0] = body, other.body, bound | {other.index}
        return all(visit(*pair) for pair in pairs)

    return found if visit(pattern, node, frozenset()) else None


@lru_cache(maxsize=1 << 12)
def by_entries(node: Node) -> frozenset[str]:
    """The letters whose subscripted forms in `node` are their own entries, as in Sum(x[i], (i, 1, n)).

    Beside the letter itself, as in x - x[0] and Sum(x - x[i], (i, 1, n)), they are other things.
    """
    parts = list(node.walk())
    members = [part for part in parts if isinstance(part, Indexed) and part.name in node.free]
    found = {member.name for member in members if Var(member.name) not in parts}
    found |= {m.name for m in members if all(Indexed(m.name, (lift(k),)) in members for k in (1, 2))}
    for binder in (part for part in parts if isinstance(part, Binder)):
        inside = set(binder.body.walk())
        ranged = (m for m in members if m in inside and binder.index in m.free)
        found |= {member.name for member in ranged if Var(member.name) not in inside}
    return frozenset(found)
