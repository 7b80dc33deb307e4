"""The inequalities of `symbolic.information` are proved, and serve in other people's proofs."""

import subprocess
import sys

import pytest

from proofs_checks.judge.decide import decide
from symbolic import Claim, each, information

SECONDS = 60


@pytest.mark.parametrize("name", information.__all__)
def test_each_is_proved_for_any_size_from_nothing_cited(name):
    result = decide(getattr(information, name), SECONDS)
    assert (result.verdict, result.rests_on) == ("proved", [])
    assert result.points > 0


def test_one_serves_under_other_names():
    claim = Claim(
        "each row",
        let="w: index; d: index; f[w,d]: channel; prior[d]: positive distribution",
        show="for all w: KL(f[w], prior) >= 0",
        proof=each("w", information.gibbs.at(x="d", p="f[w,d]", q="prior[d]")),
    )
    result = decide(claim, SECONDS)
    assert (result.verdict, result.uses) == ("proved", ["information/gibbs"])


def test_gibbs_is_not_lent_to_weights_that_do_not_sum_to_one():
    claim = Claim(
        "too heavy",
        let="x: index; p[x]: distribution; q[x]: positive",
        show="KL(p, q) >= 0",
        proof=information.gibbs,
    )
    assert decide(claim, SECONDS).verdict == "refuted"


def test_importing_symbolic_does_not_read_them():
    program = "import sys, symbolic; sys.exit('symbolic.information' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
