"""Limits at infinity, by expansions: `(1 + x/u)^u` tends to `exp(x)`.

A term has a germ only if it has a value at all large integers u. The germ then describes it at all large
real u at which it has one. Each sign that is needed of a term without u is asked of the caller.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache, reduce
from math import factorial, prod

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.kernel.balls import BallEvaluator, Piece, TooWide
from proofs_checks.kernel.calculus import derivative, smoothness
from proofs_checks.kernel.context import is_integer
from proofs_checks.kernel.germs import LOGS, UNIT, Germ, Monomial, monomial, quotient, raised
from proofs_checks.kernel.steps import Rejected
from symbolic.precision import working_precision
from symbolic.syntax.domain import conditions, fill
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Add, Call, Div, E, Mul, Neg, Node, Pow, Var, call, lift, literal, rel

_MEANS = {
    "sqrt": "u^(1/2)",
    "tan": "sin(u)/cos(u)",
    "sinh": "(exp(u) - exp(-u))/2",
    "cosh": "(exp(u) + exp(-u))/2",
    "tanh": "(exp(2*u) - 1)/(exp(2*u) + 1)",
    "asinh": "log(u + sqrt(u^2 + 1))",
    "erfc": "1 - erf(u)",
    "gamma": "exp(loggamma(u))",
    "factorial": "gamma(u + 1)",
    "binomial": "factorial(u)/(factorial(v)*factorial(u - v))",
    "xlogx": "u*log(u)",
    "min": "(u + v - abs(u - v))/2",
    "max": "(u + v + abs(u - v))/2",
}
"""Identities, wherever the right side has a value."""
_AT_INFINITY = {
    "erf": ("1 - exp(-u^2)/(u*sqrt(pi))", "exp(-u^2)/u^3"),
    "atan": ("pi/2 - atan(1/u)", "0"),
    "loggamma": ("(u - 1/2)*log(u) - u + log(2*pi)/2 + 1/(12*u)", "1/u^3"),
    "digamma": ("log(u) - 1/(2*u)", "1/u^2"),
}
"""An estimate as the argument tends to infinity, and the order of its error. The first two are odd."""
_ANYWHERE = {"sin": "0", "cos": "0", "step": "0", "floor": "u", "ceiling": "u"}
"""Estimates that are out by at most 1."""
_ORDERS = (2, 3, 6)


class Unbounded(Rejected):
    """The term tends to plus or minus infinity."""


class Valueless(Rejected):
    """The term has no value at any large u."""


def plain(node: Node) -> Form:
    """The normal form, in which log(1), exp(0) and the like are numbers."""
    if isinstance(node, Add | Mul | Neg | Div | Pow | Call):
        node = node.map(lambda child: plain(child).node)
    match node:
        case Call("exp", (Call("log", (inner,)),)) | Call("log", (Call("exp", (inner,)),)):
            return normal(inner)
    if isinstance(node, Call | Pow) and not node.free:
        try:
            if (value := BallEvaluator({})(node)).is_integer() and abs(value) < 2**40:
                return Form(Fraction(int(value.unique_fmpz())))
        except TooWide:
            pass
    return normal(node)


class Expansion:
    def __init__(self, variable: str, knows: Callable[[Node], bool], integers: Collection[str], order: int):
        self.variable, self.asks, self.integers, self.order = variable, knows, {*integers, variable}, order
        self.germ = cache(self._germ)

    def knows(self, formula: Node) -> bool:
        with working_precision(128):
            return (not formula.free and Piece(()).holds(formula, 0)) or self.asks(formula)

    def sign(self, form: Form) -> int | None:
        if not form.factors:
            return (form.coefficient > 0) - (form.coefficient < 0)
        signs = {1: rel(form.node, ">", 0), -1: rel(form.node, "<", 0), 0: rel(form.node, "=", 0)}
        return next((sign for sign, formula in signs.items() if self.knows(formula)), None)

    def trend(self, size: Monomial) -> int | None:
        """1 if it tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        if not size:
            return 0
        sign = self.sign(size[0][1])
        return self.trend(size[1:]) if sign == 0 else sign

    def parts(self, germ: Germ) -> tuple[Germ, Form, Germ]:
        """What is not known to converge, the constant, and what vanishes."""
        large, constant, small = (
            tuple(term for term in germ.terms if self.trend(term[0]) in trends)
            for trends in ((1, None), (0,), (-1,))
        )
        vanishing = tuple(error for error in germ.errors if self.trend(error) == -1)
        others = tuple(error for error in germ.errors if error not in vanishing)
        return Germ(large, others), total(c for _, c in constant), Germ(small, vanishing)

    def leading(self, germ: Germ) -> tuple[int, Form, Monomial, Germ] | None:
        """The sign of c, and c, m and s such that the germ is c*m*(1 + s), where s vanishes."""
        for size, c in germ.terms:
            others = [other for other in germ.sizes if other != size]
            if all(self.trend(quotient(other, size)) == -1 for other in others):
                rest = Germ(tuple(term for term in germ.terms if term[0] != size), germ.errors)
                if (sign := self.sign(c)) == 0:
                    return self.leading(rest)
                return (sign, c, size, rest * Germ(((raised(size, -UNIT), c**-1),))) if sign else None
        return None

    def eventual_sign(self, node: Node) -> int | None:
        germ = self.germ(node)
        return lead[0] if (lead := self.leading(germ)) else None if germ.sizes else 0

    def _germ(self, node: Node) -> Germ:
        if self.variable not in node.free:
            if not all(map(self.knows, conditions(node))):
                raise Rejected(f"{text(node)} may have no value")
            return Germ.constant(plain(node))
        match node:
            case Var():
                return Germ(((((LOGS[0], UNIT),), UNIT),))
            case Neg(operand):
                return self.germ(operand) * Germ.constant(-UNIT)
            case Add() | Mul():
                return reduce(
                    Germ.__add__ if isinstance(node, Add) else Germ.__mul__, map(self.germ, node.children)
                )
            case Div(top, bottom):
                return self.germ(top) * self.germ(bottom**-1)
            case Pow(base, exponent):
                return self.exp(self.germ(exponent)) if base is E else self.power(base, exponent)
            case Call("exp", (argument,)):
                return self.exp(self.germ(argument))
            case Call("log", (argument,)):
                return self.log(argument)
            case Call():
                return self.function(node)
        raise Rejected(f"{text(node)} has no known expansion")

    def exp(self, germ: Germ) -> Germ:
        large, constant, small = self.parts(germ)
        scales = []
        for size, c in large.terms:
            powers = dict(size)
            if any(scale not in LOGS or power.factors for scale, power in size):
                raise Rejected("an exponent grows too fast")
            scales.append(((*(powers[log].coefficient if log in powers else 0 for log in LOGS), 0), c))
        if large.errors:
            raise Rejected("an exponent is not known closely enough")
        factor = Germ(((monomial(scales), plain(call("exp", constant.node))),))
        return factor * small.series([Form(Fraction(1, factorial(k))) for k in range(self.order)])

    def log(self, argument: Node) -> Germ:
        sign, c, size, small = self.leading(self.germ(argument)) or (0, UNIT, (), Germ())
        if sign <= 0 or any(scale[-1] for scale, _ in size):
            raise (Valueless if sign < 0 else Rejected)(f"{text(argument)} is not known to be positive")
        large = Germ.of(
            (monomial(zip(LOGS, (Form(Fraction(p)) for p in scale), strict=False)), d) for scale, d in size
        )
        rest = [Form(Fraction((-1) ** (k + 1), k)) for k in range(1, self.order)]
        return large + small.series([plain(call("log", c.node)), *rest])

    def power(self, base: Node, exponent: Node) -> Germ:
        germ, number = self.germ(base), literal(exponent)
        is_whole = number is not None and number.denominator == 1
        if is_whole and number in range(9):
            return prod([germ] * int(number or 0), start=Germ.constant(UNIT))
        sign, c, size, small = self.leading(germ) or (0, UNIT, (), Germ())
        if self.variable not in exponent.free and (sign > 0 or (sign and is_whole)):
            self.germ(exponent)
            binomials = [
                prod((exponent - j for j in range(k)), start=lift(Fraction(1, factorial(k))))
                for k in range(self.order)
            ]
            factor = Germ(((raised(size, normal(exponent)), UNIT if c == UNIT else plain(c.node**exponent)),))
            return factor * small.series([*map(normal, binomials)])
        if sign > 0:
            return self.exp(self.germ(exponent) * self.log(base))
        has_value = self.variable not in base.free and (
            is_integer(exponent, self.integers) or self.knows(rel(base, ">=", 0))
        )
        if has_value and self.eventual_sign(exponent) == 1:  # abs(b) <= (1 + b^2)/2
            return Germ.of((), self.germ(((1 + base**2) / 2) ** exponent).sizes)
        is_fraction = number is not None or self.eventual_sign(exponent**2 * (1 - exponent**2)) == 1
        raise (Valueless if sign < 0 and is_fraction else Rejected)(
            f"{text(base)} is not known to be positive"
        )

    def function(self, node: Call) -> Germ:
        name, (argument, *others) = node.name, node.args
        if name in ("min", "max") and (sign := self.eventual_sign(argument - others[0])) is not None:
            return self.germ(argument if (sign > 0) == (name == "max") else others[0])
        if name in ("abs", "step") and (sign := self.eventual_sign(argument)) is not None:
            return self.germ(sign * argument if name == "abs" else lift(max(sign, 0)))
        if name in _MEANS and name not in ("gamma", "factorial"):
            return self.germ(fill(_MEANS[name], *node.args))
        large, constant, small = self.parts(self.germ(argument))
        if name == "abs":
            return Germ.constant(plain(call("abs", constant.node))) + Germ.of((), large.sizes + small.sizes)
        if not large.sizes and FUNCTIONS[name].derivative:
            term: Node = call(name, Var("u"))
            needs = [substitute(c, {"u": constant.node}) for c in (*conditions(term), *smoothness(term, "u"))]
            if all(map(self.knows, needs)):
                coefficients = []
                for k in range(2 if "gamma" in name or name == "factorial" else self.order):
                    term = derivative(term, "u") if k else term
                    coefficients.append(plain(substitute(term, {"u": constant.node}) / factorial(k)))
                return small.series(coefficients)
        if name in _MEANS:
            return self.germ(fill(_MEANS[name], argument))
        if name in _ANYWHERE:
            return self.germ(fill(_ANYWHERE[name], argument)) + Germ((), ((),))
        lead = self.leading(self.germ(argument))
        if (
            name in _AT_INFINITY
            and lead
            and self.trend(lead[2]) == 1
            and (lead[0] > 0 or name in ("erf", "atan"))
        ):
            estimate, error = (self.germ(lead[0] * fill(t, lead[0] * argument)) for t in _AT_INFINITY[name])
            return estimate + Germ.of((), error.sizes)
        raise Rejected(f"{text(node)} has no known expansion")


def limit(term: Node, variable: str, knows: Callable[[Node], bool], integers: Collection[str] = ()) -> Node:
    """The limit as `variable` tends to infinity. `knows` is asked only of formulas that have a value."""
    refusal = Rejected(f"{text(term)} has no known limit")
    for order in _ORDERS:
        expansion = Expansion(variable, knows, integers, order)
        try:
            germ = expansion.germ(term)
        except Valueless:
            raise
        except Rejected as error:
            refusal = error
            continue
        large, constant, _ = expansion.parts(germ)
        if not large.sizes:
            return constant.node
        if (lead := expansion.leading(germ)) and expansion.trend(lead[2]) == 1:
            raise Unbounded(f"{text(term)} is unbounded")
    raise refusal
