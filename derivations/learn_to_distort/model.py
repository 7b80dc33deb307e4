"""The paper's definitions, on finite sets of any size.

d is a value of the private data, w a parameter and k a client. f[w,d] is the attacker's posterior and
B its prior. Po and Pd are the laws of the parameter before and after protection, Qo and Qd those of
the aggregate, and S and A the beliefs that they lead to. Total variation is half the L1 distance.
A delta is any upper bound on the paper's maximum: every right side grows with it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from derivations.learn_to_distort.assumptions import lemma_b2, lemma_b3
from symbolic.catalog.learn_to_distort import NOTATION as _OF_BOUNDS
from symbolic.sorts.combining import needed
from symbolic.sorts.parser import parse_formulas, parse_term
from symbolic.sorts.setting import Setting, Supplied

NOTATION = {
    **_OF_BOUNDS,
    "A": r"F^{\mathcal{A}}",
    "B": r"F^{\mathcal{B}}",
    "S": r"F^{*}",
    "M": r"F^{\mathcal{M}}",
    "Po": r"P^{o}",
    "Pd": r"P^{d}",
    "Qo": r"Q^{o}",
    "Qd": r"Q^{d}",
    "U_max": r"U^{\max}",
    "size_k": r"|\mathcal{K}|",
    "size_d": r"|\mathcal{D}|",
    "size_i": r"|\mathcal{I}|",
    "size_m": r"|\mathcal{M}|",
    "x0": r"\breve{d}",
    "x": "d",
    "z": r"\hat{d}",
    "gx": "g",
    "gz": r"\hat{g}",
    "G_mean": r"G_{\mathrm{mean}}",
}


def states(
    model: Setting, show: str | Mapping[str, str], *given: str | Supplied, using: str = ""
) -> dict[str, Any]:
    """The arguments of a claim, within as much of a model as it mentions.

    `using` is a term that only its proof mentions.
    """
    shown = [show] if isinstance(show, str) else show.values()
    assumed = [source if isinstance(source, str) else source.formulas for source in given]
    nodes = [node for source in (*shown, *assumed) for node in parse_formulas(source, model.vocabulary)]
    nodes += [parse_term(using, model.vocabulary)] if using else []
    return {"within": needed(model, nodes), "given": given, "show": show, "notation": NOTATION}


SKEW = "0 <= alpha <= 1"

BELIEFS = Setting().extended(let="d: index; A[d], B[d], S[d]: distribution")
"""Any three beliefs."""


# One client
def _client(posterior: str, leakage: str, *, bayesian: bool = False) -> Setting:
    posteriors = Setting().extended(let=f"w: index; d: index; f[w,d]: {posterior}")
    laws = "Po[w], Pd[w]: distribution"
    if bayesian:
        prior = {"B[d]": "sum(nu[w]*f[w,d], w)"}
        client = posteriors.extended(let=f"{laws}; nu[w]: positive distribution", where=prior)
    else:
        client = posteriors.extended(let=f"B[d]: positive distribution; {laws}")
    return client.extended(
        where={
            "A[d]": "sum(Pd[w]*f[w,d], w)",
            "S[d]": "sum(Po[w]*f[w,d], w)",
            "t": "TV(Po, Pd)",
            "eps_p": leakage,
            "eps_TV": "TV(A, B)",
        }
    )


_LEAKAGE = "sum(B[d]*abs(A[d] - B[d]), d)"  # Definitions 4.6 and E.1
CLIENT = _client("channel", _LEAKAGE)
SKEW_CLIENT = _client("positive channel", "skewJS(alpha, A, B)^(1/e)")  # Definition 4.5
BAYESIAN = _client("channel", _LEAKAGE, bayesian=True)
"""One client, whose prior is a mixture of the posteriors, as Bayes' rule demands."""
RATIO = "for all w, d: abs(log(f[w,d]/B[d])) <= delta"
DIFFERENCE = "for all w, d: abs(f[w,d] - B[d]) <= delta"
VARIATION = "for all w: TV(f[w], B) <= delta_TV"


