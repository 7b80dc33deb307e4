"""What search settles with no hints.

Z3 has resource limits, and the time limit here is far above what any of these needs, so a loaded
machine gives the same verdicts.
"""

import tomllib
from pathlib import Path

import pytest

from proofs_checks.judge.decide import decide
from symbolic import Claim

CLAIMS = Path(__file__).parents[2] / "data" / "claims"
AMPLE = 120


def entries(name):
    return tomllib.loads((CLAIMS / f"{name}.toml").read_text(encoding="utf-8"))["claim"]


def claim_of(entry):
    let = "; ".join(f"{name}: integer" for name in entry.get("integers", []))
    return Claim(entry["id"], let=let, given=entry.get("given", []), show=entry["statement"])


def named(found):
    return [pytest.param(entry, id=entry["id"]) for entry in found]


@pytest.mark.parametrize("entry", named([*entries("paper-steps"), *entries("traps")]))
def test_every_paper_step_and_trap_gets_its_verdict(entry):
    assert decide(claim_of(entry), AMPLE).verdict == entry.get("expect", "proved")


# Every third claim of the literature, if it is true; search does not yet prove these few of them.
OUT_OF_REACH = {"entropy-topsoe-power", "exp-partial-sum", "hoelder-two", "imo-2005-3", "imo-2020-2"}
SUBSET = [entry for entry in entries("literature")[::3] if "expect" not in entry]


@pytest.mark.parametrize("entry", named(entry for entry in SUBSET if entry["id"] not in OUT_OF_REACH))
def test_a_subset_of_the_literature_stays_proved(entry):
    assert decide(claim_of(entry), AMPLE).verdict == "proved"
