"""A step of a document, with all that judging it needs. It is plain data, so that a worker can take it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from proofs_checks.documents.known import Known, Size
from symbolic.latex.reading import Reading
from symbolic.latex.tokens import Token
from symbolic.sorts.terms import Symbol
from symbolic.syntax.tree import Node, Rel

StepRole = Literal["claim", "definition", "assumption", "other"]
DENIED, ABSURD, RECALLED, SYMMETRIC = NOT_MEANT = (
    "its sentence may limit or deny it",
    "it stands in an argument by contradiction",
    "it recalls a range that may be given elsewhere",
    "the text may appeal to a symmetry",
)
"""The doubts under which even a wrong sign may be no slip."""
UNREAD_CONDITION = "a condition in its sentence was not read"
CHOSEN = "the text may choose a value or a case in words"


@dataclass(frozen=True)
class Habit:
    """How the document uses a symbol."""

    sort: str | None = None
    is_random: bool = False
    is_fixed: bool = False
    is_positive: bool = False
    """Whether it stands where only a positive number would, as under a root."""
    is_capital: bool = False
    is_declared: bool = False
    """Whether a comment gives its sort."""
    size: Size = ()
    has_zeroth: bool = False
    """Whether it is written with the subscript 0 nearby."""


@dataclass(frozen=True)
class Typed:
    """A step as it was typed, with its macros expanded."""

    left: tuple[Token, ...]
    sign: Token
    right: tuple[Token, ...]
    reading: Reading


@dataclass
class DocumentStep:
    id: str
    file: str
    line: int
    """That of its relation sign."""
    statement: str
    """How it was read, in plain text; or its LaTeX, if it was not."""
    skipped: str = ""
    """Why it is not judged."""
    role: StepRole = "claim"
    label: str = ""
    names: tuple[str, ...] = ()
    """The `\\label`s of its equation and of what it stands in."""
    goal: Rel | None = None
    source: Typed | None = None
    doubts: tuple[str, ...] = ()
    """Reasons why a failure need not be a slip."""
    givens: tuple[Known, ...] = ()
    """The hypotheses and definitions that bear on it."""
    earlier: tuple[Known, ...] = ()
    """The steps that it may use, those that the text names first."""
    habits: Mapping[Symbol, Habit] = field(default_factory=dict)
    is_inline: bool = False
    is_alone: bool = True
    """Whether it is a whole formula, and no link of a longer chain."""
    customs: frozenset[str] = frozenset()
    """The topics of `patterns.TOPICS` that the text speaks of here, such as "matrices" or "rounding"."""
    arbitrary: tuple[Node, ...] = ()
    """The letters at all of whose values its sentence says that it holds."""
    tunes: bool = False
    """Whether the text says that it gives a parameter its best value."""
    is_routine: bool = False
    """Whether the text puts it down to a tool that holds of any terms, such as Jensen's inequality."""
    cites_unread: bool = False
    """Whether the text gives as its reason a result that lemmata could not take up."""
    theorems: tuple[str, ...] = ()
    """The well-known results that the text names here, such as "pinsker"."""
    at: int = 0
    """The place of its relation sign in the typescript."""
    theorem: int | None = None
    """The place there of the theorem or lemma in whose statement or proof it stands."""
    is_stated: bool = False
    """Whether it stands in that statement."""
