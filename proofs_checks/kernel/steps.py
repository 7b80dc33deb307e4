"""Certificates: plain data that says how to prove a statement. `rules` says what each step checks."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from symbolic.syntax.statement import Statement
from symbolic.syntax.substitution import Lambda
from symbolic.syntax.tree import ForAll, Node


class Rejected(Exception):
    """A step does not follow."""


@dataclass(frozen=True, eq=False)
class Lemma:
    """A statement with its proof, by strong induction if there is a `measure`."""

    name: str
    statement: Statement
    steps: Steps
    measure: Node | None = None
    advice: tuple[Advice | Lemma, ...] = ()
    """Why the statement may have laws that its claim lacks. `judge.laws` checks that, not the kernel."""


@dataclass(frozen=True)
class Advice:
    """What search proposes for a topic, such as an antiderivative for an integral."""

    topic: str
    method: str
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Citation:
    """A statement taken on trust. Every theorem that uses it says so."""

    name: str
    statement: Statement | None
    """None for an argument in prose, which adds nothing but is still listed."""
    source: str


@dataclass(frozen=True)
class Fact:
    """An entry of `symbolic.syntax.axioms`."""

    name: str


@dataclass(frozen=True)
class Smaller:
    """The induction hypothesis of the enclosing lemma."""


Source: TypeAlias = Lemma | Citation | Fact | Smaller


@dataclass(frozen=True)
class Use:
    source: Source
    values: tuple[tuple[str, Node | Lambda], ...]


@dataclass(frozen=True)
class Arith:
    """`goal` follows from `using` as polynomials, once atoms are replaced as `rewriting` equates."""

    goal: Node
    using: tuple[Node, ...] = ()
    rewriting: tuple[Node, ...] = ()
    integers: bool = False


@dataclass(frozen=True)
class Branch:
    condition: Node
    steps: Steps


@dataclass(frozen=True)
class Split:
    """`goal` holds in each branch, and one of the conditions holds."""

    goal: Node
    branches: tuple[Branch, ...]


@dataclass(frozen=True)
class Generalize:
    """`goal` holds at `variable`, a new integer of which only the range is known."""

    goal: ForAll
    variable: str
    steps: Steps


@dataclass(frozen=True)
class Instance:
    known: ForAll
    term: Node


@dataclass(frozen=True)
class Monotone:
    """`function` of the new `variable` grows from `low` to `high`: the mean value theorem.

    `closed` shows that it is continuous on the segment, and `inside` that within the segment it is
    smooth, with a derivative that is not negative, or positive if `strict`.
    """

    function: Node
    variable: str
    low: Node
    high: Node
    strict: bool
    closed: Steps
    inside: Steps


@dataclass(frozen=True)
class InTheLimit:
    """`function` is not negative where the new integer `variable` is 1 or more, so neither is its limit."""

    function: Node
    variable: str
    steps: Steps


@dataclass(frozen=True)
class Side:
    variable: str
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class Numeric:
    """`goal` holds in ball arithmetic on every piece of `box`, in Taylor form of the given order.

    `splits` lists the pieces depth first: k halves the piece along side k, and -1 checks it.
    """

    goal: Node
    box: tuple[Side, ...] = ()
    splits: tuple[int, ...] = (-1,)
    precision: int = 128
    order: int = 0


Step: TypeAlias = Use | Arith | Split | Generalize | Instance | Monotone | InTheLimit | Numeric
Steps: TypeAlias = tuple[Step, ...]
