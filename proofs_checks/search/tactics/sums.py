"""Comparing sums term by term, swapping them, and splitting off the empty one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import atoms_of, excess, is_call
from proofs_checks.search.nesting import inner_sums, lifted, transposed
from proofs_checks.search.summation import (
    Part,
    combination,
    compare_sums,
    is_expectation,
    linear_parts,
    over,
    sums_among,
    terms_at,
    weights_over,
)
from proofs_checks.search.tactics.kinds import InnerWork
from proofs_checks.search.workspace import NO_CLASSICAL, PLAIN, Workspace
from symbolic import library
from symbolic.syntax.substitution import Lambda, body_at
from symbolic.syntax.tree import MIRRORED, ONE, ZERO, Big, Op, Pow, Rel, Var, is_sum, rel


def _is_weighted(big: Big, weights: Big) -> bool:
    index = Var("#index")
    return set(normal(body_at(weights, index)).factors) <= set(normal(body_at(big, index)).factors)


def _shares(space: Workspace, remainder: Form, parts: list[Part], pairs: bool) -> Iterator[list[Part]]:
    """Ways to spread the remainder over the terms, by known weights or evenly, and to add a sum that is 0."""
    model = parts[0][1]
    common = [big for big in weights_over(space, model) if all(_is_weighted(part, big) for _, part in parts)]
    if common and (not pairs or is_expectation(model)):
        yield [(remainder.node, common[0])] if remainder.coefficient else []
        return
    even = ONE / (model.high - model.low + 1), over(model, model.index, ONE)
    units = [*((ONE, big) for big in weights_over(space, model)), even]
    spreads = [[(remainder.node * share, big)] for share, big in units] if remainder.coefficient else []
    yield from (*spreads, [])
    if spreads and len(known := weights_over(space, model)) == 2:
        yield [(remainder.node / 2, big) for big in known]
    for (plus, more), (minus, less) in permutations(units[:3] if pairs else (), 2):
        yield [(plus, more), (-minus, less), *([(remainder.node * minus, less)] if spreads else [])]


def _compare(space: Workspace, goal: Rel, parts: list[Part], op: Op, work: InnerWork) -> bool:
    model = parts[0][1]
    if not all(space.define(factor) for factor, _ in parts):
        return False
    inner, index = space.enter(model)
    if not work(inner, Rel(op, combination(terms_at(parts, index)), ZERO), index):
        return False
    space.note("compare at each outcome:" if is_expectation(model) else "compare the sums term by term:")
    inner.notes = [f"  {note}" for note in inner.notes]
    space.keep(compare_sums(space, inner, index, parts, op), *space.weights)
    return space.prove(goal)


def _splits(form: Form, model: Big) -> Iterator[tuple[list[Part], Form]]:
    """Beside a sum of partial sums, a whole sum over the same range may bound each of those."""
    parts, remainder = linear_parts(form, model)
    triangles = [
        (factor, big)
        for factor, big in parts
        if any(big.index in inner.low.free | inner.high.free for inner in sums_among(big.body.walk()))
    ]
    if triangles and triangles != parts:
        yield triangles, normal(form.node - combination(triangles))
    yield parts, remainder


def compare_terms(space: Workspace, goal: Rel, work: InnerWork, pairs: bool = False) -> bool:
    """`work` proves the relation between the terms, at a new index."""
    form, op = excess(goal), MIRRORED[goal.op] if "<" in goal.op else goal.op
    sums = sums_among(form.atoms)
    models = {range_of(atom): atom for atom in sorted(sums, key=lambda atom: -atom.size)[::-1]}
    for model in reversed(models.values()) if op != "!=" else ():
        for parts, remainder in _splits(form, model):
            for share in _shares(space, remainder, parts, pairs) if parts else ():
                if space.attempt(partial(_compare, goal=goal, parts=parts + share, op=op, work=work)):
                    return True
    return False


def termwise(space: Workspace, goal: Rel, depth: int) -> bool:
    def work(inner: Workspace, each: Rel, index: Var) -> bool:
        # Going down to the expectations in the terms takes away a sum, so it costs no depth.
        if any(is_expectation(atom) and index.name in atom.free for atom in atoms_of(each)):
            return inner.prove_within(each, depth)
        return inner.prove(each, depth - (depth < 3))

    return compare_terms(space, goal, work, depth > 1)


def termwise_as_written(space: Workspace, goal: Rel, depth: int) -> bool:
    """Before simplification expands a square among the terms."""
    sums = [atom for atom in excess(goal).atoms if is_sum(atom)]
    # The expectation of a sum is also rewritten, into a sum of expectations.
    return (
        depth == 1
        and any(
            isinstance(part, Pow) or is_call(part, "abs") or (is_expectation(big) and is_sum(part))
            for big in sums
            for part in big.children[0].walk()
        )
        and compare_terms(space, goal, lambda inner, each, _: inner.prove(each))
    )


def by_geometric_means(space: Workspace, goal: Rel, depth: int) -> bool:
    """Cauchy-Schwarz for multiple sums: H^2 <= F*G holds of three sums if it holds of their terms."""
    form = excess(goal)
    sums = sums_among(form.atoms)
    if goal.op not in ("<=", ">=") or len(sums) != 3 or len({*map(range_of, sums)}) > 1:
        return False
    for f, g, h in (sums, sums[1:] + sums[:1], sums[2:] + sums[:2]):
        if not (form * normal(f * g - h**2) ** -1).factors and NO_CLASSICAL not in space.marks:
            terms = {name: Lambda((big.index,), big.body) for name, big in zip("fgh", (f, g, h), strict=True)}
            space.note("by the Cauchy-Schwarz inequality, term by term")
            return bool(space.use(library.sum_of_means, depth, a=f.low, b=f.high, **terms))
    return False


def by_swapping(space: Workspace, goal: Rel, depth: int) -> bool:
    def swap(trial: Workspace, atom: Big, place: int | None) -> bool:
        equation = transposed(trial, atom) if place is None else lifted(trial, atom, (place,))
        if equation is None:
            return False
        trial.note("swap the order of summation in {}", atom)
        trial.keep(equation)
        # A swap that lets two sums be compared term by term costs no depth, once.
        spans = [range_of(other) for other in atoms_of(goal) if isinstance(other, Big) and other is not atom]
        turned = equation.children[1]
        assert isinstance(turned, Big)
        is_free = range_of(turned) in spans and range_of(atom) not in spans and "swapped" not in trial.marks
        trial.marks |= {"swapped"}
        return trial.prove_within(goal, depth) if is_free else trial.prove(goal, depth - 1)

    def places(atom: Big) -> list[int | None]:
        inner = inner_sums(normal(atom.body), atom.index)
        return [k for k, big in enumerate(inner[:2]) if not is_expectation(big)] if inner else [None]

    nested = [big for big in sums_among(atoms_of(goal)) if any(map(is_sum, big.body.walk()))]
    return space.first(partial(swap, atom=atom, place=place) for atom in nested for place in places(atom))


def on_emptiness(space: Workspace, goal: Rel, depth: int) -> bool:
    """Split off the case that a sum has no terms, in which the rules for the others fail."""
    for big in dict.fromkeys(atom for atom in atoms_of(goal) if isinstance(atom, Big)):
        empty, proper = rel(big.high, "<", big.low), rel(big.low, "<=", big.high)
        if not (
            space.knows(empty)
            or space.prove(proper if depth > 2 else rel(big.low, "<=", big.high + 1), PLAIN)
        ):
            return space.split(goal, [empty, proper], lambda inner: inner.prove_within(goal, depth))
    return False
