"""The error for input that cannot be read, and the limits on input."""

from __future__ import annotations

from typing import Any

MAX_LENGTH = 20_000
MAX_NESTING = 200


class ReadError(ValueError):
    """Input that cannot be read. `position` is an offset into `text`, where there is one."""

    def __init__(self, cause: str, text: str = "", position: int | None = None) -> None:
        self.cause, self.text, self.position = cause, text, position
        super().__init__(cause if position is None else f"column {position + 1}: {cause}{self._excerpt()}")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.text, self.position)

    def _excerpt(self) -> str:
        position = self.position or 0
        start = max(0, position - 50)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : position + 25])
        return f"\n    {shown}\n    {' ' * (position - start)}^"


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise ReadError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
