"""(40): Q is the even mixture of the outputs at the two datasets that one selection bit allows.

One of them is the dataset itself, and the other is k <= 1 away, at a divergence d. D is the largest
divergence from Q, so it bounds the mean in (41).
"""

from derivations.generalization import claim_2
from derivations.generalization.cited import SUBSAMPLE, from_mixture
from derivations.generalization.covers import DP, GDP, Privacy
from derivations.generalization.premises import NOTATION, domain
from derivations.generalization.rounding import log_increases
from derivations.generalization.theorem_1 import root_increases
from symbolic import Claim, Group, calc
from symbolic.catalog.generalization.printed import equation_40 as bound
from symbolic.content.proofs import Proof
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Setting

_40 = "sqrt(-2*(b - a)^2*log(1/2 + 1/2*e^(-(gamma^2/2))))"
_EVEN = "1/2*exp(0) + 1/2*exp(-{})"
_MIXTURE = domain(bound).extended(
    let="D: nonnegative", given=[SUBSAMPLE, from_mixture("D", _EVEN.format("d"))]
)
_MOST = _EVEN.format("(gamma^2/2)")

stable = Claim(
    "(40), for a stable algorithm",
    within=_MIXTURE,
    given="d <= gamma^2/2",
    show={"(40)": f"gen <= {_40}"},
    proof=[
        calc(
            "D",
            f"<= -log({_EVEN.format('d')})",
            (
                f"<= -log({_MOST})",
                "exp(-(gamma^2/2)) <= exp(-d)",
                log_increases.at(u=_MOST, v=_EVEN.format("d")),
            ),
            label="(18)",
        ),
        calc(
            "gen",
            "<= sqrt(2*(b - a)^2*D)",
            (f"<= {_40}", root_increases.at(u="2*(b - a)^2*D", v=f"-2*(b - a)^2*log({_MOST})")),
            label="(40)",
        ),
    ],
    notation=NOTATION,
)


def _private(name: str, privacy: Privacy, level: str, by: Proof) -> Claim:
    neighbours = joined(Setting().extended(where={level: "gamma"}, given="k <= 1"), privacy.at())
    near = Claim(
        f"{name}: the divergence between neighbours",
        within=neighbours,
        let="gamma: positive",
        show="d <= gamma^2/2",
        proof=[by, "d <= k^2*gamma^2/2"],
        notation=NOTATION,
    )
    return Claim(
        name,
        within=joined(_MIXTURE, neighbours),
        show={"(40)": f"gen <= {_40}"},
        proof=[near, stable],
        notation=NOTATION,
    )


dp = _private("(40), for DP", DP, "eps", claim_2.dp.at(D="d"))
gdp = _private("(40), for GDP", GDP, "mu", claim_2.gdp.at(D="d"))

equation_40 = Group("(40)", [stable, dp, gdp])
