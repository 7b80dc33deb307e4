"""Candidate points from Z3's models. Like any other, they count only once confirmed."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import z3
from flint import fmpq, fmpz_poly

from symbolic import clock
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Evaluator, Point, Undefined
from symbolic.numeric.sampling.folding import negative, product, total
from symbolic.precision import working_precision
from symbolic.syntax.domain import conditions
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import (
    Add,
    And,
    Call,
    Div,
    Mul,
    Neg,
    Node,
    Or,
    Pow,
    Rel,
    Var,
    call,
    lift,
    literal,
)

_RESOURCES = 150_000
_LONGEST_WAIT = 0.25
# Z3 overruns its limits on high degrees, and on many variables at moderate ones.
_MOST_DEGREE, _MOST_VARIABLES, _LARGEST = 8, 10, 400
_COMPARISONS = {"<": "__lt__", "<=": "__le__", "=": "__eq__", "!=": "__ne__", ">=": "__ge__", ">": "__gt__"}


class _NotAlgebraic(Exception):
    pass


def _degree(node: Node) -> float:
    if not node.free:
        return 0
    degrees = [_degree(child) for child in node.children]
    match node:
        case Pow(_, exponent) if (power := literal(exponent)) is not None:
            return degrees[0] * min(max(abs(power.numerator), power.denominator), 100)
        case Mul() | Div():
            return sum(degrees)
    return max(degrees, default=1)


class _Translation:
    def __init__(self, statement: Statement, context: Any) -> None:
        self.context = context
        self.variables = {
            v.name: (z3.Int if v.integer else z3.Real)(f"v{k}", context)
            for k, v in enumerate(statement.variables)
        }
        self.definitions: list[Any] = []
        self._done: dict[Node, Any] = {}

    def formula(self, node: Node) -> Any:
        if node.size > _LARGEST or _degree(node) > _MOST_DEGREE:
            raise _NotAlgebraic
        match node:
            case Rel(op, left, right):
                return getattr(self.term(left), _COMPARISONS[op])(self.term(right))
            case And(parts) | Or(parts):
                return (z3.And if isinstance(node, And) else z3.Or)([self.formula(part) for part in parts])
        raise _NotAlgebraic

    def term(self, node: Node) -> Any:
        if node not in self._done:
            self._done[node] = self._term(node) if node.free else self._constant(node)
        return self._done[node]

    def _constant(self, node: Node) -> Any:
        """Irrational constants are rounded."""
        try:
            with working_precision(100):
                value = reals.midpoint(Evaluator({}, Budget(10_000)).value(node))
        except (Undefined, reals.Undecided):
            raise _NotAlgebraic from None
        if value.height_bits() > 1000:
            raise _NotAlgebraic
        return z3.RealVal(str(value), self.context)

    def _root(self, base: Any, degree: int) -> Any:
        root = z3.Real(f"r{len(self.definitions)}", self.context)
        self.definitions.append(z3.And(root >= 0, z3.Or(base < 0, z3.Product([root] * degree) == base)))
        return root

    def _term(self, node: Node) -> Any:
        if isinstance(node, Var):
            variable = self.variables[node.name]
            return z3.ToReal(variable) if variable.is_int() else variable
        if not isinstance(node, Add | Mul | Neg | Div | Pow | Call):
            raise _NotAlgebraic
        args = [self.term(child) for child in node.children]
        match node:
            case Add():
                return z3.Sum(args)
            case Mul():
                return z3.Product(args)
            case Neg():
                return -args[0]
            case Div():
                return args[0] / args[1]
            case Pow(_, exponent) if power := literal(exponent):
                base = args[0] if power.denominator == 1 else self._root(args[0], power.denominator)
                size = reduce(lambda a, b: a * b, [base] * abs(power.numerator))
                return size if power > 0 else 1 / size
            case Call("sqrt"):
                return self._root(args[0], 2)
            case Call("abs"):
                return z3.If(args[0] < 0, -args[0], args[0])
            case Call("min" | "max" as name):
                return z3.If(args[0] < args[1], *(args if name == "min" else args[::-1]))
            case Call("floor"):
                return z3.ToReal(z3.ToInt(args[0]))
            case Call("ceiling"):
                return -z3.ToReal(z3.ToInt(-args[0]))
        raise _NotAlgebraic

    def those_that_translate(self, formulas: list[Node]) -> list[Any]:
        found = []
        for formula in formulas:
            try:
                found.append(self.formula(formula))
            except _NotAlgebraic:
                continue
        return found


def _exact(value: Any) -> Any:
    """A rational, or a radical where the number is one, or else a rational close by."""
    if z3.is_int_value(value) or z3.is_rational_value(value):
        return fmpq(value.as_string())
    if not z3.is_algebraic_value(value):
        return fmpq(0)
    near = fmpq(value.approx(40).as_string())
    _, factors = fmpz_poly([int(c.as_string()) for c in value.poly()]).factor()
    least = min((factor for factor, _ in factors), key=lambda factor: abs(factor(near)))
    match [int(coefficient) for coefficient in least.coeffs()]:
        case [c, b, a]:
            middle = Fraction(-b, 2 * a)
            spread = call("sqrt", middle**2 - Fraction(c, a))
            return total([lift(middle), spread if reals.to_fraction(near) > middle else negative(spread)])
        case [c, *between, a] if not any(between):
            size = Pow(lift(abs(Fraction(c, a))), lift(Fraction(1, least.degree())))
            return product([lift(1 if near > 0 else -1), size])
    return near


def candidates(statement: Statement, deadline: float) -> Iterator[Point]:
    """Models of the givens in which the goal fails, then ones in which it has no value.

    Formulas that are not algebraic are left out, which only widens the search.
    """
    if len(statement.variables) > _MOST_VARIABLES:
        return
    translation = _Translation(statement, z3.Context())
    translate = translation.those_that_translate
    givens = translate([part for given in statement.givens for part in (*conditions(given), given)])
    needs, goal = translate(list(conditions(statement.goal))), translate([statement.goal])
    questions = [[*needs, z3.Not(goal[0])]] if goal else [[]] if givens else []
    if needs:
        questions.append([z3.Not(z3.And(needs))])
    for question in questions:
        wait = min(deadline - clock.now(), _LONGEST_WAIT)
        if wait < 0.01:
            return
        solver = z3.Solver(ctx=translation.context)
        solver.set(rlimit=_RESOURCES)
        solver.add(*givens, *translation.definitions, *question)
        try:
            with clock.alarm(wait, translation.context.interrupt):
                answer = solver.check()
            if answer == z3.sat:
                model = solver.model()
                yield {
                    name: _exact(model.eval(v, model_completion=True))
                    for name, v in translation.variables.items()
                }
        except (z3.Z3Exception, ValueError):  # ValueError: a model with thousands of digits
            continue
