"""Normal forms, signs, balls and derivatives, held against mpmath on seeded random terms."""

import operator
import random
from fractions import Fraction

import flint
import mpmath
import pytest

from proofs_checks.kernel.algebra import normal
from proofs_checks.kernel.balls import Piece, TooWide
from proofs_checks.kernel.calculus import derivative, smoothness
from proofs_checks.kernel.context import is_integer
from proofs_checks.kernel.signs import ALLOWED, SignTable
from proofs_checks.kernel.steps import Rejected, Side
from symbolic.syntax.domain import conditions
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.parser import parse
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Add, And, Big, Call, Const, Div, ForAll, Mul, Neg, Num, Or, Pow, Rel, Var

TINY = mpmath.mpf(10) ** -25
REFERENCE = {
    "step": lambda u: mpmath.mpf(u > 0),
    "trigamma": lambda u: mpmath.psi(1, u),
    "digamma": lambda u: mpmath.psi(0, u),
    "xlogx": lambda u: u and u * mpmath.log(u),
    "xlogy": lambda u, v: u and u * mpmath.log(v),
    "binomial": lambda u, v: mpmath.binomial(u, v) if v >= 0 or v % 1 else mpmath.mpf(0),
    "min": min,
    "max": max,
    "abs": abs,
    "ceiling": mpmath.ceil,
}
COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
PRIMITIVE = [entry for entry in FUNCTIONS.values() if not entry.means]
GRID = [Fraction(k, 4) for k in range(-14, 15)]
SHAPES = (
    "{0} + {1}; {0} - {1}; {0}*{1}; {0}/{1}; {0}^2; {0}^3; {0}^-2; {0}^0; {0}^n; {0}^(1/3); {0}^(3/2); "
    "sqrt({0}); ({0} + {1})*({0} - {1}); (sqrt({0}) + {1})^3; sqrt({0})^-3; e^{0}; log({0}); "
    "abs({0}); atan({0}); floor({0}); max({0}, {1}); "
    "Sum({0}*n, (n, 1, n)); Sum({0} + x, (x, 0, 2)); Product({0} + _1, (_1, 1, 2))"
)


@pytest.fixture(autouse=True)
def _precision():
    with mpmath.workdps(100), flint.ctx.workprec(64):
        yield


def real(number):
    return mpmath.mpf(number.numerator) / number.denominator


def value(node, point):
    """By mpmath alone. A formula's value is its truth."""

    def at(part):
        return value(part, point)

    match node:
        case Num():
            return real(node.value)
        case Var(name):
            return point[name]
        case Const(name):
            return +getattr(mpmath, name)
        case Neg(operand):
            return -at(operand)
        case Add(parts) | Mul(parts) | And(parts) | Or(parts):
            return {Add: mpmath.fsum, Mul: mpmath.fprod, And: all, Or: any}[type(node)](map(at, parts))
        case Div(top, bottom):
            return at(top) / at(bottom)
        case Pow(base, exponent):
            return at(base) ** at(exponent)
        case Call(name, args):
            return (REFERENCE.get(name) or getattr(mpmath, name))(*map(at, args))
        case Rel(op, left, right):
            return COMPARE[op](at(left), at(right))
    span = range(int(at(node.low)), int(at(node.high)) + 1)
    values = [value(node.body, {**point, node.index: mpmath.mpf(k)}) for k in span]
    if isinstance(node, ForAll):
        return all(values)
    return mpmath.fsum(values) if node.kind == "Sum" else mpmath.fprod(values)


def is_defined(term, point):
    return all(value(condition, point) for condition in conditions(term))


def is_ordinary(term, point):
    """Defined, with no part so small that rounding may decide its sign, and none huge."""
    for part in term.walk(under_binders=False):
        if not is_defined(part, point) or 0 < abs(value(part, point)) < TINY or abs(value(part, point)) > 1e4:
            return False
    return True


def close(first, second):
    return abs(first - second) <= TINY * (1 + abs(first))


def encloses(ball, number):
    middle, radius = (mpmath.mpf(tuple(map(int, part.man_exp()))) for part in (ball.mid(), ball.rad()))
    return abs(middle - number) <= radius + TINY**2 * (1 + abs(number))


