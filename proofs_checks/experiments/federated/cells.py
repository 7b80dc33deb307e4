"""Numbers as spreadsheets write them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable

_PLAIN = re.compile(r"-?\d{1,300}(?:\.\d*)?")
_UNITS = re.compile(r"^([+-]?)[$€£¥] ?| ?[$€£¥]$")

# Not NFKC, which would also turn 10² into 102.
_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}


def _grammar(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def tidy(cell: str) -> str:
    """Without padding, invisible marks, or the wrappers ="..." and '... that keep a cell as text."""
    if not cell.isascii():
        cell = "".join(c for c in unicodedata.normalize("NFC", cell) if unicodedata.category(c) != "Cf")
        cell = cell.translate(_FULL_WIDTH)
    cell = " ".join(cell.split())
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell.removeprefix("'")


def number(cell: str, point: str) -> float | None:
    """The cell's value if `point` is the decimal mark, or None if it then is no finite number."""
    if point == "." and _PLAIN.fullmatch(cell):  # nearly every cell of a large file
        return float(cell)
    text, scale = cell.replace("−", "-").replace("–", "-"), 1.0
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text, scale = text[1:-1], -1.0
    elif text.endswith("-"):
        text, scale = text[:-1], -1.0
    if text.endswith("%"):
        text, scale = text[:-1].rstrip(), scale * 100
    text = _UNITS.sub(r"\1", text)
    if not _GRAMMARS[point].fullmatch(text):
        return None
    for mark in " '’" + ("," if point == "." else "."):
        text = text.replace(mark, "")
    value = float(text.replace(",", ".")) / scale
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def evident_point(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that has only one reading, as 1,5 has and 1,500 has not."""
    for cell in cells:
        if "." in cell or "," in cell:
            readable = [point for point in _GRAMMARS if number(cell, point) is not None]
            if len(readable) == 1:
                return readable[0]
    return None
