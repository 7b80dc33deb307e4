"""Normal forms as a person would write them, for explanations. Nothing here enters a certificate."""

from __future__ import annotations

from symbolic.sorts.terms import Expectation, Indicator, Probability
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Rel,
    Var,
    literal,
    product_of,
    sum_of,
)
from symbolic.theories.probability.outcomes import OUTCOMES, WEIGHTS

_MAX_LENGTH = 200


def _negated(term: Node) -> Node:
    """With the sign taken into a difference, where there is one."""
    match term:
        case Neg(operand):
            return operand
        case Add(terms):
            return _sum([part.operand if isinstance(part, Neg) else Neg(part) for part in terms])
        case Div(top, bottom):
            return Div(_negated(top), bottom)
        case Mul(factors):
            for place, factor in enumerate(factors):
                if isinstance(factor, Add) and any(isinstance(part, Neg) for part in factor.terms):
                    return Mul((*factors[:place], _negated(factor), *factors[place + 1 :]))
    return Neg(term)


def _sum(terms: list[Node]) -> Node:
    lead = next((place for place, term in enumerate(terms) if not isinstance(term, Neg)), 0)
    return sum_of([*terms[lead : lead + 1], *terms[:lead], *terms[lead + 1 :]])


def _readable(node: Node) -> Node:
    if isinstance(node, Big) and node.index.startswith("_"):
        index = next((name for name in "ijkl" if name not in node.free), fresh("i", node.free))
        node = Big(node.kind, body_at(node, Var(index)), index, node.low, node.high)
    if isinstance(node, Add):  # a subtracted term stays subtracted
        return _sum(
            [term.map(_readable) if isinstance(term, Neg) else _readable(term) for term in node.terms]
        )
    match node := node.map(_readable):
        case Neg(operand):
            return _negated(operand)
        case Mul(factors):
            kept = [factor for factor in factors if factor is not ONE]
            kept.sort(key=lambda factor: (literal(factor) is None, not isinstance(factor, Var)))
            return product_of(kept)
        case Rel(op, Mul((scale, term)), right) if right is ZERO and (literal(scale) or 0) > 0:
            return _readable(Rel(op, term, right))
        case Rel(op, Add(terms), right) if right is ZERO:
            subtracted = [term.operand for term in terms if isinstance(term, Neg)]
            return Rel(op, _sum([term for term in terms if not isinstance(term, Neg)]), _sum(subtracted))
    return node


def is_outcome_count(limit: Node | None) -> bool:
    return isinstance(limit, Var) and limit.name.startswith(OUTCOMES)


def _is_weight(node: Node, outcomes: frozenset[str]) -> bool:
    is_named = isinstance(node, Indexed) and node.name.startswith(WEIGHTS)
    return is_named and not outcomes.isdisjoint(node.children[-1].free)


def _random(node: Node, outcomes: frozenset[str]) -> Node:
    """With its sums over outcomes as expectations, and without the indices that stand for outcomes."""
    match node:
        case Big("Sum", body, index, _, high) if is_outcome_count(high):
            names = (
                part.name
                for part in body.walk()
                if isinstance(part, Indexed) and _is_weight(part, frozenset([index]))
            )
            condition = tuple(map(Var, next(names, "").partition(" | ")[2][:-1].split(", ")))
            condition = condition if condition[0].name else ()
            operand = _readable(_random(body, outcomes | {index}))
            if isinstance(operand, Indicator):
                return Probability(operand.event, condition)
            return Expectation(operand, condition)
        case Indexed(name, indices):
            places = [
                k for k, index in enumerate(indices) if isinstance(index, Var) and index.name in outcomes
            ]
            if _is_weight(node, outcomes):
                return ONE
            if places:
                kept = (*indices[: places[0]], *indices[places[-1] + 1 :])
                return Indexed(name.rstrip("'"), kept) if kept else Var(name.rstrip("'"))
        case Call("step", (gap,)) if not outcomes.isdisjoint(gap.free):
            return Indicator(_readable(Rel(">", _readable(_random(gap, outcomes)), ZERO)))
    return node.map(lambda child: _random(child, outcomes))


def brief(node: Node, outcomes: frozenset[str] = frozenset()) -> str:
    """`outcomes` are the open indices that stand for outcomes."""
    written = text(_readable(_random(node, outcomes)))
    return written if len(written) <= _MAX_LENGTH else written[:_MAX_LENGTH] + " ..."
