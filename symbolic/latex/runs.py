"""Which runs of letters are words, whatever the document says of their letters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from string import ascii_lowercase

from symbolic.latex.symbols import (
    GREEK,
    OPERATOR_WORDS,
    SET_FONTS,
    words,
)
from symbolic.latex.tokens import (
    BLANK,
    BROKEN,
    Token,
    is_latin,
    word_of,
)
from symbolic.syntax.functions import SPELLINGS

_SPEAKABLE = re.compile(r"[A-Za-z]?[a-z]{0,2}[aeiou]+(?:[a-z]{1,3}[aeiou]+)*[a-z]{1,3}")
"""Letters that make a word, as in sign(x), rather than a product, as in abcd(x + y)."""
_BARE_WORDS = words("KL JS TV Var Cov Pr Tr")
_WORDS_IN_PARTS = _BARE_WORDS | words("Corr Prob Ent Exp Reg Risk Bias Vol Lip Ber Bern Bin Unif Poi")
_WORD_PART = re.compile(r"\\(?:math[a-z]+|operatorname|boldsymbol)\{([A-Za-z]+)\}|([A-Za-z])")
_LONGEST_WORD = 12
_MISSPELT = re.compile(
    "(?:{})$|^(?:ln|pi|eps|{})$".format(
        "|".join(name for name in SPELLINGS if len(name) > 2), "|".join(g[1:] for g in GREEK if len(g) > 4)
    )
)


def _word_in_parts(tokens: Sequence[Token]) -> tuple[str, int]:
    """The word that a capital begins in another font, as in \\mathbb{V}ar, and the number of its tokens."""
    parts: list[str] = []
    for token in tokens:
        if not (found := _WORD_PART.fullmatch(token.text)) or (parts and token.gap > BLANK):
            break
        parts.append(found[1] or found[2])
    if not parts[1:] or len(parts[0]) > 1 or not parts[0].isupper():
        return "", 0
    for count in range(len(parts), 1, -1):
        word, fonts = "".join(parts[:count]), [token.text.partition("{")[0] for token in tokens[:count]]
        is_tight = not any(token.gap for token in tokens[2:count])
        is_one_font = word.isupper() and len(set(fonts)) == 1 and fonts[0] != r"\mathbf"
        is_upright = set(fonts[1:]) == {r"\mathrm"}
        has_a_tail = word.istitle() and (
            is_upright or (word in _BARE_WORDS and all(map(is_latin, fonts[1:])))
        )
        if (
            word in _WORDS_IN_PARTS
            and is_tight
            and (is_one_font or has_a_tail)
            and not all(map(is_latin, fonts))
        ):
            return word, count
    # After the sign of a mean or an indicator, a word is its operand.
    is_initial = tokens[0].text.startswith(SET_FONTS) and parts[0] not in "EPIO" and not tokens[1].gap
    if tokens[1].text.startswith(r"\mathrm") and parts[1][1:]:
        count, is_tail = 2, parts[1] not in OPERATOR_WORDS and parts[1] not in SPELLINGS
    else:
        count = 1 + len(list(takewhile(lambda token: is_latin(token.text) and not token.gap, tokens[1:])))
        is_tail = count > 2 and [token.text for token in tokens[count : count + 1]] in (["("], ["["], ["_"])
    word = "".join(parts[:count])
    return (word, count) if is_initial and is_tail and word.istitle() and is_speakable(word) else ("", 0)


def is_speakable(run: str) -> bool:
    return bool(_SPEAKABLE.fullmatch(run)) and run not in ascii_lowercase


def with_words(tokens: list[Token]) -> list[Token]:
    """Join the letters of KL( and Var(, and mark those of log( as a command that lost its backslash."""
    joined: list[Token] = []
    start, in_label = 0, 0
    while start < len(tokens):
        first, end = tokens[start], start + 1
        scripted = start > 0 and tokens[start - 1].text in ("_", "^")
        if first.text == "{" and (in_label or (scripted and tokens[start - 1].text == "_")):
            in_label += 1
        elif first.text == "}" and in_label:
            in_label -= 1
        braced = [token.text for token in tokens[end : end + 3]]
        if (
            first.text.startswith(SET_FONTS)
            and not scripted
            and braced[::2] == ["{", "}"]
            and word_of(braced[1])
        ):
            tokens[end : end + 3] = [tokens[end + 1]]  # as in \mathbb{V}{\rm ar}
        word, count = ("", 0) if scripted else _word_in_parts(tokens[start : start + _LONGEST_WORD])
        if word:
            joined.append(first._replace(text=rf"\mathrm{{{word}}}", remark=word))
            start += count
            continue
        while is_latin(first.text) and end < len(tokens) and is_latin(tokens[end].text) and not scripted:
            if tokens[end].gap:
                break
            end += 1
        run = "".join(token.text for token in tokens[start:end]) if end - start > 1 and not in_label else ""
        following = tokens[end].text if end < len(tokens) else ""
        is_word = run in _BARE_WORDS or (len(run) > 3 and is_speakable(run) and not _MISSPELT.search(run))
        is_name = run in _BARE_WORDS or len(run) > 4
        is_raised = [t.text for t in tokens[start - 2 : start]] == ["^", "{"] and following == "}"
        is_label = is_raised and run in ("max", "min")
        if is_label or (is_word and (following in ("(", "[") or (is_name and following == "_"))):
            joined.append(first._replace(text=rf"\mathrm{{{run}}}", remark=run))
        elif run and (found := _MISSPELT.search(run)):
            cause = (
                f"{found[0]} would be a product of letters: write \\{found[0]}, or put blanks between them"
            )
            meant = (first._replace(text="\\" + run),) if found[0] == run else ()
            joined.append(first._replace(text=BROKEN, inner=meant, remark=cause))
        else:
            joined += tokens[start:end]
        start = end
    return joined
