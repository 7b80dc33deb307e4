"""What a subscript or a superscript means: an index, a power, a transpose, or a part of the name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbolic.latex.cursor import Scripts
from symbolic.latex.grammar import Grammar
from symbolic.latex.groups import Bracket, Item, spelling, split, unbraced
from symbolic.latex.labels import is_a_lower_word, side_by_side
from symbolic.latex.names import Spelling, is_bold, letter_of, name_of
from symbolic.latex.symbols import MARKS, SET_FONTS, TIMES
from symbolic.latex.tokens import PROSE, is_digit, is_latin, is_letter, word_of
from symbolic.sorts.terms import Transpose
from symbolic.syntax.tree import Add, Extension, Indexed, Mul, Neg, Node, Num, Pow, Var, literal

_TRANSPOSES = ((r"\top",), (r"\mathrm{T}",), (r"\operatorname{T}",))
COMPLEMENT = "{#1}^c"


def is_label(script: Spelling) -> bool:
    """Whether a script is a mark or a word, as in x^*, x_{\\max} and x^{\\mathrm{opt}}."""
    if len(script) > 2 and (script[0], script[-1]) == ("(", ")"):
        return len(script) == 3 and len(word_of(script[1])) > 1
    is_word = len(script) == 1 and (word_of(script[0]) or script[0].startswith(PROSE + "{"))
    return bool(is_word) or script in ((r"\max",), (r"\min",)) or (bool(script) and MARKS.issuperset(script))


def counts_rounds(raised: Spelling) -> bool:
    """Whether a superscript is like the (t + 1) of an iterate or the (i, j) of a sample."""
    shape = "".join("v" if is_letter(word) else "n" if is_digit(word) else word for word in raised)
    return bool(re.fullmatch(r"\((?:-?v(?:_\{.+\}|')?(?:[-+]n)?|n+|[^()]*,[^()]*)\)|\[.*\]", shape))


def indices_of(parser: Grammar, script: Item) -> tuple[Node, ...] | None:
    """The terms in a subscript, or None if it is a label. `ij` is two indices, and `2i` one."""
    items = unbraced(script)
    written = spelling(items)
    if is_label(written) or written[0].startswith(r"\mathit{") or re.fullmatch(r"0\d+", "".join(written)):
        return None
    is_rank = parser.reading.in_document and counts_rounds(written) and "," not in written
    if is_rank and len(items) == 1 and isinstance(rank := items[0], Bracket):  # x_(1) is not x_1
        return (parser.notation(f"{rank.text}#1{rank.closer}", parser.loosely(rank.items)),)
    if len(items) > 1 and all(is_latin(item.text) for item in items):
        if is_a_lower_word(parser, items):
            return None
        if set() < set(written) & set(parser.indices) < set(written) and parser.reading.in_document:
            parser.reading.doubts.append(f"the subscript {''.join(written)} may be a word")
        return tuple(map(Var, written))
    found = [_index(parser, piece) for piece in split(items, {","})[0]]
    if None not in found:
        is_product = not TIMES.isdisjoint(written)
        return tuple(
            i for node in filter(None, found) for i in ((node,) if is_product else _apart(parser, node))
        )
    if any(name_of((word,)) in parser.indices for word in written):
        raise parser.refusal("this subscript cannot be read", script)
    return None


def _is_no_coefficient(factor: Node) -> bool:
    return bool(factor.free) or literal(factor) in (0, 1)


def _apart(parser: Grammar, index: Node) -> tuple[Node, ...]:
    """Terms side by side are several indices, as in `1j` and `\\mu\\nu`, but for a multiple such as `2i`."""
    if isinstance(index, Mul) and (index.factors[2:] or _is_no_coefficient(index.factors[0])):
        return index.factors
    if isinstance(index, Add | Neg) and parser.reading.in_document:  # `ij+1` may be i and j + 1
        return (index.map(lambda term: side_by_side(parser, _apart(parser, term))),)
    return (index,)


def _index(parser: Grammar, items: Sequence[Item]) -> Node | None:
    if len(items) == 1 and is_letter(items[0].text):
        return Var(name_of((items[0].text,)))
    if parser.reading.in_document and is_a_lower_word(parser, items):
        return Var("".join(item.text for item in items))
    return parser.tried(lambda: parser.loosely(items)) if items else None


def is_evidently_a_number(parser: Grammar, base: Node) -> bool:
    if isinstance(base, Add) and any(isinstance(term, Num) for term in base.terms):
        return True
    return all(parser.reading.letter(name) in parser.reading.numbers for name in base.free)


def _holds_array(parser: Grammar, base: Node) -> bool:
    letters = [parser.reading.letters.get(name, name) for name in base.free]
    return any(is_bold(letter) or name_of((letter,)) in parser.reading.arrays for letter in letters)


def _is_complement(parser: Grammar, base: Node, written: Spelling) -> bool:
    """After a set, c is no exponent. Nor is it after what may be one, unless it is known to be a number."""
    reading = parser.reading
    if written not in (("c",), ("C",), (r"\complement",)) or not reading.in_document or not base.free:
        return False
    if not isinstance(base, Var | Indexed):
        return isinstance(base, Extension) and written[0] not in reading.quantities
    letter = reading.letter(base.name)
    is_capital = letter_of(letter)[:1].isupper() or letter.startswith(SET_FONTS)
    is_open = letter not in reading.quantities and written[0] not in reading.quantities
    return letter in reading.sets or (is_capital and is_open)


def _superscripted(parser: Grammar, base: Node, script: Item) -> Node:
    """`base` under a superscript that is not part of a symbol."""
    reading, written = parser.reading, spelling(unbraced(script))
    if written in _TRANSPOSES:
        return Transpose(base)
    if written in (("T",), ("t",)) and base.free and _holds_array(parser, base):
        return (
            Transpose(base)
            if written == ("T",)
            else parser.notation("{#1}^{#2}", base, Var("t"), sort="object")
        )
    if written == ("T",) and reading.in_document and not is_evidently_a_number(parser, base):
        if "T counts" not in reading.topics:
            return Transpose(base)
        return parser.notation("{#1}^{#2}", base, Var("T"), sort="object")
    if _is_complement(parser, base, written):
        return parser.notation(COMPLEMENT, base, sort="object")
    slot = "(#1)" if isinstance(base, Add | Mul) else "{#1}"
    is_space = len(written) == 1 and any(font in written[0] for font in SET_FONTS)
    if reading.in_document and (counts_rounds(written) or is_space) and base.free:
        return parser.notation(f"{slot}^{{#2}}", base, parser.loosely(unbraced(script)), sort="object")
    exponent = None if is_label(written) else parser.tried(lambda: parser.term(script))
    if exponent is None and reading.in_document:
        args = [base]
        return parser.notation(
            f"{slot}^{{{parser.template(unbraced(script), args, False)}}}", *args, sort="object"
        )
    return Pow(base, exponent or parser.term(script))


def decorated(parser: Grammar, base: Node, scripts: Scripts, sign: Item) -> Node:
    """A bracket or an application with its scripts. A subscript or a prime makes it unknown notation."""
    if scripts.label():
        if not parser.reading.in_document:
            raise parser.refusal("only a letter can carry a subscript or a prime: remove it", sign)
        args = [base]
        below = f"_{{{parser.template(unbraced(scripts.sub), args)}}}" if scripts.sub else ""
        base = parser.notation(
            "(#1)" + below + "'" * scripts.primes, *args, sort="number" if below else "object"
        )
    return _superscripted(parser, base, scripts.sup) if scripts.sup else base
