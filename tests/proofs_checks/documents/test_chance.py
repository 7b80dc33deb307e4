"""The routine steps about probabilities and means: events compared, means added up, tails and discounts."""

from fractions import Fraction
from itertools import product

import pytest

from proofs_checks.documents import judge
from proofs_checks.documents.judging.reductions import reductions
from proofs_checks.documents.judging.tails import of_tails
from symbolic.numeric.samples import Samples
from symbolic.sorts.inference import Sorts
from symbolic.sorts.parser import parse_term
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Setting

MEAN = r"\frac1n \sum_{i=1}^n (X_i - \mu)"
LARGEST = r"\max_{1 \le i \le n}"
DISCOUNTED = r"\sum_{t=0}^\infty \gamma^t r_t"
TAIL = r"\Pr(X > t) \, dt"

# The text before a step and the step, with a # in either. Then what makes it true, and what makes it false.
STEPS = [
    (
        r"Let $\lambda # 0$.",
        rf"\Pr({MEAN} \ge x) = \Pr(e^{{\lambda {MEAN}}} \ge e^{{\lambda x}})",
        ">",
        "<",
        r"\ge",
    ),
    (r"Let $\lambda < 0$.", r"\Pr(X \le x) = \Pr(e^{\lambda X} # e^{\lambda x})", r"\ge", ">", r"\le"),
    (
        r"Let $n > 0$ and suppose $\Pr(\|v\|^2 \ge 4n) \le e^{-n}$.",
        r"\Pr(\|v\| \ge #\sqrt n) \le e^{-n}",
        "2",
        "1.9",
    ),
    (
        r"Let $c > 0$ and suppose $\Pr(|X - 1| # c) \le \delta$.",
        r"\Pr(1 - c < X < 1 + c) \ge 1 - \delta",
        r"\ge",
        ">",
    ),
    ("Let $X, Y > 0$.", r"\Pr(\log(X/Y) > c) = \Pr(X > e^{#} Y)", "c", "-c"),
    ("", r"\Pr(\sum_{i=1}^n X_i > #) \le \sum_{i=1}^n \Pr(X_i > t)", "nt", "t"),
    ("", r"\Pr(\sum_{i=1}^n X_i # nt) \le \sum_{i=1}^n \Pr(X_i > t)", ">", r"\ge"),
    ("", r"\Pr(\forall i \in [n] : X_i \le t) # 1 - \sum_{i=1}^n \Pr(X_i > t)", r"\ge", r"\le"),
    (
        "",
        r"\Pr(\exists j \in [m], \exists i \in [n] : X_{ij} > a) # \sum_{j=1}^m \sum_{i=1}^n \Pr(X_{ij} > a)",
        r"\le",
        "=",
    ),
    ("", r"\Pr(A) \le \Pr(A \mid B) + \Pr(#)", "B^c", "B"),
    (r"Let $\alpha # 1$.", r"\Pr(Z > c) \le \E[e^{(\alpha - 1) Z}] / e^{(\alpha - 1) c}", ">", "<"),
    ("", r"\E\|\sum_{i=1}^n x_i\|^2 \le # \sum_{i=1}^n \E\|x_i\|^2", "n", ""),
    ("", r"\E_t\|\sum_{i=1}^n g_{i,t}\| \le \sum_{i=1}^n \E_{#}\|g_{i,t}\|", "t", "s"),
    ("", r"\E[|\sum_{i=1}^n X_i| \mid \mathcal{F}] \le \sum_{i=1}^n \E[|X_i| \mid \mathcal{#}]", "F", "G"),
    ("", r"\E[\sqrt{\sum_{t=1}^T \|g_t\|^2}] # \sqrt{\sum_{t=1}^T \E\|g_t\|^2}", r"\le", r"\ge", "="),
    ("", r"\E\langle X, Y \rangle \le \sqrt{\E\|X\|^2} \sqrt{\E\|#\|^2}", "Y", "X"),
    ("", r"\E[\sum_{t=1}^T X_t] = \E[\sum_{t=1}^T \E[X_{#} \mid \mathcal{F}_{t-1}]]", "t", "t-1"),
    ("", rf"\exp(\E[{LARGEST} X_i]) # \E[\exp({LARGEST} X_i)]", r"\le", r"\ge"),
    (r"Let $\lambda # 0$.", rf"\E[\exp(\lambda {LARGEST} X_i)] = \E[{LARGEST} \exp(\lambda X_i)]", ">", "<"),
    (
        r"Let $0 < \gamma < 1$ and $# \le R$.",
        rf"|{DISCOUNTED}| \le \frac{{R}}{{1 - \gamma}}",
        "|r_t|",
        "r_t",
        "|r_0|",
    ),
    (
        r"Let $#$ and $r_t \le R$.",
        rf"{DISCOUNTED} \le \frac{{R}}{{1 - \gamma}}",
        r"0 \le \gamma < 1",
        r"\gamma > 1",
        r"-1 < \gamma < 0",
    ),
    (
        r"Let $0 < \gamma < 1$ and $r_t \le 1$.",
        r"\E[\sum_{t=H}^\infty \gamma^t r_t] \le \frac{\gamma^{#}}{1 - \gamma}",
        "H",
        "H+1",
    ),
    (
        r"Let $0 < \gamma < 1$ and $|r_t| \le R$.",
        rf"|\E {DISCOUNTED}| # \frac{{R}}{{1 - \gamma}}",
        r"\le",
        "<",
        r"\ge",
    ),
    (r"Let $X \ge #$.", rf"\E[X] = \int_0^\infty {TAIL}", "0", "-1"),
    ("", rf"\E[X] # a + \int_a^\infty {TAIL}", r"\le", "="),
    (r"Let $X > 0$ and $p # 0$.", rf"\E[X^p] = \int_0^\infty p t^{{p-1}} {TAIL}", ">", "<"),
    (r"Let $X \ge 0$.", rf"\E[X^2] = \int_0^\infty # {TAIL}", "2t", "t", "2"),
    ("Let $N$ be a positive integer.", r"\E[N] = \sum_{k=1}^\infty \Pr(N # k)", r"\ge", ">"),
    ("Let $N$ be a positive integer.", r"\E[N] = \sum_{k=#}^\infty \Pr(N > k)", "0", "1"),
]


