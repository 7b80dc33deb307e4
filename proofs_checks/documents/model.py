"""The claim that a step makes: its relation, with what the comments and the notation say of its terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from proofs_checks.documents.assumptions import Assumptions, atoms_of
from proofs_checks.documents.expectations import Expectations, is_expectation
from symbolic.latex.atoms import EXPECTATION, Atom, Reading
from symbolic.latex.families import Binders, Naming, counted, whole_parts
from symbolic.latex.groups import joined
from symbolic.latex.letters import core
from symbolic.latex.tokens import Refusal
from symbolic.syntax.domain import integral
from symbolic.syntax.tree import ONE, Big, Call, Div, ForAll, Mul, Neg, Node, Pow, Rel, Var, conjuncts, rel

_BOLD = (r"\mathbf{", r"\boldsymbol{", r"\vec{")


@dataclass(frozen=True)
class Model:
    shown: Node
    """The goal, with each expectation as it was written rather than as a sum."""
    goal: Node
    givens: tuple[Node, ...]
    integers: tuple[str, ...]
    undeclared: tuple[str, ...]
    """In LaTeX, the variables that no comment names."""
    opaque: tuple[str, ...]
    notes: tuple[str, ...]
    """What was assumed beyond the comments."""
    unsigned: tuple[Node, ...]
    """That the opaque terms are positive, for a document without comments."""
    assumes: bool
    """Whether any given comes from elsewhere than the comments."""


def _is_array(atom: Atom, matrices: Collection[str], declared: Collection[str]) -> bool:
    if atom.name in declared:
        return False
    is_bold = atom.words[0].startswith(_BOLD) or core(atom.words[0]).startswith(_BOLD)
    return atom.kind == "array" or (atom.kind == "variable" and (is_bold or atom.words[0] in matrices))


def _require_linear(reading: Reading, goal: Node, arrays: set[Node], at: int) -> None:
    """A linear relation among vectors or matrices holds entry by entry. No other is one among numbers."""
    holds: dict[Node, bool] = {}
    for node in goal.walk():
        inside = [holds[child] for child in node.children]
        holds[node] = node in arrays or any(inside)
        is_linear = {Mul: sum(inside) <= 1, Div: not any(inside[1:]), Pow: not any(inside)}.get(
            type(node), True
        )
        if isinstance(node, Call | Big) and any(inside):
            is_linear = node.name == EXPECTATION if isinstance(node, Call) else node.kind == "Sum"
        if not is_linear:
            names = ", ".join(
                joined(a.words) for a in atoms_of(reading, node) if reading.add(a.words, a.kind) in arrays
            )
            raise Refusal(
                f"{names} may be vectors or matrices, and only their sums and multiples are read", at
            )


def _for_all(reading: Reading, formula: Node, binders: Binders) -> Node:
    """`formula` at all values of those indices that it holds."""
    for binder in reversed(binders):
        if reading.depends(formula, reading.index(binder).words):
            formula = ForAll(formula, binder.index, binder.low, binder.high)
    return formula


def _terms(reading: Reading, formulas: Sequence[Node]) -> Iterator[tuple[Var, Atom, Binders]]:
    """Each variable and opaque term, where it occurs. The index of a sum is neither."""
    found = dict.fromkeys(place for formula in formulas for place in reading.occurrences(formula))
    for node, binders in found:
        if isinstance(node, Var) and all(binder.index != node.name for binder in binders):
            yield node, reading.atoms[node.name], binders


def _ranges(reading: Reading, formulas: Sequence[Node]) -> Iterator[Node]:
    for node, atom, binders in _terms(reading, formulas):
        if atom.kind in ("nonnegative", "probability", "cardinality"):
            yield _for_all(reading, rel(node, ">=", 0), binders)
        if atom.kind == "probability":
            yield _for_all(reading, rel(node, "<=", 1), binders)
        if atom.kind == "size":
            yield rel(node, ">=", 1)


def _lifted(reading: Reading, givens: Sequence[Node], goal: Node) -> Iterator[Node]:
    """Under a sum over i, a given on a_i is one on every term."""
    stacks = dict.fromkeys(binders for _, binders in reading.occurrences(goal) if binders)
    for given in givens:
        yield given
        for binders in stacks:
            indices = [reading.index(binder).words for binder in binders]
            if any(
                a.mentions(index) and a.words not in indices
                for a in atoms_of(reading, given)
                for index in indices
            ):
                yield _for_all(reading, given, binders)


def _counts(reading: Reading, goal: Node) -> Iterator[str]:
    """The variables that the notation shows to be integers."""
    for node in goal.walk():
        match node:
            case Call("factorial" | "binomial", args):
                yield from whole_parts(reading, args[-1])
            case Pow(Neg(base), exponent) if base is ONE:
                yield from whole_parts(reading, exponent)


def _connected(goal: Node, givens: Mapping[Node, Node]) -> list[Node]:
    """The keys of those givens that share a name with the goal, directly or through others."""
    names, size = set(goal.free), -1
    while size != len(names):
        size = len(names)
        names.update(*(given.free for given in givens.values() if not names.isdisjoint(given.free)))
    return [key for key, given in givens.items() if given.free <= names]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


def _as_written(node: Node) -> Node:
    """`node` with each expectation as one term."""
    return node.children[2] if is_expectation(node) else node.map(_as_written)


class Modeller:
    """Gathers the givens of one step. Its trees are the parser's, until `model` names their atoms."""

    def __init__(
        self, reading: Reading, relation: Rel, conditions: Sequence[Node], assumptions: Assumptions
    ) -> None:
        self.reading, self.assumptions = reading, assumptions
        self.written = self.goal = assumptions.unfolded(reading, relation)
        self.conditions = [assumptions.unfolded(reading, condition) for condition in conditions]
        has_sums = any(isinstance(node, Big) for node in self.written.walk())
        related = assumptions.related(reading, [relation, *conditions], by_stem=has_sums)
        givens = [*(assumptions.unfolded(reading, given) for given in related), *self.conditions]
        self.givens = list(
            _lifted(reading, [part for given in givens for part in conjuncts(given)], self.goal)
        )
        self.notes: list[str] = []
        self.arrays: set[Node] = set()
        self.unsigned: list[Node] = []

    def require_numbers(self, matrices: Collection[str], at: int) -> None:
        terms = _terms(self.reading, [self.written])
        self.arrays = {node for node, atom, _ in terms if _is_array(atom, matrices, self.assumptions.named)}
        _require_linear(self.reading, self.written, self.arrays, at)

    def sum_expectations(self) -> None:
        if not any(is_expectation(node) for formula in (self.goal, *self.givens) for node in formula.walk()):
            return
        expectations = Expectations(self.reading, self.written)
        self.goal = expectations.summed(self.written)
        self.givens = [*map(expectations.summed, self.givens), *expectations.surely(self.givens)]
        for node, _, binders in list(_terms(self.reading, [self.goal, *self.givens])):
            if node in expectations.weights:
                self.givens.append(_for_all(self.reading, expectations.total(node), binders))
        if self.goal is not self.written:
            self.notes.append("where the expectations are finite")
        if expectations.constants:
            names = (joined(expectations.atom(node).words) for node in expectations.constants)
            self.notes.append(f"taking {_listed(names)} as not random")

    def assume_positive(self) -> None:
        names = []
        for node, atom, binders in _terms(self.reading, [self.goal]):
            if node not in self.arrays and atom.kind != "size":
                sign = _for_all(self.reading, rel(node, ">", 0), binders)
                (self.unsigned if atom.is_opaque else self.givens).append(sign)
                names += [] if atom.is_opaque else [joined(atom.words)]
        if names:
            self.notes.insert(0, f"for positive values of {_listed(names)}")

    def integers(self) -> tuple[set[str], list[str]]:
        """The names of all integers, and of those among them that only the notation shows to be so."""
        reading, formulas = self.reading, [self.goal, *self.givens]
        terms = list(_terms(reading, formulas))
        stated = {integral(node): atom.name for node, atom, _ in terms if integral(node) in self.givens}
        sizes = [atom.name for _, atom, _ in terms if atom.kind in ("size", "cardinality")]
        whole = {*self.assumptions.integers, *sizes, *stated.values()}
        implied = [n for n in (*counted(reading, formulas), *_counts(reading, self.goal)) if n not in whole]
        whole.update(implied)
        # Of a family only the members that occur are whole, so that takes a given.
        members = [
            _for_all(reading, integral(n), b) for n, a, b in terms if a.name in whole and a.kind != "size"
        ]
        self.givens = [given for given in self.givens if given not in stated]
        self.givens += [member for member in members if isinstance(member, ForAll)]
        return whole, implied

    def unknowns(self) -> list[Atom]:
        """What the step holds that the text may have given a meaning."""
        shown = _as_written(self.written)
        # A condition such as u = x/2 only names a value.
        limiting = [
            _as_written(condition)
            for condition in self.conditions
            if not condition.free.isdisjoint(shown.free)
            and not (
                isinstance(condition, Rel) and condition.op == "=" and condition.left not in shown.walk()
            )
        ]
        atoms = dict.fromkeys(atom for _, atom, _ in _terms(self.reading, [shown, *limiting]))
        # After "let a_1 = 2", the a_i under a sum are no longer free.
        summed = [atom for _, atom, binders in _terms(self.reading, [shown]) if binders and "_" in atom.name]
        stems = {name.partition("_")[0] for name in self.assumptions.lets if "_" in name} if summed else ()
        bound = {atom for atom in summed if atom.name.partition("_")[0] in stems}
        return [a for a in atoms if a.is_opaque or a in bound or a.name not in self.assumptions.named]

    def model(self, *, positive: bool) -> Model:
        reading, unknown = self.reading, self.unknowns()
        self.sum_expectations()
        if any(atom.kind == "size" for atom in unknown):
            self.notes.append("for sums over finite sets that are not empty")
        self.givens += _ranges(reading, [self.goal, *self.givens])
        if positive:
            self.assume_positive()
        whole, implied = self.integers()
        # Which givens bear on the goal shows only once families are named; the others must not use up names.
        naming = Naming(reading, [self.goal, *self.givens], whole)
        kept = _connected(naming.named(self.goal), {given: naming.named(given) for given in self.givens})
        naming = Naming(reading, [self.goal, *kept, *self.unsigned], whole)
        goal, givens = naming.named(self.goal), tuple(dict.fromkeys(map(naming.named, kept)))
        used = goal.free.union(*(given.free for given in givens)) - naming.family_names
        if implied := [name for name in implied if name in used]:
            self.notes.append(f"taking {_listed(implied)} as whole")
        shown = _as_written(self.written)
        opaque = [
            "the range of a sum" if atom.kind == "size" else joined(atom.words)
            for atom in unknown
            if atom.is_opaque
        ]
        return Model(
            shown=goal if shown is self.goal else Naming(reading, [shown], whole).named(shown),
            goal=goal,
            givens=givens,
            integers=tuple(sorted(used & whole)),
            undeclared=tuple(joined(atom.words) for atom in unknown if not atom.is_opaque),
            opaque=tuple(dict.fromkeys(opaque)),
            notes=tuple(self.notes),
            unsigned=tuple(map(naming.named, self.unsigned)),
            assumes=bool(self.conditions or self.notes or opaque),
        )
