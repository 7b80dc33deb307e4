from itertools import combinations

import pytest

from proofs_checks import Result
from proofs_checks.run.outcomes import combined, is_finding

ORDER = ["refuted", "undefined", "vacuous", "gap", "unknown", "tested", "proved", "cited"]


def part(verdict, expect=None):
    return Result(verdict, verdict, "x > 0", expect=expect)


def test_a_group_has_the_worst_verdict():
    for worse, better in combinations(ORDER, 2):
        assert combined("group", [part(better), part(worse)]).verdict == worse
    assert combined("group", [part("cited"), part("cited")]).verdict == "cited"
    assert combined("group", []).verdict == "unknown"


def test_which_verdicts_are_findings():
    verdicts = [*ORDER, "skipped"]
    assert [v for v in verdicts if is_finding(part(v))] == ORDER[:4]
    assert [v for v in verdicts if not is_finding(part(v), strict=True)] == ["proved", "cited"]
    assert not any(is_finding(part(v, expect=v), strict=True) for v in verdicts)


@pytest.mark.parametrize(
    ("parts", "finding"),
    [
        ([part("refuted", "refuted"), part("proved")], False),
        ([part("refuted", "refuted"), part("gap")], True),
        ([part("proved", "refuted"), part("proved")], True),
    ],
)
def test_a_group_keeps_the_expectations_of_its_parts(parts, finding):
    assert is_finding(combined("group", parts)) == finding
