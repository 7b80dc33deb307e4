"""LaTeX of a tree, in the author's order. It needs the packages amsmath and amssymb."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from symbolic.latex.escaping import escape
from symbolic.latex.names import RAISED
from symbolic.latex.sorted_writer import OPEN_ENDED, SortedWriter
from symbolic.latex.strings import is_one_symbol
from symbolic.latex.symbols import ACCENTS, FONTS, GREEK, commands
from symbolic.sorts.terms import Apply, Infinity, Inner, Integral, Norm, Occurs
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.tree import (
    ONE,
    SIZE_PREFIX,
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    Extension,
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
    conjuncts,
    literal,
)

_RELATIONS = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_NAME = re.compile(r"([A-Za-z][A-Za-z0-9]*)(?:_([A-Za-z0-9]+))?('*)")
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|left|sqrt)")
_NEVER_CALLED = re.compile(r"(?:[a-eij-np-zA-NP-Z]|\\(?!Gamma|math|text)[A-Za-z]+(?![A-Za-z{])|\|).*")
_HARMLESS = (
    GREEK
    | ACCENTS
    | (FONTS - {r"\mathscr"})
    | commands("mathrm mathit operatorname max min sup inf log star dagger top nabla cdot mid le ge in sim")
    | commands("| { } langle rangle frac sqrt Pr infty")
)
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


@lru_cache(maxsize=1 << 10)
def _is_latex(name: str) -> bool:
    """Whether a name is the reader's own for a decorated letter or an opaque term, and safe to typeset."""
    if _NAME.fullmatch(name) or not re.fullmatch(r"[-\w+*/=<>()\[\]{}|,;.' ^\\]+", name, re.ASCII):
        return False
    tame = set(re.findall(r"\\(?:[A-Za-z]+|.|$)", name)) <= _HARMLESS and not re.search(r"[_^](?!\{)", name)
    return tame and is_one_symbol(name)


def _word(word: str, font: str) -> str:
    if "\\" + word in GREEK:
        return "\\" + word
    return word if len(word) == 1 or word.isdigit() else rf"\{font}{{{word}}}"