# Any number of clients
def _clients(posterior: str, gamma: str, leakage: str) -> Setting:
    return Setting().extended(
        let=f"k: index; w: index; d: index; f[k,w,d]: {posterior}; B[k,d]: positive channel; "
        "Po[k,w], Pd[k,w]: channel; Qo[w], Qd[w]: distribution; U[k,w], U_max[k]: real; "
        "Delta[k]: positive",  # Assumption 4.3
        where={
            "K": "size_k",
            "A[k,d]": "sum(Pd[k,w]*f[k,w,d], w)",
            "S[k,d]": "sum(Po[k,w]*f[k,w,d], w)",
            "t[k]": "TV(Po[k], Pd[k])",
            "t_bar": "sum(t[k], k)/K",
            "t_a": "TV(Qo, Qd)",
            "gamma": gamma,
            "eps_bar": f"sum({leakage}, k)/K",
            "eps_TV": "sum(TV(A[k], B[k]), k)/K",
            "eps_JS": "sum(sqrt(JS(A[k], B[k])), k)/K",
            "eps_u": "sum(sum(Qo[w]*U[k,w], w) - sum(Qd[w]*U[k,w], w), k)/K",  # Definition 4.1
            "gap[k,w]": "U_max[k] - U[k,w]",
            "near[k,w]": "floor(Delta[k]/max(Delta[k], gap[k,w]))",  # 1 if gap <= Delta, and otherwise 0
            "r": "sum(sum(Qo[w]*gap[k,w], w), k)/K",
            "Delta_bar": "sum(Delta[k], k)",
            "Delta_mean": "Delta_bar/K",
        },
    )


_LEAKAGE_OF_EACH = "sum(B[k,d]*abs(A[k,d] - B[k,d]), d)"
CLIENTS = _clients("channel", "t_bar/t_a", _LEAKAGE_OF_EACH)
POSITIVE_CLIENTS = _clients("positive channel", "t_bar/t_a", _LEAKAGE_OF_EACH)
SKEW_CLIENTS = _clients("positive channel", "sum(t[k]^(1/e), k)/K/t_a", "skewJS(alpha, A[k], B[k])^(1/e)")
RATIOS = "for all k, w, d: abs(log(f[k,w,d]/B[k,d])) <= delta"
DIFFERENCES = "for all k, w, d: abs(f[k,w,d] - B[k,d]) <= delta"
VARIATIONS = "for all k, w: TV(f[k,w], B[k]) <= delta_TV"
MAJORITY_GAP = ("for all k, w: gap[k,w] >= 0", "for all k: sum(near[k,w]*Qd[w], w) <= t_a/2")
"""Definition 4.2. Its maximum is not attained on a finite set, so Delta is any constant that meets (4.1)."""
OPTIMAL = "r = 0"
"""The unprotected parameters have the best utility. The proof of Lemma C.2 assumes it."""
NO_TRADE_OFF = (
    "Its hypotheses force t_a ≥ 2/3. If each client's own protection is as strong, it holds with the leakage "
    "left out, and so expresses no trade-off: see trade-off."
)
PROTECTED = "t_a > 0"
"""Without it gamma has no value."""
MEAN_JS_ROOT = "sum(skewJS(alpha, S[k], B[k])^(1/e), k)/K"
MEAN_JS = "sum(sqrt(JS(S[k], B[k])), k)/K"
MEAN_TV = "sum(TV(S[k], B[k]), k)/K"
EACH_CLIENT = {"f": "f[k,w,d]", "B": "B[k,d]", "Po": "Po[k,w]", "Pd": "Pd[k,w]"}
"""The values at which a result about one client speaks of client k."""

# The attack of Section 5. Sample m is x0[m] and is distorted to x[m]; z[i,m] is the guess at step i.
# gx and gz are the gradients there, so they stand for any map g. j and l are coordinates.
ATTACK = Setting().extended(
    let="i: index; m: index; j: index; l: index; x0[m,j], x[m,j], z[i,m,j], gx[m,l], gz[i,m,l]: real; "
    "D: positive; c_2, c_b: nonnegative",
    where={
        "I": "size_i",
        "n": "size_m",
        "error[i,m]": "sqrt(sum((z[i,m,j] - x0[m,j])^2, j))",
        "miss[i,m]": "sqrt(sum((z[i,m,j] - x[m,j])^2, j))",
        "shift[m]": "sqrt(sum((x[m,j] - x0[m,j])^2, j))",
        "regret[i,m]": "sqrt(sum((gz[i,m,l] - gx[m,l])^2, l))",
        "R": "sum(sum(regret[i,m], m), i)",
        "eps_p": "(D - sum(sum(error[i,m], m), i)/(I*n))/D",  # (5.1)
        "Delta": "sqrt(sum((sum(x[m,j] - x0[m,j], m)/n)^2, j))",
        "rho": "sum(shift[m], m)/n",
        "C": "c_2*c_b*I^(p - 1)",
    },
)
REGRET = lemma_b2.supplies("R/n <= c_2*I^p")
"""(B.2), for the realised regret, averaged over the samples. A bound on their sum implies it."""
INVERSE = lemma_b3.supplies("for all i, m: miss[i,m] <= c_b*regret[i,m]")
"""(B.3), between each guess and its distorted sample."""
