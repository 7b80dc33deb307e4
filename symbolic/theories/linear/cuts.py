"""Words as unknown vectors. A word from a row to a column, or under a trace, is cut into an inner product.

The vector of a matrix lists its entries, so trace(A^T B) is the inner product of those of A and B.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from symbolic.sorts.terms import Inner, Notation, Trace, Transpose
from symbolic.syntax.tree import ONE, ZERO, Binder, Node, product_of, sum_of
from symbolic.theories.linear.expansion import Products, summand_of
from symbolic.theories.linear.words import Polynomial, Word, is_gram, node_of, spelling, transposed
from symbolic.theories.lowering import Position

PRODUCT, ENTRIES, EIGENVECTOR = "[#1]", "entries of #1", "eigenvector of #1"


@dataclass(frozen=True)
class Column:
    """A vector or a matrix that the claim holds, and the space of its rows."""

    terms: tuple[tuple[Word, Node], ...]
    space: Node
    is_matrix: bool


Columns = dict[Position, dict[Column, None]]


def combination(terms: Iterator[tuple[Node, Node]]) -> Node:
    return sum_of([term if number is ONE else number * term for number, term in terms])


class Cuts:
    def __init__(self, algebra: Products) -> None:
        self.algebra = algebra
        self.images: Columns = {}
        """The words that have become vectors."""
        self.sums: Columns = {}
        """The vectors whose norms or inner products are taken, as they are written."""
        self.measured: Columns = {}
        """Those under a norm that is not squared."""
        self.made: set[Node] = set()
        """The inner products of words that have been written."""

    def space(self, polynomial: Polynomial, matrix: Node) -> Node:
        """The space of its rows. Identities of two sizes are told apart by it."""
        rows = (self.algebra.shapes.rows(word) for word in polynomial if word)
        return next(rows, Notation("rows of #1", (matrix,)))

    def keep_sum(self, vector: Polynomial, at: Position) -> None:
        self._keep(self.sums, vector, at)

    def _keep(self, table: Columns, vector: Polynomial, at: Position) -> None:
        if vector:
            column = Column(tuple(vector.items()), self.space(vector, ZERO), is_matrix=False)
            table.setdefault(at, {})[column] = None

    def vector(self, polynomial: Polynomial, at: Position) -> Node:
        self.keep_sum(polynomial, at)
        if not polynomial:
            return 0 * Notation(PRODUCT, (ZERO,), "vector")
        return combination((number, self.image(word, at)) for word, number in polynomial.items())

    def image(self, word: Word, at: Position) -> Node:
        """The vector for a word of matrices that ends in a vector."""
        column = Column(((word, ONE),), self.algebra.shapes.rows(word), is_matrix=False)
        self.images.setdefault(at, {})[column] = None
        if len(word) == 1:
            return word[0].node
        return self.termwise(word, product_of) or Notation(PRODUCT, (node_of(word),), "vector")

    def column(self, polynomial: Polynomial, space: Node, at: Position) -> Node:
        """The entries of a matrix, as a vector."""
        if not polynomial:
            return self.vector(polynomial, at)
        return combination((number, self.entries(word, space, at)) for word, number in polynomial.items())

    def entries(self, word: Word, space: Node, at: Position) -> Node:
        space = self.algebra.shapes.rows(word) if word else self.algebra.shapes.find(space)
        self.images.setdefault(at, {})[Column(((word, ONE),), space, is_matrix=True)] = None
        inside = self.termwise(word, lambda factors: Notation(ENTRIES, (product_of(factors),), "vector"))
        return inside or Notation(ENTRIES, (node_of(word) if word else space,), "vector")

    def termwise(self, word: Word, outer: Callable[[Sequence[Node]], Node]) -> Node | None:
        """If a letter is a sum, the sum of `outer` of the word with each term in its place."""
        for k, letter in enumerate(word):
            body, total = summand_of(letter.base), letter.base
            others = [other.node for other in word[:k] + word[k + 1 :]]
            if (
                body
                and letter.power == 1
                and isinstance(total, Binder)
                and all(total.index not in other.free for other in others)
            ):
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
        words = algebra.collected(
            (transposed(u) + v, a * b) for u, a in left.items() for v, b in right.items()
        )
        terms = algebra.reduced(words).items()
        merged = algebra.collected((min(w, transposed(w), key=spelling), number) for w, number in terms)
        return combination((number, self.cut(word, at)) for word, number in merged.items())

    def cut(self, word: Word, at: Position) -> Node:
        half = len(word) // 2
        inside = self.termwise(word, product_of) if word[2:] else None
        return self.written(
            inside or Inner(self.image(transposed(word[:half]), at), self.image(word[half:], at))
        )

    def trace(self, polynomial: Polynomial, space: Node, at: Position, depth: int = 4) -> Node:
        terms = self.algebra.reduced(polynomial).items()
        return combination((number, self.turned(word, space, at, depth)) for word, number in terms)

    def turned(self, word: Word, space: Node, at: Position, depth: int) -> Node:
        """The trace of a word, which is that of each of its rotations and of their transposes."""
        algebra = self.algebra
        if not word:
            return self.written(Inner(*[self.entries(word, space, at)] * 2))
        algebra.shapes.make_square(word)
        turns = [word[k:] + word[:k] for k in range(len(word))]
        if closed := [turn for turn in turns if turn[0].is_vector and turn[0].is_transposed]:
            return self.inner({transposed(closed[0][:1]): ONE}, {closed[0][1:]: ONE}, at)
        for turn in turns if depth else ():
            if algebra.step(turn) is not None:
                return self.trace({turn: ONE}, algebra.shapes.rows(turn), at, depth - 1)
        if inside := self.termwise(word, lambda factors: Trace(product_of(factors))):
            return self.written(inside)
        best = min((*turns, *map(transposed, turns)), key=lambda turn: (not is_gram(turn), spelling(turn)))
        left, right = transposed(best[: len(best) // 2]), best[len(best) // 2 :]
        space = algebra.shapes.rows(right)
        return self.written(Inner(self.entries(left, space, at), self.entries(right, space, at)))

    def written(self, cut: Node) -> Node:
        self.made.add(cut)
        return cut

    def measure(self, polynomial: Polynomial, at: Position) -> Node:
        """A vector under a norm. The laws must reach the inner products of its words."""
        vector = self.vector(polynomial, at)
        self.inner(polynomial, polynomial, at)
        self._keep(self.measured, polynomial, at)
        return vector
