"""Sorted terms go to SymPy and come back."""

import pytest
import sympy

from proofs_checks.judge.decide import decide
from symbolic import Claim, ReadError, read
from symbolic.sorts.sympy_forms import sorted_from_sympy


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("Integral(exp(-x), (x, 0, oo))", 1),
        ("Sum(2^(-k), (k, 0, oo))", 2),
        ("Limit(sin(x)/x, x, 0)", 1),
        ("Limit(1/x, x, -oo)", 0),
        ("Derivative(x^3, x, 2)", 12),
    ],
)
def test_there_and_back(source, value):
    expr = read(source).expr
    assert expr.doit() == value
    assert read(str(type(read(source))(sorted_from_sympy(expr)))).expr == expr


def test_sympys_limit_is_from_the_right():
    x = sympy.Symbol("x")
    show = sympy.Eq(sympy.Limit(abs(x) / x, x, 0), 1, evaluate=False)
    assert decide(Claim("c", show=show), 60).verdict == "proved"


def test_what_sympy_lacks_is_refused():
    with pytest.raises(ReadError, match="SymPy has no form for sup"):
        read("sup(x, (x, 0, 1))").expr  # noqa: B018
