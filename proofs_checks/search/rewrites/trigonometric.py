"""Sines and cosines split over sums and multiples; the inverse functions lose their signs."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.search.forms import is_call, summands
from proofs_checks.search.rewrites.common import by_fact, common_unit
from proofs_checks.search.workspace import Workspace
from symbolic import facts, library
from symbolic.syntax.tree import PI, Call, Node, literal

_MAX_MULTIPLE, _MAX_SUMMANDS = 6, 3


def _of(atom: Call, both: Node) -> Node:
    return both.children[atom.name == "cos"]


def _peel(space: Workspace, atom: Call, part: Node) -> Node:
    return _of(atom, space.use(facts.sin_cos_sum, u=part, v=normal(atom.args[0] - part).node))


def _sin_cos(space: Workspace, atom: Call) -> Node | None:
    argument = normal(atom.args[0])
    parts = summands(argument)
    if not parts:
        return _of(atom, space.use(facts.sin_cos_zero))
    if len(parts) > 1:
        return _peel(space, atom, parts[0].node) if len(parts) <= _MAX_SUMMANDS else None
    if argument.coefficient < 0:
        return _of(atom, space.use(facts.sin_cos_negated, u=(-argument).node))
    if is_call(argument.node, "atan", "asin"):
        claim = library.of_atan if is_call(argument.node, "atan") else library.of_asin
        return _of(atom, space.use(claim, u=argument.node.children[0]))
    unit = Form(Fraction(1), argument.factors).node
    if is_call(unit, "atan", "asin") and argument.coefficient in range(2, _MAX_MULTIPLE + 1):
        return _peel(space, atom, unit)
    if unit is PI:
        turn = argument.coefficient
        if turn == Fraction(1, 2):
            return _of(atom, space.use(facts.sin_cos_right_angle))
        if Fraction(1, 2) < turn <= _MAX_MULTIPLE:
            return _peel(space, atom, PI / 2)
        if turn == Fraction(1, 3):
            return _peel(space, atom, PI / 6)
        if turn in library.SPECIAL_ANGLES:
            return _of(atom, space.use(library.SPECIAL_ANGLES[turn]))
    return None


def _sin_cos_among(space: Workspace, atom: Call, atoms: Sequence[Node]) -> Node | None:
    argument = normal(atom.args[0])
    unit = common_unit(argument, atoms, ("sin", "cos"), _MAX_MULTIPLE)
    if unit is None or unit == argument.coefficient:
        return None
    return _peel(space, atom, Form(unit, argument.factors).node)


def _atan(space: Workspace, atom: Call) -> Node | None:
    argument, fixed = normal(atom.args[0]), literal(atom.args[0])
    if fixed in (0, 1):
        return space.use(facts.atan_values).children[fixed == 1]
    return space.use(facts.atan_negated, u=(-argument).node) if argument.coefficient < 0 else None


def _asin(space: Workspace, atom: Call) -> Node | None:
    fixed = literal(atom.args[0])
    return (
        space.use(facts.asin_values).children[int(fixed)]
        if fixed is not None and fixed in (0, 1, -1)
        else None
    )


LOCAL = {
    "sin": _sin_cos,
    "cos": _sin_cos,
    "tan": by_fact("tan_quotient"),
    "atan": _atan,
    "asin": _asin,
    "acos": by_fact("acos_asin"),
}
RELATIVE = {"sin": _sin_cos_among, "cos": _sin_cos_among}
