"""The name of a symbol from its LaTeX: `\\alpha_0` is alpha_0, and `\\hat{x}` is named by that LaTeX."""

from __future__ import annotations

import re
from functools import lru_cache

from symbolic.latex.escaping import unescape
from symbolic.latex.groups import joined
from symbolic.latex.symbols import ACCENTS, GREEK
from symbolic.latex.tokens import word_of

Spelling = tuple[str, ...]
RAISED = "^"
"""Ends the name of a family whose last index is written as a superscript, as the k of an iterate x^k."""
_BOLD = (r"\mathbf{", r"\boldsymbol{", r"\vec{")


def _plain(word: str) -> str:
    if word in GREEK or word in (r"\max", r"\min"):
        return word[1:]
    if word.startswith(r"\mathit{"):
        return word[8:-1]
    return word_of(word) or (word if word.isascii() and word.isalnum() else "")


@lru_cache(maxsize=10_000)
def name_of(words: Spelling) -> str:
    """x_1, c_b, alpha and x' for simple names. Any other name is its own LaTeX."""
    if len(words) == 1 and words[0].startswith(r"\texttt{"):
        return unescape(words[0][8:-1])
    primes = 0
    while words[len(words) - 1 - primes] == "'":
        primes += 1
    stem, *rest = words[: len(words) - primes]
    name = "" if len(word_of(stem)) == 1 else _plain(stem)
    if rest:
        label = rest[1:-1] if rest[0] == "_{" and rest[-1] == "}" else ["?"]
        simple = len(label) == 1 or all(len(word) == 1 for word in label)
        name = name and f"{name}_{''.join(_plain(word) or '?' for word in label) if simple else '?'}"
    is_simple = re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)?", name)
    return name + "'" * primes if is_simple else joined(words)


def core(word: str) -> str:
    """A letter without its accents."""
    while word.partition("{")[0] in ACCENTS - {r"\vec"} and word.endswith("}"):
        word = word.partition("{")[2][:-1]
    return word


def is_bold(word: str) -> bool:
    return any(font in word for font in _BOLD)


@lru_cache(maxsize=10_000)
def letter_of(word: str) -> str:
    """A letter without its accents and its bold face, by name: W for `\\hat{\\mathbf{W}}`."""
    while (inner := core(word)).startswith(_BOLD):
        word = inner.partition("{")[2][:-1]
    return name_of((inner,))
