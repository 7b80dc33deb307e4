"""Steps that are reduced to where their sides differ, or that take up a lemma or an earlier definition."""

import math
import operator
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.documents import judge
from proofs_checks.documents.judging.reductions import reductions
from proofs_checks.results import Result
from proofs_checks.run.settling import settled
from symbolic.sorts.inference import Sorts
from symbolic.sorts.setting import Setting
from symbolic.syntax.tree import Add, Call, Div, E, Mul, Neg, Num, Pow, Rel, Var


def step(text, formula):
    return rf"{text} We have \[ {formula} \]"


def lemma(hypotheses, conclusion, text=""):
    statement = rf"\begin{{lemma}}\label{{l}} {hypotheses} Then \[ {conclusion}. \] \end{{lemma}}"
    return rf"{statement} {text} By Lemma~\ref{{l}},"


def grows(shape, sign=r"\le", lesser="f(x)^2", greater="(f(x)^2 + 1)"):
    return f"{shape.replace('#', lesser)} {sign} {shape.replace('#', greater)}"


MATRICES = r"Let $A$ and $B$ be matrices with $A \le B$, and let $x$ be a vector."
NESTED = r"\exp\left(\int_0^1 # \, dx\right)"

# The text before a step, and the step. Each is followed by its false twins.
REDUCED = [
    (True, "", r"g(\log(e^{a} e^{b})) + c = c + g(a + b)"),
    (False, "", r"g(\log(e^{a} + e^{b})) + c = c + g(a + b)"),
    (False, "", grows("g(#)")),
    (True, "Let $c > 0$.", grows("c" + NESTED)),
    (False, r"Let $c \in \mathbb{R}$.", grows("c" + NESTED)),
    (False, "", grows("x" + NESTED)),
    (True, "", grows(rf"\frac{{1}}{{{NESTED}}}", r"\ge")),
    (False, "", grows(rf"\frac{{1}}{{{NESTED}}}")),
    (True, "", grows(r"\left\lfloor \int_A # \, dx \right\rfloor")),
    (False, "", r"\lfloor x^2 \rfloor < \lfloor x^2 + 1/2 \rfloor"),
    (False, MATRICES, r"x^\top A x \le x^\top B x"),
    (False, MATRICES, r"e^A \le e^B"),
    (True, "", grows(r"\sum_{x \ne y} #")),
    (True, "", r"\prod_{i=1}^n a_i^2 \le \prod_{i=1}^n (a_i^2 + 1)"),
    (False, "", r"\prod_{i=1}^n (a_i^2 - 1) \le \prod_{i=1}^n a_i^2"),
    (True, "", grows(r"\lim_{x \to \infty} #")),
    (False, "", r"\lim_{n \to \infty} \frac{1}{n^2+1} < \lim_{n \to \infty} \frac{2}{n^2+1}"),
    (True, "", grows(r"\mathbb{E}_{x \sim P}[\sup_{\|y\| \le 1} # \|y\|]")),
    (False, "", r"\mathbb{E}_{x \sim P}[x f(x)] = x \, \mathbb{E}_{x \sim P}[f(x)]"),
    (True, r"Suppose $a_i \le b_i$ for all $i$.", r"\max_i a_i \le \max_i b_i"),
    (False, "", r"\max_i (a_i + b_i) = \max_i a_i + \max_i b_i"),
    (True, "", r"\sum_{s=1}^t a_s + \int_1^2 t g(t)^2 dt \le \sum_{s=1}^t a_s + \int_1^2 t^2 g(t)^2 dt"),
    (False, "", r"\sum_{s=1}^t a_s + \int_0^2 t g(t)^2 dt \le \sum_{s=1}^t a_s + \int_0^2 t^2 g(t)^2 dt"),
    (True, "Let $t > 0$.", grows(r"\int_0^t # \, d\mu(x)")),
    (False, "Let $t < 0$.", grows(r"\int_0^t # \, d\mu(x)")),
    (False, "", grows(r"\int_a^b # \, dx")),
    (True, "", grows(r"\int_{\mathbb{R}^d} # \, dx")),
    (True, "", grows(r"\int_{-\infty}^\infty # \, dF(x)")),
    (False, "", grows(r"\int_0^1 # \, dg(x)")),
    (False, "", r"\int_0^1 x_t^2 \, dw_t \ge 0"),
    (True, "", r"c \int_A f(x) \, dx = \int_A c f(x) \, dx"),
    (False, "", r"x \int_A f(x) \, dx = \int_A x f(x) \, dx"),
    (False, "", r"x_1 \int f(x_1) \, dx_1 = \int x_1 f(x_1) \, dx_1"),
    (False, "", r"g(x) \int_{B_r} r f(x) \, d\mu = \int_{B_r} r g(x) f(x) \, d\mu"),
    (True, "Let $y > 0$.", r"\int_A y f(x, y)^2 \, dx \ge 0"),
    (False, "Let $x > 0$.", r"\int_A x f(x, y)^2 \, dx \ge 0"),
    (True, "", r"\Pr[X \ge t + 1] \le \Pr[X > t]"),
    (False, "", r"\Pr[X \ge t] \le \Pr[X > t]"),
]

