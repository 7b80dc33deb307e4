"""Lemma C.2: protection costs utility. Markov's inequality gives what is true."""

from derivations.learn_to_distort.elementary import averaged
from derivations.learn_to_distort.model import CLIENTS, MAJORITY_GAP, OPTIMAL, states
from symbolic import Claim, Group, calc, cases, each, have, information, one_term, termwise

_SHOWN = "eps_u >= Delta_mean*t_a/2"

# The product says that the best utility is attained.
printed = Claim(
    "Lemma C.2",
    **states(CLIENTS, _SHOWN, *MAJORITY_GAP, "for all k: product(gap[k,w], w) = 0"),
    counterexample={
        "U": [["1", "1/4", "0"]],
        "U_max": ["1"],
        "Delta": ["99/100"],
        "Qo": ["0", "1", "0"],
        "Qd": ["1/8", "1/8", "3/4"],
    },
    expect="refuted",
    grade="missing hypothesis",
    note="The proof assumes that the unprotected parameters are optimal, which the statement does not.",
)

_indicator = Claim(
    "Markov's inequality at one parameter",
    given="g >= 0, c > 0",
    show="g >= c*(1 - floor(c/max(c, g)))",
    proof=cases("g <= c", ("g > c", "c/max(c, g) > 0", "floor(c/max(c, g)) >= 0")),
)

_markov = Claim(
    "Markov's inequality",
    let="w: index; Q[w]: distribution; g[w]: nonnegative; c: positive",
    where={"near[w]": "floor(c/max(c, g[w]))"},
    given="sum(near[w]*Q[w], w) <= s",
    show="sum(Q[w]*g[w], w) >= c*(1 - s)",
    proof=calc(
        "sum(Q[w]*g[w], w)",
        (">= sum(Q[w]*c*(1 - near[w]), w)", termwise(_indicator.at(g="g[w]"))),
        "= c*(1 - sum(near[w]*Q[w], w))",
        ">= c*(1 - s)",
    ),
)

general = Claim(
    "Lemma C.2 for any unprotected law",
    **states(CLIENTS, "eps_u >= Delta_mean*(1 - t_a/2) - r", *MAJORITY_GAP),
    proof=[
        each("k", _markov.at(Q="Qd[w]", g="gap[k,w]", c="Delta[k]", s="t_a/2")),
        averaged.at(x="0", y="sum(Qd[w]*gap[k,w], w)", z="Delta[k]", c="t_a/2 - 1"),
        "eps_u + r = sum(sum(Qd[w]*gap[k,w], w), k)/K",
    ],
)

_at_most_one = Claim(
    "Lemma C.2 from Markov's inequality",
    given="u >= c*(1 - t/2) - r, r = 0, c > 0, t <= 1",
    show="u >= c*t/2",
)

optimal = Claim(
    "Lemma C.2 for optimal parameters",
    **states(CLIENTS, _SHOWN, *MAJORITY_GAP, OPTIMAL),
    proof=[
        general,
        information.total_variation_range.at(x="w", p="Qo[w]", q="Qd[w]"),
        _at_most_one.at(u="eps_u", c="Delta_mean", t="t_a"),
    ],
)

repaired = Group("Lemma C.2, repaired", [general, optimal])

_flags = Claim(
    "The indicator of a small gap",
    given="g >= 0, c > 0, q >= 0, q*g = 0",
    show="0 <= floor(c/max(c, g)) <= 1 and q*floor(c/max(c, g)) = q",
    proof=cases("g <= c", ("g > c", "0 < c/max(c, g) < 1", "floor(c/max(c, g)) = 0")),
)

_two_thirds = Claim("Solving for the distance", given="whole = 1, whole - s <= t, s <= t/2", show="t >= 2/3")

strong_protection = Claim(
    "The hypotheses of Lemma C.2 need strong protection",
    let="w: index; Qo[w], Qd[w]: distribution; gap[w]: nonnegative; Delta: positive",
    where={"t_a": "TV(Qo, Qd)", "near[w]": "floor(Delta/max(Delta, gap[w]))"},
    given="sum(Qo[w]*gap[w], w) = 0, sum(near[w]*Qd[w], w) <= t_a/2",
    show="t_a >= 2/3",
    proof=[
        each(
            "w",
            one_term("sum(Qo[w]*gap[w], w)"),
            "Qo[w]*gap[w] = 0",
            _flags.at(g="gap[w]", c="Delta", q="Qo[w]"),
        ),
        have("sum(Qo[w]*near[w], w) = 1", termwise()),
        information.mean_difference.at(x="w", p="Qo[w]", q="Qd[w]", u="near[w]", a="0", b="1"),
        _two_thirds.at(whole="sum(Qo[w]*near[w], w)", s="sum(Qd[w]*near[w], w)", t="t_a"),
    ],
    notation={"Qo": "Q^{o}", "Qd": "Q^{d}"},
    note="For any one client with optimal unprotected parameters and a positive majority gap. So no utility "
    "bound of Section 4, printed or repaired, covers mild protection.",
)

exchange = Claim(
    "Trading distance for utility",
    let="c, T: nonnegative; t_a, G: positive",
    given="x <= y + c*T, u >= G*t_a/2",
    show="x <= y + 2*(T/t_a)*c*u/G",
    proof=["2*u/(G*t_a) >= 1", "c*T*(2*u/(G*t_a) - 1) >= 0"],
)
