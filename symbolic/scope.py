"""The names that a claim declares and defines, and the reading of text among them."""

from __future__ import annotations

from collections.abc import Mapping

from symbolic.measures import MEASURES, Families, expand
from symbolic.syntax.errors import ReadError
from symbolic.syntax.parser import Vocabulary, parse_term
from symbolic.syntax.printer import text
from symbolic.syntax.statement import Variable, unfold
from symbolic.syntax.substitution import Lambda, substitute
from symbolic.syntax.tree import ONE, Big, Call, ForAll, Indexed, Node, Op, Var, rel, size_of

# Each kind of variable: whether it is an integer, and how it compares with 0.
_KINDS: dict[str, tuple[bool, Op | None]] = {
    "real": (False, None),
    "positive": (False, ">"),
    "nonnegative": (False, ">="),
    "integer": (True, None),
    "natural": (True, ">="),
    "distribution": (False, ">="),
    "positive distribution": (False, ">"),
    "channel": (False, ">="),
    "positive channel": (False, ">"),
}


def split_commas(source: str) -> list[str]:
    """The pieces between commas that stand outside all brackets."""
    pieces, depth = [""], 0
    for character in source:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces]


def _head(source: str) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters in `D`, `p[x]` or `phi(k)`."""
    match parse_term(source.replace("(", "[").replace(")", "]")):
        case Var(name):
            return name, ()
        case Indexed(name, indices) if all(isinstance(index, Var) for index in indices):
            return name, tuple(text(index) for index in indices)
    raise ReadError(f"expected a name such as t, p[x] or phi(k), found {source!r}")


class Scope:
    """Reads `let` ("x, y: index; p[x]: positive; n: integer") and `where` (name to definition).

    Indices declared together run over one set, which is finite and not empty. A distribution sums to
    1 over all its indices, and a channel over its last.
    """

    def __init__(self, let: str = "", where: Mapping[str, str] | None = None) -> None:
        self.index_sets: dict[str, str] = {}
        self.variables: dict[str, Variable] = {}
        self.implied: list[Node] = []
        """What the kinds say, such as that a variable is positive."""
        self.definitions: dict[str, Lambda] = {}
        """As written, in order."""
        self._unfolded: dict[str, Lambda] = {}
        self.kinds: dict[str, str] = {}
        """The kind of each variable in `let`."""
        self.functions: set[str] = set()
        """The definitions that are written as calls."""
        own = {_head(head)[0] for head in where or {} if "(" in head}
        self.measures = {name: measure for name, measure in MEASURES.items() if name not in own}
        """The information measures whose names no function of the author's has taken."""
        self._arities = {name: len(measure.parameters) for name, measure in self.measures.items()}
        self.vocabulary = Vocabulary(self.index_sets, self._arities)
        for declaration in filter(str.strip, let.split(";")):
            self._declare(declaration)
        for head, body in (where or {}).items():
            self._define(head, body)

    def _declare(self, declaration: str) -> None:
        names, _, kind = declaration.partition(":")
        kind = " ".join(kind.split())
        if kind != "index" and kind not in _KINDS:
            raise ReadError(f"in {declaration.strip()!r}: the kind must be index, {', '.join(_KINDS)}")
        heads = [_head(name) for name in split_commas(names)]
        for name, indices in heads:
            self._reserve(name)
            if kind == "index":
                self.index_sets[name] = heads[0][0]
                continue
            integer, op = _KINDS[kind]
            self.variables[name] = Variable(name, integer, indices)
            member = Indexed(name, tuple(map(Var, indices))) if indices else Var(name)
            if op:
                self.implied.append(self.for_all(indices, rel(member, op, 0)))
            self.kinds[name] = kind
            if kind.endswith(("distribution", "channel")):
                self.implied.append(self._sums_to_one(member, indices, kind.endswith("channel")))
        if kind == "index":
            size = size_of(heads[0][0])
            self.variables[size.name] = Variable(size.name, integer=True)
            self.implied.append(rel(size, ">=", 1))

    def _sums_to_one(self, member: Node, indices: tuple[str, ...], channel: bool) -> Node:
        if len(set(indices)) != len(indices) or len(indices) < 1 + channel:
            wanted = (
                "a channel needs two, as in f[x,y]" if channel else "a distribution needs one, as in p[x]"
            )
            raise ReadError(f"{text(member)} has too few distinct indices: {wanted}")
        rows = indices[:-1] if channel else ()
        for index in reversed(indices[len(rows) :]):
            member = Big("Sum", member, index, ONE, size_of(self.index_sets[index]))
        return self.for_all(rows, rel(member, "=", 1))

    def _reserve(self, name: str) -> None:
        if name in self.variables or name in self.index_sets or name in self.definitions:
            raise ReadError(f"{name} is declared twice")

    def _define(self, head: str, source: str) -> None:
        name, parameters = _head(head)
        self._reserve(name)
        body = parse_term(source, self.vocabulary)
        hidden = frozenset(parameters)
        if len(hidden) < len(parameters):
            raise ReadError(f"{head} names a parameter twice")
        for used in sorted(self._without_calls(body, hidden).free.intersection(self._unfolded) - hidden):
            if captured := self._unfolded[used].free & hidden:
                raise ReadError(
                    f"{min(captured)} is a parameter of {name} but a free variable of {used}: "
                    f"rename it, or make it a parameter of {used} too"
                )
        unfolded = self._unfold(body, hidden)
        for parameter in parameters:
            if parameter not in unfolded.free:
                unfolded += 0 * Var(parameter)  # so that f(1/0) has no value, even if f is constant
        if name in Lambda(parameters, unfolded).free.union(*(d.free for d in self._unfolded.values())):
            raise ReadError(f"{name} is used before it is defined")
        self.definitions[name] = Lambda(parameters, body)
        self._unfolded[name] = Lambda(parameters, unfolded)
        if "(" in head:
            self.functions.add(name)
            self._arities[name] = len(parameters)

    def for_all(self, indices: tuple[str, ...], body: Node) -> Node:
        """`body` at every value of the given indices, each of which runs over its declared set."""
        for index in reversed(indices):
            if index not in self.index_sets:
                raise ReadError(f"declare '{index}: index' before a family over it")
            body = ForAll(body, index, ONE, size_of(self.index_sets[index]))
        return body

    def unfold(self, node: Node) -> Node:
        """`node` with every definition and abbreviation replaced by what it stands for."""
        return self._unfold(node, frozenset())

    def _unfold(self, node: Node, hidden: frozenset[str]) -> Node:
        visible = {name: value for name, value in self._unfolded.items() if name not in hidden}
        node = self._without_calls(node, hidden)
        for part in node.walk():
            if isinstance(part, Var | Indexed) and part.name in visible and part.name in node.free:
                arity = len(visible[part.name].parameters)
                if len(part.children) != arity:
                    raise ReadError(f"{part.name} is defined with {arity} argument(s), unlike {text(part)}")
        return unfold(substitute(node, {n: d if d.parameters else d.body for n, d in visible.items()}))

    def _without_calls(self, node: Node, hidden: frozenset[str]) -> Node:
        """Measures as sums, and the author's functions as members of families, which can be substituted."""
        node = node.map(lambda child: self._without_calls(child, hidden))
        if isinstance(node, Call) and node.name in self.functions:
            return Indexed(node.name, node.args)
        if isinstance(node, Call) and node.name in self.measures:
            indices = {name: variable.indices for name, variable in self.variables.items()}
            indices |= {name: definition.parameters for name, definition in self.definitions.items()}
            visible = {name: own for name, own in indices.items() if name not in hidden}
            return expand(node, Families(visible, self.index_sets, self.kinds))
        return node
