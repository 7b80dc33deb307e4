"""What holds among the vectors of words: where a word is cut, orders, and extreme eigenvalues. Trusted.

A law speaks only of words whose shapes are known to fit, so a matrix may be rectangular.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations, combinations_with_replacement, pairwise, permutations

from symbolic.sorts.canonical import canonical
from symbolic.sorts.terms import TWO, Inner, Norm, Notation, Transpose
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ONE, Node, Pow, Rel, lift, product_of, rel
from symbolic.theories.linear.cuts import EIGENVECTOR, Column, Columns, Cuts
from symbolic.theories.linear.expansion import HALF
from symbolic.theories.linear.reading import extreme_of, holds_matrix, outside_binders
from symbolic.theories.linear.words import Polynomial
from symbolic.theories.lowering import TOP, Lowering, Position
from symbolic.theories.matrices import EITHER_NORM
from symbolic.theories.spaces import FROBENIUS, OPERATOR, label_of

_MOST_IMAGES, _MOST_NORMS = 12, 4


class Laws:
    def __init__(self, lowering: Lowering, cuts: Cuts) -> None:
        self.lowering, self.sorts, self.cuts, self.algebra = lowering, lowering.sorts, cuts, cuts.algebra
        self.free = {name for node in lowering.claim for name in node.free}
        parts = dict.fromkeys(part for node in lowering.claim for part in outside_binders(node))
        self.norms = [p for p in parts if isinstance(p, Norm) and self.sorts.of(p.operand) == "matrix"]
        """The claim's norms of matrices, outside its binders."""

    def add_laws(self) -> None:
        signed = [*self.orders(), *self.eigenvalues(), *self.operator_norms()]
        self.meet_vectors()
        for law in list(self.norms_of_products()):
            self.add(law, TOP)
        known = set(self.cuts.made)
        for at in list(self.cuts.images):
            columns = self.columns(at, self.cuts.images, self.cuts.sums)
            words = self.columns(at, self.cuts.images)
            for matrix, where, node in signed:
                for law, is_met in list(self.signs(matrix, node, columns, at)) if where in (at, TOP) else ():
                    cuts = self.cuts_in(law)
                    if cuts <= known or (is_met and not cuts.isdisjoint(known)):
                        self.add(law, at)
                        known |= cuts
            for law in list(self.products(words, at)):
                if self.cuts_in(law.right) <= known:
                    self.add(law, at)
            for value, bound in list(self.cauchy_schwarz(at)):
                if self.cuts_in(value) <= known:
                    self.add(rel(value, "<=", bound), at)
                    self.add(rel(-bound, "<=", value), at)

    def cuts_in(self, term: Node) -> set[Node]:
        """Its inner products that hold a matrix. A law on ones that the claim lacks only slows search."""
        found = (part for part in outside_binders(term) if part in self.cuts.made)
        return {cut for cut in found if any(self.sorts.of(part) == "matrix" for part in cut.walk())}

    def add(self, law: Node, at: Position) -> None:
        self.lowering.law(self.lowering.lower(law, at), at)

    def meet_vectors(self) -> None:
        """Take note of the vectors in plain inner products and norms, which `Vectors` lowered."""
        for node in self.lowering.claim:
            for part in outside_binders(node):
                is_euclidean = isinstance(part, Norm) and part.order is TWO
                for side in part.children if is_euclidean or isinstance(part, Inner | Transpose) else ():
                    if self.sorts.of(side) == "vector" and not holds_matrix(side, self.sorts):
                        self.cuts.vector(self.algebra.expanded(side), TOP)

    def orders(self) -> Iterator[tuple[Polynomial, Position, Node]]:
        """Matrices whose forms are not negative, each with where it stands and a term of its shape."""
        algebra = self.algebra
        for word, matrix in list(algebra.parts.items()):
            if matrix.free <= self.free:
                yield {word: ONE}, TOP, matrix
        for low, high in algebra.orders:
            yield algebra.minus(algebra.expanded(high), algebra.expanded(low)), TOP, high
            if algebra.is_psd(low) and all(canonical(m, self.sorts) in algebra.inverted for m in (low, high)):
                yield algebra.minus(*(algebra.expanded(Pow(m, -ONE)) for m in (low, high))), TOP, high

    def eigenvalues(self) -> Iterator[tuple[Polynomial, Position, Node]]:
        """An extreme eigenvalue of a symmetric matrix bounds its form, and a unit vector attains it."""
        algebra = self.algebra
        for term, at in list(self.lowering.met):
            sign, matrix = extreme_of(term, self.sorts), term.children[-1:]
            if sign and not at.entry and algebra.is_symmetric(matrix[0]):
                self.lowering.assumed[f"{text(term)} is an extreme eigenvalue"] = None
                unit = Notation(EIGENVECTOR, (term,), "vector")
                self.add(rel(Norm(unit, TWO) ** 2, "=", 1), at)
                self.add(rel(self.cuts.form(unit, matrix[0] * unit, at), "=", term), at)
                if algebra.is_psd(matrix[0]):
                    is_regular = canonical(matrix[0], self.sorts) in algebra.inverted
                    self.add(rel(term, ">" if is_regular else ">=", 0), at)
                gap = algebra.minus({(): term}, algebra.expanded(matrix[0]))
                yield algebra.scaled(lift(sign), gap), at, matrix[0]

    def operator_norms(self) -> Iterator[tuple[Polynomial, Position, Node]]:
        """The norm of a symmetric matrix bounds its form from both sides."""
        algebra = self.algebra
        for norm in self.norms:
            if label_of(norm.order) in OPERATOR and algebra.is_symmetric(norm.operand):
                self.lowering.assumed[EITHER_NORM] = None
                own = algebra.expanded(norm.operand)
                yield algebra.minus({(): norm}, own), TOP, norm.operand
                if not algebra.is_psd(norm.operand):
                    yield algebra.plus({(): norm}, own), TOP, norm.operand

    def columns(self, at: Position, *tables: Columns) -> list[Column]:
        find = self.algebra.shapes.find
        found = (replace(c, space=find(c.space)) for table in tables for c in table.get(at, ()))
        return list(dict.fromkeys(found))[: _MOST_IMAGES * len(tables)]

    def paired(self, one: Column, other: Polynomial, at: Position) -> Node:
        """The inner product with a polynomial of the same shape."""
        algebra, own = self.algebra, dict(one.terms)
        if not one.is_matrix:
            return self.cuts.inner(own, other, at)
        word = one.terms[0][0]
        space = algebra.shapes.columns(word) if word else one.space
        return self.cuts.trace(algebra.times(algebra.transpose(own), other), space, at)

    def signs(
        self, matrix: Polynomial, node: Node, columns: list[Column], at: Position
    ) -> Iterator[tuple[Node, bool]]:
        """That its form is not negative at each column that fits (True), and at a root times it (False)."""
        algebra = self.algebra
        for word in filter(None, matrix):
            algebra.shapes.make_square(word)
        space = self.cuts.space(matrix, node)
        roots = dict.fromkeys(
            word[0] for word in matrix if len(word) == 2 and word[0] == word[1] and word[0].power == HALF
        )
        has_traces = any(column.is_matrix for column in columns)
        for column in dict.fromkeys([*columns, *[Column((((), ONE),), space, is_matrix=True)] * has_traces]):
            if algebra.shapes.find(column.space) is space:
                own = dict(column.terms)
                for moved in [own, *(algebra.reduced(algebra.times({(root,): ONE}, own)) for root in roots)]:
                    if moved is own or (moved and not column.is_matrix):
                        at_hand = replace(column, terms=tuple(moved.items()))
                        form = self.paired(at_hand, algebra.times(matrix, moved), at)
                        yield rel(form, ">=", 0), moved is own

    def norms_of_products(self) -> Iterator[Node]:
        """The norm of a product of up to three matrices, however it is written, and the norms of those."""
        algebra, shapes = self.algebra, self.algebra.shapes
        norms = (norm for norm in self.norms if label_of(norm.order) in (*OPERATOR, *FROBENIUS))
        values = {norm: algebra.normal(norm.operand) for norm in norms}
        words = {n: max(value, key=len) for n, value in list(values.items())[:_MOST_NORMS] if any(value)}
        for factors in (row for count in (1, 2, 3) for row in permutations(words, count)):
            if all(shapes.columns(words[a]) is shapes.rows(words[b]) for a, b in pairwise(factors)):
                whole = algebra.reduced(reduce(algebra.times, (values[norm] for norm in factors)))
                for norm in words:
                    is_alike = norm not in factors and all(other.order is norm.order for other in factors)
                    if is_alike and values[norm] in (whole, algebra.scaled(-ONE, whole)):
                        self.lowering.assumed[EITHER_NORM] = None
                        yield rel(norm, "<=", product_of(factors))

    def cauchy_schwarz(self, at: Position) -> Iterator[tuple[Node, Node]]:
        """The inner product of two vectors under norms, multiplied out, and the product of the norms."""
        for one, other in combinations(self.columns(at, self.cuts.measured)[:_MOST_NORMS], 2):
            if one.space is other.space:
                left, right = (Norm(self.cuts.vector(dict(c.terms), at), TWO) for c in (one, other))
                yield self.paired(one, dict(other.terms), at), left * right

    def products(self, words: list[Column], at: Position) -> Iterator[Rel]:
        """The inner product of two words does not depend on where their product is cut."""
        shapes = self.algebra.shapes
        for one, other in combinations_with_replacement(words, 2):
            u, v = one.terms[0][0], other.terms[0][0]
            is_plain = not one.is_matrix and all(
                len(w) == 1 for w in self.algebra.reduced({u: ONE}) | self.algebra.reduced({v: ONE})
            )
            if is_plain or one.space is not other.space or one.is_matrix != other.is_matrix:
                continue
            if one.is_matrix and len({shapes.columns(w) if w else one.space for w in (u, v)}) > 1:
                continue
            left, right = (
                self.cuts.entries(w, one.space, at) if one.is_matrix else self.cuts.image(w, at)
                for w in (u, v)
            )
            value = self.paired(one, {v: ONE}, at)
            if value not in (Inner(left, right), Inner(right, left)):
                yield rel(Inner(left, right), "=", value)
