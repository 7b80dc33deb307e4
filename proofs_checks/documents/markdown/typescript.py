"""Read Markdown into the blocks that it prints. Formulas and their macros go through the reader of LaTeX.

`## Bounds` and `Let $x > 0$.` give a `Heading`, `Words("Let ")`, an `Inline` and `Words(".")`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from markdown_it.token import Token as MarkdownToken

from proofs_checks.documents.markdown import syntax, theorems
from proofs_checks.documents.markdown.notebooks import Notebook
from proofs_checks.documents.tex import conditionals, counters, definitions, steering
from proofs_checks.documents.tex.blocks import Begin, Block, End, Heading, Inline, Mark, Typescript, Words
from proofs_checks.documents.tex.expansion import Expander
from proofs_checks.documents.tex.installed import KERNEL
from proofs_checks.documents.tex.project import Project
from proofs_checks.documents.tex.stream import OpenFile, tokens_of
from proofs_checks.documents.tex.typescript import BlockReader

_CONTAINERS = {"blockquote": "quote", "bullet_list": "itemize", "ordered_list": "enumerate"}
_COMMENT = re.compile(r"<!--+\s*(lemmata\s*:.*?)-+->", re.DOTALL | re.IGNORECASE)
_UNPRINTED = re.compile(r"\s*<(?:script|style|pre|textarea)\b", re.IGNORECASE)
_DIRECTIVE = re.compile(
    r"\{(math|prf:\w+|admonition|note|tip|hint|important|warning|dropdown|exercise|solution)\}"
)
_OPTIONS = re.compile(r"(?:[ ]*:[\w-]+:.*\n?)*")
_WHOLE_DISPLAY = re.compile(rf"\s*\\begin\{{{syntax.ENVIRONMENT}\}}")
_KRAMDOWN = re.compile(r"\w \$\$\\?\w+\$\$[ ,.]")
"""Jekyll writes even a letter within a sentence between double dollar signs."""
_MOST_NESTED = 20


@dataclass(frozen=True)
class _Excerpt:
    """The text of a block, with blanks where the file has the marks of quotations and lists."""

    text: str
    at: int


@dataclass
class _Open:
    name: str
    until: Literal["closed", "paragraph", "heading"]
    """Where it ends: at its own closing mark, with its last sentence, or at the next heading or theorem."""


def read_markdown(path: Path) -> Typescript:
    project = Notebook(path) if path.suffix.lower() == ".ipynb" else Project(path, path.parent)
    walk = _MarkdownWalk(project)
    for start, end in project.cells.values() if isinstance(project, Notebook) else [(0, len(walk.source))]:
        walk.document(_Excerpt(walk.source[start:end], start))
    walk.close_down_to(0, len(walk.source))
    return project.typescript(walk.blocks)


class _MarkdownWalk:
    def __init__(self, project: Project) -> None:
        self.project, self.markdown = project, syntax.parser()
        self.tex = Expander(
            project,
            steering.EXPANDABLE | conditionals.EXPANDABLE | counters.EXPANDABLE,
            definitions.COMMANDS | conditionals.COMMANDS | counters.COMMANDS | steering.COMMANDS,
        )
        self.tex.expanded(tokens_of(KERNEL, 0))
        self.tex.in_body = self.tex.has_no_groups = True
        self.source = self.tex.stream.file.text
        self.is_kramdown = bool(_KRAMDOWN.search(self.source))
        self.blocks: list[Block] = []
        self.open: list[_Open] = []
        self.numbers: Counter[str] = Counter()
        self.depth = 0

    def document(self, whole: _Excerpt) -> None:
        lines = [0, *(found.end() for found in re.finditer("\n", whole.text)), len(whole.text)]
        tokens, at = self.markdown.parse(whole.text), whole.at
        for k, token in enumerate(tokens):
            first = token.map[0] if token.map else 0
            at = whole.at + lines[first] if token.map else at
            kind, _, edge = token.type.rpartition("_")
            if kind in _CONTAINERS and edge == "open":
                self.begin(Begin(_CONTAINERS[kind], at), "closed")
            elif kind in _CONTAINERS:
                self.end(_CONTAINERS[kind], at)
                self.paragraph_ends(tokens[k + 1 : k + 3], at)
            elif token.type == "list_item_open":
                self.blocks.append(Mark("item", token.info, at))
            elif token.type == "division":
                self.division(token.info, at)
            elif token.type == "hr":
                self.close_informal(at)
            elif token.map and token.content:
                excerpt = _located(
                    token.content, whole, lines[first + (token.type == "fence") : token.map[1] + 1]
                )
                self.leaf(token, excerpt, tokens[k - 1], tokens[k + 2 : k + 4])

    def leaf(
        self, token: MarkdownToken, excerpt: _Excerpt, before: MarkdownToken, after: Sequence[MarkdownToken]
    ) -> None:
        if token.type == "inline" and before.type == "heading_open":
            self.heading(int(before.tag[1]), excerpt)
        elif token.type == "inline" and before.type == "paragraph_open":
            self.paragraph(excerpt, after)
        elif token.type == "html_block" and not _UNPRINTED.match(excerpt.text):
            self.inline(excerpt)
        elif token.type == "fence":
            self.fence(token.info.strip(), excerpt)
        elif token.type == "front_matter":
            for found in re.finditer(syntax.DEFINITION, excerpt.text):
                self.typeset(found[0], excerpt.at + found.start())
        elif token.type == "code_block" and "$$" in excerpt.text:
            self.project.warn("this is indented as code, so its formulas are not read", excerpt.at)

    def begin(self, block: Begin, until: Literal["closed", "paragraph", "heading"]) -> None:
        self.blocks.append(block)
        self.open.append(_Open(block.name, until))

    def close_down_to(self, depth: int, at: int) -> None:
        while len(self.open) > depth:
            self.blocks.append(End(self.open.pop().name, at))

    def end(self, name: str, at: int) -> None:
        depths = [k for k, scope in enumerate(self.open) if scope.name == name and scope.until == "closed"]
        self.close_down_to(depths[-1] if depths else len(self.open), at)

    def close_informal(self, at: int) -> None:
        while self.open and self.open[-1].until != "closed":
            self.close_down_to(len(self.open) - 1, at)

    def numbered(self, heading: str) -> str:
        self.numbers[heading] += 1
        return str(self.numbers[heading]) if heading not in ("", "Proof") else ""

    def division(self, attributes: str, at: int) -> None:
        if not attributes:
            self.end("division", at)
            return
        if heading := theorems.heading_of(attributes):
            self.close_informal(at)
        self.begin(Begin("division", at, heading, self.numbered(heading)), "closed")
        self.blocks += [Mark("label", name, at) for name in re.findall(r"#([\w:.-]+)", attributes)]

    def fence(self, info: str, excerpt: _Excerpt) -> None:
        options = _OPTIONS.match(excerpt.text)
        assert options
        labels = re.findall(r":(?:label|name): *(\S+)", options[0])
        body = _Excerpt(excerpt.text[options.end() :], excerpt.at + options.end())
        if info in ("math", "{math}"):
            self.display(body.text, body.at, "".join(labels[:1]))
        elif info in ("{=latex}", "{=tex}"):
            self.typeset(body.text, body.at)
        elif _DIRECTIVE.match(info) and self.depth < _MOST_NESTED:
            self.division(info, excerpt.at)
            self.blocks += [Mark("label", name, excerpt.at) for name in labels]
            self.depth += 1
            self.document(body)
            self.depth -= 1
            self.end("division", body.at + len(body.text))

    def title(self, excerpt: _Excerpt) -> tuple[Block, ...]:
        outer = self.blocks, self.open
        self.blocks, self.open = [], []
        self.inline(excerpt)
        self.close_down_to(0, excerpt.at)
        title, (self.blocks, self.open) = tuple(self.blocks), outer
        return title

    def theorem(self, found: re.Match[str], at: int, *, is_heading: bool) -> None:
        self.close_informal(at)
        heading, group = found["heading"], "of" if found["of"] else "title"
        title = self.title(_Excerpt(found[group] or "", at + found.start(group)))
        is_quoted = bool(self.open) and self.open[-1].name == "quote"
        is_long = is_heading or is_quoted or heading in ("Proof", "Solution", "Example")
        block = Begin(heading.lower(), at, heading, found["number"] or "", title)
        self.begin(block, "heading" if is_long else "paragraph")

    def heading(self, level: int, excerpt: _Excerpt) -> None:
        excerpt = replace(excerpt, text=re.sub(r"\s*\{[#.-][^{}]*\}$", "", excerpt.text))
        opening = next((b for b in reversed(self.blocks[-3:]) if not isinstance(b, Mark)), None)
        if isinstance(opening, Begin) and opening.name == "division" and opening.heading:
            place = len(self.blocks) - 1 - self.blocks[::-1].index(opening)
            self.blocks[place] = replace(opening, title=self.title(excerpt))  # so Quarto names a theorem
        elif found := theorems.TITLE.match(excerpt.text):
            self.theorem(found, excerpt.at, is_heading=True)
        else:
            if not re.match(r"\W*(?:Case|Step)\b", excerpt.text):
                self.close_informal(excerpt.at)
            # The first level is often the title, and the second the sections.
            self.blocks.append(Heading(min(max(level - 1, 1), 4), "", self.title(excerpt), excerpt.at))

    def paragraph(self, excerpt: _Excerpt, after: Sequence[MarkdownToken]) -> None:
        start, end = 0, excerpt.at + len(excerpt.text)
        if found := theorems.RUN_IN.match(excerpt.text):
            self.theorem(found, excerpt.at, is_heading=False)
            start = found.end()
        elif self.open and self.open[-1].name == "division" and (options := _OPTIONS.match(excerpt.text)):
            self.blocks += [Mark("label", name, end) for name in re.findall(r":label: *(\S+)", options[0])]
            start = options.end()
        self.inline(_Excerpt(excerpt.text[start:], excerpt.at + start))
        self.blocks.append(Mark("break", "", end))
        if theorems.END_OF_PROOF.search(excerpt.text[-40:]):
            self.close_informal(end)
        elif re.search(r"(?:\.|\$\$|\\\]|\\end\{\w+\*?\}|\{#[^{}]*\})[*_)$\s]*$", excerpt.text[start:][-80:]):
            self.paragraph_ends(after, end)

    def paragraph_ends(self, after: Sequence[MarkdownToken], at: int) -> None:
        """A statement goes on into a display, a list, or a paragraph that continues its argument."""
        following = after[-1].content if after and after[0].type == "paragraph_open" else ""
        is_continued = re.match(r"[*_]*(?:[a-z]|\$\$|\\\[|\\begin|Then\b|Moreover\b)", following)
        is_inner = after and after[0].type.endswith(("list_open", "fence", "html_block"))
        if self.open and self.open[-1].until == "paragraph" and not (is_continued or is_inner):
            self.close_informal(at)

    def inline(self, excerpt: _Excerpt) -> None:
        position, is_struck = 0, False
        for token in self.markdown.inline.parse(excerpt.text, self.markdown, {}, []):
            found: re.Match[str] | None = token.meta.get("found")
            position = found.start() if found else max(excerpt.text.find(token.content, position), position)
            at, is_struck = excerpt.at + position, is_struck ^ (token.type in ("s_open", "s_close"))
            if is_struck:
                continue
            if found:
                self.latex(found, excerpt.at)
                position = found.end()
            elif token.type == "html_inline" and (comment := _COMMENT.match(token.content)):
                self.typeset("%" + " ".join(comment[1].split()), at)
            elif token.type in ("text", "text_special", "code_inline", "softbreak", "hardbreak"):
                if token.type == "text" and "$$" in token.content:
                    self.project.warn("this display is never closed", at)
                self.words(token.content if not token.type.endswith("break") else " ", at)

    def words(self, text: str, at: int) -> None:
        text = re.sub(r"\s+", " ", text)
        if self.blocks and isinstance(last := self.blocks[-1], Words):
            self.blocks[-1] = Words(last.text + (text.lstrip() if last.text.endswith(" ") else text), last.at)
        elif text:
            self.blocks.append(Words(text, at))

    def latex(self, found: re.Match[str], offset: int) -> None:
        group = next(
            name for name, text in found.groupdict().items() if text and name not in ("escape", "slashes")
        )
        text, at = found[group], offset + found.start(group)
        label = found["label"] or found["myst"] or found["d2l"] or ""
        line = found.string[found.string.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
        if group in ("raw", "comment"):
            self.typeset(text, at)
        elif group == "edge" and text == "begin":
            heading = theorems.heading_of(found["name"])
            self.begin(Begin(found["name"], at, heading, self.numbered(heading)), "closed")
        elif group == "edge":
            self.end(found["name"], at)
        elif group in ("anchor", "reference"):
            self.blocks.append(Mark("label" if group == "anchor" else "ref", text, at))
        elif (
            group == "bracketed"
            or _WHOLE_DISPLAY.match(text)
            or (
                group == "display"
                and not (self.is_kramdown and "\n" not in text and not line.strip().startswith("$$"))
            )
        ):
            self.display(text, at, label)
        else:
            self.typeset(_unescaped(text), at, r"\(", "\n\\)")

    def display(self, text: str, at: int, label: str) -> None:
        """As in Quarto and MyST, a display has a number if it has a label."""
        text = _unescaped(text)
        if _WHOLE_DISPLAY.match(text):
            self.typeset(
                re.sub(r"(?=\\end\{\w+\*?\}\W*$)", lambda _: rf"\label{{{label}}}" * bool(label), text), at
            )
        elif label:
            self.typeset(text, at, r"\begin{equation}", f"\n\\label{{{label}}}\\end{{equation}}")
        else:
            self.typeset(text, at, r"\[", "\n\\]")

    def typeset(self, text: str, at: int, opener: str = "", closer: str = "") -> None:
        self.tex.stream.open(OpenFile(None, text + closer, at))
        self.tex.run(opener, at)
        found = BlockReader(self.tex).read()
        self.tex.stream.close()
        self.blocks += [b for b in found if not isinstance(b, Inline) or any(t.text != " " for t in b.tokens)]


def _unescaped(formula: str) -> str:
    """Without the backslashes that only keep Markdown from reading _, * and braces. The length stays."""
    formula = re.sub(r"(?<!\\)\\([_*])", r" \1", formula)
    return re.sub(r"\\(\\[{}])", r" \1", formula) if r"\\}" in formula else formula


def _located(content: str, whole: _Excerpt, lines: Sequence[int]) -> _Excerpt:
    """Find each line of a block's content in the line of the file that it came from."""
    pieces: list[str] = []
    start = end = lines[0]
    for number, line in enumerate(map(str.strip, content.split("\n"))):
        place = max(whole.text.find(line, max(end, lines[min(number, len(lines) - 1)])), end)
        start, end = (start, end) if number else (place, place)
        pieces.append(("\n" if number else "").ljust(place - end) + line)
        end += len(pieces[-1])
    return _Excerpt("".join(pieces), whole.at + start)
