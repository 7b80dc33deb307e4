"""The evaluators against mpmath, the table of domains, and each other."""

import itertools
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import ctx

from proofs_checks.refute import confirm, evaluate, evaluate_floats
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Evaluator, Undefined
from symbolic.syntax.domain import conditions
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.parser import parse_term
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import PI, E, Var, call, lift, rel

GRID = [Fraction(text) for text in ("-3", "-5/2", "-1", "-1/4", "0", "1/2", "1", "2", "7/2", "20")]
U, V = Var("u"), Var("v")
TERMS = {name: call(name, *(U, V)[: entry.arity]) for name, entry in FUNCTIONS.items()}
TERMS |= {"power": U**V, "quotient": U / V}


@pytest.mark.parametrize("name", TERMS)
def test_domains_and_values_agree(name):
    term = TERMS[name]
    inside = Statement.of(rel(0, "<", 1), conditions(term))
    for values in itertools.product(GRID, repeat=len(term.free)):
        point = dict(zip("uv", values, strict=False))
        rounded = evaluate_floats(term, point)
        try:
            value = evaluate(term, point, 30)
        except ValueError:
            assert np.isnan(rounded), point
            assert confirm(inside, point).points == 0, point
            continue
        assert rounded == pytest.approx(float(value), rel=1e-11, abs=1e-14), point
        assert confirm(inside, point).points == 1, point
        if name in FUNCTIONS and FUNCTIONS[name].mpmath and (name != "binomial" or min(values) >= 0):
            with mpmath.workdps(50):
                args = (mpmath.mpf(v.numerator) / v.denominator for v in values)
                assert mpmath.almosteq(value, getattr(mpmath, FUNCTIONS[name].mpmath)(*args), 1e-29), point


def test_cancellation_is_outrun():
    value = evaluate(parse_term("(log(1 + x) - x)/x^2"), {"x": "10^-100"}, 40)
    assert mpmath.nstr(value, 40) == "-0.5"


def test_floats_broadcast_and_sum():
    values = evaluate_floats(parse_term("Sum(x*i, (i, 1, n))"), {"x": [[1], [2]], "n": [-1, 3, 0.5, 100]})
    np.testing.assert_array_equal(values, [[0, 6, np.nan, 5050], [0, 12, np.nan, 10100]])


def test_a_missing_variable_is_named():
    for evaluator in (evaluate, evaluate_floats):
        with pytest.raises(ValueError, match="no value for y"):
            evaluator(parse_term("x + y"), {"x": 1})


def constant_term(choices, depth):
    if depth == 0:
        return choices.choice(
            [E, PI, PI / 6, *(lift(Fraction(n, d)) for n in (-3, 1, 2, 12) for d in (1, 2))]
        )
    a, b = constant_term(choices, depth - 1), constant_term(choices, choices.randrange(depth))
    functions = [
        "exp",
        "log",
        "sqrt",
        "sin",
        "cos",
        "tanh",
        "sinh",
        "cosh",
        "acos",
        "atan",
        "erfc",
        "gamma",
        "loggamma",
        "digamma",
    ]
    return choices.choice(
        [a + b, a - b, a * b, a / b, a**b, *(call(f, a) for f in choices.sample(functions, 5))]
    )


def value_of(terms):
    def atom(kind, *parts):
        match kind, parts:
            case "pi", _:
                return +mpmath.pi
            case "whole", [number]:
                return mpmath.mpf(number)
            case "exp", [monomial]:
                return mpmath.exp(value_of([(monomial, Fraction(1))]))
            case "log", [inner]:
                return mpmath.log(atom(*inner))
            case "positive", [inner]:
                assert value_of(inner) > 0
                return value_of(inner)
        return getattr(mpmath, parts[0])(*map(value_of, parts[1:]))

    def number(fraction):
        return mpmath.mpf(fraction.numerator) / fraction.denominator

    return sum(number(c) * mpmath.fprod(atom(*a) ** number(k) for a, k in monomial) for monomial, c in terms)


def test_a_closed_form_has_the_value_of_its_ball():
    choices, checked = random.Random(0), 0
    with ctx.workprec(300), mpmath.workdps(150):
        for _ in range(1000):
            term = constant_term(choices, 3)
            try:
                value = Evaluator({}, Budget(0)).value(term)
                if not all(abs(reals.ball(Evaluator({}, Budget(0)).value(t))) < 100 for t in term.walk()):
                    continue
                near = reals.midpoint(value)
            except (Undefined, reals.Undecided):
                continue
            assert abs(value_of(reals.form(value).items()) - mpmath.mpf(int(near.p)) / int(near.q)) < 1e-30, (
                term
            )
            checked += 1
    assert checked > 400
