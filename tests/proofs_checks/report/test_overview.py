"""A paper with an outline on the terminal."""

from dataclasses import replace

import pytest

from proofs_checks.inputs import papers
from proofs_checks.report.overview import Overview, whole_papers
from proofs_checks.report.terminal import Screen
from proofs_checks.results import Result
from proofs_checks.run.targets import resolve

SOURCE = """
from symbolic import Claim, Paper
from symbolic.papers import PaperOutline, Passage, Chapter

book = Claim("From a book", cited="a book", prose="The chance is small.")
bound = Claim("The bound", given=book.supplies("P <= 1/4"), show={"(1)": "P <= 1/2"})
slip = Claim("The slip", show="x^2 > 0", expect="refuted", grade="typo", note="A \\x1b[31m tie.")
mended = Claim("The slip, repaired", show="x^2 >= 0")
results = {"book": book, "slip": slip, "slip-repaired": mended, "bound": bound}
parts = [Passage("bound", title="Theorem A"), Passage("book"), Passage("slip"), Passage("slip-repaired")]
paper = Paper("notes", "Notes", results, PaperOutline("`P` is a chance.", [Chapter("Results", parts)]))
"""


def test_results_come_in_the_order_of_the_outline_and_then_the_errata(lemmata, tmp_path):
    (tmp_path / "notes.py").write_text(SOURCE)
    done = lemmata("verify", "notes.py")
    assert done.returncode == 0, done.stdout + done.stderr
    expected = [
        "P is a chance.",
        "proved    Theorem A  [notes/bound]",
        "(1) P <= 1/2",
        "rests on book",
        "cited     From a book  [notes/book]",
        "refuted   The slip  [notes/slip]",
        "typo: The slip  [notes/slip]",
        "At x = 0, the sides of the statement are 0 and 0.",
        "Repaired, and proved, as slip-repaired.",
        "no findings",
    ]
    assert [line.strip() for line in done.stdout.splitlines() if line.strip() in expected] == expected
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("name", papers.BUNDLED)
def test_every_result_of_a_bundled_paper_shows_a_formula_that_is_whole(name):
    paper = papers.load(name)
    results = {key: Result(f"{name}/{key}", "proved", "") for key in paper.results}
    lines = list(Overview(Screen(80), paper, results).lines())
    heads = [number for number, line in enumerate(lines) if line.startswith("proved")]
    assert len(heads) == len(results)
    assert all(lines[head + 1].startswith(" " * 12) for head in heads)
    assert not any(line.endswith("...") or "`" in line or " d2 " in line or len(line) > 80 for line in lines)


def test_an_unexpected_verdict_shows_its_evidence():
    paper = papers.load("generalization")
    results = {key: Result(f"generalization/{key}", "proved", "") for key in paper.results}
    results["claim-3"] = replace(results["claim-3"], verdict="refuted", witness={"t": "7"})
    assert any("at t = 7" in line for line in Overview(Screen(), paper, results).lines())


def test_a_part_of_a_paper_is_listed_as_any_claim_is():
    entries = resolve("generalization/claim-3")
    assert whole_papers(entries, [Result(entries[0].id, "proved", "")]) == {}
