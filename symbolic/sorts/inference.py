"""The sort of a term, from the roles of its symbols: with x a vector, `dot(x, x)` is a number."""

from __future__ import annotations

from symbolic.sorts import terms
from symbolic.sorts.roles import Role, Sort
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import TWO, Apply, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ZERO,
    Add,
    Big,
    Binder,
    Call,
    Div,
    ForAll,
    Formula,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Var,
    literal,
)

SHAPES: dict[Sort, tuple[int, int]] = {"number": (0, 0), "vector": (1, 0), "row": (0, 1), "matrix": (1, 1)}
"""Whether a sort has an index for its rows, and one for its columns."""
_BY_SHAPE = {shape: sort for sort, shape in SHAPES.items()}
MATRIX_POWERS = range(1, 9)
"""The exponents at which a power of a matrix is multiplied out."""
_INVERSES = (-2, -1, -0.5, 0.5)
"""The exponents of the inverses and roots of a matrix that a paper may write."""
_AVERAGES = (terms.Expectation, terms.Covariance, terms.Probability)


def product_sort(left: Sort, right: Sort) -> Sort | None:
    """None if the two cannot be multiplied."""
    if "number" in (left, right):
        return right if left == "number" else left
    if left in SHAPES and right in SHAPES and SHAPES[left][1] == SHAPES[right][0]:
        return _BY_SHAPE[SHAPES[left][0], SHAPES[right][1]]
    return None


