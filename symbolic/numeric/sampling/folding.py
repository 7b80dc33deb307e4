"""Build terms with their plain numbers worked out: the product of 2, x and 3 is 6*x."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from symbolic.syntax.tree import ZERO, Add, Div, Neg, Node, lift, literal, product_of, sum_of


def total(terms: Iterable[Node]) -> Node:
    fixed, rest = Fraction(0), []
    for term in terms:
        for piece in term.terms if isinstance(term, Add) else (term,):
            if (value := literal(piece)) is None:
                rest.append(piece)
            else:
                fixed += value
    return sum_of([lift(fixed), *rest] if fixed else rest)


def negative(term: Node) -> Node:
    if isinstance(term, Add):
        return Add(tuple(map(negative, term.terms)))
    return term.operand if isinstance(term, Neg) else term if term is ZERO else Neg(term)


def product(factors: Iterable[Node]) -> Node:
    fixed, rest = Fraction(1), []
    for factor in factors:
        if (value := literal(factor)) is None:
            rest.append(factor)
        else:
            fixed *= value
    if not fixed or not rest:
        return lift(fixed)
    size = product_of(rest if abs(fixed) == 1 else [lift(abs(fixed)), *rest])
    return size if fixed > 0 else negative(size)


def quotient(top: Node, bottom: Node) -> Node:
    if divisor := literal(bottom):
        return product([top, lift(1 / divisor)])
    return top if top is ZERO else Div(top, bottom)


def difference(left: Node, right: Node) -> Node:
    return total([left, negative(right)])
