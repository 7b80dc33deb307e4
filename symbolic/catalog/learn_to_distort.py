"""The bounds of "A Unified Learn-to-Distort-Data Framework for Privacy-Utility Trade-off in Trustworthy
Federated Learning", as printed and repaired.

Each is a formula in the paper's summary quantities. `derivations.learn_to_distort` defines those on a
finite model, and checks these very formulas there. t is the total variation between a client's laws
before and after protection, t_bar its mean, and t_a that of the aggregate. eps_TV and eps_JS are the
(mean) total variation and Jensen-Shannon distance between the protected belief and the prior, and
delta_TV bounds the total variation between any posterior and the prior.
"""

from __future__ import annotations

from typing import Any

from symbolic.bounds import Bound

__all__ = ["BOUNDS", "NOTATION"]

NOTATION = {
    "eps": r"\epsilon",
    "eps_p": r"\epsilon_p",
    "eps_u": r"\epsilon_u",
    "eps_bar": r"\overline{\epsilon}_p",
    "eps_TV": r"\epsilon_{\mathrm{TV}}",
    "eps_JS": r"\epsilon_{\mathrm{JS}}",
    "Delta_bar": r"\overline{\Delta}",
    "Delta_mean": r"\Delta_{\mathrm{mean}}",
    "delta_TV": r"\delta_{\mathrm{TV}}",
    "t_bar": r"\overline{t}",
}

_SKEW = "0 <= alpha <= 1, delta >= 0"
_DISTANCE = "0 <= t <= 1"
_ATTACK = "D > 0, c_2 >= 0, c_b >= 0, I >= 1"
_SLACK = "c_2*c_b*I^(p - 1)"
GROWTH = "2*alpha*(1 - alpha)*(exp(2*delta) - 1)"
_CLIENTS = f"{_SKEW}, K >= 1, for all k in 1..K: 0 <= t[k] <= 1"
_MEANS = "gamma >= 0, delta >= 0"
_ASSUMED = "The majority gaps are positive, and the unprotected parameters are optimal."

# What is bounded.
_JS_ROOT = r"\mathrm{JS}_{\alpha}(F^{*} \,\|\, F^{\mathcal{B}})^{1/e}"
_TV = r"\mathrm{TV}(F^{*}, F^{\mathcal{B}})"
_TV_SEEN = r"\mathrm{TV}(F^{\mathcal{A}}, F^{*})"
_MEAN_JS_ROOT = r"\frac{1}{K} \sum_{k} \mathrm{JS}_{\alpha}(F^{*}_{k} \,\|\, F^{\mathcal{B}}_{k})^{1/e}"
_MEAN_JS = r"\frac{1}{K} \sum_{k} \sqrt{\mathrm{JS}(F^{*}_{k} \,\|\, F^{\mathcal{B}}_{k})}"
_MEAN_TV = r"\frac{1}{K} \sum_{k} \mathrm{TV}(F^{*}_{k}, F^{\mathcal{B}}_{k})"


def _bound(key: str, name: str, on: str, gives: str, given: str, **more: Any) -> Bound:
    notation = {**NOTATION, "bounded": on}
    id = f"learn-to-distort/{key}"
    return Bound(name, id=id, on="bounded", gives=gives, given=given, notation=notation, **more)


def _refuted(key: str, name: str, on: str, gives: str, given: str, **more: Any) -> Bound:
    note = f"As printed, this can fail. Use learn-to-distort/{key}-repaired."
    return _bound(key, name, on, gives, given, note=note, **more)


def _repaired(key: str, name: str, on: str, gives: str, given: str, **more: Any) -> Bound:
    return _bound(f"{key}-repaired", f"{name}, repaired", on, gives, given, **more)


def _skew_trade_off(key: str, name: str) -> Bound:
    gives = f"eps_bar + 2*gamma*({GROWTH})^(1/e)*eps_u/Delta_mean"
    return _repaired(key, name, _MEAN_JS_ROOT, gives, f"{_SKEW}, gamma >= 0, Delta_mean > 0", note=_ASSUMED)


