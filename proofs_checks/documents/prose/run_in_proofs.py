"""Proofs that open with the word "Proof" and stand in no environment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs_checks.documents.outline import kind_of
from proofs_checks.documents.tex.blocks import Begin, Block, Display, End, Heading, Inline, Mark, Words

_NAME = "run-in proof"
_OPENS = re.compile(r"\s*Proof(?: [Ss]ketch)?(?:[.:]|\s*$| of [A-Z][a-z]+\.?\s*[A-Z\d.]*)")
_QED = "∎"
_SQUARES = (r"\square", r"\blacksquare", r"\Box", r"\qed", r"\qedsymbol")


def _title(blocks: Sequence[Block], k: int) -> tuple[Block, ...] | None:
    """That of the proof which opens at this block, if one does."""
    block = blocks[k]
    found = _OPENS.match(block.text) if isinstance(block, Words) else None
    if not (found and isinstance(block, Words)):
        return None
    is_cut = not block.text[found.end() :].strip()
    named = [b for b in blocks[k + 1 : k + 2] if is_cut and isinstance(b, Mark) and b.kind == "ref"]
    later = (b.text for b in blocks[k + 2 : k + 3] if named and isinstance(b, Words))
    goes_on = next(later, block.text[found.end() :]).lstrip()[:1].islower()  # "Proof of Lemma 2 is omitted"
    return None if goes_on else (replace(block, text=found[0]), *named)


def _is_over_before(block: Block, depth: int) -> bool:
    """`depth` environments have been opened within the proof."""
    if isinstance(block, Begin):
        return kind_of(block) not in ("layout", "float")
    if isinstance(block, Inline):
        return any(token.text in _SQUARES for token in block.tokens) and len(block.tokens) < 4
    return (isinstance(block, Heading) and block.level < 4) or (isinstance(block, End) and not depth)


def with_run_in_proofs(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each lasts to its square, or else to the next heading, proof or theorem.

    One whose first paragraph has no formula, such as "See the appendix", ends with that.
    """
    around: list[Begin] = []
    start: int | None = None
    has_formula = False
    for k, block in enumerate(blocks):
        title = None if any(kind_of(begin) == "proof" for begin in around) else _title(blocks, k)
        if start is not None and isinstance(block, Words) and _QED in block.text and not title:
            before, _, after = block.text.partition(_QED)
            yield from (replace(block, text=before), End(_NAME, block.at), replace(block, text=after))
            start = None
            continue
        has_formula |= isinstance(block, Inline | Display)
        is_empty = isinstance(block, Mark) and block.kind == "break" and not has_formula
        if start is not None and (title or is_empty or _is_over_before(block, len(around) - start)):
            yield End(_NAME, block.at)
            start = None
        if title:
            yield Begin(_NAME, block.at, title=title)
            start, has_formula = len(around), False
        if isinstance(block, Begin):
            around.append(block)
        elif isinstance(block, End):
            del around[-1:]
        yield block
