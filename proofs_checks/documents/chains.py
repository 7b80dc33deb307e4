"""Read the rows of a display as chains of relations, each with the conditions written beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from proofs_checks.documents.remarks import introduces_hypothesis, remark_of
from proofs_checks.documents.rows import (
    AWAITS,
    LOGIC,
    SPACES,
    DisplayRow,
    Unit,
    columns_of,
    relates,
    rows_of,
    text_at,
)
from proofs_checks.documents.scanner import Display
from symbolic.latex.symbols import BRACKETS, CLOSERS, OPERATORS, RELATIONS, commands, words
from symbolic.latex.tokens import APART, BROKEN, PROSE, SPACED, Token, is_digit, is_letter, word_of

_ENDS_OF_PROOF = commands("square Box blacksquare checkmark")
_OF_ONE_FORMULA = words("multline multlined split equation displaymath dmath")
_LOOKAHEAD = 500
_UNCLEAR_BREAK = "it is unclear whether a row continues the one before it"
_UNCLEAR_SIGN = "it is unclear whether a minus sign after a wide space starts a new formula"
_UNCLEAR_SPACE = r"it is unclear whether a space parts two formulas: write \quad, or \cdot for a product"
_QUALIFIED = "words or symbols beside it may limit what it claims"


@dataclass
class ChainLink:
    """One step: a relation sign with what stands on its two sides."""

    sign: Unit
    row: DisplayRow
    left: list[Token]
    right: list[Token] = field(default_factory=list)
    first: bool = False
    conditions: list[list[Token]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Reasons why a failure need not be a slip."""


def _flat(units: Sequence[Unit]) -> list[Token]:
    return [token for unit in units for token in unit if token.text not in SPACES]


def _broken(cause: str, near: Token) -> Token:
    return Token(BROKEN, near.at, remark=cause)


def _opened(unit: Unit) -> list[Unit]:
    """The content of a bracket that is a remark, such as (x > 0) or (\\text{by convexity}); or nothing."""
    if unit[0].text not in ("(", "[") or unit[-1].text not in (")", "]"):
        return []
    inner = unit[1:-1]
    only_words = all(word_of(token.text) for token in inner) and any(len(word_of(t.text)) > 3 for t in inner)
    worded = any(token.text in (PROSE, r"\because", r"\forall") for token in inner) or only_words
    depth, has_sign = 0, False
    for token in inner:
        depth += (token.text in BRACKETS) - (token.text in CLOSERS)
        has_sign |= token.text in RELATIONS and not depth
    return [(token,) for token in inner] if worded or has_sign else []


def _has_lone_side(units: Sequence[Unit], letters: set[str]) -> bool:
    """Whether it bounds or sets a single one of `letters`, as the x > 0 after a formula does."""
    sides: list[list[Unit]] = [[]]
    for unit in units:
        if unit[0].text in RELATIONS:
            sides.append([])
        else:
            sides[-1].append(unit)
    bare = [side[1:-1] if text_at(side, 0) == text_at(side, -1) == "|" else side for side in sides]
    return any(len(side) == 1 and side[0][0].text in letters and is_letter(side[0][0].text) for side in bare)


def _closes_angle(units: Sequence[Unit], separator: str) -> bool:
    """Whether it is the end of <x, y>, rather than a condition such as y > 0."""
    signs = [k for k, unit in enumerate(units) if unit[0].text in RELATIONS]
    if separator != "comma" or not signs or text_at(units, signs[0]) != ">":
        return False
    return text_at(units, signs[0] + 1) in ("", *AWAITS - {"-"}) or len(signs) > 1


