"""The commands on documents: their formats, the report, and one place."""

import gzip
import io
import json
import re
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from proofs_checks.inputs import archives

SLIP = "Let $x > 0$. Then\n$$\n(x + 1)^2 = x^2 - 2x + 1.\n$$\n"
LEMMA = r"""
\begin{lemma}\label{square} Let $x > 1$. Then
\[ x^3 \ge x. \]
\end{lemma}
\begin{proof} We have
\begin{align}
  x^3 &\ge x^2 \label{first} \\
      &\ge
      x.
\end{align}
\end{proof}
"""


def paper(body):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n".encode()


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return path.name
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, Path):
                info.type, info.linkname, data = tarfile.SYMTYPE, str(data), b""
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path.name


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_the_same_slip_in_every_format(cli, tmp_path, saved):
    notebook = {"cells": [{"cell_type": "markdown", "source": SLIP.splitlines(keepends=True)}]}
    for name, text in {"a.tex": SLIP, "a.md": SLIP, "a.qmd": SLIP, "a.ipynb": json.dumps(notebook)}.items():
        (tmp_path / name).write_bytes(saved(text))
    for name in ("a.tar.gz", "a.zip"):
        pack(tmp_path / name, {"./p/start.tex": paper(r"\input{part}"), "p/part.tex": saved(SLIP)})
    (tmp_path / "a.gz").write_bytes(gzip.compress(saved(SLIP)))
    results = list(cli("verify", "a.*", "--json").results.values())
    assert len(results) == 7
    assert {(r["file"], r["line"], r["column"]) for r in results} >= {
        ("a.md", 3, 11),
        ("a.zip/p/part.tex", 3, 11),
    }
    (shared,) = {json.dumps([r[key] for key in ("verdict", "suspect", "witness", "fix")]) for r in results}
    assert "+ 2x" in shared


def test_the_main_file_of_an_archive(cli, tmp_path):
    files = {"a.tex": paper(r"\[ 1 < 2 \]"), "b.tex": paper(r"\[ 1 < 3 \] \[ 1 < 4 \]")}
    longest = cli("verify", pack(tmp_path / "p.zip", files), "--json")
    assert list(longest.results) == ["p.zip/b.tex:3", "p.zip/b.tex:3#2"]
    assert [warning["file"] for warning in json.loads(longest.out)["warnings"]] == ["p.zip/a.tex"]
    assert list(cli("verify", "p.zip/a.tex", "--json").results) == ["p.zip/a.tex:3"]
    files["00README.json"] = json.dumps({"sources": [{"filename": "a.tex", "usage": "toplevel"}]})
    assert list(cli("verify", pack(tmp_path / "p.zip", files), "--json").results) == ["p.zip/a.tex:3"]


def test_an_archive_reaches_nothing_outside_itself(cli, write, tmp_path):
    secret = write("secret.tex", r"\[ 1 = 2 \]")
    inputs = rf"\input{{link}} \input{{../secret}} \input{{{secret}}} \input{{../out}} \[ 1 < 2 \]"
    files = {"main.tex": paper(inputs), "link.tex": secret, "../out.tex": rb"\[ 1 = 3 \]", "x.py": b"1/0"}
    ending = cli("verify", pack(tmp_path / "p.tgz", files), "--json", "--no-cache")
    assert ending.verdicts == {"p.tgz/main.tex:3": "proved"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p.tgz", "secret.tex"]


@pytest.mark.parametrize("name", ["p.zip", "p.tar.gz"])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({f"{k}.tex": b"" for k in range(11)}, "too many entries"),
        ({"main.tex": b" " * 2_000_000}, "too large when unpacked"),
        ({"paper.pdf": b"%PDF"}, "no .tex file"),
        (None, "cannot be unpacked"),
    ],
)
def test_an_archive_that_is_refused(cli, tmp_path, monkeypatch, name, files, cause):
    monkeypatch.setattr(archives, "_MAX_ENTRIES", 10)
    monkeypatch.setattr(archives, "_MAX_UNPACKED", 1_000_000)
    path = tmp_path / pack(tmp_path / name, files or {"main.tex": paper(LEMMA)})
    path.write_bytes(path.read_bytes()[: None if files else 100])
    ending = cli("verify", name)
    assert (ending.status, ending.err.startswith(f"error: {name}: ")) == (2, True)
    assert cause in ending.err


