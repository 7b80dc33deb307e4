"""Independence, as laws among the expectations met: `E((X + Y)^2)` brings `E(X*Y) = E(X)*E(Y)`.

- For independent terms, E(f(X) g(Y)) = E f(X) E g(Y), and E(g(Y) | X) = E g(Y).
- For sums S and T of f(X[i]) and g(X[i]), E(S T) is E S E T plus the covariances of their like terms.
- The mean of a product of f(X[i]), or of the exponential of such a sum, is the product of the means.

Each is true of the distribution itself, so it holds among the finitely many outcomes that replace it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice, product
from operator import mul

from symbolic.sorts.canonical import monomials
from symbolic.sorts.terms import Expectation, Nodes, Occurs, Property
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    Add,
    Big,
    Binder,
    Call,
    Div,
    E,
    Formula,
    Indexed,
    Mul,
    Neg,
    Node,
    Pow,
    Var,
    bound_indices,
    call,
    lift,
    literal,
    rel,
)
from symbolic.theories.lowering import Position, Span
from symbolic.theories.probability.dependence import is_function_of, varies
from symbolic.theories.probability.outcomes import Mean, Outcomes

_MOST_PRODUCTS, _HIGHEST_POWER = 80, 4


class Independence:
    def __init__(self, model: Outcomes, premises: Sequence[Property]) -> None:
        self.model, self.lowering, self.sorts = model, model.lowering, model.sorts
        groups = [tuple(a.event if isinstance(a, Occurs) else a for a in p.args) for p in premises]
        self.groups = [terms for terms in groups if len(terms) > 1]
        """Lists of terms that are mutually independent."""
        self.families = [terms[0].name for terms in groups if len(terms) == 1 and isinstance(terms[0], Var)]
        self._origins = {scalar: node for (node, _), scalar in self.lowering.met.items()}

    # What a scalar term depends on

    def _sources(self, term: Node, outcome: str) -> list[Node] | None:
        """The user's random terms in it, or None if it holds a value that another theory made."""
        if outcome not in term.free:
            return []
        if term in self._origins:
            return [self._origins[term]]
        if isinstance(term, Var | Indexed):
            return None
        found = [self._sources(child, outcome) for child in term.children]
        return None if None in found else [source for part in found for source in part or ()]

    def _place(self, term: Node, terms: Nodes, mean: Mean, at: Position) -> int | None:
        """Which of some independent terms determines it."""
        sources = self._sources(term, mean.inner.spans[-1].index) or []
        bound = bound_indices(term) | at.indices
        for place, known in enumerate(terms if sources else ()):
            if bound.isdisjoint(known.free) and all(
                is_function_of(source, (known,), self.sorts, frozenset(bound)) for source in sources
            ):
                return place
        return None

    def _member(self, term: Node, family: str, mean: Mean, at: Position) -> Node | None:
        """The scalar subscript of the one member of a family that determines it."""
        sources = self._sources(term, mean.inner.spans[-1].index) or []
        members = {
            p for source in sources for p in source.walk() if isinstance(p, Indexed) and p.name == family
        }
        if len(members) != 1:
            return None
        (member,) = members
        bound = {p.index for node in (term, *sources) for p in node.walk() if isinstance(p, Binder)}
        if len(member.indices) > 1 or not bound.isdisjoint(member.free):
            return None
        if self.sorts.is_random(member.indices[0], at.indices):
            return None
        if not all(is_function_of(source, (member,), self.sorts, at.indices) for source in sources):
            return None
        return self.lowering.lower(member.indices[0], at.at())

    # The products in a scalar term

    def _products(self, term: Node, outcome: str) -> list[Nodes]:
        """The random factors of each term of its expansion."""
        if outcome not in term.free:
            return [()]
        factors: Sequence[Node]
        match term:
            case Add() | Neg():
                return list(dict.fromkeys(p for part in term.children for p in self._products(part, outcome)))
            case Div(top, bottom) if top is not lift(1) or outcome not in bottom.free:
                factors = [top, 1 / bottom] if outcome in bottom.free else [top]
            case Mul(factors):
                pass
            case Pow(base, power) if literal(power) in range(1, _HIGHEST_POWER + 1):
                factors = [base] * int(literal(power) or 0)
            case Pow(base, power) if base is E:
                return self._products(call("exp", power), outcome)
            case Call("exp", (power,)):
                pieces = [Mul((lift(c), *key)) for key, c in monomials(power, self.sorts).items()]
                return [tuple(call("exp", piece) for piece in pieces if outcome in piece.free)]
            case _:
                return [(term,)]
        choices = islice(
            product(*(self._products(factor, outcome) for factor in factors)), 8 * _MOST_PRODUCTS
        )
        found = (tuple(sorted((f for part in choice for f in part), key=text)) for choice in choices)
        return list(dict.fromkeys(found))[:_MOST_PRODUCTS]

    def _terms(self, term: Node, mean: Mean, at: Position) -> Iterator[tuple[Nodes, Position]]:
        """Those products, and the ones under a sum that stands alone."""
        outcome = mean.inner.spans[-1].index
        for factors in self._products(term, outcome):
            yield factors, at
            if len(factors) == 1 and (under := _under(factors[0], "Sum", outcome, at)):
                yield from self._terms(factors[0].children[0], mean, under)
            # Chebyshev's inequality bounds a probability by a second moment, which the claim need not hold.
            for factor in factors if mean.is_in_goal else ():
                for deviation in _deviations(factor):
                    yield from self._terms(deviation**2, mean, at)

    # The laws

    def add_product_laws(self) -> list[tuple[Mean, Nodes]]:
        """Returns the expectations that do not split, each with a term on which to condition it."""
        unsplit: list[tuple[Mean, Nodes]] = []
        for mean in list(self.model.means) if self.groups or self.families else ():
            if mean.node.condition or mean.node.law:
                continue
            for factors, at in self._terms(mean.value, mean, mean.at):
                laws = [self._of_terms(factors, terms, mean, at) for terms in self.groups]
                laws += [law for name in self.families for law in self._of_family(factors, name, mean, at)]
                for law in filter(None, laws):
                    self.model.add_law(law, at, mean)
                for terms in self.groups if mean.is_in_goal else ():
                    if any(self._is_mixed(factor, terms, mean, at) for factor in factors):
                        unsplit.append((mean, (max(terms, key=self._is_averaged_alone),)))
        return unsplit

    def _is_averaged_alone(self, term: Node) -> bool:
        """Whether the goal averages a function of it, which is then best compared at each of its values."""
        operands = (mean.node.operand for mean in self.model.means if mean.is_in_goal)
        return any(is_function_of(operand, (term,), self.sorts, frozenset()) for operand in operands)

    def _is_mixed(self, factor: Node, terms: Nodes, mean: Mean, at: Position) -> bool:
        sources = self._sources(factor, mean.inner.spans[-1].index) or []
        return not isinstance(factor, Big) and sum(term in sources for term in terms) > 1

    def _of_terms(self, factors: Nodes, terms: Nodes, mean: Mean, at: Position) -> Node | None:
        places = [self._place(factor, terms, mean, at) for factor in factors]
        return None if None in places else _split(factors, places, mean)

    def _of_family(self, factors: Nodes, family: str, mean: Mean, at: Position) -> Iterator[Node]:
        outcome = mean.inner.spans[-1].index
        members = [self._member(factor, family, mean, at) for factor in factors]
        distinct = [member for member in dict.fromkeys(members) if member]
        if None not in members and (law := _split(factors, members, mean)):
            # The law holds where the subscripts differ, and the gaps between them vanish elsewhere.
            gaps = [first - second for k, first in enumerate(distinct) for second in distinct[:k]]
            yield rel(Mul((*gaps, law.children[0] - law.children[1])), "=", 0)

        def is_termwise(big: Node, kind: str) -> bool:
            """Whether its i-th term is a function of the i-th member."""
            under = _under(big, kind, outcome, at)
            member = under and self._member(big.children[0], family, mean, under)
            return isinstance(big, Big) and member is Var(big.index)

        match factors:
            case (Big() as first, Big() as second) if first.children[1:] == second.children[1:]:
                if (
                    is_termwise(first, "Sum")
                    and is_termwise(second, "Sum")
                    and first.index not in second.free
                ):
                    f, g = first.body, body_at(second, Var(first.index))
                    sums = [_like(first, "Sum", term) for term in (mean.of(f), mean.of(g))]
                    covariances = _like(first, "Sum", mean.of(f * g) - mean.of(f) * mean.of(g))
                    yield rel(mean.of(first * second), "=", sums[0] * sums[1] + covariances)
            case (Big() as big,) if is_termwise(big, "Product"):
                yield rel(mean.of(big), "=", _like(big, "Product", mean.of(big.body)))
            case (Call("exp", (Mul(parts),)),):
                random = [part for part in parts if outcome in part.free]
                if len(random) == 1 and isinstance(total := random[0], Big) and is_termwise(total, "Sum"):
                    rest = [part for part in parts if part is not total]
                    if not any(total.index in part.free for part in rest):
                        term = mean.of(call("exp", Mul((*rest, total.body))))
                        yield rel(mean.of(factors[0]), "=", _like(total, "Product", term))

    def add_conditional_laws(self) -> None:
        """A condition tells nothing of what is independent of it."""
        for mean in list(self.model.means) if self.groups else ():
            node, at = mean.node, mean.at
            for terms in self.groups if node.condition and not node.law else ():
                for place, known in enumerate(terms):
                    others = (*terms[:place], *terms[place + 1 :])
                    if all(self._is_given_by(part, known, at) for part in node.condition):
                        for part in self._parts(node.operand, others, at):
                            self._ignore_condition(part, mean)

    def _is_given_by(self, condition: Node, known: Node, at: Position) -> bool:
        return (
            not isinstance(condition, Formula)
            and self.sorts.is_random(condition, at.indices)
            and is_function_of(condition, (known,), self.sorts, at.indices)
        )

    def _parts(self, node: Node, known: Nodes, at: Position) -> Iterator[Node]:
        """The largest random parts that the known terms determine, with their squares under a power."""
        if not varies(node, self.sorts, at.indices) or isinstance(node, Binder | Expectation):
            return
        if isinstance(node, Neg | Formula) or not is_function_of(node, known, self.sorts, at.indices):
            for part in (part for child in node.children for part in self._parts(child, known, at)):
                yield part
                if isinstance(node, Pow) and self.sorts.of(part) == "number":
                    yield part**2
        elif self.sorts.of(node) in ("number", "vector"):
            yield node

    def _ignore_condition(self, part: Node, mean: Mean) -> None:
        at = mean.at.at()
        law = self.lowering.lower(rel(Expectation(part, mean.node.condition), "=", Expectation(part)), at)
        self.model.add_law(law, at, mean)


def _split(factors: Nodes, places: Sequence[object], mean: Mean) -> Node | None:
    groups = [
        reduce(mul, (f for f, p in zip(factors, places, strict=True) if p == one))
        for one in dict.fromkeys(places)
    ]
    return rel(mean.of(Mul(factors)), "=", Mul(tuple(map(mean.of, groups)))) if len(groups) > 1 else None


def _deviations(factor: Node) -> list[Node]:
    """Each u of which an indicator compares the absolute value."""
    parts = factor.walk(under_binders=False) if isinstance(factor, Call) and factor.name == "step" else ()
    return [part.args[0] for part in parts if isinstance(part, Call) and part.name == "abs"]


def _under(big: Node, kind: str, outcome: str, at: Position) -> Position | None:
    """The position inside a sum or product whose limits are not random."""
    if not isinstance(big, Big) or big.kind != kind or outcome in big.low.free | big.high.free:
        return None
    return replace(at, spans=(*at.spans, Span(big.index, big.low, big.high)))


def _like(big: Big, kind: str, body: Node) -> Node:
    return Big("Sum" if kind == "Sum" else "Product", body, big.index, big.low, big.high)
