"""Entropies: the laws hold of joint tables, verdicts are right, and altered certificates are refused."""

import math
import tomllib
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks import kernel
from proofs_checks.judge.decide import decide
from proofs_checks.judge.laws.extension import theory_of
from proofs_checks.judge.trust import establishes
from proofs_checks.kernel.steps import Arith, Lemma
from proofs_checks.run import certificates
from symbolic import Claim, ReadError
from symbolic.sorts.parser import parse_formula
from symbolic.sorts.setting import Premise, Setting
from symbolic.sorts.terms import Apply, Entropy, Measure, Notation
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Var, lift, rel
from symbolic.theories.entropy import Entropies
from symbolic.theories.shannon import ShannonFrame

LET = "W, X, Y, Z: random; f: function(real); n: integer; U[i], V[i]: random"
CLAIMS = tomllib.loads((Path(__file__).parents[2] / "data/claims/entropy.toml").read_text())["claim"]


def decided(show, premises=()):
    return decide(Claim("c", let=LET, given=premises, show=show), 60)


def entropy(rows, weights=None):
    cells = Counter()
    for row, weight in zip(rows, weights or [1] * len(rows), strict=True):
        cells[row] += weight
    return -sum(w / cells.total() * math.log(w / cells.total()) for w in cells.values())


@pytest.mark.parametrize("case", CLAIMS[::3], ids=lambda case: case["id"])
def test_a_sample_of_the_claims(case):
    claim = Claim("c", let=case["let"], given=case.get("given", ()), show=case["statement"])
    assert decide(claim, 60).verdict == case.get("expect", "proved")


@pytest.mark.parametrize(
    ("show", "premises", "verdict"),
    [
        ("H(X - Y, Y) = H(X, Y)", (), "proved"),
        ("H(X + Y + Z) - H(X + Y) <= H(Y + Z) - H(Y)", "independent(X, Y, Z)", "proved"),
        ("I(f(X); Y) <= I(X; Y)", (), "proved"),
        ("H(Z | X) = H(Y | X)", "Z = X + Y", "proved"),
        ("markov(Z, Y, X)", "markov(X, Y, Z)", "proved"),
        (
            "R*(1 - p) <= C + 1/n",
            "markov(W, X, Y), H(W) = n*R, H(W | Y) <= 1 + p*n*R, I(X; Y) <= n*C, n > 0",
            "proved",
        ),
        ("I(X; Y) <= min(H(X), H(Y))", (), "proved"),
        ("H(U^n) = Sum(H(U[i] | U^(i - 1)), (i, 1, n))", (), "proved"),
        ("Sum(I(U[i]; Y), (i, 1, n)) <= I(U^n; Y)", "independent(U)", "proved"),
        (
            "I(U^n; V^n) <= Sum(I(U[i]; V[i]), (i, 1, n))",
            "for all i in 1..n: H(V[i] | V^(i - 1), U^n) = H(V[i] | U[i])",
            "proved",
        ),
        ("H(U^n) = Sum(H(U[i]), (i, 1, n))", (), "refuted"),
        ("Sum(I(U[i]; Y), (i, 1, n)) <= I(U^n; Y)", (), "refuted"),
        ("H(X) <= H(X + Y)", (), "refuted"),
        ("H(f(X)) = H(X)", (), "refuted"),
        ("H(X | Y) >= 4", "H(X) >= 5, H(Y) <= 2", "refuted"),
        ("H(X) >= 1", "H(X | Y) > H(X)", "vacuous"),
    ],
)
def test_terms_chains_and_letters(show, premises, verdict):
    assert decided(show, premises).verdict == verdict


def test_a_true_inequality_beyond_shannons_is_not_refuted():
    zhang_yeung = "2*I(Y; Z) <= I(W; X) + I(W; Y, Z) + 3*I(Y; Z | W) + I(Y; Z | X)"
    assert decide(Claim("c", let=LET, show=zhang_yeung), 2).verdict == "unknown"


def test_an_operand_must_have_a_value_and_be_random():
    assert decide(Claim("c", let=LET, show="H(1/X) <= H(X)"), 1).verdict != "proved"
    with pytest.raises(ReadError, match="declare a variable of T as random"):
        Claim("c", let=LET, show="H(X, T) = H(X)")


