"""Statements about families, made plain by fixing their sizes: each member becomes a variable."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from functools import lru_cache

from flint import fmpq

from symbolic.numeric import reals
from symbolic.numeric.exact import Budget, Evaluator, Undefined, member
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.tree import (
    SIZE_PREFIX,
    TRUE,
    Big,
    ForAll,
    Indexed,
    Node,
    Num,
    Var,
    conjunction,
    conjuncts,
    lift,
    mentions_family,
    product_of,
    sum_of,
)

Shape = dict[str, int]
"""A value for each variable that decides which members occur: sizes, limits and positions."""

_USUAL = (1, 2, 3, 0, 4, -1, 5, 6, -2, 7, 8, 10, 12, 16, 24)
_UNBOUNDED_INSTANCES = 4
_MOST_SHAPES_TRIED = 3000


class NoTable(Exception):
    """The statement cannot be written out at this shape, or is too long there."""


def has_families(statement: Statement) -> bool:
    return any(variable.indices for variable in statement.variables)


def has_unbounded_given(statement: Statement) -> bool:
    """No point can be shown to satisfy such a given."""
    return any(isinstance(given, ForAll) and given.high is None for given in statement.givens)


@lru_cache(maxsize=1 << 14)
@lru_cache(maxsize=1 << 14)
def _shaping(node: Node) -> frozenset[str]:
    if not mentions_family(node):
        return frozenset()
    if isinstance(node, Big | ForAll):
        return (_shaping(node.body) - {node.index}).union(*(limit.free for limit in node.children[1:]))
    return frozenset[str]().union(
        *(c.free if isinstance(node, Indexed) else _shaping(c) for c in node.children)
    )


def shape_names(statement: Statement) -> list[str]:
    """Sizes of index sets are among them even where no member depends on them."""
    names = frozenset[str]().union(*map(_shaping, (statement.goal, *statement.givens)))
    return [v.name for v in statement.variables if not v.indices and (v.name in names or _is_size(v))]


def _is_size(variable: Variable) -> bool:
    return variable.integer and variable.name.startswith(SIZE_PREFIX)


def shapes(statement: Statement, fixed: Mapping[str, int] | None = None) -> Iterator[Shape]:
    """The shapes that the givens allow, smallest first."""
    fixed = fixed or {}
    names = shape_names(statement)
    rules = [given for given in statement.givens if given.free <= set(names)]

    def allowed(shape: Shape) -> bool:
        evaluator = Evaluator({name: fmpq(value) for name, value in shape.items()}, Budget(10_000))
        relevant = (rule for rule in rules if rule.free <= shape.keys())
        return all(evaluator.outcome(rule, given=True).status == "holds" for rule in relevant)

    written = [n.value for rule in rules for n in rule.walk() if isinstance(n, Num) and n.value < 1000]
    usual = dict.fromkeys(
        [*_USUAL, *(s * int(v) + k for v in written for s in (1, -1) for k in (0, 1, -1, 2))]
    )
    options = [[fixed[name]] if name in fixed else [v for v in usual if allowed({name: v})] for name in names]
    if not all(options):
        return
    # By total rank, and the most even shape first: a set of one member seldom shows anything.
    start = (0,) * len(names)
    queue, seen = [(0, 0, start)], {start}
    while queue and len(seen) < _MOST_SHAPES_TRIED:
        *_, ranks = heapq.heappop(queue)
        shape = {name: values[rank] for name, values, rank in zip(names, options, ranks, strict=True)}
        if allowed(shape):
            yield shape
        for position, values in enumerate(options):
            larger = (*ranks[:position], ranks[position] + 1, *ranks[position + 1 :])
            if larger[position] < len(values) and larger not in seen:
                seen.add(larger)
                heapq.heappush(queue, (sum(larger), max(larger), larger))


class _Unroller:
    def __init__(self, most_nodes: int) -> None:
        self.members: dict[str, tuple[str, tuple[int, ...]]] = {}
        self._done: dict[tuple[object, ...], Node] = {}
        self._most = most_nodes

    def integer(self, term: Node, values: Shape) -> int:
        if isinstance(term, Var) and term.name in values:
            return values[term.name]
        try:
            point = {name: fmpq(value) for name, value in values.items()}
            whole = reals.integer(Evaluator(point, Budget(10_000)).value(term))
        except (reals.Undecided, Undefined):
            raise NoTable from None
        if whole is None:
            raise NoTable
        return whole

    def write(self, node: Node, values: Shape) -> Node:
        key = (node, *(item for item in values.items() if item[0] in node.free))
        if key not in self._done:
            if len(self._done) > self._most:
                raise NoTable
            self._done[key] = self._written(node, values)
        return self._done[key]

    def _written(self, node: Node, values: Shape) -> Node:
        match node:
            case Var(name) if name in values:
                return lift(values[name])
            case Indexed(name, indices):
                at = tuple(self.integer(index, values) for index in indices)
                self.members[member(name, at)] = name, at
                return Var(member(name, at))
            case Big() | ForAll() if mentions_family(node.body):
                low = self.integer(node.low, values)
                high = low + _UNBOUNDED_INSTANCES if node.high is None else self.integer(node.high, values)
                if high - low > self._most:
                    raise NoTable
                parts = [self.write(node.body, values | {node.index: at}) for at in range(low, high + 1)]
                if isinstance(node, ForAll):
                    return conjunction(parts) if parts else TRUE
                return sum_of(parts) if node.kind == "Sum" else product_of(parts)
            case Big() | ForAll():
                body = self.write(node.body, {k: v for k, v in values.items() if k != node.index})
                low_term, high_term = (
                    self.write(node.low, values),
                    node.high and self.write(node.high, values),
                )
                if isinstance(node, Big):
                    assert high_term
                    return Big(node.kind, body, node.index, low_term, high_term)
                return ForAll(body, node.index, low_term, high_term)
        return node.map(lambda child: self.write(child, values))


def write_out(statement: Statement, shape: Shape, most_nodes: int) -> Statement:
    writer = _Unroller(most_nodes)
    goal = writer.write(statement.goal, shape)
    givens = [writer.write(given, shape) for given in statement.givens if not given.free <= shape.keys()]
    parts = tuple(dict.fromkeys(part for given in givens for part in conjuncts(given) if part is not TRUE))
    integers = statement.integers
    members = sorted(writer.members, key=writer.members.__getitem__)
    # Plain variables come last, so that a bound on all the members is solved for its constant.
    variables = [Variable(name, writer.members[name][0] in integers) for name in members]
    variables += [v for v in statement.variables if not v.indices and v.name not in shape]
    return Statement(tuple(variables), parts, goal)
