"""A symbol, a definition or a lemma is taken no further than the text takes it."""

import pytest

from proofs_checks.documents import judge
from proofs_checks.run.fingerprints import Placeless


def document(text, formula):
    return f"{text}\nWe have \\[ {formula} \\]"


def lemma(hypotheses, conclusion, text=""):
    statement = rf"\begin{{lemma}}\label{{l}} {hypotheses} Then \[ {conclusion}. \] \end{{lemma}}"
    return rf"{statement} {text} By Lemma~\ref{{l}},"


PULLED_OUT = r"\mathbb{E}[c X] = c \, \mathbb{E}[X]"
ON_A = r"Let $f(x) = x$ for $x \in A$."
IN_D = r"Let $x \in \mathbb{R}^d$.", r"\Phi(x) \le \sqrt{d} \|x\|"
SUM = r"\section{A} Let $S = a + b$. \section{B}"
FROBENIUS = r"Let $\|\cdot\|$ denote the Frobenius norm. Let $A$ and $B$ be matrices."
OF_ENTRIES = r"Let $f(x) = \sum_{i=1}^n x_i^2$."
UP_TO_N = r"Let $a_k = 1/k$ for $1 \le k \le n$."

# Whether it is proved, the text before a step, and the step.
STEPS = [
    (True, "Let $R > 0$.", "R(T + 1) = RT + R"),
    (False, "Let $R(T)$ be the regret and let $R > 0$.", "R(T + 1) = RT + R"),
    (False, "Let $R(t)$ be the regret. " + "Take $a$. " * 50 + "Let $R > 0$.", "R(T + 1) = RT + R"),
    (True, "Let $p(x)$ be a density and let $p > 0$.", "p(1 - q) = p - pq"),
    (True, "Let $p(x)$ be a polynomial. Let $x = y$.", "p(x) = p(y)"),
    (False, "Let $p(x)$ and $p(y)$ be the marginals. Let $x = y$.", "p(x) = p(y)"),
    (False, "Let $f(x)$ and $f(y)$ be the two densities. Let $x = y$.", "f(x) = f(y)"),
    (False, r"Let $p(x, y)$ be a law. Suppose $p(x) \le 1$ for all $x$.", r"p(y) \le 2"),
    (True, r"Let $p(x, y)$ be a law. Suppose $p(x) \le 1$ for all $x$.", r"p(x) \le 2"),
    (True, "", PULLED_OUT),
    (True, r"\def\x{\mbox{\boldmath $x$}}", r"\|\x\|^2 = \bm{x}^T \x"),
    (False, "", r"\mbox{{\boldmath $\mu$}}_1 = \mu_1"),
    (False, r"Experiment 1: Then \[ f(r) = 4. \] Experiment 2: It is harder.", "f(r) + 1 = 5"),
    (False, "", "P^T(k) j = P^T(j) k"),
    (True, "", r"\log \frac{1}{n} \sum_{i=1}^n e^{a_i} = \log \left(\sum_{i=1}^n e^{a_i} / n\right)"),
    (True, "", r"\log \frac{1}{d} \sum_{i=1}^n a_i = -\log(d) \sum_{i=1}^n a_i"),
    (False, r"\subsection{Pareto} Then \[ F(x) = 1 - u. \] \subsection{Burr}", "F(x) + u = 1"),
    (True, r"\subsection{A} Then \[ F(x) = 1 - u. \label{F} \] \subsection{B}", "F(x) + u = 1"),
    (False, "Let $w_t$ be a random variable.", r"\mathbb{E}[w_t w_1] = w_1 \mathbb{E}[w_t]"),
    (True, "Let $c$ be the mean of a random variable.", PULLED_OUT),
    (False, "Let $c$ be the largest eigenvalue of a random matrix.", PULLED_OUT),
    (False, "Let $c$ be the number of heads.", PULLED_OUT),
    (False, "Let $c$ be an adaptive step size.", PULLED_OUT),
    (False, "We draw $b$ and $c$ from $P$.", PULLED_OUT),
    (False, "Let $c$ have variance $1$.", PULLED_OUT),
    (False, r"Let $Y$ be a random variable. Suppose that $c = Y^2$. \section{B}", PULLED_OUT),
    (True, lemma("Let $x$ be a real number.", r"g(x) \le x"), r"g(y) \le y + 1"),
    (False, lemma("Let $x$ be a real number. Suppose that it is positive.", "|x| = x"), "|y| = y"),
    (False, lemma("Let $x > 0$ be large.", r"g(x) \le x"), r"g(3) \le 3"),
    (False, lemma(r"Let $x > 0$ and suppose that \[ x \prec 1. \]", r"g(x) \le x"), r"g(3) \le 3"),
    (False, lemma("Let $p$ be a distribution.", r"\|p\|_1 = 1"), r"\|p - q\|_1 = 1"),
    (True, lemma(*IN_D, r"Let $y \in \mathbb{R}^d$."), r"\Phi(y) \le \sqrt{d} \|y\|"),
    (False, lemma(*IN_D, r"Let $y \in \mathbb{R}^m$."), r"\Phi(y) \le \sqrt{d} \|y\|"),
    (False, lemma(*IN_D, r"Let $x \in \mathbb{R}^m$."), r"\Phi(x) \le \sqrt{d} \|x\|"),
    (True, ON_A + r" Let $y \in A$.", "f(y) = y"),
    (True, ON_A, r"\sum_{y \in A} f(y) = \sum_{y \in A} y"),
    (False, ON_A, "f(y) = y"),
    (False, ON_A, r"\sum_{x \in B} f(x) = \sum_{x \in B} x"),
    (False, "Let $f(x) = x$ for $x$ in $A$.", "f(y) = y"),
    (False, "Let $f(x) = x$ on $A$.", "f(y) = y"),
    (False, r"Let $f(x) = x$ for $x \notin A$.", "f(y) = y"),
    (False, r"Let $f(n) = n$ for $n \in \mathbb{Z}$.", "f(1/2) = 1/2"),
    (False, r"Let $a_i = 2i$ for $i \in S$.", "a_j = 2j"),
    (
        False,
        "Let $A$ be any matrix and write $B$ for it.",
        r"\langle x, y \rangle_A = \langle y, x \rangle_A",
    ),
    (True, r"Set \[ S = a + b. \] Here $S$ denotes the total.", "S - b = a"),
    (False, SUM + " Here $S$ denotes their product.", "S - b = a"),
    (False, SUM + " Let $a$ be a new number.", "S - b = a"),
    (False, SUM + r" Suppose that $S = ab$. \section{C}", "S - b = a"),
    (False, r"\section{A} We can set $a = 2b$. \section{B}", "a - b = b"),
    (False, r"We compare it with the simpler value $\beta(n) = 2n$.", r"\beta(3) = 6"),
    (False, r"Let $\eta = 1/L$. We now double $\eta$.", r"\eta L = 1"),
    (False, r"Fix $t$. Suppose $x_t \ge 0$.", r"\int_0^1 x_t \, dt \ge 0"),
    (False, r"Let $\mu$ be a signed measure.", r"\int f^2 \, d\mu \ge 0"),
    (False, "", r"\int_\gamma |f(z)|^2 \, dz \ge 0"),
    (False, "Let $x > 0$.", r"\int_{\mathbb{R}} x^3 \, d\mu \ge 0"),
    (False, "Let $y = x^2$.", r"y \int_A f(x) \, dx = \int_A y f(x) \, dx"),
    (False, "", r"\sum_{k=1/2}^{3/2} k g(k)^2 \le \sum_{k=1/2}^{3/2} k^2 g(k)^2"),
    (True, r"Suppose $a_i \ge 0$ for $1 \le i \le n$.", r"\sum_{k=1}^n a_k \ge 0"),
    (False, r"Suppose $a_i \ge 0$ for $1 \le i \le n$.", r"\sum_{n=1}^N a_n \ge 0"),
    (False, "We use differential entropy. Suppose that $H(X) = H(Y)$.", "h(X) = h(Y)"),
    (True, FROBENIUS, r"\|A + B\|^2 \le 2\|A\|^2 + 2\|B\|^2"),
    (False, FROBENIUS, r"\|A\| \le \|A\|_2"),
    (True, "", r"\{2x\} = 2x"),
    (False, "Braces denote the fractional part.", r"\{2x\} = 2x"),
    (True, UP_TO_N, r"\sum_{k=1}^{n} a_k = \sum_{k=1}^{n} 1/k"),
    (True, UP_TO_N, "a_n = 1/n"),
    (False, UP_TO_N, r"\sum_{k=1}^{2n} a_k = \sum_{k=1}^{2n} 1/k"),
    (False, UP_TO_N, "a_{2n} = 1/(2n)"),
    (False, UP_TO_N, "a_{n+1} = 1/(n+1)"),
    (False, "Let $x + y = z$ modulo 2.", "z - y = x"),
    (False, "Let $W$ be the indicator of $X + Y = Z$.", "Z - Y = X"),
    (True, r"Suppose $f(n) \ge 0$ for all $n \ge 1$. Let $m \ge 2$.", r"f(2m) \ge 0"),
    (False, r"Suppose $f(n) \ge 0$ for all $n \ge 1$. Let $m \ge 2$.", r"f(m/2) \ge 0"),
    (True, OF_ENTRIES, r"f(y) = \sum_{i=1}^n y_i^2"),
    (True, OF_ENTRIES, r"f(w_t) = \sum_{i=1}^n w_{t,i}^2"),
    (False, OF_ENTRIES, "f(y) = f(z)"),
    (False, OF_ENTRIES, "f(2x) = f(x)"),
    (False, "Let $f(x) = x_1 + x_2$.", "f(y) = f(z)"),
    (False, r"Suppose that $g(x) \le \sum_{i=1}^n x_i$ for all $x$.", r"g(y) \le \sum_{i=1}^n x_i"),
    (False, r"\section{A} Let $x_t = 2t$. \section{B}", r"x_t \le 2t"),
    (False, r"\begin{proof} Suppose $a \le b$. Then $a - 1 < b$. On the other hand,", r"2a \le 2b"),
    (False, "Let $F(x) = x + x_{\\max}$.", "F(u) - F(z) = u - z"),
    (False, "Let $F(f) = f(0) + f'(0)$.", "F(g) - F(h) = g(0) - h(0)"),
    (False, r"Let $F(A) = \|A\| + \|A^\dagger\|$.", r"F(B) - F(C) = \|B\| - \|C\|"),
    (False, r"Let $Z = e^x$ and $F(x) = x + \log Z$.", "F(a) - F(b) = a - b"),
    (True, "Let $F(x) = x - x^*$.", "F(u) - F(z) = u - z"),
    (False, "", r"\max_{x \in A} \sum_i x_i \le \sum_i x_i"),
    (False, "", r"\sum_{x^n} \sum_{y^n} g(x^n, y^n) = \sum_{x^n} \sum_{y^n} g(y^n, y^n)"),
    (True, "", r"\sum_{x^n} \sum_{y^n} g(x^n, y^n) = \sum_{y^n} \sum_{x^n} g(x^n, y^n)"),
    (False, "", "x_{(1)} = x_1"),
    (False, "", r"\sum_{i=1}^k x_{(i)} = k x_{(i)}"),
    (True, "", r"\sum_{i=1}^k 2x_{(i)} = 2 \sum_{j=1}^k x_{(j)}"),
    (False, "Let $w^t$ be the weight at round $t$.", r"w^{t+1} = w \cdot w^t"),
    (False, r"Let $X^n = (X_1, \dots, X_n)$.", r"X^n = X \cdot X^{n-1}"),
    (True, r"Define \[ A_k^m := k + m. \]", "A_{k+1}^m = A_k^{m+1}"),
    (False, "Let $z$ be a complex number.", r"z^2 \ge 0"),
    (True, "Let $f(x) = x - x_0$.", "f(y) = y - x_0"),
    (True, r"Let $f(x) = \sum_{i=1}^n (x - x_i)$.", r"f(y) = \sum_{i=1}^n (y - x_i)"),
    (False, r"It remains to show that \[ 2a > 2b, \] which is equivalent to \[ a > b. \]", "a + 1 > b"),
    (False, r"The map is tame if and only if \[ a \le b. \]", r"a \le b + 1"),
    (True, r"We have \[ f(a) > 1, \] which is equivalent to \[ a > b. \]", "a + 1 > b"),
    (True, "", r"\mathbb{V}ar(2X) = 4 \mathbb{V}ar(X)"),
    (False, "", "LS(x) S(y) = LS(y) S(x)"),
    (True, "Let $L > 0$.", "LS(x) S(y) = LS(y) S(x)"),
    (False, "", r"\nu(A \times B) = \nu(B \times A)"),
    (False, "", r"KL(\mu \times \nu \| \xi) = KL(\nu \times \mu \| \xi)"),
    (True, "", r"f(2 \times x) = f(2x)"),
    (False, "", "1_A(x) y = 1_A(y) x"),
    (True, "", r"1_A(x) \le 1"),
    (False, r"We define $u, \Psi_t^m$ as below.", r"\Psi_t^m \Psi_t = \Psi_t^{m+1}"),
    (False, "We extend the proof from integers $p$ to all $p$.", r"\lfloor p \rfloor = p"),
    (True, "", r"\prod_{i=1}^n (1 - a_i) \|e\| = \|e\| \prod_{i=1}^n (1 - a_i)"),
    (True, "", r"\prod_{i=1}^2 (1 - a) c = (1 - a)^2 c^2"),
    (False, "", r"\prod_{i=1}^2 (1 - a_i) c = c^2 \prod_{i=1}^2 (1 - a_i)"),
]


