"""The paper's results as a reader meets them, for `lemmata verify` and `lemmata latex`."""

from derivations.generalization import algorithm
from derivations.generalization.outline.coverings import CUBE, SIMPLEX, TYPICAL
from derivations.generalization.outline.foundations import ANY_ALGORITHM, MAIN, PRELIMINARIES
from derivations.generalization.outline.further import BEYOND, DISCUSSION
from derivations.generalization.premises import NOTATION
from symbolic import catalog
from symbolic.catalog.generalization.printed import PAPER
from symbolic.papers import Chapter, PaperOutline

_TABULATED = (
    "theorem-1", "theorem-2", "proposition-1", "proposition-2-dp", "proposition-2-gdp-repaired",
    "proposition-3-dp", "proposition-3-gdp", "proposition-3-any", "equation-32", "proposition-4-dp",
    "proposition-4-gdp-repaired", "equation-40", "table-1", "covering-bound", "hybrid-bound", "typical-bound",
)  # fmt: skip

OUTLINE = PaperOutline(
    "An algorithm sees `N` records from an alphabet of `Z` letters, and `K = Z - 1`. It ignores their "
    "order. `D` is the divergence of its output at any one dataset from a law `Q` that serves all datasets, "
    "`I` the information between dataset and output, and `gen` the size of the expected generalization "
    "error. Logarithms are natural, and numbers in brackets are the paper's equations.",
    [
        Chapter("The main theorems", MAIN),
        Chapter("Information, types and privacy", PRELIMINARIES),
        Chapter("Any algorithm", ANY_ALGORITHM),
        Chapter("Covering the cube of counts", CUBE),
        Chapter("Covering the simplex", SIMPLEX),
        Chapter("Covering the typical counts", TYPICAL),
        Chapter("Other bounds of Section VI", DISCUSSION),
        Chapter("Sharper bounds", BEYOND),
    ],
    introduction="This note sets out the paper's results as lemmata states them. The paper's bounds hold, "
    "and three gaps in their proofs are repaired. In the general propositions a divergence is a number, of "
    "which the cited results are assumed. The results for finite outputs start from the definitions. Each "
    "result lists what it takes on trust, if anything. The command lemmata verify checks the statements and "
    "the displayed steps, but not the words between them. The option --full of lemmata latex prints every "
    "step.",
    table=[catalog.get(f"{PAPER}/{key}") for key in _TABULATED],
    notation={**NOTATION, **algorithm.NOTATION, "lam": r"\lambda"},
    shorter={NOTATION[name]: name for name in "KZDI"} | {NOTATION["gen"]: r"\mathrm{gen}"},
)
