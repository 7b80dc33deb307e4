"""The sequences that a document updates in one place only. Later proofs can only mean that update."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from proofs_checks.documents.prose.sentences import Math, Passage, Sentence
from proofs_checks.documents.scopes import kind_of
from proofs_checks.documents.tex.blocks import Begin, End
from symbolic.latex.names import name_of
from symbolic.latex.tokens import is_letter, written

_SCRIPT = r"(?:[_^](?:\w|\{[^{}]*\}))?"
_NEXT_MEMBER = re.compile(rf"{_SCRIPT}[_^]\{{[^{{}}]*\+1[^{{}}]*\}}{_SCRIPT}(?:=|\\coloneqq|\\in)")


def _updated(math: Math) -> Iterator[str]:
    """The letter of each x_{t+1} that stands at the start of an equation."""
    starts = [math.tokens, *([*chain[0].left, *chain[0].sign] for chain in math.chains)]
    for tokens in filter(None, starts):
        if is_letter(tokens[0].text) and _NEXT_MEMBER.match(written(tokens[1:]).replace(" ", "")):
            yield name_of((tokens[0].text,))


def updated_once(passages: Sequence[Passage]) -> set[str]:
    """A proof may recall an update, so what stands there is not counted."""
    counts, proofs = Counter[str](), list[str]()
    for passage in passages:
        if isinstance(passage, Begin) and kind_of(passage) == "proof":
            proofs.append(passage.name)
        elif isinstance(passage, End) and proofs[-1:] == [passage.name]:
            proofs.pop()
        elif isinstance(passage, Sentence) and not proofs:
            counts.update(name for math in passage.formulas for name in _updated(math))
    return {name for name, count in counts.items() if count == 1}
