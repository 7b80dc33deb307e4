import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from hypothesis import given, settings

import proofs_checks
from proofs_checks.run import targets, workers
from symbolic import Claim, Group, Paper, ReadError, catalog, facts, library


def test_check():
    assert proofs_checks.check("log(1 + x) <= x", given=["x > -1"], integers=[]).verdict == "proved"
    assert proofs_checks.check("n^2 >= n", integers="n").verdict == "proved"
    assert proofs_checks.check("x^2 > 0").witness == {"x": "0"}


def test_check_takes_sympy_with_its_assumptions():
    x, n, p = sympy.Symbol("x"), sympy.Symbol("n", integer=True), sympy.Symbol("p", positive=True)
    assert proofs_checks.check(x**3 > x, given=x > 1).verdict == "proved"
    whole = proofs_checks.check(n**2 >= n)
    assert (whole.verdict, whole.let) == ("proved", "n: integer")
    assert proofs_checks.check(p + 1 / p >= 2).verdict == "proved"
    assert proofs_checks.check(x**2 >= x).verdict == "refuted"


@pytest.mark.parametrize("statement", ["x +", "x", True, 3, None])
def test_check_refuses_what_is_no_relation(statement):
    with pytest.raises(ReadError):
        proofs_checks.check(statement)


def test_calls_share_a_worker_and_survive_its_death():
    proofs_checks.check("1 < 2")
    worker = workers._spare[-1]
    proofs_checks.check("1 < 3")
    assert workers._spare[-1] is worker
    worker.process.kill()
    worker.process.wait()
    assert proofs_checks.check("1 < 4").verdict == "proved"


def test_a_worker_is_replaced_before_it_grows(monkeypatch):
    proofs_checks.check("1 < 2")
    worker = workers._spare[-1]
    monkeypatch.setattr(workers, "_MAX_JOBS", worker.jobs + 1)
    assert proofs_checks.check("1 < 3").verdict == "proved"
    assert not worker.is_alive


def test_calls_from_threads():
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(proofs_checks.check, ["1 < 2", "2 < 1"] * 3))
    assert [result.verdict for result in results] == ["proved", "refuted"] * 3
    assert proofs_checks.check("1 < 2").verdict == "proved"


def test_verify():
    true = Claim("true", given="x > 0", show="log(x) < x", proof=facts.log_tangent.at(u="x"))
    false = Claim("false", show="x > 0")
    assert proofs_checks.verify(true).verdict == "proved"
    assert proofs_checks.verify(Group("both", [true, false]), jobs=1).verdict == "refuted"
    results = proofs_checks.verify(Paper("paper", "A paper", {"a": true, "b": false}), jobs=1)
    assert [(r.id, r.verdict) for r in results] == [("paper/a", "proved"), ("paper/b", "refuted")]
    with pytest.raises(TypeError):
        proofs_checks.verify("x > 0")


def test_a_proof_may_name_the_library():
    claim = Claim("above", given="x > 0", show="x*log(x) >= x - 1", proof=library.log_above.at(u="x"))
    result = proofs_checks.verify(claim)
    assert (result.verdict, result.uses) == ("proved", [])


def test_a_catalogue_bound_stands_for_its_papers_result():
    entry = targets.published(catalog.get("generalization/proposition-1"))
    assert (entry.id, entry.paper.id) == ("generalization/proposition-1", "generalization")


@settings(max_examples=20, database=None, deadline=None, derandomize=True)
@given(proofs_checks.strategy(Claim("simplex", given="p > 0, q > 0, p + q = 1", show="p*q <= 1/4")))
def test_strategy_gives_admissible_points(point):
    assert point["p"] + point["q"] == 1
    assert 0 < point["p"] < 1


def test_a_script_needs_no_guard_and_loads_no_slow_library(write):
    script = write(
        "script.py",
        """
        import sys, proofs_checks
        result = proofs_checks.check("x^2 >= 0")
        print(result.verdict, {"sympy", "scipy", "hypothesis", "z3"} & set(sys.modules))
        """,
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "proved set()\n"
