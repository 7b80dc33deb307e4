"""What the properties of a function say of its values and gradients at one point, and at two.

With the gap D(x, y) = f(x) - f(y) - dot(grad(f, y), x - y), convex(f) gives D(x, y) >= 0, and smooth(f, L)
gives D(x, y) <= L/2*norm(x - y)^2.

The gradient stands for a subgradient where a convex or concave function has none, and for 0 at a minimizer.
No law divides, so each also holds where L = 0 or L = mu.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.sorts.terms import TWO, Apply, Gradient, Inner, Norm, Property
from symbolic.syntax.tree import ZERO, And, Node, Or, rel

CLASSES = ("convex", "concave", "strongly_convex", "smooth", "lipschitz", "increasing", "minimizes")


def function_of(stated: Property) -> Node:
    return stated.args[stated.name == "minimizes"]


class FunctionClass:
    """The functions that have some properties."""

    def __init__(
        self, f: Node, properties: Sequence[Property], is_vector: bool, is_differentiated: bool
    ) -> None:
        def constants(name: str) -> list[Node]:
            return [p.args[name != "minimizes"] for p in properties if p.name == name]

        self.f, self.is_vector, self.names = f, is_vector, {p.name for p in properties}
        self.smoothness, self.slopes, self.minimizers = map(constants, ("smooth", "lipschitz", "minimizes"))
        self.floors = [ZERO] * ("convex" in self.names) + constants("strongly_convex")
        """Each m for which f - m/2*norm(x)^2 is convex."""
        self.ceilings = [ZERO] * ("concave" in self.names) + self.smoothness
        """Each M for which f - M/2*norm(x)^2 is concave."""
        self.floors = self.floors or [-bound for bound in self.smoothness]
        self.is_differentiated = is_differentiated
        self.has_gradient = is_differentiated or bool(self.floors or self.ceilings)

    def square(self, u: Node) -> Node:
        return (Norm(u, TWO) if self.is_vector else u) ** 2

    def value(self, x: Node) -> Node:
        return Apply(self.f, (x,))

    def gap(self, x: Node, y: Node) -> Node:
        slope = Gradient(self.f, y)
        return self.value(x) - self.value(y) - (Inner(slope, x - y) if self.is_vector else slope * (x - y))

    def at(self, x: Node) -> Iterator[Node]:
        slope = Gradient(self.f, x)
        yield from (rel(bound, ">=", 0) for bound in (*self.smoothness, *self.slopes))
        yield from (rel(m, "<=", M) for M in self.ceilings for m in self.floors)
        if self.has_gradient:
            yield from (rel(self.square(slope), "<=", bound**2) for bound in self.slopes)
            yield from [rel(slope, ">=", 0)] * ("increasing" in self.names and not self.is_vector)
            yield from [rel(slope, "=", 0)] * (x in self.minimizers)

    def between(self, x: Node, y: Node) -> Iterator[Node]:
        yield from self.directed(x, y)
        yield from self.directed(y, x)
        slopes = Gradient(self.f, x), Gradient(self.f, y)
        for bound in self.smoothness:
            yield rel(self.square(slopes[0] - slopes[1]), "<=", bound**2 * self.square(x - y))
        for bound in self.slopes:
            yield rel((self.value(x) - self.value(y)) ** 2, "<=", bound**2 * self.square(x - y))
        if not self.smoothness and (self.is_differentiated or not self.names - {"minimizes"}):
            same = [
                rel(self.value(x), "=", self.value(y)),
                *[rel(slopes[0], "=", slopes[1])] * self.is_differentiated,
            ]
            yield Or((rel(x, "!=", y), And(tuple(same))))

    def directed(self, x: Node, y: Node) -> Iterator[Node]:
        gap, distance = self.gap(x, y), self.square(x - y)
        change = Gradient(self.f, x) - Gradient(self.f, y)
        for m in self.floors:
            rest = gap if m is ZERO else gap - m / 2 * distance
            yield rel(rest, ">=", 0)
            # f - m/2*norm(x)^2 is convex with an (M - m)-Lipschitz gradient, which is therefore cocoercive.
            for M in self.ceilings:
                own, width = (change, M) if m is ZERO else (change - m * (x - y), M - m)
                yield rel(2 * width * rest, ">=", self.square(own))
        for M in self.ceilings:
            yield rel(gap, "<=", ZERO if M is ZERO else M / 2 * distance)
        if "increasing" in self.names and not self.is_vector:
            yield Or((rel(x, ">", y), rel(self.value(x), "<=", self.value(y))))
        if y in self.minimizers:
            yield rel(self.value(x), ">=", self.value(y))
            # A step of length 1/L from x descends by this much, and cannot pass the minimum.
            for bound in self.smoothness:
                yield rel(2 * bound * (self.value(x) - self.value(y)), ">=", self.square(Gradient(self.f, x)))
