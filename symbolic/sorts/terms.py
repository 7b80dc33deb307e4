"""The nodes that papers need beyond the scalar tree. `norm(x - y)` is `Norm(x - y, 2)`.

They mix freely with the scalar nodes, and never reach the kernel: `symbolic.theories` lowers them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from symbolic.sorts.roles import Sort
from symbolic.syntax.printer import quoted, text
from symbolic.syntax.tree import Add, Binder, Extension, Formula, Indexed, Node, Var, lift

Nodes = tuple[Node, ...]
Symbol = tuple[str, int]
"""A name with its number of subscripts. To a paper, x and x_i are two symbols."""
TWO = lift(2)
_INNER_IN = r"\langle #1, #2 \rangle_{#3}"


def symbol_of(node: Var | Indexed) -> Symbol:
    return node.name, len(node.children)


def _listed(nodes: Iterable[Node]) -> str:
    return ", ".join(map(text, nodes))


def _called(name: str, inside: str, condition: Nodes = (), law: Nodes = ()) -> str:
    head = f"{name}[{_listed(law)}]" if law else name
    return f"{head}({inside} | {_listed(condition)})" if condition else f"{head}({inside})"


@dataclass(frozen=True, eq=False)
class Infinity(Extension):
    def spelt(self) -> str:
        return "oo"


INFINITY = Infinity()


@dataclass(frozen=True, eq=False)
class Apply(Extension):
    """A function of the author's, at its arguments: f(x), or F[t](x, y)."""

    function: Node
    args: Nodes

    def spelt(self) -> str:
        return f"{text(self.function)}({_listed(self.args)})"


_PRODUCTS = (r"\otimes", r"\circ", r"\odot", r"\times", r"\ast", r"\star", r"\cap")


@dataclass(frozen=True, eq=False)
class Notation(Extension):
    """Notation that has no meaning here. `template` is its LaTeX, with #1, #2, ... for the arguments."""

    template: str
    args: Nodes
    sort: Sort = "number"
    """What it is taken to be, unless the setting gives its template a role."""

    def spelt(self) -> str:
        template = self.template
        if re.fullmatch(r"\\[A-Za-z]+(\{\w*\})?\s*#1", template):
            template = template.replace("#1", "(#1)")
        return "`" + re.sub(r"(?<!\\)#(\d+)", lambda slot: self._argument(slot), template) + "`"

    def _argument(self, slot: re.Match[str]) -> str:
        argument = self.args[int(slot[1]) - 1]
        beside = slot.string[: slot.start()].rstrip(), slot.string[slot.end() :].lstrip()
        is_operand = beside[0].endswith(_PRODUCTS) or beside[1].startswith(_PRODUCTS)
        written = text(argument).replace("`", "")
        return f"({written})" if is_operand and isinstance(argument, Add) else written


def inner_in(left: Node, right: Node, space: Node) -> Node:
    """An inner product with a subscript."""
    return Notation(_INNER_IN, (left, right, space))


def space_of(node: Node) -> Node | None:
    """The subscript of a norm or an inner product."""
    is_inner = isinstance(node, Notation) and node.template == _INNER_IN
    return node.children[-1] if is_inner or isinstance(node, Norm) else None


def is_tuple(node: Node) -> bool:
    return isinstance(node, Notation) and bool(re.fullmatch(r"\( ?#1(?: ?, ?#\d+)+ ?\) ?", node.template))


@dataclass(frozen=True, eq=False)
class Sealed(Extension):
    """Notation that may bind some of its letters, as a derivative does. So nothing is replaced inside it."""

    notation: Node
    unfolded: Nodes = ()
    """The same with its definitions written out, which shows on what it depends."""

    def spelt(self) -> str:
        return text(self.notation)


# Vectors and matrices


@dataclass(frozen=True, eq=False)
class Norm(Extension):
    operand: Node
    order: Node
    """2, 1, infinity, or whatever else its subscript says."""

    def spelt(self) -> str:
        return _called("norm", _listed(self.children[: 1 if self.order is TWO else 2]))


