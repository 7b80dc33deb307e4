"""The lowering of probability against direct evaluation, and the verdicts that it leads to."""

import json
import operator
import tomllib
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks import kernel
from proofs_checks.judge.decide import decide
from proofs_checks.kernel.steps import Rejected
from proofs_checks.refute import attack, confirm
from symbolic import Claim
from symbolic.sorts.parser import parse
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import (
    Apply,
    Covariance,
    Expectation,
    Extremum,
    Indicator,
    Member,
    Not,
    Occurs,
    Probability,
)
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    Add,
    And,
    Big,
    Call,
    Div,
    ForAll,
    Formula,
    Indexed,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Rel,
    Var,
    rel,
)
from symbolic.theories import lower

AMPLE = 120
LET = "n: integer; X, Y, Z, R: random; F[i]: random; A, B: event; g, x: random vector"
BASE = Setting().extended(let=LET)
CLAIMS = tomllib.loads((Path(__file__).parents[2] / "data/claims/probability.toml").read_text())["claim"]
OPS = dict(
    zip(
        ["<", "<=", "=", "!=", ">=", ">"],
        (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt),
        strict=True,
    )
)
# Any function that turns sums into products serves for exp, and this one is exact.
CALLS = {"abs": abs, "min": min, "max": max, "step": lambda u: int(u > 0), "sqrt": lambda _: 0}
CALLS["exp"] = lambda u: Fraction(2) ** int(u)


def evaluated(node, leaf, bound):
    """The value of scalar operations. `leaf` gives that of anything else."""

    def value(part):
        return evaluated(part, leaf, bound)

    match node:
        case Num():
            return node.value
        case Var(name) if name in bound:
            return bound[name]
        case Add() | Mul() | And() | Or():
            return {Add: sum, Mul: prod, And: all, Or: any}[type(node)](map(value, node.children))
        case Neg(operand):
            return -value(operand)
        case Not(operand):
            return not value(operand)
        case Div(top, bottom):
            return Fraction(value(top)) / value(bottom)
        case Pow(base, power):
            return value(base) ** int(value(power))
        case Call(name, args):
            return CALLS[name](*map(value, args))
        case Rel(op, left, right):
            return OPS[op](value(left), value(right))
        case Big() | ForAll() | Extremum():
            span = range(int(value(node.low)), int(value(node.high)) + 1)
            join = {"Sum": sum, "Product": prod, "Maximum": max, "Minimum": min, "": all}
            return join[getattr(node, "kind", "")](
                evaluated(node.body, leaf, {**bound, node.index: k}) for k in span
            )
    return leaf(node, bound)


def directly(node, table, outcome, bound=None):
    """The value of a term as written, at one outcome of a table like those in witnesses."""

    def leaf(part, bound):
        def at(term, where):
            return directly(term, table, where, bound)

        match part:
            case Var(name):
                return table[name][outcome] if isinstance(table[name], list) else table[name]
            case Indexed(name, (index,)):
                return table[name][int(at(index, outcome)) - 1][outcome]
            case Occurs(event):
                return at(event, outcome) > 0
            case Indicator(event):
                return int(at(event, outcome))
            case Probability(event, condition):
                return at(Expectation(Indicator(event), condition), outcome)
            case Covariance(left, right, condition):
                means = [at(Expectation(term, condition), outcome) for term in (left * right, left, right)]
                return means[0] - means[1] * means[2]
        kept = [
            where
            for where in range(len(table["Pr"]))
            if all(at(c, where) == (isinstance(c, Formula) or at(c, outcome)) for c in part.condition)
        ]
        return sum(table["Pr"][v] * at(part.operand, v) for v in kept) / sum(table["Pr"][v] for v in kept)

    return evaluated(node, leaf, bound or {})


def as_lowered(node, table):
    """The value of a lowered formula, where every level of outcomes is a copy of the table's."""

    def leaf(part, bound):
        name = part.name.partition("'")[0]
        if isinstance(part, Var):
            return len(table["Pr"]) if name.startswith("outcomes") else table[name]
        at = [int(evaluated(index, leaf, bound)) - 1 for index in part.indices]
        if name.startswith("Pr("):
            known = name.partition(" | ")[2][:-1].split(", ")
            alike = [
                p * all(table[c][v] == table[c][at[-3]] for c in known) for v, p in enumerate(table["Pr"])
            ]
            return alike[at[-1]] / sum(alike)
        return (table[name][at[0]] if name == "F" else table[name])[at[-1]]

    return evaluated(node, leaf, {})


