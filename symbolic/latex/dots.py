"""Sums and products written with dots: `a_1 + \\dots + a_n` is the sum of a_i for i from 1 to n."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from symbolic.sorts.matching import head_of
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import Big, Indexed, Node, Var, lift, literal


def _pattern(first: Node, last: Node, index: Var, ends: set[tuple[Node, Node]]) -> Node:
    """What two terms share, with `index` where they differ."""
    if first is last:
        return first
    if head_of(first) != head_of(last) or not first.children or literal(first) is not None:
        ends.add((first, last))
        return index
    pairs = iter(zip(first.children, last.children, strict=True))
    return first.map(lambda _: _pattern(*next(pairs), index, ends))


def spelt_out(
    kind: Literal["Sum", "Product"], before: Sequence[Node], after: Sequence[Node]
) -> list[Node] | None:
    """The terms around the dots with the run as one of them, or None if its rule is not plain."""
    for lead in (3, 2, 1):
        if not after or len(before) < lead:
            continue
        first, last, ends = before[-lead], after[0], set[tuple[Node, Node]]()
        index = Var(fresh("i", first.free | last.free))
        body = _pattern(first, last, index, ends)
        low, high = next(iter(ends), (index, index))
        start = literal(low)
        if len(ends) != 1 or start is None or start.denominator != 1 or not high.free:
            continue
        follows = all(
            substitute(body, {index.name: lift(start + k)}) is term for k, term in enumerate(before[-lead:])
        )
        # One term alone shows the step only where the index counts members: in a_1, not in 1 + ... + 2^n.
        counts = lead > 1 or any(isinstance(part, Indexed) and index in part.indices for part in body.walk())
        if follows and counts:
            return [*before[:-lead], Big(kind, body, index.name, low, high), *after[1:]]
    return None
