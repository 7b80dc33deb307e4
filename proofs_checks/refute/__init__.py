"""Looks for an exact point at which a statement fails."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from symbolic.syntax.statement import Statement


@dataclass(frozen=True)
class Attack:
    verdict: Literal["refuted", "undefined"] | None = None
    witness: dict[str, Any] | None = None
    failing: str = ""
    sides: tuple[str, str] | None = None
    points: int = 0


def attack(
    statement: Statement, seconds: float, *, thorough: bool, hint: Mapping[str, Any] | None = None
) -> Attack:
    return Attack()
