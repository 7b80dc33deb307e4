"""Replacing an atom by a bound on it, from a hypothesis or from the library."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.search.forms import (
    atoms_of,
    coefficients,
    constant,
    excess,
    is_algebraic,
    is_call,
    is_inequality,
    is_strict,
    linear_in,
    numerator,
    positive,
)
from proofs_checks.search.samples import samples
from proofs_checks.search.simplify import simplify
from proofs_checks.search.workspace import Workspace
from symbolic import library
from symbolic.claims import Claim
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Call, Node, Rel, Var

_MAX_TRIES = 4


def _multiples(goal: Form, bound: Form) -> Iterator[tuple[Node, Form]]:
    """Each shared atom, with the multiple of `bound` that takes it out of `goal`."""
    transcendental = not all(map(is_algebraic, bound.atoms))
    for atom in sorted(bound.atoms, key=lambda atom: -atom.size):
        if atom not in goal.atoms or not atom.free:
            continue
        # A variable that is compared with nothing but numbers and variables is left to monotonicity.
        loose = isinstance(atom, Var) and not linear_in(goal, atom)
        if isinstance(atom, Var) and (len(bound.node.free) == 1 or (loose and not transcendental)):
            continue
        ours, theirs = coefficients(goal, atom), coefficients(bound, atom)
        degree = max(ours, default=0)
        if degree and ours.keys() <= {0, degree} and theirs.keys() - {0} == {degree}:
            yield atom, ours[degree] * theirs[degree] ** -1
            if loose:  # leave some of it, to set against its other occurrences
                yield atom, ours[degree] * (theirs[degree] * constant(2)) ** -1


def _subtract(space: Workspace, goal: Rel, bound: Rel, multiple: Form, rest: Form, depth: int) -> bool:
    space.hypotheses = tuple(other for other in space.hypotheses if other is not bound)
    values = {"u": rest.node, "v": excess(bound).node, "c": multiple.node}
    borrowed = is_strict(goal) and is_strict(bound) and space.prove(positive(multiple))
    if not space.prove(positive(multiple, strict=False), min(depth, 1)):
        return False
    space.note("use {}", bound)
    if not space.prove_within(positive(rest, is_strict(goal) and not borrowed), depth):
        return False
    if borrowed:
        return bool(space.infer("u >= 0, v > 0, c > 0", "u + c*v > 0", **values))
    op = goal.op
    return bool(space.infer(f"u {op} 0, v >= 0, c >= 0", f"u + c*v {op} 0", **values))


def _by_bounds(space: Workspace, goal: Rel, bounds: list[Node], depth: int) -> bool:
    form, points, options = excess(goal), samples(space, goal), []
    for bound in bounds:
        if not isinstance(bound, Rel) or not is_inequality(bound):
            continue
        seen = []
        for atom, multiple in _multiples(form, excess(bound)):
            rest = total([form, -multiple * excess(bound)])
            if multiple in seen or space.context.signs.of(multiple) <= {-1, 0}:
                continue
            seen.append(multiple)
            if points.sign(multiple.node) in (0, 1) and points.sign(rest.node) in (0, 1):
                options.append(
                    (len(atoms_of(numerator(rest).node)), isinstance(atom, Var), bound, multiple, rest)
                )
    # Taking an atom out for good costs no depth.
    count = len(atoms_of(goal))
    options.sort(key=lambda option: option[:2])
    return space.first(
        partial(
            _subtract, goal=goal, bound=bound, multiple=multiple, rest=rest, depth=depth - (left >= count)
        )
        for left, _, bound, multiple, rest in options[:_MAX_TRIES]
    )


def by_hypothesis(space: Workspace, goal: Rel, depth: int) -> bool:
    return _by_bounds(space, goal, list(reversed(space.hypotheses)), depth)


def by_subtracting(space: Workspace, goal: Node, known: Node, depth: int) -> bool:
    """From one known inequality in particular. Neither it nor the goal need be simplified."""
    simplifier = simplify(space, goal, known)
    simple = simplifier.rewritten(goal)
    assert isinstance(simple, Rel)
    shown = space.knows(simple) or _by_bounds(space, simple, [simplifier.restate(known)], depth)
    return shown and simplifier.conclude(goal)


def _library_bounds(atom: Call) -> Iterator[tuple[Claim, dict[str, Node], Node]]:
    """The library's lemmas that may apply to the atom, each with its variables' values and its bound."""
    options = [(atom.name, {"u": atom.args[0]})]
    for inner in normal(atom.args[0]).atoms if atom.name == "exp" else ():
        if is_call(inner, "log") and (line := linear_in(normal(atom.args[0]), inner)):
            options.insert(0, ("^", {"u": inner.children[0], "v": line[0].node}))
    for kind, values in options:
        for claim in library.BOUNDS.get(kind, ()):
            yield claim, values, substitute(claim.shows[""].children[1], values)


def by_library(space: Workspace, goal: Rel, depth: int) -> bool:
    """Bounds that cost too much to offer Z3 every time: Taylor's, Padé's, Bernoulli's and Stirling's."""
    points, form = samples(space, goal), excess(goal)
    for atom in form.atoms:
        if not isinstance(atom, Call) or not atom.free or not points.count:
            continue
        line = linear_in(form, atom)
        if line is None or points.sign(line[0].node) is None:
            continue
        for claim, values, bound in _library_bounds(atom):
            # Judge the bound on the samples before paying for its proof.
            if points.sign(line[0].node * bound + line[1].node) not in (0, 1):
                continue
            if points.sign(line[0].node * (atom - bound)) not in (0, 1):
                continue

            def work(trial: Workspace, claim: Claim = claim, values: dict[str, Node] = values) -> bool:
                return by_subtracting(trial, goal, trial.use(claim, **values), depth)

            if space.attempt(work):
                return True
    return False
