"""Files are found and read as pdflatex would, but never outside the root."""

import json
from pathlib import Path

import pytest

from proofs_checks.documents.tex.blocks import Comment, Display
from proofs_checks.documents.tex.project import default_root
from proofs_checks.documents.tex.typescript import read_typescript
from symbolic import ReadError
from symbolic.latex.tokens import written

PROJECTS = Path(__file__).parents[3] / "data" / "projects"
EXPECTED = json.loads((PROJECTS / "expected.json").read_text())
TRUE = {r"2x\le2x", r"x\lex+1", "1<2"}
FALSE = {r"3x\le2x", r"x+77\lex", r"\eta+1\le\eta"}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_project_prints_what_pdflatex_prints(displays, name):
    target = PROJECTS / name / EXPECTED[name]["target"]
    typescript = read_typescript(target / "main.tex" if target.is_dir() else target, PROJECTS / name)
    found = set(displays(typescript))
    assert found
    assert found <= TRUE | FALSE
    assert (bool(found & FALSE), typescript.warnings) == (EXPECTED[name]["prints_a_false_step"], [])


def document(preamble, body=r"\[\p\]"):
    return f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


ARTICLE = r"\documentclass{article}"
OPTIONS = r"\def\p{0}\DeclareOption{a}{\def\p{1}}\DeclareOption{b}{\def\p{2}}"
OWN = OPTIONS + r"\DeclareOption*{\PassOptionsToClass{\CurrentOption}{base}}\ProcessOptions\relax"
TWINS = [
    (document(ARTICLE + r"\usepackage[b,a]{own}"), {"own.sty": OPTIONS + r"\ProcessOptions\relax"}, "2"),
    (document(ARTICLE + r"\usepackage[b,a]{own}"), {"own.sty": OPTIONS + r"\ProcessOptions*"}, "1"),
    (
        document(ARTICLE + r"\usepackage{own}"),
        {"own.sty": OPTIONS + r"\ExecuteOptions{b}\ProcessOptions"},
        "2",
    ),
    (document(r"\documentclass[a]{article}\usepackage{own}"), {"own.sty": OPTIONS + r"\ProcessOptions"}, "1"),
    (
        document(r"\documentclass[a,c]{own}", r"\[\p\q\]"),
        {
            "own.cls": OWN + r"\LoadClass{base}",
            "base.cls": r"\def\q{0}\DeclareOption{c}{\def\q{3}}\ProcessOptions\relax\LoadClass{article}",
        },
        "13",
    ),
    (
        document(ARTICLE + r"\usepackage{../style/own,last}\usepackage{../style/own}"),
        {"../style/own.sty": "\\def\\p{1}\\endinput\n\\def\\p{2}", "last.sty": r"\edef\p{\p3}"},
        "13",
    ),
    (document(ARTICLE + r"\usepackage{own}\def\p{1}"), {"own.sty": r"\AtBeginDocument{\def\p{2}}"}, "2"),
    (document(ARTICLE + r"\usepackage{own}", r"\[\tt\]"), {"own.sty": r"\renewcommand\tt{7}"}, "7"),
    (document(ARTICLE + r"\def\d{s}", r"\input \d/a \input{s/a.tex}"), {"s/a.tex": r"\[1\]"}, "1 1"),
    (document(ARTICLE, r"\input{a}\[3\]"), {"a.tex": "\\endinput\\[1\\]\n\\[2\\]"}, "1 3"),
    (
        document(ARTICLE + r"\input{a}\input{a}"),
        {"a.tex": "\\ifdefined\\p\\expandafter\\endinput\\fi\n\\newcommand\\p{1}"},
        "1",
    ),
    (
        document("\\begin{filecontents}{a.tex}\n\\def\\p{2}\n\\end{filecontents}\n" + ARTICLE + r"\input{a}"),
        {"a.tex": r"\def\p{1}"},
        "1",
    ),
    (
        r"\input{head}\[1\]\input{foot}\[2\]",
        {"head.tex": ARTICLE + r"\begin{document}", "foot.tex": r"\end{document}"},
        "1",
    ),
]


@pytest.mark.parametrize(("main", "files", "printed"), TWINS, ids=range(len(TWINS)))
def test_styles_options_and_inputs_are_followed(typeset, displays, main, files, printed):
    typescript = typeset(main, files)
    assert (displays(typescript), typescript.warnings) == (printed.split(), [])


def test_subimport_is_relative_to_the_file_that_imports(typeset, displays):
    files = {"s/a.tex": r"\subimport{t/}{b}\input{c}", "s/t/b.tex": r"\input{c}", "s/t/c.tex": r"\[1\]"}
    files |= {"s/c.tex": r"\[2\]", "c.tex": r"\[3\]"}
    assert displays(typeset(r"\import{s/}{a}\input{c}", files)) == ["1", "2", "3"]


