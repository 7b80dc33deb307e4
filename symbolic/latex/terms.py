"""The grammar of terms: sums, products, powers and brackets."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.latex import letters, operators
from symbolic.latex.atoms import Reading, Words
from symbolic.latex.cursor import Cursor, Scripts
from symbolic.latex.groups import Bracket, Item, function_of, spelling, split, unbraced
from symbolic.latex.symbols import (
    ACCENTS,
    BIG,
    BINDERS,
    DIVIDED,
    FONTS,
    OPAQUE_OPERATORS,
    OPERATORS,
    RELATIONS,
    SEPARATORS,
    SIGNS,
    TIMES,
)
from symbolic.latex.tokens import BROKEN, PROSE, Refusal, Token, is_digit, is_letter, too_deep
from symbolic.syntax.errors import MAX_NESTING
from symbolic.syntax.tree import Add, Call, Div, Mul, Neg, Node, Num, Pow, Var, call, lift

_ROUNDING = {r"\lfloor": "floor", r"\lceil": "ceiling", r"\lvert": "abs"}
_ENDS_A_PRODUCT = OPERATORS | RELATIONS | SEPARATORS | {""}
_CAUSES = {
    "": "expected a term, but the formula ends",
    "|": r"it is unclear which bars belong together: write \lvert ... \rvert",
    r"\|": r"it is unclear which bars belong together: write \lVert ... \rVert",
    r"\pm": r"\pm stands for two formulas: write each of them",
    r"\mp": r"\mp stands for two formulas: write each of them",
    r"\dots": r"dots leave terms unsaid: write a \sum or a \prod",
    r"\infty": r"\infty is not a real number: state a finite bound",
    r"\begin": "cases and matrices are not read: state each case or entry alone",
    PROSE: "words inside a formula are not read: remove them",
    ",": "a comma inside a term: write one formula at a time, and 10\\,000 for thousands",
    "_": "this subscript belongs to no letter: remove it, or put it on a letter",
    "^": "this superscript has no base of its own: add brackets",
}


def product_of(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Mul(tuple(factors))


class Parser(Cursor):
    def __init__(
        self, items: Sequence[Item], end: int, reading: Reading, outer: Parser | None = None
    ) -> None:
        super().__init__(items, end)
        self.reading = reading
        self.depth: int = outer.depth if outer else 0
        self.indices: tuple[Words, ...] = outer.indices if outer else ()
        self.open: list[tuple[Item, tuple[Words, ...]]] = []
        """The operators in the present term whose reach no bracket ends, with their indices."""

    def within(self, item: Item | Sequence[Item]) -> Parser:
        """A parser for the content of a bracket, for an argument, or for a run of items."""
        if isinstance(item, Bracket):
            return Parser(item.items, item.end, self.reading, self)
        if isinstance(item, Token):
            return Parser([item], item.at + len(item.text), self.reading, self)
        return Parser(item, self.next.at, self.reading, self)

    def term(self, item: Item | Sequence[Item]) -> Node:
        return self.within(item).whole()

    def unexpected(self) -> Refusal:
        item = self.next
        if isinstance(item, Token) and item.text == BROKEN and item.remark:
            return self.refusal(item.remark)
        if item.text in _CAUSES:
            return self.refusal(_CAUSES[item.text])
        if item.text[0] == "\\" and item.text[1:].isalpha() and item.text not in _ENDS_A_PRODUCT:
            return self.refusal(f"{item.text} is not a known command: define it, or write out what it means")
        return self.refusal(f"{item.text} cannot stand here: remove it, or complete the term")

    def whole(self) -> Node:
        pieces, between = split(self.items, {r"\over", r"\choose"})
        if len(between) == 1:
            top, bottom = (Parser(piece, between[0].at, self.reading, self).whole() for piece in pieces)
            return Div(top, bottom) if between[0].text == r"\over" else call("binomial", top, bottom)
        node = self.sum()
        if self.next.text:
            raise self.unexpected()
        if node.depth > 4 * MAX_NESTING:
            raise too_deep(self.items[0].at)
        return node

    def skip_empty(self) -> None:
        while self.next.text == "{" and not unbraced(self.next):
            self.k += 1

    def sum(self) -> Node:
        terms: list[Node] = []
        reaching: list[tuple[Item, tuple[Words, ...]]] = []
        while not terms or self.next.text in SIGNS:
            self.skip_empty()
            negative = self.next.text in SIGNS and self.pop().text == "-"
            before, self.open = self.open, []
            term = self.signed_product() if terms else self.product()
            for operator, indices in reaching:
                if any(self.reading.depends(term, index) for index in indices if index not in self.indices):
                    raise self.refusal(operators.unclear_reach(operator), operator)
            if before and not self.open:
                self.reading.doubt(operators.unclear_reach(before[0][0]), before[0][0].at)
            reaching = list({indices: (item, indices) for item, indices in (*reaching, *self.open)}.values())
            terms.append(Neg(term) if negative else term)
        return terms[0] if len(terms) == 1 else Add(tuple(terms))

    def signed_product(self) -> Node:
        self.skip_empty()
        if self.next.text == "-":
            self.k += 1
            return Neg(self.product())
        return self.product()

    def continues(self) -> bool:
        """Whether another factor is written directly after the last."""
        self.skip_empty()
        return self.next.text not in _ENDS_A_PRODUCT

    def product(self, stop: frozenset[str] = frozenset()) -> Node:
        factors = [self.factor()]
        while not (self.next.text in stop or (self.next.text in TIMES and self.peek(1).text in stop)):
            if self.continues():
                factors.append(self.juxtaposed(factors[-1]))
            elif self.next.text in TIMES:
                self.k += 1
                factors.append(self.signed_factor())
            elif self.next.text in DIVIDED:
                slash, braced = self.pop(), self.next.text == "{"
                bottom = self.signed_factor()
                if self.continues() or (braced and isinstance(bottom, Mul | Div) and self.was_bare_group()):
                    cause = r"it is unclear how much stands under the slash: write \frac, or add brackets"
                    raise self.refusal(cause, slash)
                factors = [Div(product_of(factors), bottom)]
                if factors[0].depth > 4 * MAX_NESTING:
                    raise too_deep(slash.at)
            else:
                break
        return product_of(factors)

    def was_bare_group(self) -> bool:
        inner = unbraced(self.items[self.k - 1])
        return len(inner) > 1 and inner[0].text != r"\frac"

    def signed_factor(self) -> Node:
        self.skip_empty()
        if self.next.text == "-":
            self.k += 1
            return Neg(self.factor())
        return self.factor()

    def juxtaposed(self, before: Node) -> Node:
        start, last = self.next, self.items[self.k - 1]
        node = self.factor()
        first = next(iter(unbraced(start)), start).text
        after_number = isinstance(before, Num) and last.text != "("
        after_letter = isinstance(node, Num) and is_letter(last.text) and not start.gap
        if (is_digit(first) or first == ".") and (after_number or after_letter):
            raise self.refusal(r"a number follows with no sign: write \cdot, or _ for a subscript", start)
        is_fraction = isinstance(node, Div) and all(isinstance(part, Num) for part in node.children)
        if is_fraction and after_number and start.text in ("{", r"\frac"):
            raise self.refusal(r"this could be a mixed number or a product: write + or \cdot", start)
        return node

    def factor(self) -> Node:
        self.skip_empty()
        self.depth += 1
        if self.depth > 2 * MAX_NESTING + 2:
            raise too_deep(self.next.at)
        start = self.k
        while (
            self.next.text == "{" and len(inner := unbraced(self.next)) == 1 and not is_digit(inner[0].text)
        ):
            self.items[self.k] = inner[0]
        node = letters.transposed(self) or self.primary()
        if self.next.text == "!":
            if self.next.gap and self.peek(1).text == "=" and not self.peek(1).gap:
                raise self.refusal(r"for 'differs' write \ne")
            self.k += 1
            if self.next.text == "!":
                raise self.refusal("a double factorial is not supported; write (n!)! for a repeated one")
            if isinstance(node, Pow) and self.items[self.k - 3].text == "^" and self.k - 3 > start:
                raise self.refusal("it is unclear what the factorial applies to: add brackets")
            node = self.raised(call("factorial", node))
        self.depth -= 1
        return node

    def power(self, base: Node, scripts: Scripts) -> Node:
        return Pow(base, self.term(scripts.sup)) if scripts.sup else base

    def raised(self, base: Node) -> Node:
        """`base` with the power that follows, where no other script makes sense."""
        sign, scripts = self.next, self.scripts()
        if scripts.label():
            raise self.refusal("only a letter can carry a subscript or a prime: remove it", sign)
        return self.power(base, scripts)

    def primary(self) -> Node:
        item = self.next
        if isinstance(item, Bracket):
            return self.bracket(item)
        if is_digit(item.text) or item.text == ".":
            number = self.number()
            if self.next.text == r"\%":
                self.k += 1
                return Div(number, lift(100))
            return self.raised(number)
        if item.text in (r"\frac", r"\binom"):
            return self.fraction()
        if item.text == r"\sqrt":
            return self.root()
        if item.text in BIG:
            return operators.big(self)
        if item.text in BINDERS or item.text in OPAQUE_OPERATORS:
            return operators.binder(self)
        if function_of(item.text) or item.text == r"\lg":
            return operators.function(self)
        if is_letter(item.text) or item.text in ACCENTS or item.text in FONTS or item.text == r"\Pr":
            return letters.letter(self)
        raise self.unexpected()

    def fraction(self) -> Node:
        start, command = self.k, self.pop()
        top, bottom = self.argument(command, last=False), self.argument(command)
        if command.text == r"\binom":
            return self.raised(call("binomial", self.term(top), self.term(bottom)))
        if letters.is_derivative(spelling([top]), spelling([bottom])):
            if self.continues():
                return operators.opaque_rest(self, start)
            return self.reading.opaque(spelling(self.items[start : self.k]), "opaque", command.at)
        if self.next.text in ("^", "!"):
            raise self.refusal(
                f"it is unclear what {self.next.text} applies to: put the fraction in brackets"
            )
        return Div(self.term(top), self.term(bottom))

    def root(self) -> Node:
        command = self.pop()
        degree = self.term(self.pop()) if self.next.text == "[" else None
        radicand = self.term(self.argument(command))
        if degree is None:
            return self.raised(call("sqrt", radicand))
        return self.raised(Pow(radicand, Div(lift(1), degree)))

    def bracket(self, group: Bracket) -> Node:
        if group.text == r"\begin":
            raise self.unexpected()
        if group.text == "{":
            return self.braces(group)
        self.k += 1
        if opaque := letters.opaque_bracket(self, group):
            return opaque
        if (group.text, group.closer) in (("(", "]"), ("[", ")")):
            raise self.refusal(f"{group.text} is closed by {group.closer}: use one kind of bracket", group)
        inner = self.term(group)
        return self.raised(Call(_ROUNDING[group.text], (inner,)) if group.text in _ROUNDING else inner)

    def braces(self, group: Bracket) -> Node:
        """Braces do not show in print, so they are read only where they make no difference."""
        before = self.items[self.k - 1].text if self.k else "+"
        self.k += 1
        items = unbraced(group)
        if any(item.text in (r"\over", r"\choose") for item in items):
            return self.raised(self.term(items))
        inner = self.within(items)
        unclear = self.refusal("braces do not show in print: use round brackets, or remove them", group)
        if self.next.text not in ("^", "_", "!", "'"):
            node = inner.whole()
            self.open += inner.open
            signed = any(item.text in SIGNS for item in items) and isinstance(node, Add | Neg)
            alone = before == "+" and self.next.text in ("", *SIGNS)
            if signed and not alone and not (isinstance(node, Neg) and before in _ENDS_A_PRODUCT):
                raise unclear
            return node
        node = inner.factor()
        is_power = isinstance(node, Pow) and items[0].text not in ("(", "[", r"\{")
        if (
            inner.next.text
            or inner.open
            or is_power
            or function_of(items[0].text) in ("log", "sin", "cos", "tan")
        ):
            raise unclear
        if isinstance(node, Var) and self.next.text in ("_", "'"):
            atom, scripts = self.reading.atoms[node.name], self.scripts()
            return self.power(self.reading.add((*atom.words, *scripts.label()), atom.kind), scripts)
        return self.raised(node)
