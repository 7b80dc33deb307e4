"""Bounds with regimes and a free parameter: their formulas, their claims and their values."""

from symbolic.bounds.bound import Bound
from symbolic.content.bounds import Regime, Value

__all__ = ["Bound", "Regime", "Value"]
