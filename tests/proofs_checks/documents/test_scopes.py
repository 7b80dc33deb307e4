"""Where a hypothesis, a case or an earlier step holds. Each document has one step marked with %!."""

import pytest

from proofs_checks.documents import judge

KINDS = r"\newtheorem{lemma}{Lemma}\newtheorem{theorem}{Theorem}"
BOUND = r"\begin{lemma} For all $k \ge 0$, \begin{equation}\label{c} a_k \le 2k. \end{equation} \end{lemma}"
AT_LEAST_TWO = r"\begin{lemma}\label{big} Let $x \ge 2$. Then $x^3 \ge 8$. \end{lemma}"
SQUARE = "\n" + r"\[ x^2 \ge 2x \] %!" + "\n"
DESCENT = r"\begin{lemma} Let $h \le 1/L$. Then \begin{equation}\label{d} u \le v. \end{equation}\end{lemma}"
LOOP = r"""\begin{algorithm}\begin{algorithmic} \For{$j = 1, 2, \ldots, m$}
    \State $y_{j+1} = y_j - c g_j$ \EndFor \end{algorithmic}\end{algorithm}"""

HOLDS = {
    "both of a list": r"Let $r \le 1$ and $u$ be positive numbers. Then \[ r u \ge 0 \] %!",
    "the last of a list": r"Let $r \le 1$ and $n$ be a positive integer. Then \[ n \ge 1 \] %!",
    "a bound in words": r"Assume that $y$ is at most $c$. Then \[ y + 1 \le c + 1 \] %!",
    "an example, in its paragraph": r"An example is $R(u) = u^2$. Then \[ R(2u) = 4 R(u) \] %!",
    "a proof inside its lemma": r"\begin{lemma} Let $x \ge 2$. Then $x^3 \ge 8$. \begin{proof}"
    + SQUARE
    + r"\end{proof} \end{lemma}",
    "a run-in proof": AT_LEAST_TWO + r"\emph{Proof.} We have" + SQUARE,
    "a deferred run-in proof": AT_LEAST_TWO + r"\section{More} \textbf{Proof of Lemma \ref{big}.}" + SQUARE,
    "a loop's rounds": LOOP + r"Therefore \[ y_2 = y_1 - c g_1 \] %!",
    "a value for the whole paper": r"Throughout the paper, assume $u = 0$. \section{B} So \[ u + v = v \] %!",
    "notation after a case": r"Consider the case where $n$ is odd. Define $h(x) = x^2$. \section{B} Then"
    r"\[ h(2y) = 4 h(y) \] %!",
    "induction on k": BOUND + r"\begin{proof} We use induction on $k$. Suppose that \eqref{c} holds for"
    r" $m$. Then \[ a_m + 2 \le 2m + 2 \] %!" + "\n" + r"\end{proof}",
    "induction from before": BOUND + r"\begin{proof} By induction. Assume the claim holds for $k-1$."
    r" Then \[ a_{k-1} + 2 \le 2k \] %!" + "\n" + r"\end{proof}",
    "induction for a goal": r"\begin{proof} We show by induction that \[ b_n \le n. \] Assume it is true for"
    "\n" + r"$n = m$. Then \[ b_m + 1 \le m + 1 \] %!" + "\n" + r"\end{proof}",
    "a lemma whose bound is met": DESCENT + "\n" + r"Let $h \le 1/L$. By \eqref{d}, \[ 2u \le 2v \] %!",
    "a section of a set": r"Define $A = \{(s, a) : q(s, a) > 0\}$. Then"
    r"\[ \sum_{s \in S} (|A(s)| + 1) \ge \sum_{s \in S} |A(s)| \] %!",
}

