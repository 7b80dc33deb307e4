"""SymPy, which has no one prover: it gets its assumptions, `simplify`, `solveset` and `ask` in turn."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import sympy

from comparison.posing import CannotPose, answer_in_time, ends
from symbolic.syntax.statement import Statement
from symbolic.syntax.to_sympy import to_sympy
from symbolic.syntax.tree import ForAll, Node, conjuncts


def _evaluated(node: Node, symbols: dict[str, Any]) -> Any:
    return to_sympy(node).xreplace({sympy.Symbol(name): new for name, new in symbols.items()}).doit()


def _assumed(statement: Statement) -> tuple[dict[str, Any], dict[str, Any]]:
    """Symbols with their signs; and terms such as 2 + positive, the only way to assume x > 2."""
    signed, shifted = {}, {}
    for variable in statement.variables:
        name = variable.name
        low, high = ends(statement, name, lambda limit: _evaluated(limit, {}))
        facts = ["integer" if variable.integer else "real"]
        if low.value >= 0:
            facts.append("positive" if low.open or low.value > 0 else "nonnegative")
        elif high.value <= 0:
            facts.append("negative" if high.open or high.value < 0 else "nonpositive")
        signed[name] = shifted[name] = sympy.Symbol(name, **dict.fromkeys(facts, True))
        if low.value != -math.inf and (low.value.is_integer or not variable.integer):
            excess = {facts[0]: True, "positive" if low.open else "nonnegative": True}
            shifted[name] = low.value + sympy.Symbol(name, **excess)
    return signed, shifted


def _simplified(goal: Node, symbols: dict[str, Any]) -> Any:
    def tidy(relation: Any) -> Any:
        if not relation.is_Relational:
            return relation
        return type(relation)(sympy.simplify(relation.lhs - relation.rhs).factor(), 0)

    return sympy.And(*(tidy(_evaluated(part, symbols)) for part in conjuncts(goal)))


def _never_fails(statement: Statement) -> bool | None:
    (variable,) = statement.variables
    x = sympy.Symbol(variable.name, real=True)
    conditions = [_evaluated(given, {variable.name: x}) for given in statement.givens]
    failures = sympy.S.Reals
    for condition in (*conditions, sympy.Not(_evaluated(statement.goal, {variable.name: x}))):
        period = sympy.periodicity(condition.lhs - condition.rhs, x) if condition.is_Relational else None
        # solveset answers for the first period alone, so beyond it only "nowhere" can be believed.
        if period and not failures.is_subset(sympy.Interval(0, period, right_open=True)):
            return True if sympy.solveset(condition, x, sympy.S.Reals).is_empty else None
        failures = sympy.solveset(condition, x, failures)
    if variable.integer:
        failures = failures.intersect(sympy.S.Integers)
    empty: bool | None = failures.is_empty
    return empty


def _methods(statement: Statement) -> Iterator[Callable[[], Any]]:
    signed, shifted = _assumed(statement)
    readings = [signed] if signed == shifted else [signed, shifted]
    for method in (_evaluated, _simplified):
        for symbols in readings:
            yield partial(method, statement.goal, symbols)
    if len(statement.variables) == 1:
        yield partial(_never_fails, statement)
    yield lambda: sympy.ask(
        _evaluated(statement.goal, signed),
        sympy.And(*(_evaluated(given, signed) for given in statement.givens)),
    )


def _judge(statement: Statement) -> str:
    nodes = [node for formula in (statement.goal, *statement.givens) for node in formula.walk()]
    if any(v.indices for v in statement.variables) or any(isinstance(node, ForAll) for node in nodes):
        raise CannotPose("a family or a quantifier")
    for method in _methods(statement):
        try:
            truth = method()
        except MemoryError:
            raise
        except Exception:  # SymPy has no one error for "I cannot"
            continue
        if isinstance(truth, bool | sympy.logic.boolalg.BooleanAtom):
            return "proved" if truth else "refuted"
    return "unknown"


def ask_sympy(statement: Statement, seconds: float) -> tuple[str, float, str]:
    return answer_in_time(partial(_judge, statement), seconds)


# SymPy imports much on first use, and no claim should pay for that.
sympy.ask(sympy.Q.positive(sympy.simplify(sympy.exp(sympy.Symbol("x", real=True)) + 1)))
