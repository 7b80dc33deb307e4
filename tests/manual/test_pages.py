"""The manual is run as a reader would run it."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import proofs_checks
import symbolic
from proofs_checks.inputs.papers import BUNDLED
from symbolic.claims import VERDICTS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_VERDICT = re.compile(rf"^(?:\S+:\d+: )?({'|'.join(VERDICTS)}|suspect)(?::|  )", re.MULTILINE)


def tokens(text):
    return MarkdownIt().enable("table").parse(text)


def fences(page):
    return [token for token in tokens(page.read_text(encoding="utf-8")) if token.type == "fence"]


def script(page):
    """The page's Python, on the lines where the page has it."""
    lines = []
    for fence in fences(page):
        if fence.info == "python":
            lines += [""] * (fence.map[0] + 1 - len(lines)) + fence.content.splitlines()
    return "\n".join(lines)


def checks_a_paper(arguments):
    return arguments[0] in ("verify", "show") and (
        not any(Path(word.partition("::")[0]).suffix in (".toml", ".tex", ".py", ".md") for word in arguments)
        or any(word.partition("/")[0] in BUNDLED for word in arguments)
    )


def console_examples():
    for page in PAGES:
        for fence in fences(page):
            for command, shown in re.findall(r"^\$ lemmata (.*)\n((?:(?!\$ ).*\n)*)", fence.content, re.M):
                if not checks_a_paper(arguments := shlex.split(command, comments=True)):
                    yield pytest.param(arguments, shown, id=f"{page.name}: {command}")


def anchors(page):
    found = tokens(page.read_text(encoding="utf-8"))
    titles = (found[k + 1].content for k, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=lambda page: page.name)
def test_python_blocks_run(page, tmp_path):
    (tmp_path / "page.py").write_text(script(page), encoding="utf-8")
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_first_example_is_printed_line_for_line(lemmata, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    arguments, shown = next(console_examples()).values
    printed = lemmata(*arguments).stdout.splitlines()
    for line, real in zip(shown.splitlines(), printed, strict=True):
        assert real.startswith(line.removesuffix("...")) if line.endswith("...") else real == line


@pytest.mark.parametrize(("arguments", "shown"), list(console_examples()))
def test_console_examples_give_the_verdicts_shown(lemmata, tmp_path, arguments, shown):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = lemmata(*arguments)
    verdicts = _VERDICT.findall(shown)
    faulty = {"refuted", "undefined", "vacuous", "gap"} & set(verdicts) and "no findings" not in shown
    assert done.returncode in ((1 if faulty else 0,) if shown.strip() else (0, 1)), done.stdout + done.stderr
    printed = iter(_VERDICT.findall(done.stdout))
    assert all(verdict in printed for verdict in verdicts), done.stdout


@pytest.mark.parametrize(
    "file", [*PAGES, *sorted((ROOT / "notebooks").glob("*.ipynb"))], ids=lambda file: file.name
)
def test_relative_links_resolve(file):
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    inline = (child for token in tokens(text) for child in token.children or ())
    broken = []
    for link in filter(None, (child.attrs.get("href") or child.attrs.get("src") for child in inline)):
        path, _, anchor = link.partition("#")
        target = file.parent / path if path else file
        if ":" not in path and not (target.exists() and (not anchor or anchor in anchors(target))):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize("package", [symbolic, proofs_checks])
def test_every_public_name_exists_and_is_documented(package):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in package.__all__:
        assert getattr(package, name)
        assert re.search(rf"`{name}[`(]", page), name


def test_the_recipes_for_editors_match_the_report(lemmata):
    (tasks,) = (
        fence for fence in fences(ROOT / "docs" / "continuous-integration.md") if fence.info == "json"
    )
    pattern = json.loads(tasks.content)["tasks"][0]["problemMatcher"]["pattern"]["regexp"]
    out = lemmata("verify", "examples/notes.md", cwd=ROOT).stdout
    assert [found[:2] for found in re.findall(pattern, out, re.MULTILINE)] == [("examples/notes.md", "20")]
    script = re.search(r"sed -E '(.*)'", (ROOT / "docs" / "continuous-integration.md").read_text())[1]
    annotated = subprocess.check_output(["sed", "-E", script], input=out, text=True)
    assert annotated.startswith("::warning file=examples/notes.md,line=20,col=17::suspect: ")
