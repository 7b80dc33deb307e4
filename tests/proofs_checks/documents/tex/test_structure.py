"""Prose, headings, theorems and numbers are as the PDF shows them."""

import pytest

from proofs_checks.documents.tex.blocks import (
    NUMBER,
    Begin,
    Comment,
    Display,
    End,
    Heading,
    Inline,
    Mark,
    Words,
)
from symbolic.latex.tokens import written


def sketch(blocks):
    def one(block):
        match block:
            case Words(text):
                return text
            case Inline(tokens):
                return f"${written(tokens)}$"
            case Display(tokens=tokens):
                return f" [{' '.join(token.remark for token in tokens if token.text == NUMBER)}] "
            case Begin(name, _, heading, number, title):
                return f" <{' '.join(filter(None, [heading or name, number, sketch(title)]))}> "
            case End():
                return " </> "
            case Heading(level, number, title):
                return f" {'#' * (level + 1)}{number} {sketch(title)}: "
            case Mark(kind, argument):
                return f"({kind} {argument})" if argument else f"({kind})"
            case Comment(keyword, tokens):
                return f"%{keyword} {written(tokens)}%"

    return " ".join("".join(map(one, blocks)).split())


EQUATION = r"\begin{equation}a\end{equation}"
NUMBERED = [
    (r"\begin{align}a\\b\nonumber\\c\tag{*}\\\begin{cases}d\\e\end{cases}\end{align}", "[(1) (*) (2)]"),
    (r"$$a\eqno(1.1)$$ $$b\leqno{(2)}$$", "[(1.1)] [(2)]"),
    (r"\[a\tag*{A}\]\begin{multline}a\\b\end{multline}\begin{gather*}a\\b\end{gather*}", "[A] [(1)] []"),
    (
        r"\begin{align}\sum_{\substack{a\\b}}\\c\stepcounter{equation}\tag{\theequation}\\d\end{align}",
        "[(1) (2) (3)]",
    ),
    (
        rf"\begin{{subequations}}{EQUATION}{EQUATION}\end{{subequations}}{EQUATION}",
        "<subequations> [(1a)] [(1b)] </> [(2)]",
    ),
    (
        rf"\numberwithin{{equation}}{{section}}\section{{A}}{EQUATION}\section*{{B}}{EQUATION}\appendix"
        rf"\section{{C}}\subsection{{D}}{EQUATION}",
        "##1 A: [(1.1)] ## B: [(1.2)] ##A C: ###A.1 D: [(A.1)]",
    ),
    (r"\setcounter{equation}{8}\renewcommand\theequation{S\roman{equation}}" + EQUATION, "[(Six)]"),
    (
        r"\newtheorem{t1}{Satz}[section]\newtheorem{l1}[t1]{Lemma}\newtheorem*{r1}{Remark}\section{A}"
        r"\begin{t1}[Main $x$]\end{t1}\begin{l1}\end{l1}\begin{r1}\end{r1}",
        "##1 A: <Satz 1.1 Main $x$> </> <Lemma 1.2> </> <Remark> </>",
    ),
]


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        *NUMBERED,
        (r"\documentclass{book}\begin{document}\chapter{A}\section{B}" + EQUATION, "#1 A: ##1.1 B: [(1.1)]"),
        (r"\mathtoolsset{showonlyrefs=true}" + EQUATION, "[]"),
        (
            r"\declaretheorem[name=Key fact,parent=section]{kf}\declaretheorem[sibling=kf]{aside}\section{A}"
            r"\begin{kf}\end{kf}\begin{aside}\end{aside}",
            "##1 A: <Key fact 1.1> </> <Aside 1.2> </>",
        ),
        (
            rf"\newtheorem{{thm}}{{Theorem}}\begin{{restatable}}[Main]{{thm}}{{main}}{EQUATION}"
            r"\end{restatable}"
            rf"\begin{{thm}}{EQUATION}\end{{thm}}\main*{EQUATION}",
            "<restatable> <Theorem 1 Main> [(1)] </> </> <Theorem 2> [(2)] </> "
            "<Theorem 1 Main> [(1)] </> [(3)]",
        ),
        (
            r"\newtheorem{in}{Lemma}\newenvironment{lemma}{\begin{in}}{\end{in}}\begin{lemma}[A]b\end{lemma}",
            "<lemma> <Lemma 1 A> b </> </>",
        ),
        (
            r"\begin{lemma}a\end{lemma}\begin{proof}[Of \ref{l}]b\end{proof}",
            "<Lemma 1> a </> <Proof Of (ref l)> b </>",
        ),
        (
            r"\newenvironment{proofof}[1]{}{}\begin{proofof}{\cref{a, b}}c\end{proofof}",
            "<Proof (ref a)(ref b)> c </>",
        ),
        (r"\documentclass{article}Lost\title{Lost}\begin{document}\emph{R\'enyi}~and\ \%", "Rényi and %"),
        (r"a\vspace*{2pt}\includegraphics[width=3cm]{lost}\vskip 2pt plus 1fil\textcolor{red}{ b}", "a b"),
        (r"\begin{tikzpicture}\node{$lost$};\end{tikzpicture}\href{lo%st}{a} \citep[p.~2]{b}", "a (cite b)"),
        (r"Let\footnote{Or $y$.} \(x\)\label{l}", "Let <footnote> Or $y$. </> $x$(label l)"),
        (
            "\\begin{enumerate}[(i)]\\item a\n\n\\item[(b)] c\\end{enumerate}",
            "<enumerate> (item) a(break)(item (b)) c </>",
        ),
        ("a % lost\n% lemmata: log base 2 % why\n\\begin{center}", "a %log base 2% <center> </>"),
    ],
)
def test_the_blocks_are_what_is_printed(typeset, source, printed):
    typescript = typeset(source)
    assert (sketch(typescript.blocks), typescript.warnings) == (printed, [])


def test_a_comment_in_a_display_keeps_its_position(typeset):
    (display,) = typeset("\\[ a\n% lemmata: skip\nb \\]").blocks
    assert (written(display.tokens), [comment.keyword for comment in display.comments]) == ("a %b", ["skip"])
