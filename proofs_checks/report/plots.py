"""The generalization bounds as figures. A setting is text by name, and "LOW:HIGH" makes it a range."""

from __future__ import annotations

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from symbolic.catalog.generalization import Stability, Sweep, compare, sweep
from symbolic.catalog.generalization.comparison import title
from symbolic.numeric.precise import rational
from symbolic.syntax.errors import ReadError

_SYMBOLS = {"n": "N", "alphabet": r"|\mathcal{Z}|", "epsilon": r"\epsilon", "mu": r"\mu"}
_SYMBOLS |= {"sigma": r"\sigma", "beta": r"\beta"}
_MEASURES = {
    "generalization": "bound on the expected generalization error",
    "nats": "bound on I(S;W), in nats",
    "pac_bayes": "PAC-Bayes bound on the generalization error",
}
# One colour for a bound in every figure; a DP bound shares its GDP twin's. Dashes tell the families apart.
_LOOKS = {
    key: (colour, dashes)
    for keys, colour, dashes in (
        ("20", "#999999", "-"), ("24 25", "#0072b2", "-"), ("26 28", "#f0c442", "-"),
        ("27 29", "#d55e00", "-"), ("30", "#cc79a7", "-"), ("33 35", "#009e73", "-"),
        ("34 36", "#8bd3b7", "-"),
        ("covering", "#56b4e9", "--"), ("hybrid", "#332288", "--"), ("typical", "#7f7f1f", "--"),
        ("table-1-mutual-information", "#333333", ":"), ("table-1-max-information", "#8c564b", ":"),
        ("table-1-stability", "#aa4499", ":"), ("equation-40", "#44aa99", ":"),
    )
    for key in keys.split()
}  # fmt: skip
_PAPER = {
    1: (
        {"n": "1:10000", "alphabet": "100", "epsilon": "0.1"},
        {"n": "5000", "alphabet": "100", "epsilon": "1e-4:1"},
    ),
    2: (
        {"n": "1:10000", "alphabet": "100", "epsilon": "0.6"},
        {"n": "5000", "alphabet": "100", "epsilon": "1e-4:2"},
        {"n": "5000", "alphabet": "2:10000", "epsilon": "0.6"},
    ),
}
_MAX_SEARCHES = 10_000


@dataclass(frozen=True)
class Style:
    measure: str = "generalization"
    sharper: bool = True
    linear: bool = False
    points: int | None = None


def _ranges(setting: Mapping[str, str], wanted: int, points: int, linear: bool) -> dict[str, Any]:
    """The values along each setting that is a range."""
    ends = {name: value.split(":") for name, value in setting.items() if ":" in value}
    if len(ends) != wanted:
        kind = "a sweep takes one setting" if wanted == 1 else "a map takes two settings"
        raise ReadError(f"{kind} as a range LOW:HIGH, such as --n 10:1e6, but got {len(ends)}")
    found = {}
    for name, pair in ends.items():
        numbers = [rational(end, name) for end in pair]
        if len(numbers) != 2 or not 1e-100 <= numbers[0] < numbers[1] <= 1e100:
            raise ReadError(f"the range of {name} is LOW:HIGH, with 1e-100 <= LOW < HIGH <= 1e100")
        values = (np.linspace if linear else np.geomspace)(float(numbers[0]), float(numbers[1]), points)
        found[name] = np.unique(np.rint(values)) if name in ("n", "alphabet") else values
    # The ends are held to the same rules as any setting.
    for side in (0, 1):
        corner: dict[str, Any] = {**setting, **{name: pair[side] for name, pair in ends.items()}}
        compare(**corner, sharper=False)
    return found


def _swept(setting: Mapping[str, Any], style: Style, stability: Stability | None) -> Sweep:
    return sweep(**setting, stability=stability, sharper=style.sharper)


def _caption(setting: Mapping[str, str], ranges: Mapping[str, Any], style: Style) -> str:
    unused = {"nats": ("sigma", "beta"), "generalization": ("beta",)}.get(style.measure, ())
    fixed = [name for name in _SYMBOLS if name in setting and name not in (*ranges, *unused)]
    return ",  ".join(f"${_SYMBOLS[name]}$ = {' '.join(setting[name].split())[:24]}" for name in fixed)


def _curves(
    axes: Any, setting: Mapping[str, str], style: Style, stability: Stability | None, table: bool
) -> None:
    ranges = _ranges(setting, 1, style.points or 120, style.linear)
    ((name, along),) = ranges.items()
    found = _swept({**setting, name: along}, style, stability)
    for key, values in getattr(found, style.measure).items():
        if np.isfinite(values).any() and key != "equation-40" and (table or key in found.nats):
            colour, dashes = _LOOKS[key]
            # A regime that holds at one point only would leave no line.
            marker = "o" if np.isfinite(values).sum() == 1 else ""
            axes.plot(along, values, dashes, color=colour, marker=marker, markersize=3, label=title(key))
    if not axes.lines:
        raise ReadError("no bound of this kind applies anywhere in the range")
    axes.set(xlabel=f"${_SYMBOLS[name]}$", xscale="linear" if style.linear else "log")
    if any((line.get_ydata() > 0).any() for line in axes.lines):
        axes.set_yscale("log", nonpositive="mask")
    _keep_in_view(axes, found, style)
    axes.set_title(_caption(setting, ranges, style), fontsize=10)
    axes.grid(alpha=0.25)


