"""Split plain text into tokens, with Unicode mathematics spelt in ASCII."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal, NamedTuple

from symbolic.syntax.errors import MAX_LENGTH, ReadError

KEYWORDS = ("and", "or", "for", "in")
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*'*")
_SYMBOLS = {
    "**": "^", "==": "=", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!=",
    "−": "-", "–": "-", "‐": "-", "‑": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "∕": "/",
}  # fmt: skip
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\u2060\ufeff]+)
      | (?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE](?P<scale>[-+]?[0-9]+))?)
      | (?P<raised>⁻?[{_RAISED}]+)
      | (?P<name>[^\W\d{_RAISED}{_LOWERED}][^\W{_RAISED}]*['′]*)
      | `(?P<quoted>(?:[^`]|``)+)`
      | (?P<symbol>\*\*|<=|>=|==|!=(?!=)|->|\.\.|[-+*/^()\[\],;:<>=!|√{"".join(list(_SYMBOLS)[2:])}])""",
    re.VERBOSE,
)
_TIGHTER_THAN_POWER = re.compile(rf"[\s\u200b\u2060\ufeff]*(?:[\^⁻{_RAISED}]|\*\*|!(?!=(?!=)))")
"""After x², these would apply to the 2 alone."""


class Lexeme(NamedTuple):
    kind: Literal["number", "name", "quoted", "symbol", "end"]
    text: str
    position: int


def spell(name: str) -> str:
    """A name with its Greek letters and subscripts in ASCII: ε₁ is epsilon_1."""
    if name.isascii():
        return name
    name = re.sub(f"_?([{_LOWERED}]+)", r"_\1", name).replace("′", "'")
    letters = []
    for letter in unicodedata.normalize("NFKC", name):
        words = unicodedata.name(letter, "").split()
        if words[:1] == ["GREEK"] and len(words) == 4:
            letter = words[3].lower().replace("lamda", "lambda")
            letter = letter.capitalize() if words[1] == "CAPITAL" else letter
        letters.append(letter)
    return "".join(letters)


def _name(written: str, text: str, position: int) -> Lexeme:
    name = spell(written)
    stem = written.split("_")[0].rstrip("'′" + _LOWERED + "0123456789")
    if any(unicodedata.decomposition(letter).startswith("<super>") for letter in written):
        raise ReadError(f"{written!r} holds a raised letter: write a power with ^", text, position)
    if not NAME.fullmatch(name):
        raise ReadError(f"the name {written!r} holds a letter that is not Latin or Greek", text, position)
    if len(stem) > 1 and spell(stem) != unicodedata.normalize("NFKC", stem):
        raise ReadError(f"{written!r} could be one name or a product: write * or _ in it", text, position)
    return Lexeme("symbol" if name in KEYWORDS else "name", name, position)


def tokenize(text: str) -> list[Lexeme]:
    tokens: list[Lexeme] = []
    shapes: dict[str, str] = {}
    position = 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if found is None:
            raise ReadError(f"unexpected character {text[position]!r}", text, position)
        written = found.group()
        if found["number"]:
            scale = (found["scale"] or "0").lstrip("+-0")
            if len(scale) > 5 or int(scale or 0) > MAX_LENGTH:
                raise ReadError(f"a decimal's exponent is limited to {MAX_LENGTH:,}", text, position)
            tokens.append(Lexeme("number", written, position))
        elif found["raised"]:
            if _TIGHTER_THAN_POWER.match(text, found.end()):
                raise ReadError(
                    "put brackets round a power before raising it or taking its factorial", text, position
                )
            signs = "^-" if written[0] == "⁻" else "^"
            tokens += [Lexeme("symbol", sign, position) for sign in signs]
            tokens.append(Lexeme("number", unicodedata.normalize("NFKC", written.lstrip("⁻")), position))
        elif found["name"]:
            tokens.append(_name(written, text, position))
            # To their author φ and ϕ, or x and a bold x, may be two variables.
            first = shapes.setdefault(unicodedata.normalize("NFKC", written), written)
            if first != written and spell(first) == spell(written):
                raise ReadError(
                    f"{first!r} and {written!r} would be one name: keep to one, or rename", text, position
                )
        elif found["quoted"]:
            tokens.append(Lexeme("quoted", found["quoted"].replace("``", "`"), position))
        elif found["symbol"]:
            if written == "!=" and re.match(r"\S!=\s", text[position - 1 : position + 3]):
                raise ReadError("write 'a != b' for 'differs', or 'n! = b' for a factorial", text, position)
            tokens.append(Lexeme("symbol", _SYMBOLS.get(written, written), position))
        position = found.end()
    return [*tokens, Lexeme("end", "", len(text))]
