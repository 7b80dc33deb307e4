"""A claim from what a user types: a statement, givens and integers, in text, LaTeX or SymPy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from symbolic.claims import Claim
from symbolic.sorts.parser import Vocabulary, parse_formula, parse_formulas, parse_term
from symbolic.sorts.setting import Premise, Setting
from symbolic.syntax.errors import ReadError
from symbolic.syntax.parser import shared_bounds
from symbolic.syntax.printer import text
from symbolic.syntax.statement import arities
from symbolic.syntax.tree import Indexed, Node, Var


class PartError(ReadError):
    """A fault in the statement, a given or the integers; `part` says which."""

    part = ""


def is_latex(source: str) -> bool:
    if not any(mark in source for mark in "\\{}$"):  # plain text need not wait for the LaTeX reader to load
        return False
    from symbolic.latex import looks_like_latex

    return looks_like_latex(source)


def claim_from(
    name: str,
    statement: Any,
    given: Any = (),
    integers: Any = (),
    let: str = "",
    where: Mapping[str, str] | None = None,
) -> Claim:
    """One string may stand wherever a list is usual."""
    part = "let"
    try:
        declared = Setting().extended(let=let)
        part = "where"
        vocabulary = declared.extended(where=where).vocabulary
        part = "statement"
        (goal,) = _formulas(statement, vocabulary, several=False)
        part = "given"
        givens = [formula for item in _listed(given) for formula in _formulas(item, vocabulary, several=True)]
        part = "integers"
        names = [name for item in _listed(integers) for name in _names(item)]
    except ReadError as error:
        fault = PartError(error.cause, error.text, error.position)
        fault.part = part
        raise fault from None
    indices = dict(
        pair for formula in (*givens, goal) if isinstance(formula, Node) for pair in arities(formula)
    )
    heads = [
        _head(name, indices.get(name, 0)) for name in dict.fromkeys(names) if name not in declared.integers
    ]
    let = "; ".join(filter(None, [let, f"{', '.join(heads)}: integer" * bool(heads)]))
    return Claim(name, let=let, where=where or {}, given=givens, show=goal)


def _listed(items: Any) -> Iterable[Any]:
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def _formulas(source: Any, vocabulary: Vocabulary, *, several: bool) -> Sequence[Any]:
    """Text as trees. Anything else is left for `Claim` to convert."""
    if not isinstance(source, str):
        return [source]
    if not is_latex(source):
        found = parse_formulas(source, vocabulary) if several else [parse_formula(source, vocabulary)]
        return [*found, *(Premise(formula, certain=False) for formula in shared_bounds(found))]
    from symbolic.latex import parse_latex, parse_latex_formulas

    return parse_latex_formulas(source) if several else [parse_latex(source)]


def _names(source: Any) -> list[str]:
    if not isinstance(source, str):
        return [str(source)]
    names = []
    for written in source.replace(",", " ").split():
        if is_latex(written):
            from symbolic.latex import parse_latex

            node = parse_latex(written)
        else:
            node = parse_term(written)
        if not isinstance(node, Var):
            raise ReadError(f"expected the name of a variable, not {written!r}")
        names.append(node.name)
    return names


def _head(name: str, arity: int) -> str:
    return text(Indexed(name, tuple(Var(f"i_{k + 1}") for k in range(arity))) if arity else Var(name))
