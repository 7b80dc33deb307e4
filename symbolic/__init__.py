"""What can be said: terms, claims, proofs and bounds. Nothing here decides anything."""

from symbolic import facts
from symbolic.claims import Claim, Group, Paper
from symbolic.proofs import calc, cases, each, givens_at, have, induct, one_term, smaller, termwise
from symbolic.syntax.errors import ReadError
from symbolic.term import Term, read, read_latex

__all__ = [
    "Claim",
    "Group",
    "Paper",
    "ReadError",
    "Term",
    "calc",
    "cases",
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
