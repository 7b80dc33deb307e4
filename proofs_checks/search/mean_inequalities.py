"""The inequalities for means: Jensen, Cauchy-Schwarz, Markov, and those of bounded terms, with Hoeffding's.

Each function in `NAMES` proves one of them at the terms that are averaged, and yields what it has shown. From
the mean of exp(X[w]), Jensen's gives `exp(E(X)) <= E(exp(X))`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.averages import Average
from proofs_checks.search.forms import (
    atoms_of,
    constant,
    denominator,
    is_call,
    linear_in,
    of_factor,
    positive,
    square_root,
    union,
)
from proofs_checks.search.summation import arguments, over
from proofs_checks.search.workspace import Workspace
from symbolic import facts, library
from symbolic.claims import Claim
from symbolic.syntax.substitution import Lambda, replace, substitute
from symbolic.syntax.tree import (
    ZERO,
    Add,
    Big,
    Call,
    Indexed,
    Mul,
    Node,
    Pow,
    Rel,
    Var,
    call,
    is_sum,
    rel,
)

Found = Iterator[Node | None]
_MOST_TERMS, _MOST_EVENTS = 10, 3


def _exponent(term: Form) -> Node | None:
    """u, if the term is a product of exponentials that comes to exp(u)."""
    if not all(is_call(factor.node, "exp") for factor, _ in term.factors):
        return None
    return normal(Add(tuple(power * factor.node.children[0] for factor, power in term.factors))).node


def _has_positive_mean(space: Workspace, average: Average, term: Node) -> bool:
    with suppress(Rejected):
        space.keep(space.use(library.positive_mean, **average.arguments(term)))
    return space.prove(positive(average.of(term)))


def jensen(space: Workspace, average: Average) -> Found:
    """A convex function lies above its tangent at the mean, and a maximum above each of its arguments."""
    for term in average.terms:
        node, (first, power) = term.node, term.factors[0]
        is_concave = is_call(node, "min", "log")
        if not (average.wants(term, -1 if is_concave else 1) or isinstance(node, Pow)):
            continue
        if is_call(node, "abs", "max", "min"):
            for side in (*node.children, -node.children[0])[:2]:
                yield average.holds(space, rel(node, "<=" if is_call(node, "min") else ">=", side))
        elif (inside := _exponent(term)) or is_call(node, "log"):
            lemma, u = (
                (library.exp_above_tangent, inside)
                if inside
                else (library.log_below_tangent, node.children[0])
            )
            if space.define(average.of(u)) and (inside or _has_positive_mean(space, average, u)):
                yield average.by_lemma(space, lemma, u=u, v=average.of(u))
        elif len(term.factors) == 1 and power not in (1, 2):
            yield _by_tangent(space, average, Var("#u") ** power, first.node)
        elif is_call(node, "xlogx") or (
            isinstance(node, Pow) and term.atoms == (node,) and not average.depends(node.exponent)
        ):
            u = node.children[0]
            yield _by_tangent(space, average, replace(node, {u: Var("#u")}), u)
        elif len(term.factors) == 2:
            for u in (
                a.children[0] for a in term.atoms if is_call(a, "log") and normal(a.children[0] * a) == term
            ):
                yield _by_tangent(space, average, Var("#u") * call("log", Var("#u")), u)


def triangle(space: Workspace, average: Average) -> Found:
    """Take a mean out of an absolute value, as in abs(X - E(X))."""
    for node in (term.node for term in average.in_goal if average.wants(term, -1)):
        if is_call(node, "abs"):
            moving, level = _apart(average, node.children[0])
            if any(map(is_sum, atoms_of(level))):
                yield average.holds(space, rel(node, "<=", call("abs", moving) + call("abs", level)))
                yield from jensen(space, average)


def _apart(average: Average, term: Node) -> tuple[Node, Node]:
    """The part that depends on the index, and the rest."""
    form = normal(term)
    level = normal(replace(form.node, {a: ZERO for a in form.atoms if average.depends(a)})).node
    return normal(form.node - level).node, level


def _by_tangent(space: Workspace, average: Average, function: Node, term: Node) -> Node | None:
    mean, slope = average.of(term), derivative(function, "#u")
    tangent = replace(function + slope * (term - Var("#u")), {Var("#u"): mean})
    if not (
        space.define(mean)
        and (space.define(replace(slope, {Var("#u"): mean})) or _has_positive_mean(space, average, term))
    ):
        return None
    value = replace(function, {Var("#u"): term})
    return average.holds(space, rel(value, ">=", tangent), 1) or average.holds(
        space, rel(value, "<=", tangent), 1
    )


def estimates(space: Workspace, average: Average) -> Found:
    """The library's bounds on a function, such as Taylor's, where a power is averaged too."""
    has_power = any(power > 1 for term in average.terms for _, power in term.factors)
    for term in average.terms if has_power else ():
        node = call("exp", inside) if (inside := _exponent(term)) else term.node
        for lemma in library.BOUNDS.get(node.name, ()) if isinstance(node, Call) else ():
            bound = lemma.shows[""]
            if isinstance(bound, Rel) and average.wants(term, -1 if "<" in bound.op else 1):
                yield average.by_lemma(space, lemma, u=node.children[0])


def bennett(space: Workspace, average: Average) -> Found:
    """For exp(t*u), where u has an upper bound and its square is averaged."""
    for (u, is_lower), end in average.ends(space).items():
        for exponent in filter(None, (_exponent(term) for term in average.terms if average.wants(term, -1))):
            rate = normal(exponent / u).node
            if not (is_lower or average.depends(rate)) and normal(u**2) in average.terms:
                yield average.by_lemma(space, library.bennett, u=u / end, t=rate * end)


def greatest_term(space: Workspace, average: Average) -> Found:
    """The member X at a random index is at most the sum. So is exp(t*X), after Jensen's inequality."""
    for (term, target), (model, each) in product(average.targets.items(), average.families):
        places = (a.indices[0] for a in atoms_of(term.node) if isinstance(a, Indexed) and a.indices[1:])
        place = next(filter(average.depends, places), None)
        if place is None or not average.wants(term, -1):
            continue
        chosen = normal(substitute(each, {model.index: place}))
        if (exponent := _exponent(chosen)) and term.node in atoms_of(exponent):
            if space.define(point := normal(replace(exponent, {term.node: target})).node):
                yield average.by_lemma(space, library.exp_above_tangent, u=exponent, v=point)
        elif chosen != term:
            continue
        yield average.throughout(space, partial(_one_term, total=over(model, model.index, each), place=place))


