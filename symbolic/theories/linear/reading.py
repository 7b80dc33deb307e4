"""The notation of linear algebra that coordinates do not reach, and whether a claim holds any of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from symbolic.sorts.inference import MATRIX_POWERS, Sorts
from symbolic.sorts.terms import (
    Apply,
    Covariance,
    Expectation,
    Inner,
    Norm,
    Notation,
    Probability,
    Property,
    Sealed,
    Trace,
    Transpose,
    space_of,
)
from symbolic.syntax.tree import Add, Binder, Call, Div, Indexed, Mul, Neg, Node, Pow, Rel, Var, literal
from symbolic.theories.spaces import FROBENIUS, is_scale, label_of

BELOW, IDENTITY = "below", "identity"
"""The property below(A, B) of the Loewner order, and the kind of a symbol for the identity matrix."""
_EXTREMES = {"lambda_max": 1, "lambda_min": -1}
_OWN = "own meaning of #1"
_IDENTITY = re.compile(r"I|\\(?:mathbf|boldsymbol|bm)\{I\}")
_SIZES = frozenset("dnmpkrqND")


def outside_binders(node: Node) -> Iterator[Node]:
    yield node
    if not isinstance(node, Binder | Sealed):
        for child in node.children:
            yield from outside_binders(child)


def is_order(formula: Node) -> bool:
    return isinstance(formula, Property) and formula.name == BELOW


def looks_like_identity(node: Node) -> bool:
    """An I, with no subscript or with the usual letter of a size."""
    if not isinstance(node, Var | Indexed) or not _IDENTITY.fullmatch(node.name):
        return False
    return len(node.children) < 2 and all(size.free and size.free <= _SIZES for size in node.children)


def own_meaning(term: Node) -> Node:
    """Stands for a notation of matrices to which the text gives a meaning of its own."""
    return Notation(_OWN, (term,))


def holds_own_meaning(formula: Node) -> bool:
    return any(isinstance(part, Notation) and part.template == _OWN for part in formula.children)


def is_matrix_notation(node: Node) -> bool:
    """Whether it looks like an inverse, a root, an extreme eigenvalue, a norm or a trace."""
    if isinstance(node, Pow):
        return literal(node.exponent) in (-1, -0.5, 0.5)
    return isinstance(node, Norm | Trace) or (isinstance(node, Var) and node.name in _EXTREMES)


def extreme_of(node: Node, sorts: Sorts) -> int:
    """1 for the greatest eigenvalue of a matrix, -1 for the least, and 0 for any other term."""
    match node:
        case Apply(Var(name), (matrix,)) if sorts.of(matrix) == "matrix" and sorts.of(node) == "number":
            return _EXTREMES.get(name, 0)
    return 0


def may_be_a_matrix(number: Node, sorts: Sorts) -> bool:
    """As f(B) and |B| may be, for a matrix B."""
    is_applied = isinstance(number, Apply | Call) and not extreme_of(number, sorts)
    return is_applied and sorts.of(number) == "number" and sorts.of(number.children[-1]) == "matrix"


def weight_of(node: Node, sorts: Sorts) -> Node | None:
    """The matrix under a norm or an inner product of vectors."""
    space = space_of(node)
    if space is None or sorts.of(space) != "matrix" or is_scale(space) or label_of(space) in FROBENIUS:
        return None
    return space if all(sorts.of(operand) == "vector" for operand in node.children[:-1]) else None


def is_frobenius(node: Node, sorts: Sorts) -> bool:
    return isinstance(node, Norm) and sorts.of(node.operand) == "matrix" and label_of(node.order) in FROBENIUS


def holds_matrix(node: Node, sorts: Sorts) -> bool:
    """Whether it is one, or is built from one by sums and products."""
    if sorts.of(node) == "matrix":
        return True
    is_open = isinstance(node, Add | Neg | Mul | Div | Transpose) and sorts.of(node) != "number"
    return is_open and any(holds_matrix(child, sorts) for child in node.children)


def _is_a_matrix_equation(formula: Node, sorts: Sorts) -> bool:
    """One that says something of a product, as P^2 = P does."""
    if not isinstance(formula, Rel) or formula.op != "=" or sorts.of(formula.left) != "matrix":
        return False
    return isinstance(formula.left, Mul | Pow)


def needs_words(claim: Sequence[Node], sorts: Sorts) -> bool:
    """Whether a goal and its premises hold such notation. A claim with a mean is left to coordinates."""
    if not sorts.lenient or not any(role.sort in ("matrix", "vector") for role in sorts.roles.values()):
        return False
    parts = dict.fromkeys(part for node in claim for part in node.walk())
    if any(isinstance(part, Expectation | Probability | Covariance) for part in parts):
        return False
    norms = [part for part in parts if is_frobenius(part, sorts)]
    for part in parts:
        match part:
            case Pow(_, exponent) if sorts.of(part) == "matrix" and literal(exponent) not in MATRIX_POWERS:
                return True
            case Var() | Indexed() if sorts.role(part).kind == IDENTITY:
                return True
            case Trace() | Inner() | Transpose() if norms and _meets_frobenius(part, sorts):
                return True
            case _ if is_order(part) or extreme_of(part, sorts):
                return True
            case _ if (weight := weight_of(part, sorts)) and _is_more_than_a_name(weight, parts):
                return True
            case Trace() if any(isinstance(p, Norm) and sorts.of(p.operand) == "matrix" for p in parts):
                return True
    return any(_is_a_matrix_equation(premise, sorts) for premise in claim[1:])


def _is_more_than_a_name(weight: Node, parts: Iterable[Node]) -> bool:
    """Whether it is built from other terms, or also stands outside a subscript."""
    elsewhere = (weight in part.children[: -1 if space_of(part) else None] for part in parts)
    return isinstance(weight, Add | Mul | Div | Pow) or any(elsewhere)


def _meets_frobenius(part: Node, sorts: Sorts) -> bool:
    """A trace, an inner product of matrices, or the row of an outer product."""
    return sorts.of(part.children[0]) == ("vector" if isinstance(part, Transpose) else "matrix")