@pytest.mark.parametrize(("is_proved", "text", "formula"), STEPS)
def test_a_step_is_proved_only_as_the_text_means_it(steps_of, is_proved, text, formula):
    verdict = judge(steps_of(document(text, formula))[-1], 20 if is_proved else 1).verdict
    assert verdict != "skipped"
    assert (verdict == "proved") == is_proved


def test_words_in_an_inline_formula_are_read_once(results_of):
    [result] = results_of(r"Hence $b(\text{old value}) + 1 > b(\text{old value})$.")
    assert result.verdict == "proved"


def test_sets_are_not_added_as_numbers(results_of):
    [result] = results_of(document("Let $A$, $B$ and $C$ be sets with $A + B = C$.", "C - B = A"))
    assert (result.verdict, result.reason) == ("skipped", "sums and differences of sets are not read")


@pytest.mark.parametrize("term", [r"\int_0^1 x^2 \, dx", r"\sum_{k=1}^\infty 4^{-k}", "1/3"])
def test_a_rounded_decimal_is_not_refuted_but_a_wrong_one_is(results_of, term):
    verdicts = [results_of(document("", f"{term} = {value}"))[0].verdict for value in ("0.333", "0.338")]
    assert verdicts == ["unknown", "refuted"]


def test_a_proof_lists_the_hypotheses_that_were_not_read(steps_of):
    text = lemma("Let $g$ be a tame function. Let $x > 0$.", r"g(x) \le x")
    stated, applied = steps_of(document(text, r"g(2) \le 3"))
    placeless = Placeless(applied)
    assert placeless.placed(judge(placeless.step, 20)).assumes == [f"the unread hypotheses of {stated.id}"]


