"""What is written typesets, shows the tree's value, and reads back."""

import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.latex import escape, parse_latex, to_latex
from symbolic.sorts.parser import Vocabulary, parse
from symbolic.syntax.functions import FUNCTIONS
from symbolic.syntax.tree import PI, Add, Big, Call, Div, E, Mul, Neg, Num, Pow, Var, lift

NAMES = [
    *["a", "d", "e_1", "f", "g_t", "i", "l", "n", "o", "x", "x'", "x1", "x_i", "x_in", "x_max", "E", "I"],
    *["O", "P", "T", "KL", "Gamma", "Theta", "alpha_0", "eps", "lambda", "rate", "a_b_c"],
    *["e", "pi", "a b", r"\input{x}", "50%", r"\hat{f}", "x^{*}", r"|\mathcal{Z}|", "x_{t+1}", "log", "and"],
]


def larger(terms):
    several = st.lists(terms, min_size=2, max_size=3).map(tuple)
    calls = st.sampled_from(sorted(FUNCTIONS)).flatmap(
        lambda name: st.builds(Call, st.just(name), st.tuples(*[terms] * FUNCTIONS[name].arity))
    )
    limits = st.sampled_from([lift(1), Var("n"), Var("n") + 1])
    bigs = st.builds(Big, st.sampled_from(["Sum", "Product"]), terms, st.sampled_from("ia"), limits, limits)
    products = st.builds(Mul, several)
    return st.one_of(
        st.builds(Add, several), products, products, st.builds(Neg, terms), st.builds(Div, terms, terms),
        st.builds(Pow, terms, terms), calls, bigs,
    )  # fmt: skip


LEAVES = [*map(Var, NAMES), E, PI, *map(Num, ["0", "1", "2", "10", "100", "0.50"])]
TERMS = st.recursive(st.sampled_from(LEAVES), larger, max_leaves=8)


def flattened(node):
    """Products regrouped and their signs drawn out, which changes neither value nor domain."""
    node = node.map(flattened)
    if isinstance(node, Call) and node.name == "logb":
        named = {lift(2): "log2", lift(10): "log10", E: "log"}
        return Call(named[node.args[1]], node.args[:1]) if node.args[1] in named else node
    if not isinstance(node, Mul):
        return node
    factors, signs = [], 0
    for factor in node.factors:
        while isinstance(factor, Neg):
            factor, signs = factor.operand, signs + 1
        factors += factor.factors if isinstance(factor, Mul) else [factor]
    node = Mul(tuple(factors))
    for _ in range(signs):
        node = Neg(node)
    return node


@settings(max_examples=1500, deadline=None, derandomize=True, database=None)
@given(TERMS)
def test_whatever_is_written_reads_back(term):
    assert flattened(parse_latex(to_latex(term, exact=True))) is flattened(term)


@pytest.mark.parametrize(
    "source",
    [
        "0 < x <= 1",
        "x < 0 or (x > 1 and y != 2)",
        "for all i in 1 .. n: a[i] >= 0",
        "for all k >= 0: (Sum(p[j, k], (j, 0, k)) = 1 or k = 0)",
    ],
)
def test_formulas_read_back(source):
    assert parse_latex(to_latex(parse(source), exact=True)) is parse(source)


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("K*log(1 + e*eps*N)", r"(|\mathcal{Z}|-1) \log(1 + e \epsilon N)"),
        ("K + 1 - K", r"(|\mathcal{Z}|-1) + 1 - (|\mathcal{Z}|-1)"),
        ("1/K", r"\frac{1}{|\mathcal{Z}|-1}"),
        ("sum(xlogy(p[x], q[x]), x)", r"\sum_{x} p_{x} \log(Q(x))"),
        ("b - a + 2*3", r"b - a + 2 \cdot 3"),
        ("2.5e-3*x", r"2.5 \cdot 10^{-3} x"),
        ("f*(x + 1) + F(x)", r"f \cdot (x + 1) + F(x)"),
    ],
)
def test_it_is_written_in_the_authors_order_and_notation(source, latex):
    node = parse(source, Vocabulary({"x": "x"}, {"F": 1}))
    assert to_latex(node, {"K": r"|\mathcal{Z}|-1", "q": "Q(#1)"}) == latex


def test_a_name_cannot_smuggle_in_a_command():
    for name in (r"\input{x}", r"x_{\input{x}}", r"x^^5cinput", r"f(\write18{x})"):
        assert to_latex(Var(name)).startswith(r"\texttt{")
        assert r"\input" not in to_latex(Var(name))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_names_functions_and_prose_typeset(tmp_path):
    terms = [Pow(Var(name), lift(2)) for name in NAMES]
    terms += [Call(name, (Var("x"),) * entry.arity) for name, entry in FUNCTIONS.items()]
    prose = escape("50% of #1 & $x_1^2$ \\end{document} ~ <b> `é ε ≤ 中 \x00 [a]")
    body = "\n\n".join([prose, *(f"${to_latex(term)}$" for term in terms), r"\typeout{reached the end}"])
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "a.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120
    )
    assert done.returncode == 0, done.stdout[-1000:]
    assert "reached the end" in done.stdout