@st.composite
def tables(draw):
    """X and Y are independent, and so are F[1] and F[2]. The rest depend on them in any way."""
    small = st.integers(-1, 2).map(Fraction)
    cells = list(product(range(2), repeat=2))
    p, q = (Fraction(draw(st.integers(1, 4)), 5) for _ in range(2))
    x, y = ([draw(small), draw(small)] for _ in range(2))
    table = {name: [draw(small) for _ in cells] for name in "ZA"}
    table |= {"X": [x[a] for a, _ in cells], "Y": [y[b] for _, b in cells], "n": 2}
    table["B"] = [Fraction(1), *(draw(small) for _ in cells[1:])]
    return table | {"F": [table["X"], table["Y"]], "Pr": [(p, 1 - p)[a] * (q, 1 - q)[b] for a, b in cells]}


@pytest.mark.parametrize(
    "term",
    [
        "Var(X - 2*Y) + Cov(X*Z, Y)",
        "Pr(X >= Z or not A) + Pr(X = Y and B) + Pr(max(X, Z) < 1) + Pr(Z != 0)",
        "E(Z | B) + Var(X | B, Z < 3) + Pr(A | B)",
        "Pr(Maximum(F[i], (i, 1, n)) >= Z) + 2*Pr(Minimum(F[i], (i, 1, n)) > 0)",
        "Pr(for all i in 1..n: F[i] <= Z)",
        "E(X*Z | X) + E(X*Y | Y) + Var(Z | X) + E(Z^2)",
        "E(E(Z | X, Y) | X)",
        "E(E(X | Z) | Y)",
        "E(abs(X - Y)) + E(exp(X + 2*Y)) + E((X + Y + Z)^3)",
        "Var(Sum(i*F[i], (i, 1, n))) + E(F[1]*F[n]^2) + E(F[2]*F[n])",
        "E(exp(2*Sum(F[i], (i, 1, n)))) + E(Product(F[i] + i, (i, 1, n)))",
        "E(Sum(F[i]*Z, (i, 1, n))^2) + E(Sum(F[i]*F[1], (i, 1, n))^2) + E(Product(F[1] + F[i], (i, 1, n)))",
    ],
)
@settings(max_examples=5, deadline=None, derandomize=True, database=None)
@given(table=tables())
def test_every_law_holds_and_the_term_keeps_its_value(term, table):
    node = parse(term, BASE.vocabulary)
    table = table | {"R": [directly(node, table, outcome) for outcome in range(4)]}
    setting = BASE.extended(given="independent(X, Y), independent(F), Z <= 2")
    statement = lower(setting, rel(node, "=", Var("R"))).statement
    for formula in (*statement.givens, statement.goal):
        assert as_lowered(formula, table)
        assert parse(text(formula)) is formula  # certificates store it as text


def decided(show, given=(), let=LET):
    return decide(Claim("c", let=let, given=given, show=show), AMPLE)


def exact(value):
    return list(map(exact, value)) if isinstance(value, list) else Fraction(value)


