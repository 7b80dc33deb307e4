"""A document's own formulas as MathML, from their cleaned tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from markupsafe import Markup

from proofs_checks.report.mathml import as_code, from_latex, verbatim
from symbolic.latex.layout import clean
from symbolic.latex.tokens import BROKEN, PROSE, SPACED, Refusal, Token, written

_PAIRS = {
    "(": ")", "[": "]", r"\{": r"\}", r"\lvert": r"\rvert", r"\lVert": r"\rVert", r"\langle": r"\rangle",
    r"\lfloor": r"\rfloor", r"\lceil": r"\rceil",
}  # fmt: skip
_TALL = (r"\frac", r"\binom", r"\sum", r"\prod", r"\int", r"\begin")
_SPELLINGS = {
    r"\coloneqq": "≔",
    r"\not": "⋄",
    "#": r"\#",
    "$": "",
    r"\allowdisplaybreaks": "",
    r"\lVert": r"\|",
    r"\rVert": r"\|",
}
_NOT_NOTATION = re.compile(r"\\(?:def|\w*new\w*|Declare\w*)$")
_NUMBER = re.compile(r"((?:[_^]|\\sqrt) \d|\\(?:frac|binom) \d(?: \d)?|\} \d)|(?<!\w)\d(?: \d| \. \d)+")
"""Digits that make one number; or, in its group, those that may be arguments by themselves."""
_LONGEST = 3000


def _stretched(tokens: Sequence[Token]) -> dict[int, str]:
    """`\\left` and `\\right`, for the brackets around something tall."""
    found, stack, depth, tall = dict[int, str](), list[tuple[int, int]](), 0, -1
    for k, token in enumerate(tokens):
        depth += (token.text in ("{", r"\begin")) - (token.text in ("}", r"\end"))
        tall = k if token.text in _TALL else tall
        stack = [(start, level) for start, level in stack if level <= depth] if token.text == "}" else stack
        if token.text in _PAIRS and not (k and tokens[k - 1].text in (r"\sqrt", "^", "_")):
            stack.append((k, depth))
        elif stack and stack[-1][1] == depth and token.text == _PAIRS[tokens[stack[-1][0]].text]:
            start = stack.pop()[0]
            found |= {start: r"\left", k: r"\right"} if tall > start else {}
    return found


def _prose(tokens: Sequence[Token], numbers: Mapping[str, str]) -> Iterator[str]:
    """The words and formulas of a `\\text`."""
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        pieces.append([]) if token.text == "$" else pieces[-1].append(token)
    for k, piece in enumerate(pieces):
        if k % 2:
            yield _latex(clean(piece), numbers)
        elif words := "".join(token.text for token in piece):
            words = re.sub(r"\\\w*ref\{(.*?)\}", lambda found: numbers.get(found[1], found[1]), words)
            yield verbatim(re.sub(r"\\[A-Za-z]+|[{}]", "", words).replace("~", " "), PROSE)


def _latex(tokens: Sequence[Token], numbers: Mapping[str, str]) -> str:
    pieces, sizes = [], _stretched(tokens)
    for k, token in enumerate(tokens):
        text = _SPELLINGS.get(token.text, token.text) if token.text.isprintable() else verbatim(token.text)
        if text == PROSE and token.remark in numbers:
            text = verbatim(numbers[token.remark], PROSE)
        elif text == PROSE:
            text = "{" + " ".join(_prose(token.inner, numbers)) + "}"
        elif text == BROKEN:
            text = _latex(token.inner, numbers) or verbatim("[not read]", PROSE)
        elif text in (r"\begin", r"\end"):
            text += "{" + re.sub(r"^d(?=cases)|\W", "", token.remark) + "}"
        elif _NOT_NOTATION.match(text):
            text = verbatim(text)
        elif token.inner:
            text = rf"\overset{{{_latex(clean(token.inner), numbers)}}}{{{text}}}"
        is_spaced = token.gap >= SPACED and k and tokens[k - 1].text not in "^_}" and text not in "^_"
        pieces.append(r"\, " * bool(is_spaced) + sizes.get(k, "") + text)
    return _NUMBER.sub(lambda found: found[1] or found[0].replace(" ", ""), " ".join(pieces))


def printed(tokens: Sequence[Token], numbers: Mapping[str, str], *, is_inline: bool = False) -> Markup:
    """`numbers` are those of the document's labels. What cannot be typeset is shown as its source."""
    if len(tokens) > _LONGEST:
        return as_code(written(tokens))
    with suppress(Refusal, RecursionError):
        if not (latex := _latex(tokens, numbers).strip()):
            return Markup()
        with suppress(Exception):  # latex2mathml's errors have no common base
            return from_latex(latex, is_inline)
    return as_code(written(tokens))


def cleaned(tokens: Sequence[Token]) -> Sequence[Token]:
    try:
        return clean(tokens)
    except Refusal:
        return tokens
