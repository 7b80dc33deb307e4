"""TeX's tokens from a stack of open files, and the arguments that commands take from them.

After `\\frac`, `Stream.argument` reads `{a+b}` as the three tokens `a`, `+` and `b`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proofs_checks.documents.tex.project import Project
from symbolic.latex.tokens import Token

END = ""
"""The text of the token at the end of a file. Reading it does not close the file."""
PARAGRAPH = r"\par"
DIRECTIVE = re.compile(r"%+[ \t]*lemmata[ \t]*:", re.IGNORECASE)
_RESUME = r"\resume "
_TOKEN = re.compile(
    r"(?P<comment>%[^\n]*)(?:\n[ \t]*(?!\s))?|(?P<space>[\s\ufeff]+)|\\[A-Za-z@]+|\\.|.", re.DOTALL
)
_PLAIN = re.compile(r"(?:[^\\$%{}\n~&\ufeff]+|\n(?![^\S\n]*\n))+")
_LITERAL = re.compile(r"\*?(?:\[[^\]\n]{0,200}\])?(?:\{[^}\n]{0,2000}\}|(.).{0,2000}?\1)|")
_MAX_SCANNED, _SHORT_ARGUMENT = 500_000, 200


def tokens_of(latex: str, at: int) -> list[Token]:
    return [
        Token(" " if part["space"] else part[0], at) for part in _TOKEN.finditer(latex) if not part["comment"]
    ]


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


def braced(tokens: Iterable[Token], at: int) -> list[Token]:
    return [Token("{", at), *tokens, Token("}", at)]


@dataclass
class OpenFile:
    """A file, or without a path a list of tokens that is read by itself."""

    path: Path | None
    text: str = ""
    offset: int = 0
    folders: tuple[str, ...] = ()
    """Where `import` and `subfiles` look first for the files that it names."""
    is_style: bool = False
    closed: Callable[[], None] | None = None
    position: int = 0
    pending: list[Token] = field(default_factory=list)
    """What macros made, last first. It is read before the rest of the text."""


class Stream:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.file = OpenFile(project.main, *project.load(project.main))
        self.files = [self.file]
        self.progress = 0
        """How many tokens have been read from files."""
        self.doubts: list[str] = []
        """Why the tokens now being read may not be the ones that TeX reads."""
        self._scanned = 0
        """How many tokens have been taken as arguments. Arguments within arguments are read again."""

    def open(self, file: OpenFile) -> None:
        self.file = file
        self.files.append(file)

    def close(self) -> None:
        file = self.files.pop()
        self.file = self.files[-1]
        if file.closed:
            file.closed()

    def push(self, tokens: Sequence[Token]) -> None:
        self.file.pending += reversed(tokens)

    def push_doubted(self, tokens: Sequence[Token], cause: str) -> None:
        self.doubts.append(cause)
        self.push([*tokens, Token(_RESUME, 0)])

    def doubt_rest_of_file(self, cause: str) -> None:
        self.doubts.insert(0, cause)
        if len(self.files) > 1:
            self.files[-2].pending.append(Token(_RESUME, 0))

    def back(self, token: Token) -> None:
        if token.text != END:
            self.file.pending.append(token)

    def next(self) -> Token:
        """The next token. Of the comments only those for lemmata come through."""
        file = self.file
        while file.pending:
            token = file.pending.pop()
            if token.text != _RESUME:
                return token
            del self.doubts[-1:]
        while found := _TOKEN.match(file.text, file.position):
            at = file.offset + file.position
            file.position = found.end()
            self.progress += 1
            if found.lastgroup is None:
                return Token(found[0] if found[0] != "\\\n" else "\\ ", at)
            if found.lastgroup == "space":
                return Token(PARAGRAPH if found[0].count("\n") > 1 else " ", at)
            if DIRECTIVE.match(found[0]):
                return Token(found["comment"], at)
        return Token(END, file.offset + file.position)

    def plain_text(self) -> Token | None:
        """The run of ordinary characters that comes next, all at once."""
        file = self.file
        found = None if file.pending else _PLAIN.match(file.text, file.position)
        if found is None:
            return None
        file.position = found.end()
        self.progress += 1
        return Token(found[0], file.offset + found.start())

    def end_file(self) -> None:
        self.file.position = len(self.file.text)

    def verbatim(self, name: str, at: int) -> str:
        """Pass over the text before `\\end{name}`, which TeX does not read as commands."""
        file, closer = self.file, [r"\end", "{", *name, "}"][::-1]
        while file.pending:
            if file.pending[-1].text == r"\end" and [t.text for t in file.pending[-len(closer) :]] == closer:
                return ""
            if file.pending.pop().text == _RESUME:
                del self.doubts[-1:]
        found = re.compile(rf"\\end *\{{{re.escape(name)}\}}").search(file.text, file.position)
        if found is None:
            self.project.warn(f"this {name} environment is never closed, so the rest is not read", at)
        start, file.position = file.position, found.start() if found else len(file.text)
        return file.text[start : file.position]

    def skip_literal(self, owner: Token) -> None:
        """Pass over the argument of \\verb or \\url, which any character may enclose."""
        file = self.file
        if not file.pending:
            found = _LITERAL.match(file.text, file.position)
            file.position = found.end() if found else file.position
        elif (first := self.solid()).text == "{":
            self.until(["}"], owner)
        else:
            while file.pending and self.next().text != first.text:
                pass

    def solid(self) -> Token:
        """The next token that is not a blank."""
        while (token := self.next()).text == " ":
            pass
        return token

    def peek(self) -> Token:
        """The next token that is not a blank, without taking it."""
        for token in reversed(self.file.pending):
            if token.text not in (" ", _RESUME):
                return token
        waiting, self.file.pending = self.file.pending, []
        ahead = [self.next()]
        while ahead[-1].text == " ":
            ahead.append(self.next())
        self.file.pending = [token for token in reversed(ahead) if token.text != END] + waiting
        return ahead[-1]

    def take(self, text: str) -> bool:
        return self.peek().text == text and bool(self.solid())

    def until(self, closer: Sequence[str], owner: Token, opener: str | None = None) -> list[Token]:
        """The tokens before `closer`, which counts only outside braces and outside pairs with `opener`."""
        found: list[Token] = []
        depth = pairs = 0
        last, before = closer[-1], list(closer[:-1])
        near = self._scanned > _MAX_SCANNED + 50 * self.progress
        while (token := self.next()).text != END:
            text = token.text
            if not depth and text == last:
                if not pairs and (not before or [t.text for t in found[-len(before) :]] == before):
                    return found[: len(found) - len(before)]
                pairs -= bool(pairs)
            elif not depth and text == opener:
                pairs += 1
            found.append(token)
            self._scanned += 1
            depth += (text == "{") - (text == "}")
            if depth < 0 or (near and len(found) > _SHORT_ARGUMENT):
                break
        cause = f"the argument of {owner.text} is never closed: add {''.join(closer)}"
        if not self.file.is_style:
            self.project.warn(cause, owner.at)
        end = next((k for k, token in enumerate(found) if token.text == PARAGRAPH), len(found))
        self.push(found[end:])
        self.push_doubted(found[:end], cause)
        return []

    def argument(self, owner: Token) -> list[Token]:
        token = self.solid()
        if token.text in ("}", END):
            self.back(token)
            return []
        return self.until(["}"], owner) if token.text == "{" else [token]

    def option(self, owner: Token) -> list[Token] | None:
        return self.until(["]"], owner) if self.take("[") else None

    def word(self, owner: Token) -> str:
        return spelled(self.argument(owner))
