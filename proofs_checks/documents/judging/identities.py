"""The symbols of a step that stand for the identity matrix: I or I_d, where nothing else is said of them."""

from __future__ import annotations

from dataclasses import replace

from proofs_checks.documents.judging.sorting import Sorting
from proofs_checks.documents.steps import DocumentStep
from symbolic.sorts.roles import Role
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Symbol, Transpose, symbol_of
from symbolic.syntax.tree import Add, Binder, Indexed, Rel, Var
from symbolic.theories.linear.reading import IDENTITY, looks_like_identity


def _may_hold_a_power(step: DocumentStep, sorting: Sorting) -> bool:
    """The T of (I - A)^T may count rounds, if nothing else in the step is transposed."""
    typed = [token.text for token in (*step.source.left, *step.source.right)] if step.source else []
    raised = [part.operand for part in sorting.formulas[0].walk() if isinstance(part, Transpose)]
    is_shifted = (isinstance(base, Add) and any(map(looks_like_identity, base.terms)) for base in raised)
    return "T" in typed and bool(raised) and all(is_shifted)


def identities(step: DocumentStep, sorting: Sorting, defined: Setting) -> dict[Symbol, Role]:
    """With their roles. A family is left out if one of its members has a subscript that is no size."""
    symbols = [part for part in sorting.parts if isinstance(part, Var | Indexed)]
    found = {symbol_of(symbol) for symbol in symbols if looks_like_identity(symbol)}
    if not found or "information matrices" in step.customs or _may_hold_a_power(step, sorting):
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
        or any(other is not symbol and other.free == symbol.free for other in symbols)  # I_k and I_{k+1}
    }
    roles = {symbol: sorting.roles.get(symbol, Role()) for symbol in found}
    return {
        symbol: replace(role, kind=IDENTITY)
        for symbol, role in roles.items()
        if role.sort == "matrix" and not role.random and not role.takes
    }
