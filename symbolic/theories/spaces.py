"""The norms and inner products that a paper tells apart by a subscript, and the norms of matrices.

Finitely many elements of a space with a seminorm embed linearly, with their norms, in some R^d with the
max-norm: take a norming functional for each. Where an inner product gives the norm, they embed with the
Euclidean one. A symmetric bilinear form is a difference of two inner products, and any other is the inner
product of two different images. So each term is lowered by way of unknown linear images of its operands. None
of this is exact, since the paper means one space and not any.
"""

from __future__ import annotations

import re
from functools import cached_property
from itertools import combinations, islice

from symbolic.sorts.canonical import monomials
from symbolic.sorts.terms import (
    INFINITY,
    TWO,
    Apply,
    Expectation,
    Inner,
    Norm,
    Notation,
    Over,
    Restricted,
    Transpose,
    space_of,
)
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Big,
    Div,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    literal,
    product_of,
    rel,
)
from symbolic.theories.lowering import TOP, Lowering, Position, Theory

FROBENIUS, _DUAL, _ANY = ("F", "Fro", "HS"), ("*", r"\ast", r"\star"), r"\cdot"
OPERATOR = ("op", "o*p", "2")
"""The subscripts of the operator norm. An "op" in italics is read as the product o*p."""
_MOST_PAIRS, _MOST_SIDES = 6, 6
_IMAGE, _SECOND = "#1 in #2", "second #1"
_EXPONENTS = {"p", "q", "r", "s", "alpha", "beta", "gamma", "delta", "epsilon", "theta"}
"""In a subscript these may be below 1, where the triangle inequality fails."""
_SCALE = re.compile(r"(?:\\\w+\{|\{)?(L|l|ell|psi)\}?[\^\[]+(\(.*?\)|[^(*]*)")
"""A family of spaces, with its exponent, as L^p is."""
_CONSTANTS = {*"abcCnT", "alpha", "beta", "gamma", "eta", "lambda"}
"""In a space of functions, any other factor may be a function too."""


def label_of(space: Node) -> str:
    return text(space).strip("` ")


def _scale(space: Node) -> re.Match[str] | None:
    return _SCALE.match(label_of(space).replace("`", ""))


