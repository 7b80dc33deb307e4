"""A project as pdflatex prints it: a flat list of blocks, with macros expanded and files followed.

`Let $x > 0$.` is `Words("Let ")`, `Inline(x > 0)` and `Words(".")`. Each block's `at` is a number that
`Typescript.place` turns into a file and a line.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbolic.latex.tokens import Token
from symbolic.syntax.errors import ReadError

NUMBER = r"\number "
"""The text of a token that ends a numbered row of a display. Its `remark` is the number, such as "(3.2)"."""
COMMENT = "%"
"""The text of a token that stands in a display for the next of its `comments`."""

BRANCH = "branch of a program"
"""The name of the environment that stands for the reach of an `\\If`."""


@dataclass(frozen=True)
class Words:
    """Printed prose, without fonts or braces. A tie is a blank."""

    text: str
    at: int


@dataclass(frozen=True)
class Inline:
    tokens: tuple[Token, ...]
    at: int


@dataclass(frozen=True)
class Comment:
    """`% lemmata: given x > 0` has the keyword "given". The macros in its tokens are expanded."""

    keyword: str
    tokens: tuple[Token, ...]
    at: int


@dataclass(frozen=True)
class Display:
    environment: str
    """Without its star; `displaymath` for \\[ and $$."""
    tokens: tuple[Token, ...]
    """A `\\begin` or `\\end` carries its name in `remark`. What could not be followed is a BROKEN token."""
    at: int
    comments: tuple[Comment, ...] = ()
    unread: str = ""
    """Why it may not print as its tokens say, as when it is never closed."""


@dataclass(frozen=True)
class Begin:
    """An environment opens. A footnote and a caption count as environments of those names."""

    name: str
    at: int
    heading: str = ""
    """For a theorem-like one or a proof, the word that is printed, such as "Lemma" or "Proof"."""
    number: str = ""
    title: tuple[Block, ...] = ()
    """Its optional argument, as in "Proof of Lemma 3"."""


@dataclass(frozen=True)
class End:
    name: str
    at: int


@dataclass(frozen=True)
class Heading:
    level: int
    """0 for a chapter, 1 for a section, and so on to 4 for \\paragraph."""
    number: str
    title: tuple[Block, ...]
    at: int


@dataclass(frozen=True)
class Mark:
    """`ref` is any of \\ref, \\eqref, \\cref and their kin, once for each label. `break` ends a paragraph."""

    kind: Literal["label", "ref", "cite", "item", "break"]
    argument: str
    at: int


Block = Words | Inline | Comment | Display | Begin | End | Heading | Mark


def words_of(title: Sequence[Block]) -> str:
    return "".join(part.text for part in title if isinstance(part, Words))


class CommentError(ReadError):
    """A lemmata comment cannot be read."""


@dataclass(frozen=True)
class Caveat:
    """Something that may have kept printed text from being read."""

    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Spot:
    """A place in a source, for a person to look at."""

    file: str
    line: int
    column: int
    excerpt: str
    """The line, or of a long one the part around the place."""
    part: str = ""
    """In a notebook, as "cell 3"."""


@dataclass
class Typescript:
    place: Callable[[int], tuple[str, int]]
    spot: Callable[[int], Spot]
    blocks: list[Block] = field(default_factory=list)
    warnings: list[Caveat] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """Every file that was read."""
