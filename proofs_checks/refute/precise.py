"""Terms in mpmath, to as many digits as are asked for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from flint import arb, ctx

from proofs_checks.refute import reals
from proofs_checks.refute.exact import Budget, Evaluator, Undefined
from proofs_checks.refute.witness import read_point
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import ZERO, Node, Rel

_WORK = 10**7


def evaluate(term: Node, point: Mapping[str, Any], digits: int = 30) -> Any:
    """The value of a term at an exact point, as an `mpmath.mpf` with `digits` correct digits.

    The work is done in balls, whose precision rises until cancellation is outrun. Raises ValueError
    where the term has no real value, and ArithmeticError where the digits are out of reach.
    """
    import mpmath

    statement = Statement.of(Rel("=", term, ZERO))
    exact = read_point(statement, point)
    missing = [v.name for v in statement.variables if v.name not in point and v.name not in exact]
    if missing:
        raise ValueError(f"the point has no value for {', '.join(missing)}")
    wanted = 4 * digits + 8
    for extra in (64, 512, 4096, 16_384):
        with ctx.workprec(wanted + extra):
            try:
                value = Evaluator(exact, Budget(_WORK)).value(statement.goal.children[0])
                ball = reals.ball(value) if reals.sign(value) else arb(0)
            except Undefined as error:
                raise ValueError(f"{text(error.term)} has no real value at this point") from None
            except reals.Undecided:
                continue
            if ball.rel_accuracy_bits() >= wanted:
                with mpmath.workprec(wanted):
                    return mpmath.mpf(tuple(map(int, ball.mid().man_exp())))
    raise ArithmeticError(f"could not evaluate {text(term)} to {digits} digits")
