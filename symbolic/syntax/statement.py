"""What a claim says once its abbreviations are unfolded: the input of the kernel and the refuter."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce

from symbolic.syntax.domain import fill
from symbolic.syntax.errors import ReadError
from symbolic.syntax.functions import FUNCTIONS, VARIADIC
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Binder, Call, Indexed, Node, Var, conjuncts


@dataclass(frozen=True)
class Variable:
    name: str
    integer: bool = False
    indices: tuple[str, ...] = ()
    """For a family, the names of its indices as declared. A family has a value at all integers."""


@dataclass(frozen=True)
class Statement:
    """Wherever every given has a value and holds, the goal has a value and holds."""

    variables: tuple[Variable, ...]
    givens: tuple[Node, ...]
    goal: Node

    @classmethod
    def of(
        cls,
        goal: Node,
        givens: Iterable[Node] = (),
        integers: Collection[str] = (),
        declared: Mapping[str, Variable] | None = None,
    ) -> Statement:
        """The statement over the variables that occur, which are real unless said otherwise."""
        givens = tuple(givens)
        for formula in (goal, *givens):
            if not formula.is_scalar:
                raise ReadError(f"{text(formula)} is not a statement about numbers alone")
        goal = unfold(goal)
        parts = tuple(dict.fromkeys(part for given in givens for part in conjuncts(unfold(given))))
        found = dict(declared or {})
        for formula in (*parts, goal):
            for name, arity in arities(formula):
                indices = tuple(f"i_{k + 1}" for k in range(arity))
                expected = len(found.setdefault(name, Variable(name, name in integers, indices)).indices)
                if expected != arity:
                    raise ReadError(
                        f"{name} has {expected} index(es) elsewhere, but {arity} in {text(formula)}"
                    )
        used = goal.free.union(*(part.free for part in parts))
        return cls(tuple(found[name] for name in sorted(used)), parts, goal)

    @property
    def integers(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables if variable.integer)


@lru_cache(maxsize=1 << 14)
def arities(node: Node) -> tuple[tuple[str, int], ...]:
    """Each free name, with the number of indices that it is used with."""
    found: dict[tuple[str, int], None] = {}
    for part in node.walk(under_binders=False):
        match part:
            case Var(name):
                found[name, 0] = None
            case Indexed(name, indices):
                found[name, len(indices)] = None
            case Binder():
                for name, arity in arities(part.body):
                    if name != part.index:
                        found[name, arity] = None
                    elif arity:
                        raise ReadError(f"{name} is both an index and a family in {text(part)}")
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def unfold(node: Node) -> Node:
    """Replace abbreviations such as log2, and make every min and max binary."""
    node = node.map(unfold)
    if isinstance(node, Call):
        if FUNCTIONS[node.name].means:
            return fill(FUNCTIONS[node.name].means, *node.args)
        if node.name in VARIADIC:
            name = node.name
            return reduce(lambda left, right: Call(name, (left, right)), node.args)
    return node
