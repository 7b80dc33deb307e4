"""A maximum or a minimum over a range as a scalar term, for the refuter.

It is the sum of each member times the indicator that this is the first at which the extreme is reached.
"""

from __future__ import annotations

from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Big, Node, Var, call
from symbolic.theories.lowering import Lowering, Position


def extreme_in_closed_form(lowering: Lowering, member: Node, at: Position, *, greatest: bool) -> Node:
    """Over the innermost range of `at`. It has no value if that is empty."""
    span = at.spans[-1]
    assert span.high
    own, other = Var(span.index), lowering.inside(at, "j", span.high, span.low)[1]
    lead = (member - substitute(member, {span.index: other})) * (1 if greatest else -1)
    beats_earlier = Big("Product", call("step", lead), other.name, span.low, own - 1)
    matches_later = Big("Product", 1 - call("step", -lead), other.name, own + 1, span.high)
    chosen = Big("Sum", member * beats_earlier * matches_later, span.index, span.low, span.high)
    return chosen + 0 * call("sqrt", span.high - span.low)
