"""Claims, and the groups and papers that hold them."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, Protocol, get_args, runtime_checkable

from symbolic.proofs import Hint, Proof, Use, hints
from symbolic.scope import Scope
from symbolic.syntax.errors import ReadError
from symbolic.syntax.parser import parse_formula, parse_formulas
from symbolic.syntax.statement import Statement
from symbolic.syntax.tree import Node, conjunction

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "gap", "tested", "unknown", "cited", "skipped"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


@runtime_checkable
class Checkable(Protocol):
    """Whatever expands into claims: a claim, a group or a bound."""

    @property
    def name(self) -> str: ...

    @property
    def claims(self) -> Sequence[Claim]: ...


@dataclass(eq=False)
class Claim:
    """A statement with its domain, its givens and, if it needs one, a proof.

    `show` is one formula, or several under their equation numbers. A claim that is `cited` is
    taken on trust from the source named there, and may be `prose` with no formula.
    """

    name: str
    _: KW_ONLY
    let: str = ""
    given: str | Node | Sequence[str | Node] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    show: str | Node | Mapping[str, str] = ""
    proof: Proof = ()
    cited: str = ""
    prose: str = ""
    counterexample: Mapping[str, Any] = field(default_factory=dict)
    """A point to try first: "p/q" for each variable, and nested lists for each family."""
    expect: Verdict | None = None
    note: str = ""
    notation: Mapping[str, str] = field(default_factory=dict)
    """LaTeX for names, such as {"K": r"|\\mathcal{Z}|-1"}."""
    id: str = ""
    """How reports name it. A paper sets this for its results; otherwise it is the name."""

    def __post_init__(self) -> None:
        self.id = self.id or self.name
        author = sys._getframe(2)
        self.file, self.line = author.f_code.co_filename, author.f_lineno
        try:
            self._read()
        except ReadError as error:
            raise ReadError(f"{error.cause} (in {self.name})", error.text, error.position) from None

    def _read(self) -> None:
        if self.expect is not None and self.expect not in VERDICTS:
            raise ReadError(f"expect must be one of {', '.join(VERDICTS)}, not {self.expect!r}")
        self.scope = Scope(self.let, self.where)
        self.hints: tuple[Hint, ...] = hints(self.proof)
        vocabulary = self.scope.vocabulary
        self.givens: tuple[Node, ...] = tuple(
            formula
            for given in ([self.given] if isinstance(self.given, str | Node) else self.given)
            for formula in ([given] if isinstance(given, Node) else parse_formulas(given, vocabulary))
        )
        """As written, without those that the kinds of the variables imply."""
        self.shows: dict[str, Node] = {}
        """As written, by label."""
        self.statement: Statement | None = None
        """None only for a citation in prose."""
        if self.cited and not self.show:
            return
        labelled = self.show if isinstance(self.show, Mapping) else {"": self.show}
        for label, show in labelled.items():
            self.shows[label] = show if isinstance(show, Node) else parse_formula(show, vocabulary)
        if not self.shows:
            raise ReadError("there is nothing to show")
        goal = self.scope.unfold(conjunction(list(self.shows.values())))
        givens = [*self.scope.implied, *map(self.scope.unfold, self.givens)]
        self.statement = Statement.of(goal, givens, declared=self.scope.variables)
        for variable in self.statement.variables:
            if variable.name in self.scope.index_sets:
                raise ReadError(f"the index {variable.name} is free: sum over it, or write 'for all'")

    @property
    def claims(self) -> Sequence[Claim]:
        return (self,)

    def at(self, **values: str) -> Hint:
        """This claim, as a reason. A variable that is left out keeps its name.

        A family takes a term in its declared indices, or in others as in "y -> q[b, y]". An index
        takes an index of the set that replaces its own.
        """
        known = (
            [*self.scope.index_sets, *(v.name for v in self.statement.variables)] if self.statement else []
        )
        for name in values:
            if name not in known:
                raise ReadError(f"{self.name} has no variable {name}; it has {', '.join(known) or 'none'}")
        return Use(self, tuple((name, str(value)) for name, value in values.items()))


@dataclass(eq=False)
class Group:
    """Several claims that are reported as one result, under the worst of their verdicts."""

    name: str
    parts: Sequence[Checkable]
    _: KW_ONLY
    expect: Verdict | None = None
    note: str = ""

    @property
    def claims(self) -> Sequence[Claim]:
        return tuple(claim for part in self.parts for claim in part.claims)


@dataclass(eq=False)
class Paper:
    """A paper's results by id. Publish one under the entry point group `lemmata.papers`."""

    id: str
    title: str
    results: Mapping[str, Checkable]

    def __post_init__(self) -> None:
        # A result that is one claim names it, even if a group holds that claim too.
        for key, result in sorted(self.results.items(), key=lambda item: not isinstance(item[1], Claim)):
            for claim in result.claims:
                if claim.id == claim.name:
                    claim.id = f"{self.id}/{key}"
