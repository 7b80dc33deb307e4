"""Claim 1: there are at most (N + 1)^(|Z| - 1) types. K is |Z| - 1 throughout."""

from symbolic import Claim, Group, calc, cases, induct, smaller, termwise

_NOTATION = {"K": r"|\mathcal{Z}|-1", "types": r"|\mathcal{T}_{\mathcal{Z},N}|"}

type_count = Claim(
    "The number of types (98)",
    cited="Problem 2.1 of the paper's reference [40]",
    prose="Sequences of length N over an alphabet of K + 1 letters have binomial(N + K, K) types.",
)

product_form = Claim(
    "(99), the product",
    let="N, K: integer",
    given="N >= 0, K >= 0",
    show="binomial(N + K, K) = Product(1 + N/i, (i, 1, K))",
    notation=_NOTATION,
    proof=induct("K", cases("K = 0", otherwise=smaller(K="K - 1"))),
)

at_most = Claim(
    "Claim 1",
    let="N, K: integer",
    given="N >= 0, K >= 0",
    where={"types": "binomial(N + K, K)"},
    show={"(99)": "types <= (N + 1)^K"},
    notation=_NOTATION,
    proof=[
        type_count,
        calc(
            "log(types)",
            ("= log(Product(1 + N/i, (i, 1, K)))", product_form),
            "= Sum(log(1 + N/i), (i, 1, K))",
            ("<= Sum(log(1 + N), (i, 1, K))", termwise()),
            "= log((N + 1)^K)",
            label="(99)",
        ),
    ],
)

binary = Claim(
    "Claim 1, equality",
    let="N, K: integer",
    given="N >= 0, 0 <= K <= 1",
    where={"types": "binomial(N + K, K)"},
    show="types = (N + 1)^K",
    note="Equality holds for one letter as well as for two, so the paper's 'only if' presumes |Z| >= 2.",
    notation=_NOTATION,
    proof=[type_count, cases("K = 0", "K = 1")],
)

larger = Claim(
    "Claim 1, strict inequality",
    let="N, K: integer",
    given="N >= 1, K >= 2",
    where={"types": "binomial(N + K, K)"},
    show="types < (N + 1)^K",
    notation=_NOTATION,
    # The last factor of the product, 1 + N/K, is less than 1 + N.
    proof=calc(
        "types",
        "= (1 + N/K)*binomial(N + K - 1, K - 1)",
        ("<= (1 + N/K)*(N + 1)^(K - 1)", at_most.at(K="K - 1")),
        "< (N + 1)^K",
    ),
)

claim_1 = Group("Claim 1", [product_form, at_most, binary, larger])
