"""What a claim says, and the hint that appeals to one."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args

from symbolic.content.proofs import Hint, Proof, hints
from symbolic.sorts.parser import Vocabulary, parse_formula
from symbolic.sorts.roles import role_of_kind
from symbolic.sorts.setting import Premise, Setting, Supplied
from symbolic.sorts.sympy_forms import sorted_from_sympy
from symbolic.syntax.errors import ReadError
from symbolic.syntax.from_sympy import assumptions, is_sympy
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, unfold
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import Formula, Node, conjunction
from symbolic.term import Term
from symbolic.theories import Lowered, lower, scalar

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "gap", "tested", "unknown", "cited", "skipped"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Grade = Literal["false", "depends on the reading", "missing hypothesis", "typo", "proof only"]
GRADES: tuple[Grade, ...] = get_args(Grade)
"""How much is wrong with a result that is refuted or has a gap, the gravest first."""
Written = Any
"""Text, a term that was read, a tree or a SymPy relation."""


def _listed(given: Any) -> Sequence[Any]:
    return given if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _formula(source: Any, vocabulary: Vocabulary) -> Node:
    if isinstance(source, str):
        return parse_formula(source, vocabulary)
    node = source.node if isinstance(source, Term) else source
    node = node if isinstance(node, Node) else sorted_from_sympy(node)
    if not isinstance(node, Formula):
        raise ReadError(f"expected a relation such as x <= y, not {text(node)}")
    return node


def assume(setting: Setting, given: Any) -> Setting:
    """`setting` with the formulas in text, a tree, a SymPy relation, or a list of these."""
    for source in _listed(given):
        if isinstance(source, str | Supplied):
            setting = setting.extended(given=source)
        elif isinstance(source, Premise):
            setting = setting.assuming([source])
        # SymPy turns x > 0 into True when x is declared positive. `assumptions` finds that on the symbol.
        elif not _is_settled(source):
            setting = setting.assuming([Premise(_formula(source, setting.vocabulary))])
    return setting


def _is_settled(source: Any) -> bool:
    return type(source).__name__ == "BooleanTrue"


def check_grade(grade: str | None) -> None:
    if grade is not None and grade not in GRADES:
        raise ReadError(f"grade must be one of {', '.join(GRADES)}, not {grade!r}")


def read_givens(given: Any, setting: Setting) -> tuple[Node, ...]:
    return tuple(assume(replace(setting, premises=()), given).givens)


@dataclass(eq=False)
class ClaimContent:
    """The fields of a `Claim`, read into trees."""

    is_axiom = False
    """Whether it is one of the kernel's facts."""
    name: str
    _: KW_ONLY
    within: Setting | None = None
    """A setting that several claims share. `let`, `where` and `given` extend it."""
    let: str = ""
    given: Written | Sequence[Written] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    show: Written | Mapping[str, Written] = ""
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
    example: Mapping[str, Any] = field(default_factory=dict)
    """A point that meets the givens, written like `counterexample`, for givens that are hard to sample."""
    grade: Grade | None = None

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
        check_grade(self.grade)
        labelled = self.show if isinstance(self.show, Mapping) else {"": self.show}
        self.setting = assume(self._declared(labelled.values()), self.given)
        sources = dict.fromkeys(p.source for p in self.setting.premises if isinstance(p.source, ClaimContent))
        self.hints: tuple[Hint, ...] = (*hints(self.proof), *(Supply(source, ()) for source in sources))
        self.givens: tuple[Node, ...] = tuple(self.setting.givens)
        """As written, without those that the kinds of the variables imply."""
        self.shows: dict[str, Node] = {}
        """As written, by label."""
        self.known_values: Mapping[str, Node] = {}
        """Those of its integrals and the like, by their variables."""
        self.lowered: Lowered | None = None
        """None only for a citation in prose."""
        if self.cited and isinstance(self.show, str | Mapping) and not self.show:
            return
        for label, show in labelled.items():
            self.shows[label] = _formula(show, self.setting.vocabulary)
        if not self.shows:
            raise ReadError("there is nothing to show")
        self.lowered = lower(self.setting, self.goal)
        for variable in self.lowered.statement.variables:
            if variable.name in self.setting.index_sets:
                raise ReadError(f"the index {variable.name} is free: sum over it, or write 'for all'")

    def _declared(self, shows: Iterable[Written]) -> Setting:
        """The setting before the givens, with what SymPy's symbols assume."""
        assumed, integers = assumptions(*_listed(self.given), *shows)
        if any(map(_is_settled, _listed(self.given))) and not all(map(is_sympy, shows)):
            raise ReadError(
                "SymPy reduced a given to True, and its symbols' assumptions do not reach a statement "
                "in text: write the given as text too"
            )
        setting = (self.within or Setting()).extended(let=self.let, where=self.where)
        for name in integers:
            if name not in setting.named:
                setting = setting.declaring({(name, 0): role_of_kind("integer")})
            elif not setting.named[name].integer:
                raise ReadError(f"{name} is an integer in SymPy, but `let` declares it otherwise")
        return setting.assuming(map(Premise, assumed))

    @property
    def goal(self) -> Node:
        return conjunction(list(self.shows.values()))

    @property
    def statement(self) -> Statement | None:
        """What the kernel must prove."""
        return self.lowered.statement if self.lowered else None

    @cached_property
    def refutable(self) -> Lowered:
        """What the refuter attacks. A counterexample to it counts only if it is exact."""
        assert self.lowered
        is_same = self.lowered.exact and all(premise.certain for premise in self.setting.premises)
        return (
            self.lowered
            if is_same and not self.setting.lenient
            else lower(self.setting, self.goal, refuting=True)
        )

    def restated(self, lowered: Lowered, refutable: Lowered, values: Mapping[str, Node]) -> Self:
        """The same claim, once laws have been added to its statement and `values` put for some variables."""
        other = copy(self)
        other.lowered, other.refutable, other.known_values = lowered, refutable, values
        return other

    def scalar(self, node: Node) -> Node:
        """A hint's term or formula, in the variables of `statement`."""
        lowering = self.lowered.lowering if self.lowered else None
        if lowering is None:
            return scalar(self.setting, node)
        return substitute(unfold(lowering.written(node)), self.known_values)

    def at(self, **values: str) -> Hint:
        """This claim, as a reason. A variable that is left out keeps its name.

        A family takes a term in its declared indices, or in others as in "y -> q[b, y]". An index
        takes an index of the set that replaces its own.
        """
        known = (
            [*self.setting.index_sets, *(v.name for v in self.statement.variables)] if self.statement else []
        )
        for name in values:
            if name not in known:
                raise ReadError(f"{self.name} has no variable {name}; it has {', '.join(known) or 'none'}")
        return Appeal(self, tuple((name, str(value)) for name, value in values.items()))

    def supplies(self, formulas: str) -> Supplied:
        """A given that stands for this citation. Whatever is proved under it rests on the citation."""
        if not self.cited:
            raise ReadError(f"{self.name} is not cited, so it supplies no given: use it in the proof")
        return Supplied(formulas, self)


@dataclass(frozen=True)
class Appeal(Hint):
    """The use of a claim at some values."""

    claim: ClaimContent | None
    """None stands for the induction hypothesis."""
    values: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Supply(Appeal):
    """The mention of a citation that supplies a given. A claim adds these to its proof by itself."""


def smaller(**values: str) -> Hint:
    """The claim itself, at values where the measure is smaller and not negative."""
    return Appeal(None, tuple(values.items()))
