"""Triples, which looks for a sum of squares. It is under the GPL, and only this benchmark calls it."""

from functools import partial
from typing import Any

from triples import sum_of_squares

from comparison.posing import CannotPose, answer_in_time
from symbolic.syntax.statement import Statement
from symbolic.syntax.to_sympy import to_sympy
from symbolic.syntax.tree import Node, Rel, conjuncts


def _excess(relation: Node) -> Any:
    """The greater side less the lesser."""
    if not isinstance(relation, Rel) or relation.op == "!=":
        raise CannotPose("it is no inequality")
    lesser, greater = relation.children[:: -1 if relation.op[0] == ">" else 1]
    return to_sympy(greater - lesser).doit()


def _judge(statement: Statement, seconds: float) -> str:
    goals = conjuncts(statement.goal)
    if any(v.indices for v in statement.variables) or any(
        getattr(g, "op", "") not in ("<=", ">=") for g in goals
    ):
        raise CannotPose("a family, an equation or a strict bound")
    givens = [part for given in statement.givens for part in conjuncts(given)]
    zeros = [_excess(given) for given in givens if getattr(given, "op", "") == "="]
    signs = [_excess(given) for given in givens if getattr(given, "op", "") != "="]
    try:
        found = all(sum_of_squares(_excess(goal), signs, zeros, time_limit=seconds) for goal in goals)
    except MemoryError:
        raise
    except Exception:  # it has no one error for "I cannot"
        return "unknown"
    return "proved" if found else "unknown"


def ask_triples(statement: Statement, seconds: float) -> tuple[str, float, str]:
    return answer_in_time(partial(_judge, statement, seconds), seconds)
