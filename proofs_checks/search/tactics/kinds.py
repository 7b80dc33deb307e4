"""What a tactic is."""

from __future__ import annotations

from collections.abc import Callable

from proofs_checks.search.workspace import Workspace
from symbolic.syntax.tree import Rel, Var

Tactic = Callable[[Workspace, Rel, int], object]
Tactics = tuple[tuple[int, Tactic], ...]
"""Each with the least depth at which it is tried."""
InnerWork = Callable[[Workspace, Rel, Var], bool]
"""Proves a relation at a new variable: the index of a sum, or a point of a segment."""
