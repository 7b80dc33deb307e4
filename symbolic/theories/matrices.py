"""The laws of matrix norms: where norm(A) and norm(A*x) occur, norm(A*x) <= norm(A)*norm(x).

`Spaces` makes each norm of a matrix a seminorm. This theory adds, for the products that occur, inequalities
that hold of the operator norm and of the Frobenius norm alike, since a paper may write either as |A|. In a
claim of its own norm(A) is the operator norm, and the refuter takes its closed form in up to two dimensions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from symbolic.sorts.inference import MATRIX_POWERS
from symbolic.sorts.terms import TWO, Inner, Norm, Trace, Transpose
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    call,
    literal,
    product_of,
    rel,
)
from symbolic.theories.lowering import TOP, Lowering, Position, Theory
from symbolic.theories.spaces import FROBENIUS, OPERATOR, label_of
from symbolic.theories.vectors import DIMENSION

EITHER_NORM = "the norm of a matrix is its operator or Frobenius norm"


def _scaled(numbers: Sequence[Node], size: Node) -> Node:
    return product_of([*(call("abs", number) for number in numbers), size])


class Matrices(Theory):
    """It comes before `Vectors` and `Spaces`, to see the terms that they take."""

    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.seen: set[tuple[Node, Position]] = set()
        self.is_exact = lowering.refuting and not lowering.setting.lenient

    @cached_property
    def norms(self) -> list[Norm]:
        """The claim's own norms of matrices, of the kinds that have these laws."""
        parts = dict.fromkeys(part for node in self.lowering.claim for part in node.walk())
        norms = (part for part in parts if isinstance(part, Norm) and self.is_matrix(part.operand))
        return [norm for norm in norms if label_of(norm.order) in (*OPERATOR, *FROBENIUS)]

    def part(self, node: Node, at: Position) -> Node | None:
        lowering, term = self.lowering, node.base if isinstance(node, Pow) else node
        if at.entry or not isinstance(term, Norm | Inner | Mul | Trace) or (term, at) in self.seen:
            return None
        if self.is_exact:
            is_norm = isinstance(node, Norm) and self.is_matrix(node.operand)
            return self.in_closed_form(node.children[0], at) if is_norm else None
        self.seen.add((term, at))
        for law in self.laws(term):
            lowering.law(lowering.lower(law, at), at)
            if lowering.setting.lenient and any(norm.order is TWO for norm in self.norms):
                lowering.assumed[EITHER_NORM] = None
        return None

    def finish(self) -> None:
        """What a premise says to be equal has equal norms."""
        lowering = self.lowering
        for premise, formula in zip(lowering.premises, lowering.claim[1:], strict=True):
            is_kept = not self.is_exact and formula not in lowering.gaps
            if is_kept and self.norms and isinstance(formula, Rel) and formula.op == "=":
                for order in self.orders(formula) if all(map(self.is_matrix, formula.children)) else ():
                    same = Rel("=", Norm(formula.left, order), Norm(formula.right, order))
                    lowering.given(lowering.whole(same), TOP, premise)

    def in_closed_form(self, matrix: Node, at: Position) -> Node:
        """The root of the greater eigenvalue of G = A^T A, from the traces of G and of its square."""
        self.lowering.law(rel(self.lowering.size(DIMENSION), "<=", 2))
        gram = Transpose(matrix) * matrix
        gap = call("sqrt", 2 * Trace(gram * gram) - Trace(gram) ** 2)
        return self.lowering.lower(call("sqrt", (Trace(gram) + gap) / 2), at)

    def is_matrix(self, node: Node) -> bool:
        return self.sorts.of(node) == "matrix"

    def names(self, node: Node) -> set[str]:
        return {p.name for p in node.walk() if isinstance(p, Var | Indexed) and self.is_matrix(p)}

    def orders(self, node: Node) -> list[Node]:
        """The kinds of norm that the claim takes of the matrices in `node`."""
        names = self.names(node)
        return list({norm.order: None for norm in self.norms if not names.isdisjoint(norm.operand.free)})

    def factors(self, node: Node) -> list[Node]:
        match node:
            case Neg(operand):
                return [-ONE, *self.factors(operand)]
            case Mul(parts):
                return [factor for part in parts for factor in self.factors(part)]
            case Pow(base, exponent) if self.is_matrix(node) and literal(exponent) in MATRIX_POWERS:
                return self.factors(base) * int(literal(exponent) or 0)
        return [node]

    def split(self, node: Node) -> tuple[list[Node], list[Node]]:
        """The factors that are numbers, and the others."""
        factors = self.factors(node)
        numbers = [factor for factor in factors if self.sorts.of(factor) == "number"]
        return numbers, [factor for factor in factors if self.sorts.of(factor) != "number"]

    def laws(self, term: Node) -> Iterator[Node]:
        match term:
            case Trace(Mul((first, second))) if {self.sorts.role(f).kind for f in (first, second)} == {"psd"}:
                yield from (rel(term, ">=", 0), rel(term, "<=", Trace(first) * Trace(second)))
            case _ if not self.norms or self.sorts.of(term) != "number":
                return
            case Norm(operand, order) if self.is_matrix(operand) and order in (n.order for n in self.norms):
                yield from self.of_matrix(operand, order)
            case Norm(operand, order) if order is TWO and self.sorts.of(operand) == "vector":
                yield from self.of_images(operand)
            case Inner(left, right) if self.sorts.of(left) == self.sorts.of(right) == "vector":
                yield from self.of_form(term, left, right)
            case Mul():
                _, factors = self.split(term)
                if factors[2:] and isinstance(row := factors[0], Transpose) and self.is_image(factors[1:]):
                    yield from self.of_form(product_of(factors), row.operand, product_of(factors[1:]))

    def is_image(self, factors: Sequence[Node]) -> bool:
        """Whether they are some matrices and then a vector."""
        return (
            bool(factors[1:])
            and all(map(self.is_matrix, factors[:-1]))
            and self.sorts.of(factors[-1]) == "vector"
        )

    def of_form(self, term: Node, left: Node, right: Node) -> Iterator[Node]:
        """Cauchy-Schwarz, whose norms bring their own laws."""
        if self.orders(term):
            bound = Norm(left, TWO) * Norm(right, TWO)
            yield from (rel(term, "<=", bound), rel(-bound, "<=", term))

    def of_images(self, vector: Node) -> Iterator[Node]:
        """|M v| <= |M| |v|, for each way to read a product in `vector` so."""
        numbers, factors = self.split(vector)
        if self.is_image(factors):
            for cut in range(1, len(factors)):
                matrix, rest = product_of(factors[:cut]), Norm(product_of(factors[cut:]), TWO)
                for order in self.orders(matrix):
                    yield rel(Norm(vector, TWO), "<=", _scaled(numbers, Norm(matrix, order) * rest))
        elif isinstance(vector, Add) and (common := self.common_matrix(vector)):
            for order in self.orders(common[0]):
                yield rel(Norm(vector, TWO), "<=", Norm(common[0], order) * Norm(common[1], TWO))
        elif isinstance(vector, Add | Neg | Div | Mul):
            for part in vector.children:
                yield from self.of_images(part) if self.sorts.of(part) == "vector" else ()

    def common_matrix(self, vector: Add) -> tuple[Node, Node] | None:
        """A and x - y, for A*x - A*y."""
        terms = [self.split(term) for term in vector.terms]
        if not all(self.is_image(factors) and factors[0] is terms[0][1][0] for _, factors in terms):
            return None
        return terms[0][1][0], Add(tuple(product_of([*numbers, *factors[1:]]) for numbers, factors in terms))

    def of_matrix(self, matrix: Node, order: Node) -> Iterator[Node]:
        norm, (numbers, factors) = Norm(matrix, order), self.split(matrix)
        if isinstance(matrix, Transpose):
            yield rel(norm, "=", Norm(matrix.operand, order))
        if isinstance(matrix, Add):
            terms = (term.operand if isinstance(term, Neg) else term for term in matrix.terms)
            yield rel(norm, "<=", Add(tuple(Norm(term, order) for term in terms if term is not ZERO)))
        for other in self.orders(matrix):
            if other is not order and label_of(other) in FROBENIUS:
                yield rel(norm, "<=", Norm(matrix, other))
            for cut in range(1, len(factors)) if self.is_worth_cutting(factors) else ():
                left, right = product_of(factors[:cut]), product_of(factors[cut:])
                for first, second in dict.fromkeys([(order, other), (other, order)]):
                    yield rel(norm, "<=", _scaled(numbers, Norm(left, first) * Norm(right, second)))
        if not self.lowering.setting.lenient:
            yield from self.of_operator(matrix)

    def is_worth_cutting(self, factors: Sequence[Node]) -> bool:
        """In a paper, only if the claim takes the norm of something smaller that is made of its matrices."""
        if not all(map(self.is_matrix, factors)):
            return False
        whole = product_of(factors)
        smaller = (norm.operand for norm in self.norms if norm.operand.size < whole.size)
        return not self.lowering.setting.lenient or any(self.names(m) <= whole.free for m in smaller)

    def of_operator(self, matrix: Node) -> Iterator[Node]:
        """The laws of the operator norm alone. In a paper the norm may be another."""
        norm = Norm(matrix, TWO)
        match matrix:
            case Mul((Transpose(one), other)) | Mul((other, Transpose(one))) if (
                one is other and self.is_matrix(one)
            ):
                yield rel(norm, "=", Norm(one, TWO) ** 2)
            case Mul((left, Transpose(right))) if self.sorts.of(left) == "vector":
                yield rel(norm, "=", Norm(left, TWO) * Norm(right, TWO))
        if any(isinstance(part, Trace) for node in self.lowering.claim for part in node.walk()):
            yield rel(norm**2, "<=", Trace(Transpose(matrix) * matrix))
            if self.sorts.role(matrix).kind == "psd":
                yield rel(norm, "<=", Trace(matrix))
