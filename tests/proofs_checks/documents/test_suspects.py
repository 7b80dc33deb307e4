"""Which failing steps are accused, and with what fix."""

import re
import tomllib
from pathlib import Path

import pytest

SLIPS = tomllib.loads((Path(__file__).parents[2] / "data" / "latex" / "slips.toml").read_text("utf-8"))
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


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        (r"(a + 1)^4 = a^4 + 4a^3 + 10a^2 + 4a + 1", r"(a + 1)^4 = a^4 + 4a^3 + 6a^2 + 4a + 1"),
        (r"\frac{x}{3} + \frac{x}{4} = \frac{7x}{34}", r"\frac{x}{3} + \frac{x}{4} = \frac{7x}{12}"),
        (r"e^{-\frac{c}{2} \log n} = n^{-2c}", r"e^{-\frac{c}{2} \log n} = n^{-\frac{1}{2}c}"),
        (r"\sqrt{n^2 + n^2 + n^2} = 5n", r"= \sqrt{3}n"),
        (r"\|3u + v\|^2 = 9\|u\|^2 + 10\langle u, v \rangle + \|v\|^2", r"+ 6\langle u, v \rangle + \|v\|^2"),
    ],
)
def test_a_wrong_constant_is_solved_for(results_of, typed, fix):
    result = results_of(rf"Let $n > 1$. Hence \[ {typed}. \]")[-1]
    assert result.suspect
    assert result.fix.replace(" ", "").endswith(fix.replace(" ", ""))


def test_no_constant_is_solved_for_between_values(results_of):
    assert not results_of(r"Let $n = 1000$. Other sizes were tried. Hence \[ n/2 = 37. \]")[-1].fix


@pytest.mark.parametrize(
    ("middle", "last", "accused"),
    [("-", "+ 4a", [True, False]), ("+", "- 4a", [False, True]), ("-", "", [True, False])],
)
def test_a_slip_in_a_chain_is_listed_once(results_of, middle, last, accused):
    chain = rf"Hence \begin{{align}} (a+1)^2 &= a^2 {middle} 2a + 1 \\ &= (a-1)^2 {last}. \end{{align}}"
    results = results_of(f"Let $a > 0$. {chain}")[-2:]
    assert [result.suspect for result in results] == accused
    assert ("holds the slip of" in results[1].reason) == (middle == "-" and bool(last))


def test_a_wrong_derivative_is_found_with_its_fix(results_of):
    [result] = results_of(r"We have \[ \frac{d}{dx} x^3 = 2x^2. \]")
    assert result.suspect
    assert result.fix.endswith("3x^2")


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_found_with_a_fix_and_its_correction_is_proved(results_of, name):
    [line] = {SLIPS[name].count("\n", 0, found.start()) + 1 for found in re.finditer("«", SLIPS[name])}
    typed, meant = (results_of(re.sub("«(.*?)¦(.*?)»", kept, SLIPS[name])) for kept in (r"\1", r"\2"))
    assert any(result.suspect and result.fix for result in typed if result.line == line)
    assert {result.verdict for result in meant if result.line == line} == {"proved"}


def test_a_number_that_is_compared_with_a_fraction_is_no_residue(results_of):
    step = r"Then \[ (1 - p)(1 - q) = 1 - p - q - pq. \]"
    assert not results_of(f"The noise is added modulo 2. {step}")[-1].suspect
    assert results_of(rf"The noise is added modulo 2. Let $p \le 1/2$. {step}")[-1].suspect
