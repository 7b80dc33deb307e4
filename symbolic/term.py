"""Terms and formulas as users hold them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbolic.sorts.parser import parse
from symbolic.sorts.sympy_forms import sorted_to_sympy
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node


@dataclass(frozen=True, repr=False)
class Term:
    """A term or a formula, exactly as it was written."""

    node: Node

    @cached_property
    def expr(self) -> Any:
        """In SymPy, with symbols named as typed. SymPy may cancel and reorder."""
        return sorted_to_sympy(self.node)

    def latex(self, notation: Mapping[str, str] | None = None) -> str:
        """LaTeX in the order written; `notation` gives the LaTeX of names."""
        from symbolic.latex import to_latex

        return to_latex(self.node, notation or {}, exact=True)

    def __str__(self) -> str:
        return text(self.node)

    def __repr__(self) -> str:
        return f"read({str(self)!r})"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"

    def _sympy_(self) -> Any:
        return self.expr


def _checked(source: object) -> str:
    if not isinstance(source, str):
        raise ReadError(f"expected the formula as text, not {type(source).__name__}")
    return source


def read(source: str) -> Term:
    """Read plain text such as "K*log(1 + e*eps*N)" or "0 < x <= 1". Nothing is run or simplified."""
    return Term(parse(_checked(source)))


def read_latex(source: str) -> Term:
    """Read a LaTeX formula. One that is ambiguous is refused, with the reason."""
    from symbolic.latex import parse_latex

    return Term(parse_latex(_checked(source)))
