"""Words beside a formula: a reason, which changes nothing, or a condition, which limits the claim."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbolic.latex.layout import clean
from symbolic.latex.symbols import RELATIONS, words
from symbolic.latex.tokens import PROSE, Refusal, Token, word_of, written

_CONDITIONS = words("for if when whenever where with provided assuming given unless on")
_FILLERS = _CONDITIONS - {"unless"} | words("all any every each that and real")
_CONNECTIVES = words("and so then hence thus therefore while whereas similarly also but")
_CHOICES = words("set setting take taking choose choosing let letting put putting substitute substituting at")
_REASONS = words("by since using because as from use")
_BEFORE_A_LIMIT = re.compile(r"\b(?:for|if|when|whenever|provided)(?: all| any| every| each| that)?\W*$")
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
    r"\b(?:solv(?:e|es|ing)|equation|condition|constraint|equivalent to|root of|solution (?:of|to)|"
    r"to zero(?: \w+){0,3})\W*$",
    re.IGNORECASE,
)


@dataclass
class Remark:
    kind: Literal["reason", "connective", "condition", "qualifier"]
    formulas: list[list[Token]] = field(default_factory=list)
    """The conditions in it, as after the "for" of "by Lemma 2, for $x > 0$"."""
    goes_on: bool = False
    """Whether the formula that follows it is a condition."""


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
    return [re.sub(r"\\[A-Za-z]+", " ", written(piece)).lower() for piece in pieces[::2]], formulas


def remark_of(token: Token) -> Remark:
    prose, formulas = _parts(token.inner) if token.text == PROSE else ([word_of(token.text).lower()], [])
    said = re.findall(r"[a-z]+", " ".join(prose))
    first = said[0] if said else ""
    relates = any(part.text in RELATIONS for formula in formulas for part in formula)
    if "equality" in said:
        return Remark("reason")
    if first not in _REASONS and _QUALIFIED.search(" ".join(said)):
        return Remark("qualifier")
    if first in _CONDITIONS:
        return Remark("condition", formulas, True) if set(said) <= _FILLERS else Remark("qualifier")
    if not said:
        return Remark("condition", formulas) if relates else Remark("reason")
    if set(said) <= _CONNECTIVES:
        return Remark("connective")
    if first in _CHOICES and relates:
        return Remark("qualifier")
    limits = [
        formula for before, formula in zip(prose, formulas, strict=False) if _BEFORE_A_LIMIT.search(before)
    ]
    return Remark("reason", limits, bool(_BEFORE_A_LIMIT.search(prose[-1])))


def introduces_hypothesis(lead: str, single: bool) -> bool:
    """Whether the prose before a display offers it as an assumption, or as an equation to solve."""
    lead = " ".join(lead.split())
    return bool(_HYPOTHESIS.search(lead) or (single and _EQUATION.search(lead)))
