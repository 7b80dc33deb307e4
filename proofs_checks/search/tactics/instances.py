"""Instances of "for all" givens beyond those that every goal recalls."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import (
    atoms_of,
    connected,
    excess,
    is_call,
    is_inequality,
    linear_in,
    separate,
    union,
)
from proofs_checks.search.recall import members_of, places, recall, recurring
from proofs_checks.search.summation import arguments, summed_given, sums_among, weights_over
from proofs_checks.search.workspace import Workspace
from symbolic import facts, library
from symbolic.syntax.substitution import Lambda, body_at
from symbolic.syntax.tree import Big, ForAll, Node, Rel, Var, is_sum, mentions_family, rel

_MOST_TRIES = 3


def by_further_instances(space: Workspace, goal: Rel, depth: int) -> bool:
    """Take each recursion a step either way, and recall what is known of the members in the hypotheses."""
    found = recall(space, goal, *connected(space.hypotheses, atoms_of(goal)), freely=True)
    if not found:
        return False
    recall(space, *found)
    return space.prove(goal, depth - 1)


def _multiplier(big: Big, known: ForAll) -> Node | None:
    """The factor by which the sum's terms hold a member that `known` relates to others."""
    index = Var(big.index)
    each, body = body_at(known, index), normal(big.body)
    if not isinstance(each, Rel) or each.op == "!=" or big.index in known.free:
        return None
    for atom in excess(each).atoms:
        if big.index in atom.free and mentions_family(atom) and (line := linear_in(body, atom)):
            factor = separate(line[0], big.index)[1]
            return factor.node if factor.factors or recurring(known) else None
    return None


def by_summing(space: Workspace, goal: Rel, depth: int) -> bool:
    """Add up a given over the range of a sum in the goal, with its weights, or so that it telescopes."""

    def work(trial: Workspace, big: Big, known: ForAll, factor: Node) -> bool:
        total = summed_given(trial, big, known, factor)
        if total is None:
            return False
        trial.marks |= {"summed"}
        trial.note("add up {} from {} to {}", known.body, big.low, big.high)
        trial.keep(total)
        recall(trial, *(body_at(known, limit) for limit in (big.low, big.high)))
        return trial.prove_within(goal, depth - 1)

    # Over weights that add up to 1, comparing terms does the same.
    options = {
        (range_of(big), known, factor): big
        for big in (sums_among(atoms_of(goal)) if "summed" not in space.marks else ())
        for known in space.hypotheses
        if isinstance(known, ForAll)
        and not known.free.isdisjoint(big.body.free)
        and not weights_over(space, big)
        if (factor := _multiplier(big, known)) and (recurring(known) or not mentions_family(factor))
    }
    return space.first(
        partial(work, big=big, known=known, factor=factor)
        for (_, known, factor), big in list(options.items())[:_MOST_TRIES]
    )


def by_bounding_factors(space: Workspace, goal: Rel, depth: int) -> bool:
    """Replace the factors of a product, in the goal or in an equation, by a given bound on them."""

    def work(trial: Workspace, big: Big, bound: Node) -> bool:
        trial.marks |= {"factors"}
        trial.keep(trial.use(library.product_at_most, g=Lambda((big.index,), bound), **arguments(big)))
        trial.note("bound each factor of {}", big)
        return trial.prove_within(goal, depth - 1)

    def bounds(big: Big) -> Iterator[Node]:
        for known in space.hypotheses:
            if isinstance(known, ForAll) and is_inequality(known.body) and big.index not in known.free:
                each, factor = body_at(known, Var(big.index)), normal(big.body)
                assert isinstance(each, Rel)
                small, large = each.children if "<" in each.op else each.children[::-1]
                if normal(small) == factor:
                    yield large

    equations = (known for known in space.hypotheses if isinstance(known, Rel) and known.op == "=")
    atoms = (
        union(map(atoms_of, (goal, *equations)))
        if is_inequality(goal) and "factors" not in space.marks
        else ()
    )
    products = [atom for atom in atoms if isinstance(atom, Big) and not is_sum(atom)]
    return space.first(partial(work, big=big, bound=bound) for big in products for bound in bounds(big))


def by_one_term(space: Workspace, goal: Rel, depth: int) -> bool:
    """A sum of terms that are not negative is at least one that the goal mentions."""

    def work(trial: Workspace, big: Big, value: Node) -> bool:
        trial.keep(trial.use(facts.sum_one_term, k=value, **arguments(big)))
        trial.marks |= {"one term"}
        trial.note("{} is at least its term at {}", big, value)
        return trial.prove(goal, depth - 1)

    options = {
        (big, value): None
        for big in (
            sums_among(atoms_of(goal)) if is_inequality(goal) and "one term" not in space.marks else ()
        )
        for member in members_of(goal)
        for value in places(big, member)
    }
    return space.first(partial(work, big=big, value=value) for big, value in list(options)[:_MOST_TRIES])


def on_steps(space: Workspace, goal: Rel, depth: int) -> bool:
    """Split on whether an event occurs. Each split removes an atom, so it costs no depth."""
    step = next((atom for atom in atoms_of(goal) if is_call(atom, "step")), None)
    if step is None:
        return False
    cases = [rel(step.children[0], ">", 0), rel(step.children[0], "<=", 0)]

    def work(inner: Workspace, value: int) -> bool:
        known = rel(step, "=", value)
        if not inner.arith(known, [inner.use(facts.step_cases, u=step.children[0]), cases[1 - value]]):
            return False
        inner.keep(known)
        return inner.prove_within(goal, depth)

    return space.split(goal, cases, [partial(work, value=1), partial(work, value=0)])
