"""How a paper is presented: its sections, what states each result, and the steps that a reader needs.

None of this is checked. In its text, a formula stands between backticks.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from symbolic.content.bounds import BoundContent
from symbolic.content.claims import ClaimContent
from symbolic.sorts.setting import Setting


@dataclass(frozen=True)
class Passage:
    """One result."""

    key: str
    _: KW_ONLY
    title: str = ""
    """By default the result's name."""
    states: Sequence[ClaimContent] | Literal["bound", "optimum"] = ()
    """Some of its claims, and by default all; or the catalogue's bound of that id, or its real optimum."""
    lead: str = ""
    """Text before the statement."""
    gist: str = ""
    """For the terminal, which shows no hypotheses: the few words without which the formula would mislead."""
    repeats: bool = False
    """Whether the statement is an earlier one, as the lead says."""
    proof: Sequence[str | ClaimContent] = ()
    """Text, and claims whose numbered steps are displayed."""


@dataclass(frozen=True)
class Hypothesis:
    """A setting that is set out once, and then named by each statement that has all of it."""

    name: str
    """With no name, it holds from there on."""
    text: str
    setting: Setting


Parts = Sequence[str | Hypothesis | Passage]


@dataclass(frozen=True)
class Chapter:
    title: str
    parts: Parts


@dataclass(frozen=True)
class PaperOutline:
    legend: str
    """What the symbols of the statements mean."""
    sections: Sequence[Chapter]
    _: KW_ONLY
    introduction: str = ""
    table: Sequence[BoundContent] = ()
    """The bounds to set side by side."""
    notation: Mapping[str, str] = field(default_factory=dict)
    """LaTeX for names in the text."""
    shorter: Mapping[str, str] = field(default_factory=dict)
    """LaTeX to replace what the claims' own notation gives."""

    @property
    def passages(self) -> Iterator[Passage]:
        return (part for section in self.sections for part in section.parts if isinstance(part, Passage))
