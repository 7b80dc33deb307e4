"""Read LaTeX from strings, as `lemmata check` and claims files hand them over."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from symbolic.latex.formulas import FormulaGrammar, items_of
from symbolic.latex.layout import clean
from symbolic.latex.members import named
from symbolic.latex.reading import Bracketing, Reading
from symbolic.latex.symbols import RELATIONS
from symbolic.latex.tokens import Refusal, Token, lex
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Notation
from symbolic.syntax.errors import ReadError, check_length
from symbolic.syntax.printer import text as plain
from symbolic.syntax.tree import Node

_WRAPPED = re.compile(
    r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\)"
    r"|\\begin\{(?P<name>(?:equation|displaymath|align|gather)\*?)\}(.*)\\end\{(?P=name)\})[\s.,]*",
    re.DOTALL,
)


def one_epsilon(tokens: Sequence[Token]) -> list[Token]:
    return [t._replace(text=r"\epsilon") if t.text == r"\varepsilon" else t for t in tokens]


def looks_like_latex(text: str) -> bool:
    """Whether a statement is LaTeX: it holds a backslash or a brace, or stands between dollar signs."""
    outside_quotes = re.sub(r"`[^`]*`", "", text)
    return bool(re.search(r"[\\{}]|^\s*\$.*\$\s*$", outside_quotes, re.DOTALL))


def reading_in(setting: Setting) -> Reading:
    """For a claim, whose `let` and `where` say what its letters are."""
    functions, roles = setting.vocabulary.functions, setting.named

    def bracketing(name: str, _: bool) -> Bracketing:
        return "call" if name in functions else "product" if name in roles else "either"

    arrays = [name for name, role in roles.items() if role.sort in ("vector", "matrix")]
    is_random = any(role.random for role in roles.values())
    return Reading(bracketing=bracketing, arrays=arrays, topics=["entropy"] if is_random else [])


def read(text: str, reading: Reading, *, several: bool, two_epsilons: bool = False) -> list[Node]:
    """One term or formula, or `several` assumptions, whose subscripted letters are yet to be `named`."""
    check_length(text)
    wrapped = _WRAPPED.fullmatch(text)
    start, end = wrapped.span(wrapped.lastindex or 0) if wrapped else (0, len(text))
    tokens = lex(text[start:end], start)
    try:
        for before, token in pairwise(tokens):
            if token.text[0] == "%" and before.text.isdigit():
                raise Refusal(r"% starts a comment: for a percentage write \%", token.at)
        if not two_epsilons and not any(token.text == r"\epsilon" for token in tokens):
            tokens = one_epsilon(tokens)
        cleaned = clean(tokens)
        # The alignment mark of a row that was pasted from a display.
        marks = [k for k, token in enumerate(cleaned) if token.text == "&"]
        near = {k for k in marks if k == 0 or {t.text for t in cleaned[k - 1 : k + 2]} & RELATIONS}
        cleaned = [token for k, token in enumerate(cleaned) if k not in near]
        while cleaned and (cleaned[-1].text == "\\\\" or text.startswith(r"\tag", cleaned[-1].at)):
            cleaned.pop()
        grammar, items = FormulaGrammar((), end, reading), items_of(cleaned)
        found = grammar.assumptions(items) if several else [grammar.anything(items)]
        for part in (part for node in found for part in node.walk() if isinstance(part, Notation)):
            raise Refusal(f"{plain(part)} has no meaning here: write one formula at a time", 0)
    except Refusal as refusal:
        raise refusal.error(text) from None
    return found


def parse_latex(text: str, setting: Setting | None = None) -> Node:
    """A term or a chain of relations. Whatever is ambiguous, malformed or unknown is refused."""
    reading = reading_in(setting or Setting())
    return named(reading, read(text, reading, several=False), setting.roles if setting else ())[0]


def parse_latex_formulas(text: str) -> list[Node]:
    """A list of relations between commas or semicolons, which may be empty."""
    reading = Reading()
    return named(reading, read(text, reading, several=True))


def is_one_symbol(name: str) -> bool:
    """Whether `name` is LaTeX that is read as one variable of this very name."""
    try:
        return parse_latex(name).free == {name}
    except ReadError:
        return False
