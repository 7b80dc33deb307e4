"""Which random terms determine which: X - Y and Y determine X, and X determines f(X).

A term is a linear combination of leaves, which are the terms that are not sums. Some terms determine every
combination of themselves, and every leaf whose operands they determine. In a paper the values may lie in any
abelian group, so only integer combinations count there, and any symbol may be random.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from flint import fmpz_mat

from symbolic.sorts.inference import Sorts
from symbolic.sorts.terms import Apply, Indicator, Inner, Nodes, Norm
from symbolic.syntax.tree import Add, Call, Div, Mul, Neg, Node, Pow, Rel, Var, literal

Combination = dict[Node, Fraction]


class Determination:
    """Among some terms. A set of them is an integer, with one bit for each."""

    def __init__(self, terms: Sequence[Node], sorts: Sorts, families: set[str]) -> None:
        self.terms, self.sorts, self.families = terms, sorts, families
        self.operands: dict[Node, list[Combination]] = {}
        """For each leaf, what it is built from. Nothing, if it is a function of nothing that is known."""
        self.combinations = [self.combination(term) for term in terms]
        self.is_free = self.combinations == [{term: 1} for term in terms] and not any(self.operands.values())
        self._closures: dict[int, int] = {}

    def combination(self, node: Node) -> Combination:
        """Without its constant part."""
        lenient = self.sorts.lenient
        if not node.free or not (lenient or self.sorts.is_random(node) or node.free & self.families):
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
            case Apply(function, args) if not self.sorts.role(function).random and function not in self.terms:
                return *args, *(index for index in function.children if not self.sorts.is_integer(index))
            case Pow(base) if self.sorts.lenient or (isinstance(base, Var) and base.name in self.families):
                return ()
            case Mul() | Div() | Pow() | Call() | Norm() | Inner() | Indicator() | Rel():
                return node.children
        return ()

    def basis(self, combinations: Sequence[Combination]) -> Any:
        """A normal form of all that they span: over the integers in a paper, and else over the rationals."""
        rows = []
        for combination in combinations:
            scale = lcm(*(c.denominator for c in combination.values()))
            rows.append([int(scale * combination.get(leaf, 0)) for leaf in self.operands])
        if not rows or not self.operands:
            return ()
        if self.sorts.lenient:
            return tuple(tuple(row) for row in fmpz_mat(rows).hnf().tolist() if any(row))
        reduced, scale, rank = fmpz_mat(rows).rref()
        return tuple(tuple(Fraction(int(c), int(scale)) for c in row) for row in reduced.tolist()[:rank])

    def chosen(self, subset: int) -> list[Combination]:
        return [combination for k, combination in enumerate(self.combinations) if subset >> k & 1]

    def closure(self, subset: int) -> int:
        """All the terms that these determine. The two sets have one entropy."""
        if not self.is_free and subset not in self._closures:
            known = self.chosen(subset)
            for leaf, operands in self.operands.items():  # operands come first
                if operands and self.basis([*known, *operands]) == self.basis(known):
                    known.append({leaf: Fraction(1)})
            span = self.basis(known)
            inside = (k for k, term in enumerate(self.combinations) if self.basis([*known, term]) == span)
            self._closures[subset] = sum(1 << k for k in inside)
        return self._closures.get(subset, subset)

    def lattice(self, subset: int) -> object:
        """The same for sets that differ by a linear map of determinant 1 or -1, such as X + Y, Y and X, Y.

        Such sets have one differential entropy.
        """
        span = self.basis(self.chosen(subset)) if subset and not self.is_free else ()
        return span if span and len(span) == subset.bit_count() else subset
