"""The kernel's limits agree with evaluation far out, and Z3's limits leave no trace."""

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks import kernel
from proofs_checks.kernel import arith
from proofs_checks.kernel.limits import Unbounded, Valueless, limit
from proofs_checks.kernel.steps import Arith, InTheLimit, Lemma, Rejected
from proofs_checks.refute import evaluate
from symbolic import clock
from symbolic.syntax.parser import parse
from symbolic.syntax.statement import Statement


def limit_of(source):
    return limit(parse(source), "u", lambda _: False)


def number(term, **point):
    return float(evaluate(term + 1000, point)) - 1000


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("(1 + 2/u)^u", "exp(2)"),
        ("u^2*(1 - cos(1/u))", "1/2"),
        ("sqrt(u^2 + u) - u", "1/2"),
        ("log(u)^5/sqrt(u) + sin(u)/u + floor(u)/u", "1"),
        ("(-1/2)^u + atan(-u)", "-pi/2"),
        ("erfc(u)*u*exp(u^2)", "1/sqrt(pi)"),
        ("u*(loggamma(u + 1) - u*log(u) + u - log(2*pi*u)/2)", "1/12"),
        ("u*(digamma(u) - log(u))", "-1/2"),
    ],
)
def test_known_limits(source, expected):
    assert number(limit_of(source)) == pytest.approx(number(parse(expected)))


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("sin(u)", Rejected),
        ("(-1)^u", Rejected),
        ("exp(-a*u)", Rejected),
        ("(a*u + 1)/(a*u + 2)", Rejected),
        ("1/(u - u) - 1/(u - u)", Rejected),
        ("0*log(-u)", Valueless),
        ("log(log(u))", Unbounded),
    ],
)
def test_what_has_no_known_limit(source, error):
    with pytest.raises(error):
        limit_of(source)


def grown(terms):
    functions = [
        "exp(-({})^2)",
        "log(1 + ({})^2)",
        "sqrt(1 + ({})^2)",
        "atan({})",
        "erf({})",
        "abs({})",
        "tanh({})",
    ]
    operations = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "min({}, {})"]
    return st.builds(str.format, st.sampled_from(functions), terms) | st.builds(
        str.format, st.sampled_from(operations), terms, terms
    )


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.recursive(st.sampled_from(["u", "1/u", "1 + 2/u", "sin(1/u)", "-3"]), grown, max_leaves=5))
def test_a_limit_is_near_the_values_far_out(source):
    try:
        found = number(limit_of(source))
        near, far = (abs(number(parse(source), u=10**power) - found) for power in (6, 24))
    except (Rejected, ArithmeticError):
        return
    assert far < 1e-6 or far < near / 2


def test_the_step_passes_only_a_shown_inequality_to_the_limit():
    def lemma(premise, goal):
        step = InTheLimit(parse("x + 1/k"), "k", (Arith(parse("k > 0"), (parse("k >= 1"),)),))
        return Lemma("", Statement.of(parse(goal), [parse(premise)]), (step,))

    kernel.check(lemma("x >= 0", "x >= 0"))
    for premise, goal in (("x >= -1", "x >= 0"), ("x >= 0", "x > 0")):
        with pytest.raises(Rejected):
            kernel.check(lemma(premise, goal))


def test_z3_keeps_its_limits():
    before = [z3.get_param(name) for name in ("rlimit", "timeout")]
    assert arith.follows(Arith(parse("x^2 + 17*y^2 >= 8*x*y")), (), 1_234_567, 50)
    assert [z3.get_param(name) for name in ("rlimit", "timeout")] == before


def test_a_time_out_is_not_remembered(monkeypatch):
    step = Arith(parse("x^2 + 19*y^2 >= 8*x*y"))
    with monkeypatch.context() as patch:
        patch.setattr(z3, "Z3_eval_smtlib2_string", lambda *_: "unknown")
        patch.setattr(clock, "_MOMENT", 0.0)
        patch.setattr(clock, "_stale_at", 0.0)
        assert not arith.follows(step, (), seconds=1e-9)
    assert arith.follows(step, ())