@pytest.mark.parametrize(
    ("show", "given", "independent"),
    [
        ("E(X | Y) = E(X)", [], ""),
        ("Var(X) = E(Var(X | Y))", [], ""),
        ("Pr(A) <= Pr(A | B)", ["Pr(B) > 0"], ""),
        ("Pr(X >= 1) <= E(X)", [], ""),
        ("E(X*Y*Z) = E(X)*E(Y)*E(Z)", ["independent(X, Y)"], "X, Y"),
        ("Var(Sum(F[i], (i, 1, n))) <= Var(F[1])", ["n >= 1", "independent(F)"], "F[1], F[2]"),
        ("Cov(X, Y + Z) = 0", ["independent(X, Y)", "independent(Y, Z)"], "X, Y; Y, Z"),
        ("Var(X*(Y + Z)) = 0", ["independent(X, Y + Z)", "independent(Y, Z)"], "X, Y + Z; Y, Z"),
        (
            "E(X*Y*Z) = E(X)*E(Y)*E(Z)",
            ["independent(X, Y)", "independent(Y, Z)", "independent(X, Z)"],
            "X, Y; Y, Z; X, Z",
        ),
    ],
)
def test_a_counterexample_is_a_table_of_outcomes(show, given, independent):
    result = decided(show, given)
    assert result.verdict == "refuted"
    table = {name: exact(value) for name, value in result.witness.items()}
    assert table.keys() == {"Pr"}.union(*(parse(part, BASE.vocabulary).free for part in (show, *given)))
    assert sum(table["Pr"]) == 1
    outcomes = range(len(table["Pr"]))
    assert not all(directly(parse(show, BASE.vocabulary), table, outcome) for outcome in outcomes)
    for pair in filter(None, independent.split("; ")):
        first, second = pair.split(", ")
        same = parse(f"Pr({first} = a and {second} = b) = Pr({first} = a)*Pr({second} = b)", BASE.vocabulary)
        values = [{directly(parse(name), table, w) for w in outcomes} for name in (first, second)]
        assert all(directly(same, table | {"a": a, "b": b}, 0) for a, b in product(*values))


@pytest.mark.parametrize("entry", CLAIMS[2::4], ids=lambda entry: entry["id"])
def test_a_sample_of_the_claims(entry):
    assert decided(entry["statement"], entry.get("given", ()), entry["let"]).verdict == entry.get(
        "expect", "proved"
    )


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("Pr(X >= a) <= exp(c - t*a)", "t > 0, E(exp(t*X)) <= exp(c)"),
        ("Pr(abs(X - m) >= a) <= v/a^2", "a > 0, E(X) = m, Var(X) <= v"),
        ("E(exp(t*X)) <= exp(t^2*(b - a)^2/8)", "a <= X <= b, E(X) = 0"),
        ("Pr(X - E(X) >= a) <= Var(X)/(Var(X) + a^2)", "a > 0"),
        ("Pr(X - E(X) >= a) <= exp(-2*a^2)", "0 <= X <= 1, a >= 0"),
        (
            "Pr(abs(Sum(F[i], (i, 1, n))/n) >= a) <= v/(n*a^2)",
            "n >= 1, a > 0, independent(F), for all i in 1..n: E(F[i]) = 0 and Var(F[i]) <= v",
        ),
        ("Pr(A) <= Pr(A | B) + Pr(not B)", "Pr(B) > 0"),
        ("E(log(X)) <= log(E(X))", "X > 0"),
        ("Cov(X, Y)^2 <= Var(X)*Var(Y)", ""),
        ("Pr(Maximum(F[i], (i, 1, n)) > a) <= d", "n >= 1, for all i in 1..n: Pr(F[i] > a) <= d/n"),
        ("E(dot(g, x)) = E(norm(x)^2)", "E(g | x) = x"),
        ("E(F[n]) <= E(F[0])/2^n", "n >= 0, for all i >= 0: E(F[i + 1]) <= E(F[i])/2"),
    ],
)
def test_the_standard_inequalities_are_proved_and_not_cited(show, given):
    result = decided(show, given)
    assert (result.verdict, result.rests_on) == ("proved", [])
    assert "outcomes" not in "".join(result.explanation)


def test_a_premise_about_infinitely_many_expectations_is_cut_short():
    """No distribution on finitely many outcomes meets it, so it would prove anything."""
    lowered = lower(BASE.extended(given="for all k >= 1: Pr(X >= k) > 0"), parse("E(X) = 7", BASE.vocabulary))
    assert all(part.high for g in lowered.statement.givens for part in g.walk() if isinstance(part, ForAll))
    assert not lowered.exact


@pytest.mark.parametrize(("condition", "given"), [("log(a)", "a > 0"), ("log(Y + a)", "Y + a > 0")])
def test_a_condition_must_have_a_value(condition, given):
    show = f"E(E(X | {condition})) = E(X)"
    assert lower(BASE, parse(show, BASE.vocabulary)).prerequisite
    assert decide(Claim("c", let=LET, show=show), 1).verdict != "proved"
    assert decided(show, given).verdict == "proved"


