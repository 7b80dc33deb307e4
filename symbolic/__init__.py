"""The language of terms, claims, proofs and bounds. `proofs_checks` gives the verdicts."""

from importlib import import_module
from types import ModuleType

from symbolic import catalog, facts
from symbolic.bounds import Bound, Regime
from symbolic.claims import Claim, Group
from symbolic.content.claims import smaller
from symbolic.content.proofs import calc, cases, each, givens_at, have, induct, one_term, termwise
from symbolic.papers import Paper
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
    "information",
    "library",
    "one_term",
    "read",
    "read_latex",
    "smaller",
    "termwise",
]


def __getattr__(name: str) -> ModuleType:
    # These two read all their claims on import, which most commands need not wait for.
    if name not in ("information", "library"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return __all__
