"""The Markdown cells of a notebook as one text, whose places are still those of the .ipynb file."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any

from proofs_checks.documents.tex.blocks import Spot
from proofs_checks.documents.tex.project import Project
from symbolic.syntax.errors import ReadError

_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


class _Placed(str):
    """A string of the JSON text, with the offsets of its content."""

    span: tuple[int, int]


def _placed(source: str, start: int, strict: bool) -> tuple[str, int]:
    text, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
    placed = _Placed(text)
    placed.span = start, end - 1
    return placed, end


def _cells(path: Path, source: str) -> list[Any]:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _placed
    decoder.scan_once = py_make_scanner(decoder)
    try:
        notebook = decoder.decode(source)
    except json.JSONDecodeError as error:
        raise ReadError(f"{path}:{error.lineno}:{error.colno}: a notebook is JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ReadError(f"{path}: its JSON is nested too deeply, or holds too long a number") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise ReadError(f"{path}: it has no list of cells, as a notebook of format 4 does")
    return cells


class Notebook(Project):
    def __init__(self, path: Path) -> None:
        super().__init__(path, path.parent)
        self.cells: dict[int, tuple[int, int]] = {}
        """For the number of each Markdown cell, where it starts and ends in the text."""
        self._file = Project(path, path.parent)
        self._source = self._file.load(path)[0]
        self._offsets: list[int] = []
        """For each character of the text, its offset in the file."""
        self._text = "".join(self._cell(n, cell) for n, cell in enumerate(_cells(path, self._source), 1))
        self._cell_starts = [start for start, _ in self.cells.values()]

    def _cell(self, number: int, cell: dict[str, Any]) -> str:
        kind, source = cell.get("cell_type"), cell.get("source")
        if kind not in ("markdown", "code", "raw"):
            raise ReadError(f"{self.main}: the type of cell {number} is not markdown, code or raw")
        pieces: list[Any] = source if isinstance(source, list) else [source]
        if kind != "markdown" or not pieces:
            return ""
        if not all(isinstance(piece, _Placed) for piece in pieces):
            raise ReadError(f"{self.main}: the source of cell {number} is not text")
        start = len(self._offsets)
        for piece in pieces:
            self._offsets += [found.start() for found in _CHARACTER.finditer(self._source, *piece.span)]
        self.cells[number] = start, len(self._offsets)
        self._offsets.append(pieces[-1].span[1])
        return re.sub("[\r\0]", " ", "".join(pieces)) + "\n"

    def read(self, path: Path) -> str:
        return self._text

    def place(self, at: int) -> tuple[str, int]:
        spot = self.spot(at)
        return spot.file, spot.line

    def spot(self, at: int) -> Spot:
        """The excerpt is the line as the cell shows it."""
        if not self.cells:
            return self._file.spot(0)
        in_file, in_text = self._file.spot(self._offsets[min(at, len(self._offsets) - 1)]), super().spot(at)
        number = list(self.cells)[bisect_right(self._cell_starts, at) - 1]
        return Spot(in_file.file, in_file.line, in_file.column, in_text.excerpt, f"cell {number}")
