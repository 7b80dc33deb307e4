"""Theorem E.3: the trade-off with total variation on the left."""

from derivations.learn_to_distort import lemma_c2, theorem_4_3
from derivations.learn_to_distort.examples import FAVOURABLE, FAVOURABLE_NOTE, two_parameters
from derivations.learn_to_distort.model import (
    CLIENTS,
    DIFFERENCES,
    MAJORITY_GAP,
    MEAN_TV,
    NO_TRADE_OFF,
    OPTIMAL,
    POSITIVE_CLIENTS,
    PROTECTED,
    RATIOS,
    VARIATIONS,
    states,
)
from symbolic import Claim, Group

statement = Claim(
    "Theorem E.3, as stated",
    **states(
        POSITIVE_CLIENTS,
        f"{MEAN_TV} <= eps_bar + delta/Delta_mean*(exp(2*delta) - 1)*eps_u",
        DIFFERENCES,
        RATIOS,
        *FAVOURABLE,
    ),
    counterexample=two_parameters(2, "1/50", delta="203/10000"),
    expect="refuted",
    note="The left side is of first order in delta, and the right of second. delta bounds both the "
    f"difference and the log-ratio, and Delta is read as the mean gap. {FAVOURABLE_NOTE}",
)

last_display = Claim(
    "Theorem E.3, as its proof ends",
    **states(CLIENTS, f"{MEAN_TV} <= eps_bar + 4*gamma*delta/Delta_bar*eps_u", DIFFERENCES, *FAVOURABLE),
    counterexample=two_parameters(6, "1/2", delta="1/12"),
    expect="refuted",
    note="The proof reaches another constant than the statement. That one lacks the factor that Lemma E.1 "
    "lacks, and like that lemma it fails for densities with respect to the counting measure.",
)

printed = Group(
    "Theorem E.3",
    [statement, last_display],
    expect="refuted",
    grade="false",
    note="The left side is of first order in δ, and the right side of second.",
)

repaired = Claim(
    "Theorem E.3, repaired",
    **states(
        CLIENTS,
        f"{MEAN_TV} <= eps_TV + 4*gamma*delta_TV*eps_u/Delta_mean",
        "delta_TV >= 0",
        VARIATIONS,
        *MAJORITY_GAP,
        OPTIMAL,
        PROTECTED,
    ),
    proof=[
        "t_bar >= 0 and Delta_mean > 0",
        theorem_4_3.distance_repaired,
        lemma_c2.optimal,
        lemma_c2.exchange.at(x=MEAN_TV, y="eps_TV", c="2*delta_TV", T="t_bar", u="eps_u", G="Delta_mean"),
    ],
    note="The last display of the printed proof, with total variations for the leakage and delta, the mean "
    "gap, and optimal unprotected parameters. " + NO_TRADE_OFF,
)
