"""Recognising the classical inequalities for sums: Cauchy-Schwarz, Jensen, log-sum and others."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, permutations, takewhile

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import is_opaque, replace
from proofs_checks.search.samples import Array, Samples
from proofs_checks.search.summation import is_expectation
from proofs_checks.search.workspace import Workspace
from symbolic.claims import Claim
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import Lambda, body_at, fresh
from symbolic.syntax.tree import ONE, Big, Indexed, Node, Rel, Var, call, size_of

_MAX_PIECES, _POINTS = 8, 6


def _sums(formula: Node) -> list[Big]:
    return [
        part for part in formula.walk(under_binders=False) if isinstance(part, Big) and part.kind == "Sum"
    ]


def _values(term: Node, known: dict[str, Array]) -> Array:
    """At random positive values of the variables, the members of families and the inner sums."""
    opaque = [part for part in term.walk(under_binders=False) if isinstance(part, Indexed | Big)]
    plain = replace(
        term,
        {
            part: Var(part.name if isinstance(part, Indexed) and part.name in known else text(part))
            for part in opaque
        },
    )
    for name in sorted(plain.free - known.keys()):
        known[name] = np.random.default_rng(len(known)).uniform(0.2, 2, _POINTS)
    return Samples(known, _POINTS).values(plain)


def _proportional(first: Array, second: Array) -> bool:
    return bool(np.allclose(first * second[0], second * first[0], rtol=1e-9, atol=0) and first[0])


def _matches(claim: Claim, sums: list[Big], index: Var) -> Iterator[dict[str, Node | Lambda]]:
    """Values of the lemma's families at which the terms of each of its sums are those of one of ours."""
    assert claim.statement
    families = [variable.name for variable in claim.statement.variables if variable.indices]
    theirs = [body_at(big, index) for big in _sums(claim.statement.goal)]
    bodies, known = [body_at(big, index) for big in sums], dict[str, Array]()
    parts = (part for body in bodies for part in body.walk(under_binders=False))
    pieces = sorted(
        {normal(p).node: None for p in parts if index.name in p.free and p is not index}, key=lambda p: p.size
    )
    pieces = [*pieces[:_MAX_PIECES], ONE, *(call("sqrt", piece) for piece in pieces[: _MAX_PIECES // 2])]
    ours = [_values(body, known) for body in bodies]
    columns = {piece: _values(piece, known) for piece in pieces}
    for choice in permutations(pieces, len(families)):
        table = {name: columns[piece] for name, piece in zip(families, choice, strict=True)}
        varying = (term for body in theirs if np.ptp(term := _values(body, table)) != 0)
        found = takewhile(lambda term: any(_proportional(term, body) for body in ours), varying)
        if len(list(found)) >= max(len(theirs) - 1, min(2, len(theirs))):
            values = {
                name: Lambda((index.name,), piece) for name, piece in zip(families, choice, strict=True)
            }
            yield {**values, size_of("x").name: sums[0].high}


def by_matching(space: Workspace, goal: Rel, depth: int) -> bool:
    """Takes the goal as it was written, since simplification expands the sums."""
    sums = [big for big in _sums(goal) if is_opaque(big) and big.low is ONE and not is_expectation(big)]
    if not sums or "classical" in space.marks or goal.op in ("=", "!="):
        return False
    from symbolic import information

    space.marks |= {"classical"}
    sums = [big for big in sums if big.high is sums[0].high]
    index = Var(fresh("i", space.context.variables))

    def work(trial: Workspace, claim: Claim, values: dict[str, Node | Lambda]) -> bool:
        trial.keep(trial.use(claim, 0, **values))
        trial.note(f"by {claim.name}")
        return trial.prove(goal, depth - 1)

    for claim in information.MATCHED:
        matches = islice(_matches(claim, sums, index), 2)
        if space.first(partial(work, claim=claim, values=values) for values in matches):
            return True
    return False
