"""Bounds side by side. Each table is short, so that a page can end between two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.content.bounds import BoundContent
from symbolic.latex import escape
from symbolic.syntax.tree import ZERO, Node, rel
from symbolic.typeset import bounds
from symbolic.typeset.page import Page

_PADDING = 12


def table(room: float, shares: Sequence[float], rows: Sequence[Sequence[str]], headed: bool = True) -> str:
    """Rows of LaTeX in columns that take these shares of the width. A row of one cell spans them all."""
    columns = "".join(f"p{{{share * room - _PADDING:.0f}pt}}" for share in shares)
    lines = [
        " & ".join(rf"\raggedright {cell}" for cell in row)
        if row[1:]
        else rf"\multicolumn{{{len(shares)}}}{{l}}{{{row[0]}}}"
        for row in rows
    ]
    ended = [line + r" \tabularnewline" for line in lines]
    ended[0] += r" \hline" * headed
    body = "\n".join(ended)
    return (
        rf"\noindent{{\small\renewcommand{{\arraystretch}}{{1.35}}\begin{{tabular}}{{{columns}}}"
        f"\n{body}\n\\end{{tabular}}}}"
    )


def _listed(page: Page, formulas: Sequence[Node]) -> str:
    return ", ".join(f"${page.math(formula)}$" for formula in formulas)


def regimes(listed: Sequence[tuple[Page, BoundContent]]) -> Iterator[str]:
    """A row for each regime: where it applies, what it gives, and the parameter that proves it."""
    for number, (page, bound) in enumerate(listed):
        rows = [("", "Regime", "Bound", "Proved at")] if number == 0 else []
        title = (rf"\textbf{{{escape(bound.name)}:}} ${bounds.left_side(page, bound)}$",)
        body = [
            (
                escape(regime.label),
                _listed(page, regime.conditions),
                _listed(page, [regime.formula]),
                ", ".join(f"${page.name(n)} = {page.math(c[0])}$" for n, c in regime.candidates.items()),
            )
            for regime in bound.regimes
        ]
        if not body and bound.target is not None:
            body = [("", "", _listed(page, [bound.target]), f"every ${page.name(bound.parameter)}$")]
        yield table(page.room, (0.065, 0.18, 0.385, 0.37), [*rows, title, *body], headed=number == 0)


def optima(listed: Sequence[tuple[str, Page, BoundContent]]) -> str:
    """A row for each objective: its optimum, or the equation of one that has no single closed form."""
    from symbolic.derive.relaxed_optimum import derive

    rows = [("Objective", "Optimum")]
    for name, page, bound in listed:
        found, parameter = derive(bound), page.name(bound.parameter)
        if found and found.forms[1:] and found.equation is not None:
            rows.append((name, f"the positive root of ${page.math(rel(found.equation, '=', ZERO))}$"))
        elif found:
            rows.append((name, f"${parameter} = {page.math(found.forms[0][0])}$"))
    return table(listed[0][1].room, (0.4, 0.6), rows)
