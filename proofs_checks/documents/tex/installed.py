"""What LaTeX and its common packages define, restated in the notation that the formula reader knows.

With the physics package, `\\abs{x}` is `\\left\\lvert x\\right\\rvert`. No installed file is ever read.
"""

from symbolic.latex.symbols import words

KERNEL = r"""
\def\empty{}\def\@empty{}\def\space{ }\let\bgroup={\let\egroup=}\def\@ne{1 }\def\tw@{2 }
\def\@gobble#1{}\def\@gobbletwo#1#2{}\def\@firstofone#1{#1}\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}
\def\@namedef#1{\expandafter\def\csname#1\endcsname}\def\@nameuse#1{\csname#1\endcsname}
\let\csdef\@namedef\let\csuse\@nameuse\def\csgdef#1{\expandafter\gdef\csname#1\endcsname}
\def\undef#1{\let#1\undefined}\def\detokenize#1{#1}\def\texorpdfstring#1#2{#1}\def\mathchoice#1#2#3#4{#1}
\def\delimsize{}\def\AtEndOfPackage#1{#1}\def\AtEndOfClass#1{#1}\def\docsvlist{\forcsvlist\do}
\DeclareRobustCommand\ensuremath[1]{\ifmmode\expandafter\@firstofone\else\expandafter\@inmath\fi{#1}}
\def\@inmath#1{$\relax#1$}
\newif\ifpdf\pdftrue\newif\ifpdftex\pdftextrue\newif\ifPDFTeX\PDFTeXtrue\def\pdfoutput{1}
\def\pdf@shellescape{2}
\newif\ifxetex\newif\ifXeTeX\newif\ifluatex\newif\ifLuaTeX\newif\if@compatibility\newif\if@mainmatter
\@mainmattertrue\def\frontmatter{\@mainmatterfalse}\def\mainmatter{\@mainmattertrue}\let\backmatter\frontmatter
\newcounter{secnumdepth}\setcounter{secnumdepth}{3}\newcounter{equation}\newcounter{section}
\numberwithin{subsection}{section}\numberwithin{subsubsection}{subsection}
\numberwithin{paragraph}{subsubsection}
\def\appendix{\setcounter{section}{0}\ifdefined\c@chapter\setcounter{chapter}{0}%
\gdef\thechapter{\Alph{chapter}}\else\gdef\thesection{\Alph{section}}\fi}
\def\appendices{\appendix}
\newenvironment{subequations}{\stepcounter{equation}\edef\theparentequation{\theequation}%
\edef\@parent{\arabic{equation}}\setcounter{equation}{0}\def\theequation{\theparentequation\alph{equation}}}
{\setcounter{equation}{\@parent}}
\NewDocumentEnvironment{restatable}{O{}mmb}{\@restatable[{#1}]{#2}{#3}{#4}}{}
\NewDocumentEnvironment{restatable*}{O{}mmb}{\@restatable[{#1}]{#2}{#3}{#4}}{}
\def\mathpalette#1#2{#1\textstyle{#2}}\def\csundef#1{\expandafter\undef\csname#1\endcsname}
\def\cslet#1{\expandafter\let\csname#1\endcsname}\def\csedef#1{\expandafter\edef\csname#1\endcsname}
\def\buildrel#1\over#2{\stackrel{#1}{#2}}\def\multicolumn#1#2#3{#3}\def\underbar{\underline}
\def\eqalign#1{\begin{aligned}#1\end{aligned}}\let\eqalignno\eqalign
\def\displaylines#1{\begin{gathered}#1\end{gathered}}\def\therefore{\text{ hence }}
\let\Hat\hat\let\Bar\bar\let\Tilde\tilde\let\Vec\vec\let\Dot\dot\let\Check\check
"""
_CHAPTERS = r"""\newcounter{chapter}\numberwithin{section}{chapter}\numberwithin{equation}{chapter}
\setcounter{secnumdepth}{2}"""
_BRAKET = r"""\def\bra#1{\left\langle#1\right|}\def\ket#1{\left|#1\right\rangle}
\def\braket#1{\left\langle#1\right\rangle}\def\set#1{\left\{#1\right\}}
\let\Bra\bra\let\Ket\ket\let\Braket\braket\let\Set\set"""
_PHYSICS = r"""
\DeclarePairedDelimiter\abs\lvert\rvert\DeclarePairedDelimiter\norm\lVert\rVert\let\absolutevalue\abs
\DeclarePairedDelimiter\pqty()\DeclarePairedDelimiter\bqty[]\DeclarePairedDelimiter\Bqty\{\}\let\vqty\abs
\NewDocumentCommand\qty{t\big t\Big t\bigg t\Bigg}{\@ifnextchar({\@qtyround}%
{\@ifnextchar[{\@qtysquare}{\@ifnextchar|{\@qtybars}{\Bqty}}}}
\NewDocumentCommand\@qtyround{r()}{\pqty{#1}}\NewDocumentCommand\@qtysquare{r[]}{\bqty{#1}}
\NewDocumentCommand\@qtybars{r||}{\abs{#1}}\let\quantity\qty
\NewDocumentCommand\order{sm}{\mathcal{O}\left(#2\right)}
\NewDocumentCommand\dd{og}{\,\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}}
\def\@derivative#1#2#3#4{\IfValueTF{#4}{\frac{#1\IfValueT{#2}{^{#2}}#3}{#1#4\IfValueT{#2}{^{#2}}}}%
{\frac{#1\IfValueT{#2}{^{#2}}}{#1#3\IfValueT{#2}{^{#2}}}}}
\NewDocumentCommand\dv{somg}{\@derivative{\mathrm{d}}{#2}{#3}{#4}}\let\derivative\dv
\NewDocumentCommand\pdv{somgg}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}{\@derivative\partial{#2}{#3}{#4}}}
\NewDocumentCommand\vb{sm}{\mathbf{#2}}\NewDocumentCommand\va{sm}{\vec{#2}}
\NewDocumentCommand\vu{sm}{\hat{\mathbf{#2}}}\def\vdot{\cdot}\def\cross{\times}
\def\grad{\nabla}\def\gradient{\nabla}\def\laplacian{\nabla^2}\def\div{\nabla\cdot}\def\curl{\nabla\times}
\DeclareMathOperator\tr{tr}\DeclareMathOperator\Tr{Tr}\let\trace\tr\let\Trace\Tr
\DeclareMathOperator\rank{rank}\DeclareMathOperator\erf{erf}
\NewDocumentCommand\bra{sm}{\left\langle#2\right|}\NewDocumentCommand\ket{sm}{\left|#2\right\rangle}
\NewDocumentCommand\braket{smG{}}{\left\langle#2\middle|\ifblank{#3}{#2}{#3}\right\rangle}
\let\ip\braket\let\innerproduct\braket
\NewDocumentCommand\ketbra{smg}{\ket{#2}\bra{\IfValueTF{#3}{#3}{#2}}}\let\dyad\ketbra\let\op\ketbra
\NewDocumentCommand\expval{smg}{\IfValueTF{#3}{\bra{#3}#2\ket{#3}}{\left\langle#2\right\rangle}}\let\ev\expval
\NewDocumentCommand\mel{smmm}{\bra{#2}#3\ket{#4}}\def\flatfrac#1#2{\left.#1\middle/#2\right.}
\NewDocumentCommand\qq{sm}{\quad\text{#2}\quad}\let\qqtext\qq\def\qc{,\quad}
\def\qand{\qq{and}}\def\qor{\qq{or}}\def\qif{\qq{if}}\def\qfor{\qq{for}}\def\qall{\qq{all}}
\def\qotherwise{\qq{otherwise}}\def\qsince{\qq{since}}
"""
_COMMATH = r"""
\DeclarePairedDelimiter\abs\lvert\rvert\DeclarePairedDelimiter\norm\lVert\rVert\let\envert\abs\let\enVert\norm
\DeclarePairedDelimiter\del()\DeclarePairedDelimiter\sbr[]\DeclarePairedDelimiter\cbr\{\}\let\set\cbr
\let\intoo\del\let\intcc\sbr\DeclarePairedDelimiter\intoc(]\DeclarePairedDelimiter\intco[)
\def\dif{\,\mathrm{d}}\def\Dif{\,\mathrm{D}}\newcommand\eval[2][]{\left.#2\right\rvert}
\newcommand\od[3][]{\frac{\mathrm{d}\ifblank{#1}{}{^{#1}}#2}{\mathrm{d}#3\ifblank{#1}{}{^{#1}}}}
\newcommand\pd[3][]{\frac{\partial\ifblank{#1}{}{^{#1}}#2}{\partial#3\ifblank{#1}{}{^{#1}}}}
\let\dod\od\let\tod\od\let\dpd\pd\let\tpd\pd
"""
_IEEE = r"""\def\thesection{\Roman{section}}\def\thesubsection{\thesection-\Alph{subsection}}"""
_JMLR = r"""\newtheorem{theorem}{Theorem}\newtheorem{example}{Example}
\forcsvlist{\declaretheorem[sibling=theorem]}{lemma,proposition,remark,corollary,definition,conjecture,axiom}"""

