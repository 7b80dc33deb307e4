"""What the derivations take on trust, and the givens that each citation supplies.

An algorithm may have any space of outputs, which the language cannot hold. So in the general propositions a
divergence or a number of cells is a variable, and what a citation says of it is a given that it supplies.
That each such given says what its source says is for the reader to check, and they all stand here.

Where a citation is about measures, its formula is about their densities, which are random numbers.
"""

from derivations.generalization.algorithm import DATASETS
from derivations.generalization.algorithm import NOTATION as _FINITE
from symbolic import Claim
from symbolic.catalog.generalization.printed import NOTATION
from symbolic.sorts.setting import Setting, Supplied

theorem_3 = Claim(
    "Theorem 3 (8)",
    cited="Theorem 1 of the paper's reference [4]",
    prose="If the loss is σ-sub-Gaussian, (8) bounds the expected generalization error by the information.",
    note="For finitely many outputs it is proved: see theorem-3-finite.",
)
THEOREM_3 = Setting().extended(let="I: nonnegative", given=theorem_3.supplies("gen <= sqrt(2*sigma^2/N*I)"))

lemma_1 = Claim(
    "Lemma 1 (11)",
    cited="Corollary 3.1 of the paper's reference [21]",
    prose="For any Q, the information is at most the mean divergence of the output from Q. Draw W from Q, "
    "and let L be the density of the output's law with respect to Q.",
    let="S, W, L: random",
    given="independent(S, W), L >= 0, E(L | S) = 1",
    show={"(11)": "E(xlogx(L)) - E(xlogx(E(L | W))) <= E(xlogx(L))"},
    note="For finitely many outputs it is proved: see lemma-1-finite.",
)


def information_at_most(mean: str) -> Supplied:
    """`mean` weights each dataset's divergence from Q by its probability."""
    return lemma_1.supplies(f"I <= {mean}")


type_count = Claim(
    "The number of types (98)",
    cited="Problem 2.1 of the paper's reference [40]",
    prose="Different types of N records are at most this many, and exactly this many if none is missing.",
    within=DATASETS,
    show={"(98)": "size_s <= binomial(N + size_a - 1, size_a - 1)"},
    notation=_FINITE,
)
TYPES = type_count.supplies("M = binomial(N + K, K)")


def cells_in_layers(low: str, high: str) -> Supplied:
    """The cells on Z axes whose indices add up to J are as many as the types of J records."""
    return type_count.supplies(f"M <= Sum(binomial(J + Z - 1, Z - 1), (J, {low}, {high}))")


kl_stability_dp = Claim(
    "KL-stability of DP (13)",
    cited="Lemma D.8 of the paper's reference [10]",
    prose="Let L be the likelihood ratio of the outputs of an ε-DP algorithm at neighbouring datasets.",
    let="L: random; eps: positive",
    given="exp(-eps) <= L <= exp(eps), E(L) = 1",
    show={"(13)": "E(L*log(L)) <= eps*tanh(eps/2)"},
    note="For finitely many outputs it is proved: see kl-stability-dp-finite.",
    notation=NOTATION,
)
kl_stability_gdp = Claim(
    "KL-stability of GDP (14)",
    cited="Theorem 2.10 of the paper's reference [10]",
    prose="Between neighbouring datasets, the outputs of a μ-GDP algorithm diverge by at most μ²/2.",
)
group_privacy = Claim(
    "Group privacy",
    cited="Theorem 2.2 of the paper's reference [9], and Theorem 2.14 of [10]",
    prose="Between datasets at distance k, an ε-DP algorithm is kε-DP, and a μ-GDP one is kμ-GDP.",
    note="For DP and finitely many outputs it is proved: see group-privacy-finite.",
)


def stable(privacy: str, d: str = "d", k: str = "k", level: str = "level") -> Setting:
    """Two datasets are k apart, their outputs diverge by d, and `level` is the privacy between them.

    `privacy` is the algorithm's own level: eps for DP, or mu for GDP.
    """
    divergence = {
        "eps": kl_stability_dp.supplies(f"{d} <= {level}*tanh({level}/2)"),
        "mu": kl_stability_gdp.supplies(f"{d} <= {level}^2/2"),
    }
    return Setting().extended(
        let=f"{d}, {level}: nonnegative; {k}: natural",
        given=[group_privacy.supplies(f"{level} <= {k}*{privacy}"), divergence[privacy]],
    )


