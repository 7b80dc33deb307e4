"""Reordering nested sums: Sum(w[i]*Sum(x[i, k]^2, k), i) is Sum(Sum(w[i]*x[i, k]^2, i), k).

Each function proves its argument equal to the term that it returns, or raises `Rejected`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.context import range_of
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.summation import (
    combination,
    compare_sums,
    linear_parts,
    over,
    terms_at,
    with_equal_terms,
)
from proofs_checks.search.workspace import Workspace
from symbolic import facts
from symbolic.syntax.substitution import Lambda, body_at
from symbolic.syntax.tree import ONE, Big, Node, rel


def _chain(space: Workspace, *terms: Node) -> None:
    """Equate the first term with the last, where each is known to equal the next."""
    links = [rel(left, "=", right) for left, right in pairwise(terms)]
    if not space.arith(rel(terms[0], "=", terms[-1]), links):
        raise Rejected("the sums are not equal")


def _under(space: Workspace, big: Big, change: Callable[[Workspace, Node], Node]) -> Big:
    inner, index = space.enter(big)
    new = change(inner, body_at(big, index))
    with_equal_terms(space, inner, index, big, new)
    return over(big, index.name, new)


def _swapped(space: Workspace, outer: Big) -> Big:
    inner = outer.body
    if not isinstance(inner, Big) or outer.index in inner.low.free | inner.high.free:
        raise Rejected("the sums cannot be swapped")
    table = Lambda((outer.index, inner.index), inner.body)
    space.use(facts.sum_swapped, f=table, a=outer.low, b=outer.high, c=inner.low, d=inner.high)
    return over(inner, inner.index, over(outer, outer.index, inner.body))


def hoisted(space: Workspace, big: Big, model: Big) -> Big:
    """With the sum over the model's range outermost."""
    if range_of(big) == range_of(model):
        return big
    middle = _under(space, big, partial(_gathered, model=model))
    result = _swapped(space, middle)
    _chain(space, big, middle, result)
    return result


def _gathered(space: Workspace, term: Node, model: Big) -> Big:
    """A combination of sums as one sum over the model's range."""
    parts, rest = linear_parts(normal(term), model, nested=True)
    if rest.coefficient:
        raise Rejected("a term is no sum over the coordinates")
    moved = [(factor, hoisted(space, big, model)) for factor, big in parts]
    inner, index = space.enter(model)
    result = over(model, index.name, combination(terms_at(moved, index)))
    same = compare_sums(space, inner, index, [*moved, (-ONE, result)], "=")
    moves = [rel(old, "=", new) for (_, old), (_, new) in zip(parts, moved, strict=True) if old is not new]
    if not space.arith(rel(term, "=", result), [same, *moves]):
        raise Rejected("the sums are not equal")
    return result
