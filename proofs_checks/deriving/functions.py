"""`optimize`, `solve` and `unroll`, as Python and the command line call them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from proofs_checks.deriving import asking, reading
from proofs_checks.deriving.answers import Optimum, Solution, Unrolled

SECONDS = 30.0


def optimize(
    objective: Any,
    over: Any,
    given: Any = (),
    integers: str | Iterable[Any] = (),
    *,
    maximize: bool = False,
    let: str = "",
    timeout: float = SECONDS,
) -> Optimum:
    """The best values of the names in `over`, with their regimes. Their constraints are among the givens."""
    return asking.optimize(reading.optimizing(objective, over, given, integers, let, maximize), timeout)


def solve(
    statement: Any,
    unknown: Any,
    given: Any = (),
    integers: str | Iterable[Any] = (),
    *,
    for_all: Any = (),
    let: str = "",
    timeout: float = SECONDS,
) -> Solution:
    """The condition on `unknown` under which the statement holds, at all values of the names in `for_all`."""
    return asking.solve(reading.solving(statement, unknown, for_all, given, integers, let), timeout)


def unroll(
    recurrence: Any,
    given: Any = (),
    integers: str | Iterable[Any] = (),
    *,
    let: str = "",
    timeout: float = SECONDS,
) -> Unrolled:
    """A bound on a[T], from a relation such as a[t + 1] <= (1 - c)*a[t] + b. A given in t holds at each t."""
    return asking.unroll(reading.question_of(recurrence, given, integers, let), timeout)
