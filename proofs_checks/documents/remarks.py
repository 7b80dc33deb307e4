"""Words beside a formula: a reason, which changes nothing, or a condition, which limits the claim."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbolic.syntax.latex.symbols import RELATIONS, words
from symbolic.syntax.latex.tokens import PROSE, Refusal, Token, clean, word_of, written

_CONDITIONS = words("for if when whenever where with provided assuming given unless on")
_FILLERS = _CONDITIONS - {"unless"} | words("all any every each that and real")
_CONNECTIVES = words("and so then hence thus therefore while whereas similarly also but")
_CHOICES = words("set setting take taking choose choosing let letting put putting substitute substituting at")
_QUALIFIED = re.compile(
    r"\b(?:or|s t|subject to|such that|minimi[sz]e|maximi[sz]e|iff|implies|only if|otherwise|w p|w h p|"
    r"with (?:high )?probability|(?:sufficiently|for|is) (?:large|small)|eventually|up to|in general|"
    r"mod|false|wrong)\b"
)
_HYPOTHESIS = re.compile(
    r"\b(?:(?:suppose|assume|assuming|provided|require)(?: that)?|such that|if|iff|whenever|when|unless|"
    r"as long as|as soon as|subject to|for which)\W*$",
    re.IGNORECASE,
)
_EQUATION = re.compile(
    r"\b(?:solv(?:e|es|ing)|equation|condition|constraint|equivalent to|equivalently|root of|solution (?:of|to)|"
    r"to zero(?: \w+){0,3})\W*$",
    re.IGNORECASE,
)


@dataclass
class Remark:
    kind: Literal["reason", "connective", "condition", "qualifier"]
    formulas: list[list[Token]] = field(default_factory=list)
    """Of a condition, those that stood between dollar signs."""


def _parts(tokens: Sequence[Token]) -> tuple[list[str], list[list[Token]]]:
    """The words of some prose, and the formulas in it."""
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in ("$", r"\(", r"\)"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    prose = " ".join(re.sub(r"\\[A-Za-z]+", " ", written(piece)) for piece in pieces[::2])
    formulas = []
    for piece in pieces[1::2]:
        try:
            formulas.append(clean(piece))
        except Refusal:
            prose += " unread"
    return re.findall(r"[a-z]+", prose.lower()), formulas


def remark_of(token: Token) -> Remark:
    said, formulas = _parts(token.inner) if token.text == PROSE else ([word_of(token.text).lower()], [])
    relates = any(part.text in RELATIONS for formula in formulas for part in formula)
    if _QUALIFIED.search(" ".join(said)) and said[0] not in ("by", "since", "using", "because"):
        return Remark("qualifier")
    if said and said[0] in _CONDITIONS:
        return Remark("condition", formulas) if set(said) <= _FILLERS else Remark("qualifier")
    if set(said) <= _CONNECTIVES and said:
        return Remark("connective")
    if said[:1] != ["equality"] and ((relates and set(said) & _CONDITIONS) or set(said[:1]) & _CHOICES):
        return Remark("qualifier")
    return Remark("condition", formulas) if relates and not said else Remark("reason")


def introduces_hypothesis(lead: str, single: bool) -> bool:
    """Whether the prose before a display offers it as an assumption, or as an equation to solve."""
    lead = " ".join(lead.split())
    return bool(_HYPOTHESIS.search(lead) or (single and _EQUATION.search(lead)))
