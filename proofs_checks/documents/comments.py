"""What a lemmata comment declares: `% lemmata: given x > 0` is a premise, and `let` a definition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from proofs_checks.documents.known import Known, definition_of, has_any_value
from proofs_checks.documents.tex.blocks import Comment
from proofs_checks.documents.usage import Usage, letters_of
from symbolic.latex.formulas import FormulaGrammar, items_of
from symbolic.latex.groups import Bracket, Item, spelling, split
from symbolic.latex.layout import clean
from symbolic.latex.names import name_of
from symbolic.latex.reading import Reading
from symbolic.latex.tokens import BROKEN, Refusal, is_latin, word_of
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import PROPERTIES, Property
from symbolic.syntax.domain import integral
from symbolic.syntax.tree import Indexed, Node, Rel, Var, conjuncts

_ROLES = ("function", "vector", "matrix", "random", "event")
_KEYWORDS = ("given", "integer", "let", *_ROLES, "log base", "skip")
_PLURALS = {"matrices": "matrix"}


@dataclass
class Declaration:
    known: list[Known] = field(default_factory=list)
    log_base: Node | None = None


def keyword_of(comment: Comment) -> str:
    keyword = _PLURALS.get(comment.keyword, comment.keyword.removesuffix("s"))
    if keyword not in _KEYWORDS:
        near = get_close_matches(comment.keyword, _KEYWORDS, 1)
        hint = f"did you mean {near[0]}?" if near else f"use {', '.join(_KEYWORDS)}"
        raise Refusal(f"unknown keyword {comment.keyword!r}; {hint}", comment.at)
    return keyword


def survey(comment: Comment, usage: Usage) -> None:
    """Note the roles that it gives to letters. A declared one wins over all other uses."""
    keyword = keyword_of(comment)
    items = items_of(clean(comment.tokens)) if keyword != "skip" else ()
    if keyword in _ROLES:
        letters = letters_of(items)
        if not letters:
            raise Refusal(r"expected names such as F, \psi", comment.at)
        for name, _ in letters:
            usage.declare(name, keyword)
    elif keyword != "log base":
        for piece in split(items, {",", ";"})[0]:
            called = _property(piece)
            usage.survey(piece if not called else ())
            for letter in (
                letters_of(split(piece, {"<", ">", r"\le", r"\ge", r"\in", "="})[0][0])
                if keyword == "given"
                else ()
            ):
                if not isinstance(piece[1 % len(piece)], Bracket):
                    usage.note(letter, "bare")
            for letter in (
                letters_of(split(called[1].items, {","})[0][0])
                if called and called[0] not in ("independent", "markov", "minimizes")
                else ()
            ):
                usage.declare(letter[0], "function")
        usage.membership(items)
        for word in {r"\pi", "e"}.intersection(
            i.text for k, i in enumerate(items) if "^" not in [j.text for j in items[k + 1 : k + 2]]
        ):
            sides = split(items, {"<", ">", r"\le", r"\ge", r"\in", "=", ","})[0]
            if any(spelling(side) == (word,) for side in sides[: -1 if len(sides) > 1 else None]):
                usage.note((name_of((word,)), False), "declared")


def _property(piece: Sequence[Item]) -> tuple[str, Bracket] | None:
    """The name and the bracket of `convex(f)`."""
    if not piece or not isinstance(last := piece[-1], Bracket) or last.text != "(":
        return None
    name = "".join(
        word_of(item.text) or (item.text if is_latin(item.text) or item.text == "_" else "?")
        for item in piece[:-1]
    )
    return (name, last) if name in PROPERTIES and BROKEN not in name else None


def _symbol(grammar: FormulaGrammar, items: Sequence[Item], at: int) -> Node:
    node = grammar.term(items)
    if not isinstance(node, Var | Indexed):
        raise Refusal(r"expected a name such as n or \rho_1", at)
    return node


def declared(comment: Comment, reading: Reading, place: Place) -> Declaration:
    """Raises Refusal."""
    keyword, at, found = keyword_of(comment), comment.at, Declaration()
    items = items_of(clean(comment.tokens))
    if not items:
        raise Refusal(f"nothing follows {keyword}", at)
    reading.is_prose = False
    grammar, pieces = FormulaGrammar((), at, reading), split(items, {",", ";", r"\land"})[0]
    formulas: list[Node] = []
    if keyword == "log base":
        found.log_base = grammar.term(items)
    elif keyword == "integer":
        formulas = [integral(_symbol(grammar, piece, at)) for piece in pieces]
    elif keyword in _ROLES:
        formulas = [has_any_value(Var(name)) for name, _ in letters_of(items) if keyword != "function"]
    elif keyword == "let":
        found.known = [_let(grammar, piece, place, at) for piece in pieces]
    else:
        formulas = _givens(grammar, items)
    if reading.doubts:
        raise Refusal(reading.doubts[0], at)
    found.known += [Known(part, place) for formula in formulas for part in conjuncts(formula)]
    found.known += [Known(formula, place, certain=False) for formula in reading.perhaps]
    return found


def _givens(grammar: FormulaGrammar, items: Sequence[Item]) -> list[Node]:
    found: list[Node] = []
    rest: list[Item] = []
    pieces, separators = split(items, {",", ";"})
    for piece, separator in zip(pieces, [*separators, None], strict=True):
        if called := _property(piece):
            found.append(Property(called[0], tuple(map(grammar.term, split(called[1].items, {","})[0]))))
        else:
            rest += [*piece, *filter(None, [separator])]
    found += grammar.assumptions(rest) if any(item.text not in ",;" for item in rest) else []
    # x \in \mathbb{R} gives no relation, but it names x.
    named = {part for formula in found for part in formula.walk()}
    return found + [has_any_value(symbol) for symbol in grammar.reading.spellings if symbol not in named]


def _let(grammar: FormulaGrammar, items: Sequence[Item], place: Place, at: int) -> Known:
    sides = split(items, {"=", r"\coloneqq"})[0]
    if len(sides) != 2:
        raise Refusal(r"write it as: let \rho = \epsilon^2 / 2", at)
    equation = Rel("=", *map(grammar.term, sides))
    definition = definition_of(equation, place, surely=True)
    if definition is None:
        cause = (
            "it is defined by itself"
            if equation.left in equation.right.walk()
            else r"expected a name such as \rho or h(p)"
        )
        raise Refusal(cause, at)
    return Known(equation, place, definition=definition, general=definition.parameters)
