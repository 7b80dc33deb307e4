"""Remarks 3 and 6, on the linear and the quadratic bound for DP."""

from derivations.generalization import premises
from derivations.generalization.claim_2 import tanh_bounds
from derivations.generalization.premises import domain, objective
from symbolic import Claim, Group, calc, cases
from symbolic.catalog.generalization import printed
from symbolic.sorts.setting import Setting

_DISTANCE = Setting().extended(
    let="k: integer; eps: positive", where={"exact(j)": "j*eps*tanh(j*eps/2)"}, given="k >= 1"
)
NOTATION = {**premises.NOTATION, "exact": r"\phi(#1)"}

equation_17 = Claim(
    "(17)",
    within=_DISTANCE,
    show={"(17)": "exact(k) <= min(1/2*k^2*eps^2, k*eps)"},
    proof=tanh_bounds.at(x="k*eps/2"),
    notation=NOTATION,
)
linear_wins = Claim(
    "The linear bound is the tighter from eps = 2/k on",
    within=_DISTANCE,
    show="(eps <= 2/k or k*eps < 1/2*k^2*eps^2) and (eps != 2/k or k*eps = 1/2*k^2*eps^2)"
    " and (eps >= 2/k or k*eps > 1/2*k^2*eps^2)",
    note="At eps = 2/k the two tie.",
    notation=NOTATION,
)
accuracy = Claim(
    "The linear bound grows more accurate with k",
    within=_DISTANCE,
    show="1 - 2*exp(-k*eps) < exact(k)/(k*eps) < exact(k + 1)/((k + 1)*eps) < 1",
    notation=NOTATION,
)

remark_3 = Group("Remark 3", [equation_17, linear_wins, accuracy])

# Remark 6 compares (55) with (59), at mu = eps.

_OPTIMA = domain(printed.proposition_2_dp).extended(
    where={
        "mu": "eps",
        "linear(t)": objective(printed.proposition_2_dp),
        "quadratic(t)": objective(printed.proposition_2_gdp),
    }
)
_55, _59 = "K*log(e*eps*N)", "K*log(sqrt(e*K)*mu*N)"

at_optimum = Claim(
    "(55) and (59)",
    within=_OPTIMA,
    show={"(55)": f"linear(eps*N) = {_55}", "(59)": f"quadratic(sqrt(K)*mu*N) = {_59}"},
    note="These are the values at the real optimum. They bound the divergence as derived only where it is "
    "an integer.",
    notation=NOTATION,
)
_DIFFERENCE = calc(f"{_55} - {_59}", "= K/2*(1 - log(K))")
looser = Claim(
    "(55) is the looser for two and three letters",
    within=_OPTIMA,
    given="K + 1 <= 1 + e",
    show=f"K <= 2 and {_55} > {_59}",
    proof=[_DIFFERENCE, "e < 3", "K <= 2", cases("K = 1", "K = 2")],
    notation=NOTATION,
)
tighter = Claim(
    "(55) is the tighter for more letters",
    within=_OPTIMA,
    given="K + 1 > 1 + e",
    show=f"K >= 3 and {_55} < {_59}",
    proof=[_DIFFERENCE, "e > 2", "K >= 3", "log(K) > 1"],
    notation=NOTATION,
)

remark_6 = Group("Remark 6", [at_optimum, looser, tighter])
