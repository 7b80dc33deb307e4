"""Looks for an exact point at which a statement fails, without the kernel's arithmetic."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from proofs_checks.refute.campaign import Attack, attack, confirm
from proofs_checks.refute.precise import evaluate
from symbolic.numeric.floats import evaluate_floats
from symbolic.syntax.statement import Statement

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["Attack", "attack", "confirm", "evaluate", "evaluate_floats", "strategy"]


def strategy(statement: Statement) -> SearchStrategy[dict[str, Any]]:
    """A Hypothesis strategy of exact points that satisfy the givens. It is empty if none is found.

    An integer is an `int`, a real a `Fraction`, and a family nested lists. Only a value that an
    equality makes irrational is text, such as "sqrt(2)".
    """
    from proofs_checks.refute import strategies

    return strategies.strategy(statement)
