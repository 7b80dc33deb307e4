"""Formulas are read with the meaning that they have in print, or refused."""

import json
import random
from pathlib import Path

import pytest
import sympy

import symbolic
from symbolic import ReadError
from symbolic.latex import looks_like_latex, parse_latex, parse_latex_formulas
from symbolic.sorts.parser import parse, parse_formulas
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Formula

DATA = Path(__file__).parents[2] / "data" / "latex"
FORMS = [(f["latex"], f["means"]) for f in map(json.loads, (DATA / "forms.jsonl").read_text().splitlines())]
for line in (DATA / "awkward.txt").read_text(encoding="utf-8").splitlines()[1:]:
    latex, means = line.split(" ==> ")
    FORMS.append((latex, None if means == "refused" else means))


def value(term, seed):
    """At positive values, which are whole for the letters that count."""
    point = {}
    for symbol in term.expr.free_symbols:
        draw = random.Random(f"{seed} {symbol.name}")
        counts = symbol.name in ("n", "k", "N", "K")
        point[symbol] = draw.randint(3, 9) if counts else sympy.Rational(draw.randint(110, 900), 101)
    return complex(term.expr.subs(point).doit().evalf(30))


@pytest.mark.parametrize(("latex", "means"), [form for form in FORMS if form[1]])
def test_a_form_has_its_meaning(latex, means):
    if isinstance(parse(means), Formula) or not parse(means).is_scalar:
        assert parse_latex(latex) is parse(means)
        return
    found, wanted = symbolic.read_latex(latex), symbolic.read(means)
    for seed in range(2):
        assert value(found, seed) == pytest.approx(value(wanted, seed), rel=1e-12)
    assert value(symbolic.read_latex(found.latex()), 0) == pytest.approx(value(wanted, 0), rel=1e-12)


@pytest.mark.parametrize("latex", [latex for latex, means in FORMS if not means])
def test_a_form_without_one_meaning_is_refused_with_its_place(latex):
    with pytest.raises(ReadError) as refused:
        parse_latex(latex)
    assert 0 <= refused.value.position <= len(latex)


@pytest.mark.parametrize(
    ("latex", "column", "advice"),
    [
        (r"a + 1/2x", 6, r"\frac"),
        (r"x [ x + 1", 3, "add ]"),
        (r"$x + \foo$", 6, r"\foo"),
        (r"y + f(x)", 5, r"\cdot"),
        (r"x^23", 3, "braces"),
    ],
)
def test_a_refusal_says_where_and_how_to_rewrite(latex, column, advice):
    with pytest.raises(ReadError, match=f"^column {column}:") as refused:
        parse_latex(latex)
    assert advice in refused.value.cause


@pytest.mark.parametrize(
    ("latex", "means"),
    [
        (r"\sum_{i=1}^n x_i^2", "Sum(x[i]^2, (i, 1, n))"),
        (r"x_1 \le \sum_{i=1}^n x_i", "x[1] <= Sum(x[i], (i, 1, n))"),
        (r"\sum_{t=0}^{T} (a_{t+1} - a_t) = a_{T+1}", "Sum(a[t + 1] - a[t], (t, 0, T)) = a[T + 1]"),
        (r"\sum_{i=1}^n \sum_{j=1}^m a_{ij} c_b", "Sum(Sum(a[i, j]*c_b, (j, 1, m)), (i, 1, n))"),
        (r"x \sum_{i=1}^n x_i", "x*Sum(x_1[i], (i, 1, n))"),
    ],
)
def test_a_letter_that_carries_the_index_is_a_family(latex, means):
    assert text(parse_latex(latex)) == means


@pytest.mark.parametrize(
    ("latex", "means"),
    [
        (r"x, y > 0;\ 0 < \epsilon \le 1", "x > 0, y > 0, 0 < epsilon <= 1"),
        (r"0 < a, b", "0 < a, 0 < b"),
        (r"p, q \in (0, 1]", "p > 0, p <= 1, q > 0, q <= 1"),
        (r"x \in [1, \infty), y \in \mathbb{R}", "x >= 1"),
        (r"n \in \mathbb{N}", "floor(n) = n, n >= 1"),
        (r"s \in \{-1, 1\}", "s = -1 or s = 1"),
        (r"0 < x < \infty", "0 < x"),
        ("", ""),
    ],
)
def test_a_list_of_givens(latex, means):
    assert parse_latex_formulas(latex) == parse_formulas(means)


@pytest.mark.parametrize("latex", [r"0 < p, q \le 1", r"n \ge 1,000", r"x + \pi", r"x \in A"])
def test_an_unclear_list_of_givens_is_refused(latex):
    with pytest.raises(ReadError):
        parse_latex_formulas(latex)


def test_what_counts_as_latex():
    assert all(map(looks_like_latex, [r"\pi", "x^{2}", "$x$"]))
    assert not any(map(looks_like_latex, ["x^2", r"`\hat{x}` + 1"]))


@pytest.mark.parametrize(
    "latex",
    [
        "x+" * 10_000 + "x",
        "(" * 201 + "x" + ")" * 201,
        r"\log" * 1000 + " x",
        "x/" * 5000 + "x",
        r"\hat{" * 300 + "}" * 300,
    ],
    ids=["long", "brackets", "logs", "slashes", "accents"],
)
def test_a_formula_past_a_limit_is_refused(latex):
    with pytest.raises(ReadError, match="limit"):
        parse_latex(latex)


@pytest.mark.parametrize(
    "wrap", ["(1+{})", r"\frac{{1}}{{{}}}", r"\sqrt{{{}}}", r"\log\left({}\right)", "x^{{{}}}"]
)
def test_a_formula_at_the_nesting_limit_is_read(wrap):
    latex = "x"
    for _ in range(200):
        latex = wrap.format(latex)
    assert parse_latex(latex).depth > 200
