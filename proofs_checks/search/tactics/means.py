"""Choose which inequalities for means to try on a goal about sums or expectations, alone and together.

Once Jensen's has given `exp(E(X)) <= E(exp(X))`, say, what is left is a goal about a few numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from proofs_checks.kernel.algebra import normal, root_degree
from proofs_checks.search import mean_inequalities as inequalities
from proofs_checks.search.averages import Average, averages
from proofs_checks.search.forms import atoms_of, excess, is_call, is_inequality, linear_in, union
from proofs_checks.search.mean_inequalities import Kind
from proofs_checks.search.polynomial import by_arithmetic
from proofs_checks.search.summation import is_expectation, summed_given
from proofs_checks.search.wording import is_outcome_count
from proofs_checks.search.workspace import FAIR, NO_CLASSICAL, Workspace
from symbolic.syntax.tree import ONE, Big, Call, ForAll, Node, Pow, Rel, is_sum, literal

_MOST_FACTS = 8


def _choices(space: Workspace, goal: Rel, own: Sequence[Node], depth: int) -> list[tuple[Kind, ...]]:
    """The kinds to try, alone and then together."""
    lines = [linear_in(excess(goal), big) for big in own]
    is_linear = all(line and not any(map(is_sum, atoms_of(line[0].node))) for line in lines)
    is_bounded = any(is_inequality(known) and any(map(is_sum, atoms_of(known))) for known in space.hypotheses)
    # Hoeffding's lemma takes a second to prove, and gives a bound with a square in it.
    exponential: list[Kind] = [inequalities.chord, inequalities.hoeffding]
    if any(isinstance(part, Pow) and literal(part.exponent) == 2 for part in goal.walk()):
        exponential.reverse()
    kinds = [
        inequalities.markov,
        inequalities.jensen,
        inequalities.cauchy_schwarz,
        inequalities.bounded,
        *exponential,
        inequalities.second_moments,
    ]
    if depth == 1 and is_linear and not is_bounded:
        kinds = [inequalities.jensen, *exponential]  # comparing terms, which comes next, mostly does the rest
        called = {part.name for big in own for part in normal(big).node.walk() if isinstance(part, Call)}
        if called >= {"step", "exp"}:
            kinds.insert(0, inequalities.markov)
    kinds = [
        inequalities.greatest_term,
        *kinds,
        inequalities.estimates,
        inequalities.bennett,
        inequalities.triangle,
    ]
    if any(is_call(atom, "exp") for atom in atoms_of(goal)):
        kinds.append(inequalities.hoeffding_tail)
    if not is_linear:
        kinds.insert(1, inequalities.cantelli)
    elif any(root_degree(part) or is_call(part, "sqrt") for big in own for part in big.walk()):
        kinds.insert(0, inequalities.cantelli)  # the event may be stated in standard deviations
    together = (
        [
            (inequalities.markov, inequalities.jensen, inequalities.cauchy_schwarz, inequalities.bounded),
            (inequalities.markov, inequalities.hoeffding),
        ]
        if depth > 1
        else []
    )
    return [*((kind,) for kind in (inequalities.cells, *kinds)), *together]


def _closes(space: Workspace, goal: Rel, depth: int) -> bool:
    def by_numbers(trial: Workspace) -> bool:
        simplifier = space.effort.simplify(trial, goal)
        simple = simplifier.rewritten(goal)
        return by_arithmetic(trial, simple, 0, FAIR) and simplifier.conclude(goal)

    def as_written(trial: Workspace) -> bool:
        """Splitting an exponential can hide the estimate that applies to the whole."""
        space.effort.simplify(trial, *filter(is_sum, atoms_of(goal)))
        return by_arithmetic(trial, goal, 1)

    if depth:
        return space.prove(goal, depth)
    if not any(is_call(atom, "exp", "log") for atom in atoms_of(goal)):
        return space.attempt(by_numbers)
    return space.attempt(as_written) or space.prove(goal)


def _by_kinds(
    space: Workspace, goal: Rel, found: Sequence[Average], kinds: Sequence[Kind], depth: int
) -> bool:
    shown = 0
    for kind in kinds:
        with space.quietly():
            new = [fact for average in found for fact in kind(space, average) if fact][:_MOST_FACTS]
        space.keep(*new)
        shown += bool(new)
        if new:
            space.note(f"by {inequalities.NAMES[kind]}")
    if shown < min(len(kinds), 2):
        return False
    for known in space.hypotheses:
        # A bound on each of several expectations bounds their sum.
        if not isinstance(known, ForAll) or not known.high or is_outcome_count(known.high):
            continue
        if is_inequality(known.body) and any(map(is_expectation, atoms_of(known.body))):
            model = Big("Sum", ONE, known.index, known.low, known.high)
            space.keep(*filter(None, [summed_given(space, model, known, ONE)]))
    return _closes(space, goal, depth)


def by_inequalities(space: Workspace, goal: Rel, depth: int) -> bool:
    """Takes the goal as it was written, since simplification expands the sums."""
    own = [atom for atom in atoms_of(goal) if is_sum(atom)]
    if not own or not is_inequality(goal) or not space.marks.isdisjoint((NO_CLASSICAL, "means")):
        return False
    space.marks |= {"means"}
    found = averages(space, goal, union(map(atoms_of, (*space.hypotheses, *space.weights))))
    if depth == 1 and all(linear_in(excess(goal), big) for big in own):
        found = [average for average in found if not average.is_even]
    return bool(found) and any(
        space.attempt(
            partial(_by_kinds, goal=goal, found=found, kinds=kinds, depth=rest),
            once=("means", space.hypotheses, goal, kinds, rest),
        )
        for rest in dict.fromkeys((0, depth - 1))
        for kinds in _choices(space, goal, own, depth)
    )


def once_simplified(space: Workspace, goal: Rel, depth: int) -> bool:
    """Where the laws of conditioning have left the square of a mean, which the goal as written lacked."""
    form = excess(goal)
    is_squared = any(is_expectation(big) and not linear_in(form, big) for big in form.atoms)
    is_nested = any(
        is_expectation(part) for big in form.atoms if is_sum(big) for part in big.children[0].walk()
    )
    return is_squared and is_nested and by_inequalities(space, goal, 1)
