"""Proposition 1 (Appendix E): the mixture takes every type, so each dataset is its own centre."""

from derivations.generalization import cited, claim_1
from derivations.generalization.covers import uniform
from derivations.generalization.premises import NOTATION, Derivation, admissible, objective
from derivations.generalization.rounding import log_increases
from symbolic import Claim, Group, calc
from symbolic.catalog.generalization.printed import proposition_1 as bound
from symbolic.sorts.combining import joined

EVERY_TYPE = cited.from_centre("D", "0").extended(given=cited.TYPES)

every_type = Claim(
    "(48)",
    within=joined(admissible(bound), EVERY_TYPE),
    show={"(48)": f"D <= {objective(bound)}"},
    proof=uniform.at(d="0"),
    notation=NOTATION,
)

_derivation = Derivation(
    bound,
    {
        "value-1": calc(
            "log(binomial(N + K, K))",
            (
                "<= log((N + 1)^K)",
                claim_1.binomial_bound,
                log_increases.at(u="binomial(N + K, K)", v="(N + 1)^K"),
            ),
            "= K*log(N + 1)",
            label="(48)",
        )
    },
)
equation_20 = _derivation.conclude(
    1,
    EVERY_TYPE,
    every_type,
    show="D <= K*log(N + 1)",
    note="The algorithm must ignore the order of its samples (Assumption 2). One Q serves every dataset.",
)

proposition_1 = Group("Proposition 1", [every_type, equation_20])
