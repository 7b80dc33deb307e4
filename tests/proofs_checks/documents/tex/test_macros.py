"""Macros are expanded as TeX would, within limits."""

from itertools import pairwise
from string import ascii_uppercase

import pytest

EXPANDED = [
    (
        r"\foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\cal\x}} \[ \cQ \]",
        r"\calQ",
    ),
    (
        r"\def\loop#1{\ifx\loop#1\else\one{#1}\expandafter\loop\fi}"
        r"\def\one#1{\expandafter\def\csname b#1\endcsname{\ensuremath{\mathbb{#1}}}}\loop QR\loop\[\bR\]",
        r"\mathbb{R}",
    ),
    (r"\def\v#1{\@namedef{v\expandafter\@gobble\string#1}{\vec#1}} \v\mu \[ \vmu \]", r"\vec\mu"),
    (r"\begin{proof}\comment{\[ 1 \]} \[ 2 \]\end{proof}", "2"),
    (r"\newcommand*\sq[2][2]{#2^{#1}} \[ \sq{a} = \sq[3]b \]", "a^{2}=b^{3}"),
    (r"\def\s{a+b} \[ \frac\s2 = 2\s \]", r"\frac{a+b}2=2a+b"),
    (r"\def\beq#1\eeq{\begin{align}#1\end{align}} \beq a &= b \eeq", "a&=b"),
    (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee", "a=b"),
    (r"\def\[{\begin{equation}} \def\]{\end{equation}} \[ a = b \]", "a=b"),
    (r"\renewcommand\({\left(} \renewcommand\){\right)} $$ \(a\) $$", r"\left(a\right)"),
    (
        r"\newenvironment{eq}{\[\begin{aligned}}{\end{aligned}\]} \begin{eq} a &= b \end{eq}",
        r"\begin{aligned}a&=b\end{aligned}",
    ),
    (r"\newenvironment{eq}{\equation}{\endequation} \begin{eq} a = b \end{eq}", "a=b"),
    (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}} \begin{eq} a = b \end{eq}", "a=b"),
    (r"\NewDocumentEnvironment{eq}{m}{\[}{= #1\]} \begin{eq}{2} a \end{eq}", "a=2"),
    (r"\let\old\phi \let\phi\varphi \let\varphi=\old \[ \phi = 2\varphi \]", r"\varphi=2\phi"),
    (r"\def\a{x} \let\b\a \def\a{y} \[ \a = \b \]", "y=x"),
    (r"\def\a{x} {\def\a{y}} \begin{proof}\def\a{z}\end{proof} \[ \a = 1 \]", "x=1"),
    (r"\newcommand{\a}{x} \providecommand{\a}{y} \providecommand\log{y} \[ \log\a \]", r"\logx"),
    (r"\def\make#1{\def#1##1{2##1}} \make\d \[ \d{x} = 1 \]", "2x=1"),
    (r"\DeclareMathOperator{\erf}{erf} \[ \erf(x) \]", r"\operatorname{erf}(x)"),
    (r"\DeclarePairedDelimiter\ab{|}{|} \[ \ab*{a} \ab[\big]{b} \]", r"\left|a\right|\left|b\right|"),
    (r"\DeclarePairedDelimiterX\d[2](){#1-#2} \[ 2\d{a}{b} \]", r"2\left(a-b\right)"),
    (
        r"\def\given{} \DeclarePairedDelimiterXPP\p[1]{P}(){}{\renewcommand\given{|}#1} \[ \p{A\given B} \]",
        r"P\left(A|B\right)",
    ),
    (r"\def\o#1{(#1)} \def\p{\@ifstar{\o}{-\o}} \[ 2\p*{a} \p b \]", "2(a)-(b)"),
    (r"\def\E{\@ifnextchar[{\Eat}{E}} \def\Eat[#1]{E_{#1}} \[ \E[n] \E x \]", "E_{n}Ex"),
    (r"\NewDocumentCommand\r{O{2} m}{\sqrt[#1]{#2}} \[ \r{a} \]", r"\sqrt[2]{a}"),
    (
        r"\NewDocumentCommand\n{s o m}{\IfBooleanTF{#1}{-}{+}#3\IfNoValueF{#2}{_#2}} \[ \n*[2]a \n b \]",
        "-a_2+b",
    ),
    (
        r"\NewDocumentCommand\f{e{_^} d()}{f\IfValueT{#1}{#1}\IfValueT{#3}{<#3>}} \[ \f^a_b(g(x)) \]",
        "fb<g(x)>",
    ),
    (r"\def\x{\ifmmode x\else $x$\fi} \x{} is \[ \x = \text{\x} \]", r"x=\text{$x$}"),
    (r"\def\x{\ensuremath{x}} \[ \x = \text{\x, \(y\)} \]", r"x=\text{$x$,$y$}"),
    (r"\def\n#1{\ifx#1a1\else2\fi} \[ \n a = \n b \]", "1=2"),
    (r"\newcommand{\hide}[1]{} \hide{\[ 1 = 2 \]} \[ a = b \]", "a=b"),
    (r"\let\l\left \renewcommand{\left}{\mathopen{}\bgroup\l} \[ \left(a\right) \]", r"\left(a\right)"),
    (r"\def\do#1{\@namedef{c#1}{\mathcal{#1}}} \docsvlist{A, B} \[ \cB \]", r"\mathcal{B}"),
    (r"\@tfor\l:=AB\do{\expandafter\edef\csname v\l\endcsname{\noexpand\vec\l}} \[ \vA \]", r"\vecA"),
    (r"\usepackage{physics} \[ \abs{x} \qty(a(b)) \]", r"\left\lvertx\right\rvert\left(a(b)\right)"),
    (
        r"\usepackage{physics} \[ \dv{f}{x} \pdv[2]{x} \]",
        r"\frac{\mathrm{d}f}{\mathrm{d}x}\frac{\partial^{2}}{\partialx^{2}}",
    ),
    (r"\usepackage{commath} \[ \del[2]{a} \]", r"\left(a\right)"),
    (r"\usepackage{braket} \[ \Set{a} \]", r"\left\{a\right\}"),
    (r"\newglossaryentry{r}{description={a, b}, name={$\eta$}} \[ \gls{r}^2 \]", r"{\eta}^2"),
    (r"\[ \resizebox{3cm}{!}{$a = b$} \]", "a=b"),
]


