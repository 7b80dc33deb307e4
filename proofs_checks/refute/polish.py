"""Newton's method on the slack, in high precision, from a minimum that floats have found."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from symbolic import clock
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Evaluator, Undefined
from symbolic.numeric.reals import Rational, Undecided
from symbolic.numeric.sampling.draws import Placing, follow, rationalize
from symbolic.numeric.sampling.plan import Plan
from symbolic.precision import working_precision
from symbolic.syntax.tree import Rel

_BITS = 512
_STEP = fmpq(1, 2**100)
_MOST_VARIABLES, _ROUNDS = 4, 4


def polish(plan: Plan, places: list[Placing], goal: Rel, budget: Budget) -> Iterator[list[Placing]]:
    """Recipes of ever smaller slack."""
    rows = [
        row
        for row, (step, place) in enumerate(zip(plan.steps, places, strict=True))
        if not step.integer and not step.equals and place.distance > 0
    ]

    def moved(changes: list[tuple[int, Rational]]) -> list[Placing]:
        new = list(places)
        for row, change in changes:
            new[row] = new[row]._replace(distance=new[row].distance + places[row].distance * change)
        return new

    def slack(recipe: list[Placing]) -> Rational:
        point = follow(plan, recipe, budget, _BITS)
        if point is None or clock.now() > budget.deadline:
            raise Undecided
        with working_precision(_BITS):
            evaluator = Evaluator(point, budget)
            gap = reals.midpoint(reals.subtract(evaluator.value(goal.left), evaluator.value(goal.right)))
        return gap * gap if goal.op == "!=" else -gap if goal.op in ("<", "<=") else gap

    try:
        for _ in range(_ROUNDS if 0 < len(rows) <= _MOST_VARIABLES else 0):
            here = slack(places)
            ahead = {row: slack(moved([(row, _STEP)])) for row in rows}
            hessian = np.zeros((len(rows), len(rows)))
            for i, a in enumerate(rows):
                for j, b in enumerate(rows[: i + 1]):
                    bend = slack(moved([(a, _STEP), (b, _STEP)])) - ahead[a] - ahead[b] + here
                    hessian[i, j] = hessian[j, i] = float(bend / _STEP**2)
            gradient = np.array([float((ahead[row] - here) / _STEP) for row in rows])
            step = -np.linalg.lstsq(hessian, gradient, rcond=1e-12)[0]
            if not np.all(np.abs(step) < 0.9):
                return
            better = moved(
                [(row, rationalize(change)) for row, change in zip(rows, step.tolist(), strict=True)]
            )
            if slack(better) >= here:
                return
            places = better
            yield places
    except (Undecided, Undefined, OverflowError, np.linalg.LinAlgError):
        return
