"""An integral or a series of tail probabilities is a mean. Trusted.

By Tonelli's theorem the integral of g(t)*Pr(X > t) is the mean of the integral of g over the t below X, where
g has one sign. So it is for a series.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofs_checks.documents.judging.cancelling import lesser_first
from symbolic.sorts.instantiation import difference
from symbolic.sorts.terms import INFINITY, Expectation, Integral, Nodes, Probability
from symbolic.syntax.tree import ONE, ZERO, Big, Mul, Node, Pow, Rel, Var, call, is_sum, product_of, rel


def of_tails(term: Node, is_fixed: Callable[[Node], bool]) -> Iterator[tuple[Node, Nodes]]:
    """The equation with its conditions. Beside the probability there may be constants and a power of t."""
    if not (isinstance(term, Integral | Big) and term.high is INFINITY) or INFINITY in term.low.walk():
        return
    level, factors = Var(term.index), term.body.factors if isinstance(term.body, Mul) else (term.body,)
    moving = [factor for factor in factors if term.index in factor.free]
    tail = next((factor for factor in moving if isinstance(factor, Probability)), None)
    if tail is None or not isinstance(tail.event, Rel) or tail.event.op in ("=", "!="):
        return
    moving.remove(tail)
    (lesser, value), marks = lesser_first(tail.event), tail.children[1:]
    if lesser is not level or any(term.index in part.free for part in (value, *marks)):
        return
    size, conditions = value if term.low is ZERO else value - term.low, tuple[Node, ...]()
    scale, inside = [factor for factor in factors if term.index not in factor.free], [term.low]
    if is_sum(term) and not moving:
        mean = call("max", call("floor", size) + 1 if "=" in tail.event.op else call("ceiling", size), ZERO)
    elif isinstance(term, Integral) and not moving:
        mean = call("max", size, ZERO)
    elif isinstance(term, Integral) and term.low is ZERO and (degree := _degree(moving, level)):
        mean, conditions = call("max", size, ZERO) ** degree / degree, (rel(degree, ">", 0),)
        inside.append(degree)
    else:
        return
    # What goes under the mean must not vary with what it averages.
    marked = {name for mark in marks for name in mark.free}
    if all(is_fixed(part) and marked.isdisjoint(part.free) for part in (*inside, *scale)):
        yield rel(term, "=", product_of([*scale, Expectation(mean, tail.condition, tail.law)])), conditions


def _degree(factors: list[Node], level: Var) -> Node | None:
    """p, if they come to t^(p - 1)."""
    match factors:
        case [Var()]:
            return difference(ONE, -ONE)
        case [Pow(base, exponent)] if base is level and level.name not in exponent.free:
            return difference(exponent, -ONE)
    return None
