"""A paper's linear algebra as words: what follows, what does not, and each law against direct evaluation."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.documents import judge, read_steps
from proofs_checks.documents.judging.case import Case
from symbolic.sorts.terms import Apply, Inner, Norm, Notation, Trace, Transpose
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Add, Big, Call, Div, Indexed, Mul, Neg, Num, Pow, Rel, Var
from symbolic.theories.linear import Images
from symbolic.theories.linear.cuts import EIGENVECTOR, ENTRIES, PRODUCT
from symbolic.theories.linear.laws import Laws
from symbolic.theories.spaces import label_of

GENERAL, WIDE = "Let $A,B$ be invertible matrices.", r"Let $X$ be a matrix and $\lambda>0$."
SYMMETRIC, DEFINITE = "Let $S,Z$ be symmetric matrices.", "Let $V,W$ be positive definite matrices."
ORDERED = r"Let $V,W$ be positive definite matrices with $V \preceq W$."
BETWEEN = r"Suppose that $\mu>0$ and $\mu I \preceq V \preceq L I$."
DESIGN = r"Let $\lambda>0$ and $G = \lambda I + \sum_{s=1}^t a_s a_s^\top$."
TRUE = [
    (GENERAL, r"A^{-1}-B^{-1} = A^{-1}(B-A)B^{-1}"),
    (WIDE, r"(I-\lambda X^\top X)^{-1}(x - \lambda X^\top Xx) = x"),
    (GENERAL, r"(AB)^{-1} = B^{-1}A^{-1}"),
    (GENERAL, r"\|A^{-1}-B^{-1}\| \le \|A^{-1}\|\|A-B\|\|B^{-1}\|"),
    (GENERAL, r"\|A^{-1}(x-y)\| \le \|A^{-1}\| \|x-y\|"),
    (GENERAL, r"\|(I-\lambda A)x\| \le \|I-\lambda A\| \|x\|"),
    (GENERAL, r"\operatorname{tr}(B^{-1}AB) = \operatorname{tr}(A)"),
    (GENERAL, r"\operatorname{tr}(A^\top B) \le \|A\|_F\|B\|_F"),
    (GENERAL, r"\|A-B\|_F^2 = \|A\|_F^2 - 2\langle A, B\rangle + \|B\|_F^2"),
    (GENERAL, r"\|xx^\top\|_F = \|x\|^2"),
    (WIDE, r"\|(X^\top X+\lambda I)^{-1}X^\top Xx - x\| = \lambda\|(X^\top X+\lambda I)^{-1}x\|"),
    (WIDE, r"\lambda_{\min}(X^\top X+\lambda I) \ge \lambda"),
    (WIDE, r"\|Xx\|^2 + \|z\|^2 \le \lambda_{\max}(X^\top X)\|x\|^2 + \|z\|^2 + \|X^\top z\|^2"),
    (WIDE, r"\operatorname{tr}(X(X^\top X)^{-1}X^\top) = \operatorname{tr}((X^\top X)^{-1}X^\top X)"),
    (r"Let $U$ be a matrix with $U^\top U = I$.", r"\|Ux\|^2 = \|x\|^2"),
    ("Let $P$ be a symmetric matrix with $P^2=P$.", r"\|Pz\|^2 = z^\top P z"),
    (r"Let $S$ be a matrix with $S^\top = S$.", r"x^\top (S+I) y = y^\top (S+I) x"),
    (SYMMETRIC, r"x^\top S x \le \lambda_{\max}(S)\|x\|^2"),
    (SYMMETRIC, r"\lambda_{\min}(S+Z) \ge \lambda_{\min}(S)+\lambda_{\min}(Z)"),
    (SYMMETRIC, r"\lambda_{\max}(S) \le \|S\|_2"),
    (DEFINITE, r"|\langle x,y-u\rangle| \le \|x\|_{V^{-1}}\|y-u\|_{V}"),
    (DEFINITE, r"\|V^{-1/2}(x-y)\|^2 = (x-y)^\top V^{-1}(x-y)"),
    (DEFINITE, r"\|x\|_{V^{-1}}^2 \le \frac{\|x\|^2}{\lambda_{\min}(V)}"),
    (DEFINITE, r"\|x - V^{-1}y\|_V^2 = \|x\|_V^2 - 2\langle x,y\rangle + \|y\|_{V^{-1}}^2"),
    (DEFINITE, r"\|x\|_{V+yy^\top}^2 = \|x\|_V^2 + \langle x,y\rangle^2"),
    (DEFINITE, r"(V+xx^\top)\Big(V^{-1} - \frac{V^{-1}xx^\top V^{-1}}{1+x^\top V^{-1}x}\Big) = I"),
    (DEFINITE, r"\operatorname{tr}(VW) \le \|V\|_{op}\operatorname{tr}(W)"),
    (DEFINITE, r"\sum_{s=1}^t \|a_s\|_{V^{-1}}^2 = \operatorname{tr}(V^{-1}\sum_{s=1}^t a_sa_s^\top)"),
    (ORDERED, r"\|x\|_{W^{-1}} \le \|x\|_{V^{-1}}"),
    (ORDERED, r"\operatorname{tr}(V) \le \operatorname{tr}(W)"),
    (BETWEEN, r"\|Vx\|^2 \le L x^\top V x"),
    (BETWEEN, r"\|V^{-1}x\| \le \frac{1}{\mu}\|x\|"),
    (DESIGN, r"\|x\|_{G^{-1}}^2 \le \|x\|^2/\lambda"),
    (DESIGN, r"\|x\|_G^2 = \lambda\|x\|^2 + \sum_{s=1}^t \langle x,a_s\rangle^2"),
]
FALSE = [
    (r"Let $A,B$ be invertible matrices.", r"A^{-1}-B^{-1} = A^{-1}(A-B)B^{-1}"),
    (r"Let $A,B$ be invertible matrices.", r"(AB)^{-1} = A^{-1}B^{-1}"),
    (r"Let $A,B$ be invertible matrices.", r"(A+B)^{-1} = A^{-1}+B^{-1}"),
    (r"Let $A$ be an invertible matrix.", r"A^\top A^{-1} = I"),
    (r"Let $A$ be a matrix.", r"x^\top A x \le \lambda_{\max}(A)\|x\|^2"),
    (r"Let $A$ be a symmetric matrix.", r"\|Ax\| \le \lambda_{\max}(A)\|x\|"),
    (r"Let $A$ be a symmetric matrix.", r"\lambda_{\min}(A) \ge 0"),
    (r"Let $A,B$ be symmetric matrices.", r"\lambda_{\max}(A+B) \ge \lambda_{\max}(A)+\lambda_{\max}(B)"),
    (r"Let $X$ be a matrix.", r"\lambda_{\min}(X^\top X) = \lambda_{\min}(XX^\top)"),
    (r"Let $X$ be a matrix.", r"\|X^\top y\|^2 \ge \lambda_{\min}(X^\top X)\|y\|^2"),
    (r"Let $A$ be a positive definite matrix.", r"\langle x,y\rangle \le \|x\|_{A}\|y\|_{A}"),
    (r"Let $A$ be an invertible matrix.", r"\langle x,y\rangle \le \|x\|_{A}\|y\|_{A^{-1}}"),
    (r"Let $A$ be a positive definite matrix.", r"\|x\|_A = \|Ax\|"),
    (r"Let $U$ be a matrix with $U^\top U = I$.", r"\|U^\top x\|^2 = \|x\|^2"),
    (r"Let $U$ be a matrix with $U^\top U = I$.", r"UU^\top = I"),
    (r"Let $U$ be a matrix with $U^\top U = I_d$.", r"\operatorname{tr}(UU^\top - I_n) = 0"),
    (r"Let $X$ be a matrix.", r"\operatorname{tr}(X^\top X + I) = \operatorname{tr}(XX^\top + I)"),
    (r"Let $X$ be a matrix.", r"\|X^\top X - I\|_F^2 = \operatorname{tr}((XX^\top - I)^2)"),
    (r"Let $X$ be a matrix.", r"X(X^\top X)^{-1}X^\top = I"),
    (r"Let $A,B$ be positive definite matrices with $A \preceq B$.", r"\|Ax\|^2 \le \|Bx\|^2"),
    (r"Let $A,B$ be symmetric matrices with $A \preceq B$.", r"x^\top B^{-1}x \le x^\top A^{-1}x"),
    (r"Let $A,B$ be positive definite matrices with $A \preceq B$.", r"\|x\|_{A^{-1}} \le \|x\|_{B^{-1}}"),
    (r"Let $A,B$ be matrices with $A \not\preceq B$.", r"x^\top Ax \le x^\top Bx"),
    (r"Let $A,B$ be matrices. It is not true that $A \preceq B$.", r"x^\top Ax \le x^\top Bx"),
    (r"Let $A,B$ be matrices. If $A \preceq B$, we are done. Otherwise", r"x^\top Ax \le x^\top Bx"),
    (r"Let $A,B$ be matrices. We want to show that $A \preceq B$.", r"x^\top Ax \le x^\top Bx"),
    (r"Assume $H \preceq L I$.", r"\|Hx\|^2 \le L x^\top H x"),
    (r"Let $P$ be a matrix with $P^2=P$.", r"\|Px\|^2 = x^\top P x"),
    (r"Let $A,B$ be positive definite matrices.", r"(AB)^{1/2} = A^{1/2}B^{1/2}"),
    (r"Let $A,B$ be positive definite matrices.", r"(A+B)^{1/2} = A^{1/2}+B^{1/2}"),
    (r"Let $A$ be a symmetric matrix.", r"(A^2)^{1/2} = A"),
    (r"Let $A,B,C$ be matrices.", r"\operatorname{tr}(A^{-1}BC) = \operatorname{tr}(A^{-1}CB)"),
    (r"Let $A$ be a matrix.", r"\operatorname{tr}(A^2) = \|A\|_F^2"),
    (r"Let $I$ be the Fisher information matrix and $A$ a matrix.", r"AI = A"),
    (r"Let $A, B$ be matrices and $I = B^\top B$.", r"(A+I)x = Ax + x"),
    (r"Let $I$ be a positive definite matrix.", r"x^\top I x = \|x\|^2"),
    (r"Let $I$ be an invertible matrix.", r"I^{-1}x = x"),
    (r"Let $A$ be a matrix.", r"(A+I_t)x = Ax+x"),
    (r"Let $c<0$ and let $X$ be a matrix.", r"\lambda_{\min}(X^\top X + cI) \ge 0"),
    (r"Let $c_s>0$.", r"\lambda_{\min}(I + \sum_{s=1}^n c_s x_s x_s^\top) \ge 2"),
    (r"Let $A$ be a matrix.", r"x^\top A^{-1} x \ge 0"),
    (r"Let $A$ be a matrix.", r"x^\top A^{-1} y = y^\top A^{-1}x"),
    (r"Let $A$ be a matrix.", r"\|I - A\| \le 1 + \|A\|"),
    (r"Let $A$ be an invertible matrix.", r"\|A^{-1}\|\|A\| \le 1"),
    (r"Let $A$ be a matrix.", r"\|x\|_{A}^2 = \|Ax\|^2"),
    (r"Let $A,B$ be matrices with $A^2 = B^2$.", r"Ax = Bx"),
    (r"Let $A,B$ be matrices with $AB = BA$ and $BA = A^\top B$.", r"A^{-1}x = A x"),
    (r"Let $A$ be a matrix and $Ax = \langle x,Ax\rangle y$.", r"A^{-1}y = x"),
]
MISREAD = [
    (r"Let $H$ be a symmetric matrix and run $T$ rounds.", r"\|(I-\eta H)^T x\| = \|(I-\eta H)x\|"),
    (r"Let $A_t$ be symmetric matrices. Let $A_T$ be positive definite.", r"\lambda_{\min}(A_t) \ge 0"),
    (
        r"Let $A_t$ be symmetric matrices and suppose $A_t \succ 0$ for all $t \ge 5$.",
        r"\lambda_{\min}(A_1) \ge 0",
    ),
    (r"Let $A_t$ be matrices and suppose $A_t \succeq I$ for some $t$.", r"\sum_{t=1}^T x^\top A_t x \ge 0"),
    (r"Let $H$ be a matrix with $H \succeq \mu I$ on the kernel of $C$.", r"x^\top H x \ge \mu\|x\|^2"),
    (
        r"Let $A$ be a positive definite matrix, not necessarily symmetric.",
        r"x^\top A^{-1} y = y^\top A^{-1} x",
    ),
    (
        r"Let $A$ be a positive semidefinite matrix, and let $\lambda_{\min}(A)$ denote its smallest"
        r" non-zero eigenvalue.",
        r"x^\top A x \ge \lambda_{\min}(A)\|x\|^2",
    ),
    (
        r"Let $A$ be a symmetric matrix, and $\lambda_{\min}(A)$ the eigenvalue of smallest modulus.",
        r"x^\top A x \ge \lambda_{\min}(A)\|x\|^2",
    ),
    (
        r"Let $A$ be a singular matrix, and let $A^{-1}$ denote its Moore--Penrose pseudo-inverse.",
        r"A^{-1}Ax = x",
    ),
    (r"All inverses are generalized. Let $A$ be a matrix.", r"A^{-1}Ax = x"),
    (r"All roots are taken entrywise. Let $V$ be a positive definite matrix.", r"V^{1/2}V^{1/2}x = Vx"),
    (r"Inequalities are componentwise. Let $A \succeq 0$ be a matrix.", r"x^\top (A + I) x \ge \|x\|^2"),
    (
        r"Let $V$ be a positive definite matrix, and let $V^{1/2}$ be its Cholesky factor.",
        r"x^\top V^{1/2} y = y^\top V^{1/2} x",
    ),
    (r"Let $A$ be a positive definite matrix and define $\|x\|_A = \|Ax\|$.", r"\|x\|_A^2 = x^\top A x"),
    (
        r"Let $\Sigma$ be a positive definite matrix and write $\|x\|_\Sigma^2 = x^\top \Sigma^{-1} "
        r"x$ for the Mahalanobis norm.",
        r"\|y\|_\Sigma^2 = y^\top \Sigma y",
    ),
    (
        r"Let $\Sigma$ be a positive definite matrix and $\|v\|_\Sigma := \sqrt{v^\top \Sigma^{-1} " r"v}$.",
        r"\|y\|_\Sigma = \|\Sigma^{1/2} y\|",
    ),
    (r"Let $G$ be a symmetric indefinite matrix.", r"\|x\|_G^2 + x^\top G x \ge 0"),
    (r"Let $A$ be a symmetric matrix and $\eta>0$.", r"\|x\|_{I-\eta A}^2 \ge 0"),
    (r"Let $A,B$ be positive definite matrices.", r"\|x\|_{A}^2 \le \|x\|_{A}^2 + \|y\|_{A-B}^2"),
    (r"Let $A$ be a matrix and let $I$ be the interaction matrix of the network.", r"(A+I)x = Ax + x"),
    (
        r"Let $A$ be a matrix and let $I_k$ be the diagonal matrix that keeps the first $k$ " r"coordinates.",
        r"(A+I_k)x = Ax + x",
    ),
    (
        r"Let $A$ be a matrix and let $I \in \mathbb{R}^{n\times n}$ be the input image.",
        r"\|AI\|_F = \|A\|_F",
    ),
    (r"Let $A$ be a matrix.", r"(A+I_{k+1}-I_k)x = Ax"),
    (r"Let $A$ be a matrix and $I$ the indicator of the event $E$.", r"\|(A - I A)x\| = 0"),
    (
        r"Let $A$ be a symmetric matrix, and let $\|A\|$ denote the largest absolute entry.",
        r"\lambda_{\max}(A) \le \|A\|",
    ),
    (r"Let $A$ be a matrix.", r"\Sigma^{-1} A \Sigma = A"),
    (r"Let $A$ be a matrix.", r"\Lambda^{-1/2} A \Lambda^{1/2} x = A x"),
    (r"Let $A$ be a matrix.", r"B^{k} A^{-1} = A^{-1} B^k"),
    (r"Let $A\in\mathbb{C}^{n\times n}$.", r"\lambda_{\min}(A^\top A + I) \ge 1"),
    (
        r"Let $A_t$ be matrices. Suppose $A_t \succeq I$ for all $t \ge 5$.",
        r"\sum_{t=1}^T x^\top A_t x \ge 0",
    ),
    (r"Let $A$ be a matrix with $A \succeq I$ in expectation.", r"x^\top A x \ge \|x\|^2"),
    (r"Let $A$ be a matrix with $A \succeq 0$ on $S$.", r"\lambda_{\min}(A) \ge 0"),
    (
        r"Let $A$ be a matrix. Restricted to the subspace $S$, assume $A \succeq I$.",
        r"x^\top A x \ge \|x\|^2",
    ),
    (r"Let $A,B$ be matrices.", r"A^{-1}|B| = |B|A^{-1}"),
    (r"Let $A,B$ be matrices.", r"A^{-1}f(B) = f(B)A^{-1}"),
]
"""False, because the text narrows a premise or gives a notation another meaning."""


@pytest.fixture(scope="module")
def step_of(tmp_path_factory):
    def read(prose, formula):
        path = tmp_path_factory.mktemp("linear") / "main.tex"
        path.write_text(rf"{prose} We have \[ {formula} \]", encoding="utf-8")
        return read_steps(path)[-1]

    return read


def model(seed, d):
    """It meets all the prose above. X and U have more rows than columns, and vectors are columns."""
    draw, n = np.random.default_rng(seed).normal, d + 2
    point = {name: draw(size=(d, 1)) for name in "xyu"} | {name: draw(size=(d, d)) for name in "ABSZVW"}
    point |= {"z": draw(size=(n, 1)), "X": draw(size=(n, d)), "a": draw(size=(4, d, 1)), "I": np.eye(d)}
    point |= {name: point[name] + point[name].T for name in "SZ"}
    point["V"] = point["V"].T @ point["V"] + np.eye(d) / 10
    point["W"] = point["W"].T @ point["W"] + point["V"]
    frame, spectrum = np.linalg.qr(point["X"])[0], np.linalg.eigvalsh(point["V"])
    return point | {
        "U": frame,
        "P": frame @ frame.T,
        "mu": spectrum[0],
        "L": spectrum[-1],
        "lambda": 0.7,
        "t": 3,
    }


def power(base, exponent):
    if not np.ndim(base) or exponent == int(exponent):
        return np.linalg.matrix_power(base, int(exponent)) if np.ndim(base) else base**exponent
    values, vectors = np.linalg.eigh(base)
    return vectors * values**exponent @ vectors.T


def times(left, right):
    return left @ right if np.ndim(left) and np.ndim(right) else left * right


def added(*terms):
    """NumPy would broadcast shapes that do not fit."""
    assert len({np.shape(term) for term in terms if np.any(term)}) < 2
    return sum(terms)


def notation(node, point):
    if node.template == EIGENVECTOR:
        name, matrix = text(node.args[0].function), value(node.args[0].args[0], point)
        return np.linalg.eigh(matrix)[1][:, [-1 if name == "lambda_max" else 0]]
    inner = value(node.args[0], point)
    if node.template in (PRODUCT, ENTRIES):
        return inner if node.template == PRODUCT else np.reshape(inner, (-1, 1))
    return np.eye(inner.shape[node.template.startswith("columns")])


def value(node, point):
    match node:
        case Num():
            return float(node.value)
        case Var(name):
            return point[name]
        case Indexed(name, (index,)):
            return point[name][value(index, point)]
        case Big(_, body, index):
            return sum(value(body, point | {index: k}) for k in range(1, point["t"] + 1))
        case Notation():
            return notation(node, point)
        case Apply(function, (matrix,)):
            return np.linalg.eigvalsh(value(matrix, point))[-1 if text(function) == "lambda_max" else 0]
        case Norm(operand, order):
            inner, kind = value(operand, point), {"2": 2, "o*p": 2, "F": "fro"}.get(label_of(order))
            return (
                np.linalg.norm(inner, kind) if kind else np.sqrt(np.vdot(inner, value(order, point) @ inner))
            )
    operations = {
        Add: added,
        Mul: lambda *factors: reduce(times, factors),
        Rel: lambda left, right: added(left, -right),
        Pow: power,
        Div: np.divide,
        Neg: np.negative,
        Call: abs,
        Inner: np.vdot,
        Transpose: np.transpose,
        Trace: np.trace,
    }
    found = operations[type(node)](*(value(child, point) for child in node.children))
    return found.item() if np.shape(found) == (1, 1) else found


@pytest.fixture
def said(monkeypatch):
    """The laws that a lowering adds, and that each term has the value of what replaces it."""
    found, add = [], Laws.add

    def recorded(original):
        def method(self, node, at):
            meaning = original(self, node, at)
            if meaning is not None:
                found.append(Rel("=", node, meaning))
            return meaning

        return method

    for name in ("meaning", "entry"):
        monkeypatch.setattr(Images, name, recorded(getattr(Images, name)))
    monkeypatch.setattr(Laws, "add", lambda self, law, at: (found.append(law), add(self, law, at)))
    monkeypatch.setattr(Laws, "cuts_in", lambda self, term: set())  # so that no law is left out as idle
    return found


@pytest.mark.parametrize(("prose", "formula"), TRUE)
def test_a_true_step_is_proved(step_of, prose, formula):
    assert judge(step_of(prose, formula), 30).verdict == "proved"


@pytest.mark.parametrize(("prose", "formula"), TRUE)
def test_each_law_holds_of_real_matrices(step_of, said, prose, formula):
    case = Case(step_of(prose, formula))
    claim = case.claim([*case.premises, *case.definitions])
    assert not claim.lowered.exact
    assert said

    @settings(max_examples=8, deadline=None, derandomize=True, database=None)
    @given(st.integers(0, 1000), st.integers(2, 4))
    def check(seed, size):
        point = model(seed, size) | {"s": 2}
        for law in said:
            gap, scale = value(law, point), 1 + np.max(np.abs(value(law.left, point)))
            excess = {"<=": gap, ">=": -gap, ">": -gap, "=": np.abs(gap)}[law.op]
            assert np.max(excess) < 1e-6 * scale, text(law)

    check()


@pytest.mark.parametrize(("prose", "formula"), FALSE + MISREAD)
def test_a_near_miss_is_not_proved(step_of, prose, formula):
    assert judge(step_of(prose, formula), 1).verdict != "proved"


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        (r"Let $A$ be a matrix and $I$ the identity.", r"(A+I)x = Ax+x"),
        (r"Let $A_i \succeq 0$ be matrices for all $i\in[n]$.", r"\sum_{i=1}^n x^\top A_i x \ge 0"),
        (r"Let $A_T$ be a positive definite matrix.", r"\lambda_{\min}(A_T) \ge 0"),
        (r"Let $A_t$ be matrices with $A_t \succeq I$ for all $t \ge 1$.", r"x^\top A_t x \ge \|x\|^2"),
        (r"Let $A$ be a matrix and $\|x\|_A^2 = x^\top A x$.", r"\|y\|_{A+I}^2 = \|y\|_A^2 + \|y\|^2"),
        (SYMMETRIC, r"\|x\|_{I-\eta S}^2 = \|x\|^2 - \eta x^\top S x"),
    ],
)
def test_the_usual_meaning_is_kept(step_of, prose, formula):
    assert judge(step_of(prose, formula), 30).verdict == "proved"


def test_a_proof_lists_what_the_notation_presupposes(step_of):
    note = judge(step_of("Let $A$ be a matrix.", "A^{-1}A = I"), 10).note
    assert {"A is invertible", "I is the identity matrix"} <= set(note.split("; "))


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        (WIDE, r"(X^\top X+\lambda I_d)^{-1}X^\top = X^\top(XX^\top+\lambda I_n)^{-1}"),
        (ORDERED, r"x^\top V^{1/2}x \le x^\top W^{1/2}x"),
        (GENERAL, r"(A+I_{k+1}-I_k)x = Ax"),
    ],
)
def test_a_true_step_beyond_the_laws_is_not_flagged(step_of, prose, formula):
    result = judge(step_of(prose, formula), 3)
    assert result.verdict != "refuted"
    assert not result.suspect


def test_three_sides_of_a_triangle_with_a_quotient(step_of):
    triangle = r"\|\frac1p A^\top A - \gamma I_d\| \le \|\frac1p A^\top A - B\| %s \|B - \gamma I_d\|"
    assert judge(step_of(GENERAL, triangle % "+"), 10).verdict == "proved"
    assert judge(step_of(GENERAL, triangle % "-"), 1).verdict != "proved"