def is_scale(space: Node) -> bool:
    return bool(_scale(space))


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
            case Notation(template) if template == _IMAGE and at.entry:
                return self.lowering.unknown(node, at)
            case _ if at.entry:
                return None
            case Pow(Norm(operand, space), power) if power is TWO and self.is_euclidean(space, operand):
                return self.lowered(node, Norm(self.image(operand, space), TWO) ** 2, at)
            case Norm(operand, space):
                if not self.lowering.setting.lenient:
                    self.lowering.require_value(operand, at)
                self.norms[node, at] = self.norm(node, operand, space, at)
                return self.norms[node, at]
            case Notation(_, (left, right, space)) if space_of(node) and self.lowering.setting.lenient:
                positive = Inner(self.image(left, space), self.image(right, space))
                if any(isinstance(term, Norm) and term.order is space for term in self.terms):
                    return self.lowered(node, positive, at)
                one, other = (self.image(x, Notation(_SECOND, (space,))) for x in (left, right))
                if self.sorts.of(space) == "matrix" or "," in label_of(space):  # it need not be symmetric
                    return self.lowered(node, Inner(positive.left, other), at)
                return self.lowered(node, positive - Inner(one, other), at)
        return None

    def lowered(self, node: Node, meaning: Node, at: Position) -> Node:
        self.lowering.gaps[node] = None
        images = (part for part in meaning.walk() if isinstance(part, Notation) and part.template == _IMAGE)
        self.spaces.update(
            (image.args[1], None) for image in images if at.indices.isdisjoint(image.args[1].free)
        )
        return self.lowering.lower(meaning, at)

    def norm(self, node: Norm, operand: Node, space: Node, at: Position) -> Node:
        if self.is_euclidean(space, operand):
            return self.lowered(node, Norm(self.image(operand, space), TWO), at)
        is_finite = self.lowering.setting.lenient or all(span.high for span in at.spans)
        if is_finite and not self.is_euclidean(space) and self.has_related_norms(space):
            return self.lowered(node, Norm(self.image(operand, space), INFINITY), at)
        value = self.lowering.unknown(node, at)
        self.lowering.law(rel(value, ">=", ZERO), at)
        return value

    def is_euclidean(self, space: Node, operand: Node = ZERO) -> bool:
        """Whether the norm comes from an inner product. An operator norm does not."""
        terms = [term for term in self.terms if space_of(term) is space]
        if label_of(space) in FROBENIUS and any(map(self.may_be_a_matrix, (t.children[0] for t in terms))):
            return True
        is_weighted = self.sorts.of(space) == "matrix" and not _scale(space)
        has_product = not all(isinstance(term, Norm) for term in terms)
        return (is_weighted or has_product) and self.sorts.of(operand) != "matrix"

    def may_be_a_matrix(self, node: Node) -> bool:
        return self.sorts.of(node) == "matrix" or not all(map(str.islower, node.free))

    def is_seminorm(self, space: Node) -> bool:
        """False if its subscript holds an exponent that may be below 1, or that of a weak space."""
        if (value := literal(space)) is not None:
            return value >= 1
        label, scale = label_of(space), _scale(space)
        exponent = scale[2] if scale else label
        words = set(re.findall("[A-Za-z]+'*", exponent)) - {"oo"}
        unbounded = {word for word in words if not self.is_at_least_one(Var(word))}
        if not scale and not {word.rstrip("'") for word in words} <= _EXPONENTS:
            return "*" in label or unbounded.isdisjoint("pq")  # a name, such as H_0 or S_p
        is_weak = bool(scale) and ", oo" in exponent
        return not (unbounded or is_weak or re.search(r"\b0|[-/^]", exponent))

    def is_at_least_one(self, letter: Node) -> bool:
        """Whether a premise says so."""
        orders = (p for p in self.lowering.claim[1:] if isinstance(p, Rel) and p.op[0] in "<>")
        pairs = (order.children[:: 1 if order.op[0] == "<" else -1] for order in orders)
        return any(high is letter and (literal(low) or 0) >= 1 for low, high in pairs)

    def has_related_norms(self, space: Node) -> bool:
        """Otherwise linearity says nothing of them, and they are cheaper as unknown numbers."""
        if not self.is_seminorm(space):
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
            case Div(top, bottom) if self.is_constant(bottom, node, space) and self.sorts.of(top) != "number":
                return Div(self.image(top, space), bottom)
            case Mul(factors):
                numbers = tuple(factor for factor in factors if self.is_constant(factor, node, space))
                others = tuple(factor for factor in factors if factor not in numbers)
                if numbers and others:
                    return Mul((*numbers, self.image(product_of(others), space)))
            case Big("Sum", body) | Over("Sum", body) if not isinstance(body, Restricted):
                if node.index not in space.free:
                    return node.rebound(self.image(body, space), node.index, lambda limit: limit)
            case Expectation(operand, condition, law) if not (self.sorts.is_random(space) or _scale(space)):
                return Expectation(self.image(operand, space), condition, law)
        return Notation(_IMAGE, (node, space), "vector")

    def is_constant(self, factor: Node, whole: Node, space: Node) -> bool:
        """Whether it is a number to the space. The x of x f(x) may be what a function runs over."""
        points = (arg for part in whole.walk() if isinstance(part, Apply) for arg in part.args)
        if self.sorts.of(factor) != "number" or any(
            isinstance(point, Var) and point.name in factor.free for point in points
        ):
            return False
        return not _scale(space) or (factor.free <= _CONSTANTS and not self.sorts.is_random(factor))

    def finish(self) -> None:
        self.carry_equations()
        self.add_hoelder()
        self.add_triangles()

    def add_triangles(self) -> None:
        """For three norms of one kind whose operands, with some signs, add up to 0."""
        norms = [
            (norm, at) for norm, at in self.norms if norm in self.terms and not self.is_euclidean(norm.order)
        ]
        for three in combinations(norms[:_MOST_SIDES], 3) if self.lowering.setting.lenient else ():
            space, at = three[0][0].order, three[0][1]
            if all(norm.order is space and where == at for norm, where in three) and self.is_seminorm(space):
                a, b, c = (self.image(norm.operand, space) for norm, _ in three)
                totals = (a + b + c, a + b - c, a - b + c, a - b - c)
                if any(not monomials(total, self.sorts) for total in totals):
                    sides = [self.norms[key] for key in three]
                    for k in range(3):
                        self.lowering.law(rel(sides[k], "<=", sides[k - 1] + sides[k - 2]), at)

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
        parts = (part for node in self.lowering.claim for part in node.walk())
        has_product = any(isinstance(part, Inner | Transpose) for part in parts)
        duals = [(norm, at) for norm, at in self.norms if has_product and label_of(norm.order) in _DUAL]
        plain = [(term, TOP) for term in self.terms if isinstance(term, Norm)] if duals else []
        plain = [pair for pair in dict.fromkeys((*self.norms, *plain)) if self.is_plain(pair[0])]
        pairs = ((dual, other, at) for dual, at in duals for other, where in plain if where in (at, TOP))
        for dual, other, at in islice(pairs, _MOST_PAIRS):
            if self.sorts.of(dual.operand) == self.sorts.of(other.operand) != "number":
                size = self.lowering.lower(Inner(dual.operand, other.operand), at)
                bound = self.norms[dual, at] * self.lowering.lower(other, at)
                self.lowering.law(rel(size, "<=", bound), at)
                self.lowering.law(rel(-bound, "<=", size), at)

    def is_plain(self, norm: Norm) -> bool:
        """A star need not mark the dual of the 2-norm, but on a matrix it marks the nuclear norm."""
        return label_of(norm.order) == _ANY or (norm.order is TWO and self.sorts.of(norm.operand) == "matrix")
