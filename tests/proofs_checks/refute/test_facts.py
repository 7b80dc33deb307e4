"""The kernel trusts the table of facts, so each is attacked, and so is each one's opposite."""

from dataclasses import replace

import pytest

from proofs_checks.refute import attack
from symbolic import facts
from symbolic.syntax.printer import text
from symbolic.syntax.tree import NEGATED, And, Or, Rel, conjuncts

PATIENT = 60


def opposite(formula):
    if isinstance(formula, Rel):
        return Rel(NEGATED[formula.op], formula.left, formula.right)
    return (Or if isinstance(formula, And) else And)(tuple(map(opposite, formula.parts)))


@pytest.mark.parametrize("name", facts.NAMES)
def test_fact_holds(name):
    statement = facts.get(name).statement
    found = attack(statement, PATIENT, thorough=False)
    assert found.verdict is None, found
    fixed = [given for given in statement.givens if isinstance(given, Rel) and given.op == "="]
    tables = any(variable.indices for variable in statement.variables)
    # Where sums are empty there is no member to draw, and each range is one point.
    least = 1 if len(statement.variables) == len(fixed) else 8 if tables and "empty" in name else 200
    assert found.points >= least


@pytest.mark.parametrize("name", facts.NAMES)
def test_the_opposite_of_a_fact_is_caught(name):
    statement = facts.get(name).statement
    for part in conjuncts(statement.goal):
        assert attack(replace(statement, goal=opposite(part)), PATIENT, thorough=False).verdict == "refuted"


@pytest.mark.parametrize(
    ("name", "dropped", "verdict"),
    [
        ("exp_log", "u > 0", "undefined"),
        ("power_of_power", "u >= 0", "refuted"),
        ("power_step", "n >= 0", "undefined"),
        ("sin_positive", "u < pi", "refuted"),
        ("tan_quotient", "cos(u) != 0", "undefined"),
        ("binomial_above", "0 <= n", "refuted"),
        ("sum_last", "a <= b", "refuted"),
        ("sum_split", "c <= b", "refuted"),
        ("sum_constant", "a <= b + 1", "refuted"),
        ("sum_below", "a <= b", "refuted"),
        ("sum_one_term", "k <= b", "refuted"),
        ("sum_one_term", "for all i in a .. b: f[i] >= 0", "refuted"),
        ("product_empty", "b < a", "refuted"),
    ],
)
def test_a_fact_without_one_given_is_caught(name, dropped, verdict):
    statement = facts.get(name).statement
    kept = tuple(given for given in statement.givens if text(given) != dropped)
    assert len(kept) == len(statement.givens) - 1
    assert attack(replace(statement, givens=kept), PATIENT, thorough=True).verdict == verdict
