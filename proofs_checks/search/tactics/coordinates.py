"""Vectors and matrices entry by entry: a claim on norm(Sum(x[i], i))^2 becomes one on Sum(x[i, k], i)^2."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import (
    atoms_of,
    coefficients,
    excess,
    is_inequality,
    is_strict,
    linear_in,
    positive,
    separate,
    union,
)
from proofs_checks.search.gram.frame import coordinate_sum, is_dimension
from proofs_checks.search.gram.norms import cauchy_schwarz
from proofs_checks.search.gram.notation import explain
from proofs_checks.search.gram.reordering import hoisted
from proofs_checks.search.multipliers.combinations import add_up
from proofs_checks.search.nesting import lifted
from proofs_checks.search.polynomial import by_arithmetic
from proofs_checks.search.summation import (
    Part,
    arguments,
    combination,
    compare_sums,
    holds_range,
    linear_parts,
    over,
    sums_among,
    terms_at,
)
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import ONE, ZERO, Big, ForAll, Indexed, Node, Op, Rel, Var, is_sum, rel
from symbolic.theories.vectors import LARGEST

_MOST_LAWS = 3


def _squared_sums(space: Workspace, each: Rel, index: Var) -> Iterator[Node]:
    """The Cauchy-Schwarz inequality for each sum that is squared, with the weights that it has."""
    form = excess(each)
    for atom in sums_among(form.atoms):
        if max(coefficients(form, atom), default=0) > 1:
            member = Var(fresh("i", space.context.variables))
            weight, value = (part.node for part in separate(normal(body_at(atom, member)), index.name))
            if space.prove(ForAll(positive(weight, False), member.name, atom.low, atom.high), PLAIN):
                yield cauchy_schwarz(space, atom, member.name, ONE, value, weight)[-1]
            yield cauchy_schwarz(space, atom, member.name, ONE, weight * value)[-1]
            if member.name in weight.free:
                yield cauchy_schwarz(space, atom, member.name, weight, value)[-1]


def _single_terms(space: Workspace, factors: list[Node], model: Big, index: Node) -> Iterator[Node]:
    """That a sum among the factors is at least its term at this coordinate."""
    for atom in sums_among(union(map(atoms_of, factors))):
        if range_of(atom) == range_of(model):
            signed = ForAll(positive(atom.body, False), atom.index, atom.low, atom.high)
            if space.prove(signed, PLAIN):
                yield space.use(facts.sum_one_term, k=index, **arguments(atom))


def coordinatewise(space: Workspace, goal: Rel, depth: int) -> bool:
    """For a sum over the coordinates that stands inside another sum, or is a factor of one."""
    model = coordinate_sum(part for atom in excess(goal).atoms if is_sum(atom) for part in atom.walk())
    if model is None or goal.op == "!=":
        return False
    parts, rest = linear_parts(excess(goal), model, nested=True)
    is_plain = all(
        range_of(big) == range_of(model) and not holds_range(factor, model) for factor, big in parts
    )
    is_nested = any(is_sum(part) and not is_dimension(part) for _, big in parts for part in big.walk())
    if (
        not parts
        or not any(range_of(big) == range_of(model) for _, big in parts)
        or (is_plain and not is_nested)
    ):
        return False
    op: Op = "=" if goal.op == "=" else ">="
    remainder = rel(rest.node, ">" if is_strict(goal) else op, 0)
    if not space.prove(remainder, 0) or not space.define(combination(parts)):
        return False
    moved = [(factor, hoisted(space, big, model)) for factor, big in parts]
    compare = partial(_compare, goal=goal, parts=parts, remainder=remainder, op=op, depth=depth)
    return space.attempt(partial(compare, moved=moved)) or (
        (turned := _by_rows(space, moved)) != moved and compare(space, moved=turned)
    )


def _by_rows(space: Workspace, parts: list[Part]) -> list[Part]:
    """With each double sum over the coordinates swapped, where another such sum multiplies it."""

    def turned(factor: Node, big: Big) -> Big:
        is_double = holds_range(factor, big) and is_dimension(normal(big.body).node)
        swap = lifted(space, big, (0,)) if is_double else None
        return swap.children[1] if swap else big  # type: ignore[return-value]

    return [(factor, turned(factor, big)) for factor, big in parts]


def _compare(
    space: Workspace, goal: Rel, parts: list[Part], moved: list[Part], remainder: Rel, op: Op, depth: int
) -> bool:
    model = moved[0][1]
    inner, index = space.enter(model)
    each = Rel(op, combination(terms_at(moved, index)), ZERO)
    inner.note("in each coordinate:")
    if op != "=" and inner.define(each):
        inner.keep(
            *_squared_sums(inner, each, index), *_single_terms(inner, [f for f, _ in parts], model, index)
        )
    if not inner.prove_within(each, depth):
        return False
    shown = compare_sums(space, inner, index, moved, op)
    moves = [rel(old, "=", new) for (_, old), (_, new) in zip(parts, moved, strict=True) if old is not new]
    return space.arith(goal, [shown, remainder], moves) or space.arith(goal, [shown, remainder, *moves])


def by_vanishing_norm(space: Workspace, goal: Rel, depth: int) -> bool:
    """Two vectors have the same coordinate if the norm of their difference is at most 0."""
    model = coordinate_sum(atom for known in space.hypotheses for atom in atoms_of(known))
    members = [index for index, span in space.context.members if model and span == range_of(model)]
    index = next((m for m in members if isinstance(m, Var) and m.name in goal.free), None)
    if model is None or index is None or goal.op != "=":
        return False
    square = Big("Sum", excess(goal).node ** 2, index.name, model.low, model.high)
    if not space.prove(vanishes := rel(square, "<=", 0), depth):
        return False
    return space.arith(goal, [vanishes, space.use(facts.sum_one_term, k=index, **arguments(square))])


def at_largest_entries(space: Workspace, goal: Rel, depth: int) -> bool:
    """Where a max-norm is attained, each entry is within its max-norm, and each term within its sum."""
    own = atoms_of(goal)
    near = [h for h in space.hypotheses if not set(own).isdisjoint(atoms_of(h))]
    places = [
        a for a in union(map(atoms_of, near)) if isinstance(a, Var | Indexed) and a.name.startswith(LARGEST)
    ]
    if not places:
        return False
    for place in places:
        space.keep(*space.instances([h for h in space.hypotheses if h.free & goal.free], [place]))
        if model := coordinate_sum(own):
            space.keep(*_single_terms(space, [goal], model, place))
    explain(space, "look at the largest entry")
    return by_arithmetic(space, goal, 0)


def by_summing_a_law(space: Workspace, goal: Rel, depth: int) -> bool:
    """Replace the values of a function under a sum by their bound from a law, as in Jensen's inequality."""

    def is_value(atom: Node) -> bool:
        return isinstance(atom, Indexed) and "(" in atom.name

    def bounded(trial: Workspace, law: Rel, multiplier: Form) -> bool:
        assert model
        inside = inner.branch()
        inside.steps = list(inner.steps)
        smaller = over(model, index.name, total([term, -multiplier * excess(law)]).node)
        each = positive(term.node - smaller.body, strict=False)
        if not (inside.define(each) and inside.arith(each, [add_up(inside, [(multiplier.node, law)])])):
            return False
        explain(trial, "under the sum, use {}", law)
        if not trial.define(smaller):
            return False
        shown = compare_sums(trial, inside, index, [*parts, (-ONE, smaller)], ">=")
        left = positive(smaller + rest.node, is_strict(goal))
        return trial.prove_within(left, depth) and trial.arith(goal, [shown, left])

    sums = [big for big in sums_among(excess(goal).atoms) if not is_dimension(big)]
    model = next((big for big in sums if any(map(is_value, atoms_of(big.body)))), None)
    if model is None or not is_inequality(goal) or "law" in space.marks:
        return False
    space.marks |= {"law"}
    parts, rest = linear_parts(excess(goal), model, nested=True)
    inner, index = space.enter(model)
    term = normal(combination(terms_at(parts, index)))
    if any(range_of(big) != range_of(model) for _, big in parts) or not space.define(combination(parts)):
        return False
    value = next((atom for atom in term.atoms if is_value(atom) and index.name in atom.free), None)
    if value is None or (line := linear_in(term, value)) is None:
        return False
    works = []
    for law in inner.hypotheses:
        if isinstance(law, Rel) and is_inequality(law) and (own := linear_in(excess(law), value)):
            multiplier = line[0] * own[0] ** -1
            if inner.define(multiplier.node, PLAIN) and inner.prove(positive(multiplier, False), PLAIN):
                works.append(partial(bounded, law=law, multiplier=multiplier))
    return space.first(sorted(works, key=lambda work: work.keywords["law"].size)[:_MOST_LAWS])
