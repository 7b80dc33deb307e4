"""Theorem 5.1, which Appendix B restates as Theorem B.1."""

from derivations.learn_to_distort import lemma_b4
from derivations.learn_to_distort.model import ATTACK, INVERSE, REGRET, right_side, states
from symbolic import Claim

_solved = Claim(
    "Solving for the leakage",
    given="D > 0, Delta >= 0, C >= 0, D*(1 - u) >= (Delta + C)/3",
    show="u <= 1 - (Delta + C)/(4*D)",
)

theorem_5_1 = Claim(
    "Theorem 5.1",
    **states(ATTACK, {"(5.9)": f"eps_p <= {right_side('theorem-5.1')}"}, REGRET, INVERSE, "Delta >= 2*C"),
    proof=[lemma_b4.sharper, _solved.at(u="eps_p")],
    note="The regret is the realised one, and the gradients are those of single samples. The theorem has the "
    "hypothesis that Lemma B.4 omits, so that lemma's argument is valid here.",
)
