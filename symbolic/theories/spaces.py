"""The norms and inner products that a paper tells apart by a subscript, and the norms of its matrices.

Finitely many elements of a space with a seminorm embed linearly, with their norms, in some R^d with the
max-norm: take a norming functional for each. Where an inner product gives the norm, they embed with the
Euclidean one. A symmetric bilinear form is a difference of two inner products. So each term is lowered by way
of unknown linear images of its operands. None of this is exact, since the paper means one space and not any.
"""

from __future__ import annotations

from functools import cached_property
from itertools import combinations, permutations

from symbolic.sorts.terms import (
    INFINITY,
    TWO,
    Expectation,
    Inner,
    Norm,
    Notation,
    Over,
    Restricted,
    space_of,
)
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Div, Mul, Neg, Node, Pow, Rel, literal, rel
from symbolic.theories.lowering import TOP, Lowering, Position, Theory

_FROBENIUS, _DUAL, _ANY = ("F", "Fro", "HS"), ("*", r"\ast", r"\star"), r"\cdot"
_IMAGE = "#1 in #2"
_EXPONENTS = ("p", "q", "r", "s")
"""A subscript that is one of these may be below 1, where the triangle inequality fails."""


def _label(space: Node) -> str:
    return text(space).strip("` ")


class Spaces(Theory):
    """It comes after `Vectors`, which takes the usual norms of a vector."""

    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.spaces: dict[Node, None] = {}
        """Those into which some term has been mapped."""
        self.norms: dict[tuple[Norm, Position], Node] = {}

    @cached_property
    def terms(self) -> list[Node]:
        return list({part: None for node in self.lowering.claim for part in node.walk() if space_of(part)})

    def part(self, node: Node, at: Position) -> Node | None:
        match node:
            case _ if not self.lowering.setting.lenient or at.entry:
                return None
            case Pow(Norm(operand, space), power) if power is TWO and self.is_euclidean(space):
                return self.lowered(node, Norm(self.image(operand, space), TWO) ** 2, at)
            case Norm(operand, space):
                self.norms[node, at] = self.norm(node, operand, space, at)
                return self.norms[node, at]
            case Notation(_, (left, right, space)) if space_of(node):
                positive = Inner(self.image(left, space), self.image(right, space))
                if any(isinstance(term, Norm) and term.order is space for term in self.terms):
                    return self.lowered(node, positive, at)
                return self.lowered(
                    node, positive - Inner(*(self.image(x, -space) for x in (left, right))), at
                )
        return None

    def lowered(self, node: Node, meaning: Node, at: Position) -> Node:
        self.lowering.gaps[node] = None
        images = (part for part in meaning.walk() if isinstance(part, Notation) and part.template == _IMAGE)
        self.spaces.update(
            (image.args[1], None) for image in images if at.indices.isdisjoint(image.args[1].free)
        )
        return self.lowering.lower(meaning, at)

    def norm(self, node: Norm, operand: Node, space: Node, at: Position) -> Node:
        if self.is_euclidean(space):
            return self.lowered(node, Norm(self.image(operand, space), TWO), at)
        if self.has_related_norms(space):
            return self.lowered(node, Norm(self.image(operand, space), INFINITY), at)
        value = self.lowering.unknown(node, at)
        self.lowering.law(rel(value, ">=", ZERO), at)
        return value

    def is_euclidean(self, space: Node) -> bool:
        has_product = any(not isinstance(term, Norm) and space_of(term) is space for term in self.terms)
        return has_product or _label(space) in _FROBENIUS or self.sorts.of(space) == "matrix"

    def has_related_norms(self, space: Node) -> bool:
        """Otherwise linearity says nothing of them, and they are cheaper as unknown numbers."""
        if (literal(space) or (1 if space.free or not space.is_scalar else 0)) < 1 or _label(
            space
        ) in _EXPONENTS:
            return False
        images = [
            self.image(t.operand, space) for t in self.terms if isinstance(t, Norm) and t.order is space
        ]
        is_sum = any(
            isinstance(image, Big | Over | Expectation) for whole in images for image in whole.walk()
        )
        leaves = [{part for part in image.walk() if part.children[1:] == (space,)} for image in images]
        return any(is_sum or not one.isdisjoint(other) for one, other in combinations(leaves, 2))

    def image(self, node: Node, space: Node) -> Node:
        """A vector that is linear in `node`."""
        match node:
            case _ if node is ZERO:
                return 0 * self.image(ONE, space)
            case Add() | Neg():
                return node.map(lambda term: self.image(term, space))
            case Div(top, bottom) if self.sorts.of(bottom) == "number" != self.sorts.of(top):
                return Div(self.image(top, space), bottom)
            case Mul(factors):
                numbers = tuple(factor for factor in factors if self.sorts.of(factor) == "number")
                others = tuple(factor for factor in factors if factor not in numbers)
                if numbers and others:
                    return Mul((*numbers, self.image(Mul(others) if others[1:] else others[0], space)))
            case Big("Sum", body) | Over("Sum", body) if not isinstance(body, Restricted):
                if node.index not in space.free:
                    return node.rebound(self.image(body, space), node.index, lambda limit: limit)
            case Expectation(operand, condition, law) if not self.sorts.is_random(space):
                return Expectation(self.image(operand, space), condition, law)
        return Notation(_IMAGE, (node, space), "vector")

    def finish(self) -> None:
        self.carry_equations()
        self.add_hoelder()

    def carry_equations(self) -> None:
        """What a premise says to be equal has equal images."""
        lowering = self.lowering
        for premise, formula in zip(lowering.premises, lowering.claim[1:], strict=True):
            if isinstance(formula, Rel) and formula.op == "=" and self.sorts.of(formula.left) != "number":
                for space in list(self.spaces):
                    images = (self.image(side, space) for side in formula.children)
                    lowering.given(lowering.whole(Rel("=", *images)), TOP, premise)

    def add_hoelder(self) -> None:
        """Hölder's inequality, for a norm that is starred as the dual of the plain one."""
        products = {part for node in self.lowering.claim for part in node.walk() if isinstance(part, Inner)}
        for (dual, at), value in list(self.norms.items()) if products else ():
            for other in self.terms:
                if _label(dual.order) in _DUAL and isinstance(other, Norm) and _is_plain(other):
                    pairs = (Inner(*pair) for pair in permutations((dual.operand, other.operand)))
                    for product in filter(products.__contains__, pairs):
                        size, bound = self.lowering.lower(product, at), value * self.lowering.lower(other, at)
                        self.lowering.law(rel(size, "<=", bound), at)
                        self.lowering.law(rel(-bound, "<=", size), at)


def _is_plain(norm: Norm) -> bool:
    return norm.order is TWO or _label(norm.order) == _ANY
