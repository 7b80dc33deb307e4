"""What is declared, defined and assumed at one point of a paper or a derivation.

base = Setting().extended(let="x: index; p[x]: distribution", where={"m": "sum(p[x]*u[x], x)"})
case = base.extended(given="m > 0")  # base is unchanged
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal

from symbolic.sorts.matching import by_entries, match
from symbolic.sorts.parser import Vocabulary, parse_formulas, parse_term
from symbolic.sorts.roles import NUMBER, SIGNS, Role, role_of_kind
from symbolic.sorts.terms import Apply, Derivative, Sealed, Symbol, symbol_of
from symbolic.syntax.errors import MAX_LENGTH, ReadError
from symbolic.syntax.parser import shared_bounds
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at, fresh, substitute
from symbolic.syntax.tree import (
    ONE,
    Add,
    Big,
    Binder,
    ForAll,
    Indexed,
    Node,
    Var,
    bound_indices,
    rel,
    size_of,
)

Origin = Literal["declaration", "given", "comment", "text", "step", "assumption", "notation", "theorem"]
"""A `declaration` is what a kind implies, and an `assumption` what a proof adds of its own accord.

`notation` is the usual meaning of a sign, and a `theorem` is a well-known one that the text names.
"""


@dataclass(frozen=True)
class Place:
    origin: Origin = "given"
    file: str = ""
    line: int = 0
    steps: tuple[str, ...] = ()
    """The ids of the earlier steps that together show it."""


@dataclass(frozen=True)
class Premise:
    formula: Node
    place: Place = Place()
    certain: bool = True
    """A premise that the text only may be saying must hold at a counterexample, but no proof uses it."""
    source: object = None
    """The cited claim that supplies it, if any."""


@dataclass(frozen=True)
class Supplied:
    """A given in plain text that stands for a citation."""

    formulas: str
    source: object


@dataclass(frozen=True)
class Definition:
    """`head`, such as c, m[x] or phi(k), stands for `body` at all values of the parameters."""

    head: Node
    parameters: tuple[str, ...]
    body: Node
    place: Place = Place()

    @property
    def name(self) -> str:
        return _name(self.head)

    @property
    def free(self) -> frozenset[str]:
        return self.body.free - set(self.parameters)


def _with_entries(body: Node, values: Mapping[str, Node]) -> Node | None:
    """With y[i] for x[i], where y is put for x. None if what is put for x has no entries by name."""
    moved = {name: values[name] for name in by_entries(body) if values.get(name, Var(name)) is not Var(name)}
    if not all(isinstance(value, Var | Indexed) for value in moved.values()):
        return None
    bound = bound_indices(body)
    if any(value.free & {*bound, *values} for value in moved.values()):
        return None  # a letter of the value would be captured, or replaced in its turn

    def visit(part: Node) -> Node:
        part = part.map(visit)
        if isinstance(part, Indexed) and isinstance(value := moved.get(part.name), Var | Indexed):
            return Indexed(value.name, (*value.children, *part.indices))
        return part

    return visit(body) if moved else body


def _name(node: Node) -> str:
    """The symbol that leads a term, as the F of F[t](x)."""
    return (
        _name(node.function)
        if isinstance(node, Apply)
        else node.name
        if isinstance(node, Var | Indexed)
        else ""
    )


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


def _read_head(source: str) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters in `D`, `p[x]` or `phi(k)`."""
    match parse_term(source.replace("(", "[").replace(")", "]")):
        case Var(name):
            return name, ()
        case Indexed(name, indices) if all(isinstance(index, Var) for index in indices):
            return name, tuple(index.name for index in indices if isinstance(index, Var))
    raise ReadError(f"expected a name such as t, p[x] or phi(k), found {source!r}")


def member(name: str, indices: Sequence[str]) -> Var | Indexed:
    return Indexed(name, tuple(map(Var, indices))) if indices else Var(name)


_Unfolded = dict[tuple[Node, frozenset[str]], Node]


@lru_cache(maxsize=16)
def _unfolded_under(definitions: tuple[Definition, ...], lenient: bool) -> _Unfolded:
    """What each term has unfolded to. Settings that differ only in roles and premises share it."""
    return {}


