"""The commands and environments of LaTeX and its packages, grouped by what they do to the printed text."""

from symbolic.latex.symbols import GREEK, RELATIONS, SYNONYMS, commands, words

ONE_NUMBER = words("equation multline dmath")
DISPLAYS = ONE_NUMBER | words(
    "align alignat flalign xalignat gather eqnarray IEEEeqnarray displaymath empheq"
)
VERBATIM = words(
    "verbatim Verbatim BVerbatim lstlisting minted comment alltt CCSXML luacode pycode pyblock tcblisting"
)
PICTURES = words("tikzpicture tikzcd pgfpicture picture pspicture circuitikz forest mathpar thebibliography")
SECTIONS = {r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3, r"\paragraph": 4}
SECTIONS[r"\subparagraph"] = 4
REFERENCES = commands("ref eqref cref Cref autoref Autoref vref Vref labelcref nameref thref zcref subref")
CITATIONS = commands(
    """cite citep citet Citep Citet citealp citealt citeauthor citeyear citeyearpar parencite textcite
    Textcite autocite footcite fullcite"""
)
LITERAL = commands("verb Verb lstinline url href path nolinkurl")
TEXT_IN_MATH = commands(
    "text textrm textnormal textit textbf textsf texttt textsc textup mbox hbox intertext shortintertext tag"
)
THEOREMS = {
    **{
        name: name.capitalize()
        for name in words(
            """theorem lemma proposition corollary definition remark example claim conjecture assumption fact
            observation exercise problem property hypothesis condition axiom"""
        )
    },
    **{"thm": "Theorem", "lem": "Lemma", "prop": "Proposition", "cor": "Corollary", "defn": "Definition"},
}

FIXED = commands(
    r"""begin end \ left right middle label tag input include par nonumber notag def let newcommand
    renewcommand item usepackage quad qquad big Big bigg Bigg relax newtheorem footnote caption maketitle
    ref eqref cite document enddocument normalsize small footnotesize scriptsize large Large LARGE"""
).union(SECTIONS, *((rf"\{name}", rf"\end{name}", rf"\{name}*", rf"\end{name}*") for name in DISPLAYS))
"""Projects redefine these for their looks. Their meaning stays."""

UNPRINTED_ARGUMENTS = {
    name: specification
    for specification, names in {
        "sm": "vspace hspace",
        "soom": "includegraphics",
        "om": """color pagecolor textcolor colorbox rowcolor cellcolor includepdf includesvg lstinputlisting
            todo index bibitem title author date thanks address email affiliation institute captionsetup
            foreignlanguage addbibresource deleted""",
        "m": """bibliography bibliographystyle pagestyle thispagestyle pagenumbering hypersetup tikzset
            pgfplotsset lstset graphicspath nocite phantom hphantom vphantom pageref usetikzlibrary newlength
            theoremstyle selectlanguage markright cline hypertarget hyperlink scalebox linespread addvspace
            sout tcbset newsavebox typeout
            enlargethispage verbatiminput setstretch sisetup uses proves lean newgeometry""",
        "mm": """setlength addtolength settowidth markboth multicolumn fontsize addtocontents fcolorbox
            sbox""",
        "smm": "resizebox",
        "mmm": "addcontentsline definecolor crefname Crefname",
        "omm": "rule colorlet multirow mintinline inputminted",
        "o": "hyperref footnotemark printbibliography linebreak pagebreak nopagebreak allowdisplaybreaks",
        "oo": "makebox framebox",
        "ooom": "parbox rotatebox",
        "moo": "raisebox",
        "d()m": "cmidrule",
    }.items()
    for name in commands(names)
}
"""For each command, the arguments that come before any printed one, as an xparse signature."""
ENVIRONMENT_ARGUMENTS = {
    name: specification
    for specification, names in {
        "om": "tabular longtable subfigure subtable multicols adjustbox otherlanguage spacing",
        "mom": "tabularx tabular*",
        "ooom": "minipage",
        "omom": "wrapfigure wraptable",
        "mm": "list",
        "": "center quote quotation abstract flushleft flushright small footnotesize",
    }.items()
    for name in words(names)
}
FIXED_IN_STYLES = commands(
    """proof endproof abstract endabstract appendix appendices itemize enumerate description enditemize
    endenumerate enddescription figure endfigure table endtable thebibliography endthebibliography qed qedhere
    subequations endsubequations frontmatter mainmatter backmatter"""
).union(REFERENCES, CITATIONS)
"""Style files restate these for their looks. An author's own definition of one is followed."""
RESTYLED = commands("[ ] ( ) cases endcases rm bf it sf tt sc cal em emph and frac sqrt tiny huge").union(
    UNPRINTED_ARGUMENTS, LITERAL, TEXT_IN_MATH
)
"""A definition of one of these that needs LaTeX's internals is taken to keep its meaning."""

UNDEFINED = commands("undefined @undefined UNDEFINED @undefined@")
_STANDARD = commands(
    """log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan min max sup inf lim
    limsup liminf det dim deg gcd ker arg hom Pr sum prod int frac binom sqrt infty cdot times pm mathbb
    mathbf mathcal mathrm boldsymbol hat bar tilde vec lvert rvert lVert rVert langle rangle operatorname
    Re Im pdftexversion pdfminorversion eTeXversion NewDocumentCommand"""
)

SYMBOLS = {
    **{"\\" + character: character for character in "%&#_${}"},
    **dict.fromkeys(
        commands(r", ; : quad qquad enspace newline hfill nobreakspace") | {"\\ ", "~", "&"}, " "
    ),
    **dict.fromkeys(commands("dots ldots textellipsis"), "…"),
    **dict.fromkeys(commands("qed qedsymbol QED IEEEQED IEEEQEDclosed BlackBox Halmos"), "∎"),
    **{r"\S": "§", r"\ss": "ß", r"\o": "ø", r"\O": "Ø", r"\l": "ł", r"\L": "Ł", r"\i": "i", r"\ae": "æ"},
    **{r"\LaTeX": "LaTeX", r"\TeX": "TeX", r"\textendash": "--", r"\textemdash": "---"},
}
ACCENTS = dict(
    zip(
        (r"\`", r"\'", r"\^", r"\~", r"\=", r"\u", r"\.", r"\"", r"\H", r"\v", r"\c"),
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030b\u030c\u0327",
        strict=True,
    )
)
DIMENSIONS = commands(
    """vskip hskip kern penalty parindent parskip baselineskip itemsep topsep tabcolsep
    arraycolsep looseness abovedisplayskip belowdisplayskip abovedisplayshortskip belowdisplayshortskip
    spacefactor jot"""
)
"""A length or a number follows these without braces."""


def is_standard(name: str) -> bool:
    """Whether LaTeX or amsmath is known to define a command."""
    return any(name in known for known in (_STANDARD, GREEK, RELATIONS, SYNONYMS, FIXED, TEXT_IN_MATH))
