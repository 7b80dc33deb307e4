"""An instance of a general hypothesis becomes a premise, so only those that it covers may be taken."""

import pytest

from proofs_checks.documents import judge

BOUNDED = r"Assume that $a_t \le 1$ for all $t$."


@pytest.mark.parametrize(
    ("text", "formula", "follows"),
    [
        (BOUNDED, r"a_{T+1} + a_{2k} \le 2", True),
        (BOUNDED, r"a_{t+1/2} \le 1", False),
        (BOUNDED, r"a_{0.5} \le 1", False),
        (r"Assume that $a_{t+1} \le 1$ for all $t$.", r"a_T \le 1", True),
        (r"Assume that $a_{t+1/2} \le 1$ for all $t$.", r"a_T \le 1", False),
        (r"Assume that $a_{t+1,t} \le 1$ for all $t$.", r"a_{T,T-1} \le 1", True),
        (r"Assume that $a_t \le 1$ for all $t \ge 5$.", r"a_2 \le 1", False),
        (r"Assume that $b_\alpha \le 1$ for all $\alpha > 0$.", r"b_{1/2} \le 1", True),
        (r"Assume that $a_i \ge 0$ for $1 \le i \le n$.", r"\sum_{n=1}^N a_n \ge -1", False),
        (r"Assume that $a_i \ge 0$ for $1 \le i \le n$.", r"\sum_{n=1}^N \sum_{i=1}^n a_i \ge -1", False),
        (
            r"Assume that $a_i \le n$ for all $i$.",
            r"\sum_{n=1}^N \sum_{i=1}^n a_i \le \sum_{n=1}^N \sum_{i=1}^n n",
            False,
        ),
        (r"Assume that $a_i \ge 0$ for all $i$.", r"\sum_{n=1}^N \sum_{i=1}^n a_i \ge -1", True),
    ],
)
def test_an_instance_stays_within_what_was_said(steps_of, text, formula, follows):
    step = steps_of(rf"{text} We have \[ {formula} \]")[-1]
    assert (judge(step, 20 if follows else 1).verdict == "proved") == follows
