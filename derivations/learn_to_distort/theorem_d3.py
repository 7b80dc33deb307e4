"""Theorem D.3, which restates the second display of Theorem 4.2."""

from derivations.learn_to_distort import theorem_4_2
from derivations.learn_to_distort.examples import FAVOURABLE, FAVOURABLE_NOTE, two_parameters
from derivations.learn_to_distort.model import MEAN_JS_ROOT, NO_TRADE_OFF, RATIOS, SKEW, SKEW_CLIENTS, states
from symbolic import Claim

printed = Claim(
    "Theorem D.3",
    **states(
        SKEW_CLIENTS,
        {
            "(D.4)": f"{MEAN_JS_ROOT} <= eps_bar + 2*gamma*alpha*(1 - alpha)*(exp(2*delta) - "
            "1)*eps_u/Delta_mean"
        },
        SKEW,
        RATIOS,
        *FAVOURABLE,
    ),
    counterexample={**two_parameters(2, "1/50", delta="203/10000"), "alpha": "1/2"},
    expect="refuted",
    grade="typo",
    note="The exponent 1/e of its own proof is lost. Delta, which is not defined, is read as the mean gap, "
    "and the leakage as in Definition 4.5; the example has one client, and no leakage by Definition "
    "E.1 either. " + FAVOURABLE_NOTE,
)

repaired = Claim(
    "Theorem D.3, repaired",
    **theorem_4_2.TRADE_OFF,
    proof=theorem_4_2.utility_repaired,
    note="With the exponent restored it is the repaired second display of Theorem 4.2. " + NO_TRADE_OFF,
)
