"""A claim about entropies at small values of its integers, with every sum and block written out.

At n = 2, `H(X^n) <= Sum(H(X[i]), (i, 1, n))` becomes `H(X[1], X[2]) <= H(X[1]) + H(X[2])`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import Sorts
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Apply, Entropy, Information, Nodes, Property
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import body_at, substitute
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    And,
    Big,
    Extension,
    ForAll,
    Indexed,
    Mul,
    Node,
    Pow,
    Rel,
    Var,
    conjuncts,
    lift,
    literal,
    rel,
)
from symbolic.theories.entropy import Joints, joints_of

_LONGEST, _MOST_SIZES = 12, 3


class NotFinite(Exception):
    """The claim holds something that a joint table does not settle."""


class FiniteClaim:
    def __init__(self, setting: Setting, formulas: list[Node], sizes: dict[str, int]) -> None:
        self.sorts, self.sizes = Sorts(setting), sizes
        self.variables: dict[Node, None] = {}
        """The random variables that are free to vary."""
        self.defined: dict[Node, Node] = {}
        """Those that a given equates with a term in the others."""
        self.functions: dict[Node, None] = {}
        self.entropies: dict[str, Joints] = {}
        """What each new variable of `statement` stands for."""
        values = {name: lift(size) for name, size in sizes.items()}
        goal, *premises = (substitute(formula, values) for formula in formulas)
        shown, parts = self.scalar(goal), [part for premise in premises for part in conjuncts(premise)]
        # Last, since independence of a family speaks of the members that the rest mentions.
        parts.sort(key=lambda part: isinstance(part, Property) and len(part.args) == 1)
        givens = [self.scalar(part) for part in parts if not self.defines(part)]
        self.variables = {variable: None for variable in self.variables if variable not in self.defined}
        self.statement = Statement.of(shown, givens, setting.integers)
        operands = [o for joints in self.entropies.values() for _, joint in joints for o in joint]
        self.is_plain = not self.defined and all(operand in self.variables for operand in operands)
        if not self.variables:
            raise NotFinite

    @classmethod
    def each(cls, setting: Setting, goal: Node) -> Iterator[FiniteClaim]:
        formulas = [setting.unfold(f) for f in (goal, *(premise.formula for premise in setting.premises))]
        inside = {
            name
            for f in formulas
            for p in f.walk()
            if isinstance(p, Big | ForAll) or joints_of(p)
            for name in p.free
        }
        free = frozenset[str]().union(*(formula.free for formula in formulas))
        names = sorted(name for name in inside & free if setting.role(Var(name)).integer)[:_MOST_SIZES]
        for sizes in sorted(product((2, 1, 3), repeat=len(names)), key=max if names else None):
            yield cls(setting, formulas, dict(zip(names, sizes, strict=True)))

    def defines(self, given: Node) -> bool:
        if isinstance(given, Rel) and given.op == "=" and self.sorts.is_random(given):
            variable, term = self.operand(given.left), self.operand(given.right)
            earlier = [part for other in (term, *self.defined.values()) for part in other.walk()]
            if variable in self.variables and variable not in (*earlier, *self.defined):
                self.defined[variable] = term
                return True
        return False

    def whole(self, node: Node | None) -> int:
        value = literal(canonical(node, self.sorts)) if node else None
        if value is None or value.denominator != 1 or abs(value) > _LONGEST:
            raise NotFinite
        return int(value)

    def unrolled(self, node: Big | ForAll) -> list[Node]:
        return [body_at(node, lift(k)) for k in range(self.whole(node.low), self.whole(node.high) + 1)]

    def operand(self, node: Node) -> Node:
        match node:
            case Var() | Indexed() if self.sorts.role(node).kind == "random":
                variable = node.map(lambda index: lift(self.whole(index)))
                self.variables[variable] = None
                return variable
            case Apply(Var() as function, (argument,)) if self.sorts.role(function).takes == "number":
                self.functions[function] = None
                return Apply(function, (self.operand(argument),))
            case Big("Sum"):
                return Add((ZERO, *map(self.operand, self.unrolled(node))))
        return node.map(self.operand)

    def operands(self, nodes: Nodes) -> Iterator[Node]:
        for node in nodes:
            match node:
                case Pow(Var(name), length) if (name, 1) in self.sorts.roles:
                    yield from (
                        self.operand(Indexed(name, (lift(k + 1),))) for k in range(self.whole(length))
                    )
                case _:
                    yield self.operand(node)

    def scalar(self, node: Node) -> Node:
        match node:
            case Entropy() | Information():
                joints = tuple((sign, tuple(self.operands(terms))) for sign, terms in joints_of(node))
                name = f"#{len(self.entropies)}"
                self.entropies[name] = joints
                return Var(name)
            case Property("independent", (Var(name),)) if (name, 1) in self.sorts.roles:
                members = (v for v in self.variables if isinstance(v, Indexed) and v.name == name)
                return self.scalar(Property("independent", (ZERO, ZERO, *members)))
            case Property("independent", args) if args[1:]:
                return self.scalar(rel(Entropy(args), "=", Add(tuple(Entropy((arg,)) for arg in args))))
            case Property("markov", args):
                links = (
                    Information(args[:k], args[k + 1 :], args[k : k + 1]) for k in range(1, len(args) - 1)
                )
                return And(tuple(self.scalar(rel(link, "=", 0)) for link in links))
            case Big(kind):
                terms = map(self.scalar, self.unrolled(node))
                return Add((ZERO, *terms)) if kind == "Sum" else Mul((ONE, *terms))
            case ForAll():
                return And((rel(0, "=", 0), *map(self.scalar, self.unrolled(node))))
            case Extension() | Indexed():
                raise NotFinite
            case Var() if self.sorts.role(node).random or self.sorts.of(node) != "number":
                raise NotFinite
        return node.map(self.scalar)
