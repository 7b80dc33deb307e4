"""Displays are cut into the steps that a reader of the page sees."""

import pytest

from symbolic.syntax.printer import text

GIVEN = "% lemmata: given x > 0, y > 0\n"


def align(rows, name="align"):
    return rf"\begin{{{name}}} {rows} \end{{{name}}}"


@pytest.mark.parametrize(
    ("display", "statements"),
    [
        (r"\[ a \le b = c. \]", "a <= b; b = c"),
        (r"$a$$b$ costs \$5 \verb|$$| $$a < b$$", "a < b"),
        (align(r"a &= b \nonumber \\[2pt] &\le c \label{x} \\*", "align*"), "a = b; b <= c"),
        (align("a &= b \\\\\n % &= 7 \\\\\n &= c"), "a = b; b = c"),
        (align(r"a &= b \\ &\quad + c \\ &\quad - d \le x"), "a = b + c - d; b + c - d <= x"),
        (align(r"a &= b + \\ &\qquad + c \\ &\quad \times d"), "a = b + c*d"),
        (align(r"a &= b + {} \\ & c \le \\ &\le d"), "a = b + c; b + c <= d"),
        (align(r"a &= 2\left( b \right. \\ &\quad \left. + c \right)"), "a = 2*(b + c)"),
        (align(r"a &= b \\ -c &\le d \\ x &= y"), "a = b; -c <= d; x = y"),
        (align(r"&a + b \\ ={}& c \\ \le & \ d \\ & -y"), "a + b = c; c <= d - y"),
        (align(r"a &= b, & c &= d \\ &\le x & &\le y"), "a = b; b <= x; c = d; d <= y"),
        (align(r"a &\le b \\ \intertext{and, as $x = 1$,} &\le c"), "a <= b; b <= c"),
        (align(r"a &\le b && \text{(by $1 \le 2$)} \\ &\le c \quad\text{Jensen}"), "a <= b; b <= c"),
        (align(r"a &< d \;(\text{as } b > 0) \\ &\le x \quad (b)"), "a < d; d <= x"),
        (align(r"a &\stackrel{(i)}{\le} b \tag{since $b = 1$} \\ &\overset{\ref{x}}{=} c"), "a <= b; b = c"),
        (align(r"{2} a &\le b &&\le c \\ &\le d &\quad& \text{by (2)}", "alignat"), "a <= b; b <= c; c <= d"),
        (align(r"a \le b \\ -c \le d", "gather"), "a <= b; -c <= d"),
        (align(r"a = b \\ - c \le d \\ + x", "multline"), "a = b - c; b - c <= d + x"),
        (align(r"\lefteqn{a + b} \\ & \le & c \\ & & {} + d", "eqnarray"), "a + b <= c + d"),
        (align(r"{rCl} a & = & b \\ && -\> c", "IEEEeqnarray"), "a = b - c"),
        (align(align(r"a &= b \\ &= c", "split"), "equation"), "a = b; b = c"),
        (r"\[ a = \begin{aligned}[t] &b \\ &+ c \end{aligned} \]", "a = b + c"),
        (r"\[ \begin{array}{rcl} a &=& b \\ &<& c \end{array} \]", "a = b; b < c"),
        (r"\[ a \le b \quad\text{and}\quad c \le d, \qquad 2x \le y^2 \]", "a <= b; c <= d; 2*x <= y^2"),
        (r"\[ a = b \hspace{1cm} c = d \ \ \ x = 2\,y \]", "a = b; c = d; x = 2*y"),
        (align(r"a &\le b && \mu\text{-strong convexity}"), "a <= b"),
        (r"\def\({\left(}\def\){\right)} \[ 2\(a + b\) = c \]", "2*(a + b) = c"),
        (r"$$ a = b $$ $$ \quad + c $$ (3) $$ \le d $$", "a = b + c; b + c <= d"),
        (r"\[ \text{$\alpha$} + b \le \text{$c$} \]", "alpha + b <= c"),
        (r"\[ a = \underbrace{b + c}_{= 0} + d \]", "a = b + c + d"),
        (r"\iffalse \[ 1 = 2 \] \fi \begin{comment} \[ 1 = 3 \] \end{comment} \[ a = b \]", "a = b"),
        (r"\newif\iflong \longtrue \iflong \[ a = b \] \else \[ 1 = 2 \] \fi", "a = b"),
        (r"\begin{document} \[ a = b \] \end{document} \[ 1 = 2 \]", "a = b"),
    ],
)  # fmt: skip
def test_the_steps_of_a_display(steps_of, display, statements):
    assert "; ".join(step.statement for step in steps_of(display)) == statements


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("a := b", "definition"),
        (r"a \stackrel{\text{def}}{=} b", "definition"),
        (r"a \overset{\Delta}{=} b", "definition"),
        (r"a \approx b", "approximation"),
        (r"A \subseteq B", "set relation"),
        (r"a \lesssim b", "asymptotic"),
        (r"X \stackrel{d}{=} Y", "qualified"),
        (r"a \not\le b", "negated"),
        ("a = 1,000", "comma"),
        (r"a = b \quad (c + d)", "wide space"),
        (r"a = b + c", "definition"),
        (r"\le b", "no left side"),
    ],
)
def test_what_is_not_a_comparison_of_numbers_is_skipped(results_of, formula, reason):
    (result,) = results_of(rf"\[ {formula} \]")
    assert result.verdict == "skipped"
    assert reason in result.reason


