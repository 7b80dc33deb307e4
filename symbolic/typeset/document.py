"""Claims, groups, bounds and papers, put together as a fragment or a document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from symbolic import catalog, facts
from symbolic.bounds import Bound
from symbolic.claims import Claim, Group, Paper
from symbolic.proofs import Use, walk
from symbolic.syntax.errors import ReadError
from symbolic.syntax.latex import escape
from symbolic.typeset import bounds, proofs
from symbolic.typeset.page import Page, sentence

_ARTICLE_WIDTH, _OWN_WIDTH, _NOTEBOOK_WIDTH = 340, 455, 520
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[textwidth=165mm, textheight=240mm]{geometry}
\usepackage{amsmath, amssymb}
\allowdisplaybreaks
\sloppy
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6ex}
\begin{document}
"""


def latex(*subjects: Any, standalone: bool = False, proofs: bool = True) -> str:
    """LaTeX for claims, groups, bounds and papers. A pair of an id and one of these is a paper's result."""
    writer = _Writer(_OWN_WIDTH if standalone else _ARTICLE_WIDTH, proofs)
    for subject in subjects:
        writer.expect(subject)
    body = "\n\n".join(block.strip() for subject in subjects for block in writer.blocks(subject) if block)
    # No line may be blank before a display, which would add a gap.
    body = re.sub(r" *\n\s*(\\(?:begin|end)\{(?:align\*|itemize)\})", r"\n\1", body)
    return f"{_PREAMBLE}\n{body or '~'}\n\n\\end{{document}}\n" if standalone else body + "\n"


def _claims(subject: Any) -> Iterator[Claim]:
    """The claims that are typeset as such; a bound's are not, and expanding it would run SymPy."""
    if isinstance(subject, tuple):
        yield from _claims(subject[1])
    elif isinstance(subject, Paper | Group):
        for part in subject.parts if isinstance(subject, Group) else subject.results.values():
            yield from _claims(part)
    elif not isinstance(subject, Bound):
        yield from subject.claims


def _warning(subject: Any) -> str:
    expect = getattr(subject, "expect", None)
    return "" if expect in (None, "proved", "cited") else rf"Expected verdict: \textbf{{{escape(expect)}}}. "


def _remarks(subject: Claim | Group) -> str:
    return _warning(subject) + (sentence(escape(subject.note)) + " " if subject.note else "")


def _value(value: Any) -> str:
    return f"({', '.join(map(_value, value))})" if isinstance(value, list | tuple) else str(value)


