"""What papers write beyond the other theories: sums over sets, sizes, cases, and terms of known sign.

A set is taken to be finite, with members 1 to its size, so a sum over it is an ordinary sum. A set that a sum
does not name is known by the sum's letter, and x runs over \\mathcal{X}. None of this is exact.
"""

from __future__ import annotations

from typing import Literal

from symbolic.sorts.canonical import canonical
from symbolic.sorts.roles import Role
from symbolic.sorts.terms import (
    Extremum,
    Indicator,
    Measure,
    Nodes,
    Notation,
    Over,
    Piecewise,
    Restricted,
    Sealed,
)
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    ForAll,
    Indexed,
    Node,
    Rel,
    Var,
    lift,
    literal,
    rel,
)
from symbolic.theories.lowering import Position, Theory, Unsupported
from symbolic.theories.templates import family_of

_FEW = 4
_DIVERGENCES = ("KL", "TV", "JS", "chi2")
_EXTREMA: dict[str, Literal["Maximum", "Minimum"]] = {
    "max": "Maximum", "sup": "Maximum", "min": "Minimum", "inf": "Minimum",
}  # fmt: skip


def _collection(node: Over) -> Node:
    if node.index in tuple("uvwxyz") and not node.within:
        return Var(rf"\mathcal{{{node.index.upper()}}}")
    return node.within[0] if node.within else Notation(f"the range of {node.index}".replace("#", ""), ())


class Notations(Theory):
    def part(self, node: Node, at: Position) -> Node | None:
        lowering = self.lowering
        if not lowering.setting.lenient:
            return None
        match node:
            case Over("Sum" | "Product" | "all", _, _, within) if self.is_fixed(within, at):
                return (
                    self.over(node, at) if node.kind != "Product" or self.sorts.of(node) == "number" else None
                )
            case Over("max" | "min" | "sup" | "inf") if self.is_attained(node, at):
                return self.extremum(node, at)
            case Big("Sum", Restricted(body, condition), index, low, high):
                return lowering.lower(Big("Sum", Indicator(condition) * body, index, low, high), at)
            case Big("Sum", body, index, low, high) if not body.is_scalar and (few := self.few(low, high)):
                return lowering.lower(Add(tuple(substitute(body, {index: k}) for k in few)), at)
            case Over("all"):
                raise Unsupported("its set depends on an index")
            case Call("abs", (operand,)) if self.sorts.of(operand) == "set" and not at.entry:
                return self.size(operand, at)
            case Call("abs", (operand,)) if self.sorts.of(operand) == "vector" and not at.entry:
                return self.at_least_zero(node, at)
            case Measure(name) if not at.entry and name in _DIVERGENCES:
                value = self.at_least_zero(node, at)
                if name == "TV":
                    lowering.law(rel(value, "<=", 2), at)  # some authors leave out the factor 1/2
                return value
            case Piecewise((value, otherwise), (condition,)) if self.sorts.of(node) == "number":
                return lowering.lower(Indicator(condition) * (value - otherwise) + otherwise, at)
        return None

    def few(self, low: Node, high: Node) -> list[Node]:
        """The integers of a short range between numerals."""
        first, last = (literal(canonical(limit, self.sorts)) for limit in (low, high))
        if first is None or last is None or first % 1 or last % 1 or last - first >= _FEW:
            return []
        return [lift(k) for k in range(int(first), int(last) + 1)]

    def is_fixed(self, within: Nodes, at: Position) -> bool:
        return all(
            at.indices.isdisjoint(part.free) and not (at.outcome and self.sorts.is_random(part))
            for part in within
        )

    def at_least_zero(self, node: Node, at: Position) -> Node:
        value = self.lowering.unknown(node, at)
        self.lowering.law(rel(value, ">=", ZERO), at)
        return value

    def size(self, collection: Node, at: Position) -> Node:
        size = self.lowering.unknown(Notation("|#1|", (collection,)), at.at(), integer=True)
        self.lowering.law(rel(size, ">=", ZERO), at)
        return size

    def is_attained(self, node: Over, at: Position) -> bool:
        """Finite subsets approach a supremum, which is enough unless it is nested or a bound is strict."""
        parts = [part for formula in self.lowering.claim for part in formula.walk()]
        extrema = [part for part in parts if isinstance(part, Over) and part.kind in _EXTREMA]
        if not self.is_fixed(node.within, at) or at.outcome or self.sorts.of(node) != "number":
            return False
        if any(isinstance(part, Restricted | Sealed) for part in node.walk()):
            return False
        is_nested = any(inner in outer.body.walk() for inner in extrema for outer in extrema)
        goal = self.lowering.claim[0]
        is_strict = not isinstance(goal, Rel) or goal.op in ("<", ">", "!=")
        return node.kind in ("max", "min") or not (is_nested or is_strict or at.spans)

    def extremum(self, node: Over, at: Position) -> Node:
        lowering, place = self.lowering, Var(self.lowering.new_name("m"))
        count = Notation("|#1|", (_collection(node),))
        self.sorts.roles[count.template, 1] = Role(integer=True)
        lowering.law(rel(self.size(_collection(node), at), ">=", ONE), at)
        if node.kind in ("sup", "inf"):
            lowering.assumed["the suprema and infima are finite"] = None
        return lowering.lower(
            Extremum(_EXTREMA[node.kind], self.at_member(node, place), place.name, ONE, count), at
        )

    def at_member(self, node: Over, place: Var) -> Node:
        """The body, where the member of the set at that place stands for the index, and keeps its sort."""
        lowering = self.lowering
        key = ("member", _collection(node), self.sorts.of(Var(node.index)))
        name = lowering.name_of(key) or lowering.named(key, node.index)
        self.sorts.roles[name, 1] = Role(key[2])
        body = substitute(node.body, {node.index: Indexed(name, (place,))})
        lowering.ranged |= {family_of(part) for part in body.walk() if place.name in part.free} - {None}
        return body

    def over(self, node: Over, at: Position) -> Node:
        lowering = self.lowering
        size = self.size(_collection(node), at if node.within else Position())
        if node.kind != "all":
            lowering.assumed["the sums are finite"] = None
        inner, place = lowering.inside(at, "m", size)
        body = self.at_member(node, place)
        if isinstance(body, Restricted) and node.kind == "Sum":
            body = Indicator(body.condition) * body.body
        if node.kind == "all":
            return ForAll(
                lowering.whole(body, inner) if not at.outcome else lowering.lower(body, inner),
                place.name,
                ONE,
                size,
            )
        return Big(
            "Sum" if node.kind == "Sum" else "Product", lowering.lower(body, inner), place.name, ONE, size
        )