def _one_term(inner: Workspace, here: Callable[[Node], Node], total: Big, place: Node) -> Node:
    own = here(total)
    assert isinstance(own, Big)
    return inner.use(facts.sum_one_term, k=here(place), **arguments(own))


def _plain(form: Form) -> Form:
    """The form without its coefficient, absolute values and powers of indicators, or as one exponential."""
    if exponent := form.factors and _exponent(form):
        return constant(1) if exponent is ZERO else normal(call("exp", exponent))
    result = constant(1)
    for factor, power in form.factors:
        if is_call(factor.node, "abs"):
            result *= normal(factor.node.children[0]) ** power
        else:
            result *= of_factor(factor) ** (1 if is_call(factor.node, "step") else power)
    return Form(Fraction(1), normal(result.node).factors)


def _schwarz(space: Workspace, average: Average, f: Node, g: Node, h: Node, depth: int = 0) -> Node | None:
    bodies = {
        name: Lambda((average.index.name,), average.total(term).body)
        for name, term in zip("fgh", (f, g, h), strict=True)
    }
    with suppress(Rejected):
        return space.use(library.sum_of_means, depth, a=average.model.low, b=average.model.high, **bodies)
    return None


def cauchy_schwarz(space: Workspace, average: Average) -> Found:
    """For three terms of which one is the geometric mean of the others."""
    terms = [constant(1), *list(average.terms)[:_MOST_TERMS]]
    terms += {
        below: None
        for term in terms
        if (below := denominator(term)) not in terms and below * term == terms[0]
    }
    for h in terms:
        for f, g in combinations([term for term in terms if term != h], 2):
            if _plain(h * h) == _plain(f * g) and average.in_goal.keys() & {f, g, h}:
                yield _schwarz(space, average, f.node, g.node, h.node)
    # For vectors the terms are themselves sums, such as an inner product and two squared norms.
    inner = [term for term in average.in_goal if any(map(is_sum, atoms_of(term.node)))]
    for h in inner if len(inner) == len(average.in_goal) == 3 and not average.is_even else ():
        f, g = (term for term in inner if term != h)
        if f.node.free != g.node.free and h.node.free == f.node.free | g.node.free:
            yield _schwarz(space, average, f.node, g.node, h.node, 1)
    # Two squares bound the product of their roots, even where the goal has only the squares.
    roots = {term: square_root(term) for term in terms if average.wants(term, 1) and not average.is_even}
    for (f, u), (g, v) in combinations([item for item in roots.items() if item[1]], 2):
        if u and v and u * v not in terms and (not f.factors or average.in_goal.keys() >= {f, g}):
            yield _schwarz(space, average, f.node, g.node, (u * v).node)