class Sorts:
    """Answers about terms whose definitions are unfolded. Symbols may be added, and never changed."""

    def __init__(self, setting: Setting) -> None:
        self.roles, self.lenient = dict(setting.roles), setting.lenient
        self.has_randomness = any(role.random for role in self.roles.values())
        self._sorts: dict[Node, Sort] = {}
        self._random: dict[Node, bool] = {}

    def role(self, node: Node) -> Role:
        """That of a symbol, or of the function that is applied."""
        if isinstance(node, Apply):
            return self.role(node.function)
        if isinstance(node, terms.Notation):
            return self.roles.get((node.template, len(node.args)), Role(node.sort))
        return self.roles.get(symbol_of(node), Role()) if isinstance(node, Var | Indexed) else Role()

    def of(self, node: Node) -> Sort:
        """Raises ReadError if the sorts in `node` do not fit, unless the setting is lenient."""
        if node not in self._sorts:
            self._sorts[node] = self._infer(node, [self.of(child) for child in node.children])
        return self._sorts[node]

    def _misfit(self, node: Node, cause: str, otherwise: Sort = "object") -> Sort:
        if not self.lenient:
            raise ReadError(f"in {text(node)}: {cause}")
        return otherwise

    def _common(self, node: Node, parts: tuple[Node, ...], verb: str) -> Sort:
        """0 belongs to every sort."""
        sorts = sorted({self.of(part) for part in parts if part is not ZERO}) or ["number"]
        return (
            sorts[0] if len(sorts) == 1 else self._misfit(node, f"a {sorts[0]} and a {sorts[1]} are {verb}")
        )

    def _infer(self, node: Node, inner: list[Sort]) -> Sort:
        if isinstance(node, _AVERAGES) and node.free and not self.has_randomness:
            self._misfit(node, 'nothing is declared to be random: declare it, as in "X: random"')
        match node:
            case Var() | Indexed():
                return self.role(node).sort
            case Apply(function, args):
                takes = self.role(function).takes
                if takes and args[0] is not ZERO and inner[1] != takes:
                    self._misfit(node, f"{text(function)} takes a {takes}, not a {inner[1]}")
                return inner[0]
            case terms.Notation():
                return self.role(node).sort
            case Add(parts) | terms.Piecewise(parts):
                return self._common(node, parts, "added")
            case Rel(op, left, right):
                if self._common(node, (left, right), "compared") != "number" and op not in ("=", "!="):
                    self._misfit(node, "only numbers have an order")
                return "event"
            case Formula():
                return "event"
            case Mul():
                return self._product(node, inner)
            case Div():
                return inner[0] if inner[1] == "number" else self._misfit(node, "a divisor must be a number")
            case Pow(_, exponent) if inner[0] == "matrix" and literal(exponent) in MATRIX_POWERS:
                return "matrix"
            case Pow(_, exponent) if inner[0] == "matrix" and self.lenient and literal(exponent) in _INVERSES:
                return "matrix"
            case Call("abs") if inner != ["number"]:
                return self._misfit(node, "for the length of a vector write norm", "number")
            case Call() | Pow() | Big("Product") | terms.Over("Product") | terms.Extremum() if set(inner) != {
                "number"
            }:
                is_range = isinstance(node, Binder) and inner[0] == "number"
                return "number" if is_range else self._misfit(node, "this needs numbers")
            case terms.Transpose():
                shape = SHAPES.get(inner[0])
                return _BY_SHAPE[shape[1], shape[0]] if shape else "object"
            case terms.Norm(_, order) if inner[0] != "vector" and (inner[0], order) != ("matrix", TWO):
                return self._misfit(node, "this needs a vector, or a matrix and no order", "number")
            case terms.Norm(_, order) if order not in (TWO, terms.INFINITY, Num("1")):
                return self._misfit(node, "the order must be 1, 2 or oo", "number")
            case terms.Inner() if inner != ["vector", "vector"]:
                return self._misfit(node, "this needs two vectors", "number")
            case terms.Trace() if inner != ["matrix"]:
                return self._misfit(node, "this needs a matrix", "number")
            case terms.Gradient(function):
                if self.role(function).takes is None:
                    self._misfit(node, f"declare {text(function)} as function(vector) or function(real)")
                return inner[1] if inner[0] == "number" else "object"
            case terms.Covariance() if set(inner[:2]) != {"number"}:
                return self._misfit(node, "this needs numbers")
            case terms.Over("argmin" | "argmax", _, index):
                return self.of(Var(index))
            case terms.Over("all" | "exists"):
                return "event"
            case Neg() | Binder() | terms.Expectation() | terms.Restricted() | terms.Sealed():
                return inner[0]
        return "number"

    def _product(self, node: Node, factors: list[Sort]) -> Sort:
        sort: Sort = "number"
        for factor in factors:
            advice = "; for an inner product write dot" if sort == factor == "vector" else ""
            sort = product_sort(sort, factor) or self._misfit(
                node, f"a {sort} times a {factor} has no meaning{advice}"
            )
        return sort

    def is_random(self, node: Node, bound: frozenset[str] = frozenset()) -> bool:
        """Whether its value may depend on the outcome."""
        bound &= node.free
        if bound or node not in self._random:
            found = self._depends_on_outcome(node, bound)
            if bound:
                return found
            self._random[node] = found
        return self._random[node]

    def _depends_on_outcome(self, node: Node, bound: frozenset[str]) -> bool:
        if isinstance(node, Var | Indexed) and node.name not in bound and self.role(node).random:
            return True
        if isinstance(node, terms.Notation) and (not node.args or r"\text" in node.template):
            return True  # words may name anything
        if isinstance(node, terms.Entropy | terms.Information | terms.Property):
            return False
        if isinstance(node, _AVERAGES):
            # Given an event it is a number, and given a random term a function of that term.
            is_event = all(isinstance(part, Formula) for part in node.condition)
            if not node.law and is_event and not (self.lenient and node.condition):
                return False
            return self.lenient or any(self.is_random(part, bound) for part in node.condition)
        inside = bound | {node.index} if isinstance(node, Binder) else bound
        return any(self.is_random(child, bound if k else inside) for k, child in enumerate(node.children))

    def is_integer(self, node: Node, indices: frozenset[str] = frozenset()) -> bool:
        """Whether its shape makes it an integer, where the bound `indices` are."""
        match node:
            case Num():
                return node.value.denominator == 1
            case Var(name) if name in indices:
                return True
            case Var() | Indexed() | Apply() | terms.Notation():
                return self.role(node).integer
            case Call("floor" | "ceiling"):
                return self.of(node) == "number"
            case Add() | Neg() | Mul() | Call("min" | "max") | Pow(_, Num()):
                return all(self.is_integer(child, indices) for child in node.children)
        return False


def binds_integer(node: Binder) -> bool:
    return isinstance(node, Big | ForAll) or (isinstance(node, terms.Extremum) and node.kind[0] == "M")
