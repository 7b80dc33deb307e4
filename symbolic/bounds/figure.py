"""Any bound as a curve along one of its variables, with a colour for each regime."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from symbolic.bounds.arrays import regimes_on, values
from symbolic.content.bounds import BoundContent
from symbolic.numeric.arrays import Grid
from symbolic.numeric.precise import rational
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text


def figure(bound: BoundContent, setting: Mapping[str, Any], points: int, linear: bool) -> Figure:
    ranges = {name: value for name, value in setting.items() if isinstance(value, tuple | list)}
    if [len(ends) for ends in ranges.values()] != [2]:
        raise ReadError(
            f"a plot takes one of {', '.join(bound.variables)} as a range, and numbers for the rest"
        )
    ((name, ends),) = ranges.items()
    low, high = (rational(end, name) for end in ends)
    if not -1e100 <= low < high <= 1e100:
        raise ReadError(f"the range of {name} must rise, within 1e100 of 0")
    linear = linear or low < 1e-100
    along = (np.linspace if linear else np.geomspace)(float(low), float(high), points)
    along = np.unique(np.rint(along)) if bound.is_integer(name) else along
    arrays = {**setting, name: along}
    found = values(bound, arrays)
    if not np.isfinite(found).any():
        raise ReadError(
            f"{bound.name} applies nowhere in this range: it needs {', '.join(map(text, bound.domain))}"
        )
    drawn = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes, inside = drawn.subplots(), np.isfinite(found)
    curves = [("", inside)]
    if bound.parameter not in setting and bound.regimes[1:]:
        masks = regimes_on(bound, Grid(arrays), inside, {})
        curves = [(regime.label or ", ".join(map(text, regime.conditions)), mask) for regime, mask in masks]
    for label, mask in curves:
        if mask.any():
            axes.plot(along, np.where(mask, found, np.nan), marker="o" * int(mask.sum() == 1), label=label)
    fixed = ", ".join(f"{other} = {value}" for other, value in setting.items() if other != name)
    axes.set(
        xscale="linear" if linear else "log", yscale="linear" if linear or np.nanmin(found) <= 0 else "log"
    )
    # A user's names are text, never Matplotlib's mathematics.
    axes.set_xlabel(name, parse_math=False)
    axes.set_ylabel(f"bound on {text(bound.quantity)}", parse_math=False)
    axes.set_title(f"{bound.name}: {fixed}" if fixed else bound.name, fontsize=10, parse_math=False)
    for entry in axes.legend().get_texts() if curves[1:] else ():
        entry.set_parse_math(False)
    axes.grid(alpha=0.25)
    return drawn
