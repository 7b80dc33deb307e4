"""The reductions that need no context: common terms and factors cancel, and so does a monotone function.

These are trusted as those of `reductions.py` are.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from proofs_checks.documents.judging.operators import kind_of, runs_upwards, with_body
from symbolic.sorts.instantiation import difference
from symbolic.sorts.matching import head_of
from symbolic.sorts.terms import INFINITY, Apply, Gradient, Integral, Measure, Nodes, Norm, Restricted
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import (
    MIRRORED,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    E,
    Indexed,
    Mul,
    Neg,
    Node,
    Pow,
    Rel,
    Var,
    call,
    literal,
    product_of,
    rel,
    sum_of,
)

_STRICTLY_INCREASING, _INCREASING = ("exp", "log", "sqrt"), ("floor", "ceiling", "max", "min")


@dataclass(frozen=True)
class Reduction:
    goal: Rel
    hypotheses: Nodes = ()
    conditions: Nodes = ()
    letters: tuple[tuple[str, str], ...] = ()
    """Each letter that stands for any value, with the bound one whose role it takes, if any."""
    is_opaque: bool = False
    """Whether it went inside a term that the theories take as a whole."""
    is_guess: bool = False
    """Whether it took a turn that suits only some steps, such as the triangle inequality."""


def lesser_first(goal: Rel) -> Nodes:
    return goal.children[:: -1 if goal.op[0] == ">" else 1]


def signed_terms(node: Node) -> list[Node]:
    if isinstance(node, Neg) and isinstance(node.operand, Add):
        return [t.operand if isinstance(t, Neg) else Neg(t) for t in signed_terms(node.operand)]
    return [t for term in node.terms for t in signed_terms(term)] if isinstance(node, Add) else [node]


def without_common_terms(goal: Rel) -> Reduction | None:
    left, right = list[Node](), signed_terms(goal.right)
    for term in signed_terms(goal.left):
        if term in right:
            right.remove(term)
        else:
            left.append(term)
    if len(left) == len(signed_terms(goal.left)):
        return None
    return Reduction(Rel(goal.op, sum_of(left), sum_of(right)))


def _signs(goal: Rel, factors: Sequence[Node]) -> Nodes:
    """What lets both sides be multiplied by some factors."""
    product = product_of(factors)
    return () if goal.op == "=" else (rel(product, ">=" if "=" in goal.op else ">", 0),)


def without_common_factors(goal: Rel) -> Reduction | None:
    """Only those at the two ends, since the factors need not commute."""
    left, right = (list(side.factors) if isinstance(side, Mul) else [side] for side in goal.children)
    common = []
    for end in (0, -1):
        while left and right and left[end] is right[end]:
            common.append(left.pop(end))
            right.pop(end)
    smaller = Rel(goal.op, product_of(left), product_of(right))
    return Reduction(smaller, conditions=_signs(goal, common)) if common else None


def at_the_difference(goal: Rel) -> Reduction | None:
    """Where the sides differ in one operand."""
    op, left, right = goal.op, goal.left, goal.right
    if head_of(left) != head_of(right):
        return None
    places = [k for k, (a, b) in enumerate(zip(left.children, right.children, strict=True)) if a is not b]
    if len(places) != 1 or (isinstance(left, Measure) and left.name == "h"):  # h marks an entropy's kind
        return None
    place = places[0]
    inner = Rel(op, left.children[place], right.children[place])
    turned, (lesser, greater) = Rel(MIRRORED[op], *inner.children), lesser_first(inner)
    if op == "=":
        is_opaque = isinstance(left, Indexed | Measure) or (isinstance(left, Apply | Gradient) and place > 0)
        is_plain = isinstance(left, Neg | Div | Pow | Call) or (isinstance(left, Norm) and not place)
        return Reduction(inner, is_opaque=is_opaque) if is_opaque or is_plain else None
    match left:
        case Neg():
            return Reduction(turned)
        case Div(_, bottom) if not place:
            return Reduction(inner, conditions=_signs(goal, [bottom]))
        case Div(top):
            return Reduction(turned, conditions=(*_signs(goal, [top]), rel(greater, ">", 0)))
        case Pow(base) if base is E:
            return Reduction(inner)
        case Pow(_, exponent) if not place:
            return Reduction(inner, conditions=(*_signs(goal, [exponent]), rel(lesser, ">=", 0)))
        case Pow(base):
            return Reduction(inner, conditions=(rel(base, ">=" if "=" in op else ">", 1),))
        case Call(name) if name in _STRICTLY_INCREASING or (name in _INCREASING and "=" in op):
            return Reduction(inner)
    return None


def _reaches(near: Node, far: Node) -> bool:
    """Whether `far` is plainly at least `near`."""
    if far is INFINITY or near is -INFINITY:
        return True
    gap = None if INFINITY in (*near.walk(), *far.walk()) else literal(difference(far, near))
    return gap is not None and gap >= 0


def over_the_wider_range(goal: Rel) -> Reduction | None:
    """A sum or an integral grows with its range, where its terms are not negative."""
    lesser, greater = lesser_first(goal)
    if not (isinstance(lesser, Big | Integral) and isinstance(greater, Big | Integral)):
        return None
    kind = kind_of(lesser)
    if goal.op not in ("<=", ">=") or kind == "Product" or kind != kind_of(greater):
        return None
    if lesser.children[1:] == greater.children[1:]:
        return None
    is_upward = not isinstance(lesser, Integral) or runs_upwards(lesser)
    if not (is_upward and _reaches(greater.low, lesser.low) and _reaches(lesser.high, greater.high)):
        return None
    if greater.index in lesser.free or Restricted in (type(lesser.body), type(greater.body)):
        return None
    ends = (*lesser.children[1:], *greater.children[1:])
    if kind == "Sum" and any((literal(end) or 0) % 1 for end in ends):
        return None
    body = call("max", body_at(lesser, Var(greater.index)), ZERO)
    return Reduction(Rel("<=", with_body(greater, body), greater), is_guess=True)
