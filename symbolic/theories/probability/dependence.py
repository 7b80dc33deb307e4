"""What a random term depends on: `norm(x[t] - s)^2` is a function of `x[t]`, and `dot(g[t], x[t])` is not."""

from __future__ import annotations

from functools import lru_cache

from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import Covariance, Expectation, Indicator, Nodes, Probability
from symbolic.syntax.tree import Binder, Extension, Formula, Indexed, Node, Var

Average = Expectation | Covariance | Probability


@lru_cache(maxsize=1 << 12)
def has_average(node: Node) -> bool:
    return isinstance(node, Average) or any(map(has_average, node.children))


def subscripts(node: Node) -> list[Node]:
    return list(dict.fromkeys(i for part in node.walk() if isinstance(part, Indexed) for i in part.indices))


@lru_cache(maxsize=1 << 12)
def _has_opaque_event(node: Node, is_event: bool = False) -> bool:
    if isinstance(node, Average):
        return False
    is_opaque = is_event and isinstance(node, Formula) and isinstance(node, Extension)
    return is_opaque or any(
        _has_opaque_event(c, is_event or isinstance(node, Indicator)) for c in node.children
    )


def varies(node: Node, sorts: Sorts, bound: frozenset[str]) -> bool:
    """Whether it may depend on the outcome. In a paper any named event may, whatever its role."""
    return sorts.is_random(node, bound) or (
        sorts.lenient and _has_opaque_event(node, isinstance(node, Formula))
    )


def is_function_of(node: Node, known: Nodes, sorts: Sorts, bound: frozenset[str], law: Nodes = ()) -> bool:
    """Whether its shape shows that the `known` terms determine it. A family's name stands for all members."""
    if node in known or not varies(node, sorts, bound):
        return True
    match node:
        case Expectation() | Covariance() | Probability():
            # In a paper a condition may be a history with no role, which only itself determines.
            return node.law == law and all(
                part in known or (not sorts.lenient and is_function_of(part, known, sorts, bound, law))
                for part in node.condition
            )
        case Var():
            return False
        case Indexed(name) if sorts.role(node).random:
            if Var(name) not in known or (name, 0) in sorts.roles:
                return False
        case Binder():
            outer = tuple(term for term in known if node.index not in term.free)
            if node.index in {name for part in law for name in part.free}:
                return False
            return is_function_of(node.body, outer, sorts, bound | {node.index}, law) and all(
                is_function_of(limit, known, sorts, bound, law) for limit in node.children[1:]
            )
        case Formula() if isinstance(node, Extension) and not sorts.is_random(node, bound):
            return False
    return all(is_function_of(child, known, sorts, bound, law) for child in node.children)
