"""What the text gives is used, and only where it holds. The last step of each sample is the one at issue."""

import pytest

from symbolic import ReadError

PREAMBLE = r"""\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}\def\E{\mathbb{E}}
"""
ALGORITHM = r"""\begin{algorithm}\label{%s}\begin{algorithmic}
\State $x_{t+1} \gets x_t - %s g_t$ \end{algorithmic}\end{algorithm}
"""


@pytest.fixture
def last(results_of):
    return lambda source: results_of(PREAMBLE + source.replace(r"\[", "\n" + r"\["))[-1]


@pytest.mark.parametrize(
    "source",
    [
        r"Let $p$ be a probability. Then \[ p^2 \le p. \]",
        r"Let $x$ be real. We have \[ x^2 \le x, \] where $0 \le x \le 1$.",
        r"Define $h(u) = u^2 + u$. Then \[ h(a + 1) - h(a) = 2a + 2. \]",
        r"Define $h(u) = u e^u$. Then \[ h'(a) = (1 + a) e^a. \]",
        r"Define $a_{t+1} = 2a_t$. Then \[ a_{t+3} = 8a_t. \]",
        r"Let $w$ be a minimiser of $F$. Then \[ F(w) \le F(0). \]",
        r"Let $w \in \arg\min_u F(u)$. Then \[ F(w) \le F(0). \]",
        r"Let $P$ be a probability mass function. Then \[ \sum_x P(x)(1 + c) = 1 + c. \]",
        r"Then \[ \sum_x P(x) g(x) = \E_{X \sim P}[g(X)]. \]",
        r"All logarithms are to base $2$. Then \[ \log(2x) = 1 + \log x. \]",
        r"Then \[ \max_{x \in S} (2g(x) + 1) = 2 \max_{x \in S} g(x) + 1. \]",
        r"Then \[ \sum_{b \in \{0, 1\}} g(b) = g(0) + g(1). \]",
        r"\begin{lemma} For $x \in [0, 1]$, $g(x) \le 2x$. \end{lemma} So \[ g(1/2) \le 1. \]",
        r"\begin{lemma} Let $x \le 0$. Then so on. \end{lemma} \begin{proof} \[ x^3 \le 0 \] \end{proof}",
        r"""\begin{assumption}\label{a} Assume that $x \le 0$. \end{assumption}
        \begin{lemma} Under Assumption \ref{a}, \[ x^3 \le 0. \] \end{lemma}""",
        ALGORITHM % ("one", "2") + r"Then \[ x_{k+1} + 2g_k = x_k. \]",
    ],
)
def test_it_is_proved_from_the_text(last, source):
    assert last(source).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        r"We do not assume that $x \le 0$. Then \[ x^3 \le 0. \]",
        r"Let $t \ge 1$. Summing from $s = 1$ to $s = t$ is next. Then \[ t^2 = t. \]",
        r"Let $k \ge 1$. The identity is plain at $k = n$. Then \[ 2k = k + n. \]",
        r"Let $\log^2 y z := w$ be a positive number. Then \[ w^2 \le 0. \]",
        r"Typically $x \le 0$. Then \[ x^3 \le 0. \]",
        r"If $x \le 0$, all is well. Then \[ x^3 \le 0. \]",
        r"\begin{lemma} Let $x \le 0$. Then so on. \end{lemma} \begin{lemma} \[ x^3 \le 0 \] \end{lemma}",
        r"Let $\eta$ be real. Then \[ \eta^3 \ge 0. \]",
        r"\begin{lemma} For $x \in [0, 1]$, $g(x) \le 2x$. \end{lemma} So \[ g(2) \le 4. \]",
        r"\begin{lemma} For convex $g$, $g(x) \le 2x$. \end{lemma} Hence \[ 2g(x) \le 4x. \]",
        r"\begin{lemma} Then $0 \le g(x) \le x^2$. \end{lemma} \begin{proof} \[ g(x) \ge -1 \] \end{proof}",
        r"\begin{lemma} Now $a$ is at most $b$. \end{lemma} \begin{proof} \[ a - 1 \le b \] \end{proof}",
        r"It remains to show \[ g(x) \le x. \] We have \[ 2g(x) \le 2x. \]",
        r"We have \[ g(x) \le x. \] Indeed, \[ 2g(x) \le 2x. \]",
        r"\begin{align}\label{e} g(x) \le x. \end{align} To prove \eqref{e}, note \[ 2g(x) \le 2x. \]",
        r"Let $w \in \arg\min_{u \in K} F(u)$. Then \[ F(w) \le F(0). \]",
        r"Let $P$ be a probability mass function. Then \[ \sum_{x \in A} P(x) = 1. \]",
        r"Define $f(x) = x^2$. \section{Next} Let $f$ be a convex function. Then \[ f(2y) = 4f(y). \]",
        r"Set $c = 1/t$. Define $a_{t+1} = a_t + c$. Then \[ a_{s+1} = a_s + 1/s. \]",
        ALGORITHM % ("one", "2") + ALGORITHM % ("two", "3") + r"Then \[ x_{k+1} + 3g_k = x_k. \]",
        r"Then \[ \inf_{x \in S} e^{g(x)} > 0. \]",
        r"""\begin{lemma}[Pinsker] By Pinsker's inequality,
        \[ 2\mathrm{TV}(P, Q)^2 \le D(P \| Q). \] \end{lemma}""",
    ],
)
def test_it_is_not_proved_from_what_the_text_does_not_give(last, source):
    assert last(source).verdict != "proved"


