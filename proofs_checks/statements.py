"""A claim from what a user types: a statement, givens and integers, in text, LaTeX or SymPy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from symbolic.claims import Claim
from symbolic.syntax.errors import ReadError
from symbolic.syntax.parser import parse_formula, parse_formulas, parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.statement import arities
from symbolic.syntax.tree import Indexed, Node, Var


class PartError(ReadError):
    """A fault in the statement, a given or the integers; `part` says which."""

    part = ""


def is_latex(source: str) -> bool:
    if not any(mark in source for mark in "\\{}$"):  # plain text need not wait for the LaTeX reader to load
        return False
    from symbolic.syntax.latex import looks_like_latex

    return looks_like_latex(source)


def claim_from(name: str, statement: Any, given: Any = (), integers: Any = ()) -> Claim:
    """One string may stand wherever a list is usual."""
    part = "statement"
    try:
        (goal,) = _formulas(statement, several=False)
        part = "given"
        givens = [formula for item in _listed(given) for formula in _formulas(item, several=True)]
        part = "integers"
        names = [name for item in _listed(integers) for name in _names(item)]
    except ReadError as error:
        fault = PartError(error.cause, error.text, error.position)
        fault.part = part
        raise fault from None
    indices = dict(
        pair for formula in (*givens, goal) if isinstance(formula, Node) for pair in arities(formula)
    )
    heads = [_head(name, indices.get(name, 0)) for name in dict.fromkeys(names)]
    return Claim(name, let=f"{', '.join(heads)}: integer" if heads else "", given=givens, show=goal)


def _listed(items: Any) -> Iterable[Any]:
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _formulas(source: Any, *, several: bool) -> Sequence[Any]:
    """Text as trees. Anything else is left for `Claim` to convert."""
    if not isinstance(source, str):
        return [source]
    if not is_latex(source):
        return parse_formulas(source) if several else [parse_formula(source)]
    from symbolic.syntax.latex import parse_latex, parse_latex_formulas

    return parse_latex_formulas(source) if several else [parse_latex(source)]


def _names(source: Any) -> list[str]:
    if not isinstance(source, str):
        return [str(source)]
    names = []
    for written in source.replace(",", " ").split():
        if is_latex(written):
            from symbolic.syntax.latex import parse_latex

            node = parse_latex(written)
        else:
            node = parse_term(written)
        if not isinstance(node, Var):
            raise ReadError(f"expected the name of a variable, not {written!r}")
        names.append(node.name)
    return names


def _head(name: str, arity: int) -> str:
    return text(Indexed(name, tuple(Var(f"i_{k + 1}") for k in range(arity))) if arity else Var(name))