@pytest.mark.parametrize(("source", "display"), EXPANDED)
def test_a_macro_is_expanded(typeset, displays, source, display):
    typescript = typeset(source)
    assert (displays(typescript), typescript.warnings) == ([display], [])


DOUBLING = "".join(rf"\def\{a}{{\{b}\{b}}}" for a, b in pairwise(ascii_uppercase))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"\def\a{1+\a} \[ \a = 1 \]", r"the macro \a is recursive"),
        (r"\def\a{\b}\def\b{\a} \[ \a \]", "is recursive"),
        (r"\def\a#1{#1#1} \[ \a\a \]", "recursive"),
        (r"\def\a#1{\a{#1#1}} \[ \a x \]", "recursive"),
        (r"\newenvironment{a}{\begin{a}}{} \[ \begin{a} \]", "recursive"),
        (r"\def\a{\input{\a}} \[ \a \]", "recursive"),
        (r"\def\a{\csname\a} \[ \a \]", "recursive"),
        (DOUBLING + r"\[ \A = 1 \]", "the limit is"),
        (r"\def\a{\@tempdima=1pt} \[ \a \]", "LaTeX's internals"),
        (r"\NewDocumentCommand\a{v}{#1} \[ \a|x| \]", "kind of argument"),
        (r"\newcommand\a{1} \newcommand\a{2} \[ \a \]", "defined twice"),
        (r"\def\a{1} \ExplSyntaxOn \RenewDocumentCommand\a{}{2} \ExplSyntaxOff \[ \a \]", "expl3"),
        (r"\def\a{1} \patchcmd\a{1}{2}{}{} \[ \a \]", "changes it"),
        (r"\def\a{1} \AddToHook{begindocument}{\def\a{2}} \[ \a \]", "not followed"),
        (r"\begin{align} a = b", "never closed"),
        ("$$ a = b \n\n", "never closed"),
        (r"\begin{proof} \[ a = b \end{proof}", "never closed"),
    ],
    ids=range(17),
)
def test_what_is_not_followed_is_unread_and_the_rest_goes_on(typeset, displays, source, message):
    typescript = typeset(source + "\n" + r"\[ c = d \]")
    assert displays(typescript) == ["?", "c=d"]
    assert any(message in warning.message and warning.line == 1 for warning in typescript.warnings)


def test_an_argument_that_is_never_closed_costs_one_paragraph(typeset, displays):
    typescript = typeset("\\footnote{ \\[ a \\]\n\n\\[ b \\]")
    assert displays(typescript) == ["?", "b"]
    assert "never closed" in typescript.warnings[0].message
