"""A bound: its regimes as cases, then the objective that they come from."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.content.bounds import BoundContent, Regime
from symbolic.latex import escape
from symbolic.syntax.tree import And, Node, Var, conjuncts
from symbolic.typeset.lines import lines, width
from symbolic.typeset.page import SIGNS, Page, align, listed, sentence, tag


def left_side(page: Page, bound: BoundContent) -> str:
    return f"{page.math(bound.quantity)} {SIGNS[bound.relation]}"


def _condition(page: Page, conditions: Sequence[Node]) -> str:
    return r"\text{if } " + r",\ ".join(map(page.math, conditions)) if conditions else r"\text{otherwise}"


def _stacked(rows: Sequence[str]) -> str:
    first, *rest = rows
    return r"\begin{aligned}&" + r" \\ &\qquad {}".join([first, *rest]) + r"\end{aligned}"


def _cases(page: Page, left: str, branches: Sequence[tuple[str, str, str]]) -> list[str]:
    """The rows for `left` and a brace around each formula, condition and label."""
    formulas, conditions = ([width(branch[i]) for branch in branches] for i in (0, 1))
    labels = max(5 * len(label) + 12 if label else 0 for *_, label in branches)
    beside = width(left) + max(formulas) + max(conditions) + labels + 35 < page.room
    apart = not beside and width(left) > page.room / 6
    rows = []
    for formula, condition, label in branches:
        mark = rf"\text{{{escape(label)}}}" if label else ""
        if beside:
            rows.append(rf"\displaystyle {formula} & {condition}" + (rf" \quad {mark}" if mark else ""))
        else:
            room = page.room - labels - 35 - (10 if apart else width(left))
            rows.append(_stacked([*lines(formula, room), *lines(condition, room - 20)]) + f" & {mark}")
    cases = "\\begin{cases}\n    " + " \\\\[1.5ex]\n    ".join(rows) + "\n  \\end{cases}"
    return [f"&{left}", rf"&\quad {cases}"] if apart else [f"&{left} {cases}"]


def statement(page: Page, bound: BoundContent) -> tuple[list[str], str]:
    """The rows of an alignment that state the bound, and its label."""
    left = left_side(page, bound)
    if not bound.regimes:
        assert bound.target is not None
        right = page.math(bound.target)
        if bound.parameter:
            best = r"\max" if bound.relation == ">=" else r"\min"
            right = rf"{best}_{{{page.name(bound.parameter)}}} \left[{right}\right]"
        return page.rows(f"{left} {right}"), ""
    first = bound.regimes[0]
    if len(bound.regimes) == 1 and set(conjuncts(And(first.conditions))) <= set(conjuncts(And(bound.givens))):
        return page.rows(f"{left} {page.math(first.formula)}", 40 if first.label else 0), first.label
    branches = [(page.math(r.formula), _condition(page, r.conditions), r.label) for r in bound.regimes]
    return _cases(page, left, branches), ""


def _range(page: Page, bound: BoundContent, end: str) -> str:
    words = f"every {'integer' if bound.integer else 'real'} ${page.math(Var(bound.parameter))}$"
    limits = [page.math(limit) for limit in bound.limits]
    return f"{words} with{page.phrase(limits, end)}" if limits else f"{words}{end} "


def _route(page: Page, bound: BoundContent, regime: Regime) -> str:
    """How a regime follows, or nothing if there is nothing to say."""
    steps = [escape(regime.note)] if regime.note else []
    if regime.by is not None:
        steps.append(f"see {escape(regime.by.name)}")
    if regime.own_objective is not None:
        steps.append("start from" + page.phrase([page.math(regime.own_objective)]).rstrip(" "))
    for name, candidates in regime.candidates.items():
        chosen = [f"${page.math(Var(name))} = {page.math(choice)}$" for choice in candidates]
        steps.append(f"take {'the better of ' if chosen[1:] else ''}{listed(chosen)}")
    if regime.expect:
        steps.append(rf"this step is known to be \emph{{{regime.expect}}}")
    if not steps:
        return ""
    when = listed([f"${page.math(condition)}$" for condition in regime.conditions])
    words = "; ".join(steps).replace("\\end{align*}\n;", "\\end{align*}\nand")
    return sentence(f"If {when}: {words}" if when else words[0].upper() + words[1:])


def routes(page: Page, bound: BoundContent) -> str:
    """How each regime follows from the objective."""
    found = [route for regime in bound.regimes if (route := _route(page.inside_list(), bound, regime))]
    return page.items(("", route) for route in found) if found[1:] else "".join(found) + " "


def minimum(page: Page, bound: BoundContent) -> str:
    """The objective, and its real optimum."""
    assert bound.target is not None
    return "The objective is" + page.display(page.math(bound.target), end=".") + _optimum(page, bound)


def _optimum(page: Page, bound: BoundContent) -> str:
    if not bound.parameter or not bound.regimes:
        return ""
    from symbolic.derive.relaxed_optimum import derive

    optimum = derive(bound)
    if optimum is None:
        return ""
    left = f"{{{page.math(Var(bound.parameter))}}}^\\star ="
    words = f"Over the reals, the objective is {'greatest' if bound.relation == '>=' else 'least'} at"
    if len(optimum.forms) == 1:
        return words + page.phrase([f"{left} {page.math(optimum.forms[0][0])}"], ".")
    branches = [(page.math(form), _condition(page, when), "") for form, when in optimum.forms]
    return words + align(_cases(page, left, branches))


def prose(page: Page, bound: BoundContent, *, proofs: bool) -> str:
    rows, label = statement(page, bound)
    rows[-1] += tag(label)
    words = escape(bound.note) + " " * bool(bound.note) + page.introduction(bound.givens)
    words += ("Then" if words else "We have") + align(rows)
    if bound.parameter and not bound.regimes:
        words += f"This ranges over {_range(page, bound, '.')}"
    if bound.cited:
        words += sentence(f"Source: {escape(bound.cited)}") + " "
    if not proofs:
        return words
    if bound.target is not None and bound.regimes:
        span = f"For {_range(page, bound, ',')}the" if bound.parameter else "The"
        words += f"{span} starting point is"
        words += page.display(f"{left_side(page, bound)} {page.math(bound.target)}", end=".")
    return words + routes(page, bound) + _optimum(page, bound)
