"""Relations, lists of them, and the entry points that read LaTeX from a string."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from symbolic.latex.atoms import Reading
from symbolic.latex.families import Naming, counted
from symbolic.latex.groups import Bracket, Item, joined, nest, spelling, split, unbraced
from symbolic.latex.layout import clean
from symbolic.latex.operators import integer_span
from symbolic.latex.symbols import COMPARISONS, OTHER_RELATIONS, RELATIONS
from symbolic.latex.terms import Parser
from symbolic.latex.tokens import PROSE, SPACED, Refusal, Token, lex, too_deep, written
from symbolic.syntax.domain import integral
from symbolic.syntax.errors import MAX_NESTING, check_length
from symbolic.syntax.tree import ForAll, Formula, Node, Op, Or, Rel, Var, conjunction, rel

_INFINITE = ((r"\infty",), ("+", r"\infty"), ("-", r"\infty"))
_NUMBER_SET = re.compile(r"\\mathbb\{([RZN])\}(?:[_^]\{(.*)\})?")
_LOWER_BOUNDS: dict[str, tuple[Op, int]] = {
    "+": (">", 0), "++": (">", 0), ">0": (">", 0), r"\ge 0": (">=", 0), "0": (">=", 0), r"\ge 1": (">=", 1),
}  # fmt: skip
_WRAPPED = re.compile(
    r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\)"
    r"|\\begin\{(?P<name>(?:equation|displaymath|align|gather)\*?)\}(.*)\\end\{(?P=name)\})[\s.,]*",
    re.DOTALL,
)
_NO_RELATION = r"expected a relation such as x \le y"
_CONNECTIVES = {"and": r"\land", "or": r"\lor"}


def one_epsilon(tokens: Sequence[Token]) -> list[Token]:
    return [t._replace(text=r"\epsilon") if t.text == r"\varepsilon" else t for t in tokens]


def items_of(tokens: Sequence[Token]) -> tuple[Item, ...]:
    """Cleaned tokens, nested, without wide spaces and without the punctuation of the sentence."""
    kept: list[Token] = []
    spaced = False
    for token in tokens:
        if token.text == PROSE and written(token.inner) in _CONNECTIVES:
            token = token._replace(text=_CONNECTIVES[written(token.inner)])
        if token.text != r"\quad":
            kept.append(token._replace(gap=SPACED) if spaced else token)
        spaced = token.text == r"\quad"
    while kept and kept[-1].text in (".", ",", ";"):
        kept.pop()
    items = nest(kept)
    return unbraced(items[0]) if len(items) == 1 else items


class FormulaReader:
    def __init__(self, reading: Reading, end: int) -> None:
        self.reading, self.end, self.depth = reading, end, 0

    def term(self, items: Sequence[Item], end: int | None = None) -> Node:
        return Parser(items, self.end if end is None else end, self.reading).whole()

    def anything(self, items: Sequence[Item]) -> Node:
        self.depth += 1
        if self.depth > 3 * MAX_NESTING:
            raise too_deep(items[0].at if items else self.end)
        node = self._anything(items)
        self.depth -= 1
        return node

    def _anything(self, items: Sequence[Item]) -> Node:
        if items and items[0].text == r"\forall":
            return self.quantified(items)
        for connective in (r"\lor", r"\land"):
            pieces, between = split(items, {connective})
            if between:
                parts = [self.formula(piece) for piece in pieces]
                return Or(tuple(parts)) if connective == r"\lor" else conjunction(parts)
        group = items[0] if len(items) == 1 else None
        if isinstance(group, Bracket) and (group.text, group.closer) == ("(", ")") and _is_formula(group):
            return self.anything(group.items)
        sides, signs = split(items, RELATIONS)
        if not signs:
            return self.term(items)
        for sign in signs:
            if sign.text not in COMPARISONS:
                raise Refusal(
                    rf"{sign.text} is {OTHER_RELATIONS[sign.text]}: write =, <, \le or the like", sign.at
                )
        ends = [*(sign.at for sign in signs), self.end]
        terms = [self.term(side, end) for side, end in zip(sides, ends, strict=True)]
        links = zip(signs, pairwise(terms), strict=True)
        return conjunction([Rel(COMPARISONS[sign.text], left, right) for sign, (left, right) in links])

    def formula(self, items: Sequence[Item]) -> Node:
        node = self.anything(items)
        if not isinstance(node, Formula):
            raise Refusal(_NO_RELATION, items[0].at)
        return node

    def quantified(self, items: Sequence[Item]) -> Node:
        colon = next((k for k, item in enumerate(items) if item.text == ":"), 0)
        sides, signs = split(items[1:colon], {r"\in", r"\ge"})
        if len(signs) == 1 and isinstance(index := self.term(sides[0]), Var):
            body = self.formula(items[colon + 1 :])
            if signs[0].text == r"\ge":
                return ForAll(body, index.name, self.term(sides[1]), None)
            if span := integer_span(Parser((), self.end, self.reading), sides[1]):
                return ForAll(body, index.name, *span)
        raise Refusal(r"write a quantifier as \forall i \in \{1, \dots, n\}: ...", items[0].at)

    def membership(self, member: Node, where: Sequence[Item], at: int) -> list[Node]:
        if found := _NUMBER_SET.fullmatch(joined(spelling(where))):
            bound = found[2] or (r"\ge 1" if found[1] == "N" else "")
            if not bound or bound in _LOWER_BOUNDS:
                whole = [] if found[1] == "R" else [integral(member)]
                return [*whole, *([rel(member, *_LOWER_BOUNDS[bound])] if bound else [])]
        if span := integer_span(Parser((), self.end, self.reading), where):
            return [integral(member), rel(span[0], "<=", member), rel(member, "<=", span[1])]
        group = where[0] if len(where) == 1 else None
        if isinstance(group, Bracket):
            ends = split(group.items, {","})[0]
            if group.text == r"\{":
                choices = [rel(member, "=", self.term(end)) for end in ends]
                return [Or(tuple(choices)) if len(choices) > 1 else choices[0]]
            if group.text in ("(", "[") and len(ends) == 2:
                ops: list[Op] = [">" if group.text == "(" else ">=", "<" if group.closer == ")" else "<="]
                finite = [
                    (op, end) for op, end in zip(ops, ends, strict=True) if spelling(end) not in _INFINITE
                ]
                return [rel(member, op, self.term(end)) for op, end in finite]
        raise Refusal(
            r"after \in write an interval, a list of numbers, \mathbb{R}, \mathbb{Z} or \mathbb{N}", at
        )

    def assumptions(self, items: Sequence[Item]) -> list[Node]:
        """Formulas between commas. In `x, y > 0` and in `0 < x, y` the bare names share the relation."""
        found: list[Node] = []
        waiting: list[Node] = []
        before: Rel | None = None  # the last formula, if it is like 0 < x
        for piece in filter(None, split(items, {",", ";"})[0]):
            sides, signs = split(piece, RELATIONS)
            if len(signs) == 1 and signs[0].text == r"\in":
                for member in (*waiting, self.term(sides[0], signs[0].at)):
                    found += self.membership(member, sides[1], signs[0].at)
                waiting, before = [], None
                continue
            is_finite = bool(signs) and signs[-1].text == "<" and spelling(sides[-1]) in _INFINITE[:2]
            node = self.anything(piece[: piece.index(signs[-1])] if is_finite else piece)
            if not isinstance(node, Formula):
                if not is_finite and not isinstance(node, Var):
                    raise Refusal(_NO_RELATION, piece[0].at)
                waiting = [] if is_finite else [*waiting, node]
                continue
            if isinstance(node, Rel) and isinstance(node.left, Var):
                if before and node.op in ("<", "<=") and not node.right.free:
                    cause = "it is unclear whether both bounds hold for both names: give each name its own"
                    raise Refusal(cause, piece[0].at)
                found += [Rel(node.op, name, node.right) for name in waiting]
            elif waiting:
                raise Refusal(_NO_RELATION, piece[0].at)
            found.append(node)
            waiting, before = [], node if isinstance(node, Rel) and _is_lower_bound(node) else None
        if waiting and before is None:
            raise Refusal(_NO_RELATION, items[-1].at)
        return found + [Rel(before.op, before.left, name) for name in waiting if before]


def _is_lower_bound(node: Rel) -> bool:
    return node.op in ("<", "<=") and not node.left.free and isinstance(node.right, Var)


def _is_formula(group: Bracket) -> bool:
    only = group.items[0] if len(group.items) == 1 else None
    if isinstance(only, Bracket):
        return only.text == "(" and _is_formula(only)
    return any(item.text in RELATIONS or item.text in _CONNECTIVES.values() for item in group.items)


def is_one_atom(name: str) -> bool:
    """Whether `name` is LaTeX that a document's reader takes for one term with this very name."""
    reading = Reading(in_document=True)
    try:
        node = FormulaReader(reading, 0).term(items_of(clean(lex(name))))
    except Refusal:
        return False
    return isinstance(node, Var) and reading.atoms[node.name].name == name


