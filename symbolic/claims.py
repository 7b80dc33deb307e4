"""Claims, and groups of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from symbolic.content.claims import GRADES, VERDICTS, ClaimContent, Verdict
from symbolic.content.groups import GroupContent

__all__ = ["GRADES", "VERDICTS", "Checkable", "Claim", "Group", "Verdict"]


@runtime_checkable
class Checkable(Protocol):
    """Whatever expands into claims: a claim, a group or a bound."""

    @property
    def name(self) -> str: ...

    @property
    def claims(self) -> Sequence[Claim]: ...


class Typeset:
    """Gives LaTeX, and renders in Jupyter. The typesetter is loaded on first use."""

    def latex(self, *, standalone: bool = False) -> str:
        """LaTeX to paste, which needs amsmath and amssymb; or a whole document."""
        from symbolic.typeset import latex

        return latex(self, standalone=standalone)

    def _repr_latex_(self) -> str:
        from symbolic.typeset import notebook

        return notebook(self)


class Claim(ClaimContent, Typeset):
    """A statement with its domain, its givens and, if it needs one, a proof.

    `show` is one formula, or several under their equation numbers. A claim that is `cited` is
    taken on trust from the source named there, and may be `prose` with no formula. A formula is text
    or a SymPy relation, whose symbols' assumptions become givens.
    """

    @property
    def claims(self) -> Sequence[Claim]:
        return (self,)


class Group(GroupContent[Checkable], Typeset):
    """Several claims that are reported as one result, under the worst of their verdicts."""

    @property
    def claims(self) -> Sequence[Claim]:
        return tuple(claim for part in self.parts for claim in part.claims)
