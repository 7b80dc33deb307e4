"""Hypothesis attacks each repair, and each printed result that holds, at exact points."""

import os
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings

import proofs_checks
from derivations.learn_to_distort import paper
from proofs_checks.refute import confirm

LONG = os.environ.get("LEMMATA_PROFILE") == "long"
TRUE = {
    claim.statement: claim
    for result in paper.results.values()
    for claim in result.claims
    if claim.statement and claim.expect != "refuted"
}


@pytest.mark.parametrize("claim", TRUE.values(), ids=lambda claim: claim.name)
def test_it_holds_at_drawn_points(claim):
    # Over a set of one member most of these say nothing.
    givens = [claim.given] if isinstance(claim.given, str) else claim.given
    sets = claim.setting.index_sets
    most = 4 if LONG or len(sets) == 1 else 2
    larger = replace(claim, given=[*givens, *(f"2 <= size_{name} <= {most}" for name in sets)])

    @settings(
        max_examples=200 if LONG else 12,
        deadline=None,
        database=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    @given(proofs_checks.strategy(larger))
    def holds(point):
        found = confirm(claim.statement, point)
        assert (found.verdict, found.points) == (None, 1)

    holds()