def test_a_subfile_that_is_the_target_takes_the_preamble_of_its_main_file(typeset, displays):
    files = {
        "../book.tex": document(ARTICLE + "\\input{macros}\n% lemmata: given \\p > 0", r"\[1\]"),
        "../macros.tex": r"\def\p{x}",
        "part.tex": r"\[2\]",
    }
    typescript = typeset(document(r"\documentclass[../book]{subfiles}", r"\[\p\]\input{part}"), files)
    assert displays(typescript) == ["x", "2"]
    assert written(typescript.blocks[0].tokens) == "x > 0"


def test_a_style_macro_that_needs_internals_is_not_guessed_at(typeset, displays):
    style = r"\def\p{1}\def\q{\@tempdima\z@\gdef\p{2}}\def\section{\@startsection}\ifnum\@ne>\z@\begingroup"
    typescript = typeset(
        document(ARTICLE + r"\usepackage{own}", r"\[\p\]\[\q\]\q\[\p\]\[3\]"), {"own.sty": style}
    )
    assert displays(typescript) == ["1", "?", "?", "3"]


def test_a_copy_of_a_common_package_leaves_its_commands_as_they_are(typeset, displays):
    files = {"ifthen.sty": r"\def\ifthenelse#1{\toks@{#1}\TE@repl}", "own.sty": r"\newcommand\comment[2]{#2}"}
    body = r"\ifthenelse{1=1}{\[1\]}{\[2\]}\comment{\[3\]}{\[4\]}"
    assert displays(typeset(document(ARTICLE + r"\usepackage{ifthen,own}", body), files)) == ["1", "4"]


def test_macros_and_comments_reach_through_files(typeset):
    main = "\\usepackage{amsmath,own}\n% lemmata: given \\r > 0\n\\input a\n\\include{b.tex}\n\\[ \\r = 3 \\]"
    typescript = typeset(
        main, {"own.sty": r"\def\r{\rho}", "a.tex": "\n\\[ \\r = 1 \\]", "b.tex": "$$\\r=2$$"}
    )
    blocks = [block for block in typescript.blocks if isinstance(block, Comment | Display)]
    places = [typescript.place(block.at) for block in blocks]
    assert [f"{Path(file).name}:{line}" for file, line in places] == [
        "main.tex:2",
        "a.tex:2",
        "b.tex:1",
        "main.tex:5",
    ]
    assert all(written(block.tokens).startswith(r"\rho") for block in blocks)
    assert [Path(file).name for file in typescript.files] == ["main.tex", "own.sty", "a.tex", "b.tex"]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding, newline):
    lines = ["% lemmata: given x > 0", "Rényi", r"\begin{align}", r"x &\le 2x", r"\end{align}"]
    (tmp_path / "a.tex").write_bytes(newline.join(lines).encode(encoding))
    typescript = read_typescript(tmp_path / "a.tex")
    comment, words, display = typescript.blocks
    assert (comment.keyword, words.text, typescript.place(display.at)[1]) == ("given", "Rényi ", 3)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"\input{other}", "cycle: main.tex -> other.tex -> main.tex"),
        (r"\input{missing}", "no such file"),
        (r"\input{binary}", "not a text file"),
        (r"\input{../../outside}", "within the root"),
        (r"\input{../notes.txt}", "only .tex, .sty and .cls"),
        (r"\usepackage{../../outside}", "outside the root"),
        (r"\input{" + "a" * 5000 + "}", "no such file"),
    ],
    ids=range(7),
)
def test_a_file_that_is_not_read_gives_a_warning(typeset, displays, source, message):
    hidden = dict.fromkeys(["../../outside.tex", "../../outside.sty", "../notes.txt"], r"\[2\]\def\p{2}")
    typescript = typeset(source + r"\[\p\]", {"other.tex": r"\input{main}", "binary.tex": "abcd\0", **hidden})
    assert displays(typescript) == [r"\p"]
    assert [message in warning.message for warning in typescript.warnings] == [True]


def test_a_link_does_not_lead_out_of_the_root(tmp_path, displays):
    (tmp_path / "paper").mkdir()
    (tmp_path / "outside.tex").write_text(r"\[ a = b \]")
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "outside.tex")
    (tmp_path / "paper" / "main.tex").write_text(r"\input{link}")
    assert displays(read_typescript(tmp_path / "paper" / "main.tex", tmp_path / "paper")) == []
    assert displays(read_typescript(tmp_path / "paper" / "main.tex", tmp_path)) == ["a=b"]


def test_the_root_is_the_work_tree_or_the_current_folder_or_the_targets_own(tmp_path, monkeypatch):
    target = tmp_path / "a" / "b" / "c" / "main.tex"
    target.parent.mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert default_root(target) == target.parent
    monkeypatch.chdir(tmp_path / "a" / "b")
    assert default_root(target) == tmp_path / "a" / "b"
    (tmp_path / "a" / ".git").mkdir()
    assert default_root(target) == tmp_path / "a"


def test_only_the_main_file_and_a_malformed_comment_stop_the_run(typeset, tmp_path):
    with pytest.raises(ReadError, match="no such file"):
        read_typescript(tmp_path / "missing.tex")
    with pytest.raises(ReadError, match=r"main\.tex:2: the braces"):
        typeset("\n% lemmata: given \\frac{1}{x > 0")
