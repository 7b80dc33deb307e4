"""The paper's results as a reader meets them, for `lemmata verify` and `lemmata latex`."""

from derivations.learn_to_distort import (
    lemma_b4,
    lemma_c2,
    lemma_e1,
    lemma_e2,
    model,
    properties,
    theorem_4_3,
    theorem_e3,
)
from symbolic.papers import Chapter, Hypothesis, PaperOutline, Parts, Passage

_DIVERGENCES: Parts = [
    Hypothesis("Beliefs", "Any three beliefs about the data `d`.", model.BELIEFS),
    Passage("property-1"),
    Passage(
        "property-2",
        gist="for two densities a and b, and their mean m",
        states=[properties.even_mixture],
        lead="At no other skew does it hold for all densities.",
    ),
    Passage("lemma-4.1"),
    Passage(
        "lemma-4.1-repaired",
        gist="where a and b are the lesser and the greater of alpha and 1 - alpha",
        proof=[
            "At each outcome, the divergences at two skews are within a constant factor of each other, by "
            "Gibbs' inequality. So Property 1 carries over from the skew `1/2`, and the power `2/e` is "
            "subadditive."
        ],
    ),
    Passage("equation-4.4"),
]

_TRADE_OFFS: Parts = [
    Hypothesis(
        "",
        "For each client `k`, `f` is the attacker's posterior at a parameter `w`, and `U` the utility. A "
        "parameter is near the best if its gap is at most `Delta[k]`. The mean shortfall before protection "
        "is `r`. A statement may define the leakage or `gamma` otherwise.",
        model.CLIENTS,
    ),
    Passage("theorem-4.2-distance"),
    Passage(
        "theorem-4.2-distance-repaired",
        gist="the same statement, with a new proof",
        repeats=True,
        lead="The statement is that of {theorem-4.2-distance}.",
        proof=["Take the mean of {lemma-d.2-repaired} over the clients."],
    ),
    Passage("theorem-4.2-utility"),
    Passage(
        "theorem-4.2-utility-repaired",
        gist="for optimal unprotected parameters; it needs strong protection, and then shows little "
        "trade-off",
        lead="This and the other repaired bounds in `eps_u` need strong protection, where they say little: "
        "see lemma-c.2-scope, and see trade-off.",
        proof=[
            "By {lemma-c.2-repaired}, `2*eps_u/(Delta_mean*t_a) >= 1`. Multiply the last term of the first "
            "display by it."
        ],
    ),
    Passage("theorem-4.3-distance", states=[theorem_4_3.counting_measure]),
    Passage(
        "theorem-4.3-distance-repaired",
        gist="with total variations for the leakage and for delta",
        proof=["Take the mean of {lemma-e.2-repaired} over the clients."],
    ),
    Passage("theorem-4.3-utility"),
    Passage(
        "theorem-4.3-utility-repaired",
        gist="as for Theorem 4.2, with the same limits",
        proof=[
            "By (D.3) the two beliefs differ by a factor near 1, so their distance is at most "
            "`(exp(2*delta) - 1)*t/2`. Use Property 1, and then {lemma-c.2-repaired}."
        ],
    ),
]

_ATTACK: Parts = [
    Hypothesis(
        "",
        "Sample `m` is distorted, and the attacker guesses it at each step `i`. The coordinates of a sample "
        "are `j`, and those of a gradient `l`.",
        model.ATTACK,
    ),
    Passage(
        "theorem-5.1",
        gist="if Delta >= 2*C, for the gradients of single samples",
        lead="The gradients are those of single samples, and the regret is the realised one.",
        proof=["This is the last part of {lemma-b.4-repaired}, solved for the leakage."],
    ),
    Passage("theorem-5.1-dataset"),
    Passage(
        "theorem-5.1-dataset-repaired",
        gist="if (B.3) holds of the means of datasets",
        title="Theorem 5.1, for the dataset, repaired",
        lead="Ask (B.3) of the means of two datasets.",
        proof=[
            "At each step, the mean error is at least the error of the mean, which by the triangle "
            "inequality is at least `Delta - offset[i]`. So `D*(1 - eps_p) >= Delta - C >= (Delta + C)/4`."
        ],
    ),
    Passage(
        "theorem-5.2",
        gist="that the threshold eps_1 is sufficient for a leakage of eps, and that it is necessary",
    ),
    Passage(
        "theorem-5.2-repaired",
        gist="the first if rho >= D*(1 - eps) + C, and the second if eps_p <= eps",
        proof=["The first two are the ends of {lemma-b.4-repaired}, and the third is (5.9)."],
    ),
    Passage("lemma-b.2"),
    Passage("lemma-b.3"),
    Passage("lemma-b.4"),
    Passage(
        "lemma-b.4-repaired",
        gist="the second if Delta >= 2*C",
        states=[lemma_b4.interval, lemma_b4.sharper],
        proof=[
            "By the triangle inequality, the error of a guess is within its miss of the sample's shift. "
            "(B.3) and (B.2) bound the mean miss by `C`. The norm of a mean is at most the mean of the "
            "norms, so `Delta <= rho`."
        ],
    ),
]

