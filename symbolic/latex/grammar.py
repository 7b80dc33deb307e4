"""What the parts of the grammar share: reading a bracket's content, and keeping unknown notation whole."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Self, TypeVar

from symbolic.latex.cursor import Cursor, Scripts
from symbolic.latex.groups import Bracket, Item, joined, spelling, unbraced
from symbolic.latex.names import name_of
from symbolic.latex.reading import Reading
from symbolic.latex.symbols import CROSS, LOOSE_OPERATORS, OPERATORS, RELATIONS, SEPARATORS, SIGNS, TIMES
from symbolic.latex.tokens import BROKEN, PROSE, Refusal, Token, is_digit, is_letter
from symbolic.sorts.roles import Sort
from symbolic.sorts.terms import Notation, Transpose
from symbolic.syntax.tree import Node, Pow, Var

_T = TypeVar("_T")
ROUND = ("(", "[", r"\{")
ENDS_A_PRODUCT = OPERATORS | RELATIONS | SEPARATORS | {""}
_PARTS_NOTATION = (
    (OPERATORS - SIGNS - TIMES - {"/"}) | RELATIONS | SEPARATORS | {"|", r"\|", "&", "\\\\", PROSE, r"\dots"}
)


def _with_crosses(items: Sequence[Item]) -> list[Item]:
    found: list[Item] = []
    for item in items:
        if isinstance(item, Bracket):
            found.append(replace(item, items=tuple(_with_crosses(item.items))) if item.text == "(" else item)
        else:
            is_cross = item.text == r"\times" and not is_digit(items[0].text)
            found.append(item._replace(text=CROSS) if is_cross else item)
    return found


class Grammar(Cursor, ABC):
    def __init__(
        self, items: Sequence[Item], end: int, reading: Reading, outer: Grammar | None = None
    ) -> None:
        super().__init__(items, end)
        self.reading = reading
        self.depth: int = outer.depth if outer else 0
        self.indices: tuple[str, ...] = outer.indices if outer else ()
        """The names that the sums around this place bind."""
        self.open: list[Item] = []
        """The operators in the present term whose reach no bracket ends."""

    @abstractmethod
    def whole(self) -> Node:
        """All the items, as one term."""

    @abstractmethod
    def product(self, stop: frozenset[str] = frozenset()) -> Node: ...

    @abstractmethod
    def factor(self) -> Node: ...

    @abstractmethod
    def juxtaposed(self, before: Node) -> Node:
        """The next factor, which follows `before` with no sign."""

    @abstractmethod
    def event(self, items: Sequence[Item]) -> Node:
        """What a probability, an indicator or a case holds, as a formula."""

    def within(self, item: Item | Sequence[Item]) -> Self:
        """A parser for the content of a bracket, for an argument, or for a run of items."""
        if isinstance(item, Bracket):
            return type(self)(item.items, item.end, self.reading, self)
        if isinstance(item, Token):
            return type(self)([item], item.at + len(item.text), self.reading, self)
        return type(self)(item, self.next.at, self.reading, self)

    def term(self, item: Item | Sequence[Item]) -> Node:
        if not self.reading.in_document or isinstance(item, Token):
            return self.within(item).whole()
        reading, key = self.reading, (item if isinstance(item, Bracket) else tuple(item), self.indices)
        if key not in reading.read:
            before = len(reading.doubts)
            reading.read[key] = self.within(item).whole(), reading.doubts[before:]
            del reading.doubts[before:]
        reading.doubts += reading.read[key][1]
        return reading.read[key][0]

    def skip_empty(self) -> None:
        while self.next.text == "{" and not unbraced(self.next):
            self.k += 1

    def continues(self) -> bool:
        """Whether another factor is written directly after the last."""
        self.skip_empty()
        return self.next.text not in ENDS_A_PRODUCT

    def signed_product(self, stop: frozenset[str] = frozenset()) -> Node:
        self.skip_empty()
        if self.next.text == "-":
            self.k += 1
            return -self.product(stop)
        return self.product(stop)

    def tried(self, read: Callable[[], _T]) -> _T | None:
        """None, with no doubt left behind, if it cannot be read so."""
        doubts = len(self.reading.doubts)
        try:
            return read()
        except Refusal:
            del self.reading.doubts[doubts:]
            return None

    def notation(self, template: str, *args: Node, sort: Sort = "number") -> Node:
        if not self.reading.in_document:
            shown = Notation(template, args).spelt()[:60]
            raise self.refusal(f"{shown} has no meaning here: write a letter in its place", self.items[0])
        return Notation(template, args, sort)

    def loosely(self, items: Sequence[Item]) -> Node:
        """A term, or else notation whose arguments are the terms in it, as in `x_{1:t}` or `p(x | y)`."""
        if not self.reading.in_document:
            return self.term(items)
        args: list[Node] = []
        return self.tried(lambda: self.term(items)) or Notation(
            self.template(items, args, False), tuple(args), "object"
        )

    def operand(self, items: Sequence[Item]) -> Node:
        """What a function is applied to."""
        is_divergence = any(item.text == r"\|" for item in items)
        return self.law(items) if self._is_paired(items) or is_divergence else self.loosely(items)

    def _is_paired(self, items: Sequence[Item]) -> bool:
        """Whether a cross between letters may pair sets or measures."""
        is_paired = any(
            sign.text == r"\times"
            and is_letter(after.text)
            and name_of((after.text,)) not in self.reading.numbers
            for sign, after in pairwise(items)
        )
        return is_paired and not any(item.text in SIGNS | LOOSE_OPERATORS for item in items)

    def law(self, items: Sequence[Item]) -> Node:
        """Where a measure stands, a cross multiplies no numbers unless it follows a numeral."""
        return self.loosely(_with_crosses(items) if self.reading.in_document else items)

    def template(self, items: Sequence[Item], args: list[Node], may_be_term: bool = True) -> str:
        """The LaTeX of `items` with a slot for each term, which joins `args`. No letter is left."""

        def slot(node: Node) -> str:
            args.append(node)
            return f"#{len(args)} "

        def piece(run: Sequence[Item]) -> str:
            run = _with_crosses(run) if self._is_paired(run) else run
            if (
                run
                and (may_be_term or len(run) < len(items))
                and (node := self.tried(lambda: self.term(run)))
            ):
                is_drawn_from = written.endswith(r"\sim ") and isinstance(node, Transpose)  # T draws
                return slot(Notation("{#1}^{#2}", (*node.children, Var("T"))) if is_drawn_from else node)
            return "".join(map(single, run))

        def single(item: Item) -> str:
            if isinstance(item, Bracket):
                return f"{item.text} {self.template(item.items, args)}{item.closer} "
            if item.text == BROKEN and not item.inner:
                raise Refusal(item.remark, item.at)
            if item.text == PROSE:
                letters = [token for token in item.inner if any(t.text == "$" for t in item.inner)]
                marks = "".join(slot(Var(name_of((t.text,)))) for t in letters if is_letter(t.text))
                return joined(spelling([item])).replace("#", "") + marks
            if is_letter(item.text):
                return slot(Var(name_of((item.text,))))
            return (item.inner[0].text if item.text == BROKEN else item.text) + " " * (
                not is_digit(item.text)
            )

        written, run = "", list[Item]()
        for item in items:
            if item.text in _PARTS_NOTATION and not (run and run[-1].text in ("_", "^")):
                written, run = written + piece(run) + single(item), []
            else:
                run.append(item)
        return written + piece(run)

    def kept(self, items: Sequence[Item], sort: Sort = "object") -> Node:
        """`items` as notation."""
        args: list[Node] = []
        return self.notation(self.template(items, args, False).strip(), *args, sort=sort)

    def power(self, base: Node, scripts: Scripts) -> Node:
        return Pow(base, self.term(scripts.sup)) if scripts.sup else base

    @abstractmethod
    def raised(self, base: Node, scripts: Scripts | None = None) -> Node:
        """`base` with the scripts that follow it: a power, a transpose, or a label."""
