"""Read the rows of a display as chains of relations: `a &= b \\\\ &\\le c` is the two links a = b and b <= c.

Every token ends up in a side, a condition or a listed kind of reason. Anything else leaves a doubt on the
links beside it, or makes them unread.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from proofs_checks.documents.displays.remarks import opens_a_case, references, remark_of
from proofs_checks.documents.displays.rows import (
    AWAITS,
    LOGIC,
    SPACES,
    DisplayRow,
    Unit,
    columns_of,
    relates,
    text_at,
)
from proofs_checks.documents.displays.shapes import (
    QUANTIFIERS,
    bounds_a_letter,
    closes_angle,
    is_known_remark,
    is_range,
    opened,
)
from symbolic.latex.symbols import BRACKETS, OPERATORS, RELATIONS, commands, words
from symbolic.latex.tokens import APART, BROKEN, PROSE, SPACED, Token, is_digit, is_letter, word_of, written

_ENDS_OF_PROOF = commands("square Box blacksquare checkmark")
_OF_ONE_FORMULA = words("multline multlined split equation displaymath dmath")
_A_NAME = re.compile(r"\{ ?[A-Z][A-Z.\d-]* ?\}")
"""A tag such as K1 or SGD."""
_LOOKAHEAD = 500
_UNCLEAR_BREAK = "it is unclear whether a row continues the one before it"
_UNCLEAR_SIGN = "it is unclear whether a minus sign after a wide space starts a new formula"
_UNCLEAR_SPACE = r"it is unclear whether a space parts two formulas: write \quad, or \cdot for a product"
_LONGER = "it is part of a longer statement, such as an implication"
_QUALIFIED = "words or symbols beside it may limit what it claims"


@dataclass(eq=False)
class ChainLink:
    """One step: a relation sign with what stands on its two sides."""

    sign: Unit
    row: DisplayRow
    left: list[Token]
    right: list[Token] = field(default_factory=list)
    before: ChainLink | None = None
    """The link whose right side is this one's left."""
    conditions: list[list[Token]] = field(default_factory=list)
    grounds: list[list[Token]] = field(default_factory=list)
    """Those of its conditions that are earlier rows, from which an implication sign leads to it."""
    case: int = 0
    """How many cases the words between the rows have opened before it."""
    others: list[list[Token]] = field(default_factory=list)
    """The conditions beside other rows, which may be meant for this one too."""
    general: list[list[Token]] = field(default_factory=list)
    """What stands after a "for all"."""
    doubts: list[str] = field(default_factory=list)
    """Reasons why a failure need not be a slip."""
    references: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    number: str = ""
    is_clause: bool = False
    """Whether the display does not assert it, as in an implication or a constraint."""


def _flat(units: Sequence[Unit]) -> list[Token]:
    return [token for unit in units for token in unit if token.text not in SPACES]


def _broken(cause: str, near: Token) -> Token:
    return Token(BROKEN, near.at, remark=cause)


