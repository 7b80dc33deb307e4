"""Squaring both sides, to be rid of a square root."""

from __future__ import annotations

from proofs_checks.kernel.algebra import root_degree
from proofs_checks.search.forms import excess, is_algebraic, linear_in, positive
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import Workspace
from symbolic.syntax.tree import Node, Rel, rel


def _square(space: Workspace, goal: Rel, more: Node, less: Node, depth: int) -> bool:
    """`more` is not negative, and the goal is that it exceeds `less`."""
    op, squares = goal.op, rel(more**2, goal.op, less**2)

    def squared(inner: Workspace) -> bool:
        inner.note("square both sides of {}", rel(more, op, less))
        return inner.prove(squares, depth) and bool(
            inner.infer(f"u >= 0, u^2 {op} v^2", f"u {op} v", u=more, v=less)
        )

    def evident(inner: Workspace) -> bool:
        return bool(inner.infer("u >= 0, v < 0", "u > v", u=more, v=less))

    points = samples(space, goal)
    if points.where(points.signs(less) > 0).fails(squares).any():
        return False
    if not space.prove(positive(more, strict=False), depth):
        return False
    if points.sign(less) == 1 or not points.fails(squares).any():
        return squared(space)
    return space.split(goal, [rel(less, ">=", 0), rel(less, "<", 0)], [squared, evident])


def by_squaring(space: Workspace, goal: Rel, depth: int) -> bool:
    """Each squaring removes a root, so it costs no depth."""
    form, points = excess(goal), samples(space, goal)
    for root in sorted(form.atoms, key=lambda atom: -atom.size) if points.count else ():
        line = linear_in(form, root) if root.free and root_degree(root) == 2 else None
        if line and (sign := points.sign(line[0].node)):
            rooted, rest = line[0].node * root, line[1].node
            more, less = (rooted, -rest) if sign > 0 else (rest, -rooted)
            return _square(space, goal, more, less, depth)
    return False


def by_squaring_algebraic(space: Workspace, goal: Rel, depth: int) -> bool:
    """Where squaring cannot raise a transcendental function to a power."""
    outside = [atom for atom in excess(goal).atoms if atom.free]
    return all(map(is_algebraic, outside)) and by_squaring(space, goal, depth)