_APPENDICES: Parts = [
    Hypothesis("", "A statement about one client leaves out its index.", model.CLIENT),
    Passage("lemma-c.1"),
    Passage("lemma-c.2"),
    Passage(
        "lemma-c.2-repaired",
        gist="where r is what the unprotected parameters lose; the second if r = 0",
        states=[lemma_c2.general, lemma_c2.optimal],
        proof=[
            "By (4.1) and Markov's inequality, each client's mean gap is at least `Delta[k]*(1 - t_a/2)`."
        ],
    ),
    Passage(
        "lemma-c.2-scope",
        proof=[
            "The parameters near the best have probability 1 before protection, and at most `t_a/2` after "
            "it. So `1 - t_a/2 <= t_a`."
        ],
    ),
    Passage(
        "lemma-d.1",
        proof=[
            "Every posterior is within a factor `exp(delta)` of the prior. So at each outcome the two "
            "beliefs differ by at most `(exp(2*delta) - 1)*t` times the smaller, which is (D.3). Lemma C.1 "
            "then bounds each logarithm."
        ],
    ),
    Passage("lemma-d.2"),
    Passage(
        "lemma-d.2-repaired",
        proof=[
            "The divergence is convex in its first argument, and Lemma C.1 bounds its slope. That gives (a)."
        ],
    ),
    Passage("theorem-d.3"),
    Passage(
        "theorem-d.3-repaired",
        gist="as for Theorem 4.2, with the same limits",
        repeats=True,
        lead="With the exponent restored it is {theorem-4.2-utility-repaired}.",
    ),
    Passage("lemma-e.1", gist="for densities with respect to the counting measure"),
    Passage(
        "lemma-e.1-repaired",
        states=[lemma_e1.by_variation, lemma_e1.by_difference],
        proof=["Subtract the prior from each posterior, and use the triangle inequality for sums."],
    ),
    Passage(
        "lemma-e.1-probability-measure",
        proof=["Integrating the condition bounds each total variation by `delta`."],
    ),
    Passage("lemma-e.2", states=[lemma_e2.counting_measure]),
    Passage(
        "lemma-e.2-repaired",
        gist="the second if the prior is at least b everywhere",
        proof=["By {lemma-e.1-repaired} and the triangle inequality."],
    ),
    Passage("theorem-e.3", states=[theorem_e3.statement]),
    Passage(
        "theorem-e.3-repaired",
        gist="as for Theorem 4.2, with the same limits",
        proof=["By {theorem-4.3-distance-repaired} and {lemma-c.2-repaired}."],
    ),
]

_BEYOND: Parts = [
    Passage(
        "trade-off",
        gist="if protection adds only parameters that lose G, and posteriors are within eta; this result is "
        "ours",
        lead="This result is ours. Protection adds probability only to parameters that lose at least `G[k]`.",
        proof=[
            "The probability that is added is `t_a`, which gives the first part. By Dobrushin's contraction, "
            "protection moves a belief by at most `eta*t[k]`."
        ],
    )
]

OUTLINE = PaperOutline(
    "An attacker's belief about a client's data is `B` at first, `S` after an unprotected release and `A` "
    "after a protected one. Protection moves the law of the client's parameter by `t` in total variation, "
    "and that of the aggregate by `t_a`. The leakage is `eps_p`, its mean over `K` clients `eps_bar`, and "
    "the utility loss `eps_u`. In Section 5, `Delta` is the shift of the mean sample, `rho` the mean shift "
    "of a sample, and `C = c_2*c_b*I^(p - 1)`. Numbers in brackets are the paper's equations.",
    [
        Chapter("Divergences", _DIVERGENCES),
        Chapter("The trade-offs of Section 4", _TRADE_OFFS),
        Chapter("The attack of Section 5 and Appendix B", _ATTACK),
        Chapter("Appendices C to E", _APPENDICES),
        Chapter("A trade-off at every strength", _BEYOND),
    ],
    introduction="This note sets out the paper's results as lemmata states them, on finite sets of any "
    "size. A statement that is refuted carries further conditions in the paper's favour, and fails even so. "
    "The command lemmata verify learn-to-distort checks the statements, but not the words between them, and "
    "the option --full of lemmata latex prints every step.",
    notation=model.NOTATION,
)
