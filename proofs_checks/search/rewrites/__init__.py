"""Rules that take one atom a step towards its simplest form.

A rule proves an equation with the atom on its left and returns it, or returns None. A local rule
looks at the atom alone, so its equation stays of use. A relative rule also sees the other atoms.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proofs_checks.search.rewrites import exponentials, piecewise, special, sums, trigonometric
from symbolic.syntax.tree import Big, Call, Node, Pow

Rule = Callable[..., Node | None]
_FAMILIES: tuple[Any, ...] = (exponentials, piecewise, special, sums, trigonometric)
LOCAL_RULES: dict[str, Rule] = {kind: rule for family in _FAMILIES for kind, rule in family.LOCAL.items()}
RELATIVE_RULES: dict[str, Rule] = {
    kind: rule for family in _FAMILIES for kind, rule in family.RELATIVE.items()
}


def kind_of(atom: Node) -> str:
    match atom:
        case Call(name):
            return name
        case Big(kind):
            return kind
    return "^" if isinstance(atom, Pow) else ""
