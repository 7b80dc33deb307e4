"""Both sides of a failing relation along one variable through the witness, ready to draw.

Values come from the refuter's exact evaluator, so families, huge numbers and near ties plot alike.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from flint import arb, ctx, fmpq

from proofs_checks.refute.witness import read_point
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Evaluator, Point, Undefined
from symbolic.precision import working_precision
from symbolic.syntax.errors import ReadError
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import ZERO, Node, Rel

WIDTH, HEIGHT = 250, 120
_STEPS, _INTEGER_STEPS = 24, 6
"""Points on either side of the witness."""
_ZOOMS = 12
_STEEP = 1.25
_CANDIDATES = 8
_WORK = 20_000
_MARGIN = 8


@dataclass(frozen=True)
class Curve:
    kind: str
    path: str
    at_witness: float | None


@dataclass(frozen=True)
class Panel:
    curves: list[Curve]
    top: str
    bottom: str
    zero: float | None


@dataclass(frozen=True)
class Plot:
    variable: str
    """Empty if the relation has none."""
    ticks: tuple[str, ...]
    discrete: bool
    excluded: list[tuple[float, float]]
    """The start and the width of each stretch where a given fails."""
    panels: list[Panel]


@dataclass(frozen=True)
class _Sample:
    at: Any
    admissible: bool
    values: tuple[Any, ...]
    """A ball or None for each side and, if there are two, for their difference."""


@dataclass(frozen=True)
class _Section:
    sides: tuple[Node, ...]
    givens: tuple[Node, ...]
    point: Point

    def sample(self, name: str, at: Any) -> _Sample:
        evaluator = Evaluator({**self.point, name: at}, Budget(_WORK))
        values = [_value(evaluator, side) for side in self.sides]
        if len(values) == 2:
            values.append(None if any(value is None for value in values) else values[0] - values[1])
        family = name.partition("[")[0]
        moved = (given for given in self.givens if family in given.free or name in given.free)
        return _Sample(at, not any(_fails(evaluator, given) for given in moved), tuple(values))

    def along(self, name: str, step: Any, count: int) -> list[_Sample]:
        return [self.sample(name, self.point[name] + k * step) for k in range(-count, count + 1)]


def _value(evaluator: Evaluator, term: Node) -> Any:
    try:
        ball = reals.ball(evaluator.value(term))
    except (Undefined, reals.Undecided):
        return None
    return ball if ball.is_finite() else None


def _fails(evaluator: Evaluator, given: Node) -> bool:
    return evaluator.outcome(given, given=True).status in ("refuted", "undefined")


def plot(
    failing: Node, givens: Sequence[Node], witness: Mapping[str, Any], integers: Collection[str]
) -> Plot | None:
    """`failing` is a relation, or a term with no value. None if nothing near the witness has a value."""
    try:
        known = [given for given in givens if given.free <= witness.keys()]
        statement = Statement.of(failing if isinstance(failing, Rel) else Rel("=", failing, ZERO), known)
        point = read_point(statement, witness)
    except ReadError:
        return None
    longest = max((value.height_bits() for value in point.values() if isinstance(value, fmpq)), default=0)
    with working_precision(256 + 2 * min(longest, 2048)):
        for name, value in point.items():
            if isinstance(value, Node) and (ball := _value(Evaluator({}, Budget(_WORK)), value)) is not None:
                mantissa, exponent = ball.mid().man_exp()
                point[name] = mantissa * fmpq(2) ** int(exponent) if abs(exponent) < 10**5 else value
        # A gap's witness may be that of another claim, to which these givens do not apply.
        holding = tuple(g for g in statement.givens if not _fails(Evaluator(point, Budget(_WORK)), g))
        section = _Section(statement.goal.children[: 1 + isinstance(failing, Rel)], holding, point)
        names = [
            name
            for name, value in point.items()
            if isinstance(value, fmpq) and {name, name.partition("[")[0]} & failing.free
        ]
        if not names:
            return _drawn("", [section.sample("", fmpq(0))] * 3, discrete=False)
        whole = {n for n in names if n.partition("[")[0] in integers and point[n].q == 1}
        names.sort(key=lambda name: ("[" in name, name in whole))
        name = max(names[:_CANDIDATES], key=lambda name: _interest(section, name, name in whole))
        return _drawn(name, _samples(section, name, name in whole), discrete=name in whole)


def _step(value: Any, discrete: bool, count: int) -> Any:
    reach = abs(value) or fmpq(1)
    return fmpq(max(1, (reach / count).floor())) if discrete else reach / count


def _interest(section: _Section, name: str, discrete: bool) -> tuple[bool, bool, bool]:
    """Prefer a variable that is free to move, and along which the sides cross."""
    samples = section.along(name, _step(section.point[name], discrete, 3), 3)
    valued = [sample for sample in samples if sample.values[-1] is not None]
    free = [sample.values[-1] for sample in valued if sample.admissible]
    return len(valued) > 2, len(free) > 2, len({_sign(value) for value in free}) > 1


def _sign(value: Any) -> int | None:
    return None if value is None else int(value > 0) - int(value < 0)


def _is_visible(before: _Sample, at: _Sample, after: _Sample) -> bool:
    sign = _sign(at.values[-1])
    if not sign:
        return True
    size = max(abs(value).mid() for value in at.values)
    steep = any(abs(value) > _STEEP * size for value in (*before.values, *after.values) if value is not None)
    return not steep and sign in (_sign(before.values[-1]), _sign(after.values[-1]))


def _samples(section: _Section, name: str, discrete: bool) -> list[_Sample]:
    """Close in on a failure that is too narrow or too steep to see."""
    count = _INTEGER_STEPS if discrete else _STEPS
    step = _step(section.point[name], discrete, count)
    for zoom in range(0 if discrete else _ZOOMS):
        if _is_visible(*section.along(name, step / 16**zoom, 1)):
            step /= 16**zoom
            break
    return section.along(name, step, count)


def _number(ball: Any, digits: int = 4) -> str:
    if ball.contains(0):
        return "0"
    size = abs(ball).log() / arb(10).log()
    if abs(size) < 300:
        return f"{float(ball):.{digits}g}"
    power = f"{float(size):.0f}" if abs(size) < 10**6 else f"({_number(size, 2)})"
    return f"{'-' if ball < 0 else ''}10^{power}"


def _distinct(balls: Sequence[Any]) -> tuple[str, ...]:
    for digits in range(3, 9):
        labels = tuple(_number(ball, digits) for ball in balls)
        if len(set(labels)) == len(labels):
            return labels
    return tuple(map(_number, balls))


def _x(position: float, count: int) -> float:
    return round(min(max(_MARGIN + position * (WIDTH - 2 * _MARGIN) / (count - 1), 0), WIDTH), 1)


def _range(columns: Sequence[Sequence[Any]], witness: int) -> tuple[Any, Any] | None:
    """A pole or a steep end must not flatten the rest, so the far values may leave the frame."""
    values = sorted(value.mid() for column in columns for value in column if value is not None)
    if not values:
        return None
    near = [v.mid() for column in columns for v in column[witness - 1 : witness + 2] if v is not None]
    usual = [values[len(values) // 4], values[3 * len(values) // 4], *near]
    reach = 2 * (max(usual) - min(usual))
    if not reach > 0:
        return values[0], values[-1]
    return max(values[0], (min(usual) - reach).mid()), min(values[-1], (max(usual) + reach).mid())


def _panel(columns: Mapping[str, Sequence[Any]], discrete: bool) -> Panel | None:
    count = len(next(iter(columns.values())))
    if (found := _range(list(columns.values()), count // 2)) is None:
        return None
    low, high = found
    if "difference" in columns:
        low, high = min(low, arb(0)), max(high, arb(0))
    if not high - low > (abs(high) + abs(low) + arb(low == high == 0)) * arb(2) ** (64 - ctx.prec):
        low, high = (
            (low - (abs(low) if low != 0 else 1)).mid(),
            (high + (abs(high) if high != 0 else 1)).mid(),
        )

    def y(value: Any) -> float:
        share = float(((value.mid() - low) / (high - low)).mid())
        share = 0.5 if math.isnan(share) else min(max(share, -10), 10)
        return round(HEIGHT - _MARGIN - share * (HEIGHT - 2 * _MARGIN), 1)

    def moves(column: Sequence[Any]) -> Iterator[str]:
        for k, value in enumerate(column):
            if value is not None:
                joined = k and not discrete and column[k - 1] is not None
                yield f"L{_x(k, count)} {y(value)}" if joined else f"M{_x(k, count)} {y(value)}h0"

    curves = [
        Curve(kind, "".join(moves(column)), None if column[count // 2] is None else y(column[count // 2]))
        for kind, column in columns.items()
    ]
    top, bottom = _distinct([high, low])
    return Panel(curves, top, bottom, y(arb(0)) if low <= 0 <= high else None)


def _drawn(name: str, samples: Sequence[_Sample], *, discrete: bool) -> Plot | None:
    columns = list(zip(*(sample.values for sample in samples), strict=True))
    groups = [dict(zip(("left", "right"), columns, strict=False))]
    groups += [{"difference": column} for column in columns[2:]]
    panels = [panel for group in groups if (panel := _panel(group, discrete))]
    excluded, count = [], len(samples)
    for admissible, run in groupby(range(count), key=lambda k: samples[k].admissible):
        if not admissible:
            places = list(run)
            start = _x(places[0] - 0.5, count) if places[0] else 0
            end = _x(places[-1] + 0.5, count) if places[-1] < count - 1 else WIDTH
            excluded.append((start, round(end - start, 1)))
    ticks = _distinct([arb(samples[k].at) for k in (0, count // 2, -1)]) if name else ()
    if len(set(ticks)) < len(ticks):
        reach = _number(arb(samples[-1].at - samples[count // 2].at), 2)
        ticks = (f"−{reach}", ticks[1], f"+{reach}")
    return Plot(name, ticks, discrete, excluded, panels) if panels else None