def bounded(space: Workspace, average: Average) -> Found:
    """The premises that hold at each index, and the product of a lower bound with an upper one."""
    plain = (atom for term in average.terms for atom in term.atoms if not is_call(atom, "exp"))
    names = frozenset[str]().union(*(atom.free for atom in plain))
    for premise in average.premises(space):
        if all(
            atom.free <= names | {average.index.name} for atom in atoms_of(premise) if average.depends(atom)
        ):
            yield average.holds(space, premise)
    for low, term, high in average.ranges(space):
        if term.free <= names:
            yield average.holds(space, positive((term - low) * (high - term), strict=False))


def _bounded_exponents(space: Workspace, average: Average) -> Iterator[tuple[Node, dict[str, Node]]]:
    """Each u of which exp(t*u) is averaged, with t and the ends a and b of its range."""
    for low, u, high in average.ranges(space):
        for exponent in filter(None, (_exponent(term) for term in average.terms if average.wants(term, -1))):
            line = linear_in(normal(exponent), u)
            if line and not average.depends(line[0].node + line[1].node):
                yield u, {"a": low, "b": high, "t": line[0].node}


def chord(space: Workspace, average: Average) -> Found:
    for u, ends in _bounded_exponents(space, average):
        yield average.by_lemma(space, library.exp_chord, u=u, **ends)


def hoeffding(space: Workspace, average: Average) -> Found:
    for u, ends in _bounded_exponents(space, average):
        with suppress(Rejected):
            yield space.use(library.hoeffding_lemma, **average.arguments(u), **ends)


def _events(average: Average) -> list[Node]:
    return [atom for atom in union(atoms_of(term.node) for term in average.in_goal) if is_call(atom, "step")]


def _tails(average: Average) -> Iterator[tuple[Node, Node, Node]]:
    """The indicator of each event whose probability is to be bounded, with u and a such that u >= a on it."""
    for step in _events(average):
        moving, level = _apart(average, step.children[0])
        if average.wants(normal(step), -1):
            yield step, moving, -level
        if average.wants(normal(step), 1):
            yield 1 - step, normal(-moving).node, level


def _by_tail_lemma(space: Workspace, average: Average, lemma: Claim, *tail: Node, **more: Node) -> Found:
    event, u, a = tail
    if space.prove(rel(a, ">=", average.of(u))):
        with suppress(Rejected):
            yield space.use(lemma, 1, s=average.arguments(event)["f"], c=a, **average.arguments(u), **more)


def cantelli(space: Workspace, average: Average) -> Found:
    is_quadratic = any(power == 2 for term in average.terms for _, power in term.factors)
    for event, u, a in _tails(average) if is_quadratic else ():
        if not any(is_call(atom, "abs") for atom in atoms_of(u)):
            yield from _by_tail_lemma(space, average, library.cantelli, event, u, a)