def _keep_in_view(axes: Any, found: Sweep, style: Style) -> None:
    """e^epsilon - 1 soon dwarfs the rest, so it does not set the scale."""
    others = [values for key, values in getattr(found, style.measure).items() if key not in found.needs]
    top = max(values[np.isfinite(values)].max(initial=0) for values in others)
    if 0 < 3 * top < axes.get_ylim()[1]:
        least = min(values[values > 0].min(initial=np.inf) for values in others)
        axes.set_ylim(least / 1.5, 3 * top)


def _panels(
    settings: list[Mapping[str, str]], style: Style, stability: Stability | None = None, table: bool = True
) -> Figure:
    figure = Figure(
        figsize=(2.6 + 4.2 * len(settings) + 1.2 * (len(settings) == 1), 4.2), layout="constrained"
    )
    panels = figure.subplots(1, len(settings), squeeze=False)[0]
    lines: dict[str, Any] = {}
    for axes, setting in zip(panels, settings, strict=True):
        _curves(axes, setting, style, stability, table)
        lines |= {line.get_label(): line for line in axes.lines}
    panels[0].set_ylabel(_MEASURES[style.measure])
    ordered = [lines[title(key)] for key in _LOOKS if title(key) in lines]
    figure.legend(handles=ordered, loc="outside right center", frameon=False)
    return figure


def paper_figure(number: int, loss: Mapping[str, str], style: Style) -> Figure:
    """Figure 1 or 2, at the settings that the paper's text gives. Only the second has Table I."""
    return _panels([{**setting, **loss} for setting in _PAPER[number]], style, table=number == 2)


def sweep_figure(setting: Mapping[str, str], style: Style, stability: Stability | None = None) -> Figure:
    return _panels([setting], style, stability)


def map_figure(setting: Mapping[str, str], style: Style, stability: Stability | None = None) -> Figure:
    """Which bound is least over two ranges, with contours of its value."""
    style = replace(style, points=style.points or (40 if style.sharper else 300))
    ranges = _ranges(setting, 2, style.points or 0, style.linear)
    (across, xs), (up, ys) = ranges.items()
    if style.sharper and xs.size * ys.size > _MAX_SEARCHES:
        raise ReadError(
            f"the sharper bounds take a search at each point; the limit is {_MAX_SEARCHES:,} points"
        )
    found = _swept({**setting, across: xs[None, :], up: ys[:, None]}, style, stability)
    best = found.best(style.measure)  # type: ignore[arg-type]
    winners = [key for key in _LOOKS if (best == key).any()]
    if not winners:
        raise ReadError("no bound of this kind applies anywhere in the ranges")
    numbers, least = np.full(best.shape, np.nan), np.full(best.shape, np.nan)
    for number, key in enumerate(winners):
        numbers[best == key] = number
        least[best == key] = getattr(found, style.measure)[key][best == key]
    figure = Figure(figsize=(8.4, 5.2), layout="constrained")
    axes = figure.subplots()
    # Paler, so that the contours show on every region.
    colours = [0.65 * np.array(matplotlib.colors.to_rgb(_LOOKS[key][0])) + 0.35 for key in winners]
    scale = "linear" if style.linear else "log"
    axes.set(xscale=scale, yscale=scale, xlabel=f"${_SYMBOLS[across]}$", ylabel=f"${_SYMBOLS[up]}$")
    shades = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(winners) - 0.5, "rasterized": True}
    axes.pcolormesh(_edges(xs, style.linear), _edges(ys, style.linear), numbers, **shades)  # type: ignore[arg-type]
    shown = least[np.isfinite(least) & (least > 0)]
    powers = np.arange(np.ceil(np.log10(shown.min())), np.log10(shown.max())) if shown.size else np.empty(0)
    if powers.size:
        levels = 10.0 ** powers[:: 1 + powers.size // 9]
        axes.clabel(axes.contour(xs, ys, least, levels, colors="black", linewidths=0.6), fmt="%g", fontsize=8)
    axes.set_title(f"The least {_MEASURES[style.measure]}\n{_caption(setting, ranges, style)}", fontsize=10)
    patches = [
        Patch(color=tuple(colour), label=title(key)) for key, colour in zip(winners, colours, strict=True)
    ]
    figure.legend(handles=patches, loc="outside right center", frameon=False)
    return figure


def _edges(values: Any, linear: bool) -> Any:
    between = (values[1:] + values[:-1]) / 2 if linear else np.sqrt(values[1:] * values[:-1])
    return np.concatenate([values[:1], between, values[-1:]])


def encoded(figure: Figure, suffix: str) -> bytes:
    """The file's bytes, which hold no date: the same command gives the same file."""
    undated: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    stream = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "lemmata", "pdf.fonttype": 42}):
        figure.savefig(stream, format=suffix, dpi=150, metadata=undated.get(suffix))
    return stream.getvalue()
