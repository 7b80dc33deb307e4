"""Steps about sums that rewriting and the tactics share: entering one, distributing, and its sign."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import atoms_of, positive
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts
from symbolic.syntax.substitution import Lambda, body_at
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Node, Var, rel

COMPARING_FACTS = {"=": "sum_equal", ">=": "sum_at_most", ">": "sum_below"}


def is_sum(atom: Node) -> bool:
    return isinstance(atom, Big) and atom.kind == "Sum"


def over(big: Big, index: str, body: Node) -> Big:
    """A sum over the same range."""
    return Big("Sum", body, index, big.low, big.high)


def arguments(big: Big) -> dict[str, Node | Lambda]:
    """The values at which a fact about sums or products speaks of this one."""
    return {"f": Lambda((big.index,), big.body), "a": big.low, "b": big.high}


def enter_body(space: Workspace, big: Big) -> tuple[Workspace, Var]:
    """Go inside a sum, away from the hypotheses about sums that its terms do not hold."""
    inner, index = space.enter(big)
    held = big.body.free if any(isinstance(part, Big) for part in big.body.walk()) else frozenset()

    def bears(hypothesis: Node) -> bool:
        sums = [atom for atom in atoms_of(hypothesis) if isinstance(atom, Big)]
        return all(atom.size < big.size and atom.free <= held | {index.name} for atom in sums)

    inner.hypotheses = tuple(filter(bears, inner.hypotheses))
    return inner, index


def combination(parts: Sequence[tuple[Node, Node]]) -> Node:
    return Add(tuple(factor * body for factor, body in parts)) if parts else ZERO


def distribute(space: Workspace, big: Big, index: str, parts: Sequence[tuple[Node, Node]]) -> list[Node]:
    """Equations that take the sum of a `combination` to the combination of the sums."""
    span = {"a": big.low, "b": big.high}
    equations = []
    for place, (factor, body) in enumerate(parts):
        if parts[place + 1 :]:
            first, rest = Lambda((index,), factor * body), Lambda((index,), combination(parts[place + 1 :]))
            equations.append(space.use(facts.sum_added, f=first, g=rest, **span))
        equations.append(space.use(facts.sum_scaled, c=factor, f=Lambda((index,), body), **span))
    equations.append(space.use(facts.sum_scaled, c=0, f=Lambda((index,), ONE), **span))
    return informative(equations)


def informative(equations: Sequence[Node]) -> list[Node]:
    """Without those whose sides are alike, on which rewriting would not end."""
    return [eq for eq in equations if normal(eq.children[0]) != normal(eq.children[1])]


def _positive_terms(space: Workspace, big: Big, strict: bool, depth: int) -> bool:
    if strict and not space.prove(rel(big.low, "<=", big.high), PLAIN):
        return False
    inner, index = enter_body(space, big)
    each = positive(body_at(big, index), strict)
    if not inner.prove(each, depth):
        return False
    space.leave(inner, index, big, each)
    fact, span = facts.get(COMPARING_FACTS[each.op]), {"a": big.low, "b": big.high}
    compared = space.use(fact, f=Lambda((index.name,), ZERO), g=Lambda((index.name,), each.left), **span)
    return space.arith(positive(big, strict), [compared], distribute(space, big, index.name, []))


def sign_of_sum(space: Workspace, atom: Big, depth: int = PLAIN) -> None:
    """Show a sum not to be negative, and then positive, if each term is so at this depth."""
    plain = tuple(h for h in space.hypotheses if h.free & atom.free and not any(map(is_sum, atoms_of(h))))
    with space.quietly():
        for strict in (False, True) if atom.kind == "Sum" else ():
            goal = positive(atom, strict)
            work = partial(_positive_terms, big=atom, strict=strict, depth=depth)
            if not (space.knows(goal) or space.attempt(work, once=(plain, goal, depth))):
                break
