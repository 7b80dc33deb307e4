"""The claims behind a solution: the condition is enough for the statement, and it is needed.

`C >= e - 1` is needed for `exp(x) - 1 <= C*x` at all x up to 1, as it follows from the statement at x = 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofs_checks.deriving.obligations import (
    Obligation,
    claim_of,
    covering,
    generalised,
    limits_at,
    obligation,
)
from symbolic import facts
from symbolic.content.proofs import Proof, cases, have
from symbolic.derive.questions import Choice, NoAnswer, ProposedCondition, Question
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.negation import negation
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import (
    TRUE,
    And,
    Call,
    Node,
    Or,
    Rel,
    Var,
    call,
    conjunction,
    conjuncts,
    rel,
)


def of_condition(question: Question, proposed: ProposedCondition) -> Iterator[Obligation]:
    statement, condition = question.subject, proposed.condition
    (name,) = question.unknowns
    options = condition.parts if isinstance(condition, Or) else (condition,)
    if not condition.free.isdisjoint(question.for_all):
        raise NoAnswer(f"the condition that was found, {text(condition)}, holds a name that is for all")
    lemmas = [
        have(text(formula), facts.log_tangent.at(u=text(ratio))) for formula, ratio in proposed.tangents
    ]
    for number, option in enumerate(options, 1):
        ways: list[Proof] = [_links(question, [option, *reversed(proposed.forms), statement], lemmas), ()]
        bounds = [part for part in conjuncts(option) if isinstance(part, Rel) and part.left is Var(name)]
        if bounds and name in statement.free and not lemmas:
            # At the end of the range of the unknown, and from there by monotonicity.
            at_end = [text(substitute(statement, {name: bounds[-1].right}))]
            ways = [at_end, *ways] if question.for_all and "=" in bounds[-1].op else ways
        title = "the condition is enough" + f" in case {number}" * (len(options) > 1)
        yield obligation(question, "verdict", title, statement, [option], *ways)
    if not proposed.exact:
        return
    if not question.for_all:
        linked = _links(question, [statement, *proposed.forms, condition])
        failing = cases(text(condition), otherwise=[text(negation(statement))])
        yield obligation(
            question, "sharp", "the condition is needed", condition, [statement], linked, failing
        )
    else:
        yield from _needed(question, proposed)


def _links(question: Question, chain: Sequence[Node], first: Proof = ()) -> Proof:
    """Each formula from the one before it alone. Logarithms and arguments that both hold become variables."""
    points, uses = admissible(question.statement(TRUE)), []
    for given, show in pairwise(chain):
        calls = [part for part in And((given, show)).walk() if isinstance(part, Call)]
        inner = [
            *(part for part in calls if part.name == "log"),
            *(arg for part in calls for arg in part.args),
        ]
        shared = [
            part
            for part in inner
            if part.size > 1 and part.free and part in given.walk() and part in show.walk()
        ]
        hidden = [] if first else shared
        signs = [
            rel(part, ">=" if call("sqrt", part) in calls else ">" if sign > 0 else "<", 0)
            for part in hidden
            if (sign := points.sign(part)) and {part, call("log", part), call("sqrt", part)} & set(calls)
        ]
        uses.append(generalised(question, show, [*signs, given], hidden, first))
        first = ()
    return uses


def _needed(question: Question, proposed: ProposedCondition) -> Iterator[Obligation]:
    """The condition follows from the statement at a few admissible values of the names that are for all."""
    statement, condition = question.subject, proposed.condition
    reached = [choice for choice in proposed.worst if not choice.towards]
    if not proposed.worst:
        yield obligation(question, "sharp", "the condition is needed", condition, [statement])
    groups: dict[tuple[Node, ...], list[Choice]] = {}
    for choice in proposed.worst:
        groups.setdefault(choice.when, []).append(choice)
    always = groups.pop((), [])
    yield from covering(question, "sharp", [group[0] for group in groups.values()]) if groups else ()
    for when, group in groups.items() or [((), [])] * bool(always):
        known: list[Node] = []
        for choice in (*always, *group):
            if choice in reached:
                if limits := limits_at(question, choice.at):
                    yield obligation(
                        question, "sharp", "the worst case is admissible", conjunction(limits), when
                    )
                known.append(choice.of(statement))
            else:
                demand, rate = proposed.rates[proposed.worst.index(choice)]
                yield from _approached(question, choice, demand, rate)
                known.append(Rel(">=" if demand.op[0] == ">" else "<=", demand.left, choice.value))
        yield obligation(question, "sharp", "the condition is needed", condition, [*when, *known])


def _approached(question: Question, choice: Choice, demand: Rel, rate: Node) -> Iterator[Obligation]:
    """An unknown that falls short of a limit by d fails wherever the end is nearer than d/rate."""
    *earlier, (name, end) = choice.at.items()
    t, x, is_lower = Var(name), demand.left, demand.op[0] == ">"
    short = choice.value - x if is_lower else x - choice.value
    distance = {"from above": t - end, "from below": end - t, "oo": 1 / t, "-oo": -1 / t}[choice.towards]
    near = [rel(distance, ">", 0), rel(8 * distance, "<=", 1), rel(rate * distance, "<", short)]
    fixed = dict(earlier)
    bound, failing = substitute(demand.right, fixed), negation(substitute(question.subject, fixed))
    close = (
        Rel(">=", bound, choice.value - rate * distance)
        if is_lower
        else Rel("<=", bound, choice.value + rate * distance)
    )
    lemma = claim_of(question, "near the end", close, [*choice.when, *near[:2]])
    show = conjunction([*(limits_at(question, fixed)), failing])
    yield obligation(question, "sharp", "it fails near the end", show, [*choice.when, *near], [lemma], ())
    far = 8 + 2 * rate / short
    far = call("ceiling", far) if name in question.integers else far
    point = {"from above": end + 1 / far, "from below": end - 1 / far, "oo": far, "-oo": -far}[choice.towards]
    at = {other: substitute(value, {name: point}) for other, value in fixed.items()} | {name: point}
    show = conjunction([*limits_at(question, at), *(substitute(part, {name: point}) for part in near)])
    yield obligation(
        question, "sharp", "there is a point that near", show, [*choice.when, rel(short, ">", 0)]
    )
