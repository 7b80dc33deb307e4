"""Facts about norms that are not squared: given x, y and x + y, that norm(x + y) <= norm(x) + norm(y)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice

from proofs_checks.kernel.algebra import Form, normal, total
from proofs_checks.search.forms import (
    atoms_of,
    coefficients,
    constant,
    excess,
    is_inequality,
    positive,
    separate,
    square_root,
    summands,
)
from proofs_checks.search.gram import lemmas
from proofs_checks.search.gram.frame import Frame
from proofs_checks.search.multipliers.combinations import Weighted
from proofs_checks.search.summation import combination, linear_parts, over, terms_at
from proofs_checks.search.workspace import PLAIN, Workspace
from symbolic.syntax.substitution import Lambda, fresh
from symbolic.syntax.tree import ONE, ZERO, Big, Node, Rel, Var, call, conjuncts, is_sum, rel

_MOST_TRIANGLES, _MOST_SIDES = 8, 4
Norms = Mapping[Node, Form]
"""Each with the coordinate of its vector."""


def sides(space: Workspace, relation: Rel, norms: Norms) -> tuple[Node, Node] | None:
    """The greater side and the smaller. If some norms are subtracted, they alone make up the smaller."""
    form = excess(relation)
    terms = [term for term in summands(form) if not norms.keys().isdisjoint(term.atoms)]
    subtracted = [term for term in terms if space.context.signs.of(term) <= {-1, 0}]
    less = -total(subtracted) if subtracted else total([*terms, -form])
    pair = total([form, less]).node, less.node
    return pair if terms and all(space.define(side, PLAIN) for side in pair) else None


def squared(space: Workspace, frame: Frame, known: Rel) -> Node | None:
    """A known comparison of norms with both sides squared, if that leaves no norm."""
    pair = sides(space, known, frame.norms(known)) if known.op != "!=" else None
    if not pair or frame.norms(rel(pair[0] ** 2, ">=", pair[1] ** 2)):
        return None
    if not is_inequality(known):
        return space.infer("u = v", "u^2 = v^2", u=pair[0], v=pair[1])
    op = ">" if known.op in ("<", ">") else ">="
    is_signed = space.prove(positive(pair[1], strict=False), PLAIN)
    return space.infer(f"u {op} v, v >= 0", f"u^2 {op} v^2", u=pair[0], v=pair[1]) if is_signed else None


def rooted(space: Workspace, frame: Frame, known: Rel) -> list[Node]:
    """A known comparison of two squares, one of them of a norm, as a comparison of their roots."""

    def root(square: Node) -> Node | None:
        form = normal(square)
        big = next((atom for atom in form.atoms if frame.vector_of(atom) is not None), None)
        scale = square_root(form * normal(big) ** -1 if big else form)
        if scale is None or not big:
            return scale.node if scale else None
        return scale.node * call("sqrt", big) if space.prove(positive(big, False), PLAIN) else None

    if not is_inequality(known) or not any(map(frame.body, excess(known).atoms)):
        return []
    less, more = map(root, known.children if "<" in known.op else known.children[::-1])
    if less and more and space.define(more + less, PLAIN):
        for bound in (more, -more):
            if space.knows(positive(bound, strict=False)):
                return conjuncts(space.infer("u^2 <= v^2, v >= 0", "u <= v and -u <= v", u=less, v=bound))
    return []


def cauchy_schwarz(
    space: Workspace, model: Big, index: str, u: Node, v: Node, weight: Node = ONE
) -> list[Node]:
    """That the two sums of squares are not negative, and the inequality."""
    families = {name: Lambda((index,), term) for name, term in (("u", u), ("v", v), ("w", weight))}
    return conjuncts(space.use(lemmas.cauchy_schwarz, a=model.low, b=model.high, **families))


def product_bounds(space: Workspace, frame: Frame, norms: Norms, first: Node, second: Node) -> list[Rel]:
    """That the inner product is at most the product of two norms, and at least its negative."""
    u, v, index = norms[first].node, norms[second].node, frame.index.name
    squares = [over(frame.model, index, term**2) for term in (u, v)]
    product = over(frame.model, index, u * v)
    cauchy_schwarz(space, frame.model, index, u, v)
    for square, norm in zip(squares, (first, second), strict=True):
        if not space.knows(same := rel(square, "=", norm**2)):
            frame.conclude(space, same)
    given = "r >= 0, s >= 0, U = r^2, V = s^2, W^2 <= U*V"
    shown = space.infer(
        given, "W <= r*s and -W <= r*s", r=first, s=second, U=squares[0], V=squares[1], W=product
    )
    return [part for part in conjuncts(shown) if isinstance(part, Rel)]


def inner_products(space: Workspace, frame: Frame, formulas: Sequence[Node]) -> Iterator[Node]:
    """The Cauchy-Schwarz inequality, squared, for each inner product that the formulas hold."""
    for atom in dict.fromkeys(atom for formula in formulas for atom in atoms_of(formula)):
        body = frame.body(atom)
        varying = (
            [Form.of(constant(1).coefficient, [item]) for item in body.factors if frame.varies(item[0].node)]
            if body
            else []
        )
        if body and len(varying) == 2:
            yield from cauchy_schwarz(
                space, frame.model, frame.index.name, varying[0].node, (body * varying[0] ** -1).node
            )


def _coefficient(vector: Form, atom: Node) -> Form:
    return coefficients(vector, atom).get(1, constant(0))


def _dependence(frame: Frame, vectors: Sequence[Form]) -> list[Form] | None:
    """Coefficients, none of them 0, with which the vectors add up to 0."""
    atoms = [atom for vector in vectors for atom in vector.atoms if frame.varies(atom)]
    if any(atoms.count(atom) < 2 for atom in atoms):
        return None
    rows = [[v, *(constant(i == j) for j in range(len(vectors)))] for i, v in enumerate(vectors)]
    for place, row in enumerate(rows):
        pivot = next(filter(frame.varies, row[0].atoms), None)
        if pivot is None:
            return row[1:] if all(c.coefficient for c in row[1:]) else None
        for other in rows[place + 1 :]:
            ratio = _coefficient(other[0], pivot) * _coefficient(row[0], pivot) ** -1
            other[:] = [total([mine, -ratio * theirs]) for mine, theirs in zip(other, row, strict=True)]
    return None


def _triangle(
    space: Workspace, frame: Frame, norms: Norms, longest: Node, shares: Mapping[Node, Form]
) -> Rel | None:
    """The bound on the norm of a combination of other vectors. Its square follows by Cauchy-Schwarz."""
    signs = {
        norm: next((s for s in (1, -1) if space.signs(s * c.node) <= {0, 1}), 0) for norm, c in shares.items()
    }
    if not all(signs.values()) or not all(space.define(share.node, PLAIN) for share in shares.values()):
        return None
    sizes = {norm: constant(signs[norm]) * share for norm, share in shares.items()}
    used: list[Weighted] = [
        (2 * (sizes[r] * sizes[s]).node, product_bounds(space, frame, norms, r, s)[signs[r] != signs[s]])
        for r, s in combinations(shares, 2)
    ]
    bound = sum((size.node * norm for norm, size in sizes.items()), start=ZERO)
    if not frame.conclude(space, rel(bound**2, ">=", longest**2), used):
        return None
    shown = space.infer("u >= 0, u^2 >= v^2", "v <= u", u=bound, v=longest)
    assert isinstance(shown, Rel)
    return shown


def triangles(space: Workspace, frame: Frame, norms: Norms, wanted: Norms) -> Iterator[Rel]:
    """The triangle inequalities among few norms, one of which is `wanted`."""
    groups = (
        (group, found)
        for count in range(2, _MOST_SIDES + (len(norms) < 9))
        for group in combinations(norms, count)
        if not wanted.keys().isdisjoint(group) and (found := _dependence(frame, [norms[n] for n in group]))
    )
    for group, found in islice(groups, _MOST_TRIANGLES):
        for longest, own in zip(group, found, strict=True):
            shares = {n: -c * own**-1 for n, c in zip(group, found, strict=True) if n is not longest}
            if shown := _triangle(space, frame, norms, longest, shares):
                yield shown


def bound_by_terms(space: Workspace, frame: Frame, norm: Node, vector: Form) -> Rel | None:
    """Bound the norm of a multiple of a sum of vectors, or of several sums, by the sum of their norms."""
    big = next(filter(frame.varies, vector.atoms), None)
    if not isinstance(big, Big) or not is_sum(big):
        return None
    scale, inside = separate(vector, frame.index.name)
    (parts, rest), member = linear_parts(inside, big), Var(fresh("i", inside.node.free))
    if rest.coefficient or any(frame.varies(factor) for factor, _ in parts):
        return None
    members = Lambda((member.name, frame.index.name), normal(combination(terms_at(parts, member))).node)
    whole = space.use(lemmas.triangle, a=big.low, b=big.high, v=members, dimension=frame.model.high)
    own = normal(call("sqrt", over(frame.model, frame.index.name, inside.node**2))).node
    if own is not normal(whole.children[0]).node:
        same = rel(own, "=", whole.children[0])
        if not (
            space.prove(same) and space.arith(joined := rel(own, "<=", whole.children[1]), [same, whole])
        ):
            return None
        whole = joined
    scaled = _triangle(space, frame, {norm: vector, own: inside}, norm, {own: scale})
    if scaled is None:
        return None
    size = scale.node if space.signs(scale.node) <= {0, 1} else -scale.node
    shown = space.infer("r <= c*s, s <= t, c >= 0", "r <= c*t", r=norm, s=own, t=whole.children[1], c=size)
    assert isinstance(shown, Rel)
    return shown
