"""Factorials, binomials and gamma become loggamma; erfc becomes erf."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import integer_gap, is_call
from proofs_checks.search.rewrites.common import by_fact
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts
from symbolic.syntax.tree import ZERO, Call, Node, literal, rel

_MAX_SHIFT = 24


def _binomial(space: Workspace, atom: Call) -> Node | None:
    top, bottom = atom.args
    if bottom is ZERO:
        return space.use(facts.binomial_zero, u=top)
    if (fixed := literal(bottom)) and fixed.denominator == 1 and 0 < fixed <= _MAX_SHIFT:
        return space.use(facts.binomial_step, u=top, k=bottom)
    if space.prove(rel(bottom, "<", 0), PLAIN):
        return space.use(facts.binomial_below, u=top, k=bottom)
    if space.prove(rel(top, "<=", bottom - 1), PLAIN):
        return space.use(facts.binomial_above, n=top, k=bottom)
    return space.use(facts.binomial_gamma, PLAIN, u=top, v=bottom)


def _step_down(space: Workspace, atom: Call) -> Node:
    return space.use(facts.get(f"{atom.name}_step"), u=normal(atom.args[0] - 1).node)


def _loggamma(space: Workspace, atom: Call) -> Node | None:
    fixed = literal(atom.args[0])
    if fixed is None or fixed > _MAX_SHIFT:
        return None
    if fixed > 1:
        return _step_down(space, atom)
    return space.use(facts.loggamma_values).children[fixed.denominator - 1] if fixed * 2 in (1, 2) else None


def _shift_among(space: Workspace, atom: Call, atoms: Sequence[Node]) -> Node | None:
    gaps = [integer_gap(atom.args[0], other.children[0]) for other in atoms if is_call(other, atom.name)]
    return _step_down(space, atom) if any(gap and 0 < gap <= _MAX_SHIFT for gap in gaps) else None


def _erf(space: Workspace, atom: Call) -> Node | None:
    if atom.args[0] is ZERO:
        return space.use(facts.erf_zero)
    argument = normal(atom.args[0])
    return space.use(facts.erf_negated, u=(-argument).node) if argument.coefficient < 0 else None


LOCAL = {
    "factorial": by_fact("factorial_gamma"),
    "gamma": by_fact("gamma_exp"),
    "binomial": _binomial,
    "loggamma": _loggamma,
    "erfc": by_fact("erfc_erf"),
    "erf": _erf,
}
RELATIVE = dict.fromkeys(("loggamma", "digamma", "trigamma"), _shift_among)
