"""Tables of growing size, on lemmas of the Learn-to-Distort-Data paper and their repairs."""

from fractions import Fraction

import pytest

from proofs_checks.refute import attack, confirm
from symbolic import Claim

PATIENT = 60


def divergence(p, q):
    mixture = f"(a*{p}[d] + (1 - a)*{q}[d])"
    return (
        f"sum(a*(xlogx({p}[d]) - xlogy({p}[d], {mixture}))"
        f" + (1 - a)*(xlogx({q}[d]) - xlogy({q}[d], {mixture})), d)"
    )


def triangle(kind, factor="1"):
    return Claim(
        "Lemma 4.1",
        let=f"d: index; A[d], B[d], S[d]: {kind}",
        given="0 < a < 1, sum(A[d], d) = 1, sum(B[d], d) = 1, sum(S[d], d) = 1",
        where={"SB": divergence("S", "B"), "AB": divergence("A", "B"), "AS": divergence("A", "S")},
        show=f"SB^(1/e) <= {factor}*(AB^(1/e) + AS^(1/e))",
    ).statement


def posteriors(show, kind="nonnegative", prior="sum(prior[d], d) = 1"):
    return Claim(
        "Lemmas E.1 and E.2",
        let=f"w: index; d: index; Po[w], Pd[w], f[w, d]: {kind}; prior[d]: positive; delta: nonnegative",
        given=[
            "sum(Po[w], w) = 1",
            "sum(Pd[w], w) = 1",
            "for all w: sum(f[w, d], d) = 1",
            prior,
            "for all w, d: abs(f[w, d] - prior[d]) <= delta",
        ],
        where={
            "FA[d]": "sum(f[w, d]*Pd[w], w)",
            "FS[d]": "sum(f[w, d]*Po[w], w)",
            "t": "sum(abs(Po[w] - Pd[w]), w)/2",
            "leak": "sum(prior[d]*abs(FA[d] - prior[d]), d)",
        },
        show=show,
    ).statement


E_1 = "sum(abs(FA[d] - FS[d]), d)/2 <= 2*delta*t"
E_2 = "sum(abs(FS[d] - prior[d]), d)/2 <= leak + 2*delta*t"
BAYES = "for all d: prior[d] = sum(f[w, d]*Pd[w], w)"
B_4 = Claim(
    "Lemma B.4",
    let="i: index; m: index; guess[i, m], truth[m], sent[m]: real; C: nonnegative",
    given="sum(sum(abs(guess[i, m] - sent[m]), m), i)/size_i <= C",
    where={"Delta": "abs(sum(sent[m] - truth[m], m))/size_m"},
    show="sum(sum(abs(guess[i, m] - truth[m]), m), i)/(size_i*size_m) >= (Delta + C)/4",
).statement

