"""What keeps a failure from being a finding: every way in which the author may still be right."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofs_checks.documents.judging.case import Case
from proofs_checks.documents.judging.failures import Failure
from proofs_checks.refute import attack
from symbolic.claims import Claim
from symbolic.latex.members import occurrences
from symbolic.sorts.terms import symbol_of
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Call, Indexed, Neg, Node, Num, Pow, Rel, Var, call, literal, rel


def _holds_up_to_rounding(goal: Node) -> bool:
    """Whether a decimal such as 0.693 stands on one side of an equation, and the other rounds to it."""
    if not isinstance(goal, Rel) or goal.op != "=" or goal.free or not goal.is_scalar:
        return False
    sides = [side.operand if isinstance(side, Neg) else side for side in goal.children]
    places = [len(s.digits.partition(".")[2]) for s in sides if isinstance(s, Num) and "." in s.digits]
    if not places:
        return False
    near = Claim(
        "rounded", show=rel(call("abs", goal.left - goal.right), "<", Fraction(1, 10 ** min(places)))
    )
    return attack(near.refutable.statement, 0.5, thorough=False).verdict is None


def _is_odd_root(node: Node) -> bool:
    power = literal(node.exponent) if isinstance(node, Pow) else None
    return power is not None and power > 0 and power.denominator > 1 and power.denominator % 2 == 1


def conventions(case: Case, failure: Failure) -> Iterator[str]:
    """The customs under which the step may hold."""
    parts = list(case.unfolded.walk())
    if failure.found.verdict == "refuted" and _holds_up_to_rounding(case.unfolded):
        yield r"it may hold up to rounding: write \approx"
    if failure.found.verdict == "undefined":
        if any(map(_is_odd_root, parts)):
            yield "an odd root is read only of a number that is not negative"
        if failure.found.failing.startswith("log") and any(
            isinstance(p, Call) and p.name == "xlogy" for p in parts
        ):
            yield "0 log 0 may stand for 0"


def silences(case: Case, failure: Failure) -> Iterator[str]:
    """What the comments leave open, with the comment that would settle it."""
    told = [case.defined.unfold(i.formula) for i in failure.used if i.known.place.origin == "text"]
    loose = [
        part
        for formula in (case.unfolded, *told)
        for part, binders in occurrences(formula)
        if isinstance(part, Var | Indexed)
        and symbol_of(part) not in case.declared
        and not any(b.index == part.name for b in binders)
    ]
    if names := list(dict.fromkeys(map(text, loose))):
        example = f"% lemmata: given {names[0]} > 0"
        yield f"the text may limit or define {', '.join(names)}: declare the true range, as in {example}"
        return
    named = {
        part
        for k in case.step.givens
        if k.formula and k.place.origin == "comment"
        for part in case.defined.unfold(k.formula).walk()
    }
    if unnamed := [
        gap
        for gap in failure.gaps
        if gap not in named or (not gap.is_scalar and gap in (k.formula for k in case.step.givens))
    ]:
        terms = ", ".join(map(text, unnamed[:4]))
        yield f"nothing more is known of {terms}: declare what is used with % lemmata: given ..."
    elif not case.unfolded.free.isdisjoint(case.defined.defined):
        yield "a definition may reach a term that was given a value at will"
    elif not failure.is_under_all:
        yield "no point was found that meets all that the text may be saying"
