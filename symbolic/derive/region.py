"""The set of points that satisfy some givens, as SymPy and floats see it.

With `0 < delta < 1` the symbol `delta` is positive, `log(1/delta)` becomes one positive symbol that
SymPy cannot rewrite, and `sign(1 - delta)` is 1. Signs come from samples, so they are guesses.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from copy import copy
from typing import Any

import numpy as np
import sympy

from symbolic.derive.questions import EmptyDomain, Question
from symbolic.numeric.samples import Samples
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import from_sympy
from symbolic.syntax.substitution import substitute
from symbolic.syntax.to_sympy import to_sympy
from symbolic.syntax.tree import ONE, TRUE, Add, Call, Div, Node, Var, call

Expr = Any
"""A SymPy expression."""


class Region:
    def __init__(self, question: Question, moving: Collection[str]) -> None:
        """Terms in the `moving` names are left open to SymPy."""
        self.question, self.moving = question, frozenset(moving)
        self.assumed: tuple[Node, ...] = ()
        self.points: Samples = admissible(question.statement(TRUE))
        if not self.points.count:
            raise EmptyDomain("no point was found that satisfies the givens")
        self._named: dict[str, Node] = {}
        self._symbols = {name: self._symbol(name, column) for name, column in self.points.columns.items()}

    @staticmethod
    def _symbol(name: str, values: Any) -> Expr:
        if (values > 0).all():
            return sympy.Symbol(name, positive=True)
        return sympy.Symbol(name, nonnegative=True) if (values >= 0).all() else sympy.Symbol(name, real=True)

    def assuming(self, formulas: Iterable[Node]) -> Region:
        """The part where the formulas hold too. It may have no points."""
        part = copy(self)
        part.assumed = (*self.assumed, *formulas)
        part.points = admissible(self.question.statement(TRUE, *part.assumed))
        return part

    def opened(self, name: str) -> Region:
        """The same points, with terms in this name left open too."""
        same = copy(self)
        same.moving = self.moving | {name}
        return same

    def allows(self, formulas: Collection[Node]) -> bool:
        """Whether the formulas hold together somewhere."""
        return bool(self.points.admits_all(formulas).any() or self.assuming(formulas).points.count)

    def symbol(self, name: str) -> Expr:
        return self._symbols[name]

    def expr(self, node: Node) -> Expr:
        plain = to_sympy(self._abstracted(node))
        known = {s: self._symbols[s.name] for s in plain.atoms(sympy.Symbol) if s.name in self._symbols}
        return plain.xreplace(known).doit()

    def node(self, expr: Expr) -> Node:
        """Raises ReadError if `expr` is not a real term of the language."""
        return substitute(from_sympy(expr), self._named)

    def named(self, node: Node) -> Expr:
        """A symbol that stands for the term, with its sign."""
        name = next((name for name, known in self._named.items() if known is node), f"#{len(self._named)}")
        if name not in self._named:
            values = self.points.values(node)
            self._named[name] = node
            # The symbols are shared with the whole region, so a sign seen only in a part is not assumed.
            self._symbols[name] = self._symbol(
                name, values[~np.isnan(values)] if not self.assumed else -np.ones(1)
            )
        return self._symbols[name]

    def _abstracted(self, node: Node) -> Node:
        has_log = any(isinstance(part, Call) and part.name == "log" and part.free for part in node.walk())
        if not has_log or not self.moving.isdisjoint(node.free) or not isinstance(node, Add | Call):
            return node.map(self._abstracted) if has_log else node
        if isinstance(node, Call) and node.name != "log":
            return node.map(self._abstracted)
        if isinstance(node, Call) and self.points.sign(node) == -1:
            (inner,) = node.args
            inverse = Div(inner.denominator, inner.numerator) if isinstance(inner, Div) else ONE / inner
            return -Var(self.named(call("log", inverse)).name)
        return Var(self.named(node).name)

    def sign(self, expr: Expr) -> int | None:
        """1 or -1 if the other sign is never seen, 0 if neither is, and None if both or no value is."""
        try:
            node = self.node(expr)
        except ReadError:
            return None
        return None if np.isnan(self.points.signs(node)).all() else self.points.sign(node)

    def is_real(self, expr: Expr) -> bool:
        """Whether it is a term of the language that has a value somewhere."""
        try:
            return not np.isnan(self.points.values(self.node(expr))).all()
        except ReadError:
            return False
