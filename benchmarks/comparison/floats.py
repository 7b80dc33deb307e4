"""Plain Hypothesis: 1,000 examples in floats, drawn within each variable's constant bounds.

An example that overflows or leaves a domain is discarded. It can refute, and never prove.
"""

import math
from functools import partial
from typing import Any

from hypothesis import HealthCheck, Phase, given, reject, settings, strategies
from hypothesis.errors import Unsatisfiable

from comparison.posing import RELATIONS, Language, Values, answer, ends
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.tree import Big, Call, Node, Rel, conjuncts

_MAX_TERMS, _COUNTING_RANGE = 1000, 100
_IN_MATH = "e pi exp log sqrt sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh erf erfc gamma"
_SETTINGS = settings(
    max_examples=1000,
    phases=[Phase.generate],
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


class _Fails(Exception):
    """The goal is false at an example."""


class _Floats(Language):
    def __init__(self) -> None:
        self.number, self.power, self.every, self.some = float, math.pow, all, any
        self.names = {
            **{name: getattr(math, name) for name in _IN_MATH.split()},
            "abs": abs,
            "min": min,
            "max": max,
            "floor": math.floor,
            "ceiling": math.ceil,
            "loggamma": math.lgamma,
            "factorial": lambda u: math.gamma(u + 1),
            "binomial": self.binomial,
            "xlogx": lambda u: u and u * math.log(u),
            "xlogy": lambda u, v: u and u * math.log(v),
        }

    def indices(self, low: float, high: float) -> list[float]:
        if high - low > _MAX_TERMS:
            raise OverflowError("too many terms")
        return [float(k) for k in range(math.ceil(low), math.floor(high) + 1)]

    def binomial(self, n: float, k: float) -> float:
        if k % 1:
            return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)
        value = float(k >= 0)
        for i in self.indices(1, k):
            value = value * (n + 1 - i) / i
        return value


_FLOATS = _Floats()


def _counts(node: Node) -> bool:
    return isinstance(node, Big) or (isinstance(node, Call) and node.name in ("factorial", "binomial"))


def _draws(statement: Statement, variable: Variable) -> strategies.SearchStrategy[float]:
    low, high = ends(statement, variable.name, partial(_FLOATS.say, values={}))
    if not variable.integer:
        return strategies.floats(low.value, high.value, exclude_min=low.open, exclude_max=high.open)
    least, most = low.value, high.value
    if any(map(_counts, statement.goal.walk())):  # or nearly every example would overflow
        centre = min(max(least, 0), most)
        least, most = max(least, centre - _COUNTING_RANGE), min(most, centre + _COUNTING_RANGE)
    limits = [math.floor(end) if math.isfinite(end) else None for end in (least, most)]
    return strategies.integers(*limits).map(float)


def _holds(formula: Node, point: Values, tolerance: float) -> Any:
    if not isinstance(formula, Rel):
        return _FLOATS.say(formula, point)
    left, right = _FLOATS.say(formula.left, point), _FLOATS.say(formula.right, point)
    if not (math.isfinite(left) and math.isfinite(right)):
        raise OverflowError
    return RELATIONS[formula.op](left, right) or abs(left - right) < tolerance * max(1, abs(left), abs(right))


def _judge(statement: Statement, tolerance: float) -> str:
    @_SETTINGS
    @given(strategies.fixed_dictionaries({v.name: _draws(statement, v) for v in statement.variables}))
    def holds_at(point: Values) -> None:
        try:
            if not all(_FLOATS.say(condition, point) for condition in statement.givens):
                reject()
            if not all(_holds(part, point, tolerance) for part in conjuncts(statement.goal)):
                raise _Fails
        except (ArithmeticError, ValueError):
            reject()

    try:
        holds_at()
    except _Fails:
        return "refuted"
    except Unsatisfiable:
        return "unknown"
    return "tested"


def ask_hypothesis(statement: Statement, seconds: float) -> tuple[str, float, str]:
    """Sides that agree to nine digits, or nine places, pass whatever the relation."""
    return answer(partial(_judge, statement, 1e-9))


def ask_strict_hypothesis(statement: Statement, seconds: float) -> tuple[str, float, str]:
    """With no tolerance, rounding alone "refutes" many true claims."""
    return answer(partial(_judge, statement, 0))


# Hypothesis sets itself up in its first test, and no claim should pay for that.
settings(_SETTINGS, max_examples=5)(given(strategies.floats())(lambda _: None))()
