"""Probability and information: `\\mathbb{E}[X \\mid Y]`, `\\Pr(X > t)`, `H(X)`, `D(P \\| Q)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbolic.latex.blocks import in_blocks
from symbolic.latex.cursor import Scripts
from symbolic.latex.grammar import Grammar
from symbolic.latex.groups import Bracket, Item, pair_bars, spelling, split, unbraced
from symbolic.latex.names import Spelling, core, name_of
from symbolic.latex.symbols import COMPARISONS, EXPECTATIONS, RELATIONS, SET_OPERATORS
from symbolic.latex.tokens import PROSE, Token, is_digit, is_letter
from symbolic.sorts import terms
from symbolic.sorts.terms import Nodes
from symbolic.syntax.tree import Node, Var

_DIVERGENCES = {"KL": "KL", "DKL": "KL", "TV": "TV", "dTV": "TV", "DTV": "TV", "JS": "JS", "JSD": "JS"}
_EVENTS = ("A", "B", "E", "F", "G")
_BARS = ("|", r"\mid")


def _word(stem: str) -> str:
    """The letters of a stem in any font."""
    return re.sub(r"\\(?:math[a-z]+|operatorname|boldsymbol)|[\\{}]", "", core(stem))


def _is_plain(stem: str) -> bool:
    return "{" not in stem and stem != r"\Pr"


def is_special(stem: str) -> bool:
    return stem in EXPECTATIONS or stem in (r"\Pr", r"\mathbb{P}")


def _conditioned(items: Sequence[Item]) -> tuple[Sequence[Item], Sequence[Item]]:
    """What stands before the bar of a condition, and after it."""
    for k, item in enumerate(items):
        if item.text in _BARS and isinstance(item, Token):
            before, after = pair_bars(list(items[:k])), pair_bars(list(items[k + 1 :]))
            if before and after and not any(part.text in _BARS for part in (*before, *after)):
                return before, after
    return items, ()


def _listed(parser: Grammar, items: Sequence[Item]) -> Nodes:
    pieces = split(items, {","})[0] if items else []
    if any(item.text == r"\dots" for item in items) or not all(pieces):
        return (parser.kept(items),)
    is_event = [any(item.text in RELATIONS or item.text == PROSE for item in piece) for piece in pieces]
    return tuple(
        parser.event(p) if event else parser.loosely(p) for p, event in zip(pieces, is_event, strict=True)
    )


def _law(parser: Grammar, scripts: Scripts, head: Item) -> Nodes:
    found: list[Node] = []
    for script in filter(None, (scripts.sub, scripts.sup)):
        drawn = split(unbraced(script), {r"\sim"})[0][:-1]
        if any(name_of((word,)) in parser.indices for piece in drawn[:1] for word in spelling(piece)[:1]):
            raise parser.refusal("what is drawn here is also the index of a sum around it", head)
        found.append(
            parser.law(unbraced(script)) if script is scripts.sub else parser.kept([Token("^", 0), script])
        )
    return (
        (*found, *[parser.notation("'" * scripts.primes)][: scripts.primes])
        if scripts.primes
        else tuple(found)
    )


def _expectation(parser: Grammar, scripts: Scripts, group: Bracket | None) -> Node:
    head, reading = parser.items[parser.k - 1], parser.reading
    squared = scripts.raised() == ("2",)
    law = _law(parser, Scripts(scripts.sub, None if squared else scripts.sup, scripts.primes), head)
    after = parser.peek(1).text
    if group and after == "^" and spelling(unbraced(parser.peek(2))) not in (("T",), (r"\top",)):
        reading.doubt("the power could be inside or outside the expectation: add brackets", head.at)
    goes_on = after in ("(", "^") or (is_letter(after) and after not in EXPECTATIONS)
    if group and not (group.text == "(" and goes_on and not _conditioned(group.items)[1]):
        parser.k += 1
        operand, condition = _conditioned(group.items)
        node: Node = terms.Expectation(parser.loosely(operand), _listed(parser, condition), law)
        return parser.raised(node**2 if squared else node)
    if not parser.continues() and parser.next.text != "-":
        raise parser.refusal("an expectation lacks its operand", head)
    first = parser.k
    operand_term = parser.signed_product(
        stop=EXPECTATIONS if parser.next.text not in EXPECTATIONS else frozenset()
    )
    alone = parser.within(parser.items[first : parser.k])
    if parser.tried(alone.factor) is None or alone.next.text:
        reading.doubt("it is unclear how far the expectation reaches: add brackets", head.at)
    node = terms.Expectation(operand_term, (), law)
    return node**2 if squared else node


def _names_a_moment(raised: Spelling) -> bool:
    """Whether a superscript is an exponent, as where E^p[X] is the p-norm of X. That is not linear."""
    return (
        raised not in ((), ("2",))
        and raised[0] != "("
        and any(is_digit(w) or w in ("p", "q") for w in raised)
    )


def _holds_event(group: Bracket) -> bool:
    before = _conditioned(group.items)[0]
    return any(
        item.text
        in RELATIONS | SET_OPERATORS | {PROSE, r"\exists", r"\forall", r"\{", r"\bigcup", r"\bigcap"}
        for item in before
    )


def _probability(parser: Grammar, stem: str, scripts: Scripts, group: Bracket) -> Node | None:
    """P may be a polynomial or a density, and \\mathbb{P}(f) the mean of a function."""
    first = _word(group.items[0].text)
    is_named_event = (stem == r"\Pr" or _word(stem) != "P" or stem == r"\mathbb{P}") and first[:1].isupper()
    has_parameter = (
        bool(_conditioned(group.items)[1]) and not _holds_event(group) and first not in tuple("ABCEF")
    )
    if (
        scripts.primes
        or scripts.raised()[:1] == ("-",)
        or has_parameter
        or not (_holds_event(group) or is_named_event)
    ):
        return None
    law = _law(parser, scripts, group)
    parser.k += 1
    event, condition = _conditioned(group.items)
    return parser.raised(terms.Probability(parser.event(event), _listed(parser, condition), law))


def _indicator(parser: Grammar, stem: str, scripts: Scripts, group: Bracket | None) -> Node | None:
    if group and not scripts.words() and (_holds_event(group) or stem.endswith("{1}")):
        parser.k += 1
        return parser.raised(terms.Indicator(parser.event(group.items)))
    below = unbraced(scripts.sub) if scripts.sub else ()
    is_marked = not _is_plain(stem) or [item.text for item in below] == [r"\{"]
    if below and not scripts.sup and not group and is_marked:
        inner = below[0].items if len(below) == 1 and isinstance(below[0], Bracket) else below
        if any(item.text in RELATIONS for item in inner):
            return terms.Indicator(parser.event(inner))
        # A bold 1 may be a vector of ones.
        named = _EVENTS if stem == r"\mathbb{1}" else ("E",) * stem.endswith("{1}")
        if inner and _word(inner[0].text) in named and parser.reading.in_document:
            return terms.Indicator(parser.event(inner))
    return None


def _entropy(parser: Grammar, stem: str, group: Bracket) -> Node | None:
    reading, word = parser.reading, _word(stem)
    operands, condition = _conditioned(group.items)
    sides = split(operands, {";", ":"})[0]
    if word == "I" and not sides[1:] and stem.startswith(r"\operatorname") and "entropy" in reading.topics:
        sides = split(operands, {","})[0]
    if len(sides) != (2 if word == "I" else 1) or not all(sides):
        return None
    is_random = any(_word(w)[:1].isupper() for w in spelling(operands))
    if (
        word == "H"
        and reading.in_document
        and not (is_random and ("entropy" in reading.topics or not _is_plain(stem)))
    ) or ("quantum entropy" in reading.topics):
        return None
    if word == "h" and not (is_random and "differential entropy" in reading.topics):
        return None
    parser.k += 1
    lists = in_blocks(parser, [*sides, condition]) or [_listed(parser, side) for side in (*sides, condition)]
    if word == "I":
        return parser.raised(terms.Information(*lists))
    entropy = terms.Entropy(*lists)
    return parser.raised(
        terms.Measure("h", (entropy,)) if word == "h" or "continuous entropy" in reading.topics else entropy
    )


def _divergence(parser: Grammar, stem: str, scripts: Scripts, group: Bracket) -> Node | None:
    written = _word(stem) + "".join(map(_word, spelling(unbraced(scripts.sub)) if scripts.sub else ()))
    items = unbraced(group.items[0]) if len(group.items) == 1 else group.items
    pieces = [piece for piece in split(items, {r"\|", "|", r"\mid", ","})[0] if piece]
    bars = [item.text for item in items if item.text in (r"\|", "|", r"\mid", ",")]
    is_parted = bars in ([r"\|"], ["|", "|"], [r"\mid", r"\mid"])
    name = _DIVERGENCES.get(written)
    if written == "D" and is_parted:
        name = "KL"
    if written == "chi" and scripts.raised() == ("2",) and is_parted:
        name = "chi2"
    elif scripts.sup or scripts.primes:
        return None
    if name is None or len(pieces) != 2 or not (is_parted or bars == [","]):
        return None
    parser.k += 1
    laws = tuple(map(parser.law, pieces))
    reading = parser.reading
    if any(reading.letter(symbol) in reading.masses for law in laws for symbol in law.free):
        return parser.raised(terms.Apply(Var(name), laws))  # its usual bounds need a mass of 1
    return parser.raised(terms.Measure(name, laws))


def _moment(parser: Grammar, scripts: Scripts, group: Bracket, count: int) -> Node | None:
    operands, condition = _conditioned(group.items)
    pieces = split(operands, {","})[0]
    if len(pieces) != count or scripts.sup or not all(pieces):
        return None
    law = _law(parser, scripts, group)
    parser.k += 1
    left, right = (parser.loosely(piece) for piece in (pieces[0], pieces[-1]))
    return parser.raised(terms.Covariance(left, right, _listed(parser, condition), law))


def special(parser: Grammar, stem: str, scripts: Scripts, group: Bracket | None) -> Node | None:
    """The term that a letter opens, if it is one of these. The parser stands after the letter's scripts."""
    reading, word = parser.reading, _word(stem)
    is_number = _is_plain(stem) and name_of((stem,)) in reading.numbers
    if stem in EXPECTATIONS and group and reading.in_document and _names_a_moment(scripts.raised()):
        return None
    if stem in EXPECTATIONS and (parser.continues() or parser.next.text == "-"):
        return _expectation(parser, scripts, group)
    signs = ";:," if stem.startswith(r"\operatorname") and group and not _holds_event(group) else ";:"
    if word == "1" or (word == "I" and not (group and any(item.text in signs for item in group.items))):
        return _indicator(parser, stem, scripts, group)
    if word in ("tr", "Tr", "trace") and not scripts.words() and parser.continues():
        parser.k += bool(group)
        return parser.raised(terms.Trace(parser.loosely(group.items) if group else parser.product()))
    is_chance = word == "P" and group and any(item.text in COMPARISONS for item in group.items)
    if group is None or (is_number and not is_chance):
        return None
    if stem == "E" and (
        group.text == "["
        or any(name_of((w,)) in reading.random for w in spelling(group.items) if is_letter(w))
        or (not reading.in_document and _conditioned(group.items)[1])
    ):
        return _expectation(parser, scripts, group)
    if word in ("P", "Pr", "pr", "Prob") and not stem.startswith(r"\mathcal") and core(stem) == stem:
        return _probability(parser, stem, scripts, group)
    is_order = word in ("O", "o") or (reading.in_document and word in ("Theta", "Omega"))
    if is_order and group.text == "(" and not any(item.text == "," for item in group.items):
        parser.k += 1
        kind = word if core(stem) == stem and not scripts.words() else f"{word}~"
        return parser.raised(terms.Order(kind, parser.loosely(group.items)))
    if core(stem) != stem:
        return None
    if word in ("H", "h", "I") and not scripts.words() and not stem.startswith(r"\mathcal"):
        is_function = not reading.in_document and (word == "h" or reading.bracketing(stem, False) != "either")
        is_bare = (
            not reading.in_document and _is_plain(stem) and word == "H" and "entropy" not in reading.topics
        )
        return None if is_function or is_bare else _entropy(parser, stem, group)
    if word in ("Var", "var", "Cov", "cov") or stem == r"\mathbb{V}":
        return _moment(parser, scripts, group, 1 + (word.lower() == "cov"))
    return _divergence(parser, stem, scripts, group)