BOUND, AT_Y = r"\Phi(X) \le \mathbb{E}[X^2]", r"\Phi(Y) \le \mathbb{E}[Y^2]"
TAKEN_UP = [
    (True, lemma("Let $X$ be a random variable.", BOUND), AT_Y),
    (True, lemma("Let $X$ be a non-negative random variable.", BOUND, r"Let $Y \ge 0$."), AT_Y),
    (False, lemma("Let $X$ be a non-negative random variable.", BOUND), AT_Y),
    (False, lemma("Let $X$ be a random variable on $S$.", BOUND), AT_Y),
    (
        False,
        lemma("Let $X$ be a random variable. Let $m$ be its mean.", r"\mathbb{E}[X] = m"),
        r"\mathbb{E}[Y] = m",
    ),
    (
        False,
        lemma("Let $X$ be a random variable.", r"\Phi(X) \le |\mathcal{X}|"),
        r"\Phi(Y) \le |\mathcal{X}|",
    ),
    (False, lemma("Let $f$ be a positive function.", "|f(0)| = f(0)"), "|g(0)| = g(0)"),
    (True, lemma("Let $x$ be a vector.", r"g(x_t) - g(x) \le \|x - x_1\|"), r"g(x_t) - g(u) \le \|u - x_1\|"),
    (False, lemma("Let $x$ be a vector.", r"\|x\|^2 = \sum_{i=1}^d x_i^2"), r"\|y\|^2 = \sum_{i=1}^d x_i^2"),
    (
        False,
        lemma("Let $f$ be a convex function.", r"f(1) \ge f(0) + f'(0)", "Let $g$ be a convex function."),
        r"g(1) \ge g(0) + f'(0)",
    ),
    (True, r"\section{A} Let $S = a + b$. \section{B}", "S - b = a"),
    (False, r"\section{A} In this section, let $S = a + b$. \section{B}", "S - b = a"),
    (False, r"\section{A} Let $S = a + b$. \section{B} Let $S$ be their product.", "S - b = a"),
]

READ = [
    (True, "", r"\sum_{1 \le i < j \le 3} a_i a_j = a_1 a_2 + a_1 a_3 + a_2 a_3"),
    (False, "", r"\sum_{1 \le i \le j \le 2} a_i a_j = a_1 a_2"),
    (True, "", r"\sum_{i=1}^2 f(i) = f(1) + f(2)"),
    (False, "", r"\sum_{i=0}^2 f(i) = f(1) + f(2)"),
    (True, "", r"\max_{s \in \{-1, 1\}} s x = |x|"),
    (False, "", r"\min_{s \in \{-1, 1\}} s x = |x|"),
    (True, "Let $x > 0$.", r"\begin{cases} 1 & \text{if $x > 0$,} \\ 0 & \text{otherwise} \end{cases} = 1"),
    (False, "Let $x > 0$.", r"\begin{cases} 1 & \text{if not $x > 0$} \\ 0 & \text{else} \end{cases} = 1"),
]
STEPS = [*REDUCED, *TAKEN_UP, *READ]


@pytest.mark.parametrize("source", [step(text, formula) for is_true, text, formula in STEPS if is_true])
def test_a_true_step_is_proved(steps_of, source):
    assert judge(steps_of(source)[-1], 20).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        *(step(text, formula) for is_true, text, formula in STEPS if not is_true),
        r"If $a_i \le b_i$ for some $i$, then \[ \max_i a_i \le \max_i b_i \]",
    ],
)
def test_a_false_twin_is_not(steps_of, source):
    assert judge(steps_of(source)[-1], 1).verdict not in ("proved", "skipped")


