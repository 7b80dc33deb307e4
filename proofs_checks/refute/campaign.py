"""The order of an attack: the hint, then each stage, and for families each size."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

import numpy as np
from flint import fmpq

from proofs_checks.refute.hunt import Find, Hunt, HuntOver
from proofs_checks.refute.witness import read_point, side_texts, write_point
from symbolic import clock
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Judgement, Point, judge, sharp_sides
from symbolic.numeric.jitter import is_integral
from symbolic.numeric.sampling import tables
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import ForAll, Node, Rel, Var, lift

_Effort = Literal["glance", "short", "thorough"]
_TABLES: dict[_Effort, tuple[int, int]] = {"glance": (150, 4), "short": (200, 8), "thorough": (6000, 48)}
"""The size of all the tables that an attack writes out, and their number."""
_CONFIRMING_WORK = 3_000_000
_SHRINKING_SHARE = 0.08
_GLANCE_SECONDS = 0.2
_FEWEST_SHAPES = 2
_FEW_MEMBERS = 6
"""In the short attack, a larger table does without landmarks, which cost more than its points."""
_HYPOTHESIS_SECONDS = 1
"""Importing Hypothesis and starting it cannot be interrupted, and may take this long."""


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
    opened = _opened(statement)
    if all(variable.name in point for variable in opened.variables[len(statement.variables) :]):
        statement = opened
    exact = read_point(statement, point)
    if _missing(statement, exact):
        raise ValueError(f"the point has no value for {', '.join(_missing(statement, exact))}")
    outcome = judge(statement, exact, Budget(_CONFIRMING_WORK))
    return _report(statement, Find(exact, outcome), int(outcome.status not in ("inadmissible", "doubtful")))


def attack(
    statement: Statement,
    seconds: float,
    *,
    thorough: bool,
    hint: Mapping[str, Any] | None = None,
    simplest: bool = True,
) -> Attack:
    """Look for an exact point at which the givens hold and the goal fails or has no value.

    The work is seeded and fixed, so the answer repeats unless `seconds` cuts it short.
    Without `simplest` the first point is kept, which is quicker where nobody will read it.
    """
    return _Campaign(statement, seconds, "thorough" if thorough else "short", simplest).outcome(hint)


@lru_cache(maxsize=8)
def glance(statement: Statement) -> Attack:
    """The briefest attack, for what fails at most points. It keeps the first that it finds."""
    return _Campaign(statement, _GLANCE_SECONDS, "glance", simplest=False).outcome()


def _opened(statement: Statement) -> Statement:
    """A goal for all k from some integer on becomes a goal in a new variable k, to be searched."""
    goal = statement.goal
    if not isinstance(goal, ForAll) or goal.high or not is_integral(goal.low, statement.integers):
        return statement
    index = Var(fresh(goal.index, [variable.name for variable in statement.variables]))
    variables = (*statement.variables, Variable(index.name, integer=True))
    return _opened(
        Statement(variables, (*statement.givens, Rel(">=", index, goal.low)), body_at(goal, index))
    )


def _missing(statement: Statement, point: Point) -> list[str]:
    return [v.name for v in statement.variables if not v.indices and v.name not in point]


def _report(statement: Statement, find: Find | None, points: int) -> Attack:
    match find:
        case Find(point, Judgement("refuted" | "undefined" as verdict, Node() as failing) as outcome):
            sides = sharp_sides(statement, point, outcome)
            shown = sides and side_texts(*sides)
            return Attack(verdict, write_point(statement, point), text(failing), shown, max(points, 1))
    return Attack(points=points)


class _Campaign:
    def __init__(self, statement: Statement, seconds: float, effort: _Effort, simplest: bool) -> None:
        self.statement, self.effort, self.simplest = _opened(statement), effort, simplest
        self.thorough = effort == "thorough"
        self.end = clock.now() + seconds
        self.deadline = self.end - _SHRINKING_SHARE * min(seconds, 3)
        """When to stop searching, so as to leave time for shrinking."""
        self.find: Find | None = None
        self.points = 0

    def outcome(self, hint: Mapping[str, Any] | None = None) -> Attack:
        if tables.has_unbounded_given(self.statement):
            return Attack()
        with np.errstate(all="ignore"):
            if hint:
                self.follow_hint(read_point(self.statement, hint))
            self.run()
        return _report(self.statement, self.find, self.points)

    @property
    def over(self) -> bool:
        refuted = self.find is not None and self.find.outcome.status == "refuted"
        return refuted or clock.now() > self.deadline

    def _keep(self, find: Find) -> None:
        if find.outcome.status == "refuted" or (find.outcome.status == "undefined" and not self.find):
            self.find = find

    def _collect(self, hunt: Hunt, shape: tables.Shape | None = None) -> None:
        self.points += hunt.points
        is_wanted = hunt.find and (hunt.refuted or not self.find)
        if is_wanted and (find := hunt.shrunk(self.end) if self.simplest else hunt.find):
            if shape is not None:
                # The verdict is on the statement as it was put, not on the table written from it.
                point = find.point | {name: fmpq(value) for name, value in shape.items()}
                find = Find(point, judge(self.statement, point, Budget(_CONFIRMING_WORK)))
            self._keep(find)

    def follow_hint(self, point: Point) -> None:
        """A hint that leaves some variables out has them searched for."""
        if not _missing(self.statement, point):
            outcome = judge(self.statement, point, Budget(_CONFIRMING_WORK, self.end))
            self._keep(Find(point, outcome))
            self.points += outcome.status == "holds"
            if outcome.status not in ("doubtful", "undecided"):
                return
        names = tables.shape_names(self.statement)
        fixed = {n: int(v.p) for n, v in point.items() if n in names and isinstance(v, fmpq) and v.q == 1}
        for shape in islice(tables.shapes(self.statement, fixed), 4):
            with suppress(tables.NoTable):
                plain = tables.write_out(self.statement, shape, 20_000)
                pinned = [
                    Rel(
                        "=", Var(v.name), value if isinstance(value, Node) else lift(reals.to_fraction(value))
                    )
                    for v in plain.variables
                    if (value := point.get(v.name)) is not None
                ]
                hunt = Hunt(replace(plain, givens=(*pinned, *plain.givens)), self.deadline, 0)
                with suppress(HuntOver):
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
        with suppress(HuntOver):
            if not self.statement.variables:
                hunt.try_point({}, Budget(_CONFIRMING_WORK / (1 if self.thorough else 100), self.deadline), 4)
            elif self.thorough:
                self._all_stages(hunt)
            elif self.effort == "glance":
                hunt.glance()
            else:
                hunt.quick()
        self._collect(hunt)

    def _all_stages(self, hunt: Hunt) -> None:
        hunt.quick()
        hunt.thorough()
        hunt.ask_z3()
        hunt.again(1)
        if not hunt.find:
            hunt.again(2)
            if self.deadline - clock.now() > _HYPOTHESIS_SECONDS:
                hunt.ask_hypothesis()

    def _attack_tables(self) -> None:
        hunts: list[tuple[Hunt, tables.Shape]] = []
        work, most = _TABLES[self.effort]
        with suppress(HuntOver):
            for shape in islice(tables.shapes(self.statement), most):
                with suppress(tables.NoTable):
                    plain = tables.write_out(self.statement, shape, 6000)
                    marked = self.thorough or (
                        self.effort == "short" and len(plain.variables) <= _FEW_MEMBERS
                    )
                    hunts.append((Hunt(plain, self.deadline, int(self.thorough), landmarks=marked), shape))
                    hunts[-1][0].table(12 if self.thorough else 0)
                    work -= sum(len(list(formula.walk())) for formula in (plain.goal, *plain.givens))
                if (work < 0 and len(hunts) >= _FEWEST_SHAPES) or self.over:
                    break
            if self.thorough:
                richest_first = sorted(hunts, key=lambda item: min(item[1].values(), default=2) < 2)
                for hunt, _ in richest_first[:6]:
                    hunt.table(30, variant=1)
                    hunt.ask_z3()
        refuted = next((item for item in hunts if item[0].refuted), None)
        if refuted:
            self._collect(*refuted)
        # Whatever failed, it may fail sooner under a harder look at the sizes just below.
        while self.simplest and refuted and (refuted := _smaller(hunts[: hunts.index(refuted)], refuted[1])):
            self._collect(*refuted)
        for hunt, shape in hunts:
            if not hunt.refuted:
                self._collect(hunt, shape)


def _smaller(
    hunts: list[tuple[Hunt, tables.Shape]], failing: tables.Shape
) -> tuple[Hunt, tables.Shape] | None:
    for hunt, shape in hunts:
        if sum(abs(shape[name] - failing[name]) for name in shape) == 1:
            with suppress(HuntOver):
                hunt.table(20)
            if hunt.refuted:
                return hunt, shape
    return None
