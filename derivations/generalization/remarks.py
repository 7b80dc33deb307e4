"""Remarks 3 and 6, on the linear and the quadratic bound for DP."""

from derivations.generalization.claim_2 import tanh_bounds
from derivations.generalization.premises import Premises, domain, objective
from symbolic import Group, calc, cases
from symbolic.catalog.generalization import printed

_DISTANCE = Premises("k: integer; eps: positive", ["k >= 1"], {"exact(j)": "j*eps*tanh(j*eps/2)"})

equation_17 = _DISTANCE.claim(
    "(17)", show={"(17)": "exact(k) <= min(1/2*k^2*eps^2, k*eps)"}, proof=tanh_bounds.at(x="k*eps/2")
)
linear_wins = _DISTANCE.claim(
    "The linear bound is the tighter from eps = 2/k on",
    show="(eps <= 2/k or k*eps < 1/2*k^2*eps^2) and (eps != 2/k or k*eps = 1/2*k^2*eps^2)"
    " and (eps >= 2/k or k*eps > 1/2*k^2*eps^2)",
    note="At eps = 2/k the two tie.",
)
accuracy = _DISTANCE.claim(
    "The linear bound grows more accurate with k",
    show="1 - 2*exp(-k*eps) < exact(k)/(k*eps) < exact(k + 1)/((k + 1)*eps) < 1",
)

remark_3 = Group("Remark 3", [equation_17, linear_wins, accuracy])

# Remark 6 compares (55) with (59), at mu = eps.

_OPTIMA = domain(printed.proposition_2_dp) + Premises(
    where={
        "mu": "eps",
        "linear(t)": objective(printed.proposition_2_dp),
        "quadratic(t)": objective(printed.proposition_2_gdp),
    }
)
_55, _59 = "K*log(e*eps*N)", "K*log(sqrt(e*K)*mu*N)"

at_optimum = _OPTIMA.claim(
    "(55) and (59)",
    show={"(55)": f"linear(eps*N) = {_55}", "(59)": f"quadratic(sqrt(K)*mu*N) = {_59}"},
    note="These are the values at the real optimum. They bound the divergence as derived only where it is "
    "an integer.",
)
_DIFFERENCE = calc(f"{_55} - {_59}", "= K/2*(1 - log(K))")
looser = (_OPTIMA + Premises(given=["K + 1 <= 1 + e"])).claim(
    "(55) is the looser for two and three letters",
    show=f"K <= 2 and {_55} > {_59}",
    proof=[_DIFFERENCE, "e < 3", "K <= 2", cases("K = 1", "K = 2")],
)
tighter = (_OPTIMA + Premises(given=["K + 1 > 1 + e"])).claim(
    "(55) is the tighter for more letters",
    show=f"K >= 3 and {_55} < {_59}",
    proof=[_DIFFERENCE, "e > 2", "K >= 3", "log(K) > 1"],
)

remark_6 = Group("Remark 6", [at_optimum, looser, tighter])
