"""The ranges that an author may have in mind without saying so. A step that holds in one is not accused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from proofs_checks.documents.judging.assumptions import exposed, has_range
from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.failures import Screening
from proofs_checks.documents.judging.instances import KnownInstance, throughout
from proofs_checks.documents.judging.loose import Accounts
from proofs_checks.documents.known import subjects
from symbolic.latex.members import occurrences
from symbolic.sorts.terms import Apply, Gradient, Inner, Norm, Notation, Trace, symbol_of
from symbolic.syntax.tree import (
    ONE,
    Add,
    Binder,
    Const,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Rel,
    Var,
    literal,
    rel,
)

_MOST_REGIMES, _LARGE = 16, 8
_COUNTS = frozenset(map(Var, "nNT"))
"""By custom these are never small, but they may be huge."""
_RATIONAL = (Rel, Add, Neg, Mul, Div, Num, Const, Var, Indexed, Apply, Gradient, Inner, Norm)


def _everywhere(formulas: Sequence[Node], binders: Sequence[Binder]) -> list[Node]:
    indices = {binder.index for binder in binders}
    return list(filter(None, (throughout(formula, binders, indices) for formula in formulas)))


def _is_index(part: Node, binders: Sequence[Binder]) -> bool:
    return any(Var(binder.index) is part for binder in binders)


def _customary(case: Case) -> Iterator[Node]:
    """Each number with no lower bound is positive, random or not, and so is each 1 - x."""
    bounded = has_range([known.formula for known in case.certain if known.formula and not known.definition])
    for part, binders in occurrences(case.unfolded):
        is_unbounded = isinstance(part, Var | Indexed) and symbol_of(part) not in bounded
        is_complement = isinstance(part, Add) and part.terms[0] is ONE and isinstance(part.terms[1], Neg)
        if (
            (is_unbounded or is_complement)
            and not _is_index(part, binders)
            and case.sorts.of(part) == "number"
        ):
            yield from _everywhere([rel(part, ">", 0)], binders)


def _extremes(case: Case, accounts: Accounts) -> Iterator[list[Node]]:
    """Each symbol that has no range here is large, or small. In the first regime all are large."""
    ranged = {
        symbol_of(subject)
        for known in case.certain
        if known.formula and not known.definition
        for subject in subjects(known.formula)
    }
    free = {
        symbol_of(part) if isinstance(part, Var | Indexed) else part: (part, binders)
        for part, binders in exposed(case.unfolded)
        if isinstance(part, Var | Indexed | Apply | Notation | Trace)
        and not (isinstance(part, Var | Indexed) and symbol_of(part) in ranged)
        and case.sorts.of(part) == "number"
        and not case.sorts.is_random(part)
        and not _is_index(part, binders)
    }
    choices = []
    for part, binders in free.values():
        ends = [[rel(part, ">=", _LARGE)], [rel(part, ">", 0), rel(part, "<=", Fraction(1, _LARGE))]]
        if part in accounts.terms and (not isinstance(part, Var) or part is case.goal.left):
            ends = [[rel(part, ">", 0)]]  # a premise says how large it is
        elif part in _COUNTS:
            ends[1] = [rel(part, ">=", _LARGE**_LARGE)]
        choices.append([_everywhere(end, binders) for end in ends[: 2 - case.sorts.role(part).integer]])
    for regime in product(*choices) if choices else ():
        yield [formula for end in regime for formula in end]


def _is_rational(goal: Node) -> bool:
    """Whether it only adds, multiplies and divides its terms, so that no branch depends on their sizes."""
    return all(
        (literal(part.exponent) or Fraction(1, 2)).denominator == 1
        if isinstance(part, Pow)
        else isinstance(part, _RATIONAL)
        for part in goal.walk()
    )


def holds_in_a_regime(screening: Screening, accounts: Accounts) -> bool:
    case = screening.case
    # An equation that fails for large values fails for almost all, and so does a rational one that fails.
    most = _MOST_REGIMES if case.goal.op != "=" else 0 if _is_rational(case.unfolded) else 1
    regimes = list(islice(_extremes(case, accounts), most))
    if customary := list(dict.fromkeys(_customary(case))):
        regimes.insert(0, customary)
    return any(
        screening.always_holds(
            case.goal, [KnownInstance(ASSUMED, formula) for formula in regime], is_final=True
        )
        for regime in regimes
    )
