"""The plain-text reader and printer."""

import random
from contextlib import suppress

import pytest

from symbolic import ReadError
from symbolic.sorts.parser import Vocabulary, parse, parse_formula, parse_formulas, parse_term
from symbolic.sorts.terms import Apply
from symbolic.syntax import parser as scalar
from symbolic.syntax.printer import text
from symbolic.syntax.tree import PI, Add, Big, Call, Div, E, Indexed, Mul, Neg, Num, Pow, Rel, Var

x, y, z = map(Var, "xyz")


@pytest.mark.parametrize(
    ("source", "tree"),
    [
        ("x - y + z", Add((x, Neg(y), z))),
        ("x + y*z", Add((x, Mul((y, z))))),
        ("x/y*z", Mul((Div(x, y), z))),
        ("x/y/z", Div(Div(x, y), z)),
        ("x^y^z", Pow(x, Pow(y, z))),
        ("-x^y", Neg(Pow(x, y))),
        ("x^-y*z", Mul((Pow(x, Neg(y)), z))),
        ("x^y!", Pow(x, Call("factorial", (y,)))),
        ("x!^y", Pow(Call("factorial", (x,)), y)),
        ("-x!", Neg(Call("factorial", (x,)))),
        ("x/x", Div(x, x)),
        ("0.50", Num("0.50")),
        ("e^pi", Pow(E, PI)),
        ("`e`", Var("e")),
        ("f[x, y]", Indexed("f", (x, y))),
        ("Sum(x, (i, y, z))", Big("Sum", x, "i", y, z)),
        ("x != y", Rel("!=", x, y)),
    ],
)
def test_the_tree_is_as_written(source, tree):
    assert parse(source) is tree


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("x**2 == y", "x^2 = y"),
        ("ε₁ ≤ 2×α − π", "epsilon_1 <= 2*alpha - pi"),
        ("λ·Δ ≥ µ", "lambda*Delta >= mu"),
        ("x²³ + y⁻¹ ≠ x′", "x^23 + y^-1 != x'"),
        ("x² != y", "x^2 != y"),
        ("xₙ + aᵢ", "x_n + a_i"),
        ("√x*y", "sqrt(x)*y"),
        ("x\u00a0+\u200by", "x + y"),
        ("||x| - |y||", "abs(abs(x) - abs(y))"),
        ("n! == ln(x)", "factorial(n) = log(x)"),
        ("0 < x <= y < 1", "0 < x and x <= y and y < 1"),
        ("x < 0 or x > 1 and y > 0", "x < 0 or (x > 1 and y > 0)"),
        ("for all i in 1..n, j >= i: i <= j", "for all i in 1 .. n: (for all j >= i: i <= j)"),
        ("Sum(x, (i, 1, j), (j, 1, n))", "Sum(Sum(x, (i, 1, j)), (j, 1, n))"),
    ],
)
def test_other_spellings(source, plain):
    assert parse(source) is parse(plain)


def test_names_in_a_list_share_a_relation():
    assert list(map(text, parse_formulas("x, y > 0; z = 1"))) == ["x > 0", "y > 0", "z = 1"]


def test_decimals_are_exact():
    assert parse("0.1").value * 10 == 1
    assert parse("1e-400").value * 10**400 == 1


@pytest.mark.parametrize(
    ("source", "position", "cause"),
    [
        ("", 0, "the formula ends"),
        ("2x > 0", 1, "write * for a product"),
        ("x + > 1", 4, "expected a number"),
        ("(x > 1", 6, "expected ')'"),
        ("x + 1", 0, "expected a relation"),
        ("(x > 1) + 1 > 0", 0, "a relation is not a number"),
        ("1 < sqr(x)", 4, "did you mean sqrt?"),
        ("sin(x, y) = 0", 0, "takes 1 argument"),
        ("x $ y", 2, "unexpected character"),
        ("n!! > 0", 2, "double factorial"),
        ("n!= 1", 1, "for a factorial"),
        ("x > 1e99999", 4, "exponent is limited"),
        ("sum(p[i], i) = 1", 10, "has no range"),
        ("Sum(e, (e, 1, 2)) = 3", 8, "cannot be an index"),
        ("Sum(i, (i, 1, inf)) > 0", 14, "written oo"),
        ("αβ > 0", 0, "one name or a product"),
        ("ж > 0", 0, "not Latin or Greek"),
        # Each of these has a reading that its author did not mean.
        ("1 < eˣ", 4, "raised letter"),
        ("xⁿ = xₙ", 0, "raised letter"),
        ("2²^3 = 256", 1, "brackets"),
        ("3²! = 9", 1, "brackets"),
        ("φ = ϕ", 4, "would be one name"),
        ("x = 𝐱", 4, "would be one name"),
    ],
)
def test_errors_name_the_place_and_the_cause(source, position, cause):
    with pytest.raises(ReadError) as caught:
        parse_formula(source)
    assert cause in caught.value.cause
    assert caught.value.position == position


