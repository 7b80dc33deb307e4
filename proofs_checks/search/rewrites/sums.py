"""Sums are made linear, brought to common limits, and unrolled when short. Products become sums."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import integer_gap, separate, summands
from proofs_checks.search.summation import arguments, combination, distribute, enter_body, informative, over
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts, library
from symbolic.syntax.substitution import Lambda, body_at, fresh
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Node, Var, rel

_MAX_UNROLLED, _MAX_SHIFT, _MAX_PARTS = 12, 3, 40


def _linear(space: Workspace, atom: Big) -> Node | None:
    inner, index = enter_body(space, atom)
    body = body_at(atom, index)
    inner.context.require_defined(body)
    simplifier = space.effort.simplify(inner, body)
    outside, inside = separate(simplifier.form(body), index.name)
    groups: dict[Node, list[Form]] = {}
    for term in summands(inside) if outside.coefficient else ():
        factor, rest = separate(term, index.name)
        groups.setdefault(rest.node, []).append(factor * outside)
    parts = [(total(factors).node, rest) for rest, factors in groups.items()]
    value = Add(tuple(factor * over(atom, index.name, rest) for factor, rest in parts)) if parts else ZERO
    if len(parts) > _MAX_PARTS or normal(value).node is atom:
        return None
    same = rel(body, "=", combination(parts))
    if not (simplifier.define(same) and inner.arith(same, (), simplifier.rewriting)):
        return None
    space.leave(inner, index, atom, same)
    new = Lambda((index.name,), combination(parts))
    equal = space.use(facts.sum_equal, g=new, **arguments(atom))
    goal = rel(atom, "=", value)
    rewriting = [*informative([equal]), *distribute(space, atom, index.name, parts)]
    return goal if space.define(value) and space.arith(goal, (), rewriting) else None


def _short(space: Workspace, atom: Big) -> Node | None:
    kind, length = atom.kind.lower(), integer_gap(atom.high, atom.low)
    if space.knows(rel(atom.high, "<", atom.low)):
        return space.use(facts.get(f"{kind}_empty"), **arguments(atom))
    if length is not None and length < _MAX_UNROLLED:
        return space.use(facts.get(f"{kind}_last"), **arguments(atom))
    return None


def _sum(space: Workspace, atom: Big) -> Node | None:
    if atom.body is ONE and space.prove(rel(atom.low, "<=", atom.high + 1), PLAIN):
        return space.use(facts.sum_constant, c=1, a=atom.low, b=atom.high)
    return _short(space, atom) or _linear(space, atom)


def _product(space: Workspace, atom: Big) -> Node | None:
    return _short(space, atom) or space.use(library.product_as_sum, **arguments(atom))


def _align(space: Workspace, atom: Big, atoms: Sequence[Node]) -> Node | None:
    """Shift the index, or peel a term, to come nearer to another sum of the same terms."""
    index = Var(fresh("i", space.context.variables))
    for other in atoms:
        if not isinstance(other, Big) or other is atom or other.kind != atom.kind:
            continue
        low, high = integer_gap(atom.low, other.low), integer_gap(atom.high, other.high)
        if low is None or high is None or max(abs(low), abs(high)) > _MAX_UNROLLED:
            continue
        theirs = normal(body_at(other, index))
        if normal(body_at(atom, index)) == theirs and range_of(atom) != range_of(other):
            if high > 0:
                return space.use(facts.get(f"{atom.kind.lower()}_last"), **arguments(atom))
            if low < 0 and atom.kind == "Sum":
                return space.use(library.sum_first, **arguments(atom))
        elif atom.kind == "Sum":
            for shift in range(1, _MAX_SHIFT + 1):
                if normal(body_at(atom, index - shift)) == theirs:
                    return space.use(facts.sum_shift, c=-shift, **arguments(atom))
    return None


LOCAL = {"Sum": _sum, "Product": _product}
RELATIVE = {"Sum": _align, "Product": _align}
