"""Ball arithmetic: constants, and bounded variables where the inequality has room to spare."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor
from typing import Any

from proofs_checks.kernel.balls import BallEvaluator, Box, Piece, TooWide, halves
from proofs_checks.kernel.steps import Numeric, Side
from proofs_checks.search.forms import excess, is_inequality, linear_in, positive, variables_of
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.numeric.reals import to_fraction
from symbolic.precision import working_precision
from symbolic.syntax.tree import And, Node, Rel, Var, mentions_family, rel

_DIGITS = 14
_MAX_HALVINGS = 44


def rational_bounds(term: Node, values: dict[str, Any] | None = None) -> tuple[Fraction, Fraction] | None:
    """Short rationals on either side of a term of ordinary size."""
    with suppress(TooWide), working_precision(256):
        value = BallEvaluator(values or {})(term)
        if abs(value) < 1e100 and (value.is_zero() or value.abs_upper() > 1e-100):
            low, high = (to_fraction(end.fmpq()) for end in (value.lower(), value.upper()))
            size = max(-low, high, Fraction(1, 10**100))
            scale = Fraction(10) ** (_DIGITS - len(str(size.numerator)) + len(str(size.denominator)))
            return floor(low * scale) / scale, ceil(high * scale) / scale
    return None


def by_evaluation(space: Workspace, goal: Node) -> bool:
    """A relation between constants."""
    for precision in (128, 1024, 8192):
        with working_precision(precision):
            if Piece(()).holds(goal, 0):
                space.apply(Numeric(goal, precision=precision))
                return True
    return False


def enclose(space: Workspace, constant: Node) -> Iterator[Node]:
    if bounds := rational_bounds(constant):
        for goal in (rel(constant, ">=", bounds[0]), rel(constant, "<=", bounds[1])):
            if space.knows(goal) or by_evaluation(space, goal):
                yield goal


def limits(space: Workspace, names: frozenset[str]) -> dict[str, tuple[Fraction | None, Fraction | None]]:
    """Rational limits of variables, propagated through the hypotheses that are linear in them."""
    lows: dict[str, Fraction] = {}
    highs: dict[str, Fraction] = {}
    for _ in range(3):
        for hypothesis in space.hypotheses:
            if (
                not isinstance(hypothesis, Rel)
                or not is_inequality(hypothesis)
                or mentions_family(hypothesis)
            ):
                continue
            for variable in variables_of(hypothesis):
                line = linear_in(excess(hypothesis), variable)
                if line is None or len(signs := space.context.signs.of(line[0])) != 1:
                    continue
                root = -line[1] * line[0] ** -1
                span = _span(root.node, lows, highs) if root.factors else (root.coefficient,) * 2
                if span and 1 in signs:
                    lows[variable.name] = max(lows.get(variable.name, span[0]), span[0])
                elif span:
                    highs[variable.name] = min(highs.get(variable.name, span[1]), span[1])
    return {name: (lows.get(name), highs.get(name)) for name in names}


def _span(
    term: Node, lows: dict[str, Fraction], highs: dict[str, Fraction]
) -> tuple[Fraction, Fraction] | None:
    if not term.free <= lows.keys() & highs.keys():
        return None
    if isinstance(term, Var):
        return lows[term.name], highs[term.name]
    return rational_bounds(term, Piece(tuple(Side(n, lows[n], highs[n]) for n in term.free)).spans)


def _splits(space: Workspace, goal: Rel, box: Box, order: int, pieces: int) -> list[int] | None:
    splits: list[int] = []
    pending = [(box, 0)]
    while pending:
        space.effort.check()
        piece, halvings = pending.pop()
        if Piece(piece).holds(goal, order):
            splits.append(-1)
            continue
        centre = tuple(Side(s.variable, *[(s.low + s.high) / 2] * 2) for s in piece)
        hopeless = halvings % 4 == 3 and not Piece(centre).holds(goal, 0)
        if hopeless or len(splits) > 2 * pieces or halvings > _MAX_HALVINGS:
            return None
        place = halvings % len(box)
        splits.append(place)
        pending += [(half, halvings + 1) for half in reversed(halves(piece, place))]
    return splits


def by_boxes(space: Workspace, goal: Rel, pieces: int) -> bool:
    found = limits(space, goal.free)
    box = tuple(
        Side(name, low, high)
        for name, (low, high) in sorted(found.items())
        if low is not None and high is not None
    )
    if not box or len(box) < len(found):
        return False
    strict = positive(goal.left - goal.right if goal.op in (">", ">=") else goal.right - goal.left)
    precision, order = 128, 3 if len(box) == 1 else 2 if len(box) == 2 else 1
    with working_precision(precision):
        corners = [tuple(Side(s.variable, *[getattr(s, end)] * 2) for s in box) for end in ("low", "high")]
        if not all(Piece(corner).holds(strict, 0) for corner in corners):
            return False
        splits = _splits(space, strict, box, order, pieces)
    if splits is None:
        return False
    for side in box:
        variable = Var(side.variable)
        if not space.prove(And((rel(variable, ">=", side.low), rel(variable, "<=", side.high))), PLAIN):
            return False
    space.record(Numeric(strict, box, tuple(splits), precision, order), strict)
    space.note(f"ball arithmetic on {splits.count(-1)} box(es) shows {{}}", strict)
    return True
