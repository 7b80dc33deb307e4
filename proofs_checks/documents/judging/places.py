"""Where a symbol stands in a formula: outside all means, in a limit, or among numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from proofs_checks.documents.steps import Habit
from symbolic.sorts import terms
from symbolic.sorts.terms import Apply, Notation, Symbol, symbol_of
from symbolic.syntax.tree import (
    Add,
    Big,
    Binder,
    Call,
    Div,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    literal,
)

AVERAGES = (terms.Expectation, terms.Covariance, terms.Probability, terms.Entropy, terms.Information)


def has_average(node: Node) -> bool:
    return any(isinstance(part, AVERAGES) for part in node.walk())


def key_of(node: Node) -> Symbol | None:
    """The symbol whose role gives the sort of `node`."""
    if isinstance(node, Apply):
        return key_of(node.function)
    if isinstance(node, Notation):
        return node.template, len(node.args)
    return symbol_of(node) if isinstance(node, Var | Indexed) else None


def habit_of(node: Node, habits: Mapping[Symbol, Habit]) -> Habit:
    return habits.get(key_of(node) or ("", 0), Habit())


def outside_means(node: Node) -> Iterator[Node]:
    """The subtrees that stand inside no expectation, and the expectations themselves."""
    yield node
    if not isinstance(node, AVERAGES):
        for child in node.children:
            yield from outside_means(child)


def whole_parts(term: Node) -> Iterator[Node]:
    """The symbols that a term such as N + K - 1 is made of."""
    if isinstance(term, Add | Neg) or (isinstance(term, Mul) and len(term.free) == 1):
        yield from (symbol for child in term.children for symbol in whole_parts(child))
    elif isinstance(term, Var | Indexed | Apply):
        yield term


def sure_numbers(node: Node) -> Iterator[Node]:
    """The symbols in the limits of a sum, the variable of an integral, and what alone is a denominator."""
    ends = node.children[1:] if isinstance(node, Big | ForAll | Div) else ()
    ends += (Var(node.index),) if isinstance(node, terms.Integral) else ()
    return (symbol for end in ends for symbol in whole_parts(end) if isinstance(symbol, Var))


def among_numbers(node: Node, is_number: bool) -> Iterator[Node]:
    """The symbols that are compared, divided by, added to a numeral or the like."""
    places: Sequence[bool] = [False] * len(node.children)
    match node:
        case Var() | Indexed() | Apply():
            yield from [node] * is_number
            return
        case Call("abs") | Notation():
            return
        case Rel(op):
            places = [op not in ("=", "!=") or any(map(is_plainly_a_number, node.children))] * 2
        case Call():
            places = [True] * len(places)
        case Add(parts):
            places = [is_number or any(map(is_plainly_a_number, parts))] * len(parts)
        case Pow(_, exponent) if literal(exponent) == 2:
            places = [True, True]
        case Div() | Pow():
            places = [is_number, True]
        case Mul(factors) if all(map(_may_be_a_number, factors)):
            places = [is_number] * len(factors)
        case Neg() | Binder() | terms.Expectation():
            places = [is_number, *places[1:]]
    for child, is_inner_number in zip(node.children, places, strict=True):
        yield from among_numbers(child, is_inner_number)


def lone_numbers(formula: Node) -> Iterator[Node]:
    """The symbols that are added to a plain number or compared with one, with no factor."""
    for part in formula.walk():
        if isinstance(part, Add | Rel) and any(map(is_plainly_a_number, part.children)):
            bare = (child.operand if isinstance(child, Neg) else child for child in part.children)
            yield from (child for child in bare if isinstance(child, Var | Indexed | Apply))


def is_plainly_a_number(term: Node) -> bool:
    """Whatever the sorts of its symbols."""
    if isinstance(term, Neg | Div | Pow | Big | terms.Expectation):
        return is_plainly_a_number(term.children[0])
    if isinstance(term, Add | Mul):
        return (any if isinstance(term, Add) else all)(map(is_plainly_a_number, term.children))
    is_real = isinstance(term, Call) and term.name in ("log", "abs", "floor", "ceiling")
    return is_real or bool(literal(term)) or isinstance(term, terms.Inner | terms.Norm | terms.Probability)


def _may_be_a_number(factor: Node) -> bool:
    return (
        not isinstance(factor, terms.Transpose | terms.Gradient)
        and getattr(factor, "sort", "number") == "number"
    )
