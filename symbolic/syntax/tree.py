"""Terms and formulas, exactly as written. Nothing here does algebra.

Nodes are interned, so equal trees are one object and compare in constant time. They hash by
address: keep them in lists or dicts, not sets, wherever order matters.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal  # unlike int and str, it converts any number of digits
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, Literal
from weakref import WeakValueDictionary

# Walking a tree at the nesting limit takes several frames a level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 6000))

Op = Literal["<", "<=", "=", "!=", ">=", ">"]
_INTERNED: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


class _Interning(type):
    def __call__(cls, *fields: Any) -> Any:
        if len(fields) < len(names := cls.__match_args__):  # type: ignore[attr-defined]
            fields += tuple(getattr(cls, name) for name in names[len(fields) :])
        key = (cls, *fields)
        node = _INTERNED.get(key)
        if node is None:
            node = _INTERNED[key] = super().__call__(*fields)
        return node


class Node(metaclass=_Interning):
    """A term or a formula. The operators build trees and simplify nothing."""

    __match_args__: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)

    @cached_property
    def children(self) -> tuple[Node, ...]:
        found: list[Node] = []
        for name in self.__match_args__:
            value = getattr(self, name)
            if isinstance(value, Node):
                found.append(value)
            elif isinstance(value, tuple):
                found.extend(value)
        return tuple(found)

    @cached_property
    def free(self) -> frozenset[str]:
        """The names of the free variables and families."""
        if isinstance(self, Binder):
            return (self.body.free - {self.index}).union(*(limit.free for limit in self.children[1:]))
        own = {self.name} if isinstance(self, Var | Indexed) else ()
        return frozenset(own).union(*(child.free for child in self.children))

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @cached_property
    def is_scalar(self) -> bool:
        return not isinstance(self, Extension) and all(child.is_scalar for child in self.children)

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    def map(self, change: Callable[[Node], Node]) -> Node:
        """This node with `change` applied to each child. Takes no care of bound indices."""
        children = tuple([change(child) for child in self.children])
        if children == self.children:
            return self
        rest = iter(children)
        return type(self)(*[_changed(getattr(self, n), lambda _: next(rest)) for n in self.__match_args__])

    def walk(self, *, under_binders: bool = True) -> Iterator[Node]:
        """Each distinct subtree once, children first."""
        return chain(self._below if under_binders else self._subtrees(under_binders=False), (self,))

    @cached_property
    def _below(self) -> tuple[Node, ...]:
        return self._subtrees(under_binders=True)

    def _subtrees(self, *, under_binders: bool) -> tuple[Node, ...]:
        """Without the node itself, so that keeping them makes no cycle."""
        seen: dict[Node, None] = {}

        def visit(node: Node) -> None:
            if node not in seen:
                hidden = not under_binders and isinstance(node, Binder)
                for child in node.children[1:] if hidden else node.children:
                    visit(child)
                seen[node] = None

        visit(self)
        return tuple(seen)[:-1]

    def __add__(self, other: Operand) -> Node:
        return Add((self, lift(other)))

    def __radd__(self, other: Operand) -> Node:
        return Add((lift(other), self))

    def __sub__(self, other: Operand) -> Node:
        return Add((self, Neg(lift(other))))

    def __rsub__(self, other: Operand) -> Node:
        return Add((lift(other), Neg(self)))

    def __mul__(self, other: Operand) -> Node:
        return Mul((self, lift(other)))

    def __rmul__(self, other: Operand) -> Node:
        return Mul((lift(other), self))

    def __truediv__(self, other: Operand) -> Node:
        return Div(self, lift(other))

    def __rtruediv__(self, other: Operand) -> Node:
        return Div(lift(other), self)

    def __pow__(self, other: Operand) -> Node:
        return Pow(self, lift(other))

    def __neg__(self) -> Node:
        return Neg(self)


Operand = Node | int | Fraction


class Formula(Node):
    """A node that is true or false."""


class Binder(Node):
    """A node that binds `index` in `body`, its first child, and in no other."""

    body: Node
    index: str

    def rebound(self, body: Node, index: str, change: Callable[[Node], Node]) -> Node:
        """This node with a new body and index, and with `change` applied to its other children."""
        new = {"body": body, "index": index}
        return type(self)(*[new.get(n) or _changed(getattr(self, n), change) for n in self.__match_args__])


class Extension(Node):
    """A node of `symbolic.sorts`. It must be lowered before the kernel or the refuter sees it."""

    def spelt(self) -> str:
        """Its plain text."""
        raise NotImplementedError


def _changed(value: Any, change: Callable[[Node], Node]) -> Any:
    if isinstance(value, tuple):
        return tuple([change(item) for item in value])
    return change(value) if isinstance(value, Node) else value


@dataclass(frozen=True, eq=False)
class Num(Node):
    """A non-negative integer or decimal; `digits` is its text, as in "0.50" or "1e-6"."""

    digits: str

    @cached_property
    def value(self) -> Fraction:
        return Fraction(Decimal(self.digits))


@dataclass(frozen=True, eq=False)
class Var(Node):
    name: str


@dataclass(frozen=True, eq=False)
class Const(Node):
    name: Literal["e", "pi"]


@dataclass(frozen=True, eq=False)
class Indexed(Node):
    """A member of a family, which is a function from integers to reals: p[x], S[K, t]."""

    name: str
    indices: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Add(Node):
    """A sum of terms; a - b is Add((a, Neg(b)))."""

    terms: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Neg(Node):
    operand: Node


@dataclass(frozen=True, eq=False)
class Mul(Node):
    factors: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Div(Node):
    numerator: Node
    denominator: Node


@dataclass(frozen=True, eq=False)
class Pow(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True, eq=False)
class Call(Node):
    name: str
    args: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Big(Binder):
    """A sum or product over the integers from `low` to `high`: 0 or 1 when there are none.

    An index set is the range from 1 to its size, a variable named by `size_of`.
    """

    kind: Literal["Sum", "Product"]
    body: Node
    index: str
    low: Node
    high: Node


@dataclass(frozen=True, eq=False)
class Rel(Formula):
    op: Op
    left: Node
    right: Node


@dataclass(frozen=True, eq=False)
class And(Formula):
    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Or(Formula):
    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class ForAll(Formula, Binder):
    """`body` holds at every integer from `low` to `high`, or from `low` on."""

    body: Node
    index: str
    low: Node
    high: Node | None


NEGATED: dict[Op, Op] = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
MIRRORED: dict[Op, Op] = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}
SIZE_PREFIX = "size_"


def lift(value: Operand) -> Node:
    """The tree of an exact number; a tree is returned as it is."""
    return value if isinstance(value, Node) else _number(value)


@lru_cache(maxsize=4096, typed=True)
def _number(value: int | Fraction) -> Node:
    if value < 0:
        return Neg(lift(-value))
    if value.denominator != 1:
        return Div(lift(value.numerator), lift(value.denominator))
    return Num(str(Decimal(value.numerator)))


def literal(node: Node) -> Fraction | None:
    """The value of a number written as a decimal or a quotient, with any sign."""
    match node:
        case Num():
            return node.value
        case Neg(operand) if (value := literal(operand)) is not None:
            return -value
        case Div(top, bottom) if (value := literal(top)) is not None and (divisor := literal(bottom)):
            return value / divisor
    return None


def call(name: str, *args: Operand) -> Node:
    return Call(name, tuple([lift(arg) for arg in args]))


def rel(left: Operand, op: Op, right: Operand) -> Rel:
    return Rel(op, lift(left), lift(right))


def size_of(index_set: str) -> Var:
    return Var(SIZE_PREFIX + index_set)


def is_sum(node: Node) -> bool:
    return isinstance(node, Big) and node.kind == "Sum"


def mentions_family(node: Node) -> bool:
    """If it does, it has no value at a point of the plain variables."""
    return isinstance(node, Indexed) or any(map(mentions_family, node.children))


def bound_indices(node: Node) -> set[str]:
    return {part.index for part in node.walk() if isinstance(part, Binder)}


def conjuncts(formula: Node) -> list[Node]:
    if isinstance(formula, And):
        return [piece for part in formula.parts for piece in conjuncts(part)]
    return [formula]


def conjunction(formulas: list[Node]) -> Node:
    return formulas[0] if len(formulas) == 1 else And(tuple(formulas))


def disjunction(formulas: Sequence[Node]) -> Node:
    return Or(tuple(formulas)) if len(formulas) > 1 else formulas[0] if formulas else FALSE


def sum_of(terms: Sequence[Node]) -> Node:
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def product_of(factors: Sequence[Node]) -> Node:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


ZERO, ONE = lift(0), lift(1)
E, PI = Const("e"), Const("pi")
TRUE, FALSE = Rel("<=", ZERO, ONE), Rel("<", ZERO, ZERO)