INSTALLED = {
    **{f"{name}.cls": _CHAPTERS for name in words("book report memoir scrbook scrreprt amsbook")},
    "IEEEtran.cls": _IEEE,
    "jmlr.cls": _JMLR,
    "jmlr2e.sty": _JMLR,
    "physics.sty": _PHYSICS,
    "commath.sty": _COMMATH,
    "braket.sty": _BRAKET,
    "mleftright.sty": r"\let\mleft\left\let\mright\right",
    "breqn.sty": r"""\def\hiderel#1{#1}
        \NewDocumentCommand\condition{sO{,}m}{#2\quad\IfBooleanTF{#1}{#3}{\text{#3}}}""",
    "colonequals.sty": r"\def\colonequals{:=}\def\equalscolon{=:}",
    "stackengine.sty": r"\def\ensurestackMath#1{#1}\newcommand\stackon[3][]{\overset{#3}{#2}}",
    "changes.sty": r"\newcommand\added[2][]{#2}\newcommand\replaced[3][]{#2}\newcommand\deleted[2][]{}",
    "xfrac.sty": r"\newcommand\sfrac[3][]{\frac{#2}{#3}}",
    "cancel.sty": r"\def\cancel#1{{#1}}\let\bcancel\cancel\let\xcancel\cancel",
}
SYSTEM_FILES = words("glyphtounicode epsf xy xypic amssym amssym.def pdfcolor psfig insbox")
