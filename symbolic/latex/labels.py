"""Which scripts of a document's symbols are words or labels, rather than products and exponents."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.latex.cursor import Scripts
from symbolic.latex.grammar import Grammar
from symbolic.latex.groups import Bracket, Item, split, unbraced
from symbolic.latex.names import is_bold, letter_of, name_of
from symbolic.latex.runs import is_speakable
from symbolic.latex.symbols import SET_FONTS, words
from symbolic.latex.tokens import Token, is_latin, is_letter
from symbolic.syntax.tree import Node, Var

_INDEX_LETTERS = frozenset("ijklmnst")
_WORDS = words("min max opt avg init list miss link sink")
_WORDS_OF_INDICES = words("int lin lim sim kin")
"""Labels, unless a sum runs over one of their letters."""
_TENSOR_INDICES = words(r"i j k l \mu \nu")


def run_at(items: Sequence[Item], k: int) -> str:
    """The Latin letters from `k` on, as far as no space parts them."""
    run = ""
    while (
        k + len(run) < len(items) and is_latin((item := items[k + len(run)]).text) and not (run and item.gap)
    ):
        run += item.text
    return run


def as_a_word(items: Sequence[Item]) -> Token:
    return Token(rf"\mathrm{{{run_at(items, 0)}}}", items[0].at, items[0].gap)


def is_a_lower_word(parser: Grammar, items: Sequence[Item]) -> bool:
    """Whether a subscript, or a part of it between commas, is like `out` and not like `ijk`."""
    run = "".join(item.text for item in items)
    if len(items) < 3 or not all(is_latin(item.text) for item in items) or set(run) <= set(parser.indices):
        return False
    is_spoken = run in _WORDS_OF_INDICES or not _INDEX_LETTERS.issuperset(run)
    return run in _WORDS or (is_spoken and set(run).isdisjoint(parser.indices))


def _is_an_upper_word(parser: Grammar, items: Sequence[Item], base: str) -> bool:
    """As in x^{new} and w^{LS}. In q^{mn} the letters are known to be numbers, or q is."""
    run = run_at(items, 0)
    known = [letter in parser.reading.quantities or letter in parser.indices for letter in run]
    if len(run) < max(2, len(items)) or run in _WORDS or all(known):
        return run in _WORDS and len(run) == len(items)
    if not run[2:]:
        return not (any(known) or base in parser.reading.numbers or _INDEX_LETTERS.issuperset(run))
    is_spoken = is_speakable(run) and set(run).isdisjoint(parser.indices)
    return is_spoken or not (any(known) or _INDEX_LETTERS.issuperset(run))


def with_upper_words(parser: Grammar, stem: str, scripts: Scripts) -> Scripts:
    """With each word between the commas of the superscript as one token."""
    if not (isinstance(script := scripts.sup, Bracket) and parser.reading.in_document):
        return scripts
    inner = unbraced(script)
    group = inner[0] if len(inner) == 1 and isinstance(inner[0], Bracket) and inner[0].text == "(" else None
    pieces, commas = split(group.items if group else inner, {","})
    items: list[Item] = []
    for k, piece in enumerate(pieces):
        items += [as_a_word(piece)] if _is_an_upper_word(parser, piece, name_of((stem,))) else piece
        items += commas[k : k + 1]
    if group:
        items = [Bracket("(", group.closer, tuple(items), group.at, group.gap, group.end)]
    return Scripts(
        scripts.sub, Bracket("{", "}", tuple(items), script.at, script.gap, script.end), scripts.primes
    )


def is_no_exponent(parser: Grammar, stem: str, scripts: Scripts) -> bool:
    """Whether a superscript with a letter in it tells which of several things the symbol is."""
    reading, raised, base = parser.reading, scripts.raised(), name_of((stem,))
    if not (reading.in_document and raised and is_letter(raised[0])) or raised in (("T",), ("c",), ("C",)):
        return False
    if stem.startswith(r"\mathbb") and stem != r"\mathbb{P}" and not raised[0].startswith(SET_FONTS):
        return False  # the power of a space
    items, first = unbraced(scripts.sup) if scripts.sup else (), name_of(raised[:1])
    is_alone = len(items) == 1 or (len(items) == 3 and items[1].text == "_") or raised[1:] == ("'",)
    is_thing = first in reading.things and first not in parser.indices
    if is_alone and (is_thing or is_bold(raised[0]) or raised[0].startswith(SET_FONTS) or first == "pi"):
        return True
    is_composed = any(item.text in (",", r"\circ", r"\otimes") for item in items)
    if is_composed or ":" in scripts.label():  # a slice has no powers
        return True
    if base in reading.numbers:
        return False
    is_capital = letter_of(raised[0])[:1].isupper() and first not in reading.quantities
    is_copy = bool(scripts.sub) and first in reading.upper_indices and base not in reading.arrays
    is_tensor = len(raised) > 1 and _TENSOR_INDICES.issuperset(raised)
    return is_copy or is_tensor or (is_capital and (is_alone or stem.startswith(SET_FONTS)))


def upper_index(parser: Grammar, items: Sequence[Item]) -> Node:
    """A superscript that is no exponent. Letters side by side in it keep their order."""
    pieces = split(items, {","})[0]
    runs = [len(piece) > 1 and all(is_letter(item.text) for item in piece) for piece in pieces]
    if not any(runs) or not all(pieces):
        return parser.loosely(items)
    parts = [
        side_by_side(parser, [Var(name_of((item.text,))) for item in piece])
        if is_run
        else parser.loosely(piece)
        for piece, is_run in zip(pieces, runs, strict=True)
    ]
    return side_by_side(parser, parts, ", ")


def side_by_side(parser: Grammar, parts: Sequence[Node], between: str = " ") -> Node:
    slots = between.join(f"#{k + 1}" for k in range(len(parts)))
    return parser.notation(slots, *parts) if parts[1:] else parts[0]
