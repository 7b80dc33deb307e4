"""What the rewriting rules share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd, lcm

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.search.forms import is_call, positive
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts
from symbolic.syntax.tree import Call, Node, rel


def by_fact(name: str) -> Callable[[Workspace, Call], Node]:
    """The rule that applies a fact at the atom's arguments."""
    return lambda space, atom: space.use(facts.get(name), **dict(zip("uv", atom.args, strict=False)))


def sign_of(space: Workspace, term: Node, strict: bool = True) -> int | None:
    """1 or -1, if that sign of a term that has a value can be shown cheaply."""
    for depth in (None, PLAIN):
        for sign, signed in ((1, term), (-1, -term)):
            goal = positive(signed, strict)
            if space.knows(goal) if depth is None else space.prove(goal, depth):
                return sign
    return None


def equation(space: Workspace, atom: Node, value: Node, *using: Node) -> Node | None:
    """`atom = value`, from known formulas."""
    goal = rel(atom, "=", value)
    return goal if space.define(value) and space.arith(goal, using) else None


def common_unit(argument: Form, atoms: Iterable[Node], names: tuple[str, ...], most: int) -> Fraction | None:
    """The largest c such that like arguments of the named functions are small multiples of c*monomial."""
    forms = [normal(atom.children[0]) for atom in atoms if is_call(atom, *names)]
    alike = [form.coefficient for form in forms if form.factors == argument.factors]
    unit = Fraction(gcd(*(c.numerator for c in alike)), lcm(*(c.denominator for c in alike)))
    return unit if unit and max(map(abs, alike)) <= most * unit else None
