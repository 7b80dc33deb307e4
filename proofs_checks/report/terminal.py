"""Results as lines of text. Users' words are never read as markup or as terminal codes."""

from __future__ import annotations

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from proofs_checks.results import Result
from proofs_checks.run.outcomes import FAULTS, UNDECIDED, WORST_FIRST, is_finding, joined_statements

_RED, _GREEN, _YELLOW, _BLUE, _MAGENTA = "1;31", "32", "33", "34", "35"
_VERDICT_WIDTH = max(map(len, WORST_FIRST))
_MAX_ID_WIDTH = 44
_LONG_STATEMENT = 160


def printable(text: str) -> str:
    """`text` with every control character but the line break spelt out."""
    if text.isprintable():
        return text
    text = text.replace("\t", " ")
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def place(result: Result) -> str:
    """`file:line`, as editors jump to it."""
    file = result.file or ""
    if os.path.isabs(file) and file.startswith(here := os.path.join(os.getcwd(), "")):
        file = file.removeprefix(here)
    return _one_line(f"{file}:{result.line}" if result.line else file)


def value_text(value: Any) -> str:
    return f"[{', '.join(map(value_text, value))}]" if isinstance(value, list | tuple) else str(value)


def evidence(result: Result) -> Iterator[str]:
    """Why the result has its verdict, a line for each kind of evidence."""
    if result.reason:
        yield result.reason.removeprefix("suspect: ")
    if result.witness:
        yield "at " + ", ".join(f"{name} = {value_text(value)}" for name, value in result.witness.items())
    if result.failing and result.sides is None:
        yield f"{'no value' if result.verdict == 'undefined' else 'fails'}: {result.failing}"
    elif result.failing not in ("", result.statement):
        yield f"fails: {result.failing}"
    if result.sides:
        yield f"left side:  {result.sides[0]}"
        yield f"right side: {result.sides[1]}"
    if result.verdict == "tested" and not any(f"{result.points:{s}}" in result.reason for s in ("", ",")):
        yield f"{result.points:,} admissible points tried"
    if result.fix:
        yield f"fix: {result.fix}"
    if result.needs:
        yield f"it follows from: {result.needs}"
    if result.note:
        yield f"note: {result.note}"


def grounds(step: Result) -> Iterator[str]:
    """What the proof of a step leans on."""
    for premise in step.premises:
        where = (
            f"line {premise['line']}"
            if premise["file"] == step.file
            else f"{premise['file']}:{premise['line']}"
        )
        yield f"from {premise['statement']} ({where})"
    if step.assumes:
        yield f"assuming {', '.join(step.assumes)}"
    if step.rests_on:
        yield f"rests on {', '.join(step.rests_on)}"
    if step.note:
        yield f"note: {step.note}"


def _share_proved(steps: Sequence[Result]) -> str:
    claims = [step for step in steps if step.role in ("claim", "")]
    proved, suspects = sum(s.verdict == "proved" for s in claims), sum(s.suspect for s in claims)
    told = (
        f"{proved:,} of {len(claims):,} claims proved"
        + f", {suspects:,} suspect{'s' * (suspects > 1)}" * bool(suspects)
    )
    others = len(steps) - len(claims)
    return told + f"; {others:,} other formula{' is' if others == 1 else 's are'} not judged" * bool(others)


def expectation(result: Result) -> str:
    """How the verdict compares with the one expected, if any is."""
    if result.expect in (None, result.verdict):
        missed = [step for step in result.steps if step.expect and is_finding(step)]
        told = "; ".join(f"{step.id}: {expectation(step)}" for step in missed)
        return _one_line(told) or ("as expected" if result.expect else "")
    return f"expected {result.expect}, but it is {result.verdict}"


