"""Unread words keep a step from being accused, unless one turned sign makes it a true equation."""

import pytest

UNREAD = r"Let $a$ be admissible and let $b$ be tame. Then"


@pytest.mark.parametrize(
    ("source", "fix"),
    [
        (UNREAD + r"\[ (a + b)^2 = a^2 - 2ab + b^2. \]", "(a + b)^2 = a^2 + 2ab + b^2"),
        (
            r"Hence \[ \sum_{i=1}^n (a_i + 1) = \sum_{i=1}^n a_i - n. \]",
            r"\sum_{i=1}^n (a_i + 1) = \sum_{i=1}^n a_i + n",
        ),
        (
            UNREAD + r"\[ \frac{a + b}{a - b} = 1 - \frac{2b}{a - b}. \]",
            r"\frac{a + b}{a - b} = 1 + \frac{2b}{a - b}",
        ),
        (r"The entropy obeys \[ H(X, Y) = H(Y) - H(X | Y). \]", "H(X, Y) = H(Y) + H(X | Y)"),
        (r"Hence \[ s + \sum_{k=1}^\infty 2^{-k} = s - 1. \]", r"s + \sum_{k=1}^\infty 2^{-k} = s + 1"),
        (
            r"Hence \[ c + \int_0^1 t \|x\|^2 \, dt = c - \|x\|^2 \int_0^1 t \, dt. \]",
            r"c + \int_0^1 t \|x\|^2 dt = c + \|x\|^2 \int_0^1 t dt",
        ),
        (
            r"Let $a > 0$. Hence \[ a + 1 = a - 1. \] Also \[ (a + 1)^2 = a^2 - 2a + 1. \]",
            "(a + 1)^2 = a^2 + 2a + 1",
        ),
        (
            r"\begin{proof} We argue by contradiction. \end{proof} Hence \[ 2(a + b) = 2a - 2b. \]",
            "2(a + b) = 2a + 2b",
        ),
    ],
)
def test_a_wrong_sign_is_found(results_of, source, fix):
    result = results_of(source)[-1]
    assert result.suspect
    assert result.fix.replace(r"\,", "").split() == fix.split()


@pytest.mark.parametrize(
    "source",
    [
        UNREAD + r"\[ (a + b)^2 = a + 2ab + b^2. \]",
        r"It is not true that \[ (a + b)^2 = a^2 - 2ab + b^2. \]",
        r"We work in a field of characteristic two. Hence \[ (a + b)^2 = a^2 + b^2 = a^2 - b^2. \]",
        r"We ignore rounding. Let $n \ge 1$. Hence \[ 2 \lceil n/2 \rceil \le n. \]",
        r"Let $\gamma \le 1$ and $\mu \le 1/2$ be positive. The second is \[ \gamma\mu \ge 3/4. \]",
        r"We have \[ u(x) - u(y) \le S(x). \] Likewise \[ u(y) - u(x) \le S(x). \]",
        r"Let $A$ be a matrix. Hence \[ \frac12 (\|A\|_F + \|A^\top\|_F) = \|A\|_F. \]",
        r"Hence \[ c = \frac{1}{n} \sum_{i=1}^n \Pr[x_i = y] = 0. \]",
    ],
)
def test_a_step_that_may_be_right_is_no_suspect(results_of, source):
    assert not any(result.suspect or result.verdict == "refuted" for result in results_of(source))
