"""Moving between sums of logarithms and products of exponentials."""

from __future__ import annotations

from fractions import Fraction
from math import lcm, prod

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.search.forms import (
    atoms_of,
    coefficients,
    constant,
    excess,
    is_call,
    is_strict,
    positive,
    summands,
)
from proofs_checks.search.rewrites.common import sign_of
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import Workspace
from symbolic import library
from symbolic.syntax.tree import Node, Rel, call, rel

_MAX_POWER = 12


def _log_groups(form: Form) -> tuple[list[tuple[Form, Form]], Form]:
    """`form` as a sum of terms c*log(u), each u a product of small powers, and a remainder."""
    groups: dict[object, list[tuple[Form, Node]]] = {}
    for atom in [atom for atom in form.atoms if is_call(atom, "log")]:
        by_degree = coefficients(form, atom)
        if max(by_degree, default=0) == 1:
            groups.setdefault(by_degree[1].factors, []).append((by_degree[1], atom))
            form = by_degree.get(0, constant(0))
    merged = []
    for members in groups.values():
        least = min(abs(factor.coefficient) for factor, _ in members)
        unit = least / lcm(*((factor.coefficient / least).denominator for factor, _ in members))
        if any(abs(factor.coefficient) > _MAX_POWER * unit for factor, _ in members):
            form = total([form, *(factor * Form.of_atom(atom) for factor, atom in members)])
            continue
        powers = (normal(atom.children[0]) ** int(factor.coefficient / unit) for factor, atom in members)
        merged.append((Form(unit, members[0][0].factors), prod(powers, start=constant(1))))
    return merged, form


def by_merging(space: Workspace, goal: Rel, depth: int) -> bool:
    """Exponentiate c*log(u) + r, where r/c is a constant."""
    groups, rest = _log_groups(excess(goal))
    if len(groups) != 1:
        return False
    factor = groups[0][0]
    if (rest * factor**-1).node.free or not (sign := sign_of(space, factor.node)):
        return False
    exponent = (excess(goal) * factor**-1 * constant(sign)).node
    space.note("merge the logarithms and exponentiate")
    claim = library.positive_by_exp if is_strict(goal) else library.nonnegative_by_exp
    return space.prove(positive(call("exp", exponent) - 1, is_strict(goal)), depth - 1) and bool(
        space.use(claim, u=exponent)
    )


def by_tangents(space: Workspace, goal: Rel, depth: int) -> bool:
    """Bound each merged logarithm from below: log(u) >= 1 - 1/u."""
    groups, rest = _log_groups(excess(goal))
    points, arguments, estimate = samples(space, goal), [], rest.node
    for factor, argument in groups:
        sign = points.sign(factor.node) if points.count else sign_of(space, factor.node, strict=False)
        if not sign:
            return False
        arguments.append((argument**sign).node)
        estimate += sign * factor.node * (1 - 1 / arguments[-1])
    if not groups or points.sign(estimate) not in (0, 1):
        return False
    for argument in arguments:
        space.keep(space.use(library.log_above, u=argument))
        space.note("log(u) >= 1 - 1/u at u = {}", argument)
    slack = excess(goal).node - estimate
    if not (space.prove(positive(estimate, False), depth - 1) and space.define(slack)):
        return False
    if is_strict(goal) and space.prove(positive(estimate), depth - 1):
        return space.prove(positive(slack, False)) and bool(
            space.infer("u > 0, v >= 0", "u + v > 0", u=estimate, v=slack)
        )
    op = goal.op
    return space.prove(positive(slack, is_strict(goal))) and bool(
        space.infer(f"u >= 0, v {op} 0", f"u + v {op} 0", u=estimate, v=slack)
    )


def of_two_products(space: Workspace, goal: Rel, depth: int) -> bool:
    """Powers and factorials on either side are simpler as logarithms, so this costs no depth."""
    inside = (inner for atom in excess(goal).atoms if is_call(atom, "exp") for inner in atoms_of(atom))
    if not any(is_call(atom, "log", "loggamma") and atom.free for atom in inside):
        return False
    return len(_by_exponential(goal)) == 2 and by_taking_logs(space, goal, depth + 1)


def _by_exponential(goal: Rel) -> dict[object, list[Form]]:
    groups: dict[object, list[Form]] = {}
    for term in summands(excess(goal)):
        key = tuple(item for item in term.factors if is_call(item[0].node, "exp") and item[0].node.free)
        groups.setdefault(key, []).append(term)
    return groups


def by_taking_logs(space: Workspace, goal: Rel, depth: int) -> bool:
    """Compare the logarithms of the positive and the negative part, if one is a single exponential."""
    groups = _by_exponential(goal)
    if not 2 <= len(groups) <= 6:
        return False
    points, sides = samples(space, goal), {1: list[Form](), -1: list[Form]()}
    for part in map(total, groups.values()):
        sign = points.sign(part.node) if points.count else sign_of(space, part.node)
        if not sign:
            return False
        sides[sign].append(part * Form(Fraction(sign)))
    if min(map(len, sides.values())) != 1:
        return False
    more, less = (total(side).node for side in sides.values())
    if not (space.prove(positive(more), 1) and space.prove(positive(less), 1)):
        return False
    space.note("take logarithms")
    if not space.prove(rel(call("log", more), goal.op, call("log", less)), depth - 1):
        return False
    return bool(space.use(library.BY_LOGS[goal.op], u=more, v=less))
