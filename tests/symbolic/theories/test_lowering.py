"""Sorted claims take the one way: they are lowered, proved or refuted, and their certificates replay."""

import json

import pytest

import proofs_checks
from proofs_checks.judge.decide import decide
from symbolic import Claim, Group, ReadError

VECTORS = "x, y: vector; A, B: matrix; P: psd; S: symmetric"


def decided(show, given=(), let=VECTORS, **more):
    return proofs_checks.verify(Claim("c", let=let, given=given, show=show, **more), timeout=20, jobs=1)


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("norm(x + y)^2 + norm(x - y)^2 = 2*norm(x)^2 + 2*norm(y)^2", "proved"),
        ("2*dot(x, y) <= norm(x)^2 + norm(y)^2", "proved"),
        ("A*(x + y) = A*x + A*y", "proved"),
        ("trace(A*B) = trace(B*A)", "proved"),
        ("transpose(A*B) = transpose(B)*transpose(A)", "proved"),
        ("transpose(S) = S", "proved"),
        ("trace(P) >= 0", "proved"),
        ("trace(outer(x, y)) = dot(y, x)", "proved"),
        ("norm(x + y)^2 <= norm(x)^2 + norm(y)^2", "refuted"),
        ("A*B = B*A", "refuted"),
        ("x != y", "refuted"),
        ("norm(x/t) >= 0", "undefined"),
    ],
)
def test_vectors_and_matrices(show, verdict):
    assert decided(show).verdict == verdict


def test_a_witness_is_in_the_users_names():
    result = decided("dot(x, y)^2 = norm(x)^2*norm(y)^2")
    assert result.witness.keys() == {"x", "y"}
    assert len(result.witness["x"]) == 2
    assert result.failing == result.statement


@pytest.mark.parametrize(
    ("show", "given", "verdict"),
    [
        ("Var(X) = E(X^2) - E(X)^2", (), "proved"),
        ("E(X^2) <= E(X)", "0 <= X <= 1", "proved"),
        ("E(X*Y) = E(X)*E(Y)", (), "refuted"),
        ("E(norm(g)^2) >= 0", (), "proved"),
    ],
)
def test_expectations(show, given, verdict):
    assert decided(show, given, let="X, Y: random; g: random vector").verdict == verdict


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        ("x + 1 = y", "a number and a vector are added"),
        ("x*y = 0", "write dot"),
        ("x <= y", "only numbers have an order"),
        ("exp(x) > 0", "needs numbers"),
        ("norm(t) >= 0", "needs a vector"),
        ("x[1] = 0", "index"),
    ],
)
def test_sorts_that_do_not_fit_are_refused(show, cause):
    with pytest.raises(ReadError, match=cause):
        Claim("c", let=VECTORS, show=show)


def test_bounds_that_two_names_may_share_bind_a_counterexample_but_no_proof():
    assert decided("x*y < 1", "0 < x, y < 1", let="").verdict in ("unknown", "tested")
    assert decided("x > y - 1", "0 < x, y < 1", let="").verdict == "proved"
    assert decided("x < y", "0 < x, y < 1", let="").verdict == "refuted"


def test_givens_that_contradict_each_other_prove_nothing():
    assert decided("a[2] = 7", ["for all i in 1..3: a[i] > 0", "a[2] < 0"], let="").verdict == "vacuous"


def test_a_group_lists_its_cited_parts():
    group = Group("g", [Claim("easy", show="x^2 >= 0"), Claim("trusted", cited="a book", prose="It holds")])
    assert proofs_checks.verify(group, jobs=1).rests_on == ["trusted"]


def test_a_certificate_holds_the_claim_as_written(lemmata, tmp_path):
    claim = 'id = "c"\nlet = "x, y: vector"\nwhere = {z = "x - y"}\nstatement = "dot(z, z) >= 0"'
    (tmp_path / "c.toml").write_text(f"[[claim]]\n{claim}")
    assert lemmata("verify", "c.toml", "--strict", "--certificates", "proofs").returncode == 0
    (replayed,) = json.loads(lemmata("replay", "proofs", "--json").stdout)["results"]
    assert (replayed["verdict"], replayed["statement"]) == ("proved", "dot(z, z) >= 0")
    path = tmp_path / "proofs" / "c.json"
    path.write_text(path.read_text().replace('"op": ">="', '"op": ">"'))
    (forged,) = json.loads(lemmata("replay", "proofs", "--json").stdout)["results"]
    assert forged["verdict"] == "unknown"
    assert "another statement" in forged["reason"]


@pytest.mark.parametrize(
    "show", ["h[floor(1/n)](0) = h[floor(1/n)](0)", "H(X^floor(1/n)) >= 0", "H(X[1], 1/0) = H(X[1])"]
)
def test_a_term_that_only_names_a_variable_must_have_a_value(show):
    claim = Claim("c", let="n: integer; X[i]: random; h[i]: function(real)", show=show)
    assert decide(claim, 1).verdict not in ("proved", "vacuous")
