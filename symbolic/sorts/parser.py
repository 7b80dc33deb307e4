"""Plain text with sorted terms: `E(norm(g)^2 | x) <= G^2` among the names that a setting declares."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from symbolic.sorts import terms
from symbolic.sorts.terms import INFINITY, MEASURES, PROPERTIES, TWO, Apply, Nodes, Not, Occurs
from symbolic.syntax.parser import TextParser
from symbolic.syntax.tokens import Lexeme
from symbolic.syntax.tree import Indexed, Node, Var, size_of

_T = TypeVar("_T")


@dataclass(frozen=True)
class Vocabulary:
    """What declarations add to the language. An author's own name wins over a standard one."""

    index_sets: Mapping[str, str] = field(default_factory=dict)
    """Each index, with the name of the set that it runs over."""
    functions: Mapping[str, int] = field(default_factory=dict)
    """Each function of the author's own, with its number of arguments."""
    events: Collection[str] = ()
    random: Collection[str] = ()
    declared: Collection[str] = ()
    """The functions that have a role but no definition. Their subscripts are not arguments."""


class _SortedParser(TextParser):
    def __init__(self, text: str, vocabulary: Vocabulary, limited: bool) -> None:
        super().__init__(text, limited)
        self.vocabulary = vocabulary

    def callable_names(self) -> list[str]:
        return [*super().callable_names(), *self.vocabulary.functions, *MEASURES, *PROPERTIES, *_FORMS]

    def set_size(self, index: Lexeme) -> Node:
        sets = self.vocabulary.index_sets
        return size_of(sets[index.text]) if index.text in sets else super().set_size(index)

    def standard(self, name: str, token: Lexeme) -> str:
        if name in self.vocabulary.functions:
            raise self.error(
                f"this is the standard function {name}: give your own {name} another name", token
            )
        return name

    def chain(self) -> Node:
        following = self.tokens[min(self.at + 1, len(self.tokens) - 1)]
        if self.next[:2] == ("name", "not") and (
            following.kind in ("name", "quoted") or following.text == "("
        ):
            self.at += 1
            return Not(self.of_kind(lambda: self.nested(self.chain), formula=True))
        start, node = self.next, super().chain()
        return terms.Tends(self.checked(node, start, False), self.term()) if self.take("->") else node

    def primary(self) -> Node:
        token, node = self.next, super().primary()
        if not isinstance(node, Var | Indexed) or token.kind == "symbol":
            return node
        if token[:2] == ("name", "oo") and isinstance(node, Var):
            return INFINITY
        if node.name in self.vocabulary.events:
            return Occurs(node)
        if node.name in self.vocabulary.declared and self.take("("):
            return self.closed(Apply(node, self.terms()))
        if isinstance(node, Indexed) and node.name in self.vocabulary.functions:
            return node if node.name in self.vocabulary.declared else Apply(Var(node.name), node.indices)
        return node

    def closed(self, node: Node) -> Node:
        self.expect(")")
        return node

    def terms(self) -> Nodes:
        return tuple(self.separated(self.term, ","))

    def counted(self, head: Lexeme, args: Nodes, *counts: int) -> Nodes:
        if len(args) not in counts:
            wanted = " or ".join(map(str, counts))
            raise self.error(f"{head.text} takes {wanted} argument(s), not {len(args)}", head)
        return args

    def condition(self) -> Nodes:
        return tuple(self.separated(self.anything, ",")) if self.take("|") else ()

    def call(self, head: Lexeme) -> Node:
        name, own = head.text, self.vocabulary.functions
        if name in own:
            return Apply(Var(name), self.counted(head, self.terms(), own[name]))
        if name in _FORMS:
            return _FORMS[name](self, head)
        if name in PROPERTIES:
            args = tuple(self.separated(self.anything, ","))
            return terms.Property(name, self.counted(head, args, PROPERTIES[name] or len(args)))
        return self.measure(head, self.terms()) if name in MEASURES else super().call(head)

    def measure(self, head: Lexeme, args: Nodes) -> Node:
        return terms.Measure(head.text, self.counted(head, args, MEASURES[head.text][0]))

    def entropy(self, head: Lexeme) -> Node:
        """H(X) of a random variable, or H(p) of a distribution."""
        args, condition = self.terms(), self.condition()
        if condition or args[1:] or not args[0].free.isdisjoint(self.vocabulary.random):
            return terms.Entropy(args, condition)
        return self.measure(head, args)

    def information(self, head: Lexeme) -> Node:
        """I(X; Y) of random variables, or I(p, f) of a distribution and a channel."""
        args = self.terms()
        return (
            terms.Information(args, self.terms(), self.condition())
            if self.take(";")
            else self.measure(head, args)
        )

    def ranged(self, head: Lexeme) -> Node:
        node = self.term()
        self.expect(",")
        for limits in self.separated(self.limits, ","):
            kind: Any = head.text
            bound = (
                terms.Integral(node, *limits) if kind == "Integral" else terms.Extremum(kind, node, *limits)
            )
            node = self.shallow(bound)
        return node

    def at_a_point(self, head: Lexeme) -> Node:
        body = self.term()
        self.expect(",")
        index = self.name()
        if head.text == "Limit":
            self.expect(",")
            return terms.Limit(body, index, self.term())
        return terms.Derivative(body, index, self.term() if self.take(",") else Var(index))


