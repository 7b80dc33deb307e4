"""The order of an attack: the hint, then each stage, and for families each size."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

import numpy as np
from flint import fmpq

from proofs_checks.refute import reals, tables
from proofs_checks.refute.exact import Budget, Outcome, Point, judge
from proofs_checks.refute.hunt import Find, Hunt, Over
from proofs_checks.refute.witness import read_point, side_texts, write_point
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Node, Rel, Var, lift

_CONFIRMING_WORK = 3_000_000


@dataclass(frozen=True)
class Attack:
    verdict: Literal["refuted", "undefined"] | None = None
    witness: dict[str, Any] | None = None
    failing: str = ""
    """The relation that fails, or the term that has no value."""
    sides: tuple[str, str] | None = None
    points: int = 0
    """How many distinct admissible points were evaluated."""


def confirm(statement: Statement, point: Mapping[str, Any]) -> Attack:
    """Judge one exact point. `points` is 1 if the givens were shown to hold there, and otherwise 0.

    Values are integers, fractions or text such as "1/3" and "pi/2", in nested lists for a family.
    """
    exact = read_point(statement, point)
    if _missing(statement, exact):
        raise ValueError(f"the point has no value for {', '.join(_missing(statement, exact))}")
    outcome = judge(statement, exact, Budget(_CONFIRMING_WORK))
    return _report(statement, Find(exact, outcome), int(outcome.status not in ("inadmissible", "doubtful")))


def attack(
    statement: Statement, seconds: float, *, thorough: bool, hint: Mapping[str, Any] | None = None
) -> Attack:
    """Look for an exact point at which the givens hold and the goal fails or has no value.

    The work is seeded and fixed, so the answer repeats unless `seconds` cuts it short.
    """
    if tables.has_unbounded_given(statement):
        return Attack()
    campaign = _Campaign(statement, time.monotonic() + seconds, thorough)
    with np.errstate(all="ignore"):
        if hint:
            campaign.follow_hint(read_point(statement, hint))
        campaign.run()
    return _report(statement, campaign.find, campaign.points)


def _missing(statement: Statement, point: Point) -> list[str]:
    return [v.name for v in statement.variables if not v.indices and v.name not in point]


def _report(statement: Statement, find: Find | None, points: int) -> Attack:
    match find:
        case Find(point, Outcome("refuted" | "undefined" as verdict, Node() as failing, sides)):
            shown = sides and side_texts(*sides)
            return Attack(verdict, write_point(statement, point), text(failing), shown, max(points, 1))
    return Attack(points=points)


class _Campaign:
    def __init__(self, statement: Statement, deadline: float, thorough: bool) -> None:
        self.statement, self.deadline, self.thorough = statement, deadline, thorough
        self.find: Find | None = None
        self.points = 0

    @property
    def over(self) -> bool:
        refuted = self.find is not None and self.find.outcome.status == "refuted"
        return refuted or time.monotonic() > self.deadline

    def _keep(self, find: Find) -> None:
        if find.outcome.status == "refuted" or (find.outcome.status == "undefined" and not self.find):
            self.find = find

    def _collect(self, hunt: Hunt, shape: tables.Shape | None = None) -> None:
        self.points += hunt.points
        if hunt.find and (hunt.refuted or not self.find) and (find := hunt.shrunk()):
            if shape is not None:
                # The verdict is on the statement as it was put, not on the table written from it.
                point = find.point | {name: fmpq(value) for name, value in shape.items()}
                find = Find(point, judge(self.statement, point, Budget(_CONFIRMING_WORK)))
            self._keep(find)

    def follow_hint(self, point: Point) -> None:
        """A hint that leaves some variables out has them searched for."""
        if not _missing(self.statement, point):
            outcome = judge(self.statement, point, Budget(_CONFIRMING_WORK, self.deadline))
            self._keep(Find(point, outcome))
            if outcome.status not in ("doubtful", "undecided"):
                return
        names = tables.shape_names(self.statement)
        fixed = {n: int(v.p) for n, v in point.items() if n in names and isinstance(v, fmpq) and v.q == 1}
        for shape in islice(tables.shapes(self.statement, fixed), 4):
            with suppress(tables.NoTable):
                plain = tables.write_out(self.statement, shape, 20_000).statement
                pinned = [
                    Rel(
                        "=", Var(v.name), value if isinstance(value, Node) else lift(reals.to_fraction(value))
                    )
                    for v in plain.variables
                    if (value := point.get(v.name)) is not None
                ]
                hunt = Hunt(replace(plain, givens=(*pinned, *plain.givens)), self.deadline, 0)
                with suppress(Over):
                    hunt.quick()
                self._collect(hunt, shape)
            if self.over:
                return

    def run(self) -> None:
        if self.over:
            return
        if tables.has_families(self.statement):
            self._attack_tables()
            return
        hunt = Hunt(self.statement, self.deadline, int(self.thorough))
        with suppress(Over):
            if not self.statement.variables:
                hunt.try_point({}, Budget(_CONFIRMING_WORK / (1 if self.thorough else 100), self.deadline), 4)
            elif self.thorough:
                self._all_stages(hunt)
            else:
                hunt.quick()
        self._collect(hunt)

    def _all_stages(self, hunt: Hunt) -> None:
        hunt.quick()
        hunt.thorough()
        hunt.ask_z3()
        for variant in (1, 2):
            hunt.again(variant)

    def _attack_tables(self) -> None:
        hunts: list[tuple[Hunt, tables.Shape]] = []
        work = 12_000 if self.thorough else 500
        with suppress(Over):
            for shape in islice(tables.shapes(self.statement), 40 if self.thorough else 8):
                try:
                    table = tables.write_out(self.statement, shape, 6000)
                except tables.NoTable:
                    continue
                hunt = Hunt(table.statement, self.deadline, int(self.thorough))
                hunts.append((hunt, shape))
                screen = hunt.screen()
                found = hunt.sweep(screen, 512, 6)
                if self.thorough:
                    hunt.descend(screen, found, table.statement.goal, 8, 48, 12)
                work -= sum(len(list(f.walk())) for f in (table.statement.goal, *table.statement.givens))
                if work < 0:
                    break
        for hunt, shape in hunts:
            self._collect(hunt, shape)
