"""Sums are made linear, brought to common limits, and unrolled when short. Products become sums."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import atoms_of, integer_gap, separate, summands
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts, library
from symbolic.syntax.substitution import Lambda, body_at, fresh
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Node, Var, rel

_MAX_UNROLLED, _MAX_SHIFT, _MAX_PARTS = 12, 3, 40


def over(big: Big, index: str, body: Node) -> Big:
    """A sum over the same range."""
    return Big("Sum", body, index, big.low, big.high)


def arguments(big: Big) -> dict[str, Node | Lambda]:
    """The values at which a fact about sums or products speaks of this one."""
    return {"f": Lambda((big.index,), big.body), "a": big.low, "b": big.high}


def enter_body(space: Workspace, big: Big) -> tuple[Workspace, Var]:
    """Go inside a sum, away from the hypotheses about sums that its terms do not hold."""
    inner, index = space.enter(big)
    held = big.body.free if any(isinstance(part, Big) for part in big.body.walk()) else frozenset()

    def bears(hypothesis: Node) -> bool:
        sums = [atom for atom in atoms_of(hypothesis) if isinstance(atom, Big)]
        return all(atom.size < big.size and atom.free <= held | {index.name} for atom in sums)

    inner.hypotheses = tuple(filter(bears, inner.hypotheses))
    return inner, index


def combination(parts: Sequence[tuple[Node, Node]]) -> Node:
    return Add(tuple(factor * body for factor, body in parts)) if parts else ZERO


def distribute(space: Workspace, big: Big, index: str, parts: Sequence[tuple[Node, Node]]) -> list[Node]:
    """Equations that take the sum of a `combination` to the combination of the sums."""
    span = {"a": big.low, "b": big.high}
    equations = []
    for place, (factor, body) in enumerate(parts):
        if parts[place + 1 :]:
            first, rest = Lambda((index,), factor * body), Lambda((index,), combination(parts[place + 1 :]))
            equations.append(space.use(facts.sum_added, f=first, g=rest, **span))
        equations.append(space.use(facts.sum_scaled, c=factor, f=Lambda((index,), body), **span))
    equations.append(space.use(facts.sum_scaled, c=0, f=Lambda((index,), ONE), **span))
    return informative(equations)


def informative(equations: Sequence[Node]) -> list[Node]:
    """Without those whose sides are alike, on which rewriting would not end."""
    return [eq for eq in equations if normal(eq.children[0]) != normal(eq.children[1])]


def _linear(space: Workspace, atom: Big) -> Node | None:
    from proofs_checks.search.simplify import simplify

    inner, index = enter_body(space, atom)
    body = body_at(atom, index)
    inner.context.require_defined(body)
    simplifier = simplify(inner, body)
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