def looks_like_latex(text: str) -> bool:
    """Whether a statement is LaTeX: it holds a backslash or a brace, or stands between dollar signs."""
    outside_quotes = re.sub(r"`[^`]*`", "", text)
    return bool(re.search(r"[\\{}]|^\s*\$.*\$\s*$", outside_quotes, re.DOTALL))


def _read(text: str, rule: Callable[[FormulaReader, Sequence[Item]], list[Node]]) -> list[Node]:
    check_length(text)
    wrapped = _WRAPPED.fullmatch(text)
    start, end = wrapped.span(wrapped.lastindex or 0) if wrapped else (0, len(text))
    tokens = lex(text[start:end], start)
    reading = Reading()
    try:
        for before, token in pairwise(tokens):
            if token.text[0] == "%" and before.text.isdigit():
                raise Refusal(r"% starts a comment: for a percentage write \%", token.at)
        if not any(token.text == r"\epsilon" for token in tokens):
            tokens = one_epsilon(tokens)
        cleaned = clean(tokens)
        # The alignment mark of a row that was pasted from a display.
        marks = [k for k, token in enumerate(cleaned) if token.text == "&"]
        near = {k for k in marks if k == 0 or {t.text for t in cleaned[k - 1 : k + 2]} & RELATIONS}
        cleaned = [token for k, token in enumerate(cleaned) if k not in near]
        while cleaned and (cleaned[-1].text == "\\\\" or text.startswith(r"\tag", cleaned[-1].at)):
            cleaned.pop()
        formulas = rule(FormulaReader(reading, end), items_of(cleaned))
    except Refusal as refusal:
        raise refusal.error(text) from None
    naming = Naming(reading, formulas, counted(reading, formulas))
    return [naming.named(formula) for formula in formulas]


def parse_latex(text: str) -> Node:
    """A term or a chain of relations. Whatever is ambiguous, malformed or opaque is refused."""
    return _read(text, lambda reader, items: [reader.anything(items)])[0]


def parse_latex_formulas(text: str) -> list[Node]:
    """A list of relations between commas or semicolons, which may be empty."""
    return _read(text, FormulaReader.assumptions)
