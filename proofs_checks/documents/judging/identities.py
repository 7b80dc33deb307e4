"""The symbols of a step that stand for the identity matrix: I or I_d, where nothing else is said of them."""

from __future__ import annotations

from dataclasses import replace

from proofs_checks.documents.judging.sorting import Sorting, looks_like_identity
from proofs_checks.documents.steps import DocumentStep
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Symbol, symbol_of
from symbolic.syntax.tree import Binder, Indexed, Rel, Var
from symbolic.theories.linear.reading import IDENTITY


def identities(step: DocumentStep, sorting: Sorting, defined: Setting) -> dict[Symbol, Role]:
    """With their roles. A family is none if any of its members has a subscript that is no size."""
    symbols = [part for part in sorting.parts if isinstance(part, Var | Indexed)]
    found = {symbol_of(symbol) for symbol in symbols if looks_like_identity(symbol)}
    if not found or "information matrices" in step.customs:
        return {}
    bound = {part.index for part in sorting.parts if isinstance(part, Binder)}
    said = [known.formula for known in step.givens if known.formula]
    described = {f.children[0] for f in said if len(f.children) == 1 or (isinstance(f, Rel) and f.op == "=")}
    found -= {
        symbol_of(symbol)
        for symbol in symbols
        if not looks_like_identity(symbol)
        or symbol.name in defined.defined
        or symbol in described
        or not bound.isdisjoint(symbol.free)
    }
    roles = {symbol: sorting.roles.get(symbol, Role()) for symbol in found}
    return {
        symbol: replace(role, kind=IDENTITY)
        for symbol, role in roles.items()
        if role.sort == "matrix" and not role.random and not role.takes
    }
