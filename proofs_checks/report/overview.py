"""A paper that has an outline, on the terminal: each result's title and formula, and then the errata."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from proofs_checks.report.terminal import Screen, point_text, printable
from proofs_checks.results import Result
from proofs_checks.run.targets import Entry
from symbolic import Paper, catalog
from symbolic.claims import GRADES
from symbolic.content.outline import Passage
from symbolic.syntax.printer import text

_INDENT, _USUAL_WIDTH, _LONGEST_POINT = 10, 110, 90
_OVER_A_SET = re.compile(r"\((\w+), 1, size_\w+\)| in 1 \.\. size_\w+")
"""The range of an index over its own set, which goes without saying."""
_RELATIONS = {"asymptotic": "= O({})", "limit": "-> {}", "approximate": "~ {}"}


def whole_papers(entries: Sequence[Entry], results: Sequence[Result]) -> dict[Paper, dict[str, Result]]:
    """The papers with an outline of which every result was checked, with those results by key."""
    found: dict[Paper, dict[str, Result]] = {}
    for entry, result in zip(entries, results, strict=True):
        if entry.paper and entry.paper.outline:
            found.setdefault(entry.paper, {})[entry.id.removeprefix(f"{entry.paper.id}/")] = result
    return {paper: by_key for paper, by_key in found.items() if by_key.keys() == paper.results.keys()}


@dataclass(frozen=True)
class Overview:
    screen: Screen
    paper: Paper
    results: Mapping[str, Result]

    def lines(self) -> Iterator[str]:
        outline = self.paper.outline
        assert outline
        yield ""
        yield from self._wrapped(self.paper.title, 0)
        yield "=" * min(len(self.paper.title), self.screen.width or _USUAL_WIDTH)
        yield from self._wrapped(outline.legend.replace("`", ""), 0)
        yield from self._wrapped(
            f"For the hypotheses and the proof of a result: lemmata show {self.paper.id}/ID", 0
        )
        for section in outline.sections:
            yield from ("", printable(section.title), "-" * len(section.title))
            for part in section.parts:
                if isinstance(part, Passage):
                    yield from self._result(part)
        yield from self._errata()

    def _result(self, passage: Passage) -> Iterator[str]:
        result = self.results[passage.key]
        margin = " " * (_INDENT - len(result.verdict))
        first, *rest = self._wrapped(self._title(passage.key), _INDENT, hanging=2)
        yield self.screen.verdict(result) + margin + first.lstrip()
        yield from rest
        for formula in dict.fromkeys(self._formulas(passage)):
            yield from self._formula(_OVER_A_SET.sub(lambda found: found[1] or "", formula))
        yield from self._wrapped(passage.gist, _INDENT + 2, hanging=4)
        if self.screen.is_finding(result):
            yield from self.screen.table([result])
        elif result.verdict == "proved" and result.rests_on:
            cited = ", ".join(id.removeprefix(f"{self.paper.id}/") for id in result.rests_on)
            yield from self._wrapped(f"rests on {cited}", _INDENT + 2, hanging=4)

    def _formula(self, formula: str) -> list[str]:
        """On one line, or else broken first before its condition or its relation."""
        lines = self._wrapped(formula, _INDENT + 2, hanging=4)
        cut = max(formula.find("  if "), 0) or formula.find(" <= ")
        if lines[1:] and cut > 20:
            return [*self._formula(formula[:cut]), *self._wrapped(formula[cut:].strip(), _INDENT + 6)]
        return lines

    def _title(self, key: str) -> str:
        assert self.paper.outline
        title = next(passage.title for passage in self.paper.outline.passages if passage.key == key)
        return f"{title or self.paper.results[key].name}  [{self.paper.id}/{key}]"

    def _formulas(self, passage: Passage) -> Iterator[str]:
        if not isinstance(passage.states, str):
            for claim in passage.states or self.paper.results[passage.key].claims:
                shown = [f"{label} {text(formula)}".strip() for label, formula in claim.shows.items()]
                yield from shown or [claim.prose.replace("`", "")]
            return
        bound = catalog.get(f"{self.paper.id}/{passage.key}")
        if passage.states == "optimum":
            from symbolic.derive.relaxed_optimum import derive

            found = derive(bound)
            assert found
            if found.forms[1:] and found.equation is not None:
                yield f"{bound.parameter} is the positive root of {text(found.equation)}"
            else:
                yield f"{bound.parameter} = {text(found.forms[0][0])}"
            return
        stated = f"{text(bound.quantity)} {_RELATIONS.get(bound.relation, bound.relation + ' {}')}"
        if not bound.regimes and bound.target is not None:
            yield f"{stated.format(text(bound.target))}, for every {bound.parameter}"
        for regime in bound.regimes:
            when = f"  if {', '.join(map(text, regime.conditions))}" if regime.conditions else ""
            yield f"{regime.label} {stated.format(text(regime.formula))}{when}".strip()

    def _errata(self) -> Iterator[str]:
        if any(result.grade for result in self.results.values()):
            yield from ("", "Errata", "------")
        for grade in GRADES:
            for key, result in self.results.items():
                if result.grade != grade:
                    continue
                yield from self._wrapped(f"{grade}: {self._title(key)}", 0, hanging=4)
                yield from self._wrapped(result.note, 4)
                yield from self._wrapped(_failure(result), 4)
                repair = self.results.get(f"{key}-repaired")
                if repair and repair.verdict == "proved":
                    yield from self._wrapped(f"Repaired, and proved, as {key}-repaired.", 4)

    def _wrapped(self, words: str, indent: int, hanging: int = 0) -> list[str]:
        width = self.screen.width or _USUAL_WIDTH
        margin = " " * min(indent, width // 3)
        return textwrap.wrap(
            printable(words),
            width,
            initial_indent=margin,
            subsequent_indent=margin + " " * hanging,
            break_on_hyphens=False,
            break_long_words=False,
        )


def _failure(result: Result) -> str:
    if not result.sides:
        return ""
    point = point_text(result)
    where = f"At {point}" if len(point) <= _LONGEST_POINT else "At an exact point"
    what = "the step that fails" if result.verdict == "gap" else "the statement"
    return f"{where}, the sides of {what} are {result.sides[0]} and {result.sides[1]}."