def test_a_proof_lists_the_set_in_which_it_takes_a_point_to_lie(results_of):
    assert results_of(document(ON_A, "f(x) + 1 = x + 1"))[-1].assumes == ["x in A"]


@pytest.mark.parametrize("words", ["", "We now double the step size.", "Now take twice the step size."])
def test_a_value_that_is_changed_in_words_is_no_ground_for_suspicion(results_of, words):
    text = rf"Let $x_{{t+1}} = x_t - \eta g_t$. {words}"
    assert results_of(document(text, r"x_{t+1} - x_t = -2\eta g_t"))[-1].suspect == (not words)


def test_a_range_that_is_given_as_a_reason_is_a_step(results_of):
    reason, step = results_of("Let $x \\ge 0$. Since $x \\le 1$,\nwe have \\[ x^2 \\le x. \\]")
    assert (reason.statement, reason.verdict, reason.suspect) == ("x <= 1", "unknown", False)
    assert (step.verdict, step.rests_on) == ("proved", [reason.id])
    assert "x <= 1" in [premise["statement"] for premise in step.premises]


@pytest.mark.parametrize("words", [r"\] since", r". \] The last inequality holds since"])
def test_a_reason_may_come_after_its_step(results_of, words):
    step, *reasons = results_of(rf"Let $x$ be real. We have \[ x^2 \le x {words} $0 \le x \le 1$.")
    assert (step.verdict, set(step.rests_on)) == ("proved", {reason.id for reason in reasons})


