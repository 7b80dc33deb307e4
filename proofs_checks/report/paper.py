"""A document as HTML, in the order and with the numbers of its PDF. Each judged relation sign is a button."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from proofs_checks.documents.displays.rows import DisplayRow, rows_of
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
    words_of,
)
from proofs_checks.report.digest import Judged
from proofs_checks.report.mathml import Typesetter, as_code
from proofs_checks.report.printed import cleaned, printed
from proofs_checks.report.terminal import printable
from symbolic.latex.symbols import RELATIONS
from symbolic.latex.tokens import Token, lex
from symbolic.sorts.parser import Vocabulary, parse
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Apply
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text as plain_text
from symbolic.syntax.tree import Indexed, Node, Var

if TYPE_CHECKING:
    from proofs_checks.documents import Document

_WHOLE = " is an integer"
_LEFT_OUT = re.compile("figure|table|tabular")
_TYPOGRAPHY = {"---": "—", "--": "–", "``": "“", "''": "”"}


@dataclass
class Section:
    anchor: str
    title: Markup
    steps: list[Judged] = field(default_factory=list)


@dataclass(frozen=True)
class Anchor:
    anchor: str
    words: str


def _proof_titles(document: Document) -> dict[int, str]:
    """For the place of each proof that holds a step, words such as "the proof of Lemma 3"."""
    labels = {step.at: found[0] for step in document.steps if (found := re.search("of [^,]+", step.label))}
    titles, proof = dict[int, str](), -1
    for block in document.typescript.blocks:
        if isinstance(block, Begin) and block.heading:
            proof = block.at
        for token in block.tokens if isinstance(block, Display | Inline) else ():
            if token.at in labels:
                titles.setdefault(proof, f"the proof {labels[token.at]}")
    return titles


class PaperPage:
    def __init__(self, document: Document, steps: Sequence[Judged], prefix: str) -> None:
        """`prefix` leads each of its anchors."""
        self.typescript, self.steps, self.prefix = document.typescript, steps, prefix
        self.file = self.typescript.files[0]
        self.anchors = {step: f"{prefix}-{k}" for k, step in enumerate(steps, 1)}
        self.sections: list[Section] = []
        self.theorems: dict[int, str] = {}
        self.where: dict[Judged, str] = {}
        """How a reader of the PDF finds each step."""
        self.by_id = {step.result.id: step for step in steps}
        self._waiting: dict[int, list[Judged]] = {}
        for step in steps:
            self._waiting.setdefault(step.step.at, []).append(step)
        self._links: dict[tuple[str, int], Anchor] = {}
        self._proofs = _proof_titles(document)
        self._terms: dict[Judged, dict[str, Node]] = {}
        """All that a step and its premises mention, by its plain text."""
        self._titles: list[str] = []
        self._section = ""
        self._rows = {id(b): rows_of(b) for b in self.typescript.blocks if isinstance(b, Display)}
        self._names = dict(self._labels())
        self._numbers = {label: name.rpartition(" ")[2] for label, name in self._names.items()}
        self.body = Markup().join(self._flow(self.typescript.blocks))
        self.body += Markup(" ").join(self._marks_at(list(self._waiting)))

    def link_to(self, premise: dict[str, Any]) -> Anchor | None:
        return self._links.get((premise["file"], premise["line"]))

    def formula(self, judged: Judged) -> Markup | None:
        """The step alone, as it was typed."""
        source = judged.step.source
        return printed([*source.left, source.sign, *source.right], self._numbers) if source else None

    def said(self, source: str, judged: Judged) -> Markup:
        """A premise, a given or a name of a step's result, which is plain text."""
        if source.endswith(_WHOLE):
            return self.said(source.removesuffix(_WHOLE), judged) + _WHOLE
        if judged not in self._terms:
            step = judged.step
            formulas = filter(None, (step.goal, *(known.formula for known in (*step.givens, *step.earlier))))
            self._terms[judged] = {plain_text(p).replace("`", ""): p for f in formulas for p in f.walk()}
        node, parts = self._terms[judged].get(source.replace("`", "")), self._terms[judged].values()
        calls = {
            part.function.name: len(part.args)
            for part in parts
            if isinstance(part, Apply) and isinstance(part.function, Var | Indexed)
        }
        try:
            node = node or parse(source, Vocabulary(functions=calls, declared=calls))
        except ReadError:
            return as_code(source)
        return Typesetter(Setting()).tree(node)

    def latex(self, source: str) -> Markup:
        return printed(cleaned(lex(source)), self._numbers)

    def _labels(self) -> Iterator[tuple[str, str]]:
        """Each label with what it names, such as "Lemma 3" or "(14)"."""
        names = [""]
        for block in self.typescript.blocks:
            match block:
                case Begin(name, _, heading, number):
                    names.append(
                        f"{heading} {number}"
                        if number
                        else ""
                        if heading or _LEFT_OUT.search(name)
                        else names[-1]
                    )
                case End():
                    names = names[:-1] or [""]
                case Heading(_, number) if number:
                    names[0] = f"Section {number}"
                case Mark("label", label) if names[-1]:
                    yield label, names[-1]
                case Display():
                    yield from (
                        (label, r.number) for r in self._rows[id(block)] for label in r.labels if r.number
                    )

    def _flow(self, blocks: Sequence[Block]) -> Iterator[Markup]:
        hidden, before = 0, ""
        for block in blocks:
            if hidden or (isinstance(block, Begin) and _LEFT_OUT.search(block.name)):
                hidden += isinstance(block, Begin) - isinstance(block, End)
            else:
                yield self._block(block, before)
            before = block.text if isinstance(block, Words) else ""

    def _block(self, block: Block, before: str) -> Markup:
        match block:
            case Words(text):
                return Markup.escape(
                    printable(re.sub("---?|``|''", lambda found: _TYPOGRAPHY[found[0]], text))
                )
            case Inline(tokens, at):
                formula = cleaned(tokens)
                has_relation = any(token.text in RELATIONS for token in formula)
                return self._placed([at] * has_relation, self._marked(formula, is_inline=True))
            case Comment(keyword, tokens, at):
                said = printed(cleaned(tokens), self._numbers, is_inline=True)
                return self._placed(
                    [at], Markup(' <span class="comment">{} {}</span> ').format(keyword, said)
                )
            case Display():
                return self._display(block)
            case Begin():
                return self._begin(block)
            case End():
                del self._titles[-1:]
                return Markup("</div>")
            case Heading():
                return self._heading(block)
            case Mark("ref", label):
                return Markup.escape(printable(self._reference(label, before)))
            case Mark("cite", keys):
                return Markup('<span class="label">[{}]</span>').format(printable(keys))
            case Mark("item", label):
                return Markup('<span class="break"></span>{} ').format(printable(label) or "•")
        return Markup('<span class="break"></span>' * (block.kind == "break"))

    def _reference(self, label: str, before: str) -> str:
        if label not in self._names:
            return f"[{label}]"
        if before.endswith("("):
            return self._numbers[label].strip("()")
        return (
            self._numbers[label]
            if re.search(r"\b[A-Z]\w+\.? ?$|\d,? (and )?$", before)
            else self._names[label]
        )

    def _begin(self, block: Begin) -> Markup:
        name, title = f"{block.heading} {block.number}".strip(), Markup().join(self._flow(block.title))
        is_proof = block.heading == "Proof"
        self._titles.append(self._proofs.get(block.at, "a proof") if is_proof else name)
        if not name:
            return Markup('<div class="{}">').format("footnote" if block.name == "footnote" else "plain")
        lead = Markup("<b>{}</b>{}").format(printable(name), Markup(" ({})").format(title) if title else "")
        if is_proof and title:
            lead = Markup("<b>{}{}</b>").format("Proof " * ("proof" not in title.lower()), title)
        kind = "proof" if is_proof else "theorem"
        return Markup('<div class="{}">{}. ').format(kind, self._theorem(block, lead))

    def _theorem(self, block: Begin, lead: Markup) -> Markup:
        """A restated theorem has the place of the first statement, which keeps the anchor."""
        if block.at in self.theorems:
            return lead
        self.theorems[block.at] = f"{self.prefix}-theorem-{len(self.theorems)}"
        return Markup('<span id="{}">{}</span>').format(self.theorems[block.at], lead)

    def _heading(self, block: Heading) -> Markup:
        title = Markup("{} {}").format(printable(block.number), Markup().join(self._flow(block.title)))
        words = words_of(block.title).strip()
        if block.level <= 2:
            self._section = f"Section {block.number}" if block.number else f"“{words}”"
        tag = Markup(f"h{min(max(block.level, 1) + 2, 6)}")
        if block.level > 1:
            return Markup("<{0}>{1}</{0}>").format(tag, title)
        self.sections.append(section := Section(f"{self.prefix}-section-{len(self.sections)}", title))
        return Markup('<{0} id="{1}">{2}</{0}>').format(tag, section.anchor, title)

    def _here(self, number: str = "") -> str:
        title = next(filter(None, reversed(self._titles)), "")
        outer = [self._section] if title in ("", "a proof") else []
        return ", ".join(filter(None, [*outer, title, number])) or "the opening"

    def _placed(self, places: Sequence[int], content: Markup, number: str = "") -> Markup:
        """With an anchor, if it is the first on its line that a premise could come from."""
        keys = map(self.typescript.place, places)
        if not (new := [key for key in keys if key not in self._links]):
            return content
        link = Anchor(f"{self.prefix}-at-{len(self._links)}", self._here(number))
        self._links |= dict.fromkeys(new, link)
        return Markup('<span id="{}">{}</span>').format(link.anchor, content)

    def _display(self, display: Display) -> Markup:
        rows = self._rows.get(id(display)) or rows_of(display)
        comments = [self._block(comment, "") for comment in display.comments]
        shown = Markup().join([*comments, *map(self._row, rows)])
        unplaced = Markup(" ").join(self._marks_at([token.at for token in display.tokens]))
        return Markup('<div class="display">{}{}</div>').format(shown, unplaced)

    def _row(self, row: DisplayRow) -> Markup:
        cells: list[list[Token]] = [[]]
        for unit in row.units:
            if unit[0].text != "&":
                cells[-1] += unit
            elif len(cells) == 1:
                cells.append([])
            elif cells[-1] and cells[-1][-1].text not in RELATIONS and row.environment != "eqnarray":
                cells[-1].append(Token(r"\;", -1))
        signs = [token.at for cell in cells for token in cell if token.text in RELATIONS]
        *left, last = (self._marked(cell, is_inline=False, number=row.number) for cell in cells)
        interlude = printed([row.interlude], self._numbers) if row.interlude else ""
        return Markup(
            '{}<div class="row">{}<span class="{}">{}</span><span class="number">{}</span></div>'
        ).format(
            Markup('<span class="whole">{}</span>').format(interlude) if interlude else "",
            Markup().join(Markup('<span class="lead">{}</span>').format(cell) for cell in left),
            "rest" if left else "whole",
            self._placed(signs, last, row.number),
            printable(row.number),
        )

    def _marked(self, tokens: Sequence[Token], *, is_inline: bool, number: str = "") -> Markup:
        pieces, start, depth = list[Markup](), 0, 0
        for k, token in enumerate(tokens):
            depth += (token.text in ("{", r"\begin")) - (token.text in ("}", r"\end"))
            if not depth and token.text in RELATIONS and self._waiting.get(token.at):
                pieces.append(printed(tokens[start:k], self._numbers, is_inline=is_inline))
                sign = printed(
                    [token._replace(text=token.text.replace(r"\x", "\\"))], self._numbers, is_inline=True
                )
                pieces.append(self._mark(self._waiting[token.at].pop(0), sign, number))
                start = k + 1
        return Markup().join([*pieces, printed(tokens[start:], self._numbers, is_inline=is_inline)])

    def _marks_at(self, places: Sequence[int]) -> list[Markup]:
        """For the steps whose sign was not found, so that none lacks its mark."""
        return [self._mark(step, Markup("•"), "") for at in places for step in self._waiting.pop(at, ())]

    def _mark(self, step: Judged, sign: Markup, number: str) -> Markup:
        label = step.result.label
        self.where[step] = (
            label if re.match("[A-Z]", label) else ", ".join(filter(None, (self._section, label or number)))
        )
        for section in self.sections[-1:]:
            section.steps.append(step)
        button = Markup('<button class="mark {0}" id="{1}" popovertarget="{1}-why" title="{0}">{2}</button>')
        return button.format(step.standing, self.anchors[step], sign)
