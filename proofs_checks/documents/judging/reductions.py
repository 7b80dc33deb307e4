"""Reduce a relation between two terms of one shape to a relation between the parts in which they differ.

`g(a + b) + c = g(b + a) + c` follows from `a + b = b + a`, and an inequality between two integrals from one
between their integrands. This is trusted: wherever its terms have values, each rule's goal, shown for all
values of its new letters under its hypotheses, and its conditions imply the relation that it came from.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from proofs_checks.documents.judging.cancelling import (
    Reduction,
    at_the_difference,
    lesser_first,
    over_the_wider_range,
    signed_terms,
    without_common_factors,
    without_common_terms,
)
from proofs_checks.documents.judging.operators import (
    EXTREMA,
    body_of,
    bound_letters,
    frame_of,
    keeps_order,
    kind_of,
    linear_image,
    marks_of,
    range_of,
    runs_upwards,
    with_body,
)
from proofs_checks.documents.judging.randomness import drawn_by
from proofs_checks.documents.judging.spreading import Means, under_one_series
from proofs_checks.documents.known import with_derived
from symbolic.sorts.inference import Sorts, binds_integer
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import (
    INFINITY,
    TWO,
    Expectation,
    Inner,
    Integral,
    Limit,
    Nodes,
    Norm,
    Over,
    Probability,
    Restricted,
    Sealed,
)
from symbolic.syntax.substitution import body_at, fresh, substitute
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Big,
    Binder,
    Call,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Rel,
    Var,
    literal,
    rel,
    sum_of,
)


def _is_a_multiple(side: Node) -> bool:
    """Whether a linear combination, with 1 for each operator, has one term and no minus sign."""
    if isinstance(side, Div):
        return _is_a_multiple(side.numerator)
    return side is ONE or (isinstance(side, Mul) and side.factors[-1] is ONE)


def _unscaled(optimiser: Over) -> tuple[Over, Nodes]:
    """Without a constant factor or divisor of its objective, which must be positive."""
    match optimiser.body:
        case Div(rest, factor) | Mul((factor, rest)) if optimiser.index not in factor.free:
            return Over(optimiser.kind, rest, optimiser.index, optimiser.within), (rel(factor, ">", 0),)
    return optimiser, ()


class _Reducer:
    def __init__(
        self, taken: Collection[str], sorts: Sorts, signed: Collection[str], defined: Setting
    ) -> None:
        self.taken, self.sorts, self.signed = set(taken), sorts, signed
        self.reach, self.unfold = defined.reach, defined.unfold
        self.is_in_a_product = False
        """Its factors need their signs even where a range inside them is empty, so none may be supposed."""

    def under_an_operator(self, goal: Rel) -> Reduction | None:
        """A sum, an integral, a limit and a mean are linear, so each side may combine several."""
        found: list[Node] = []

        def note(node: Node) -> Node | None:
            if not kind_of(node) or (found and frame_of(node) != frame_of(found[0])):
                return None
            found.append(node)
            return ONE

        outside = [linear_image(side, note) for side in goal.children]
        if None in outside or not found or "=" not in goal.op or self.is_in_a_product:
            return None
        first, kind, factors = found[0], kind_of(found[0]), [part for part in outside if part]
        is_linear = kind in ("Sum", "Integral", "Limit", "Expectation")
        conditions = () if goal.op == "=" else keeps_order(first, self.signed)
        is_scaled = kind in EXTREMA and len(found) == len(set(factors)) == 2
        is_scaled = is_scaled and all(map(_is_a_multiple, factors))
        if not (is_linear or is_scaled or found == list(goal.children)) or conditions is None:
            return None
        if not is_linear:
            conditions += tuple(rel(factor, ">=", 0) for factor in factors if factor is not ONE)
        if kind == "Expectation" and any(map(self.sorts.is_random, factors)):
            return None
        around = self.taken.union(*(part.free for part in (*factors, *conditions)))
        marked = around.intersection(name for mark in marks_of(first) for name in mark.free)
        members = (part for node in found for part in body_of(node).walk() if isinstance(part, Indexed))
        if isinstance(first, Sealed) and any(member.name in marked for member in members):
            return None  # it may bind a member such as x_1, which cannot be renamed
        bound = bound_letters(first, [body_of(node) for node in found])
        if any(
            self.reach(body_of(node).free - set(bound)) & set(bound)
            for node in found
            if isinstance(node, Sealed)
        ):
            return None  # a symbol that is defined by a bound letter may move with it
        if isinstance(first, Big) and any((literal(end) or 0) % 1 for end in first.children[1:]):
            return None  # its letter need not run over the integers
        self.taken = around.union(goal.free if isinstance(first, Binder) else ())
        inside = set[str]().union(*(node.free for node in found))
        letters = {old: Var(fresh(old, self.taken | inside - {old})) for old in bound}

        def body(node: Node) -> Node:
            if isinstance(node, Binder):
                return body_at(node, letters[bound[0]])
            return substitute(body_of(node), letters)

        def unrestricted(node: Node) -> Node | None:
            if node not in found:
                return None
            return term.body if isinstance(term := body(node), Restricted) else term

        left, right = (linear_image(side, unrestricted) or side for side in goal.children)
        hypotheses = range_of(first, letters[bound[0]]) if isinstance(first, Binder) else ()
        if isinstance(term := body(first), Restricted):
            hypotheses += (term.condition,)
        if isinstance(first, Integral) and goal.op != "=" and not runs_upwards(first):
            left, right = ((first.high - first.low) * side for side in (left, right))
        inner = Rel(goal.op, left, right)
        self.taken.update(letter.name for letter in letters.values())
        self.is_in_a_product = kind == "Product" and goal.op != "="
        # A letter that counts something elsewhere need not run over the integers here.
        is_counter = kind == "Expectation" or (isinstance(first, Binder) and binds_integer(first))
        whole = {old for old in bound if self.sorts.role(Var(old)).integer and not is_counter}
        return Reduction(
            inner,
            hypotheses,
            (rel(lesser_first(inner)[0], ">=", 0),) if self.is_in_a_product else conditions,
            tuple((new.name, "" if old in whole else old) for old, new in letters.items()),
            isinstance(first, Sealed | Integral | Limit) or kind not in ("Sum", "Product", "Expectation"),
        )

    def between_optimisers(self, goal: Rel) -> Reduction | None:
        """Objectives that differ by a constant have the same minimisers, which maximise their opposites."""
        one, other = goal.children
        if not (goal.op == "=" and isinstance(one, Over) and isinstance(other, Over)):
            return None
        is_plain = Restricted not in (type(one.body), type(other.body)) and one.body is not other.body
        is_alike = one.within == other.within and (bool(one.within) or one.index == other.index)
        if not ({one.kind, other.kind} <= {"argmin", "argmax"} and is_plain and is_alike):
            return None
        members = {part.name for part in goal.walk() if isinstance(part, Indexed)} | with_derived(goal)
        if any(s.index in {*self.reach(s.body.free - {s.index}), *members} for s in (one, other)):
            return None  # something else may move with its letter
        x = Var(fresh(one.index, self.taken | goal.free))
        y = Var(fresh(one.index, self.taken | goal.free | x.free))
        self.taken |= {x.name, y.name, *goal.free}
        (one, scale), (other, other_scale) = _unscaled(one), _unscaled(other)
        first, second = (body_at(side, x) - body_at(side, y) for side in (one, other))
        role = "" if self.sorts.role(Var(one.index)).integer else one.index
        inner = Rel("=", first, second if one.kind == other.kind else -second)
        ranges = (*range_of(one, x), *range_of(one, y))
        return Reduction(
            inner, ranges, (*scale, *other_scale), ((x.name, role), (y.name, role)), is_opaque=True
        )

    def between_events(self, goal: Rel) -> Reduction | None:
        """A tail shrinks as its threshold grows."""
        lesser, greater = lesser_first(goal)
        if not (isinstance(lesser, Probability) and isinstance(greater, Probability)):
            return None
        one, other = lesser.event, greater.event
        if goal.op not in ("<=", ">=") or (lesser.condition, lesser.law) != (greater.condition, greater.law):
            return None
        if not (isinstance(one, Rel) and isinstance(other, Rel)) or {one.op, other.op} & {"=", "!="}:
            return None
        (a, b), (c, d) = lesser_first(one), lesser_first(other)
        inner = Rel("<" if "=" in one.op and "=" not in other.op else "<=", c + b, a + d)
        drawn = {name for part in lesser.law for name in part.free}
        return Reduction(inner) if drawn.isdisjoint(self.taken & inner.free) else None

    def at_any_member(self, goal: Rel) -> Reduction | None:
        """A supremum is below a bound if each of its members is, and an infimum is above one likewise."""
        sides = [signed_terms(side) for side in lesser_first(goal)]
        for terms, kinds in zip(sides, (("sup", "max"), ("inf", "min")), strict=True):
            for k, term in enumerate(terms if goal.op in ("<=", ">=") and not self.is_in_a_product else ()):
                if isinstance(term, Over) and term.kind in kinds:
                    letter = Var(fresh(term.index, self.taken | goal.free))
                    self.taken |= {letter.name, *goal.free}
                    body, hypotheses = body_at(term, letter), range_of(term, letter)
                    if isinstance(body, Restricted):
                        hypotheses, body = (*hypotheses, body.condition), body.body
                    terms[k] = body
                    inner = Rel("<=", *(sum_of(side) for side in sides))
                    role = "" if self.sorts.role(Var(term.index)).integer else term.index
                    return Reduction(inner, hypotheses, (), ((letter.name, role),), is_guess=True)
        return None

    def with_constants_averaged(self, goal: Rel) -> Reduction | None:
        """A term that is not random is its own mean, and its inner product with a mean is a mean."""
        means = [part for part in goal.walk() if isinstance(part, Expectation)]
        if not means or "=" not in goal.op:
            return None
        is_fixed = partial(Means(self.sorts, self.unfold).is_fixed, drawn=set(drawn_by(means[0])))

        def outside(term: Node) -> Node:
            match term:
                case Inner(other, Expectation() as mean) | Inner(Expectation() as mean, other):
                    if mean.children[1:] == means[0].children[1:] and is_fixed(other):
                        return with_body(mean, term.map(lambda part: mean.operand if part is mean else part))
            return term.map(outside) if isinstance(term, Neg | Mul) else term

        def averaged(term: Node) -> Node:
            return with_body(means[0], term) if term is not ZERO and is_fixed(term) else outside(term)

        whole = goal.map(lambda side: sum_of(list(map(averaged, signed_terms(side)))))
        assert isinstance(whole, Rel)
        step = self.under_an_operator(whole) if whole is not goal else None
        return step and replace(step, is_guess=True)

    def at_each_outcome(self, goal: Rel) -> Reduction | None:
        """Where means are added up. Under a root or the like, their sum only becomes one mean."""
        means = Means(self.sorts, self.unfold)
        if whole := means.on_both_sides(goal):
            step = self.under_an_operator(whole)
            return step and replace(step, is_guess=True)
        inner = Rel(goal.op, *map(means.under_functions, goal.children))
        return None if inner is goal else Reduction(inner, is_guess=True)

    def against_a_geometric_series(self, goal: Rel) -> Reduction | None:
        spread = under_one_series(goal)
        if not spread or not (step := self.under_an_operator(spread.goal)):
            return None
        return replace(step, conditions=(*spread.conditions, *step.conditions), is_guess=True)

    def by_the_triangle_inequality(self, goal: Rel) -> Reduction | None:
        """The size of an integral is at most the integral of the size. So it is for a series and a mean."""
        lesser, greater = lesser_first(goal)
        is_size = isinstance(lesser, Norm) or (isinstance(lesser, Call) and lesser.name == "abs")
        if goal.op not in ("<=", ">=") or not is_size:
            return None
        total = lesser.children[0]
        is_series = isinstance(total, Big) and total.kind == "Sum" and total.high is INFINITY
        if not is_series and kind_of(total) not in ("Integral", "Expectation"):
            return None
        is_upward = (
            runs_upwards(total) if isinstance(total, Integral) else keeps_order(total, self.signed) == ()
        )
        if not is_upward or (isinstance(lesser, Norm) and lesser.order is not TWO):
            return None
        size = lesser.map(lambda child: body_of(total) if child is total else child)
        return Reduction(Rel("<=", with_body(total, size), greater), is_guess=True)

    def once(self, goal: Rel) -> Reduction | None:
        rules = (
            without_common_terms,
            self.between_optimisers,
            self.under_an_operator,
            without_common_factors,
            self.between_events,
            at_the_difference,
            over_the_wider_range,
            self.by_the_triangle_inequality,
            self.at_any_member,
            self.at_each_outcome,
            self.with_constants_averaged,
            self.against_a_geometric_series,
        )
        step = next(filter(None, (rule(goal) for rule in rules)), None)
        if step is None or goal.op == "=":
            return step
        # The conditions are shown under the ranges of later letters, which must not capture theirs.
        self.taken.update(*(condition.free for condition in step.conditions))
        sides = (side for formula in (step.goal, *step.conditions) for side in formula.children)
        return step if all(self.sorts.of(side) == "number" for side in sides) else None


def reductions(
    goal: Rel,
    taken: Collection[str],
    sorts: Sorts,
    signed: Collection[str] = (),
    defined: Setting | None = None,
) -> Iterator[Reduction]:
    """Ever smaller ones. A bound letter is renamed if it is among those `taken` by the text around.

    A measure that is among the `signed` names may be negative. `defined` has the definitions in force.
    """
    reducer, whole = _Reducer(taken, sorts, signed, defined or Setting()), Reduction(goal)
    while goal.op != "!=" and whole.goal.left is not whole.goal.right and (step := reducer.once(whole.goal)):
        whole = Reduction(
            step.goal,
            (*whole.hypotheses, *step.hypotheses),
            (*whole.conditions, *step.conditions),
            (*whole.letters, *step.letters),
            step.is_opaque,
            whole.is_guess or step.is_guess,
        )
        yield whole
