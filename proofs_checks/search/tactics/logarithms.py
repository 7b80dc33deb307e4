"""Moving between sums of logarithms and products of exponentials."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from math import lcm, prod

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.search.forms import (
    atoms_of,
    coefficients,
    connected,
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
from symbolic import facts, library
from symbolic.syntax.tree import Big, Call, Node, Rel, call, rel

_MAX_POWER = 12


def _log_groups(form: Form, expand: bool = False) -> tuple[list[tuple[Form, Form]], Form]:
    """`form` as a sum of terms c*log(u), each u a product of small powers, and a remainder.

    With `expand`, each c is a monomial.
    """
    groups: dict[object, list[tuple[Form, Node]]] = {}
    for atom in [atom for atom in form.atoms if is_call(atom, "log")]:
        by_degree = coefficients(form, atom)
        if max(by_degree, default=0) == 1:
            for factor in summands(by_degree[1]) if expand else [by_degree[1]]:
                groups.setdefault(factor.factors, []).append((factor, atom))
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
    groupings = [_log_groups(excess(goal), expand) for expand in (False, True)]
    return any(
        space.attempt(partial(_tangents, goal=goal, groups=groups, rest=rest, depth=depth))
        for groups, rest in groupings[: 1 + (groupings[0] != groupings[1])]
    )


def _tangents(space: Workspace, goal: Rel, groups: list[tuple[Form, Form]], rest: Form, depth: int) -> bool:
    points, arguments, weights, estimate = samples(space, goal), [], [], rest.node
    for factor, product in groups:
        sign = points.sign(factor.node) if points.count else sign_of(space, factor.node, strict=False)
        if not sign:
            return False
        arguments.append((product**sign).node)
        weights.append(sign * factor.node)
        estimate += weights[-1] * (1 - 1 / arguments[-1])
    if not groups or points.sign(estimate) not in (0, 1):
        return False
    strict = is_strict(goal)
    for argument in arguments:
        space.note("log(u) >= 1 - 1/u at u = {}", argument)
    if not (space.define(estimate) and space.prove(positive(estimate, False), depth - 1)):
        return False
    # Add the tangents one at a time, so that Z3 never has to find their combination.
    shown, above = estimate, strict and space.prove(positive(estimate), depth - 1)
    for weight, argument in zip(weights, arguments, strict=True):
        tangent = space.use(library.log_above, u=argument)
        gap = call("log", argument) - (1 - 1 / argument)
        if strict and not above and space.prove(positive(weight)) and space.prove(rel(argument, "!=", 1)):
            above = space.arith(positive(gap), [tangent, rel(argument, "!=", 1)])
            rule = "u >= 0, v > 0, c > 0"
        else:
            rule = f"u {'>' if above else '>='} 0, v >= 0, c >= 0"
        space.prove(positive(weight, False))
        space.infer(rule, f"u + c*v {'>' if above else '>='} 0", u=shown, v=gap, c=weight)
        shown += weight * gap
    space.keep(positive(shown, above))
    return space.prove(goal)


def _in_exponents(goal: Rel) -> list[Node]:
    """The atoms in its exponentials. It has none if a sum stands outside them, since no logarithm helps."""
    atoms = excess(goal).atoms
    if any(isinstance(atom, Big) for atom in atoms):
        return []
    return [inner for atom in atoms if is_call(atom, "exp") for inner in atoms_of(atom)]


def of_two_products(space: Workspace, goal: Rel, depth: int) -> bool | None:
    """Powers and factorials on either side are simpler as logarithms, so this costs no depth."""
    has_powers = any(is_call(atom, "log", "loggamma") and atom.free for atom in _in_exponents(goal))
    return by_taking_logs(space, goal, depth + 1) if has_powers and len(_by_exponential(goal)) == 2 else None


def before_cases(space: Workspace, goal: Rel, depth: int) -> bool:
    """Exponents with cases or sums in them are compared as they are, as in the ratio of two densities."""
    has_cases = any(
        is_call(atom, "abs", "min", "max") or isinstance(atom, Big) for atom in _in_exponents(goal)
    )
    is_product = has_cases and len(summands(excess(goal))) == 2 and goal.op in library.BY_LOGS
    return is_product and bool(by_taking_logs(space, goal, depth + 1))


def by_undoing(space: Workspace, goal: Rel, depth: int) -> bool:
    """Reason from u = log(v) in place of the hypothesis exp(u) = v, and the other way round."""
    for known in connected(space.hypotheses, atoms_of(goal)):
        match known:
            case Rel("=", Call("exp" | "log", (inside,)), _) if inside.free & goal.free:
                if space.attempt(partial(_undone, known=known, goal=goal, depth=depth)):
                    return True
    return False


def _undone(space: Workspace, known: Rel, goal: Rel, depth: int) -> bool:
    inside, value = known.left.children[0], known.right
    is_exp = is_call(known.left, "exp")
    if is_exp and not (space.define(value) and space.arith(positive(value), [known, positive(known.left)])):
        return False
    undone = rel(inside, "=", call("log" if is_exp else "exp", value))
    cancelled = space.use(facts.log_exp if is_exp else facts.exp_log, u=inside)
    if not (space.define(undone) and space.arith(undone, [cancelled], [known])):
        return False
    space.note("so {}", undone)
    space.hypotheses = tuple(undone if other is known else other for other in space.hypotheses)
    return space.prove(goal, depth - 1)


def _by_exponential(goal: Rel) -> dict[object, list[Form]]:
    groups: dict[object, list[Form]] = {}
    for term in summands(excess(goal)):
        key = tuple(item for item in term.factors if is_call(item[0].node, "exp") and item[0].node.free)
        groups.setdefault(key, []).append(term)
    return groups


def by_taking_logs(space: Workspace, goal: Rel, depth: int) -> bool | None:
    """Compare the logarithms of the positive and the negative part, if one is a single exponential."""
    groups = _by_exponential(goal)
    if not 2 <= len(groups) <= 6:
        return False
    points, sides = samples(space, goal), {1: list[Form](), -1: list[Form]()}
    for part in map(total, groups.values()):
        sign = points.sign(part.node) if points.count else sign_of(space, part.node)
        if not sign:
            return None
        sides[sign].append(part * Form(Fraction(sign)))
    if min(map(len, sides.values())) != 1:
        return None
    more, less = (total(side).node for side in sides.values())
    if not (space.prove(positive(more), 1) and space.prove(positive(less), 1)):
        return False
    space.note("take logarithms")
    if not space.prove(rel(call("log", more), goal.op, call("log", less)), depth - 1):
        return False
    return bool(space.use(library.BY_LOGS[goal.op], u=more, v=less))
