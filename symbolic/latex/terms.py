"""The grammar of terms: sums, products, powers and brackets."""

from __future__ import annotations

from abc import ABC

from symbolic.latex import binders, brackets, calculus, letters, operators
from symbolic.latex.cursor import Scripts
from symbolic.latex.dots import spelt_out
from symbolic.latex.grammar import ENDS_A_PRODUCT, Grammar
from symbolic.latex.groups import Bracket, function_of, spelling, split, unbraced
from symbolic.latex.labels import side_by_side
from symbolic.latex.names import Spelling, name_of
from symbolic.latex.scripts import decorated
from symbolic.latex.symbols import (
    ACCENTS,
    BIG,
    BINDERS,
    DIVIDED,
    EXPECTATIONS,
    FONTS,
    HYPHEN,
    LOOSE_OPERATORS,
    OPAQUE_OPERATORS,
    RELATIONS,
    SIGNS,
    TIGHT_OPERATORS,
    TIMES,
)
from symbolic.latex.tokens import (
    BROKEN,
    PROSE,
    Refusal,
    Token,
    is_digit,
    is_letter,
    too_deep,
    word_of,
)
from symbolic.sorts.terms import INFINITY, Gradient, Indicator, Inner
from symbolic.syntax.errors import MAX_NESTING
from symbolic.syntax.tree import (
    Add,
    Div,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Var,
    call,
    lift,
    product_of,
    sum_of,
)

_REACH_OVER = SIGNS | RELATIONS | BIG | BINDERS | EXPECTATIONS
"""Beside these it is unclear what a wedge joins."""
_DOTS = r"\dots"
_OPTIMISERS = {"argmin", "argmax", "esssup", "essinf"}
_CAUSES = {
    "": "expected a term, but the formula ends",
    "|": r"it is unclear which bars belong together: write \lvert ... \rvert",
    r"\|": r"it is unclear which bars belong together: write \lVert ... \rVert",
    r"\pm": r"\pm stands for two formulas: write each of them",
    r"\mp": r"\mp stands for two formulas: write each of them",
    r"\dots": r"dots leave terms unsaid: write a \sum or a \prod",
    PROSE: "words inside a formula are not read: remove them",
    ",": "a comma inside a term: write one formula at a time, and 10\\,000 for thousands",
    "_": "this subscript belongs to no letter: remove it, or put it on a letter",
    "^": "this superscript has no base of its own: add brackets",
}


def _is_derivative(top: Spelling, bottom: Spelling) -> bool:
    top, bottom = (part[1:-1] if part[:1] == ("{",) else part for part in (top, bottom))
    if (
        not top
        or len(bottom) < 2
        or top[0] != bottom[0]
        or top[0] not in (*calculus.DIFFERENTIALS, r"\partial")
    ):
        return False
    return (is_letter(bottom[1]) or bottom[1] == "(") and top[1:2] not in (("+",), ("-",), ("_{",))


def _takes_braces(before: str) -> bool:
    """Whether braces after this are surely meant to group, though they do not show."""
    return before in DIVIDED or bool(function_of(before))


