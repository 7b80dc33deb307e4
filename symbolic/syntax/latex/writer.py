"""LaTeX of a tree, in the author's order. It needs the package amsmath and nothing else."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.latex.escaping import escape
from symbolic.syntax.latex.symbols import GREEK
from symbolic.syntax.tree import (
    ONE,
    SIZE_PREFIX,
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    ForAll,
    Indexed,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
    call,
    literal,
)

_RELATIONS = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_NAME = re.compile(r"([A-Za-z][A-Za-z0-9]*)(?:_([A-Za-z0-9]+))?('*)")
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|left|sqrt)")
_CALLED = re.compile(r"(?:\b[fgh]|\\Gamma|\\math(?:it|rm)\{\w+\}|\\texttt\{.*\})(?:_\{.*\})?'*(?:\^\{.*\})?$")
_SELF_DELIMITED = ("sqrt", "abs", "floor", "ceiling", "binomial", "factorial")
# How tightly a piece of LaTeX holds together.
_SUM, _OPEN, _PRODUCT, _FACTOR, _ATOM = range(5)


def _bracket(latex: str) -> str:
    return rf"\left({latex}\right)" if _TALL.search(latex) else f"({latex})"


def _binding_of_notation(latex: str) -> int:
    outside, removed = re.sub(r"\\(?:left|right|[,;! ])|\\math[a-z]+|\\(?:hat|bar|tilde)", "", latex), 1
    while removed:
        outside, removed = re.subn(r"\{[^{}]*\}|\([^(){}]*\)|\|[^|{}]*\|", "x", outside)
    outside = re.sub(r"\s|'|_(?:\\[A-Za-z]+|.)", "", re.sub(r"\\[A-Za-z]+", "x", outside))
    if re.search(r"[-+/]", outside) or re.search(r"\\(?:sum|prod|log|ln)(?![a-z])", latex):
        return _SUM
    return _ATOM if len(outside) == 1 and "'" not in latex else _PRODUCT if outside[1:2] != "^" else _FACTOR


def _word(word: str, font: str) -> str:
    if "\\" + word in GREEK:
        return "\\" + word
    return word if len(word) == 1 or word.isdigit() else rf"\{font}{{{word}}}"


@dataclass(frozen=True)
class _Writer:
    notation: Mapping[str, str]
    exact: bool
    bound: frozenset[str] = frozenset()

    def name(self, name: str) -> str:
        if name in self.notation:
            return self.notation[name]
        parts = _NAME.fullmatch(name)
        if parts is None or name in ("e", "pi"):
            return rf"\texttt{{{escape(name)}}}"
        stem, subscript, primes = parts.groups()
        latex = self.notation["eps"] if stem == "eps" and "eps" in self.notation else _word(stem, "mathit")
        if subscript:
            # Upright, so that the label is not taken for the index of a sum.
            label = rf"\mathrm{{{subscript}}}" if subscript in self.bound else _word(subscript, "mathrm")
            latex += f"_{{{label}}}"
        return latex + primes

    def binding(self, node: Node) -> int:
        match node:
            case Var(name) if name in self.notation:
                return _binding_of_notation(self.notation[name])
            case Add() | Neg():
                return _SUM
            case Big():
                return _OPEN
            case Mul(factors):
                return _OPEN if self.binding(factors[-1]) == _OPEN else _PRODUCT
            case Num(digits) if "e" in digits.lower():
                return _PRODUCT
            case Call("xlogx" | "xlogy") if not self.exact:
                return _PRODUCT
            case Call("abs" | "floor" | "ceiling" | "binomial"):
                return _ATOM
            case Div() | Pow() | Call():
                return _FACTOR
        return _ATOM

    def at(self, node: Node, binding: int) -> str:
        return self.write(node) if self.binding(node) >= binding else _bracket(self.write(node))

    def listed(self, nodes: Sequence[Node]) -> str:
        return ", ".join([self.write(node) for node in nodes])

    def terms(self, terms: Sequence[Node]) -> str:
        unsigned = [term.operand if isinstance(term, Neg) else term for term in terms]
        pieces = []
        for k, term in enumerate(unsigned):
            # A bare sum sign would seem to reach over the next term, unless that has its own.
            closes = k + 1 == len(terms) or self.binding(unsigned[k + 1]) == _OPEN
            shadowed = isinstance(term, Big | Mul) and any(
                isinstance(part, Big) and part.index in later.free
                for part in (term.walk() if self.binding(term) == _OPEN else ())
                for later in terms[k + 1 :]
            )
            sign = "+" if term is terms[k] else "-"
            written = self.at(term, _OPEN if closes and not shadowed else _PRODUCT)
            pieces.append(f" {sign} {written}" if k else sign.strip("+") + written)
        return "".join(pieces)

    def factors(self, factors: Sequence[Node]) -> str:
        latex = last = ""
        for k, factor in enumerate(factors):
            if k == 0 and isinstance(factor, Neg) and self.binding(factor.operand) >= _PRODUCT:
                piece = self.write(factor)
            else:
                piece = self.at(factor, _OPEN if k + 1 == len(factors) else _PRODUCT)
            opens = piece.startswith(("(", r"\left("))
            called = _CALLED.search(last)
            needs_dot = (
                re.match(r"[\d.]", piece)
                or (last[-1:].isdigit() and re.match(r"\\frac\{[\d.]+\}\{[\d.]+\}", piece))
                or (opens and (called or self.ends_in_call(factors[k - 1])))
            )
            latex += (r" \cdot " if needs_dot else " ") + piece if k else piece
            last = piece
        return latex

    def ends_in_call(self, node: Node) -> bool:
        if isinstance(node, Mul | Neg):
            return self.ends_in_call(node.children[-1])
        return isinstance(node, Call) and node.name not in _SELF_DELIMITED

    def call(self, name: str, args: tuple[Node, ...]) -> str:
        if name in ("xlogx", "xlogy") and not self.exact:
            return self.factors((args[0], call("log", args[-1])))
        if name == "factorial":
            return self.at(args[0], _ATOM) + "!"
        if name not in FUNCTIONS or name in self.notation:
            return self.name(name) + _bracket(self.listed(args))
        template = FUNCTIONS[name].latex
        if "#" in template:
            return re.sub(r"#(\d)", lambda slot: self.write(args[int(slot[1]) - 1]), template)
        return template + _bracket(self.listed(args))

    def over_a_set(self, binder: Big | ForAll) -> bool:
        sized = isinstance(binder.high, Var) and binder.high.name.startswith(SIZE_PREFIX)
        return sized and binder.low is ONE and not self.exact

    def inside(self, binder: Big | ForAll) -> _Writer:
        return replace(self, bound=self.bound | {binder.index})

    def quantified(self, node: ForAll) -> str:
        span = self.name(node.index)
        if node.high is None:
            span += rf" \ge {self.write(node.low)}"
        elif not self.over_a_set(node):
            span += rf" \in \{{{self.write(node.low)}, \dots, {self.write(node.high)}\}}"
        return rf"\forall {span} \colon {self.inside(node).write(node.body)}"

    def joined(self, parts: Sequence[Node], word: str) -> str:
        latex = ""
        for before, part in zip((None, *parts), parts, strict=False):
            chained = isinstance(before, Rel) and isinstance(part, Rel) and before.right is part.left
            if chained and word == "and" and isinstance(part, Rel):
                latex += f" {_RELATIONS[part.op]} {self.write(part.right)}"
            else:
                piece = self.write(part) if isinstance(part, Rel) else _bracket(self.write(part))
                latex += rf" \;\text{{{word}}}\; {piece}" if latex else piece
        return latex

    def write(self, node: Node) -> str:
        match node:
            case Num(digits):
                mantissa, _, scale = digits.lower().partition("e")
                mantissa = mantissa.rstrip(".")
                return rf"{mantissa} \cdot 10^{{{int(scale)}}}" if scale else mantissa
            case Const(constant):
                return "e" if constant == "e" else r"\pi"
            case Var(name):
                return self.name(name)
            case Indexed(name, indices):
                head = self.name(name)
                if "#" in head and name in self.notation:
                    return re.sub(r"#(\d)", lambda slot: self.write(indices[int(slot[1]) - 1]), head)
                return (f"{{{head}}}" if "_" in head else head) + f"_{{{self.listed(indices)}}}"
            case Add(terms):
                return self.terms(terms)
            case Neg():
                return self.terms((node,))
            case Mul(factors):
                return self.factors(factors)
            case Div(top, bottom):
                return rf"\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"
            case Pow(base, exponent):
                head = self.at(base, _ATOM)
                if isinstance(base, Var | Indexed) and not head.endswith(")") and re.search(r"['^]", head):
                    head = _bracket(head)
                if isinstance(exponent, Div) and literal(exponent) is not None and exponent.size == 3:
                    top, bottom = exponent.children
                    if self.binding(top) == self.binding(bottom) == _ATOM:
                        return f"{head}^{{{self.write(top)}/{self.write(bottom)}}}"
                return f"{head}^{{{self.write(exponent)}}}"
            case Call(name, args):
                return self.call(name, args)
            case Big(kind, body, index, low, high):
                limits = f"_{{{self.name(index)}}}"
                if not self.over_a_set(node):
                    limits = f"_{{{self.name(index)}={self.write(low)}}}^{{{self.write(high)}}}"
                inner = self.inside(node)
                # Under a product sign, only brackets show that a later factor is repeated too.
                held = _FACTOR if kind == "Product" and not isinstance(body, Big) else _OPEN
                return (r"\sum" if kind == "Sum" else r"\prod") + f"{limits} {inner.at(body, held)}"
            case Rel(op, left, right):
                return f"{self.write(left)} {_RELATIONS[op]} {self.write(right)}"
            case And(parts):
                return self.joined(parts, "and")
            case Or(parts):
                return self.joined(parts, "or")
            case ForAll():
                return self.quantified(node)
        raise TypeError(f"not a tree: {node!r}")


def to_latex(node: Node, notation: Mapping[str, str] | None = None, *, exact: bool = False) -> str:
    """LaTeX for math mode. `notation` maps names to LaTeX; for a family, #1 and #2 are its indices.

    For ease of reading `eps` is an epsilon, `xlogy(u, v)` is u log v, and a sum over an index set
    shows no limits. With `exact` these are spelt out, so that the reader gives the same value back.
    """
    names = {part.name for part in node.walk() if isinstance(part, Var | Indexed)}
    clash = any(name.startswith("epsilon") for name in names)
    usual = {} if exact or clash else {"eps": r"\epsilon"}
    return _Writer({**usual, **(notation or {})}, exact).write(node)
