"""Theorem 4.3: the trade-off when leakage is measured by total variation."""

from derivations.learn_to_distort import lemma_c2, lemma_e2
from derivations.learn_to_distort.beliefs import BOTH_NEAR_PRIOR, near_each_other
from derivations.learn_to_distort.elementary import averaged, chained
from derivations.learn_to_distort.examples import (
    FAVOURABLE,
    FAVOURABLE_NOTE,
    UNEVEN_PRIOR,
    UNIFORM_MEASURE,
    two_parameters,
)
from derivations.learn_to_distort.model import (
    CLIENTS,
    DIFFERENCES,
    EACH_CLIENT,
    MAJORITY_GAP,
    MEAN_JS,
    MEAN_TV,
    NO_TRADE_OFF,
    OPTIMAL,
    POSITIVE_CLIENTS,
    PROTECTED,
    RATIO,
    RATIOS,
    SKEW_CLIENT,
    VARIATIONS,
    states,
)
from derivations.learn_to_distort.properties import property_1
from symbolic import Claim, Group, calc, each, facts, have, information, termwise

counting_measure = Claim(
    "Theorem 4.3, first display, with the counting measure",
    **states(CLIENTS, f"{MEAN_TV} <= eps_bar + 2*delta*t_bar", DIFFERENCES, *FAVOURABLE),
    counterexample=two_parameters(4, "1/2", delta="1/8"),
    expect="refuted",
    note=f"It lacks the factor that Lemma E.1 lacks. {FAVOURABLE_NOTE}",
)

probability_measure = Claim(
    "Theorem 4.3, first display, with a probability measure",
    **states(CLIENTS, f"{MEAN_TV} <= size_d*(eps_bar + 2*delta*t_bar)", DIFFERENCES, *MAJORITY_GAP),
    counterexample={
        **{name: [UNEVEN_PRIOR[name]] for name in ("f", "B", "Po", "Pd")},
        **{"Qo": ["0", "1"], "Qd": ["0", "1"], "U": [["1", "0"]], "U_max": ["1"], "Delta": ["1/2"]},
        "delta": "1/20",
    },
    expect="refuted",
    note=UNIFORM_MEASURE,
)

distance = Group(
    "Theorem 4.3, first display",
    [counting_measure, probability_measure],
    expect="refuted",
    grade="false",
    note="It is the mean of Lemma E.2 over the clients, and fails as that does, with either measure.",
)

distance_repaired = Claim(
    "Theorem 4.3, first display, repaired",
    **states(CLIENTS, f"{MEAN_TV} <= eps_TV + 2*delta_TV*t_bar", VARIATIONS),
    proof=[each("k", lemma_e2.by_variation.at(**EACH_CLIENT)), termwise()],
    note="Both the leakage and delta are total variations. Assumption 4.3 is not needed.",
)

utility = Claim(
    "Theorem 4.3, second display",
    **states(
        POSITIVE_CLIENTS,
        f"{MEAN_JS} <= eps_bar + gamma/(4*Delta_bar)*(exp(2*delta) - 1)*eps_u",
        DIFFERENCES,
        RATIOS,
        *FAVOURABLE,
    ),
    counterexample=two_parameters(2, "1/50", delta="203/10000"),
    expect="refuted",
    grade="false",
    note="The constant is too small, even if δ bounds both the difference, as printed, and the log-ratio of "
    f"Theorem 4.2. {FAVOURABLE_NOTE}",
)

_one_outcome = Claim(
    "The Jensen-Shannon divergence at one outcome",
    let="u, v: positive",
    given="abs(u - v) <= r*min(u, v)",
    where={"m": "(u + v)/2"},
    show="xlogx(u)/2 + xlogx(v)/2 - xlogx(m) <= r^2*(u + v)/8",
    proof=[
        have("u*log(u/m) <= u*(u/m - 1)", facts.log_tangent.at(u="u/m")),
        have("v*log(v/m) <= v*(v/m - 1)", facts.log_tangent.at(u="v/m")),
        calc("xlogx(u)/2 + xlogx(v)/2 - xlogx(m)", "<= (u - v)^2/(4*m)", "<= r^2*(u + v)/8"),
    ],
)

_close = Claim(
    "The Jensen-Shannon distance of close distributions",
    let="d: index; u[d], v[d]: positive distribution; r: nonnegative",
    given="for all d: abs(u[d] - v[d]) <= r*min(u[d], v[d])",
    show="sqrt(JS(u, v)) <= r/2",
    proof=[
        information.jensen_shannon_nonnegative.at(x="d", a="1/2", p="u[d]", q="v[d]"),
        calc(
            "JS(u, v)",
            ("<= sum(r^2*(u[d] + v[d])/8, d)", termwise(_one_outcome.at(u="u[d]", v="v[d]"))),
            "= r^2/4",
        ),
    ],
)

_one_client = Claim(
    "Theorem 4.3 for one client",
    **states(SKEW_CLIENT, "sqrt(JS(S, B)) <= sqrt(JS(A, B)) + (exp(2*delta) - 1)/2*t", "delta >= 0", RATIO),
    proof=[
        "(exp(2*delta) - 1)*t >= 0",
        *BOTH_NEAR_PRIOR,
        near_each_other,
        _close.at(u="A[d]", v="S[d]", r="(exp(2*delta) - 1)*t"),
        property_1,
        chained.at(x="sqrt(JS(S, B))", y="sqrt(JS(A, B))", z="sqrt(JS(A, S))", b="(exp(2*delta) - 1)/2*t"),
    ],
)

_all_clients = Claim(
    "Theorem 4.3 for all clients",
    **states(POSITIVE_CLIENTS, f"{MEAN_JS} <= eps_JS + (exp(2*delta) - 1)/2*t_bar", "delta >= 0", RATIOS),
    proof=[
        each("k", _one_client.at(**EACH_CLIENT)),
        averaged.at(x="sqrt(JS(S[k], B[k]))", y="sqrt(JS(A[k], B[k]))", z="t[k]", c="(exp(2*delta) - 1)/2"),
    ],
)

utility_repaired = Claim(
    "Theorem 4.3, second display, repaired",
    **states(
        POSITIVE_CLIENTS,
        f"{MEAN_JS} <= eps_JS + gamma/Delta_mean*(exp(2*delta) - 1)*eps_u",
        "delta >= 0",
        RATIOS,
        *MAJORITY_GAP,
        OPTIMAL,
        PROTECTED,
    ),
    proof=[
        "(exp(2*delta) - 1)/2 >= 0 and t_bar >= 0 and Delta_mean > 0",
        _all_clients,
        lemma_c2.optimal,
        lemma_c2.exchange.at(
            x=MEAN_JS, y="eps_JS", c="(exp(2*delta) - 1)/2", T="t_bar", u="eps_u", G="Delta_mean"
        ),
    ],
    note="The constant is four times the printed one and the gap is the mean. The leakage is a "
    "Jensen-Shannon distance, delta bounds the log-ratio, and the unprotected parameters are optimal. "
    + NO_TRADE_OFF,
)
