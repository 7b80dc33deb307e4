"""Judge a step. A failure is a finding only where the comments leave the author no way to be right."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from proofs_checks.documents.model import Model
from proofs_checks.documents.steps import DocumentStep
from proofs_checks.results import Result
from symbolic.claims import Claim
from symbolic.syntax.domain import integral
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Neg, Node, Num, Pow, Rel, Var, call, literal, rel

Decide = Callable[[Claim, float], Result]


def _claim(name: str, model: Model, goal: Node, more: Sequence[Node] = ()) -> Claim:
    odd = [name for name in model.integers if re.search(r"[][(),;:]", name)]
    let = "; ".join(f"{text(Var(name))}: integer" for name in model.integers if name not in odd)
    return Claim(
        name, let=let, given=[*model.givens, *(integral(Var(name)) for name in odd), *more], show=goal
    )


def _up_to_rounding(goal: Node) -> Node | None:
    """For an equation with a decimal such as 0.693 on one side, that the other rounds to it."""
    if not isinstance(goal, Rel) or goal.op != "=" or goal.free:
        return None
    sides = [side.operand if isinstance(side, Neg) else side for side in goal.children]
    places = [
        len(side.digits.partition(".")[2]) for side in sides if isinstance(side, Num) and "." in side.digits
    ]
    if not places:
        return None
    return rel(call("abs", goal.left - goal.right), "<", Fraction(1, 10 ** min(places)))


def _is_odd_root(node: Node) -> bool:
    power = literal(node.exponent) if isinstance(node, Pow) else None
    return power is not None and power > 0 and power.denominator > 1 and power.denominator % 2 == 1


def _advice(step: DocumentStep, model: Model) -> list[str]:
    """What keeps a failure from being a finding, and what would settle it."""
    advice = list(step.doubts)
    if model.undeclared:
        names = ", ".join(model.undeclared)
        bounds = ", ".join(f"{name} > 0" for name in model.undeclared)
        advice.append(
            f"the text may limit or define {names}: declare the true range, as in % lemmata: given {bounds}, "
            f"or the value, as in % lemmata: let {model.undeclared[0]} = ..."
        )
    if model.opaque:
        terms = ", ".join(model.opaque)
        advice.append(f"nothing more is known of {terms}: declare what is used with % lemmata: given ...")
    if not advice and not step.commented:
        advice.append("a document without a comment such as % lemmata: given x > 0 has no findings")
    return advice


def _failed(step: DocumentStep, model: Model, result: Result, decide: Callable[..., Result]) -> Result:
    advice = _advice(step, model)
    if result.verdict == "undefined" and model.unsigned:
        again = decide(model.goal, model.unsigned)
        if again.verdict == "proved":
            return replace(again, note="for positive values of the opaque terms")
    rounded = _up_to_rounding(model.goal) if result.verdict == "refuted" and not advice else None
    if rounded and decide(rounded).verdict != "refuted":
        advice.append(r"it may hold up to rounding: write \approx")
    if result.verdict == "undefined" and any(_is_odd_root(node) for node in model.goal.walk()):
        advice.append("an odd root is read only of a number that is not negative")
    if not advice:
        return result
    fault = "fails" if result.verdict == "refuted" else "has no value"
    opening = "it" if step.commented else "suspect: it"
    return replace(
        result, verdict="unknown", reason=f"{opening} {fault} at the point shown, but " + "; ".join(advice)
    )


def judge(step: DocumentStep, seconds: float, decide: Decide | None = None) -> Result:
    if decide is None:
        from proofs_checks.judge.decide import decide as in_this_process

        return judge(step, seconds, in_this_process)
    start, model = time.monotonic(), step.model
    skipped = Result(step.id, "skipped", step.statement, reason=step.skipped, file=step.file, line=step.line)
    if model is None:
        return skipped

    def attempt(goal: Node, more: Sequence[Node] = ()) -> Result:
        return decide(
            _claim(step.id, model, goal, more), max(seconds - (time.monotonic() - start), seconds / 10)
        )

    try:
        result = decide(_claim(step.id, model, model.goal), seconds)
    except ReadError as error:
        return replace(skipped, reason=error.cause)
    if result.verdict in ("refuted", "undefined"):
        result = _failed(step, model, result, attempt)
    elif result.verdict == "vacuous" and (model.assumes or not step.commented):
        reason = "the comments, the conditions beside it and the ranges of its terms contradict each other"
        result = replace(result, verdict="unknown", reason=reason)
    notes = [*model.notes, *([result.note] if result.note else [])]
    if result.verdict == "proved":
        notes += [
            f"in the reading shown, as {doubt.partition(':')[0]}"
            for doubt in step.doubts
            if "unclear" in doubt
        ]
        result = replace(result, reason="; ".join([*notes, result.reason]).strip("; "))
    return replace(
        result,
        id=step.id,
        statement=step.statement,
        file=step.file,
        line=step.line,
        note="; ".join(notes),
        seconds=time.monotonic() - start,
    )