class TermGrammar(Grammar, ABC):
    def unexpected(self) -> Refusal:
        item = self.next
        if isinstance(item, Token) and item.text == BROKEN and item.remark:
            return self.refusal(item.remark)
        if item.text in _CAUSES:
            return self.refusal(_CAUSES[item.text])
        if item.text[0] == "\\" and item.text[1:].isalpha() and item.text not in ENDS_A_PRODUCT:
            return self.refusal(f"{item.text} is not a known command: define it, or write out what it means")
        return self.refusal(f"{item.text} cannot stand here: remove it, or complete the term")

    def whole(self) -> Node:
        pieces, between = split(self.items, {r"\over", r"\choose"})
        if len(between) == 1:
            top, bottom = (type(self)(piece, between[0].at, self.reading, self).whole() for piece in pieces)
            return Div(top, bottom) if between[0].text == r"\over" else call("binomial", top, bottom)
        node = self.sum()
        if self.next.text in LOOSE_OPERATORS and self.reading.in_document:
            # How tightly these bind is not known, so nothing is taken apart.
            return self.extremum() or self.kept(self.items)
        if self.next.text:
            raise self.unexpected()
        if node.depth > 4 * MAX_NESTING:
            raise too_deep(self.items[0].at)
        return node

    def sum(self) -> Node:
        terms: list[Node] = []
        dots: list[int] = []
        while not terms or self.next.text in SIGNS:
            self.skip_empty()
            negative = self.next.text in SIGNS and self.pop().text == "-"
            if terms and not negative and self.next.text == _DOTS and self.peek(1).text == "+":
                dots.append(len(terms))
                self.k += 1
                continue
            before, self.open = self.open, []
            term = self.signed_product() if terms else self.product()
            if before and not self.open and (before[1:] or not binders.passes_constants(terms[-1])):
                self.reading.doubt(binders.unclear_reach(before[0]), before[0].at)
            terms.append(Neg(term) if negative else term)
        for place in reversed(dots):
            terms = spelt_out("Sum", terms[:place], terms[place:]) or self.unsaid()
        return sum_of(terms)

    def unsaid(self) -> list[Node]:
        raise self.refusal(_CAUSES[_DOTS], next(item for item in self.items if item.text == _DOTS))

    def product(self, stop: frozenset[str] = frozenset()) -> Node:
        factors, dots = [self.factor()], list[int]()
        while not (self.next.text in stop or (self.next.text in TIMES and self.peek(1).text in stop)):
            if _DOTS in (self.next.text, self.next.text in TIMES and self.peek(1).text):
                self.k += 1 + (self.next.text != _DOTS)
                dots.append(len(factors))
                if not self.continues() and self.next.text not in TIMES:
                    self.unsaid()
            elif self.continues():
                factors.append(self.juxtaposed(factors[-1]))
            elif self.next.text in TIMES:
                is_dot = self.pop().text == r"\cdot"
                factors.append(self.signed_factor())
                is_dot &= not dots and not any(n in self.reading.arrays for f in factors[:-2] for n in f.free)
                if is_dot and all(map(self.is_a_vector, factors[-2:])):
                    factors[-2:] = [Inner(*factors[-2:])]
            elif self.next.text in DIVIDED and not dots:
                factors = self.divided(product_of(factors))
            elif self.next.text in TIGHT_OPERATORS and self.reading.in_document and not dots:
                sign = self.pop().text.strip()
                factors = [
                    self.notation(f"#1 {sign} #2", product_of(factors), self.product(stop), sort="object")
                ]
            else:
                break
        for place in reversed(dots):
            factors = spelt_out("Product", factors[:place], factors[place:]) or self.unsaid()
        return product_of(factors)

    def is_a_vector(self, term: Node) -> bool:
        if isinstance(term, Var | Indexed):
            return (self.reading.letter(term.name), isinstance(term, Indexed)) in self.reading.vectors
        if isinstance(term, Mul):
            return sum(map(self.is_a_vector, term.factors)) == 1
        is_signed_sum = isinstance(term, Add | Neg) and all(map(self.is_a_vector, term.children))
        return is_signed_sum or isinstance(term, Gradient)

    def extremum(self) -> Node | None:
        """The greater of two numbers as a \\vee b, or the lesser. Sets and forms have these signs too."""
        pieces, signs = split(self.items, {r"\vee", r"\wedge"})
        kinds = {sign.text for sign in signs}
        if len(kinds) != 1 or not all(pieces) or any(item.text in _REACH_OVER for item in self.items):
            return None
        operands = self.tried(lambda: [self.term(piece) for piece in pieces]) or []
        reading = self.reading
        if not any(all(reading.letter(name) in reading.numbers for name in term.free) for term in operands):
            return None
        return call("max" if r"\vee" in kinds else "min", *operands)

    def divided(self, top: Node) -> list[Node]:
        """The factors so far, after a slash. By custom it reaches over a product with no sign, as in t/2L."""
        slash, braced, start = self.pop(), self.next.text == "{", self.k
        below = [self.signed_factor()]
        reaches_on = self.items[start].text in BIG and any(
            i.text in TIMES for i in self.items[start : self.k]
        )
        if (
            self.continues()
            or reaches_on
            or (braced and isinstance(below[0], Mul | Div) and self.was_bare_group())
        ):
            self.reading.doubt(
                r"it is unclear how much stands under the slash: write \frac, or add brackets", slash.at
            )
            is_coefficient = isinstance(top, Num) and isinstance(below[0], Num) and self.next.gap
            while not is_coefficient and self.continues() and self.next.text not in BIG | {_DOTS}:
                below.append(self.juxtaposed(below[-1]))
        if top.depth > 4 * MAX_NESTING:
            raise too_deep(slash.at)
        return [Div(top, product_of(below))]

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
            if after_number and not (start.gap and isinstance(node, Pow)):
                raise self.refusal(r"a number follows another with no sign: write \cdot", start)
            self.reading.doubt(r"a number follows with no sign: write \cdot, or _ for a subscript", start.at)
        is_fraction = isinstance(node, Div) and all(isinstance(part, Num) for part in node.children)
        if is_fraction and after_number and start.text in ("{", r"\frac"):
            raise self.refusal(r"this could be a mixed number or a product: write + or \cdot", start)
        return node

    def factor(self) -> Node:
        self.skip_empty()
        self.reading.count(self.next.at)
        self.depth += 1
        if self.depth > 2 * MAX_NESTING + 2:
            raise too_deep(self.next.at)
        start = self.k
        while (
            self.next.text == "{" and len(inner := unbraced(self.next)) == 1 and not is_digit(inner[0].text)
        ):
            self.items[self.k] = inner[0]
        node = self.hyphenated(self.primary())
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

    def hyphenated(self, first: Node) -> Node:
        """With the other parts of a name such as k-NN, each of which may be a variable."""
        parts = [first]
        while self.next.text == HYPHEN and self.peek(1).text not in ENDS_A_PRODUCT:
            self.k += 1
            is_applied = is_letter(self.next.text) and self.peek(1).text == "("
            parts.append(Var(name_of((self.pop().text,))) if is_applied else self.primary())
        if not parts[1:]:
            return first
        name, group = side_by_side(self, parts, HYPHEN), letters.bracket_after(self)
        return self.raised(letters.applied(self, name, group)) if group else name

    def raised(self, base: Node, scripts: Scripts | None = None) -> Node:
        sign = self.next
        return decorated(self, base, scripts or self.scripts(), sign)

    def primary(self) -> Node:
        item, in_document = self.next, self.reading.in_document
        if isinstance(item, Token) and item.text == BROKEN and item.inner and in_document:
            item = self.items[self.k] = item.inner[0]  # a function without its backslash
        if isinstance(item, Bracket):
            self.k += item.text != "{"
            return self.braces(item) if item.text == "{" else brackets.bracket(self, item)
        if is_digit(item.text) or item.text == ".":
            return self.numeral()
        if item.text == r"\infty":
            self.k += 1
            return INFINITY
        if item.text in (r"\frac", r"\binom"):
            return self.fraction()
        if item.text == r"\sqrt":
            return self.root()
        if item.text in (r"\nabla", r"\partial"):
            return letters.gradient(self)
        if item.text == r"\arg" and self.peek(1).text in (r"\min", r"\max"):
            self.k += 1
            return binders.over(self, "arg" + self.next.text[1:])
        if item.text == r"\Sigma" and in_document and self.has_limits():
            item = self.items[self.k] = item._replace(text=r"\sum")
        if item.text in BIG | BINDERS or word_of(item.text) in _OPTIMISERS:
            return self.binder(item)
        if function_of(item.text) or item.text == r"\lg":
            return operators.function(self)
        is_name = item.text in (PROSE, r"\#", r"\emptyset", r"\cdot") or item.text in OPAQUE_OPERATORS
        if (
            is_letter(item.text)
            or item.text in ACCENTS | FONTS
            or item.text == r"\Pr"
            or (is_name and in_document and self.may_name(item))
        ):
            return letters.letter(self)
        raise self.unexpected()

    def has_limits(self) -> bool:
        """Whether the next item has a subscript such as i = 1, whose letter the terms after it hold."""
        rest = self.within(self.items[self.k + 1 :])
        scripts = rest.scripts()
        below = spelling(unbraced(scripts.sub)) if scripts.sub and scripts.sup else ()
        return below[1:2] == ("=",) and below[0] in spelling(rest.items[rest.k :])

    def may_name(self, item: Token) -> bool:
        """Words name a quantity unless they hold a formula, and a dot stands for an argument only alone."""
        return len(self.items) == 1 if item.text == r"\cdot" else not any(t.text == "$" for t in item.inner)

    def numeral(self) -> Node:
        number = self.number()
        if self.next.text == r"\%":
            self.k += 1
            return Div(number, lift(100))
        if number.digits == "1" and self.reading.in_document and self.next.text in (r"\{", "_"):
            event = self.next if self.next.text != "_" else self.peek(1)
            self.k += 1 + (event is not self.next)
            said = list(event.items) if isinstance(event, Bracket) else [event]
            point = self.next
            is_set = event.text != r"\{" and not any(item.text in RELATIONS for item in said)
            if (
                is_set
                and point.text == "("
                and isinstance(point, Bracket)
                and letters.holds_one_symbol(point)
            ):
                self.k += 1
                said = [*point.items, Token(r"\in", point.at), *said]
            return Indicator(self.event(said))
        return self.raised(number)

    def binder(self, item: Token) -> Node:
        if item.text in (r"\min", r"\max") and self.peek(1).text != "_":
            return operators.function(self)
        if "int" in item.text:
            return calculus.integral(self)
        if "lim" in item.text:
            return calculus.limit(self)
        word = word_of(item.text)
        return binders.over(self, word if word in _OPTIMISERS else "")

    def fraction(self) -> Node:
        start, command = self.k, self.pop()
        top, bottom = self.argument(command, last=False), self.argument(command)
        if command.text == r"\binom":
            return self.raised(call("binomial", self.term(top), self.term(bottom)))
        if _is_derivative(spelling([top]), spelling([bottom])):
            return self.raised(calculus.derivative(self, start, top, bottom))
        if self.next.text in ("^", "!"):
            raise self.refusal(
                f"it is unclear what {self.next.text} applies to: put the fraction in brackets"
            )
        return Div(self.term(top), self.term(bottom))

    def root(self) -> Node:
        command = self.pop()
        index = self.pop() if self.next.text == "[" else None
        degree = self.term(index) if isinstance(index, Bracket) and index.items else None
        radicand = self.term(self.argument(command))
        if degree is None:
            return self.raised(call("sqrt", radicand))
        return self.raised(Pow(radicand, Div(lift(1), degree)))

    def braces(self, group: Bracket) -> Node:
        """Braces do not show in print, so they are read only where they make no difference."""
        before = self.items[self.k - 1].text if self.k else "+"
        self.k += 1
        items = unbraced(group)
        if any(item.text in (r"\over", r"\choose") for item in items):
            return self.raised(self.term(items))
        inner = self.within(items)
        unclear = self.refusal("braces do not show in print: use round brackets, or remove them", group)
        if (
            self.reading.in_document
            and self.next.text not in ("^", "_", "!", "'")
            and not _takes_braces(before)
        ):
            self.items[self.k - 1 : self.k], self.k = items, self.k - 1  # as it is printed
            if any(item.text in SIGNS for item in items[1:]) and not (
                before == "+" and self.peek(len(items)).text in ("", *SIGNS)
            ):
                self.reading.doubts.append(unclear.cause)
            return self.signed_factor()
        if self.next.text not in ("^", "_", "!", "'"):
            node = inner.whole()
            self.open += inner.open
            signed = any(item.text in SIGNS for item in items) and isinstance(node, Add | Neg)
            alone = before == "+" and self.next.text in ("", *SIGNS)
            if signed and not alone and not (isinstance(node, Neg) and before in ENDS_A_PRODUCT):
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
            self.reading.doubt(unclear.cause, group.at)
            node = self.term(items)
        if (
            is_letter(items[0].text)
            and node in self.reading.spellings
            and self.next.text not in (i.text for i in items)
        ):
            self.items[self.k - 1 : self.k], self.k = items, self.k - 1  # as in {x^*}_i, which is x^*_i
            return self.primary()
        return self.raised(node)