@dataclass(frozen=True)
class Setting:
    """Immutable. Each method that adds something returns an inner setting, and leaves this one as it is."""

    roles: Mapping[Symbol, Role] = field(default_factory=dict)
    """A symbol that has none is a real number."""
    index_sets: Mapping[str, str] = field(default_factory=dict)
    """Each declared index, with the name of the finite set, not empty, that it runs over."""
    definitions: tuple[Definition, ...] = ()
    premises: tuple[Premise, ...] = ()
    lenient: bool = False
    """Whether a term whose sorts do not fit is left opaque, as in a paper, rather than refused."""

    def role(self, node: Var | Indexed) -> Role:
        return self.roles.get(symbol_of(node), NUMBER)

    @cached_property
    def named(self) -> dict[str, Role]:
        """The roles by name alone, which is enough for a claim."""
        return {name: role for (name, _), role in self.roles.items()}

    @cached_property
    def defined(self) -> dict[str, list[Definition]]:
        """The definitions by the symbol that leads their head, the latest first."""
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            found.setdefault(definition.name, []).insert(0, definition)
        return found

    @cached_property
    def _unfolded(self) -> _Unfolded:
        return _unfolded_under(self.definitions, self.lenient)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        declared = {name: 1 for name, role in self.named.items() if role.takes}
        defined = {d.name: len(d.head.args) for d in self.definitions if isinstance(d.head, Apply)}
        random = {name for name, role in self.named.items() if role.random}
        for definition in self.definitions:
            if not random.isdisjoint(definition.free):
                random.add(definition.name)
        events = [name for name, role in self.named.items() if role.sort == "event"]
        return Vocabulary(self.index_sets, declared | defined, events, random, declared)

    @property
    def implied(self) -> list[Node]:
        """What the kinds say, such as that a variable is positive."""
        return [premise.formula for premise in self.premises if premise.place.origin == "declaration"]

    @property
    def givens(self) -> list[Node]:
        """The other premises, as far as they are certain."""
        return [p.formula for p in self.premises if p.certain and p.place.origin != "declaration"]

    @property
    def integers(self) -> list[str]:
        """The names that are declared to be integers, but for the sizes of index sets."""
        return [name for name, role in self.named.items() if role.integer and role.kind != "size"]

    @property
    def declarations(self) -> str:
        """The roles, as `let` states them."""
        kinds: dict[tuple[str, str], list[str]] = {("index", own): [] for own in self.index_sets.values()}
        for index, own in self.index_sets.items():
            kinds["index", own].append(index)
        for (name, count), role in self.roles.items():
            if role.kind != "size":
                indices = role.indices or [f"i_{k + 1}" for k in range(count)]
                kinds.setdefault((role.kind, ""), []).append(text(member(name, indices)))
        return "; ".join(f"{', '.join(names)}: {kind}" for (kind, _), names in kinds.items())

    # Adding trees

    def declaring(self, roles: Mapping[Symbol, Role]) -> Setting:
        return replace(self, roles={**self.roles, **roles})

    def assuming(self, premises: Iterable[Premise]) -> Setting:
        return replace(self, premises=tuple(dict.fromkeys((*self.premises, *premises))))

    def defining(self, new: Definition) -> Setting:
        """What was said under an earlier definition of the same head keeps that meaning."""
        kept = self
        for old in self.defined.get(new.name, ()):
            if match(new.head, old.head, new.parameters) is not None:
                former = Setting(self.roles, definitions=(old,))
                kept = replace(
                    kept,
                    definitions=tuple(
                        replace(d, body=former.unfold(d.body, frozenset(d.parameters)))
                        for d in kept.definitions
                        if d is not old
                    ),
                    premises=tuple(replace(p, formula=former.unfold(p.formula)) for p in kept.premises),
                )
        if any(match(new.head, part, new.parameters) is not None for part in kept.unfold(new.body).walk()):
            raise ReadError(f"{text(new.head)} is defined by itself")
        return replace(kept, definitions=(*kept.definitions, new))

    # Adding text

    def extended(
        self,
        *,
        let: str = "",
        where: Mapping[str, str] | None = None,
        given: str | Supplied | Sequence[str | Supplied] = (),
    ) -> Setting:
        """With the declarations, definitions and givens of a claim, in plain text."""
        setting = self
        for declaration in filter(str.strip, let.split(";")):
            setting = setting._declared(declaration)
        for head, body in (where or {}).items():
            setting = setting._defined(head, body)
        for written in [given] if isinstance(given, str | Supplied) else given:
            said = Supplied(written, None) if isinstance(written, str) else written
            formulas = parse_formulas(said.formulas, setting.vocabulary)
            perhaps = [Premise(formula, certain=False) for formula in shared_bounds(formulas)]
            setting = setting.assuming([*(Premise(f, source=said.source) for f in formulas), *perhaps])
        return setting

    def _require_new(self, name: str) -> None:
        if name in self.named or name in self.index_sets or name in self.defined:
            raise ReadError(f"{name} is declared twice")

    def _declared(self, declaration: str) -> Setting:
        names, _, kind = declaration.partition(":")
        kind, setting = " ".join(kind.split()), self
        try:
            role = Role(integer=True, kind="size") if kind == "index" else role_of_kind(kind)
        except ReadError as error:
            raise ReadError(f"in {declaration.strip()!r}: {error.cause}") from None
        heads = [_read_head(name) for name in split_commas(names)]
        implied: list[Node] = []
        for name, indices in heads:
            setting._require_new(name)
            if kind == "index":
                setting = replace(setting, index_sets={**setting.index_sets, name: heads[0][0]})
                continue
            setting = setting.declaring({(name, len(indices)): replace(role, indices=indices)})
            if kind in SIGNS:
                implied.append(self.for_all(indices, rel(member(name, indices), SIGNS[kind], 0)))
            if kind.endswith(("distribution", "channel")):
                implied.append(self._sums_to_one(member(name, indices), indices, kind.endswith("channel")))
        if kind == "index":
            size = size_of(heads[0][0])
            setting, implied = setting.declaring({symbol_of(size): role}), [rel(size, ">=", 1)]
        return setting.assuming(Premise(formula, Place("declaration")) for formula in implied)

    def _sums_to_one(self, term: Node, indices: tuple[str, ...], channel: bool) -> Node:
        """A distribution sums to 1 over all its indices, and a channel over its last."""
        if len(set(indices)) != len(indices) or len(indices) < 1 + channel:
            wanted = (
                "a channel needs two, as in f[x,y]" if channel else "a distribution needs one, as in p[x]"
            )
            raise ReadError(f"{text(term)} has too few distinct indices: {wanted}")
        rows = indices[:-1] if channel else ()
        for index in reversed(indices[len(rows) :]):
            term = Big("Sum", term, index, ONE, size_of(self.index_sets[index]))
        return self.for_all(rows, rel(term, "=", 1))

    def for_all(self, indices: tuple[str, ...], body: Node) -> Node:
        """`body` at every value of the given indices, each of which runs over its declared set."""
        for index in reversed(indices):
            if index not in self.index_sets:
                raise ReadError(f"declare '{index}: index' before a family over it")
            body = ForAll(body, index, ONE, size_of(self.index_sets[index]))
        return body

    def _defined(self, written: str, source: str) -> Setting:
        name, parameters = _read_head(written)
        self._require_new(name)
        body, hidden = parse_term(source, self.vocabulary), frozenset(parameters)
        if len(hidden) < len(parameters):
            raise ReadError(f"{written} names a parameter twice")
        for used in sorted(body.free.intersection(self.defined) - hidden):
            if captured := self.reach(self.defined[used][0].free) & hidden - self.defined.keys():
                raise ReadError(
                    f"{min(captured)} is a parameter of {name} but a free variable of {used}: "
                    f"rename it, or make it a parameter of {used} too"
                )
        if name in (body.free - hidden).union(*(d.free for d in self.definitions)):
            raise ReadError(f"{name} is used before it is defined")
        head = Apply(Var(name), tuple(map(Var, parameters))) if "(" in written else member(name, parameters)
        return replace(self, definitions=(*self.definitions, Definition(head, parameters, body)))

    # Using it

    def reach(self, names: Iterable[str]) -> set[str]:
        """These names, and those that their definitions mention, at any depth."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += [inner for definition in self.defined.get(name, ()) for inner in definition.free]
        return found

    def unfold(self, node: Node, hidden: frozenset[str] = frozenset()) -> Node:
        """`node` with each defined term replaced by what it stands for, but for the `hidden` names."""
        done = self._unfolded

        def visit(part: Node, bound: frozenset[str]) -> Node:
            if "" not in self.defined and self.defined.keys().isdisjoint(part.free - bound):
                return part
            if (part, bound) not in done:
                if (whole := unfolded(part, bound)).size > 50 * MAX_LENGTH:
                    raise ReadError(f"{text(part)[:60]} stands for too long a formula")
                done[part, bound] = whole
            return done[part, bound]

        def unfolded(part: Node, bound: frozenset[str]) -> Node:
            if isinstance(part, Binder):
                index, body = part.index, part.body
                incoming = self.reach(name for n in body.free - {index} - bound for name in self._free_of(n))
                if index in incoming:
                    index = fresh(index, incoming | body.free | self.defined.keys())
                    body = substitute(body, {part.index: Var(index)})
                part = part.rebound(visit(body, bound | {index}), index, lambda limit: visit(limit, bound))
            elif isinstance(part, Sealed):
                inside = visit(part.children[-1], bound)
                return part if inside is part.children[-1] else Sealed(part.notation, (inside,))
            else:
                part = part.map(lambda child: visit(child, bound))
            for definition in self.defined.get(_name(part), ()) if _name(part) not in bound else ():
                if (values := match(definition.head, part, definition.parameters)) is not None:
                    written = _with_entries(definition.body, values) if self.lenient else definition.body
                    if written is None:
                        continue
                    body = written
                    if apart := {p: values.pop(p) for p in self._namesakes(definition) if p in values}:
                        body = substitute(body, apart)
                    body = visit(body, frozenset(definition.parameters).difference(apart))
                    for parameter in definition.parameters:
                        if parameter not in body.free and not self.lenient:
                            body += 0 * Var(parameter)  # so that f(1/0) has no value, even if f is constant
                    body = substitute(body, values)
                    # W[t + 1] may bring in w[t + 1], which has a definition where w[t] has none.
                    is_shifted = self.lenient and any(isinstance(value, Add) for value in values.values())
                    return visit(body, bound) if is_shifted and definition.name not in body.free else body
            return part

        return visit(node, hidden)

    def _namesakes(self, definition: Definition) -> set[str]:
        """The parameters whose letter is a plain number in another definition that the body uses.

        In a paper, the t of eta = 1/sqrt(t) is not that of x[t + 1] = x[t] - eta*g[t].
        """
        inner = [
            d for name in self.reach(definition.free) - {definition.name} for d in self.defined.get(name, ())
        ]
        members = [
            part for d in inner for part in d.body.walk() if isinstance(part, Indexed) and not d.parameters
        ]
        counters = {name for member in members for index in member.indices for name in index.free}
        return {name for d in inner for name in d.free} - counters if self.lenient else set()

    def _free_of(self, name: str) -> set[str]:
        return {inner for definition in self.defined.get(name, ()) for inner in definition.free}

    def require_no_capture(self, goal: Node) -> None:
        """Refuse `Sum(w, (t, 1, T))` where w stands for a term in t, and nothing else shows t to be free."""
        free = goal.free.union(self.named, *(premise.formula.free for premise in self.premises))
        for part in goal.walk():
            is_in_place = isinstance(part, Derivative) and part.at is Var(part.index)
            if isinstance(part, Binder) and (is_in_place or part.index not in free):
                for name in sorted(part.body.free - {part.index}):
                    if part.index in self.reach(self._free_of(name)) - self.defined.keys() and (
                        part.index in self.unfold(body_at(part, Var("#"))).free
                    ):
                        raise ReadError(
                            f"{name} depends on {part.index}, which is also an index around it: "
                            f"make it a parameter, as in {name}[{part.index}], or rename it"
                        )

    def about(self, *nodes: Node) -> Setting:
        """Only what bears on `nodes`: their symbols, and the premises tied to those, at any remove."""
        names = self.reach(name for node in nodes for name in node.free)
        mentions = {premise: self.reach(premise.formula.free) for premise in self.premises}
        while more := [found for found in mentions.values() if found & names and not found <= names]:
            names = names.union(*more)
        return replace(
            self,
            roles={symbol: role for symbol, role in self.roles.items() if symbol[0] in names},
            definitions=tuple(d for d in self.definitions if d.name in names or not d.name),
            premises=tuple(premise for premise, found in mentions.items() if found <= names),
        )
