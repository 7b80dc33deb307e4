"""The LaTeX of one claim. Its statement and givens are named together, so that `a_1` is the same in all."""

from __future__ import annotations

from collections.abc import Collection

from symbolic.latex.members import named, throughout
from symbolic.latex.names import is_bold, letter_of
from symbolic.latex.strings import read, reading_in
from symbolic.sorts.setting import Setting, member
from symbolic.syntax.domain import integral
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Indexed, Node, Var, rel


class Pasted:
    def __init__(self, setting: Setting, sources: Collection[str]) -> None:
        self.setting, self.reading = setting, reading_in(setting)
        self.two_epsilons = any(r"\epsilon" in source for source in sources)
        self.trees: dict[str, list[Node]] = {}
        self.kinds: list[str] = []
        """What the notation declares: a bold letter is a vector, or a matrix if it is a capital."""

    def read(self, source: str, *, several: bool) -> None:
        self.trees[source] = read(source, self.reading, several=several, two_epsilons=self.two_epsilons)

    def formulas(self, statement: object) -> tuple[dict[str, list[Node]], list[Node]]:
        """The formulas of each source, and the givens that the notation only may imply."""
        if isinstance(statement, str) and statement in self.trees:
            (goal,) = self.trees[statement]
            for source, givens in self.trees.items():
                if source != statement:
                    self.trees[source] = [each for given in givens for each in throughout(given, goal)]
        everything = [*(tree for trees in self.trees.values() for tree in trees), *self.reading.perhaps]
        renamed = dict(zip(everything, named(self.reading, everything, self.setting.roles), strict=True))
        perhaps = [renamed[formula] for formula in self.reading.perhaps]
        parts = (part for tree in renamed.values() for part in tree.walk() if isinstance(part, Var | Indexed))
        for name, count in dict.fromkeys((part.name, len(part.children)) for part in parts):
            letter = self.reading.letters.get(name, name)
            if name.startswith("|"):  # the size of a set
                perhaps += [rel(Var(name), ">=", 0), integral(Var(name))]
            elif is_bold(letter) and name not in self.setting.named:
                head = text(member(name, [f"i_{k + 1}" for k in range(count)]))
                self.kinds.append(
                    f"{head}: {'matrix' if letter_of(letter.partition('_')[0])[0].isupper() else 'vector'}"
                )
        return {source: [renamed[tree] for tree in trees] for source, trees in self.trees.items()}, perhaps
