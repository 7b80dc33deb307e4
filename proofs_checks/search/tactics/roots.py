"""Squaring both sides, to be rid of a square root, or of odd degrees under a quadratic constraint."""

from __future__ import annotations

from functools import partial

from proofs_checks.kernel.algebra import Form, root_degree, total
from proofs_checks.search.forms import (
    atoms_of,
    constant,
    excess,
    is_algebraic,
    linear_in,
    numerator,
    positive,
    summands,
)
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.tree import ZERO, Node, Rel, Var, rel

_LEAST_VARIABLES = 3


def from_squares(space: Workspace, more: Node, op: str, less: Node) -> bool:
    """Conclude `more op less`, where `more` is not negative and the same relation holds of the squares."""
    return bool(space.infer(f"u >= 0, u^2 {op} v^2", f"u {op} v", u=more, v=less))


def _square(space: Workspace, goal: Rel, more: Node, less: Node, depth: int) -> bool:
    """`more` is not negative, and the goal is that it exceeds `less`."""
    op, squares = goal.op, rel(more**2, goal.op, less**2)

    def squared(inner: Workspace) -> bool:
        inner.note("square both sides of {}", rel(more, op, less))
        return inner.prove(squares, depth) and from_squares(inner, more, op, less)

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


def _degrees(form: Form) -> list[int]:
    """The total degree of each of its `summands`."""
    return [sum(power for factor, power in term.factors if factor.node.free) for term in summands(form)]


def by_squaring_odd_part(space: Workspace, goal: Rel, depth: int) -> bool:
    """Given a^2 + b^2 + c^2 = 1, a goal can be made homogeneous only once its degrees are all even."""

    def is_polynomial(formula: Node) -> bool:
        return all(isinstance(a, Var) or (root_degree(a) == 2 and not a.free) for a in atoms_of(formula))

    def is_quadratic(known: Node) -> bool:
        is_constraint = isinstance(known, Rel) and known.free == goal.free and is_polynomial(known)
        return is_constraint and {*_degrees(numerator(excess(known)))} == {0, 2}

    if goal.op not in ("<=", ">=") or len(goal.free) < _LEAST_VARIABLES or not is_polynomial(goal):
        return False
    if not any(map(is_quadratic, space.hypotheses)):
        return False
    form, points = excess(goal), samples(space, goal)
    top = numerator(form) * constant(points.sign(numerator(form).node) or 1)
    terms = list(zip(summands(top), _degrees(top), strict=True))
    even, odd = (total(term for term, degree in terms if degree % 2 == rest).node for rest in (0, 1))
    if ZERO in (even, odd) or not points.count:
        return False
    cleared = positive(even + odd, strict=False)
    for more, less in ((even, -odd), (odd, -even)):
        if points.sign(more) == 1 and space.attempt(
            partial(_square, goal=cleared, more=more, less=less, depth=depth),
            once=("odd part", space.hypotheses, goal, more),
        ):
            return space.prove(positive(form * top**-1), PLAIN) and space.knows(goal)
    return False