class _Chains:
    def __init__(self) -> None:
        self.chains: list[list[ChainLink]] = [[]]
        self.side: list[Token] = []
        self.side_doubts: list[str] = []
        self.doubts: list[str] = []
        """Those that hold for the whole display."""
        self.is_clause = self.punctuated = self.has_cells = False
        self.row_links: list[ChainLink] = []
        self.leading: list[ChainLink] = []
        """The chain of the first formula of the last row."""
        self.arrows: list[int] = []
        """The numbers of the chains that follow an implication sign."""
        self.opening: list[list[Token]] = []
        """What a "for all" before the formulas ranges over."""
        self.case = 0

    @property
    def chain(self) -> list[ChainLink]:
        return self.chains[-1]

    def start_chain(self) -> None:
        if self.side and not self.chain and len(self.chains) > 1 and self.chains[-2]:
            self.chains[-2][-1].doubts.append(_QUALIFIED)  # a term that belongs to no relation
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
                link = ChainLink(
                    unit, row, self.side, before=next(reversed(self.chain), None), doubts=self.side_doubts
                )
                link.case = self.case
                link.doubts += ["it may stand inside a bracket that is not closed"] * unclosed
                if unit[0].inner:  # what stands over the sign
                    link.references += references(unit[0].inner)
                    is_condition = any(
                        token.text in RELATIONS | {r"\geq", r"\leq"} for token in unit[0].inner
                    )
                    over = remark_of(Token(PROSE, unit[0].at, inner=unit[0].inner))
                    link.doubts += [_QUALIFIED] * (is_condition or over.kind != "reason")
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
            goes_on = not row.first or one_formula
            certain = row.first or row.environment.startswith("multl")
        if not certain:
            self.doubt_side(_UNCLEAR_BREAK)
        if not goes_on:
            self.start_chain()
            self.side_doubts += [_UNCLEAR_BREAK] * (not certain)
        return units

    def condition(
        self, units: Sequence[Unit], formulas: Sequence[list[Token]] = (), *, general: bool = False
    ) -> None:
        """The rest of a row, where it says for which values the row holds."""
        found = [*formulas, []]
        for token in _flat([part for unit in units for part in (opened(unit) or [unit])]):
            remark = remark_of(token) if token.text == PROSE else None
            general |= token.text == r"\forall" or bool(remark and remark.is_general)
            if remark is None and token.text != r"\forall":
                found[-1].append(token)
                continue
            if remark and remark.kind not in ("condition", "connective"):
                self.qualify()
            found += [*(remark.formulas if remark else ()), []]
        stated = [tokens for tokens in found if any(token.text in RELATIONS for token in tokens)]
        if not general and any(
            token.text not in ",.;" for tokens in found if tokens not in stated for token in tokens
        ):
            self.qualify()
        for link in self.beside():
            link.conditions += stated
            link.general += [tokens for tokens in found if tokens and general]

    def remark(self, units: Sequence[Unit]) -> None:
        """Words, and all that follows them in their row or bracket."""
        texts = [unit[0].text for unit in units]
        for link in self.beside():
            link.references += references(_flat(units))
        if PROSE not in texts and not word_of(texts[0]) and texts[0] != r"\because":
            self.condition(units)
            return
        is_reason = texts[0] == r"\because"
        for k, unit in enumerate(units):
            if unit[0].text == r"\forall" and not is_reason:
                self.condition(units[k:])
                return
            if unit[0].text == PROSE or (k == 0 and word_of(unit[0].text)):
                remark = remark_of(unit[0])
                if remark.kind == "qualifier":
                    self.qualify()
                for link in self.beside() if remark.kind == "unknown" and not is_reason else ():
                    link.doubts.append(_QUALIFIED)
                is_reason |= remark.kind == "reason"
                if remark.formulas or remark.goes_on:
                    self.condition(
                        units[k + 1 :] if remark.goes_on else (), remark.formulas, general=remark.is_general
                    )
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
                is_amid = not (spaced or awaited) and (is_letter(following.text) or is_digit(following.text))
                if is_amid and relates(units[start:k]) and relates(units[k:]):
                    spaced = self.has_cells
                    self.doubts += [_UNCLEAR_SPACE] * (not spaced)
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
                # Unknown words directly after a term are a factor, as in "2 OPT".
                ends = (
                    not awaited
                    and following.text not in OPERATORS - {"-"}
                    and (spaced or is_known_remark([unit]))
                )
            elif text in (",", ";", ".", *QUANTIFIERS) or text in LOGIC or text in _ENDS_OF_PROOF:
                ends = True
            elif text == "-":
                ends = spaced and not awaited and relates(units[start:k]) and relates(units[k:])
            else:
                is_apart = unit[0].gap >= APART or (unit[0].gap >= SPACED and not is_letter(last))
                inner = opened(unit)
                remark = (
                    bool(inner)
                    and text == "("
                    and (
                        is_apart
                        or text_at(inner, 0) == r"\because"
                        or (is_known_remark(inner) and not is_letter(last) and last != r"\Pr")
                    )
                )
                ends = not awaited and text not in AWAITS and (spaced or remark)
            if ends:
                return k
            last, spaced = text, False
        return len(units)

    def quantifier(self, units: list[Unit], start: int) -> int:
        """Take a "for all" that opens a row, and give the place where the formula begins."""
        ends = [k for k in range(start + 1, len(units)) if text_at(units, k) in (":", ",", ";", ".", *SPACES)]
        ends = [k for k in ends if relates(units[k:]) and k > start + 1]
        wide = [k for k in ends if text_at(units, k) != "," or text_at(units, k + 1) in (*SPACES, r"\forall")]
        end = next(iter(wide or [k for k in ends if relates(units[start:k])][-1:] or ends[-1:]), len(units))
        self.opening.append(_flat(units[start + 1 : end]))
        return end + 1

    def read(self, row: DisplayRow) -> None:
        units, self.row_links = list(row.units), []
        k, begun, separator = 0, False, ""
        self.has_cells = row.environment == "array"
        if row.interlude and opens_a_case(row.interlude):
            self.case += 1
            if self.case > 1 and text_at(row.solid, 0) in RELATIONS:
                self.start_chain()
                self.side.append(_broken("it is unclear from which term a new case goes on", row.solid[0][0]))
        while k < len(units):
            unit, text = units[k], text_at(units, k)
            if text in SPACES or text in _ENDS_OF_PROOF or (text in ":," and not begun and self.opening):
                k += 1
                continue
            rest = [part for part in units[k + 1 : k + _LOOKAHEAD] if part[0].text not in SPACES]
            if text == r"\forall" and not begun and not self.chain:
                k = self.quantifier(units, k)
                continue
            if text in LOGIC:
                self.doubts.append(_LONGER)
                self.is_clause |= text != r"\implies"
                self.start_chain()
                self.arrows.append(len(self.chains) - 1)
                k, separator = k + 1, "connective"
                continue
            inner = opened(unit) if begun or not rest or text_at(rest, 0) in RELATIONS else []
            is_term = text_at(rest, 0) in (
                OPERATORS if begun else AWAITS | {"(", "["}
            ) and not is_known_remark([unit])
            if (
                (text == PROSE and not is_term and text_at(rest, 0) not in OPERATORS - {"-"})
                or inner
                or text in QUANTIFIERS
            ):
                if not self.words(unit, inner, rest, begun):
                    break
                k, separator = k + 1, "connective"
                continue
            end = self.formula_end(units, k, sum(part[0].text == "&" for part in units[:k]))
            if end == k:
                self.punctuated, k, separator = True, k + 1, separator or text
                continue
            formula = [part for part in units[k:end] if part[0].text not in SPACES]
            if not begun:
                self.add(self.join(row, formula), row)
                self.leading = self.chain
            elif not self.later_formula(row, formula, units[k:], separator):
                break
            k, begun, separator, self.punctuated = end, True, "", False
        self.finish(row)

    def finish(self, row: DisplayRow) -> None:
        for tag in row.tags:
            if not _A_NAME.fullmatch(written(tag.inner)):
                self.remark([(tag,)])
        for link in self.beside():
            link.labels += row.labels
            link.number = row.number or link.number
            if row.interlude:
                link.references += references([row.interlude])
                has_formula = any(token.text == "$" for token in row.interlude.inner)
                is_plain = remark_of(row.interlude).kind in ("reason", "connective") and not has_formula
                link.doubts += [_QUALIFIED] * (not is_plain)

    def words(self, unit: Unit, inner: list[Unit], rest: list[Unit], begun: bool) -> bool:
        """Deal with a remark, and say whether formulas may follow it in its row."""
        head = unit[0]
        kind = remark_of(head).kind if head.text == PROSE else "reason" if inner else "condition"
        is_label = bool(inner) or (
            head.text == PROSE and bool(head.inner) and head.inner[0].text in ("(", "[")
        )
        if kind == "qualifier" and relates(rest):
            self.doubts.append(_QUALIFIED)
            self.is_clause |= not begun or not re.match(
                r"for|with|if", "".join(t.text for t in head.inner).strip()
            )
        if text_at(rest, 0) in RELATIONS and inner and not begun and not is_known_remark(inner):
            self.start_chain()  # a quantity in words, as in (\text{number of rounds}) = ...
            self.side += unit
            return True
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
            self.side += [_broken("a list stands on one side: write each relation alone", tokens[0])]
            self.add(formula, row)
        elif (
            self.chain
            and self.chain[-1].sign[0].text == "<"
            and closes_angle(formula, "comma" * (separator == ","))
        ):
            self.side.append(_broken(r"for an inner product write \langle x, y \rangle", tokens[0]))
            return False
        elif separator != "connective" and self.states_a_range(rest, letters):
            self.condition(rest, general=any(unit[0].text in (r"\in", r"\dots") for unit in rest))
            return False
        elif relates(formula):
            is_lone = len(formula) < 4 or bounds_a_letter(formula, {token.text for token in tokens})
            doubts = [_UNCLEAR_SIGN] if tokens[0].text == "-" and not separator else []
            doubts += [_QUALIFIED] * (is_lone and separator != "connective")
            for cause in doubts:
                self.doubt_side(cause)
            is_equation = any(link.sign[0].text == "=" for link in self.chain)
            is_beside = is_equation and separator != "connective" and bounds_a_letter(formula, letters)
            self.start_chain()
            self.add(formula, row)
            for link in self.chain:
                link.doubts += doubts
                link.is_clause = is_beside  # it says where the equation holds
        elif separator == "connective" or (separator and relates(rest)):
            self.qualify()
            self.side_doubts.append(_QUALIFIED)
            return separator == "connective"
        elif any(token.text == PROSE for token in _flat(rest)) and not relates(rest):
            self.remark([unit for unit in rest if unit[0].text not in SPACES])
            return False
        elif all(word_of(token.text) for token in tokens):
            self.remark(formula)
        elif not (
            len(tokens) <= 5 and tokens[0].text == "(" and not any(t.text in OPERATORS for t in tokens)
        ):
            cause = r"a wide space parts two terms: write \cdot, or \text for a remark"
            self.side.append(
                _broken("a term follows the end of the formula" if separator else cause, tokens[0])
            )
        return True

    def states_a_range(self, rest: list[Unit], letters: set[str]) -> bool:
        """Whether the rest of the row gives ranges to letters of the formula, as `x, y > 0` does."""
        solid = [unit for unit in rest if unit[0].text not in (*SPACES, ".")]
        commas = [k for k, unit in enumerate(solid) if unit[0].text == "," and not relates(solid[:k])]
        first = solid[commas[-1] + 1 :] if commas else solid
        is_listed = any(unit[0].text == r"\dots" for unit in first)
        end = next(
            (k for k, unit in enumerate(first) if unit[0].text in ("," * (not is_listed), ";", PROSE)), None
        )
        lone = {unit[0].text for unit in first[:end] if is_letter(unit[0].text)}
        is_value = text_at(first, 1) == "=" and not is_listed
        return is_range(first[:end]) and not lone.isdisjoint(letters) and not is_value


