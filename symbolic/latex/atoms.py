"""The variables and opaque terms of a formula, and what a document adds to its reading."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from symbolic.latex.escaping import unescape
from symbolic.latex.groups import joined
from symbolic.latex.symbols import BIG, BINDERS, GREEK
from symbolic.latex.tokens import Refusal, is_latin, word_of
from symbolic.syntax.tree import Big, ForAll, Node, Var

Kind = Literal["variable", "cardinality", "size", "opaque", "nonnegative", "probability", "array"]
Words = tuple[str, ...]
EXPECTATION = "E"
"""The name of the call that holds an expectation: its operand, its measure, and all of it as one atom."""


@dataclass(frozen=True)
class Atom:
    """What the reader does not look into. A `size` is that of the set over which a sum runs."""

    name: str
    words: Words
    kind: Kind = "variable"

    @property
    def is_opaque(self) -> bool:
        return self.kind not in ("variable", "cardinality")

    def mentions(self, index: Words) -> bool:
        length = len(index)
        return any(self.words[k : k + length] == index for k in range(len(self.words)))


def _plain(word: str) -> str:
    if word in GREEK or word in (r"\max", r"\min"):
        return word[1:]
    if word.startswith(r"\mathit{"):
        return word[8:-1]
    return word_of(word) or (word if word.isascii() and word.isalnum() else "")


def name_of(words: Words) -> str:
    """x_1, c_b, alpha and x' for simple names. Any other name is its own LaTeX."""
    if len(words) == 1 and words[0].startswith(r"\texttt{"):
        return unescape(words[0][8:-1])
    primes = 0
    while words[len(words) - 1 - primes] == "'":
        primes += 1
    stem, *rest = words[: len(words) - primes]
    name = "" if len(word_of(stem)) == 1 else _plain(stem)
    if rest:
        label = rest[1:-1] if rest[0] == "_{" and rest[-1] == "}" else ["?"]
        simple = len(label) == 1 or all(len(word) == 1 for word in label)
        name = name and f"{name}_{''.join(_plain(word) or '?' for word in label) if simple else '?'}"
    return (
        name + "'" * primes if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)?", name) else joined(words)
    )


@dataclass
class Reading:
    """The setting in which formulas are read, and what reading them found.

    In the trees that the parser builds, every variable is a key of `atoms`.
    """

    in_document: bool = False
    """Whether opaque terms are read, and doubts noted, rather than refused."""
    functions: frozenset[str] = frozenset()
    scalars: Mapping[str, object] = field(default_factory=dict)
    """The names that are declared to be numbers."""
    log_base: Node | None = None
    atoms: dict[str, Atom] = field(default_factory=dict)
    t_transposes: bool = False
    """Whether x^T y is an inner product, since nothing shows T to be a number."""
    doubts: list[str] = field(default_factory=list)
    met: list[Atom] = field(default_factory=list)
    """The atoms of this reading alone; `atoms` may be shared with others."""

    def add(self, words: Sequence[str], kind: Kind = "variable", name: str = "") -> Var:
        words = tuple(words)
        key = f"{kind}:{' '.join(words)}"
        self.atoms[key] = Atom(name or (name_of(words) if kind == "variable" else joined(words)), words, kind)
        self.met.append(self.atoms[key])
        return Var(key)

    def opaque(self, words: Sequence[str], kind: Kind, at: int) -> Var:
        if not self.in_document:
            cause = f"{joined(words)[:60]} is an opaque term, which only a document may hold"
            advice = r"for a product write \cdot" if is_latin(words[0]) else "write a letter in its place"
            raise Refusal(f"{cause}; {advice}", at)
        return self.add(words, kind)

    def doubt(self, cause: str, at: int) -> None:
        """Note a reading that is customary but not certain. Outside a document it is refused."""
        if not self.in_document:
            raise Refusal(cause, at)
        self.doubts.append(cause)

    def index(self, binder: Big | ForAll) -> Atom:
        return self.atoms[binder.index]

    def occurrences(
        self, node: Node, binders: tuple[Big | ForAll, ...] = ()
    ) -> Iterator[tuple[Node, tuple[Big | ForAll, ...]]]:
        """Each subtree, with the sums and quantifiers around it from the outside in."""
        yield node, binders
        for k, child in enumerate(node.children):
            inside = (*binders, node) if isinstance(node, Big | ForAll) and k == 0 else binders
            yield from self.occurrences(child, inside)

    def depends(self, node: Node, index: Words) -> bool:
        """Whether `node` mentions an index that it does not bind itself."""
        if isinstance(node, Var):
            atom = self.atoms[node.name]
            binds = atom.words[0] in BIG | BINDERS and atom.words[1 : len(index) + 2] == ("_{", *index)
            return atom.kind != "size" and not binds and atom.mentions(index)
        shadowed = isinstance(node, Big | ForAll) and self.index(node).words == index
        return any(self.depends(child, index) for child in node.children[shadowed:])
