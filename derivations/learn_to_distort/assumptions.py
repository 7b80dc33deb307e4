"""Lemmas B.2 and B.3, which are assumptions on the attacker and the model.

Each supplies its upper bound as a given. Neither is a formula here, since neither is true of every model.
"""

from symbolic import Claim

lemma_b2 = Claim(
    "Lemma B.2",
    prose="The attacker's regret over I steps, the summed distance between the gradient at its guess and the "
    "released one, lies between c_1 I^p and c_2 I^p.",
    cited="the paper's (B.2), which restates the assumption of Theorem 5.1 on the regret",
    note="Theorem 5.1 speaks of the expected regret. (B.2) is about the realised one, and that is what we "
    "use.",
)

lemma_b3 = Claim(
    "Lemma B.3",
    prose="The distance between two samples lies between c_a and c_b times that between their gradients.",
    cited="the paper's (B.3), which it states as an assumption",
    note="It holds only where the gradient determines the sample. In linear regression with theta = y = 1, "
    "the samples 1/4 and 3/4 have the same gradient.",
)
