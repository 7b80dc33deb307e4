"""Sums are made linear, brought to common limits and one nesting, and evaluated if short or geometric."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.kernel.context import range_of
from proofs_checks.search.forms import atoms_of, integer_gap, is_call, linear_in, separate, summands
from proofs_checks.search.nesting import flat_form, inner_sums, lifted, paths
from proofs_checks.search.recall import recall
from proofs_checks.search.summation import (
    arguments,
    combination,
    distribute,
    enter_body,
    informative,
    is_expectation,
    over,
    sums_among,
    with_equal_terms,
)
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts, library
from symbolic.syntax.printer import text
from symbolic.syntax.statement import arities
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Node, Pow, Var, mentions_family, rel

_MAX_UNROLLED, _MAX_SHIFT, _MAX_PARTS = 12, 3, 40


def _without_powers_of_steps(form: Form) -> Form:
    """An indicator equals its powers."""
    return Form.of(
        form.coefficient, [(f, min(n, 1) if is_call(f.node, "step") else n) for f, n in form.factors]
    )


def _is_same(inner: Workspace, same: Node, expanded: Node, rewriting: Sequence[Node]) -> bool:
    """`same` says that a term, which simplifies to `expanded`, equals a sum of parts."""
    last = rel(expanded, "=", same.children[1])
    if not normal(expanded - same.children[1]).coefficient:
        return inner.arith(same, (), rewriting)
    steps = [inner.use(facts.step_cases, u=a.children[0]) for a in atoms_of(last) if is_call(a, "step")]
    return inner.define(last) and inner.arith(last, steps) and inner.arith(same, [last], rewriting)


def _linear(space: Workspace, atom: Big) -> Node | None:
    inner, index = enter_body(space, atom)
    body = body_at(atom, index)
    inner.context.require_defined(body)
    recall(inner, body)
    simplifier = space.effort.simplify(inner, body)
    expanded = simplifier.form(body)
    outside, inside = separate(expanded, index.name)
    groups: dict[Node, list[Form]] = {}
    for term in summands(inside) if outside.coefficient else ():
        factor, rest = separate(_without_powers_of_steps(term), index.name)
        groups.setdefault(rest.node, []).append(factor * outside)
    parts = [(total(factors).node, rest) for rest, factors in groups.items()]
    value = Add(tuple(factor * over(atom, index.name, rest) for factor, rest in parts)) if parts else ZERO
    if len(parts) > _MAX_PARTS or normal(value).node is atom:
        return None
    same = rel(body, "=", combination(parts))
    if not (simplifier.define(same) and _is_same(inner, same, expanded.node, simplifier.rewriting)):
        return None
    equal = with_equal_terms(space, inner, index, atom, combination(parts))
    goal = rel(atom, "=", value)
    rewriting = [*informative([equal]), *distribute(space, atom, index.name, parts)]
    return goal if space.define(value) and space.arith(goal, (), rewriting) else None


def _short(space: Workspace, atom: Big) -> Node | None:
    kind, length = atom.kind.lower(), integer_gap(atom.high, atom.low)
    if space.knows(rel(atom.high, "<", atom.low)):
        return space.use(facts.get(f"{kind}_empty"), **arguments(atom))
    if length is not None and length < _MAX_UNROLLED:
        return space.use(facts.get(f"{kind}_last"), **arguments(atom))
    return None


def _geometric(space: Workspace, atom: Big) -> Node | None:
    exponents = (a.children[-1] for a in atoms_of(atom.body) if is_call(a, "exp") or isinstance(a, Pow))
    if mentions_family(atom) or not any(atom.index in exponent.free for exponent in exponents):
        return None
    if not space.prove(rel(atom.low, "<=", atom.high + 1), PLAIN):
        return None
    inner, index = enter_body(space, atom)
    term, following = body_at(atom, index), body_at(atom, index + 1)
    if not inner.define(following, PLAIN):
        return None
    simplifier = space.effort.simplify(inner, term, following)
    ratio = (simplifier.form(following) * simplifier.form(term) ** -1).node
    step = rel(following, "=", ratio * term)
    if index.name in ratio.free or not (
        simplifier.define(step) and inner.arith(step, (), simplifier.rewriting)
    ):
        return None
    space.leave(inner, index, atom, step)
    return space.use(library.geometric_sum, r=ratio, **arguments(atom))


def _inwards(space: Workspace, atom: Big) -> Node | None:
    """The expectation of a sum is the sum of the expectations."""
    body = normal(atom.body)
    inner = inner_sums(body, atom.index) if is_expectation(atom) else []
    places = [k for k, big in enumerate(inner) if atom.index in big.free and not is_expectation(big)]
    if len(places) != 1 or linear_in(body, inner[places[0]]) is None:
        return None
    same = lifted(space, atom, (places[0],))
    return same if same and not is_expectation(same.children[1]) else None


def _of_powers(space: Workspace, atom: Big) -> Node | None:
    for degree, claim in library.POWER_SUMS.items():
        is_power = normal(atom.body) == normal(Var(atom.index) ** degree)
        if is_power and space.source(claim) and space.prove(rel(atom.low, "<=", atom.high + 1), PLAIN):
            return space.use(claim, a=atom.low, b=atom.high)
    return None


def _sum(space: Workspace, atom: Big) -> Node | None:
    if atom.body is ONE and space.prove(rel(atom.low, "<=", atom.high + 1), PLAIN):
        return space.use(facts.sum_constant, c=1, a=atom.low, b=atom.high)
    rules = (_short, _of_powers, _linear, _geometric, _inwards)
    return next(filter(None, (rule(space, atom) for rule in rules)), None)


def _product(space: Workspace, atom: Big) -> Node | None:
    return _short(space, atom) or space.use(library.product_as_sum, **arguments(atom))


def _align(space: Workspace, atom: Big, atoms: Sequence[Node]) -> Node | None:
    """Shift the index, or peel a term, to come nearer to another sum of the same terms."""
    index = Var(fresh("i", space.context.variables))
    for other in atoms:
        if not isinstance(other, Big) or other is atom or other.kind != atom.kind:
            continue
        low, high = integer_gap(atom.low, other.low), integer_gap(atom.high, other.high)
        if low is None or high is None or max(abs(low), abs(high)) > _MAX_UNROLLED:
            continue
        theirs = normal(body_at(other, index))
        if normal(body_at(atom, index)) == theirs and range_of(atom) != range_of(other):
            if high > 0:
                return space.use(facts.get(f"{atom.kind.lower()}_last"), **arguments(atom))
            if low < 0 and atom.kind == "Sum":
                return space.use(library.sum_first, **arguments(atom))
        elif atom.kind == "Sum":
            for shift in range(1, _MAX_SHIFT + 1):
                if normal(body_at(atom, index - shift)) == theirs:
                    return space.use(facts.sum_shift, c=-shift, **arguments(atom))
    return None


def _is_before(first: Node, second: Node) -> bool:
    """Of two equal sums only the later is rewritten, so that rewriting ends."""
    return (first.size, text(first)) < (second.size, text(second))


def _reindexed(space: Workspace, atom: Big, other: Big) -> Node | None:
    """Shift by a variable, reverse, or split, to meet another sum."""
    index = Var(fresh("i", space.context.variables))
    theirs = normal(body_at(other, index))
    if normal(body_at(atom, index)) == theirs:
        return _split(space, atom, other)
    if not _is_before(other, atom):
        return None
    for shift in (normal(atom.low - other.low), normal(atom.high - other.high)):
        if shift.factors and normal(body_at(atom, index + shift.node)) == theirs:
            return space.use(facts.sum_shift, c=shift.node, **arguments(atom))
    for offset in (0, 1, -1):
        if normal(body_at(atom, atom.low + atom.high - index + offset)) == theirs:
            return space.use(facts.sum_reversed, **arguments(atom))
    return None


def _split(space: Workspace, atom: Big, other: Big) -> Node | None:
    if integer_gap(atom.low, other.low) == 0 and integer_gap(atom.high, other.high) is None:
        cut, whole = other.high, rel(atom.high, "<=", other.high)
    elif integer_gap(atom.high, other.high) == 0 and integer_gap(atom.low, other.low) is None:
        cut, whole = other.low - 1, rel(other.low, "<=", atom.low)
    else:
        return None
    if not all(
        space.prove(side, PLAIN) for side in (rel(cut, "<=", atom.high), rel(atom.low - 1, "<=", cut))
    ):
        return None
    may_split = _is_before(other, atom) or not space.prove(whole, PLAIN)
    return space.use(facts.sum_split, c=cut, **arguments(atom)) if may_split else None


def _renested(space: Workspace, atom: Big, other: Big) -> Node | None:
    """Two multiple sums that differ only in their nesting are equal."""
    if not _is_before(other, atom) or flat_form(atom) is None or flat_form(atom) != flat_form(other):
        return None
    goal = rel(atom, "=", other)

    def work(trial: Workspace, path: tuple[int, ...]) -> bool:
        same = lifted(trial, atom, path) if path else rel(atom, "=", atom)
        turned = same and same.children[1]
        if not same or not isinstance(turned, Big) or flat_form(turned, True) != flat_form(other, True):
            return False
        inner, index = enter_body(trial, other)
        each = rel(body_at(turned, index), "=", body_at(other, index))
        if not inner.prove(each):
            return False
        equal = with_equal_terms(trial, inner, index, over(other, turned.index, turned.body), each.right)
        return trial.arith(goal, [same, equal])

    return goal if space.first(partial(work, path=path) for path in ((), *paths(atom))) else None


def _among(space: Workspace, atom: Big, atoms: Sequence[Node]) -> Node | None:
    if aligned := _align(space, atom, atoms):
        return aligned
    for other in sums_among(atoms):
        if other is not atom:
            found = other.free == atom.free and _renested(space, atom, other)
            if found or (_families(other) == _families(atom) and (found := _reindexed(space, atom, other))):
                return found
    return None


def _families(big: Big) -> set[str]:
    return {name for name, arity in arities(big) if arity}


LOCAL = {"Sum": _sum, "Product": _product}
RELATIVE = {"Sum": _among, "Product": _align}
