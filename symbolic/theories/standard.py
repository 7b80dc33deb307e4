"""The standard series and integrals that have no elementary partial sums or antiderivatives.

"the exponential series" at u = 2 says that `Sum(2^k/factorial(k), (k, 0, oo))` is `exp(2)`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from symbolic.sorts.terms import INFINITY, Integral
from symbolic.syntax.parser import parse
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import ZERO, Big, Node, Var, lift, literal

# name: (body in x, lower limit, condition, value). The upper limit is infinity, and the parameters are u, v.
SERIES = {
    "the exponential series": ("u^x/factorial(x)", 0, "0 = 0", "exp(u)"),
    "the logarithmic series": ("u^x/x", 1, "-1 <= u < 1", "-log(1 - u)"),
    "the exponential series, differentiated": ("x*u^x/factorial(x)", 0, "0 = 0", "u*exp(u)"),
    "the exponential series, differentiated twice": ("x^2*u^x/factorial(x)", 0, "0 = 0", "u*(u + 1)*exp(u)"),
    "the series of cosh": ("u^(2*x)/factorial(2*x)", 0, "0 = 0", "cosh(u)"),
    "the series of sinh": ("u^(2*x + 1)/factorial(2*x + 1)", 0, "0 = 0", "sinh(u)"),
    "the series of cos": ("(-1)^x*u^(2*x)/factorial(2*x)", 0, "0 = 0", "cos(u)"),
    "the series of sin": ("(-1)^x*u^(2*x + 1)/factorial(2*x + 1)", 0, "0 = 0", "sin(u)"),
    "Euler's sum of inverse squares": ("1/x^2", 1, "0 = 0", "pi^2/6"),
    "Euler's sum of inverse fourth powers": ("1/x^4", 1, "0 = 0", "pi^4/90"),
}
INTEGRALS = {"Euler's integral": ("x^(u - 1)*exp(-v*x)", 0, "u > 0 and v > 0", "gamma(u)/v^u")}
BRANCHES = {
    "abs": {"first": ("u >= 0", "u"), "second": ("u <= 0", "-u")},
    "step": {"first": ("u > 0", "1"), "second": ("u <= 0", "0")},
    "min": {"first": ("u <= v", "u"), "second": ("u >= v", "v")},
    "max": {"first": ("u >= v", "u"), "second": ("u <= v", "v")},
}
"""For each function that is given by cases: each condition, with the value under it."""
_template = cache(parse)


def standard(name: str, term: Big | Integral, values: Sequence[Node]) -> tuple[Node, Node, Node] | None:
    """The body, the condition and the value, if the entry fits the limits. A series may start later."""
    entry = (SERIES if isinstance(term, Big) else INTEGRALS).get(name)
    if entry is None or term.high is not INFINITY or len(values) != 2:
        return None
    parameters = {"x": Var(term.index), "u": values[0], "v": values[1]}
    body, needs, value = (substitute(_template(entry[k]), parameters) for k in (0, 2, 3))
    start = literal(term.low)
    if start is None or start < entry[1] or (isinstance(term, Integral) and term.low is not ZERO):
        return None
    head = Big("Sum", body, term.index, lift(entry[1]), lift(start - 1))
    return body, needs, value - head if start > entry[1] else value
