"""Sums that induction alone does not settle: closed forms, and bounds that must be strengthened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import prod

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import atoms_of, excess, is_call, is_strict, linear_in, positive
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import Workspace
from symbolic import library
from symbolic.syntax.errors import ReadError
from symbolic.syntax.substitution import body_at, replace, substitute
from symbolic.syntax.tree import ONE, PI, ZERO, Big, Node, Pow, Rel, Var, call, mentions_family, rel

_MULTIPLES = (Fraction(1, 2), Fraction(1), Fraction(2), Fraction(4))


def _as_powers(term: Node) -> Node:
    """Undo the rewriting of powers and factorials, which SymPy's summation needs to see."""
    changes: dict[Node, Node] = {}
    for atom in [atom for atom in atoms_of(term) if is_call(atom, "exp")]:
        argument = normal(atom.children[0])
        if is_call(argument.node, "loggamma"):
            changes[atom] = call("gamma", *argument.node.children)
        for inner in argument.atoms:
            if is_call(inner, "log") and (line := linear_in(argument, inner)):
                changes[atom] = Pow(inner.children[0], line[0].node)
    return replace(term, changes)


def _by_recurrence_of_gamma(big: Big) -> Node | None:
    index = Var("_index")
    if is_call(body := body_at(big, index), "log") and (line := linear_in(normal(body.children[0]), index)):
        slope, start = line[0].node, line[1].node / line[0].node
        rising = call("loggamma", big.high + start + 1) - call("loggamma", big.low + start)
        return normal(rising + (big.high - big.low + 1) * call("log", slope)).node
    return None


def _by_gosper(big: Big) -> Node | None:
    import sympy
    from sympy.concrete.gosper import gosper_sum

    from symbolic.syntax.from_sympy import from_sympy
    from symbolic.syntax.to_sympy import to_sympy

    index = Var("_index")
    term, variable, low, high = map(to_sympy, (_as_powers(body_at(big, index)), index, big.low, big.high))
    try:
        found = gosper_sum(term, (variable, low, high))
        return None if found is None else from_sympy(found)
    except (ReadError, NotImplementedError, sympy.PolynomialError, TypeError, ValueError):
        return None


def _plain_sums(goal: Rel) -> list[Big]:
    return [
        atom
        for atom in atoms_of(goal)
        if isinstance(atom, Big) and atom.high.free and not mentions_family(atom)
    ]


def by_gamma(space: Workspace, goal: Rel, depth: int) -> bool:
    """A product that tends to a constant such as pi is beyond induction, and needs Stirling's formula."""
    has_limit = PI in excess(goal).atoms
    return has_limit and _by_guess(space, goal, max(depth, 2), _by_recurrence_of_gamma)


def by_closed_form(space: Workspace, goal: Rel, depth: int) -> bool:
    return _by_guess(space, goal, depth, lambda big: _by_recurrence_of_gamma(big) or _by_gosper(big))


def _by_guess(space: Workspace, goal: Rel, depth: int, guess: Callable[[Big], Node | None]) -> bool:
    """The guess at a sum's value is proved by induction."""
    for big in _plain_sums(goal) if "closed form" not in space.marks else ():
        plain = all(
            isinstance(a, Var) or is_call(a, "exp", "log", "loggamma") or isinstance(a, Pow)
            for a in atoms_of(big.body)
        )
        value = guess(big) if big.kind == "Sum" and plain else None
        if value is None or not value.free <= big.free:
            continue
        marks, space.marks = space.marks, space.marks | {"closed form"}
        space.note("the sum {} is {}:", big, value)
        if not space.prove(rel(big, "=", value), 1):
            return False
        space.marks = marks
        space.keep(rel(big, "=", value))
        return space.prove(goal, depth)
    return False


def by_binomial_theorem(space: Workspace, goal: Rel, depth: int) -> bool:
    """A sum from 0 to n whose terms are binomial(n, i) times a geometric sequence."""
    index = Var("_index")
    for big in _plain_sums(goal) if "binomial" not in space.marks else ():
        factorials = (call("exp", call("loggamma", k + 1)) for k in (index, big.high - index))
        rest = normal(prod(factorials, start=body_at(big, index))).node
        if big.low is ZERO and not any(is_call(atom, "loggamma") for atom in atoms_of(rest)):
            space.marks |= {"binomial"}
            ratio = substitute(rest, {index.name: ONE}) / substitute(rest, {index.name: ZERO})
            space.keep(space.use(library.binomial_theorem, u=ratio, n=big.high))
            space.note("by the binomial theorem")
            return space.prove(goal, depth)
    return False


def _reserves(big: Big, variable: Var) -> Iterator[Node]:
    """Guesses at the size of a tail, from its first term: as in a geometric series, or in an integral."""
    term = body_at(big, big.high)
    for multiple in _MULTIPLES:
        yield multiple * term
        yield multiple * variable * term


def by_strengthening(space: Workspace, goal: Rel, depth: int) -> bool:
    """A partial sum stays under its bound if it does so together with an estimate of its tail."""
    form, points = excess(goal), samples(space, goal)
    for big in _plain_sums(goal) if points.count and "strengthened" not in space.marks else ():
        line = linear_in(form, big)
        if line is None or len(big.high.free) != 1:
            continue
        variable = Var(*big.high.free)
        slack = form.node / (points.sign(line[0].node) or 1) / line[0].node
        for reserve in _reserves(big, variable):
            reserve = reserve * (points.sign(reserve) or 1)
            stronger = slack - reserve
            step = substitute(stronger, {variable.name: variable + 1}) - stronger
            failing = (points.signs(stronger) < 0) | (points.signs(step) < 0)
            start = int(np.max(points.columns[variable.name][failing], initial=-1)) + 1
            if start > 6 or not (points.signs(step) >= 0).any():
                continue
            space.marks |= {"strengthened"}

            def strengthened(inner: Workspace, reserve: Node = reserve, stronger: Node = stronger) -> bool:
                inner.note("prove more, namely {}", positive(stronger, False))
                if not (
                    inner.prove(positive(reserve, is_strict(goal)), 1)
                    and inner.prove(positive(stronger, False), depth)
                ):
                    return False
                inner.keep(positive(reserve, is_strict(goal)), positive(stronger, False))
                return inner.prove(goal, 1)

            cases = [rel(variable, ">=", start), rel(variable, "<", start)]
            return space.split(goal, cases, [strengthened, lambda inner: inner.prove(goal, depth)])
    return False
