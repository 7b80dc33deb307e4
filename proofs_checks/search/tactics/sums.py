"""Comparing sums term by term, and swapping them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import atoms_of, coefficients, constant, excess, is_call
from proofs_checks.search.summation import (
    COMPARING_FACTS,
    arguments,
    combination,
    distribute,
    informative,
    is_sum,
    over,
)
from proofs_checks.search.workspace import Workspace
from symbolic import facts
from symbolic.syntax.substitution import Lambda, body_at
from symbolic.syntax.tree import MIRRORED, ONE, ZERO, Add, Big, Node, Op, Pow, Rel, Var, rel

InnerWork = Callable[[Workspace, Rel, Var], bool]
Part = tuple[Node, Big]


def _linear_parts(form: Form, model: Big) -> tuple[list[Part], Form]:
    """`form` as a combination of the sums over one range, largest first, and a remainder."""
    parts: list[Part] = []
    for atom in sorted(form.atoms, key=lambda atom: -atom.size):
        if isinstance(atom, Big) and is_sum(atom) and range_of(atom) == range_of(model):
            by_degree = coefficients(form, atom)
            if max(by_degree, default=0) == 1:
                parts.append((by_degree[1].node, atom))
                form = by_degree.get(0, constant(0))
    return parts, form


def _weights(space: Workspace, model: Big) -> list[Big]:
    """The sums over the model's range that are known to be 1."""
    equations = (h for h in (*space.hypotheses, *space.weights) if isinstance(h, Rel) and h.op == "=")
    sums = dict.fromkeys(normal(h.left).node for h in equations if normal(h.right).node is ONE)
    return [big for big in sums if isinstance(big, Big) and is_sum(big) and range_of(big) == range_of(model)]


def _shares(space: Workspace, remainder: Form, model: Big, pairs: bool) -> Iterator[list[Part]]:
    """Ways to spread the remainder over the terms, by known weights or evenly, and to add a sum that is 0."""
    even = ONE / (model.high - model.low + 1), over(model, model.index, ONE)
    units = [*((ONE, big) for big in _weights(space, model)), even]
    spreads = [[(remainder.node * share, big)] for share, big in units] if remainder.coefficient else []
    yield from (*spreads, [])
    for (plus, more), (minus, less) in permutations(units[:3] if pairs else (), 2):
        yield [(plus, more), (-minus, less), *([(remainder.node * minus, less)] if spreads else [])]


def _compare(space: Workspace, goal: Rel, parts: list[Part], op: Op, work: InnerWork) -> bool:
    model = parts[0][1]
    if not all(space.define(factor) for factor, _ in parts):
        return False
    inner, index = space.enter(model)
    terms = [(factor, body_at(big, index)) for factor, big in parts]
    each = Rel(op, combination(terms), ZERO)
    if not work(inner, each, index):
        return False
    space.note("compare the sums term by term:")
    inner.notes = [f"  {note}" for note in inner.notes]
    space.leave(inner, index, model, each)
    zero, summand = (Lambda((index.name,), body) for body in (ZERO, each.left))
    compared = space.use(facts.get(COMPARING_FACTS[op]), f=zero, g=summand, a=model.low, b=model.high)
    shown = Rel(each.op, Add(tuple(factor * big for factor, big in parts)), ZERO)
    if not space.arith(shown, [compared], distribute(space, model, index.name, terms)):
        return False
    space.keep(shown, *space.weights)
    return space.prove(goal)


def compare_terms(space: Workspace, goal: Rel, work: InnerWork, pairs: bool = False) -> bool:
    """`work` proves the relation between the terms, at a new index."""
    form, op = excess(goal), MIRRORED[goal.op] if "<" in goal.op else goal.op
    sums = [atom for atom in form.atoms if isinstance(atom, Big) and is_sum(atom)]
    models = {range_of(atom): atom for atom in sorted(sums, key=lambda atom: -atom.size)[::-1]}
    for model in reversed(models.values()) if op in COMPARING_FACTS else ():
        parts, remainder = _linear_parts(form, model)
        for share in _shares(space, remainder, model, pairs) if parts else ():
            if space.attempt(partial(_compare, goal=goal, parts=parts + share, op=op, work=work)):
                return True
    return False


def termwise(space: Workspace, goal: Rel, depth: int) -> bool:
    return compare_terms(
        space, goal, lambda inner, each, _: inner.prove(each, depth - (depth < 3)), depth > 1
    )


def termwise_as_written(space: Workspace, goal: Rel, depth: int) -> bool:
    """Before simplification expands a square among the terms."""
    sums = [atom for atom in excess(goal).atoms if is_sum(atom)]
    return (
        depth == 1
        and any(isinstance(part, Pow) or is_call(part, "abs") for big in sums for part in big.walk())
        and termwise(space, goal, depth)
    )


def swapped(space: Workspace, outer: Big) -> Node | None:
    """The equation that swaps a sum with one that is a factor of its terms."""
    inner, index = space.enter(outer)
    body = normal(body_at(outer, index))
    for atom in body.atoms:
        if not isinstance(atom, Big) or not is_sum(atom) or index.name in atom.low.free | atom.high.free:
            continue
        by_degree = coefficients(body, atom)
        if list(by_degree) == [1] and index.name in atom.free:
            scaled = inner.use(facts.sum_scaled, c=by_degree[1].node, **arguments(atom))
            nested = scaled.children[0]
            assert isinstance(nested, Big)
            same = rel(body_at(outer, index), "=", nested)
            if not inner.arith(same, (), informative([scaled])):
                return None
            space.leave(inner, index, outer, same)
            equal = space.use(facts.sum_equal, g=Lambda((index.name,), nested), **arguments(outer))
            table = Lambda((index.name, nested.index), nested.body)
            swap = space.use(facts.sum_swapped, f=table, a=outer.low, b=outer.high, c=atom.low, d=atom.high)
            goal = rel(outer, "=", swap.children[1])
            return goal if space.arith(goal, [equal, swap]) else None
    return None


def by_swapping(space: Workspace, goal: Rel, depth: int) -> bool:
    def swap(trial: Workspace, atom: Big) -> bool:
        equation = swapped(trial, atom)
        if equation is None:
            return False
        trial.note("swap the order of summation in {}", atom)
        trial.keep(equation)
        return trial.prove(goal, depth - 1)

    nested = [
        a for a in atoms_of(goal) if isinstance(a, Big) and is_sum(a) and any(map(is_sum, a.body.walk()))
    ]
    return space.first(partial(swap, atom=atom) for atom in nested)
