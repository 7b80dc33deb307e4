"""What Appendices E to H share: a uniform mixture over the centres of a cover's cells."""

from dataclasses import dataclass

from derivations.generalization import claim_2, lemma_3
from derivations.generalization.cited import cover_distance, lemma_2_general
from derivations.generalization.premises import NOTATION
from derivations.generalization.rounding import log_increases
from symbolic import Claim, calc
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Premise, Setting
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Var

LEGEND = (
    "Q is the uniform mixture of the outputs at the centres of M cells, which are m counts wide. The dataset "
    "that diverges most from Q is k away from its centre, and diverges from the output there by d."
)


@dataclass(frozen=True)
class Privacy:
    level: str
    cited: str
    """What group privacy and KL-stability say of a divergence {d} at a distance {k}."""
    cost: str
    """The bound of Claim 2 that the appendices use, at a distance {reach}."""
    within: Claim
    """That bound holds at any smaller distance."""

    def at(self, d: str = "d", k: str = "k") -> Setting:
        return Setting().extended(let=f"{d}: nonnegative; {k}: natural", given=self.cited.format(d=d, k=k))


def _privacy(claim: Claim, label: str, level: str, cited: str, cost: str) -> Privacy:
    near, far = cost.format(reach="k"), cost.format(reach="reach")
    within = Claim(
        f"{claim.name}, up to a distance",
        let=f"k: natural; {level}: positive",
        given=[cited.format(d="d", k="k"), "k <= reach"],
        show=f"d <= {far}",
        proof=calc("d", (f"<= {near}", claim.at(D="d", level=f"k*{level}")), f"<= {far}", label=label),
    )
    return Privacy(level, cited, cost, within)


DP = _privacy(claim_2.dp, "(15)", "eps", "{d} <= {k}*eps*tanh({k}*eps/2)", "{reach}*eps")
GDP = _privacy(claim_2.gdp, "(16)", "mu", "{d} <= ({k}*mu)^2/2", "1/2*{reach}^2*mu^2")


def mixture(worst: str = "D") -> Setting:
    """(19), at the component that is the dataset's own centre."""
    return Setting().extended(let="M: integer", given=["M >= 1", f"{worst} <= d - log(1/M)"])


uniform = Claim(
    "(47)",
    given=["M > 0", "D <= d - log(1/M)"],
    show={"(47)": "D <= d + log(M)"},
    proof=lemma_2_general,
    notation=NOTATION,
)

# K axes, cut into runs of m counts. An axis holds the counts 0..N, so it has T runs.
AXIS = Setting().extended(where={"T": "floor(N/m) + 1"})
RADIUS = "k <= K*floor(m/2)"
_WIDTH = Setting().extended(where={"m": "floor(N/t) + 1"})  # (49)
PARTS = joined(_WIDTH, AXIS).extended(given=RADIUS)
_ANY_T = Setting().extended(let="K, N, t: integer", given="K >= 1, N >= 1, 1 <= t <= N")

distance = Claim(
    "(52)",
    within=joined(_ANY_T, PARTS),
    show={"(52)": "k <= (N/(2*t) + 1/2)*K <= N/t*K"},
    proof=[
        cover_distance,
        calc("floor(m/2)", "<= m/2", "<= N/(2*t) + 1/2", label="(50)"),
        calc("k", "<= (N/(2*t) + 1/2)*K", "<= N/t*K", label="(52)"),
    ],
    notation=NOTATION,
)

runs = Claim(
    "An axis has at most t runs",
    within=joined(_ANY_T, _WIDTH, AXIS),
    show="m >= 1 and 1 <= T <= t",
    proof=["m >= 1", "N < m*t", "N/m < t", "N/m >= 0"],
    notation=NOTATION,
)

# Of the T^K cells, S[K, T] meet the simplex.
_RECURSION = [substitute(given, {"t": Var("T")}) for given in lemma_3.count.givens if "S" in given.free]
SIMPLEX = (
    Setting().extended(let="S[i, j]: real").assuming(map(Premise, _RECURSION)).extended(given="M <= S[K, T]")
)

log_of_power = Claim(
    "The logarithm of a count",
    let="K: integer",
    given="K >= 1, 0 < M <= n^K/c, 0 < n <= t, c > 0",
    show="log(M) <= K*log(t) - log(c)",
    proof=calc(
        "log(M)",
        ("<= log(n^K/c)", log_increases.at(u="M", v="n^K/c")),
        "= K*log(n) - log(c)",
        ("<= K*log(t) - log(c)", log_increases.at(u="n", v="t")),
    ),
)
