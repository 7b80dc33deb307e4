"""Every claim of the claims files, and near misses of the same kinds."""

import tomllib
from pathlib import Path

import pytest

from proofs_checks.refute import attack, confirm
from symbolic import Claim

PATIENT = 60
HERE = Path(__file__).parent
CLAIMS = [
    claim
    for name in ("literature", "paper-steps", "traps")
    for claim in tomllib.loads((HERE.parents[1] / "data" / "claims" / f"{name}.toml").read_text())["claim"]
]
NEAR_MISSES = tomllib.loads((HERE / "near_misses.toml").read_text())


def statement_of(show, given, integers):
    return Claim("test", let=integers and f"{integers}: integer", given=given or (), show=show).statement


def assert_found(statement, verdict):
    found = attack(statement, PATIENT, thorough=False)
    if found.verdict != verdict:
        found = attack(statement, PATIENT, thorough=True)
    assert found.verdict == verdict
    assert confirm(statement, found.witness).verdict == verdict


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["id"])
def test_claim(claim):
    statement = statement_of(claim["statement"], claim.get("given"), ", ".join(claim.get("integers", [])))
    if claim.get("expect") in ("refuted", "undefined"):
        assert_found(statement, claim["expect"])
    else:
        found = attack(statement, PATIENT, thorough=False)
        assert found.verdict is None
        assert (found.points == 0) == (claim.get("expect") == "vacuous")


@pytest.mark.parametrize(
    ("verdict", "row"),
    [
        pytest.param(verdict, row, id=row[0])
        for verdict in ("refuted", "undefined")
        for row in NEAR_MISSES[verdict]
    ],
)
def test_near_miss(verdict, row):
    assert_found(statement_of(*row), verdict)


@pytest.mark.parametrize("row", NEAR_MISSES["true"], ids=lambda row: row[0])
def test_true_claim_survives_every_stage(row):
    found = attack(statement_of(*row), PATIENT, thorough=True)
    assert found.verdict is None
    assert found.points > 1000
