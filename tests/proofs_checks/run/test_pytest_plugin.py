import subprocess
import sys
from xml.etree import ElementTree

import pytest


@pytest.fixture
def project(write, claims, tmp_path):
    """Runs pytest in a user's project, and gives its output and each test's fate."""
    write("tests/test_claims.toml", claims.read_text())
    write("tests/test_config.toml", "colour = 'red'")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "--junit-xml=junit.xml", *arguments]
        out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300).stdout
        cases = list(ElementTree.parse(tmp_path / "junit.xml").iter("testcase"))
        fates = {c.get("name"): next((x.tag for x in c if x.tag != "properties"), "passed") for c in cases}
        assert len(fates) == len(cases)
        return out, fates

    return run


def test_claims_files_need_no_configuration(project):
    out, fates = project()
    assert fates == {"square": "passed", "slip": "failure"}
    for words in ("at x = ", "left side", "right side", "tests/test_claims.toml:7"):
        assert words in out


def test_selection_by_tag_under_xdist(project):
    assert project("-k", "easy", "-n", "1")[1] == {"square": "passed"}


@pytest.mark.parametrize(("settings", "arguments"), [("", []), ("testpaths = tests", []), ("", ["."])])
def test_configured_targets_run_once(project, write, settings, arguments):
    write("pytest.ini", f"[pytest]\n{settings}\nlemmata_targets = paper.tex generalization/type-count")
    write("paper.tex", "\\begin{document}\n\\[ x^2 \\ge 0 \\]\n\\end{document}")
    fates = project("-k", "not test_claims", *arguments)[1]
    assert list(fates.values()) == ["passed", "passed"]
    assert "generalization/type-count" in fates


def test_an_undecided_claim_is_skipped_unless_strict(project, write, troubled):
    write("pytest.ini", f"[pytest]\nlemmata_targets = {troubled('os.abort').name}")
    assert project("-k", "first")[1] == {"first": "skipped"}
    assert project("-k", "first", "--lemmata-strict")[1] == {"first": "failure"}


def test_a_faulty_file_is_a_collection_error(project, write):
    write("tests/test_claims.toml", '[[claim]]\nid = "a"\nstatement = "x > 0"\ngivn = "x > 1"')
    out, fates = project()
    assert list(fates.values()) == ["error"]
    assert "test_claims.toml:4: unknown key 'givn'" in out


def test_other_runs_load_nothing_more():
    loaded = "import sys, proofs_checks.pytest_plugin; print([m for m in sys.modules if 'symbolic' in m])"
    assert subprocess.check_output([sys.executable, "-c", loaded], text=True) == "[]\n"


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="[tool.pytest] is new in pytest 9")
@pytest.mark.parametrize("seconds", ["5", '"5"'])
def test_a_timeout_in_native_toml(project, write, seconds):
    write("pyproject.toml", f"[tool.pytest]\nlemmata_timeout = {seconds}")
    assert project("-k", "easy")[1] == {"square": "passed"}


def test_an_internal_error_fails(project, write, troubled):
    write("pytest.ini", f"[pytest]\nlemmata_targets = {troubled('int', 'x').name}")
    assert project("-k", "first")[1] == {"first": "failure"}


def test_a_folder_that_hides_the_bundled_papers_is_named(project, write):
    write("derivations/__init__.py", "")
    write("pytest.ini", "[pytest]\nlemmata_targets = generalization")
    assert "rename it to proofs" in project()[0]
