"""A claim's terms as polynomials, with the rules and the signs that its premises give.

A positive semidefinite matrix is the square of its root. A sum that is inverted or rooted becomes a letter,
and a rule writes one of its words by that letter: with V for X^T X + c I, the word X^T X is V - c I.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import MATRIX_POWERS, Sorts
from symbolic.sorts.terms import Over, Restricted, Transpose
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Big,
    Binder,
    Div,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    conjuncts,
    literal,
    product_of,
    rel,
)
from symbolic.theories.linear.reading import (
    IDENTITY,
    holds_matrix,
    is_order,
    may_be_a_matrix,
    outside_binders,
)
from symbolic.theories.linear.words import Algebra, Letter, Polynomial, Word, is_gram, place_of
from symbolic.theories.lowering import Unsupported

HALF = Fraction(1, 2)


def summand_of(node: Node) -> Node | None:
    """The body of a sum that counts each of its terms."""
    match node:
        case Big("Sum", body) | Over("Sum", body) if not isinstance(body, Restricted):
            return body
    return None


def _any_summand(node: Node) -> Node | None:
    """The body of a sum, at an index of which no premise speaks."""
    if isinstance(node, Binder) and summand_of(node):
        return body_at(node, Var(fresh("#i", node.body.free)))
    return None


class Products(Algebra):
    def __init__(self, sorts: Sorts, claim: Sequence[Node], assumed: dict[str, None]) -> None:
        """`claim` is the goal and then the premises. What the notation presupposes is put in `assumed`."""
        super().__init__(sorts)
        self.assumed = assumed
        self.premises = [part for premise in claim[1:] for part in conjuncts(premise)]
        powers = (p for node in claim for p in node.walk() if isinstance(p, Pow) and sorts.of(p) == "matrix")
        self.powers = [p for p in dict.fromkeys(powers) if literal(p.exponent) not in MATRIX_POWERS]
        self.inverted = {canonical(p.base, sorts) for p in self.powers if (literal(p.exponent) or 0) < 0}
        orders = (premise.children for premise in self.premises if is_order(premise))
        self.orders = [pair for pair in orders if all(s is ZERO or sorts.of(s) == "matrix" for s in pair)]
        self.psd: set[Node] = set()
        """What the orders show to be positive semidefinite."""
        self.parts: dict[Word, Node] = {}
        """The words of the sums that became letters, as far as they are positive semidefinite."""
        self._letters: dict[Node, Letter] = {}
        self._expanded: dict[Node, Polynomial] = {}
        self._read_premises()
        for part in (part for node in claim for part in outside_binders(node)):
            if isinstance(part, Add | Mul) and sorts.of(part) == "matrix":
                with suppress(Unsupported):
                    self.expanded(part)  # for its shapes

    def _read_premises(self) -> None:
        for _ in self.orders:
            self.psd |= {canonical(high, self.sorts) for low, high in self.orders if self.is_psd(low)}
            self._letters, self._expanded, self.rules, self.parts = {}, {}, {}, {}
        for power in self.powers:
            self.expanded(power)
        for low, high in self.orders:
            self.assumed["matrices are compared in the Loewner order"] = None
            for word in filter(None, self.minus(self.expanded(high), self.expanded(low))):
                self.shapes.make_square(word)
        for premise in self.premises:
            sorts = {self.sorts.of(side) for side in premise.children if side is not ZERO}
            if isinstance(premise, Rel) and premise.op == "=" and sorts in ({"vector"}, {"matrix"}):
                sides = [self.expanded(side) for side in premise.children]
                self.solve(self.reduced(self.minus(*sides)), [w for s in sides for w in s if len(s) == 1])

    # Signs

    def is_nonnegative(self, number: Node) -> bool:
        """By its shape, and the bounds that premises give its factors."""
        if (value := literal(number)) is not None:
            return value >= 0
        orders = (p for p in self.premises if isinstance(p, Rel) and p.op[0] in "<>")
        pairs = (order.children[:: 1 if order.op[0] == "<" else -1] for order in orders)
        if any(high is number and (bound := literal(low)) is not None and bound >= 0 for low, high in pairs):
            return True
        if isinstance(number, Pow) and self.sorts.of(number.base) == "number":
            return literal(number.exponent) in (2, -2) or self.is_nonnegative(number.base)
        if not isinstance(number, Add | Mul | Div):
            return False
        return all(self.sorts.of(part) == "number" and self.is_nonnegative(part) for part in number.children)

    def is_nonzero(self, number: Node) -> bool:
        """Whether it differs from 0 wherever it has a value."""
        if (value := literal(number)) is not None:
            return value != 0
        if isinstance(number, Neg | Mul | Div):
            factors = number.children[: 1 if isinstance(number, Div) else None]
            return all(self.sorts.of(factor) == "number" and self.is_nonzero(factor) for factor in factors)
        signs = (rel(number, ">", 0), rel(0, "<", number), rel(number, "!=", 0), rel(number, ">=", 1))
        return any(sign in self.premises for sign in signs)

    def is_psd(self, matrix: Node) -> bool:
        if matrix is ZERO or canonical(matrix, self.sorts) in self.psd:
            return True
        terms = self.expanded(matrix).items()
        return all(self.is_nonnegative(number) and self._is_psd_word(word) for word, number in terms)

    def _is_psd_word(self, word: Word) -> bool:
        if is_gram(word):
            return True
        middle = word[len(word) // 2]
        body = _any_summand(middle.base)
        is_congruent = len(word) % 2 == 1 and is_gram(word[: len(word) // 2] + word[len(word) // 2 + 1 :])
        return is_congruent and (middle.power.denominator == 2 or (body is not None and self.is_psd(body)))

    def is_symmetric(self, matrix: Node) -> bool:
        polynomial = self.expanded(matrix)
        return self.transpose(polynomial) == polynomial

    # Terms

    def normal(self, node: Node) -> Polynomial:
        return self.reduced(self.expanded(node))

    def expanded(self, node: Node) -> Polynomial:
        if node not in self._expanded:
            self._expanded[node] = self._expand(node)
        return self._expanded[node]

    def _expand(self, node: Node) -> Polynomial:
        sort = self.sorts.of(node)
        match node:
            case _ if sort == "number":
                return self.collected([((), node)])
            case Add(terms):
                return self.plus(*map(self.expanded, terms))
            case Neg(operand):
                return self.scaled(-ONE, self.expanded(operand))
            case Div(top, bottom):
                return self.scaled(ONE / bottom, self.expanded(top))
            case Mul(factors):
                if any(may_be_a_matrix(factor, self.sorts) for factor in factors[1:]):
                    raise Unsupported("a function of a matrix may be a matrix")
                return reduce(self.times, map(self.expanded, factors))
            case Transpose(operand):
                return self.transpose(self.expanded(operand))
            case Pow(base, exponent) if (power := literal(exponent)) and (found := self.power(base, power)):
                if power.denominator == 2:
                    self.assumed["the root of a matrix is the positive semidefinite one"] = None
                return found
            case _ if self.sorts.role(node).kind == IDENTITY:
                self.assumed[f"{text(node)} is the identity matrix"] = None
                return {(): ONE}
            case Big() | Over() if factors_outside := self._outside(node):
                return reduce(self.times, map(self.expanded, factors_outside))
            case _ if sort == "row":
                return {(Letter(Transpose(node), is_vector=True, is_transposed=True),): ONE}
            case _ if sort == "vector":
                return {(Letter(node, is_vector=True),): ONE}
        letter = self._atom(node)
        return {(letter,) * letter.power.denominator: ONE}

    def _outside(self, total: Big | Over) -> list[Node]:
        """A sum of A x_i, as A and the sum of x_i. Empty if no matrix or vector at either end is so fixed."""
        if not isinstance(body := summand_of(total), Mul):
            return []
        numbers = [factor for factor in body.factors if self.sorts.of(factor) == "number"]
        arrays = [factor for factor in body.factors if self.sorts.of(factor) != "number"]
        places = [k for k, factor in enumerate(arrays) if total.index in factor.free]
        if not places or places[-1] - places[0] + 1 == len(arrays):
            return []
        inner = product_of([*numbers, *arrays[places[0] : places[-1] + 1]])
        if self.sorts.of(inner) not in ("matrix", "vector", "row"):
            return []
        return [
            *arrays[: places[0]],
            total.rebound(inner, total.index, lambda limit: limit),
            *arrays[places[-1] + 1 :],
        ]

    def _atom(self, node: Node) -> Letter:
        kind, body = self.sorts.role(node).kind, _any_summand(node)
        if kind == "psd" or canonical(node, self.sorts) in self.psd:
            return Letter(node, HALF, is_symmetric=True)
        if canonical(node, self.sorts) in self.inverted:
            self.shapes.make_square((Letter(node),))
        is_symmetric = kind == "symmetric" or (body is not None and self.is_symmetric(body))
        return Letter(node, is_symmetric=is_symmetric)

    def power(self, matrix: Node, exponent: Fraction) -> Polynomial | None:
        """None for a root of what is not known to be positive semidefinite."""
        if exponent.denominator == 1 and exponent > 0:
            return reduce(self.times, [self.expanded(matrix)] * int(exponent))
        if exponent.denominator == 2 and not self.is_psd(matrix):
            return None
        if exponent < 0:
            self.assumed[f"{text(matrix)} is invertible"] = None
        if exponent.denominator == 1 and (inverse := self._inverse_of_a_product(matrix)):
            return reduce(self.times, [inverse] * int(-exponent))
        letter = self.named(matrix)
        count = exponent / letter.power
        if count.denominator != 1:
            return None
        return {(letter if count > 0 else letter.inverse,) * abs(int(count)): ONE}

    def root(self, matrix: Node) -> Polynomial | None:
        """The root of a positive semidefinite matrix."""
        if isinstance(matrix, Pow) and literal(matrix.exponent) == -1 and self.is_psd(matrix.base):
            return self.power(matrix.base, -HALF)
        return self.power(matrix, HALF)

    def _inverse_of_a_product(self, matrix: Node) -> Polynomial | None:
        """If the claim inverts each factor too. A single factor of an invertible matrix is invertible."""
        if len(polynomial := self.expanded(matrix)) != 1:
            return None
        ((word, number),) = polynomial.items()
        bases = {canonical(letter.base, self.sorts) for letter in word}
        if any(letter.is_vector for letter in word) or not (len(set(word)) < 2 or bases <= self.inverted):
            return None
        for letter in word:
            self.shapes.make_square((letter,))
        return {tuple(letter.inverse for letter in reversed(word)): ONE if number is ONE else ONE / number}

    def named(self, matrix: Node) -> Letter:
        """The letter that is a square matrix, or its root if it is positive semidefinite."""
        base = canonical(matrix, self.sorts)
        if base not in self._letters:
            power = HALF if self.is_psd(matrix) else Fraction(1)
            letter = Letter(base, power, is_symmetric=power == HALF or self.is_symmetric(matrix))
            self._letters[base], word = letter, (letter,) * power.denominator
            self.shapes.make_square(word)
            if isinstance(matrix, Add):
                parts = (part for part in self.expanded(matrix) if part and self._is_psd_word(part))
                self.parts |= dict.fromkeys(parts, matrix)
            self.solve(self.reduced(self.minus(self.expanded(matrix), {word: ONE})), (), letter)
        return self._letters[base]

    def solve(self, zero: Polynomial, alone: Sequence[Word], kept: Letter | None = None) -> None:
        """Make a rule of a polynomial that is 0: for a letter `alone` on a side, or a longest word."""
        if any(holds_matrix(part, self.sorts) for number in zero.values() for part in number.walk()):
            return
        leads = [
            word
            for word, number in zero.items()
            if word
            and self.is_nonzero(number)
            and not (kept and {kept, kept.inverse, kept.transpose}.intersection(word))
            and all(other == word or place_of(word, other) is None for other in zero)
        ]

        def merit(word: Word) -> tuple[bool, bool, int]:
            bases = {canonical(letter.base, self.sorts) for letter in word}
            is_lone = len(bases) == 1 and len(set(word)) == 1
            return not (is_lone and bases <= self.inverted), is_lone and word in alone, len(word)

        if lead := max(leads, key=merit, default=None):
            rest = {word: number for word, number in zero.items() if word != lead}
            self.add_rule(lead, self.scaled(-ONE / zero[lead], rest))