@dataclass(frozen=True, eq=False)
class Inner(Extension):
    left: Node
    right: Node

    def spelt(self) -> str:
        return _called("dot", _listed(self.children))


@dataclass(frozen=True, eq=False)
class Transpose(Extension):
    operand: Node

    def spelt(self) -> str:
        return _called("transpose", text(self.operand))


@dataclass(frozen=True, eq=False)
class Trace(Extension):
    operand: Node

    def spelt(self) -> str:
        return _called("trace", text(self.operand))


@dataclass(frozen=True, eq=False)
class Gradient(Extension):
    function: Node
    point: Node

    def spelt(self) -> str:
        return _called("grad", _listed(self.children))


# Probability. A `condition` lists random terms or events, and a `law` is what stands under the sign.


@dataclass(frozen=True, eq=False)
class Expectation(Extension):
    operand: Node
    condition: Nodes = ()
    law: Nodes = ()

    def spelt(self) -> str:
        return _called("E", text(self.operand), self.condition, self.law)


@dataclass(frozen=True, eq=False)
class Covariance(Extension):
    """A variance is the covariance of a term with itself."""

    left: Node
    right: Node
    condition: Nodes = ()
    law: Nodes = ()

    def spelt(self) -> str:
        name, operands = ("Var", [self.left]) if self.left is self.right else ("Cov", [self.left, self.right])
        return _called(name, _listed(operands), self.condition, self.law)


@dataclass(frozen=True, eq=False)
class Probability(Extension):
    event: Node
    condition: Nodes = ()
    law: Nodes = ()

    def spelt(self) -> str:
        return _called("Pr", text(self.event), self.condition, self.law)


@dataclass(frozen=True, eq=False)
class Indicator(Extension):
    event: Node

    def spelt(self) -> str:
        return _called("indicator", text(self.event))


@dataclass(frozen=True, eq=False)
class Entropy(Extension):
    """The joint entropy of discrete random terms."""

    operands: Nodes
    condition: Nodes = ()

    def spelt(self) -> str:
        return _called("H", _listed(self.operands), self.condition)


@dataclass(frozen=True, eq=False)
class Information(Extension):
    left: Nodes
    right: Nodes
    condition: Nodes = ()

    def spelt(self) -> str:
        return _called("I", f"{_listed(self.left)}; {_listed(self.right)}", self.condition)


@dataclass(frozen=True, eq=False)
class Measure(Extension):
    """An entry of `MEASURES`, at distributions: KL(p, q), or H(f[w])."""

    name: str
    args: Nodes

    def spelt(self) -> str:
        return _called(self.name, _listed(self.args))


MEASURES = {
    "H": (1, r"H(#1)"),
    "KL": (2, r"\mathrm{KL}(#1 \,\|\, #2)"),
    "TV": (2, r"\mathrm{TV}(#1, #2)"),
    "chi2": (2, r"\chi^{2}(#1 \,\|\, #2)"),
    "hellinger": (2, r"\mathrm{Hel}(#1, #2)"),
    "renyi": (3, r"D_{#1}(#2 \,\|\, #3)"),
    "JS": (2, r"\mathrm{JS}(#1 \,\|\, #2)"),
    "skewJS": (3, r"\mathrm{JS}_{#1}(#2 \,\|\, #3)"),
    "I": (2, r"I(#1, #2)"),
}
"""The number of arguments of each, and its LaTeX."""


# Analysis. A series is a `Big` whose upper limit is infinity.


@dataclass(frozen=True, eq=False)
class Integral(Extension, Binder):
    body: Node
    index: str
    low: Node
    high: Node

    def spelt(self) -> str:
        return f"Integral({text(self.body)}, ({quoted(self.index)}, {_listed(self.children[1:])}))"


