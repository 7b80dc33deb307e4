"""The values of one unknown at which a relation holds, as intervals.

`abs(log(p/(1 - p))) <= eps` gives `1/(1 + exp(eps)) <= p <= exp(eps)/(1 + exp(eps))`. The roots cut the
line, and samples say on which of the pieces the relation holds.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from itertools import pairwise

import numpy as np

from symbolic.derive.equations import roots
from symbolic.derive.questions import NoAnswer
from symbolic.derive.region import Expr, Region
from symbolic.derive.writing import written
from symbolic.numeric.samples import Samples
from symbolic.syntax.domain import conditions
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    MIRRORED,
    TRUE,
    And,
    Call,
    Node,
    Num,
    Rel,
    Var,
    call,
    conjunction,
    conjuncts,
    disjunction,
    lift,
)

_DIGITS = 3


@dataclass(frozen=True)
class _Cut:
    at: Node
    holds: bool
    """Whether the relation holds at the cut itself."""


def isolate(relation: Rel, name: str, region: Region) -> Node:
    """An equivalent condition on the name: TRUE, FALSE, or intervals. Raises NoAnswer if none is found."""
    return _intervals(relation, name, region, _cuts(relation, name, region, None), exact=True)


def sufficient(relation: Rel, name: str, region: Region) -> tuple[Node, list[tuple[Expr, Expr]]]:
    """Intervals on which the relation holds, and the tangents of logarithms that led to them."""
    tangents: list[tuple[Expr, Expr]] = []
    cuts = _decimal_cuts(relation, name, region) if relation.free == {name} else None
    cuts = cuts or _cuts(relation, name, region, tangents)
    return _intervals(relation, name, region, cuts, exact=False), tangents


def peeled(formula: Node, name: str, region: Region) -> list[Node]:
    """Equivalent forms, each with one more function undone: exp(u) <= c, and then u <= log(c)."""
    parts = conjuncts(formula)
    undone = [
        new for part in parts for new in (isinstance(part, Rel) and _undone(part, name, region)) or [part]
    ]
    return [] if undone == parts else [conjunction(undone), *peeled(conjunction(undone), name, region)]


def _undone(relation: Rel, name: str, region: Region) -> list[Node]:
    op, term, level = relation.op, relation.left, relation.right
    if name in level.free:
        op, term, level = MIRRORED[op], level, term
    if not isinstance(term, Call) or name in level.free or op in ("=", "!="):
        return []
    if term.name == "abs" and op[0] == "<":
        return [Rel(op, term.args[0], level), Rel(MIRRORED[op], term.args[0], -level)]
    if term.name == "sqrt" and region.points.sign(level) == 1:
        return [Rel(op, term.args[0], level**2)]
    if (inverse := FUNCTIONS[term.name].inverse) and region.is_real(
        undone := region.expr(call(inverse, level))
    ):
        return [Rel(op, term.args[0], written(undone, region))]
    return []


def _cuts(relation: Rel, name: str, region: Region, tangents: list[tuple[Expr, Expr]] | None) -> list[_Cut]:
    """The roots and the ends of the domain, as far as they can lie within the givens."""
    x, points, region = Var(name), region.points, region.opened(name)
    found: dict[Node, _Cut] = {}
    for source in (*(c for c in conditions(relation) if isinstance(c, Rel) and name in c.free), relation):
        gap, loose = source.left - source.right, tangents if source is relation else None
        for root in roots(region.expr(gap), region.symbol(name), region, loose):
            at = written(root, region)
            signs = points.moved(name, points.values(at), points.error(at)).signs(gap)
            is_root = bool(loose) or (signs == 0).any()
            if is_root and region.allows([Rel("<", x, at)]) and region.allows([Rel(">", x, at)]):
                found.setdefault(at, _Cut(at, source.op in ("<=", ">=", "=")))

    def order(first: _Cut, second: _Cut) -> int:
        return int(np.sign(np.nansum(points.signs(first.at - second.at))))

    cuts = sorted(found.values(), key=cmp_to_key(order))
    return [cut for k, cut in enumerate(cuts) if not k or points.sign(cut.at - cuts[k - 1].at) != 0]


def _decimal_cuts(relation: Rel, name: str, region: Region) -> list[_Cut]:
    """Short decimals on both sides of each change of sign."""

    def signs(values: list[float]) -> list[float]:
        return list(Samples({name: np.array(values)}, len(values)).signs(relation.left - relation.right))

    grid = sorted({*region.points.columns[name]} | {s * 10.0**k for s in (1, -1) for k in range(4, 16)})
    inside = Samples({name: np.array(grid)}, len(grid))
    kept = inside.admits_all(given for given in region.question.givens if given.free == {name})
    clear = [
        (x, sign) for x, sign, keep in zip(grid, signs(grid), kept, strict=True) if keep and abs(sign) == 1
    ]
    cuts = []
    for (low, before), (high, after) in pairwise(clear):
        if before != after:
            for _ in range(80):
                middle = (low + high) / 2
                low, high = (middle, high) if signs([middle]) == [before] else (low, middle)
            near = round(low, 3)
            ends = [decimal(near, 0)] if signs([near]) == [0] else [decimal(low, -1), decimal(high, 1)]
            cuts += [_Cut(end, relation.op in ("<=", ">=") or len(ends) == 2) for end in ends]
    return cuts


def decimal(value: float, direction: int) -> Node:
    """The value to a few digits: rounded up, down or, with direction 0, to the nearest."""
    unit = Fraction(10) ** (int(np.floor(np.log10(abs(value) or 1))) - _DIGITS + 1)
    rounding = np.ceil if direction > 0 else np.floor if direction < 0 else np.rint
    rounded = int(rounding(value / unit)) * unit
    size = lift(abs(rounded)) if rounded.denominator == 1 else Num(repr(float(abs(rounded))))
    return -size if rounded < 0 else size


def _intervals(relation: Rel, name: str, region: Region, cuts: list[_Cut], *, exact: bool) -> Node:
    x = Var(name)
    spans: list[tuple[_Cut | None, _Cut | None]] = []
    for low, high in pairwise([None, *cuts, None]):
        limits = [*([Rel(">", x, low.at)] if low else []), *([Rel("<", x, high.at)] if high else [])]
        points = region.assuming(limits).points if limits else region.points
        signs, fails = points.signs(relation.left - relation.right), points.fails(relation)
        holds = (np.abs(signs) == 1) & ~fails
        if holds.any() and fails.any() and exact:
            raise NoAnswer(
                f"no elementary condition on {name} was found that is equivalent to {text(relation)}"
            )
        is_tied = relation.op in ("<=", ">=", "=") and (signs == 0).any()
        if not fails.any() and (holds.any() or is_tied):
            joins = spans and low and spans[-1][1] is low and low.holds
            spans.append((spans.pop()[0] if joins else low, high))
        elif low and low.holds and exact and not (spans and spans[-1][1] is low):
            spans += [(low, low)] if not np.isnan(signs).all() else []
    return disjunction([_interval(x, *span) for span in spans])


def _interval(x: Var, low: _Cut | None, high: _Cut | None) -> Node:
    if low and high:
        if low is high:
            return Rel("=", x, low.at)
        return And((Rel("<=" if low.holds else "<", low.at, x), Rel("<=" if high.holds else "<", x, high.at)))
    if low:
        return Rel(">=" if low.holds else ">", x, low.at)
    return Rel("<=" if high.holds else "<", x, high.at) if high else TRUE
