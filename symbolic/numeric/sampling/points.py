"""Floating-point points of moderate size that satisfy a list of givens.

For `0 < p < 1, p + q = 1`, `admissible` gives some 240 pairs, spread over the interval and near both ends.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import islice

import numpy as np

from symbolic.numeric.samples import Samples, rounding_of
from symbolic.numeric.sampling import tables
from symbolic.numeric.sampling.draws import draw_moderate, follow_in_floats
from symbolic.numeric.sampling.plan import Plan
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Rel

_DRAWS, _KEPT, _ROUNDS = 600, 240, 6
_SHAPES, _MOST_NODES = 5, 2000


@lru_cache(maxsize=256)
def admissible(statement: Statement) -> Samples:
    """Points at which the givens seem to hold. With families, the goal says which members are wanted."""
    with np.errstate(all="ignore"):
        parts = _at_small_sizes(statement) if tables.has_families(statement) else _plain(statement, _KEPT)
    plain = [variable.name for variable in statement.variables if not variable.indices]
    names = dict.fromkeys([*plain, *(name for part in parts for name in part.columns)])
    columns = {
        name: np.concatenate([[], *(part.columns.get(name, np.full(part.count, np.nan)) for part in parts)])
        for name in names
    }
    # A variable that an equation determines was computed, not drawn, so it is rounded.
    equations = (given for given in statement.givens if isinstance(given, Rel) and given.op == "=")
    tied = {name for equation in equations for name in equation.free}
    rounded = (v.name for v in statement.variables if v.name in tied and not (v.indices or v.integer))
    errors = {name: rounding_of(columns[name]) for name in rounded}
    found = Samples(columns, sum(part.count for part in parts), errors)
    found.barren = bool(parts) and not found.count
    return found


def _plain(statement: Statement, wanted: int) -> list[Samples]:
    random = np.random.default_rng(1)
    found: list[Samples] = []
    while len(found) < _ROUNDS and sum(part.count for part in found) < wanted // 4:
        plan = Plan(statement, len(found), landmarks=False)
        batch = draw_moderate(plan, _DRAWS, random)
        drawn = Samples(follow_in_floats(plan, batch, 64 * _DRAWS).variables, _DRAWS)
        checks = [drawn.admits_all(statement.givens), *map(np.isfinite, drawn.columns.values())]
        found.append(drawn.where(np.flatnonzero(np.all(checks, axis=0))[:wanted]))
    return found


def _at_small_sizes(statement: Statement) -> list[Samples]:
    """No finite table satisfies a given about infinitely many members, so then there are no points."""
    found: list[Samples] = []
    for shape in () if tables.has_unbounded_given(statement) else islice(tables.shapes(statement), _SHAPES):
        try:
            written = tables.write_out(statement, shape, _MOST_NODES)
        except tables.NoTable:
            continue
        for part in _plain(written, _KEPT // _SHAPES):
            sizes = {name: np.full(part.count, float(size)) for name, size in shape.items()}
            found.append(Samples({**part.columns, **sizes}, part.count))
    return found
