"""Sorted terms to and from SymPy, where it has them: `Integral(f(x), (x, 0, oo))` is the same in both.

These are integrals, series, limits, derivatives, infinity, the author's functions, cases and indicators.
SymPy's O, expectations and matrices need declarations that a term does not carry, so they are refused.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symbolic.sorts import terms
from symbolic.sorts.terms import INFINITY
from symbolic.syntax.from_sympy import from_sympy
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ZERO, Node, Var


def sorted_to_sympy(node: Node) -> Any:
    from symbolic.syntax.to_sympy import to_sympy

    return to_sympy(node, other=_expression)


def sorted_from_sympy(expr: Any) -> Node:
    return from_sympy(expr, other=_node)


def _expression(node: Node, operands: list[Any]) -> Any:
    import sympy

    match node:
        case terms.Infinity():
            return sympy.oo
        case terms.Apply(Var(name)):
            return sympy.Function(name)(*operands[1:])
        case terms.Integral(index=index):
            return sympy.Integral(operands[0], (sympy.Symbol(index), *operands[1:]))
        case terms.Limit(index=index):
            return sympy.Limit(operands[0], sympy.Symbol(index), operands[1], "+-")
        case terms.Derivative(index=index, at=point):
            slope = sympy.Derivative(operands[0], sympy.Symbol(index))
            return slope if point is Var(index) else sympy.Subs(slope, sympy.Symbol(index), operands[1])
        case terms.Piecewise(values):
            cases = zip(operands[: len(values)], [*operands[len(values) :], True], strict=False)
            return sympy.Piecewise(*cases, evaluate=False)
        case terms.Indicator():
            return sympy.Piecewise((1, operands[0]), (0, True), evaluate=False)
        case terms.Not():
            return sympy.Not(operands[0], evaluate=False)
    return None


def _node(expr: Any, tree: Callable[[Any], Node]) -> Node | None:
    import sympy

    if expr in (sympy.oo, -sympy.oo):
        return INFINITY if expr is sympy.oo else -INFINITY
    if isinstance(expr, sympy.core.function.AppliedUndef):
        return terms.Apply(Var(expr.name), tuple(map(tree, expr.args)))
    if isinstance(expr, sympy.Integral) and all(len(limits) == 3 for limits in expr.limits):
        node = tree(expr.function)
        for index, low, high in expr.limits:
            node = terms.Integral(node, index.name, tree(low), tree(high))
        return node
    if isinstance(expr, sympy.Derivative) and all(
        x.is_Symbol and n.is_Integer for x, n in expr.variable_count
    ):
        node = tree(expr.expr)
        for index in expr.variables:
            node = terms.Derivative(node, index.name, Var(index.name))
        return node
    if isinstance(expr, sympy.Subs):
        points = {index.name: tree(point) for index, point in zip(expr.variables, expr.point, strict=True)}
        return substitute(tree(expr.expr), points)
    if isinstance(expr, sympy.Limit):
        body, index, point, side = expr.args
        if point.is_infinite or side.name == "+-":
            return terms.Limit(tree(body), index.name, tree(point))
        # Ours is two-sided, and a square approaches 0 from one side.
        h = Var(fresh("h", tree(body).free | tree(point).free))
        near = tree(point) + h**2 if side.name == "+" else tree(point) - h**2
        return terms.Limit(substitute(tree(body), {index.name: near}), h.name, ZERO)
    return None
