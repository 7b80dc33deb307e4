"""Induction on one integer variable, from its lower limit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.steps import Smaller
from proofs_checks.search.forms import atoms_of, excess, is_call, is_inequality, linear_in, variables_of
from proofs_checks.search.recall import members_of, recall, recurring
from proofs_checks.search.tactics.elimination import by_subtracting
from proofs_checks.search.tactics.substitution import by_lemma, identity, related
from proofs_checks.search.wording import is_outcome_count
from proofs_checks.search.workspace import Workspace
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Big, Node, Pow, Rel, Var, mentions_family, rel

_MAX_BASES = 3


def _recurs(atom: Node, name: str) -> bool:
    """Whether the atom at n is simply related to the atom at n - 1."""
    if isinstance(atom, Big):
        return name in atom.low.free | atom.high.free
    if isinstance(atom, Pow):
        return name in atom.exponent.free
    return name in atom.free and is_call(atom, "loggamma", "binomial", "exp")


def _is_unrolled(space: Workspace, goal: Rel, name: str) -> bool:
    """Whether a recursion is known for a member whose index holds the variable."""
    families = frozenset[str]().union(*map(recurring, space.hypotheses))
    return any(member.name in families and name in member.free for member in members_of(goal))


def _lower_limits(space: Workspace, variable: Var) -> Iterator[Node]:
    for hypothesis in space.hypotheses:
        if isinstance(hypothesis, Rel) and is_inequality(hypothesis):
            line = linear_in(excess(hypothesis), variable)
            if line and space.context.signs.of(line[0]) == {1}:
                limit = (-line[1] * line[0] ** -1).node
                if space.context.is_integer(limit):
                    yield limit


def _cases(space: Workspace, variable: Var, least: Node, bases: int, depth: int) -> bool:
    statement = space.checker.statement

    def step(inner: Workspace) -> bool:
        before = inner.instantiate(Smaller(), {**identity(statement), variable.name: variable - 1})
        inner.keep(before)
        recall(inner, statement.goal)
        inner.note("assume it for {}", variable - 1)
        if is_inequality(before) and not any(
            isinstance(a, Pow) and _recurs(a, variable.name) for a in atoms_of(before)
        ):
            # Any other way to the goal would not need induction, and is tried outside it.
            return inner.prove(statement.goal) or by_subtracting(inner, statement.goal, before, depth + 1)
        return inner.prove_within(statement.goal, depth)

    def base(inner: Workspace) -> bool:
        return inner.prove_within(statement.goal, depth)

    cases = [
        rel(variable, ">=" if k == bases else "=", normal(least + k).node) for k in (bases, *range(bases))
    ]
    return space.split(statement.goal, cases, [step, *[base] * bases])


def _induct(space: Workspace, goal: Rel, variable: Var, least: Node, bases: int, depth: int) -> bool:
    statement = Statement.of(goal, related(space, goal), declared=space.context.variables)
    space.marks |= {"induction"}
    space.note("by induction on {}:", variable)
    work = partial(_cases, variable=variable, least=least, bases=bases, depth=depth)
    return bool(by_lemma(space, statement, {}, work, variable - least))


def by_induction(space: Workspace, goal: Rel, depth: int) -> bool:
    starts = [
        (variable, least)
        for variable in variables_of(goal)
        if variable.name in space.context.integers and not is_outcome_count(variable)
        if any(_recurs(a, variable.name) for a in atoms_of(goal)) or _is_unrolled(space, goal, variable.name)
        for least in sorted(dict.fromkeys(_lower_limits(space, variable)), key=lambda limit: not limit.free)
    ]
    if "induction" in space.marks:  # one within another seldom helps, so it waits for a deep search
        depth -= 3
    return depth > 0 and space.first(
        partial(_induct, goal=goal, variable=variable, least=least, bases=bases, depth=depth)
        for bases in range(1, max(2, min(depth, _MAX_BASES + 1)))
        for variable, least in starts
    )


def _is_discrete(goal: Rel) -> bool:
    return any(isinstance(atom, Big) or is_call(atom, "loggamma", "binomial") for atom in atoms_of(goal))


def for_sums_and_factorials(space: Workspace, goal: Rel, depth: int) -> bool:
    """Calculus seldom helps with these, so induction comes before it."""
    return _is_discrete(goal) and by_induction(space, goal, depth)


def for_families(space: Workspace, goal: Rel, depth: int) -> bool:
    is_unrolled = any(_is_unrolled(space, goal, name) for name in goal.free & space.context.integers)
    return mentions_family(goal) and by_induction(space, goal, depth - (not is_unrolled))


def for_powers(space: Workspace, goal: Rel, depth: int) -> bool:
    return not _is_discrete(goal) and by_induction(space, goal, depth - 1)
