"""The paper's definitions, for an algorithm with finitely many outputs.

s and r are datasets, a and b letters, and w an output. A dataset is its counts n[s,a] (Assumption 2), and
the algorithm is the channel f[s,w], which may have zeros.
"""

from __future__ import annotations

from typing import Any

from derivations.generalization.counting import SAME
from symbolic.catalog.generalization import printed
from symbolic.sorts.setting import Setting

NOTATION = {
    **{name: printed.NOTATION[name] for name in ("eps", "gen")},
    "size_a": r"|\mathcal{Z}|",
    "size_s": r"|\mathcal{S}|",
    "size_g": "M",
    "same": r"\delta_{#1,#2}",
    "change": r"\tau_{#2 \to #3}(#1)",
    "digit": "z_{#2}(#1)",
}

DATASETS = Setting().extended(
    let="s, r: index; a, b, c: index; N: natural; n[s,a]: natural",
    where={"d[s,r]": "sum(abs(n[s,c] - n[r,c]), c)/2"},  # Definition 5
    given=["for all s: sum(n[s,a], a) = N", "for all s, r: s = r or d[s,r] > 0"],
)
"""Different datasets have different counts."""

ALGORITHM = DATASETS.extended(let="w: index; f[s,w]: channel")

PRIVATE = ALGORITHM.extended(
    let="eps: positive", given="for all s, r, w: d[s,r] > 1 or f[s,w] <= exp(eps)*f[r,w]"
)
"""eps-DP: the probability of an output changes by at most exp(eps) between neighbours."""

COMPLETE = DATASETS.extended(
    let="change[s,a,b]: integer",
    where=SAME,
    given=[
        "for all s, a, b: 1 <= change[s,a,b] <= size_s",
        "for all s, a, b, c: n[s,a] = 0 or n[change[s,a,b], c] = n[s,c] - same(c, a) + same(c, b)",
    ],
)
"""No dataset is missing: changing a record gives another."""
CHANGE = "change[s,a,b] is the dataset s with one record changed from a to b, if it has such a record."


def tally(records: int) -> dict[str, Any]:
    """A 1-DP algorithm on two letters, whose output is 1 with odds 2^(the number of second letters)."""
    rows = range(records + 1)
    return {
        "N": records,
        "eps": 1,
        "n": [[records - ones, ones] for ones in rows],
        "f": [[f"1/{1 + 2**ones}", f"{2**ones}/{1 + 2**ones}"] for ones in rows],
        "change": [
            [[1 + min(max(ones + b - a, 0), records) for b in (0, 1)] for a in (0, 1)] for ones in rows
        ],
    }
