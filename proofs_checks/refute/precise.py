"""Evaluate a term to any number of digits, at a point in the form of a witness."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from proofs_checks.refute.witness import read_point
from symbolic.numeric import precise
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import ZERO, Node, Rel


def evaluate(term: Node, point: Mapping[str, Any], digits: int = 30) -> Any:
    """The value of a term at an exact point, as an `mpmath.mpf` with `digits` correct digits.

    Raises ValueError where the term has no real value, and ArithmeticError where the digits are out of reach.
    """
    statement = Statement.of(Rel("=", term, ZERO))
    exact = read_point(statement, point)
    missing = [v.name for v in statement.variables if v.name not in point and v.name not in exact]
    if missing:
        raise ValueError(f"the point has no value for {', '.join(missing)}")
    try:
        return precise.value(term, exact, digits)
    except precise.UnresolvedError as error:
        raise ArithmeticError(str(error)) from None
    except precise.NoValueError as error:
        raise ValueError(str(error)) from None
