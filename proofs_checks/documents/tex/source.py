"""The files of a document as one stream of TeX's tokens."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path

from proofs_checks.inputs.files import MAX_BYTES, read_text
from symbolic.latex.tokens import Token
from symbolic.syntax.errors import MAX_NESTING, ReadError

END = ""
MAX_INPUTS = 10_000
DIRECTIVE = re.compile(r"%+[ \t]*lemmata[ \t]*:", re.IGNORECASE)
PARAGRAPH = r"\par"
_TOKEN = re.compile(
    r"(?P<comment>%[^\n]*)(?:\n[ \t]*(?!\s))?|(?P<space>[\s\ufeff]+)|\\[A-Za-z@]+|\\.|.", re.DOTALL
)
_PROSE = re.compile(r"[^\\$%{}]+")


@dataclass
class _File:
    path: Path
    text: str
    offset: int
    """Where it starts among all the text that was opened, so that one number places a token."""
    position: int = 0
    pending: list[Token] = field(default_factory=list)
    """What macros made, last first. It is read before the rest of the text."""


class Source:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.open: list[_File] = []
        self.starts: list[int] = []
        self.lines: list[tuple[str, list[int]]] = []
        self.size = self.progress = 0
        self._enter(path)

    def _enter(self, path: Path) -> None:
        text = read_text(path)
        self.open.append(_File(path, text, self.size))
        self.starts.append(self.size)
        self.lines.append((str(path), [0, *(found.end() for found in re.finditer("\n", text))]))
        self.size += len(text) + 1

    def place(self, at: int) -> tuple[str, int]:
        number = bisect_right(self.starts, at) - 1
        file, lines = self.lines[number]
        return file, bisect_right(lines, at - self.starts[number])

    def error(self, cause: str, at: int) -> ReadError:
        file, line = self.place(at)
        return ReadError(f"{file}:{line}: {cause}")

    def find(self, name: str, suffix: str, at: int) -> Path | None:
        """The file that a name means, which must lie within the main file's folder."""
        for candidate in (name + suffix, name):
            path = Path(os.path.normpath(self.folder / candidate))
            if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.folder)):
                raise self.error(f"{name} lies outside the folder of the main file, and is not read", at)
            if os.path.isfile(path):
                return path
        return None

    def include(self, path: Path, at: int) -> None:
        chain = [file.path for file in self.open]
        if any(os.path.samefile(path, other) for other in chain):
            cycle = " -> ".join(file.name for file in (*chain, path))
            raise self.error(f"the files include each other in a cycle: {cycle}", at)
        if len(chain) > MAX_NESTING or len(self.starts) > MAX_INPUTS or self.size > 2 * MAX_BYTES:
            limits = f"{MAX_INPUTS:,} files, {MAX_NESTING} deep, {2 * MAX_BYTES // 10**6} MB"
            raise self.error(f"too much is included; the limit is {limits}", at)
        self._enter(path)

    @property
    def in_package(self) -> bool:
        return self.open[-1].path.suffix == ".sty"

    def push(self, tokens: list[Token]) -> None:
        self.open[-1].pending += reversed(tokens)

    def next(self) -> Token:
        """The next token. Of the comments only those for lemmata come through."""
        while True:
            file = self.open[-1]
            if file.pending:
                return file.pending.pop()
            found = _TOKEN.match(file.text, file.position)
            at = file.offset + file.position
            if found is None:
                if len(self.open) == 1:
                    return Token(END, at)
                self.open.pop()
                continue
            file.position = found.end()
            self.progress += 1
            if found["space"]:
                return Token(PARAGRAPH if found[0].count("\n") > 1 else " ", at)
            if not found["comment"]:
                return Token(found[0], at)
            if DIRECTIVE.match(found[0]):
                return Token(found["comment"], at)

    def prose(self) -> str:
        """Pass over the plain text that comes next, all at once."""
        file = self.open[-1]
        found = None if file.pending else _PROSE.match(file.text, file.position)
        if found is None:
            return ""
        file.position = found.end()
        return found[0]

    def skip_past(self, pattern: str) -> None:
        """Pass over text that TeX does not read as commands, to the end of the file at most."""
        file = self.open[-1]
        found = re.compile(pattern).search(file.text, file.position)
        file.position = found.end() if found else len(file.text)

    def skip_verbatim(self) -> None:
        """Pass over the argument of \\verb, which any character may enclose."""
        if not self.open[-1].pending:
            self.skip_past(r"\*?(?:\[[^\]\n]*\])?(?:\{[^}\n]*\}|(.).*?\1)|")

    def solid(self) -> Token:
        """The next token that is not a blank."""
        while (token := self.next()).text == " ":
            pass
        return token

    def take(self, text: str) -> bool:
        token = self.solid()
        if token.text not in (text, END):
            self.push([token])
        return token.text == text

    def until(self, closer: list[str], owner: Token) -> list[Token]:
        """The tokens before `closer`, which counts only outside braces."""
        found: list[Token] = []
        depth = 0
        while (token := self.next()).text != END:
            found.append(token)
            if not depth and token.text == closer[-1] and [t.text for t in found[-len(closer) :]] == closer:
                return found[: -len(closer)]
            depth += (token.text == "{") - (token.text == "}")
        raise self.error(f"the argument of {owner.text} is never closed: add {''.join(closer)}", owner.at)

    def argument(self, owner: Token) -> list[Token]:
        token = self.solid()
        if token.text == "}":
            self.push([token])
        return self.until(["}"], owner) if token.text == "{" else [] if token.text in ("}", END) else [token]

    def option(self, owner: Token) -> list[Token] | None:
        return self.until(["]"], owner) if self.take("[") else None

    def word(self, owner: Token) -> str:
        return "".join(token.text for token in self.argument(owner)).strip()
