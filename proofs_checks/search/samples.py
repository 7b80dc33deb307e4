"""Floating-point values at points that satisfy the hypotheses. They steer search and prove nothing."""

from __future__ import annotations

import numpy as np

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import tied_names, union
from proofs_checks.search.workspace import Workspace
from symbolic.numeric.samples import Samples
from symbolic.numeric.sampling.points import admissible
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.tree import TRUE, ZERO, And, ForAll, Formula, Node, Rel, mentions_family


def samples(space: Workspace, *terms: Node, families: bool = False) -> Samples:
    """Points for the variables of `terms` and of the hypotheses tied to them.

    If a family occurs there are none, unless `families` asks for tables of small sizes, which cost more.
    """
    usable = [h for h in space.hypotheses if families or not isinstance(h, ForAll)]
    names = tied_names(usable, frozenset[str]().union(*(term.free for term in terms)))
    related, integers = union([[h for h in usable if h.free & names]]), space.context.integers
    if not any(map(mentions_family, (*terms, *related))):
        variables = tuple(Variable(name, name in integers) for name in sorted(names))
        return admissible(Statement(variables, related, TRUE))
    if not families:
        return Samples(dict.fromkeys(names, np.zeros(0)), 0)
    wanted = And(tuple(term if isinstance(term, Formula) else Rel("=", term, ZERO) for term in terms))
    return admissible(Statement.of(wanted, related, integers))


def value_of(term: Node) -> float:
    """The approximate value of a term with no variables."""
    return float(Samples({}, 1).values(normal(term).node)[0])