@pytest.mark.parametrize(
    ("own", "source"),
    [("gamma", "Gamma(x)"), ("log", "ln(x)"), ("abs", "|x|"), ("sqrt", "√x"), ("factorial", "x!")],
)
def test_a_standard_function_is_not_taken_for_the_authors(own, source):
    vocabulary = Vocabulary(functions={own: 1})
    assert parse(f"{own}(x)", vocabulary) is Apply(Var(own), (x,))
    with pytest.raises(ReadError, match="another name"):
        parse(source, vocabulary)


def test_the_limit_on_length():
    longest = "x+" * 9_999 + "10"
    assert len(parse(longest).terms) == 10_000
    with pytest.raises(ReadError, match="20,000"):
        parse(longest + "0")


@pytest.mark.parametrize(("before", "after"), [("(", ")"), ("exp(", ")"), ("-", ""), ("x^", ""), ("f[", "]")])
def test_the_limit_on_nesting(before, after):
    deepest = parse(before * 200 + "x" + after * 200)
    assert scalar.parse(text(deepest), limited=False) is deepest
    with pytest.raises(ReadError, match="limit is 200"):
        parse(before * 201 + "x" + after * 201)


def test_a_long_run_of_quotients_is_refused():
    with pytest.raises(ReadError, match="nested too deeply"):
        parse("x/" * 5000 + "x")


def test_text_is_never_run(tmp_path):
    mark = tmp_path / "mark"
    for source in (
        f"open({str(mark)!r}, 'w')",
        f"__import__('pathlib').Path({str(mark)!r}).touch()",
        "exit(0)",
    ):
        with pytest.raises(ReadError):
            parse(source)
    assert not mark.exists()


PIECES = [
    *"xyne01()[]|+-*/^!,;:<>=.`' ²⁻√ε₁≤\\\0\n",
    *("1e3", "..", "!=", "log(", "min(", "Sum(", "(i,1,n)", " and ", " or ", "for all i", " in ", "pi"),
]


def test_random_text_raises_only_read_errors_and_reads_back():
    draw, read = random.Random(0), 0
    for _ in range(10_000):
        source = "".join(draw.choices(PIECES, k=draw.randint(1, 8)))
        with suppress(ReadError):
            parse_formulas(source)
        try:
            tree = parse(source)
        except ReadError as error:
            assert 0 <= error.position <= len(source)  # noqa: PT017
        else:
            assert parse(text(tree)) is tree, source
            read += 1
    assert read > 150


def test_random_trees_read_back_as_they_were():
    draw = random.Random(0)
    leaves = [
        x,
        E,
        PI,
        Num("2"),
        Num("1."),
        Num("1e-3"),
        *map(Var, ("e", "in", "a b", "`", "log", "x'", "ε")),
    ]

    def tree(depth):
        if not depth:
            return draw.choice(leaves)
        u, v, w = (tree(draw.randrange(depth)) for _ in range(3))
        return draw.choice(
            [u + v, u - v, -u, u * v, u / v, u**v, Add((u, Neg(v), w)), Mul((u, v, w)),
             Call("factorial", (u,)), Call("logb", (u, v)),
             Indexed("pi", (u, v)), Big("Product", u, "e", v, w)]
        )  # fmt: skip

    for _ in range(1500):
        term = tree(4)
        assert parse_term(text(term)) is term, text(term)