FALSE = {
    "4.1": (triangle("positive"), {"size_d": "2"}),
    "4.1 with zeros": (triangle("nonnegative"), {"size_d": "2"}),
    "B.4": (B_4, {"size_i": "1", "size_m": "1"}),
    "E.1": (posteriors(E_1), {"size_d": "4", "size_w": "2"}),
    "E.1 positive": (posteriors(E_1, "positive"), {"size_d": "4", "size_w": "2"}),
    "E.1 Bayes": (posteriors(E_1, "positive", BAYES), {"size_d": "4", "size_w": "2"}),
    "E.2": (posteriors(E_2), {"size_d": "3", "size_w": "1"}),
    "E.2 Bayes": (posteriors(E_2, "positive", BAYES), {"size_d": "4", "size_w": "2"}),
}
TRUE = {
    "4.1 repaired": triangle("nonnegative", "(max(a, 1 - a)/min(a, 1 - a))^(1/e)"),
    "E.1 repaired": posteriors(E_1.replace("2*delta", "2*floor(size_d/2)*delta")),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_lemma_is_refuted_at_its_smallest_size(name):
    statement, sizes = FALSE[name]
    found = attack(statement, PATIENT, thorough=True)
    assert found.verdict == "refuted"
    assert {size: found.witness[size] for size in sizes} == sizes
    assert confirm(statement, found.witness).verdict == "refuted"


@pytest.mark.parametrize("name", TRUE)
def test_a_repair_survives(name):
    found = attack(TRUE[name], 2, thorough=True)
    assert found.verdict is None
    assert found.points > 500


def test_a_witness_holds_exact_distributions():
    witness = attack(FALSE["E.1"][0], PATIENT, thorough=True).witness
    assert [sum(map(Fraction, row)) for row in witness["f"]] == [1, 1]
    assert max(Fraction(cell).denominator for row in witness["f"] for cell in row) <= 100


def test_a_hint_may_leave_out_the_sizes():
    hint = {
        "f": [["3/8", "1/8", "3/8", "1/8"], ["3/16", "5/16", "3/16", "5/16"]],
        "prior": ["1/4"] * 4,
        "Po": [1, 0],
        "Pd": ["1/3", "2/3"],
        "delta": "1/8",
    }
    found = attack(FALSE["E.1"][0], PATIENT, thorough=False, hint=hint)
    assert (found.verdict, found.sides) == ("refuted", ("1/4", "1/6"))
    assert (found.witness["size_w"], found.witness["size_d"], found.witness["f"]) == ("2", "4", hint["f"])


def test_a_hint_may_leave_out_a_variable():
    hint = {"f": [["1/2", 0, "1/2", 0], [0, "1/2", 0, "1/2"]], "prior": ["1/4"] * 4}
    found = attack(FALSE["E.1"][0], PATIENT, thorough=False, hint=hint)
    assert found.verdict == "refuted"
    assert found.witness["f"] == [["1/2", "0", "1/2", "0"], ["0", "1/2", "0", "1/2"]]


def test_the_failing_instance_is_named(state):
    found = attack(
        state("for all x: p[x] <= 1/size_x", "sum(p[x], x) = 1", "x: index; p[x]: positive"),
        PATIENT,
        thorough=False,
    )
    assert found.witness["size_x"] == "2"
    assert found.failing in ("p[1] <= 1/size_x", "p[2] <= 1/size_x")


def test_an_exact_zero_leaves_a_plain_logarithm_undefined(state):
    declared = ("sum(p[x], x) = 1", "x: index; p[x]: nonnegative")
    found = attack(state("sum(p[x]*log(p[x]), x) <= 0", *declared), PATIENT, thorough=False)
    assert (found.verdict, sorted(found.witness["p"])) == ("undefined", ["0", "1"])
    assert attack(state("sum(xlogx(p[x]), x) <= 0", *declared), PATIENT, thorough=False).verdict is None


def test_members_below_index_one_are_listed_by_index(state):
    statement = state("f[0] <= f[1]")
    found = attack(statement, PATIENT, thorough=False)
    assert Fraction(found.witness["f"][0]) > Fraction(found.witness["f"][1])
    assert confirm(statement, found.witness).verdict == "refuted"


def test_an_unbounded_given_admits_no_point(state):
    found = attack(state("f[1] < 0", "for all k >= 1: f[k] > 0"), PATIENT, thorough=True)
    assert (found.verdict, found.points) == (None, 0)


def test_a_witness_holds_only_the_members_that_occur(state):
    statement = state("a[10^6] + b[2, 500] > 0")
    witness = attack(statement, PATIENT, thorough=False).witness
    assert witness == {"a": {10**6: "0"}, "b": [{}, {500: "0"}]}
    assert confirm(statement, witness).verdict == "refuted"


WEIGHTS = "w: index; p[w]: distribution"


@pytest.mark.parametrize(
    ("show", "given", "let"),
    [
        (
            "sum(p[w]*step(X[w] - t), w) <= 1/(2 + t^2)",
            "sum(p[w]*X[w], w) = 0, sum(p[w]*X[w]^2, w) = 1, t > 0",
            WEIGHTS,
        ),
        ("sum(p[w]*X[w], w) >= 0", "sum(p[w]*step(X[w]), w) = 1/2", WEIGHTS),
        ("1 - step(3 - 7*x) <= step(7*x - 3)", "x > 0", ""),
        (
            "a[T] <= (1 - c)^T*a[0] + b",
            "T >= 1, 0 < c < 1, b > 0, for all t in 0..T - 1: a[t + 1] = (1 - c)*a[t] + b",
            "T: integer",
        ),
    ],
)
def test_the_short_attack_meets_weights_indicators_and_recursions(state, show, given, let):
    assert attack(state(show, given, let), PATIENT, thorough=False).verdict == "refuted"