NEED_NOT_HOLD = {
    "a clause before a plural list": r"If $r \le 1$ and $u, v$ are positive reals, then \[ r u \ge 0 \] %!",
    "a clause before a singular": r"If $r \le 1$ and $u$ is positive, then \[ r u \ge 0 \] %!",
    "a range before an article": r"Let $r > 0$ and $n$ be a positive integer. Then \[ r \ge 1 \] %!",
    "coefficients": r"Both coefficients of $x$ and $y$ are upper bounded by $c$. So \[ y + 1 \le c + 1 \] %!",
    "an example, later": "Another example is the penalty $R(u) = u^2$.\n\n" + r"Now \[ R(2u) = 4 R(u) \] %!",
    "the lemma before a proof inside its own": AT_LEAST_TWO + r"\begin{lemma} For real $x$, $x^2 \ge 0$."
    r"\begin{proof}" + SQUARE + r"\end{proof} \end{lemma}",
    "after a run-in proof": AT_LEAST_TWO + r"\emph{Proof.} Cube $x$. \qed In the rest," + SQUARE,
    "after its square": AT_LEAST_TWO + r"\emph{Proof.} Cube $x$. $\square$ In the rest," + SQUARE,
    "after a proof that is elsewhere": AT_LEAST_TWO + "Proof: See the appendix.\n\nWe have" + SQUARE,
    "a sentence about a proof": AT_LEAST_TWO + r"Proof of Lemma \ref{big} is omitted. We have" + SQUARE,
    "another theorem's run-in proof": AT_LEAST_TWO + r"\section{Proof of Lemma \ref{big}}"
    r"\begin{theorem}\label{t} For every $x > 0$, $x^3 > 0$. \end{theorem} \emph{Proof of Theorem \ref{t}.}"
    + SQUARE,
    "before a loop's first round": LOOP + r"Therefore \[ y_1 = y_0 - c g_0 \] %!",
    "a value of another section": r"Throughout, assume $u = 0$. \section{B} So \[ u + v = v \] %!",
    "notation by cases": r"Case 1: define $h(x) = x$. Case 2: define $h(x) = x^2$. \section{B} Then"
    r"\[ h(2y) = 4 h(y) \] %!",
    "the next round of an induction": BOUND + r"\begin{proof} By induction. Assume the claim holds for $k$."
    r" Then \[ a_{k+1} \le 2k + 2 \] %!" + "\n" + r"\end{proof}",
    "a repeated hypothesis": r"\begin{proof} Assume $p_n = q_n$. Steps agree and $p_n = q_n$"
    r" by the induction hypothesis, giving \[ p_{n+1} = q_{n+1} \] %!" + "\n" + r"\end{proof}",
    "a goal that looks like a definition": r"We shall show that \[ a_k = 2k. \]" + "\n"
    r"We have \[ a_{m+1} = 2m + 2 \] %!",
    "a goal after its full stop": r"We must show that $x$ meets the bound. \[ 2x + 4 \le 5 \]" + "\n"
    r"Now \[ 4x \le 2 \] %!",
    "a case between rows": r"Let $k > 0$. \begin{align*} |u| &= \sqrt{u^2} \intertext{Case 1: $u = 3k$.} &= 3k"
    r"\intertext{Case 2: $u = 0$.} &= 0 \intertext{In the worst case,}" + "\n" + r"&\le k %!" + "\n"
    r"\end{align*}",
    "an implication in another case": r"\begin{align*} u &\le 1 \intertext{If $a \le b$,} \implies u &\le"
    r" \min(a, b) + q \\ &= a + q \intertext{If $a > b$,} \implies u &\le 2\min(a, b) \\" + "\n"
    r"&= 2a %!" + "\n" + r"\end{align*}",
    "a step of another case": r"\begin{proof} First, consider the case where the list is sorted. Then"
    r"\[ 2c = 4m. \] Now, consider the case where it is not. Then" + "\n" + r"\[ c + 1 = 2m + 1 \] %!" + "\n"
    r"\end{proof}",
    "a theorem from one case": r"\begin{theorem} Let $u$ be real. Then \[ |u| + 1 = u + 1 \] %!" + "\n"
    r"\end{theorem} \begin{proof} Suppose that the number is not negative. Then \[ |u| = u. \] \end{proof}",
    "a theorem from its copy": r"We will use \begin{equation}\label{z} g(x) \le 0. \end{equation}" + "\n"
    r"\begin{lemma} As \eqref{z} says, \[ g(x) \le 0 \] %!" + "\n" + r"\end{lemma}",
    "a definition made anew": r"Define $d = a + 2b$. Assuming $d = a + 2m > 0$, we get \[ d - a = 2b \] %!",
    "one made anew between rows": r"Define $d = a + 2b$. \begin{align*} u &\le v"
    r"\intertext{With $d = a + 2m$,}" + "\n" + r"d - a &= 2b %!" + "\n" + r"\end{align*}",
    "a withdrawn definition": r"Define $b = g(r)$. That may not be possible, so we instead call $r$ the least"
    r" such point. Hence \[ g(r) + 1 \ge b + 1 \] %!",
    "a choice outside the range": r"For every $t > 0$ we have $2t > t$. So \[ 2p \le 2 e^{-t y}. \]" + "\n"
    r"Choose $t = y$. Then \[ p \le e^{-y^2} \] %!",
    "a denied hypothesis": r"\begin{theorem} Let $w$ be a minimizer. Then \begin{equation}\label{e} J(w) = m."
    r"\end{equation} \end{theorem}" + "\n" + r"If $w$ is not one, \eqref{e} becomes \[ J(w) \le m \] %!",
    "a case with other symbols": r"If $g(x) \ne h(x)$, then \[ |X| \ge 1. \]" + "\n"
    r"On average, \[ \mathbb{E}[|X|] \ge 1 \] %!",
    "a lemma whose bound is on another symbol": DESCENT + "\n" + r"By \eqref{d}, \[ 2u \le 2v \] %!",
    "the first round at which": r"Write $r$ for the first round on which $z_k > q$. So \[ z_k \ge q \] %!",
    "a range inside a hypothesis": r"\begin{lemma} If it holds for all $s \le m - 1$, then $a_s \le b$."
    r"\end{lemma}" + "\n" + r"\begin{proof} We have \[ 2s \le 2m - 2 \] %!" + "\n" + r"\end{proof}",
    "another part": r"\begin{proof} Part A: the fair coin. Here \[ 4p(1-p) = 1. \]" + "\n"
    r"Part B: any coin. Therefore \[ p(1-p) \ge 1/4 \] %!" + "\n" + r"\end{proof}",
    "pairs of a kind only": r"Suppose $d(u, v) \le c$ for all $u, v$ differing in one entry. Then"
    r"\[ d(x, y) + 1 \le c + 1 \] %!",
}


