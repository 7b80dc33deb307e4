"""LaTeX in and out."""

from symbolic.syntax.latex.escaping import escape
from symbolic.syntax.latex.writer import to_latex

__all__ = ["escape", "to_latex"]
