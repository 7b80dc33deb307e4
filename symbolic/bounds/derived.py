"""What a bound leaves out, as SymPy proposes it: its regimes, and the formula that a choice gives.

`objective="a/t + t", over="t: real, t >= 1"` gets `a + 1` for `a <= 1`, and `2*sqrt(a)` beyond. Nothing
here is trusted: the bound's claims say that the result is right.
"""

from __future__ import annotations

from symbolic.content.bounds import BoundContent, Regime
from symbolic.derive.questions import NoAnswer, Question
from symbolic.syntax.statement import unfold
from symbolic.syntax.tree import Node, conjuncts


def _question_of(bound: BoundContent, objective: Node, *more: Node) -> Question:
    givens = [*bound.domain, *map(bound.unfold, more)]
    return Question(
        unfold(bound.unfold(objective)),
        tuple(part for given in givens for part in conjuncts(unfold(given))),
        tuple(name for name in (*bound.setting.named, bound.parameter) if bound.is_integer(name)),
        (bound.parameter,),
        maximize=bound.relation == ">=",
    )


def derived_regimes(bound: BoundContent) -> list[Regime]:
    """Raises NoAnswer, with the reason."""
    if bound.target is None or not bound.parameter:
        raise NoAnswer("it has no parameter to choose")
    question = _question_of(bound, bound.target, *bound.limits)
    question.require_smooth()  # before SymPy is loaded
    from symbolic.derive.optimize import propose_optimum

    choices = propose_optimum(question).choices
    return [Regime(list(choice.when), gives=choice.value, **choice.at) for choice in choices]  # type: ignore[arg-type]


def value_at(bound: BoundContent, objective: Node, when: tuple[Node, ...], choices: tuple[Node, ...]) -> Node:
    """The objective at the best of the choices, simplified where it can be."""
    from symbolic.derive.region import Region
    from symbolic.derive.writing import written

    values = []
    for choice in choices:
        question = _question_of(bound, bound.at_choice(objective, choice), *when)
        try:
            region = Region(question, ())
            values.append(written(region.expr(question.subject), region))
        except NoAnswer:  # the regime is empty, which its claims will say
            values.append(question.subject)
    return bound.best_of(values)
