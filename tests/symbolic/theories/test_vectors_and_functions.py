"""The lowerings of vectors and of functions, against direct evaluation."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.judge.decide import decide
from proofs_checks.refute import confirm
from symbolic import Claim, ReadError

FEW = settings(max_examples=10, deadline=None, derandomize=True, database=None)
SMALL = st.integers(-4, 4)


def arrays(*shape):
    size = int(np.prod(shape))
    return st.lists(SMALL, min_size=size, max_size=size).map(lambda entries: np.reshape(entries, shape))


def holds(statement, point):
    """Whether the givens and the goal are all true at the point."""
    found = confirm(statement, {name: np.asarray(value).tolist() for name, value in point.items()})
    return found.points == 1 and found.verdict is None


TERMS = {
    "dot(x - 2*y, A*y)": lambda x, y, A, P, S: (x - 2 * y) @ A @ y,
    "norm(A*x + y)^2": lambda x, y, A, P, S: (A @ x + y) @ (A @ x + y),
    "norm(x - y, 1)": lambda x, y, A, P, S: abs(x - y).sum(),
    "dot(x, P*y) + dot(P*x, x)": lambda x, y, A, P, S: x @ P @ y + x @ P @ x,
    "dot(x, (P + A)*y)": lambda x, y, A, P, S: x @ (P + A) @ y,
    "dot(x, transpose(A)*A*y)": lambda x, y, A, P, S: x @ A.T @ A @ y,
    "dot(x, A*P*transpose(A)*y)": lambda x, y, A, P, S: x @ A @ P @ A.T @ y,
    "dot(x, S*A*S*y) + dot(x, A*A*y)": lambda x, y, A, P, S: x @ S @ A @ S @ y + x @ A @ A @ y,
    "trace(A*S*P + outer(x, y)*A)": lambda x, y, A, P, S: np.trace(A @ S @ P + np.outer(x, y) @ A),
}


@pytest.mark.parametrize("term", TERMS)
@FEW
@given(st.integers(1, 3).flatmap(lambda n: st.tuples(arrays(n), arrays(n), *[arrays(n, n)] * 3)))
def test_a_lowered_term_has_the_value_of_the_term(term, values):
    x, y, A, B, C = values
    claim = Claim("c", let="x, y: vector; A: matrix; P: psd; S: symmetric", show=f"{term} = value")
    point = {"x": x, "y": y, "A": A, "B_P": B, "B_S": C, "dimension": len(x)}
    value = TERMS[term](x, y, A, B.T @ B, C + C.T)
    assert holds(claim.statement, point | {"value": value})
    assert not holds(claim.statement, point | {"value": value + 1})


@FEW
@given(arrays(3))
def test_the_laws_of_the_max_norm_hold_of_it_alone(x):
    statement = Claim("c", let="x: vector", show="norm(x, oo) >= 0").statement
    point = {"x": x, "dimension": 3, "largest of norm(x, oo)": 1 + abs(x).argmax()}
    for error in (-1, 0, 1):
        assert holds(statement, point | {"norm(x, oo)": abs(x).max() + error}) == (error == 0)


def huber(x):
    return sum(Fraction(int(t * t), 2) if abs(t) <= 2 else 2 * abs(int(t)) - 2 for t in x)


Q, SADDLE = np.array([[2, 1], [1, 2]]), np.array([[0, 3], [3, 0]])
FUNCTIONS = {
    "smooth(f, 3), strongly_convex(f, 1), minimizes(s, f)": (
        lambda x: Fraction(int(x @ Q @ x), 2),
        lambda x: Q @ x,
    ),
    "smooth(f, 3)": (lambda x: Fraction(int(x @ SADDLE @ x), 2), lambda x: SADDLE @ x),
    "smooth(f, 1), convex(f), lipschitz(f, 3), minimizes(s, f)": (huber, lambda x: x.clip(-2, 2)),
    "smooth(f, 1), concave(f)": (lambda x: -huber(x), lambda x: -x.clip(-2, 2)),
    "convex(f), lipschitz(f, 3/2), minimizes(s, f)": (lambda x: abs(x).sum(), np.sign),
}


@pytest.mark.parametrize("properties", FUNCTIONS)
@FEW
@given(arrays(2), arrays(2))
def test_the_laws_hold_of_functions_with_the_properties(properties, x, y):
    show = "f(x) + f(y) + f(s) + dot(grad(f, x), y) <= 1000"
    statement = Claim("c", let="f: function(vector); x, y, s: vector", given=properties, show=show).statement
    value, gradient = FUNCTIONS[properties]
    point = {"dimension": 2}
    for name, at in {"x": x, "y": y, "s": 0 * x}.items():
        point |= {name: at, f"f({name})": value(at), f"grad(f, {name})": gradient(at)}
    assert holds(statement, point)
    assert not holds(statement, point | {"f(x)": point["f(x)"] - 500})


def numbers(value):
    return np.vectorize(Fraction, otypes=[object])(value)


def test_a_counterexample_shows_a_function_of_the_class():
    claim = Claim(
        "c", let="f: function(vector); x: vector", where={"y": "x - grad(f, x)"},
        given="smooth(f, 1), convex(f)",
        show="f(y) <= f(x) - 2/3*norm(grad(f, x))^2 + 0*norm(grad(f, y))^2",
    )  # fmt: skip
    witness = {name: numbers(value) for name, value in decide(claim, 60).witness.items()}
    assert witness.keys() == {"x", "f(x)", "f(y)", "grad(f, x)", "grad(f, y)"}
    g = witness["grad(f, x)"]
    assert witness["f(y)"] > witness["f(x)"] - Fraction(2, 3) * (g @ g)
    table = [(witness["x"], witness["f(x)"], g), (witness["x"] - g, witness["f(y)"], witness["grad(f, y)"])]
    for (u, fu, gu), (v, fv, gv) in permutations(table):
        assert 2 * (fu - fv - gv @ (u - v)) >= (gu - gv) @ (gu - gv)


def test_the_index_of_a_function_is_an_integer():
    with pytest.raises(ReadError, match="must be an integer"):
        Claim("c", let="h[i]: function(real)", show="h[log(a)](0) = h[log(a)](0)")


def test_a_matrix_may_be_said_not_to_vanish():
    claim = Claim("c", let="A: matrix", given="A != 0", show="trace(A) != 0")
    assert decide(claim, 60).verdict == "refuted"


def test_a_counterexample_shows_the_users_matrices():
    witness = decide(Claim("c", let="P: psd; S: symmetric", show="P*S = S*P"), 60).witness
    assert witness.keys() == {"P", "S"}
    P, S = numbers(witness["P"]), numbers(witness["S"])
    assert (P @ S != S @ P).any()
    assert (S == S.T).all()
    assert np.linalg.eigvalsh(P.astype(float)).min() > -1e-9


@pytest.mark.parametrize(
    ("let", "given", "show"),
    [
        ("h: function(real)", [], "h(1/a) = h(1/a)"),
        ("h: function(real)", ["convex(h)"], "2*h(0) <= h(1/a) + h(-1/a)"),
        ("h: function(real)", ["increasing(h)"], "h(0) < h(1)"),
        (
            "h[i]: function(real); n: integer",
            ["for all i in 1..n: smooth(h[i], L)"],
            "L + 0*Sum(h[i](0), (i, 1, n)) >= 0",
        ),
        ("h[i]: function(real)", ["for all i in 1..2: increasing(h[i])"], "h[3](0) <= h[3](1)"),
        ("h[i]: function(real)", ["for all i in 1..2: increasing(h[i])"], "h[1](0) <= h[2](1)"),
    ],
)
def test_the_laws_give_no_more_than_the_premises(let, given, show):
    assert decide(Claim("c", let=let, given=given, show=show), 1).verdict != "proved"


@pytest.mark.parametrize(
    ("given", "show", "cause"),
    [
        ("convex(x)", "a = a", "declare x as function"),
        ("increasing(f)", "a = a", "only a function.real. can be increasing"),
        ("smooth(f, x)", "a = a", "needs a number"),
        ("minimizes(a, f)", "a = a", "needs a vector"),
        ("smooth(f, 1)", "convex(f)", "cannot be checked"),
        ("convex(f) or concave(f)", "a = a", "cannot be checked"),
    ],
)
def test_a_misplaced_property_is_refused(given, show, cause):
    with pytest.raises(ReadError, match=cause):
        Claim("c", let="f: function(vector); x: vector", given=given, show=show)
