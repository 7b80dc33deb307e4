"""Recognising the classical inequalities for sums: Cauchy-Schwarz, Jensen, log-sum and others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from math import isfinite

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.summation import is_expectation, sums_among
from proofs_checks.search.workspace import NO_CLASSICAL, Workspace
from symbolic.claims import Claim
from symbolic.numeric.floats import Array
from symbolic.numeric.samples import Samples
from symbolic.sorts.instantiation import Instantiator, Values, with_families
from symbolic.syntax.substitution import Lambda, body_at, fresh
from symbolic.syntax.tree import ONE, Big, Indexed, Node, Rel, Var, call, mentions_family, size_of

_MAX_PIECES, _POINTS = 8, 6


def _sums(formula: Node) -> list[Big]:
    return sums_among(formula.walk(under_binders=False))


def _shapes() -> Callable[[Node], Hashable]:
    """Terms of one shape are proportional, at random positive values of their letters, members and sums."""
    columns: dict[str, Array] = {}
    points = Samples(columns, _POINTS)

    @cache
    def plain(term: Node) -> Node:
        if not isinstance(term, Var | Indexed | Big):
            return term.map(plain)
        columns[name := f"#{len(columns)}"] = np.random.default_rng(len(columns)).uniform(0.2, 2, _POINTS)
        return Var(name)

    @cache
    def shape(term: Node) -> Hashable:
        first, *others = points.values(plain(term)).tolist()
        return tuple(f"{x / first:.7g}" for x in others) if first and isfinite(first + sum(others)) else term

    return shape


def _pieces(bodies: list[Node], index: Var) -> list[Node]:
    parts = (part for body in bodies for part in body.walk(under_binders=False))
    varying = {normal(part).node: None for part in parts if index.name in part.free and part is not index}
    pieces = sorted(varying, key=lambda piece: piece.size)[:_MAX_PIECES]
    return [*pieces, ONE, *(call("sqrt", piece) for piece in pieces[: _MAX_PIECES // 2])]


def _instances(claim: Claim, bodies: list[Node], index: Var, solver: Instantiator) -> Iterator[Values]:
    """Those at which the lemma's sums are ours. Of three, one may be new: the last, or a constant's."""
    assert claim.statement
    families = [variable.name for variable in claim.statement.variables if variable.indices]
    theirs = [body_at(big, index) for big in _sums(claim.statement.goal)]
    found = replace(solver, families=families).substitutions(theirs, [(b, ()) for b in bodies], families)
    choices = {
        tuple(solver.pieces.index(v[f]) for f in families) for v, _ in found if len(v) == len(families)
    }
    constant, ours = solver.shape(ONE), set(map(solver.shape, bodies))
    for choice in sorted(choice for choice in choices if len(set(choice)) == len(choice)):
        values = {name: solver.pieces[place] for name, place in zip(families, choice, strict=True)}
        shapes = [s for body in theirs if (s := solver.shape(with_families(body, values))) != constant]
        if sum(shape in ours for shape in shapes[:2]) == min(2, len(theirs)):
            yield values


def by_matching(space: Workspace, goal: Rel, depth: int) -> bool:
    """Takes the goal as it was written, since simplification expands the sums."""
    sums = [big for big in _sums(goal) if mentions_family(big) and big.low is ONE and not is_expectation(big)]
    if not sums or NO_CLASSICAL in space.marks or goal.op in ("=", "!="):
        return False
    from symbolic import information

    space.marks |= {NO_CLASSICAL}
    sums = [big for big in sums if big.high is sums[0].high]
    index = Var(fresh("i", space.context.variables))
    bodies = [body_at(big, index) for big in sums]
    solver = Instantiator(pieces=_pieces(bodies, index), shape=_shapes())

    def work(trial: Workspace, claim: Claim, values: Values) -> bool:
        families = {name: Lambda((index.name,), piece) for name, piece in values.items()}
        trial.keep(trial.use(claim, 0, **families, **{size_of("x").name: sums[0].high}))
        trial.note(f"by {claim.name}")
        return trial.prove(goal, depth - 1)

    for claim in information.MATCHED:
        matches = islice(_instances(claim, bodies, index, solver), 2)
        if space.first(partial(work, claim=claim, values=values) for values in matches):
            return True
    return False
