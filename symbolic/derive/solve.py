"""The condition on one unknown under which a statement holds, perhaps for all values of other names.

`exp(x) - 1 <= C*x` for all `0 < x <= 1` gives `C >= e - 1`: the statement is solved for C, and the bound
that this puts on C is made as tight as x can make it.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import sympy

from symbolic.derive.candidates import limit
from symbolic.derive.equations import parts
from symbolic.derive.inequalities import decimal, isolate, peeled, sufficient
from symbolic.derive.questions import Choice, NoAnswer, ProposedCondition, Question
from symbolic.derive.regimes import best, rivals
from symbolic.derive.region import Region
from symbolic.derive.writing import written
from symbolic.numeric.samples import Samples
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    FALSE,
    MIRRORED,
    ONE,
    TRUE,
    Add,
    Call,
    Node,
    Op,
    Or,
    Rel,
    Var,
    call,
    conjunction,
    conjuncts,
    disjunction,
    lift,
)

_SUFFICIENT = "no exact condition in closed form was found; this one is sufficient"


def propose_condition(question: Question) -> ProposedCondition:
    """Raises NoAnswer, with the reason, if no value will do or no condition is found."""
    (name,) = question.unknowns
    if name not in question.subject.free:
        return _range(question)
    if any(name in given.free and not given.free.isdisjoint(question.for_all) for given in question.givens):
        raise NoAnswer(f"{name} is both in the statement and in the range of {', '.join(question.for_all)}")
    real = replace(question, integers=tuple(other for other in question.integers if other != name))
    region, found = Region(real, (name, *question.for_all)), []
    for part in conjuncts(question.subject):
        if not isinstance(part, Rel):
            raise NoAnswer(f"only relations and their conjunctions are solved, unlike {text(part)}")
        found += (
            _for_all(part, name, region)
            if part.free & set(question.for_all)
            else [_plain(part, name, region)]
        )
    if any(part.condition is FALSE for part in found):
        raise NoAnswer(f"the statement seems to hold for no {name} that the givens allow")
    return _joined(found)


def _joined(found: list[ProposedCondition]) -> ProposedCondition:
    needed = [part.condition for part in found if part.condition is not TRUE]
    worst: list[Choice] = []
    rates: dict[int, tuple[Rel, Node]] = {}
    for part in found:
        rates |= {len(worst) + place: rate for place, rate in part.rates.items()}
        worst += part.worst
    return ProposedCondition(
        conjunction(list(dict.fromkeys(needed)) or [TRUE]),
        all(part.exact for part in found),
        next((part.note for part in found if part.note), ""),
        tuple(tangent for part in found for tangent in part.tangents),
        () if found[1:] else found[0].forms,
        tuple(worst),
        rates,
    )


def _plain(relation: Rel, name: str, region: Region) -> ProposedCondition:
    forms = tuple(peeled(relation, name, region))
    try:
        condition = isolate(relation, name, region)
        # x <= log(u) is reached through exp(x) <= u.
        match condition:
            case Rel(op, x, Call("log", (argument,))) if forms:
                forms += (Rel(op, call("exp", x), argument),)
        return ProposedCondition(condition, forms=forms)
    except NoAnswer:
        condition, tangents = sufficient(relation, name, region)
        if condition is FALSE:
            if shared := _term_by_term(forms[-1] if forms else relation, name, region):
                return replace(shared, forms=(*forms, *shared.forms))
            raise
    bounds = []
    for term, touch in tangents:
        ratio = written(term / touch, region)
        line = Add((ratio, call("log", written(touch, region)), -ONE))
        bounds.append((Rel("<=", call("log", written(term, region)), line), ratio))
    return ProposedCondition(condition, False, _SUFFICIENT, tuple(bounds), forms)


def _term_by_term(relation: Node, name: str, region: Region) -> ProposedCondition | None:
    """A sum of k terms is within a budget if each is within a kth of it."""
    if not isinstance(relation, Rel):
        return None
    small, large = relation.children if relation.op[0] == "<" else relation.children[::-1]
    terms = parts(region.expr(small - large), region.symbol(name))
    budget = -terms.pop(sympy.S.One, sympy.S.Zero)
    if len(terms) < 2 or relation.op in ("=", "!=") or region.sign(budget) != 1:
        return None
    op: Op = "<=" if "=" in relation.op else "<"
    shares = [
        Rel(op, written(c * part, region), written(budget / len(terms), region)) for part, c in terms.items()
    ]
    found = _joined([_plain(share, name, region) for share in shares])
    if FALSE in conjuncts(found.condition) or not region.allows([found.condition]):
        return None
    return replace(found, exact=False, note=_SUFFICIENT, forms=(conjunction([*shares]),))


def _for_all(relation: Rel, name: str, region: Region) -> list[ProposedCondition]:
    x, names = Var(name), list(region.question.for_all)
    pointwise = isolate(relation, name, region)
    if pointwise in (TRUE, FALSE):
        return [ProposedCondition(pointwise)]
    found = []
    for part in conjuncts(pointwise):
        if not isinstance(part, Rel) or part.op == "=":
            raise NoAnswer(f"the values of {name} at which it holds, {text(pointwise)}, are not one interval")
        op, bound = (part.op, part.right) if part.left is x else (MIRRORED[part.op], part.left)
        found.append(
            _tightest(Rel(op, x, bound), names, region)
            if bound.free & set(names)
            else ProposedCondition(part)
        )
    return found


def _tightest(demand: Rel, names: list[str], whole: Region) -> ProposedCondition:
    """`demand` bounds the unknown by a term in the names, at all their values."""
    x, bound, maximize = demand.left, demand.right, demand.op[0] == ">"
    question = whole.question
    relaxed = replace(question, integers=tuple(n for n in question.integers if n not in names))
    region = Region(relaxed, (*x.free, *names))
    choices = best(region, bound, names, maximize=maximize) or best(
        region, bound, names, maximize=maximize, limits=True
    )
    if not choices:
        return _numerical(demand, names, region)
    cases = []
    for choice in choices:
        # A limit that is never reached allows equality.
        op: Op = (">=" if maximize else "<=") if choice.towards else demand.op
        cases.append(conjunction([*choice.when, Rel(op, x, choice.value)]))
    rates = {
        place: (demand, _rate(choice, bound, region))
        for place, choice in enumerate(choices)
        if choice.towards
    }
    return ProposedCondition(disjunction(cases), worst=tuple(choices), rates=rates)


def _rate(choice: Choice, bound: Node, region: Region) -> Node:
    """An M such that, near the end, the bound should be within M times the distance from its limit."""
    *earlier, (name, end) = choice.at.items()
    t, point = region.symbol(name), region.expr(end)
    gap = region.expr(substitute(bound, dict(earlier))) - region.expr(choice.value)
    slope = limit(
        gap / (t - point) if choice.towards.startswith("from") else gap * t, t, point, choice.towards
    )
    if slope is None or not region.is_real(slope):
        return ONE
    return (
        written(1 + 2 * sympy.Abs(slope), region) if slope.free_symbols else lift(1 + int(2 * abs(slope) + 1))
    )


def _numerical(demand: Rel, names: list[str], region: Region) -> ProposedCondition:
    """With no parameter, a decimal just beyond the worst value that was seen."""
    bound, sign = demand.right, 1 if demand.op[0] == ">" else -1
    points = rivals(region, names)
    values = np.where(
        points.error(bound) < 1e-6 * np.abs(points.values(bound)), sign * points.values(bound), -np.inf
    )
    usual = np.nanmax(sign * region.points.values(bound))
    if values.max() > 50 * abs(usual) + 1:
        raise NoAnswer(
            f"no {text(demand.left)} seems to do: it needs {text(demand)}, and that term is unbounded"
        )
    if bound.free - set(names):
        raise NoAnswer(f"it needs {text(demand)}, and no closed form of the extreme of that term was found")
    top = {name: points.columns[name][values.argmax()] for name in names}
    near = Samples(
        {
            name: at * np.random.default_rng(k).uniform(0.95, 1.05, 999)
            for k, (name, at) in enumerate(top.items())
        },
        999,
    )
    near = near.where(near.admits_all(given for given in region.question.givens if given.free <= set(names)))
    extreme = np.nanmax([values.max(), *(sign * near.values(bound))])
    value = decimal(sign * (extreme + 1e-4 * abs(extreme)), sign)
    return ProposedCondition(Rel(">=" if sign > 0 else "<=", demand.left, value), False, _SUFFICIENT)


def _range(question: Question) -> ProposedCondition:
    """The unknown is an end of the range of a name x: it may go as far as the statement holds for x."""
    (name,) = question.unknowns
    end = Var(name)
    for given in question.givens:
        if isinstance(given, Rel) and end in given.children and given.op in ("<=", ">=", "="):
            x = given.right if given.left is end else given.left
            if isinstance(x, Var) and x.name in question.for_all:
                givens = tuple(other for other in question.givens if name not in other.free)
                others = tuple(other for other in question.for_all if other != x.name)
                found = propose_condition(
                    replace(question, givens=givens, unknowns=(x.name,), for_all=others)
                )
                pieces = found.condition.parts if isinstance(found.condition, Or) else (found.condition,)
                is_upper = (given.right is end) == (given.op[0] == "<")
                condition = substitute(pieces[0 if is_upper else -1], {x.name: end})
                worst = Choice((), {x.name: end}, end)
                return replace(found, condition=condition, worst=() if others else (worst,), rates={})
    raise NoAnswer(f"{name} is not in the statement, nor a closed end of the range of a name that is for all")
