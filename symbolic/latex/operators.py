"""Functions, sums and other operators, and how far each reaches when no bracket says so."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from symbolic.latex.atoms import Kind, Words
from symbolic.latex.cursor import Scripts
from symbolic.latex.groups import Bracket, Item, function_of, joined, spelling, split, unbraced
from symbolic.latex.symbols import BIG, BINDERS, DIVIDED, RELATIONS, SEPARATORS, SIGNS, TIMES
from symbolic.latex.tokens import SPACED, is_digit, is_letter
from symbolic.syntax.functions import FUNCTIONS, VARIADIC
from symbolic.syntax.tree import ONE, SIZE_PREFIX, Add, Big, Call, E, Mul, Neg, Node, Pow, Var, call, lift

if TYPE_CHECKING:
    from symbolic.latex.terms import Parser

ROUND = ("(", "[", r"\{")
EXPECTATIONS = frozenset(rf"\{font}{{E}}" for font in ("mathbb", "mathrm", "mathbf", "operatorname"))
_SELF_CONTAINED = (r"\frac", r"\sqrt", r"\binom", r"\lvert", r"\lVert", r"\lfloor", r"\lceil", "{")
_ENDS_A_TERM = SIGNS | RELATIONS | SEPARATORS | {"", r"\pm", r"\mp"}


def unclear_reach(operator: Item) -> str:
    return f"it is unclear how far {operator.text} reaches: put brackets around its operand, and around it"


def _starts_operator(item: Item) -> bool:
    text = item.text
    is_function = function_of(text) and text not in (r"\sqrt", r"\binom")
    return bool(is_function) or text in BIG or text in BINDERS or text in EXPECTATIONS


def opaque_rest(parser: Parser, start: int, kind: Kind = "opaque", bound: Sequence[Words] = ()) -> Node:
    """An operator at `start`, with all of the term that follows, as one opaque term."""
    head, operand = parser.items[start], parser.k
    while parser.next.text not in _ENDS_A_TERM or (parser.k == operand and parser.next.text == "-"):
        if parser.pop().text in ("_", "^") and parser.next.text:
            parser.k += 1
    if parser.k == operand:
        raise parser.refusal(f"{head.text} lacks its operand", head)
    words = spelling(parser.items[start : parser.k])
    if "int" in head.text:
        if not {"d", r"\mathrm{d}"} & set(words):
            raise parser.refusal("it is unclear where the integral ends: put its integrand in brackets", head)
    elif not (parser.k == operand + 1 and parser.items[operand].text in ROUND):
        parser.open.append((head, tuple(bound)))
    return parser.reading.opaque(words, kind, head.at)


def _letters(scripts: Scripts) -> list[Words]:
    """The letters that an operator binds: those before the first relation under it."""
    before = split(unbraced(scripts.sub), RELATIONS | {":"})[0][0] if scripts.sub else []
    return [spelling(piece) for piece in split(before, {","})[0] if piece and is_letter(piece[0].text)]


def binder(parser: Parser) -> Node:
    start, head = parser.k, parser.pop()
    if head.text in (r"\min", r"\max") and parser.next.text != "_":
        parser.k = start
        return function(parser)
    scripts = parser.scripts()
    if head.text in (r"\nabla", r"\partial") and is_letter(parser.next.text):
        parser.k += 1
        parser.scripts()
        if parser.next.text == "(":
            parser.k += 1
        return parser.reading.opaque(spelling(parser.items[start : parser.k]), "array", head.at)
    kind: Kind = "array" if head.text in (r"\nabla", r"\arg") else "opaque"
    return opaque_rest(parser, start, kind, _letters(scripts) if head.text in BINDERS else ())


def _index(parser: Parser, items: Sequence[Item]) -> Var | None:
    words = spelling(items)
    if not words or not is_letter(words[0]) or (len(words) > 1 and words[1] not in ("_{", "'")):
        return None
    if words in (("e",), (r"\pi",)):
        return None
    inner = parser.within(items)
    inner.k = 1
    inner.scripts()
    return None if inner.next.text else parser.reading.add(words)


def integer_span(parser: Parser, items: Sequence[Item]) -> tuple[Node, Node] | None:
    """The ends of [n] or of \\{a, \\dots, b\\}."""
    if len(items) != 1 or not isinstance(group := items[0], Bracket):
        return None
    pieces = split(group.items, {","})[0]
    if group.text == "[" and len(pieces) == 1:
        return ONE, parser.term(group)
    shape = [spelling(piece) for piece in pieces]
    if len(shape) == 4 and shape[:2] in ([("0",), ("1",)], [("1",), ("2",)]):
        del shape[1], pieces[1]
    if group.text == r"\{" and len(shape) == 3 and shape[1] == (r"\dots",):
        return parser.term(pieces[0]), parser.term(pieces[2])
    return None


def _ranges(parser: Parser, scripts: Scripts) -> list[tuple[Var, Node, Node]]:
    """Each index of a sum with its limits, or nothing if they are not of a form that is modelled."""
    if scripts.sub is None or r"\infty" in scripts.words() or scripts.primes:
        return []
    pieces, signs = split(unbraced(scripts.sub), RELATIONS | {":", r"\mid", "|"})
    form = [sign.text for sign in signs]
    names = pieces[1] if len(form) == 2 else pieces[0]
    indices = [index for piece in split(names, {","})[0] if (index := _index(parser, piece))]
    if len(indices) != len(split(names, {","})[0]):
        return []
    span: tuple[Node, Node] | None = None
    if form == ["="] and scripts.sup:
        top, equals = split(unbraced(scripts.sup), {"="})
        repeated = len(equals) == 1 and spelling(top[0]) == spelling(names)
        span = parser.term(pieces[1]), parser.term(top[1] if repeated else scripts.sup)
    elif scripts.sup:
        return []
    elif form in ([r"\le", r"\le"], [r"\le", "<"]) and len(indices) == 1:
        high = parser.term(pieces[2])
        span = parser.term(pieces[0]), high if form[1] == r"\le" else high - 1
    elif form == [r"\in"]:
        span = integer_span(parser, pieces[1])
    if span:
        return [(index, *span) for index in indices]
    if not parser.reading.in_document or form not in ([], [r"\in"]):
        return []
    ranges: list[tuple[Var, Node, Node]] = []
    for index in indices:
        atom = parser.reading.atoms[index.name]
        where = spelling(pieces[1]) if form else atom.words
        if form and any(word in where for outer in parser.indices for word in outer[:1]):
            return []
        is_set = form and len(where) == 1 and where[0].startswith(r"\mathcal")
        name = f"|{where[0]}|" if is_set else SIZE_PREFIX + (joined(where) if form else atom.name)
        ranges.append((index, ONE, parser.reading.add((*form, *where), "size", name)))
    return ranges


def big(parser: Parser) -> Node:
    start, head = parser.k, parser.pop()
    scripts = parser.scripts()
    ranges = _ranges(parser, scripts)
    if not ranges:
        if not parser.reading.in_document:
            raise parser.refusal(f"give {head.text} finite limits, as in {head.text}_{{i=1}}^{{n}}", head)
        return opaque_rest(parser, start, bound=_letters(scripts))
    reading, outer = parser.reading, parser.indices
    indices = tuple(reading.atoms[index.name].words for index, _, _ in ranges)
    kind: Literal["Sum", "Product"] = "Sum" if head.text == r"\sum" else "Product"
    parser.indices, first = (*outer, *indices), parser.k
    body = parser.signed_product() if kind == "Sum" else parser.product(stop=BIG)
    parser.indices = outer
    if kind == "Product":
        # Unlike under a sum sign, it matters whether a last factor without the index is inside.
        run = parser.items[first : parser.k]
        trailing = isinstance(body, Mul) or any(item.text in DIVIDED for item in run)
        if trailing and len(run) > 1 and not any(reading.depends(body.children[-1], i) for i in indices):
            reading.doubt(unclear_reach(head), head.at)
        if parser.next.text not in _ENDS_A_TERM:
            rest = parser.within(parser.items[parser.k + (parser.next.text in TIMES) :])
            rest.depth += 20  # each look ahead reads the rest again, so few are allowed
            after = rest.factor()
            if any(reading.depends(after, index) for index in indices):
                raise parser.refusal(unclear_reach(head), head)
    parser.open.append((head, indices))
    for index, low, high in reversed(ranges):
        body = Big(kind, body, index.name, low, high)
    return body


def _bare_argument(parser: Parser, head: Item) -> Node:
    """The factors after \\log, up to the next sign, function or operator."""
    unclear = f"it is unclear how far {head.text} reaches: put its argument in brackets"
    first = parser.next
    if not parser.continues():
        raise parser.refusal(f"{head.text} lacks its argument: write it in brackets", head)
    factors = [parser.factor()]
    while parser.continues() and not _starts_operator(parser.next):
        item = parser.next
        if item.gap >= SPACED or first.text in _SELF_CONTAINED or _starts_operator(first):
            raise parser.refusal(unclear, head)
        factors.append(parser.juxtaposed(factors[-1]))
        after_two_pi = is_digit(first.text) and len(factors) > 2
        usual = after_two_pi or item.text == "{" or (is_digit(first.text) and item.text == r"\lvert")
        is_exponential = isinstance(factors[-1], Pow) and factors[-1].base is E
        if is_exponential or (item.text in (r"\sqrt", r"\frac", r"\binom") and not after_two_pi):
            parser.reading.doubt(unclear, head.at)
        elif isinstance(item, Bracket) and not usual and parser.reading.in_document:
            parser.reading.doubts.append(unclear)
    if parser.next.text in DIVIDED and not _starts_operator(parser.peek(1)):
        raise parser.refusal(unclear, head)
    return factors[0] if len(factors) == 1 else Mul(tuple(factors))


def _arguments(parser: Parser, head: Item, name: str) -> tuple[Node, ...]:
    group = parser.next
    if group.text == "{" and len(inner := unbraced(group)) == 1 and inner[0].text in ROUND:
        group = inner[0]
    several = name in VARIADIC or FUNCTIONS[name].arity > 1
    if isinstance(group, Bracket) and group.text == "{" and (several or name == "exp"):
        if parser.peek(1).text in ("^", "!"):
            raise parser.refusal(f"put the argument of {head.text} in round brackets", head)
        if any(item.text in SIGNS for item in group.items[1:]) and not several:
            parser.reading.doubt(f"braces do not show in print: write {head.text}(...)", head.at)
    elif isinstance(group, Bracket) and group.text == "{" and parser.peek(1).text in DIVIDED | {"^"}:
        raise parser.refusal(f"braces do not show in print: write {head.text}(...)", head)
    elif not isinstance(group, Bracket) or group.text not in ROUND:
        if several:
            raise parser.refusal(f"write the arguments of {head.text} in brackets", head)
        return (_bare_argument(parser, head),)
    if parser.peek(1).text == "!" and name == "log":
        return (parser.factor(),)
    parser.k += 1
    if group.text != "{" and ROUND.index(group.text) != (")", "]", r"\}").index(group.closer):
        raise parser.refusal(f"{group.text} is closed by {group.closer}: use one kind of bracket", group)
    pieces = split(group.items, {","})[0]
    if len(pieces) != FUNCTIONS[name].arity and not (name in VARIADIC and len(pieces) > 2):
        raise parser.refusal(
            f"{head.text} takes {FUNCTIONS[name].arity} argument(s), not {len(pieces)}", head
        )
    args = tuple([parser.term(piece) for piece in pieces]) if several else (parser.term(group),)
    if parser.next.text == "^" and not several and name != "gamma":
        cause = (
            f"the power could be inside or outside {head.text}: write ({head.text} x)^2 or {head.text}(x^2)"
        )
        raise parser.refusal(cause)
    if parser.next.text in ROUND and name == "log" and isinstance(args[0], Add | Neg):
        parser.reading.doubt(
            rf"the second bracket could be inside {head.text}: write \cdot before it", head.at
        )
    return args


def function(parser: Parser, name: str = "") -> Node:
    head = parser.pop()
    name = name or function_of(head.text) or "log"
    scripts = parser.scripts()
    if scripts.primes or (scripts.sub and head.text not in (r"\log", r"\mathrm{log}", r"\operatorname{log}")):
        raise parser.refusal(f"{head.text} takes no subscript or prime", head)
    if scripts.raised()[:1] in (("-",), ("(",)):
        raise parser.refusal(
            f"this could be a power, an inverse or an iterate of {head.text}: write it out", head
        )
    base = parser.term(scripts.sub) if scripts.sub else None
    if base is None and name == "log" and "ln" not in head.text:
        base = parser.reading.log_base
        if base is None and head.text == r"\lg":
            raise parser.refusal(
                r"\lg has base 2 for some and 10 for others: write \log_2 or \log_{10}", head
            )
    args = _arguments(parser, head, name)
    node: Node = Call(name, args)
    if base is not None and base is not E:
        named = {lift(2): "log2", lift(10): "log10"}
        node = call(named[base], *args) if base in named else call("logb", *args, base)
    if parser.next.text == "!":
        raise parser.refusal("it is unclear what the factorial applies to: add brackets")
    return parser.power(node, scripts) if scripts.sup else parser.raised(node)
