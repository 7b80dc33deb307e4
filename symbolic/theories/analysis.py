"""Maxima, suprema, derivatives, integrals, series and limits."""

from __future__ import annotations

from symbolic.theories.lowering import Theory

THEORIES: tuple[type[Theory], ...] = ()
