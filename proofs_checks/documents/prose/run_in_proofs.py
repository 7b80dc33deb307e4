"""Proofs that open with the word "Proof" and stand in no environment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs_checks.documents import patterns
from proofs_checks.documents.scopes import kind_of
from proofs_checks.documents.tex.blocks import (
    Begin,
    Block,
    Display,
    End,
    Heading,
    Inline,
    Mark,
    Words,
    words_of,
)

_NAME = "run-in proof"
_SQUARES = {r"\square", r"\blacksquare", r"\Box", r"\qed", r"\qedhere", r"\qedsymbol"}


def _title(blocks: Sequence[Block], k: int) -> tuple[Block, ...] | None:
    """The title of the proof that opens at this block, if one does."""
    block = blocks[k]
    if isinstance(block, Heading):
        is_a_proof = block.level > 3 and patterns.TITLE_OF_A_PROOF.fullmatch(words_of(block.title))
        return block.title if is_a_proof else None
    found = patterns.START_OF_A_PROOF.match(block.text) if isinstance(block, Words) else None
    if not (found and isinstance(block, Words)):
        return None
    is_cut = not block.text[found.end() :].strip()
    named = [b for b in blocks[k + 1 : k + 2] if is_cut and isinstance(b, Mark) and b.kind == "ref"]
    later = (b.text for b in blocks[k + 2 : k + 3] if named and isinstance(b, Words))
    goes_on = next(later, block.text[found.end() :]).lstrip()[:1].islower()  # "Proof of Lemma 2 is omitted"
    return None if goes_on else (replace(block, text=found[0]), *named)


def _ends_in_a_square(block: Block) -> bool:
    tokens = block.tokens if isinstance(block, Inline | Display) else ()
    return any(token.text in _SQUARES for token in [t for t in tokens if t.text not in " {}$"][-1:])


def _is_over_before(block: Block, depth: int) -> bool:
    """`depth` environments have been opened within the proof."""
    if isinstance(block, Begin):
        return kind_of(block) not in ("layout", "float")
    return (isinstance(block, Heading) and block.level < 4) or (isinstance(block, End) and not depth)


def _is_only_a_pointer(proof: Sequence[Block]) -> bool:
    """As "See the appendix" is."""
    has_formula = any(isinstance(block, Inline | Display) for block in proof)
    return not has_formula and bool(patterns.PROVED_ELSEWHERE.search(words_of(proof).lower()))


def with_run_in_proofs(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each lasts to its square or its closing words, or else to the next heading, proof or theorem."""
    around: list[Begin] = []
    start: int | None = None
    depth = 0
    for k, block in enumerate(blocks):
        title = None if any(kind_of(begin) == "proof" for begin in around) else _title(blocks, k)
        is_break = isinstance(block, Mark) and block.kind == "break"
        if start is not None and (
            title
            or _is_over_before(block, len(around) - depth)
            or _ends_in_a_square(blocks[k - 1])
            or (is_break and _is_only_a_pointer(blocks[start:k]))
        ):
            yield End(_NAME, block.at)
            start = None
        if title:
            yield Begin(_NAME, block.at, title=title)
            start, depth = k, len(around)
        if isinstance(block, Begin):
            around.append(block)
        elif isinstance(block, End):
            del around[-1:]
        is_inside = start is not None
        if is_inside and isinstance(block, Words) and (end := patterns.END_OF_A_PROOF.search(block.text)):
            before, after = block.text[: end.end()], block.text[end.end() :]
            yield from (replace(block, text=before), End(_NAME, block.at), replace(block, text=after))
            start = None
        else:
            yield block
