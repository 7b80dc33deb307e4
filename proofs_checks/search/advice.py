"""Propose how to evaluate an integral, a series or a supremum. `judge.laws.values` has the rules.

For `Integral(min(1, n*exp(-x)), (x, 0, oo))` the first proposal is to cut the range at log(n).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.limits import limit, plain
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import is_call, linear_in, numerator, summands
from proofs_checks.search.primitives import (
    antiderivative,
    antidifference,
    by_sympy,
    integrated,
    isolated,
    solved,
    summed,
)
from symbolic.numeric.samples import Samples
from symbolic.sorts.terms import INFINITY, Extremum, Integral
from symbolic.syntax.domain import fill
from symbolic.syntax.parser import parse
from symbolic.syntax.substitution import replace, substitute
from symbolic.syntax.tree import ONE, ZERO, Big, Call, Node, Var, call, lift, literal, mentions_family, rel
from symbolic.theories.analysis import ENDS
from symbolic.theories.standard import BRANCHES, INTEGRALS, SERIES

Proposal = tuple[str, Sequence[Node]]
"""The name of a rule, and its terms."""
_FAR = 20
"""Where the part that is summed or integrated in numbers ends, and a tail begins."""


def _root(form: Form, degree: int) -> Node:
    """The square root of a square is taken factor by factor."""
    if degree == 1:
        return form.node
    if any(power % 2 for _, power in form.factors):
        return call("sqrt", form.node)
    halved = Form(Fraction(1), tuple((factor, power // 2) for factor, power in form.factors))
    return plain(call("sqrt", abs(form.coefficient)) * halved.node).node


@dataclass
class Adviser:
    term: Integral | Big | Extremum
    knows: Callable[..., bool]
    """Whether a formula holds throughout the range. A second argument asks for a thorough search."""
    targets: Sequence[Node]
    """What the goal compares the term with."""

    def __post_init__(self) -> None:
        self.f, self.x, self.low, self.high = self.term.body, Var(self.term.index), *self.term.children[1:]

    def at(self, node: Node, point: Node) -> Node:
        return substitute(node, {self.x.name: point})

    def sympy(self, work: Callable[..., Any], node: Node) -> tuple[Node, ...]:
        names = sorted({part.name for part in node.walk() if isinstance(part, Var)} & node.free)
        positive = frozenset(name for name in names if self.knows(rel(Var(name), ">", 0)))
        return by_sympy(work, node, self.x, positive)

    def proposals(self) -> Iterator[Proposal]:
        if isinstance(self.term, Extremum):
            stages = [self.peaks]
        else:
            stages = [
                self.pieces,
                self.direct,
                self.standard,
                self.closed_forms,
                self.estimates,
                self.numeric,
            ]
        for stage in stages:
            with suppress(Rejected):
                yield from stage()

    def roots(self, node: Node) -> Iterator[Node]:
        for factor, _ in numerator(normal(node)).factors:
            if self.x.name in factor.node.free and not (factor.is_atom and is_call(factor.node, "exp")):
                found = isolated(factor.node, self.x)
                yield from found or self.sympy(solved, factor.node)

    def pieces(self) -> Iterator[Proposal]:
        """Remove an absolute value, a minimum or the like, or cut the range where it changes."""
        for part in self.f.walk():
            if isinstance(part, Call) and part.name in BRANCHES and self.x.name in part.free:
                u, v = (*part.args, ZERO)[:2]
                for which, (condition, _) in BRANCHES[part.name].items():
                    if self.knows(fill(condition, *part.args), True):
                        yield which, [part]
                        return
                for root in self.roots(u - v):
                    if self.low in ENDS or self.knows(rel(self.low, "<=", root), True):
                        yield "cut", [call("ceiling", root) if isinstance(self.term, Big) else root]
                return

    def direct(self) -> Iterator[Proposal]:
        if primitive := (antidifference if isinstance(self.term, Big) else antiderivative)(self.f, self.x):
            yield "between", [primitive, primitive]
        if isinstance(self.term, Big):  # terms that are written so as to telescope
            for part in getattr(self.f, "terms", ()):
                if not normal(part - self.at(part, self.x + 1) - self.f).coefficient:
                    yield "between", [-part, -part]

    def standard(self) -> Iterator[Proposal]:
        if self.high is not INFINITY or literal(self.low) is None:
            return
        if isinstance(self.term, Integral):
            growth = summands(normal(derivative(self.f, self.x.name) / self.f * self.x))
            power = sum((part.node for part in growth if self.x.name not in part.node.free), start=ONE)
            rate = normal((power - 1) / self.x - derivative(self.f, self.x.name) / self.f).node
            if self.x.name not in rate.free:
                yield (
                    next(iter(INTEGRALS)),
                    [self.at(self.f, ONE) * call("exp", rate), normal(power).node, rate],
                )
            return
        for name, (written, *_) in SERIES.items():
            with suppress(Rejected):
                yield from self.multiple(name, parse(written))

    def multiple(self, name: str, body: Node) -> Iterator[Proposal]:
        """Find u from the ratio of two terms, and then the factor. Both are checked at two more terms."""

        def quotient(k: int, u: Node) -> Form:
            return plain(self.at(self.f, lift(k)) / substitute(body, {"x": lift(k), "u": u}))

        ratio = quotient(2, ONE) * quotient(1, ONE) ** -1
        degree = dict(plain(substitute(body, {"x": lift(2)}) / substitute(body, {"x": ONE})).factors)
        u = _root(ratio, *degree.values()) if degree else ZERO
        names = sorted(self.f.free - {self.x.name})
        point = Samples({name: np.array([0.3 + 0.1 * k]) for k, name in enumerate(names)}, 1)
        if not mentions_family(self.f) and not any(
            point.sign((quotient(k, u) * quotient(1, u) ** -1).node - 1) for k in (3, 4)
        ):
            yield name, [quotient(1, u).node, u, ZERO]

    def closed_forms(self) -> Iterator[Proposal]:
        for primitive in self.sympy(summed if isinstance(self.term, Big) else integrated, self.f):
            yield "between", [primitive, primitive]
            logs = {p: call("log", call("abs", *p.children)) for p in primitive.walk() if is_call(p, "log")}
            if logs:
                yield "between", [replace(primitive, logs)] * 2

    def estimates(self) -> Iterator[Proposal]:
        """Comparisons: with the goal's bound, with an integral, or with 1 in place of sin and cos."""
        for target in self.targets:
            for end, sign in ((self.low, -1), (self.high, 1)):
                for name in sorted(end.free & target.free) if end not in ENDS else ():
                    if line := linear_in(normal(end), Var(name)):
                        shift = int(isinstance(self.term, Big) and sign > 0)
                        bound = sign * substitute(
                            target, {name: (self.x - shift - line[1].node) / line[0].node}
                        )
                        for below, above in ((ZERO, bound), (-bound, bound), (bound, 8 * bound)):
                            yield "between", [below, above]
        if isinstance(self.term, Big) and self.term.free:
            yield from (("decreasing", [start]) for start in (normal(self.low - 1).node, self.low))
        calm = replace(self.f, {part: ONE for part in self.f.walk() if is_call(part, "sin", "cos")})
        find = antidifference if isinstance(self.term, Big) else antiderivative
        if calm is not self.f and self.term.free and (primitive := find(calm, self.x)):
            yield from (("between", [below, primitive]) for below in (ZERO, -primitive))

    def numeric(self) -> Iterator[Proposal]:
        """For a term without parameters: most of it in ball arithmetic, and bounds on the tails."""
        if self.term.free:
            return
        side = 1 if self.high is INFINITY else -1
        start = (self.low, self.high)[side < 0]
        if self.low not in ENDS and self.high not in ENDS:
            yield "balls", []
        elif start in ENDS or not self.knows(rel(side * start, ">=", _FAR)):
            yield "cut", [lift(side * _FAR * (5 if isinstance(self.term, Big) else 1))]
        else:
            if isinstance(self.term, Big):
                yield "decreasing", [self.low]
            yield from self.tails(side * self.x, float(Samples({}, 1).values(side * start)[0]), side)

    def tails(self, u: Node, start: float, side: int) -> Iterator[Proposal]:
        points = Samples({self.x.name: side * start * np.geomspace(1, 30, 40)}, 40)
        for decay in (call("exp", -u / 2), u**-3, u**-2, 1 / u, 1 / call("sqrt", u)):
            rate = (
                self.at(decay, self.x + 1) - decay
                if isinstance(self.term, Big)
                else derivative(decay, self.x.name)
            )
            ratios = np.nan_to_num(np.abs(points.values(self.f / rate)))
            if ratios[20:].max() <= 1.1 * ratios[:20].max() < 1e9:
                bound = lift(Fraction(f"{max(2 * ratios.max(), 1e-9):.1g}")) * side * decay
                yield "between", [bound, -bound]

    def peaks(self) -> Iterator[Proposal]:
        """The value at each end and each critical point, and then the goal's bound."""
        places: list[Proposal] = []
        for method, end, side in (("low", self.low, 1), ("high", self.high, -1)):
            with suppress(Rejected):
                far = -side * self.x if end in ENDS else end + side / self.x
                most = limit(self.at(self.f, far), self.x.name, self.knows)
                places.append((method, []))
                yield method, [most]
        with suppress(Rejected):
            for root in self.roots(derivative(self.f, self.x.name)):
                places.insert(0, ("at", [root]))
                yield "concave", [root]
                yield "at", [self.at(self.f, root), root]
                for end, nearest in ((self.low, "max"), (self.high, "min")):
                    if end not in ENDS and not self.knows(rel(call(nearest, root, end), "=", root)):
                        yield "at", [self.at(self.f, point := call(nearest, root, end)), point]
        for part in self.f.walk():
            if is_call(part, "abs", "min", "max") and self.x.name in part.free:
                u, v = (*part.children, ZERO)[:2]
                yield from (("at", [self.at(self.f, root), root]) for root in self.roots(u - v))
        inside = {(True, True): ZERO, (True, False): self.high - 1, (False, True): self.low + 1}
        places.append(("at", [inside.get((self.low in ENDS, self.high in ENDS), (self.low + self.high) / 2)]))
        for target in self.targets:
            yield from ((method, [sign * target, *point]) for sign in (1, -1) for method, point in places)
