"""The sign of a combination of known relations: from a <= b and b < c, c - a = (b - a) + (c - b) > 0."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from proofs_checks.kernel.steps import Lemma
from proofs_checks.search.workspace import Workspace
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import MIRRORED, ONE, ZERO, Add, Node, Op, Rel, Var, rel

Weighted = tuple[Node, Rel]
"""A multiplier and a relation. That of an inequality is not negative."""


@cache
def _adding(signs: tuple[tuple[Op | None, Op], ...]) -> Lemma:
    """The sign of a sum of products, from those of their factors. The kernel reads it off with no step."""
    pairs = [(Var(f"m{place}"), Var(f"u{place}")) for place in range(len(signs))]
    givens = [
        rel(v, op, 0)
        for pair, ops in zip(pairs, signs, strict=True)
        for v, op in zip(pair, ops, strict=True)
        if op
    ]
    op: Op = ">" if (">", ">") in signs else "=" if all(op == "=" for _, op in signs) else ">="
    return Lemma("", Statement.of(rel(Add(tuple(m * u for m, u in pairs)), op, 0), givens), ())


def add_up(space: Workspace, parts: Sequence[Weighted]) -> Node:
    """Show the sign of the sum of each multiplier times its relation's excess, and return that formula.

    The relations and the signs of the multipliers must be evident.
    """
    signs: list[tuple[Op | None, Op]] = []
    values: dict[str, Node] = {}
    for place, (multiplier, known) in enumerate(parts or [(ONE, rel(ZERO, "=", 0))]):
        op = MIRRORED[known.op] if "<" in known.op else known.op
        is_positive = op == ">" and space.signs(multiplier) == {1}
        signs.append((None, op) if op == "=" else (">", ">") if is_positive else (">=", ">="))
        values[f"m{place}"] = multiplier
        values[f"u{place}"] = known.right - known.left if "<" in known.op else known.left - known.right
    return space.instantiate(_adding(tuple(signs)), values)
