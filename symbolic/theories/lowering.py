"""The walk that lowers a claim. It offers each node to the theories, and itself handles the scalar ones.

A lowering is sound if every model of the claim gives values to the new variables at which each law holds,
and each lowered term equals the term that it came from. Then a proof carries back. It is exact if, in turn,
every point that satisfies the lowered givens comes from a model. Only then does a counterexample carry back.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from symbolic.sorts.inference import Sorts
from symbolic.sorts.setting import Premise, Setting
from symbolic.sorts.terms import INFINITY, Derivative, Measure, Nodes, Not, Order, symbol_of
from symbolic.syntax.domain import conditions, integral
from symbolic.syntax.errors import ReadError
from symbolic.syntax.negation import opposite
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Statement, Variable, unfold
from symbolic.syntax.substitution import body_at, fresh
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    And,
    Big,
    Binder,
    Call,
    Div,
    Extension,
    ForAll,
    Formula,
    Indexed,
    Mul,
    Neg,
    Node,
    Or,
    Rel,
    Var,
    conjunction,
    conjuncts,
    is_sum,
    rel,
)
from symbolic.theories.templates import abstracted, family_of, ranged_families, spelt_member

NO_GIVEN = Rel("=", ZERO, ZERO)
"""The scalar form of a premise that a theory keeps for its own laws. It is left out of the givens."""


@dataclass(frozen=True)
class Span:
    """An integer index with its scalar limits."""

    index: str
    low: Node
    high: Node | None


@dataclass(frozen=True)
class Position:
    """Where in a claim a term is being lowered."""

    spans: tuple[Span, ...] = ()
    """The sums and quantifiers around it, from the outside in."""
    entry: Nodes = ()
    """Which entry of a vector or a matrix is wanted."""
    outcome: Nodes = ()
    """At which outcome random terms are taken."""

    @property
    def indices(self) -> frozenset[str]:
        return frozenset(span.index for span in self.spans)

    def at(self, *entry: Node) -> Position:
        return replace(self, entry=entry)

    def throughout(self, formula: Node) -> Node:
        """A scalar formula, at all values of the indices that it mentions."""
        for span in reversed(self.spans):
            if span.index in formula.free:
                formula = ForAll(formula, span.index, span.low, span.high)
        return formula


TOP = Position()


class Theory:
    """A lowering of some nodes. One is made for each claim, so it may remember the terms that it has met."""

    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.sorts = lowering, lowering.sorts

    def whole(self, formula: Node, at: Position) -> Node | None:
        """The scalar form of a goal or a premise, if this theory must wrap it as a whole."""
        return None

    def part(self, node: Node, at: Position) -> Node | None:
        """The scalar form of a term or a formula, or None if it is not this theory's."""
        return None

    def finish(self) -> None:
        """Add the laws that relate the terms that were met."""

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        """A counterexample, with this theory's variables put in the user's notation."""
        return point


@dataclass(frozen=True)
class Lowered:
    statement: Statement
    gaps: Nodes = ()
    """The terms and premises whose meaning the statement does not fully hold."""
    assumed: tuple[str, ...] = ()
    """What the lowering takes for granted, in words, such as that expectations are finite."""
    prerequisite: Statement | None = None
    """That the laws have values. A given is taken to have one, so a proof counts only together with this."""
    sources: Mapping[Node, tuple[Premise, ...]] = field(default_factory=dict)
    """The premises from which each given comes. A law comes from none."""
    lowering: Lowering | None = field(default=None, compare=False)
    """None if the claim was scalar as it stood."""

    @property
    def exact(self) -> bool:
        return not self.gaps

    def witness(self, point: dict[str, Any]) -> dict[str, Any]:
        for theory in self.lowering.theories if self.lowering else ():
            point = theory.witness(point)
        return point


class Unsupported(ReadError):
    """No theory gives a node a meaning."""