def test_findings_come_before_suspects_and_the_rest_is_counted(cli, write):
    write("a.tex", f"{SLIP}{LEMMA}\\section{{More}}\n% lemmata: given y > 0, z > 0\n\\[ y^2 \\ge y \\]")
    ending = cli("verify", "a.tex")
    lines = ending.out.splitlines()
    assert [line.split(": ")[:2] for line in lines if line.startswith("a.tex")] == [
        ["a.tex:18:8", "refuted"],
        ["a.tex:3:11", "suspect"],
    ]
    assert lines[1] == r"    | \[ y^2 \ge y \]"
    assert re.search(r"^    at y = [\d/]+; given y > 0\n    left side: ", ending.out, re.MULTILINE)
    assert lines[-3].startswith("Lemma 1 (a.tex:6:1) is proved: all 3 claims")
    assert (ending.status, lines[-2:]) == (1, ["5 claims: 3 proved, 1 refuted, 1 suspect", "1 finding"])
    assert cli("verify", "a.tex", "--all").out.count(": proved: ") == 3


def test_the_point_of_a_suspect_shows_the_members_of_sequences(cli, write):
    write("a.tex", r"We have \[ (p_i - \theta_i)^2 = p_i^2 + 2 p_i \theta_i + \theta_i^2. \]")
    assert re.search(r"^    at p_i = \S+, theta_i = \S+$", cli("verify", "a.tex").out, re.MULTILINE)


def test_a_theorem_with_an_open_step_is_not_called_proved(cli, write):
    write("a.tex", LEMMA.replace(r"\end{proof}", r"Also \[ \zeta(x) \le x^9. \]\end{proof}"))
    assert "is proved" not in cli("verify", "a.tex").out
    write("a.tex", LEMMA)
    assert "is proved" not in cli("verify", "a.tex::2").out


def test_many_suspects_keep_the_report_short(cli, write):
    write("a.md", "\n".join(f"# Part\n{SLIP}" for _ in range(14)))
    lines = cli("verify", "a.md").out.splitlines()
    assert len(lines) <= 50
    assert "2 more suspects: --all lists them" in lines


@pytest.mark.parametrize(
    ("place", "lines"), [("6", [6]), ("8", [7]), ("first", [6]), ("square", [2, 6, 7]), ("a.tex:2", [2])]
)
def test_one_place(cli, write, place, lines):
    write("a.tex", LEMMA)
    assert [r["line"] for r in cli("verify", f"a.tex::{place}", "--json").results.values()] == lines


@pytest.mark.parametrize(
    ("place", "cause"), [("40", "the nearest is a.tex:7"), ("frist", "did you mean 'first'")]
)
def test_a_place_with_no_step(cli, write, place, cause):
    write("a.tex", LEMMA)
    assert cause in cli("verify", f"a.tex::{place}").err


def test_one_place_is_not_proved_from_a_slip_elsewhere(cli, write):
    write("a.tex", "% lemmata: given x > 0\nWe have \\[ x^2 \\ge x. \\]\nHence \\[ 3x^2 \\ge 3x. \\]")
    whole, chosen = (cli("verify", target, "--json").verdicts for target in ("a.tex", "a.tex::3"))
    assert chosen == {"a.tex:3": whole["a.tex:3"]} != {"a.tex:3": "proved"}


def test_show_reads_as_a_proof(cli, write):
    write("a.tex", LEMMA)
    assert (
        "\n    We have x > 1, by the text at line 1.\n    Then x^3 >= x^2" in cli("show", "a.tex::first").out
    )


def test_an_empty_document_says_that_nothing_was_checked(cli, write):
    write("a.tex", "")
    assert "nothing was checked" in cli("verify", "a.tex").out
    assert [cli("verify", "a.tex", *strict).status for strict in ([], ["--strict"])] == [0, 1]


def test_a_folder_follows_git(cli, write):
    for name, text in {"a.md": "$$1 < 2$$", "build/old.tex": r"\[ 1 = 2 \]", ".gitignore": "build/"}.items():
        write(name, text)
    write("draft.ipynb", "{")
    subprocess.run(["git", "init", "--quiet"], check=True)
    ending = cli("verify", ".", "--json")
    assert ending.verdicts == {"a.md:1": "proved"}
    assert [warning["file"] for warning in json.loads(ending.out)["warnings"]] == ["draft.ipynb"]
    assert cli("verify", "build").status == 1


def test_the_hook_runs_when_any_source_changes():
    hooks = (Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text()
    pattern = hooks.partition("  files: ")[2].strip()
    assert all(re.search(pattern, name) for name in ("a.sty", "a.cls", "a.tex", "a.md", "a.ipynb"))


def test_watch_reports_again_after_each_save(lemmata_command, write, tmp_path):
    write("main.tex", r"\input{parts/a}")
    write("parts/a.tex", "% lemmata: gven")
    arguments = [*lemmata_command, "verify", "main.tex", "--watch", "--jobs", "1"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "cwd": tmp_path}
    with subprocess.Popen(arguments, **options) as command:
        try:
            for shown, saved in [
                ("error: ", r"\[ 1 < 2 \]"),
                ("no findings", r"\[ 2 < 1 \]"),
                ("1 finding", ""),
            ]:
                assert any(line.startswith(shown) for line in command.stdout)
                write("parts/a.tex", saved)
        finally:
            command.kill()
