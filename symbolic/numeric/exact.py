"""A tree at an exact point: in rationals as far as they go, and in Arb balls from there.

Precision is raised until a relation is decided or every digit asked for is certain. So a point on
the boundary of a regime falls on the right side of it, and cancellation costs only time.
"""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeVar

import mpmath
from flint import arb, ctx, fmpq

from symbolic.syntax.domain import conditions, fill
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import from_sympy, is_sympy
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.parser import parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    Add,
    And,
    Big,
    Call,
    Const,
    Div,
    E,
    Mul,
    Neg,
    Node,
    Num,
    Or,
    Pow,
    Rel,
    Var,
)

MAX_DIGITS = 10_000
_MAX_BITS = 1 << 16
_MAX_TERMS = 100_000
_T = TypeVar("_T")

Point = Mapping[str, Fraction]
Program = Callable[[dict[str, Any]], Any]
"""From an fmpq for each name to an fmpq, a ball at the working precision, or a truth value."""

COMPARE = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq,
    "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip


class NoValueError(ReadError):
    """The term has no real value at the point, or none that could be resolved."""


class _TooWideError(Exception):
    """A ball was too wide to go on."""


def rational(value: Any, name: str) -> Fraction:
    """A user's number, exactly. A float is the decimal that it prints as; text may be "1/3" or "10^12"."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, bool) or not (isinstance(value, str | numbers.Real | Decimal) or is_sympy(value)):
        raise ReadError(f"{name} must be a number, not {type(value).__name__}")
    wanted = f"{name} must be a finite number such as 0.1, 1/3 or 1e-6, not {str(value)[:40]!r}"
    try:
        node = from_sympy(value) if is_sympy(value) else parse_term(str(value))
        found = program(node)({})
    except (ReadError, _TooWideError):
        raise ReadError(wanted) from None
    if not isinstance(found, fmpq):
        raise ReadError(wanted)
    return Fraction(int(found.p), int(found.q))


def lifted(point: Point) -> dict[str, Any]:
    """A point as a program takes it."""
    return {name: fmpq(value.numerator, value.denominator) for name, value in point.items()}


def refine(node: Node, attempt: Callable[[], _T], bits: int = 128) -> _T:
    """The result of `attempt`, which evaluates `node`, at the first precision that suffices."""
    limit = bits + _MAX_BITS
    while bits <= limit:
        try:
            with ctx.workprec(bits):
                return attempt()
        except _TooWideError:
            bits *= 2
    raise NoValueError(f"{text(node)} could not be resolved here with {limit:,} bits; it may be an exact tie")


def holds(formula: Node, point: Point) -> bool:
    values = lifted(point)
    return bool(refine(formula, lambda: program(formula)(values)))


def exactly(term: Node, point: Point) -> Fraction | None:
    """The value of `term`, if it comes out as a rational."""
    values = lifted(point)
    found = refine(term, lambda: program(term)(values))
    return Fraction(int(found.p), int(found.q)) if isinstance(found, fmpq) else None


def value(term: Node, point: Point, digits: int = 15) -> Any:
    """The value of `term` as an mpmath number, with at least `digits` correct significant digits."""
    if not 1 <= digits <= MAX_DIGITS:
        raise ReadError(f"digits must be from 1 to {MAX_DIGITS:,}, not {digits}")
    # The spare bits make the last digit round correctly.
    needed, values = math.ceil(digits * math.log2(10)) + 64, lifted(point)

    def attempt() -> Any:
        ball = arb(program(term)(values))
        if ball.rel_accuracy_bits() >= needed:
            mantissa, exponent = ball.mid().man_exp()
            return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))
        # An exact 0, such as log(e) - 1, never gains relative accuracy.
        if ctx.prec >= _MAX_BITS // 2 and ball.contains(0) and abs(ball) < arb(2) ** (-ctx.prec // 2):
            return mpmath.mpf(0)
        raise _TooWideError

    return refine(term, attempt, needed + 32)


def decimal(number: Any, digits: int) -> str:
    """An mpmath number as text, with exactly `digits` significant digits."""
    written: str = mpmath.nstr(number, digits, strip_zeros=False)
    return written.replace(".e", "e").removesuffix(".")


@lru_cache(maxsize=1 << 12)
def program(node: Node) -> Program:
    """`node`, compiled to closures, because a search runs one term many thousand times."""
    match node:
        case Num():
            number = fmpq(node.value.numerator, node.value.denominator)
            return lambda _: number
        case Const(constant):
            return (lambda _: arb.const_e()) if constant == "e" else (lambda _: arb.pi())
        case Var(name):
            return lambda at: at[name] if name in at else _missing(name)
        case Add(terms):
            return _folded(operator.add, terms)
        case Neg(operand):
            inner = program(operand)
            return lambda at: -inner(at)
        case Mul(factors):
            return _folded(_times, factors)
        case Div(Call("log", (number_of,)), Call("log", (base,))):
            return _guarded(node, _logarithm, (number_of, base))
        case Div():
            return _guarded(node, _divide, node.children)
        case Pow(base, exponent) if base is E:
            return program(Call("exp", (exponent,)))
        case Pow():
            return _guarded(node, _power, node.children)
        case Call("log", (Add((first, *rest)),)) if first is ONE:
            return _guarded(node, lambda u: arb(u).log1p() if u != 0 else u, (Add(tuple(rest)),))
        case Call(name, args) if name in FUNCTIONS:
            return _call(node, name, args)
        case Big():
            return _big(node)
        case Rel(op, left, right):
            difference = program(left - right)
            return lambda at: COMPARE[op](_sign(difference(at)), 0)
        case And(parts) | Or(parts):
            programs, combine = list(map(program, parts)), all if isinstance(node, And) else any
            return lambda at: combine(part(at) for part in programs)
    raise ReadError(f"{text(node)} cannot be evaluated from numbers alone")


def _missing(name: str) -> Any:
    raise ReadError(f"no value is given for {name}")


def _folded(combine: Callable[[Any, Any], Any], operands: tuple[Node, ...]) -> Program:
    programs = list(map(program, operands))
    if len(programs) == 2:
        left, right = programs
        return lambda at: combine(left(at), right(at))
    return lambda at: reduce(combine, [part(at) for part in programs])


def _guarded(node: Node, operation: Callable[..., Any], operands: tuple[Node, ...]) -> Program:
    """A partial operation. Arb answers nan both outside the domain and when a ball is too wide."""
    programs = list(map(program, operands))

    def run(at: dict[str, Any]) -> Any:
        found = operation(*[part(at) for part in programs])
        if isinstance(found, fmpq) or found.is_finite():
            return found
        for condition in conditions(node):
            if not program(condition)(at):
                raise NoValueError(f"{text(node)} has no real value here")
        raise _TooWideError

    return run


def _sign(number: Any) -> int:
    if number > 0:
        return 1
    if number < 0:
        return -1
    if number == 0:
        return 0
    raise _TooWideError


def _times(left: Any, right: Any) -> Any:
    return fmpq(0) if left == 0 or right == 0 else left * right


def _divide(top: Any, bottom: Any) -> Any:
    return arb.nan() if bottom == 0 else top / bottom


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, fmpq) and isinstance(base, fmpq):
        if base == 0:
            return arb.nan() if exponent < 0 else fmpq(int(exponent == 0))
        if base.height_bits() * abs(exponent.p) <= _MAX_BITS:
            if exponent.q == 1:
                return base ** int(exponent.p)
            if base > 0 and exponent.q <= base.height_bits():
                root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
                if root ** int(exponent.q) == base:
                    return root ** int(exponent.p)
        if base == 1:
            return base
    return arb(base) ** arb(exponent)


def _rounded(number: Any, method: str) -> Any:
    if isinstance(number, fmpq):
        return fmpq(getattr(number, method)())
    whole = getattr(number, method)().unique_fmpz()
    if whole is None:
        raise _TooWideError
    return fmpq(whole)


def _least(left: Any, right: Any) -> Any:
    if left <= right:
        return left
    return right if right <= left else arb(left).min(arb(right))


def _logarithm(number: Any, base: Any) -> Any:
    if not base > 0:
        return arb.nan()
    found = arb(number).log() / arb(base).log()
    whole = found.unique_fmpz() if found.is_finite() else None
    if whole is not None and isinstance(number, fmpq) and _power(base, fmpq(whole)) == number:
        return fmpq(whole)
    return found


def _binomial(n: Any, k: Any) -> Any:
    if isinstance(n, fmpq) and isinstance(k, fmpq) and n.q == k.q == 1 and n >= 0:
        fewer = min(k, n - k)
        if fewer < 0 or fewer * n.height_bits() < 512:
            return fmpq(math.comb(int(n.p), int(fewer.p)) if fewer >= 0 else 0)
        return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()
    ball = FUNCTIONS["binomial"].ball
    assert ball is not None
    return ball(arb(n), arb(k))


# Where a rational result matters: it may decide a regime, or be rounded.
_RATIONAL: dict[str, Callable[..., Any]] = {
    "sqrt": lambda u: _power(u, fmpq(1, 2)) if isinstance(u, fmpq) else u.sqrt(),
    "abs": abs,
    "binomial": _binomial,
    "floor": lambda u: _rounded(u, "floor"),
    "ceiling": lambda u: _rounded(u, "ceil"),
}


def _call(node: Node, name: str, args: tuple[Node, ...]) -> Program:
    if name in ("min", "max"):
        return _folded(_least if name == "min" else lambda u, v: -_least(-u, -v), args)
    if name in _RATIONAL:
        return _guarded(node, _RATIONAL[name], args)
    ball = FUNCTIONS[name].ball
    if ball is None:
        return program(fill(FUNCTIONS[name].means, *args))

    def apply(*operands: Any) -> Any:
        found = ball(*map(arb, operands))
        # A small whole value, such as log(1) or 5!, goes on exactly.
        return fmpq(found.unique_fmpz()) if found.is_integer() and abs(found) < 1 << 62 else found

    checked = _guarded(node, apply, args)
    if name not in ("loggamma", "digamma", "trigamma"):
        return checked
    # Arb continues these beyond the domain that they have here.
    inside = program(fill(FUNCTIONS[name].domain, *args))
    outside = _guarded(node, lambda _: arb.nan(), args)
    return lambda at: checked(at) if inside(at) else outside(at)


def _big(node: Big) -> Program:
    body, limits = program(node.body), (program(node.low), program(node.high))
    combine, empty = (operator.add, fmpq(0)) if node.kind == "Sum" else (_times, fmpq(1))

    def run(at: dict[str, Any]) -> Any:
        low, high = (limit(at) for limit in limits)
        if not all(isinstance(limit, fmpq) and limit.q == 1 for limit in (low, high)):
            raise NoValueError(f"the limits of {text(node)} are not integers here")
        if high - low >= _MAX_TERMS:
            raise NoValueError(f"{text(node)} has too many terms; the limit is {_MAX_TERMS:,}")
        terms = (body(at | {node.index: fmpq(i)}) for i in range(int(low.p), int(high.p) + 1))
        return reduce(combine, terms, empty)

    return run
