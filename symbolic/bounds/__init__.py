"""Bounds with regimes and a free parameter: their formulas, their claims and their values."""

from symbolic.bounds.model import Bound, Regime, Value

__all__ = ["Bound", "Regime", "Value"]
