"""The chapters on the main theorems, on types and privacy, and on any algorithm."""

from derivations.generalization import (
    algorithm,
    claim_1,
    lemma_1,
    lemma_2,
    privacy,
    proposition_1,
    remarks,
    theorem_1,
    theorem_3,
)
from symbolic.papers import Hypothesis, Parts, Passage
from symbolic.sorts.setting import Setting

_THROUGHOUT = Hypothesis(
    "",
    "These conventions hold throughout, unless a statement says otherwise.",
    Setting().extended(let="K, Z, N: integer", given="K >= 1, Z >= 2, N >= 1, eps > 0, mu > 0, sigma > 0"),
)

MAIN: Parts = [
    _THROUGHOUT,
    Passage(
        "theorem-1",
        states="bound",
        proof=["By (11) and (20), and then by (8),", theorem_1.equation_23],
    ),
    Passage(
        "theorem-2",
        gist="for each fixed level gamma: of DP, and of GDP",
        states="bound",
        lead="The constant is 2, once `N >= 3` and `N >= 8/gamma^2` for DP, or `N >= 8*Z/gamma^2` for GDP.",
        proof=[
            "Put `x = gamma*sqrt(N*log(N))`. For such `N` we have `x^2 >= 8`, or `x^2 >= 8*Z`, and then "
            "(33) or (35) is at most `4*Z*log(x)`. Put that into (8). No constant serves every `gamma`, "
            "since the right side is 0 at `x = 1`."
        ],
    ),
    Passage("theorem-3", states="bound"),
    Hypothesis(
        "Samples",
        "A letter `a` has probability `p[a]`. The ordered samples are numbered, and the records of a sample "
        "`s` are the digits of `s - 1` in base `Z`. So they are independent, and `P` is their law.",
        theorem_3.SAMPLES,
    ),
    Passage(
        "theorem-3-finite",
        gist="for the error G of a channel f, on N independent records with the joint law P",
        lead="The algorithm is a channel `f`, and `G` is its expected generalization error. A sub-Gaussian "
        "loss meets the last condition at every `lam`.",
        proof=[
            "By induction on `N`, the mean of a product over the records is the product of the means. So "
            "for each output, the exponential of `lam*N` times its error has a mean of at most "
            "`exp(N*lam^2*sigma^2/2)`. The tangent to the exponential, at each sample and output, then "
            "gives the variational bound `lam*N*G <= I(P, f) + N*lam^2*sigma^2/2`. At this `lam` that is (8)."
        ],
    ),
]

PRELIMINARIES: Parts = [
    Passage("lemma-1", gist="for the density L of the output with respect to any Q"),
    Passage(
        "lemma-1-finite",
        gist="for a channel f with input law P, and any Q",
        proof=["Let `R` be the law of the output, and exchange the sums:", lemma_1.lemma_1],
    ),
    Hypothesis(
        "Types",
        "A dataset `s` is its counts of the letters, as Assumption 2 allows, and `d` is the distance of "
        "Definition 5.",
        algorithm.DATASETS,
    ),
    Hypothesis(
        "Complete",
        "No dataset is missing: changing a record of `s` from `a` to `b` gives another.",
        algorithm.COMPLETE,
    ),
    Hypothesis("Finite", "An algorithm with finitely many outputs `w` is a channel.", algorithm.ALGORITHM),
    Hypothesis("DP", "It is `eps`-DP if its ratios at neighbouring datasets are bounded.", algorithm.PRIVATE),
    Passage("type-count", gist="for size_s types of size_a letters"),
    Passage(
        "claim-1",
        gist="for M types",
        states=[claim_1.at_most],
        lead="There is equality for two letters, and none for more.",
        proof=[
            "Write the count as a product:",
            claim_1.binomial_bound,
            "From `K = 2` on, the last factor is less than `1 + N`.",
        ],
    ),
    Passage("kl-stability-dp", gist="for the likelihood ratio L at neighbouring datasets"),
    Passage(
        "kl-stability-dp-finite",
        gist="for an eps-DP channel f, at neighbouring datasets x and y",
        lead="Here `x` and `y` are two datasets.",
        proof=[
            "Write `p` and `q` for their laws, and `E = exp(eps)`. Each ratio lies between `1/E` and `E`, "
            "where `r*log(r)` is below its chord. So",
            privacy.bounded_ratio,
        ],
    ),
    Passage("kl-stability-gdp"),
    Passage("group-privacy"),
    Passage(
        "group-privacy-finite",
        gist="at datasets x and y within the distance k",
        proof=[
            "By induction on `k`. Two different datasets have one total, so `x` has more of some letter "
            "than `y`, and less of another. Change one such record. The new dataset is a neighbour of `x`, "
            "which costs a factor `exp(eps)`, and is at most `k - 1` from `y`."
        ],
    ),
    Passage(
        "claim-2",
        gist="for the divergence D between the outputs at datasets k apart",
        lead="Two datasets are `k` apart, and `level` is the privacy between them. The conditions on it are "
        "the cited ones.",
        proof=["Both (13) and (14) grow with the level, and `tanh(x) <= min(x, 1)` for `x >= 0`."],
    ),
    Passage(
        "claim-2-finite",
        proof=[
            "Apply {group-privacy-finite} both ways, and then the argument for (13) at the level `k*eps`."
        ],
    ),
    Passage(
        "remark-3",
        gist="where exact(k) is the middle of (15)",
        states=[remarks.equation_17, remarks.accuracy],
        lead="The two terms tie at `eps = 2/k`.",
    ),
]

ANY_ALGORITHM: Parts = [
    Passage(
        "lemma-2",
        gist="for the divergences D from a mixture and d[b] from its parts; here Z = Sum(w[b]*exp(-d[b]), b)",
        states=[lemma_2.lemma],
        lead="The outputs are finitely many, and `x` runs over the support of the first law.",
        proof=[
            "For any positive weights `phi[b]` that add up to 1, Jensen's inequality gives",
            lemma_2.variational,
            "The Lagrangian is stationary where `phi[b] = w[b]*exp(-d[b])/Z`, and there the right side is "
            "`-log(Z)`, which is (44). A sum is at least one of its terms, which gives (19). Weights may "
            "also be 0 in (18), and (19) needs only that its own component dominate the first law.",
        ],
    ),
    Passage("lemma-2-general", gist="for the densities R[b] of the parts"),
    Passage(
        "proposition-1",
        states="bound",
        proof=[
            "Let `Q` be the even mixture of the outputs at all types. Each dataset is one of its "
            "components, so by (19) and (98)",
            proposition_1.every_type,
            "Claim 1 bounds the count.",
        ],
    ),
    Passage(
        "proposition-1-finite",
        gist="for any channel f on size_a letters, and the even mixture Q of its rows",
        proof=["As above, with the proved Lemma 2."],
    ),
]
