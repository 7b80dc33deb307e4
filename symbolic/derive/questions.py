"""What can be asked, and what is proposed in answer. These are plain trees, which cross between processes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Big, Call, Indexed, Node, Op, Rel, Var

Towards = Literal["", "from above", "from below", "oo", "-oo"]

_JUMPING = ("floor", "ceiling", "step", "binomial")


class NoAnswer(Exception):
    """There is no answer, or none was found. The message says why, for the user."""


class EmptyDomain(NoAnswer):
    """No point was found that satisfies the givens."""


@dataclass(frozen=True)
class Question:
    subject: Node
    """The objective, the statement or the recurrence."""
    givens: tuple[Node, ...]
    integers: tuple[str, ...]
    unknowns: tuple[str, ...]
    for_all: tuple[str, ...] = ()
    maximize: bool = False

    @property
    def names(self) -> frozenset[str]:
        return self.subject.free.union(*(given.free for given in self.givens))

    def require_smooth(self) -> None:
        for part in (part for node in (self.subject, *self.givens) for part in node.walk()):
            jumps = isinstance(part, Big) or (isinstance(part, Call) and part.name in _JUMPING)
            if isinstance(part, Indexed) or (jumps and not part.free.isdisjoint(self.unknowns)):
                raise NoAnswer(f"there is no derivative to follow, because of {text(part)}")

    def statement(self, goal: Node, *more: Node) -> Statement:
        """`goal` under the givens and `more`, over all the names of the question."""
        declared = Statement.of(goal, (*self.givens, *more), self.integers)
        missing = self.subject.free - {variable.name for variable in declared.variables}
        added = (Variable(name, name in self.integers) for name in sorted(missing))
        return Statement((*declared.variables, *added), declared.givens, declared.goal)


@dataclass(frozen=True)
class Choice:
    """One regime of an optimum: where `when` holds, the unknowns `at` give `value`."""

    when: tuple[Node, ...]
    at: dict[str, Node]
    value: Node
    kind: Literal["optimal", "approached", "rounded", "balanced"] = "optimal"
    """An optimum that is `approached` is a limit. For the last two kinds `value` is only a bound."""
    relaxed: Choice | None = None
    """The optimum over the reals that was rounded."""
    cost: Node | None = None
    """How far `value` is from that optimum."""
    stages: tuple[Node, ...] = ()
    """The objective after each unknown but the last is chosen, in the order of `at`."""
    shares: tuple[tuple[Node, Node], ...] = ()
    """For each balancing point, the terms that it balances, and the term of `value` that they come to."""
    towards: Towards = ""
    """How the last unknown approaches its value, or that it grows without bound."""

    def of(self, node: Node) -> Node:
        return substitute(node, self.at)


@dataclass(frozen=True)
class ProposedOptimum:
    choices: tuple[Choice, ...]
    note: str = ""
    slope: Node | None = None
    """The derivative of a smooth objective in its one unknown."""
    implied: tuple[Node, ...] = ()
    """What the parameters must satisfy for the unknowns to have any admissible value."""


@dataclass(frozen=True)
class ProposedCondition:
    condition: Node
    exact: bool = True
    """Whether it is thought to be necessary too."""
    note: str = ""
    tangents: tuple[tuple[Node, Node], ...] = ()
    """Bounds on logarithms, each with the u at which it is log(u) <= u - 1."""
    forms: tuple[Node, ...] = ()
    """The statement with its outer functions undone, one after another."""
    worst: tuple[Choice, ...] = ()
    """Where the names that range over all values make the statement tightest."""
    rates: dict[int, tuple[Rel, Node]] = field(default_factory=dict)
    """By place in `worst`, for a limit: the bound on the unknown, and how fast at most it moves."""


@dataclass(frozen=True)
class ProposedTerm:
    """`member op bound` for the last member of a sequence."""

    member: Indexed
    bound: Node
    index: str
    last: str
    start: int
    """The index from which the recurrence holds."""
    recurrence: Rel
    """As a relation between the members at `index + 1` and `index`."""
    exact: bool
    """Whether it is thought to be the value of the sequence that meets the recurrence with equality."""
    simpler: Node | None = None
    coefficients: tuple[Node, Node] | None = None
    """The factor and the added term, if the bound is the general solution in products of those factors."""

    @property
    def family(self) -> str:
        return self.member.name

    @property
    def op(self) -> Op:
        return self.recurrence.op

    @property
    def first(self) -> int:
        """The least index at which the bound holds. One that forgets the first member begins a step later."""
        return self.start + (self.family not in self.bound.free)

    def named(self, node: Node) -> Node:
        """With a[0] as the plain variable a_0."""
        if isinstance(node, Indexed) and not node.indices[0].free:
            return Var(f"{node.name}_{text(node.indices[0])}")
        return node.map(self.named)
