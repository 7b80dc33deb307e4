"""Read a LaTeX project into the blocks that it prints.

`\\section{Bounds} Let $x > 0$.` gives a `Heading` numbered 1, `Words("Let ")`, an `Inline` and `Words(".")`.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from proofs_checks.documents.tex import conditionals, counters, definitions, glossaries, inclusion, steering
from proofs_checks.documents.tex import vocabulary as known
from proofs_checks.documents.tex.blocks import (
    BRANCH,
    Begin,
    Block,
    Comment,
    End,
    Heading,
    Inline,
    Mark,
    Typescript,
    Words,
)
from proofs_checks.documents.tex.expansion import ENTER, LEAVE, Expander
from proofs_checks.documents.tex.formulas import expanded_comment, read_display, read_inline, written_comment
from proofs_checks.documents.tex.inclusion import BODY, FINISH, PREAMBLE
from proofs_checks.documents.tex.installed import KERNEL
from proofs_checks.documents.tex.meanings import Switch, TheoremStyle
from proofs_checks.documents.tex.parameters import arguments, signature
from proofs_checks.documents.tex.project import Project, default_root
from proofs_checks.documents.tex.stream import END, PARAGRAPH, braced, spelled, tokens_of
from symbolic.latex.tokens import BROKEN, Token

_PROOF = re.compile(r"proof|^pf|^prf$", re.IGNORECASE)
_BOXED = "this text is stored in a box, which may not be printed"
_LENGTH = re.compile(
    r"\s*=?\s*[-+]?[0-9.]*\s*(?:(?:pt|em|ex|cm|mm|in|mu)(?:\s*(?:plus|minus)[-0-9. ]+[a-z]{2,4})*)?"
)


def read_typescript(path: Path, root: Path | None = None) -> Typescript:
    """Raises ReadError only if the file itself cannot be read, or a lemmata comment is malformed."""
    return typescript_of(Project(path, root or default_root(path)))


def typescript_of(project: Project) -> Typescript:
    tex = Expander(
        project,
        steering.EXPANDABLE | conditionals.EXPANDABLE | inclusion.EXPANDABLE | counters.EXPANDABLE,
        definitions.COMMANDS
        | conditionals.COMMANDS
        | inclusion.COMMANDS
        | counters.COMMANDS
        | glossaries.COMMANDS
        | steering.COMMANDS,
    )
    tex.expanded(tokens_of(KERNEL, 0))
    blocks = BlockReader(tex).read()
    if tex.in_preamble:
        project.warn(r"there is no \begin{document}, so nothing is printed", 0)
    return project.typescript(blocks)


class BlockReader:
    """Turns expanded tokens into blocks."""

    def __init__(self, tex: Expander) -> None:
        self.tex, self.stream = tex, tex.stream
        self.blocks: list[Block] = []
        self.words: list[Token] = []
        self.open: list[str] = []
        self.guessed: int | None = None
        """The last Begin, if its heading was only guessed from the name of an author's environment."""
        self.unread: Inline | None = None
        self.printing = not tex.in_preamble
        self.comments: list[Comment] = []
        """Those before the body, as written. Their macros may be defined below them."""

    def read(self) -> list[Block]:
        while True:
            if run := self.stream.plain_text():
                self.write(run.text, run.at)
            token = self.tex.next()
            if token.text in (END, FINISH):
                break
            if token.text[0] == "%":
                self.comment(token)
            elif token.text in (PREAMBLE, BODY):
                self.printing = token.text == BODY
                self.words, self.open = [], []
                self.blocks = [expanded_comment(self.tex, written) for written in self.comments]
            elif self.printing and not self.stream.file.is_style:
                self.take(token)
            elif token.text[0] == "\\":
                self.set_up(token)
        while self.open:
            self.add(End(self.open.pop(), token.at))
        self.add(None)
        return self.blocks

    def set_up(self, token: Token) -> None:
        """A command where nothing is printed. An unknown one may or may not carry out its arguments."""
        if token.text in known.LITERAL or token.text in known.UNPRINTED_ARGUMENTS:
            self.command(token)
        elif token.text not in (PARAGRAPH, r"\relax", r"\begin", r"\end", ENTER, LEAVE):
            groups: list[Token] = []
            while self.stream.peek().text == "{":
                groups += braced(self.stream.argument(token), token.at)
            self.tex.doubt_definitions(groups, f"{token.text} is not followed")

    def write(self, text: str, at: int) -> None:
        """Words that may not be printed must not become a premise, so a broken formula stands for them."""
        doubt = self.tex.doubt if self.printing else ""
        if not (doubt and any(map(str.isalpha, text))):
            self.words += [Token(text, at)] if text else []
        elif not any(word.text.strip() for word in self.words) and self.blocks[-1:] == [self.unread]:
            self.words = []
        else:
            self.unread = Inline((Token(BROKEN, at, remark=doubt),), at)
            self.add(self.unread)

    def add(self, block: Block | None) -> None:
        if self.words and self.printing:
            text = re.sub(r"\s+", " ", "".join(word.text for word in self.words))
            first = next((word for word in self.words if word.text.strip()), self.words[0])
            at = first.at + (len(first.text) - len(first.text.lstrip()) if first.text.strip() else 0)
            self.blocks.append(Words(unicodedata.normalize("NFC", text), at))
        self.words = []
        if block:
            self.blocks.append(block)

    def title(self, tokens: list[Token] | tuple[Token, ...] | None) -> tuple[Block, ...]:
        with self.tex.isolated(tokens or ()):
            return tuple(BlockReader(self.tex).read())

    def comment(self, token: Token) -> None:
        written = written_comment(self.tex, token)
        if self.tex.doubt:
            self.tex.project.warn(f"this lemmata comment is not used: {self.tex.doubt}", token.at)
        elif self.printing:
            self.add(expanded_comment(self.tex, written))
        if not self.tex.in_body and not self.tex.doubt:
            self.comments.append(written)

    def take(self, token: Token) -> None:
        text = token.text
        if text in known.SYMBOLS:
            self.words.append(Token(known.SYMBOLS[text], token.at))
        elif text in ("$", r"\(", r"\["):
            self.formula(token)
        elif len(text) == 1:
            self.write("" if text in "{}" else text, token.at)
        elif text in (r"\begin", ENTER):
            self.begin(token)
        elif text in (r"\end", LEAVE):
            self.end(token.remark, token.at)
        elif text in known.SECTIONS:
            self.heading(token)
        elif not self.mark(token):
            self.command(token)

    def formula(self, token: Token) -> None:
        following = self.stream.next() if token.text == "$" else None
        if token.text == r"\[" or (following and following.text == "$"):
            self.add(read_display(self.tex, token, "displaymath", "$$" if following else r"\]"))
            return
        if following:
            self.stream.back(following)
        self.inline(token, "$" if following else r"\)")

    def inline(self, token: Token, closer: str) -> None:
        inline, comments = read_inline(self.tex, token, closer)
        self.add(inline)
        self.blocks += comments

    def mark(self, token: Token) -> bool:
        text, at = token.text, token.at
        if text == PARAGRAPH:
            self.add(Mark("break", "", at))
        elif text == r"\item":
            label = self.stream.option(token) or []
            self.add(Mark("item", counters.plain(self.tex, label), at))
        elif text == r"\label":
            self.stream.option(token)
            self.add(Mark("label", self.tex.text(token), at))
        elif text in known.REFERENCES:
            self.stream.take("*")
            names = self.tex.text(token)
            for name in names.split(",") if "cref" in text.lower() else [names]:
                self.add(Mark("ref", name.strip(), at))
        elif text in known.CITATIONS:
            self.add(Mark("cite", spelled(arguments(self.stream, token, signature("soom"))[-1]), at))
        else:
            return False
        return True

    def command(self, token: Token) -> None:
        text, at, stream = token.text, token.at, self.stream
        if text in known.UNPRINTED_ARGUMENTS:
            arguments(stream, token, signature(known.UNPRINTED_ARGUMENTS[text]))
        elif text in known.LITERAL:
            stream.skip_literal(token)
        elif text in (r"\footnote", r"\footnotetext", r"\caption"):
            name = "caption" if text == r"\caption" else "footnote"
            body = braced(arguments(stream, token, signature("som"))[-1], at)
            stream.push([Token(ENTER, at, remark=name), *body, Token(LEAVE, at, remark=name)])
        elif text == "\\\\":
            arguments(stream, token, signature("so"))
            self.words.append(Token(" ", at))
        elif text in known.ACCENTS:
            self.words.append(Token(spelled(stream.argument(token)).lstrip("\\") + known.ACCENTS[text], at))
        elif text in known.DIMENSIONS:
            self.skip_length()
        elif text == r"\setbox":
            self.store_box(token)
        elif text == r"\tikz":
            stream.option(token)
            stream.until(["}" if stream.take("{") else ";"], token)
        elif text[1:].rstrip("*") in known.DISPLAYS:
            self.add(read_display(self.tex, token, text[1:], r"\end" + text[1:]))
        elif text == r"\proof" or isinstance(self.tex.meanings.presumed(text), TheoremStyle):
            self.begin(Token(r"\begin", at, remark=text[1:]))
        elif text.lower() in (r"\if", r"\eif", r"\uif", r"\lif") and text != r"\if":
            self.begin(Token(r"\begin", at, remark=BRANCH))
        elif text.lower() == r"\endif" and BRANCH in self.open:
            self.end(BRANCH, at)
        elif text.startswith(r"\end") and self.open[-1:] == [text[4:]]:
            self.end(text[4:], at)

    def store_box(self, owner: Token) -> None:
        """What goes into a box may be printed later, or never."""
        for _ in range(10):
            if (token := self.tex.next()).text == "{":
                self.tex.doubt_group(_BOXED)
                return
            if token.text in (END, FINISH, r"\box", r"\copy", r"\lastbox"):
                self.stream.back(token)
                return

    def skip_length(self) -> None:
        ahead: list[Token] = []
        while len(ahead) < 40 and len((token := self.stream.next()).text) == 1:
            ahead.append(token)
        if len(ahead) < 40:
            self.stream.back(token)
        found = _LENGTH.match("".join(token.text for token in ahead))
        self.stream.push(ahead[found.end() if found else 0 :])

    def heading(self, token: Token) -> None:
        tex, level = self.tex, known.SECTIONS[token.text]
        starred = self.stream.take("*")
        self.stream.option(token)
        if level == 0 and "chapter" not in tex.counters:  # a class that is not in the project has chapters
            counters.declare(tex, "chapter")
            counters.declare(tex, "section", "chapter")
            counters.declare(tex, "equation", "chapter")
        outside = level == 0 and tex.meanings.presumed(r"\if@mainmatter") == Switch(False)
        numbered = not (starred or outside) and level <= tex.counters["secnumdepth"]
        number = counters.step(tex, token.text[1:]) if numbered else ""
        self.add(Heading(level, number, self.title(self.stream.argument(token)), token.at))

    def begin(self, token: Token) -> None:
        name, at, own = token.remark, token.at, token.text == ENTER
        bare = name.rstrip("*")
        if not own and bare in known.DISPLAYS:
            self.add(read_display(self.tex, token, name, r"\end" + name))
        elif not own and name == "math":
            self.inline(token, r"\endmath")
        elif not own and name in known.PICTURES:
            arguments(self.stream, Token("\\" + name, at), signature("b"))
        else:
            self.environment(token)

    def environment(self, token: Token) -> None:
        tex, name, own = self.tex, token.remark, token.text == ENTER
        style = tex.meanings.presumed("\\" + name)
        if not isinstance(style, TheoremStyle):
            heading = "Proof" if _PROOF.search(name) else known.THEOREMS.get(name.rstrip("*").lower(), "")
            numbered = heading and heading != "Proof" and not own and not name.endswith("*")
            style = TheoremStyle(heading, name if numbered else "")
            if numbered and name not in tex.counters:
                counters.declare(tex, name)
        title: list[Token] | None = list(token.inner) if style.heading else None
        if not own and style.heading:
            title = self.stream.option(token)
        elif not own:
            arguments(self.stream, token, signature(known.ENVIRONMENT_ARGUMENTS.get(name, "o")))
        if name == "lrbox":
            tex.doubt_group(_BOXED)
        number = style.number
        if style.counter:
            counters.step(tex, style.counter)
            number = counters.shown(tex, name)
        outer = self.blocks[self.guessed] if self.guessed is not None else None
        if style.heading and self.guessed is not None and isinstance(outer, Begin) and outer.at == token.at:
            self.blocks[self.guessed] = replace(outer, heading="", title=())
        self.add(Begin(name, token.at, style.heading, number, self.title(title)))
        self.open.append(name)
        if style.heading:
            self.guessed = len(self.blocks) - 1 if own else None

    def end(self, name: str, at: int) -> None:
        if name in self.open[-100:]:
            while (closed := self.open.pop()) != name:
                self.add(End(closed, at))
            self.add(End(name, at))
