import subprocess
import sys

import pytest
import sympy as sp

import symbolic
from symbolic import Claim, ReadError, read
from symbolic.syntax.from_sympy import assumptions, from_sympy
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.printer import text

x, y = sp.symbols("x y")


def test_names_are_symbols_as_typed():
    names = ["N", "S", "I", "E", "lambda", "gamma", "x_1"]
    assert read(" + ".join(names) + " + e*pi").expr == sum(sp.symbols(names)) + sp.E * sp.pi
    assert read("0.1 + 0.2 - 0.3").expr == 0
    assert symbolic.read_latex(r"\frac{\alpha}{2}").expr == sp.Symbol("alpha") / 2


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
def test_every_function_goes_there_and_back(name):
    expr = read(f"{name}({', '.join('xy'[: FUNCTIONS[name].arity])})").expr
    assert read(text(from_sympy(expr))).expr == expr


@pytest.mark.parametrize(
    "source",
    [
        "9^9^9", "(9^9^9)^2/3 - x > 0 and x > 1", "(10^8)! + 1", "exp(exp(exp(exp(5)))) > 1", "(2*x)^(10^9)",
        "sqrt(2)^(10^10)", "exp(10^9*log(9) + x)", "binomial(10^9, 10^8)", "Sum(i, (i, 1, 9^9^9))",
    ],
)  # fmt: skip
def test_huge_numbers_stay_as_written(source):
    assert len(text(from_sympy(read(source).expr))) < 80


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("log(1 + 10^-10) > 0", sp.Gt),
        ("(x + 1)^2 = x^2 + 2*x + 1", sp.Eq),
        ("floor(tanh(200))", sp.floor),
        ("max(log(1 + 10^-30), 10^-31)", sp.Max),
        ("sqrt((log(1 + 10^-10) - 10^-11)^2)", sp.Pow),
    ],
)
def test_sympy_decides_nothing_on_the_way(source, kind):
    assert isinstance(read(source).expr, kind)


def test_an_empty_range_is_empty():
    assert (read("Sum(i, (i, 5, 2))").expr, read("Product(i, (i, 5, 2))").expr) == (0, 1)
    assert read("Sum(i, (i, 3, n))").expr.subs("n", 4).doit() == 7


def test_trees_read_as_people_write():
    assert text(from_sympy(-3 * x / (2 * sp.sqrt(y)))) == "-(3*x/(2*sqrt(y)))"
    assert text(from_sympy(x <= 0.1)) == "x <= 1/10"


def test_assumptions_become_givens():
    p, n = sp.Symbol("p", positive=True), sp.Symbol("n", integer=True, nonnegative=True)
    givens, integers = assumptions(p + n > x)
    assert ([text(given) for given in givens], integers) == (["n >= 0", "p > 0"], ["n"])
    claim = Claim("c", show=p * n >= x, given=[x < 0, p > 0, "x > -1"])
    assert [text(given) for given in claim.givens] == ["n >= 0", "p > 0", "x < 0", "x > -1"]
    assert claim.statement.integers == ("n",)


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        (sp.true, "already reduced"),
        (x + 1 == x, "already reduced"),
        (x + 1, "expected a relation"),
        (sp.Function("log")(x) > 0, "log.*cannot be checked"),
        (sp.Eq(x, sp.I), "not a real number"),
        (x < sp.oo, "oo cannot be checked"),
        (x > sp.Symbol("x", real=True), "two different"),
        (sp.Symbol("q", prime=True) > x, "prime"),
        (3, "text or a SymPy expression"),
    ],
)
def test_what_cannot_be_taken(show, cause):
    with pytest.raises(ReadError, match=cause):
        Claim("c", show=show)


def test_the_catalogue_needs_no_sympy():
    code = (
        "import sys, symbolic; symbolic.catalog.get('generalization/proposition-2-dp').obligations();"
        "symbolic.catalog.generalization.compare(10, 3, mu=1); print({'sympy', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
