"""Theorem 5.2: a leakage target as a least distortion. Its proof calls the two constraints equivalent."""

from derivations.learn_to_distort import lemma_b4
from derivations.learn_to_distort.examples import TIGHT_ATTACK, one_lucky_guess
from derivations.learn_to_distort.model import ATTACK, INVERSE, REGRET, states
from derivations.learn_to_distort.theorem_5_1 import theorem_5_1
from symbolic import Claim, Group

_THRESHOLD = ATTACK.extended(where={"eps_1": "4*D*(1 - c_2*c_b*I^(p - 1)/(4*D) - eps)"})
_TARGET = "0 < eps < 1"

not_necessary = Claim(
    "Theorem 5.2: the threshold is necessary",
    **states(_THRESHOLD, "rho >= eps_1", *TIGHT_ATTACK, _TARGET, "Delta >= 2*C", "eps_p <= eps"),
    counterexample=one_lucky_guess(10),
    expect="refuted",
    note="The norm of the distortion is read as its mean over the samples; the example has one sample. It "
    "fails even under the hypothesis of Theorem 5.1.",
)

not_sufficient = Claim(
    "Theorem 5.2: the threshold is sufficient",
    **states(_THRESHOLD, "eps_p <= eps", *TIGHT_ATTACK, _TARGET, "Delta >= eps_1"),
    counterexample=one_lucky_guess(1),
    expect="refuted",
    note="The proof uses Theorem 5.1 without its hypothesis on Delta. With that hypothesis this direction "
    "holds.",
)

printed = Group(
    "Theorem 5.2",
    [not_sufficient, not_necessary],
    expect="refuted",
    grade="missing hypothesis",
    note="The threshold is sufficient under the hypothesis Δ ≥ 2C of Theorem 5.1, on which the theorem "
    "builds. Its proof also calls the two constraints equivalent, and the threshold is not necessary.",
)

_WITHIN = "D > 0, abs(D*(1 - u) - rho) <= C"
_enough = Claim("The upper end", given=[_WITHIN, "rho >= D*(1 - eps) + C"], show="u <= eps")
_needed = Claim("The lower end", given=[_WITHIN, "u <= eps"], show="rho >= D*(1 - eps) - C")

sufficient = Claim(
    "A sufficient distortion",
    **states(ATTACK, "eps_p <= eps", REGRET, INVERSE, "rho >= D*(1 - eps) + c_2*c_b*I^(p - 1)"),
    proof=[lemma_b4.interval, _enough.at(u="eps_p", C="c_2*c_b*I^(p - 1)")],
)

necessary = Claim(
    "A necessary distortion",
    **states(ATTACK, "rho >= D*(1 - eps) - c_2*c_b*I^(p - 1)", REGRET, INVERSE, "eps_p <= eps"),
    proof=[lemma_b4.interval, _needed.at(u="eps_p", C="c_2*c_b*I^(p - 1)")],
)

_solved = Claim(
    "Solving for the target",
    given="D > 0, u <= 1 - (Delta + C)/(4*D), Delta >= 4*D*(1 - C/(4*D) - eps)",
    show="u <= eps",
)

with_hypothesis = Claim(
    "The printed threshold, under the hypothesis of Theorem 5.1",
    **states(_THRESHOLD, "eps_p <= eps", REGRET, INVERSE, "Delta >= 2*C", "Delta >= eps_1"),
    proof=[theorem_5_1, _solved.at(u="eps_p")],
)

repaired = Group("Theorem 5.2, repaired", [sufficient, necessary, with_hypothesis])
