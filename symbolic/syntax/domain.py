"""Where a tree has a real value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.parser import parse
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    Big,
    Call,
    Div,
    E,
    ForAll,
    Indexed,
    Node,
    Pow,
    call,
    conjuncts,
    literal,
    rel,
)

_POWER = "u > 0 or (u >= 0 and v >= 0) or (floor(v) = v and (u != 0 or v >= 0))"
_template = cache(parse)


def fill(template: str, *args: Node) -> Node:
    """A formula or term of the function table, at the given arguments."""
    return substitute(_template(template), dict(zip("uv", args, strict=False)))


def integral(term: Node) -> Node:
    return rel(call("floor", term), "=", term)


def own_conditions(node: Node) -> list[Node]:
    """What the outermost operation needs, once its operands have values."""
    match node:
        case Div(_, bottom) if not literal(bottom):
            return [rel(bottom, "!=", 0)]
        case Pow(base, exponent) if base is not E:
            power = literal(exponent)
            if power is None:
                return [fill(_POWER, base, exponent)]
            if power.denominator == 1:
                return [] if power >= 0 else [rel(base, "!=", 0)]
            return [rel(base, ">=" if power > 0 else ">", 0)]
        case Call(name, args) if FUNCTIONS[name].means:
            return list(conditions(fill(FUNCTIONS[name].means, *args)))
        case Call(name, args) if FUNCTIONS[name].domain:
            return conjuncts(fill(FUNCTIONS[name].domain, *args))
        case Indexed(_, indices):
            return [integral(index) for index in indices]
        case Big() | ForAll():
            return [integral(limit) for limit in node.children[1:]]
    return []


def gather(node: Node, own: Iterable[Node], below: Callable[[Node], Iterable[Node]]) -> tuple[Node, ...]:
    """Order the conditions of a node and its children so that none needs a later one."""
    if isinstance(node, Big | ForAll):
        outside = [condition for limit in node.children[1:] for condition in below(limit)]
        inside = [ForAll(condition, node.index, node.low, node.high) for condition in below(node.body)]
        return tuple(dict.fromkeys([*outside, *own, *inside]))
    return tuple(dict.fromkeys([*(c for child in node.children for c in below(child)), *own]))


@lru_cache(maxsize=1 << 15)
def conditions(node: Node) -> tuple[Node, ...]:
    """Formulas that hold exactly where every term of `node` has a value, innermost first.

    Each one has a value wherever those before it hold.
    """
    return gather(node, own_conditions(node), conditions)