def source(text, formula, value):
    return rf"\newcommand{{\E}}{{\mathbb{{E}}}} {text} We have \[ {formula} \]".replace("#", value)


@pytest.mark.parametrize("true", [source(text, formula, value) for text, formula, value, *_ in STEPS])
def test_a_true_step_is_proved(steps_of, true):
    assert judge(steps_of(true)[-1], 20).verdict == "proved"


@pytest.mark.parametrize("false", [source(t, f, value) for t, f, _, *values in STEPS for value in values])
def test_a_false_twin_is_not(steps_of, false):
    assert judge(steps_of(false)[-1], 3).verdict not in ("proved", "skipped")


@pytest.mark.parametrize(
    ("formula", "is_reduced"),
    [
        (r"\E[Y] \le \sum_{i=1}^n c \E[X_i]", True),
        (r"\E[Y] \le \sum_{i=1}^n Y \E[X_i]", False),
        (r"\E[Y] \le \sum_{i=1}^Y \E[X_i]", False),
        (r"\E[Y] \le \sum_{i=1}^n \E[Y] \E[X_i]", False),
        (r"\E[Y] \le \sum_{i=1}^n \E[X_i] / \E[Y]", False),
        (r"\E[Y] \le \sum_{i=1}^n \E[X_i \mid Y]", False),
        (r"\E_i[Y] \le \sum_{i=1}^n \E_i[X_i]", False),
        (r"\E_{x \sim P}[Y] \le \sum_{i=1}^n x \E_{x \sim P}[X_i]", False),
    ],
)
def test_only_what_is_fixed_goes_under_one_mean(steps_of, formula, is_reduced):
    roles = dict.fromkeys([("X", 1), ("Y", 0)], Role(random=True))
    goal = steps_of(source("", formula, ""))[-1].goal
    assert any(reductions(goal, (), Sorts(Setting(roles, lenient=True)))) == is_reduced


@pytest.mark.parametrize(("op", "low"), list(product((">", ">="), (-1, 0, 2))))
def test_a_series_of_tails_counts_the_levels_below(op, low):
    ((law, _),) = of_tails(parse_term(f"Sum(Pr(X {op} k), (k, {low}, oo))"), lambda _: True)
    for value in (Fraction(k, 2) for k in range(-6, 9)):
        count = sum(value > k or (value == k and op == ">=") for k in range(low, 9))
        assert Samples({"X": float(value)}, 1).values(law.right.operand)[0] == count


@pytest.mark.parametrize(("words", "is_narrowed"), [("", False), ("bad", True), ("suboptimal", True)])
def test_a_step_for_some_members_is_summed_only_on_condition(steps_of, words, is_narrowed):
    text = rf"For each {words} $h \in H$, we have \[ Z(h) \le c. \]"
    step = steps_of(source(text, r"\sum_{h \in H} Z(h) \le |H| c", ""))[-1]
    assert [known.is_partly_read for known in step.earlier] == [is_narrowed]
