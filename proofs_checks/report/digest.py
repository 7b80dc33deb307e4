"""What every report says of a document: the count, the proved theorems, and what matters at a slip."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from proofs_checks.results import Result
from proofs_checks.run.outcomes import FAULTS
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Rel

if TYPE_CHECKING:
    from proofs_checks.documents import DocumentStep
    from proofs_checks.documents.tex.blocks import Spot
    from proofs_checks.run.targets import Entry

_NAME = re.compile(r"`([^`]*)`|([^\W\d]\w*'*)")
_ORDER = (*FAULTS, "suspect", "undecided", "unread", "proved")


@dataclass(frozen=True, eq=False)
class Judged:
    """A step of a document, with its result."""

    entry: Entry
    result: Result

    @property
    def step(self) -> DocumentStep:
        return cast("DocumentStep", self.entry.subject)

    @property
    def standing(self) -> str:
        """Its verdict in a reader's words; for what is no claim, its role."""
        result = self.result
        if result.role != "claim":
            return result.role
        words = {"unknown": "undecided", "tested": "undecided", "skipped": "unread"}
        return "suspect" if result.suspect else words.get(result.verdict, result.verdict)

    @property
    def is_doubted(self) -> bool:
        return self.standing in (*FAULTS, "suspect")


def steps_among(entries: Sequence[Entry], results: Sequence[Result]) -> list[Judged]:
    return [Judged(entry, result) for entry, result in zip(entries, results, strict=True) if entry.document]


def worst_first(steps: Sequence[Judged]) -> list[Judged]:
    """Among suspects, those with a fix come first."""
    rank = {standing: k for k, standing in enumerate(_ORDER)}
    return sorted(
        steps, key=lambda s: (rank.get(s.standing, len(rank)), s.result.suspect and not s.result.fix)
    )


def counts(steps: Sequence[Judged]) -> list[tuple[str, int]]:
    """How many claims have each standing, the proved ones first."""
    found = Counter(step.standing for step in steps)
    return [(standing, found[standing]) for standing in ("proved", *_ORDER[:-1]) if found[standing]]


def count_in_words(steps: Sequence[Judged]) -> str:
    """As "212 claims: 81 proved, 3 suspect, 128 undecided"."""
    found = dict(counts(steps))
    total = sum(found.values())
    if not total:
        return "0 claims: nothing was checked"
    parts = (f"{count:,} {standing}" for standing, count in ({"proved": 0} | found).items())
    return f"{total:,} claim{'s' * (total > 1)}: {', '.join(parts)}"


@dataclass(frozen=True)
class ProvedTheorem:
    title: str
    spot: Spot
    steps: list[Judged]
    at: int

    @property
    def summary(self) -> str:
        count = len(self.steps)
        assumed = dict.fromkeys(said for step in self.steps for said in step.result.assumes)
        told = "its one claim" if count == 1 else f"all {count} claims of its statement and proof"
        return told + f", assuming {', '.join(assumed)}" * bool(assumed)


def proved_theorems(steps: Sequence[Judged]) -> Iterator[ProvedTheorem]:
    """Those that state a claim, and all of whose claims are proved and rest on no step that is not."""
    from proofs_checks.documents.tex.blocks import Begin

    results = {step.entry: step for step in steps}
    for document, entries in {step.entry.document: step.entry.siblings for step in steps}.items():
        assert document
        groups: dict[int | None, list[DocumentStep]] = {}
        for step in document.steps:
            if step.role == "claim" or (step.role == "other" and step.is_stated):
                groups.setdefault(step.theorem, []).append(step)
        for block in document.typescript.blocks:
            if isinstance(block, Begin) and block.heading and (own := groups.pop(block.at, [])):
                judged = [results[entries[step.id]] for step in own if entries[step.id] in results]
                proved = [
                    s
                    for s in judged
                    if s.standing == "proved" and entries.keys().isdisjoint(s.result.rests_on)
                ]
                if len(proved) == len(own) and any(step.is_stated for step in own):
                    title = f"{block.heading} {block.number}".strip()
                    yield ProvedTheorem(title, document.typescript.spot(block.at), proved, block.at)


def trimmed(judged: Judged) -> Result:
    """With only those values and givens of its point that are about the step's own symbols."""
    step, result = judged.step, judged.result
    if step.goal is None or not result.witness:
        return result
    said = [known.formula for known in (*step.givens, *step.earlier) if known.formula]
    symbols = step.goal.free.union(*(formula.free for formula in said))

    def names(source: str) -> set[str]:
        found = {quoted or plain for quoted, plain in _NAME.findall(source)} | {source}
        if source in (result.witness or ()) and source not in symbols:
            found.add(source.partition("_")[0])  # the point names the member x[t] as x_t
        return (found & symbols) - set(re.findall(r"for all (\w+)", source))

    own, used = set(step.goal.free), set[str]().union(*map(names, result.given))
    for _ in step.givens:
        own.update(*(k.names & used for k in step.givens if k.definition and k.definition.name in own))
    statement = result.statement.replace("`", "")
    shown = [name for name in result.witness if own & names(name) or (len(name) > 3 and name in statement)]
    written, links = step.goal.free, (known.formula for known in step.earlier)
    before = {text(link) for link in links if isinstance(link, Rel) and link.right is step.goal.left}
    shown.sort(key=lambda name: name not in statement and written.isdisjoint(names(name)))
    return replace(
        result,
        witness={name: result.witness[name] for name in shown},
        given=[given for given in result.given if set() < names(given) <= own and given not in before],
    )