@pytest.mark.parametrize("fault", [r"\foo b", "(b + c", "b)", r"\frac{b}{c", r"\left b", r"b \pm c"])
def test_an_unreadable_row_skips_only_the_steps_that_touch_it(steps_of, fault):
    steps = steps_of(align(f"2a &= x \\\\\n &= {fault} \\\\\n &= y \\\\\n &= d"))
    assert [(step.line, bool(step.skipped)) for step in steps] == [
        (1, False),
        (2, True),
        (3, True),
        (4, False),
    ]
    assert steps[2].skipped.startswith("line 2: ")


@pytest.mark.parametrize(
    "remark",
    [
        r"\quad \text{if } x \le 1",
        r", \qquad 0 \le x \le 1.",
        r"\quad (x \le 1)",
        r"\tag{for $x < 1$}",
        r"\quad \forall x \in [0, 1]",
        r"\quad \text{by Lemma 2, for all } x \le 1",
    ],
)
def test_a_condition_beside_a_step_is_a_given(results_of, remark):
    assert [result.verdict for result in results_of(GIVEN + rf"\[ x^2 \le x {remark} \]")] == ["proved"]


@pytest.mark.parametrize(
    "remark",
    [
        r"\quad \text{(by AM-GM)}",
        r"\tag{since $1 + u \le e^u$ for all $u > 0$}",
        r"\quad \text{(taking logarithms)}",
        r"\qquad \text{(equality if $x = 1$)}",
        r"\quad \forall x \in \mathbb{R}",
        r"\quad \text{for } x \ge 1",
    ],
)
def test_a_reason_beside_a_slip_does_not_excuse_it(results_of, remark):
    assert [result.verdict for result in results_of(GIVEN + rf"\[ x^2 \le x {remark} \]")] == ["refuted"]


@pytest.mark.parametrize(
    "display",
    [
        r"\[ x^2 \le x \quad \text{for small $x$} \]",
        r"\[ x^2 \le x \quad \text{for } x \le c \]",
        r"\[ x^2 \le x \quad \text{for } x \in A \]",
        r"\[ x^2 \le x \iff x \le 1 \]",
        r"\[ x \le 1 \text{ or } x \ge 1 \]",
        r"\[ \forall x \le 1: \quad x^2 \le x \]",
        r"Suppose that \[ x^2 \le x \]",
        r"We solve \[ x^2 = x \]",
        r"\[ y = 2x \]",
        r"\[ \log 2 = 0.693 \]",
        r"\[ 7 = 2 \pmod{5} \]",
        r"\[ x + y = <x, y> + 1 \]",
        r"\[ \sqrt[3]{-x^3} = -x \]",
        r"\[ \log x (1 + y) = (1 + y) \log x \]",
        align(r"\min_x \quad & x^2 \\ \text{s.t.} \quad & x \le 1 \\ & y \le 1"),
        r"\[ x + x = 2x \qquad -y \le 0 \]",
        align(r"x &\le 2x, \quad 2y \le 3y \\ &\le 3x"),
        "% lemmata: given a_i \\ge i\n" + r"\[ \sum_{i=1}^2 a_i \ge 3 \]",
        "% lemmata: given a_i > 0\n% lemmata: let a_1 = 3\n" + r"\[ \sum_{i=1}^2 a_i \ge 3 \]",
        align(r"2xy &= 2x \\ & y"),
        align(r"(\# \text{ of weights}) &= 2 \cdot 3 = 6 \\ (\# \text{ of biases}) &= 1 + 1 = 2"),
    ],
)
def test_what_may_be_right_as_meant_is_not_accused(results_of, display):
    verdicts = {result.verdict for result in results_of(GIVEN + display)}
    assert verdicts
    assert verdicts <= {"unknown", "tested", "skipped", "proved"}


def test_steps_on_one_line_have_their_own_ids(steps_of):
    first, second = steps_of("\n\\[ a \\le b \\le c \\]")
    assert (first.id, second.id) == (f"{first.file}:2", f"{first.file}:2#2")


def test_the_two_epsilons_are_one_letter_unless_both_are_used(steps_of):
    comment = "% lemmata: given \\epsilon > 0\n"
    (step,) = steps_of(comment + r"\[ \varepsilon \ge 0 \]")
    assert [text(known.formula) for known in step.givens] == ["epsilon > 0"]
    assert steps_of(comment + r"\[ \varepsilon \ge \epsilon \]")[0].statement == "varepsilon >= epsilon"
