"""The claim that a step makes: its relation, with what the comments and the notation say of its terms."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from proofs_checks.documents.assumptions import Assumptions, atoms_of
from proofs_checks.documents.expectations import Expectations
from symbolic.syntax.domain import integral
from symbolic.syntax.latex.atoms import EXPECTATION, Atom, Reading
from symbolic.syntax.latex.families import Binders, Naming, counted, whole_parts
from symbolic.syntax.latex.groups import joined
from symbolic.syntax.latex.letters import core
from symbolic.syntax.latex.tokens import Refusal
from symbolic.syntax.tree import ONE, Big, Call, Div, ForAll, Mul, Neg, Node, Pow, Rel, Var, rel

_BOLD = (r"\mathbf{", r"\boldsymbol{", r"\vec{")


@dataclass(frozen=True)
class Model:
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
            yield rel(node, ">=", 0 if atom.words[0] == r"\in" else 1)


def _lifted(reading: Reading, givens: Sequence[Node], goal: Node) -> Iterator[Node]:
    """Under a sum over i, a given on a_i is one on every term."""
    stacks = dict.fromkeys(binders for _, binders in reading.occurrences(goal) if binders)
    for given in givens:
        yield given
        for binders in stacks:
            if all(Var(binder.index) not in given.walk() for binder in binders):
                yield _for_all(reading, given, binders)


def _counts(reading: Reading, goal: Node) -> Iterator[str]:
    """The variables that the notation shows to be integers."""
    for node in goal.walk():
        match node:
            case Call("factorial" | "binomial", args):
                yield from whole_parts(reading, args[-1])
            case Pow(Neg(base), exponent) if base is ONE:
                yield from whole_parts(reading, exponent)


def _connected(goal: Node, givens: Sequence[Node]) -> tuple[Node, ...]:
    names, size = set(goal.free), -1
    while size != len(names):
        size = len(names)
        names.update(*(given.free for given in givens if not names.isdisjoint(given.free)))
    return tuple(dict.fromkeys(given for given in givens if given.free <= names))


def _listed(names: Collection[str]) -> str:
    return ", ".join(dict.fromkeys(names))


def model_of(
    reading: Reading,
    relation: Rel,
    conditions: Sequence[Node],
    assumptions: Assumptions,
    *,
    positive: bool,
    matrices: Collection[str],
    at: int,
) -> Model:
    """With `positive`, the variables are taken to be positive. Raises Refusal."""
    stated = [relation, *conditions]
    written = assumptions.unfolded(reading, relation)
    has_sums = any(isinstance(node, Big) for node in written.walk())
    givens = [
        assumptions.unfolded(reading, g)
        for g in (*assumptions.related(reading, stated, has_sums), *conditions)
    ]
    arrays: set[Node] = {
        n for n, atom, _ in _terms(reading, [written]) if _is_array(atom, matrices, assumptions.named)
    }
    _require_linear(reading, written, arrays, at)

    notes: list[str] = []
    goal, own = written, list(_terms(reading, [written]))
    givens = list(_lifted(reading, givens, written))
    calls = [n for f in (written, *givens) for n in f.walk() if isinstance(n, Call) and n.name == EXPECTATION]
    if calls:
        expectations = Expectations(reading, written)
        goal = expectations.summed(written)
        givens = [*map(expectations.summed, givens), *expectations.surely(givens)]
        for node, _, binders in list(_terms(reading, [goal, *givens])):
            if node in expectations.weights:
                givens.append(_for_all(reading, expectations.total(node), binders))
        notes.append("where the expectations are finite")
        if expectations.constants:
            names = [joined(expectations.atom(node).words) for node in expectations.constants]
            notes.append(f"taking {_listed(names)} as not random")
        inner = {part for call in calls for part in call.children[1:]}
        own = [term for term in own if term[0] not in inner]
    if any(atom.kind == "size" for _, atom, _ in own):
        notes.append("for sums over finite sets")

    terms = [term for term in _terms(reading, [goal]) if term[0] not in arrays]
    signs = [(atom, _for_all(reading, rel(node, ">", 0), binders)) for node, atom, binders in terms]
    givens += _ranges(reading, [goal, *givens])
    unsigned = [sign for atom, sign in signs if positive and atom.is_opaque and atom.kind != "size"]
    if positive and (variables := [(atom, sign) for atom, sign in signs if not atom.is_opaque]):
        givens += [sign for _, sign in variables]
        notes.insert(0, f"for positive values of {_listed([joined(atom.words) for atom, _ in variables])}")

    atoms = [atom for _, atom, _ in _terms(reading, [goal, *givens])]
    sizes = [atom.name for atom in atoms if atom.kind in ("size", "cardinality")]
    stated_whole = [
        n.right for n in givens if isinstance(n, Rel) and isinstance(n.right, Var) and n is integral(n.right)
    ]
    whole = {*assumptions.integers, *sizes, *(reading.atoms[n.name].name for n in stated_whole)}
    implied = [
        name for name in (*counted(reading, [goal, *givens]), *_counts(reading, goal)) if name not in whole
    ]
    whole.update(implied)
    redundant = [integral(node) for node in stated_whole]
    givens = [given for given in givens if given not in redundant]
    # A family cannot be declared whole, since its name says nothing of its other members.
    places = [(n, b) for n, atom, b in _terms(reading, [goal]) if atom.name in whole and atom.kind != "size"]
    members = [_for_all(reading, integral(node), binders) for node, binders in places]
    givens += [member for member in members if isinstance(member, ForAll)]
    naming = Naming(reading, [goal, *givens, *unsigned], whole)
    named = naming.named(goal)
    kept = _connected(named, [naming.named(given) for given in givens])
    used = named.free.union(*(given.free for given in kept))
    if implied := [name for name in implied if name in used]:
        notes.append(f"taking {_listed(implied)} as whole")

    opaque = [joined(atom.words) for _, atom, _ in own if atom.is_opaque and atom.kind != "size"]
    opaque += [joined(atoms_of(reading, c.children[2])[0].words) for c in calls if c in written.walk()]
    unknown = [atom for _, atom, _ in own if atom.name not in assumptions.named]
    opaque += ["the range of a sum" for atom in unknown if atom.kind == "size"]
    undeclared = [joined(atom.words) for atom in unknown if not atom.is_opaque]
    integers = [name for name in sorted(used) if name in whole and name not in naming.family_names]
    return Model(
        named,
        kept,
        tuple(integers),
        tuple(dict.fromkeys(undeclared)),
        tuple(dict.fromkeys(opaque)),
        tuple(notes),
        tuple([naming.named(sign) for sign in unsigned]),
        bool(conditions or notes or opaque),
    )
