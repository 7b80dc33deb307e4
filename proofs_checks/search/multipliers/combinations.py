"""A goal as a combination of known relations: from a <= b and b < c, c - a = (b - a) + (c - b) > 0."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache

from proofs_checks.kernel.steps import Lemma
from proofs_checks.search.forms import excess, is_strict, summands
from proofs_checks.search.multipliers.linear import cone_weights
from proofs_checks.search.workspace import Workspace
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import MIRRORED, ONE, ZERO, Add, Node, Op, Rel, Var, lift, rel

Weighted = tuple[Node, Rel]
"""A multiplier and a relation. That of an inequality is not negative."""
_POSITIVE_ONE = rel(ONE, ">", 0)
_STRICTNESS = "strictness"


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


def _column(relation: Rel, sign: int = 1) -> dict[object, Fraction]:
    return {term.factors: sign * term.coefficient for term in summands(excess(relation))}


def combination_of(goal: Rel, formulas: Iterable[Node]) -> list[tuple[Fraction, Rel]] | None:
    """Few of the formulas, with the multipliers that add them up to an inequality. Proves nothing.

    Each product of atoms counts as one unknown. The formulas need not be known yet.
    """
    usable = [f for f in dict.fromkeys((*formulas, _POSITIVE_ONE)) if isinstance(f, Rel) and f.op != "!="]
    signed = [(sign, f) for f in usable for sign in ((1, -1) if f.op == "=" else (1,))]
    columns = [_column(formula, sign) for sign, formula in signed]
    if not is_strict(goal):
        weights = cone_weights(_column(goal), columns)
    else:
        # The strict relations get weights that add up to 1, and the goal is scaled to fit.
        for column, (_, formula) in zip(columns, signed, strict=True):
            column[_STRICTNESS] = Fraction(is_strict(formula))
        scaled = cone_weights({_STRICTNESS: Fraction(1)}, [*columns, _column(goal, -1)])
        weights = [weight / scaled[-1] for weight in scaled[:-1]] if scaled and scaled[-1] else None
    if weights is None:
        return None
    return [(sign * weight, f) for weight, (sign, f) in zip(weights, signed, strict=True) if weight]


def by_combination(space: Workspace, goal: Rel, known: Iterable[Node]) -> list[tuple[Fraction, Rel]] | None:
    """Show an inequality or an equation, which has a value, as a combination of `known` formulas.

    Returns those that were used, with their multipliers, or None. It writes no note.
    """
    known = list(known)
    halves = [Rel(op, goal.left, goal.right) for op in (("<=", ">=") if goal.op == "=" else (goal.op,))]
    used: list[tuple[Fraction, Rel]] = []
    for half in halves:
        found = combination_of(half, known) if goal.op != "!=" else None
        if found is None:
            return None
        add_up(space, [(lift(multiplier), formula) for multiplier, formula in found])
        used += [part for part in found if part[1] is not _POSITIVE_ONE]
    return used if space.arith(goal, halves if goal.op == "=" else ()) else None