class _Chains:
    def __init__(self) -> None:
        self.chains: list[list[ChainLink]] = [[]]
        self.side: list[Token] = []
        self.side_doubts: list[str] = []
        self.doubts: list[str] = []
        """Those that hold for the whole display."""
        self.punctuated = False
        self.row_links: list[ChainLink] = []
        self.leading: list[ChainLink] = []
        """The chain of the first formula of the last row."""

    @property
    def chain(self) -> list[ChainLink]:
        return self.chains[-1]

    def start_chain(self) -> None:
        self.chains.append([])
        self.side, self.side_doubts = [], []

    def doubt_side(self, cause: str) -> None:
        self.side_doubts.append(cause)
        if self.chain:
            self.chain[-1].doubts.append(cause)

    def beside(self) -> list[ChainLink]:
        return self.row_links or self.chain[-1:]

    def qualify(self) -> None:
        for link in (*self.chain, *self.row_links):
            link.doubts.append(_QUALIFIED)

    def add(self, units: Sequence[Unit], row: DisplayRow) -> None:
        unclosed = False
        for k, unit in enumerate(units):
            if unit[0].text not in RELATIONS:
                between = unit[0].gap == APART and AWAITS.isdisjoint((unit[0].text, text_at(units, k - 1)))
                if between and relates(units[:k]) and relates(units[k:]):
                    self.doubt_side(_UNCLEAR_SPACE)
                unclosed |= len(unit) == 1 and unit[0].text in BRACKETS
                self.side += unit
            elif self.side or not self.chain or self.chain[-1].sign[0].text != unit[0].text or self.row_links:
                link = ChainLink(unit, row, self.side, first=not self.chain, doubts=self.side_doubts)
                link.doubts += ["it may stand inside a bracket that is not closed"] * unclosed
                self.chain.append(link)
                self.row_links.append(link)
                self.side, self.side_doubts = link.right, []

    def join(self, row: DisplayRow, units: list[Unit]) -> list[Unit]:
        """Decide whether the first formula of a row goes on from the last row, and start a chain if not."""
        first, last = text_at(units, 0), self.side[-1].text if self.side else ""
        if len(self.side) > 1 and self.side[-2].text in ("_", "^"):
            last = "x"
        if first in AWAITS and self.chain and self.leading and self.leading is not self.chain:
            self.doubt_side(_UNCLEAR_BREAK)
        if first in RELATIONS or not self.side:
            return units
        if last in OPERATORS:
            if first == last == "-":
                self.side.append(_broken("a minus sign stands on both sides of a line break", units[0][0]))
            return units[1:] if first == last or {first, last} == {r"\cdot", r"\times"} else units
        if first in OPERATORS and first != "-":
            return units
        indented, has_sign = text_at(row.units, 0) in SPACES, relates(units)
        aligned = any(a[0].text == "&" and b[0].text in RELATIONS for a, b in pairwise(row.units))
        one_formula = row.environment in _OF_ONE_FORMULA and not row.first and not aligned
        before = next((k for k, unit in enumerate(row.units) if unit[0].text not in SPACES), 0)
        wide = any(unit[0].text == r"\quad" for unit in row.units[:before]) or before > 1
        if self.punctuated:
            goes_on, certain = False, first != "-" or has_sign
        elif first == "-":
            goes_on = not has_sign or one_formula or not self.chain or (indented and not aligned) or wide
            certain = not has_sign or wide or (not goes_on and bool(self.chain)) or one_formula
        elif has_sign:
            goes_on = not self.chain and one_formula
            certain = not one_formula and not (wide and not aligned) and (bool(self.chain) or not indented)
        else:
            goes_on = one_formula or (indented and not row.first and (wide or first in BRACKETS))
            certain = row.first or not (indented or one_formula) or row.environment.startswith("multl")
        if not certain:
            self.doubt_side(_UNCLEAR_BREAK)
        if not goes_on:
            self.start_chain()
            self.side_doubts += [_UNCLEAR_BREAK] * (not certain)
        return units

    def condition(self, units: Sequence[Unit], formulas: Sequence[list[Token]] = ()) -> None:
        """The rest of a row, where it says for which values the row holds."""
        found = [*formulas, []]
        for token in _flat([part for unit in units for part in (_opened(unit) or [unit])]):
            remark = remark_of(token) if token.text == PROSE else None
            if remark is None and token.text != r"\forall":
                found[-1].append(token)
                continue
            if remark and remark.kind in ("reason", "qualifier"):
                self.qualify()
            found += [*(remark.formulas if remark else ()), []]
        stated = [tokens for tokens in found if any(token.text in RELATIONS for token in tokens)]
        for link in self.beside():
            link.conditions += stated

    def remark(self, units: Sequence[Unit]) -> None:
        """Words, and all that follows them in their row or bracket."""
        texts = [unit[0].text for unit in units]
        if PROSE not in texts and not word_of(texts[0]) and texts[0] != r"\because":
            self.condition(units)
            return
        for k, unit in enumerate(units):
            if unit[0].text == r"\forall":
                self.condition(units[k:])
                return
            if unit[0].text == PROSE or (k == 0 and word_of(unit[0].text)):
                remark = remark_of(unit[0])
                if remark.kind == "qualifier":
                    self.qualify()
                self.condition(units[k + 1 :] if remark.goes_on else (), remark.formulas)
                if remark.goes_on:
                    return

    def formula_end(self, units: list[Unit], start: int, marks: int) -> int:
        """Where the formula that starts at `start` ends; `marks` alignment marks came before it."""
        last, spaced = "", False
        for k in range(start, len(units)):
            unit, text = units[k], text_at(units, k)
            following = next((u[0] for u in units[k + 1 : k + 4] if u[0].text not in SPACES), Token("", 0))
            awaited = not last or last in AWAITS
            if text in SPACES:
                marks += text == "&"
                spaced |= text != "&" or marks > 1
                continue
            if (
                text in (",", ".")
                and is_digit(following.text)
                and not following.gap
                and text_at(units, k + 1) == following.text
            ):
                if text == "," and is_digit(last):
                    units[k] = (_broken(r"a comma between digits: write 10\,000, or 0.5", unit[0]),)
                ends = text == "," and not is_digit(last)
            elif text == PROSE:
                ends = not (last and awaited) and following.text not in OPERATORS - {"-"}
            elif text in (",", ";", ".", r"\forall", r"\because") or text in LOGIC or text in _ENDS_OF_PROOF:
                ends = True
            elif text == "-":
                ends = spaced and not awaited and relates(units[start:k]) and relates(units[k:])
            else:
                remark = bool(_opened(unit)) and (unit[0].gap >= SPACED or unit[1].text == PROSE)
                ends = not awaited and text not in AWAITS and (spaced or remark)
            if ends:
                return k
            last, spaced = text, False
        return len(units)

    def read(self, row: DisplayRow) -> None:
        units, self.row_links = list(row.units), []
        k, begun, separator = 0, False, ""
        while k < len(units):
            unit, text = units[k], text_at(units, k)
            if text in SPACES or text in _ENDS_OF_PROOF:
                k += 1
                continue
            rest = [part for part in units[k + 1 : k + _LOOKAHEAD] if part[0].text not in SPACES]
            if text in LOGIC:
                self.doubts.append("it is part of a longer statement, such as an implication")
                self.start_chain()
                k, separator = k + 1, "connective"
                continue
            inner = _opened(unit) if begun or not rest or text_at(rest, 0) in RELATIONS else []
            if (
                (text == PROSE and text_at(rest, 0) not in OPERATORS - {"-"})
                or inner
                or text in (r"\forall", r"\because")
            ):
                if not self.words(unit, inner, rest, begun):
                    break
                k, separator = k + 1, "connective"
                continue
            end = self.formula_end(units, k, sum(part[0].text == "&" for part in units[:k]))
            if end == k:
                self.punctuated, k, separator = True, k + 1, separator or "comma"
                continue
            formula = [part for part in units[k:end] if part[0].text not in SPACES]
            if not begun:
                self.add(self.join(row, formula), row)
                self.leading = self.chain
            elif not self.later_formula(row, formula, units[k:], separator):
                break
            k, begun, separator, self.punctuated = end, True, "", False
        for tag in row.tags:
            self.remark([(tag,)])

    def words(self, unit: Unit, inner: list[Unit], rest: list[Unit], begun: bool) -> bool:
        """Deal with a remark, and say whether formulas may follow it in its row."""
        head = unit[0]
        kind = remark_of(head).kind if head.text == PROSE else "reason" if inner else "condition"
        is_label = bool(inner) or (
            head.text == PROSE and bool(head.inner) and head.inner[0].text in ("(", "[")
        )
        if kind == "qualifier" and rest:
            self.doubts.append(_QUALIFIED)
        if text_at(rest, 0) in RELATIONS:
            self.remark(inner or [unit])
            if not begun and not is_label and kind != "connective":
                self.start_chain()
                self.side.append(head)
            return True
        if kind == "connective" or (not begun and relates(rest) and (kind != "condition" or not self.chain)):
            if rest:
                self.start_chain()
                self.side_doubts += [_QUALIFIED] * (kind != "connective" and not is_label)
                self.doubts += [_QUALIFIED] * (kind == "condition")
            return True
        self.remark(inner or [unit, *rest])
        return bool(inner)

    def later_formula(self, row: DisplayRow, formula: list[Unit], rest: list[Unit], separator: str) -> bool:
        """Deal with a formula that is not the first of its row, and say whether more may follow."""
        tokens = _flat(formula)
        letters = {t.text for link in self.chain for t in (*link.left, *link.right)}
        if text_at(formula, 0) in RELATIONS:
            self.add(formula, row)
        elif not self.chain and self.side:
            # As in x, y > 0, or in <x, y> for an inner product.
            self.start_chain()
            self.side_doubts.append(_QUALIFIED)
            self.add(formula, row)
        elif self.chain and self.chain[-1].sign[0].text == "<" and _closes_angle(formula, separator):
            self.side.append(_broken(r"for an inner product write \langle x, y \rangle", tokens[0]))
            return False
        elif separator != "connective" and relates(rest) and _has_lone_side(formula, letters):
            self.condition(rest)
            return False
        elif relates(formula):
            doubts = [_UNCLEAR_SIGN] if tokens[0].text == "-" and not separator else []
            for cause in doubts:
                self.doubt_side(cause)
            self.start_chain()
            self.side_doubts = doubts
            self.add(formula, row)
        elif separator:
            self.qualify()
        elif any(token.text == PROSE for token in _flat(rest)) and not relates(rest):
            self.remark(rest)
            return False
        elif not (
            all(word_of(token.text) for token in tokens) or (len(tokens) == 3 and tokens[0].text == "(")
        ):
            self.side.append(
                _broken(r"a wide space parts two terms: write \cdot, or \text for a remark", tokens[0])
            )
        return True


