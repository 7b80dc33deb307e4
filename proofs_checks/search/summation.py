"""Steps about sums that rewriting and the tactics share: entering one, distributing, comparing, its sign."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from proofs_checks.kernel.algebra import Form, normal
from proofs_checks.kernel.context import range_of
from proofs_checks.kernel.steps import Rejected
from proofs_checks.search.forms import atoms_of, coefficients, constant, excess, linear_in, positive
from proofs_checks.search.wording import is_outcome_count
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic import facts, library
from symbolic.syntax.substitution import Lambda, body_at, substitute
from symbolic.syntax.tree import ONE, ZERO, Add, Big, ForAll, Indexed, Node, Op, Rel, Var, is_sum, rel

Part = tuple[Node, Big]
"""A sum with its coefficient."""
_COMPARING_FACTS = {"=": "sum_equal", ">=": "sum_at_most", ">": "sum_below"}


def sums_among(nodes: Iterable[Node]) -> list[Big]:
    return [node for node in nodes if isinstance(node, Big) and is_sum(node)]


def is_expectation(atom: Node) -> bool:
    """Whether it is a sum over the outcomes that stand for a distribution. This only steers search."""
    return isinstance(atom, Big) and is_outcome_count(atom.high)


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

    inner.hypotheses, inner.weights = (
        tuple(filter(bears, known)) for known in (inner.hypotheses, inner.weights)
    )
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


def holds_range(node: Node, model: Big) -> bool:
    return any(range_of(big) == range_of(model) for big in sums_among(node.walk()))


def linear_parts(form: Form, model: Big, *, nested: bool = False) -> tuple[list[Part], Form]:
    """`form` as a combination of the sums over one range, largest first, and a remainder.

    With `nested`, a sum counts if it holds one over that range, and may be its own coefficient.
    """
    parts: list[Part] = []
    for atom in sorted(sums_among(form.atoms), key=lambda a: -a.size):
        if holds_range(atom, model) if nested else range_of(atom) == range_of(model):
            by_degree = coefficients(form, atom)
            if by_degree and (nested or max(by_degree) == 1):
                parts += [((c * normal(atom) ** (n - 1)).node, atom) for n, c in by_degree.items() if n]
                form = by_degree.get(0, constant(0))
    return parts, form


def terms_at(parts: Sequence[Part], index: Var) -> list[tuple[Node, Node]]:
    return [(factor, body_at(big, index)) for factor, big in parts]


def compare_sums(space: Workspace, inner: Workspace, index: Var, sums: Big | Sequence[Part], op: Op) -> Rel:
    """Compare a sum, or a combination of sums, with 0, once `inner` has done so for the terms at `index`."""
    if isinstance(sums, Big):
        model, terms, term, shown = sums, [], body_at(sums, index), Rel(op, sums, ZERO)
    else:
        model, terms = sums[0][1], terms_at(sums, index)
        term, shown = combination(terms), Rel(op, combination(sums), ZERO)
    space.leave(inner, index, model, Rel(op, term, ZERO))
    zero, summand = (Lambda((index.name,), body) for body in (ZERO, term))
    compared = space.use(facts.get(_COMPARING_FACTS[op]), f=zero, g=summand, a=model.low, b=model.high)
    equations = distribute(space, model, index.name, terms)
    # Where the terms cancel, two equations have one left side, and rewriting would use only one.
    if not (space.arith(shown, [compared], equations) or space.arith(shown, [compared, *equations])):
        raise Rejected("the sums were not compared")
    return shown


def with_equal_terms(space: Workspace, inner: Workspace, index: Var, big: Big, new: Node) -> Node:
    """That a sum equals the sum of `new`, once `inner` has shown that its term at `index` does."""
    space.leave(inner, index, big, rel(body_at(big, index), "=", new))
    return space.use(facts.sum_equal, g=Lambda((index.name,), new), **arguments(big))


def summed(space: Workspace, model: Big, show: Callable[[Workspace, Var], Node | None]) -> Rel | None:
    """Add up over the model's range. `show` returns the `term >= 0` or `term = 0` that it has shown."""
    inner, index = space.enter(model)
    with inner.quietly():
        each = show(inner, index)
    if not isinstance(each, Rel):
        return None
    return compare_sums(space, inner, index, over(model, index.name, each.left), each.op)


def summed_given(space: Workspace, model: Big, known: ForAll, factor: Node) -> Rel | None:
    """The sum of a known relation times `factor`, a term in the model's index that is not negative."""

    def at_index(inner: Workspace, index: Var) -> Node | None:
        found = inner.instances([known], [index])
        if len(found) != 1 or not isinstance(each := found[0], Rel):
            return None
        term = substitute(factor, {model.index: index}) * excess(each).node
        shown = rel(term, "=" if each.op == "=" else ">=", 0)
        return shown if inner.prove(shown) else None

    return summed(space, model, at_index)


def weights_over(space: Workspace, model: Big) -> list[Big]:
    """The sums over the model's range that are known to be 1."""
    equations = (h for h in (*space.hypotheses, *space.weights) if isinstance(h, Rel) and h.op == "=")
    sides = [(normal(h.left).node, normal(h.right).node) for h in equations]
    sums = dict.fromkeys(left for left, right in sides if right is ONE)
    sums |= dict.fromkeys(side for pair in sides if not sums.keys().isdisjoint(pair) for side in pair)
    return [big for big in sums_among(sums) if range_of(big) == range_of(model)]


def _positive_terms(space: Workspace, big: Big, strict: bool, depth: int) -> bool:
    if strict and not space.prove(rel(big.low, "<=", big.high), PLAIN):
        return False
    inner, index = enter_body(space, big)
    each = positive(body_at(big, index), strict)
    return inner.prove(each, depth) and bool(compare_sums(space, inner, index, big, each.op))


def _positive_mean(space: Workspace, big: Big) -> bool:
    """Some weights may vanish, but not all."""
    for weights in weights_over(space, big):
        inner, index = enter_body(space, big)
        body, weight = (normal(body_at(total, index)) for total in (big, weights))
        each = positive(body * weight**-1)
        if set(weight.factors) <= set(body.factors) and inner.prove(each, PLAIN):
            space.leave(inner, index, big, each)
            w, f = (Lambda((index.name,), term) for term in (weight.node, each.left))
            space.use(library.positive_mean, PLAIN, w=w, f=f, size_i=big.high)
    return space.knows(positive(big))


def _changes_sign(big: Big, hypotheses: Sequence[Node]) -> bool:
    """Whether its terms are linear in a member of a family of which nothing is known."""
    body, known = normal(big.body), frozenset[str]().union(*(h.free for h in hypotheses))
    unknown = [atom for atom in body.atoms if isinstance(atom, Indexed) and atom.name not in known]
    return any(linear_in(body, atom) for atom in unknown)


def sign_of_sum(space: Workspace, atom: Big, depth: int = PLAIN) -> None:
    """Show a sum not to be negative, and then positive, if each term is so at this depth."""
    plain = tuple(h for h in space.hypotheses if h.free & atom.free and not any(map(is_sum, atoms_of(h))))
    with space.quietly():
        for strict in (False, True) if atom.kind == "Sum" and not _changes_sign(atom, plain) else ():
            goal = positive(atom, strict)
            work = partial(_positive_terms, big=atom, strict=strict, depth=depth)
            if strict and is_expectation(atom):
                work = partial(_positive_mean, big=atom)
            if not (space.knows(goal) or space.attempt(work, once=(plain, goal, depth))):
                break