@pytest.fixture
def marked(steps_of):
    def result(source, seconds):
        line = source[: source.index("%!")].count("\n") + 1
        return judge([step for step in steps_of(KINDS + source) if step.line == line][-1], seconds)

    return result


@pytest.mark.parametrize("name", HOLDS)
def test_it_reaches_the_step(marked, name):
    assert marked(HOLDS[name], 20).verdict == "proved"


@pytest.mark.parametrize("name", NEED_NOT_HOLD)
def test_it_does_not_reach_the_step(marked, name):
    result = marked(NEED_NOT_HOLD[name], 2)
    assert result.role == "claim"
    assert result.verdict != "proved"


def test_the_row_before_an_arrow_is_listed_with_its_own_line(marked):
    rows = r"\begin{align} (a+b)^2 &= a^2+b^2 \\" + "\n" + r"\Rightarrow (a+b)^2 - a^2 &= b^2 %!" + "\n"
    result = marked(rows + r"\end{align}", 20)
    assert [premise["line"] for premise in result.premises] == [1]
    assert [reason.rpartition(":")[2] for reason in result.rests_on] == ["1"]


def test_words_that_narrow_a_hypothesis_are_listed(marked):
    source = r"Suppose $d(u, v) \le c$ for all $u, v$ that differ once. Then \[ d(u, v) + 1 \le c + 1 \] %!"
    assert [said.partition(" of ")[0] for said in marked(source, 20).assumes] == ["the unread hypotheses"]
