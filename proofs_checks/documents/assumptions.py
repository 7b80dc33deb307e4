"""What the lemmata comments in force declare."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from proofs_checks.documents.scanner import ScopedComment
from symbolic.latex.atoms import Atom, Reading, name_of
from symbolic.latex.formulas import FormulaReader, items_of
from symbolic.latex.groups import Item, spelling, split
from symbolic.latex.layout import clean
from symbolic.latex.tokens import Refusal, is_letter
from symbolic.syntax.errors import MAX_LENGTH
from symbolic.syntax.tree import Big, ForAll, Node, Var, conjuncts

KEYWORDS = ("given", "integer", "let", "function", "log base", "skip")
NAMING = ("given", "integer", "integers", "let")
"""The comments that name variables."""


@dataclass(frozen=True)
class Assumptions:
    named: Mapping[str, object] = field(default_factory=dict)
    integers: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    log_base: Node | None = None
    lets: Mapping[str, Node] = field(default_factory=dict)
    givens: Mapping[str, tuple[Node, ...]] = field(default_factory=dict)
    """By each name that they hold, and by the stem of each subscripted one."""

    def reading(self, atoms: dict[str, Atom], called: Iterable[str] = ()) -> Reading:
        functions = self.functions.union(name for name in called if name not in self.named)
        return Reading(True, functions, self.named, self.log_base, atoms)

    def unfolded(self, reading: Reading, node: Node, hidden: frozenset[str] = frozenset()) -> Node:
        """`node` with each name that a `let` defines replaced."""
        if isinstance(node, Var):
            name = reading.atoms[node.name].name
            if name in self.lets and name not in hidden:
                return self.unfolded(reading, self.lets[name], hidden | {name})
            return node
        if isinstance(node, Big | ForAll):
            body = self.unfolded(reading, node.body, hidden | {reading.index(node).name})
            return node.map(
                lambda child: body if child is node.body else self.unfolded(reading, child, hidden)
            )
        return node.map(lambda child: self.unfolded(reading, child, hidden)) if self.lets else node

    def related(self, reading: Reading, nodes: Sequence[Node], by_stem: bool) -> list[Node]:
        """The givens that share a name with `nodes`, directly or through other givens."""
        found: dict[Node, None] = {}
        seen: set[str] = set()
        waiting = list(nodes)
        while waiting:
            for key in keys(reading, waiting.pop(), by_stem):
                if key not in seen:
                    seen.add(key)
                    new = [given for given in self.givens.get(key, ()) if given not in found]
                    found.update(dict.fromkeys(new))
                    waiting += [*new, *([self.lets[key]] if key in self.lets else [])]
        return [given for given in found if not isinstance(given, Var)]


def atoms_of(reading: Reading, node: Node) -> list[Atom]:
    return [reading.atoms[part.name] for part in node.walk() if isinstance(part, Var)]


def keys(reading: Reading, node: Node, by_stem: bool) -> list[str]:
    atoms = atoms_of(reading, node)
    return [atom.name for atom in atoms] + ["stem " + atom.words[0] for atom in atoms if by_stem]


def _with_givens(outer: Assumptions, reading: Reading, formulas: Sequence[Node]) -> Assumptions:
    givens = dict(outer.givens)
    for formula in formulas:
        for key in keys(reading, formula, by_stem=True):
            if formula not in givens.get(key, ()):
                givens[key] = (*givens.get(key, ()), formula)
    return replace(outer, givens=givens)


def _name(reader: FormulaReader, items: Sequence[Item], at: int) -> Var:
    node = reader.term(items)
    if not isinstance(node, Var):
        raise Refusal(r"expected a name such as n or \rho_1; e and \pi are the constants", at)
    return node


def _let(outer: Assumptions, reader: FormulaReader, items: Sequence[Item], at: int) -> Assumptions:
    sides = split(items, {"=", r"\coloneqq"})[0]
    if len(sides) != 2:
        raise Refusal(r"write it as: let \rho = \epsilon^2 / 2", at)
    reading, head, body = reader.reading, _name(reader, sides[0], at), reader.term(sides[1])
    name = reading.atoms[head.name].name
    if name in (atom.name for atom in atoms_of(reading, outer.unfolded(reading, body, frozenset([name])))):
        raise Refusal(f"{name} is defined by itself", at)
    if outer.unfolded(reading, body).size > MAX_LENGTH:
        raise Refusal(f"{name} stands for too long a formula; the limit is {MAX_LENGTH:,}", at)
    # A given on this name bears on the variables of its definition, so each of those leads to it.
    givens = dict(outer.givens)
    for key in keys(reading, body, by_stem=False):
        givens[key] = tuple(dict.fromkeys((*givens.get(key, ()), head)))
    return replace(outer, lets={**outer.lets, name: body}, givens=givens)


def declared(outer: Assumptions, comment: ScopedComment, atoms: dict[str, Atom]) -> Assumptions:
    """What holds once `comment` is added. Raises Refusal."""
    keyword, at = comment.keyword, comment.at
    if keyword.removesuffix("s") not in KEYWORDS:
        near = get_close_matches(keyword, KEYWORDS, 1)
        hint = f"did you mean {near[0]}?" if near else f"use {', '.join(KEYWORDS)}"
        raise Refusal(f"unknown keyword {keyword!r}; {hint}", at)
    keyword, items = keyword.removesuffix("s"), items_of(clean(comment.tokens))
    if not items:
        raise Refusal(f"nothing follows {keyword}", at)
    reading = outer.reading(atoms)
    reader, pieces = FormulaReader(reading, at), split(items, {",", ";", r"\land"})[0]
    if keyword == "function":
        if not all(piece and is_letter(piece[0].text) for piece in pieces):
            raise Refusal(r"expected names such as F, \psi", at)
        return replace(outer, functions=outer.functions.union(name_of(spelling(piece)) for piece in pieces))
    if keyword == "log base":
        result = replace(outer, log_base=reader.term(items))
    elif keyword == "integer":
        names = [atoms[_name(reader, piece, at).name].name for piece in pieces]
        result = replace(outer, integers=outer.integers.union(names))
    elif keyword == "given":
        formulas = [part for formula in reader.assumptions(items) for part in conjuncts(formula)]
        result = _with_givens(outer, reading, formulas)
    else:
        result = outer
        for piece in pieces:
            result = _let(result, reader, piece, at)
    if reading.doubts:
        raise Refusal(reading.doubts[0], at)
    new = [atom.name for atom in reading.met if not atom.is_opaque and atom.name not in outer.named]
    return replace(result, named={**outer.named, **dict.fromkeys(new)}) if new else result
