"""The terms of a step that nothing accounts for. In f(x) <= 2*c with no word on f or c, both are loose.

Such a step leans on something that was not read, so its failure is no evidence of a slip.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from proofs_checks.documents.judging.operators import body_of, kind_of
from symbolic.sorts.terms import Apply, Derivative, Gradient, Measure, Notation, Property, Sealed, space_of
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import Add, Binder, Call, Const, Div, Indexed, Mul, Neg, Node, Num, Pow, Rel, Var
from symbolic.theories.linear.reading import is_order

_REMOVES = 3
_UNKNOWNS = (Var, Indexed, Apply, Gradient, Notation, Sealed, Measure)


@lru_cache(maxsize=1 << 12)
def atoms(node: Node) -> tuple[Node, ...]:
    """The largest terms in `node` that are not arithmetic."""
    if isinstance(node, Add | Neg | Mul | Div | Pow | Call | Rel):
        return tuple(dict.fromkeys(atom for child in node.children for atom in atoms(child)))
    return () if isinstance(node, Num | Const) else (node,)


def _family(term: Node) -> object:
    match term:
        case Apply(function) | Gradient(function):
            return _family(function)
        case Var(name) | Indexed(name):
            return name
    return getattr(term, "template", term)


@lru_cache(maxsize=1 << 12)
def _unknowns(node: Node, bound: frozenset[str] = frozenset()) -> tuple[tuple[Node, bool], ...]:
    """Each outermost term with no known meaning, and whether an index runs over it."""
    parts = node.children
    if isinstance(node, Notation) and space_of(node):
        parts = node.args[:2]
    elif isinstance(node, Sealed) and kind_of(node):
        parts = (body_of(node),)
    elif isinstance(node, _UNKNOWNS):
        is_index = isinstance(node, Var) and node.name in bound
        return () if is_index else ((node, not bound.isdisjoint(node.free)),)
    elif isinstance(node, Derivative):
        return _unknowns(body_at(node, node.at), bound)
    elif isinstance(node, Binder):
        return _unknowns(node.body, bound | {node.index})
    return tuple(found for part in parts for found in _unknowns(part, bound))


def terms_of(node: Node) -> set[Node]:
    return {term for term, _ in _unknowns(node)}


def _inner(node: Node) -> set[Node]:
    """The symbols in arguments, subscripts and limits."""
    outer = [p for p in node.walk() if isinstance(p, (*_UNKNOWNS, Binder))]
    return {
        symbol
        for part in outer
        for child in part.children[isinstance(part, Binder) :]
        for symbol in child.walk()
        if isinstance(symbol, Var | Indexed)
    }


def bearing(formulas: Sequence[Node], goals: Sequence[Node]) -> set[Node]:
    """Those that are tied to the goals by a term, directly or through one another."""
    reached = {term for goal in goals for term in (*terms_of(goal), *_inner(goal), *atoms(goal))}
    summed = {_family(term) for goal in goals for term, is_ranged in _unknowns(goal) if is_ranged}
    found: set[Node] = set()
    for _ in range(_REMOVES):
        families = {_family(term) for term in reached} | summed
        for formula in formulas:
            terms = dict(_unknowns(formula))
            # A formula about f(x) and eta says nothing of eta, unless eta is a whole side of it.
            ties = [term for term in terms if not isinstance(term, Var) or term in formula.children]
            if all(isinstance(term, Var) for term in terms) or not ties:
                ties = list(terms)
            is_shared = any(atom.size > 1 and atom in reached for atom in atoms(formula))
            if (
                is_shared
                or isinstance(formula, Property)
                or not terms
                or any(
                    term in reached or _family(term) in (families if terms[term] else summed) for term in ties
                )
            ):
                found.add(formula)
        relations = (formula for formula in found if not isinstance(formula, Property) or is_order(formula))
        reached.update(term for formula in relations for term in terms_of(formula))
    return found


class Accounts:
    def __init__(self, premises: Iterable[Node]) -> None:
        """A premise accounts for its terms if it ties several together. A mere range does not."""
        self.terms: set[Node] = set()
        self.families: set[object] = set()
        for premise in premises:
            found = dict(_unknowns(premise))
            if isinstance(premise, Property):
                self.families.update(map(_family, found))
                self.terms.update(found)
            elif len(found) > 1 or (isinstance(premise, Rel) and premise.op == "="):
                self.terms.update(found)
                self.families.update(_family(term) for term, is_ranged in found.items() if is_ranged)

    def loose(self, goal: Rel) -> tuple[set[object], set[object]]:
        """On each side, the terms that the other side lacks. In an equation they may cancel within a side."""
        sides = [list(_unknowns(side)) for side in goal.children]
        ranged = {_family(term) for side in sides for term, is_ranged in side if is_ranged}
        inner = _inner(goal)
        left, right = (
            Counter(
                _family(term) if _family(term) in ranged else term
                for term, _ in side
                if term not in self.terms and _family(term) not in self.families and term not in inner
            )
            for side in sides
        )
        most = 1 if goal.op == "=" else float("inf")
        return (
            {term for term in left if term not in right and left[term] <= most},
            {term for term in right if term not in left and right[term] <= most},
        )
