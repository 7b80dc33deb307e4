"""A tree as a SymPy expression, for deriving and for users. No verdict depends on it.

SymPy evaluates while it builds, and on plain numbers that can hang (9^9^9) or go wrong
(log(1 + 10^-10) > 0 is False). So it may tidy symbolic terms and small rationals, while relations,
huge powers and functions of numbers are left as they stand.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

import sympy

from symbolic.syntax.domain import fill
from symbolic.syntax.errors import ReadError
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
)

Other = Callable[[Node, list[Any]], Any]
"""The SymPy form of a node that is not scalar, from those of its children, or None."""
_MAX_BITS = 1 << 13
"""The largest power to multiply out; it stays below the 4300 digits that Python will print."""
_MAX_ARGUMENT = 1000
_RELATIONS = {"<": sympy.Lt, "<=": sympy.Le, "=": sympy.Eq, "!=": sympy.Ne, ">=": sympy.Ge, ">": sympy.Gt}


class Every(sympy.logic.boolalg.Boolean):  # type: ignore[misc]
    """Every(formula, (i, low, high)): the formula holds at each integer of the range."""

    def __new__(cls, formula: Any, limits: Any) -> Any:
        return sympy.Basic.__new__(cls, formula, sympy.Tuple(*limits))

    @property
    def free_symbols(self) -> Any:
        formula, (index, low, high) = self.args
        return (formula.free_symbols - {index}) | low.free_symbols | high.free_symbols


def _is_small(number: Any) -> bool:
    return bool(number.is_Rational and max(abs(number.p), number.q) <= _MAX_ARGUMENT)


def _holds_constant(expr: Any) -> bool:
    """Whether SymPy might evaluate part of `expr` numerically to learn a sign."""
    return any(not part.is_Atom and not part.free_symbols for part in sympy.preorder_traversal(expr))


def _is_costly(exponent: Any, base: Any) -> bool:
    # SymPy takes numerical factors out of the base, and rational terms out of the exponent.
    power = exponent.as_coeff_Add()[0]
    for factor in sympy.Mul.make_args(base):
        number, own = factor.as_base_exp() if factor.is_Pow else (factor, sympy.S.One)
        if number.is_Rational and abs(number) != 1:
            bits = max(abs(number.p), number.q).bit_length()
            scale = abs(power) * max(abs(own.as_coeff_Add()[0]), 1)
            if scale * bits > _MAX_BITS or (power.q > 1 and bits > 64):
                return True
    return False


class _Converter:
    def __init__(self, symbols: Mapping[str, Any], other: Other | None) -> None:
        self.symbols, self.other = symbols, other
        self.done: dict[Node, Any] = {}
        self.inert: set[Node] = set()
        """Subtrees that hold a number too large to evaluate: all that is built on them stays as written."""

    def convert(self, node: Node) -> Any:
        if node not in self.done:
            operands = [self.convert(child) for child in node.children]
            if any(child in self.inert for child in node.children):
                self.inert.add(node)
            self.done[node] = self.build(node, operands, node not in self.inert)
        return self.done[node]

    def symbol(self, name: str) -> Any:
        return self.symbols[name] if name in self.symbols else sympy.Symbol(name)

    def build(self, node: Node, operands: list[Any], evaluate: bool) -> Any:
        match node:
            case Num():
                return sympy.Rational(node.value.numerator, node.value.denominator)
            case Const(constant):
                return sympy.E if constant == "e" else sympy.pi
            case Var(name):
                return self.symbol(name)
            case Indexed(name):
                return sympy.IndexedBase(name)[tuple(operands)]
            case Add():
                return sympy.Add(*operands, evaluate=evaluate)
            case Neg():
                return sympy.Mul(-1, *operands, evaluate=evaluate)
            case Mul():
                return sympy.Mul(*operands, evaluate=evaluate)
            case Div():
                top, bottom = operands
                return sympy.Mul(top, sympy.Pow(bottom, -1, evaluate=evaluate), evaluate=evaluate)
            case Pow():
                return self.power(node, operands[0], operands[1], evaluate)
            case Call():
                return self.call(node, operands, evaluate)
            case Big(kind, _, index):
                body, low, high = operands
                # SymPy negates a sum whose limits are reversed; ours is empty.
                if evaluate and (high - low).is_Rational and high - low < 0:
                    return sympy.Integer(kind == "Product")
                return getattr(sympy, kind)(body, (self.symbol(index), low, high))
            case Rel(op):
                return _RELATIONS[op](*operands, evaluate=False)
            case And() | Or():
                connective = sympy.And if isinstance(node, And) else sympy.Or
                if evaluate and not any(map(_holds_constant, operands)):
                    return connective(*operands)
                return _unevaluated(connective, operands)
            case ForAll(_, index):
                body, low, high = (*operands, sympy.oo)[:3]
                return Every(body, (self.symbol(index), low, high))
        if self.other and (found := self.other(node, operands)) is not None:
            return found
        raise ReadError(f"SymPy has no form for {text(node)}")

    def power(self, node: Node, base: Any, exponent: Any, evaluate: bool) -> Any:
        if base is sympy.E:
            return self.function(node, sympy.exp, [exponent], evaluate)
        if evaluate and _is_costly(exponent, base):
            self.inert.add(node)
            evaluate = False
        # The root of a square takes a sign, which SymPy may get wrong for a number.
        risky = not exponent.is_Integer and not base.is_Atom and not base.free_symbols
        return sympy.Pow(base, exponent, evaluate=evaluate and not risky)

    def call(self, node: Call, operands: list[Any], evaluate: bool) -> Any:
        entry = FUNCTIONS[node.name]
        if node.name == "step":
            return sympy.Heaviside(operands[0], 0, evaluate=False)
        if entry.means:
            return self.convert(fill(entry.means, *node.args))
        if node.name == "sqrt":
            return self.power(node, operands[0], sympy.S.Half, evaluate)
        if node.name in ("xlogx", "xlogy"):
            weight = operands[0]
            term = weight * self.function(node, sympy.log, operands[-1:], evaluate)
            if weight.is_Rational:
                return term if weight else weight
            zero = sympy.Eq(weight, 0, evaluate=False)
            return sympy.Piecewise((0, zero), (term, True), evaluate=False)
        return self.function(node, getattr(sympy, entry.sympy), operands, evaluate)

    def function(self, node: Node, function: Any, operands: list[Any], evaluate: bool) -> Any:
        numbers = [operand for operand in operands if not operand.free_symbols]
        plain = all(_is_small(number) or number in (sympy.E, sympy.pi) for number in numbers)
        if function is sympy.exp and operands[0].has(sympy.log):
            # exp(n*log(9) + x) would become 9**n*exp(x).
            plain = plain and all(map(_is_small, operands[0].atoms(sympy.Rational)))
        if function in (sympy.Min, sympy.Max, sympy.Abs, sympy.floor, sympy.ceiling):
            exact = all(number.is_Rational for number in numbers)
            plain = exact and not any(map(_holds_constant, operands))
        elif not plain and function not in (sympy.log, sympy.sin, sympy.cos, sympy.tan):
            self.inert.add(node)
        return function(*operands, evaluate=evaluate and plain)


def _unevaluated(connective: Any, operands: list[Any]) -> Any:
    """And(...) or Or(...), whose own constructors compare the sides of each relation numerically."""
    built = sympy.Basic.__new__(connective, *operands)
    built._argset = frozenset(operands)
    return built


def to_sympy(
    node: Node, *, real: Collection[str] = (), positive: Collection[str] = (), other: Other | None = None
) -> Any:
    """`node` in SymPy. Symbols are named as typed, and carry no assumption unless listed."""
    symbols = {name: sympy.Symbol(name, real=True) for name in real}
    symbols |= {name: sympy.Symbol(name, positive=True) for name in positive}
    return _Converter(symbols, other).convert(node)
