"""A substitution that the instantiator finds turns the pattern into the term."""

from fractions import Fraction
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.sorts.instantiation import Instantiator, rounds, with_families
from symbolic.syntax.parser import parse_formula, parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Add, Big, Div, Indexed, Mul, Neg, Num, Var, lift

VARIABLES = ("k", "t")
INDICES = st.recursive(
    st.sampled_from([*map(Var, "ktin"), *map(lift, (1, 2, Fraction(1, 2)))]),
    lambda inner: (
        st.builds(lambda kind, *pair: kind(pair), st.sampled_from([Add, Add, Mul]), inner, inner)
        | st.builds(Neg, inner)
    ),
    max_leaves=3,
)
TERMS = st.recursive(
    st.builds(Indexed, st.just("a"), st.tuples(INDICES) | st.tuples(INDICES, INDICES)),
    lambda inner: (
        st.builds(Mul, st.tuples(inner, inner | INDICES))
        | st.builds(Big, st.just("Sum"), inner, st.sampled_from("ikn"), st.just(lift(1)), INDICES)
    ),
    max_leaves=2,
)


def value(node, point):
    """With a family and a sum taken as functions that tell their arguments apart."""
    if isinstance(node, Big):
        terms = (value(node.body, point | {node.index: at}) for at in (Fraction(17, 3), Fraction(-29, 5)))
        return sum(terms) + 7 * value(node.high, point)
    inner = [value(child, point) for child in node.children]
    match node:
        case Num():
            return node.value
        case Var(name):
            return point[name]
        case Indexed():
            return sum((place + index) ** 3 * 11**place for place, index in enumerate(inner, 1))
        case Neg():
            return -inner[0]
        case Div():
            return inner[0] / inner[1]
    return sum(inner) if isinstance(node, Add) else prod(inner)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(TERMS, st.booleans(), st.data())
def test_a_solution_turns_the_pattern_into_the_term(pattern, is_linear, data):
    def changed(node):
        """Near the pattern, with no care for bound indices, so that many terms match and many just fail."""
        is_index = "a" not in node.free and not isinstance(node, Big)
        return data.draw(INDICES) if is_index and data.draw(st.booleans()) else node.map(changed)

    term, point = changed(pattern), dict(zip("ktin", map(Fraction, (101, -37, 1009, 53)), strict=True))
    for values in Instantiator(VARIABLES, is_linear).solutions(pattern, term):
        assert values.keys() <= {*VARIABLES}
        assert all(found.free <= term.free | pattern.free for found in values.values())
        assert value(substitute(pattern, values), point) == value(term, point)


def spelt(found):
    return [{name: text(term) for name, term in values.items()} for values, _ in found]


def targets(*sources):
    return [(parse_term(source), ()) for source in sources]


@pytest.mark.parametrize(
    ("pattern", "term", "shifted", "linear"),
    [
        ("a[t + 1]", "a[n]", "n - 1", "n - 1"),
        ("exp(a[t - 1, t])", "exp(a[n, n + 1])", "n + 1", "n + 1"),
        ("a[t + 1, t]", "a[n, n]", None, None),
        ("a[t + 1/2]", "a[n]", None, "n - 1/2"),
        ("a[n - t]", "a[1]", None, "n - 1"),
        ("a[2*t + 1]", "a[5]", None, "2"),
        ("Sum(a[i, t], (i, 1, n))", "Sum(a[i, i], (i, 1, n))", None, None),
    ],
)
def test_an_index_is_solved_for(pattern, term, shifted, linear):
    for is_linear, wanted in enumerate((shifted, linear)):
        found = Instantiator(["t"], is_linear).substitutions([parse_term(pattern)], targets(term))
        assert spelt(found) == [{"t": wanted}] * bool(wanted)


def test_patterns_are_joined_where_they_agree():
    patterns, solver = [parse_term("a[i, j]"), parse_term("b[j, k]")], Instantiator("ijk")
    found = spelt(solver.substitutions(patterns, targets("a[1, 2]", "b[2, 3]", "b[4, 5]"), "ijk"))
    assert found == [{"i": "1", "j": "2", "k": "3"}] * 2 + [{"j": "4", "k": "5"}]


def test_families_are_joined_too():
    patterns, terms = [parse_term("u[i]^2"), parse_term("v[i]^3")], targets("exp(a[i])^2", "b[i]^3")
    solver = Instantiator(families="uv", pieces=[parse_term("b[i]"), parse_term("exp(a[i])")], shape=text)
    values, _ = next(solver.substitutions(patterns, terms, "uv"))
    assert [(with_families(pattern, values), ()) for pattern in patterns] == terms


def test_the_rounds_between_two_members():
    rule = parse_formula("a[t + 1] <= a[t]/2")
    assert [text(m) for m, _ in rounds(rule, "t", targets("a[n]", "a[n + 2]"), 4)] == ["a[n + 2]", "a[n + 1]"]
    assert not list(rounds(rule, "t", targets("a[n]", "a[n + 5]", "a[n + 1/2]"), 4))
    ((_, (binder,)),) = rounds(rule, "t", targets("a[1]", "a[n]"), 4)
    assert [text(binder.low), text(binder.high)] == ["1", "n - 1"]