class Lowering:
    def __init__(self, setting: Setting, theories: Sequence[type[Theory]], refuting: bool = False) -> None:
        self.setting, self.refuting, self.sorts = setting, refuting, Sorts(setting)
        self.premises = [premise for premise in setting.premises if premise.certain or refuting]
        self.claim: Nodes = ()
        """The goal and then the premises, unfolded, for a theory that must look ahead."""
        self.variables: dict[str, Variable] = {}
        self.givens: dict[Node, tuple[Premise, ...]] = {}
        self.laws: dict[Node, None] = {}
        self.gaps: dict[Node, None] = {}
        self.assumed: dict[str, None] = {}
        self.met: dict[tuple[Node, Position], Node] = {}
        """Each symbol and unknown term, where it stands, with its scalar form."""
        self.templates: dict[str, tuple[Node, int]] = {}
        """What each variable for an unknown term stands for, with its number of holes."""
        self._names: dict[object, str] = {}
        self._taken = {*setting.named, *setting.defined, *setting.index_sets}
        self._free: set[str] = set()
        self._bound: set[str] = set()
        self._is_plain = False
        self.ranged: set[object] = set()
        """The families over which a sum or a quantifier runs."""
        self._done: dict[tuple[Node, Position], Node] = {}
        self.theories = [theory(self) for theory in theories]

    # What a theory may call

    def lower(self, node: Node, at: Position) -> Node:
        """The scalar form of a node whose definitions are unfolded."""
        if (node, at) not in self._done:
            offers = (theory.part(node, at) for theory in self.theories)
            self._done[node, at] = next(filter(None, offers), None) or self._structure(node, at)
        return self._done[node, at]

    def new_name(self, wanted: str) -> str:
        """One that the claim does not use."""
        name = fresh(wanted, self._taken | self._bound)
        self._taken.add(name)
        return name

    def variable(self, key: object, wanted: str, *indices: Node, integer: bool = False) -> Node:
        """A variable of the theory's own, or a member of such a family. One `key` always gives the same."""
        if (key, len(indices)) not in self._names:
            name = self._names[key, len(indices)] = self.new_name(wanted)
            self.variables[name] = Variable(name, integer, tuple(f"i_{k + 1}" for k in range(len(indices))))
        name = self._names[key, len(indices)]
        return Indexed(name, indices) if indices else Var(name)

    def named(self, key: object, wanted: str) -> str:
        """A new name, which `name_of` gives from now on."""
        self._names[key, 0] = self.new_name(wanted)
        return self._names[key, 0]

    def name_of(self, key: object, arity: int = 0) -> str | None:
        """The name that `variable` gave, if it was called."""
        return self._names.get((key, arity))

    def size(self, name: str) -> Node:
        """The size of a finite set that is not empty, and is the same throughout the claim."""
        size = self.variable(name, name, integer=True)
        self.law(rel(size, ">=", 1))
        return size

    def inside(self, at: Position, letter: str, high: Node, low: Node = ONE) -> tuple[Position, Var]:
        """The position under a new sum or quantifier, with its index."""
        index = fresh(letter, self._taken | at.indices)
        self._bound.add(index)
        return replace(at, spans=(*at.spans, Span(index, low, high))), Var(index)

    def law(self, formula: Node, at: Position = TOP) -> None:
        """Add a scalar formula that holds in every model, at all values of the indices around `at`."""
        self.laws[unfold(at.throughout(formula))] = None

    def require_value(self, term: Node, at: Position) -> None:
        """For a term that only names a variable. A proof must show that each law has a value."""
        indices = (index for part in term.walk() if isinstance(part, Indexed) for index in part.indices)
        evident = {integral(index) for index in indices if self.sorts.is_integer(index, at.indices)}
        if not evident.issuperset(conditions(term)):
            self.law(self.whole(rel(term, "=", term), at), at)

    def given(self, formula: Node, at: Position, *premises: Premise) -> None:
        """Add the scalar form of what some premises say."""
        for part in conjuncts(unfold(at.throughout(formula))):
            if part is not NO_GIVEN:
                self.givens.setdefault(part, premises)

    def unknown(self, node: Node, at: Position, *, integer: bool = False, random: bool = False) -> Node:
        """A variable for a term: a family in the integers that the term holds, its outcome and its entry.

        Nothing is known of it, not even that the term's own arguments have values.
        """
        if any(isinstance(part, Order) for part in node.walk()):
            raise Unsupported("asymptotic notation may stand for another value each time")
        self.gaps[node] = None
        template, holes = abstracted(node, self.sorts, at.indices, self.ranged)
        outcome = at.outcome if random or self.sorts.is_random(node, at.indices) else ()
        indices = [*(self.lower(hole, at.at()) for hole in holes), *outcome, *at.entry]
        key = (template, len(outcome), len(at.entry))
        self.met[node, at] = self.variable(key, spelt_member(node), *indices, integer=integer)
        self.templates[self._names[key, len(indices)]] = template, len(holes)
        return self.met[node, at]

    def whole(self, formula: Node, at: Position = TOP) -> Node:
        """The scalar form of a goal or a premise."""
        self.sorts.of(formula)
        wrapped = (theory.whole(formula, at) for theory in self.theories)
        return next(filter(None, wrapped), None) or self.lower(formula, at)

    # The scalar nodes

    def _structure(self, node: Node, at: Position) -> Node:
        match node:
            case Var(name) if name in at.indices and not at.entry:
                return node
            case Var() | Indexed() if self._has_integer_indices(node, at):
                return self._symbol(node, at)
            case Not(operand):
                return self.lower(_negation(operand), at)
            case Big() | ForAll() if INFINITY not in node.children and (not at.entry or is_sum(node)):
                if self._is_linear(node):
                    return self._binder(node, at)
            case Formula() if not isinstance(node, Extension):
                return node.map(lambda child: self.lower(child, at))
            case _ if not isinstance(node, Extension | Indexed) and self._is_linear(node) and not at.entry:
                return node.map(lambda child: self.lower(child, at))
        if isinstance(node, Formula) or not self.setting.lenient:
            raise Unsupported(f"{text(node)} cannot be checked where it stands")
        return self.unknown(node, at, integer=self.sorts.role(node).integer)

    def _is_linear(self, node: Node) -> bool:
        """Whether it may be read entry by entry, where some of its operands are not numbers."""
        others = [child for child in node.children if self.sorts.of(child) != "number"]
        if not others or isinstance(node, Add | Neg | ForAll) or is_sum(node):
            return True
        return len(others) == 1 and (
            isinstance(node, Mul)
            or (isinstance(node, Div) and others[0] is node.numerator is not node.denominator)
        )

    def _has_integer_indices(self, node: Var | Indexed, at: Position) -> bool:
        if not self.setting.lenient or isinstance(node, Var):
            return True
        return family_of(node) in self.ranged and all(
            self.sorts.is_integer(i, at.indices) for i in node.children
        )

    def _symbol(self, node: Var | Indexed, at: Position) -> Node:
        role, lenient = self.sorts.role(node), self.setting.lenient
        if not lenient:
            self._require_as_declared(node)
        indices = [
            *(self.lower(index, at.at()) for index in node.children),
            *at.outcome * role.random,
            *at.entry,
        ]
        key = (symbol_of(node), role.random and len(at.outcome), len(at.entry))
        if key not in self._names:
            is_clash = lenient and (node.name in self.variables or node.name in self._bound)
            name = self._names[key] = self.new_name(node.name) if is_clash else node.name
            declared = role.indices if len(role.indices) == len(indices) else ()
            usual = tuple(f"i_{k + 1}" for k in range(len(indices)))
            self.variables.setdefault(name, Variable(name, role.integer, declared or usual))
        self.met[node, at] = Indexed(self._names[key], tuple(indices)) if indices else Var(self._names[key])
        return self.met[node, at]

    def _require_as_declared(self, node: Var | Indexed) -> None:
        setting, name = self.setting, node.name
        if name in setting.defined:
            count = len(setting.defined[name][0].parameters)
            raise ReadError(f"{name} is defined with {count} argument(s), unlike {text(node)}")
        if name in setting.named and symbol_of(node) not in setting.roles:
            count = len(setting.named[name].indices)
            raise ReadError(
                f"{name} has {count} index(es) elsewhere, but {len(node.children)} in {text(node)}"
            )
        if self.sorts.role(node).takes:
            raise ReadError(f"{name} is a function: give it an argument, as in {text(node)}(x)")

    def _binder(self, node: Big | ForAll, at: Position) -> Node:
        index, role = node.index, self.sorts.role(Var(node.index))
        # An index must hide no variable that the position or a law may mention.
        if not self._is_plain and (
            index in at.indices or index in self._free or role.random or role.takes or role.sort != "number"
        ):
            index = fresh(index, self._taken | at.indices)
        self._bound.add(index)
        low, high = self.lower(node.low, at.at()), node.high and self.lower(node.high, at.at())
        inner = replace(at, spans=(*at.spans, Span(index, low, high)))
        body = self.lower(body_at(node, Var(index)), inner)
        return node.rebound(body, index, lambda limit: self.lower(limit, at.at()))

    # Whole claims

    def _look_ahead(self, nodes: Iterable[Node]) -> None:
        self.claim = tuple(map(self.setting.unfold, nodes))
        binders = [part for node in self.claim for part in node.walk() if isinstance(part, Binder)]
        # The x of d/dx is the claim's own x.
        self._bound = {b.index for b in binders if not (isinstance(b, Derivative) and b.at is Var(b.index))}
        self._free = {name for node in self.claim for name in node.free}
        self._taken |= self._free | self._bound
        self.ranged = {family for node in self.claim for family in ranged_families(node)}
        self._is_plain = not self.setting.lenient and all(
            role.sort == "number" and not role.random and not role.takes
            for role in self.setting.roles.values()
        )
        self._is_plain &= all(_holds_only_measures(node) for node in self.claim)

    def written(self, node: Node) -> Node:
        """The scalar form of a term or a formula as written, such as a hint's."""
        if not self.claim:
            self._look_ahead([node])
        node = self.setting.unfold(node)
        self._taken |= node.free
        self.sorts.of(node)
        return self.whole(node) if isinstance(node, Formula) else self.lower(node, TOP)

    def statement(self, goal: Node) -> Lowered:
        self.setting.require_no_capture(goal)
        self._look_ahead([goal, *(premise.formula for premise in self.premises)])
        for premise, formula in zip(self.premises, self.claim[1:], strict=True):
            for part in conjuncts(formula):
                self._premise(part, premise)
        shown = unfold(self.whole(self.claim[0]))
        for theory in self.theories:
            theory.finish()
        statement = Statement.of(shown, [*self.givens, *self.laws], declared=self.variables)
        return Lowered(
            statement, tuple(self.gaps), tuple(self.assumed), self._prerequisite(), self.givens,
            None if self._is_plain else self,
        )  # fmt: skip

    def _premise(self, formula: Node, premise: Premise) -> None:
        try:
            self.given(self.whole(formula), TOP, premise)
        except Unsupported:
            if not self.setting.lenient:
                raise
            self.gaps[formula] = None

    def _prerequisite(self) -> Statement | None:
        needs = {law: [c for c in conditions(law) if not self._is_evident(c)] for law in self.laws}
        needed = list(dict.fromkeys(condition for found in needs.values() for condition in found))
        total = [law for law, found in needs.items() if not found]
        return (
            Statement.of(conjunction(needed), [*self.givens, *total], declared=self.variables)
            if needed
            else None
        )

    def _is_evident(self, condition: Node, bound: frozenset[str] = frozenset()) -> bool:
        """Whether it says that a term made of integers is an integer."""
        match condition:
            case ForAll(body, index):
                return self._is_evident(body, bound | {index})
            case Rel("=", Call("floor", (term,)), same) if term is same:
                whole = bound.union(name for name, variable in self.variables.items() if variable.integer)
                return term.free <= whole and all(
                    isinstance(part, Add | Neg | Mul | Var | Indexed) or self.sorts.is_integer(part)
                    for part in term.walk()
                )
        return False


def _holds_only_measures(node: Node) -> bool:
    """Whether it holds no sorted term but measures, which are only abbreviations of sums."""
    return node.is_scalar or all(
        isinstance(part, Measure) or not isinstance(part, Extension) for part in node.walk()
    )


def _negation(formula: Node) -> Node:
    """One level only, since a theory may take the `Not` of a part."""
    match formula:
        case Rel():
            return opposite(formula)
        case And(parts) | Or(parts):
            return (Or if isinstance(formula, And) else And)(tuple(map(Not, parts)))
        case Not(operand):
            return operand
    raise Unsupported(f"{text(formula)} cannot be negated")
