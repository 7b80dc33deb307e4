"""Claim 3: a rising factorial is at most the same power of its middle factor."""

from symbolic import Claim, calc, cases, induct, smaller

pair = Claim(
    "(100)",
    let="t, a, b: real",
    show="(t + a)*(t + b) <= (t + (a + b)/2)^2",
    proof=calc("(t + a)*(t + b)", "<= (t + a)*(t + b) + (a - b)^2/4", "= (t + (a + b)/2)^2"),
)

claim_3 = Claim(
    "Claim 3",
    let="t, M: integer",
    given="t >= 1, M >= 0",
    show={"(97)": "(t + M)!/(t - 1)! <= (t + M/2)^(M + 1)"},
    note="The paper states this for M >= 1, and its pairing starts at M = 2. Lemma 3 at K = 1 needs M = 0, "
    "so M = 0 and M = 1 are proved here too.",
    # Pair the outermost two factors by (100). Those between them are the same product at t + 1, M - 2.
    proof=induct(
        "M",
        cases(
            "M = 0",
            "M = 1",
            otherwise=calc(
                "(t + M)!/(t - 1)!",
                "= t*(t + M) * (t + M - 1)!/t!",
                ("<= t*(t + M) * (t + M/2)^(M - 1)", smaller(t="t + 1", M="M - 2")),
                ("<= (t + M/2)^(M + 1)", pair.at(a="0", b="M")),
            ),
        ),
    ),
)
