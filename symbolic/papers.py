"""A paper: results by id."""

from __future__ import annotations

from dataclasses import dataclass

from symbolic import catalog
from symbolic.claims import Checkable, Claim, Typeset
from symbolic.content.groups import PaperContent
from symbolic.content.outline import Chapter, Hypothesis, PaperOutline, Parts, Passage
from symbolic.syntax.errors import ReadError

__all__ = ["Chapter", "Hypothesis", "Paper", "PaperOutline", "Parts", "Passage"]


@dataclass(eq=False)
class Paper(PaperContent[Checkable], Typeset):
    """A paper's results by id. Publish one under the entry point group `lemmata.papers`."""

    def __post_init__(self) -> None:
        if self.outline and sorted(p.key for p in self.outline.passages) != sorted(self.results):
            raise ReadError(f"the outline of {self.id} must have one passage for each result")
        # A result that is one claim names it, even if a group holds that claim too.
        for key, result in sorted(self.results.items(), key=lambda item: not isinstance(item[1], Claim)):
            for claim in result.claims:
                if claim.id == claim.name:
                    claim.id = f"{self.id}/{key}"

    def latex(self, *, standalone: bool = False, full: bool = False) -> str:
        """As for a claim. With an outline it is a note, unless it is asked for in `full`."""
        from symbolic.typeset import latex

        return latex(self, standalone=standalone, stated=catalog.find, full=full)
