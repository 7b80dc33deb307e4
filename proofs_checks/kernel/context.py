"""What is known at one point of a proof.

The invariant on which every rule relies: each formula in a context is true and has a value, at
every point where the assumptions of the enclosing steps hold.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from copy import copy
from functools import lru_cache

from proofs_checks.kernel.algebra import difference, normal
from proofs_checks.kernel.signs import ALLOWED, SignTable
from proofs_checks.kernel.steps import Rejected
from symbolic.syntax.domain import conditions
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable, arities
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import (
    Add,
    And,
    Big,
    Call,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
    literal,
    rel,
)

Range = tuple[Node, Node | None]


def is_integer(term: Node, integers: Collection[str]) -> bool:
    """Whether the shape of `term` makes it an integer wherever it has a value."""
    match term:
        case Num():
            return term.value.denominator == 1
        case Var(name) | Indexed(name):
            return name in integers
        case Call("floor" | "ceiling"):
            return True
        case Add() | Neg() | Mul() | Call("abs" | "min" | "max" | "factorial" | "binomial"):
            return all(is_integer(child, integers) for child in term.children)
        case Pow(base, exponent):
            power = literal(exponent)
            return power is not None and power >= 0 and power.denominator == 1 and is_integer(base, integers)
        case Big():
            return is_integer(term.body, {*integers, term.index})
    return False


@lru_cache(maxsize=1 << 14)
def range_of(binder: ForAll | Big) -> Range:
    return normal(binder.low).node, binder.high and normal(binder.high).node


def within(term: Node, binder: ForAll | Big) -> list[Node]:
    """The formulas that put `term` between the limits of a sum or a quantifier."""
    return [rel(binder.low, "<=", term), *([rel(term, "<=", binder.high)] if binder.high else [])]


class Context:
    def __init__(self, statement: Statement) -> None:
        self.variables: dict[str, Variable] = {}
        self.integers: frozenset[str] = frozenset()
        self.formulas: dict[Node, None] = {}
        self.signs = SignTable()
        self.contradictory = False
        self.members: tuple[tuple[Node, Range], ...] = ()
        """Integers known to lie in a range. All that holds throughout it is known of them."""
        self._evident: set[Node] = set()
        self._entered: dict[tuple[Node, ...], tuple[Context, Var]] = {}
        """For each range asked about, a child within it, kept until something is added."""
        for variable in statement.variables:
            self.declare(variable)
        for formula in (*statement.givens, statement.goal):
            self.require_declared(formula)
        for given in sorted(statement.givens, key=_has_alternatives):
            self.assume(given)

    def child(self) -> Context:
        child = copy(self)
        child.variables, child.formulas = dict(self.variables), dict(self.formulas)
        child.signs, child._evident = SignTable(self.signs.known), set(self._evident)
        child._entered = {}
        return child

    def declare(self, variable: Variable) -> None:
        if variable.name in self.variables:
            raise Rejected(f"the variable {variable.name} is not new")
        self.variables[variable.name], self._entered = variable, {}
        if variable.integer:
            self.integers |= {variable.name}

    def enter(self, binder: ForAll | Big, name: str) -> Context:
        """A child with a new integer that lies in the binder's range."""
        for limit in binder.children[1:]:
            self.require_defined(limit)
        child = self.child()
        child.declare(Variable(name, integer=True))
        for bound in within(Var(name), binder):
            child.add(bound)
        if not child.contradictory:
            span = range_of(binder)
            child.members += ((Var(name), span),)
            for formula in self.formulas:
                if isinstance(formula, ForAll) and range_of(formula) == span:
                    child.add(body_at(formula, Var(name)))
        return child

    def assume(self, formula: Node) -> None:
        """Add what is given or cited. That it holds shows it to have a value, except that
        `x = 0 or 1/x > 0` may be meant to hold at 0."""
        if _has_alternatives(formula):
            self.require_defined(formula)
        self.add(formula)

    def add(self, formula: Node) -> None:
        """Add a formula that the caller has shown to be true and to have a value."""
        if formula not in self.formulas:
            for part in (*conditions(formula), formula):
                self._add(part)

    def _add(self, formula: Node) -> None:
        if self.contradictory or formula in self.formulas:
            return
        self.formulas[formula], self._entered = None, {}
        match formula:
            case Rel(op):
                form = difference(formula)
                if not self.signs.of(form) & ALLOWED[op]:
                    self.contradictory = True
                elif form.factors:
                    self.signs.record(form, ALLOWED[op])
            case And(parts):
                for part in parts:
                    self._add(part)
            case ForAll():
                for member, span in self.members:
                    if span == range_of(formula):
                        self.add(body_at(formula, member))
            case Or():
                pass
            case _:
                raise Rejected(f"{text(formula)} is not a formula")

    def knows(self, formula: Node) -> bool:
        """Whether a formula that has a value is evident from what has been added."""
        if self.contradictory or formula in self.formulas or formula in self._evident:
            return True
        match formula:
            case Rel("=", Call("floor", (term,)), right) if term is right and self.is_integer(term):
                known = True
            case Rel(op):
                known = self.signs.of(difference(formula)) <= ALLOWED[op]
            case And(parts):
                known = all(map(self.knows, parts))
            case Or(parts):
                known = any(map(self.knows, parts))
            case ForAll():
                span = formula.children[1:]
                if span not in self._entered:
                    name = fresh("i", self.variables)
                    self._entered[span] = self.enter(formula, name), Var(name)
                inside, index = self._entered[span]
                known = inside.knows(body_at(formula, index))
            case _:
                known = False
        if known:
            self._evident.add(formula)
        return known

    def is_integer(self, term: Node) -> bool:
        return is_integer(term, self.integers) or is_integer(normal(term).node, self.integers)

    def require_declared(self, node: Node) -> None:
        for name, arity in arities(node):
            if name not in self.variables or len(self.variables[name].indices) != arity:
                raise Rejected(f"{name} is not declared as it is used in {text(node)}")

    def require_defined(self, node: Node) -> None:
        self.require_declared(node)
        for condition in conditions(node):
            if not self.knows(condition):
                raise Rejected(f"{text(node)} needs {text(condition)}, which has not been shown")

    def require(self, formulas: Iterable[Node]) -> None:
        for formula in formulas:
            self.require_defined(formula)
            if not self.knows(formula):
                raise Rejected(f"{text(formula)} has not been shown")


def _has_alternatives(formula: Node) -> bool:
    return any(isinstance(part, Or) for part in formula.walk())
