"""The real optimum of a bound's objective, derived by SymPy.

SymPy differentiates and solves. Of the roots we keep the one that is best at sample points of the
domain. None of this is trusted: `Bound.optimality` states it as claims.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from symbolic.content.bounds import BoundContent
from symbolic.numeric import precise
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import from_sympy
from symbolic.syntax.statement import Statement, Variable, unfold
from symbolic.syntax.to_sympy import to_sympy
from symbolic.syntax.tree import (
    MIRRORED,
    TRUE,
    And,
    Big,
    Call,
    Indexed,
    Node,
    Rel,
    Var,
    conjuncts,
    lift,
    literal,
    rel,
)

_GRID = [Fraction(n) for n in (1, 2, 3, 5, 17, 100, 5000, 0, -1, -7)]
_GRID += [Fraction(n, 1000) for n in (1, 30, 250, 600, 900, 1500, -300)]
_SAMPLES = 16
_STEPPED = ("floor", "ceiling", "min", "max", "abs", "binomial")

_Forms = tuple[tuple[Node, tuple[Node, ...]], ...]
"""A root's closed forms, each with the conditions under which it is the one to use."""


@dataclass(frozen=True)
class RelaxedOptimum:
    expr: Any
    forms: _Forms
    range: tuple[Node, ...]
    """Where the parameter is compared."""
    equation: Node | None
    """A polynomial whose one root in range this is, if that is easier to reason from than the root."""


def _real_range(bound: BoundContent) -> tuple[Node, ...]:
    if bound.relaxed:
        return tuple(part for limit in bound.relaxed for part in conjuncts(limit))
    t, kept = Var(bound.parameter), []
    for limit in conjuncts(And(bound.limits)):
        if not isinstance(limit, Rel):
            continue
        op, other = (limit.op, limit.right) if limit.left is t else (MIRRORED[limit.op], limit.left)
        if op in ("<", ">", "="):
            kept.append(limit)
        elif op == ">=" and t in limit.children and (least := literal(other)) is not None and least >= 0:
            kept.append(rel(t, ">" if least else ">=", 0))
    return tuple(dict.fromkeys(kept))


@lru_cache(maxsize=256)
def derive(bound: BoundContent) -> RelaxedOptimum | None:
    if bound.target is None or not bound.parameter:
        return None
    target, limits = bound.unfold(bound.target), _real_range(bound)
    if not _is_smooth(target, bound.parameter) or any(isinstance(c, Rel) and c.op == "=" for c in limits):
        return None
    unfolded = [bound.unfold(limit) for limit in limits]
    points = _samples(bound, [limit for limit in unfolded if bound.parameter not in limit.free])
    if not points:
        return None
    positive = [name for name in bound.variables if all(point[name] > 0 for point in points)]
    t = sympy.Symbol(bound.parameter, real=True)
    objective = to_sympy(target, real=[*bound.variables, t.name], positive=positive)
    slope = sympy.factor(sympy.together(objective.diff(t))).as_numer_denom()[0]
    factors = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(slope) if factor.has(t)]
    roots = [(root, factor) for factor in factors if factor.has(t) for root in _roots(factor, t)]

    # Each root's objective at each point, or None where it is not in range.
    sign = -1 if bound.relation == ">=" else 1
    table = [[_score(bound, sign * target, unfolded, forms, p) for p in points] for (_, forms), _ in roots]
    for ((expr, forms), factor), scores in zip(roots, table, strict=True):
        if all(
            score is not None
            and all(row[i] is None or _at_most(score, row[i]) for row in table)
            and _beats_grid(bound, sign * target, unfolded, points[i], score)
            for i, score in enumerate(scores)
        ):
            alone = all(score is None for row in table if row is not scores for score in row)
            involved = factor.is_polynomial(t) and len(sympy.Poly(factor, t).terms()) > 2
            equation = from_sympy(_plain(sympy.collect(factor, t))) if alone and involved else None
            return RelaxedOptimum(expr, forms, limits, equation)
    return None


def _is_smooth(target: Node, parameter: str) -> bool:
    return not any(
        isinstance(part, Indexed)
        or (
            parameter in part.free
            and (isinstance(part, Big) or (isinstance(part, Call) and part.name in _STEPPED))
        )
        for part in target.walk()
    )


