"""What Section V-C says when it compares the bounds: the gap (31), and which improve upon (20)."""

from derivations.generalization.premises import NOTATION, domain, formula
from derivations.generalization.proposition_3 import in_y
from derivations.generalization.rounding import log_increases
from symbolic import Bound, Claim, Group, calc, cases, facts, have
from symbolic.catalog.generalization import printed
from symbolic.catalog.generalization.printed import Y
from symbolic.content.proofs import Proof

_20, _30 = formula(printed.proposition_1), formula(printed.proposition_3_any)
_24, _27 = formula(printed.equation_24), formula(printed.proposition_3_dp, 2)
_25, _29 = formula(printed.proposition_2_gdp_repaired), formula(printed.proposition_3_gdp, 2)
_31 = formula(printed.equation_31)

log_ratio = Claim(
    "The logarithm of a ratio near 1",
    given="K >= 0, 0 < u <= v <= u*(1 + r)",
    show="0 <= K*(log(v) - log(u)) <= K*r",
    proof=[
        log_increases,
        calc("log(v) - log(u)", "= log(v/u)", ("<= v/u - 1", facts.log_tangent.at(u="v/u")), "<= r"),
    ],
)


def _gap(
    name: str, bound: Bound, given: list[str], gap: str, short: str, most: str, *by: Proof, first: Proof = ()
) -> Claim:
    """The gap falls short of (31) by `short`, which lies between 0 and `most`."""
    return Claim(
        name,
        within=domain(bound),
        given=given,
        show={"(31)": f"{_31} - {most} <= {gap} <= {_31}"},
        proof=[calc(gap, (f"= {_31} - {short}", first)), *by],
        notation=NOTATION,
    )


dp = _gap(
    "(24) - (27)", printed.proposition_2_dp, [], f"{_24} - ({_27})",
    "K*(log(eps*N + K/2) - log(eps*N + 1/e))", "K^2/(2*eps*N)",
    "0 < 1/e <= 1/2", log_ratio.at(u="eps*N + 1/e", v="eps*N + K/2", r="K/(2*eps*N)"),
)  # fmt: skip
_squares = Claim(
    "The ratio for GDP",
    given="K >= 1, y >= 1, 0 < c <= 1/2",
    show="0 <= K*(log(y + K/2) - log(y^2 + c)/2) <= K^2/(2*y)",
    proof=[
        log_increases.at(u="y^2 + c", v="(y + K/2)^2"),
        log_increases.at(u="y^2", v="y^2 + c"),
        "0 <= log(y + K/2) - log(y^2 + c)/2 <= log(y + K/2) - log(y)",
        log_ratio.at(u="y", v="y + K/2", r="K/(2*y)"),
    ],
)
gdp = _gap(
    "(25) - (29)", printed.proposition_2_gdp, [f"{Y} >= 1"], f"{_25} - ({_29})",
    f"K*(log({Y} + K/2) - log(({Y})^2 + 1/e)/2)", f"K^2/(2*({Y}))",
    "0 < 1/e <= 1/2", _squares.at(y=Y, c="1/e"), first=in_y.at(x="mu"),
)  # fmt: skip
any_algorithm = _gap(
    "(20) - (30)", printed.proposition_1, [], f"{_20} - ({_30})",
    "K*(log(N + K) - log(N + 1))", "K^2/N",
    log_ratio.at(u="N + 1", v="N + K", r="K/N"),
)  # fmt: skip
binary = Claim(
    "(31) is negative for two letters", where={"K": "1"}, show=f"-0.082 < {_31} < -0.081", notation=NOTATION
)

equation_31 = Group(
    "(31)",
    [dp, gdp, any_algorithm, binary],
    note="(31) is the limit of each gap as N grows, and each gap stays below it.",
)

# (24) and (25) against (20), for a reasonably private algorithm.

private_is_better = Group(
    "(24) and (25) against (20)",
    [
        Claim(
            "(24) is at most (20)",
            within=domain(printed.proposition_2_dp),
            given="eps <= 1/e",
            show=f"{_24} <= {_20}",
            proof=["e*eps <= 1", log_increases.at(u="1 + e*eps*N", v="N + 1")],
            note="They tie at eps = 1/e.",
            notation=NOTATION,
        ),
        Claim(
            "(25) is below (20)",
            within=domain(printed.proposition_2_gdp),
            given="mu <= 1/sqrt(e*K)",
            show=f"{_25} < {_20}",
            proof=[
                have("e*K*mu^2 <= 1", "0 < mu*sqrt(e*K) <= 1", "(mu*sqrt(e*K))^2 <= 1"),
                "1 + e*K*mu^2*N^2 < (N + 1)^2",
                facts.log_order.at(u="1 + e*K*mu^2*N^2", v="(N + 1)^2"),
                "log(1 + e*K*mu^2*N^2) < 2*log(N + 1)",
            ],
            notation=NOTATION,
        ),
    ],
)

# "(30) improves upon (20)".

_ANY = domain(printed.proposition_1)
improves = Claim(
    "(30) improves upon (20)",
    within=_ANY,
    show=f"{_30} <= {_20}",
    expect="refuted",
    grade="false",
    note="(30) is the larger for two letters, and for one sample.",
    notation=NOTATION,
)

_AT_TWO = "K*log(3) - K*log(1 + 2/K) - K + 1/2*log(2*pi*K)"
_at_two = Claim(
    "(30) is below (20) at N = 2",
    let="K: integer",
    given="K >= 2",
    show=f"{_AT_TWO} > 0",
    proof=cases(
        "K = 2",
        "K = 3",
        (
            "K >= 4",
            facts.log_tangent.at(u="1 + 2/K"),
            "K*log(1 + 2/K) <= 2",
            log_increases.at(u="8*pi", v="2*pi*K"),
            "log(8*pi) > 3.224",
            "K*log(3) >= 1.098*K",
        ),
    ),
)
better = Claim(
    "(30) improves upon (20) from three letters and two samples on",
    within=_ANY,
    given="K >= 2, N >= 2",
    show=f"{_30} < {_20}",
    proof=calc(
        f"{_20} - ({_30})",
        f"= {_AT_TWO} + K*(log((2 + K)/3) - log((N + K)/(N + 1)))",
        (f">= {_AT_TWO}", log_increases.at(u="(N + K)/(N + 1)", v="(2 + K)/3")),
        ("> 0", _at_two),
    ),
    notation=NOTATION,
)
two_letters = Claim(
    "(30) is worse for two letters", within=_ANY, given="K = 1", show=f"{_30} > {_20}", notation=NOTATION
)
_at_one = Claim(
    "(30) is above (20) at N = 1",
    given="K >= 1",
    show="K*log(1 + 1/K) + K - 1/2*log(2*pi*K) > K*log(2)",
    proof=[
        "K*log(1 + 1/K) >= 0.68",
        "log(K) <= log(5/3) + 3*K/5 - 1",
        "log(2*pi) + log(5/3) < 7/3 + 0.016",
        "K*log(2) <= 0.6932*K",
    ],
)
one_sample = Claim(
    "(30) is worse for one sample",
    within=_ANY,
    given="N = 1",
    show=f"{_30} > {_20}",
    proof=_at_one,
    notation=NOTATION,
)

improves_repaired = Group(
    "(30) against (20)",
    [better, two_letters, one_sample],
    note="(30) improves upon (20) exactly when there are at least three letters and two samples.",
)
