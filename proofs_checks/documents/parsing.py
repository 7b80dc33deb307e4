"""The trees of a document's formulas, read in the light of how the document uses their letters."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from proofs_checks.documents.known import Size, has_any_value, is_space, subjects
from proofs_checks.documents.prose.families import Family, family_in
from proofs_checks.documents.usage import Usage
from symbolic.latex.formulas import FormulaGrammar, items_of
from symbolic.latex.groups import split
from symbolic.latex.names import name_of
from symbolic.latex.reading import Reading
from symbolic.latex.symbols import COMPARISONS, RELATIONS
from symbolic.latex.tokens import Refusal, Token, is_letter
from symbolic.sorts.terms import Apply, Member, Notation, Property
from symbolic.syntax.errors import MAX_LENGTH
from symbolic.syntax.tree import Indexed, Node, Var, conjuncts

_LETTERS_OF_LAWS = {
    r"\mathcal{N}",
    "Lap",
    "Laplace",
    "Unif",
    "Bern",
    "Bernoulli",
    "Bin",
    "Exp",
    "Gumbel",
    "Poisson",
}


@dataclass
class Said:
    """What a formula in the prose, or a condition beside a display, holds."""

    relations: list[Node] = field(default_factory=list)
    perhaps: list[Node] = field(default_factory=list)
    terms: list[Node] = field(default_factory=list)
    """The terms that it lists, or the symbols that its relations are about."""
    is_read: bool = True
    is_defining: bool = False
    family: Family | None = None
    """The sequence of which its `terms` are the members that are written."""


def _as_an_equation(tokens: Sequence[Token]) -> Sequence[Token]:
    """`h(x) := u` for `h : x \\mapsto u`."""
    texts = [token.text for token in tokens]
    k = texts.index(":") if ":" in texts else 0
    if not (k and texts[k + 2 : k + 3] == [r"\mapsto"] and is_letter(texts[k + 1])):
        return tokens
    opener, closer, sign = (Token(text, tokens[k].at) for text in ("(", ")", r"\coloneqq"))
    return [*tokens[:k], opener, tokens[k + 1]._replace(gap=0), closer, sign, *tokens[k + 3 :]]


class Parsing:
    def __init__(self, usage: Usage) -> None:
        self.usage, self.position = usage, 1
        self.letters: dict[str, str] = {}
        """The letter that leads each name that has been read."""

    def reading(self, tokens: Sequence[Token], position: int, log_base: Node | None) -> Reading:
        reading = self.usage.reading(tokens, position, log_base)
        reading.letters = self.letters
        return reading

    def letter(self, name: str) -> str:
        return name_of((self.letters.get(name, name),))

    def sizes(self, formula: Node, named: Collection[str], position: int) -> tuple[tuple[str, Size], ...]:
        """Those of the sizes of its symbols that are numerals, or hold a letter that is `named`."""
        letters = ((name, self.letter(name)) for name in sorted(formula.free))
        found = ((name, self.usage.size(letter, position)) for name, letter in letters)
        return tuple((name, size) for name, size in found if any(n.isdigit() or n in named for n in size))

    def may_be_random(self, term: Node, position: int) -> bool:
        """A capital may be, or may be a matrix. The a_t of mu_{a_t} may be a random choice."""
        subscripts = (index for part in term.walk() if isinstance(part, Indexed) for index in part.indices)
        if any(isinstance(part, Indexed | Apply) for index in subscripts for part in index.walk()):
            return True
        letters = list(map(self.letter, term.free))
        chances = (self.usage.chance((name, sub), position) for name in letters for sub in (False, True))
        return any(name[:1].isupper() for name in letters) or min(chances, default=inf) < inf

    def said(
        self, tokens: Sequence[Token], position: int, log_base: Node | None, *, is_chain: bool = False
    ) -> Said:
        tokens = _as_an_equation(tokens)
        reading, found = self.reading(tokens, position, log_base), Said()
        found.is_defining = any(token.text == r"\coloneqq" for token in tokens)
        try:
            items = items_of([t._replace(text="=") if t.text == r"\coloneqq" else t for t in tokens])
            grammar = FormulaGrammar((), tokens[-1].at if tokens else 0, reading)
            sides, signs = split(items, RELATIONS | {":"})
            texts = {sign.text for sign in signs}
            with suppress(Refusal):
                if "=" not in texts and (spelt := family_in(sides[0], grammar.term)):
                    found.family, members = spelt
                    items, sides[0] = (*members, *items[len(sides[0]) :]), members
            if texts == {r"\to"} and len(signs) > 1 and is_chain:
                found.relations = [Property("markov", tuple(grammar.loosely(side) for side in sides))]
            elif texts and texts <= {*COMPARISONS, r"\in"}:
                found.relations = [
                    part for formula in grammar.assumptions(items) for part in conjuncts(formula)
                ]
                found.perhaps = reading.perhaps
                if texts == {r"\in"} and not found.relations:
                    found.relations = [
                        has_any_value(grammar.term(piece)) for piece in split(sides[0], {","})[0]
                    ]
            else:
                found.is_read = not texts
            with suppress(Refusal):
                pieces = [piece for piece in split(sides[0], {","})[0] if piece and piece[0].text != r"\dots"]
                listed = [grammar.term(piece) for piece in pieces]
                is_named = all(isinstance(term, Var | Indexed | Apply) for term in listed)
                found.terms = (
                    listed
                    if is_named or not texts
                    else list(dict.fromkeys(s for r in found.relations[:2] for s in subjects(r)))
                )
        except Refusal:
            return Said(self._first_links(tokens, position, log_base), is_read=False)
        if reading.doubts:
            found.relations, found.perhaps = [], found.relations + found.perhaps
        # Membership in a space only gives a sort, which the survey has taken.
        found.relations = [
            r for r in found.relations if not (isinstance(r, Member) and is_space(r.collection))
        ]
        return found

    def _first_links(self, tokens: Sequence[Token], position: int, log_base: Node | None) -> list[Node]:
        """The first equation of a chain whose end cannot be read."""
        with suppress(Refusal):
            sides, signs = split(items_of(tokens), RELATIONS | {",", ";", ":"})
            texts = [sign.text for sign in signs]
            if texts[:2] == ["=", "="] and set(texts) <= {"=", r"\in"} and all(sides):
                start = [token for token in tokens if token.at < signs[1].at]
                return self.said(start, position, log_base).relations
        return []


def side(tokens: Sequence[Token], reading: Reading, sign: Token, which: str) -> Node:
    """One side of a step. Raises Refusal."""
    if len(tokens) > MAX_LENGTH:
        raise Refusal(f"the formula is too long; the limit is {MAX_LENGTH:,} characters", sign.at)
    items = items_of(tokens)
    if not items:
        raise Refusal(f"it has no {which} side", sign.at)
    node = FormulaGrammar(items, items[-1].at, reading).whole()
    for part in node.walk():
        draws = [c for c in part.children if isinstance(c, Apply) and _is_law(c, reading)]
        if draws and not isinstance(part, Apply | Notation) and type(part).__module__ == Var.__module__:
            raise Refusal("a distribution in a formula stands for a new draw each time", sign.at)
    return node


def _is_law(node: Apply, reading: Reading) -> bool:
    letters = set(map(reading.letter, node.function.free))
    # N(s, a) is a count, and N(epsilon, F) a covering number.
    is_normal = letters == {"N"} and len(node.args) == 2
    is_normal = is_normal and not all(isinstance(arg, Var | Indexed) for arg in node.args)
    covers = any(isinstance(arg, Var) and arg.name.startswith(r"\mathcal") for arg in node.args)
    is_named = not letters.isdisjoint(_LETTERS_OF_LAWS) or (letters == {"N"} and "mu" in node.free)
    return (is_normal or is_named) and not covers
