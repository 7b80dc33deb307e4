"""Induction on one integer variable, from its lower limit."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_checks.kernel.steps import Smaller
from proofs_checks.search.forms import (
    atoms_of,
    excess,
    is_call,
    is_inequality,
    is_opaque,
    linear_in,
    variables_of,
)
from proofs_checks.search.tactics.substitution import by_lemma, identity, related
from proofs_checks.search.workspace import Workspace
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Big, Node, Pow, Rel, Var, rel

_MAX_BASES = 3


def _recurs(atom: Node, name: str) -> bool:
    """Whether the atom at n is simply related to the atom at n - 1."""
    if isinstance(atom, Big):
        return name in atom.low.free | atom.high.free
    if isinstance(atom, Pow):
        return name in atom.exponent.free
    return name in atom.free and is_call(atom, "loggamma", "binomial", "exp")


def _lower_limits(space: Workspace, variable: Var) -> Iterator[Node]:
    for hypothesis in space.hypotheses:
        if isinstance(hypothesis, Rel) and is_inequality(hypothesis):
            line = linear_in(excess(hypothesis), variable)
            if line and space.context.signs.of(line[0]) == {1}:
                limit = (-line[1] * line[0] ** -1).node
                if space.context.is_integer(limit):
                    yield limit


def _induct(
    space: Workspace, statement: Statement, variable: Var, least: Node, bases: int, depth: int
) -> bool:
    goal = statement.goal

    def step(inner: Workspace) -> bool:
        inner.keep(inner.instantiate(Smaller(), {**identity(statement), variable.name: variable - 1}))
        inner.note("assume it for {}", variable - 1)
        return inner.prove(goal, depth)

    cases = [rel(variable, ">=", least + bases), *(rel(variable, "=", least + k) for k in range(bases))]
    return space.split(goal, cases, [step, *[lambda inner: inner.prove(goal, depth)] * bases])


def by_induction(space: Workspace, goal: Rel, depth: int) -> bool:
    for variable in variables_of(goal):
        name, mark = variable.name, f"induction on {variable.name}"
        if name not in space.context.integers or mark in space.marks:
            continue
        if not any(_recurs(atom, name) for atom in atoms_of(goal)):
            continue
        statement = Statement.of(goal, related(space, goal), declared=space.context.variables)
        limits = sorted(dict.fromkeys(_lower_limits(space, variable)), key=lambda limit: not limit.free)
        for least, bases in [
            (least, k + 1) for k in range(max(1, min(depth - 1, _MAX_BASES))) for least in limits
        ]:

            def work(
                trial: Workspace, variable: Var = variable, least: Node = least, bases: int = bases
            ) -> bool:
                trial.marks |= {f"induction on {variable.name}"}
                trial.note("by induction on {}:", variable)
                return bool(
                    by_lemma(
                        trial,
                        statement,
                        {},
                        lambda inner: _induct(inner, statement, variable, least, bases, depth),
                        variable - least,
                    )
                )

            if space.attempt(work):
                return True
    return False


def _is_discrete(goal: Rel) -> bool:
    return any(isinstance(atom, Big) or is_call(atom, "loggamma", "binomial") for atom in atoms_of(goal))


def for_sums_and_factorials(space: Workspace, goal: Rel, depth: int) -> bool:
    """Calculus seldom helps with these, so induction comes before it."""
    return _is_discrete(goal) and by_induction(space, goal, depth)


def for_families(space: Workspace, goal: Rel, depth: int) -> bool:
    return depth > 1 and is_opaque(goal) and by_induction(space, goal, depth - 1)


def for_powers(space: Workspace, goal: Rel, depth: int) -> bool:
    return not _is_discrete(goal) and by_induction(space, goal, depth - 1)
