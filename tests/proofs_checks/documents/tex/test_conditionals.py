"""Each case that is followed holds what pdflatex prints, in an article that loads these packages."""

import pytest

PREAMBLE = r"\documentclass{article}\usepackage{amsmath,ifthen,etoolbox,verbatim}\makeatletter"
FOLLOWED = [
    (r"\def\p{x}\def\q{x}\ifx\p\q\[1\]\else\[2\]\fi", "1"),
    (r"\def\p{}\ifx\p\empty\[1\]\else\[2\]\fi \ifx\p\undefined\[3\]\fi", "1"),
    (r"\expandafter\ifx\csname journal\endcsname\relax\[1\]\else\[2\]\fi", "1"),
    (r"\def\p#1{\ifx\relax#1\relax\[1\]\else\[2\]\fi}\p{}\p{x}", "1 2"),
    (r"\def\p#1{\ifx&#1&\[1\]\else\[2\]\fi}\p{x}\p{}", "2 1"),
    (r"\def\p#1{\if\relax\detokenize{#1}\relax\[1\]\else\[2\]\fi}\p{}\p{x}", "1 2"),
    (r"\def\blind{1}\if1\blind\[1\]\fi\if0\blind\[2\]\fi", "1"),
    (r"\def\blind{0}\if\blind1\[1\]\else\[2\]\fi", "2"),
    (r"\def\full{1}\ifnum\full=1 \[1\]\else\[2\]\fi\ifnum\full>1\[3\]\fi\ifnum-2<\full\relax\[4\]\fi", "1 4"),
    (r"\newcounter{v}\setcounter{v}{3}\ifnum\value{v}>2 \[1\]\fi\ifodd\value{v}\[2\]\fi", "1 2"),
    (r"\ifcase2 \[1\]\or\[2\]\or\[3\]\else\[4\]\fi\ifcase7 \[5\]\or\[6\]\else\[7\]\fi", "3 7"),
    (r"\iffalse\ifx ab\[1\]\else\[2\]\fi$a\iff b$\ifthenelse{1=1}{}{}\else\[3\]\fi", "3"),
    (r"\iffalse\newif\ifnew\[1\]\fi\[2\]", "2"),
    (r"\newif\ifp{\global\ptrue}\ifp\[1\]\fi\begin{center}\pfalse\end{center}\ifp\[2\]\fi", "1 2"),
    (r"\let\ifp\iffalse\ifp\[1\]\else\[2\]\fi\unless\ifdefined\nothing\[3\]\fi", "2 3"),
    (r"\def\hide{\iffalse}\hide\[1\]\fi\[2\]", "2"),
    (r"\ifcsname frac\endcsname\[1\]\fi\@ifundefined{nothing}{\[2\]}{\[3\]}", "1 2"),
    (r"\def\m{a}\ifthenelse{\equal{\m}{a}\AND\NOT 1>2}{\[1\]}{\[2\]}", "1"),
    (r"\newboolean{p}\ifthenelse{\boolean{p}\OR\(\isundefined{\nothing}\)}{\[1\]}{\[2\]}", "1"),
    (
        r"\newtoggle{p}{\toggletrue{p}}\iftoggle{p}{\[1\]}{\[2\]}\settoggle{p}{true}\nottoggle{p}{}{\[3\]}",
        "2 3",
    ),
    (r"\newtoggle{p}{\global\toggletrue{p}}\iftoggle{p}{\[1\]}{\[2\]}", "1"),
    (r"\newbool{p}\booltrue{p}\ifbool{p}{\[1\]}{}\ifp\[2\]\fi\ifstrempty{}{\[3\]}{}", "1 2 3"),
    (r"\ifnumcomp{3}{>}{2}{\[1\]}{\[2\]}\ifdef{\nothing}{\[3\]}{\[4\]}", "1 4"),
    (r"\def\p{1}{\def\p{2}{\gdef\p{3}}}\[\p\]{\def\p{4}\global\let\q\p}\[\q\]", "3 4"),
    (r"\def\p{1}\begingroup\def\p{2}\xdef\q{\p\noexpand\p}\endgroup\[\q\]", "21"),
    (r"\def\p{1}\expandafter\def\expandafter\p\expandafter{\p2}\g@addto@macro\p{3}\preto\p{4}\[\p\]", "4123"),
    (r"\csdef{p}{1}\csedef{q}{\p2}\csundef{p}\ifdefined\p\else\[\csuse{q}\]\fi", "12"),
    (r"\def\p{1}\AtBeginEnvironment{center}{\def\p{2}}\begin{center}\[\p\]\end{center}\[\p\]", "2 1"),
    ("\\let\\quote\\comment\\let\\endquote\\endcomment\\begin{quote}\n\\[1\\]\n\\end{quote}\n\\[2\\]", "2"),
    ("\\verb|\\[|\\begin{verbatim}\n\\iffalse $$\n\\end{verbatim}\n\\[2\\]", "2"),
    (r"\[1\]\end{document}\[2\]", "1"),
]


def document(body):
    return PREAMBLE + "\\begin{document}\n" + body + "\n\\end{document}"


@pytest.mark.parametrize(("body", "printed"), FOLLOWED)
def test_only_the_branch_that_is_printed_is_read(typeset, displays, body, printed):
    typescript = typeset(document(body))
    assert (displays(typescript), typescript.warnings) == (printed.split(), [])


@pytest.mark.parametrize(
    ("body", "read"),
    [
        (r"\ifdim\textwidth>3pt \[1\]\else\iftrue\[2\]\fi\fi\[3\]", "? ? 3"),
        (r"\ifOfTheClass\def\p{1}\else\def\p{2}\fi\def\q{\p}\edef\r{\p}\[\q\]\[\r\]\def\p{3}\[\q\]", "? ? 3"),
        (r"\newif\ifp\ifOfTheClass\ptrue\fi\ifp\[1\]\fi\[2\]", "? 2"),
        (r"\def\p{1}\ifOfTheClass\def\p{2}\fi\ifnum\p=1 \[1\]\fi\[2\]", "? 2"),
        (r"\def\p{1}\IfSubStr{ab}{a}{\def\p{2}\[1\]}{}\[\p\]\[2\]", "? ? 2"),
        (r"\@ifpackageloaded{xy}{\[1\]}{\[2\]}\[3\]", "? ? 3"),
        (r"\ifOfTheClass\excludecomment{p}\else\includecomment{p}\fi\begin{p}a\[1\]\end{p}\[2\]", "? 2"),
        (r"\newenvironment{p}{\setbox0\vbox\bgroup}{\egroup}\begin{p}a\[1\]\end{p}\[2\]", "? 2"),
        (r"\[1\]\ifOfTheClass\end{document}\fi\[2\]", "1 ?"),
    ],
)
def test_what_a_test_that_is_not_followed_touches_is_unread(typeset, displays, body, read):
    typescript = typeset(document(body))
    assert displays(typescript) == read.split()
    assert typescript.warnings


def test_text_that_may_not_be_printed_gives_no_premise(typeset):
    source = "\\ifOfTheClass All numbers are positive.\n% lemmata: given x > 0\n\\fi Hence"
    broken, words = (block for block in typeset(source).blocks if getattr(block, "text", "") != " ")
    assert (broken.tokens[0].remark, words.text) == (r"the test \ifOfTheClass is not followed", " Hence")