@dataclass(frozen=True)
class Screen:
    """How text is laid out. Without a `width`, as in a pipe, nothing is wrapped."""

    width: int | None = None
    colour: bool = False
    strict: bool = False
    suspects: bool = False

    def is_finding(self, result: Result) -> bool:
        return is_finding(result, strict=self.strict, suspects=self.suspects)

    def table(self, results: Sequence[Result], *, whole: bool = False) -> Iterator[str]:
        """A row for each result, with the evidence under those that need attention.

        With `whole`, every statement that its row cuts short is repeated in full.
        """
        id_width = min(max((len(result.id) for result in results), default=0), _MAX_ID_WIDTH)
        for result in results:
            yield from self._row(result, id_width, whole)

    def steps(self, steps: Sequence[Result], *, everything: bool) -> Iterator[str]:
        """Each led by its place, as a compiler's messages are. By default those to look at, worst first."""
        if not everything:
            noted = [step for step in steps if self.is_finding(step) or step.witness or step.internal_error]
            steps = sorted(
                noted, key=lambda step: (step.verdict not in FAULTS, not step.suspect, not step.fix)
            )
        for step in steps:
            read = step.verdict != "skipped"
            statement = _one_line(step.statement) if read else self._shortened(step.statement, None)
            label = f"{_one_line(step.label)}: " if step.label else ""
            yield f"{place(step)}: {self._verdict(step)}: {label}{statement}"
            if step.verdict != "proved":
                yield from self._facts(step, 4, given=bool(step.witness))
            for line in grounds(step) if step.verdict == "proved" else ():
                yield from self._wrapped(line, 4)

    def warnings(self, warnings: Iterable[tuple[str, int, str]]) -> Iterator[str]:
        for file, line, message in warnings:
            yield f"{_one_line(file)}:{line}: {self._painted('warning', _YELLOW)}: {_one_line(message)}"

    def _row(self, result: Result, id_width: int, whole: bool) -> Iterator[str]:
        name = _one_line(result.id).ljust(id_width)
        lead = f"{self._verdict(result, _VERDICT_WIDTH)}  {name}  "
        room = self.width and self.width - _VERDICT_WIDTH - len(name) - 4
        finding = self.is_finding(result)
        statement = self._shortened(result.statement, room) if room is None or room >= 12 else ""
        yield (lead + statement).rstrip()
        indent = _VERDICT_WIDTH + 2 if (self.width or 80) >= 70 else 2
        settled = not finding and result.verdict in ("proved", "cited")
        if statement != _one_line(result.statement) and (whole or not (settled or result.steps)):
            yield from self._wrapped(result.statement, indent)
        if not settled:
            if finding and result.file:
                yield f"{' ' * indent}{place(result)}: {expectation(result) or result.verdict}"
            elif result.expect:
                yield from self._wrapped(expectation(result), indent)
            yield from self._facts(result, indent, given=result.verdict in FAULTS)
        elif result.verdict == "proved":
            if result.rests_on:
                yield from self._wrapped(f"rests on {', '.join(result.rests_on)}", indent)
            if result.note:
                yield from self._wrapped(f"note: {result.note}", indent)

    def detail(self, result: Result, *, explain: bool, indent: int = 0, label: str = "") -> Iterator[str]:
        """One result in full. With `explain`, also its steps and how each was settled."""
        in_parts = explain and result.statement == joined_statements(result.steps) and len(result.steps) > 1
        statement = f"{len(result.steps)} parts" if in_parts else result.statement
        words = self._wrapped(f"{result.verdict}: {label}{statement}", indent, hanging=4)
        yield next(words).replace(result.verdict, self._verdict(result), 1)
        yield from words
        if result.expect:
            yield from self._wrapped(expectation(result), indent + 2)
        yield from self._facts(result, indent + 2, given=True)
        if explain:
            for line in result.explanation:
                depth = len(line) - len(line.lstrip())
                yield from self._wrapped(f"- {line.lstrip()}", indent + 2 + depth)
            for step in result.steps:
                named = step.id and step.id not in (result.id, step.statement)
                yield from self.detail(
                    step, explain=True, indent=indent + 2, label=f"{step.id}: " * bool(named)
                )
        if indent == 0:
            if explain and result.uses:
                yield from self._wrapped(f"uses {', '.join(result.uses)}", 2)
            if result.rests_on and result.verdict != "cited":
                yield from self._wrapped(f"rests on {', '.join(result.rests_on)}", 2)

    def summary(
        self, results: Sequence[Result], steps: Sequence[Result] = (), cached: int = 0
    ) -> Iterator[str]:
        everything = [*results, *steps]
        if steps or not results:
            yield from self._wrapped(_share_proved(steps), 0)
        counts = Counter(result.verdict for result in everything)
        expected = Counter(result.verdict for result in everything if result.expect == result.verdict)
        parts = [
            f"{counts[v]:,} {v}" + (f" ({expected[v]:,} expected)" if v in FAULTS and expected[v] else "")
            for v in sorted(counts, key=lambda verdict: (verdict != "proved", WORST_FIRST.index(verdict)))
        ]
        if parts:
            reused = f"; {cached:,} proof{'s' * (cached > 1)} replayed from the cache" if cached else ""
            yield from self._wrapped(", ".join(parts) + reused, 0)
        findings = sum(map(self.is_finding, everything))
        total = f"{findings:,} finding{'s' * (findings > 1)}" if findings else "no findings"
        yield self._painted(total, _RED if findings else _GREEN)

    def _facts(self, result: Result, indent: int, *, given: bool) -> Iterator[str]:
        if given and result.let:
            yield from self._wrapped(f"let {result.let}", indent)
        if given and result.given:
            yield from self._wrapped(f"given {', '.join(result.given)}", indent)
        for line in evidence(result):
            yield from self._wrapped(line, indent)

    def _verdict(self, result: Result, width: int = 0) -> str:
        if self.is_finding(result):
            colour = _RED
        elif result.verdict in UNDECIDED:
            colour = _YELLOW
        else:
            colour = {"proved": _GREEN, "cited": _BLUE}.get(result.verdict, _MAGENTA)
        word = "suspect" if result.suspect else result.verdict
        return self._painted(word, colour) + " " * (width - len(word))

    def _painted(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self.colour else text

    def _shortened(self, text: str, room: int | None) -> str:
        text, room = _one_line(text), room or _LONG_STATEMENT
        return text if len(text) <= room else text[: room - 3] + "..."

    def _wrapped(self, text: str, indent: int, hanging: int = 2) -> Iterator[str]:
        if self.width:
            indent = min(indent, self.width // 3)
        margin = " " * indent
        for line in printable(text.strip()).split("\n"):
            if self.width is None or indent + len(line) <= self.width:
                yield margin + line
            else:
                yield from textwrap.wrap(
                    line,
                    self.width,
                    initial_indent=margin,
                    subsequent_indent=margin + " " * hanging,
                    break_on_hyphens=False,
                )
