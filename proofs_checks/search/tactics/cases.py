"""Case splits."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, floor

from proofs_checks.kernel.algebra import root_degree
from proofs_checks.search.boxes import limits
from proofs_checks.search.forms import atoms_of, connected, excess, is_algebraic
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import Workspace
from symbolic import library
from symbolic.syntax.tree import Call, Node, Op, Or, Pow, Rel, Var, rel

_FEW = 3


def _compared(left: Node, right: Node | int, *ops: Op) -> list[Node]:
    return [rel(left, op, right) for op in ops]


def _pieces(space: Workspace, atom: Node) -> list[Node]:
    """Cases in each of which the atom simplifies."""
    match atom:
        case Call("abs", (argument,)):
            return _compared(argument, 0, ">=", "<")
        case Call("min" | "max", (first, second)):
            return _compared(first, second, ">=", "<")
        case Call("xlogx" | "xlogy", (argument, *_)):
            return _compared(argument, 0, "=", "!=")
        case Pow(base, exponent) if not root_degree(atom):
            if not base.free and space.signs(base) == {0}:
                return _compared(exponent, 0, "=", ">")
            if len(space.signs(base)) > 1:
                return _compared(base, 0, ">", "=", "<")
        case Call("binomial", (top, bottom)) if space.context.is_integer(top + bottom):
            if not (space.prove(rel(bottom, ">=", 0)) or space.prove(rel(bottom, "<", 0))):
                return _compared(bottom, 0, ">=", "<")
            if not (space.prove(rel(bottom, "<=", top)) or space.prove(rel(bottom, ">", top))):
                return _compared(bottom, top, "<=", ">")
    return []


def on_pieces(space: Workspace, goal: Rel, depth: int) -> bool | None:
    """Each split removes an atom, so it costs no depth."""
    related = connected(space.hypotheses, atoms_of(goal))
    for formula in (goal, *related):
        for atom in atoms_of(formula):
            cases = _pieces(space, atom)
            if cases and not any(map(space.knows, cases)):
                shown = space.split(goal, cases, lambda inner: inner.prove(goal, depth))
                return shown or (False if formula is goal else None)
    return None


def on_hypotheses(space: Workspace, goal: Rel, depth: int) -> bool:
    """Split an alternative, a point left out, or a factor of a hypothesis that changes sign."""
    for hypothesis in connected(space.hypotheses, atoms_of(goal)):
        if isinstance(hypothesis, Or):
            cases = list(hypothesis.parts)
        elif isinstance(hypothesis, Rel) and hypothesis.op == "!=":
            cases = _compared(hypothesis.left, hypothesis.right, ">", "<")
        elif isinstance(hypothesis, Rel) and hypothesis.op == "=" and len(excess(hypothesis).factors) > 1:
            cases = [rel(factor.node, "=", 0) for factor, power in excess(hypothesis).factors if power > 0]
        else:
            continue
        if any(map(space.knows, cases)):
            continue
        rest = tuple(other for other in space.hypotheses if other is not hypothesis)

        def branch(inner: Workspace, rest: tuple[Node, ...] = rest) -> bool:
            inner.hypotheses = (*rest, inner.hypotheses[-1])
            return inner.prove(goal, depth)

        return space.split(goal, cases, branch)
    return False


def _integer_ranges(space: Workspace, goal: Rel) -> Iterator[tuple[Var, int | None, int | None]]:
    for name, (low, high) in sorted(limits(space, goal.free & space.context.integers).items()):
        yield Var(name), None if low is None else ceil(low), None if high is None else floor(high)


def on_few_integers(space: Workspace, goal: Rel, depth: int) -> bool:
    """Try each value of an integer that has only a few."""
    for variable, low, high in _integer_ranges(space, goal):
        if low is not None and high is not None and 0 <= high - low < _FEW * depth**2:
            cases = [rel(variable, "=", value) for value in range(low, high + 1)]
            return space.split(goal, cases, lambda inner: inner.prove(goal, depth))
    return False


def on_the_least_integer(space: Workspace, goal: Rel, depth: int) -> bool:
    """An argument over the reals often fails only next to the first value of an integer."""
    for variable, low, _ in _integer_ranges(space, goal):
        if low is None or (mark := f"least {variable.name}") in space.marks:
            continue

        def work(trial: Workspace, variable: Var = variable, low: int = low, mark: str = mark) -> bool:
            trial.marks |= {mark}
            cases = [rel(variable, ">=", low + 1), rel(variable, "=", low)]
            return trial.split(goal, cases, lambda inner: inner.prove(goal, depth - 1))

        if space.attempt(work):
            return True
    return False


def on_negative_bases(space: Workspace, goal: Rel, depth: int) -> bool:
    """An integer power of a negative number is plus or minus that power of its size."""
    for atom in atoms_of(goal):
        if isinstance(atom, Pow) and not root_degree(atom) and space.signs(atom.base) == {-1}:
            both = space.use(library.power_of_negative, u=atom.base, n=atom.exponent)
            return space.split(goal, both.children, lambda inner: inner.prove(goal, depth))
    return False


def both_directions(space: Workspace, goal: Rel, depth: int) -> bool:
    if all(map(is_algebraic, atoms_of(goal))) or not samples(space, goal).count:
        return False
    return all(space.prove(side, depth) for side in _compared(goal.left, goal.right, ">=", "<="))
