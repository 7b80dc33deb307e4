"""Claims, and the groups and papers that hold them."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, Protocol, get_args, runtime_checkable

from symbolic.proofs import Hint, Proof, Use, hints
from symbolic.scope import Scope
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import assumptions, from_sympy
from symbolic.syntax.parser import Vocabulary, parse_formula, parse_formulas
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable
from symbolic.syntax.tree import FORMULAS, Node, conjunction
from symbolic.term import Term

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "gap", "tested", "unknown", "cited", "skipped"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Formula = Any
"""Text, a term that was read, a tree or a SymPy relation."""


@runtime_checkable
class Checkable(Protocol):
    """Whatever expands into claims: a claim, a group or a bound."""

    @property
    def name(self) -> str: ...

    @property
    def claims(self) -> Sequence[Claim]: ...


class Typeset:
    """Gives LaTeX, and renders in Jupyter."""

    def latex(self, *, standalone: bool = False) -> str:
        """LaTeX to paste, which needs amsmath and amssymb; or a whole document."""
        from symbolic.typeset import latex

        return latex(self, standalone=standalone)

    def _repr_latex_(self) -> str:
        from symbolic.typeset import notebook

        return notebook(self)


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _formula(source: Any, vocabulary: Vocabulary) -> Node:
    if isinstance(source, str):
        return parse_formula(source, vocabulary)
    node = source.node if isinstance(source, Term) else source
    node = node if isinstance(node, Node) else from_sympy(node)
    if not isinstance(node, FORMULAS):
        raise ReadError(f"expected a relation such as x <= y, not {text(node)}")
    return node


def read_givens(given: Any, vocabulary: Vocabulary) -> tuple[Node, ...]:
    """The formulas in text, a tree, a SymPy relation, or a list of these."""
    found: list[Node] = []
    for source in _listed(given):
        if isinstance(source, str):
            found += parse_formulas(source, vocabulary)
        # SymPy turns x > 0 into True when x is declared positive; the assumption is kept elsewhere.
        elif type(source).__name__ != "BooleanTrue":
            found.append(_formula(source, vocabulary))
    return tuple(found)


@dataclass(eq=False)
class Claim(Typeset):
    """A statement with its domain, its givens and, if it needs one, a proof.

    `show` is one formula, or several under their equation numbers. A claim that is `cited` is
    taken on trust from the source named there, and may be `prose` with no formula. A formula is text
    or a SymPy relation, whose symbols' assumptions become givens.
    """

    name: str
    _: KW_ONLY
    let: str = ""
    given: Formula | Sequence[Formula] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    show: Formula | Mapping[str, Formula] = ""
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
        labelled = self.show if isinstance(self.show, Mapping) else {"": self.show}
        assumed, integers = assumptions(*_listed(self.given), *labelled.values())
        self.scope = Scope(self.let, self.where)
        for name in integers:
            if not self.scope.variables.setdefault(name, Variable(name, integer=True)).integer:
                raise ReadError(f"{name} is an integer in SymPy, but `let` declares it otherwise")
        self.hints: tuple[Hint, ...] = hints(self.proof)
        vocabulary = self.scope.vocabulary
        self.givens: tuple[Node, ...] = (*assumed, *read_givens(self.given, vocabulary))
        """As written, without those that the kinds of the variables imply."""
        self.shows: dict[str, Node] = {}
        """As written, by label."""
        self.statement: Statement | None = None
        """None only for a citation in prose."""
        if self.cited and isinstance(self.show, str | Mapping) and not self.show:
            return
        for label, show in labelled.items():
            self.shows[label] = _formula(show, vocabulary)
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
class Group(Typeset):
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
class Paper(Typeset):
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