@dataclass(frozen=True)
class _Writer:
    notation: Mapping[str, str]
    exact: bool
    indices: frozenset[str]

    def name(self, name: str) -> str:
        if name in self.notation:
            return self.notation[name]
        parts = _NAME.fullmatch(name)
        if _is_latex(name):
            return name
        if parts is None or name in ("e", "pi"):
            return rf"\texttt{{{escape(name)}}}"
        stem, subscript, primes = parts.groups()
        latex = self.notation["eps"] if stem == "eps" and "eps" in self.notation else _word(stem, "mathit")
        if subscript:
            # Upright, so that the label is not taken for the index of a sum.
            label = rf"\mathrm{{{subscript}}}" if subscript in self.indices else _word(subscript, "mathrm")
            latex += f"_{{{label}}}"
        return latex + primes

    def binding(self, node: Node) -> int:
        match node:
            case Var(name) if name in self.notation:
                return _binding_of_notation(self.notation[name])
            case Var(name) if name.startswith((r"\max", r"\min", r"\sup", r"\inf")) and _is_latex(name):
                return _SUM
            case Add() | Neg() | Mul((Neg(), *_)):
                return _SUM
            case Big():
                return _OPEN
            case _ if isinstance(node, (*OPEN_ENDED, Integral)):
                return _SUM
            case Mul(factors):
                return _OPEN if self.binding(factors[-1]) == _OPEN else _PRODUCT
            case Num(digits) if "e" in digits.lower():
                return _PRODUCT
            case Call("xlogx" | "xlogy") if not self.exact:
                return _PRODUCT
            case Call("abs" | "floor" | "ceiling" | "binomial"):
                return _ATOM
            case Div() | Pow() | Call() | Apply():
                return _FACTOR
            case Extension() if not isinstance(node, Norm | Inner | Infinity):
                return _FACTOR
        return _ATOM

    def at(self, node: Node, binding: int) -> str:
        return self.write(node) if self.binding(node) >= binding else _bracket(self.write(node))

    def listed(self, nodes: Sequence[Node]) -> str:
        return ", ".join([self.write(node) for node in nodes])

    def terms(self, terms: Sequence[Node]) -> str:
        pieces: list[str] = []
        # A bare sum sign would seem to reach over the next term, unless that has a bare one too.
        may_be_open, later = True, frozenset[str]()
        for k, term in reversed(list(enumerate(terms))):
            sign, term = ("-", term.operand) if isinstance(term, Neg) else ("+", term)
            last = term
            while isinstance(last, Mul) and self.binding(last.factors[-1]) in (_OPEN, _PRODUCT):
                last = last.factors[-1]
            is_open = isinstance(last, Big)
            may_be_open &= is_open and all(p.index not in later for p in last.walk() if isinstance(p, Big))
            leads = k == 0 and sign == "+" and isinstance(term, Mul) and (may_be_open or not is_open)
            written = self.write(term) if leads else self.at(term, _OPEN if may_be_open else _PRODUCT)
            may_be_open &= leads or self.binding(term) == _OPEN
            pieces.append(f" {sign} {written}" if k else sign.strip("+") + written)
            later |= term.free
        return "".join(reversed(pieces))

    def factors(self, factors: Sequence[Node]) -> str:
        latex = last = ""
        for k, factor in enumerate(factors):
            if k == 0 and isinstance(factor, Neg) and self.binding(factor.operand) >= _PRODUCT:
                piece = self.write(factor)
            else:
                piece = self.at(factor, _OPEN if k + 1 == len(factors) else _PRODUCT)
            opens = piece.startswith(("(", r"\left("))
            needs_dot = (
                re.match(r"[\d.]", piece)
                or (last[-1:].isdigit() and re.match(r"\\frac\{[\d.]+\}\{[\d.]+\}", piece))
                or (opens and self.may_be_called(factors[k - 1]))
            )
            latex += (r" \cdot " if needs_dot else " ") + piece if k else piece
            last = piece
        return latex

    def may_be_called(self, node: Node) -> bool:
        """Whether a bracket after `node` could be taken for an argument."""
        match node:
            case Mul() | Neg():
                return self.may_be_called(node.children[-1])
            case Pow(Var() | Indexed() as base, _):
                return self.may_be_called(base)
            case Var(name) | Indexed(name, _):
                return name not in self.notation and not _NEVER_CALLED.fullmatch(self.name(name))
            case Apply():
                return True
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

    def quantified(self, node: ForAll) -> str:
        span = self.name(node.index)
        if node.high is None:
            span += rf" \ge {self.write(node.low)}"
        elif not self.over_a_set(node):
            span += rf" \in \{{{self.write(node.low)}, \dots, {self.write(node.high)}\}}"
        return rf"\forall {span} \colon {self.write(node.body)}"

    def joined(self, parts: Sequence[Node], word: str) -> str:
        latex = ""
        parts = [p for part in parts for p in conjuncts(part)] if word == "and" else parts
        for before, part in zip((None, *parts), parts, strict=False):
            chained = isinstance(before, Rel) and isinstance(part, Rel) and before.right is part.left
            if chained and word == "and" and isinstance(part, Rel):
                latex += f" {_RELATIONS[part.op]} {self.write(part.right)}"
            else:
                piece = self.write(part) if isinstance(part, Rel | Occurs) else _bracket(self.write(part))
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
                if name.rstrip("()").endswith(RAISED):
                    stem, _, marks = name.rpartition(RAISED)
                    below = self.write(Indexed(stem, indices[:-1]) if indices[1:] else Var(stem))
                    return f"{below}^{{{marks[:1]}{self.write(indices[-1])}{marks[1:]}}}"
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
                above, below = self.write(top), self.write(bottom)
                if above.startswith("d"):  # not a derivative
                    below = re.sub(r"^d (?=[A-Za-z]|\\(?!cdot|left))", r"d \\cdot ", below)
                return rf"\frac{{{above}}}{{{below}}}"
            case Pow(base, exponent):
                head = self.at(base, _ATOM)
                crowded = not head.endswith(")") and re.search(r"['^]", head)
                like_a_label = isinstance(exponent, Var) and exponent.name.startswith(
                    (r"\mathcal", r"\mathrm")
                )
                if isinstance(base, Var | Indexed) and (crowded or like_a_label):
                    head = _bracket(head)
                if isinstance(exponent, Div) and literal(exponent) is not None and exponent.size == 3:
                    top, bottom = exponent.children
                    if self.binding(top) == self.binding(bottom) == _ATOM:
                        return f"{head}^{{{self.write(top)}/{self.write(bottom)}}}"
                return f"{head}^{{{self.write(exponent)}}}"
            case Call(name, args):
                return self.call(name, args)
            case Apply(function, args):
                return self.write(function) + _bracket(self.listed(args))
            case Big(kind, body, index, low, high):
                limits = f"_{{{self.name(index)}}}"
                if not self.over_a_set(node):
                    limits = f"_{{{self.name(index)}={self.write(low)}}}^{{{self.write(high)}}}"
                # Under a product sign, only brackets show that a later factor is repeated too.
                held = _FACTOR if kind == "Product" and not isinstance(body, Big) else _OPEN
                return (r"\sum" if kind == "Sum" else r"\prod") + f"{limits} {self.at(body, held)}"
            case Rel(op, left, right):
                return f"{self.write(left)} {_RELATIONS[op]} {self.write(right)}"
            case And(parts):
                return self.joined(parts, "and")
            case Or(parts):
                return self.joined(parts, "or")
            case ForAll():
                return self.quantified(node)
        factor, atom = (partial(self.at, binding=binding) for binding in (_PRODUCT, _ATOM))
        return SortedWriter(self.write, factor, atom).latex(node)


def to_latex(node: Node, notation: Mapping[str, str] | None = None, *, exact: bool = False) -> str:
    """LaTeX for math mode. `notation` maps names to LaTeX; for a family, #1 and #2 are its indices.

    For ease of reading `eps` is an epsilon, `xlogy(u, v)` is u log v, and a sum over an index set
    shows no limits. With `exact` these are spelt out, so that the reader gives the same value back.
    """
    names = {part.name for part in node.walk() if isinstance(part, Var | Indexed)}
    clash = any(name.startswith("epsilon") for name in names)
    usual = {} if exact or clash else {"eps": r"\epsilon"}
    indices = frozenset(part.index for part in node.walk() if isinstance(part, Big | ForAll))
    return _Writer({**usual, **(notation or {})}, exact, indices).write(node)