def _of_terms(build: Callable[..., Node], *counts: int) -> Callable[[_SortedParser, Lexeme], Node]:
    return lambda parser, head: build(*parser.counted(head, parser.terms(), *counts))


def _conditioned(build: Callable[..., Node], count: int) -> Callable[[_SortedParser, Lexeme], Node]:
    return lambda parser, head: build(*parser.counted(head, parser.terms(), count), parser.condition())


_FORMS: dict[str, Callable[[_SortedParser, Lexeme], Node]] = {
    "dot": _of_terms(terms.Inner, 2),
    "norm": _of_terms(lambda operand, order=TWO: terms.Norm(operand, order), 1, 2),
    "transpose": _of_terms(terms.Transpose, 1),
    "trace": _of_terms(terms.Trace, 1),
    "outer": _of_terms(lambda left, right: left * terms.Transpose(right), 2),
    "grad": _of_terms(terms.Gradient, 2),
    "O": _of_terms(lambda operand: terms.Order("O", operand), 1),
    "E": _conditioned(terms.Expectation, 1),
    "Var": _conditioned(lambda operand, condition: terms.Covariance(operand, operand, condition), 1),
    "Cov": _conditioned(terms.Covariance, 2),
    "Pr": lambda parser, _: terms.Probability(parser.formula(), parser.condition()),
    "indicator": lambda parser, _: terms.Indicator(parser.formula()),
    "H": _SortedParser.entropy,
    "I": _SortedParser.information,
    **dict.fromkeys(("Integral", "sup", "inf", "Maximum", "Minimum"), _SortedParser.ranged),
    **dict.fromkeys(("Limit", "Derivative"), _SortedParser.at_a_point),
}


def _parse(text: str, vocabulary: Vocabulary | None, rule: Callable[[TextParser], _T]) -> _T:
    parser = _SortedParser(text, vocabulary or Vocabulary(), limited=True)
    return parser.whole(rule)


def parse(text: str, vocabulary: Vocabulary | None = None) -> Node:
    """A term or a formula."""
    return _parse(text, vocabulary, TextParser.anything)


def parse_term(text: str, vocabulary: Vocabulary | None = None) -> Node:
    return _parse(text, vocabulary, TextParser.term)


def parse_formula(text: str, vocabulary: Vocabulary | None = None) -> Node:
    return _parse(text, vocabulary, TextParser.formula)


def parse_formulas(text: str, vocabulary: Vocabulary | None = None) -> list[Node]:
    """A list of formulas between commas or semicolons, which may be empty."""
    return _parse(text, vocabulary, TextParser.relations) if text.strip() else []
