"""Whether a proof that was found does without some of its givens. That is far cheaper than a new search.

Nothing here is trusted: it only tells which givens a new search may leave out.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from proofs_checks.kernel.arith import follows
from proofs_checks.kernel.context import Context
from proofs_checks.kernel.rules import Checker
from proofs_checks.kernel.steps import Arith, Citation, Generalize, Lemma, Rejected, Split, Step, Steps, Use
from proofs_checks.search.workspace import FAIR
from symbolic.syntax.substitution import body_at, substitute
from symbolic.syntax.tree import Node, Or, Var

_SECONDS = 0.1
"""For one question to Z3."""


def survives(lemma: Lemma, dropped: Collection[Node]) -> bool:
    statement = replace(lemma.statement, givens=tuple(g for g in lemma.statement.givens if g not in dropped))
    try:
        _follow(Checker(statement, lemma.measure), lemma.steps, Context(statement)).require([statement.goal])
    except Rejected:
        return False
    return True


def _follow(checker: Checker, steps: Steps, context: Context) -> Context:
    """Take the steps, and skip each that now fails, since the goal may not need it."""
    for step in steps:
        with suppress(Rejected):
            _take(checker, step, context)
    return context


def _take(checker: Checker, step: Step, context: Context) -> None:
    match step:
        case Arith(goal, using, rewriting):
            context.require_defined(goal)
            using, rewriting = (tuple(filter(context.knows, known)) for known in (using, rewriting))
            if follows(replace(step, using=using, rewriting=rewriting), context.integers, FAIR, _SECONDS):
                context.add(goal)
        case Split(goal, branches):
            context.require([Or(tuple(branch.condition for branch in branches))])
            for branch in branches:
                child = context.child()
                child.add(branch.condition)
                _follow(checker, branch.steps, child).require([goal])
            context.add(goal)
        case Generalize(goal, name, steps):
            _follow(checker, steps, context.enter(goal, name)).require([body_at(goal, Var(name))])
            context.add(goal)
        case Use(Lemma(name, statement) as lemma, values):
            unmet = [g for g in statement.givens if not context.knows(substitute(g, dict(values)))]
            if unmet and survives(lemma, unmet):
                met = tuple(given for given in statement.givens if given not in unmet)
                step = Use(Citation(name, replace(statement, givens=met), ""), values)
            checker.apply(step, context)
        case _:
            checker.apply(step, context)
