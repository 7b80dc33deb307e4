"""A place among the items of one level of brackets, and the reading of arguments, numbers and scripts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.latex.groups import Bracket, Item, spelling, unbraced
from symbolic.latex.symbols import MARKS, OPERATORS, RELATIONS, SEPARATORS, SIGNS
from symbolic.latex.tokens import SPACED, Refusal, Token, is_digit, is_letter
from symbolic.syntax.tree import Num

_NOT_AN_ARGUMENT = OPERATORS | RELATIONS | SEPARATORS | {"", "_", "^", "!", "'", ".", "|"}
_NEEDS_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1}


@dataclass
class Scripts:
    sub: Item | None = None
    sup: Item | None = None
    primes: int = 0

    def label(self) -> tuple[str, ...]:
        """The words of the subscript and the primes."""
        sub = ("_{", *spelling(unbraced(self.sub)), "}") if self.sub else ()
        return (*sub, *"'" * self.primes)

    def raised(self) -> tuple[str, ...]:
        return spelling(unbraced(self.sup)) if self.sup else ()

    def words(self) -> tuple[str, ...]:
        return (*self.label(), *(("^{", *self.raised(), "}") if self.sup else ()))


class Cursor:
    def __init__(self, items: Sequence[Item], end: int) -> None:
        self.items, self.k = list(items), 0
        self.end = Token("", end)

    def peek(self, ahead: int = 0) -> Item:
        return self.items[self.k + ahead] if self.k + ahead < len(self.items) else self.end

    @property
    def next(self) -> Item:
        return self.peek()

    def pop(self) -> Item:
        item = self.next
        self.k += 1
        return item

    def refusal(self, cause: str, item: Item | None = None) -> Refusal:
        return Refusal(cause, (item or self.next).at)

    def argument(self, owner: Item, *, last: bool = True) -> Item:
        """One argument, as TeX takes it: a group in braces, or one token."""
        item = self.pop()
        is_mark = item.text in MARKS and owner.text in ("_", "^")
        if is_mark and item.text in SIGNS and (is_digit(self.next.text) or is_letter(self.next.text)):
            is_mark = bool(self.next.gap)
        if item.text != "{" and (
            isinstance(item, Bracket) or (item.text in _NOT_AN_ARGUMENT and not is_mark)
        ):
            raise self.refusal(f"{owner.text} needs its argument in braces: write {owner.text}{{...}}", owner)
        if item.text in _NEEDS_ARGUMENTS:
            count = _NEEDS_ARGUMENTS[item.text]
            if owner.text not in ("_", "^", r"\sqrt") or item.text == owner.text:
                raise self.refusal(f"put the argument of {owner.text} in braces", item)
            parts = [self.argument(item, last=k == count - 1) for k in range(count)]
            return Bracket("{", "}", (item, *parts), item.at, item.gap, self.next.at)
        decimal = self.next.text == "." and is_digit(self.peek(1).text)
        if last and is_digit(item.text) and (is_digit(self.next.text) or decimal) and not self.next.gap:
            raise self.refusal(f"{owner.text} takes only the first digit: put the number in braces", item)
        if isinstance(item, Bracket) and not item.items and owner.text not in ("_", "^"):
            raise self.refusal(f"the argument of {owner.text} is empty", item)
        return item

    def scripts(self) -> Scripts:
        found = Scripts()
        while self.next.text in ("_", "^", "'"):
            sign = self.pop()
            if (found.sub if sign.text == "_" else found.sup) is not None:
                which = "subscript" if sign.text == "_" else "superscript"
                raise self.refusal(f"a double {which}: use braces to show what belongs together", sign)
            if sign.text == "'":
                found.primes += 1
            elif sign.text == "_":
                found.sub = script if unbraced(script := self.argument(sign)) else None
            else:
                script = self.argument(sign)
                rest = list(unbraced(script))
                while rest and rest[0].text in (r"\prime", "'"):
                    found.primes += 1
                    del rest[0]
                found.sup = Bracket("{", "}", tuple(rest), script.at, 0, self.next.at) if rest else None
        return found

    def _digits(self) -> str:
        digits = ""
        while is_digit(self.next.text) and not (digits and self.next.gap):
            digits += self.pop().text
        return digits

    def _thousands(self) -> str:
        """The next three digits of 10\\,000 or 10{,}000."""
        start = self.k
        if self.next.text == "{" and spelling([self.next]) == (",",):
            self.k += 1
        elif self.next.gap < SPACED:
            return ""
        digits = self._digits()
        if len(digits) != 3:
            self.k, digits = start, ""
        return digits

    def number(self) -> Num:
        first, digits = self.next, self._digits()
        if 0 < len(digits) <= 3:
            while more := self._thousands():
                digits += more
        if re.match(r"0\d", digits):
            raise self.refusal(r"a number starts with 0: for thousands write 10\,000", first)
        if self.next.text == "." and is_digit(self.peek(1).text) and not self.peek(1).gap:
            digits += self.pop().text + self._digits()
        tight = "".join(" " if self.peek(k).gap else self.peek(k).text for k in range(3))
        if re.match(r"[eE]-?\d", tight):
            raise self.refusal(
                r"for a power of ten write \cdot 10^{...}; for the constant e add blanks", first
            )
        if not digits:
            raise self.refusal(r"a full stop inside a formula: for a product write \cdot", first)
        return Num(digits)
