"""What rests on what, laid out in columns: each result stands to the right of all that it uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

BOX_HEIGHT = 22
_ROW, _LANE, _GUTTER, _LETTER, _PADDING = 30, 7, 46, 6.7, 14
_LONGEST_LABEL = 32
_SWEEPS = 8

_Slot = tuple[str, int]
"""A result in a column: its box in its own, and in later ones the lane that its edges share."""


@dataclass(frozen=True)
class Box:
    id: str
    label: str
    x: float
    y: float
    width: float
    edges: dict[str, str]
    """An SVG path from each result that it rests on directly."""


@dataclass(frozen=True)
class Graph:
    boxes: list[Box]
    width: float
    height: float


def _parts(needs: Mapping[str, Sequence[str]]) -> list[dict[str, list[str]]]:
    """The connected parts with an edge, largest first, in dependency order and without implied edges."""
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(needs)
    graph.add_edges_from((used, user) for user, all_used in needs.items() for used in all_used)
    while not networkx.is_directed_acyclic_graph(graph):  # two groups may each use a part of the other
        graph.remove_edge(*networkx.find_cycle(graph)[-1])
    reduced, order = networkx.transitive_reduction(graph), list(networkx.topological_sort(graph))
    direct = {user: [used for used in graph.pred[user] if reduced.has_edge(used, user)] for user in order}
    parts = sorted(networkx.weakly_connected_components(graph), key=len, reverse=True)
    return [{name: direct[name] for name in order if name in part} for part in parts if len(part) > 1]


def _columns(direct: Mapping[str, Sequence[str]]) -> dict[str, int]:
    column: dict[str, int] = {}
    for name, used in direct.items():
        column[name] = max((column[other] + 1 for other in used), default=0)
    # Each moves up to its first user, which shortens the edges.
    latest: dict[str, int] = {}
    for name in reversed(list(direct)):
        column[name] = latest.get(name, column[name])
        for other in direct[name]:
            latest[other] = min(latest.get(other, column[name]), column[name] - 1)
    return column


def _heights(routes: Sequence[Sequence[_Slot]], column: Mapping[str, int]) -> dict[_Slot, float]:
    """Sweep to and fro, and put each slot as near as it fits to the mean of its neighbours."""
    neighbours: dict[_Slot, dict[_Slot, None]] = defaultdict(dict)
    for route in routes:
        for left, right in pairwise(route):
            neighbours[left][right] = neighbours[right][left] = None
    columns = [[slot for slot in neighbours if slot[1] == k] for k in range(max(column.values()) + 1)]
    y = {slot: float(_ROW * k) for slots in columns for k, slot in enumerate(slots)}
    for sweep in range(_SWEEPS):
        for slots in columns[:: -1 if sweep % 2 else 1]:
            wanted = {slot: fmean(y[other] for other in neighbours[slot]) for slot in slots}
            slots.sort(key=wanted.__getitem__)
            floor = float("-inf")
            for slot in slots:
                room = _ROW if column[slot[0]] == slot[1] else _LANE
                y[slot] = max(wanted[slot], floor + room / 2)
                floor = y[slot] + room / 2
            drift = fmean(y[slot] - wanted[slot] for slot in slots)
            y.update((slot, y[slot] - drift) for slot in slots)
    top = min(y.values()) - _ROW / 2
    return {slot: round(height - top, 1) for slot, height in y.items()}


def _laid_out(direct: Mapping[str, Sequence[str]], prefix: str) -> Graph:
    column = _columns(direct)
    routes = {
        (other, name): [*((other, k) for k in range(column[other], column[name])), (name, column[name])]
        for name, used in direct.items()
        for other in used
    }
    y = _heights(list(routes.values()), column)
    labels = {name: name.removeprefix(prefix) for name in direct}
    labels = {n: s if len(s) <= _LONGEST_LABEL else s[: _LONGEST_LABEL - 1] + "…" for n, s in labels.items()}
    widths = [0] * (max(column.values()) + 1)
    for name, label in labels.items():
        widths[column[name]] = max(widths[column[name]], round(_LETTER * len(label)) + _PADDING)
    x = [1 + sum(widths[:k]) + _GUTTER * k for k in range(len(widths))]

    def path(route: Sequence[_Slot]) -> str:
        drawn = f"M{x[route[0][1]] + widths[route[0][1]]} {y[route[0]]}"
        for left, right in pairwise(route):
            end = x[right[1]]
            bend = end - _GUTTER / 2
            drawn += f"H{end - _GUTTER}C{bend} {y[left]} {bend} {y[right]} {end} {y[right]}"
        return drawn

    boxes = [
        Box(name, labels[name], x[k], y[name, k], widths[k], {o: path(routes[o, name]) for o in direct[name]})
        for name, k in column.items()
    ]
    return Graph(boxes, x[-1] + widths[-1] + 1, round(max(y.values()) + _ROW / 2, 1))


def graphs(needs: Mapping[str, Sequence[str]], prefix: str = "") -> list[Graph]:
    """A drawing of each connected part. `needs` gives what each id uses, and labels drop `prefix`."""
    return [_laid_out(part, prefix) for part in _parts(needs)]
