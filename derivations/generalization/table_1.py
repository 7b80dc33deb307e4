"""Table I: Theorem 3 at the known bounds on the information of a DP algorithm."""

from derivations.generalization.cited import MAX_INFORMATION, MUTUAL_INFORMATION, THEOREM_3
from derivations.generalization.premises import NOTATION, domain, objective
from derivations.generalization.theorem_1 import from_information
from symbolic import Bound, Claim, Group, calc
from symbolic.catalog.generalization import printed
from symbolic.sorts.combining import joined
from symbolic.sorts.setting import Supplied

_MAXIMAL, _MUTUAL = "sigma*sqrt(2*eps)", "sigma*eps"


def _row(bound: Bound, information: Supplied, at_most: str, error: str) -> Claim:
    return Claim(
        bound.name,
        within=joined(domain(bound), THEOREM_3),
        given=information,
        show=f"gen <= {error}",
        proof=calc("gen", (f"<= {objective(bound)}", from_information.at(B=at_most)), f"= {error}"),
        notation=NOTATION,
    )


max_information = _row(printed.table_1_max_information, MAX_INFORMATION, "eps*N", _MAXIMAL)
mutual_information = _row(printed.table_1_mutual_information, MUTUAL_INFORMATION, "1/2*eps^2*N", _MUTUAL)

unit_loss = Claim(
    "Table I, for a loss between 0 and 1",
    let="eps: positive",
    where={"sigma": "1/2"},
    show=f"{_MAXIMAL} = sqrt(eps/2) and {_MUTUAL} = eps/2 < e^eps - 1",
    note="The row from uniform stability is never the best, so nothing here rests on it.",
    notation=NOTATION,
)
best = Claim(
    "Table I, the best row",
    let="eps, sigma: positive",
    show=f"(eps > 2 or {_MUTUAL} <= {_MAXIMAL}) and (eps <= 2 or {_MAXIMAL} < {_MUTUAL})",
    notation=NOTATION,
)

table_1 = Group(
    "Table I",
    [max_information, mutual_information, unit_loss, best, printed.table_1.obligations()["covered"]],
)
