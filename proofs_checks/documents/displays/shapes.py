"""What a run of units in a row looks like: a remark, a range, or the end of an inner product."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import pairwise

from proofs_checks.documents.displays.remarks import remark_of
from proofs_checks.documents.displays.rows import (
    AWAITS,
    Unit,
    text_at,
)
from symbolic.latex.symbols import BRACKETS, CLOSERS, COMPARISONS, RELATIONS
from symbolic.latex.tokens import PROSE, is_letter, word_of

QUANTIFIERS = (r"\forall", r"\because")


def opened(unit: Unit) -> list[Unit]:
    """What a bracket holds if it may be a remark, as in (x > 0) or (\\text{by convexity})."""
    if unit[0].text not in ("(", "[") or unit[-1].text not in (")", "]") or len(unit) < 3:
        return []
    inner = unit[1:-1]
    only_words = all(word_of(token.text) for token in inner) and any(len(word_of(t.text)) > 3 for t in inner)
    worded = any(token.text in (PROSE, *QUANTIFIERS) for token in inner) or only_words
    depth, has_sign = 0, False
    for token in inner:
        depth += (token.text in BRACKETS) - (token.text in CLOSERS)
        has_sign |= token.text in RELATIONS and not depth
    return [(token,) for token in inner] if worded or has_sign else []


def is_known_remark(units: Sequence[Unit]) -> bool:
    return any(
        u[0].text in QUANTIFIERS or (u[0].text == PROSE and remark_of(u[0]).kind != "unknown")
        for u in units[:1]
    )


def is_range(units: Sequence[Unit]) -> bool:
    """Whether it bounds one letter by numbers or puts it in a set, as the x > 0 after a formula does."""
    sides: list[list[Unit]] = [[]]
    for unit in units:
        if unit[0].text in RELATIONS:
            sides.append([])
        else:
            sides[-1].append(unit)
    bare = [side[1:-1] if text_at(side, 0) == text_at(side, -1) == "|" else side for side in sides]
    is_lone = [len(side) == 1 and is_letter(side[0][0].text) for side in bare]
    is_number = [not any(is_letter(token.text) for unit in side for token in unit) for side in sides]
    return any(is_lone) and (any(is_number) or any(unit[0].text in (r"\in", r"\dots") for unit in units))


def bounds_a_letter(units: Sequence[Unit], among: Container[str]) -> bool:
    """As k > -a and -a < k < b do."""
    texts, orders = [unit[0].text for unit in units], COMPARISONS.keys() - {"="}
    return any(
        (not k or texts[k - 1] in orders) and is_letter(text) and text in among and after in orders
        for k, (text, after) in enumerate(pairwise(texts))
    )


def closes_angle(units: Sequence[Unit], separator: str) -> bool:
    """Whether it is the end of <x, y>, rather than a condition such as y > 0."""
    signs = [k for k, unit in enumerate(units) if unit[0].text in RELATIONS]
    if separator != "comma" or not signs or text_at(units, signs[0]) != ">":
        return False
    return text_at(units, signs[0] + 1) in ("", *AWAITS - {"-"}) or len(signs) > 1
