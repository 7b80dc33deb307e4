"""How far a condition reaches in its sentence. In "@0, with equality if @1" the first holds without it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from proofs_checks.documents import patterns
from proofs_checks.documents.prose.forces import Stance

Reach = Literal["surely", "perhaps", "not"]


def _between(text: str, first: int, last: int) -> str:
    """With the words that follow the last formula, up to the next."""
    pieces = re.split(r"@\d+", text)
    return "@".join(pieces[first + 1 : last + 1]) + "@" + pieces[last + 1]


def reach(text: str, stances: Sequence[Stance], condition: int, claim: int) -> Reach:
    """Whether the formula with the first number limits the one with the second."""
    if condition > claim:
        words = _between(text, claim, condition)
        cut = patterns.COMMENTS.search(words)
        return "not" if cut and cut.start() < words.rindex("@") else "surely"
    words = _between(text, condition, claim).rpartition("@")[0]
    is_concluded = any(stance.force == "assert" for stance in stances[condition:claim])
    is_a_case = stances[condition].force == "if"
    turn = patterns.ANOTHER_CASE if is_a_case else patterns.ANOTHER_RANGE
    is_over = turn.search(words) and (is_concluded or "then" in words.partition(",")[0] + words[:9])
    return "perhaps" if is_over or (is_a_case and patterns.ELSE.search(words)) else "surely"


def is_excluded(text: str, k: int) -> bool:
    """As after "unless", or in "the claim is trivial if @0"."""
    before, _, after = re.sub(rf"@{k}(?!\d)", "#", text).partition("#")
    clause = re.split(r"[;,]", before)[-1] + "#" + patterns.ENDS_A_CLAUSE.split(after)[0]
    return bool(patterns.EXCLUDES.search(clause))
