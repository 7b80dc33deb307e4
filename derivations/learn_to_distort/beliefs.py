"""What the attacker's beliefs inherit from the posteriors that they mix."""

from derivations.learn_to_distort.model import CLIENT, RATIO, SKEW_CLIENT, states
from symbolic import Claim, calc, each, facts, have, information, termwise

_MIXED, _BELIEF = "P[w]: distribution", {"F[d]": "sum(P[w]*f[w,d], w)"}

is_distribution = Claim(
    "A belief is a distribution",
    **states(CLIENT.extended(let=_MIXED, where=_BELIEF), "sum(F[d], d) = 1"),
    proof=calc("sum(F[d], d)", "= sum(P[w]*sum(f[w,d], d), w)", ("= sum(P[w], w)", termwise()), "= 1"),
)

_ratio = Claim(
    "A bounded log-ratio",
    let="u, v: positive",
    given="abs(log(u/v)) <= delta",
    show="exp(-delta)*v <= u <= exp(delta)*v",
    proof=[
        have("exp(log(u/v)) <= exp(delta)", facts.exp_order.at(u="delta", v="log(u/v)")),
        have("exp(-delta) <= exp(log(u/v))", facts.exp_order.at(u="log(u/v)", v="-delta")),
    ],
)
POSTERIOR_RANGE = each("w", _ratio.at(u="f[w,d]", v="B[d]"))

near_prior = Claim(
    "A belief is near the prior",
    **states(
        SKEW_CLIENT.extended(let=_MIXED, where=_BELIEF),
        "(for all d: F[d] > 0 and exp(-delta)*B[d] <= F[d] <= exp(delta)*B[d]) and sum(F[d], d) = 1",
        RATIO,
    ),
    proof=[
        each(
            "d",
            POSTERIOR_RANGE,
            have("exp(-delta)*B[d] <= F[d]", termwise()),
            have("F[d] <= exp(delta)*B[d]", termwise()),
            "F[d] > 0",
        ),
        is_distribution,
    ],
)
BOTH_NEAR_PRIOR = (near_prior.at(P="Pd[w]"), near_prior.at(P="Po[w]"))

_relative = Claim(
    "A relative difference",
    let="b: positive; t: nonnegative",
    given=[
        "exp(-delta)*b <= u <= exp(delta)*b, exp(-delta)*b <= v",
        "u - v <= (exp(delta)*b - exp(-delta)*b)*t, v - u <= (exp(delta)*b - exp(-delta)*b)*t",
    ],
    show="abs(u - v) <= (exp(2*delta) - 1)*t*min(u, v)",
    proof=[
        "exp(2*delta) - 1 >= 0",
        calc("abs(u - v)", "<= (exp(2*delta) - 1)*t*exp(-delta)*b", "<= (exp(2*delta) - 1)*t*min(u, v)"),
    ],
)

_RANGE = {"x": "w", "u": "f[w,d]", "a": "exp(-delta)*B[d]", "b": "exp(delta)*B[d]"}
near_each_other = Claim(
    "(D.3)",
    **states(SKEW_CLIENT, "for all d: abs(A[d] - S[d]) <= (exp(2*delta) - 1)*t*min(A[d], S[d])", RATIO),
    proof=[
        "t >= 0",
        *BOTH_NEAR_PRIOR,
        each(
            "d",
            have(
                "abs(A[d] - S[d]) <= (exp(2*delta) - 1)*t*min(A[d], S[d])",
                POSTERIOR_RANGE,
                information.mean_difference.at(p="Pd[w]", q="Po[w]", **_RANGE),
                information.mean_difference.at(p="Po[w]", q="Pd[w]", **_RANGE),
                _relative.at(u="A[d]", v="S[d]", b="B[d]"),
            ),
        ),
    ],
    note="The first equality of (D.3) is read as an inequality.",
)