def test_a_reason_that_follows_from_the_hypotheses_is_proved(results_of):
    results = results_of("Let $0 \\le x \\le 1/2$. Since $x \\le 1$,\nwe have \\[ x^2 \\le x. \\]")
    assert [(result.verdict, result.rests_on) for result in results] == [("proved", [])] * 2


def test_a_reason_in_words_is_cited(results_of):
    [result] = results_of(r"Let $x$ be real. Since $x$ is positive, we have \[ x^3 + x \ge x. \]")
    assert result.verdict == "proved"
    assert result.rests_on[0].startswith("the reason given at ")


@pytest.mark.parametrize(
    "source",
    [
        r"We have \[ g(x) \le 1 \] since $g(x) \le 1$.",
        r"Since $x \le 1$, we have \[ 1 \ge x. \]",
        r"We have \[ a \le b. \] The last inequality holds because $a \le b$.",
    ],
)
def test_a_step_is_not_proved_from_its_restatement(results_of, source):
    assert {(result.verdict, result.suspect) for result in results_of(source)} == {("unknown", False)}


def test_a_proof_lists_the_bound_within_which_it_takes_a_subscript_to_lie(results_of):
    source = document(r"Let $a_t = 2t$ for $t \le m$.", r"\sum_{t=1}^T a_t = \sum_{t=1}^T 2t")
    assert "T <= m" in results_of(source)[-1].assumes
