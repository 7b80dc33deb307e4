"""Give a free parameter of an earlier bound its best value, as "optimising over lambda" does.

The value is only a guess. It defines a letter of which nothing else is said, so it adds no hypothesis.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from proofs_checks.documents.judging.derivatives import may_depend
from proofs_checks.documents.judging.loose import atoms
from proofs_checks.documents.judging.standard import USUAL
from proofs_checks.documents.known import Known
from proofs_checks.documents.steps import DocumentStep
from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import coefficients, constant, of_factor
from symbolic.sorts.setting import Definition
from symbolic.syntax.substitution import fresh, replace
from symbolic.syntax.tree import Node, Rel, Var, call, lift

_LONGEST, _NEAREST = 80, 3


def _root(polynomial: Form, letter: Var) -> Node | None:
    """The greater root of a quadratic, or that of a polynomial with two terms."""
    terms = coefficients(polynomial, letter)
    if len(terms) < 2 or any(letter.name in term.node.free for term in terms.values()):
        return None
    low, high = min(terms), max(terms)
    last = terms[low] * (terms[high] * constant(-1)) ** -1
    if len(terms) == 2:
        degree = high - low
        return last.node if degree == 1 else last.node ** lift(Fraction(1, degree))
    if high - low > 2:
        return None
    middle = terms[low + 1] * (terms[high] * constant(-2)) ** -1
    return middle.node + call("sqrt", normal(middle.node**2 + last.node).node)


def _stationary_point(bound: Node, letter: Var) -> Node | None:
    others = [atom for atom in atoms(bound) if not isinstance(atom, Var)]
    if bound.size > _LONGEST or any(letter.name in atom.free for atom in others):
        return None
    names: dict[Node, Node] = {atom: Var(fresh(f"c_{k}", bound.free)) for k, atom in enumerate(others)}
    with suppress(Rejected):
        slope = normal(derivative(replace(bound, names), letter.name))
        for factor, power in slope.factors:
            if power > 0 and letter in factor.atoms and (root := _root(of_factor(factor), letter)):
                return replace(root, {name: atom for atom, name in names.items()})
    return None


def best_values(step: DocumentStep, certain: Sequence[Known]) -> Iterator[Known]:
    """For a bound on a term of the step, which holds at all values of one letter that the step lacks."""
    assert step.goal
    taken = set(step.goal.free).union(*(known.names for known in (*certain, *step.earlier)))
    for known in step.earlier[:_NEAREST] if step.tunes else ():
        free = [name for name in known.general if name not in taken]
        if not (isinstance(known.formula, Rel) and known.formula.op[0] in "<>" and len(free) == 1):
            continue
        letter = Var(free[0])
        term, bound = sorted(known.formula.children, key=lambda side: letter.name in side.free)
        is_at_hand = letter.name not in term.free and term in step.goal.children
        is_sure = not known.is_partly_read and may_depend(step).isdisjoint(bound.free)
        if is_at_hand and is_sure and (value := _stationary_point(bound, letter)):
            yield Known(Rel("=", letter, value), USUAL, definition=Definition(letter, (), value, USUAL))
            return