def _samples(bound: BoundContent, more: Sequence[Node]) -> list[dict[str, Fraction]]:
    variables = tuple(Variable(name, bound.is_integer(name)) for name in bound.variables)
    drawn = admissible(Statement(variables, tuple(map(unfold, (*bound.domain, *more))), TRUE))
    return [
        {name: Fraction(column[place]) for name, column in drawn.columns.items()}
        for place in range(min(drawn.count, _SAMPLES))
    ]


def _roots(factor: Any, t: Any) -> list[tuple[Any, _Forms]]:
    """The roots that the language can state, in SymPy and as trees."""
    polynomial = sympy.Poly(factor, t) if factor.is_polynomial(t) else None
    if polynomial is not None and polynomial.degree() == 3 and len(polynomial.terms()) > 2:
        solved = _cubic_roots(polynomial)
    elif polynomial is not None:
        solved = [[(root, None)] for root in sympy.roots(polynomial, cubics=False, quartics=False)]
    else:
        try:
            solved = [[(root, None)] for root in sympy.solve(factor, t, check=False)]
        except NotImplementedError:
            return []
    found: list[tuple[Any, _Forms]] = []
    for root in solved:
        pieces = [(_plain(sympy.factor_terms(form)), None if q is None else _plain(q)) for form, q in root]
        try:
            forms = tuple((from_sympy(form), () if q is None else (from_sympy(q),)) for form, q in pieces)
        except ReadError:
            continue
        found.append((sympy.Piecewise(*pieces) if pieces[1:] else pieces[0][0], forms))
    return found


def _cubic_roots(polynomial: Any) -> list[list[tuple[Any, Any]]]:
    """Viète's real forms. Cardano's, which SymPy gives, pass through complex numbers."""
    _, b, c, d = polynomial.monic().all_coeffs()
    p, q = sympy.factor(c - b**2 / 3), sympy.factor(d - b * c / 3 + 2 * b**3 / 27)
    if p == 0:
        return [[(sign * sympy.cbrt(-sign * q) - b / 3, None)] for sign in (1, -1)]
    # With t = 2*r*u - b/3, the cubic is 4*u^3 -+ 3*u = w: the triple angle of cos, cosh or sinh.
    r = sympy.sqrt(p / 3)
    found: list[list[tuple[Any, Any]]] = [
        [(2 * r * sympy.sinh(sympy.asinh(-q / (2 * r**3)) / 3) - b / 3, None)]
    ]
    for r in (sympy.sqrt(-p / 3), -sympy.sqrt(-p / 3)):
        if not r.has(sympy.I):
            w = sympy.factor(-q / (2 * r**3))
            circular = 2 * r * sympy.cos(sympy.acos(w) / 3) - b / 3
            hyperbolic = 2 * r * sympy.cosh(sympy.acosh(w) / 3) - b / 3
            found.append(
                [(circular, sympy.Le(w, 1, evaluate=False)), (hyperbolic, sympy.Gt(w, 1, evaluate=False))]
            )
    return found


def _plain(expr: Any) -> Any:
    """In symbols without assumptions, and with the square roots of a product under one sign again."""

    def merged(product: Any) -> Any:
        roots = [factor for factor in product.args if factor.is_Pow and factor.exp == sympy.S.Half]
        roots = [root for root in roots if root.free_symbols]
        rest = [factor for factor in product.args if factor not in roots]
        return (
            sympy.Mul(*rest, sympy.sqrt(sympy.Mul(*[root.base for root in roots]))) if roots[1:] else product
        )

    plain = expr.xreplace({symbol: sympy.Symbol(symbol.name) for symbol in expr.free_symbols})
    return plain.replace(lambda part: part.is_Mul, merged)


def _score(
    bound: BoundContent, target: Node, limits: Sequence[Node], forms: _Forms, point: precise.Values
) -> Any:
    try:
        for root, when in forms:
            if all(precise.holds(condition, point) for condition in when):
                inside = all(precise.holds(bound.at_choice(limit, root), point) for limit in limits)
                return precise.value(bound.at_choice(target, root), point, 25) if inside else None
    except precise.NoValueError:
        pass
    return None


def _beats_grid(
    bound: BoundContent, target: Node, limits: Sequence[Node], point: precise.Values, score: Any
) -> bool:
    """A stationary point may be a maximum, or lose to the ends of the range."""
    rivals = (_score(bound, target, limits, ((lift(other), ()),), point) for other in _GRID)
    return all(rival is None or _at_most(score, rival) for rival in rivals)


def _at_most(score: Any, rival: Any) -> bool:
    return bool(score - rival <= abs(rival) / 10**20)