def test_a_maximum_of_no_members_has_no_value():
    statement = lower(BASE, parse("Pr(Maximum(F[i], (i, 1, n)) > 0) <= 1", BASE.vocabulary)).statement
    assert confirm(statement, {"n": 0, "Pr": [1], "F": [[0]]}).verdict == "undefined"


PAPER = replace(Setting().extended(let="t: integer; X, Y: random; Z[i]: random"), lenient=True)
X, Y, P, Q, T = map(Var, "XYPQt")
EVENT, WITHIN, H = Occurs(Var("A")), Member(X, Var("S")), Apply(Var("h"), (Var("z"),))
STEP, NOISE = Indexed("eta", (T,)), Indexed("Z", (T,))


def under(law, term):
    return Expectation(term, (), (law,))


@pytest.mark.parametrize(
    "goal",
    [
        rel(under(P, 2 * X + Y), "=", 2 * under(P, X) + under(P, Y)),
        rel(under(T, STEP * NOISE), "=", STEP * under(T, NOISE)),
        rel(Covariance(X, X, (), (P,)), "=", under(P, X**2) - under(P, X) ** 2),
        rel(Expectation(Expectation(X, (Var("F"),))), "=", Expectation(X)),
        rel(Probability(Or((EVENT, WITHIN))), "<=", Probability(EVENT) + Probability(WITHIN)),
        rel(Probability(And((EVENT, WITHIN))), "=", Probability(WITHIN, (EVENT,)) * Probability(EVENT)),
    ],
)
def test_steps_of_papers(goal):
    assert decide(Claim("c", within=PAPER, show=goal), AMPLE).verdict == "proved"


@pytest.mark.parametrize(
    "goal",
    [
        rel(under(P, X), "=", under(Q, X)),
        rel(Expectation(under(P, X)), "=", Expectation(X)),
        rel(under(Var("z"), H), "=", H),
        rel(Probability(EVENT) ** 2, "=", Probability(EVENT)),
        rel(Expectation(X * Indicator(EVENT), (X,)), "=", X * Indicator(EVENT)),
        rel(Expectation(X, (Var("F"),)), "=", Expectation(X)),
        rel(under(Var("z"), Expectation(X * H) ** 2), "=", under(Var("z"), Expectation(X * H)) ** 2),
        rel(Expectation(Var("u")), "=", Var("u")),
    ],
)
def test_a_paper_gets_no_law_that_it_may_not_mean(goal):
    """The lowered statement has a counterexample, so nothing can prove it."""
    assert attack(lower(PAPER, goal).statement, AMPLE, thorough=False).verdict == "refuted"


def test_a_certificate_fails_without_any_one_of_its_givens():
    certificate = decided("Pr(X >= a) <= E(X)/a", "X >= 0, a > 0").certificate
    statement = certificate.statement
    for given_ in (g for g in statement.givens if g.free & {"X", "a", "Pr"} and not isinstance(g, Rel)):
        fewer = replace(statement, givens=tuple(other for other in statement.givens if other is not given_))
        with pytest.raises(Rejected):
            kernel.check(replace(certificate, statement=fewer))


def test_a_certificate_replays_and_a_mutated_one_is_refused(lemmata, tmp_path):
    claim = 'id = "c"\nlet = "X, Y: random"\ngiven = ["independent(X, Y)"]\nstatement = "Cov(X, Y) >= 0"'
    (tmp_path / "c.toml").write_text(f"[[claim]]\n{claim}")
    assert lemmata("verify", "c.toml", "--strict", "--certificates", "proofs").returncode == 0
    path = tmp_path / "proofs" / "c.json"
    written = path.read_text()
    for stored, verdict in ((written, "proved"), (written.replace('"independent"', '"markov"'), "unknown")):
        path.write_text(stored)
        (replayed,) = json.loads(lemmata("replay", "proofs", "--json").stdout)["results"]
        assert replayed["verdict"] == verdict


def test_a_member_may_be_chosen_at_random():
    given = ["independent(F)", "X = 1 or X = 2"]
    assert decided("E(F[X]) = E(F[1]*indicator(X = 1) + F[2]*indicator(X = 2))", given).verdict == "proved"
