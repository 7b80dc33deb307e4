"""Screens recipes in bulk, and breeds those that come nearest to failing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symbolic.numeric.floats import Array, Floats
from symbolic.numeric.jitter import Jitter
from symbolic.numeric.sampling.draws import DISTANCE, LANDMARK, WHOLES, draw, follow_in_floats
from symbolic.numeric.sampling.plan import Plan
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Node, Rel

_TIE = 1e-13
_TERMS_A_POINT = 24
_INADMISSIBLE = 1e4
"""Above the score of every admissible point."""


@dataclass
class Screened:
    batch: Array
    values: dict[str, Array]
    shortfall: Array
    """By how much the worst given fails."""
    counted: Array
    """Whether the givens hold, as far as floats can tell, and the goal was evaluated."""
    margin: Array
    noise: Array

    @property
    def usable(self) -> Array:
        return self.shortfall < _TIE

    @property
    def failing(self) -> Array:
        return self.usable & (self.margin + self.noise < 0)

    @property
    def score(self) -> Array:
        """Least where the goal is nearest to failing for certain."""
        safe = np.nan_to_num(np.arcsinh(self.margin + self.noise), nan=1e3, posinf=1e3, neginf=1e3)
        return np.where(self.usable, safe, _INADMISSIBLE + self.shortfall)

    def simplest(self, columns: Array) -> Array:
        """The columns, those with small whole numbers and simple fractions first."""
        if not self.values or len(columns) < 2:
            return columns
        values = np.array([value[columns] for value in self.values.values()])
        cost = np.abs(np.log(np.where(values == 0, 1, np.abs(values)))) + 0.1 * (values < 0)
        cost += 4 * (np.abs(values * 60 - np.round(values * 60)) > 1e-9)
        _, first = np.unique(np.sqrt(np.arange(2, len(values) + 2)) @ values, return_index=True)
        return columns[first[np.argsort(cost.sum(axis=0)[first], kind="stable")]]


class Sieve:
    """Use it under `np.errstate(all="ignore")`."""

    def __init__(self, statement: Statement, plan: Plan, random: np.random.Generator) -> None:
        self.statement, self.plan, self.random = statement, plan, random
        self._jitter = Jitter(statement.integers, random)

    def draw(self, count: int, reach: float = 32) -> Array:
        return draw(self.plan, count, self.random, reach)

    def run(self, batch: Array, goal: Node | None = None, relative: Array = True, terms: int = 0) -> Screened:
        count = batch.shape[2]
        goal = goal or self.statement.goal
        floats = follow_in_floats(self.plan, batch, terms or _TERMS_A_POINT * count)
        worst, strictly = np.zeros(count), np.zeros(count)
        for given in self.statement.givens:
            held = strictly if isinstance(given, Rel) and given.op in ("<", ">", "!=") else worst
            np.minimum(held, floats.margin(given), out=held)
        shortfall = np.nan_to_num(-np.minimum(worst, strictly), nan=2)
        margin = np.broadcast_to(floats.margin(goal, relative), count)
        shaken = Floats(floats.variables, count, floats.terms, self._jitter).margin(goal, relative)
        noise = np.abs(shaken - margin) + np.where(relative, _TIE / 10, 0)
        counted = (shortfall < _TIE) & (strictly == 0) & np.isfinite(margin)
        return Screened(batch, dict(floats.variables), shortfall, counted, margin, noise)

    def descend(
        self, start: Screened, goal: Node, islands: int, children: int, rounds: int
    ) -> Iterator[Screened]:
        """Minimise the slack from several starts at once, yielding each generation.

        A third of the islands minimise the plain difference of the sides, and the rest its share.
        """
        contests = self.random.permutation(len(start.margin))
        contests = contests[: len(contests) // islands * islands].reshape(islands, -1)
        each = np.arange(islands)
        parents = start.batch[:, :, contests[each, start.score[contests].argmin(axis=1)]]
        relative = np.repeat(each % 3 != 2, children)
        rows = len(self.plan.steps)
        spread, drift = np.full(islands, 0.5), np.zeros((rows, islands))
        fresh = self.draw(2 * islands * children)
        for _ in range(rounds):
            batch, steps, sizes = self._breed(parents, spread, drift, fresh, children)
            found = self.run(batch, goal, relative)
            yield found
            best = found.score.reshape(islands, children).argmin(axis=1)
            winners = each * children + best
            parents = batch[:, :, winners]
            spread = np.clip(np.where(best > 0, np.sqrt(spread * sizes[winners]), spread / 4), 1e-9, 3)
            drift = 0.5 * drift + steps[:, winners]

    def _breed(
        self, parents: Array, spread: Array, drift: Array, fresh: Array, children: int
    ) -> tuple[Array, Array, Array]:
        """Children, the first of each brood unchanged, with their steps and step sizes."""
        random = self.random
        batch = np.repeat(parents, children, axis=2)
        shape = rows, count = batch.shape[1:]
        rank = np.arange(count) % children
        manner = random.random(count)
        sizes = np.where(manner > 0.8, 1, np.repeat(spread, children)) * np.exp(random.normal(0, 1.2, count))
        chosen = random.random(shape) < random.choice([0, 0.3, 1], count)
        single = np.arange(rows)[:, None] == random.integers(max(rows, 1), size=count)
        # Some children scale several variables alike, and some go on as their parent came.
        steps = np.where(manner > 0.95, random.normal(0, 2, count), random.normal(0, 1, shape))
        steps = steps * sizes * (chosen | single)
        onward = np.repeat(drift, children, axis=1) * np.exp(random.normal(0, 1, count))
        steps = np.where(manner < 0.1, onward, np.where(manner < 0.25, onward + steps, steps)) * (rank > 0)
        batch[DISTANCE] = np.minimum(batch[DISTANCE] * np.exp(np.minimum(steps, 50)), 1e200)
        batch[WHOLES] = np.clip(np.round(batch[WHOLES] * np.exp(np.minimum(steps, 5))), -1e15, 1e15)
        jump = single & (rank > 0) & (manner > 0.55)
        donors = fresh[:, :, random.integers(fresh.shape[2], size=count)]
        batch = np.where(jump & (manner < 0.76), donors, batch)
        batch[[LANDMARK, DISTANCE]] *= ~(jump & (manner > 0.76) & (manner < 0.8))
        return batch, steps, sizes
