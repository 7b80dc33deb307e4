"""What groups and papers hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

from symbolic.content.claims import Verdict

Part = TypeVar("Part")


@dataclass(eq=False)
class GroupContent(Generic[Part]):
    name: str
    parts: Sequence[Part]
    _: KW_ONLY
    expect: Verdict | None = None
    note: str = ""


@dataclass(eq=False)
class PaperContent(Generic[Part]):
    id: str
    title: str
    results: Mapping[str, Part]
