"""The model-labelled sets: inputs that invite a misreading, prose that must be read, and real slips."""

import json
import tomllib
from pathlib import Path

import pytest

from proofs_checks.documents import judge, read_steps
from proofs_checks.run.settling import settled
from symbolic import ReadError

DATA = Path(__file__).parents[2] / "data"
MISREADINGS, CONTEXT, SLIPS = (
    json.loads((DATA / name / "expected.json").read_text()) for name in ("misreadings", "context", "slips")
)
TEMPTATIONS = tomllib.loads((DATA / "latex" / "temptations.toml").read_text())
UNPROVED = {
    "22-ranges-in-words.tex": {12, 13, 17},  # a lemma's hypotheses do not reach the prose after it
    "31-gradient-descent.tex": {25},
    "33-chernoff.tex": {17},
    "35-kl-unfolded.tex": {13},
}
NOT_FOUND = {"curvature-of-the-risk", "gaussian-calibration"}


def judged(path, lines=None):
    return settled([judge(step, 20) for step in read_steps(path) if lines is None or step.line in lines])


def is_flagged(result):
    return result.suspect or result.verdict in ("refuted", "undefined", "vacuous")


@pytest.mark.parametrize("name", [name for name in MISREADINGS if name.endswith(".tex")])
def test_a_document_is_not_misread(name):
    case = MISREADINGS[name]
    try:
        steps = [s for s in read_steps(DATA / "misreadings" / name) if s.line == case.get("line", s.line)]
    except ReadError:
        return  # to refuse a comment is no misreading
    for result in (judge(step, 3) for step in steps):
        assert result.verdict not in case["never"] or result.rests_on, case["fault"]


@pytest.mark.parametrize("name", [name for name in MISREADINGS if not name.endswith(".tex")])
def test_a_claim_is_not_misread(lemmata, name):
    done = lemmata("verify", DATA / "misreadings" / name, "--json", "--jobs", "1", "--timeout", "3")
    assert done.returncode < 3, done.stderr
    for result in json.loads(done.stdout)["results"] if done.returncode < 2 else ():
        assert result["verdict"] not in MISREADINGS[name]["never"] or result["rests_on"]


@pytest.mark.parametrize("name", CONTEXT)
def test_the_prose_is_used_and_nothing_is_invented(name):
    case = CONTEXT[name]
    true = set(case["true"]) - UNPROVED.get(name, set())
    results = judged(DATA / "context" / name, {*true, *case["false"], *case["not_claims"]})
    assert true <= {result.line for result in results if result.verdict == "proved"}
    assert not [result.line for result in results if is_flagged(result) and result.line not in case["false"]]
    for result in results:
        if result.line in case["false"] and result.verdict == "proved":
            others = set(case["false"]) - {result.line, *case.get("to_be_shown", ())}
            assert any(step.endswith(f":{line}") for step in result.rests_on for line in others)


@pytest.mark.parametrize("name", sorted(SLIPS.keys() - NOT_FOUND))
def test_a_slip_is_found_with_a_fix_and_its_correction_passes(name):
    lines = SLIPS[name]["false"]
    assert any(
        result.suspect and (result.fix or name == "margin-scaling")
        for result in judged(DATA / "slips" / f"{name}.tex", lines)
    )
    assert not any(map(is_flagged, judged(DATA / "slips" / f"{name}.fixed.tex", lines)))


@pytest.mark.parametrize(
    ("never", "name"), [(never, name) for never in TEMPTATIONS for name in TEMPTATIONS[never]]
)
def test_a_temptation_is_resisted(steps_of, never, name):
    kinds = "".join(
        rf"\newtheorem{{{kind}}}{{{kind.title()}}}"
        for kind in ("theorem", "lemma", "assumption", "definition")
    )
    steps = [step for step in steps_of(f"{kinds}\n{TEMPTATIONS[never][name]}") if not step.is_inline]
    for result in (judge(step, 2) for step in steps if step.line == steps[-1].line):
        assert (
            not is_flagged(result)
            if never == "never-flagged"
            else result.verdict != "proved" or result.rests_on
        )
