"""Which random terms determine which: X - Y and Y determine X, and X determines f(X).

A term is a linear combination of leaves, which are the terms that are not sums. Some terms determine every
combination of themselves, and every leaf whose operands they determine. In a paper the values may lie in any
abelian group, so only integer combinations count there, and any symbol may be random.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import TypeGuard

from flint import fmpz_mat

from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import Apply, Indicator, Inner, Nodes, Norm
from symbolic.syntax.tree import Add, Call, Div, Indexed, Mul, Neg, Node, Pow, Rel, Var, literal

Combination = dict[Node, Fraction]
Vector = tuple[int, ...]


class Determination:
    """Among some terms. A set of them is an integer, with one bit for each."""

    def __init__(self, terms: Sequence[Node], sorts: Sorts, families: set[str], premises: Nodes) -> None:
        self.terms, self.sorts, self.families = terms, sorts, families
        self.operands: dict[Node, list[Combination]] = {}
        """For each leaf, what it is built from. Nothing, if it is a function of nothing that is known."""
        combinations = [self.combination(term) for term in terms]
        self.zeros = tuple(self.vector(self.combination(p.left - p.right)) for p in premises if self.ties(p))
        """The combinations that a premise says are constant, so that anything determines them."""
        is_plain = combinations == [{term: 1} for term in terms] and not any(self.operands.values())
        self.is_free = is_plain and not self.zeros
        self.vectors = [self.vector(combination) for combination in combinations]
        self.rules = [
            (self.vector({leaf: Fraction(1)}), [*map(self.vector, operands)])
            for leaf, operands in self.operands.items()
            if operands
        ]
        """Each leaf with its operands, which come before it."""
        self._closures: dict[int, int] = {}

    def ties(self, premise: Node) -> TypeGuard[Rel]:
        """Whether it is a paper's equation between sums of the leaves. A shorter one may name an event."""
        sides = [side.terms if isinstance(side, Add) else (side,) for side in premise.children]
        leaves = {term.operand if isinstance(term, Neg) else term for side in sides for term in side}
        is_equation = self.sorts.lenient and isinstance(premise, Rel) and premise.op == "="
        return is_equation and len(leaves) > 2 and leaves <= self.operands.keys()

    def combination(self, node: Node) -> Combination:
        """Without its constant part."""
        lenient = self.sorts.lenient
        may_be_random = node.free or not node.is_scalar if lenient else self.sorts.is_random(node)
        if not may_be_random and node.free.isdisjoint(self.families):
            return {}
        scaled: list[tuple[Fraction, Node]] = []
        match node:
            case Add(terms):
                scaled = [(Fraction(1), term) for term in terms]
            case Neg(operand):
                scaled = [(Fraction(-1), operand)]
            case Mul((first, second)) if (c := literal(first)) and (c.denominator == 1 or not lenient):
                scaled = [(c, second)]
            case Div(top, bottom) if (c := literal(bottom)) and not lenient:
                scaled = [(1 / c, top)]
            case _:
                self.operands[node] = [self.combination(operand) for operand in self.built_from(node)]
                return {node: Fraction(1)}
        total: Combination = {}
        for factor, term in scaled:
            for leaf, coefficient in self.combination(term).items():
                total[leaf] = total.get(leaf, Fraction(0)) + factor * coefficient
        return total

    def built_from(self, node: Node) -> Nodes:
        """The terms of which it is certainly a function. A superscript in a paper may be a mere label."""
        match node:
            case Apply(function, args) if self.is_deterministic(function, args):
                return *args, *(index for index in function.children if not self.sorts.is_integer(index))
            case Pow(base) if self.sorts.lenient or (isinstance(base, Var) and base.name in self.families):
                return ()
            case Mul() | Div() | Pow() | Call() | Norm() | Inner() | Indicator() | Rel():
                return node.children
        return ()

    def is_deterministic(self, function: Node, args: Nodes) -> bool:
        """In a paper, A(S) may be the output of a randomised algorithm, and x(1) a value of a process."""
        role = self.sorts.role(function)
        if role.random or function in self.terms or not isinstance(function, Var | Indexed):
            return False
        return not self.sorts.lenient or (function.name.islower() and any(map(self.combination, args)))

    def vector(self, combination: Combination) -> Vector:
        """Its coefficients, or outside a paper a multiple of them."""
        scale = lcm(*(c.denominator for c in combination.values()))
        return tuple(int(scale * combination.get(leaf, 0)) for leaf in self.operands)

    def spans(self, basis: Sequence[Vector], vector: Vector) -> bool:
        """By elimination: over the integers in a paper, and else over the rationals."""
        for row in basis:
            pivot, entry = next((a, b) for a, b in zip(row, vector, strict=True) if a)
            if self.sorts.lenient and entry % pivot:
                return False
            keep, take = (1, entry // pivot) if self.sorts.lenient else (pivot, entry)
            if take:
                vector = tuple(keep * b - take * a for a, b in zip(row, vector, strict=True))
        return not any(vector)

    def basis(self, subset: int) -> tuple[Vector, ...]:
        return _hermite(tuple(vector for k, vector in enumerate(self.vectors) if subset >> k & 1))

    def closure(self, subset: int) -> int:
        """All the terms that these determine. The two sets have one entropy."""
        if not self.is_free and subset not in self._closures:
            known = _hermite((*self.basis(subset), *self.zeros))
            for leaf, operands in self.rules:
                if all(self.spans(known, operand) for operand in operands):
                    known = _hermite((*known, leaf))
            inside = (
                k for k, vector in enumerate(self.vectors) if subset >> k & 1 or self.spans(known, vector)
            )
            self._closures[subset] = sum(1 << k for k in inside)
        return self._closures.get(subset, subset)

    def lattice(self, subset: int) -> object:
        """The same for sets that differ by a linear map of determinant 1 or -1, such as X + Y, Y and X, Y.

        Such sets have one differential entropy.
        """
        basis = self.basis(subset) if self.sorts.lenient else ()
        return basis if basis and len(basis) == subset.bit_count() else subset


@lru_cache(maxsize=1 << 12)
def _hermite(vectors: tuple[Vector, ...]) -> tuple[Vector, ...]:
    """The one basis in echelon form of their integer combinations."""
    rows = fmpz_mat(list(vectors)).hnf().tolist() if any(map(any, vectors)) else []
    return tuple(tuple(map(int, row)) for row in rows if any(row))