def hoeffding_tail(space: Workspace, average: Average) -> Found:
    """Chernoff's bound at its best parameter, where nothing averages an exponential."""
    for low, term, high in () if any(map(_exponent, average.terms)) else average.ranges(space):
        for event, u, a in _tails(average):
            if normal(u) in (normal(term), -normal(term)):
                ends = (low, high) if normal(u) == normal(term) else (-high, -low)
                yield from _by_tail_lemma(
                    space, average, library.hoeffding_tail, event, u, a, a=ends[0], b=ends[1]
                )


def cells(space: Workspace, average: Average) -> Found:
    """Where only events are averaged, each way in which they may occur has a probability."""
    steps = union(term.atoms for term in average.terms)
    if 0 < len(steps) <= _MOST_EVENTS and all(is_call(step, "step") for step in steps):
        for cell in product(*((step, 1 - step) for step in steps)):
            yield average.throughout(space, partial(_in_cell, cell=cell, steps=steps))


def _in_cell(
    inner: Workspace, here: Callable[[Node], Node], cell: tuple[Node, ...], steps: Sequence[Node]
) -> Node | None:
    cases = [inner.use(facts.step_cases, u=here(step).children[0]) for step in steps]
    shown = positive(here(Mul(cell)), strict=False)
    return shown if inner.arith(shown, cases) else None


def markov(space: Workspace, average: Average) -> Found:
    """Where u >= a, so is each increasing function of u that something else averages."""
    for event, u, a in _tails(average):
        for exponent in filter(None, map(_exponent, average.terms)):
            inside = u.children[0] if is_call(u, "abs") and u not in atoms_of(exponent) else u
            if average.depends(rate := normal(exponent / inside).node) or 1 not in space.signs(rate):
                continue
            if inside is u:
                yield average.by_lemma(space, library.exp_markov, s=event, u=exponent, v=rate * a)
            else:
                yield average.by_lemma(space, library.exp_markov_both_ways, s=event, u=inside, v=a, t=rate)
        for (term, is_lower), end in average.ends(space).items():
            low, own = (end, term) if is_lower else (-end, -term)
            if normal(own) == normal(u) and normal(low).coefficient:
                yield average.holds(space, rel((a - low) * event, "<=", u - low))
        if normal(u).coefficient > 0 and not any(map(_exponent, average.terms)):
            yield average.holds(space, rel(a * event, "<=", u))
            root = u.children[0] if is_call(u, "abs") else u
            for power in sorted(
                {2, *(n for term in average.terms for _, n in term.factors if n % 2 == 0 < n)}
            ):
                yield average.holds(space, rel(a**power * event, "<=", root**power))


def second_moments(space: Workspace, average: Average) -> Found:
    """On an event and off it, the sign of the gap that defines it, and Cauchy-Schwarz."""
    members = union([a for a in term.atoms if isinstance(a, Indexed)] for term in average.terms)
    for step in _events(average)[:1]:
        gap = step.children[0]
        for member in [member for member in members if linear_in(normal(gap), member)][:1]:
            for event, signed in ((step, gap), (1 - step, -gap)):
                yield average.holds(space, positive(event * signed, strict=False))
                yield average.holds(space, positive(event, strict=False))
                yield average.holds(space, positive(event * member**2, strict=False))
                yield _schwarz(space, average, event, event * member**2, event * member)


Kind = Callable[[Workspace, Average], Found]
NAMES: dict[Kind, str] = {
    markov: "Markov's inequality",
    cantelli: "Cantelli's inequality",
    hoeffding_tail: "Chernoff's bound and Hoeffding's lemma",
    cells: "cases on the events that occur",
    jensen: "Jensen's inequality",
    cauchy_schwarz: "the Cauchy-Schwarz inequality",
    bounded: "averaging the bounds",
    estimates: "averaging a bound of Taylor's kind",
    triangle: "the triangle inequality",
    bennett: "Bennett's bound on exp",
    greatest_term: "bounding the greatest term by the sum",
    chord: "the convexity of exp",
    hoeffding: "Hoeffding's lemma",
    second_moments: "the Cauchy-Schwarz inequality on the event and off it",
}
