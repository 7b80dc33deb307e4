"""The chapters on the other bounds of Section VI, and on the sharper ones."""

from derivations.generalization import equation_40, table_1
from symbolic.papers import Parts, Passage

DISCUSSION: Parts = [
    Passage("equation-41"),
    Passage(
        "equation-40",
        title="The bound (40) for a bounded loss",
        states="bound",
        proof=[
            "Let `Q` be the even mixture of the outputs at the two datasets that one selection bit allows. "
            "One is the dataset itself, and by Claim 2 the other diverges by `d <= gamma^2/2`. With `D` the "
            "largest divergence from `Q`,",
            equation_40.stable,
        ],
    ),
    Passage("information-of-dp"),
    Passage(
        "table-1",
        states="bound",
        proof=[
            "Put each bound on the information into (8). The row from uniform stability is never the best: "
            "at `sigma = 1/2`,",
            table_1.unit_loss,
        ],
    ),
]


def _sharper(key: str, proof: str) -> list[Passage]:
    variants = {"dp": "k*eps*tanh(k*eps/2)", "gdp": "k^2*mu^2/2"}
    return [
        Passage(
            key, states="bound", gist="where phi(k) bounds the divergence at the distance k", proof=[proof]
        ),
        *(
            Passage(f"{key}-{kind}", states="bound", repeats=True, lead=f"The same, with `phi[k] = {phi}`.")
            for kind, phi in variants.items()
        ),
    ]


BEYOND: Parts = [
    "These bounds are ours. They follow the paper's argument with the distance and the number of cells left "
    "exact, and all use the centres of {cover-distance}.",
    *_sharper("covering-bound", "The distance is at most `K*r`, and Lemma 3 counts the cells."),
    *_sharper(
        "hybrid-bound",
        "If the indices of a cell add up to `J`, it holds a dataset only if `m*J <= N <= m*J + Z*(m - 1)`. "
        "By (98) there are `binomial(J + Z - 1, Z - 1)` cells for each `J`, and Pascal's rule adds these up.",
    ),
    *_sharper("typical-bound", "As for Proposition 4. An axis holds at most `A` typical counts."),
]
