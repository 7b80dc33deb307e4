"""What the derivations take on trust, beyond the citations of Claims 1 and 2 and Lemma 3."""

from symbolic import Claim
from symbolic.catalog.generalization.printed import NOTATION

lemma_1 = Claim(
    "Lemma 1 (11)",
    cited="Corollary 3.1 of the paper's reference [21]",
    prose="For any Q, I(S;W) is at most the mean over datasets of the output's divergence from Q.",
)

lemma_2_general = Claim(
    "Lemma 2, for any outputs",
    cited="The paper's Appendix D",
    prose="(18) and (19) hold for measures on any space. A component with respect to which P is not "
    "absolutely continuous has infinite divergence, and adds 0 to the sum in (18).",
    note="Lemma 2 itself is proved for outputs in a finite set.",
)

theorem_3 = Claim(
    "Theorem 3 (8)",
    cited="Theorem 1 of the paper's reference [4]",
    prose="For a sigma-sub-Gaussian loss, the expected generalization error is at most "
    "sqrt(2*sigma^2/N*I(S;W)) in absolute value.",
)

stirling = Claim(
    "Stirling's formula (63)",
    cited="Stirling's formula, as the paper's (63) states it",
    let="K: integer",
    given="K >= 1",
    show={"(63)": "-log(K!) <= -1/2*log(2*pi*K) - K*log(K) + K"},
    notation=NOTATION,
)

hoeffding = Claim(
    "Hoeffding's inequality (71)",
    cited="Hoeffding's inequality and the union bound, as the paper's (71) states them",
    prose="With probability at least 1 - 2*Z*exp(-2*N*delta^2), each of the Z counts of N independent "
    "samples is within N*delta of its mean.",
)

cover_distance = Claim(
    "The centres of a cover",
    cited="The paper's (50), (51) and (75), with centres that are datasets",
    prose="Cut each axis of the counts into runs of m. Each cell that holds a dataset has one within "
    "K*floor(m/2) of all its others if K = Z - 1 axes are cut, and within floor(Z*m/4) if all Z are, or 0 "
    "if m = 1. No two datasets are more than N apart.",
    note="The paper takes a cell's geometric centre, whose counts need not sum to N. The tests enumerate "
    "small cases with centres that do.",
)

equation_41 = Claim(
    "The randomized subsample bound (41)",
    cited="Theorem 3.7 of the paper's reference [34]",
    prose="For a loss between a and b, the expected generalization error is at most the mean of "
    "sqrt(2*(b - a)^2*D), where D is the divergence from any Q that does not see one of the selection bits.",
)

information_of_dp = Claim(
    "The information of a DP algorithm",
    cited="Theorem 7 of the paper's reference [7], and Proposition 1.4 and Theorem 1.10 of [37]",
    prose="An eps-DP algorithm has I(S;W) <= eps*N, through its max-information, and I(S;W) <= eps^2*N/2.",
)
