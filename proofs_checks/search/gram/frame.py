"""Formulas seen at one coordinate: Sum((x[k] - y[k])^2, k) <= c reads as (x[k] - y[k])^2 <= c.

A formula that is linear in such sums is a quadratic form in the coordinates plus a number. It is not negative
if both parts are not, so no sum is ever expanded.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from proofs_checks.kernel.algebra import Form, normal, root_degree, total
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import atoms_of, coefficients, constant, excess, positive, square_root
from proofs_checks.search.multipliers.combinations import Weighted, add_up
from proofs_checks.search.simplify import Simplifier
from proofs_checks.search.summation import combination, compare_sums, terms_at
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import ONE, ZERO, Big, Indexed, Node, Op, Rel, Var, is_sum, rel
from symbolic.theories.vectors import DIMENSION


@dataclass(frozen=True)
class Quadratic:
    """`rest` plus each sum times its coefficient."""

    sums: dict[Big, Form]
    rest: Form


def is_dimension(node: Node) -> bool:
    """Whether it is a sum over the coordinates."""
    return (
        isinstance(node, Big)
        and is_sum(node)
        and isinstance(node.high, Var)
        and node.high.name.startswith(DIMENSION)
    )


def coordinate_sum(nodes: Iterable[Node]) -> Big | None:
    return next((node for node in nodes if isinstance(node, Big) and is_dimension(node)), None)


def _among_numbers(space: Workspace, goal: Rel) -> bool:
    """Show it from the hypotheses that bring in no further inner product: multipliers are for those."""
    own = atoms_of(goal)

    def work(trial: Workspace) -> bool:
        trial.hypotheses = tuple(
            h for h in trial.hypotheses if all(a in own for a in atoms_of(h) if is_dimension(a))
        )
        return trial.prove(goal, PLAIN)

    return space.attempt(work)


class Frame:
    def __init__(self, space: Workspace, model: Big) -> None:
        self.model = model
        equations = [h for h in space.hypotheses if isinstance(h, Rel) and h.op == "="]
        plain = [h for h in equations if all(isinstance(atom, Var | Indexed) for atom in atoms_of(h))]
        self.outer = Simplifier(space, [], plain)
        self.inside, self.index = space.enter(model)
        own = [h for h in self.inside.hypotheses if isinstance(h, Rel) and h.op == "=" and self.varies(h)]
        self.inner = Simplifier(self.inside, [], plain + own)
        self.body, self.read = cache(self._body), cache(self._read)

    def varies(self, node: Node) -> bool:
        return self.index.name in node.free

    def _body(self, atom: Node) -> Form | None:
        """The term of a sum over the coordinates, if it is quadratic in them."""
        if not isinstance(atom, Big) or not is_sum(atom) or range_of(atom) != range_of(self.model):
            return None
        body, degree = self.inner.form(body_at(atom, self.index)), 0
        for factor, power in body.factors:
            varying = [*map(self.varies, factor.atoms)]
            degrees = {
                sum(n for n, counts in zip(row, varying, strict=True) if counts) for row, _ in factor.terms
            }
            if len(degrees) > 1 or (power < 0 and any(varying)):
                return None
            degree += power * degrees.pop()
        return body if degree == 2 or not body.coefficient else None

    def _read(self, form: Form) -> Quadratic | None:
        """None unless it is linear in the sums."""
        sums, form = {}, self.outer.form(form.node)
        for atom in [atom for atom in form.atoms if self.body(atom) is not None]:
            by_degree = coefficients(form, atom)
            if max(by_degree, default=0) != 1 or any(self.body(a) is not None for a in by_degree[1].atoms):
                return None
            assert isinstance(atom, Big)
            sums[atom], form = by_degree[1], by_degree.get(0, constant(0))
        return Quadratic(sums, form)

    def at_coordinate(self, quadratic: Quadratic) -> Form:
        return total(factor * (self.body(big) or constant(0)) for big, factor in quadratic.sums.items())

    def vector_of(self, radicand: Node) -> Form | None:
        """The coordinate of the vector whose squared norm a term is."""
        read = self.read(normal(radicand))
        if read is None or read.rest.coefficient or not read.sums:
            return None
        return square_root(self.at_coordinate(read))

    def norms(self, *formulas: Node) -> dict[Node, Form]:
        """Each norm in the formulas, with its vector."""
        roots = (atom for formula in formulas for atom in atoms_of(formula) if root_degree(atom) == 2)
        return {root: vector for root in roots if (vector := self.vector_of(root.children[0])) is not None}

    def completed_squares(self, space: Workspace, form: Form) -> list[tuple[Node, Node]] | None:
        """A quadratic form as a sum of squares, with multipliers that are shown not to be negative."""
        squares = []
        while form.coefficient:
            for atom in filter(self.varies, form.atoms):
                by_degree = coefficients(form, atom)
                if 2 not in by_degree:
                    return None
                pivot, linear = by_degree[2], by_degree.get(1, constant(0))
                shift = linear * (constant(2) * pivot) ** -1
                if space.prove(positive(pivot, strict=False), PLAIN) and space.define(shift.node, PLAIN):
                    squares.append((pivot.node, atom + shift.node))
                    form = total([by_degree.get(0, constant(0)), -pivot * shift**2])
                    break
            else:
                return None
        return squares

    def conclude(
        self,
        space: Workspace,
        goal: Rel,
        used: Sequence[Weighted] = (),
        squares: Sequence[tuple[Node, Node]] | None = None,
    ) -> bool:
        """Show that the goal exceeds a combination of known formulas, by a sum of `squares` of norms.

        Without them it completes the squares itself, and shows the sign of the number that remains.
        """
        reads = [(constant(1), self.read(excess(goal)))]
        reads += [(-self.outer.form(multiplier), self.read(excess(known))) for multiplier, known in used]
        parts = [(scale, read) for scale, read in reads if read]
        sums = {
            big: total(scale * read.sums[big] for scale, read in parts if big in read.sums)
            for _, own in parts
            for big in own.sums
        }
        left = Quadratic(
            {b: f for b, f in sums.items() if f.coefficient}, total(s * r.rest for s, r in parts)
        )
        used = list(used)
        if len(parts) < len(reads):
            return False
        if squares is None:
            if goal.op == "=" and (left.rest.coefficient or self.at_coordinate(left).coefficient):
                return False
            if left.rest.coefficient:
                signs = (positive(left.rest, strict) for strict in (goal.op in ("<", ">"), False))
                if not (sign := next((s for s in signs if _among_numbers(space, s)), None)):
                    return False
                used.append((ONE, sign))
            if (squares := self.completed_squares(space, self.at_coordinate(left))) is None:
                return False
        if left.sums:
            used.append((ONE, self._compare(space, left, squares)))
        return space.arith(goal, [add_up(space, used)], self.outer.rewriting)

    def _compare(self, space: Workspace, left: Quadratic, squares: Sequence[tuple[Node, Node]]) -> Rel:
        inner = self.inside.branch()
        inner.steps = list(self.inside.steps)
        parts = [(factor.node, big) for big, factor in left.sums.items()]
        op: Op = ">=" if squares else "="
        each = Rel(op, combination(terms_at(parts, self.index)), ZERO)
        space.define(combination(parts))
        inner.define(each)
        evident = add_up(inner, [(multiplier, rel(vector**2, ">=", 0)) for multiplier, vector in squares])
        inner.arith(each, [evident], self.inner.rewriting)
        return compare_sums(space, inner, self.index, parts, op)
