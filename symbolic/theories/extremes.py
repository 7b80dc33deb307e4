"""Maxima and minima over an index.

A maximum is its body at an unknown index, at which no member is greater. The refuter cannot choose that
index, so it gets a closed form: the sum of each member times the indicator that this is the first at which
the extreme is reached.
"""

from __future__ import annotations

from itertools import permutations

from symbolic.sorts.terms import INFINITY, Extremum
from symbolic.syntax.substitution import body_at, substitute
from symbolic.syntax.tree import ZERO, And, Big, Call, Div, ForAll, Node, Or, Pow, Var, call, rel
from symbolic.theories.analysis import is_analytic
from symbolic.theories.lowering import Lowering, Position, Theory


class Maxima(Theory):
    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.extremes: dict[Node, ForAll] = {}
        """For each extreme outside all sums and quantifiers: the index that attains it, with its law."""

    def part(self, node: Node, at: Position) -> Node | None:
        if not isinstance(node, Extremum) or is_analytic(node) or at.entry or INFINITY in node.walk():
            return None
        lowering = self.lowering
        if self.sorts.lenient and node.index not in node.body.free:  # it may depend on the index unseen
            return None
        if self.sorts.of(node.body) != "number" or not all(
            self.sorts.is_integer(end, at.indices) or not self.sorts.lenient for end in (node.low, node.high)
        ):
            return None
        low, high = lowering.lower(node.low, at), lowering.lower(node.high, at)
        inner, index = lowering.inside(at, node.index, high, low)
        member = lowering.lower(body_at(node, index), inner)
        if lowering.refuting:
            return extreme_in_closed_form(lowering, member, inner, greatest=node.kind == "Maximum")
        lowering.gaps[node] = None
        around = [Var(span.index) for span in at.spans if span.index in member.free | low.free | high.free]
        key = (node.kind, substitute(member, {index.name: Var("#")}), low, high, at.spans if around else ())
        best = lowering.variable(key, f"{node.index}_{node.kind[:3].lower()}", *around, integer=True)
        value = substitute(member, {index.name: best})
        # A proof must show that the laws have values, so that the limits are integers and are in order.
        room = Big("Sum", ZERO, index.name, low, high) + call("sqrt", high - low)
        in_range = (rel(low, "<=", best), rel(best, "<=", high))
        lowering.law(And((rel(room, "=", room), *in_range)), at)
        if any(isinstance(part, Div | Pow | Call) for part in member.walk()) and all(
            self.sorts.is_integer(end, at.indices) for end in (node.low, node.high)
        ):
            # This holds of an empty range too, so it may serve to show that `value` has a value.
            lowering.law(Or((rel(high, "<", low), And(in_range))), at)
        extreme = rel(member, "<=" if node.kind == "Maximum" else ">=", value)
        if index.name in member.free:
            lowering.law(extreme, inner)
            if not around:
                self.extremes[best] = ForAll(extreme, index.name, low, high)
        return value

    def finish(self) -> None:
        """Each law, at the indices where the other extremes over its range are attained."""
        for (_, law), (best, other) in permutations(self.extremes.items(), 2):
            if (law.low, law.high) == (other.low, other.high):
                self.lowering.law(body_at(law, best))


def extreme_in_closed_form(lowering: Lowering, member: Node, at: Position, *, greatest: bool) -> Node:
    """The extreme over the innermost range of `at`. It has no value if that range is empty."""
    span = at.spans[-1]
    assert span.high
    own, other = Var(span.index), lowering.inside(at, "j", span.high, span.low)[1]
    lead = (member - substitute(member, {span.index: other})) * (1 if greatest else -1)
    beats_earlier = Big("Product", call("step", lead), other.name, span.low, own - 1)
    matches_later = Big("Product", 1 - call("step", -lead), other.name, own + 1, span.high)
    chosen = Big("Sum", member * beats_earlier * matches_later, span.index, span.low, span.high)
    return chosen + 0 * call("sqrt", span.high - span.low)
