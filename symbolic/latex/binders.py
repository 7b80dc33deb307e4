"""Sums, products and extrema, and how far each reaches when no bracket says so."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from symbolic.latex.cursor import Scripts
from symbolic.latex.grammar import ENDS_A_PRODUCT, ROUND, Grammar
from symbolic.latex.groups import Bracket, Item, spelling, split, unbraced
from symbolic.latex.names import Spelling, letter_of, name_of
from symbolic.latex.symbols import BIG, BINDERS, DIVIDED, RELATIONS, SEPARATORS, SET_OPERATORS, SIGNS, TIMES
from symbolic.latex.tokens import is_latin, is_letter, word_of
from symbolic.sorts import terms
from symbolic.sorts.matching import by_entries
from symbolic.sorts.terms import INFINITY, Nodes, Over, Restricted
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import replace, substitute
from symbolic.syntax.tree import (
    ONE,
    Add,
    Big,
    Call,
    Div,
    E,
    ForAll,
    Indexed,
    Mul,
    Node,
    Var,
    literal,
    product_of,
    sum_of,
)

_KINDS = {r"\sum": "Sum", r"\prod": "Product", r"\max": "max", r"\min": "min"}
_KEPT_WHOLE = (Restricted, terms.Sealed)
_PLACES = ("=", r"\in", r"\notin", r"\subset", r"\subseteq", r"\subsetneq")
_ASCENDING = {r"\le": 0, "<": 1}
_DESCENDING = {r"\ge": 0, ">": 1}


@dataclass(frozen=True)
class Domain:
    """Where one index runs: between integer limits, or else over a set, which may be unnamed."""

    index: Node
    limits: tuple[Node, Node] | None = None
    within: Nodes = ()
    listed: Nodes = ()
    """The members of a set such as \\{0, 1\\}."""


def unclear_reach(operator: Item) -> str:
    return f"it is unclear how far {operator.text} reaches: put brackets around its operand, and around it"


def passes_constants(term: Node) -> bool:
    """Whether a constant that is added after it may as well be inside it, as after a mean or a maximum."""
    match term:
        case Mul((Div(top, count), Big("Sum", _, _, low, high))):
            return top is low is ONE and count is high
    return isinstance(term, Over | terms.Extremum) and not term.kind.startswith(("arg", "Sum", "Product"))


def index_symbol(parser: Grammar, items: Sequence[Item]) -> Node | None:
    """The index, if `items` are one letter with its subscripts and primes."""
    if not items or not is_letter(items[0].text) or len(word_of(items[0].text)) > 1:
        return None
    rest = parser.within(items[1:])
    if parser.tried(rest.scripts) is None or rest.next.text:
        return None
    return Var(name_of((items[0].text,))) if len(items) == 1 else parser.tried(lambda: parser.term(items))


def integer_span(parser: Grammar, items: Sequence[Item]) -> tuple[Node, Node] | None:
    """The ends of [n], of \\{a, \\dots, b\\} or of a, \\dots, b. Not of x_1, ..., x_n."""
    group = items[0] if len(items) == 1 and isinstance(items[0], Bracket) else None
    pieces = split(group.items if group else items, {","})[0]
    if group and group.text == "[" and len(pieces) == 1 and len(ends := split(pieces[0], {":"})[0]) <= 2:
        return (parser.term(ends[0]) if ends[1:] else ONE), parser.term(ends[-1])
    shape = [spelling(piece) for piece in pieces]
    if len(shape) == 4 and shape[:2] in ([("0",), ("1",)], [("1",), ("2",)], [("2",), ("3",)]):
        del shape[1], pieces[1]
    if (group and group.text != r"\{") or len(shape) != 3 or shape[1] != (r"\dots",):
        return None
    return (
        None
        if shape[0][:1] == shape[2][:1] and "_{" in shape[0]
        else (parser.term(pieces[0]), parser.term(pieces[2]))
    )


def _numerals(parser: Grammar, items: Sequence[Item]) -> Nodes:
    if len(items) != 1 or not isinstance(items[0], Bracket) or items[0].text != r"\{":
        return ()
    members = [parser.tried(partial(parser.term, piece)) for piece in split(items[0].items, {","})[0]]
    values = {member and literal(member) for member in members}
    return tuple(filter(None, members)) if None not in values and len(values) == len(members) > 1 else ()


def _symbols(parser: Grammar, items: Sequence[Item]) -> list[Node]:
    found = [index_symbol(parser, piece) for piece in split(items, {","})[0]]
    return [] if None in found else list(filter(None, found))


def _shifted(limit: Node, by: int) -> Node:
    return limit + by if by > 0 else limit - -by if by else limit


def _is_counter(parser: Grammar, index: Node | None, ends: Sequence[Sequence[Item]]) -> bool:
    """Whether the index of an extremum is an integer: by its letter, or as a time in a later script."""
    if not isinstance(index, Var | Indexed) or {spelling(end) for end in ends} == {("0",), ("1",)}:
        return False
    letter = index.name.rstrip("'")
    counting = rf"(?:_\{{|\^\{{ \(|\}} \^\{{) (?:[^}}]* )?{re.escape(letter)} "
    return letter in ("i", "j", "k", "m", "n") or (
        letter in ("s", "t", "l", "ell")
        and bool(re.search(counting, " ".join(spelling(parser.items[parser.k :]))))
    )


def _plain_domains(parser: Grammar, below: Sequence[Item], top: Item | None, counts: bool) -> list[Domain]:
    """Those of a subscript that holds no further condition. Unless it `counts`, a range may be of reals."""
    pieces, signs = split(below, RELATIONS)
    form = [sign.text for sign in signs]
    names = _symbols(parser, pieces[len(form) == 2])
    span = None
    if not counts:
        indices = [index_symbol(parser, piece) for piece in pieces[1:-1] or pieces[:1]]
        counts = all(_is_counter(parser, index, (pieces[0], pieces[-1])) for index in indices)
    if form == ["="] and top:
        upper, equals = split(unbraced(top), {"="})
        repeated = len(equals) == 1 and spelling(upper[0]) == spelling(pieces[0])
        span = parser.term(pieces[1]), parser.term(upper[1] if repeated else top)
    elif top:
        return []
    elif form == ["="] or form == [r"\in"]:
        span = integer_span(parser, pieces[1])
        if span is None and form == [r"\in"]:
            return [
                Domain(name, None, (parser.loosely(pieces[1]),), _numerals(parser, pieces[1]))
                for name in names
            ]
    elif len(form) == 2 and len(names) == 1 and counts:
        for order, step in ((_ASCENDING, 1), (_DESCENDING, -1)):
            if set(form) <= order.keys():
                (low, high), (after, before) = (pieces[0], pieces[2])[::step], form[::step]
                span = _shifted(parser.term(low), order[after]), _shifted(parser.term(high), -order[before])
    elif len(form) == 3 and counts and set(form) <= _ASCENDING.keys():  # as in 1 <= i < j <= n
        first, second = (index_symbol(parser, piece) for piece in pieces[1:3])
        if first is None or second is None:
            return []
        above, apart, under = (_ASCENDING[sign] for sign in form)
        start, end = _shifted(parser.term(pieces[0]), above), _shifted(parser.term(pieces[3]), -under)
        return [Domain(first, (start, _shifted(end, -apart))), Domain(second, (_shifted(first, apart), end))]
    elif form == [r"\ge"] and counts and spelling(pieces[1]) in (("0",), ("1",), ("2",)):
        span = parser.term(pieces[1]), INFINITY
    elif not form:
        return [Domain(name) for name in names]
    return [Domain(name, span) for name in names] if span else []


def _domains(parser: Grammar, scripts: Scripts, counts: bool) -> tuple[list[Domain], Sequence[Item]]:
    """The indices with their ranges, and the condition that is left."""
    if scripts.sub is None or scripts.primes:
        return [], ()
    below = unbraced(scripts.sub)
    if below and below[0].text == r"\substack":
        below = unbraced(below[-1])
    if found := _plain_domains(parser, below, scripts.sup, counts):
        return found, ()
    for k, item in enumerate(below):
        if item.text in (":", r"\mid", "|", "\\\\", ",", ";") and not isinstance(item, Bracket):
            has_sign = item.text != "," or any(part.text in RELATIONS for part in below[:k])
            if has_sign and (found := _plain_domains(parser, below[:k], scripts.sup, counts)):
                more = (
                    _plain_domains(parser, below[k + 1 :], None, counts) if item.text in (",", "\\\\") else []
                )
                is_new = bool(more) and all(d.index not in [own.index for own in found] for d in more)
                return ([*found, *more], ()) if is_new else (found, below[k + 1 :])
    subject = split(below, RELATIONS)[0][0]
    if subject and isinstance(size := subject[0], Bracket) and size.text == r"\lVert" and not counts:
        subject = list(size.items)  # the w of a supremum over a ball
    first = index_symbol(parser, subject)
    # In a sum over i < j, j may be a second index, which the body must then not hide.
    return ([Domain(first)], below) if first is not None and not scripts.sup else ([], ())


def _mentions(items: Sequence[Item], index: Spelling) -> bool:
    """Whether a term holds the index before any operator binds it anew."""
    written, depth = spelling(items), 0  # that of the braces in an operator's subscript
    for k, word in enumerate(written):
        if written[k : k + len(index)] == index:
            return not depth
        if depth or (word == "_{" and written[k - 1] in BIG | BINDERS):
            depth += (word in ("_{", "^{", "{")) - (word == "}")
    return False


def _later_terms(items: Sequence[Item]) -> list[list[Item]]:
    """Those after the signs among `items`. The sign of u^+ parts none."""
    found: list[list[Item]] = []
    for before, item in zip([None, *items], items, strict=False):
        if item.text in SIGNS and not (before and before.text in ("^", "_")):
            found.append([])
        else:
            found[-1].append(item)
    return found


def operand_after(
    parser: Grammar, head: Item, indices: Sequence[Spelling], stop: frozenset[str] = frozenset()
) -> Node:
    """The product that follows, with the later terms that mention an index."""
    if not parser.continues() and parser.next.text != "-":
        raise parser.refusal(f"{head.text} lacks its operand", head)
    first, found = parser.k, [parser.signed_product(stop)]
    end = next(
        (k for k in range(parser.k, len(parser.items)) if parser.items[k].text in RELATIONS | SEPARATORS),
        None,
    )
    later = _later_terms(parser.items[parser.k : end]) if parser.next.text in SIGNS else []
    count = max(
        (k + 1 for k, term in enumerate(later) if any(_mentions(term, i) for i in indices)), default=0
    )
    if count:
        parser.reading.doubt(unclear_reach(head), head.at)
    while len(found) <= count and parser.next.text in SIGNS:
        is_minus = parser.pop().text == "-"
        found.append(-parser.product() if is_minus else parser.product())
    if head.text in BIG or not (parser.k == first + 1 and parser.items[first].text in ROUND):
        parser.open.append(head)
    return sum_of(found)


def under_indices(
    parser: Grammar, domains: Sequence[Domain], read: Callable[[], Node]
) -> tuple[Node, list[str]]:
    """What `read` gives under the indices, each as a variable of its own, and their names."""
    outer, spellings = parser.indices, parser.reading.spellings
    names = [
        d.index.name if isinstance(d.index, Var) else name_of(spellings.get(d.index, (text(d.index),)))
        for d in domains
    ]
    parser.indices = (*outer, *names)
    try:
        body = read()
    finally:
        parser.indices = outer
    renamed: dict[Node, Node] = {domain.index: Var(name) for domain, name in zip(domains, names, strict=True)}
    return (body if all(isinstance(index, Var) for index in renamed) else replace(body, renamed)), names


def over(parser: Grammar, kind: str = "") -> Node:
    """A sum, a product, an extremum or a big union."""
    head, scripts = parser.pop(), parser.scripts()
    kind, reading = kind or _KINDS.get(head.text, head.text[1:]), parser.reading
    domains, condition = _domains(parser, scripts, head.text in BIG)
    spelt = [
        reading.spellings.get(d.index)
        or next(((w,) for w in scripts.words() if is_letter(w) and Var(name_of((w,))) is d.index), ("?",))
        for d in domains
    ]
    fresh = [
        spelling_
        for d, spelling_ in zip(domains, spelt, strict=True)
        if d.index.free.isdisjoint(parser.indices) or len(spelling_) > 1
    ]
    first = parser.k

    def read() -> Node:
        body = operand_after(
            parser, head, fresh, BIG if kind == "Product" and parser.next.text not in BIG else frozenset()
        )
        return Restricted(body, parser.event(condition)) if condition else body

    body, names = under_indices(parser, domains, read)
    is_limited = bool(domains) and all(domain.limits for domain in domains) and not condition
    if not reading.in_document and not (is_limited and kind in ("Sum", "Product", "max", "min")):
        return _on_an_interval(parser, head, kind, domains, condition, body, names)
    if kind == "Product" and domains:
        _require_clear_product(parser, head, body, names, first)
    hides = not is_limited and (not domains or _may_hide_an_index(parser, domains, condition, body, names))
    if hides or _may_bind_a_pair(parser, scripts, condition, body):
        args = [body]
        marks = [(mark, script) for mark, script in (("_", scripts.sub), ("^", scripts.sup)) if script]
        written = "".join(
            f"{mark}{{{parser.template(unbraced(script), args, False)}}}" for mark, script in marks
        )
        return terms.Sealed(parser.notation(f"{head.text}{written} #1", *args))
    outside: list[Node] = []
    follows_a_bracket = parser.items[first].text in ROUND and parser.k > first + 1
    if kind == "Product" and isinstance(body, Mul) and follows_a_bracket:
        ends = (k + 1 for k, part in enumerate(body.children) if _is_repeated(part, names))
        end = len(body.children) if body.free.isdisjoint(names) else max(ends)
        body, outside = product_of(body.children[:end]), list(body.children[end:])
    for domain, name in reversed(list(zip(domains, names, strict=True))):
        body = _binder(kind, body, name, domain)
    return product_of([body, *outside])


def _is_repeated(factor: Node, names: Sequence[str]) -> bool:
    """Whether it belongs under a product sign, unlike a starting value after the brackets."""
    is_exponential = getattr(factor, "base", None) is E or (isinstance(factor, Call) and factor.name == "exp")
    return is_exponential or isinstance(factor, Add) or not factor.free.isdisjoint(names)


def quantified_event(parser: Grammar, items: Sequence[Item]) -> Node | None:
    """That some or all of a family of events occur, written with a quantifier or as a union."""
    head, rest = items[0].text, parser.within(items[1:])
    if head in (r"\bigcup", r"\bigcap"):
        domains, condition = _domains(rest, rest.scripts(), counts=True)
        said: Sequence[Item] = rest.items[rest.k :]
        if condition or any(item.text in SET_OPERATORS | RELATIONS | {","} for item in said):
            return None
    elif head in (r"\exists", r"\forall"):
        cut = next((k for k, item in enumerate(items) if item.text in (":", ",")), 0)
        domains, said = _plain_domains(rest, items[1:cut], None, _counts(items[1:cut])), items[cut + 1 :]
        is_nested = bool(said) and said[0].text in (r"\exists", r"\forall")
        if not is_nested and any(item.text in (":", ",") for item in said):
            return None
    else:
        return None
    if len(domains) != 1 or not (domains[0].within or domains[0].limits) or not said:
        return None
    body, [name] = under_indices(parser, domains, lambda: parser.event(said))
    limits, is_some = domains[0].limits, head in (r"\bigcup", r"\exists")
    if limits is None:
        return Over("exists" if is_some else "all", body, name, domains[0].within)
    if limits[1] is INFINITY:
        return None
    return terms.Not(ForAll(terms.Not(body), name, *limits)) if is_some else ForAll(body, name, *limits)


def _counts(domain: Sequence[Item]) -> bool:
    """Whether a range after a quantifier is one of integers, by its letter."""
    return any(item.text in ("i", "j", "k") for item in domain)


def _may_hide_an_index(
    parser: Grammar, domains: Sequence[Domain], condition: Sequence[Item], body: Node, names: Sequence[str]
) -> bool:
    """Whether the terms may vary in ways that the subscript does not show, as in a sum over i < j."""
    if not by_entries(body).isdisjoint(names):
        return True
    if isinstance(body, Restricted):
        others = body.condition.free - set(names) - set(parser.indices)
        is_pair = not domains[0].within and not domains[0].limits and not others.isdisjoint("ijkl")
        return is_pair or body.body.free.isdisjoint(names)
    return not domains[0].within and not set(names) <= body.free


def _may_bind_a_pair(parser: Grammar, scripts: Scripts, condition: Sequence[Item], body: Node) -> bool:
    """Whether the subscript only relates two like letters of the terms, as u \\sim v and x \\ne x' do."""
    sides, signs = split(condition, RELATIONS | {r"\perp"})
    if (
        not signs
        or not scripts.sub
        or condition[0] is not unbraced(scripts.sub)[0]
        or signs[0].text in _PLACES
    ):
        return False
    first, second = (index_symbol(parser, side) for side in sides[:2])
    if not (first and isinstance(second, Var | Indexed)) or second.name in parser.indices:
        return False
    one, other = (side[0].text for side in sides[:2])
    is_alike = is_latin(one) == is_latin(other) and letter_of(one).islower() == letter_of(other).islower()
    is_marked = isinstance(first, Var) and not {"_{", "^{"}.isdisjoint(
        spelling(sides[1])
    )  # as x^* and x_0 are
    terms_ = body.body if isinstance(body, Restricted) else body
    return is_alike and not is_marked and second.name in terms_.free


