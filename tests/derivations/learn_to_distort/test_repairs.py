"""Hypothesis attacks every statement of the paper. The true ones survive, and the false ones do not."""

import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, given, settings, target

import proofs_checks
from derivations.learn_to_distort import paper
from proofs_checks.refute.witness import read_point
from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Evaluator, judge
from symbolic.syntax.tree import Rel, conjuncts
from tests.derivations.learn_to_distort.models import points

WORK = 1_000_000
SCALE = 10 if os.environ.get("LEMMATA_PROFILE") == "long" else 1
CLAIMS = {
    claim.statement: claim for result in paper.results.values() for claim in result.claims if claim.statement
}
TRUE = [claim for claim in CLAIMS.values() if claim.expect != "refuted"]
FALSE = [claim for claim in CLAIMS.values() if claim.expect == "refuted"]


class Failure(Exception):
    pass


def drawn(claim):
    """Whole models; or, for a statement about a few numbers or laws, the refuter's own points."""
    models = points(claim.statement)
    return proofs_checks.strategy(claim).map(lambda point: [point]) if models is None else models


def tightness(goal, point):
    """How near the last inequality is to failing, from -1 to 1, and 0 for an equality."""
    last = conjuncts(goal)[-1]
    if not isinstance(last, Rel) or last.op not in ("<=", ">="):
        return 0.0
    evaluator = Evaluator(point, Budget(WORK))
    sides = last.children[:: 1 if last.op == "<=" else -1]
    small, large = (float(reals.ball(evaluator.value(side)).mid()) for side in sides)
    # Where both sides vanish, nothing is at stake.
    return (small - large) / (abs(small) + abs(large)) if abs(small) + abs(large) > 1e-9 else -1.0


def attack(claim, examples):
    """How many admissible points the claim passes. Raises Failure at one that it fails. No hint is read."""
    passed = []

    @settings(
        max_examples=examples * SCALE,
        deadline=None,
        database=None,
        derandomize=True,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    @given(drawn(claim))
    def holds(candidates):
        for candidate in candidates:
            point = read_point(claim.statement, candidate)
            # At one precision, since a tie is common here and no failure.
            status = judge(claim.statement, point, Budget(WORK), rungs=1).status
            if status in ("refuted", "undefined"):
                raise Failure(candidate)
            if status in ("holds", "undecided"):
                passed.append(point)
                with suppress(reals.Undecided):
                    target(tightness(claim.statement.goal, point))
                return
        target(-2.0)

    holds()
    return len(passed)


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: claim.name)
def test_a_true_statement_survives(claim):
    # Draws of an attack are cheap, and meet a threshold less often.
    assert attack(claim, 80 if "x0" in claim.statement.goal.free else 25) >= 3


def is_caught(claim):
    try:
        attack(claim, 200)
    except Failure:
        return True
    return False


def test_the_same_attack_catches_false_statements():
    """Each is found by chance, and another version of Hypothesis draws otherwise. So two may be missed.

    The other readings fail only at special models, which test_counterexamples.py has.
    """
    printed = [c for c in FALSE if not c.name.endswith(("probability measure", "gradient of the dataset"))]
    assert len(printed) == 13
    missed = [claim.name for claim in printed if not is_caught(claim)]
    assert len(missed) <= 2, missed
