"""What starts with a letter: a variable, a constant, or an opaque term such as f(x) or an expectation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbolic.latex import operators
from symbolic.latex.atoms import EXPECTATION, Kind, Words, name_of
from symbolic.latex.cursor import Scripts
from symbolic.latex.groups import Bracket, Item, joined, spelling, split, unbraced
from symbolic.latex.operators import EXPECTATIONS, ROUND
from symbolic.latex.symbols import (
    ACCENTS,
    FONTS,
    MARKS,
    OPERATOR_WORDS,
    RELATIONS,
    SEPARATORS,
    commands,
    words,
)
from symbolic.latex.tokens import PROSE, Refusal, is_digit, is_letter, word_of
from symbolic.syntax.tree import PI, ZERO, Call, E, Node

if TYPE_CHECKING:
    from symbolic.latex.terms import Parser

TRANSPOSES = ((r"\top",), (r"\mathrm{T}",), (r"\mathrm{H}",), ("-", r"\top"))
_CONSTANTS = {"e": E, r"\mathrm{e}": E, r"\operatorname{e}": E, r"\pi": PI}
_LISTS = SEPARATORS | RELATIONS | {"|", r"\|", PROSE}
_SET_OPERATORS = commands("cup cap setminus triangle")
_PROBABILITIES = words(r"\Pr \mathbb{P} \mathbf{P} \mathbf{Pr} P Pr Prob \mathbb{1} \mathbf{1} \mathbb{I}")
_VARIANCES = words(r"Var var \mathbb{V} \mathbf{Var}")
_DIVERGENCE = re.compile(r"(?<![A-Za-z])(?:KL|kl|JSD?|TV)(?![A-Za-z])")
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")


def core(word: str) -> str:
    """A letter without its accents."""
    while word.partition("{")[0] in ACCENTS and word.endswith("}"):
        word = word.partition("{")[2][:-1]
    return word


def is_derivative(top: Words, bottom: Words) -> bool:
    top, bottom = (part[1:-1] if part[:1] == ("{",) else part for part in (top, bottom))
    if not top or len(bottom) < 2 or top[0] != bottom[0] or top[0] not in _DIFFERENTIALS:
        return False
    return is_letter(bottom[1]) and top[1:2] not in (("+",), ("-",), ("_{",))


def _holds_list(group: Bracket) -> bool:
    return any(item.text in _LISTS or item.text in _SET_OPERATORS for item in group.items)


def _is_label(stem: str, raised: Words) -> bool:
    """Whether a superscript is part of the name, as in x^* and x^{\\mathrm{opt}}."""
    if raised and all(word in MARKS for word in raised):
        return True
    is_word = len(raised) == 1 and (
        len(word_of(raised[0])) > 1 or raised[0].startswith((PROSE + "{", r"\mathcal"))
    )
    return stem not in _CONSTANTS and (is_word or raised in ((r"\max",), (r"\min",)))


def _counts_rounds(raised: Words) -> bool:
    """Whether a superscript is like the (t + 1) of an iterate or the (i, j) of a sample."""
    shape = "".join("v" if is_letter(word) else "n" if is_digit(word) else word for word in raised)
    return bool(re.fullmatch(r"\((?:v(?:_\{.\})?(?:[-+]n)?|n+|.*,.*)\)", shape))


def _range_of_call(head: Words, group: Bracket) -> Kind:
    stem = word_of(head[0]) or head[0]
    inside = {item.text for item in group.items}
    bars = [item.text for item in group.items if item.text in ("|", r"\|")]
    if stem in ("I", r"\mathbb{I}") and ";" in inside:
        return "nonnegative"
    if stem in _PROBABILITIES:
        first = group.items[0].text
        is_event = bool(inside & (RELATIONS | _SET_OPERATORS)) or re.match(r"(\\mathcal\{)?[A-H]", first)
        # P may be a polynomial, a bold letter a matrix, and P(f) the mean of a function.
        is_certain = (
            head[0] != "P" and stem in ("P", "Pr", "Prob", r"\Pr", r"\mathbb{P}") and first not in "fgh"
        )
        return "probability" if is_event or is_certain else "opaque"
    between_laws = r"\|" in bars or bars[:2] == ["|", "|"]
    named = _DIVERGENCE.search("".join(head))
    if stem in _VARIANCES or (between_laws and stem in ("D", "d", r"\chi")) or (named and _holds_list(group)):
        return "nonnegative"
    return "opaque"


def _is_call(parser: Parser, stem: str, name: str, group: Bracket) -> bool:
    reading = parser.reading
    if name in reading.functions or name_of((stem,)) in reading.functions:
        return True
    if core(stem) in ("f", "g", "h") or _holds_list(group) or stem == r"\Pr":
        return True
    if name in reading.scalars:
        return False
    is_word = bool(word_of(stem)) and stem not in _CONSTANTS
    is_known = stem != "P" and stem in _PROBABILITIES | _VARIANCES
    return is_word or is_known or stem.startswith((r"\mathbb", r"\mathcal"))


def _expectation(parser: Parser, start: int, head: Words) -> Node:
    reading, first = parser.reading, parser.items[start]
    if not reading.in_document:
        raise parser.refusal("an expectation is an opaque term, which only a document may hold", first)
    group, measure = parser.next, head
    is_bracketed = isinstance(group, Bracket) and group.text in ROUND
    if is_bracketed and parser.peek(1).text == "^":
        reading.doubt("the power could be inside or outside the expectation: add brackets", first.at)
        is_bracketed = group.text == "["
    after = parser.peek(1).text
    if group.text == "(" and (after == "(" or (is_letter(after) and after not in EXPECTATIONS)):
        return operators.opaque_rest(parser, start)  # as in E(X - a)(Y - b)
    operand: Node | None
    if is_bracketed and isinstance(group, Bracket):
        parser.k += 1
        pieces, bars = split(group.items, {"|", r"\mid"})
        if len(bars) == 1:
            measure = (*head, "|", *spelling(pieces[1]))
        doubts = len(reading.doubts)
        try:
            operand = parser.term(pieces[0] if len(bars) == 1 else group)
        except Refusal:
            operand = None
            del reading.doubts[doubts:]
    else:
        begin = parser.k
        operand = parser.factor()
        if parser.continues() and parser.next.text not in EXPECTATIONS:
            parser.k = begin
            return operators.opaque_rest(parser, start)
    whole = reading.add(spelling(parser.items[start : parser.k]), "opaque")
    node = whole if operand is None else Call(EXPECTATION, (operand, reading.add(measure, "opaque"), whole))
    return parser.raised(node)


def letter(parser: Parser) -> Node:
    reading, start, first = parser.reading, parser.k, parser.pop()
    stem: Words = (first.text,)
    if first.text in ACCENTS or first.text in FONTS:
        stem = (first.text, "{", *spelling(unbraced(parser.argument(first))), "}")
    scripts = parser.scripts()
    raised = scripts.raised()
    head = (*stem, *scripts.label())
    one_bracket = scripts.sup is not None and len(unbraced(scripts.sup)) == 1
    is_iterate = (
        one_bracket
        and head[0] not in _CONSTANTS
        and name_of(head) not in reading.scalars
        and _counts_rounds(raised)
    )
    if is_iterate and not reading.in_document:
        raise parser.refusal("this could be a power or a label: for a power drop the round brackets", first)
    if is_iterate or _is_label(first.text, raised):
        head, scripts = (*stem, *scripts.words()), Scripts()
    name = name_of(head)
    group = parser.next
    if group.text == "{" and len(inner := unbraced(group)) == 1 and inner[0].text in ROUND:
        group = parser.items[parser.k] = inner[0]
    declared = name in reading.scalars
    if first.text in EXPECTATIONS or (first.text == "E" and group.text == "[" and not declared):
        return _expectation(parser, start, (r"\mathbb{E}", *head[1:], *(raised if scripts.sup else ())))
    if isinstance(group, Bracket) and group.text in ROUND:
        asymptotic = ("O", "o", r"\mathcal{O}", *((r"\Theta", r"\Omega") if reading.in_document else ()))
        if core(first.text) in asymptotic and not declared:
            raise parser.refusal(r"asymptotic notation is not a number; for a product write \cdot", first)
        if head == (r"\Gamma",) and not declared and not _holds_list(group):
            parser.k = start
            return operators.function(parser, "gamma")
        if group.items and _is_call(parser, first.text, name, group):
            return _call(parser, (*head, *scripts.words()[len(scripts.label()) :]), group, first)
    is_operator = first.text.startswith((r"\operatorname", r"\Pr")) or word_of(first.text) in OPERATOR_WORDS
    if is_operator and first.text not in _CONSTANTS and parser.continues():
        return operators.opaque_rest(parser, start)
    if first.text == r"\mathrm{d}" or first.text == r"\Pr":
        raise parser.refusal(f"{first.text} is not a number here: write a plain letter for a variable", first)
    if len(head) == 1 and head[0] in _CONSTANTS:
        return parser.power(_CONSTANTS[head[0]], scripts)
    if len(stem) > 1 and not (is_letter(stem[2]) and stem[3] in ("_{", "'")):
        return parser.power(reading.opaque(head, "opaque", first.at), scripts)
    return parser.power(reading.add(head), scripts)


def _call(parser: Parser, head: Words, group: Bracket, first: Item) -> Node:
    parser.k += 1
    node = parser.reading.opaque((*head, *spelling([group])), _range_of_call(head, group), first.at)
    return parser.raised(node)


def opaque_bracket(parser: Parser, group: Bracket) -> Node | None:
    """The norm, inner product, cardinality or decorated bracket that was just passed, if it is one."""
    inner = spelling(group.items)
    if not inner:
        raise parser.refusal("the brackets are empty", group)
    start, scripts = parser.k, parser.scripts()
    label = (*spelling([group]), *scripts.label())
    if group.text == r"\lvert" and not scripts.label():
        first = parser.within(group)
        first.k = 1
        is_set = inner[0].startswith((r"\mathcal{", r"\mathscr{", r"\mathbb{"))
        if is_set and not first.scripts().sup and not first.next.text:
            return parser.power(parser.reading.add(label, "cardinality"), scripts)
    of_a_set = group.items[0].text == r"\{" or any(item.text in _SET_OPERATORS for item in group.items)
    kind: Kind
    if group.text == r"\lVert" or (group.text == r"\lvert" and (scripts.sub or of_a_set)):
        kind = "nonnegative"
    elif group.text == r"\langle":
        kind = "opaque"
    elif group.text in ROUND and (scripts.label() == ("_{", "+", "}") or scripts.raised() == ("+",)):
        return parser.power(Call("max", (parser.term(group), ZERO)), scripts if scripts.sub else Scripts())
    elif scripts.label() and parser.reading.in_document:
        kind = "opaque"
    else:
        parser.k = start
        return None
    return parser.power(parser.reading.opaque(label, kind, group.at), scripts)


def transposed(parser: Parser) -> Node | None:
    """A product that starts with a transposed factor, such as x^\\top A y, as one opaque term."""
    start, first = parser.k, parser.next
    if not (is_letter(first.text) or first.text in ("(", "[", r"\nabla")):
        return None
    parser.k += 2 if first.text == r"\nabla" else 1
    raised = parser.scripts().raised()
    if not raised and parser.next.text == "(" and (first.text == r"\nabla" or first.text in "fgh"):
        parser.k += 1
        raised = parser.scripts().raised()
    reading = parser.reading
    has_number = isinstance(first, Bracket) and any(is_digit(item.text) for item in first.items[:1])
    plain_t = raised == ("T",) and reading.t_transposes and first.text != "e" and not has_number
    plain_t = plain_t and (parser.continues() or first.text.isupper())
    if raised not in TRANSPOSES and not plain_t:
        parser.k = start
        return None
    alone = not parser.continues()
    while parser.continues():
        if parser.pop().text in ("_", "^"):
            parser.k += 1
    words = spelling(parser.items[start : parser.k])
    capital = re.search(r"(?<![a-z\\])[A-Z]|\\[A-Z]", joined([*words[:1], first.text]))
    is_number = not alone and not capital and first.text not in ("(", "[")
    return reading.opaque(words, "opaque" if is_number else "array", first.at)


def looks_called(items: Sequence[Item]) -> set[str]:
    """The names before a bracket that holds one letter or digit, as in F(x): nobody writes a product so."""
    found: set[str] = set()
    for k, item in enumerate(items):
        if not isinstance(item, Bracket):
            continue
        found |= looks_called(item.items)
        lone = [part for j, part in enumerate(item.items) if part.text not in ("_", "^", "'")
                and (j == 0 or item.items[j - 1].text not in ("_", "^"))]  # fmt: skip
        if item.text == "(" and len(lone) == 1 and (is_letter(lone[0].text) or is_digit(lone[0].text)):
            stem = k - 1
            while stem >= 1 and (items[stem].text == "'" or items[stem - 1].text in ("_", "^")):
                stem -= 1 if items[stem].text == "'" else 2
            if stem >= 0 and is_letter(items[stem].text) and items[stem].text not in _CONSTANTS:
                found.add(name_of((items[stem].text,)))
    return found
