"""Products of matrices and vectors as words, and their sums as polynomials whose letters do not commute.

A word keeps its value when a letter cancels against its inverse, or a rule replaces a part by an equal
polynomial. Nothing relies on the normal form being unique.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import Inner, Notation, Transpose
from symbolic.syntax.printer import text
from symbolic.syntax.tree import ZERO, Node, Pow, lift, product_of
from symbolic.theories.lowering import Unsupported

_MOST_TERMS, _MOST_STEPS, _LONGEST = 200, 400, 24


@dataclass(frozen=True)
class Letter:
    """A vector, or a matrix to the power 1, -1, 1/2 or -1/2."""

    base: Node
    power: Fraction = Fraction(1)
    is_vector: bool = False
    is_symmetric: bool = False
    is_transposed: bool = False

    @property
    def node(self) -> Node:
        node = self.base if self.power == 1 else Pow(self.base, lift(self.power))
        return Transpose(node) if self.is_transposed else node

    @property
    def transpose(self) -> Letter:
        return self if self.is_symmetric else replace(self, is_transposed=not self.is_transposed)

    @property
    def inverse(self) -> Letter:
        return replace(self, power=-self.power)


Word = tuple[Letter, ...]
"""The empty word is the identity."""
Polynomial = dict[Word, Node]
"""The coefficient of each word: a term that is a number."""


def transposed(word: Word) -> Word:
    return tuple(letter.transpose for letter in reversed(word))


def spelling(word: Word) -> tuple[str, ...]:
    return tuple(text(letter.node) for letter in word)


def node_of(word: Word) -> Node:
    return product_of([letter.node for letter in word])


def _closed(word: Word) -> Node:
    """The number that a word from a row to a column is."""
    return Inner(word[0].transpose.node, node_of(word[1:]))


def place_of(part: Word, word: Word) -> int | None:
    return next((k for k in range(len(word) - len(part) + 1) if word[k : k + len(part)] == part), None)


def is_gram(word: Word) -> bool:
    """Whether it is u^T u."""
    return len(word) % 2 == 0 and word == transposed(word)


class Shapes:
    """Which spaces must be the same for the products and sums that were met to have a meaning."""

    def __init__(self) -> None:
        self._same: dict[Node, Node] = {}

    def find(self, space: Node) -> Node:
        while space in self._same:
            space = self._same[space]
        return space

    def join(self, spaces: Iterable[Node]) -> None:
        found = list(dict.fromkeys(map(self.find, spaces)))
        self._same.update((other, found[0]) for other in found[1:])

    def rows(self, word: Word) -> Node:
        """The space into which a word maps, or in which it lies if it is a vector."""
        first = word[0]
        is_square = first.is_symmetric or first.power != 1
        side = "columns" if first.is_transposed and not is_square else "rows"
        return self.find(Notation(f"{side} of #1", (first.base,)))

    def columns(self, word: Word) -> Node:
        return self.rows((word[-1].transpose,))

    def make_square(self, word: Word) -> None:
        self.join((self.rows(word), self.columns(word)))


class Algebra:
    def __init__(self, sorts: Sorts) -> None:
        self.sorts, self.shapes = sorts, Shapes()
        self.rules: dict[Word, Polynomial] = {}

    def collected(self, terms: Iterable[tuple[Word, Node]]) -> Polynomial:
        found: Polynomial = {}
        for word, number in terms:
            found[word] = found[word] + number if word in found else number
            if len(found) > _MOST_TERMS or len(word) > _LONGEST:
                raise Unsupported("a product of matrices is too large to multiply out")
        simple = ((word, canonical(number, self.sorts)) for word, number in found.items())
        return {word: number for word, number in simple if number is not ZERO}

    def plus(self, *parts: Polynomial) -> Polynomial:
        words = [word for part in parts for word in part]
        if filled := [word for word in words if word]:
            self.shapes.join(map(self.shapes.rows, filled))
            self.shapes.join(self.shapes.columns(word) for word in filled if not word[-1].is_vector)
            if () in words:
                self.shapes.make_square(filled[0])
        return self.collected(term for part in parts for term in part.items())

    def scaled(self, number: Node, polynomial: Polynomial) -> Polynomial:
        return self.collected((word, number * own) for word, own in polynomial.items())

    def minus(self, left: Polynomial, right: Polynomial) -> Polynomial:
        return self.plus(left, self.scaled(lift(-1), right))

    def transpose(self, polynomial: Polynomial) -> Polynomial:
        return {transposed(word): number for word, number in polynomial.items()}

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        """Where a row meets a column, their product moves into the coefficient."""
        return self.collected(self._joined(u, v, a * b) for u, a in left.items() for v, b in right.items())

    def _joined(self, left: Word, right: Word, number: Node) -> tuple[Word, Node]:
        start = max((k for k, letter in enumerate(left) if letter.is_vector), default=None)
        end = min((k for k, letter in enumerate(right) if letter.is_vector), default=None)
        if left and right and not (left[-1].is_vector and not left[-1].is_transposed):
            self.shapes.join((self.shapes.columns(left), self.shapes.rows(right)))
        if start is None or end is None or not left[start].is_transposed or right[end].is_transposed:
            return left + right, number
        return left[:start] + right[end + 1 :], number * _closed(left[start:] + right[: end + 1])

    def add_rule(self, word: Word, value: Polynomial) -> None:
        self.rules.setdefault(word, value)
        if all(place_of(transposed(word), other) is None for other in value):  # not so in A^T = A
            self.rules.setdefault(transposed(word), self.transpose(value))

    def step(self, word: Word) -> Polynomial | None:
        """The word after one cancellation, one inner product or one rule. None if there is none."""
        for k in range(len(word) - 1):
            if word[k].base is word[k + 1].base and word[k].inverse == word[k + 1]:
                return {word[:k] + word[k + 2 :]: lift(1)}
        for start, end in pairwise(k for k, letter in enumerate(word) if letter.is_vector):
            if word[start].is_transposed and end - start + 1 < len(word):
                return {word[:start] + word[end + 1 :]: _closed(word[start : end + 1])}
        for part, value in self.rules.items():
            if (at := place_of(part, word)) is not None:
                return {word[:at] + new + word[at + len(part) :]: number for new, number in value.items()}
        return None

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        """Where the rules go round in a circle, the latest is dropped."""
        left, done = list(polynomial.items()), list[tuple[Word, Node]]()
        for _ in range(_MOST_STEPS):
            if not left:
                return self.collected(reversed(done))
            word, number = left.pop()
            if (value := self.step(word)) is None:
                done.append((word, number))
            else:
                left += [(new, number * own) for new, own in value.items()]
        if not self.rules:
            return polynomial
        self.rules.popitem()
        return self.reduced(polynomial)
