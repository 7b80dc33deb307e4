"""Changes of variable. Each proves a statement of its own, of which the goal is an instance."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations

import numpy as np

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.context import is_integer
from proofs_checks.search.forms import (
    atoms_of,
    connected,
    excess,
    is_algebraic,
    is_call,
    linear_in,
    positive,
    summands,
    tidy,
    tied_names,
    union,
    variables_of,
)
from proofs_checks.search.polynomial import defining_facts
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import Work, Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import Lambda, fresh, replace, substitute
from symbolic.syntax.tree import Big, ForAll, Indexed, Node, Rel, Var, call, mentions_family


def related(space: Workspace, goal: Node) -> list[Node]:
    """The hypotheses that are tied to the goal by its variables and families."""
    names = tied_names(space.hypotheses, goal.free)
    return [h for h in space.hypotheses if h.free & names]


def by_lemma(
    space: Workspace,
    statement: Statement,
    values: Mapping[str, Node | Lambda],
    work: Work,
    measure: Node | None = None,
) -> Node | None:
    """Prove a statement and use it, with each variable that `values` leaves out as itself."""
    lemma = space.lemma(statement, work, measure)
    return space.instantiate(lemma, {**identity(statement), **values}, 1) if lemma else None


def identity(statement: Statement) -> dict[str, Node | Lambda]:
    def itself(name: str, indices: tuple[str, ...]) -> Node | Lambda:
        return Lambda(indices, Indexed(name, tuple(map(Var, indices)))) if indices else Var(name)

    return {variable.name: itself(variable.name, variable.indices) for variable in statement.variables}


def by_naming(space: Workspace, goal: Rel, depth: int) -> bool | None:
    """Give new names to members of families, their sums, and rounded terms, so that calculus applies."""

    def stubborn(atom: Node) -> bool:
        return (isinstance(atom, Indexed | Big) and mentions_family(atom)) or is_call(
            atom, "floor", "ceiling"
        )

    hypotheses = [tidy(h) for h in connected(space.hypotheses, atoms_of(goal))]
    atoms = [atom for atom in union(map(atoms_of, (goal, *hypotheses))) if stubborn(atom) and atom.free]
    if not atoms or all(is_algebraic(atom) for atom in atoms_of(goal)):
        return None
    hypotheses += [tidy(fact) for atom in atoms for fact in defining_facts(space, atom)]
    names: dict[Node, Node] = {}
    for atom in atoms:
        stem = atom.name if isinstance(atom, Indexed) else "s" if isinstance(atom, Big) else "n"
        names[atom] = Var(
            fresh(stem, {*space.context.variables, *(n.name for n in names.values() if isinstance(n, Var))})
        )
    values = {name.name: atom for atom, name in names.items() if isinstance(name, Var)}
    integers = {
        *space.context.integers,
        *(n for n, a in values.items() if is_integer(a, space.context.integers)),
    }
    statement = Statement.of(replace(goal, names), [replace(h, names) for h in hypotheses], integers)
    for name, atom in values.items():
        if name in statement.goal.free:
            space.note("write {} for {}", Var(name), atom)
    used = {variable.name for variable in statement.variables}
    values = {name: atom for name, atom in values.items() if name in used}
    return bool(by_lemma(space, statement, values, lambda inner: inner.prove(statement.goal, depth)))


def pointwise(space: Workspace, goal: Rel, depth: int) -> bool | None:
    """In a goal about single members of families, a sum is most often just a number."""
    members = any(isinstance(atom, Indexed) for atom in atoms_of(goal))
    return (
        members
        and any(is_call(atom, "log", "exp") for atom in atoms_of(goal))
        and by_naming(space, goal, depth)
    )


def _change_variable(
    space: Workspace, goal: Rel, old: Var, new: Var, forward: Node, backward: Node, depth: int
) -> bool:
    """Prove the goal with `forward`, a term in `new`, for `old`. `backward` is `new` in terms of `old`."""
    if not space.define(backward):
        return False
    givens = [substitute(h, {old.name: forward}) for h in related(space, goal) if not isinstance(h, ForAll)]
    sign = samples(space, goal).sign(backward)
    givens += [positive(sign * new)] if sign and space.prove(positive(sign * backward)) else []
    statement = Statement.of(substitute(goal, {old.name: forward}), givens, space.context.integers)
    space.note("substitute {} = {}", old, forward)
    shown = by_lemma(space, statement, {new.name: backward}, lambda inner: inner.prove(statement.goal, depth))
    if shown is None:
        return False
    space.keep(shown)
    return space.prove(goal)


def _merges(goal: Rel, new: Var) -> Iterator[tuple[Var, Node, Node]]:
    """Substitutions under which two variables may act as one: repeated subterms, and ratios."""
    variables = variables_of(goal)
    terms: list[Form] = [
        normal(atom.children[0]) for atom in atoms_of(goal) if is_call(atom, "exp", "log", "erf")
    ]
    terms += [
        Form(abs(t.coefficient) ** 0, t.factors) for form in (*terms, excess(goal)) for t in summands(form)
    ]
    for term in dict.fromkeys(terms):
        for variable in variables if len(term.node.free) > 1 else ():
            if line := linear_in(term, variable):
                yield variable, ((normal(new - line[1].node)) * line[0] ** -1).node, term.node
    for first, second in permutations(variables, 2):
        yield first, new * second, first / second
        yield first, new + second, first - second


def _scales_out(points: Samples, term: Node, old: Var, new: Var, forward: Node, backward: Node) -> bool:
    """Whether, with `new` fixed, some other variable only scales the term."""
    few = points.where(np.arange(points.count) < 24)
    fixed = few.moved(new.name, few.values(backward))
    moved = substitute(term, {old.name: forward})
    for name in sorted(forward.free - {new.name}):
        # Scaling shows as a ratio that is the same at two values of `new`.
        other = fixed.moved(new.name, np.roll(fixed.columns[new.name], 1))
        ratios = []
        for base in (fixed, other):
            shifted = base.moved(name, base.columns[name] * 1.07)
            clear = (np.abs(base.signs(moved)) == 1) & (np.abs(shifted.signs(moved)) == 1)
            with np.errstate(all="ignore"):
                ratios.append(np.where(clear, shifted.values(moved) / base.values(moved), np.nan))
        gap = np.abs(ratios[0] - ratios[1])
        if np.isfinite(gap).sum() >= 4 and np.nanmedian(gap) < 1e-8:
            return True
    return False


def by_removing_a_variable(space: Workspace, goal: Rel, depth: int) -> bool:
    points, new = samples(space, goal), Var(fresh("u", space.context.variables))
    for old, forward, backward in _merges(goal, new) if points.count and len(goal.free) > 1 else ():
        if old.name not in forward.free and _scales_out(points, goal.left, old, new, forward, backward):
            return _change_variable(space, goal, old, new, forward, backward, depth)
    return False


def by_inverting(space: Workspace, goal: Rel, depth: int) -> bool:
    """Bring an infinite end to 0: x = 1/u, or x = -log(u) if x occurs in exponentials."""
    points, new = samples(space, goal), Var(fresh("u", space.context.variables))
    cost = int(len(goal.free) > 1)
    if "inverted" in space.marks or depth < 2 + cost:
        return False
    space.marks |= {"inverted"}
    for old in variables_of(goal) if points.count else ():
        column = points.columns[old.name]
        inside = [atom for atom in atoms_of(goal) if old.name in atom.free and not is_algebraic(atom)]
        if not inside or np.abs(column).max() < 30:
            continue
        sign = 1 if column.max() > 30 else -1
        growing = [a for a in inside if is_call(a, "exp") and not any(is_call(b, "log") for b in atoms_of(a))]
        if any(linear_in(normal(atom.children[0]), old) for atom in growing):
            change = (-sign * call("log", new), call("exp", -sign * old))
        elif all(is_call(atom, "log", "exp", "atan") for atom in inside) and points.sign(old):
            change = (1 / new, 1 / old)
        else:
            continue
        forward, backward = change
        work = partial(_change_variable, goal=goal, old=old, new=new, forward=forward, backward=backward)
        if space.attempt(partial(work, depth=depth - cost)):
            return True
    return False
