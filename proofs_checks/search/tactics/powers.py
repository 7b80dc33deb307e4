"""Real powers, by Jensen's inequality for a few terms.

With weights w and 1 - w, (s + t)^r is at least w*(s/w)^r + (1 - w)*(t/(1 - w))^r for r between 0 and 1, and
at most that for r above 1. Equal weights give the inequalities between power means, and weights from another
sum in the goal give Hoelder's and Minkowski's. A product of powers is bounded by the weighted mean.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations, product

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import excess, is_inequality, is_strict, linear_in, positive, summands
from proofs_checks.search.multipliers.combinations import Weighted, add_up
from proofs_checks.search.samples import samples
from proofs_checks.search.workspace import Workspace
from symbolic import library
from symbolic.numeric.samples import Samples
from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import replace
from symbolic.syntax.tree import ONE, Add, Mul, Node, Pow, Rel, Var, call, literal, rel

_MOST_TERMS, _MOST_CHOICES, _MARK = 4, 40, "powers"


@dataclass(frozen=True)
class _Split:
    """A power of a sum, with a weight for each term."""

    power: Pow
    terms: Sequence[Node]
    weights: Sequence[Node]

    @property
    def mean(self) -> Node:
        pairs = zip(self.terms, self.weights, strict=True)
        return Add(tuple(w * (term / w) ** self.power.exponent for term, w in pairs))


def _real_powers(goal: Rel) -> list[Pow]:
    return [a for a in excess(goal).atoms if isinstance(a, Pow) and a.free and literal(a.exponent) is None]


def _terms(power: Pow) -> list[Node]:
    return [term.node for term in summands(normal(power.base))]


def _splits(powers: list[Pow]) -> Iterator[list[_Split]]:
    """All but one by the shares of that one's terms, in any order; or one by equal shares."""
    for pivot in powers:
        shares = [term / pivot.base for term in _terms(pivot)]
        others = [power for power in powers if power is not pivot and len(_terms(power)) == len(shares)]
        for orders in product(permutations(shares), repeat=len(others)) if others else ():
            yield [_Split(power, _terms(power), order) for power, order in zip(others, orders, strict=True)]
    for power in powers:
        yield [_Split(power, _terms(power), [ONE / len(_terms(power))] * len(_terms(power)))]


def _jensen(space: Workspace, split: _Split, is_concave: bool) -> Rel:
    lemma = library.power_below_tangent if is_concave else library.power_above_tangent
    parts: list[Weighted] = []
    for term, weight in zip(split.terms, split.weights, strict=True):
        space.require([positive(term), positive(weight)], 0)
        tangent = space.use(lemma, u=term / weight, v=split.power.base, r=split.power.exponent)
        assert isinstance(tangent, Rel)
        parts.append((weight, tangent))
    add_up(space, parts)
    return rel(split.power, ">=" if is_concave else "<=", split.mean)


def _by_splits(space: Workspace, goal: Rel, splits: list[_Split], points: Samples, depth: int) -> bool:
    form, used = excess(goal), list[Weighted]()
    for split in splits:
        line = linear_in(form, split.power)
        if line is None or not (sign := points.sign(line[0].node)):
            return False
        space.require([positive(sign * line[0].node, strict=False)], 0)
        used.append((sign * line[0].node, _jensen(space, split, is_concave=sign > 0)))
        space.note("{} by Jensen's inequality", used[-1][1])
        form = normal(line[0].node * split.mean + line[1].node)
    rest = positive(form, is_strict(goal))
    return space.prove_within(rest, depth - 1) and bool(add_up(space, [(ONE, rest), *used]))


def _is_promising(goal: Rel, changes: dict[Node, Node], points: Samples) -> bool:
    """Whether the changes only lessen the goal's excess, and leave it not negative."""
    before = excess(goal).node
    after = replace(before, changes)
    return not (points.signs(after) < 0).any() and not (points.signs(before - after) < 0).any()


def _arithmetic_mean(space: Workspace, powers: list[Pow]) -> Node | None:
    """The weighted inequality of the means, for powers whose exponents add up to 1."""
    pairs = [(Var(f"u{k}"), Var(f"t{k}")) for k in range(len(powers))]
    mean, whole = Var("m"), Mul(tuple(u**t for u, t in pairs))
    signs = [positive(variable) for variable in (mean, *(v for pair in pairs for v in pair))]
    weights, weighted = (
        rel(Add(tuple(t for _, t in pairs)), "=", 1),
        rel(Add(tuple(t * u for u, t in pairs)), "=", mean),
    )
    statement = Statement.of(rel(whole, "<=", mean), [*signs, weights, weighted])

    def work(inner: Workspace) -> bool:
        tangents = [(t, inner.use(library.log_below_tangent, u=u, v=mean)) for u, t in pairs]
        parts: list[Weighted] = [(t, tangent) for t, tangent in tangents if isinstance(tangent, Rel)]
        inner.hypotheses = tuple(signs)
        inner.keep(add_up(inner, [*parts, (1 - call("log", mean), weights), (-1 / mean, weighted)]))
        return inner.prove(rel(call("log", mean), ">=", call("log", whole))) and bool(
            inner.use(library.BY_LOGS[">="], u=mean, v=whole)
        )

    with space.quietly():
        lemma = space.lemma(statement, work)
    values = {u.name: power.base for (u, _), power in zip(pairs, powers, strict=True)}
    values |= {t.name: power.exponent for (_, t), power in zip(pairs, powers, strict=True)}
    return space.instantiate(lemma, {**values, mean.name: _mean_of(powers)}) if lemma else None


def _mean_of(powers: list[Pow]) -> Node:
    return Add(tuple(power.exponent * power.base for power in powers))


def _by_means(space: Workspace, goal: Rel, powers: list[Pow], depth: int) -> bool:
    line, bound = linear_in(excess(goal), powers[0]), _arithmetic_mean(space, powers)
    if line is None or not isinstance(bound, Rel):
        return False
    factor = normal(-line[0].node / Mul(tuple(powers[1:]))).node
    rest = positive(line[1].node - factor * bound.right, is_strict(goal))
    space.require([positive(factor, strict=False)], 0)
    space.note("{} by the weighted inequality of the means", bound)
    return space.prove_within(rest, depth + 1) and bool(add_up(space, [(ONE, rest), (factor, bound)]))


def by_jensen(space: Workspace, goal: Rel, depth: int) -> bool:
    """Takes the goal as it was written, since simplification turns powers into exponentials."""
    powers = _real_powers(goal)
    if (
        not powers
        or not is_inequality(goal)
        or _MARK in space.marks
        or not (points := samples(space, goal)).count
    ):
        return False
    space.marks |= {_MARK}
    sums = [power for power in powers if 2 <= len(_terms(power)) <= _MOST_TERMS]
    works = [
        partial(_by_splits, goal=goal, splits=splits, points=points, depth=depth)
        for splits in islice(_splits(sums), _MOST_CHOICES)
        if all(points.sign(term) == 1 and term.free for split in splits for term in split.terms)
        and _is_promising(goal, {split.power: split.mean for split in splits}, points)
    ][:2]
    changes: dict[Node, Node] = {powers[0]: _mean_of(powers), **dict.fromkeys(powers[1:], ONE)}
    if points.sign(Add(tuple(p.exponent for p in powers)) - 1) == 0 and _is_promising(goal, changes, points):
        works.append(partial(_by_means, goal=goal, powers=powers, depth=depth))
    return space.attempt(lambda trial: trial.first(works), once=(_MARK, space.hypotheses, goal, depth > 2))
