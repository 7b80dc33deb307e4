"""Table I: Theorem 3 at the known bounds on the information of a DP algorithm."""

from derivations.generalization.cited import information_of_dp
from derivations.generalization.premises import NOTATION, domain, formula, objective
from derivations.generalization.theorem_1 import THEOREM_3, from_information
from symbolic import Bound, Claim, Group, calc
from symbolic.catalog.generalization import printed
from symbolic.sorts.combining import joined


def _row(bound: Bound, information: str) -> Claim:
    return Claim(
        bound.name,
        within=joined(domain(bound), THEOREM_3),
        given=f"I <= {information}",
        show=f"gen <= {formula(bound)}",
        proof=calc(
            "gen",
            (f"<= {objective(bound)}", information_of_dp, from_information.at(B=information)),
            f"= {formula(bound)}",
        ),
        notation=NOTATION,
    )


max_information = _row(printed.table_1_max_information, "eps*N")
mutual_information = _row(printed.table_1_mutual_information, "1/2*eps^2*N")

_MAXIMAL, _MUTUAL = formula(printed.table_1_max_information), formula(printed.table_1_mutual_information)

unit_loss = Claim(
    "Table I, for a loss between 0 and 1",
    let="eps: positive",
    where={"sigma": "1/2"},
    show=f"{_MAXIMAL} = sqrt(eps/2) and {_MUTUAL} = eps/2 < {formula(printed.table_1_stability)}",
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
