"""The laws of matrix norms, against direct evaluation."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.documents import judge, read_steps
from proofs_checks.documents.judging.case import Case
from proofs_checks.judge.decide import decide
from proofs_checks.refute import confirm
from symbolic import Claim
from symbolic.sorts.terms import Inner, Norm, Trace, Transpose
from symbolic.syntax.tree import Add, Call, Mul, Neg, Num, Pow, Var
from symbolic.theories.matrices import Matrices
from symbolic.theories.spaces import label_of

FEW = settings(max_examples=30, deadline=None, derandomize=True, database=None)
LET = "x, y: vector; A, B: matrix; P, Q: psd"
PROSE = "Let $A$, $B$ be matrices and $x$, $y$ vectors."
TRUE = [
    ("norm(A*B*x) <= norm(A)*norm(B)*norm(x)", []),
    ("norm(A*x - A*y) <= L*norm(x - y)", ["norm(A) <= L"]),
    ("dot(x, P*x) <= L*norm(x)^2", ["norm(P) <= L"]),
    ("-transpose(x)*A*y <= norm(A)*norm(x)*norm(y)", []),
    ("norm(A*B - B*A) <= 2*norm(A)*norm(B)", []),
    ("norm(c*A^3) <= abs(c)*norm(A)^3", []),
    ("norm(A - P) <= norm(A - B) + norm(B - P)", []),
    ("norm(transpose(A)*A) = norm(A)*norm(transpose(A))", []),
    ("norm(outer(x, y)) = norm(x)*norm(y)", []),
    ("norm(A) <= norm(B)^2", ["A = B*B"]),
    ("norm(P) <= trace(P) + trace(P*Q)", []),
]
IN_A_PAPER = [
    r"\|Ax\| \le \|A\|_{\mathrm{op}} \|x\| + \|A\| \|x\|",
    r"\|AB\|_F \le \|A\|_2 \|B\|_F",
    r"\|AB\|_{op} \le \|A\|_{op} \|B\|_{op}",
    r"\|A^\top B\| \le \|A\|_F \|B\|_{\mathrm{op}}",
    r"x^\top A y \le \|A\|_2 \|x\|_2 \|y\|_2",
]


def arrays(*shape):
    size = int(np.prod(shape))
    entries = st.lists(st.integers(-4, 4), min_size=size, max_size=size)
    return entries.map(lambda found: np.reshape(found, shape))


def value(node, point, plain):
    """Vectors are columns and numbers have no axes. `plain` is NumPy's name for a norm with no subscript."""
    if isinstance(node, Norm):
        order = {"2": plain, "op": 2, "o*p": 2, "F": "fro"}[label_of(node.order)]
        return np.linalg.norm(value(node.operand, point, plain), order)
    inner = [value(child, point, plain) for child in node.children]
    match node:
        case Num():
            return int(node.value)
        case Var(name):
            return point[name]
        case Mul():
            return reduce(lambda left, right: np.dot(left, right), inner)
        case Pow():
            return np.linalg.matrix_power(*inner) if np.ndim(inner[0]) else inner[0] ** inner[1]
    operations = {Add: lambda *terms: sum(terms), Neg: np.negative, Call: abs, Inner: np.vdot}
    return (operations | {Transpose: np.transpose, Trace: np.trace})[type(node)](*inner)


@pytest.fixture
def laws(monkeypatch):
    """Those that the lowerings of a test add."""
    found, original = [], Matrices.laws

    def recorded(self, term):
        found.extend(new := list(original(self, term)))
        return new

    monkeypatch.setattr(Matrices, "laws", recorded)
    return found


def assert_all_hold(laws, *readings):
    @FEW
    @given(st.integers(1, 4).flatmap(lambda n: st.tuples(arrays(), *[arrays(n, 1)] * 2, *[arrays(n, n)] * 4)))
    def check(values):
        point = dict(zip("cxyABPQ", values, strict=True))
        point |= {name: point[name].T @ point[name] for name in "PQ"}
        for law in laws:
            for plain in readings:
                gap = np.sum(value(law.left, point, plain) - value(law.right, point, plain))
                assert {"<=": gap, ">=": -gap, "=": abs(gap)}[law.op] < 1e-6, law

    assert laws
    check()


@pytest.mark.parametrize(("show", "premises"), TRUE)
def test_a_true_claim_is_proved_from_laws_that_hold(laws, show, premises):
    assert decide(Claim("c", let=LET, given=premises, show=show), 60).verdict == "proved"
    assert_all_hold(laws, 2)


def step_of(folder, formula):
    (folder / "main.tex").write_text(rf"{PROSE} We have \[ {formula} \]", encoding="utf-8")
    return read_steps(folder / "main.tex")[-1]


@pytest.mark.parametrize("formula", IN_A_PAPER)
def test_the_laws_in_a_paper_hold_under_both_readings(laws, tmp_path, formula):
    assert Case(step_of(tmp_path, formula)).claim(()).statement
    assert_all_hold(laws, 2, "fro")
    assert judge(step_of(tmp_path, formula), 60).verdict == "proved"


@pytest.mark.parametrize(
    "formula",
    [
        r"\|A^\top A\| = \|A\|^2",
        r"\|AB\|_F \le \|A\|_2 \|B\|_2",
        r"\|A^\top\|_1 = \|A\|_1",
        r"\|A\|_F \le \|A\|",
    ],
)
def test_what_holds_of_one_norm_only_is_left_open(tmp_path, formula):
    assert judge(step_of(tmp_path, formula), 1).verdict == "unknown"


@FEW
@given(st.integers(1, 2).flatmap(lambda n: arrays(n, n)))
def test_the_refuter_has_the_value_of_the_operator_norm(A):
    statement = Claim("c", let="A: matrix", show="1000*norm(A) <= v").refutable.statement
    for margin in (-2, 2):
        point = {"A": A.tolist(), "dimension": len(A), "v": int(1000 * np.linalg.norm(A, 2)) + margin}
        assert confirm(statement, point).verdict == ("refuted" if margin < 0 else None)


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("norm(A*B) = norm(B*A)", "refuted"),
        ("norm(A^2) = norm(A)^2", "refuted"),
        ("dot(x, A*x) <= norm(A)/2*norm(x)^2", "refuted"),
        ("trace(P*A) >= 0", "refuted"),
        ("norm(A/c) >= 0", "undefined"),
    ],
)
def test_a_false_claim_is_refuted(show, verdict):
    assert decide(Claim("c", let=LET, show=show), 60).verdict == verdict


@pytest.mark.parametrize(
    ("show", "premises"), [("trace(A) <= 2*norm(A)", []), ("norm(A) = 0", ["trace(A) > 2*norm(A)"])]
)
def test_what_first_fails_in_three_dimensions_is_left_open(show, premises):
    assert decide(Claim("c", let=LET, given=premises, show=show), 1).verdict in ("tested", "unknown")
