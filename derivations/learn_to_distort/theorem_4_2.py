"""Theorem 4.2: the trade-off when leakage is a skewed Jensen-Shannon divergence."""

from derivations.learn_to_distort import lemma_c2, lemma_d2
from derivations.learn_to_distort.elementary import averaged
from derivations.learn_to_distort.examples import FAVOURABLE, FAVOURABLE_NOTE, two_parameters
from derivations.learn_to_distort.model import (
    EACH_CLIENT,
    MAJORITY_GAP,
    MEAN_JS_ROOT,
    NO_TRADE_OFF,
    OPTIMAL,
    PROTECTED,
    RATIOS,
    SKEW,
    SKEW_CLIENTS,
    states,
)
from symbolic import Claim, each, facts, have, termwise
from symbolic.catalog.learn_to_distort import GROWTH

_GIVEN = (SKEW, "delta >= 0", RATIOS)
_DISTANCE = states(
    SKEW_CLIENTS,
    f"{MEAN_JS_ROOT} <= eps_bar + Sum((2*alpha*(1 - alpha)*(exp(2*delta) - 1)*t[k])^(1/e), (k, 1, K))/K",
    *_GIVEN,
)
_AVERAGED = averaged.at(
    x="skewJS(alpha, S[k], B[k])^(1/e)",
    y="skewJS(alpha, A[k], B[k])^(1/e)",
    z=f"({GROWTH}*t[k])^(1/e)",
    c="1",
)
TRADE_OFF = states(
    SKEW_CLIENTS,
    f"{MEAN_JS_ROOT} <= eps_bar + 2*gamma*(2*alpha*(1 - alpha)*(exp(2*delta) - 1))^(1/e)*eps_u/Delta_mean",
    *_GIVEN,
    *MAJORITY_GAP,
    OPTIMAL,
    PROTECTED,
)

distance = Claim(
    "Theorem 4.2, first display",
    **_DISTANCE,
    proof=[each("k", lemma_d2.printed.at(**EACH_CLIENT)), _AVERAGED],
    expect="gap",
    grade="proof only",
    note="The statement is true, but its proof is Lemma D.2's, which uses Lemma 4.1. One delta serves for "
    "all clients. Assumption 4.3 plays no part.",
)

distance_repaired = Claim(
    "Theorem 4.2, first display, repaired",
    **_DISTANCE,
    proof=[each("k", lemma_d2.repaired.at(**EACH_CLIENT)), _AVERAGED],
    note="The printed statement, from the new proof of Lemma D.2.",
)

utility = Claim(
    "Theorem 4.2, second display",
    **states(
        SKEW_CLIENTS,
        f"{MEAN_JS_ROOT} <= eps_bar + 2*gamma*(2*alpha*(1 - alpha)*(exp(2*delta) - 1))^(1/e)*eps_u/Delta_bar",
        *_GIVEN,
        *FAVOURABLE,
    ),
    counterexample={**two_parameters(2, "1/2", delta="6932/10000", clients=7), "alpha": "1/2"},
    expect="refuted",
    grade="typo",
    note=f"It divides by the sum of the majority gaps, where Lemma C.2 gives their mean. {FAVOURABLE_NOTE}",
)

_common_factor = Claim(
    "A common factor under a root",
    let="k: index; t[k], c: nonnegative",
    given="K > 0, x <= y + sum((c*t[k])^(1/e), k)/K",
    show="x <= y + c^(1/e)*(sum(t[k]^(1/e), k)/K)",
    proof=have(
        "sum((c*t[k])^(1/e), k) = c^(1/e)*sum(t[k]^(1/e), k)",
        termwise(facts.power_of_product.at(u="c", v="t[k]", w="1/e")),
    ),
)

utility_repaired = Claim(
    "Theorem 4.2, second display, repaired",
    **TRADE_OFF,
    proof=[
        "for all k: t[k] >= 0",
        f"{GROWTH} >= 0",
        f"({GROWTH})^(1/e) >= 0",
        "sum(t[k]^(1/e), k)/K >= 0 and Delta_mean > 0",
        distance_repaired,
        _common_factor.at(c=GROWTH, x=MEAN_JS_ROOT, y="eps_bar"),
        lemma_c2.optimal,
        lemma_c2.exchange.at(
            x=MEAN_JS_ROOT,
            y="eps_bar",
            c=f"({GROWTH})^(1/e)",
            T="sum(t[k]^(1/e), k)/K",
            u="eps_u",
            G="Delta_mean",
        ),
    ],
    note="The mean of the majority gaps replaces their sum, and the unprotected parameters are optimal. "
    + NO_TRADE_OFF,
)
