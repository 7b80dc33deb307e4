"""Entropies of discrete random variables."""

from __future__ import annotations

from symbolic.theories.lowering import Theory

THEORIES: tuple[type[Theory], ...] = ()
