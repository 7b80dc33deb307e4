"""The terms whose values are limits: `Integral(x, (x, 0, 1))` becomes a variable.

An integral, series, limit, derivative or supremum is an unknown number. It is recorded here, and
`proofs_checks.judge.laws` accepts a proof only with the reasons why it exists and has the value that is used.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import prod

from symbolic.sorts.canonical import monomials
from symbolic.sorts.terms import INFINITY, Derivative, Extremum, Integral, Limit, Notation, Occurs, Sealed
from symbolic.syntax.printer import text
from symbolic.syntax.statement import arities, unfold
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    ONE,
    PI,
    ZERO,
    Add,
    Big,
    Binder,
    Div,
    Extension,
    Indexed,
    Mul,
    Neg,
    Node,
    Rel,
    Var,
    call,
    conjuncts,
    lift,
    product_of,
    rel,
)
from symbolic.theories.lowering import Lowering, Position, Theory

ENDS = (-INFINITY, INFINITY)
_MAY_HIDE = (Notation, Occurs, Sealed)
"""These may depend on a variable that they do not show."""


def is_analytic(node: Node) -> bool:
    """Whether it is an integral, a series, a limit, a derivative, a supremum or an infimum."""
    match node:
        case Big("Sum", _, _, low, high):
            return high is INFINITY or low is ENDS[0]
        case Extremum(kind):
            return kind in ("sup", "inf")
    return isinstance(node, Integral | Limit | Derivative)


@dataclass(frozen=True)
class AnalyticTerm:
    source: Node
    term: Node | None
    """In the variables of the statement. None if it holds vectors, unknown functions or the like."""
    at: Position
    must_exist: bool
    """Whether its existence must be proved. A term of a given or of a paper is taken to exist."""


class Analysis(Theory):
    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.terms: dict[Node, AnalyticTerm] = {}
        """By the variable, or the member of a family, that stands for each."""
        self.is_finished = False
        """What a hint lowers afterwards is no part of the claim."""

    @cached_property
    def given(self) -> set[Node]:
        premises = (part for premise in self.lowering.claim[1:] for part in conjuncts(premise))
        return {part for p in premises if isinstance(p, Rel) for part in p.walk(under_binders=False)}

    def part(self, node: Node, at: Position) -> Node | None:
        match node:
            case Rel("<", finite, end) | Rel(">", end, finite) if end is INFINITY and is_analytic(finite):
                return None if self.sorts.lenient else self.lowering.lower(rel(finite, "=", finite), at)
            case Rel("=", Limit(body, index, point), end) if end in ENDS and not self.sorts.lenient:
                right_angle = PI / 2 if end is INFINITY else -PI / 2
                return self.lowering.lower(rel(Limit(call("atan", body), index, point), "=", right_angle), at)
        if not is_analytic(node) or at.entry:
            return None
        assert isinstance(node, Binder)
        lowering, term = self.lowering, self.plain(node, at)
        if self.sorts.lenient:
            lowering.assumed["the integrals, series and limits exist"] = None
            if (split := self.split(node, at)) and term is None:
                return split
        if term is None:
            value = lowering.unknown(node, at)
        else:
            spans = tuple(span for span in at.spans if span.index in node.free)
            same = node.rebound(body_at(node, Var("#")), "#", lambda limit: limit)
            indices = [Var(span.index) for span in spans]
            value = lowering.variable((same, at.spans if spans else ()), _label(node), *indices)
            lowering.gaps[node] = None
            if self.sorts.lenient and split and sum(map(is_analytic, lowering.claim[0].walk())) > 1:
                lowering.law(rel(value, "=", split), at)
        is_given = node in self.given and at.indices.isdisjoint(node.free)
        if not self.is_finished:
            self.terms.setdefault(value, AnalyticTerm(node, term, at, not (self.sorts.lenient or is_given)))
        return value

    def finish(self) -> None:
        self.is_finished = True

    def plain(self, node: Node, at: Position) -> Node | None:
        """The term with its variables lowered, if they are numbers and it holds no other theory's terms."""
        for part in node.walk():
            if isinstance(part, Extension) and part is not INFINITY and not is_analytic(part):
                return None
            role = self.sorts.role(part)
            if role.sort != "number" or role.random or role.takes:
                return None
            if isinstance(part, Binder) and self.may_vary(part):
                return None
        for name, arity in arities(node):
            symbol = Indexed(name, (ONE,) * arity) if arity else Var(name)
            if self.lowering.lower(symbol, at) is not symbol:
                return None
        return unfold(node)

    def may_vary(self, node: Binder) -> bool:
        """Whether a symbol in the body may stand for a term in the variable, as y does in dy/dx."""
        setting, others = self.lowering.setting, node.body.free - {node.index}
        if isinstance(node, Derivative) and isinstance(node.at, Var) and node.at.name in others:
            return bool(setting.definitions)  # unfolding renames an index that it would capture
        if not setting.lenient or not is_analytic(node):
            return False
        equations = [p for p in self.lowering.claim[1:] if isinstance(p, Rel) and p.op == "="]
        # One that only says what a notation such as dL/dw stands for ties nothing.
        equations = [
            p for p in equations if not (isinstance(p.left, Sealed) and isinstance(p.right, Derivative))
        ]
        is_tied = any(node.index in p.free and not others.isdisjoint(p.free) for p in equations)
        return is_tied or (node.index not in node.body.free and bool(others))

    def split(self, node: Binder, at: Position) -> Node | None:
        """An integral or a series of a sum, term by term, with the constant factors outside.

        The terms need not converge: a linear functional extends from the functions that do to all others.
        """
        if (
            not isinstance(node, Integral | Big)
            or self.may_vary(node)
            or self.sorts.of(node.body) != "number"
        ):
            return None
        terms = []
        for factors, coefficient in monomials(_without_divisors(node.body), self.sorts).items():
            plain = (f for f in factors if not any(isinstance(part, _MAY_HIDE) for part in f.walk()))
            constant = [f for f in plain if node.index not in f.free and self.sorts.of(f) == "number"]
            body = product_of([factor for factor in factors if factor not in constant])
            inside = node.rebound(body, node.index, lambda limit: limit)
            terms.append(prod([*constant, inside], start=lift(coefficient)))
            if not constant and coefficient == 1 and len(terms) == 1:
                terms[0] = inside
        if len(terms) == 1 and is_analytic(terms[0]):
            return None
        return self.lowering.lower(Add(tuple(terms)) if terms else ZERO, at)


def _without_divisors(node: Node) -> Node:
    """a/b as a*(1/b), so that a constant divisor can be taken out."""
    if isinstance(node, Div) and node.numerator is not ONE and node.denominator.free:
        return _without_divisors(node.numerator) * (1 / node.denominator)
    return node.map(_without_divisors) if isinstance(node, Add | Neg | Mul) else node


def _label(node: Node) -> str:
    return text(node).replace("`", "")
