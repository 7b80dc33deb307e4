"""The numbers that the PDF shows beside the rows of a display.

In a paper's first `align`, the rows `a`, `b \\nonumber` and `c \\tag{*}` get (1), nothing and (*).
"""

from __future__ import annotations

from proofs_checks.documents.tex import counters
from proofs_checks.documents.tex.blocks import NUMBER
from proofs_checks.documents.tex.expansion import Expander
from proofs_checks.documents.tex.vocabulary import ONE_NUMBER
from symbolic.latex.tokens import Token

_LONGEST_TAG = 200


class RowNumbers:
    def __init__(self, tex: Expander, environment: str) -> None:
        self.tex = tex
        self.automatic = not environment.endswith("*") and environment != "displaymath"
        self.has_rows = environment.rstrip("*") not in ONE_NUMBER | {"displaymath"}
        self.start = 0

    def end_row(self, tokens: list[Token], at: int) -> None:
        """Add the number, if it has one, of the row with which `tokens` end."""
        wanted, number = self.automatic, ""
        for position in range(self.start, len(tokens)):
            text = tokens[position].text
            if text in (r"\nonumber", r"\notag", r"\IEEEnonumber", r"\IEEEyesnumber"):
                wanted = text == r"\IEEEyesnumber"
            elif text == r"\tag":
                number = self._tag(tokens[position], tokens[position + 1 : position + _LONGEST_TAG])
        if wanted and not number and not self._only_cited_rows():
            number = f"({counters.step(self.tex, 'equation')})"
        if number:
            tokens.append(Token(NUMBER, at, remark=number))
        self.start = len(tokens)

    def _only_cited_rows(self) -> bool:
        """Then the numbers depend on the references of the whole paper, and none is given."""
        packages = self.tex.loading.packages
        return "autonum.sty" in packages or "showonlyrefs" in packages.get("mathtools.sty", ())

    def _tag(self, tag: Token, following: list[Token]) -> str:
        with self.tex.isolated(following):
            bare = self.tex.stream.take("*")
            text = "".join(t.text for t in self.tex.stream.argument(tag) if t.text not in ("$", "{", "}"))
        return text.strip() if bare else f"({text.strip()})"
