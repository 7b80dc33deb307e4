import pytest

from symbolic import Claim, ReadError
from symbolic.sorts.combining import joined, needed, renamed
from symbolic.sorts.parser import parse_formulas
from symbolic.sorts.setting import Setting

extended = Setting().extended


def test_joined_settings_say_what_one_claim_would():
    first, second = extended(let="n: natural", given="x > n"), extended(let="n: natural; c: positive")
    whole = joined(first, second, extended(where={"y": "c*x"}), first)
    plain = Claim("a", let="n: natural; c: positive", where={"y": "c*x"}, given="x > n", show="y > 0")
    assert Claim("a", within=whole, show="y > 0").statement == plain.statement


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"let": "a: natural"}, {"let": "a: positive"}),
        ({"let": "a: real"}, {"let": "a[i]: real"}),
        ({"let": "a: index"}, {"where": {"a": "1"}}),
        ({"where": {"a": "1"}}, {"where": {"a": "2"}}),
        ({"where": {"a": "b"}}, {"where": {"b": "a + 1"}}),
    ],
)
def test_settings_that_disagree_are_not_joined(first, second):
    with pytest.raises(ReadError, match=r"a (has two meanings|is defined by itself)"):
        joined(extended(**first), extended(**second))


def test_renaming_reaches_families_and_definitions_but_not_bound_names():
    def setting(p, m, t):
        where = {m: f"sum({p}[x]*{t}, x)", "f(t)": "t + 1"}
        return extended(let=f"x: index; {p}[x]: distribution; {t}: natural", where=where, given=f"f({t}) > 1")

    assert renamed(setting("p", "m", "t"), {"p": "q", "m": "n", "t": "s"}) == setting("q", "n", "s")


def test_a_claim_needs_only_what_it_mentions_through_definitions():
    model = extended(let="x: index; y: index; p[x]: distribution; q[y]: distribution; c: positive")
    model = model.extended(where={"m": "sum(p[x]^2, x)", "n": "c*sum(q[y], y)"}, given="m < n, m > 0")
    small = extended(let="x: index; p[x]: distribution", where={"m": "sum(p[x]^2, x)"}, given="m > 0")
    assert needed(model, parse_formulas("m <= 1", model.vocabulary)) == small
