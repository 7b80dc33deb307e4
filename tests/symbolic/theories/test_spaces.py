"""Norms and inner products with a subscript: what follows, what does not, and their values."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.documents import judge, read_steps
from proofs_checks.documents.judging.case import Case
from proofs_checks.refute import confirm

MATRICES, DUAL = "Let $A$, $B$ and $H$ be matrices.", "Take any norm and its dual norm."


def triangle(space, x="x", y="y"):
    return rf"\|{x}+{y}\|_{{{space}}} \le \|{x}\|_{{{space}}} + \|{y}\|_{{{space}}}"


def parallelogram(space, x="x", y="y"):
    plus, minus, one, other = (rf"\|{term}\|_{{{space}}}^2" for term in (f"{x}+{y}", f"{x}-{y}", x, y))
    return f"{plus} + {minus} = 2{one} + 2{other}"


@pytest.fixture(scope="module")
def step_of(tmp_path_factory):
    def read(text, formula):
        path = tmp_path_factory.mktemp("spaces") / "main.tex"
        path.write_text(rf"{text} We have \[ {formula} \]", encoding="utf-8")
        return read_steps(path)[-1]

    return read


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        *(("", triangle(space)) for space in ("X", "H_0^1", r"L^2(\mu)", "t,*")),
        (r"Let $p \ge 1$.", triangle("L^p")),
        (MATRICES, triangle("op", "A", "B")),
        (MATRICES, parallelogram("H")),
        ("", parallelogram("F", "A", "B")),
        ("", r"\|x+y\|_H^2 = \|x\|_H^2 + 2\langle x,y\rangle_H + \|y\|_H^2"),
        ("", r"\langle x,y\rangle_H = \langle y,x\rangle_H"),
        (MATRICES, r"\langle x+z,y\rangle_A = \langle x,y\rangle_A + \langle z,y\rangle_A"),
        ("", r"\|\lambda f\|_{L^2} = |\lambda| \|f\|_{L^2}"),
        (DUAL, r"\langle g, x\rangle \le \|g\|_* \|x\|"),
        (MATRICES, r"\langle A, B\rangle \le \|A\|_* \|B\|_2"),
    ],
)
def test_a_true_step_is_proved(step_of, text, formula):
    assert judge(step_of(text, formula), 20).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        *(("", triangle(s)) for s in ("1/2", "L^{1/2}", "L^p", r"\alpha", "S_p", r"L^{1,\infty}")),
        (r"Let $p \ge 1$.", triangle("1/p")),
        (r"Let $0 < p \le 1$.", triangle("p")),
        *(("", rf"\|2x\|_{{{s}}} = 2\|x\|_{{{s}}}") for s in ("0", r"\ell_0", "2,0")),
        ("", parallelogram("X")),
        ("Let $E$ and $F$ be Banach spaces.", parallelogram("F")),
        ("Let $L$ be a matrix.", parallelogram("L^1")),
        (MATRICES, parallelogram("H", "A", "B")),
        (MATRICES, parallelogram("2", "A", "B")),
        (MATRICES, r"\langle x,y\rangle_A = \langle y,x\rangle_A"),
        ("", r"\langle x,x\rangle_H \ge 0"),
        ("", r"\langle x,x\rangle_s + \langle x,x\rangle_{-s} = 0"),
        ("", r"\langle x,y\rangle_t \le \|x\|_t \|y\|_{t+1}"),
        ("", r"\|x f(x)\|_H = |x| \|f(x)\|_H"),
        (r"Let $\xi$ and $X$ be random variables.", r"\|\xi X\|_{\psi_2} = |\xi| \|X\|_{\psi_2}"),
        (DUAL, r"\langle g, x\rangle \le \|g\|_* \|x\|_2"),
        (DUAL, r"\langle g, x\rangle \le \|g\|_* \|x\|_*"),
    ],
)
def test_a_false_step_is_left_open(step_of, text, formula):
    assert judge(step_of(text, formula), 1).verdict in ("unknown", "tested")


def arrays(*shape):
    size = int(np.prod(shape))
    entries = st.lists(st.integers(-4, 4), min_size=size, max_size=size)
    return entries.map(lambda found: np.reshape(found, shape))


def weighted(x, y, B, C):
    H = B.T @ B
    return (x - 2 * y) @ H @ (x - 2 * y) + Fraction(int(x @ H @ y), 2), {"x in H": B @ x, "y in H": B @ y}


def indefinite(x, y, B, C):
    images = {"x in S": B @ x, "y in S": B @ y, "x in second S": C @ x, "y in second S": C @ y}
    return (x + y) @ (B.T @ B - C.T @ C) @ y, images


def pairing(x, y, B, C):
    return (x + y) @ B @ (3 * y), {"x in X , Y ": x, "y in X , Y ": y, "y in second X , Y ": B @ y}


def one_norm(x, y, B, C):
    """The signs of an operand are a norming functional for it."""
    operands = {"x in X - 2*y in X": x - 2 * y, "y in X": y}
    signs = np.sign(list(operands.values()))
    point = {"x in X": signs @ x, "y in X": signs @ y}
    for place, (name, operand) in enumerate(operands.items(), 1):
        point |= {f"norm({name}, oo)": abs(operand).sum(), f"largest of norm({name}, oo)": place}
    return abs(x - 2 * y).sum() + 3 * abs(y).sum(), point


def dual_pair(x, y, B, C):
    dual, plain = abs(x).max(), abs(y).sum()
    return dual * plain + x @ y, {"x": x, "y": y, "norm(x, * )": dual, r"norm(y, \cdot)": plain}


MODELS = {
    r"\|x-2y\|_H^2 + \langle x, y/2\rangle_H": weighted,
    r"\langle x+y, y\rangle_S": indefinite,
    r"\langle x+y, 3y\rangle_{X,Y}": pairing,
    r"\|x-2y\|_X + 3\|y\|_X": one_norm,
    r"\|x\|_* \|y\| + \langle x,y\rangle": dual_pair,
}


@pytest.mark.parametrize("term", MODELS)
def test_a_concrete_space_meets_the_laws_and_gives_a_lowered_term_its_value(step_of, term):
    statement = Case(step_of(DUAL, f"{term} = v")).claim(()).statement

    @settings(max_examples=15, deadline=None, derandomize=True, database=None)
    @given(arrays(2), arrays(2), arrays(2, 2), arrays(2, 2))
    def check(x, y, B, C):
        value, point = MODELS[term](x, y, B, C)
        for error in (0, 1):
            values = point | {"dimension": 2, "v": value + error}
            found = confirm(statement, {name: np.asarray(v).tolist() for name, v in values.items()})
            assert (found.points == 1 and found.verdict is None) == (error == 0)

    check()