@pytest.mark.parametrize(
    ("source", "title"),
    [
        (r"By Pinsker's inequality, \[ \mathrm{TV}(P, Q) \le \sqrt{D(P \| Q) / 2}. \]", "Pinsker"),
        (
            r"""The entropy obeys Fano's inequality, so
            \[ H(W \mid Y) \le 1 + \Pr(W \ne Y) \log |\mathcal{W}|. \]""",
            "Fano",
        ),
        (
            r"""Let $X_1, \dots, X_n$ be independent, and let $t > 0$.
            Assume that $0 \le X_i \le 1$ for all $i$. By Hoeffding's inequality,
            \[ \Pr\left(\frac1n \sum_{i=1}^n (X_i - \E[X_i]) \ge t\right) \le e^{-2nt^2}. \]""",
            "Hoeffding",
        ),
    ],
)
def test_a_theorem_that_the_text_names_is_used_and_cited(last, source, title):
    result = last(source)
    assert result.verdict == "proved"
    assert title == "Hoeffding" or result.rests_on == [f"{title}'s inequality"]


@pytest.mark.parametrize(
    ("source", "role"),
    [
        (r"Define \[ c = 2n. \]", "definition"),
        (r"Suppose that \[ x^2 \le x. \]", "assumption"),
        (r"Denote $w = 2a$, the loss satisfies \[ w + c = 2a + c. \]", "claim"),
        (r"We solve \[ x^2 = x. \]", "assumption"),
        (r"Hence \[ x^2 \approx x. \]", "other"),
        (r"\begin{lemma} The function \[ F(x) = x^2 + 1 \] is convex. \end{lemma}", "definition"),
        (r"Unrolling the recursion leaves \[ 2x = x + x. \]", "claim"),
    ],
)
def test_the_role_of_a_display(steps_of, source, role):
    assert [step.role for step in steps_of(source)] == [role]


def test_a_proof_lists_what_it_used_with_its_place(last):
    result = last("Let $x \\le 0$ and $y > 1$.\nSet $z = 2x$.\nThen \\[ z^3 \\le x^3. \\]")
    assert {(p["statement"], p["line"], p["origin"]) for p in result.premises} == {
        ("x <= 0", 2, "text"),
        ("z = 2*x", 3, "text"),
    }
    assert result.assumes == []


def test_a_step_has_the_number_that_is_printed(last):
    assert (
        last(r"\begin{lemma} \begin{equation} 2x = x + x \end{equation} \end{lemma}").label == "Lemma 1, (1)"
    )


def test_a_step_that_follows_from_a_suspect_one_is_not_proved(results_of):
    first, second = results_of(r"Hence \[ (a + b)^2 = a^2 - 2ab + b^2. \] So \[ 4ab = 0. \]")
    assert first.suspect
    assert (second.verdict, second.rests_on) == ("unknown", [first.id])


def test_a_statement_is_held_against_what_its_proof_reaches(results_of):
    statement, _ = results_of(
        PREAMBLE
        + r"""\begin{lemma} Let $n \ge 1$. Then \[ R(n) \le 2\sqrt{n}. \] \end{lemma}
        \begin{proof} We have \[ R(n) \le 4\sqrt{n}. \] \end{proof}"""
    )
    assert statement.suspect
    assert statement.fix == r"R(n) \le 4\sqrt{n}"


