"""Squared norms are slow to expand. Compare sums of them term by term, or bound the norm of a mean."""

from __future__ import annotations

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import excess, is_inequality, is_strict, linear_in, positive, square_root
from proofs_checks.search.gram.frame import is_dimension
from proofs_checks.search.gram.notation import explain
from proofs_checks.search.summation import combination, linear_parts, over, sums_among, terms_at, weights_over
from proofs_checks.search.tactics.sums import termwise_as_written
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.substitution import body_at, fresh, replace
from symbolic.syntax.tree import Big, Node, Rel, Var, rel


def is_a_squared_norm(node: Node) -> bool:
    return isinstance(node, Big) and is_dimension(node) and square_root(normal(node.body)) is not None


def termwise(space: Workspace, goal: Rel, depth: int) -> bool:
    inside = (part for big in sums_among(excess(goal).atoms) for part in big.body.walk())
    return any(map(is_a_squared_norm, inside)) and termwise_as_written(space, goal, depth)


def _by_terms(space: Workspace, norm: Big) -> Node | None:
    """The mean of the squared norms of the terms, where the vector can be written as one mean."""
    vector = square_root(normal(norm.body))
    assert vector
    model = next((big for big in sums_among(vector.atoms) if norm.index in big.free), None)
    if model is None:
        return None
    parts, rest = linear_parts(vector, model)
    index = Var(fresh(model.index, {*space.context.variables, norm.index}))
    term = normal(combination(terms_at(parts, index)))
    weights = (normal(body_at(big, index)) for big in weights_over(space, model))
    even = normal(1 / (model.high - model.low + 1))
    weight = next((w for w in weights if set(w.factors) <= set(term.factors)), even)
    each = over(norm, norm.index, normal((term * weight**-1).node + rest.node).node ** 2)
    return over(model, index.name, weight.node * each)


def _holds_a_sum(atom: Node) -> bool:
    return is_a_squared_norm(atom) and bool(sums_among(atom.children[0].walk()))


def by_convexity(space: Workspace, goal: Rel, depth: int) -> bool:
    form = excess(goal)
    for norm in filter(is_a_squared_norm, form.atoms) if is_inequality(goal) else ():
        assert isinstance(norm, Big)
        bound, line = _by_terms(space, norm), linear_in(form, norm)
        if not (bound and line and space.prove(rel(line[0].node, "<=", 0), PLAIN)):
            continue
        estimate, rest = rel(norm, "<=", bound), positive(replace(form.node, {norm: bound}), is_strict(goal))
        if not excess(rest).coefficient or any(_holds_a_sum(atom) for atom in excess(rest).atoms):
            return False  # the goal is that estimate, or keeps the sum inside another norm
        explain(space, "{} by convexity", estimate)
        if space.prove(rest, depth):
            with space.quietly():
                using = [estimate, rest, rel(line[0].node, "<=", 0)]
                return space.prove(estimate, 1) and space.arith(goal, using)
    return False
