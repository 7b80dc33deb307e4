"""Where a hypothesis, a case or an earlier step holds."""

import tomllib
from pathlib import Path

import pytest

from proofs_checks.documents import judge

SCOPES = tomllib.loads((Path(__file__).parents[2] / "data" / "latex" / "scopes.toml").read_text())
KINDS = r"\newcommand{\E}{\mathbb{E}}" + "".join(
    rf"\newtheorem{{{kind}}}{{{kind.title()}}}" for kind in ("theorem", "lemma", "corollary", "assumption")
)


@pytest.fixture
def marked(steps_of):
    def result(source, seconds):
        line = source[: source.index("%!")].count("\n") + 1
        steps = [step for step in steps_of(KINDS + source) if step.line == line]
        return judge(sorted(steps, key=lambda step: not step.is_inline)[-1], seconds)

    return result


@pytest.mark.parametrize("name", SCOPES["proved"])
def test_it_reaches_the_step(marked, name):
    assert marked(SCOPES["proved"][name], 20).verdict == "proved"


@pytest.mark.parametrize("name", SCOPES["unproved"])
def test_it_does_not_reach_the_step(marked, name):
    result = marked(SCOPES["unproved"][name], 2)
    assert result.role == "claim"
    assert result.verdict != "proved"


@pytest.mark.parametrize("name", SCOPES["unflagged"])
def test_a_step_is_not_accused_under_it(marked, name):
    assert not marked(SCOPES["unflagged"][name], 5).suspect


def test_the_row_before_an_arrow_is_listed_with_its_own_line(marked):
    rows = r"\begin{align} (a+b)^2 &= a^2+b^2 \\" + "\n" + r"\Rightarrow (a+b)^2 - a^2 &= b^2 %!" + "\n"
    result = marked(rows + r"\end{align}", 20)
    assert [premise["line"] for premise in result.premises] == [1]
    assert [reason.rpartition(":")[2] for reason in result.rests_on] == ["1"]


def test_words_that_narrow_a_hypothesis_are_listed(marked):
    source = r"Suppose $d(u, v) \le c$ for all $u, v$ that differ once. Then \[ d(u, v) + 1 \le c + 1 \] %!"
    assert [said.partition(" of ")[0] for said in marked(source, 20).assumes] == ["the unread hypotheses"]


@pytest.mark.parametrize(
    "source",
    [
        r"Let $A, B$ be matrices, and $x$ a vector. Then \[ (A^{-1} + B) x = A^{-1} x - B x \] %!",
        r"Bits are added by XOR. Let $p < 1/2$. Then \[ (p + q)(1 - q) = p(1 - q) - q(1 - q) \] %!",
    ],
)
def test_a_custom_nearby_does_not_excuse_a_wrong_sign(marked, source):
    assert marked(source, 20).suspect
