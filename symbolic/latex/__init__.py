"""LaTeX in and out."""

from symbolic.latex.escaping import escape
from symbolic.latex.strings import looks_like_latex, parse_latex, parse_latex_formulas
from symbolic.latex.writer import to_latex

__all__ = ["escape", "looks_like_latex", "parse_latex", "parse_latex_formulas", "to_latex"]
