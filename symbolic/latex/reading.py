"""What is known of the letters of a formula before it is read, and what reading it found."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Set
from dataclasses import dataclass, field
from typing import Literal

from symbolic.latex.names import Spelling, name_of
from symbolic.latex.tokens import Refusal
from symbolic.syntax.tree import Node

Bracketing = Literal["call", "product", "either"]
Topic = Literal[
    "entropy", "differential entropy", "continuous entropy", "quantum entropy", "other norms", "T counts",
    "complex spaces", "measures", "frobenius", "fractional parts", "kets",
]  # fmt: skip
_MOST_WORK = 200_000


@dataclass
class Reading:
    """Letters go by their names, without scripts: `\\hat{p}_i` goes by `\\hat{p}`."""

    in_document: bool = False
    """Whether unknown notation is kept as it is, and doubts are noted, rather than refused."""
    is_prose: bool = False
    """Whether assumptions are the paper's own, and not written for lemmata by its conventions."""
    bracketing: Callable[[str, bool], Bracketing] = lambda name, has_subscript: "either"
    """What a bracket after a letter holds: its argument, or a factor."""
    arguments: Mapping[str, Set[str]] = field(default_factory=dict)
    """For a letter that is applied somewhere, the letters at which it is, in lower case."""
    applied_nearby: Container[str] = ()
    overloaded: Container[str] = ()
    """The letters that name another law for each variable, as in p(x), p(y) and p(x | y)."""
    initials: Container[str] = ()
    """The capitals that only ever begin a name such as MSE(x)."""
    numbers: Container[str] = ()
    arrays: Container[str] = ()
    """The vectors and matrices."""
    vectors: Container[tuple[str, bool]] = ()
    """By their names, and whether they have a subscript."""
    random: Container[str] = ()
    """The letters that the text calls random nearby, if a plain E may be its sign for a mean."""
    senders: Container[str] = ()
    """The letters whose X_1^n is one of several sequences, since X_2^n or X^n is written too."""
    iterates: Container[str] = ()
    """The letters whose superscript counts rounds, and is no power."""
    upper_indices: Container[str] = ()
    """The letters that are the superscript of an iterate nearby."""
    quantities: Container[str] = ()
    """The numbers that more than standing in a superscript shows to be such."""
    things: Container[str] = ()
    """What the text calls a function, a measure, a set or the like."""
    sets: Container[str] = ()
    """The capitals that are sets, groups or events."""
    set_valued: Container[str] = ()
    operators: Container[str] = ()
    masses: Container[str] = ()
    """The measures whose mass need not be 1."""
    words: Container[str] = ()
    """The runs of letters that the document uses as one name."""
    variables: Container[str] = ()
    """Of e and pi, those that are not the constants."""
    topics: Container[Topic] = ()
    log_base: Node | None = None
    doubts: list[str] = field(default_factory=list)
    spellings: dict[Node, Spelling] = field(default_factory=dict)
    """How each symbol was written, with its subscripts."""
    letters: dict[str, str] = field(default_factory=dict)
    """The letter that leads each name, with its font and its accents."""
    perhaps: list[Node] = field(default_factory=list)
    """What the assumptions that were read may also mean, as that R_+ leaves out 0."""
    read: dict[object, tuple[Node, list[str]]] = field(default_factory=dict)
    """Each bracket that was read, with its doubts. Unknown notation and edited steps meet it many times."""
    work: int = 0

    def letter(self, name: str) -> str:
        """The letter by which a symbol that was read goes here."""
        return name_of((self.letters.get(name, name),))

    def doubt(self, cause: str, at: int) -> None:
        """Note a reading that is customary but not certain. Outside a document it is refused."""
        if not self.in_document:
            raise Refusal(cause, at)
        self.doubts.append(cause)

    def count(self, at: int) -> None:
        """Unknown notation is tried in several ways, which must not go on without end."""
        self.work += 1
        if self.work > _MOST_WORK:
            raise Refusal(f"the formula takes too long to read; the limit is {_MOST_WORK:,} terms", at)
