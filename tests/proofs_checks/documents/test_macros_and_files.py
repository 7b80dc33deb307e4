"""Macros are expanded and files are followed as TeX would, within limits."""

import pytest

from proofs_checks.documents import read_steps
from symbolic import ReadError


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        (r"\newcommand*\sq[2][2]{#2^{#1}} \[ \sq{a} = \sq[3]b \]", "a^2 = b^3"),
        (r"\def\s{a+b} \[ \frac\s2 = 2\s \]", "(a + b)/2 = 2*a + b"),
        (r"\def\beq#1\eeq{\begin{align}#1\end{align}} \beq a &= b \eeq", "a = b"),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee", "a = b"),
        (r"\newenvironment{eq}{\[\begin{aligned}}{\end{aligned}\]} \begin{eq} a &= b \end{eq}", "a = b"),
        (r"\newenvironment{eq}{\equation}{\endequation} \begin{eq} a = b \end{eq}", "a = b"),
        (r"\let\old\phi \let\phi\varphi \let\varphi=\old \[ \phi = 2\varphi \]", "varphi = 2*phi"),
        (r"\def\a{x} \let\b\a \def\a{y} \[ \a = \b \]", "y = x"),
        (r"\def\a{x} {\def\a{y}} \begin{proof}\def\a{z}\end{proof} \[ \a = 1 \]", "x = 1"),
        (r"\newcommand{\a}{x} \providecommand{\a}{y} \[ \a = 1 \]", "x = 1"),
        (r"\def\make#1{\def#1##1{2##1}} \make\d \[ \d{x} = 1 \]", "2*x = 1"),
        (r"\DeclareMathOperator{\erf}{erf} \[ \erf(x) < 1 \]", "erf(x) < 1"),
        (r"\DeclarePairedDelimiter\ab{|}{|} \[ \ab*{a} = \ab[\big]{\ab{b}-1} \]", "abs(a) = abs(abs(b) - 1)"),
        (r"\DeclarePairedDelimiterX\d[2](){#1-#2} \[ 2\d{a}{b} = 1 \]", "2*(a - b) = 1"),
        (r"\def\o#1{(#1)} \def\p{\@ifstar{\o}{\o}} \[ 2\p*{a+b} = 1 \]", "2*(a + b) = 1"),
        (r"\NewDocumentCommand\r{O{2} m}{\sqrt[#1]{#2}} \[ \r{a} = 1 \]", "a^(1/2) = 1"),
        (r"\def\x{\ifmmode x\else $x$\fi} \x{} is \[ \x = 1 \]", "x = 1"),
        (r"\newcommand{\hide}[1]{} \hide{\[ 1 = 2 \]} \[ a = b \]", "a = b"),
        (r"\let\l\left \renewcommand{\left}{\mathopen{}\bgroup\l} \[ \left(a\right) = b \]", "a = b"),
    ],
)
def test_a_macro_is_expanded(steps_of, source, statement):
    assert [step.statement for step in steps_of(source)] == [statement]


def test_a_macro_that_computes_is_not_guessed_at(steps_of):
    (step,) = steps_of(r"\def\n#1{\ifx#1a 1\else 2\fi} \[ \n a = 1 \]")
    assert r"\n is defined with TeX's tests" in step.skipped


def test_macros_and_comments_reach_through_files(steps_of):
    main = "\\usepackage{amsmath,own}\n% lemmata: given \\r > 0\n\\input a\n\\include{b.tex}\n\\[ \\r = 3 \\]"
    steps = steps_of(
        main, own_sty=r"\def\r{\rho}\endinput \def\r{x}", a_tex="\n\\[ \\r = 1 \\]", b_tex="$$\\r=2$$"
    )
    assert [step.id.rpartition("/")[2] for step in steps] == ["a.tex:2", "b.tex:1", "main.tex:5"]
    assert all(step.statement.startswith("rho") and len(step.model.givens) == 1 for step in steps)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding, newline):
    lines = ["% lemmata: given x > 0", "Rényi", r"\begin{align}", r"x &\le 2x \\", r"&< 3x", r"\end{align}"]
    (tmp_path / "a.tex").write_bytes(newline.join(lines).encode(encoding))
    steps = read_steps(tmp_path / "a.tex")
    assert [(s.line, s.statement, len(s.model.givens)) for s in steps] == [
        (4, "x <= 2*x", 1),
        (5, "2*x < 3*x", 1),
    ]


DOUBLING = "".join(
    rf"\def\{a}{{\{b}\{b}}}"
    for a, b in zip("ABCDEFGHIJKLMNOPQRSTUVWXY", "BCDEFGHIJKLMNOPQRSTUVWXYZ", strict=True)
)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\\def\\a{1+\\a}\n\\[ \\a = 1 \\]", r"main.tex:2: the macro \\a is recursive"),
        (r"\def\a{\b}\def\b{\a} \a", r"the macro \\[ab] is recursive"),
        (r"\def\a#1{#1#1} \a\a", "recursive"),
        (r"\def\a#1{\a{#1#1}} \a x", "recursive"),
        (r"\newenvironment{a}{\begin{a}}{} \begin{a}", "recursive"),
        (r"\def\a{\input{\a}} \a", "recursive"),
        (DOUBLING + r"\[ \A = 1 \]", "the limit is"),
        (r"\input{other}", "other.tex:1: .* cycle: main.tex -> other.tex -> main.tex"),
        (r"\input{../beside}", "outside the folder"),
        (r"\input{missing}", "no such file"),
        ("\n\\begin{align} a = b \\[ c = d \\]", r"main.tex:2: this \\begin\{align\} is never closed"),
        (r"\newcommand{\a}{x", "never closed"),
        ("\n% lemmata: gvien x > 0", "main.tex:2: .* did you mean given"),
        ("% lemmata: given x >", "in this lemmata comment"),
        ("% lemmata: integer n + 1", "expected a name"),
        ("% lemmata: let a = b\n% lemmata: let b = a + 1", "defined by itself"),
    ],
    ids=range(16),
)
def test_bad_input_is_refused_with_its_place(steps_of, source, message):
    with pytest.raises(ReadError, match=message):
        steps_of(source, other_tex=r"\input{main}")


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "outside.tex").write_text(r"\[ a = b \]")
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "outside.tex")
    (tmp_path / "paper" / "main.tex").write_text(r"\input{link}")
    with pytest.raises(ReadError, match="outside the folder"):
        read_steps(tmp_path / "paper" / "main.tex")
