"""Derivatives, and where they are valid."""

from __future__ import annotations

from functools import lru_cache

from proofs_checks.kernel.steps import Rejected
from symbolic.syntax.domain import fill, gather
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    E,
    Mul,
    Neg,
    Node,
    Pow,
    Var,
    call,
    lift,
    literal,
    rel,
)


def _integer_power(node: Pow) -> int | None:
    power = literal(node.exponent)
    return power.numerator if power is not None and power.denominator == 1 else None


def _times(*factors: Node) -> Node:
    kept = tuple(factor for factor in factors if factor is not ONE)
    return ZERO if ZERO in kept else Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


def _plus(*terms: Node) -> Node:
    kept = tuple(term for term in terms if term is not ZERO)
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


@lru_cache(maxsize=1 << 14)
def derivative(node: Node, variable: str) -> Node:
    """Valid where `node` has a value nearby and `smoothness` holds."""
    if variable not in node.free:
        return ZERO

    def d(child: Node) -> Node:
        return derivative(child, variable)

    match node:
        case Var():
            return ONE
        case Neg(operand):
            return Neg(d(operand))
        case Add(terms):
            return _plus(*map(d, terms))
        case Mul(factors):
            return _plus(*(_times(*factors[:k], d(f), *factors[k + 1 :]) for k, f in enumerate(factors)))
        case Div(top, bottom):
            return Div(_plus(d(top), _times(Neg(node), d(bottom))), bottom)
        case Pow(base, exponent) if base is E:
            return _times(node, d(exponent))
        case Pow(base, exponent) if (power := _integer_power(node)) is not None:
            return _times(exponent, Pow(base, lift(power - 1)), d(base)) if power else ZERO
        case Pow(base, exponent):
            rate = _plus(_times(d(exponent), call("log", base)), _times(Div(exponent, base), d(base)))
            return _times(node, rate)
        case Call(name, (argument,)) if FUNCTIONS[name].derivative:
            return _times(fill(FUNCTIONS[name].derivative, argument), d(argument))
        case Big("Sum", body, index, low, high) if variable not in low.free | high.free:
            return Big("Sum", d(body), index, low, high)
    raise Rejected(f"{text(node)} cannot be differentiated")


@lru_cache(maxsize=1 << 14)
def continuity(node: Node, variable: str) -> tuple[Node, ...]:
    """What a term with a `derivative` needs, beyond a value, to be continuous: 0^x jumps at 0."""
    if variable not in node.free:
        return ()
    jumps = isinstance(node, Pow) and node.base is not E and variable in node.exponent.free
    own = [rel(node.children[0], ">", 0)] if jumps else []
    return gather(node, own, lambda child: continuity(child, variable))


@lru_cache(maxsize=1 << 14)
def smoothness(node: Node, variable: str) -> tuple[Node, ...]:
    if variable not in node.free:
        return ()
    own: list[Node] = []
    if isinstance(node, Pow) and node.base is not E and _integer_power(node) is None:
        own = [rel(node.base, ">", 0)]
    elif isinstance(node, Call) and FUNCTIONS[node.name].smooth:
        own = [fill(FUNCTIONS[node.name].smooth, *node.args)]
    return gather(node, own, lambda child: smoothness(child, variable))
