"""Claims that are large but easy get their verdicts, and leave nothing behind in the process."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from threading import Event

import numpy as np
import pytest
import z3
from flint import ctx

from proofs_checks.judge.decide import decide
from proofs_checks.kernel import arith
from proofs_checks.kernel.steps import Arith
from symbolic import Claim
from symbolic.numeric.floats import Floats
from symbolic.precision import working_precision
from symbolic.syntax.parser import parse

NESTED = reduce("abs({} - {})".format, range(30), "x")
MANY = [f"x{k}" for k in range(300)]


@pytest.mark.parametrize(
    ("given", "show", "verdict"),
    [
        ([], f"{NESTED} >= 0", "proved"),
        ([], f"{NESTED} >= 1", "refuted"),
        ([f"x{k + 1} > x{k}" for k in range(1000)], "x5 > x2", "proved"),
        ([f"{name} > 0" for name in MANY], f"{' + '.join(MANY)} > 1", "refuted"),
    ],
    ids=["nested and true", "nested and false", "1000 givens", "300 variables"],
)
def test_the_verdict(given, show, verdict):
    assert decide(Claim("c", given=given, show=show), 60).verdict == verdict


def test_a_witness_holds_only_the_members_that_occur():
    assert list(decide(Claim("c", show="a[10^7] > 0"), 60).witness["a"]) == [10**7]


def test_a_name_that_begins_like_a_member_is_none():
    point = {"a[1]": np.ones(1), "a[t] - b": np.zeros(1), "a[t][2]": np.zeros(1)}
    assert Floats(point, 1, 10).full(parse("a[1]")).tolist() == [1]


def question(name):
    return Arith(parse(f"{name}^4 + y^4 + 1 >= {name}*y^2 + 17/100"), ())


def test_a_question_that_ran_out_of_time_is_asked_again(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(arith, "_ask", lambda *_: "late")
        assert arith.follows(question("x"), (), seconds=1) is None
    assert arith.follows(question("x"), ())


def test_the_limits_of_z3_are_put_back():
    before = [z3.get_param(name) for name in ("rlimit", "timeout")]
    assert arith.follows(Arith(parse("x^4 + 23*y^2 >= x^2*y"), ()), (), 1_234_567)
    assert [z3.get_param(name) for name in ("rlimit", "timeout")] == before


def test_threads_leave_the_precision_as_it_was():
    """The second thread would enter while the first is inside, and leave after it."""
    before, has_entered, has_left = ctx.prec, Event(), Event()

    def second():
        with working_precision(2000):
            has_entered.set()
            has_left.wait()

    with ThreadPoolExecutor(1) as pool:
        with working_precision(1000):
            pool.submit(second)
            has_entered.wait(0.1)
        has_left.set()
    assert ctx.prec == before