@pytest.mark.parametrize(
    "formula",
    [
        r"\|x\| \le 2\|y\|",
        r"\eta^2 L \le \eta",
        r"\log n \le n/10",
        r"D(P \| Q) \ge \log\frac{1 + \mathrm{TV}(P, Q)}{1 - \mathrm{TV}(P, Q)} - 2\mathrm{TV}(P, Q)",
        r"\Pr(M(x) \in S) \le e^\epsilon \Pr(M(x') \in S)",
        r"f(x_{t+1}) - f(x_t) = g(x_t)",
    ],
)
def test_a_step_that_may_lean_on_something_unsaid_is_no_suspect(last, formula):
    result = last(rf"Hence \[ {formula}. \]")
    assert (result.verdict, result.suspect) == ("unknown", False)


def test_an_undecided_step_says_what_it_needs(last):
    result = last(r"Hence \[ c + \sum_{i=1}^n e^{g(i)} \le c + \sum_{i=1}^n e^{h(i)}. \]")
    assert result.needs == "g(i) <= h(i) for all i with 1 <= i, i <= n"


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("gvien x > 0", "main.tex:1: .*did you mean given"),
        ("given x >", "main.tex:1: in this lemmata comment"),
        ("let a = a + 1", "defined by itself"),
        ("integer 2n", "expected a name"),
    ],
)
def test_a_comment_that_cannot_be_read_stops_the_run(steps_of, comment, message):
    with pytest.raises(ReadError, match=message):
        steps_of(f"% lemmata: {comment}\n\\[ a < b \\]")


def test_a_term_whose_name_begins_like_a_member_is_not_taken_for_one(last):
    result = last(r"Hence \[ \sum_{i=1}^n b_i + b_j(t) = \sum_{i=1}^n b_i - b_j(t) + 1. \]")
    assert result.verdict == "unknown"


def test_a_value_ends_where_its_symbol_is_let_vary(last):
    result = last(r"Set $b = 2$. The bound from some $b \le 2$ is weaker. We have \[ b^2 = 4. \]")
    assert result.verdict != "proved"


def test_a_proof_assumes_nothing_of_a_definition_that_it_does_not_use(last):
    result = last(
        r"Let $n = 2t + 1$. We have $\sum_{i=1}^t a_i \le c$. Hence \[ (n + 1)^2 = n^2 + 2n + 1. \]"
    )
    assert (result.verdict, result.assumes) == ("proved", [])


@pytest.mark.parametrize(
    ("source", "is_proved"),
    [
        (r"For the entropy, let $A + B = C + D$. Then \[ H(A - D, B) = H(C - B, B). \]", True),
        (r"For the entropy, let $A + B = C + D$. Then \[ H(A - C, B) = H(C - B, B). \]", False),
        (r"For the entropy, let $A + B \le C + D$. Then \[ H(A - D, B) = H(C - B, B). \]", False),
        (
            r"Noting that $y - f = u = (u_1, \dots, u_n) \in \mathbb{R}^n$, we get \[ \|y - f\| = \|u\|. \]",
            True,
        ),
        (
            r"Let $\mu$ be a measure. Then \[ \mu[f + 1] \mu[g + 1] = \mu[(f + 1)(g + 1)] \mu[1 + 0]. \]",
            False,
        ),
    ],
)
def test_an_equation_of_the_prose_is_used_as_far_as_it_goes(last, source, is_proved):
    assert (last(source).verdict == "proved") == is_proved


def test_an_update_after_a_branch_always_holds(last):
    program = (ALGORITHM % ("a", r"\eta")).replace(r"\State", r"\If{$t = 1$} \State start \EndIf \State")
    assert last(program + r"We have \[ x_{t+1} - x_t = -\eta g_t. \]").verdict == "proved"


def test_digits_after_a_formula_stay_apart_from_it(results_of):
    results = results_of(r"Assume that the split (age $<$40) is chosen. Hence \[ (a + 1)^2 \ge 0. \]")
    assert results[-1].verdict == "proved"


def test_a_pi_that_has_lost_its_subscript_is_not_refuted(results_of):
    assert all(r.verdict != "refuted" for r in results_of(r"The prior has weights $\pi_i$: $0 < \pi < 1$."))


def test_the_cells_of_an_array_are_formulas_of_their_own(steps_of):
    steps = steps_of(r"We have \[ \begin{array}{ll} U(0) = 5 & U(b) = 0 \end{array} \]")
    assert [step.statement for step in steps] == ["U(0) = 5", "U(b) = 0"]
