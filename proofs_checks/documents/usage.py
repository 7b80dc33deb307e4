"""The survey of how a whole document uses each letter, before any formula is read.

`F(x)` anywhere suggests that F is a function, and `\\frac{1}{F}` that it is a number.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Size
from proofs_checks.documents.prose.descriptions import descriptions, reworded, traits
from proofs_checks.documents.prose.sentences import Math, Sentence
from proofs_checks.documents.uses import PAGE, SORTS, Letter, Uses
from symbolic.latex.formulas import items_of
from symbolic.latex.groups import Bracket, Item, joined, spelling, split, unbraced
from symbolic.latex.labels import run_at
from symbolic.latex.letters import acronym_at, holds_list, is_an_argument
from symbolic.latex.names import letter_of, name_of
from symbolic.latex.symbols import OPERATORS, RELATIONS, SIGNS, commands
from symbolic.latex.tokens import Refusal, Token, is_digit, is_letter, word_of

_ORDERS = {"<", ">", r"\le", r"\ge"}
_OF_MATRICES = commands("succeq preceq succ prec det")
_MAPS = commands("to rightsquigarrow hookrightarrow twoheadrightarrow rightrightarrows")
_INCLUSIONS = commands("subset subseteq")
_MEASURES = {
    "mass": re.compile(r"\\mathcal\{M\}(?:_\{\+\})?\("),
    "unit mass": re.compile(r"\\mathcal\{P\}|\\Delta"),
}
_SPACES = (
    (
        re.compile(r"\\math\w+\{[RC]\}\^\{.*\\times|\\math\w+\{S\}.*\+|GL|SO\b|SPD|\\mathbb\{S\}\^\{\w\}"),
        "matrix",
    ),
    (re.compile(r"\\mathbb\{C\}"), "object"),
    (re.compile(r"(?:\\math\w+\{S\}|S)\^\{\w-1\}"), "vector"),
    (re.compile(r"(?:\\math\w+\{[RZ]\}(?:_\{.*\})?|[\[(]|\\\{).*\^\{"), "vector"),
    (re.compile(r"\\mathbb\{[RZNQ]\}|[\[(][-\d]"), "number"),
)
_TRAITS = {"positive": "number", "nonnegative": "number", "probability": "number", "count": "number"}
_AT_A_POINT = re.compile(r"(?:^|, ?|\\sim ?)(\\?[A-Za-z]+) ?\((\\?[a-z]+)\)(?=,|$)")
_IS_A_SIGN = re.compile(r"[^<>=]+(?:>|\\ge) ?0")
_SHOWN_TOPICS = {
    "residues": re.compile(r"\\mathbb\{F\}_|\\mathbb\{Z\}_\{?[2-9pq]|\{GF\}|\\[bp]?mod ?\{?2"),
    "symmetric matrices": re.compile(r"\\nabla ?\^\{?2"),
}
_LAWS = ("p", "q", "P", "Q")


class Usage(Uses):
    def survey(self, items: Sequence[Item], context: str = "") -> None:
        """`context` is "array" directly inside a norm, and "number" in a denominator or an exponent."""
        for k, item in enumerate(items):
            before = items[k - 1].text if k else ""
            if isinstance(item, Bracket):
                self._bracket(items, k, item, context)
            elif is_letter(item.text) and before == "_":
                self.note((name_of((item.text,)), False), "index")
            elif is_letter(item.text):
                if (word := word_of(item.text)).isupper() and word[1:]:
                    self._upright.add(word)
                if not acronym_at(items, k):
                    self.note((item.text, False), "alone")
                self._letter(items, k, "number" if before == "^" and item.text != "T" else context)

    def _bracket(self, items: Sequence[Item], k: int, item: Bracket, context: str) -> None:
        before, earlier = (items[k - n].text if k >= n else "" for n in (1, 2))
        if before == "_":
            for word in filter(is_letter, spelling(item.items)):
                self.note((name_of((word,)), False), "index")
        elif item.text in (r"\lVert", r"\langle"):
            self.survey(item.items, "array")
        elif item.text == "{" and (
            earlier == r"\frac" or before == r"\sqrt" or (before == "^" and len(item.items) > 1)
        ):
            self.survey(item.items, "number" if before == "^" else "positive")
        elif item.text == "(" and is_letter(before) and is_an_argument(item):
            self.survey(item.items, "argument")
        else:
            is_coefficient = (
                context == "array" and k + 1 < len(items) and items[k + 1].text not in (*SIGNS, ",", "^")
            )
            is_apart = context == "positive" or is_letter(before) or is_coefficient
            self.survey(item.items, "" if is_apart else context)

    def _letter(self, items: Sequence[Item], k: int, context: str) -> None:
        end, scripts = k + 1, dict[str, tuple[str, ...]]()
        while end < len(items) and items[end].text in ("_", "^", "'"):
            if items[end].text != "'" and end + 1 < len(items):
                scripts[items[end].text] = spelling(unbraced(items[end + 1]))
            end += 1 + (items[end].text != "'")
        letter, raised = (name_of((items[k].text,)), "_" in scripts), scripts.get("^", ())
        if scripts.get("_") in (None, ("2",)) and any(map(is_letter, raised)):
            self.note((letter[0], False), "sender")
        if raised and is_letter(raised[0]):
            self._bases[name_of(raised[:1])].add(letter[0])
            self.note((letter[0], False), f"under {name_of(raised[:1])}")
        below = scripts.get("_", ())
        if raised in (("i",), ("j",)) and (sum(map(is_letter, below)) == 1 or "," in below):
            self.note((letter[0], False), "copy")
        if scripts.get("_") == ("0",):
            self.note(letter, "zeroth")
        before, after = items[k - 1].text if k else "", items[end] if end < len(items) else Token("", 0)
        if before == "^":
            before, after = "+", Token("", 0)
        if isinstance(after, Bracket) and after.text in ("(", "["):
            if letter == ("I", False) and any(part.text == ";" for part in after.items):
                self.topics.add("entropy")
            if is_an_argument(after) and raised not in (("T",), (r"\top",)):
                self.note(letter, "call")
                if letter[0] in _LAWS:
                    self._laws.add(letter[0])
                    self.note(letter, "joint" if holds_list(after) else "marginal")
                if is_letter(after.items[0].text) and not holds_list(after):
                    self._arguments[letter[0]].add(name_of((after.items[0].text,)).lower())
            elif _is_a_factor_of(items[k], after):
                self._number(letter)
            return
        if raised in (("0",), ("1",)) and "_" not in scripts.get("_", ()):
            self.note((letter[0], False), "iterate")
        is_compared = after.text in _OF_MATRICES or (before in _OF_MATRICES and letter_of(after.text) != "I")
        if raised == (r"\top",) or is_compared:
            self.note(letter, "matrix" if letter_of(items[k].text)[0].isupper() else "vector")
        elif context == "array" and (after.text in ("", ",") or after.text in SIGNS):
            self.note(letter, "vector" if not self.has(letter, "matrix") else "matrix")
            if raised and raised != ("T",) and any(map(is_letter, raised)):
                self.note((letter[0], False), "iterate")
        is_alone = before in ("", ",", r"\nabla", r"\partial") and (
            after.text in ("", ",", ":") or after.text in RELATIONS - _ORDERS - {"="}
        )
        is_difference = items[k].text in (r"\Delta", r"\delta", "d") and is_letter(after.text)
        if (
            (is_alone and context not in ("number", "positive"))
            or before in (r"\nabla", r"\partial", r"\circ")
            or is_difference
        ):
            return
        self.note(letter, "bare")
        neighbour = items[end + 1].text if end + 1 < len(items) else ""
        is_compared = (after.text in _ORDERS and (is_digit(neighbour) or before == "")) or (
            before in _ORDERS and (after.text in ("", ",") or after.text in _ORDERS)
        )
        is_compared &= self.distance(letter, "described set", self.position) >= PAGE or letter[0].islower()
        if context == "number":
            self.note(letter, "number")
            if k == 0 and after.text in (*SIGNS, "/") and is_digit(neighbour):  # a lone one may be a label
                self.note(letter, "quantity")
        elif (
            context == "positive"
            or (is_compared and len(items) < 12)
            or (context == "array" and is_letter(after.text) and items[k].text.lstrip("\\")[0].islower())
        ):
            self._number(letter)
        if context == "positive" and raised != ("2",) and not any(item.text in SIGNS for item in items):
            self.note(letter, "positive")
        if (
            letter[0] == "T"
            and not letter[1]
            and items[k - 1].text != "^"
            and (len(items) > 1 or not context)
        ):
            self.topics.add("T counts")

    def _number(self, letter: Letter) -> None:
        self.note(letter, "bare")
        self.note(letter, "number")
        self.note(letter, "quantity")

    def membership(self, items: Sequence[Item]) -> None:
        """What `x, y \\in \\mathbb{R}^d`, `f : A \\to B` and `X \\sim P` show."""
        sides, signs = split(items, {r"\in", ":", r"\sim", *_INCLUSIONS})
        if not signs or (signs[0].text == ":" and not any(item.text in _MAPS for item in items)):
            return
        self._masses(items)
        sort = self._sort_of_members(sides[1:], signs[1:])
        if signs[0].text in _INCLUSIONS:
            self._members.update(dict.fromkeys(letters_of(sides[0]), sort))
        if sort == "vector" and _size(sides[1]) == (str(len(letters_of(sides[0]))),) and not sides[0][1:]:
            sort = "number" if sides[0][0].text == "(" else sort  # as in (x, y) in R^2
        for letter in letters_of(sides[0]):
            uses = {":": ["call", "declared function"], r"\sim": ["random"], r"\in": [sort or "", "member"]}
            for use in filter(None, uses.get(signs[0].text, ["set"])):
                self.note(letter, use)
            if sort == "number" and signs[0].text == r"\in":
                self._number(letter)
            if sort in SORTS[:3] and signs[0].text == r"\in":
                self.note(letter, f"described {sort}")
            if sort in ("vector", "matrix") and signs[0].text == r"\in" and (size := _size(sides[1])):
                self._sizes[letter[0]][f"size {size}"] = size
                self.note((letter[0], False), f"size {size}")
        if signs[0].text == r"\in" and not _sort_in(sides[1]):
            for letter in letters_of(sides[1])[:1]:
                self.note(letter, "set")
                if sides[1][-1].text == "(":
                    self.note(letter, "set-valued")

    def _sort_of_members(self, sets: Sequence[Sequence[Item]], signs: Sequence[Item]) -> str | None:
        """Of the first of these sets. It may lie within the next, or have been said to lie within a space."""
        wider = sets[1] if signs and signs[0].text in _INCLUSIONS else ()
        earlier = next((self._members.get(letter) for letter in letters_of(sets[0])[:1]), None)
        if size := _size(sets[0]):
            earlier = ("matrix" if size[1:] else "vector") if earlier == "number" else None
        return _sort_in(sets[0]) or _sort_in(wider) or earlier

    def _masses(self, items: Sequence[Item]) -> None:
        """What membership in a space of measures shows."""
        members, *spaces = split(items, {r"\in"})[0]
        members = split(members, {"="})[0][0]
        for use, space in _MEASURES.items():
            for letter in letters_of(members) if spaces and space.match(joined(spelling(spaces[0]))) else ():
                self.note(letter, use)

    def formula(self, math: Math) -> None:
        self.position = math.position
        pieces = [math.tokens]
        for chain in math.chains:
            pieces += [
                chain[0].left,
                *(tokens for link in chain for tokens in (link.right, *link.conditions)),
            ]
        for tokens in pieces:
            with suppress(Refusal):
                items = math.items if tokens is math.tokens else items_of(tokens)
                # A side of a display stands in a relation, so a lone letter there is no mere mention.
                self.survey([Token("+", 0), *items] if math.displays and len(items) > 1 else items)
                self.membership(items)
                self._sums(items)
        for chain in math.chains:
            with suppress(Refusal):
                self.membership(items_of([*chain[0].left, *chain[0].sign, *chain[0].right]))
                if chain[0].sign[0].text == r"\coloneqq":
                    self._named_with_a_superscript(items_of(chain[0].left))
                    self._named_with_a_word(items_of(chain[0].left))

    def _sums(self, items: Sequence[Item]) -> None:
        for k, item in enumerate(items):
            if isinstance(item, Bracket):
                self._sums(item.items)
                if (
                    k > 1
                    and items[k - 1].text == "_"
                    and items[k - 2].text in (r"\sum", r"\prod", r"\max", r"\min")
                ):
                    self.membership(item.items)
                elif k > 1 and items[k - 1].text == "_" and items[k - 2].text in (r"\sup", r"\inf"):
                    self._masses(item.items)
            elif (
                item.text == "^" and k > 2 and items[k - 3].text in (r"\sum", r"\prod") and k + 1 < len(items)
            ):
                for letter in letters_of(unbraced(items[k + 1])):
                    self._number(letter)
                    self.note(letter, "positive")
                    self.topics |= {"T counts"} if letter == ("T", False) else set()

    def sentence(self, sentence: Sentence) -> None:
        for topic, pattern in patterns.TOPICS.items():
            if pattern.search(sentence.text):
                self.note_topic(topic)
        spelt = [joined(spelling(math.items)) for math in sentence.formulas]
        is_euclidean = patterns.EUCLIDEAN.search(sentence.text) or any("_{2}" in formula for formula in spelt)
        if not is_euclidean and r"\|\cdot\|" in spelt:
            self.note_topic("other norms")
        for topic, pattern in _SHOWN_TOPICS.items():
            if any(map(pattern.search, spelt)):
                self.note_topic(topic)
        is_marked = any(formula.startswith(r"\|\cdot\|_") and "F" in formula for formula in spelt)
        if patterns.FROBENIUS.search(sentence.text) and r"\|\cdot\|" in spelt and not is_marked:
            self.topics.add("frobenius")
        described: list[tuple[int, str]] = [
            (n, trait)
            for numbers, words, _ in descriptions(sentence)
            for trait in traits(words)
            for n in numbers
            if trait != "set" or not _is_given_a_value(words, sentence.formulas[n])
        ]
        for numbers, words, has_verb in descriptions(sentence):
            if "probability" in words or (has_verb and patterns.TOPICS["masses"].search(words)):
                described += [(n, "unit mass" if "probability" in words else "mass") for n in numbers]
        described += [(int(n), "number") for n in patterns.A_CLASS.findall(reworded(sentence))]
        for names, size in patterns.SIZED.findall(sentence.text):  # as in "let A and B be n x n"
            if re.fullmatch(r"[a-z\d]+ ?\\times ?[a-z\d]+", spelt[int(size)]):
                described += [(int(n), "matrix") for n in re.findall(r"\d+", names)]
        for number, math in enumerate(sentence.formulas):
            self.formula(math)
            subject = split(math.items, RELATIONS | {":"})[0][0]
            is_introduced = re.search(patterns.INTRODUCED.format(number), sentence.text)
            if is_introduced or patterns.TOPICS["names"].search(sentence.text):
                self._named_with_a_word(math.items)
            if is_introduced or any(item.text == r"\coloneqq" for item in math.items):
                self._named_with_a_superscript(subject)
            if is_introduced:
                for letter in letters_of(subject):
                    self.note(letter, "introduced")
            is_ranging = re.search(patterns.RANGES.format(number), sentence.text)
            if is_ranging and _IS_A_SIGN.fullmatch(spelt[number]):
                for letter in letters_of(subject):
                    self.note(letter, "ranging")
            for letter in letters_of(subject):
                for trait in (trait for n, trait in described if n == number):
                    self._described(letter, subject, _TRAITS.get(trait, trait))
        if patterns.SEVERAL_LAWS.search(sentence.text) or any(r"\sim" in formula for formula in spelt):
            applied = {found.groups() for formula in spelt for found in _AT_A_POINT.finditer(formula)}
            for name, count in Counter(name for name, _ in applied).items():
                if count > 1:
                    self._laws.add(name_of((name,)))
                    self.note((name_of((name,)), False), "several laws")

    def _named_with_a_superscript(self, items: Sequence[Item]) -> None:
        """Nobody introduces a power, so the t of "let w^t be" is an index. X^n may be a block."""
        for piece in split(items, {","})[0]:
            raised = [spelling(unbraced(item)) for before, item in pairwise(piece) if before.text == "^"]
            if any(is_letter(word) and word != "T" for script in raised for word in script):
                for name, _ in letters_of(piece)[:1]:
                    is_block = letter_of(name)[:1].isupper() and raised == [("n",)]
                    self.note((name, False), "block" if is_block else "iterate")

    def _named_with_a_word(self, items: Sequence[Item]) -> None:
        """Nobody introduces a product, so the letters of "denote it by SE_j" are one name."""
        word = run_at(items, 0)
        is_one_symbol = len(letters_of(items[len(word) - 1 :])) == 1
        if is_one_symbol and (word[2:] or (word[1:] and word.isupper())):
            self._words.add(word)

    def _described(self, letter: Letter, subject: Sequence[Item], trait: str) -> None:
        is_applied = isinstance(subject[-1], Bracket) and subject[-1].text == "("
        if trait in SORTS and not is_applied:
            self.note(letter, f"described {trait}")
        if trait == "set" and is_applied:
            self.note(letter, "set-valued")
        if trait == "object" and not is_applied:
            self.note(letter, "call")
        if trait == "number" and not is_applied:
            self._number(letter)
        elif trait == "function":
            self.note(letter, "call")
            self.note(letter, "declared function")
        elif trait == "iterate":
            self._named_with_a_superscript(subject)
        elif trait != "number":
            self.note(letter, trait)


def _sort_in(space: Sequence[Item]) -> str | None:
    spelt = joined(spelling(split(space, {","})[0][0]))
    return next((sort for pattern, sort in _SPACES if pattern.match(spelt)), None)


def _is_given_a_value(words: str, math: Math) -> bool:
    """Whether the "set" before a formula is a verb."""
    is_equation = any(item.text in ("=", r"\coloneqq") for item in math.items)
    return is_equation and words.split()[-1] == "set" and not patterns.FROM_AN_ARTICLE.match(f" {words}")


def _is_a_factor_of(letter: Item, group: Bracket) -> bool:
    """Whether the sum in a bracket holds the letter before it again, as in x(x + 1) and x(1 - x/2)."""
    words = [part.text for part in group.items]
    if words[:2] in (["1", "-"], ["1", "+"]):
        words += spelling(group.items)
    return letter.text in words and not SIGNS.isdisjoint(words[: len(group.items)])


def _size(space: Sequence[Item]) -> Size:
    """The d of R^d, or the m and n of the matrices of that shape."""
    raised = [unbraced(item) for before, item in pairwise(split(space, {","})[0][0]) if before.text == "^"]
    pieces = split(raised[-1], {r"\times"})[0] if raised else []
    return tuple(
        name_of(words) if is_letter(words[0]) else joined(words)
        for words in filter(None, map(spelling, pieces))
    )


def letters_of(items: Sequence[Item]) -> list[Letter]:
    """The letters of a list of symbols such as `x, y_1, \\dots, y_n`; none if it is anything else."""
    found: list[Letter] = []
    for piece in split(items, {","})[0]:
        if len(piece) == 1 and isinstance(piece[0], Bracket) and piece[0].text in ("(", r"\{"):
            found += letters_of(piece[0].items)
        elif piece and piece[0].text != r"\dots":
            rest = [
                i
                for k, i in enumerate(piece[1:])
                if i.text not in ("_", "^", "'", "(") and piece[k].text not in "_^"
            ]
            if (
                not is_letter(piece[0].text)
                or rest
                or any(item.text in OPERATORS - {"*"} for item in piece[:2])
            ):
                return []
            found.append((name_of((piece[0].text,)), any(item.text == "_" for item in piece)))
    return found
