"""A setting holds the roles, definitions and premises of a scope, and is never changed."""

import pytest

from symbolic import ReadError
from symbolic.sorts.parser import parse_term
from symbolic.sorts.setting import Setting
from symbolic.syntax.printer import text


def test_an_extension_leaves_the_outer_setting_as_it_was():
    outer = Setting().extended(let="x: vector", given="a > 0")
    inner = outer.extended(let="y: vector", given="a < 1")
    assert ([*map(text, outer.givens)], [*map(text, inner.givens)]) == (["a > 0"], ["a > 0", "a < 1"])
    assert ("y" in outer.named, "x" in inner.named) == (False, True)


def test_a_symbol_has_one_role():
    with pytest.raises(ReadError, match="x"):
        Setting().extended(let="x: vector").extended(let="x: matrix")


def test_unfolding_captures_no_index():
    setting = Setting().extended(where={"g(u)": "Sum(u*i, (i, 1, 3))"})
    total = setting.unfold(parse_term("g(i)", setting.vocabulary))
    assert total.free == {"i"}