def _binder(kind: str, body: Node, name: str, domain: Domain) -> Node:
    if domain.limits and kind in ("Sum", "Product"):
        return Big(kind, body, name, *domain.limits)  # type: ignore[arg-type]
    if domain.limits and kind in ("max", "min") and not isinstance(body, Restricted):
        return terms.Extremum("Maximum" if kind == "max" else "Minimum", body, name, *domain.limits)
    if (
        kind in ("Sum", "Product", "max", "min")
        and domain.listed
        and not any(isinstance(p, _KEPT_WHOLE) for p in body.walk())
    ):
        members = tuple(substitute(body, {name: value}) for value in domain.listed)
        return Add(members) if kind == "Sum" else Mul(members) if kind == "Product" else Call(kind, members)
    within = (terms.Notation(r"\{#1, \dots, #2\}", domain.limits, "set"),) if domain.limits else domain.within
    return Over(kind, body, name, within)


def _on_an_interval(
    parser: Grammar,
    head: Item,
    kind: str,
    domains: Sequence[Domain],
    condition: Sequence[Item],
    body: Node,
    names: Sequence[str],
) -> Node:
    match domains:
        case [Domain(_, None, (terms.Notation("(#1, #2)", (low, high)),))] if (
            kind in ("sup", "inf") and not condition
        ):
            return terms.Extremum(kind, body, names[0], low, high)  # type: ignore[arg-type]
    if kind in ("sup", "inf"):
        raise parser.refusal(rf"give {head.text} an open interval, as in {head.text}_{{t \in (0, 1)}}", head)
    raise parser.refusal(f"give {head.text} limits, as in {head.text}_{{i=1}}^{{n}}", head)


def _require_clear_product(parser: Grammar, head: Item, body: Node, names: Sequence[str], first: int) -> None:
    """Unlike under a sum sign, it matters whether a last factor without the index is inside."""
    run = parser.items[first : parser.k]
    trailing = isinstance(body, Mul) or any(item.text in DIVIDED for item in run)
    if trailing and len(run) > 1 and body.children[-1].free.isdisjoint(names):
        parser.reading.doubt(unclear_reach(head), head.at)
    if parser.next.text not in ENDS_A_PRODUCT - TIMES:
        rest = parser.within(parser.items[parser.k + (parser.next.text in TIMES) :])
        rest.depth += 20  # each look ahead reads the rest again, so few are allowed
        if not rest.factor().free.isdisjoint(names):
            raise parser.refusal(unclear_reach(head), head)