lemma_2_general = Claim(
    "Lemma 2, for any outputs",
    cited="The paper's Appendix D",
    prose="Under P, let R be the densities of the components with respect to P. A component that does not "
    "dominate P has infinite divergence, and adds 0 on the right.",
    let="b: index; w[b]: positive distribution; R[b]: random",
    given="for all b: R[b] > 0",
    show={"(18)": "-E(log(sum(w[b]*R[b], b))) <= -log(sum(w[b]*exp(E(log(R[b]))), b))"},
    note="For finitely many outputs it is proved: see lemma-2.",
    notation={"w": r"\omega_{#1}"},
)


def from_centre(worst: str, d: str) -> Setting:
    """(19) for an even mixture of M outputs, at one from which the dataset's own diverges by d."""
    return Setting().extended(given=["M >= 1", lemma_2_general.supplies(f"{worst} <= {d} - log(1/M)")])


def from_mixture(worst: str, total: str) -> Supplied:
    """(18), where `total` weights exp(-divergence) over the components."""
    return lemma_2_general.supplies(f"{worst} <= -log({total})")


_RECURSION = (
    "for all u in 1..{0}: S[1, u] = u",
    "for all h in 2..K, u in 1..{0}: S[h, u] = Sum(S[h - 1, j], (j, 1, u))",
)
cover_recursion = Claim(
    "The recursion of the cover (92)",
    cited="The paper's Appendix I",
    prose="A cell of the grid meets the simplex if its indices v add up to less than t. Counted layer by "
    "layer, such cells number S.",
    let="b, c: index; K, t: integer; v[b,i]: integer; S[i, j]: real",
    given=[
        "K >= 1, t >= 1",
        *(formula.format("t") for formula in _RECURSION),
        "for all b, i in 1..K: v[b,i] >= 0",
        "for all b: Sum(v[b,i], (i, 1, K)) < t",
        "for all b, c: b = c or Sum(abs(v[b,i] - v[c,i]), (i, 1, K)) > 0",
    ],
    show={"(92)": "size_b <= S[K, t]"},
    notation={"size_b": r"|\mathcal{B}|", "S": "S_{#1}(#2)"},
)


def recursion(t: str) -> Setting:
    """S[i, j] cells of a grid with j parts on each of i axes meet the simplex, for j up to t."""
    given = [cover_recursion.supplies(formula.format(t)) for formula in _RECURSION]
    return Setting().extended(let="S[i, j]: real", given=given)


SIMPLEX = recursion("T").extended(given=cover_recursion.supplies("M <= S[K, T]"))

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
    prose="The frequencies of the letters in N independent records X are all near their probabilities p.",
    let="N, Z: integer; delta: positive; X[i]: random; p[a]: real",
    where={"T[a]": "Sum(indicator(X[i] = a), (i, 1, N))/N"},
    given=["N >= 1, Z >= 1, independent(X)", "for all i in 1..N, a in 1..Z: Pr(X[i] = a) = p[a]"],
    show={"(71)": "Pr(Maximum(abs(T[a] - p[a]), (a, 1, Z)) > delta) <= 2*Z*exp(-2*N*delta^2)"},
    notation={"Z": NOTATION["Z"]},
)


def atypical(probability: str) -> Supplied:
    """(71) at the radius sqrt(log(N)/N)."""
    return hoeffding.supplies(f"{probability} <= 2*Z*exp(-2*N*sqrt(log(N)/N)^2)")


equation_41 = Claim(
    "The randomized subsample bound (41)",
    cited="Theorem 3.7 of the paper's reference [34]",
    prose="For a bounded loss, (41) bounds the expected generalization error by the divergence from any Q "
    "that does not see one of the selection bits.",
)
SUBSAMPLE = equation_41.supplies("gen <= sqrt(2*(b - a)^2*D)")

information_of_dp = Claim(
    "The information of a DP algorithm",
    cited="Theorem 7 of the paper's reference [7], and Proposition 1.4 and Theorem 1.10 of [37]",
    prose="The information of an ε-DP algorithm is at most εN, through its max-information, and at most "
    "ε²N/2.",
)
MAX_INFORMATION = information_of_dp.supplies("I <= eps*N")
MUTUAL_INFORMATION = information_of_dp.supplies("I <= 1/2*eps^2*N")
