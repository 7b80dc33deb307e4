"""Enclose an integral of numbers in ball arithmetic: that of exp(-x^3) from 0 to 1 is within 0.80751 +- 1e-5.

On a piece of width h the integral is h*f(middle) + h^3*f''(t)/24 for some t in it, if f is smooth there.
Otherwise it is h times a number between the least and the greatest value of f.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any

from proofs_checks.kernel.balls import BallEvaluator, TooWide
from proofs_checks.kernel.calculus import derivative, smoothness
from proofs_checks.kernel.steps import Rejected
from symbolic.precision import working_precision
from symbolic.syntax.tree import Big, Node, Rel, lift

_PIECES, _GRID = 400, 10**9


def _piece(f: Node, name: str, start: Any, width: Any) -> Any:
    over = BallEvaluator({name: start.union(start + width)})
    plain = width * over(f)
    with suppress(Rejected, TooWide):
        slope = derivative(f, name)
        needs = (*smoothness(f, name), *smoothness(slope, name))
        if all(isinstance(need, Rel) and _holds(need.op, over(need.left - need.right)) for need in needs):
            middle = BallEvaluator({name: start + width / 2})(f)
            return plain.intersection(
                width * middle + width * width * width * over(derivative(slope, name)) / 24
            )
    return plain


def _holds(op: str, gap: Any) -> bool:
    return bool((gap > 0 and op in (">", "!=")) or (gap < 0 and op in ("<", "!=")))


def enclosed(f: Node, name: str, low: Node, high: Node) -> tuple[Node, Node]:
    """Rational bounds. A ball is finite only if f has values throughout its piece."""
    with working_precision(64):
        try:
            start, end = map(BallEvaluator({}), (low, high))
            width = (end - start) / _PIECES
            total = sum(_piece(f, name, start + k * width, width) for k in range(_PIECES))
        except TooWide:
            raise Rejected("ball arithmetic does not enclose it") from None
        return _beyond(total, -1), _beyond(total, 1)


def _beyond(ball: Any, side: int) -> Node:
    """A decimal at or above the ball (1), or at or below it (-1)."""
    if not abs(ball) < 2**30:
        raise Rejected("it is too large for ball arithmetic")
    return lift(side * Fraction(int((side * _GRID * ball).upper().ceil().unique_fmpz()), _GRID))


def rounded(bound: Node, side: int) -> Node:
    """A bound that holds a long sum of numbers, as a decimal. Any other stays as it is."""
    with working_precision(64), suppress(TooWide, Rejected):
        if any(isinstance(part, Big) for part in bound.walk()):
            return _beyond(BallEvaluator({})(bound), side)
    return bound
