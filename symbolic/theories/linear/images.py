"""Each word is an unknown vector: with R the root of V, x^T V y is the inner product of R x and R y.

In a model, give each such vector the value of its word, and for a matrix its entries in a row. Zeros pad
them all to one dimension. Each term then keeps its value, and each law below is a theorem about words whose
shapes fit, so a proof carries back. A point need not come from matrices, so none of this is exact.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import SHAPES
from symbolic.sorts.terms import TWO, Inner, Norm, Notation, Sealed, Trace, Transpose
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ONE, ZERO, Binder, Mul, Node, Pow, Rel, lift, product_of, rel, sum_of
from symbolic.theories.linear.expansion import Expansion, summand_of
from symbolic.theories.linear.reading import (
    extreme_of,
    holds_matrix,
    is_frobenius,
    is_order,
    needs_words,
    weight_of,
)
from symbolic.theories.linear.words import Polynomial, Word, is_square, node_of, spelling, transposed
from symbolic.theories.lowering import NO_GIVEN, TOP, Lowering, Position, Theory
from symbolic.theories.spaces import OPERATOR, label_of

_PRODUCT, _ENTRIES, _EIGENVECTOR = "[#1]", "entries of #1", "eigenvector of #1"
_MOST_IMAGES = 12


@dataclass(frozen=True)
class _Column:
    """A vector or a matrix that the claim holds, and the space of its rows."""

    terms: tuple[tuple[Word, Node], ...]
    space: Node
    is_matrix: bool


def _combination(terms: Iterator[tuple[Node, Node]]) -> Node:
    return sum_of([term if number is ONE else number * term for number, term in terms])


class Images(Theory):
    """It comes before `Vectors` and `Spaces`, and takes nothing unless the claim `needs_words`."""

    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.images: dict[Position, dict[_Column, None]] = {}
        """The words that have become vectors."""
        self.sums: dict[Position, dict[_Column, None]] = {}
        """The vectors of several terms whose norms or inner products are taken."""
        self._linked: set[tuple[Node, Position]] = set()

    @cached_property
    def is_active(self) -> bool:
        return needs_words(self.lowering.claim, self.sorts)

    @cached_property
    def algebra(self) -> Expansion:
        return Expansion(self.sorts, self.lowering.claim, self.lowering.assumed)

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
        if not self.sorts.lenient or not self.is_active:
            return None
        if isinstance(node, Notation) and node.template in (_PRODUCT, _ENTRIES, _EIGENVECTOR) and at.entry:
            return self.lowering.unknown(node, at)
        meaning = self.entry(node, at) if at.entry else self.meaning(node, at)
        if meaning is None or meaning is node:
            return None
        self.lowering.gaps[node] = None
        return self.lowering.lower(meaning, at)

    # Terms

    def entry(self, node: Node, at: Position) -> Node | None:
        """A vector or a matrix, as a combination of words."""
        sort = self.sorts.of(node)
        if sum(SHAPES.get(sort, ())) != len(at.entry) or not holds_matrix(node, self.sorts) or sort == "row":
            return None
        polynomial = self.algebra.normal(node)
        if sort == "vector":
            return self.vector(polynomial, at.at())
        if summand_of(node):
            return None
        space = self.space(self.algebra.expanded(node), node)
        return _combination((number, self.matrix(word, space)) for word, number in polynomial.items())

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
            case Norm(operand) if weight := weight_of(node, self.sorts):
                self.link(node, operand, weight, at)
            case Notation(_, (left, right, _)) if (weight := weight_of(node, self.sorts)) and (
                algebra.is_symmetric(weight)
            ):
                return self.weighted(left, weight, right, at)
            case Inner(left, right) if sort(left) == sort(right) == "matrix":
                self.lowering.assumed["the inner product of matrices is that of their entries"] = None
                return Trace(Transpose(left) * right)
            case Inner(left, right) if sort(left) == sort(right) == "vector":
                return self.form(left, right, at) if self.any_matrix(left, right) else None
            case Trace(operand) if sort(operand) == "matrix":
                polynomial = algebra.expanded(operand)
                return self.trace(polynomial, self.space(polynomial, operand), at)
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
                numbers.append(self.form(row, product_of(run[1:]), at))
                run = []
        return product_of(numbers)

    def weighted(self, left: Node, weight: Node, right: Node, at: Position) -> Node:
        self.note_weight(weight)
        self.keep_sum(self.algebra.normal(right), at)
        return self.form(left, weight * right, at)

    def note_weight(self, weight: Node) -> None:
        self.lowering.assumed[f"the subscript {text(weight)} stands for the form of that matrix"] = None

    def link(self, norm: Node, operand: Node, weight: Node, at: Position) -> None:
        """Of a weight with no known root. `Spaces` takes the norm."""
        if (norm, at) not in self._linked:
            self._linked.add((norm, at))
            form = self.lowering.lower(self.weighted(operand, weight, operand, at), at)
            self.lowering.law(rel(self.lowering.lower(norm, at) ** 2, "=", form), at)

    def square(self, norm: Norm, at: Position) -> Node | None:
        """It is multiplied out, unless the norm itself occurs too."""
        operand, weight = norm.operand, weight_of(norm, self.sorts)
        if norm in self.rooted or (weight and not self.algebra.is_psd(weight)):
            if weight and not self.algebra.is_psd(weight):
                self.link(norm, operand, weight, at)
            column = self.under(norm, at)
            return column and Norm(column, TWO) ** 2
        if weight:
            return self.weighted(operand, weight, operand, at)
        if is_frobenius(norm, self.sorts):
            return Trace(Transpose(operand) * operand)
        is_plain = norm.order is TWO and self.sorts.of(operand) == "vector"
        return self.form(operand, operand, at) if is_plain and self.any_matrix(operand) else None

    def under(self, norm: Norm, at: Position) -> Node | None:
        """The combination of words whose Euclidean norm it is."""
        algebra, operand = self.algebra, norm.operand
        if is_frobenius(norm, self.sorts):
            space = self.space(algebra.expanded(operand), operand)
            return self.column(algebra.normal(operand), space, at)
        if (weight := weight_of(norm, self.sorts)) and algebra.is_psd(weight):
            if root := algebra.root(weight):
                self.note_weight(weight)
                self.keep_sum(algebra.normal(operand), at)
                return self.vector(algebra.reduced(algebra.times(root, algebra.expanded(operand))), at)
        if norm.order is TWO and self.sorts.of(operand) == "vector":
            polynomial = algebra.normal(operand) if self.any_matrix(operand) else None
            return None if polynomial is None else self.vector(polynomial, at)
        return None

    # Words as vectors

    def space(self, polynomial: Polynomial, matrix: Node) -> Node:
        """That of the rows. Identities of two sizes are told apart by it."""
        rows = (self.algebra.shapes.rows(word) for word in polynomial if word)
        return next(rows, Notation("rows of #1", (matrix,)))

    def matrix(self, word: Word, space: Node) -> Node:
        if len(word) == 1 and word[0].power == 1 and summand_of(word[0].base):
            return word[0].base if not word[0].is_transposed else word[0].node
        return Notation(_PRODUCT, (node_of(word) if word else space,), "matrix")

    def keep_sum(self, vector: Polynomial, at: Position) -> None:
        if vector:
            column = _Column(tuple(vector.items()), self.space(vector, ZERO), is_matrix=False)
            self.sums.setdefault(at, {})[column] = None

    def vector(self, polynomial: Polynomial, at: Position) -> Node:
        self.keep_sum(polynomial, at)
        if not polynomial:
            return 0 * Notation(_PRODUCT, (ZERO,), "vector")
        return _combination((number, self.image(word, at)) for word, number in polynomial.items())

    def image(self, word: Word, at: Position) -> Node:
        """Of matrices and then a vector."""
        column = _Column(((word, ONE),), self.algebra.shapes.rows(word), is_matrix=False)
        self.images.setdefault(at, {})[column] = None
        if len(word) == 1:
            return word[0].node
        return self.termwise(word, product_of) or Notation(_PRODUCT, (node_of(word),), "vector")

    def column(self, polynomial: Polynomial, space: Node, at: Position) -> Node:
        """The entries of a matrix, as a vector."""
        if not polynomial:
            return self.vector(polynomial, at)
        return _combination((number, self.entries(word, space, at)) for word, number in polynomial.items())

    def entries(self, word: Word, space: Node, at: Position) -> Node:
        space = self.algebra.shapes.rows(word) if word else self.algebra.shapes.find(space)
        self.images.setdefault(at, {})[_Column(((word, ONE),), space, is_matrix=True)] = None
        inside = self.termwise(word, lambda factors: Notation(_ENTRIES, (product_of(factors),), "vector"))
        return inside or Notation(_ENTRIES, (node_of(word) if word else space,), "vector")

    def termwise(self, word: Word, outer: Callable[[Sequence[Node]], Node]) -> Node | None:
        """If a letter is a sum, the sum of `outer` of the word with each term in its place."""
        for k, letter in enumerate(word):
            body, total = summand_of(letter.base), letter.base
            others = [other.node for other in word[:k] + word[k + 1 :]]
            if body and letter.power == 1 and isinstance(total, Binder):
                if all(total.index not in other.free for other in others):
                    others.insert(k, Transpose(body) if letter.is_transposed else body)
                    return total.rebound(outer(others), total.index, lambda limit: limit)
        return None

    def form(self, left: Node, right: Node, at: Position) -> Node:
        algebra = self.algebra
        for side in (left, right):
            self.keep_sum(algebra.normal(side), at)
        return self.inner(algebra.expanded(left), algebra.expanded(right), at)

    def inner(self, left: Polynomial, right: Polynomial, at: Position) -> Node:
        """Each word of left^T right is cut in its middle."""
        algebra = self.algebra
        algebra.shapes.join(map(algebra.shapes.rows, (*left, *right)))
        words = algebra.collected((transposed(u) + v, a * b) for u, a in left.items() for v, b in right.items())
        terms = algebra.reduced(words).items()
        merged = algebra.collected((min(w, transposed(w), key=spelling), number) for w, number in terms)
        return _combination((number, self.cut(word, at)) for word, number in merged.items())

    def cut(self, word: Word, at: Position) -> Node:
        half = len(word) // 2
        inside = self.termwise(word, product_of) if word[2:] else None
        return inside or Inner(self.image(transposed(word[:half]), at), self.image(word[half:], at))

    def trace(self, polynomial: Polynomial, space: Node, at: Position, depth: int = 4) -> Node:
        terms = self.algebra.reduced(polynomial).items()
        return _combination((number, self.turned(word, space, at, depth)) for word, number in terms)

    def turned(self, word: Word, space: Node, at: Position, depth: int) -> Node:
        """The trace of a word, which is that of each of its rotations and of their transposes."""
        algebra = self.algebra
        if not word:
            return Inner(*[self.entries(word, space, at)] * 2)
        algebra.shapes.make_square(word)
        turns = [word[k:] + word[:k] for k in range(len(word))]
        if closed := [turn for turn in turns if turn[0].is_vector and turn[0].is_transposed]:
            return self.inner({transposed(closed[0][:1]): ONE}, {closed[0][1:]: ONE}, at)
        for turn in turns if depth else ():
            if algebra.step(turn) is not None:
                return self.trace({turn: ONE}, algebra.shapes.rows(turn), at, depth - 1)
        if inside := self.termwise(word, lambda factors: Trace(product_of(factors))):
            return inside
        best = min((*turns, *map(transposed, turns)), key=lambda turn: (not is_square(turn), spelling(turn)))
        left, right = transposed(best[: len(best) // 2]), best[len(best) // 2 :]
        space = algebra.shapes.rows(right)
        return Inner(self.entries(left, space, at), self.entries(right, space, at))

    # Laws

    def finish(self) -> None:
        if not self.sorts.lenient or not self.is_active:
            return
        signed = [*self.orders(), *self.eigenvalues(), *self.operator_norms()]
        self.meet_vectors()
        for at in list(self.images):
            columns = self.columns(at, self.images, self.sums)
            for matrix, where, node in signed:
                for law in list(self.signs(matrix, node, columns, at)) if where in (at, TOP) else ():
                    self.add(law, at)
            for law in list(self.products(at)):
                self.add(law, at)

    def add(self, law: Node, at: Position) -> None:
        self.lowering.law(self.lowering.lower(law, at), at)

    def meet_vectors(self) -> None:
        """Those of the plain inner products and norms, which `Vectors` took."""
        for node in self.lowering.claim:
            for part in _outside_binders(node):
                is_plain = isinstance(part, Inner | Transpose) or (isinstance(part, Norm) and part.order is TWO)
                for side in part.children if is_plain else ():
                    if self.sorts.of(side) == "vector" and not self.any_matrix(side):
                        self.vector(self.algebra.expanded(side), TOP)

    def orders(self) -> Iterator[tuple[Polynomial, Position, Node]]:
        """Matrices whose forms are not negative, each with where it stands and a term of its shape."""
        for low, high in self.algebra.orders:
            self.lowering.assumed["matrices are compared by their quadratic forms"] = None
            yield self.algebra.minus(self.algebra.expanded(high), self.algebra.expanded(low)), TOP, high

    def eigenvalues(self) -> Iterator[tuple[Polynomial, Position, Node]]:
        """An extreme eigenvalue of a symmetric matrix bounds its form, and a unit vector attains it."""
        algebra = self.algebra
        for term, at in list(self.lowering.met):
            sign, matrix = extreme_of(term, self.sorts), term.children[-1:]
            if sign and not at.entry and algebra.is_symmetric(matrix[0]):
                self.lowering.assumed[f"{text(term)} is an extreme eigenvalue"] = None
                unit = Notation(_EIGENVECTOR, (term,), "vector")
                self.add(rel(Norm(unit, TWO) ** 2, "=", 1), at)
                self.add(rel(self.form(unit, matrix[0] * unit, at), "=", term), at)
                if algebra.is_psd(matrix[0]):
                    is_regular = canonical(matrix[0], self.sorts) in algebra.inverted
                    self.add(rel(term, ">" if is_regular else ">=", 0), at)
                gap = algebra.minus({(): term}, algebra.expanded(matrix[0]))
                yield algebra.scaled(lift(sign), gap), at, matrix[0]

    def operator_norms(self) -> Iterator[tuple[Polynomial, Position, Node]]:
        """The norm of a symmetric matrix bounds its form from both sides."""
        algebra = self.algebra
        for norm in dict.fromkeys(part for node in self.lowering.claim for part in _outside_binders(node)):
            if isinstance(norm, Norm) and self.sorts.of(norm.operand) == "matrix":
                if label_of(norm.order) in OPERATOR and algebra.is_symmetric(norm.operand):
                    own = algebra.expanded(norm.operand)
                    yield algebra.minus({(): norm}, own), TOP, norm.operand
                    if not algebra.is_psd(norm.operand):
                        yield algebra.plus({(): norm}, own), TOP, norm.operand

    def columns(self, at: Position, *tables: dict[Position, dict[_Column, None]]) -> list[_Column]:
        find = self.algebra.shapes.find
        found = (replace(c, space=find(c.space)) for table in tables for c in table.get(at, ()))
        return list(dict.fromkeys(found))[: _MOST_IMAGES * len(tables)]

    def paired(self, one: _Column, other: Polynomial, at: Position) -> Node:
        """The inner product with a polynomial of the same shape."""
        algebra, own = self.algebra, dict(one.terms)
        if not one.is_matrix:
            return self.inner(own, other, at)
        word = one.terms[0][0]
        space = algebra.shapes.columns(word) if word else one.space
        return self.trace(algebra.times(algebra.transpose(own), other), space, at)

    def signs(self, matrix: Polynomial, node: Node, columns: list[_Column], at: Position) -> Iterator[Node]:
        """That its form is not negative at each vector of its size, and likewise for traces."""
        algebra = self.algebra
        for word in filter(None, matrix):
            algebra.shapes.make_square(word)
        space = self.space(matrix, node)
        for column in columns:
            if algebra.shapes.find(column.space) is space:
                yield rel(self.paired(column, algebra.times(matrix, dict(column.terms)), at), ">=", 0)

    def products(self, at: Position) -> Iterator[Node]:
        """The inner product of two words does not depend on where their product is cut."""
        shapes = self.algebra.shapes
        for one, other in combinations_with_replacement(self.columns(at, self.images), 2):
            u, v = one.terms[0][0], other.terms[0][0]
            if one.space is not other.space or one.is_matrix != other.is_matrix:
                continue
            if one.is_matrix and len({shapes.columns(w) if w else one.space for w in (u, v)}) > 1:
                continue
            left, right = (self.entries(w, one.space, at) if one.is_matrix else self.image(w, at) for w in (u, v))
            value = self.paired(one, {v: ONE}, at)
            if value not in (Inner(left, right), Inner(right, left)):
                yield rel(Inner(left, right), "=", value)


def _outside_binders(node: Node) -> Iterator[Node]:
    yield node
    if not isinstance(node, Binder | Sealed):
        for child in node.children:
            yield from _outside_binders(child)