def test_a_witness_is_a_joint_table():
    witness = decided("I(X; Y | Z) <= I(X; Y)").witness
    assert witness.keys() == {"Pr", "X", "Y", "Z"}
    chances = [*map(Fraction, witness["Pr"])]

    def h(names):
        return entropy([*zip(*(witness[name] for name in names), strict=True)], chances)

    assert sum(chances) == 1
    assert h("XZ") + h("YZ") - h("XYZ") - h("Z") > h("X") + h("Y") - h("XY") + 1e-6


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=1, max_size=8),
    st.tuples(*[st.integers(0, 63)] * 3),
)
def test_what_a_frame_identifies_has_one_entropy(outcomes, sets):
    claim = Claim("c", let=LET, show="H(X, X - Y, 2*Y + Z, X*Z, abs(Y), Z) >= 0")
    frame = ShannonFrame(theory_of(claim.lowered, Entropies), None, False)
    columns = [(x, x - y, 2 * y + z, x * z, abs(y), z) for x, y, z in outcomes]

    def h(subset):
        return entropy([tuple(v for k, v in enumerate(row) if subset >> k & 1) for row in columns])

    assert h(frame.determination.closure(sets[0])) == pytest.approx(h(sets[0]))
    assert sum(c * h(subset) for (_, subset), c in frame.information((0, *sets)).items()) >= -1e-9


def in_a_paper(show, *premises, differential=False):
    def read(source):
        return wrapped(parse_formula(source, Setting().extended(let=LET).vocabulary))

    def wrapped(node):
        return Measure("h", (node,)) if differential and isinstance(node, Entropy) else node.map(wrapped)

    setting = Setting(lenient=True).assuming(Premise(read(premise)) for premise in premises)
    return decide(Claim("c", within=setting, show=read(show)), 60).verdict


@pytest.mark.parametrize(
    ("show", "discrete", "differential"),
    [
        ("I(X; Y) = H(Y) - H(Y | X)", "proved", "proved"),
        ("H(Y | X) <= H(Y)", "proved", "proved"),
        ("H(X + Z | X) = H(Z | X)", "proved", "proved"),
        ("I(X; Y) <= H(Y)", "proved", "unknown"),
        ("H(X) >= 0", "proved", "unknown"),
        ("H(X) <= H(X, Y)", "proved", "unknown"),
        ("H(2*X) <= H(X)", "proved", "unknown"),
        ("H(2*X) = H(X)", "unknown", "unknown"),
        ("H(X^n) <= H(X)", "unknown", "unknown"),
    ],
)
def test_a_paper_may_mean_any_group_or_a_density(show, discrete, differential):
    assert (in_a_paper(show), in_a_paper(show, differential=True)) == (discrete, differential)


@pytest.mark.parametrize(
    ("operand", "verdict"),
    [
        (Apply(Var("g"), (Var("X"),)), "proved"),
        (Apply(Var("A"), (Var("X"),)), "unknown"),
        (Apply(Var("x"), (lift(1),)), "unknown"),
        (Notation(r"\star", ()), "unknown"),
    ],
)
def test_what_a_paper_may_mean_to_be_random_is_not_determined(operand, verdict):
    show = rel(Entropy((operand,), (Var("X"),)), "=", 0)
    assert decide(Claim("c", within=Setting(lenient=True), show=show), 60).verdict == verdict


def test_an_altered_certificate_is_refused():
    claim = Claim("c", let=LET, given="markov(X, Y, Z)", show="I(X; Z) <= I(X; Y)")
    _, lemma = certificates.loads(certificates.dumps(decide(claim, 60).certificate, "c"))
    assert establishes(lemma, claim.lowered)
    assert not establishes(replace(lemma, advice=()), claim.lowered)
    (advice,) = lemma.advice
    for k, term in enumerate(advice.terms):
        altered = replace(
            advice, terms=(*advice.terms[:k], lift(9) if k else term + 1, *advice.terms[k + 1 :])
        )
        assert not establishes(replace(lemma, advice=(altered,)), claim.lowered)


def test_a_false_law_cannot_be_added():
    claim = Claim("c", let=LET, show="H(X) <= H(X | Y)")
    goal = claim.statement.goal
    forged = Lemma("c", Statement.of(goal, [*claim.statement.givens, goal]), (Arith(goal, (goal,)),))
    kernel.check(forged)
    honest = decided("H(X) >= H(X | Y)").certificate
    assert not establishes(replace(forged, advice=honest.advice), claim.lowered)


def test_an_explanation_names_each_member_as_the_user_would():
    claim = Claim("c", let="X[i]: random", show="H(X[1], X[2]) <= H(X[1]) + H(X[2])")
    assert "H(X[1]) + H(X[2])" in decide(claim, 60).explanation[0]


def test_a_goal_with_an_absolute_value_is_taken_case_by_case():
    claim = Claim("c", let="X, Y, Z: random", show="abs(I(X; Y | Z) - I(X; Y)) <= H(Z)")
    assert decide(claim, 60).verdict == "proved"
