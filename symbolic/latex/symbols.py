"""The LaTeX commands and characters that have a meaning in a formula."""

from __future__ import annotations

from symbolic.syntax.tree import Op


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = commands(
    """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi
    chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon vartheta varpi varrho
    varsigma varphi varkappa ell hbar imath jmath"""
)
SYNONYMS = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt \lneq",
        ">": r"\gt \gneq",
        r"\coloneqq": r"\coloneq \triangleq \eqqcolon \eqcolon \Coloneqq \doteq \defeq \eqdef ≔ ≜",
        r"\approx": "≈",
        r"\in": "∈",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\implies": r"\Rightarrow \Longrightarrow ⇒",
        r"\impliedby": r"\Leftarrow \Longleftarrow",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow ⇔",
        r"\cdot": r"\cdotp · ⋅",
        r"\times": "×",
        "*": r"\ast ∗",
        "-": "− –",
        "/": r"\slash",
        ":": r"\colon \vcentcolon",
        "'": "′ ’",
        "|": r"\vert",
        r"\|": r"\Vert \parallel ‖",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        r"\dots": r"\ldots \cdots \dotsb \dotsc \dotsm \dotso \vdots \ddots \hdots …",
        r"\infty": "∞",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\top": r"\intercal",
        r"\perp": r"\bot ⊥",
        r"\quad": r"\qquad \hfill",
        r"\mathcal": r"\cal",
        r"\boldsymbol": r"\bm \pmb",
        r"\mathbb": r"\mathbbm \mathds \Bbb",
        r"\text": r"\textrm \textnormal \textup \textit \textsf \textsc \mbox \hbox \emph",
        r"\mathrm": r"\mathsf \mathtt",
        r"\emptyset": r"\varnothing",
        **{letter: r"\up" + letter[1:] for letter in GREEK if letter[1].islower()},
    }
)
COMPARISONS: dict[str, Op] = {"<": "<", r"\le": "<=", "=": "=", r"\ne": "!=", r"\ge": ">=", ">": ">"}
OTHER_RELATIONS = _spellings(
    {
        "a definition": r"\coloneqq \equiv \gets \leftarrow \mapsto",
        "an approximation": r"\approx \simeq \cong \approxeq \lessapprox \gtrapprox",
        "an asymptotic or order relation": r"""\sim \asymp \propto \ll \gg \lesssim \gtrsim \preceq \succeq
            \prec \succ \preccurlyeq \succcurlyeq \gtrless \lessgtr""",
        "a limit": r"\to \xrightarrow \rightsquigarrow \uparrow \downarrow \nearrow \searrow",
        "a set relation": r"\in \notin \ni \subset \subseteq \subsetneq \supset \supseteq \supsetneq",
        "a negated or qualified relation": r"\not \nleq \ngeq \nless \ngtr \nmid",
    }
)
"""Relations that are not comparisons of numbers, with what each is."""
RELATIONS = frozenset((*COMPARISONS, *OTHER_RELATIONS))
SIGNS = words("+ -")
TIMES = words(r"\cdot \times *")
DIVIDED = words(r"/ \div")
SET_OPERATORS = commands("cup cap setminus backslash triangle sqcup")
CROSS, HYPHEN = r"\times ", r"\text{-}"
"""A cross that pairs sets or measures, and a hyphen within a name."""
TIGHT_OPERATORS = commands("circ otimes odot star bullet") | {CROSS}
"""Products that have no meaning here."""
LOOSE_OPERATORS = SET_OPERATORS | commands("oplus ominus wedge vee bmod mod pmod")
OPERATORS = SIGNS | TIMES | DIVIDED | TIGHT_OPERATORS | LOOSE_OPERATORS | commands("pm mp")
EXPECTATIONS = frozenset(rf"\{font}{{E}}" for font in ("mathbb", "mathrm", "mathbf", "operatorname"))
SEPARATORS = words(r", ; : \mid")
BRACKETS = {
    "{": "}", "(": ")", "[": "]", r"\{": r"\}", r"\lvert": r"\rvert", r"\lVert": r"\rVert",
    r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", r"\langle": r"\rangle", r"\begin": r"\end",
}  # fmt: skip
CLOSERS = frozenset(BRACKETS.values())
BARS = {"|": r"\lvert", r"\|": r"\lVert"}
FONTS = commands("mathcal mathscr mathfrak mathbb mathbf boldsymbol")
SET_FONTS = (r"\mathcal{", r"\mathscr{", r"\mathfrak{", r"\mathbb{")
ACCENTS = commands("hat bar tilde overline underline check breve dot ddot vec mathring acute grave")
ACCENTS |= commands("overleftarrow overrightarrow")
MARKS = words(r"* \star \dagger \ddagger \circ \sharp \flat \natural \bullet \perp \diamond + -")
"""Superscripts that are part of a name."""
BIG = commands("sum prod")
BINDERS = commands(
    "min max sup inf lim limsup liminf int iint iiint oint bigcup bigcap bigoplus bigotimes bigwedge bigvee"
)
OPAQUE_OPERATORS = commands("det dim deg gcd ker arg Re Im")
OPERATOR_WORDS = words("tr Tr trace rank sign sgn diag det vol Vol Var var Cov cov Re Im argmin argmax")
STOP_WORDS = words(
    """and or for if when whenever where with since by because as so then hence thus therefore all any
    otherwise else provided using from at on iff implies mod"""
)
