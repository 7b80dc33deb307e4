"""Z3 and cvc5, which are asked for a point where the givens hold and the goal does not.

Roots, and for cvc5 logarithms, become new variables with defining equations. Z3 has no
transcendental functions, and neither solver has sums of variable length.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from comparison.posing import CannotPose, Language, answer
from symbolic.syntax.statement import Statement

_MAX_ROOT, _MAX_TERMS = 12, 1000


class _Algebraic(Language):
    """What both solvers can say. cvc5's Python interface follows Z3's, so `api` is either."""

    def __init__(self, api: Any, statement: Statement) -> None:
        self.api, self.statement = api, statement
        self.definitions: list[Any] = []
        self.defined: dict[tuple[str, int], Any] = {}
        self.every, self.some = api.And, api.Or
        self.names = {
            "abs": lambda u: api.If(u >= 0, u, -u),
            "min": lambda u, v: api.If(u < v, u, v),
            "max": lambda u, v: api.If(u < v, v, u),
            "sqrt": lambda u: self.root(u, 2),
            "floor": self.floor,
            "ceiling": lambda u: -self.floor(-u),
            "factorial": lambda n: self.number(math.factorial(self.integer(n))),
            "binomial": lambda n, k: self.number(math.comb(self.integer(n), self.integer(k))),
        }

    def number(self, value: Fraction | int) -> Any:
        return self.api.RealVal(str(value))

    def floor(self, term: Any) -> Any:
        return self.api.ToReal(self.api.ToInt(term))

    def rational(self, term: Any) -> Fraction | None:
        plain = self.api.simplify(term)
        return plain.as_fraction() if self.api.is_rational_value(plain) else None

    def integer(self, term: Any) -> int:
        value = self.rational(term)
        if value is None or value.denominator != 1:
            raise CannotPose("a sum, product, factorial or binomial of variable size")
        return value.numerator

    def indices(self, low: Any, high: Any) -> list[Any]:
        return [self.number(k) for k in range(self.integer(low), self.integer(high) + 1)]

    def inverse(self, name: str, term: Any, domain: Any, equation: Callable[[Any], Any]) -> Any:
        """One variable for all occurrences, so that the solver need not find them equal."""
        key = name, term.get_id()
        if key not in self.defined:
            self.defined[key] = self.api.FreshReal()
            self.definitions.append(self.api.Implies(domain, equation(self.defined[key])))
        return self.defined[key]

    def repeated(self, term: Any, times: int) -> Any:
        return reduce(operator.mul, [term] * times) if times else self.number(1)

    def root(self, term: Any, degree: int) -> Any:
        if degree == 1:
            return term
        return self.inverse(
            f"root {degree}", term, term >= 0, lambda r: self.every(r >= 0, self.repeated(r, degree) == term)
        )

    def power(self, base: Any, exponent: Any) -> Any:
        ratio = self.rational(exponent)
        if ratio is None or ratio.denominator > _MAX_ROOT or abs(ratio) > _MAX_TERMS:
            return self.real_power(base, exponent)
        size = self.repeated(self.root(base, ratio.denominator), abs(ratio.numerator))
        return 1 / size if ratio < 0 else size

    def real_power(self, base: Any, exponent: Any) -> Any:
        return base**exponent

    def counterexample(self) -> list[Any]:
        api = self.api
        values = {
            v.name: api.ToReal(api.Int(v.name)) if v.integer else api.Real(v.name)
            for v in self.statement.variables
        }
        goal = self.say(self.statement.goal, values)
        givens = [self.say(given, values) for given in self.statement.givens]
        return [*self.definitions, *givens, api.Not(goal)]


class _Transcendental(_Algebraic):
    def __init__(self, api: Any, statement: Statement) -> None:
        super().__init__(api, statement)
        exp = api.Exponential
        self.names = {
            **self.names,
            "e": exp(self.number(1)),
            "pi": api.Pi(),
            "exp": exp,
            "log": lambda u: self.inverse("log", u, u > 0, lambda v: exp(v) == u),
            "sin": api.Sine,
            "cos": api.Cosine,
            "tan": api.Tangent,
            "asin": api.Arcsine,
            "acos": api.Arccosine,
            "atan": api.Arctangent,
            "sinh": lambda u: (exp(u) - exp(-u)) / 2,
            "cosh": lambda u: (exp(u) + exp(-u)) / 2,
            "tanh": lambda u: 1 - 2 / (1 + exp(2 * u)),
        }

    def real_power(self, base: Any, exponent: Any) -> Any:
        choose, names = self.api.If, self.names
        value = names["exp"](exponent * names["log"](names["abs"](base)))
        if self.statement.integers:  # an odd power keeps a negative base's sign
            value = choose(self.every(base < 0, self.api.ToInt(exponent) % 2 == 1), -value, value)
        return choose(base != 0, value, choose(exponent == 0, self.number(1), self.number(0)))


def _verdict(solver: Any, formulas: list[Any]) -> str:
    solver.add(*formulas)
    return {"sat": "refuted", "unsat": "proved"}.get(str(solver.check()), "unknown")


def ask_z3(statement: Statement, seconds: float) -> tuple[str, float, str]:
    import z3

    def judge() -> str:
        solver = z3.Solver()
        solver.set(timeout=math.ceil(1000 * seconds))
        return _verdict(solver, _Algebraic(z3, statement).counterexample())

    return answer(judge)


def ask_cvc5(statement: Statement, seconds: float) -> tuple[str, float, str]:
    from cvc5 import pythonic

    def solve(coverings: bool) -> str:
        solver = pythonic.SolverFor("ALL")
        solver.set("tlimit-per", math.ceil(1000 * seconds))
        if coverings:
            solver.set("nl-cov", True)
        return _verdict(solver, _Transcendental(pythonic, statement).counterexample())

    def judge() -> str:
        # Cylindrical coverings decide polynomial claims, and raise at a transcendental term.
        try:
            return solve(coverings=True)
        except RuntimeError:
            return solve(coverings=False)

    return answer(judge)
