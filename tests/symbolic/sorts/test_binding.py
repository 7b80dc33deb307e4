"""Substitution and definitions capture no variable, and lose no condition."""

import pytest

from symbolic import ReadError
from symbolic.sorts.parser import parse
from symbolic.sorts.setting import Setting
from symbolic.syntax.domain import conditions
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import Lambda, substitute


@pytest.mark.parametrize(
    ("source", "values", "result"),
    [
        ("x - y", {"x": "y", "y": "x"}, "y - x"),
        ("Sum(i, (i, 1, i))", {"i": "2"}, "Sum(i, (i, 1, 2))"),
        ("Sum(i*x, (i, 1, x))", {"x": "i"}, "Sum(i_1*i, (i_1, 1, i))"),
        ("Sum(i*x*i_1, (i, 1, 2))", {"x": "i"}, "Sum(i_2*i*i_1, (i_2, 1, 2))"),
        ("for all i >= 1: i > x", {"x": "i[1]"}, "for all i_1 >= 1: i_1 > i[1]"),
    ],
)
def test_substitution(source, values, result):
    assert text(substitute(parse(source), {name: parse(value) for name, value in values.items()})) == result


def test_a_family_captures_nothing_either_way():
    family = Lambda(("k",), parse("i*Sum(j*k, (j, 1, 2))"))
    result = substitute(parse("Sum(f[i + j], (i, 1, 2))"), {"f": family})
    assert result is parse("Sum(i*Sum(j_1*(i_1 + j), (j_1, 1, 2)), (i_1, 1, 2))")


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"A": "k + 1", "f(k)": "A*k"}, "free variable of A"),
        ({"g(j)": "j + k", "f(k)": "g(k)"}, "free variable of g"),
        ({"A": "k", "B": "A", "f[k]": "B"}, "free variable of B"),
        ({"f(k, k)": "k"}, "twice"),
    ],
)
def test_a_parameter_that_would_capture_is_refused(where, cause):
    with pytest.raises(ReadError, match=cause):
        Setting().extended(where=where)


def test_a_parameter_hides_an_earlier_definition():
    scope = Setting().extended(where={"k": "k_0 + 1", "f(k)": "2*k"})
    assert scope.unfold(parse("f(3) + k", scope.vocabulary)) is parse("2*3 + (k_0 + 1)")


def test_a_constant_function_still_needs_its_argument():
    scope = Setting().extended(where={"f(k)": "1"})
    assert conditions(scope.unfold(parse("f(1/x)", scope.vocabulary))) == (parse("x != 0"),)