def _links(rows: list[DisplayRow], lead: str) -> Iterator[ChainLink]:
    for column in columns_of(rows):
        reader = _Chains()
        for row in column:
            reader.read(row)
        chains = [chain for chain in reader.chains if chain]
        for chain in chains:
            if introduces_hypothesis(lead, len(chain) == 1):
                reader.doubts.append("the text offers it as an assumption or as an equation to solve")
            # A condition beside one row may be meant for all the chain.
            stated = [condition for link in chain for condition in link.conditions]
            for link in chain:
                link.conditions = link.conditions or stated
                link.doubts = [*link.doubts, *reader.doubts[:1]]
                yield link


def _goes_on(before: list[DisplayRow], display: Display, rows: list[DisplayRow]) -> bool:
    """Whether a display is the next row of the one before it, with at most a number between them."""
    if not before or not rows or re.search(r"[A-Za-z]{2}", display.lead):
        return False
    return text_at(rows[0].solid, 0) in AWAITS or text_at(before[-1].solid, -1) in AWAITS


def links_of(displays: Sequence[Display]) -> Iterator[list[ChainLink]]:
    """The steps of each display."""
    rows: list[DisplayRow] = []
    lead = ""
    for display in displays:
        own = rows_of(display)
        if not _goes_on(rows, display, own):
            yield list(_links(rows, lead))
            rows, lead = [], display.lead
        rows += own
    yield list(_links(rows, lead))
