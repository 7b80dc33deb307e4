"""Solves a relation for one variable. The answers steer the sampling, and need not be complete."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from symbolic.numeric.sampling.folding import difference, negative, product, quotient, total
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.tree import (
    ONE,
    PI,
    ZERO,
    Add,
    Call,
    Const,
    Div,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    call,
    lift,
    literal,
)

_MINUS_ONE = lift(-1)
_MOST_ROOTS = 16


@dataclass(frozen=True)
class Root:
    """Where left - right vanishes. Near it, left - right has the sign of slope*(variable - at)."""

    at: Node
    slope: Node
    branch: int = 0
    """Not 0 for the two roots of an even function: 1 if the function is least between them, else -1."""


@lru_cache(maxsize=1 << 14)
def _coefficients(term: Node, name: str) -> tuple[Node, ...] | None:
    """Of a polynomial of degree at most 2 in the variable, constant first."""
    if name not in term.free:
        return (term,)
    match term:
        case Var():
            return (ZERO, ONE)
        case Neg(operand) if inner := _coefficients(operand, name):
            return tuple(map(negative, inner))
        case Div(top, bottom) if name not in bottom.free and (inner := _coefficients(top, name)):
            return tuple(quotient(coefficient, bottom) for coefficient in inner)
        case Pow(base, exponent) if literal(exponent) == 2:
            return _coefficients(Mul((base, base)), name)
        case Add(terms):
            rows = [row for part in terms if (row := _coefficients(part, name))]
            if len(rows) == len(terms):
                return tuple(total(r[k] for r in rows if k < len(r)) for k in range(max(map(len, rows))))
        case Mul(factors):
            found: tuple[Node, ...] = (ONE,)
            for factor in factors:
                row = _coefficients(factor, name)
                if not row or len(found) + len(row) > 4:
                    return None
                pairs = [(i + j, product([a, b])) for i, a in enumerate(found) for j, b in enumerate(row)]
                found = tuple(total(p for n, p in pairs if n == k) for k in range(len(found) + len(row) - 1))
            return found
    return None


@lru_cache(maxsize=1 << 14)
def roots(relation: Rel, name: str) -> tuple[Root, ...]:
    left, right = relation.left, relation.right
    if name not in right.free:
        return tuple(_peel(left, right, ONE, name))
    if name not in left.free:
        return tuple(_peel(right, left, _MINUS_ONE, name))
    return tuple(_peel(difference(left, right), ZERO, ONE, name))


def _peel(term: Node, target: Node, slope: Node, name: str) -> list[Root]:
    """Undo the outermost operation of `term` = `target`."""
    inside = [child for child in term.children if name in child.free]
    others = [child for child in term.children if name not in child.free]
    if isinstance(term, Var):
        return [Root(target, slope)]
    if len(inside) != 1:
        return _polynomial(term, target, slope, name)
    (inner,) = inside
    match term:
        case Add():
            return _peel(inner, difference(target, total(others)), slope, name)
        case Neg():
            return _peel(inner, negative(target), negative(slope), name)
        case Mul():
            return _peel(inner, quotient(target, product(others)), product([slope, *others]), name)
        case Div(top, bottom) if inner is top:
            return _peel(top, product([target, bottom]), product([slope, bottom]), name)
        case Div(top, bottom) if target is not ZERO:
            return _peel(bottom, quotient(top, target), product([slope, negative(top)]), name)
        case Pow(base, exponent) if inner is exponent:
            rate = ONE if base is Const("e") else call("log", base)
            return _peel(exponent, quotient(call("log", target), rate), product([slope, rate]), name)
        case Pow(base, exponent):
            return _root(base, exponent, target, slope, name)
        case Call("sqrt"):
            return _peel(inner, product([target, call("abs", target)]), slope, name)
        case Call("abs"):
            return _even(inner, target, slope, name)
        case Call("cosh"):
            return _even(inner, call("acosh", target), slope, name)
        case Call("acos"):
            return _peel(inner, call("cos", target), negative(slope), name)
        case Call("sin" | "cos" | "tan" as function):
            # One root among many: a slope of 0 makes it a bound on neither side.
            at = PI / 2 if (function, target) == ("cos", ZERO) else call("a" + function, target)
            return _peel(inner, at, ZERO, name)
        case Call(function) if FUNCTIONS[function].inverse:
            return _peel(inner, call(FUNCTIONS[function].inverse, target), slope, name)
    return []


def _of_both(inner: Node, first: tuple[Node, Node], second: tuple[Node, Node], name: str) -> list[Root]:
    """For two targets with their slopes. Nesting would double the roots at each level, so that stops."""
    found = _peel(inner, *first, name)
    return [*found, *_peel(inner, *second, name)] if 0 < len(found) < _MOST_ROOTS else found


def _even(inner: Node, size: Node, slope: Node, name: str) -> list[Root]:
    found = _of_both(inner, (size, slope), (negative(size), negative(slope)), name)
    direction = literal(slope)
    if direction is None:
        return [Root(root.at, ZERO) for root in found]
    return [Root(root.at, root.slope, root.branch or (1 if direction > 0 else -1)) for root in found]


def _root(base: Node, exponent: Node, target: Node, slope: Node, name: str) -> list[Root]:
    degree = literal(exponent)
    slope = product([slope, exponent])
    if degree is None or degree.denominator != 1:
        return _peel(base, Pow(target, quotient(ONE, exponent)), slope, name)
    if degree == 0:
        return []

    def root(size: Node) -> Node:
        if size is ZERO or degree == 1:
            return size
        return call("sqrt", size) if degree == 2 else Pow(size, lift(1 / degree))

    if degree % 2 == 0:
        return _even(base, root(target), slope, name)
    if (value := literal(target)) is not None:
        return _peel(base, root(target) if value >= 0 else negative(root(lift(-value))), slope, name)
    # Each has a value for one sign of the target.
    return _of_both(base, (root(target), slope), (negative(root(negative(target))), slope), name)


def _polynomial(term: Node, target: Node, slope: Node, name: str) -> list[Root]:
    match _coefficients(difference(term, target), name):
        case (c, b, *higher) if all(a is ZERO for a in higher):
            return [] if b is ZERO else [Root(quotient(negative(c), b), product([slope, b]))]
        case (c, b, a):
            middle = quotient(negative(b), product([lift(2), a]))
            spread = call("sqrt", difference(product([middle, middle]), quotient(c, a)))
            return _even(difference(Var(name), middle), spread, product([slope, a]), name)
    if isinstance(term, Div) and name in term.denominator.free:
        cleared = difference(term.numerator, product([target, term.denominator]))
        return [Root(root.at, ZERO) for root in _peel(cleared, ZERO, ONE, name)]
    if isinstance(term, Mul) and target is ZERO:
        factors = [factor for factor in term.factors if name in factor.free]
        return [Root(root.at, ZERO) for factor in factors for root in _peel(factor, ZERO, ONE, name)]
    return []
