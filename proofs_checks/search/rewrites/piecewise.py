"""Functions defined by cases, where the hypotheses settle the case."""

from __future__ import annotations

from math import ceil, floor

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.boxes import by_evaluation, rational_bounds
from proofs_checks.search.forms import positive
from proofs_checks.search.rewrites.common import equation, sign_of
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts, library
from symbolic.syntax.tree import ZERO, Call, Node, lift, rel


def _abs(space: Workspace, atom: Call) -> Node | None:
    (argument,) = atom.args
    if sign := sign_of(space, argument, strict=False):
        return space.use(library.abs_of_nonnegative if sign > 0 else library.abs_of_nonpositive, u=argument)
    if normal(argument).coefficient < 0:
        return space.use(library.abs_of_negated, u=normal(-argument).node)
    return None


def _extreme(space: Workspace, atom: Call) -> Node | None:
    first, second = atom.args
    sign = sign_of(space, first - second, strict=False)
    if sign is None:
        return None
    larger, smaller = (first, second) if sign > 0 else (second, first)
    cases = space.use(facts.get(f"{atom.name}_cases"), u=first, v=second)
    return equation(
        space, atom, larger if atom.name == "max" else smaller, cases, positive(larger - smaller, False)
    )


def _rounding(space: Workspace, atom: Call) -> Node | None:
    (argument,) = atom.args
    value, using = argument, []
    if not space.context.is_integer(argument):
        bounds = None if argument.free else rational_bounds(argument)
        if bounds is None:
            return None
        for whole in dict.fromkeys(floor(end) if atom.name == "floor" else ceil(end) for end in bounds):
            value, step = lift(whole), 1 if atom.name == "floor" else -1
            using = [positive(step * (argument - value), False), positive(step * (value - argument) + 1)]
            if all(space.knows(side) or by_evaluation(space, side) for side in using):
                break
        else:
            return None
    goal = rel(atom, "=", value)
    around = space.use(facts.get(f"{atom.name}_bounds"), u=argument)
    return goal if space.arith(goal, [around, *using], integers=True) else None


def _xlog(space: Workspace, atom: Call) -> Node | None:
    values = dict(zip("uv", atom.args, strict=False))
    if atom.args[0] is ZERO:
        return space.use(facts.get(f"{atom.name}_zero"), **values)
    return space.use(facts.get(f"{atom.name}_positive"), PLAIN, **values)


LOCAL = {
    "abs": _abs,
    "min": _extreme,
    "max": _extreme,
    "floor": _rounding,
    "ceiling": _rounding,
    "xlogx": _xlog,
    "xlogy": _xlog,
}
RELATIVE: dict[str, object] = {}
