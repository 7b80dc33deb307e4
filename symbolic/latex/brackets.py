"""What a bracket means: a group, a norm, an inner product, a size, cases, or a tuple or a set."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.latex.cursor import Scripts
from symbolic.latex.grammar import ROUND, Grammar
from symbolic.latex.groups import Bracket, Item, nest, spelling, split, unbraced
from symbolic.latex.layout import clean
from symbolic.latex.letters import applied, bracket_after, holds_list, holds_one_symbol
from symbolic.latex.names import letter_of, name_of
from symbolic.latex.reading import Reading
from symbolic.latex.scripts import is_evidently_a_number
from symbolic.latex.symbols import COMPARISONS, SET_FONTS
from symbolic.latex.tokens import PROSE, Token, is_letter, word_of, written
from symbolic.sorts import terms
from symbolic.sorts.terms import TWO
from symbolic.syntax.tree import ZERO, Add, Call, Indexed, Mul, Neg, Node, Var

_ROUNDING = {r"\lfloor": "floor", r"\lceil": "ceiling", r"\lvert": "abs"}
_OPENS_A_CASE = ("if", "for", "when")
_OTHERWISE = ("otherwise", "else", "o.w.", "elsewhere")


def _may_be_a_matrix(parser: Grammar, group: Bracket) -> bool:
    """Whether it has a capital, and no small letter that is a vector."""
    names = [name_of((item.text,)) for item in group.items if is_letter(item.text)]
    small = [name for name in names if not letter_of(name)[:1].isupper()]
    return small != names and not any(name in parser.reading.arrays for name in small)


def _norm(parser: Grammar, group: Bracket) -> Node:
    scripts = parser.scripts()
    order: Node = TWO
    if scripts.sub:
        order = parser.loosely(unbraced(scripts.sub))
    elif "other norms" in parser.reading.topics:
        order = parser.notation(r"\cdot")
    elif "frobenius" in parser.reading.topics and _may_be_a_matrix(parser, group):
        order = Var("F")
    return parser.raised(
        terms.Norm(parser.loosely(group.items), order), Scripts(None, scripts.sup, scripts.primes)
    )


def _inner_product(parser: Grammar, group: Bracket) -> Node:
    pieces = split(group.items, {","})[0]
    if not pieces[1:] and parser.reading.in_document and "kets" not in parser.reading.topics:
        pieces = split(group.items, {"|", r"\mid"})[0]
    if len(pieces) != 2 or not all(pieces) or (parser.next.text == "_" and not parser.reading.in_document):
        return parser.raised(parser.kept([group], "number"))
    (left, right), scripts = map(parser.loosely, pieces), parser.scripts()
    space = parser.loosely(unbraced(scripts.sub)) if scripts.sub else TWO
    product = terms.Inner(left, right) if space is TWO else terms.inner_in(left, right, space)
    if "complex spaces" in parser.reading.topics:  # it is then neither real nor symmetric
        template, args = r"\langle #1, #2 \rangle", (left, right, space)[: 2 + bool(scripts.sub)]
        product = parser.notation(template + "_{#3 }" * bool(scripts.sub), *args, sort="object")
    return parser.raised(product, Scripts(None, scripts.sup, scripts.primes))


def _cases(parser: Grammar, group: Bracket) -> Node:
    values: list[Node] = []
    conditions: list[Node] = []
    rows = [row for row in split(group.items[1:], {"\\\\"})[0] if row]
    for row in rows:
        value, *rest = split(row, {"&"})[0]
        said = [item for cell in rest for item in cell]
        while value and value[-1].text in (",", ";", "."):
            value.pop()
        if not value or not said or len(conditions) < len(values):
            return parser.kept([group], "number")
        values.append(parser.loosely(value))
        if not any(word in _words(item) for item in said for word in _OTHERWISE):
            conditions.append(parser.event(_condition(said)))
    return terms.Piecewise(tuple(values), tuple(conditions))


def _condition(said: list[Item]) -> Sequence[Item]:
    """Without its "if" and its punctuation, and out of the text in which it may stand."""
    if isinstance(first := said[0], Token) and len(pieces := split(first.inner, {"$"})[0]) == 3:
        before, formula, after = ([token for token in piece if isinstance(token, Token)] for piece in pieces)
        if written(before).strip() in _OPENS_A_CASE and not written(after).strip(",.; "):
            said = [*nest(clean(formula)), *said[1:]]
    said = said[" ".join(_words(said[0])) in _OPENS_A_CASE :] if said[1:] else said
    while said[1:] and said[-1].text in (",", ".", ";", r"\quad"):
        said = said[:-1]
    return said


def _words(item: Item) -> list[str]:
    if item.text == PROSE and not isinstance(item, Bracket):
        return written(item.inner).lower().strip(",. ").split()
    return [word_of(item.text).lower()]


def _size(parser: Grammar, group: Bracket) -> Node | None:
    """Outside a document |\\mathcal{Z}| is one variable, whose name is that LaTeX."""
    inner = parser.within(group)
    inner.k = 1
    if parser.reading.in_document or not spelling(group.items)[0].startswith(SET_FONTS):
        return None
    if inner.scripts().sup or inner.next.text:
        return None
    return parser.raised(Var(name_of(spelling([group]))))


def bracket(parser: Grammar, group: Bracket) -> Node:
    """The parser stands after `group`."""
    reading, items = parser.reading, group.items
    if group.text == r"\begin":
        if not reading.in_document:
            raise parser.refusal("cases and matrices are not read: state each case or entry alone", group)
        return _cases(parser, group) if "cases" in items[0].text else parser.raised(parser.kept([group]))
    if not items:
        raise parser.refusal("the brackets are empty", group)
    if (
        group.text == r"\lvert"
        and len(items) == 1
        and isinstance(items[0], Bracket)
        and items[0].text == group.text
    ):
        return _norm(parser, items[0])
    if group.text == r"\lVert":
        return _norm(parser, group)
    if group.text == r"\langle":
        return _inner_product(parser, group)
    if group.text == r"\lvert" and parser.next.text != "_" and (size := _size(parser, group)):
        return size
    if group.text == r"\lvert" and _combines_sets(parser, items):
        return parser.raised(Call("abs", (parser.kept(items, "set"),)))
    if group.text in _ROUNDING:
        return parser.raised(Call(_ROUNDING[group.text], (parser.loosely(items),)))
    start, scripts = parser.k, parser.scripts()
    if scripts.label() == ("_{", "+", "}") or scripts.raised() == ("+",):
        return parser.power(Call("max", (parser.term(group), ZERO)), scripts if scripts.sub else Scripts())
    parser.k = start
    if (
        group.text == "("
        and group.closer == ")"
        and len(ends := split(items, {","})[0]) == 2
        and not reading.in_document
        and parser.depth > 1
    ):
        return terms.Notation("(#1, #2)", tuple(map(parser.term, ends)), "object")
    if group.text == "[" and any(item.text in COMPARISONS for item in items) and reading.in_document:
        return parser.raised(terms.Indicator(parser.event(items)))
    # Nobody groups a lone letter, so [x] and \{x\} mean something else. So may \{2x\}, if the text says so.
    is_lone = (
        group.text != "("
        and holds_one_symbol(group)
        and is_letter(items[0].text)
        and not any(i.text == "^" for i in items)
    )
    is_lone |= group.text == r"\{" and "fractional parts" in reading.topics
    is_interval = ROUND.index(group.text) != (")", "]", r"\}").index(group.closer)
    if reading.in_document and (
        (holds_list(group) and not _is_worded_term(parser, group)) or is_lone or is_interval
    ):
        return parser.raised(parser.kept([group]))
    if is_interval:
        raise parser.refusal(f"{group.text} is closed by {group.closer}: use one kind of bracket", group)
    term, following = parser.term(group), bracket_after(parser) if reading.in_document else None
    if following and group.text == "(" and _takes(parser, term, following):
        head = parser.notation("(#1) " if following.text == "(" else r"(#1)\,", term, sort="number")
        return parser.raised(applied(parser, head, following))
    return parser.raised(term)


def _combines_sets(parser: Grammar, items: Sequence[Item]) -> bool:
    """As A - B, 2A and HK do, whose sizes obey no law of absolute values."""
    reading = parser.reading
    term = parser.tried(lambda: parser.term(items)) if reading.in_document else None
    if not isinstance(term, Add | Mul) or any(item.text == r"\times" for item in items):
        return False

    def is_a_set(part: Node) -> bool:
        head, known = (
            (part.function, reading.set_valued) if isinstance(part, terms.Apply) else (part, reading.sets)
        )
        return isinstance(head, Var | Indexed) and reading.letter(head.name) in known

    return any(map(is_a_set, _operands(term)))


def _operands(term: Node) -> list[Node]:
    is_combined = isinstance(term, Add | Mul | Neg)
    return [part for child in term.children for part in _operands(child)] if is_combined else [term]


def _takes(parser: Grammar, term: Node, group: Bracket) -> bool:
    """Whether a bracket is a function or a measure, and `group` its argument, as in (f + g)(x)."""
    reading = parser.reading
    if group.text == "[" or (not isinstance(term, terms.Notation) and is_evidently_a_number(parser, term)):
        return False
    if holds_list(group):
        return not _is_worded_term(parser, group)
    return holds_one_symbol(group) and any(
        (isinstance(part, terms.Notation) and part.sort == "object")
        or (isinstance(part, Var | Indexed) and _is_a_function(reading, part))
        for part in _operands(term)
    )


def _is_a_function(reading: Reading, symbol: Var | Indexed) -> bool:
    letter = reading.letter(symbol.name)
    is_usual = letter in ("f", "g", "h") and letter not in reading.numbers
    return is_usual or reading.bracketing(letter, isinstance(symbol, Indexed)) == "call"


def _is_worded_term(parser: Grammar, group: Bracket) -> bool:
    """Whether it only seems to be a list, for the words or the bars in it."""
    return parser.tried(lambda: parser.term(group)) is not None
