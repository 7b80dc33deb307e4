"""The plain-text reader. It builds the tree as written, and never runs or simplifies anything."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Literal, TypeVar, cast

from symbolic.syntax.errors import MAX_NESTING, ReadError, check_length
from symbolic.syntax.functions import FUNCTIONS, SPELLINGS, VARIADIC
from symbolic.syntax.tokens import Lexeme, tokenize
from symbolic.syntax.tree import (
    NEGATED,
    ONE,
    PI,
    Add,
    Big,
    Call,
    Div,
    E,
    ForAll,
    Formula,
    Indexed,
    Neg,
    Node,
    Num,
    Op,
    Pow,
    Rel,
    Var,
    conjunction,
    disjunction,
    literal,
    product_of,
)

_CONSTANTS = {"e": E, "pi": PI}
_BIG: dict[str, Literal["Sum", "Product"]] = {
    "Sum": "Sum", "sum": "Sum", "Product": "Product", "product": "Product", "prod": "Product",
}  # fmt: skip
_T = TypeVar("_T")


class TextParser:
    """The scalar language. `symbolic.sorts.parser` extends it with declared names and sorted terms."""

    def __init__(self, text: str, limited: bool = True) -> None:
        if limited:
            check_length(text)
        self.text, self.max_nesting = text, MAX_NESTING if limited else 2 * MAX_NESTING
        self.tokens = tokenize(text)
        self.at = 0
        self.nesting = -1

    @property
    def next(self) -> Lexeme:
        return self.tokens[self.at]

    def error(self, cause: str, token: Lexeme | None = None) -> ReadError:
        return ReadError(cause, self.text, (token or self.next).position)

    def sees(self, *symbols: str) -> bool:
        return self.next.kind == "symbol" and self.next.text in symbols

    def take(self, *symbols: str) -> str | None:
        if not self.sees(*symbols):
            return None
        self.at += 1
        return self.tokens[self.at - 1].text

    def unexpected(self, wanted: str) -> ReadError:
        if self.next.kind == "end":
            return self.error(f"expected {wanted}, but the formula ends")
        if wanted != "a name" and (self.next.kind != "symbol" or self.sees("(", "√")):
            return self.error(f"expected an operator before {self.next.text!r}; write * for a product")
        return self.error(f"expected {wanted}, found {self.next.text!r}")

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.unexpected(repr(symbol))

    def separated(self, item: Callable[[], _T], *separators: str) -> list[_T]:
        items = [item()]
        while self.take(*separators):
            items.append(item())
        return items

    def of_kind(self, parse: Callable[[], Node], formula: bool) -> Node:
        start = self.next
        return self.checked(parse(), start, formula)

    def checked(self, node: Node, start: Lexeme, formula: bool) -> Node:
        if isinstance(node, Formula) != formula:
            if formula and not self.sees(",", ";", ")", "and", "or") and self.next.kind != "end":
                raise self.unexpected("a relation such as <= or =")
            cause = "expected a relation such as x <= y" if formula else "a relation is not a number"
            raise self.error(cause, start)
        return node

    def term(self) -> Node:
        return self.of_kind(self.sum, formula=False)

    def formula(self) -> Node:
        return self.of_kind(self.anything, formula=True)

    def nested(self, parse: Callable[[], Node]) -> Node:
        self.nesting += 1
        if self.nesting > self.max_nesting:
            raise self.too_deep()
        node = parse()
        self.nesting -= 1
        return node

    def too_deep(self) -> ReadError:
        return self.error(f"the formula is nested too deeply; the limit is {self.max_nesting} levels")

    def shallow(self, node: Node) -> Node:
        """Bound runs such as a/b/c/..., which deepen the tree without any bracket."""
        if node.depth > 4 * self.max_nesting + 4:
            raise self.too_deep()
        return node

    def anything(self) -> Node:
        return disjunction(self.joined(lambda: conjunction(self.joined(self.chain, "and")), "or"))

    def joined(self, parse: Callable[[], Node], word: str) -> list[Node]:
        found = self.separated(lambda: (self.next, parse()), word)
        return [node if len(found) == 1 else self.checked(node, start, True) for start, node in found]

    def chain(self) -> Node:
        if self.take("for"):
            return self.nested(self.quantified)
        start, left = self.next, self.sum()
        links: list[Node] = []
        while op := self.take(*NEGATED):
            right = self.term()
            links.append(Rel(cast(Op, op), self.checked(left, start, False), right))
            left = right
        return conjunction(links) if links else left

    def quantified(self) -> Node:
        if self.next.text != "all":
            raise self.error("expected 'all' after 'for'")
        self.at += 1
        ranges = self.separated(self.index_range, ",")
        self.expect(":")
        body = self.formula()
        for index, low, high in reversed(ranges):
            body = self.shallow(ForAll(body, index, low, high))
        return body

    def index_range(self) -> tuple[str, Node, Node | None]:
        start, index = self.next, self.name()
        if self.take(">="):
            return index, self.term(), None
        if self.take("in"):
            low = self.term()
            self.expect("..")
            return index, low, self.term()
        return index, ONE, self.set_size(start)

    def set_size(self, index: Lexeme) -> Node:
        raise self.error(
            f"{index.text} has no range: give its limits, or declare '{index.text}: index'", index
        )

    def name(self) -> str:
        token = self.next
        if token.kind not in ("name", "quoted"):
            raise self.unexpected("a name")
        if token.kind == "name" and token.text in _CONSTANTS:
            raise self.error(f"{token.text} is a constant, and cannot be an index")
        self.at += 1
        return token.text

    def sum(self) -> Node:
        start, terms = self.next, [self.product()]
        while sign := self.take("+", "-"):
            term = self.of_kind(self.product, formula=False)
            terms.append(Neg(term) if sign == "-" else term)
        if len(terms) == 1:
            return terms[0]
        self.checked(terms[0], start, False)
        return Add(tuple(terms))

    def product(self) -> Node:
        start, factors = self.next, [self.nested(self.signed)]
        while op := self.take("*", "/"):
            self.checked(factors[0], start, False)
            operand = self.operand()
            factors = [*factors, operand] if op == "*" else [self.shallow(Div(product_of(factors), operand))]
        return product_of(factors)

    def operand(self) -> Node:
        return self.of_kind(lambda: self.nested(self.signed), formula=False)

    def signed(self) -> Node:
        start = self.next
        if sign := self.take("-", "+"):
            return Neg(self.operand()) if sign == "-" else self.operand()
        if self.take("√"):
            return Call(self.standard("sqrt", start), (self.operand(),))
        node = self.primary()
        if self.take("!"):
            if self.sees("!"):
                raise self.error("a double factorial is not supported; write (n!)! for a repeated one")
            node = Call(self.standard("factorial", start), (self.checked(node, start, False),))
        return Pow(self.checked(node, start, False), self.operand()) if self.take("^") else node

    def primary(self) -> Node:
        token = self.next
        if self.take("("):
            inner = self.anything()
            self.expect(")")
            return inner
        if self.take("|"):
            inner = self.term()
            self.expect("|")
            return Call(self.standard("abs", token), (inner,))
        if token.kind in ("symbol", "end"):
            raise self.unexpected("a number, a name or a bracket")
        self.at += 1
        if token.kind == "number":
            return Num(token.text)
        if self.take("["):
            indices = self.separated(self.term, ",")
            self.expect("]")
            return Indexed(token.text, tuple(indices))
        if token.kind == "quoted":
            return Var(token.text)
        if self.take("("):
            inner = self.big(token) if token.text in _BIG else self.call(token)
            self.expect(")")
            return inner
        return _CONSTANTS.get(token.text) or Var(token.text)

    def big(self, head: Lexeme) -> Node:
        node = self.term()
        self.expect(",")
        for index, low, high in self.separated(self.limits, ","):
            node = self.shallow(Big(_BIG[head.text], node, index, low, high))
        return node

    def limits(self) -> tuple[str, Node, Node]:
        if not self.take("("):
            start = self.next
            return self.name(), ONE, self.set_size(start)
        index = self.name()
        self.expect(",")
        low = self.term()
        self.expect(",")
        start, high = self.next, self.term()
        if not high.free.isdisjoint(("inf", "infinity")):
            raise self.error("infinity is written oo", start)
        self.expect(")")
        return index, low, high

    def callable_names(self) -> list[str]:
        return [*SPELLINGS, *_BIG]

    def call(self, head: Lexeme) -> Node:
        if head.text not in SPELLINGS:
            near = get_close_matches(head.text, self.callable_names(), 1, 0.65)
            hint = f"did you mean {near[0]}?" if near else f"for a product write {head.text}*(...)"
            raise self.error(f"unknown function {head.text!r}; {hint}", head)
        args = tuple(self.separated(self.term, ","))
        name = self.standard("logb" if head.text == "log" and len(args) == 2 else SPELLINGS[head.text], head)
        arity = FUNCTIONS[name].arity
        if len(args) != arity and not (name in VARIADIC and len(args) > arity):
            raise self.error(f"{head.text} takes {arity} argument(s), not {len(args)}", head)
        return Call(name, args)

    def standard(self, name: str, token: Lexeme) -> str:
        """A function of the language, which `token` stands for."""
        return name

    def whole(self, rule: Callable[[TextParser], _T]) -> _T:
        result = rule(self)
        if self.next.kind != "end":
            raise self.unexpected("the end of the formula")
        return result

    def relations(self) -> list[Node]:
        """Formulas between commas. In `x, y > 0` the bare names share the relation."""
        found: list[Node] = []
        waiting: list[tuple[Lexeme, Node]] = []
        for start, node in self.separated(lambda: (self.next, self.anything()), ",", ";"):
            if isinstance(node, Var | Indexed):
                waiting.append((start, node))
                continue
            self.checked(node, start, True)
            if isinstance(node, Rel) and isinstance(node.left, Var | Indexed):
                found += [Rel(node.op, name, node.right) for _, name in waiting]
                waiting = []
            if waiting:
                break
            found.append(node)
        if waiting:
            self.checked(waiting[0][1], waiting[0][0], True)
        return found


def shared_bounds(formulas: Sequence[Node]) -> list[Node]:
    """What `0 < x, y < 1` may also mean, beyond its two relations: that 0 < y and x < 1."""
    found: list[Node] = []
    for pair in pairwise(formulas):
        match pair:
            case Rel("<" | "<=" as below, low, Var() as first), Rel(
                "<" | "<=" as above, Var() as second, high
            ):
                if literal(low) is not None and first is not second and first.name not in high.free:
                    found += [Rel(below, low, second), Rel(above, first, high)]
    return found


def parse(text: str, *, limited: bool = True) -> Node:
    """A term or a formula. Text that we printed ourselves may be read with `limited=False`."""
    return TextParser(text, limited).whole(TextParser.anything)


def parse_term(text: str) -> Node:
    return TextParser(text).whole(TextParser.term)


def parse_formula(text: str) -> Node:
    return TextParser(text).whole(TextParser.formula)


def parse_formulas(text: str) -> list[Node]:
    """A list of formulas between commas or semicolons, which may be empty."""
    return TextParser(text).whole(TextParser.relations) if text.strip() else []
