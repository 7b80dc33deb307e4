"""The bounds of "Upper Bounds on the Generalization Error of Private Algorithms for Discrete Data"."""

from symbolic.catalog.generalization import printed, sharper
from symbolic.catalog.generalization.comparison import Comparison, Row, compare
from symbolic.catalog.generalization.sharper import Stability
from symbolic.catalog.generalization.sweeps import Sweep, sweep

__all__ = ["BOUNDS", "Comparison", "Row", "Stability", "Sweep", "compare", "sweep"]

BOUNDS = (*printed.BOUNDS, *sharper.BOUNDS)
