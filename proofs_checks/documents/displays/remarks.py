"""Words beside a formula. "(by convexity)" is a reason and changes nothing; unknown words are a doubt."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from proofs_checks.documents import patterns
from symbolic.latex.layout import clean
from symbolic.latex.symbols import RELATIONS, words
from symbolic.latex.tokens import PROSE, Refusal, Token, word_of, written

_CONDITIONS = words("for if when whenever where with provided assuming given")
_FILLERS = _CONDITIONS | words("all any every each that and real as long")
_CONNECTIVES = words("and so then hence thus therefore while whereas similarly also but i e which gives")
_LABEL = re.compile(r"[\s(\[]*(?:[a-z]|[ivx]+|[\d.,\s*]+[a-z]?)?[\s)\].,]*")


@dataclass
class Remark:
    kind: Literal["reason", "connective", "condition", "qualifier", "unknown"]
    formulas: list[list[Token]] = field(default_factory=list)
    """The conditions in it, as after the "for" of "by Lemma 2, for $x > 0$"."""
    goes_on: bool = False
    """Whether the formula that follows it is a condition."""
    is_general: bool = False
    """Whether it says "for all"."""


def references(tokens: Sequence[Token]) -> list[str]:
    """The labels that words refer to, as in "by \\eqref{eq:step}"."""
    found = [token.remark for token in tokens if token.text == PROSE and token.remark]
    source = " ".join(
        written([token, *token.inner]) if token.text != PROSE else written(token.inner) for token in tokens
    )
    for text in (source, written(tokens)):
        found += [label for labels in re.findall(r"ref ?\{([^{}]*)\}", text) for label in labels.split(",")]
    return [label.replace(" ", "") for label in dict.fromkeys(found)]


def _parts(tokens: Sequence[Token]) -> tuple[list[str], list[list[Token]]]:
    """The stretches of some prose, and the formulas between them."""
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in ("$", r"\(", r"\)"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    formulas = []
    for piece in pieces[1::2]:
        try:
            formulas.append(clean(piece))
        except Refusal:
            formulas.append([Token("=", piece[0].at)])  # a condition that cannot be read
    prose = [
        re.sub(r"\\[A-Za-z]*(?:ref|cite[a-z]*) ?\{[^{}]*\}", " (1) ", written(piece)) for piece in pieces[::2]
    ]
    return [re.sub(r"\\[A-Za-z]+|[{}]", " ", piece) for piece in prose], formulas


def formulas_among(prose: Token) -> list[list[Token]]:
    return _parts(prose.inner)[1]


def opens_a_case(prose: Token) -> bool:
    """Whether the words between two rows start a case, or sum up those before."""
    return bool(patterns.TURNS_TO_A_CASE.search(" ".join(" @ ".join(_parts(prose.inner)[0]).lower().split())))


def remark_of(token: Token) -> Remark:
    if token.text == PROSE and token.remark:  # a reference
        return Remark("reason")
    stretches, formulas = _parts(token.inner) if token.text == PROSE else ([word_of(token.text)], [])
    prose = [stretch.lower() for stretch in stretches]
    said = re.findall(r"[a-z]+", " ".join(prose))
    line, relates = " ".join(said), any(part.text in RELATIONS for formula in formulas for part in formula)
    if _LABEL.fullmatch(" ".join(prose)):
        return Remark("condition", formulas) if relates else Remark("reason")
    if "equality" in said:
        return Remark("reason")
    if not patterns.OPENS_A_REASON.match(line) and patterns.QUALIFIER.search(line):
        return Remark("qualifier")
    if said and (said[0] in _CONDITIONS or line.startswith("as long as")):
        is_general = said[0] == "for"
        return (
            Remark("condition", formulas, True, is_general) if set(said) <= _FILLERS else Remark("qualifier")
        )
    if set(said) <= _CONNECTIVES:
        return Remark("connective")
    if not (patterns.OPENS_A_REASON.match(line) or patterns.NAMES_A_REASON.search(line)):
        return Remark("unknown")
    if relates and patterns.MAKES_A_CHOICE.match(line):
        return Remark("qualifier")
    limits = [
        formula
        for before, formula in zip(prose, formulas, strict=False)
        if patterns.BEFORE_A_LIMIT.search(before)
    ]
    return Remark(
        "reason", limits if len(formulas) == 1 else [], bool(patterns.BEFORE_A_LIMIT.search(prose[-1]))
    )
