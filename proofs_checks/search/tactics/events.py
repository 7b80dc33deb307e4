"""Bound a probability by showing that its event implies another, or one of several.

`Pr(S >= x)` and `Pr(exp(t*S) >= exp(t*x))` are equal whatever S is. So each implication is a lemma
about a few numbers, with a letter for each sum and random symbol. Samples discard the false ones, and no
sum is expanded.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import atoms_of, excess, is_call, is_inequality, linear_in, positive, union
from proofs_checks.search.polynomial import by_arithmetic
from proofs_checks.search.samples import samples
from proofs_checks.search.summation import (
    arguments,
    combination,
    compare_sums,
    is_expectation,
    sign_of_sum,
    sums_among,
    terms_at,
    weights_over,
)
from proofs_checks.search.workspace import Workspace
from symbolic import facts
from symbolic.syntax.domain import conditions
from symbolic.syntax.negation import opposite
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import Big, ForAll, Indexed, Node, Or, Rel, Var, lift, rel

_MOST_EVENTS, _MOST_PAIRS = 3, 4


class _Letters:
    """A letter for each sum and each member of a family."""

    def __init__(self, space: Workspace) -> None:
        self.space, self.names = space, dict[Node, Var]()

    def put(self, node: Node) -> Node:
        if not isinstance(node, Big | Indexed):
            return node.map(self.put)
        taken = {*self.space.context.variables, *(letter.name for letter in self.names.values())}
        return self.names.setdefault(normal(node).node, Var(fresh("u", taken)))

    def givens(self, *terms: Node) -> list[Node]:
        """That the terms have values, and what is known of their letters and of plain variables alone."""
        space, needs = self.space, [c for term in terms for c in conditions(self.put(term))]
        own, known = dict(self.names), list(space.hypotheses)
        for big in sums_among(own):
            sign_of_sum(space, big)
            known += filter(space.knows, [positive(big, strict=False)])
        plain = (h for h in known if not any(isinstance(part, ForAll) for part in h.walk()))
        named = [self.put(formula) for formula in plain]
        others = {letter.name for term, letter in self.names.items() if term not in own}
        return [*(formula for formula in named if others.isdisjoint(formula.free)), *needs]


def _by_cases(space: Workspace, first: Rel, second: Rel) -> bool:
    """That one of the two holds."""
    either = Or((first, second))

    def otherwise(inner: Workspace) -> bool:
        is_shown = by_arithmetic(inner, second, 2) or inner.prove_within(second, 1)
        return is_shown and inner.arith(either, [second])

    return space.split(either, [first, opposite(first)], [lambda i: i.arith(either, [first]), otherwise])


def _implications(space: Workspace, u: Node, v: Node) -> Iterator[Node]:
    """The implications that hold between the signs of two terms."""
    letters = _Letters(space)
    one, other, givens = positive(letters.put(u)), positive(letters.put(v)), letters.givens(u, v)
    terms = {letter.name: term for term, letter in letters.names.items()}
    whole = space.context.integers | {name for name, term in terms.items() if space.context.is_integer(term)}
    points = samples(Workspace(Statement.of(Or((one, other)), givens, whole), space.effort), one, other)
    for first, second in product((one, opposite(one)), (other, opposite(other))) if points.count else ():
        statement = Statement.of(Or((first, second)), givens, whole)
        if points.fails(statement.goal).any():
            continue
        if lemma := space.lemma(statement, partial(_by_cases, first=first, second=second)):
            values = {each.name: terms.get(each.name, Var(each.name)) for each in statement.variables}
            yield space.instantiate(lemma, values)


def _steps(term: Node) -> list[Node]:
    return [atom for atom in normal(term).atoms if is_call(atom, "step")]


def _random_names(term: Node, index: str) -> set[str]:
    members = (part for step in _steps(term) for part in step.walk() if isinstance(part, Indexed))
    return {member.name for member in members if index in member.free}


def _is_probability(big: Big) -> bool:
    """Whether it averages a polynomial in a few indicators."""
    count = len(_steps(big.body)) if is_expectation(big) else 0
    return 0 < count <= _MOST_EVENTS and len(normal(big.body).atoms) == count + 1


def _ordered(space: Workspace, one: Big, other: Big) -> list[Node]:
    """How the two compare, and how their sum compares with 1."""
    inner, index = space.enter(one)
    forms = [normal(body_at(big, index)) for big in (one, other)]
    common = set(forms[0].factors) & set(forms[1].factors)
    shared = (w for w in weights_over(space, one) if set(normal(body_at(w, index)).factors) <= common)
    whole = next(shared, None)
    if whole is None:
        return []
    steps = [_steps(form.node) for form in forms]
    pairs = [(a.children[0], b.children[0]) for a, b in product(*steps) if a is not b]
    using = [found for u, v in pairs for found in _implications(inner, u, v)]
    if not using:
        return []
    using += [inner.use(facts.step_cases, u=step.children[0]) for step in union(steps)]
    found: list[Node] = []
    for sign, factors in product((1, -1), ((1, -1, 0), (1, 1, -1))):
        parts = [(lift(sign * c), big) for c, big in zip(factors, (one, other, whole), strict=True) if c]
        gap = normal(combination(terms_at(parts, index)))
        each = positive(gap * normal(body_at(whole, index)) ** -1, strict=False)
        if inner.arith(each, using) and inner.prove(positive(gap, strict=False)):
            found.append(compare_sums(space, inner, index, parts, ">="))
    return found


def by_implication(space: Workspace, goal: Rel, depth: int) -> bool:
    """Each probability of the goal is set against the others, and against those of the hypotheses."""
    own = [big for big in sums_among(excess(goal).atoms) if _is_probability(big)]
    known = filter(_is_probability, sums_among(union(map(atoms_of, space.hypotheses)))) if own else ()
    every = union((own, known))
    pairs = [
        (one, other)
        for k, one in enumerate(own)
        for other in sums_among(every[k + 1 :])
        if range_of(one) == range_of(other) and linear_in(excess(goal), one)
        if _random_names(one.body, one.index) & _random_names(other.body, other.index)
    ]

    def work(trial: Workspace) -> bool:
        with trial.quietly():
            found = [fact for pair in pairs[:_MOST_PAIRS] for fact in _ordered(trial, *pair)]
        trial.keep(*found, *trial.weights)
        trial.note("one event implies the other")
        return bool(found) and (by_arithmetic(trial, goal, 0) or trial.prove(goal))

    return bool(pairs) and space.attempt(work, once=("events", space.hypotheses, goal))


def _none_occurs(space: Workspace, count: Big) -> bool:
    """Where the number of events that occur is below 1, let search know that each fails."""
    inner, index = space.enter(count)
    (step,) = _steps(body_at(count, index))
    using = [inner.use(facts.sum_one_term, k=index, **arguments(count)), rel(count, "<", 1)]
    using.append(inner.use(facts.step_cases, u=step.children[0]))
    for sign in (positive(step.children[0]), opposite(positive(step.children[0]))):
        if inner.arith(sign, using):
            space.keep(space.leave(inner, index, count, sign))
            return True
    return False


def by_union(space: Workspace, goal: Rel, depth: int) -> bool:
    """An indicator is at most a count of events if its own event fails wherever all of those do."""
    form = excess(goal)
    steps, counts = _steps(form.node), sums_among(form.atoms)
    if not is_inequality(goal) or not len(steps) == len(counts) == 1 or is_expectation(counts[0]):
        return False
    (step,), (count,), line = steps, counts, linear_in(form, steps[0])
    if not line or line[0].factors or not len(_steps(count.body)) == len(normal(count.body).atoms) == 1:
        return False
    occurs = positive(step.children[0])
    wanted = occurs if line[0].coefficient > 0 else opposite(occurs)

    def with_none(inner: Workspace) -> bool:
        is_shown = _none_occurs(inner, count) and inner.prove_within(wanted, depth)
        return is_shown and by_arithmetic(inner, goal, 0)

    cases = [rel(count, ">=", 1), rel(count, "<", 1)]
    return space.split(goal, cases, [partial(by_arithmetic, goal=goal, level=0), with_none])
