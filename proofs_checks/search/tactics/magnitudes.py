"""Squared norms among sums, treated as wholes so that none is expanded.

Naming turns `Sum(norm(x[k] - x[k - 1])^2, (k, 1, t))` into `Sum(r[k]^2, (k, 1, t))`, and
`norm(x[1] - x[0])^2` beside it into `r[1]^2`. The goal is then an instance of a statement about numbers.
"""

from __future__ import annotations

from itertools import product

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import (
    excess,
    integer_gap,
    is_inequality,
    is_strict,
    linear_in,
    positive,
    square_root,
)
from proofs_checks.search.gram.frame import is_dimension
from proofs_checks.search.gram.notation import explain
from proofs_checks.search.summation import combination, linear_parts, over, sums_among, terms_at, weights_over
from proofs_checks.search.tactics.substitution import by_lemma, related
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import Lambda, body_at, fresh, replace, substitute
from symbolic.syntax.tree import Big, Indexed, Node, Rel, Var, call, rel

_DEPTH = 2


def _is_a_squared_norm(node: Node) -> bool:
    return isinstance(node, Big) and is_dimension(node) and square_root(normal(node.body)) is not None


def _subscripts(norm: Node) -> list[Node]:
    members = (part for part in norm.walk() if isinstance(part, Indexed))
    return list(dict.fromkeys(i for member in members for i in member.indices if i.free <= norm.free))


class _Names:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self.norms: dict[str, Lambda] = {}
        """The squared norm that each new family or variable is the root of."""

    def of(self, node: Node) -> Node:
        return self._member(node) ** 2 if _is_a_squared_norm(node) else node.map(self.of)

    def _member(self, norm: Node) -> Node:
        subscripts = _subscripts(norm)
        for name, known in self.norms.items():
            for at in product(subscripts, repeat=len(known.parameters)):
                if normal(known.at(at)) == normal(norm):
                    return Indexed(name, at) if at else Var(name)
        # Each letter of a subscript such as k + 1 gives a parameter, which stands for that subscript.
        shifted: dict[str, Node] = {}
        for subscript in subscripts:
            shifted |= {
                n: subscript
                for n in subscript.free - {*shifted}
                if integer_gap(subscript, Var(n)) is not None
            }
        parameters = {letter: self._new("n") for letter in shifted}
        moved = {n: normal(Var(parameters[n]) + Var(n) - subscript).node for n, subscript in shifted.items()}
        name = self._new("r")
        self.norms[name] = Lambda(tuple(parameters.values()), substitute(norm, moved))
        return Indexed(name, tuple(shifted.values())) if shifted else Var(name)

    def _new(self, stem: str) -> str:
        self.taken.add(name := fresh(stem, self.taken))
        return name


def _has_coordinates(formula: Node) -> bool:
    return any(isinstance(part, Big) and is_dimension(part) for part in formula.walk())


def by_naming_norms(space: Workspace, goal: Rel, depth: int) -> bool:
    sums = [part for part in goal.walk() if isinstance(part, Big) and not is_dimension(part)]
    if not any(_is_a_squared_norm(part) and big.index in part.free for big in sums for part in big.walk()):
        return False
    formulas = [goal, *related(space, goal)]
    bound = {getattr(part, "index", "") for formula in formulas for part in formula.walk()}
    names = _Names({*space.context.variables, *bound})
    named, *givens = map(names.of, formulas)
    if _has_coordinates(named):
        return False
    statement = Statement.of(named, [g for g in givens if not _has_coordinates(g)], space.context.integers)
    if admissible(statement).fails(named).any():
        return False
    values: dict[str, Node | Lambda] = {}
    for variable in statement.variables:
        if norm := names.norms.get(variable.name):
            root = call("sqrt", norm.body)
            values[variable.name] = Lambda(norm.parameters, root) if norm.parameters else root
            own = (
                Indexed(variable.name, tuple(map(Var, norm.parameters)))
                if norm.parameters
                else Var(variable.name)
            )
            explain(space, "write {} for {}", own, root)
    shown = by_lemma(space, statement, values, lambda inner: inner.prove_within(named, _DEPTH))
    return bool(shown) and space.prove(goal)


def _by_terms(space: Workspace, norm: Big) -> Node | None:
    """The mean of the squared norms of the terms, where the vector can be written as one mean."""
    vector = square_root(normal(norm.body))
    assert vector
    model = next((big for big in sums_among(vector.atoms) if norm.index in big.free), None)
    if model is None:
        return None
    parts, rest = linear_parts(vector, model)
    index = Var(fresh(model.index, {*space.context.variables, norm.index}))
    term = normal(combination(terms_at(parts, index)))
    weights = (normal(body_at(big, index)) for big in weights_over(space, model))
    even = normal(1 / (model.high - model.low + 1))
    weight = next((w for w in weights if set(w.factors) <= set(term.factors)), even)
    each = over(norm, norm.index, normal((term * weight**-1).node + rest.node).node ** 2)
    return over(model, index.name, weight.node * each)


def by_convexity(space: Workspace, goal: Rel, depth: int) -> bool:
    """Bound the squared norm of a sum by those of its terms, of which more may be known."""
    form = excess(goal)
    for norm in filter(_is_a_squared_norm, form.atoms) if is_inequality(goal) else ():
        assert isinstance(norm, Big)
        bound, line = _by_terms(space, norm), linear_in(form, norm)
        if not (bound and line and space.prove(rel(line[0].node, "<=", 0), PLAIN)):
            continue
        estimate, rest = rel(norm, "<=", bound), positive(replace(form.node, {norm: bound}), is_strict(goal))
        if not excess(rest).coefficient:
            return False  # the goal is that estimate
        explain(space, "{} by convexity", estimate)
        if space.prove(rest, depth):
            with space.quietly():
                return space.prove(estimate, 1) and space.arith(
                    goal, [estimate, rest, rel(line[0].node, "<=", 0)]
                )
    return False
