"""Lemma D.2. Its printed proof uses Lemma 4.1; the tangent to a convex function does without."""

from derivations.learn_to_distort import lemma_4_1
from derivations.learn_to_distort.beliefs import BOTH_NEAR_PRIOR
from derivations.learn_to_distort.elementary import subadditive
from derivations.learn_to_distort.lemma_c1 import to_mixture
from derivations.learn_to_distort.lemma_d1 import lemma_d1
from derivations.learn_to_distort.model import RATIO, SKEW, SKEW_CLIENT, states
from symbolic import Claim, calc, facts, have, information, termwise
from symbolic.catalog.learn_to_distort import GROWTH

_SHOWN = "skewJS(alpha, S, B)^(1/e) <= eps_p + (2*alpha*(1 - alpha)*(exp(2*delta) - 1)*t)^(1/e)"
_STEP = "2*alpha*(1 - alpha)*(exp(delta) - 1)"

printed = Claim(
    "Lemma D.2",
    **states(SKEW_CLIENT, _SHOWN, SKEW, RATIO),
    proof=[lemma_4_1.printed.at(), lemma_d1],
    expect="gap",
    grade="proof only",
    note="The leakage is that of Definition 4.5, as the last line of the proof has it. With Definition E.1, "
    "which the statement names, the lemma is false. Assumption 4.3 plays no part.",
)

_one_outcome = Claim(
    "The tangent at one outcome",
    let="s, u, b: positive",
    given=f"{SKEW}, exp(-delta)*b <= s <= exp(delta)*b",
    where={"m(y)": "alpha*y + (1 - alpha)*b", "J(y)": "alpha*xlogx(y) + (1 - alpha)*xlogx(b) - xlogx(m(y))"},
    show="J(s) - J(u) <= alpha*(1 - alpha)*(exp(delta) - 1)*abs(u - s)",
    proof=[
        "m(s) > 0 and m(u) > 0",
        have(
            "abs(log(s/m(s))) <= (1 - alpha)*(exp(delta) - 1)",
            to_mixture.at(u="s", v="b", r="exp(delta) - 1"),
        ),
        have(
            "alpha*u*log(s*m(u)/(u*m(s))) <= alpha*u*(s*m(u)/(u*m(s)) - 1)",
            facts.log_tangent.at(u="s*m(u)/(u*m(s))"),
        ),
        have(
            "(1 - alpha)*b*log(m(u)/m(s)) <= (1 - alpha)*b*(m(u)/m(s) - 1)",
            facts.log_tangent.at(u="m(u)/m(s)"),
        ),
        calc(
            "J(s) - J(u)",
            "<= alpha*(s - u)*log(s/m(s))",
            "<= alpha*abs(u - s)*abs(log(s/m(s)))",
            "<= alpha*(1 - alpha)*(exp(delta) - 1)*abs(u - s)",
        ),
    ],
)

_tangent = Claim(
    "The divergence from the prior changes slowly",
    let="d: index; s[d], u[d], b[d]: positive distribution",
    given=[SKEW, "for all d: exp(-delta)*b[d] <= s[d] <= exp(delta)*b[d]", "TV(u, s) <= t, delta >= 0"],
    show=f"skewJS(alpha, s, b) <= skewJS(alpha, u, b) + {_STEP}*t",
    proof=calc(
        "skewJS(alpha, s, b) - skewJS(alpha, u, b)",
        (f"<= {_STEP}*TV(u, s)", termwise(_one_outcome.at(s="s[d]", u="u[d]", b="b[d]"))),
        f"<= {_STEP}*t",
    ),
)

_roots = Claim(
    "Lemma D.2 from the tangent",
    let="x, y, t, delta: nonnegative",
    given=f"{SKEW}, x <= y + {_STEP}*t",
    show=f"x^(1/e) <= y^(1/e) + ({GROWTH}*t)^(1/e)",
    proof=[f"0 <= {_STEP}*t <= {GROWTH}*t", subadditive.at(c="1/e", s="x", u="y", v=f"{GROWTH}*t")],
)

repaired = Claim(
    "Lemma D.2, repaired",
    **states(
        SKEW_CLIENT,
        {"(a)": f"skewJS(alpha, S, B) <= skewJS(alpha, A, B) + {_STEP}*t", "(b)": _SHOWN},
        SKEW,
        "delta >= 0",
        RATIO,
    ),
    proof=[
        "t >= 0",
        information.data_processing.at(x="w", y="d", p="Pd[w]", q="Po[w]", f="f[w,d]"),
        *BOTH_NEAR_PRIOR,
        _tangent.at(s="S[d]", u="A[d]", b="B[d]"),
        information.jensen_shannon_nonnegative.at(x="d", a="alpha", p="S[d]", q="B[d]"),
        information.jensen_shannon_nonnegative.at(x="d", a="alpha", p="A[d]", q="B[d]"),
        _roots.at(x="skewJS(alpha, S, B)", y="skewJS(alpha, A, B)"),
    ],
    note="(b) is the printed statement, with a new proof. It follows from (a), which is sharper.",
)
