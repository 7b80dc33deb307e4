"""The files of a LaTeX project: which may be read, where a name leads, and the place of each token.

In `paper/main.tex`, the name `../macros` leads to `macros.tex`, which is read if it lies within the root.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from pathlib import Path

from proofs_checks.documents.tex.blocks import Block, Caveat, Spot, Typescript
from proofs_checks.inputs.files import read_text

_SOURCES = (".tex", ".sty", ".cls")
_MAX_WARNINGS = 1000
_AROUND = 100
_MAIN_FILE = re.compile(r"^[^%\n]*\\document(?:class|style)(?!.*\{(?:subfiles|standalone)\})", re.MULTILINE)


def is_main_file(text: str) -> bool:
    return bool(_MAIN_FILE.search(text))


def default_root(target: Path) -> Path:
    """The git work tree that holds the target, else the current folder if it does, else the target's own."""
    real = Path(os.path.realpath(target))
    folder = real if real.is_dir() else real.parent
    for candidate in (folder, *folder.parents):
        if os.path.exists(candidate / ".git"):
            return candidate
    here = Path(os.path.realpath("."))
    return here if folder.is_relative_to(here) else folder


class Project:
    def __init__(self, main: Path, root: Path) -> None:
        self.main, self.root = main, Path(os.path.realpath(root))
        self.home = Path(os.path.realpath(main.parent))
        self.written: dict[Path, str] = {}
        """What `filecontents` would write. It stays in memory."""
        self.files: dict[str, None] = {}
        self.warnings: dict[Caveat, None] = {}
        self.size = 0
        self._starts: list[int] = []
        self._lines: list[tuple[str, list[int]]] = []
        self._texts: list[str] = []

    def read(self, path: Path) -> str:
        return read_text(path)

    def load(self, path: Path) -> tuple[str, int]:
        """A file's text, and where it starts among all text read, so that one number places a token."""
        text = self.written[path] if path in self.written else self.read(path)
        if path not in self.written:
            self.files[str(path)] = None
        start = self.size
        self._starts.append(start)
        self._texts.append(text)
        self._lines.append((str(path), [0, *(found.end() for found in re.finditer("\n", text))]))
        self.size += len(text) + 1
        return text, start

    @property
    def loads(self) -> int:
        return len(self._starts)

    def place(self, at: int) -> tuple[str, int]:
        number = max(bisect_right(self._starts, at) - 1, 0)
        file, lines = self._lines[number]
        return file, bisect_right(lines, at - self._starts[number])

    def spot(self, at: int) -> Spot:
        number = max(bisect_right(self._starts, at) - 1, 0)
        (file, lines), text, at = self._lines[number], self._texts[number], at - self._starts[number]
        line = bisect_right(lines, at)
        start, end = lines[line - 1], lines[line] - 1 if line < len(lines) else len(text)
        low, high = max(start, at - _AROUND), min(end, at + _AROUND)
        excerpt = "..." * (low > start) + text[low:high].strip() + "..." * (high < end)
        return Spot(file, line, at - start + 1, excerpt)

    def typescript(self, blocks: list[Block]) -> Typescript:
        return Typescript(self.place, self.spot, blocks, list(self.warnings), list(self.files))

    def warn(self, message: str, at: int) -> None:
        if len(self.warnings) < _MAX_WARNINGS:
            self.warnings[Caveat(*self.place(at), message)] = None

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(self.main.parent / name.replace("\0", "")))

    def may_read(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.home) or (real.suffix in _SOURCES and real.is_relative_to(self.root))

    def candidates(self, name: str, suffix: str, folders: list[str]) -> list[Path]:
        """The paths that TeX would try, in order. Folders are relative to the main file's."""
        names = (
            [name]
            if name.endswith(suffix)
            else [name + suffix, name]
            if suffix == ".tex"
            else [name + suffix]
        )
        return [self.path(os.path.join(folder, file)) for file in names for folder in folders]

    def has(self, path: Path) -> bool:
        return path in self.written or (self.may_read(path) and os.path.isfile(path))
