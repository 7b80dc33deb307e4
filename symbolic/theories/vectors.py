"""Vectors and matrices as families over one dimension of any size: `dot(x, y)` is `Sum(x[k]*y[k], k)`.

Each operation is replaced by its definition in coordinates, so the lowering is exact. A proof for every
finite dimension also holds in any real inner product space, since a claim's vectors span a finite one.
A symmetric matrix equals its transpose, and a positive semidefinite one is B^T B for some square B.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from symbolic.sorts.inference import SHAPES, product_sort
from symbolic.sorts.roles import Sort
from symbolic.sorts.terms import TWO, Inner, Norm, Trace, Transpose
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Big,
    Div,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    call,
    literal,
    rel,
)
from symbolic.theories.lowering import Position, Theory

_DIMENSION = "dimension"


class Vectors(Theory):
    def total(self, at: Position, term: Callable[[Position, Var], Node]) -> Node:
        """The sum of `term` over the coordinates."""
        inner, k = self.lowering.inside(at, "k", self.lowering.size(_DIMENSION))
        return Big("Sum", term(inner, k), k.name, ONE, inner.spans[-1].high)  # type: ignore[arg-type]

    def every(self, at: Position, count: int, formula: Callable[[Position], Node]) -> Node:
        """`formula` at every entry that has `count` coordinates."""
        if len(at.entry) == count:
            return formula(at)
        inner, k = self.lowering.inside(at, "k", self.lowering.size(_DIMENSION))
        return ForAll(self.every(inner.at(*at.entry, k), count, formula), k.name, ONE, inner.spans[-1].high)

    def part(self, node: Node, at: Position) -> Node | None:
        lower, sort = self.lowering.lower, self.sorts.of
        match node:
            case Inner(left, right) if self.are_vectors(left, right):
                return self.total(at, lambda inner, k: lower(left, inner.at(k)) * lower(right, inner.at(k)))
            case Pow(Norm(operand, order), power) if order is power is TWO and self.are_vectors(operand):
                return self.total(at, lambda inner, k: lower(operand, inner.at(k)) ** 2)
            case Norm(operand, order) if order is TWO and self.are_vectors(operand):
                return call("sqrt", lower(node**2, at))
            case Norm(operand, order) if order is ONE and self.are_vectors(operand):
                return self.total(at, lambda inner, k: call("abs", lower(operand, inner.at(k))))
            case Trace(operand) if sort(operand) == "matrix":
                return self.total(at, lambda inner, k: lower(operand, inner.at(k, k)))
            case Rel("=" | "!=") if count := self.coordinates(node.children):
                return self.equation(node, count, at)
            case Mul(factors) if sort(node) in SHAPES and any(sort(f) != "number" for f in factors):
                return self.product(factors, at) if len(at.entry) == sum(SHAPES[sort(node)]) else None
        return self.entry(node, at) if at.entry and (node is ZERO or self.fits(node, at)) else None

    def are_vectors(self, *nodes: Node) -> bool:
        return all(self.sorts.of(node) == "vector" for node in nodes)

    def fits(self, node: Node, at: Position) -> bool:
        return sum(SHAPES.get(self.sorts.of(node), ())) == len(at.entry)

    def coordinates(self, sides: Sequence[Node]) -> int:
        sorts = {self.sorts.of(side) for side in sides if side is not ZERO}
        return sum(SHAPES.get(sorts.pop(), ())) if len(sorts) == 1 else 0

    def equation(self, node: Rel, count: int, at: Position) -> Node:
        if node.op == "=":
            return self.every(
                at, count, lambda inner: node.map(lambda side: self.lowering.lower(side, inner))
            )
        gap = node.left - node.right
        square = Norm(gap, TWO) ** 2 if self.are_vectors(gap) else gap * Transpose(gap)
        return self.lowering.lower(rel(Trace(square) if count == 2 else square, ">", 0), at)

    def entry(self, node: Node, at: Position) -> Node | None:
        lower = self.lowering.lower
        match node:
            case _ if node is ZERO:
                return ZERO
            case Add() | Neg():
                return node.map(lambda term: lower(term, at))
            case Div(top, bottom):
                return lower(top, at) / lower(bottom, at.at())
            case Transpose(operand):
                return lower(operand, at.at(*reversed(at.entry)))
            case Pow(base, exponent):
                return self.product([base] * int(literal(exponent) or 0), at)
            case Var() | Indexed() if self.sorts.role(node).kind in ("symmetric", "psd"):
                return self.structured(node, at)
        return None

    def product(self, factors: Sequence[Node], at: Position) -> Node:
        """An entry of a product, with a sum for each pair of neighbours that share a coordinate."""
        if len(factors) == 1:
            return self.lowering.lower(factors[0], at)
        *rest, last = factors
        left: Sort = "number"
        for factor in rest:
            left = product_sort(left, self.sorts.of(factor)) or "object"
        (rows, shared), right = SHAPES[left], self.sorts.of(last)
        if right == "number":
            return self.product(rest, at) * self.lowering.lower(last, at.at())
        row, column = at.entry[:rows], at.entry[rows:]
        if not shared:
            return self.product(rest, at.at(*row)) * self.lowering.lower(last, at.at(*column))
        return self.total(
            at,
            lambda inner, k: (
                self.product(rest, inner.at(*row, k)) * self.lowering.lower(last, inner.at(k, *column))
            ),
        )

    def structured(self, matrix: Var | Indexed, at: Position) -> Node:
        """An entry of B + B^T or of B^T B, where B is any matrix."""
        own = [self.lowering.lower(index, at.at()) for index in matrix.children]
        outcome = at.outcome * self.sorts.role(matrix).random
        i, j = at.entry

        def factor(*entry: Node) -> Node:
            return self.lowering.variable(("factor", matrix.name), f"B_{matrix.name}", *own, *outcome, *entry)

        if self.sorts.role(matrix).kind == "symmetric":
            return factor(i, j) + factor(j, i)
        return self.total(at, lambda _, k: factor(k, i) * factor(k, j))

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        """The lengths of the lists show the dimension."""
        hidden = self.lowering.name_of(_DIMENSION)
        return {name: value for name, value in point.items() if name != hidden}
