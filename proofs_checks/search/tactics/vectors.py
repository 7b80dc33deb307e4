"""Inner products and norms as a whole: norm(x + y)^2 <= 2*norm(x)^2 + 2*norm(y)^2 by norm(x - y)^2 >= 0."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from proofs_checks.kernel.algebra import normal, root_degree
from proofs_checks.search.forms import atoms_of, excess, is_inequality, is_strict, positive, summands
from proofs_checks.search.gram import norms as norm_facts
from proofs_checks.search.gram.estimation import Estimation
from proofs_checks.search.gram.frame import Frame, coordinate_sum, is_dimension
from proofs_checks.search.gram.notation import explain
from proofs_checks.search.polynomial import by_arithmetic
from proofs_checks.search.tactics.roots import from_squares
from proofs_checks.search.tactics.substitution import related
from proofs_checks.search.workspace import NO_CLASSICAL, PLAIN, Workspace
from symbolic.syntax.substitution import replace
from symbolic.syntax.tree import Node, Or, Rel, is_sum, rel

_MOST_KNOWN, _MOST_PAIRED = 150, 6


def by_inner_products(space: Workspace, goal: Rel, depth: int) -> bool:
    """Complete the square, or else seek multipliers: of low degree below depth 2, and higher from it."""
    own = set(atoms_of(goal))
    near = (h for h in space.hypotheses if not own.isdisjoint(atoms_of(h)))
    model = coordinate_sum(atom for formula in (goal, *near) for atom in atoms_of(formula))
    if model is None or goal.op == "!=" or "inner products" in space.marks:
        return False

    def work(trial: Workspace) -> bool:
        frame = Frame(trial, model)
        if _at_equal_points(trial, frame):
            frame = Frame(trial, model)
        if trial.attempt(partial(_by_squares, frame=frame, goal=goal)):
            return True
        halves = [goal] if is_inequality(goal) else [Rel(op, goal.left, goal.right) for op in ("<=", ">=")]
        return all(_inequality(trial, frame, half, depth) for half in halves) and trial.arith(goal, halves)

    return space.attempt(work, once=("inner products", space.hypotheses, goal, depth > 1))


def among_vectors_alone(space: Workspace, goal: Rel, depth: int) -> bool:
    """Where every sum in the goal is an inner product of plain vectors, expanding them gains nothing."""
    sums = [atom for atom in atoms_of(goal) if is_sum(atom)]
    is_plain = all(is_dimension(big) and not any(map(is_sum, big.children[0].walk())) for big in sums)
    return is_plain and by_inner_products(space, goal, depth)


def _at_equal_points(space: Workspace, frame: Frame) -> bool:
    """Where it is known that two vectors differ or else something holds, and they are equal, keep that."""
    before = space.hypotheses
    for known in before:
        if isinstance(known, Or) and isinstance(differ := known.parts[0], Rel) and differ.op == ">":
            read = frame.read(excess(differ))
            if read and read.sums and not (read.rest.coefficient or frame.at_coordinate(read).coefficient):
                same = Rel("=", differ.left, differ.right)
                if frame.conclude(space, same) and space.arith(known.parts[-1], [known, same]):
                    space.keep(known.parts[-1])
    return space.hypotheses != before


def _by_squares(space: Workspace, frame: Frame, goal: Rel) -> bool:
    read = frame.read(excess(goal))
    is_identity = read and not frame.at_coordinate(read).coefficient
    explain(space, "expand the inner products" if is_identity else "complete the square in {}", goal)
    return frame.conclude(space, goal)


def _estimate(space: Workspace, frame: Frame, goal: Rel, known: Sequence[Node], level: int) -> bool:
    if frame.read(excess(goal)) is None:
        return False
    usable = [formula for formula in known if isinstance(formula, Rel) and formula.op != "!="]
    with space.quietly():
        used = Estimation(space, frame, goal, usable[-_MOST_KNOWN:]).solve(level)
    if used is None:
        return False
    explain(
        space, "{} is a sum of squared norms, plus multiples of:" if used else "{} by a sum of squares", goal
    )
    for formula in dict.fromkeys(formula for _, formula in used if formula.free):
        explain(space, "  {}", formula)
    return True


def _inequality(space: Workspace, frame: Frame, goal: Rel, depth: int) -> bool:
    level, hypotheses = 1 + (depth > 1), [h for h in related(space, goal) if isinstance(h, Rel)]
    wanted = frame.norms(goal)
    with space.quietly():
        squares = [s for h in hypotheses if frame.norms(h) and (s := norm_facts.squared(space, frame, h))]
    plain = [*(h for h in hypotheses if not frame.norms(h)), *squares]
    if wanted:
        first = partial(_by_squaring, frame=frame, goal=goal, known=plain, level=level)
    else:
        first = partial(_estimate, frame=frame, goal=goal, known=plain, level=level)
    return space.first(
        [first, partial(_by_norms, frame=frame, goal=goal, known=[*hypotheses, *squares], depth=depth)]
    )


def _by_squaring(space: Workspace, frame: Frame, goal: Rel, known: Sequence[Node], level: int) -> bool:
    norms, op = frame.norms(goal), ">" if is_strict(goal) else ">="
    pair = norm_facts.sides(space, goal, norms)
    if not pair or not space.prove(positive(pair[0], strict=False), PLAIN):
        return False
    squares = rel(pair[0] ** 2, op, pair[1] ** 2)  # type: ignore[arg-type]
    if frame.read(excess(squares)) is None:
        return False
    products = dict.fromkeys(tuple(a for a in term.atoms if a in norms) for term in summands(excess(squares)))
    bounds = [
        b
        for both in products
        if len(both) == 2
        for b in norm_facts.product_bounds(space, frame, norms, *both)
    ]
    explain(space, "square both sides" + ", and use the Cauchy-Schwarz inequality" * bool(bounds))
    return (
        space.attempt(partial(_by_squares, frame=frame, goal=squares))
        or _estimate(space, frame, squares, [*known, *bounds], level)
    ) and from_squares(space, pair[0], op, pair[1])


def by_removing_a_norm(space: Workspace, goal: Rel, depth: int) -> bool:
    """Among sums of other kinds: by the triangle inequality for any number of terms, or by squaring."""
    model = coordinate_sum(atoms_of(goal))
    if model is None or not is_inequality(goal) or not any(map(root_degree, excess(goal).atoms)):
        return False
    frame = Frame(space, model)
    norms = frame.norms(goal)
    for norm, vector in norms.items() if NO_CLASSICAL not in space.marks else ():
        if bound := norm_facts.bound_by_terms(space, frame, norm, vector):
            rest = positive(replace(excess(goal).node, {norm: bound.right}), is_strict(goal))
            explain(space, "{} by the triangle inequality", bound)
            if space.prove(rest, max(depth, 1)):
                space.keep(bound, rest)
                return by_arithmetic(space, goal, 0)
    pair, op = norm_facts.sides(space, goal, norms), ">" if is_strict(goal) else ">="
    if not pair or all(frame.body(atom) for atom in atoms_of(goal) if is_sum(atom)):
        return False
    squares = positive(normal(pair[0] ** 2 - pair[1] ** 2), is_strict(goal))
    explain(space, "square both sides")
    return (
        not frame.norms(squares)
        and space.prove(positive(pair[0], strict=False), 0)
        and space.prove(squares, depth)
        and from_squares(space, pair[0], op, pair[1])
    )


def _by_norms(space: Workspace, frame: Frame, goal: Rel, known: Sequence[Node], depth: int) -> bool:
    """With the triangle and Cauchy-Schwarz inequalities for the vectors that occur."""
    if not frame.norms(goal, *known) and frame.read(excess(goal)) is not None and depth < 2:
        return False
    roots = [root for h in known if isinstance(h, Rel) for root in norm_facts.rooted(space, frame, h)]
    known = [*known, *roots]
    norms, wanted = frame.norms(goal, *known), frame.norms(goal)
    space.keep(*roots)
    few = norms if len(norms) <= _MOST_PAIRED else dict(list(wanted.items())[:_MOST_PAIRED])
    with space.quietly():
        products = [
            b for pair in combinations(few, 2) for b in norm_facts.product_bounds(space, frame, norms, *pair)
        ]
        triangles = list(norm_facts.triangles(space, frame, norms, wanted or few))
        squares = list(norm_facts.inner_products(space, frame, [goal]))
    own = set(atoms_of(goal))
    direct = [
        fact for fact in (*products, *squares) if any(a in own and frame.body(a) for a in excess(fact).atoms)
    ]
    for facts, name in ((triangles, "triangle"), (direct, "Cauchy-Schwarz")):
        if facts and by_arithmetic(space, goal, 0, extra=facts):
            explain(space, f"{{}} by the {name} inequality", goal)
            return True
    explain(
        space,
        "use the triangle and Cauchy-Schwarz inequalities"
        if triangles
        else "use the Cauchy-Schwarz inequality",
    )
    everything = [*known, *products, *triangles]
    if norms and space.attempt(
        partial(_estimate, frame=frame, goal=goal, known=everything, level=1 + (depth > 1))
    ):
        return True
    space.marks |= {"inner products"}
    space.keep(*direct, *triangles)
    return depth > 1 and bool(direct or triangles) and space.prove(goal, 0)
