"""Give atoms their names. One that depends on the index of a sum becomes a member of a family."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from symbolic.latex.atoms import Atom, Reading, Words, name_of
from symbolic.latex.groups import joined
from symbolic.latex.tokens import is_digit, is_letter
from symbolic.syntax.substitution import fresh
from symbolic.syntax.tree import Add, Big, ForAll, Indexed, Neg, Node, Num, Var

Binders = tuple[Big | ForAll, ...]
_SLOT = "\0"
_LINEAR = re.compile(r"(?:v|n+)(?:[-+](?:v|n+))*")


@dataclass(frozen=True)
class _Member:
    """An atom with its indices taken out. A slot for a member of a set names that set."""

    template: Words
    indices: tuple[Node, ...]
    is_bound: bool


class Naming:
    """Names for the atoms of several formulas at once, so that x_1 is a member of the x in a sum."""

    def __init__(self, reading: Reading, formulas: Sequence[Node], integers: Collection[str]) -> None:
        self.reading, self.integers = reading, integers
        self.members: dict[tuple[Var, Binders], _Member] = {}
        for formula in formulas:
            for node, binders in reading.occurrences(formula):
                if isinstance(node, Var) and not self.is_index(node, binders):
                    self.members[node, binders] = self.member(reading.atoms[node.name], binders)
        rows: dict[Words, list[tuple[Node, ...]]] = {
            m.template: [] for m in self.members.values() if m.is_bound
        }
        taken = {reading.index(binder).name for _, binders in self.members for binder in binders}
        for (node, _), member in self.members.items():
            if member.template in rows:
                rows[member.template].append(member.indices)
            else:
                taken.add(reading.atoms[node.name].name)
        self.families: dict[Words, tuple[str, list[int]]] = {}
        for template, indices in rows.items():
            self.families[template] = self.family(template, indices, taken)
            taken.add(self.families[template][0])
        self.family_names = {name for name, _ in self.families.values()}

    def set_of(self, binder: Big | ForAll) -> str:
        is_set = isinstance(binder.high, Var) and self.reading.atoms[binder.high.name].kind == "size"
        return binder.high.name if is_set and isinstance(binder.high, Var) else ""

    def is_index(self, node: Var, binders: Binders) -> bool:
        """Whether `node` is an index that counts. The members of a set are not the numbers 1, 2, ..."""
        binder = next((binder for binder in reversed(binders) if binder.index == node.name), None)
        return binder is not None and not self.set_of(binder)

    def member(self, atom: Atom, binders: Binders) -> _Member:
        if atom.kind == "size":
            return _Member((atom.kind, *atom.words), (), False)
        bound = {self.reading.index(binder).words: binder for binder in binders}
        words, template, k = atom.words, [], 0
        indices: list[Node] = []
        is_bound = False
        while k < len(words):
            end = k
            while end < len(words) and words[end] not in ("}", ")", ",", "_{", "(", "]"):
                end += 1
            enclosed = (
                k > 0 and words[k - 1] in ("_{", "(", ",") and words[end : end + 1] not in (("_{",), ("(",))
            )
            index = max((index for index in bound if words[k : k + len(index)] == index), key=len, default=())
            if enclosed and (offset := self.linear(words[k:end], bound)):
                is_bound = is_bound or any((word,) in bound for word in words[k:end])
                template.append(_SLOT)
                indices.append(offset)
                k = end
            elif index and (k or self.set_of(bound[index]) or atom.kind != "variable"):
                is_bound = True
                template.append(_SLOT + self.set_of(bound[index]))
                indices.append(Var(self.reading.index(bound[index]).name))
                k += len(index)
            else:
                template.append(words[k])
                k += 1
        return _Member(tuple(template), tuple(indices), is_bound)

    def linear(self, words: Words, bound: dict[Words, Big | ForAll]) -> Node | None:
        """An index such as t + 1, if all its letters are integers."""

        def counts(word: str) -> bool:
            if (word,) in bound:
                return not self.set_of(bound[word,])
            return is_letter(word) and name_of((word,)) in self.integers

        shape = "".join(
            "n" if is_digit(w) else w if w in ("+", "-") else "v" if counts(w) else "?" for w in words
        )
        if not _LINEAR.fullmatch(shape):
            return None
        terms: list[Node] = []
        for found in re.finditer(r"([-+]?)(v|n+)", shape):
            part = words[found.start(2) : found.end(2)]
            term = Var(name_of(part)) if found[2] == "v" else Num("".join(part))
            terms.append(Neg(term) if found[1] == "-" else term)
        return terms[0] if len(terms) == 1 else Add(tuple(terms))

    @staticmethod
    def family(template: Words, rows: list[tuple[Node, ...]], taken: set[str]) -> tuple[str, list[int]]:
        """The name of a family, and which slots are its indices: not the constant or repeated ones."""
        columns = list(zip(*rows, strict=True))
        fixed = {k: c[0] for k, c in enumerate(columns) if isinstance(c[0], Num) and len(set(c)) == 1}
        kept = [k for k, column in enumerate(columns) if k not in fixed and columns.index(column) == k]
        slots = iter(range(len(columns)))
        words = [
            word if word[0] != _SLOT else getattr(fixed.get(next(slots)), "digits", r"\cdot")
            for word in template
        ]
        stem = re.fullmatch(r"(.+?)(?:_\{(?:\\cdot|,)+\})?(?:\[\\cdot\])?", "".join(words))
        assert stem is not None
        while len(words) > 1 and len("".join(words)) > len(stem[1]):
            words.pop()
        if words == [r"\cdot"]:
            return fresh("member", taken), kept
        is_variable = is_letter(words[0]) and "(" not in words
        return fresh(name_of(tuple(words)) if is_variable else joined(words), taken), kept

    def named(self, node: Node, binders: Binders = ()) -> Node:
        if isinstance(node, Var):
            member = self.members.get((node, binders))
            if member is None or member.template not in self.families:
                return Var(self.reading.atoms[node.name].name)
            name, kept = self.families[member.template]
            return Indexed(name, tuple([member.indices[k] for k in kept]))
        if isinstance(node, Big | ForAll):
            body, index = self.named(node.body, (*binders, node)), self.reading.index(node).name
            low, high = self.named(node.low, binders), node.high and self.named(node.high, binders)
            if isinstance(node, Big):
                assert high is not None
                return Big(node.kind, body, index, low, high)
            return ForAll(body, index, low, high)
        return node.map(lambda child: self.named(child, binders))


def counted(reading: Reading, formulas: Sequence[Node]) -> list[str]:
    """The variables that are limits of sums, up to a constant, and so must be integers."""
    found: list[str] = []
    for formula in formulas:
        for node in formula.walk():
            if isinstance(node, Big | ForAll):
                found += [name for limit in node.children[1:] for name in whole_parts(reading, limit)]
    return found


def whole_parts(reading: Reading, term: Node) -> list[str]:
    """The variables that a term such as N + K - 1 is made of."""
    if isinstance(term, Add | Neg):
        return [name for child in term.children for name in whole_parts(reading, child)]
    return [reading.atoms[term.name].name] if isinstance(term, Var) else []