@dataclass(frozen=True, eq=False)
class Extremum(Extension, Binder):
    """`sup` and `inf` run over an open interval, and the other two over the integers of a range."""

    kind: Literal["sup", "inf", "Maximum", "Minimum"]
    body: Node
    index: str
    low: Node
    high: Node

    def spelt(self) -> str:
        return f"{self.kind}({text(self.body)}, ({quoted(self.index)}, {_listed(self.children[1:])}))"


@dataclass(frozen=True, eq=False)
class Limit(Extension, Binder):
    body: Node
    index: str
    at: Node

    def spelt(self) -> str:
        return f"Limit({text(self.body)}, {quoted(self.index)}, {text(self.at)})"


@dataclass(frozen=True, eq=False)
class Derivative(Extension, Binder):
    """The derivative of `body` in `index`, where that equals `at`. Usually `at` has the same name."""

    body: Node
    index: str
    at: Node

    def spelt(self) -> str:
        where = "" if self.at is Var(self.index) else f", {text(self.at)}"
        return f"Derivative({text(self.body)}, {quoted(self.index)}{where})"


@dataclass(frozen=True, eq=False)
class Order(Extension):
    """O(g) and its kin. Two that look alike need not be equal."""

    kind: str
    operand: Node

    def spelt(self) -> str:
        return _called(self.kind, text(self.operand))


@dataclass(frozen=True, eq=False)
class Over(Extension, Binder):
    """A sum, product, supremum or the like over a set. `within` is empty where the text names none."""

    kind: str
    body: Node
    index: str
    within: Nodes = ()

    def spelt(self) -> str:
        return f"{self.kind}({text(self.body)}, {' in '.join([quoted(self.index), *map(text, self.within)])})"


@dataclass(frozen=True, eq=False)
class Restricted(Extension):
    """The body of a binder that counts only where a condition holds, as in a sum over j != i."""

    body: Node
    condition: Node

    def spelt(self) -> str:
        return f"({text(self.body)} if {text(self.condition)})"


@dataclass(frozen=True, eq=False)
class Piecewise(Extension):
    """The value of the first case whose condition holds. A last value with no condition serves otherwise."""

    values: Nodes
    conditions: Nodes

    def spelt(self) -> str:
        cases = [f"{text(v)} if {text(c)}" for v, c in zip(self.values, self.conditions, strict=False)]
        return _called("cases", ", ".join([*cases, *map(text, self.values[len(cases) :])]))


# Formulas


@dataclass(frozen=True, eq=False)
class Not(Extension, Formula):
    operand: Node

    def spelt(self) -> str:
        inner = text(self.operand)
        return f"not {inner}" if isinstance(self.operand, Occurs) else f"not ({inner})"


@dataclass(frozen=True, eq=False)
class Occurs(Extension, Formula):
    """An event, or any notation that is true or false, as a formula."""

    event: Node

    def spelt(self) -> str:
        return text(self.event)


@dataclass(frozen=True, eq=False)
class Member(Extension, Formula):
    element: Node
    collection: Node

    def spelt(self) -> str:
        return f"{text(self.element)} in {text(self.collection)}"


@dataclass(frozen=True, eq=False)
class Tends(Extension, Formula):
    variable: Node
    limit: Node

    def spelt(self) -> str:
        return f"{text(self.variable)} -> {text(self.limit)}"


@dataclass(frozen=True, eq=False)
class Property(Extension, Formula):
    """An entry of `PROPERTIES`, such as convex(f) or independent(X, Y)."""

    name: str
    args: Nodes

    def spelt(self) -> str:
        return _called(self.name, _listed(self.args))


PROPERTIES: dict[str, int | None] = {
    "convex": 1, "concave": 1, "increasing": 1, "lipschitz": 2, "smooth": 2, "strongly_convex": 2,
    "minimizes": 2, "independent": None, "markov": None,
}  # fmt: skip
"""The number of arguments of each, if it is fixed."""


def unapplied(node: Node) -> frozenset[str]:
    """Its free names, less those of the functions that it applies."""
    applied = (part.function for part in node.walk() if isinstance(part, Apply | Gradient))
    return node.free.difference(*(function.free for function in applied))
