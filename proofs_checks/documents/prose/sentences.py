"""Cut a typescript into sentences. "Let $x > 0$. Then" gives the text "let @0." and then "then ..."."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from proofs_checks.documents import patterns
from proofs_checks.documents.displays.chains import ChainLink, chains_of
from proofs_checks.documents.displays.rows import AWAITS, DisplayRow, rows_of, text_at
from proofs_checks.documents.prose.quantifiers import quantifier_in_words
from proofs_checks.documents.tex.blocks import (
    Begin,
    Block,
    Comment,
    Display,
    End,
    Heading,
    Inline,
    Mark,
    Words,
)
from symbolic.latex.formulas import items_of
from symbolic.latex.groups import Item
from symbolic.latex.layout import clean
from symbolic.latex.tokens import Refusal, Token, written

_CAPITAL = "A-ZÀ-Þ\u0391-\u03a9\u0410-\u042f"
_STOP = re.compile(rf"(?<=[.?!])\s+(?=[{_CAPITAL}(\[]|$)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[a-z]\.[a-z]|eqs?|eqn|cf|resp|thm|lem|fig|sec|def|prop|al|vs|app|alg|ineq))\.\s*$"
)
_WRAPPERS = re.compile("subequations|center|small|footnotesize|linenomath\\*?|widetext|allowdisplaybreaks")
_LONGEST_INLINE = 600


@dataclass(eq=False)
class Math:
    """A formula in the prose, or a display."""

    at: int
    position: int
    """Its rank in reading order, by which the nearest use of a letter is found."""
    tokens: list[Token] = field(default_factory=list)
    items: Sequence[Item] = ()
    """Of a formula in the prose; empty if it cannot be read."""
    displays: list[Display] = field(default_factory=list)
    """Several, if one goes on in the next."""
    rows: list[DisplayRow] = field(default_factory=list)
    chains: list[list[ChainLink]] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    """Those that stand between the start of its sentence and it."""

    @property
    def all_tokens(self) -> list[Token]:
        return [*self.tokens, *(token for display in self.displays for token in display.tokens)]


@dataclass(eq=False)
class Sentence:
    text: str = ""
    """In lower case, with `@n` for the n-th formula and `§` for a reference."""
    at: int = 0
    """The place of its first formula in the typescript, or else of its words."""
    formulas: list[Math] = field(default_factory=list)
    nearby: list[str] = field(default_factory=list)
    """The references of the sentences on either side, where those have no display of their own."""
    context: str = ""
    """Its text, with that of those sentences."""
    sequel: str = ""
    """The next sentence, if it is a short remark such as "This is false"."""
    theorems: frozenset[str] = frozenset()
    """The well-known results that it or those name."""
    appeals: frozenset[str] = frozenset()
    """The properties that it or those call on, as "by smoothness" does."""
    marks: list[str] = field(default_factory=list)
    """For each `§` its label, which is empty for a citation."""

    @property
    def references(self) -> list[str]:
        return list(filter(None, self.marks))

    def label_at(self, place: int) -> str:
        """That of the `§` at a place in the text."""
        return self.marks[self.text.count("§", 0, place)]


Passage = Sentence | Comment | Begin | End | Heading | Mark


class _Cutter:
    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.sentence, self.count = Sentence(), 0
        self.comments: list[Comment] = []
        self.at = 0
        """The place of the last words."""
        self.notes = 0
        """How deep the text is in footnotes, which are passed over."""

    def close(self) -> None:
        sentence = self.sentence
        sentence.text = " ".join(sentence.text.split())
        sentence.at = sentence.formulas[0].at if sentence.formulas else self.at
        self.passages += [sentence] * bool(sentence.text) + self.comments
        self.sentence, self.comments = Sentence(), []

    def words(self, text: str) -> None:
        last = self.sentence.formulas[-1] if re.search(r"@\d+\W*$", self.sentence.text) else None
        if text.lstrip()[:1].isupper() and ((last and last.displays) or self.is_over()):
            self.close()
        if text[:1].isdigit() and re.search(r"@\d+$", self.sentence.text):
            text = f" {text}"  # or it would join the number of the formula
        *closed, rest = _STOP.split(re.sub("[@§]", " ", text))
        for piece in closed:
            self.sentence.text += piece.lower() + " "
            if self.is_over():
                self.close()
        self.sentence.text += rest.lower()

    def is_over(self) -> bool:
        text = self.sentence.text[-20:]
        return text.rstrip().endswith((".", "?", "!")) and not _ABBREVIATION.search(text)

    def formula(self, at: int) -> Math:
        if self.is_over():
            self.close()
        self.count += 1
        if not self.sentence.text.strip():
            self.close()
        math = Math(at, self.count, comments=self.comments)
        self.comments = []
        self.sentence.text += f"@{len(self.sentence.formulas)}"
        self.sentence.formulas.append(math)
        return math

    def inline(self, block: Inline) -> None:
        tokens: list[Token] = []
        with suppress(Refusal):
            tokens = clean(block.tokens) if len(block.tokens) < _LONGEST_INLINE else []
        if written(tokens).strip(".,") == "1" and self.sentence.text.rstrip().endswith("with probability"):
            self.sentence.text += " one" + written(tokens[1:])
            return
        for k, (words, part) in enumerate(quantifier_in_words(tokens)):
            if self.is_over():
                self.close()
            self.sentence.text += words
            math = self.formula(part[0].at if k else block.at)
            math.tokens = part
            with suppress(Refusal):
                math.items = items_of(part)
        self.sentence.text += tokens[-1].text if tokens and tokens[-1].text in ".,;" else ""

    def display(self, block: Display) -> None:
        rows = rows_of(block)
        self.resume_an_announcement()
        last = self.sentence.formulas[-1] if self.sentence.formulas else None
        is_next = last and last.rows and rows and re.search(r"@\d+[^a-z@]*$", self.sentence.text)
        if (
            last
            and is_next
            and (text_at(rows[0].solid, 0) in AWAITS or text_at(last.rows[-1].solid, -1) in AWAITS)
        ):
            math = last
        else:
            self.sentence.text += " "
            math = self.formula(block.at)
        for row in rows:
            row.comments += sum(len(display.comments) for display in math.displays)
        math.displays.append(block)
        math.rows += rows
        ending = text_at(rows[-1].solid, -1) if rows else ""
        self.sentence.text += f"{ending} " if ending in (".", ",", ";") else " "

    def resume_an_announcement(self) -> None:
        before = self.passages[-1] if self.passages and not self.sentence.text.strip() else None
        if isinstance(before, Sentence) and patterns.ANNOUNCES.search(before.text):
            self.passages.pop()
            self.sentence, before.text = before, before.text[:-1] + ":"

    def take(self, block: Block) -> None:
        if isinstance(block, Begin | End) and block.name == "footnote":
            self.notes += 1 if isinstance(block, Begin) else -1
        elif self.notes and not isinstance(block, Display | Comment):
            if isinstance(block, Words) and patterns.LOG_BASE.search(block.text.lower()):
                self.passages.append(Sentence(block.text.lower(), block.at))
        elif isinstance(block, Words):
            self.at = block.at
            self.words(block.text)
        elif isinstance(block, Inline):
            self.inline(block)
        elif isinstance(block, Display):
            self.display(block)
        elif isinstance(block, Comment):
            self.comments.append(block)
        elif isinstance(block, Mark) and block.kind in ("ref", "cite"):
            self.sentence.text += "§"
            self.sentence.marks.append(block.argument.replace(" ", "") if block.kind == "ref" else "")
        elif isinstance(block, Mark) and block.kind == "label":
            self.passages.append(block)
        elif not self.goes_on_past(block):
            self.close()
            self.passages.append(block)

    def goes_on_past(self, block: Begin | End | Heading | Mark) -> bool:
        """A blank line or a wrapping environment often stands between a sentence and its display."""
        if isinstance(block, Begin | End):
            return bool(_WRAPPERS.fullmatch(block.name))
        is_open = bool(self.sentence.text.strip()) and not self.is_over()
        return is_open and isinstance(block, Mark) and block.kind == "break"


def passages_of(blocks: Sequence[Block]) -> list[Passage]:
    """Sentences, with what stands between them, in reading order."""
    cutter = _Cutter()
    for block in blocks:
        cutter.take(block)
    cutter.close()
    for math in _formulas_in(cutter.passages):
        math.chains = list(chains_of(math.rows))
    _share_reasons(cutter.passages)
    return cutter.passages


def _share_reasons(passages: Sequence[Passage]) -> None:
    near = [p for p in passages if not isinstance(p, Comment | Mark)]
    for k, sentence in enumerate(near):
        if isinstance(sentence, Sentence):
            beside = [
                other
                for other in (*near[max(k - 1, 0) : k], *near[k + 1 : k + 2])
                if isinstance(other, Sentence) and not any(math.displays for math in other.formulas)
            ]
            sentence.nearby = [label for other in beside for label in other.references]
            later = [p.text for p in near[k + 1 : k + 2] if isinstance(p, Sentence) and not p.formulas]
            sentence.sequel = "".join(f" {text}" for text in later if len(text) < 30)
            displayed = [written(d.tokens) for math in sentence.formulas for d in math.displays]
            sentence.context = " ".join(part.text for part in (sentence, *beside))
            labels = [label for label in sentence.references if len(re.findall("[a-z]+", label.lower())) <= 3]
            words = [sentence.context, *labels, *displayed]
            sentence.theorems = frozenset(patterns.THEOREMS.findall(" ".join(words).lower()))
            reasons = " ".join([sentence.context, *displayed]).lower()
            sentence.appeals = frozenset(
                name for cue, name in patterns.APPEALS.items() if displayed and cue.search(reasons)
            )


def _formulas_in(passages: Sequence[Passage]) -> Iterator[Math]:
    return (math for passage in passages if isinstance(passage, Sentence) for math in passage.formulas)


def numbers_in(words: str) -> list[int]:
    """The numbers of the formulas in a part of a sentence's text."""
    return [int(number) for number in re.findall(r"@(\d+)", words)]
