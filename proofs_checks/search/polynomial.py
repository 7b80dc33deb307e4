"""Z3, with more and more facts about the atoms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations
from math import floor

from proofs_checks.kernel.algebra import normal, root_degree
from proofs_checks.kernel.context import is_integer
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.boxes import enclose
from proofs_checks.search.forms import atoms_of, connected, excess, is_algebraic, is_call, union, values_of
from proofs_checks.search.summation import sign_of_sum
from proofs_checks.search.workspace import HARD, PLAIN, QUICK, Workspace
from symbolic import facts, library
from symbolic.claims import Claim
from symbolic.syntax.tree import Big, Call, ForAll, Indexed, Node, Pow, Rel, Var, rel

_DEFINING = {
    "abs": "abs_cases",
    "step": "step_cases",
    "min": "min_cases",
    "max": "max_cases",
    "floor": "floor_bounds",
    "ceiling": "ceiling_bounds",
    "sin": "sin_cos_squares",
    "cos": "sin_cos_squares",
    "erf": "erf_range",
}
_MAX_PAIRED = 5
_LATEST = 4
"""How many hypotheses the reasons of a written step usually add."""
_MOST_TERMS, _MOST_DEGREE = 30, 5


def _at(space: Workspace, claim: Claim, *arguments: Node) -> Iterator[Node]:
    with suppress(Rejected):
        yield space.use(claim, PLAIN, **dict(zip("uv", arguments, strict=False)))


def defining_facts(space: Workspace, atom: Node) -> Iterator[Node]:
    """What is always worth knowing of an atom: its sign, its size, or its cases."""
    if is_algebraic(atom) and atom.free:
        signs = space.signs(atom)
    else:
        if not atom.free and not is_algebraic(atom):
            yield from enclose(space, atom)
        if isinstance(atom, Call) and atom.name in _DEFINING:
            yield from _at(space, facts.get(_DEFINING[atom.name]), *atom.args)
        elif isinstance(atom, Big):
            sign_of_sum(space, atom)
        signs = space.signs(atom)
    for op, allowed in ((">", {1}), ("<", {-1}), (">=", {0, 1}), ("<=", {-1, 0}), ("!=", {-1, 1})):
        if signs <= allowed:
            yield rel(atom, op, 0)  # type: ignore[arg-type]
            return


def _estimates(space: Workspace, atom: Node) -> Iterator[Node]:
    if isinstance(atom, Call) and atom.free:
        for claim in library.ESTIMATES.get(atom.name, ()):
            yield from _at(space, claim, *atom.args)
    elif isinstance(atom, Pow) and not is_algebraic(atom):
        for claim in library.ESTIMATES["^"]:
            yield from _at(space, claim, *atom.children)


def _comparisons(space: Workspace, atoms: Sequence[Node]) -> Iterator[Node]:
    for name in ("exp", "log"):
        alike = [atom for atom in atoms if is_call(atom, name)]
        for first, second in combinations(alike if len(alike) <= _MAX_PAIRED else (), 2):
            if first.free or second.free:
                yield from _at(space, facts.get(f"{name}_order"), *first.children, *second.children)
                yield from _at(space, facts.get(f"{name}_order"), *second.children, *first.children)


def _whole_steps(space: Workspace, atoms: Sequence[Node]) -> Iterator[Node]:
    """For floor(u) and floor(k*u + c), that nothing lies between neighbouring integers."""
    rounded = [atom for atom in atoms if is_call(atom, "floor", "ceiling")]
    for first, second in permutations(rounded if len(rounded) <= _MAX_PAIRED else (), 2):
        for multiple in range(1, _MAX_PAIRED):
            offset = normal(second.children[0] - multiple * first.children[0])
            for step in () if offset.factors else range(-multiple - 1, multiple + 1):
                level = multiple * first + (floor(offset.coefficient) + step)
                yield space.use(facts.integer_gap, PLAIN, m=level, n=second)
                yield space.use(facts.integer_gap, PLAIN, m=second, n=level + 1)


def _rounding_gap(space: Workspace, goal: Node) -> Iterator[Node]:
    """A comparison of integers that fails, fails by 1. With that, a goal about floors is one about reals."""
    if (
        isinstance(goal, Rel)
        and goal.op in ("<=", ">=")
        and any(is_call(a, "floor", "ceiling") for a in atoms_of(goal))
    ):
        slack = excess(goal).node
        if space.context.is_integer(slack):
            yield space.use(facts.integer_gap, PLAIN, m=slack, n=0)


def _unequal_gaps(space: Workspace, hypotheses: Sequence[Node]) -> Iterator[Node]:
    """Integers that differ, differ by at least 1, which Z3 does not find by itself."""
    for known in hypotheses:
        if isinstance(known, Rel) and known.op == "!=" and space.context.is_integer(known.left - known.right):
            yield space.use(facts.integer_gap, PLAIN, m=known.left - known.right, n=0)
            yield space.use(facts.integer_gap, PLAIN, m=0, n=known.left - known.right)


def _is_linear(formula: Node) -> bool:
    factors = excess(formula).factors if isinstance(formula, Rel) else ()
    return len(factors) == 1 and factors[0][1] == 1 and all(sum(row) <= 1 for row, _ in factors[0][0].terms)


def _is_beyond_z3(goal: Node) -> bool:
    """On a long polynomial of high degree in several variables it fails, and ignores its limits meanwhile."""
    return isinstance(goal, Rel) and any(
        len(factor.terms) > _MOST_TERMS
        and len(factor.atoms) > 2
        and all(isinstance(atom, Var) or root_degree(atom) for atom in factor.atoms)
        and max(sum(row) for row, _ in factor.terms)
        > _MOST_DEGREE * (1 + any(map(root_degree, factor.atoms)))
        for factor, _ in excess(goal).factors
    )


def directly(space: Workspace, goal: Node) -> bool:
    """With no rewriting and no facts, from the hypotheses that bring in nothing but variables."""
    if _is_beyond_z3(goal):
        return False
    own = atoms_of(goal)
    usable = [
        h for h in space.hypotheses if all(a in own or isinstance(a, Var | Indexed) for a in atoms_of(h))
    ]
    near = connected(usable, own)
    plain = all(isinstance(atom, Var | Indexed) for atom in own)
    if not plain and all(all(map(is_algebraic, atoms_of(h))) for h in near):
        return False
    # Products among the other hypotheses can hide from Z3 what the linear ones make evident.
    linear = connected(filter(_is_linear, near), own) if _is_linear(goal) else near
    if not any(
        space.arith(goal, using, effort=QUICK // 4) for using in (linear, near)[: 1 + (linear != near)]
    ):
        return False
    space.note("{} by polynomial arithmetic", goal)
    return True


def as_combination(space: Workspace, goal: Node) -> bool:
    """From the hypotheses as they stand, with their atoms left whole. Most written steps need no more."""
    if isinstance(goal, ForAll) or _is_beyond_z3(goal):
        return False
    own = atoms_of(goal)
    near = connected([h for h in space.hypotheses if not isinstance(h, ForAll)], own)
    plain = [h for h in near if _is_linear(h) or set(atoms_of(h)) <= set(own)]
    tries = dict.fromkeys(map(tuple, (near[-_LATEST:], plain, near)))
    if not any(space.arith(goal, using, effort=QUICK // 8) for using in tries):
        return False
    space.note("{} by polynomial arithmetic", goal)
    return True


def by_arithmetic(
    space: Workspace, goal: Node, level: int, effort: int = QUICK, extra: Sequence[Node] = ()
) -> bool:
    """Level 0 adds the defining facts of the atoms, 1 their estimates, and 2 compares them."""
    if effort < HARD and _is_beyond_z3(goal):
        return False
    own = union(map(values_of, (goal, *extra)))
    extra = [*extra, *_rounding_gap(space, goal)]
    usable = [h for h in space.hypotheses if not isinstance(h, ForAll)]
    everything = connected(usable, own, values_of) if own else usable
    near = [h for h in everything if all(a in own or is_algebraic(a) for a in values_of(h))]
    near = connected(near, own, values_of)
    for hypotheses in (near, everything)[: 1 + (near != everything)]:
        atoms = union((own, *map(values_of, hypotheses)))
        using = [*hypotheses, *extra, *(f for atom in atoms for f in defining_facts(space, atom))]
        using += _unequal_gaps(space, hypotheses)
        if level:
            more = [f for atom in atoms for f in _estimates(space, atom)]
            more += _whole_steps(space, atoms)
            more += _comparisons(space, atoms) if level > 1 else ()
            if not more:
                continue
            using += more
        rounding = any(is_call(atom, "floor", "ceiling") for atom in atoms_of(goal))
        if not rounding and space.arith(goal, using, effort=effort):
            return True
        # Z3's other method helps with integers, and with many atoms where the first gave no answer.
        whole = any(is_integer(atom, space.context.integers) for atom in atoms)
        may_help = whole or (len(atoms) > 4 and not space.effort.was_answered)
        if (rounding or (may_help and level < 2)) and space.arith(
            goal, using, effort=effort // 2, integers=True
        ):
            return True
        if rounding and space.arith(goal, using, effort=effort):
            return True
    return False
