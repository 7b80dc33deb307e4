"""Each word is an unknown vector: with R the root of V, x^T V y is the inner product of R x and R y.

In a model, give each such vector the value of its word, and for a matrix its entries in a row. Zeros pad
them all to one dimension. Each term then keeps its value, and each law below is a theorem about words whose
shapes fit, so a proof carries back. A point need not come from matrices, so none of this is exact.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from symbolic.sorts.terms import TWO, Inner, Norm, Notation, Trace, Transpose
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ZERO, Add, Div, Mul, Neg, Node, Pow, Rel, product_of, rel
from symbolic.theories.linear.cuts import EIGENVECTOR, ENTRIES, PRODUCT, Cuts, combination
from symbolic.theories.linear.expansion import Products, summand_of
from symbolic.theories.linear.laws import Laws
from symbolic.theories.linear.reading import holds_matrix, is_frobenius, is_order, needs_words, weight_of
from symbolic.theories.linear.words import Word, node_of
from symbolic.theories.lowering import NO_GIVEN, Lowering, Position, Theory, Unsupported

_DEEPEST = 12


def _is_signed(weight: Node) -> bool:
    """Under a difference such as I - A, a squared norm is only short for a form, which may be negative."""
    if isinstance(weight, Pow):
        return _is_signed(weight.base)
    return isinstance(weight, Neg) or (
        isinstance(weight, Add | Mul | Div) and any(map(_is_signed, weight.children))
    )


class Images(Theory):
    """It comes before `Vectors` and `Spaces`, and takes nothing unless the claim `needs_words`."""

    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self._linked: set[tuple[Node, Position]] = set()
        self._depth = 0

    @cached_property
    def is_active(self) -> bool:
        return needs_words(self.lowering.claim, self.sorts)

    @cached_property
    def algebra(self) -> Products:
        return Products(self.sorts, self.lowering.claim, self.lowering.assumed)

    @cached_property
    def cuts(self) -> Cuts:
        return Cuts(self.algebra)

    @cached_property
    def rooted(self) -> set[Node]:
        """The norms that occur other than squared."""
        parts = (part for node in self.lowering.claim for part in node.walk())
        others = (part for part in parts if not (isinstance(part, Pow) and part.exponent is TWO))
        return {child for part in others for child in part.children if isinstance(child, Norm)}

    def whole(self, formula: Node, at: Position) -> Node | None:
        """An order is kept for `finish`."""
        if is_order(formula) and formula is not self.lowering.claim[0] and self.is_active:
            self.lowering.gaps[formula] = None
            return NO_GIVEN
        return None

    def part(self, node: Node, at: Position) -> Node | None:
        if not self.is_active:
            return None
        if isinstance(node, Notation) and node.template in (PRODUCT, ENTRIES, EIGENVECTOR) and at.entry:
            return self.lowering.unknown(node, at)
        if self.sorts.of(node) == "matrix" and len(at.entry) == 2 and not summand_of(node):
            return self.matrix_entry(node, at)
        meaning = self.entry(node, at) if at.entry else self.meaning(node, at)
        if meaning is None or meaning is node:
            return None
        if self._depth > _DEEPEST:
            raise Unsupported("the equations of matrices go round in a circle")
        self.lowering.gaps[node] = None
        self._depth += 1
        try:
            return self.lowering.lower(meaning, at)
        finally:
            self._depth -= 1

    def finish(self) -> None:
        if self.is_active:
            with suppress(Unsupported):  # each law holds without the others
                Laws(self.lowering, self.cuts).add_laws()

    def entry(self, node: Node, at: Position) -> Node | None:
        """A vector, as a combination of words."""
        if self.sorts.of(node) == "vector" and len(at.entry) == 1 and self.any_matrix(node):
            return self.cuts.vector(self.algebra.normal(node), at.at())
        return None

    def matrix_entry(self, node: Node, at: Position) -> Node:
        lowering, space = self.lowering, self.cuts.space(self.algebra.expanded(node), node)
        lowering.gaps[node] = None

        def of(word: Word) -> Node:
            if len(word) == 1 and word[0].power == 1 and summand_of(word[0].base):
                return lowering.lower(word[0].base, at.at(*at.entry[:: -1 if word[0].is_transposed else 1]))
            return lowering.unknown(Notation(PRODUCT, (node_of(word) if word else space,), "matrix"), at)

        terms = self.algebra.normal(node).items()
        return combination((lowering.lower(number, at.at()), of(word)) for word, number in terms)

    def meaning(self, node: Node, at: Position) -> Node | None:
        """A number or an equation, in terms of the vectors of its words."""
        sort, algebra = self.sorts.of, self.algebra
        match node:
            case Rel("=", left, right) if sort(left) == sort(right) == "matrix":
                return Rel("=", left - right, ZERO)
            case Pow(Norm() as norm, power) if power is TWO:
                return self.square(norm, at)
            case Norm() if column := self.under(node, at):
                return Norm(column, TWO)
            case Norm() if weight := weight_of(node, self.sorts):
                self.link(node, weight, at)
            case Notation(_, (left, right, _)) if (weight := weight_of(node, self.sorts)) and (
                algebra.is_symmetric(weight)
            ):
                if algebra.is_psd(weight) or _is_signed(weight):
                    return self.weighted(left, weight, right, at)
                self.link(node, weight, at)
            case Inner(left, right) if sort(left) == sort(right) == "matrix":
                self.lowering.assumed["the inner product of matrices is that of their entries"] = None
                return Trace(Transpose(left) * right)
            case Inner(left, right) if sort(left) == sort(right) == "vector":
                return self.cuts.form(left, right, at) if self.any_matrix(left, right) else None
            case Trace(operand) if sort(operand) == "matrix":
                polynomial = algebra.expanded(operand)
                return self.cuts.trace(polynomial, self.cuts.space(polynomial, operand), at)
            case Mul(factors) if sort(node) == "number" and self.any_matrix(*factors):
                return self.product(factors, at)
        return None

    def any_matrix(self, *nodes: Node) -> bool:
        return any(holds_matrix(node, self.sorts) for node in nodes)

    def product(self, factors: tuple[Node, ...], at: Position) -> Node:
        """Numbers, and runs from a row to a column."""
        numbers, run = list[Node](), list[Node]()
        for factor in factors:
            (numbers if self.sorts.of(factor) == "number" else run).append(factor)
            if run and self.sorts.of(run[-1]) == "vector":
                row = run[0].operand if isinstance(run[0], Transpose) else Transpose(run[0])
                numbers.append(self.cuts.form(row, product_of(run[1:]), at))
                run = []
        return product_of(numbers)

    def weighted(self, left: Node, weight: Node, right: Node, at: Position) -> Node:
        self.note_weight(weight)
        self.cuts.keep_sum(self.algebra.normal(right), at)
        return self.cuts.form(left, weight * right, at)

    def note_weight(self, weight: Node) -> None:
        self.lowering.assumed[f"the subscript {text(weight)} stands for the form of that matrix"] = None

    def link(self, term: Node, weight: Node, at: Position) -> None:
        """A norm or an inner product whose weight has no known root. `Spaces` takes the term itself."""
        if isinstance(term, Norm):
            self.lowering.assumed[f"the form of {text(weight)} is not negative"] = None
        if (term, at) not in self._linked:
            self._linked.add((term, at))
            form = self.lowering.lower(self.weighted(term.children[0], weight, term.children[-2], at), at)
            value = self.lowering.lower(term**2 if isinstance(term, Norm) else term, at)
            self.lowering.law(rel(value, "=", form), at)

    def square(self, norm: Norm, at: Position) -> Node | None:
        """It is multiplied out, unless the norm itself occurs too."""
        operand, weight = norm.operand, weight_of(norm, self.sorts)
        is_rooted = norm in self.rooted
        if weight and not self.algebra.is_psd(weight) and (is_rooted or not _is_signed(weight)):
            self.link(norm, weight, at)
            return None
        if is_rooted:
            column = self.under(norm, at)
            return column and Norm(column, TWO) ** 2
        if weight:
            return self.weighted(operand, weight, operand, at)
        if is_frobenius(norm, self.sorts):
            return Trace(Transpose(operand) * operand)
        is_plain = norm.order is TWO and self.sorts.of(operand) == "vector"
        return self.cuts.form(operand, operand, at) if is_plain and self.any_matrix(operand) else None

    def under(self, norm: Norm, at: Position) -> Node | None:
        """The combination of words whose Euclidean norm it is."""
        algebra, operand = self.algebra, norm.operand
        if is_frobenius(norm, self.sorts):
            space = self.cuts.space(algebra.expanded(operand), operand)
            self.meaning(Trace(Transpose(operand) * operand), at)
            return self.cuts.column(algebra.normal(operand), space, at)
        weight = weight_of(norm, self.sorts)
        if weight and algebra.is_psd(weight) and (root := algebra.root(weight)):
            self.note_weight(weight)
            self.cuts.keep_sum(algebra.normal(operand), at)
            return self.cuts.measure(algebra.reduced(algebra.times(root, algebra.expanded(operand))), at)
        if norm.order is TWO and self.sorts.of(operand) == "vector":
            polynomial = algebra.normal(operand) if self.any_matrix(operand) else None
            return None if polynomial is None else self.cuts.measure(polynomial, at)
        return None
