"""Vectors and matrices as families over one dimension of any size: `dot(x, y)` is `Sum(x[k]*y[k], k)`.

Each operation is replaced by its definition in coordinates, so the lowering is exact. A proof for every
finite dimension also holds in any real inner product space, since a claim's vectors span a finite one.
A symmetric matrix is B + B^T, and a positive semidefinite one is B^T B, for some square B. The max-norm is
the absolute value of an entry that no other exceeds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import MATRIX_POWERS, SHAPES, Sorts, product_sort
from symbolic.sorts.roles import Sort
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import INFINITY, TWO, Inner, Norm, Trace, Transpose, symbol_of
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import substitute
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
from symbolic.theories.extremes import extreme_in_closed_form
from symbolic.theories.lowering import Lowering, Position, Theory

DIMENSION, LARGEST = "dimension", "largest of "
"""How the names of the dimension, and of the place of a largest entry, begin."""


class Vectors(Theory):
    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.factors: dict[str, tuple[str, str]] = {}
        """By the name of each factor B, the name and the kind of its matrix."""

    def total(self, at: Position, term: Callable[[Position, Var], Node]) -> Node:
        """The sum of `term` over the coordinates."""
        inner, k = self.lowering.inside(at, "k", self.lowering.size(DIMENSION))
        return Big("Sum", term(inner, k), k.name, ONE, inner.spans[-1].high)  # type: ignore[arg-type]

    def every(self, at: Position, count: int, formula: Callable[[Position], Node]) -> Node:
        """`formula` at every entry that has `count` coordinates."""
        if len(at.entry) == count:
            return formula(at)
        inner, k = self.lowering.inside(at, "k", self.lowering.size(DIMENSION))
        return ForAll(self.every(inner.at(*at.entry, k), count, formula), k.name, ONE, inner.spans[-1].high)

    def part(self, node: Node, at: Position) -> Node | None:
        lower, sort = self.lowering.lower, self.sorts.of
        match node:
            case Inner(left, Mul((Var() | Indexed() as matrix, right))) | Inner(
                Mul((Var() | Indexed() as matrix, left)), right
            ) if self.is_psd(matrix) and self.are_vectors(left, right):
                return self.weighted(left, matrix, right, at)
            case Mul((Transpose(left), Var() | Indexed() as matrix, right)) if self.is_psd(
                matrix
            ) and self.are_vectors(left, right):
                return self.weighted(left, matrix, right, at)
            case Inner(left, Mul((Add(terms), right))) if any(map(self.is_psd, terms)) and self.are_vectors(
                left, right
            ):
                return lower(Add(tuple(Inner(left, term * right) for term in terms)), at)
            case Inner(left, Mul((first, *middle, last, right))) if self.are_adjoint(
                first, last
            ) and self.are_vectors(left, right):
                image = Mul((*middle, last * right)) if middle else last * right
                return lower(Inner(last * left, image), at)
            case Inner(left, right) if self.are_vectors(left, right):
                return self.total(at, lambda inner, k: lower(left, inner.at(k)) * lower(right, inner.at(k)))
            case Pow(Norm(operand, order), power) if order is power is TWO and self.are_vectors(operand):
                return self.total(at, lambda inner, k: lower(operand, inner.at(k)) ** 2)
            case Norm(operand, order) if order is TWO and self.are_vectors(operand):
                return call("sqrt", lower(node**2, at))
            case Norm(operand, order) if order is ONE and self.are_vectors(operand):
                return self.total(at, lambda inner, k: call("abs", lower(operand, inner.at(k))))
            case Norm(operand, order) if order is INFINITY and self.are_vectors(operand):
                return self.largest(node, at)
            case Trace(operand) if sort(operand) == "matrix":
                return self.total(at, lambda inner, k: lower(operand, inner.at(k, k)))
            case Rel("=" | "!=") if count := self.coordinates(node.children):
                return self.equation(node, count, at)
            case Mul(factors) if sort(node) in SHAPES and any(sort(f) != "number" for f in factors):
                return self.product(factors, at) if len(at.entry) == sum(SHAPES[sort(node)]) else None
        return self.entry(node, at) if at.entry and (node is ZERO or self.fits(node, at)) else None

    def are_vectors(self, *nodes: Node) -> bool:
        return all(self.sorts.of(node) == "vector" for node in nodes)

    def are_adjoint(self, first: Node, last: Node) -> bool:
        """Whether they are matrices, and each is the transpose of the other."""
        if first is last:
            return self.sorts.role(first).kind in ("symmetric", "psd")
        return self.sorts.of(last) == "matrix" and (first is Transpose(last) or last is Transpose(first))

    def is_psd(self, node: Node) -> bool:
        return self.sorts.role(node).kind == "psd"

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
        gap = node.left if node.right is ZERO else node.right if node.left is ZERO else node.left - node.right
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
            case Pow(base, exponent) if literal(exponent) in MATRIX_POWERS:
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

    def factor(self, matrix: Var | Indexed, at: Position, *entry: Node) -> Node:
        """An entry of B."""
        own = [self.lowering.lower(index, at.at()) for index in matrix.children]
        role = self.sorts.role(matrix)
        indices = [*own, *at.outcome * role.random, *entry]
        found = self.lowering.variable(("factor", symbol_of(matrix)), f"B_{matrix.name}", *indices)
        assert isinstance(found, Indexed)
        self.factors[found.name] = matrix.name, role.kind
        return found

    def structured(self, matrix: Var | Indexed, at: Position) -> Node:
        i, j = at.entry
        if not self.is_psd(matrix):
            return self.factor(matrix, at, i, j) + self.factor(matrix, at, j, i)
        return self.total(at, lambda _, k: self.factor(matrix, at, k, i) * self.factor(matrix, at, k, j))

    def weighted(self, left: Node, matrix: Var | Indexed, right: Node, at: Position) -> Node:
        """u^T B^T B v, as the inner product of B u and B v."""

        def image(vector: Node, row: Node, at: Position) -> Node:
            lower = self.lowering.lower
            return self.total(
                at, lambda inner, k: self.factor(matrix, at, row, k) * lower(vector, inner.at(k))
            )

        return self.total(at, lambda inner, k: image(left, k, inner) * image(right, k, inner))

    def largest(self, norm: Norm, at: Position) -> Node:
        """The max-norm."""
        lowering, size = self.lowering, self.lowering.size(DIMENSION)
        inner, k = lowering.inside(at, "k", size)
        entry = call("abs", lowering.lower(norm.operand, inner.at(k)))
        if lowering.refuting:
            return extreme_in_closed_form(lowering, entry, inner, greatest=True)
        bound = lowering.unknown(norm, at.at())
        assert isinstance(bound, Var | Indexed)
        own = lowering.variable(
            ("largest", bound.name), f"{LARGEST}{bound.name}", *bound.children, integer=True
        )
        lowering.law(rel(entry, "<=", bound), inner)
        attained = rel(bound, "<=", substitute(entry, {k.name: own}))
        for law in (rel(bound, ">=", 0), rel(own, ">=", 1), rel(own, "<=", size), attained):
            lowering.law(law, at)
        return bound

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        """The lengths of the lists show the dimension, and each matrix takes the place of its factor."""
        shown = {}
        for name, value in point.items():
            if name in self.factors:
                matrix, kind = self.factors[name]
                shown[matrix] = _from_factor(value, kind == "psd")
            elif name != self.lowering.name_of(DIMENSION):
                shown[name] = value
        return shown


def _from_factor(table: Any, is_psd: bool) -> Any:
    """B^T B or B + B^T, for each B in a table of texts."""
    if isinstance(table, dict):
        return {index: _from_factor(member, is_psd) for index, member in table.items()}
    if not table or not table[0] or not isinstance(table[0], list) or not isinstance(table[0][0], str):
        return [_from_factor(member, is_psd) for member in table]
    rows, places = [[*map(parse_term, row)] for row in table], range(len(table))

    def entry(i: int, j: int) -> str:
        terms = [row[i] * row[j] for row in rows] if is_psd else [rows[i][j], rows[j][i]]
        return text(canonical(Add(tuple(terms)), Sorts(Setting())))

    return [[entry(i, j) for j in places] for i in places]
