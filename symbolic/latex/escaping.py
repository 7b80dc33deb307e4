"""Users' text as LaTeX that prints it and runs nothing."""

from __future__ import annotations

import re
import unicodedata

from symbolic.latex.symbols import GREEK
from symbolic.syntax.tokens import spell

_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}",
}  # fmt: skip
_MATHEMATICS = {
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "−": "-", "×": r"\times", "·": r"\cdot",
    "±": r"\pm", "∞": r"\infty", "→": r"\to", "∈": r"\in", "√": r"\surd", "∑": r"\sum", "‖": r"\|",
    "²": "{}^2",
}  # fmt: skip
_TYPESET_AS_IS = "–—‘’“”…ßæÆøØœŒłŁ§°"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_ESCAPED = re.compile("|".join(map(re.escape, _SPECIAL.values())))
_CHARACTERS = {written: character for character, written in _SPECIAL.items()}


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isspace():
        return " "
    if " " < character < "\x7f" or character in _TYPESET_AS_IS:
        return character
    if character < "ƀ" and re.fullmatch(f"[A-Za-z][{_ACCENTS}]", unicodedata.normalize("NFD", character)):
        return character
    if character in _MATHEMATICS or "\\" + spell(character) in GREEK:
        return "$" + _MATHEMATICS.get(character, "\\" + spell(character)) + "$"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escape(text: str) -> str:
    """`text` for LaTeX's text mode, on one line. What pdflatex cannot set is shown by its code point."""
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def unescape(written: str) -> str:
    """The printable ASCII text that `escape` wrote as `written`."""
    return _ESCAPED.sub(lambda found: _CHARACTERS[found[0]], written)
