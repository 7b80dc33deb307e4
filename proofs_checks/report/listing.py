"""The steps of a document on the terminal. Each is led by `file:line:column:`, to which editors jump."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from proofs_checks.report import digest
from proofs_checks.report.digest import Judged
from proofs_checks.report.terminal import Screen, one_line, place, point_text
from proofs_checks.results import Result

if TYPE_CHECKING:
    from proofs_checks.documents.tex.blocks import Caveat

_MOST_SUSPECTS, _MOST_WARNINGS = 6, 4
_LONGEST = 240
ORIGINS = {"comment": "a comment", "text": "the text", "step": "an earlier step"}


@dataclass(frozen=True)
class Listing:
    screen: Screen
    everything: bool = False
    """Whether every step is listed, in reading order and with nothing cut."""

    def steps(self, steps: Sequence[Judged]) -> Iterator[str]:
        """Findings, and then the likeliest suspects."""
        if self.everything:
            yield from (line for step in steps for line in self._step(step))
            return
        ranked = digest.worst_first(steps)
        findings = [s for s in ranked if self.screen.is_finding(s.result) or s.result.internal_error]
        suspects = [s for s in ranked if s.result.suspect and not self.screen.is_finding(s.result)]
        for step in (*findings, *suspects[:_MOST_SUSPECTS]):
            yield from self._step(step)
        for step in suspects[_MOST_SUSPECTS : 2 * _MOST_SUSPECTS]:
            yield self._headline(step)
        yield from _more(len(suspects) - 2 * _MOST_SUSPECTS, "suspect")

    def warnings(self, warnings: Sequence[Caveat]) -> Iterator[str]:
        shown = warnings if self.everything else warnings[:_MOST_WARNINGS]
        for warning in shown:
            where = place(Result("", "skipped", "", file=warning.file, line=warning.line, column=1))
            yield f"{where}: {self.screen.word('warning')}: {one_line(warning.message)}"
        yield from _more(len(warnings) - len(shown), "warning")

    def ending(self, steps: Sequence[Judged]) -> Iterator[str]:
        for theorem in digest.proved_theorems(steps):
            told = f"{one_line(theorem.title)} ({place(theorem.spot)}) is proved: {theorem.summary}"
            yield from self.screen.wrapped(self._cut(told), 0)
        yield from self.screen.wrapped(digest.count_in_words(steps), 0)

    def proof(self, judged: Judged) -> Iterator[str]:
        """A step in full. A proof names its premises first, and then argues."""
        result, wrapped = judged.result, self.screen.wrapped
        if result.verdict != "proved":
            yield from self._step(judged)
            return
        yield self._headline(judged)
        yield self._excerpt(judged)
        for number, premise in enumerate(result.premises):
            lead = "And " if number else "We have "
            source = f"{ORIGINS.get(premise['origin'], 'the text')} at {_place_of(premise, result)}"
            yield from wrapped(f"{lead}{premise['statement']}, by {source}.", 4)
        if result.assumes:
            yield from wrapped(f"Assume {', '.join(result.assumes)}, which the text does not say.", 4)
        lead = "Then" if result.premises or result.assumes else "We have"
        yield from wrapped(f"{lead} {result.statement}{':' if result.explanation else '.'}", 4)
        for line in result.explanation:
            yield from wrapped(line, 6 + len(line) - len(line.lstrip()))
        if result.rests_on:
            yield from wrapped(f"This takes {', '.join(result.rests_on)} on trust.", 4)
        if result.note:
            yield from wrapped(f"note: {result.note}", 4)

    def _cut(self, text: str) -> str:
        return text if self.everything or len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."

    def _headline(self, judged: Judged) -> str:
        result = judged.result
        told = ": ".join(filter(None, (result.label, one_line(result.statement))))
        return f"{place(result)}: {self.screen.verdict(result)}: {self._cut(one_line(told))}"

    def _excerpt(self, judged: Judged) -> str:
        return f"    | {one_line(judged.entry.spot.excerpt if judged.entry.spot else '')}"

    def _step(self, judged: Judged) -> Iterator[str]:
        yield self._headline(judged)
        if judged.is_doubted:
            yield self._excerpt(judged)
        for line in self._facts(digest.trimmed(judged)):
            yield from self.screen.wrapped(line if line.startswith("fix") else self._cut(line), 4)

    def _facts(self, result: Result) -> Iterator[str]:
        reason = result.reason.removeprefix("suspect: ")
        if result.verdict == "proved":
            yield from (f"from {p['statement']} ({_place_of(p, result)})" for p in result.premises)
            yield from [f"assuming {', '.join(result.assumes)}"] * bool(result.assumes)
            yield from [f"rests on {', '.join(result.rests_on)}"] * bool(result.rests_on)
        elif reason:
            yield reason
        point = point_text(result)
        if point or (result.given and result.verdict == "vacuous"):
            givens = f"given {', '.join(result.given)}" * bool(result.given)
            yield "; ".join(filter(None, (f"at {point}" * bool(point), givens)))
        if result.sides:
            yield f"left side: {result.sides[0]}, right side: {result.sides[1]}"
        elif result.failing:
            yield f"{'no value' if result.verdict == 'undefined' else 'fails'}: {result.failing}"
        for name, words in (("fix", result.fix), ("it follows from", result.needs), ("note", result.note)):
            yield from [f"{name}: {words}"] * bool(words)


def _place_of(premise: dict[str, Any], result: Result) -> str:
    return (
        f"line {premise['line']}"
        if premise["file"] == result.file
        else f"{premise['file']}:{premise['line']}"
    )


def _more(count: int, kind: str) -> Iterator[str]:
    if count > 0:
        yield f"{count:,} more {kind}{'s' * (count > 1)}: --all lists them"