BOUNDS = (
    _bound(
        "theorem-4.2-distance",
        "Theorem 4.2, first display",
        _MEAN_JS_ROOT,
        f"eps_bar + Sum(({GROWTH}*t[k])^(1/e), (k, 1, K))/K",
        _CLIENTS,
        let="K: integer; t[k]: real",
    ),
    _refuted(
        "theorem-4.2-utility",
        "Theorem 4.2, second display",
        _MEAN_JS_ROOT,
        f"eps_bar + 2*gamma*({GROWTH})^(1/e)*eps_u/Delta_bar",
        f"{_SKEW}, gamma >= 0, Delta_bar > 0",
    ),
    _skew_trade_off("theorem-4.2-utility", "Theorem 4.2, second display"),
    _refuted(
        "theorem-4.3-distance",
        "Theorem 4.3, first display",
        _MEAN_TV,
        "eps_bar + 2*delta*t_bar",
        "delta >= 0, 0 <= t_bar <= 1",
    ),
    _repaired(
        "theorem-4.3-distance",
        "Theorem 4.3, first display",
        _MEAN_TV,
        "eps_TV + 2*delta_TV*t_bar",
        "delta_TV >= 0, 0 <= t_bar <= 1",
    ),
    _refuted(
        "theorem-4.3-utility",
        "Theorem 4.3, second display",
        _MEAN_JS,
        "eps_bar + gamma/(4*Delta_bar)*(exp(2*delta) - 1)*eps_u",
        f"{_MEANS}, Delta_bar > 0",
    ),
    _repaired(
        "theorem-4.3-utility",
        "Theorem 4.3, second display",
        _MEAN_JS,
        "eps_JS + gamma/Delta_mean*(exp(2*delta) - 1)*eps_u",
        f"{_MEANS}, Delta_mean > 0",
        note=_ASSUMED,
    ),
    _bound(
        "theorem-5.1",
        "Theorem 5.1",
        NOTATION["eps_p"],
        f"1 - (Delta + {_SLACK})/(4*D)",
        f"{_ATTACK}, Delta >= 2*{_SLACK}",
        let="I: integer",
        label="(5.9)",
    ),
    _bound(
        "theorem-5.2",
        "Theorem 5.2",
        r"\sup\{\|\delta\| : \epsilon_p > \epsilon\}",
        f"4*D*(1 - {_SLACK}/(4*D) - eps)",
        _ATTACK,
        let="I: integer",
        note="The printed threshold for a leakage target. It is neither necessary nor, alone, sufficient.",
    ),
    _repaired(
        "theorem-5.2",
        "Theorem 5.2",
        r"\sup\{\rho : \epsilon_p > \epsilon\}",
        f"D*(1 - eps) + {_SLACK}",
        _ATTACK,
        let="I: integer",
        note="A mean distortion of at least this is sufficient for the leakage target.",
    ),
    _bound(
        "theorem-5.2-necessary",
        "Theorem 5.2, the necessary distortion",
        r"\inf\{\rho : \epsilon_p \le \epsilon\}",
        f"D*(1 - eps) - {_SLACK}",
        _ATTACK,
        let="I: integer",
        relation=">=",
        note="Whatever meets the leakage target has this much mean distortion.",
    ),
    _refuted(
        "lemma-b.4",
        "Lemma B.4",
        r"D (1 - \epsilon_p)",
        f"(Delta + {_SLACK})/4",
        _ATTACK,
        let="I: integer",
        relation=">=",
    ),
    _repaired(
        "lemma-b.4", "Lemma B.4", r"\left|D (1 - \epsilon_p) - \rho\right|", _SLACK, _ATTACK, let="I: integer"
    ),
    _refuted("lemma-c.2", "Lemma C.2", NOTATION["eps_u"], "Delta_mean*t_a/2", "0 <= t_a <= 1", relation=">="),
    _repaired(
        "lemma-c.2",
        "Lemma C.2",
        NOTATION["eps_u"],
        "Delta_mean*(1 - t_a/2) - r",
        "0 <= t_a <= 1, r >= 0",
        relation=">=",
        note="r is the mean shortfall of the unprotected parameters from the best utility.",
    ),
    _bound(
        "lemma-d.1",
        "Lemma D.1",
        r"\mathrm{JS}_{\alpha}(F^{\mathcal{A}} \,\|\, F^{*})",
        f"{GROWTH}*t",
        f"{_SKEW}, {_DISTANCE}",
    ),
    _bound("lemma-d.2", "Lemma D.2", _JS_ROOT, f"eps_p + ({GROWTH}*t)^(1/e)", f"{_SKEW}, {_DISTANCE}"),
    _refuted(
        "theorem-d.3",
        "Theorem D.3",
        _MEAN_JS_ROOT,
        "eps_bar + 2*gamma*alpha*(1 - alpha)*(exp(2*delta) - 1)*eps_u/Delta_mean",
        f"{_SKEW}, gamma >= 0, Delta_mean > 0",
        label="(D.4)",
    ),
    _skew_trade_off("theorem-d.3", "Theorem D.3"),
    _refuted("lemma-e.1", "Lemma E.1", _TV_SEEN, "2*delta*t", f"delta >= 0, {_DISTANCE}"),
    _repaired("lemma-e.1", "Lemma E.1", _TV_SEEN, "2*delta_TV*t", f"delta_TV >= 0, {_DISTANCE}"),
    _refuted("lemma-e.2", "Lemma E.2", _TV, "eps_p + 2*delta*t", f"delta >= 0, {_DISTANCE}", label="(E.6)"),
    _repaired("lemma-e.2", "Lemma E.2", _TV, "eps_TV + 2*delta_TV*t", f"delta_TV >= 0, {_DISTANCE}"),
    _refuted(
        "theorem-e.3",
        "Theorem E.3",
        _MEAN_TV,
        "eps_bar + delta/Delta_mean*(exp(2*delta) - 1)*eps_u",
        "delta >= 0, Delta_mean > 0",
    ),
    _repaired(
        "theorem-e.3",
        "Theorem E.3",
        _MEAN_TV,
        "eps_TV + 4*gamma*delta_TV*eps_u/Delta_mean",
        "gamma >= 0, delta_TV >= 0, Delta_mean > 0",
        note=_ASSUMED,
    ),
)
