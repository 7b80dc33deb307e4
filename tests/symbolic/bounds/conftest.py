"""Seeded properties. LEMMATA_PROFILE=long gives each fifty times the examples."""

import os

import pytest
from hypothesis import HealthCheck, given, settings

_SCALE = {"quick": 1, "long": 50}[os.environ.get("LEMMATA_PROFILE", "quick")]


@pytest.fixture(scope="session")
def for_all():
    """Runs a check on values drawn from strategies."""

    def run(check, *strategies, examples=40):
        chosen = settings(
            max_examples=examples * _SCALE,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=[HealthCheck.too_slow],
        )
        chosen(given(*strategies)(check))()

    return run
