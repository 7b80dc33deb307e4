"""What can be said: terms, claims, proofs and bounds. Nothing here decides anything."""

from symbolic import catalog, facts
from symbolic.bounds import Bound, Regime
from symbolic.claims import Claim, Group, Paper
from symbolic.proofs import calc, cases, each, givens_at, have, induct, one_term, smaller, termwise
from symbolic.syntax.errors import ReadError
from symbolic.term import Term, read, read_latex

__all__ = [
    "Bound",
    "Claim",
    "Group",
    "Paper",
    "ReadError",
    "Regime",
    "Term",
    "calc",
    "cases",
    "catalog",
    "each",
    "facts",
    "givens_at",
    "have",
    "induct",
    "one_term",
    "read",
    "read_latex",
    "smaller",
    "termwise",
]
