"""Claim 1: there are at most (N + 1)^(|Z| - 1) types. K is |Z| - 1 throughout."""

from derivations.generalization.cited import TYPES
from symbolic import Claim, Group, calc, cases, induct, smaller, termwise

_NOTATION = {"K": r"|\mathcal{Z}|-1", "M": r"|\mathcal{T}_{\mathcal{Z},N}|"}

product_form = Claim(
    "(99), the product",
    let="N, K: integer",
    given="N >= 0, K >= 0",
    show="binomial(N + K, K) = Product(1 + N/i, (i, 1, K))",
    notation=_NOTATION,
    proof=induct("K", cases("K = 0", otherwise=smaller(K="K - 1"))),
)

binomial_bound = Claim(
    "(99)",
    let="N, K: integer",
    given="N >= 0, K >= 0",
    show={"(99)": "binomial(N + K, K) <= (N + 1)^K"},
    notation=_NOTATION,
    proof=calc(
        "log(binomial(N + K, K))",
        ("= log(Product(1 + N/i, (i, 1, K)))", product_form),
        "= Sum(log(1 + N/i), (i, 1, K))",
        ("<= Sum(log(1 + N), (i, 1, K))", termwise()),
        "= log((N + 1)^K)",
        label="(99)",
    ),
)

at_most = Claim(
    "Claim 1",
    let="N, K: integer",
    given=["N >= 0, K >= 0", TYPES],
    show="M <= (N + 1)^K",
    notation=_NOTATION,
    proof=binomial_bound,
)

binary = Claim(
    "Claim 1, equality",
    let="N, K: integer",
    given=["N >= 0, 0 <= K <= 1", TYPES],
    show="M = (N + 1)^K",
    note="Equality holds for one letter as well as for two, so the paper's 'only if' presumes two or more.",
    notation=_NOTATION,
    proof=cases("K = 0", "K = 1"),
)

larger = Claim(
    "Claim 1, strict inequality",
    let="N, K: integer",
    given=["N >= 1, K >= 2", TYPES],
    show="M < (N + 1)^K",
    notation=_NOTATION,
    # The last factor of the product, 1 + N/K, is less than 1 + N.
    proof=calc(
        "binomial(N + K, K)",
        "= (1 + N/K)*binomial(N + K - 1, K - 1)",
        ("<= (1 + N/K)*(N + 1)^(K - 1)", binomial_bound.at(K="K - 1")),
        "< (N + 1)^K",
    ),
)

claim_1 = Group("Claim 1", [product_form, binomial_bound, at_most, binary, larger])
