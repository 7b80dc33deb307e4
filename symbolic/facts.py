"""The kernel's facts as claims that a proof can name, as in `facts.log_tangent.at(u="v/u")`."""

from __future__ import annotations

from typing import Any

from symbolic.claims import Claim
from symbolic.syntax.axioms import AXIOMS, axiom

NAMES = tuple(AXIOMS)
_READ: dict[str, Claim] = {}


def get(name: str) -> Claim:
    """The fact of that name, read on first use. Raises KeyError if there is none."""
    if name not in _READ:
        integers, given, show = AXIOMS[name]
        families = [f"{v.name}[{', '.join(v.indices)}]: real" for v in axiom(name).variables if v.indices]
        let = "; ".join([integers and f"{integers}: integer", *families])
        _READ[name] = Claim(name, let=let, given=given, show=show)
        _READ[name].is_axiom = True
    return _READ[name]


def is_fact(claim: Claim) -> bool:
    return _READ.get(claim.name) is claim


def __getattr__(name: str) -> Any:
    if name not in AXIOMS:
        raise AttributeError(f"there is no fact named {name!r}")
    return get(name)
