"""The functions whose derivatives may settle a goal, and the points from which to start."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import constant, is_strict, positive, variables_of
from proofs_checks.search.tactics.anchors import boundaries, continuous_at, divisors, roots
from proofs_checks.search.workspace import Workspace
from symbolic.numeric.samples import Samples
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import ONE, ZERO, Node, Rel, Var, lift


def never_negative(points: Samples, term: Node) -> bool:
    signs = points.signs(term)
    return not (signs < 0).any() and 3 * np.isnan(signs).sum() < points.count


@dataclass
class Candidate:
    """A positive multiple of the goal's left side, as a function of one variable."""

    variable: Var
    divisor: Form
    function: Node
    slope: Form

    def divide(self, space: Workspace, points: Samples) -> bool:
        """Show the signs of the divisor's factors, after which the function's sign gives the goal's."""
        nodes = [factor.node for factor, _ in self.divisor.factors]
        return all(space.prove(positive((points.sign(node) or 1) * node), 1) for node in nodes)

    def at(self, anchor: Node, points: Samples) -> Node | None:
        """The function, written so as to have a value at `anchor`, if that is not negative."""
        for function in (self.function, None):
            function = function or continuous_at(self.function, self.variable, anchor, points)
            if function and never_negative(points, substitute(function, {self.variable.name: anchor})):
                return function
        return None

    def conclude(self, space: Workspace, goal: Rel, shown: Node) -> bool:
        space.keep(positive(shown, is_strict(goal)))
        return space.prove(goal)


def candidates(form: Form, points: Samples, variables: Sequence[Var] = ()) -> Iterator[Candidate]:
    for variable in variables or variables_of(form.node):
        for divisor in divisors(form, variable):
            signs = [points.sign(factor.node) for factor, _ in divisor.factors]
            if all(signs):
                with suppress(Rejected):
                    function = (form * divisor**-1 * constant(points.sign(divisor.node) or 1)).node
                    yield Candidate(variable, divisor, function, normal(derivative(function, variable.name)))


def anchors(space: Workspace, candidate: Candidate, *, critical: bool = True) -> list[Node]:
    variable, found = candidate.variable, list[Node]()
    with suppress(Rejected):
        found += boundaries(space, variable)
        found += roots(candidate.slope, variable) if critical else ()
    found += [ZERO, ONE, lift(Fraction(1, 2)), *variables_of(candidate.function)]
    simple = []
    for anchor in found:
        with suppress(Rejected):
            simple.append(normal(anchor).node)
    return [anchor for anchor in dict.fromkeys(simple) if variable.name not in anchor.free]