def _mark_consequences(chains: list[list[ChainLink]], arrows: list[int], plain: list[ChainLink]) -> None:
    """What follows an implication sign is claimed on condition of the `plain` links that lead up to it."""
    given, follows_an_arrow, is_concluded = list[ChainLink](), False, False
    for number, chain in enumerate(chains):
        follows_an_arrow |= number in arrows
        if not chain:
            continue
        if is_concluded and not follows_an_arrow:
            given = []
        for link in chain:
            # A range after a consequence may be a second consequence.
            link.is_clause = not follows_an_arrow or bool(link.conditions and not link.general)
            for each in (each for each in given if each.case in (0, link.case)):
                link.conditions.append([*each.left, *each.sign, *each.right])
                link.grounds += link.conditions[-1:] * (each.row is not link.row)
        given += [link for link in chain if link in plain]
        follows_an_arrow, is_concluded = False, follows_an_arrow


def chains_of(rows: list[DisplayRow]) -> Iterator[list[ChainLink]]:
    """The chains of a display. Conditions in a column of their own, beside a chain, are not one."""
    for column in columns_of(rows):
        reader = _Chains()
        for row in column:
            reader.read(row)
        reader.start_chain()
        links = [link for chain in reader.chains for link in chain]
        stated = [condition for link in links for condition in link.conditions]
        plain = [link for link in links if not (link.doubts or link.conditions)]
        for link in links:
            link.others = [condition for condition in stated if condition not in link.conditions]
            if link.before and link.conditions and link.before.conditions not in ([], link.conditions):
                link.doubts.append("its rows may be separate cases")
            link.general += reader.opening
            link.conditions += [
                tokens for tokens in reader.opening if any(t.text in RELATIONS for t in tokens)
            ]
            link.doubts = [*link.doubts, *reader.doubts[:1], *[_QUALIFIED] * bool(link.case)]
            link.is_clause |= reader.is_clause
        if reader.arrows and not reader.is_clause:
            _mark_consequences(reader.chains, reader.arrows, plain)
        yield from filter(None, reader.chains)
