"""Hypothesis strategies of exact points that satisfy the givens."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis import HealthCheck, Phase, currently_in_test_context, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Unsatisfiable

from proofs_checks.refute.screening import Sieve
from proofs_checks.refute.witness import value_text, write_point
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Point, judge
from symbolic.numeric.sampling import tables
from symbolic.numeric.sampling.draws import Placing, follow, recipe
from symbolic.numeric.sampling.plan import Plan, Step
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import TRUE, Node

_WORK = 100_000
_MOST_SHAPES, _RESERVE = 15, 256

_SIMPLE = st.sampled_from([fmpq(1), fmpq(0), fmpq(2), fmpq(1, 2), fmpq(3), fmpq(1, 3), fmpq(10), fmpq(1, 10)])


def _decimals(lowest: int, highest: int) -> st.SearchStrategy[Any]:
    digits, decades = (
        st.sampled_from(range(1, 100)),
        st.sampled_from(sorted(range(lowest, highest + 1), key=abs)),
    )
    return st.builds(lambda m, k: m * fmpq(10) ** k, digits, decades)


_DISTANCES = st.one_of(_SIMPLE, _decimals(-2, -1), _decimals(-3, 0), _decimals(-12, 9))
_FEW = st.sampled_from(range(31)).map(fmpq)
_COUNTS = st.one_of(_FEW, _SIMPLE, _decimals(-2, 0), _decimals(-2, 4))


def _places(step: Step) -> st.SearchStrategy[Placing]:
    """They shrink towards 1 past a bound, or the middle of two."""
    side, whole = st.sampled_from([1, -1]), st.sampled_from([0, 1, -1, 2, 3, 4, 10])
    if step.equals:
        return st.builds(Placing, st.just(0), st.just(fmpq(0)), side, whole)
    marks = range(1, len(step.landmarks) + 1)
    landmark = st.sampled_from([0] * 3 * len(marks) + list(marks))
    distance = _FEW if step.counts_terms else _COUNTS if step.integer else _DISTANCES
    return st.builds(Placing, landmark, distance, side, whole)


class _PointSource:
    """Admissible points of a statement in plain variables."""

    def __init__(self, statement: Statement, variant: int = 0) -> None:
        self._givens = replace(statement, goal=TRUE)
        self._plan = Plan(statement, variant)
        self._places = st.tuples(*map(_places, self._plan.steps))

    def _admissible(self, places: list[Placing]) -> Point | None:
        point = follow(self._plan, places, Budget(_WORK))
        for row, step in enumerate(self._plan.steps):
            if point and isinstance(point[step.name], Node) and not step.equals:
                # Step off an irrational boundary, to a rational point beside it.
                places[row] = places[row]._replace(distance=fmpq(1, 10**9))
                point = follow(self._plan, places, Budget(_WORK))
        return (
            point
            if point is not None and judge(self._givens, point, Budget(_WORK)).status == "holds"
            else None
        )

    @cached_property
    def _reserve(self) -> list[list[Placing]]:
        """Recipes found in bulk, for when a given could not be solved and a draw misses it."""
        screen = Sieve(self._givens, self._plan, np.random.default_rng(0))
        with np.errstate(all="ignore"):
            found = screen.run(screen.draw(4096, reach=9))
            batches = [found.batch[:, :, found.simplest(np.flatnonzero(found.counted))]]
            if batches[0].shape[2] < _RESERVE and self._plan.steps:
                # The givens leave a thin region: move into it, and spread out there.
                for bred in screen.descend(found, TRUE, 16, 32, 3 if found.counted.any() else 30):
                    batches.append(bred.batch[:, :, bred.simplest(np.flatnonzero(bred.counted))])
        batch = np.concatenate(batches, axis=2)
        return [recipe(batch, column) for column in range(0, batch.shape[2], batch.shape[2] // _RESERVE + 1)]

    def _from_reserve(self, start: int) -> Point | None:
        recipes = islice(self._reserve[start:] + self._reserve[:start], 20)
        return next(
            (point for places in recipes if (point := self._admissible(list(places))) is not None), None
        )

    @cached_property
    def has_points(self) -> bool:
        return self._from_reserve(0) is not None

    def draw(self, draw: st.DrawFn) -> Point:
        places = draw(self._places)
        point = self._admissible(list(places))
        if point is None:
            # The draw picks the replacement, so that examples stay varied and repeat.
            point = self._from_reserve(hash(places) % len(self._reserve))
        return point or self._from_reserve(0) or {}


def _exact_points(statement: Statement) -> st.SearchStrategy[Point]:
    sources: list[tuple[tables.Shape, _PointSource]] = []
    if tables.has_families(statement):
        for shape in islice(tables.shapes(statement), _MOST_SHAPES):
            with suppress(tables.NoTable):
                sources.append((shape, _PointSource(tables.write_out(statement, shape, 6000))))
    else:
        sources = [({}, _PointSource(statement, variant)) for variant in range(4)]
    sources = [(shape, source) for shape, source in sources if source.has_points]
    if not sources or tables.has_unbounded_given(statement):
        return st.nothing()

    @st.composite
    def points(draw: st.DrawFn) -> Point:
        shape, source = draw(st.sampled_from(sources))
        return source.draw(draw) | {name: fmpq(value) for name, value in shape.items()}

    return points()


def strategy(statement: Statement) -> st.SearchStrategy[dict[str, Any]]:
    def plain(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [plain(name, item) for item in value]
        if isinstance(value, dict):
            return {index: plain(name, item) for index, item in value.items()}
        return int(value) if name in statement.integers and isinstance(value, Fraction) else value

    def written(point: Point) -> dict[str, Any]:
        values = write_point(
            statement, point, lambda v: value_text(v) if isinstance(v, Node) else reals.to_fraction(v)
        )
        return {name: plain(name, value) for name, value in values.items()}

    return st.deferred(lambda: _exact_points(statement)).map(written)


def examples(statement: Statement, count: int) -> list[Point]:
    """Seeded draws from the strategy. There are none inside someone's Hypothesis test: they do not nest."""
    if currently_in_test_context():
        return []
    found: list[Point] = []

    @seed(0)
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(_exact_points(statement))
    def collect(point: Point) -> None:
        found.append(point)

    # Hypothesis keeps notes in the working directory, even with no database.
    home: Any = storage_directory(intent_to_write=False)
    with TemporaryDirectory() as scratch, suppress(Unsatisfiable):
        set_hypothesis_home_dir(scratch)
        try:
            collect()
        finally:
            set_hypothesis_home_dir(getattr(home, "path", home))
    return found