class _Writer:
    def __init__(self, room: float, proofs: bool) -> None:
        self.room, self.proofs = room, proofs
        self.listed: set[Claim] = set()
        self.written: set[object] = set()

    def expect(self, subject: Any) -> None:
        self.listed.update(_claims(subject))

    def blocks(self, subject: Any, heading: bool = True) -> Iterator[str]:
        if isinstance(subject, Paper):
            yield rf"\section*{{{escape(subject.title)}}}"
            for key, result in subject.results.items():
                yield from self.blocks((f"{subject.id}/{key}", result))
        elif isinstance(subject, tuple):
            yield from self.result(*subject)
        elif isinstance(subject, Bound):
            yield from self.bound(subject, heading)
        elif isinstance(subject, Claim):
            yield from self.claim(subject, heading)
        else:
            if heading:
                yield rf"\subsubsection*{{{escape(subject.name)}}}"
            if isinstance(subject, Group) and (remarks := _remarks(subject)):
                yield remarks
            for part in subject.parts if isinstance(subject, Group) else subject.claims:
                yield from self.blocks(part)

    def result(self, id: str, subject: Any) -> Iterator[str]:
        yield rf"\subsection*{{{escape(subject.name)}}}" + "\n" + rf"\texttt{{{escape(id)}}}"
        stated = None
        with suppress(catalog.UnknownIdError):
            stated = catalog.get(id)
        if stated is None or stated is subject or stated.regimes in self.written:
            yield from self.blocks(subject, heading=False)
            return
        if not self.proofs and not stated.expect:
            # The derivation, which is left out, would have given the warning.
            yield _warning(subject) or "".join(dict.fromkeys(map(_warning, _claims(subject))))
        yield from self.bound(stated, heading=False)
        if self.proofs:
            yield from self.blocks(subject, heading=isinstance(subject, Claim))

    def bound(self, bound: Bound, heading: bool) -> Iterator[str]:
        self.written.add(bound.regimes or bound)
        page = Page(self.room, bound.scope, bound.notation)
        words = _warning(bound) + bounds.prose(page, bound, proofs=self.proofs)
        if self.proofs and (bound.proofs or any(regime.proof for regime in bound.regimes)):
            proved = [claim for claim in bound.claims if claim.hints]
        else:
            proved = []
        yield (rf"\paragraph{{{sentence(escape(bound.name))}}} " if heading else "") + words
        for claim in proved:
            yield from self.claim(claim, heading=True)

    def claim(self, claim: Claim, heading: bool) -> Iterator[str]:
        title = rf"\paragraph{{{sentence(escape(claim.name))}}} "
        if claim in self.written:
            yield (title if heading else "") + "See above."
            return
        self.written.add(claim)
        # What the proof leans on comes first, unless it has a place of its own here or in a paper.
        named = [hint.claim for hint in walk(claim.hints) if isinstance(hint, Use) and hint.claim]
        for helper in named if self.proofs else ():
            elsewhere = helper in self.listed or helper.id != helper.name or facts.is_fact(helper)
            if not elsewhere and helper not in self.written:
                heading = True
                yield from self.claim(helper, heading=True)
        page = Page(self.room, claim.scope, claim.notation)
        words = _remarks(claim) + (sentence(escape(claim.prose)) + " " if claim.prose else "")
        if claim.shows:
            setting = page.setting(claim.givens)
            shown = [(label, page.math(show)) for label, show in claim.shows.items()]
            words += setting + ("Then" if setting else "The claim is") + page.displays(shown, ".")
        if claim.counterexample:
            point = ", ".join(f"{name} = {_value(value)}" for name, value in claim.counterexample.items())
            words += rf"Offered as a counterexample: \texttt{{{escape(point)}}}. "
        if claim.cited:
            words += sentence(f"Cited from {escape(claim.cited)}")
        yield (title if heading else "") + words
        if self.proofs and claim.hints:
            try:
                yield rf"\noindent\emph{{Proof.}} {proofs.prose(page, claim.hints).strip()}"
            except ReadError as error:
                cause = f"{error.cause} (in the proof of {claim.name}, {claim.file}:{claim.line})"
                raise ReadError(cause, error.text, error.position) from None


def _plain(name: str) -> str:
    """A name for MathJax and KaTeX, which disagree on escapes within \\text."""
    return r"\text{" + re.sub(r"[\\{}$%&#^_~<>`\s]+", " ", name) + "}"


def _notebook_rows(subject: Any) -> Sequence[str]:
    title = [rf"&\underline{{{_plain(subject.title if isinstance(subject, Paper) else subject.name)}}}"]
    if isinstance(subject, Paper):
        return [*title, *(f"&{_plain(f'{key}: {part.name}')}" for key, part in subject.results.items())]
    if not isinstance(subject, Claim | Bound):
        parts = subject.parts if isinstance(subject, Group) else subject.claims
        return [*title, *(row for part in parts for row in _notebook_rows(part))]
    page = Page(_NOTEBOOK_WIDTH, subject.scope, subject.notation)
    if isinstance(subject, Bound):
        rows = bounds.statement(page, subject)[0]
    else:
        rows = [row for show in subject.shows.values() for row in page.rows(page.math(show))]
    scope = subject.scope
    integers = [v.name for v in scope.variables.values() if v.integer and not v.name.startswith("size_")]
    givens = [
        page.math(g)
        for g in (*scope.implied, *subject.givens)
        if not all(n.startswith("size_") for n in g.free)
    ]
    givens += [rf"{page.name(name)} \in \mathbb{{Z}}" for name in integers]
    for word, formulas in (("given", givens), ("where", page.definitions(scope.functions))):
        rows += page.rows(rf"\quad\text{{{word} }} " + r", \ ".join(formulas)) if formulas else []
    prose = subject.prose if isinstance(subject, Claim) else ""
    return [*title, *rows, *([f"&{_plain(prose)}"] if prose else [])]


def notebook(subject: Any) -> str:
    """The statement alone, as one display, which is all that Jupyter renders."""
    return "$$\\begin{aligned}\n" + " \\\\\n".join(_notebook_rows(subject)) + "\n\\end{aligned}$$"
