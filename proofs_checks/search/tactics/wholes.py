"""Where norms and means only run through the rounds of a method, name them, so that none is expanded.

`Sum(norm(x[k] - x[k - 1])^2, (k, 1, t))` becomes `Sum(r[k]^2, (k, 1, t))`, and `norm(x[1] - x[0])^2` beside
it `r[1]^2`. The goal is then an instance of a statement about numbers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, product

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import integer_gap, positive, union
from proofs_checks.search.gram.frame import is_dimension
from proofs_checks.search.gram.notation import explain
from proofs_checks.search.summation import is_expectation
from proofs_checks.search.tactics.magnitudes import is_a_squared_norm
from proofs_checks.search.tactics.substitution import identity, related
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import Lambda, body_at, fresh, substitute
from symbolic.syntax.tree import ONE, And, Big, ForAll, Indexed, Mul, Node, Rel, Var, call


def _is_whole(node: Node) -> bool:
    """Whether it is a sum over all coordinates or all outcomes, as a norm or a mean is."""
    return is_dimension(node) or is_expectation(node)


def _is_a_square(whole: Node) -> bool:
    """Whether it is a squared norm, or the mean of one."""
    match whole:
        case Big("Sum", Mul((Indexed(), term))) if is_expectation(whole):
            return is_a_squared_norm(term)
    return is_a_squared_norm(whole)


def _subscripts(whole: Node) -> list[Node]:
    members = (part for part in whole.walk() if isinstance(part, Indexed))
    return list(dict.fromkeys(i for member in members for i in member.indices if i.free <= whole.free))


def _member(name: str, subscripts: Iterable[Node]) -> Node:
    return Indexed(name, at) if (at := tuple(subscripts)) else Var(name)


class _Names:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self.meanings: dict[str, Lambda] = {}
        """What each new family or variable stands for. That of a square is its root."""

    def of(self, node: Node) -> Node:
        if _is_a_square(node):
            return self._name(call("sqrt", node)) ** 2
        return self._name(node) if _is_whole(node) else node.map(self.of)

    def _name(self, term: Node) -> Node:
        subscripts = _subscripts(term)
        for name, known in self.meanings.items():
            for at in product(subscripts, repeat=len(known.parameters)) if known.free <= term.free else ():
                if normal(known.at(at)) == normal(term):
                    return _member(name, at)
        # Each letter of a subscript such as k + 1 gives a parameter, which stands for that subscript.
        shifted: dict[str, Node] = {}
        for subscript in subscripts:
            letters = (n for n in subscript.free if integer_gap(subscript, Var(n)) is not None)
            shifted |= {letter: subscript for letter in letters if letter not in shifted}
        parameters = {letter: self._new("n") for letter in shifted}
        moved = {n: normal(Var(parameters[n]) + Var(n) - subscript).node for n, subscript in shifted.items()}
        name = self._new("r")
        self.meanings[name] = Lambda(tuple(parameters.values()), substitute(term, moved))
        return _member(name, shifted.values())

    def _new(self, stem: str) -> str:
        self.taken.add(name := fresh(stem, self.taken))
        return name


def _is_inner(formula: Node) -> bool:
    """Whether it speaks of each outcome or of each coordinate."""
    ranges = (Big("Sum", ONE, "i", ONE, p.high) for p in formula.walk() if isinstance(p, ForAll) and p.high)
    return any(map(_is_whole, ranges))


def _runs_through_rounds(formula: Node) -> bool:
    loops = (p for p in formula.walk() if isinstance(p, Big | ForAll) and not _is_whole(p))
    return any(_is_whole(part) and loop.index in part.free for loop in loops for part in loop.body.walk())


def _wholes(node: Node) -> Iterator[Node]:
    return iter([node]) if _is_whole(node) else chain.from_iterable(map(_wholes, node.children))


def _show_signs(space: Workspace, node: Node) -> list[Node]:
    """That the squares in it are not negative. The usual search for that would expand them."""
    if _is_whole(node):
        sign = positive(node, strict=False)
        return [sign] * (_is_a_square(node) and space.prove(sign, PLAIN))
    if isinstance(node, Big | ForAll) and any(map(_is_a_square, _wholes(node))):
        inner, index = space.enter(node)
        signs = _show_signs(inner, body_at(node, index))
        return [space.leave(inner, index, node, And(tuple(signs)))] if signs else []
    return [sign for child in node.children for sign in _show_signs(space, child)]


def as_numbers(space: Workspace, goal: Rel, depth: int) -> bool:
    formulas = [goal, *filterfalse(_is_inner, related(space, goal))]
    if not any(map(_runs_through_rounds, formulas)):
        return False
    bound = {getattr(part, "index", "") for formula in formulas for part in formula.walk()}
    names = _Names({*space.context.variables, *bound})
    # The members with most letters come first, so that the others are among their values.
    for whole in sorted(union(map(_wholes, formulas)), key=lambda whole: -len(whole.free)):
        names.of(whole)
    named, *givens = map(names.of, formulas)
    statement = Statement.of(named, givens, space.context.integers)
    points = admissible(statement)
    if points.fails(named).any():
        return False
    values: dict[str, Node | Lambda] = {}
    for name, meaning in names.meanings.items():
        values[name] = meaning if meaning.parameters else meaning.body
        if name in named.free:
            explain(space, "write {} for {}", _member(name, map(Var, meaning.parameters)), meaning.body)
    values = {v.name: values[v.name] for v in statement.variables if v.name in values}
    depth += bool(points.count)
    lemma = space.lemma(statement, lambda inner: inner.prove_within(named, depth))
    if lemma is None:
        return False
    with space.quietly():  # only now, since most goals get no further than the lemma
        _show_signs(space, And(tuple(formulas)))
    space.instantiate(lemma, identity(statement) | values, 1)
    return space.prove(goal)
