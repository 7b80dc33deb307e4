"""What a derivative is taken of, and the letters that it holds fixed, which its variable must not move."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofs_checks.documents.judging.standard import USUAL
from proofs_checks.documents.known import Known, special_names
from proofs_checks.documents.steps import DocumentStep
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Derivative, Integral, Notation, Sealed, unapplied
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Indexed, Node, Pow, Rel, Var, literal

_PARTIAL = re.compile(
    r"\\frac\{\\partial (?:\^ (?P<order>2))?#1 \}\{\\partial #2 \}"
    r"|\\frac\{\\partial \}\{\\partial #2 \} \(#1\)"
)


def _meant(symbol: Var, variable: str, defined: Setting) -> Node | None:
    """What a bare symbol stands for, if the variable is in that plainly or else only through definitions."""
    made = next((each for each in defined.definitions if each.name == symbol.name), None)
    if made is None or variable in defined.defined or made.head.children[:1] not in ((), (symbol,)):
        return None
    others = made.body.free - {variable}
    is_mixed = variable in made.body.free and variable in defined.reach(others)
    body = defined.unfold(made.body)
    has_members = any(isinstance(part, Indexed) and part.name == variable for part in body.walk())
    return body if variable in body.free and body.is_scalar and not (is_mixed or has_members) else None


def may_depend(step: DocumentStep) -> set[str]:
    """The symbols that are random, or that words may make depend on others."""
    return special_names(step.givens) | {name for (name, _), habit in step.habits.items() if habit.is_random}


def of_defined_symbols(step: DocumentStep, defined: Setting) -> Iterator[Known]:
    """After L = (y - w x)^2, the partial derivative of L by w is that of this term. Trusted."""
    assert step.goal
    arrays = {name for (name, _), habit in step.habits.items() if habit.sort not in (None, "number")}
    unsure = arrays | may_depend(step)
    for part in step.goal.walk():
        notation = part.notation if isinstance(part, Sealed) else None
        if not (isinstance(notation, Notation) and (found := _PARTIAL.fullmatch(notation.template))):
            continue
        (symbol, below), order = notation.args, int(found["order"] or 1)
        variable = below.base if isinstance(below, Pow) and literal(below.exponent) == order else below
        if isinstance(symbol, Var) and isinstance(variable, Var) and (order == 1 or variable is not below):
            body = _meant(symbol, variable.name, defined)
            if body and unsure.isdisjoint(body.free):
                for _ in range(order):
                    body = Derivative(body, variable.name, variable)
                yield Known(Rel("=", part, body), USUAL)


def held_fixed(goal: Node) -> Iterator[tuple[str, list[str]]]:
    """For each derivative that is taken in place, its variable and the other letters under it."""
    for part in goal.walk():
        if isinstance(part, Derivative) and part.at is Var(part.index):
            yield part.index, sorted(unapplied(part.body) - {part.index})


def require_no_tie(goal: Node, givens: Sequence[Known]) -> None:
    """With p + q = 1, the derivative of pq by p is not q."""
    for variable, held in held_fixed(goal):
        for known in givens:
            if isinstance(known.formula, Rel) and known.formula.op == "=" and variable in known.names:
                for name in known.names.intersection(held):
                    raise ReadError(f"line {known.place.line} may make {name} depend on {variable}")


def require_differentials_in_order(goal: Node) -> None:
    """In `\\int x \\int g dx dy`, the author means the outer integral to be the one over x."""
    for outer in (part for part in goal.walk() if isinstance(part, Integral)):
        for inner in (part for part in outer.body.walk() if isinstance(part, Integral)):
            limits = {name for limit in inner.children[1:] for name in limit.free}
            if inner.index != outer.index and inner.index in outer.body.free - limits:
                raise ReadError(
                    f"{inner.index} also stands outside its integral: the differentials may be out of order"
                )
