"""Functions by their values and gradients at the points that occur."""

from __future__ import annotations

from symbolic.theories.lowering import Theory

THEORIES: tuple[type[Theory], ...] = ()
