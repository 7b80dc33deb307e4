"""Lower sorted terms to the scalar statements that the kernel and the refuter work on.

With x a vector, `norm(x)^2 >= 0` becomes `Sum(x[k]^2, (k, 1, dimension)) >= 0`, for every dimension from 1.
"""

from __future__ import annotations

from symbolic.sorts.setting import Setting
from symbolic.syntax.statement import unfold
from symbolic.syntax.tree import Node
from symbolic.theories.analysis import Analysis
from symbolic.theories.entropy import Entropies
from symbolic.theories.extremes import Maxima
from symbolic.theories.functions import Functions
from symbolic.theories.linear import Images
from symbolic.theories.lowering import Lowered, Lowering, Theory
from symbolic.theories.matrices import Matrices
from symbolic.theories.measures import Measures
from symbolic.theories.notation import Notations
from symbolic.theories.orders import Orders
from symbolic.theories.probability import Probabilities
from symbolic.theories.spaces import Spaces
from symbolic.theories.vectors import Vectors

__all__ = ["Lowered", "lower", "scalar"]

THEORIES: tuple[type[Theory], ...] = (
    Measures,
    Entropies,
    Maxima,
    Analysis,
    Orders,
    Probabilities,
    Functions,
    Matrices,
    Images,
    Vectors,
    Spaces,
    Notations,
)
"""Each node goes to the first that takes it."""


def lower(setting: Setting, goal: Node, *, refuting: bool = False) -> Lowered:
    """A proof of the result proves `goal`. With `refuting`, it is made for counterexamples instead."""
    return Lowering(setting, THEORIES, refuting).statement(goal)


def scalar(setting: Setting, node: Node) -> Node:
    """A term or a formula with its definitions and measures written out."""
    return unfold(Lowering(setting, THEORIES).written(node))
