"""Functions by their values and gradients at the points that occur.

Given convex(f), the terms f(x) and f(y) become two variables, and the gradients two vectors, with the law
f(y) >= f(x) + dot(grad(f, x), y - x) and its mirror image.

Each law in `interpolation` holds of every function with the properties, so a proof carries back. Equal terms
are one variable, and a law makes the values at equal points equal. A point under a sum or a quantifier gives
a family, and its laws hold throughout the range. For a counterexample, `splines` supplies an actual function.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

from symbolic.sorts.canonical import canonical
from symbolic.sorts.matching import match
from symbolic.sorts.setting import Premise
from symbolic.sorts.terms import Apply, Gradient, Property, Symbol, symbol_of
from symbolic.syntax.domain import conditions
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at, fresh, substitute
from symbolic.syntax.tree import ZERO, Call, ForAll, Indexed, Node, Or, Rel, Var, conjuncts, literal, rel
from symbolic.theories.interpolation import CLASSES, FunctionClass, function_of
from symbolic.theories.lowering import NO_GIVEN, Lowering, Position, Span, Theory
from symbolic.theories.splines import Splines

_MOST_PAIRS = 36


@dataclass(frozen=True)
class _Evaluation:
    """A function at a point, somewhere in the claim."""

    function: Node
    point: Node
    at: Position

    def renamed(self, names: dict[str, Node]) -> _Evaluation:
        def span(old: Span) -> Span:
            index = text(names.get(old.index, Var(old.index))) if old.index in names else old.index
            low, high = substitute(old.low, names), old.high and substitute(old.high, names)
            return replace(old, index=index, low=low, high=high)

        outcome = tuple(substitute(part, names) for part in self.at.outcome)
        at = replace(self.at, spans=tuple(map(span, self.at.spans)), outcome=outcome)
        return _Evaluation(substitute(self.function, names), substitute(self.point, names), at)


@dataclass(frozen=True)
class _Stated:
    """A property that a premise states, at all values of the indices of `at`."""

    property: Property
    at: Position
    premises: tuple[Premise, ...]


class Functions(Theory):
    def __init__(self, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.stated: list[_Stated] = []
        self.evaluations: dict[_Evaluation, None] = {}
        self.terms: dict[tuple[Node, Position], Node] = {}
        """Each value and gradient that the claim mentions, with its variable."""
        self.splines, self.is_finished = Splines(lowering), False

    # Reading the claim

    def whole(self, formula: Node, at: Position) -> Node | None:
        """A property is kept for `finish`. Only a premise may state one."""
        if not isinstance(formula, Property | ForAll):
            return None
        premises = tuple(
            premise
            for premise, stated in zip(self.lowering.premises, self.lowering.claim[1:], strict=False)
            if formula in conjuncts(stated)
        )
        inner: Node = formula
        while isinstance(inner, ForAll):
            inner = inner.body
        if not premises or not all(map(self.is_property, conjuncts(inner))):
            return None
        inner = formula
        while isinstance(inner, ForAll):
            low, high = (limit and self.lowering.lower(limit, at) for limit in (inner.low, inner.high))
            at, index = self.lowering.inside(at, inner.index, high, low)  # type: ignore[arg-type]
            inner = body_at(inner, index)
        self.stated += [_Stated(p, at, premises) for p in conjuncts(inner) if isinstance(p, Property)]
        return NO_GIVEN

    def is_property(self, formula: Node) -> bool:
        if not isinstance(formula, Property) or formula.name not in CLASSES:
            return False
        function, role = function_of(formula), self.sorts.role(function_of(formula))
        others = [self.sorts.of(arg) for arg in formula.args if arg is not function and arg is not ZERO]
        wanted = role.takes if formula.name == "minimizes" else "number"
        if not isinstance(function, Var | Indexed) or not (role.takes or self.sorts.lenient):
            cause = f"declare {text(function)} as function(vector) or function(real)"
        elif formula.name == "increasing" and role.takes == "vector":
            cause = "only a function(real) can be increasing"
        elif wanted and set(others) - {wanted}:
            cause = f"this needs a {wanted}, not a {others[0]}"
        elif role.sort != "number" or any(map(self.sorts.is_random, formula.args)):
            cause = "its arguments must not be random"
        else:
            return True
        if not self.sorts.lenient:
            raise ReadError(f"in {text(formula)}: {cause}")
        return False

    def part(self, node: Node, at: Position) -> Node | None:
        match node:
            case Apply(function, (point,)) | Gradient(function, point) if self.takes(function, point):
                if len(at.entry) != (self.sorts.of(node) == "vector"):
                    return None
                variable = self.lowering.unknown(node, at)
                if not self.is_finished:
                    self.terms[node, at] = variable
                    self.meet(function, point, at.at())
                return variable
        return None

    def takes(self, function: Node, point: Node) -> bool:
        """In a paper, a function with no stated property is left unknown."""
        role, sort = self.sorts.role(function), self.sorts.of(point)
        if not isinstance(function, Var | Indexed) or not self.sorts.lenient:
            return role.takes is not None
        fits = sort in ("number", "vector") and (role.takes in (None, sort) or point is ZERO)
        return fits and symbol_of(function) in self.described

    @cached_property
    def described(self) -> set[Symbol]:
        """The functions of which some premise states a property, wherever that stands among them."""
        parts = (part for premise in self.lowering.claim[1:] for part in premise.walk())
        names = (function_of(p) for p in parts if isinstance(p, Property) and self.is_property(p))
        return {symbol_of(name) for name in names if isinstance(name, Var | Indexed)}

    def meet(self, function: Node, point: Node, at: Position) -> None:
        """Remember the point, and require that it has a value."""
        lowering = self.lowering
        is_random = self.sorts.is_random(Apply(function, (point,)), at.indices)
        at = at if is_random else replace(at, outcome=())
        needed = function.free.union(point.free, *(part.free for part in at.outcome))
        for span in reversed(at.spans):
            if span.index in needed:
                needed |= span.low.free | (span.high or ZERO).free
        at = replace(at, spans=tuple(span for span in at.spans if span.index in needed))
        itself = lowering.lower(rel(point, "=", point), at)
        if not self.is_total(at.throughout(itself)):
            lowering.law(itself, at)
        for index in () if self.sorts.lenient else function.children:
            if not self.sorts.is_integer(index, at.indices):
                raise ReadError(f"in {text(function)}: the index must be an integer")
            lowering.require_value(index, at)
        self.evaluations[_Evaluation(function, point, at)] = None

    # The laws

    def finish(self) -> None:
        for stated in self.stated:
            if stated.property.name == "minimizes":
                self.meet(function_of(stated.property), stated.property.args[0], stated.at)
        if self.lowering.refuting:
            self.make_concrete()
            return
        self.meet_successors()
        self.is_finished = True
        distinct = {replace(e, point=canonical(e.point, self.sorts)): e for e in reversed(self.evaluations)}
        evaluations = list(distinct.values())[::-1]
        for evaluation in evaluations:
            self.add_laws(evaluation.function, evaluation.at, evaluation.point)
        pairs = [
            pair
            for pair in combinations(evaluations[::-1], 2)
            if pair[0].function.free & pair[1].function.free
        ]
        for second, first in pairs[:_MOST_PAIRS]:
            for other, at in self.beside(first, second):
                self.add_laws(first.function, at, first.point, other)

    def meet_successors(self) -> None:
        """Beside f(x[t]), a recursion for x[t + 1] needs f(x[t + 1])."""
        mentioned = {part for node in self.lowering.claim for part in node.walk()}
        for known in list(self.evaluations):
            for span in known.at.spans:
                following = substitute(known.point, {span.index: Var(span.index) + 1})
                if isinstance(following, Indexed) and following in mentioned:
                    self.meet(known.function, following, known.at)

    def beside(self, first: _Evaluation, second: _Evaluation) -> Iterator[tuple[Node, Position]]:
        """The second point, and a position that holds both. Indices with the same limits go in step."""
        spans, unpaired = list(first.at.spans), list(first.at.spans)
        names: dict[str, Node] = {}
        for place, old in enumerate(second.at.spans):
            span = second.renamed(names).at.spans[place]
            twin = next((s for s in unpaired if replace(s, index="") == replace(span, index="")), None)
            if twin:
                unpaired.remove(twin)
            else:
                twin = replace(
                    span, index=self.lowering.new_name(fresh("j", first.at.indices | second.at.indices))
                )
                spans.append(twin)
            names[old.index] = Var(twin.index)
        second = second.renamed(names)
        outcomes = {first.at.outcome, second.at.outcome} - {()}
        is_captured = any(s.index in e.point.free - e.at.indices for s in spans for e in (first, second))
        if second.function is first.function and len(outcomes) <= 1 and not is_captured:
            yield second.point, replace(first.at, spans=tuple(spans), outcome=max(outcomes, default=()))

    def properties(self, function: Node, at: Position) -> tuple[list[Property], list[Node], list[Premise]]:
        """A function's properties, the ways in which it may lie outside their ranges, and their premises."""
        found: list[Property] = []
        outside: list[Node] = []
        premises: list[Premise] = []
        for stated in self.stated:
            values = match(function_of(stated.property), function, stated.at.indices)
            if values is None or values.keys() != stated.at.indices:
                continue
            if not all(self.sorts.is_integer(value, at.indices) for value in values.values()):
                continue
            scalars = {name: self.lowering.lower(value, at) for name, value in values.items()}
            for span in stated.at.spans:
                index, low = scalars[span.index], substitute(span.low, scalars)
                high = span.high and substitute(span.high, scalars)
                if not any(Var(s.index) is index and s.low is low and s.high is high for s in at.spans):
                    outside += [rel(index, "<", low), *([rel(index, ">", high)] if high else [])]
            instance = substitute(stated.property, values)
            assert isinstance(instance, Property)
            found.append(instance)
            premises += stated.premises
        return found, list(dict.fromkeys(outside)), list(dict.fromkeys(premises))

    def add_laws(self, function: Node, at: Position, *points: Node) -> None:
        lowering = self.lowering
        properties, outside, premises = self.properties(function, at)
        vectors = [point for point in points if self.sorts.of(point) == "vector"]
        is_vector = bool(vectors) or self.sorts.role(function).takes == "vector"
        if is_vector:  # 0 needs a sort here
            points = tuple(0 * vectors[0] if point is ZERO and vectors else point for point in points)
            if any(self.sorts.of(point) != "vector" for point in points):
                return
        is_differentiated = any(
            isinstance(t, Gradient) and t.function.free & function.free for t, _ in self.terms
        )
        kind = FunctionClass(function, properties, is_vector, is_differentiated)
        if is_differentiated and kind.minimizers and not kind.smoothness:
            lowering.assumed[f"{text(function)} is differentiable where its gradient is taken"] = None
        for law in kind.between(*points) if points[1:] else kind.at(*points):
            scalar = lowering.lower(law, at)
            scalar = Or((*outside, scalar)) if outside else scalar
            for span in reversed(at.spans) if function.children else ():  # the range may be empty
                scalar = ForAll(scalar, span.index, span.low, span.high)
            # A given is taken to have a value, so only a law that always has one may be a given.
            if premises and self.is_total(at.throughout(scalar)):
                lowering.given(scalar, at, *premises)
            else:
                lowering.law(scalar, at)

    def is_total(self, formula: Node) -> bool:
        """Whether it needs no more, for a value, than that sums and products of integers are integers."""
        integers = {name for name, variable in self.lowering.variables.items() if variable.integer}

        def is_evident(condition: Node, whole: frozenset[str]) -> bool:
            match condition:
                case ForAll(body, index):
                    return is_evident(body, whole | {index})
                case Rel("=", Call("floor", (term,)), same) if term is same:
                    return term.free <= whole and self.sorts.is_integer(term, whole)
            return False

        return all(is_evident(condition, frozenset(integers)) for condition in conditions(formula))

    # Counterexamples

    def make_concrete(self) -> None:
        self.is_finished = True
        vectors = {e.function.free for e in self.evaluations if self.sorts.of(e.point) == "vector"}

        def is_vector(function: Node) -> bool:
            return self.sorts.role(function).takes == "vector" or any(function.free & f for f in vectors)

        for stated in self.stated:
            function = function_of(stated.property)
            self.splines.require(stated.property, is_vector(function), stated.at, stated.premises)
        for (term, at), variable in self.terms.items():
            if self.splines.define(term, is_vector(term.children[0]), at, variable):
                self.lowering.gaps.pop(term, None)

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        """Each value and gradient under its own term, with the claim's abbreviations."""
        setting, hidden = self.lowering.setting, self.splines.names
        short = {setting.unfold(d.head): d.head for d in setting.definitions if not d.parameters}

        def folded(node: Node) -> Node:
            return short.get(node) or node.map(folded)

        shown: dict[str, Any] = {}
        for (term, _), variable in self.terms.items():
            assert isinstance(variable, Var | Indexed)
            value = point.get(variable.name)
            for index in variable.children:
                if (place := literal(index)) is None or value is None:
                    break
                value = value[int(place) - isinstance(value, list)]
            if value is not None:
                shown[text(folded(term)).replace("`", "")] = value
                hidden = hidden | {variable.name}
        return {name: value for name, value in point.items() if name not in hidden} | shown