def samples(count):
    """Terms, each with an exact point at which it has a value."""
    draw = random.Random(0)

    def source(depth):
        if not depth:
            return draw.choice(["x", "y", "n", "x", "_1", "1", "2", "0.5", "pi"])
        return draw.choice(SHAPES.split("; ")).format(
            *(f"({source(draw.randrange(depth))})" for _ in range(2))
        )

    while count:
        term = parse(source(3))
        exact = {name: draw.choice(GRID) for name in ("x", "y", "_1")} | {"n": Fraction(draw.randint(-1, 3))}
        point = {name: real(number) for name, number in exact.items()}
        if is_ordinary(term, point):
            count -= 1
            yield term, exact, point


def test_the_normal_form_keeps_the_value_and_divides_by_no_zero():
    for term, _, point in samples(1200):
        form = normal(term)
        assert close(value(term, point), value(form.node, point)), text(term)
        assert all(value(factor.node, point) for factor, power in form.factors if power < 0), text(term)


def test_what_is_taken_for_an_integer_is_one():
    integers = [(term, point) for term, _, point in samples(1200) if is_integer(term, {"n"})]
    assert len(integers) > 100
    assert all(value(term, point) % 1 == 0 for term, point in integers)


def test_the_sign_table_never_excludes_the_true_sign():
    draw, narrowed = random.Random(0), 0
    for term, _, point in samples(800):
        parts = [(normal(p), int(mpmath.sign(value(p, point)))) for p in term.walk(under_binders=False)]
        table = SignTable()
        for form, sign in draw.sample(parts, min(len(parts), 3)):
            if form.factors:
                table.record(form, draw.choice([signs for signs in ALLOWED.values() if sign in signs]))
        assert all(sign in table.of(form) for form, sign in parts), text(term)
        narrowed += len(table.of(parts[-1][0])) < 3
    assert narrowed > 400


@pytest.mark.parametrize("order", [0, 1, 2])
def test_a_box_encloses_the_value_at_a_point_within_it(order):
    draw, enclosed = random.Random(order), 0
    for term, exact, point in samples(400):
        margins = [0, Fraction(1, 64), Fraction(1, 3)]
        box = [
            Side(name, exact[name] - draw.choice(margins), exact[name] + draw.choice(margins))
            for name in "xy"
        ]
        box += [Side(name, exact[name], exact[name]) for name in ("n", "_1")]
        try:
            ball = Piece(tuple(box)).enclosure(term, order)
        except TooWide:
            continue
        assert encloses(ball, value(term, point)), text(term)
        enclosed += 1
    assert enclosed > 300


def slope_is_right(term, point):
    """Whether it could be compared."""
    if not all(value(condition, point) for condition in smoothness(term, "x")):
        return False
    step = mpmath.mpf(10) ** -30
    after, before = (value(term, {**point, "x": point["x"] + shift}) for shift in (step, -step))
    assert close((after - before) / (2 * step), value(derivative(term, "x"), point)), (text(term), point)
    return True


def test_derivatives_of_compound_terms():
    compared = 0
    for term, _, point in samples(800):
        try:
            derivative(term, "x")
        except Rejected:
            assert any(isinstance(part, Big | Call) for part in term.walk())
        else:
            compared += "x" in term.free and slope_is_right(term, point)
    assert compared > 100


@pytest.mark.parametrize("entry", PRIMITIVE, ids=lambda entry: entry.name)
def test_each_entry_of_the_function_table(entry):
    term, slopes, balls = Call(entry.name, (Var("x"), Var("y"))[: entry.arity]), 0, 0
    for x in GRID:
        for y in GRID[::2] if entry.arity == 2 else [x]:
            point = {"x": real(x), "y": real(y)}
            if not is_defined(term, point):
                continue
            number = value(term, point)
            assert isinstance(number, mpmath.mpf)
            assert mpmath.isfinite(number)
            assert not entry.sign or COMPARE[entry.sign](number, 0)
            slopes += bool(entry.derivative) and slope_is_right(term, point)
            for margin, order in [(0, 0), (Fraction(1, 16), 1), (1, 0), (1, 2)]:
                try:
                    ball = Piece((Side("x", x - margin, x), Side("y", y, y + margin))).enclosure(term, order)
                except TooWide:
                    continue
                assert encloses(ball, number), (x, y, margin)
                balls += 1
    assert balls >= 7
    assert slopes >= 7 or not entry.derivative
