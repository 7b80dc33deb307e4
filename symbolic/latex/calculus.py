"""Limits, integrals and derivatives. What may hide a dependence is kept as unknown notation."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.latex.binders import Domain, index_symbol, operand_after, under_indices
from symbolic.latex.grammar import Grammar
from symbolic.latex.groups import Bracket, Item, spelling, split, unbraced
from symbolic.latex.letters import bracket_after, is_an_argument
from symbolic.latex.names import name_of
from symbolic.latex.symbols import BINDERS, RELATIONS, SEPARATORS, SIGNS
from symbolic.latex.tokens import SPACED, Token, is_letter
from symbolic.sorts import terms
from symbolic.syntax.tree import Add, Indexed, Node, Var

DIFFERENTIALS = ("d", r"\mathrm{d}", r"\operatorname{d}")


def limit(parser: Grammar) -> Node:
    start, head, scripts = parser.k, parser.pop(), parser.scripts()
    sides = split(unbraced(scripts.sub), {r"\to"})[0] if scripts.sub else []
    index = index_symbol(parser, sides[0]) if len(sides) == 2 and head.text == r"\lim" else None
    point = parser.tried(lambda: parser.term(sides[1])) if isinstance(index, Var) else None
    if (
        isinstance(index, Var)
        and point is not None
        and not any(word in ("^{", "_{") for word in spelling(sides[1]))
    ):
        body = under_indices(
            parser, [Domain(index)], lambda: operand_after(parser, head, [spelling(sides[0])])
        )[0]
        if index.name in body.free or not parser.reading.in_document:
            return terms.Limit(body, index.name, point)
    else:
        operand_after(parser, head, [spelling(side) for side in sides[:1]])
    return terms.Sealed(parser.kept(parser.items[start : parser.k], "number"))


def _shows_its_dependence(parser: Grammar, body: Node, variable: str) -> bool:
    """Whether no letter in `body` may be a function of `variable` that is written without its argument."""
    if not parser.reading.in_document:
        return True
    others = map(parser.reading.letter, terms.unapplied(body) - {variable})
    return variable in body.free and all(parser.reading.bracketing(name, False) != "call" for name in others)


def _move_out_a_differential(parser: Grammar) -> None:
    """Put the dx of a numerator after its fraction."""
    top = parser.peek(1)
    if parser.next.text == r"\frac" and isinstance(top, Bracket) and len(top.items) == 2:
        mark, letter = top.items
        is_last = parser.peek(3).text in ("", *SIGNS)
        if (
            mark.text in DIFFERENTIALS
            and is_letter(letter.text)
            and is_last
            and spelling(unbraced(parser.peek(2)))[:1] != (mark.text,)
        ):
            parser.items[parser.k + 1 : parser.k + 3] = [Token("1", top.at), parser.peek(2), mark, letter]


def _end(limit: Sequence[Item], variable: str) -> Sequence[Item]:
    """The a of t = a."""
    is_named = [item.text for item in limit[1:2]] == ["="] and name_of((limit[0].text,)) == variable
    return limit[2:] if is_named else limit


def _shows(term: Node, variable: str) -> bool:
    """Whether it holds the variable outside derivatives such as dp/d\\mu."""
    if isinstance(term, terms.Sealed | terms.Derivative):
        return False
    return term is Var(variable) or any(_shows(child, variable) for child in term.children)


def _with_brackets_in_doubt(term: Node) -> Node:
    """Where functions are written without their variable, h(p - q) may be h times the difference."""
    match term:
        case terms.Apply(function, (Add() as difference,)):
            return terms.Notation("#1 (#2)", (function, difference))
    return term if isinstance(term, terms.Sealed) else term.map(_with_brackets_in_doubt)


def integral(parser: Grammar) -> Node:
    """It reaches to its differential. Without limits, or against a measure, it is unknown notation."""
    start, head, scripts = parser.k, parser.pop(), parser.scripts()
    _move_out_a_differential(parser)
    items, depth, mark = parser.items, 1, None
    for k in range(parser.k, len(items)):
        if items[k].text in RELATIONS:
            break
        is_differential = items[k].text in (*DIFFERENTIALS, r"\partial") and items[k - 1].text not in (
            "_",
            "^",
        )
        depth += "int" in items[k].text and items[k].text in BINDERS
        if (
            is_differential
            and k + 1 < len(items)
            and (is_letter(items[k + 1].text) or items[k + 1].text == "(")
        ) and (depth := depth - 1) == 0:
            mark = k
            break
    if mark is None or mark == parser.k:
        # As in \int f(x) \mu(dx), or \int dx f(x).
        parser.reading.doubt("it is unclear where the integral ends: end it with dx", head.at)
        while parser.next.text not in SIGNS | RELATIONS | SEPARATORS | {""}:
            parser.k += 2 if parser.next.text in ("_", "^") else 1
        return terms.Sealed(parser.kept(items[start : parser.k], "number"))
    integrand, parser.k = items[parser.k : mark], mark + 2
    variable = name_of((items[mark + 1].text,))
    is_plain = not parser.scripts().words() and is_letter(items[mark + 1].text)
    if parser.next.text == "(" and parser.next.gap < SPACED:
        is_plain, parser.k = False, parser.k + 1
        parser.scripts()
    while (
        parser.next.text in DIFFERENTIALS and is_letter(parser.peek(1).text) and parser.indices[-1:] != ("d",)
    ):
        is_plain, parser.k = False, parser.k + 2
        parser.scripts()
    if is_plain and scripts.sub and scripts.sup and head.text == r"\int":
        body = under_indices(parser, [Domain(Var(variable))], lambda: parser.term(integrand))[0]
        if _shows_its_dependence(parser, body, variable):
            low, high = (_end(unbraced(script), variable) for script in (scripts.sub, scripts.sup))
            return terms.Integral(body, variable, parser.term(low), parser.term(high))
    args = [parser.loosely(integrand)]
    if is_plain and not _shows(args[0], variable):
        args = [_with_brackets_in_doubt(args[0])]
    around = [
        parser.template(part, args, False)
        for part in (items[start : mark - len(integrand)], items[mark + 1 : parser.k])
    ]
    return terms.Sealed(parser.notation(f"{around[0]}#1 \\, d {around[1]}", *args))


def _differentiated(parser: Grammar, items: Sequence[Item], variable: Item) -> Node | None:
    """The f(x, y) of a numerator. A bare f stands for f(x) if it is applied to x and to nothing else."""
    term = parser.tried(lambda: parser.term(items)) if parser.reading.in_document else None
    name = name_of((variable.text,))
    if isinstance(term, Var) and parser.reading.arguments.get(term.name) == {name}:
        return terms.Apply(term, (Var(name),))
    # Of f(x, g(x)) or f(2x), it may be the derivative by the first place.
    places = [arg for arg in term.args if name in arg.free] if isinstance(term, terms.Apply) else []
    return term if places in ([], [Var(name)]) else None


def _is_explicit(parser: Grammar, body: Node, variable: str, *, is_partial: bool) -> bool:
    """Whether it is a number whose other letters stay fixed, as under a partial derivative they do."""
    reading = parser.reading
    others = map(reading.letter, terms.unapplied(body) - {variable})
    is_fixed = all(name in reading.numbers or (is_partial and name not in reading.arrays) for name in others)
    is_known = not reading.in_document or (is_fixed and variable not in reading.arrays)
    has_members = any(isinstance(part, Indexed) and part.name == variable for part in body.walk())
    return is_known and not has_members and _shows_its_dependence(parser, body, variable)


def derivative(parser: Grammar, start: int, top: Item, bottom: Item) -> Node:
    """A fraction such as d/dx or \\partial f/\\partial x, which the parser has just passed."""
    above, below = unbraced(top), unbraced(bottom)
    is_operator = len(above) == 1 or (len(above) == 3 and above[1].text == "^")
    if is_operator and not parser.continues():
        raise parser.refusal("a derivative lacks its operand", parser.items[start])
    operand = parser.product() if is_operator else None
    if is_operator:
        parser.open.append(parser.items[start])
    group = None if is_operator else bracket_after(parser)
    point = group if group and group.text == "(" and (len(above) == 2 or is_an_argument(group)) else None
    if not point and len(below) == 2 and all(item.text != "^" for item in above[1:2]):
        variable = name_of((below[1].text,))
        body = operand or _differentiated(parser, above[1:], below[1])
        if body and _is_explicit(parser, body, variable, is_partial=below[0].text == r"\partial"):
            return terms.Derivative(body, variable, Var(variable))
    args = [] if operand is None else [operand]
    written = "".join(f"{{{part[0].text} {parser.template(part[1:], args)}}}" for part in (above, below))
    if point:
        parser.k += 1
        written += parser.template([point], args, False)
    return terms.Sealed(parser.notation(rf"\frac{written}" + " (#1)" * is_operator, *args))