def test_no_range_is_supposed_inside_a_product(steps_of):
    """Its factors need their signs even where that range is empty."""
    formula = grows(r"\prod_{i=1}^n \left((i - 3/2) \exp\left(\sum_{j=2}^i #\right)\right)")
    found = list(reductions(steps_of(step("", formula))[-1].goal, (), Sorts(Setting(lenient=True))))
    assert found[-1].letters == (("i", "i"),)


RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
FUNCTIONS = {
    "exp": math.exp, "log": math.log, "sqrt": math.sqrt, "floor": math.floor, "ceiling": math.ceil,
    "max": max, "min": min, "abs": abs,
}  # fmt: skip
SHAPES = [
    lambda x, c: Add((x, c)),
    lambda x, c: Neg(Add((c, x))),
    lambda x, c: Neg(x),
    lambda x, c: Mul((c, x)),
    lambda x, c: Mul((x, c)),
    lambda x, c: Div(x, c),
    lambda x, c: Div(c, x),
    lambda x, c: Pow(x, c),
    lambda x, c: Pow(c, x),
    lambda x, c: Pow(E, x),
    *(lambda x, c, name=name: Call(name, (x, c)[: 1 + (name in ("max", "min"))]) for name in FUNCTIONS),
]
VALUES = [Fraction(value) for value in ("-2", "-1", "0", "1/2", "1", "2")]


def value_of(node, point):
    parts = [value_of(child, point) for child in node.children]
    match node:
        case Var(name):
            return point[name]
        case Num():
            return node.value
        case Rel(op):
            return RELATIONS[op](*parts)
        case Call(name):
            return Fraction(FUNCTIONS[name](*parts))
    exact = {Add: lambda *x: sum(x), Mul: lambda *x: math.prod(x), Neg: operator.neg, Div: operator.truediv}
    return Fraction(math.e if node is E else exact.get(type(node), math.pow)(*parts))


@pytest.mark.parametrize("outer", range(len(SHAPES)))
@settings(max_examples=4, deadline=None, derandomize=True, database=None)
@given(st.sampled_from([lambda x, c: x, *SHAPES]), st.sampled_from(VALUES))
def test_a_reduced_goal_and_its_conditions_imply_the_goal(outer, inner, d):
    sides = [SHAPES[outer](inner(Var(name), Var("d")), Var("c")) for name in "ab"]
    found = {op: list(reductions(Rel(op, *sides), (), Sorts(Setting(lenient=True)))) for op in RELATIONS}
    assert found["="]
    for a, b, c in product(VALUES, repeat=3):
        point = {"a": a, "b": b, "c": c, "d": d}
        try:
            values = [value_of(side, point) for side in sides]
        except (ValueError, ZeroDivisionError):
            continue
        for op in RELATIONS:
            for reduction in () if RELATIONS[op](*values) else found[op]:
                assert not all(value_of(part, point) for part in (reduction.goal, *reduction.conditions))


def test_what_an_earlier_step_assumes_reaches_a_later_proof():
    first = Result("a.tex:1", "proved", "", role="claim", assumes=["eta > 0"])
    second = Result("a.tex:2", "proved", "", role="claim", rests_on=["a.tex:1"])
    third = Result("a.tex:3", "proved", "", role="claim", rests_on=["a.tex:2"], assumes=["L != 0"])
    assert settled([first, second, third])[-1].assumes == ["L != 0", "eta > 0 (from a.tex:1)"]


@pytest.mark.parametrize(("values", "is_proved"), [("[0,1]", True), ("[0,2]", False)])
def test_a_lemma_is_applied_only_within_its_set_of_values(results_of, values, is_proved):
    claim = r"\mathbb{E}[X^2] \le \mathbb{E}[X]"
    lemma = step(r"\begin{lemma}\label{l} Let $X$ be a $[0,1]$-valued random variable.", claim)
    use = step(
        rf"Let $Y$ be a ${values}$-valued random variable. By Lemma~\ref{{l}},", claim.replace("X", "Y")
    )
    assert (results_of(f"{lemma}\\end{{lemma}}\n\n{use}")[-1].verdict == "proved") == is_proved
