"""Scores, tables and the cactus plot of a run. Trials are plain data, as they stand in the JSON."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

OURS = "lemmata"
_NEVER_PROVE = ("hypothesis", "hypothesis-strict")
_SETTLING = ("proved", "refuted", "undefined", "vacuous")
_TITLES = {
    "z3": "Z3",
    "sympy": "SymPy",
    "triples": "Triples",
    "hypothesis": "Hypothesis",
    "hypothesis-strict": "Hypothesis, strict",
}


@dataclass(frozen=True)
class Trial:
    """One tool's answer to one claim."""

    tool: str
    id: str
    family: str
    held_out: bool
    expect: str
    verdict: str
    seconds: float
    note: str = ""
    rests_on: list[str] = field(default_factory=list)

    @property
    def wrong(self) -> bool:
        # Peers have no word for these: a claim with no value is not true, and a vacuous one is.
        lenient = {("undefined", "refuted"), ("vacuous", "proved")} if self.tool != OURS else set()
        differs = self.verdict != self.expect and (self.expect, self.verdict) not in lenient
        return differs and self.verdict in _SETTLING and self.expect in _SETTLING


@dataclass(frozen=True)
class Scores:
    rows: Sequence[Trial]
    timeout: float

    @property
    def tools(self) -> list[str]:
        return list(dict.fromkeys(row.tool for row in self.rows))

    def where(self, **wanted: object) -> "Scores":
        kept = [row for row in self.rows if all(getattr(row, key) == wanted[key] for key in wanted)]
        return Scores(kept, self.timeout)

    def is_solved(self, row: Trial) -> bool:
        """A worker gets a moment's grace before it is killed, but a late answer does not count."""
        return row.verdict == row.expect and row.verdict in _SETTLING and row.seconds <= self.timeout

    @property
    def solved(self) -> list[Trial]:
        return [row for row in self.rows if self.is_solved(row)]

    @property
    def wrong(self) -> int:
        return sum(row.wrong for row in self.rows)

    @property
    def par2(self) -> float:
        """Mean seconds a claim, where one that is not solved costs twice the limit."""
        costs = [row.seconds if self.is_solved(row) else 2 * self.timeout for row in self.rows]
        return sum(costs) / len(costs)

    def share(self, expect: str) -> str:
        part = self.where(expect=expect)
        solved, count = len(part.solved), len(part.rows)
        return f"{solved} of {count} ({solved / count:.0%})" if count else "none to do"


def _title(tool: str) -> str:
    return _TITLES.get(tool, tool)


def _table(head: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    cells = [head, ["---", *["---:"] * (len(head) - 1)], *lines]
    return "\n".join("| " + " | ".join(str(c).replace("|", r"\|") for c in line) + " |" for line in cells)


def _by_family(scores: Scores, caption: str, count: Callable[[Scores], int]) -> str:
    tools = scores.tools
    parts = {name: scores.where(family=name) for name in sorted({row.family for row in scores.rows})}
    lines = [
        [name, len(part.rows) // len(tools), *(count(part.where(tool=tool)) for tool in tools)]
        for name, part in (*parts.items(), ("**All**", scores))
    ]
    return _table([caption, "Claims", *map(_title, tools)], lines)


def _totals(caption: str, parts: dict[str, Scores], last: str, count: Callable[[Trial], bool]) -> str:
    head = [caption, "True, proved", "False, refuted", "Wrong", "PAR-2 (s)", last]
    lines = [
        [name, p.share("proved"), p.share("refuted"), p.wrong, f"{p.par2:.2f}", sum(map(count, p.rows))]
        for name, p in parts.items()
        if p.rows
    ]
    return _table(head, lines)


def _ratio(scores: Scores, provers: list[str], claims: str) -> str:
    best = min(provers, key=lambda tool: scores.where(tool=tool).par2)
    ours, theirs = scores.where(tool=OURS).par2, scores.where(tool=best).par2
    return (
        f"On {claims}, lemmata's PAR-2 is {ours / theirs:.2f} times that of the best prover among the peers, "
        f"{_title(best)} ({ours:.2f} s against {theirs:.2f} s)."
    )


def markdown(scores: Scores) -> str:
    true, false = scores.where(expect="proved"), scores.where(expect="refuted")
    by_tool = {_title(tool): scores.where(tool=tool) for tool in scores.tools}
    blocks = [_totals("Tool", by_tool, "Cannot be posed", lambda row: row.verdict == "unsupported")]
    provers = [tool for tool in scores.tools if tool not in (OURS, *_NEVER_PROVE)]
    if OURS in scores.tools and provers:
        parts = {"all claims": scores, "the true claims": true}
        blocks.append("\n".join(_ratio(part, provers, name) for name, part in parts.items() if part.rows))
    for part, caption in ((true, "True, proved"), (false, "False, refuted")):
        if part.rows:
            blocks.append(_by_family(part, caption, lambda cell: len(cell.solved)))
    blocks.append(_by_family(scores, "Wrong verdicts", lambda cell: cell.wrong))
    if (ours := scores.where(tool=OURS)).rows:
        parts = {
            "Held-out third": ours.where(held_out=True),
            "The rest": ours.where(held_out=False),
            "**All**": ours,
        }
        caption = "Proofs that rest on a citation"
        blocks.append(_totals(OURS, parts, caption, lambda row: ours.is_solved(row) and bool(row.rests_on)))
    return "\n\n".join(blocks)


def cactus(scores: Scores, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for tool in scores.tools:
        times = sorted(row.seconds for row in scores.where(tool=tool).solved)
        label, width = f"{_title(tool)} ({len(times)})", 2.2 if tool == OURS else 1.2
        axes.plot(range(1, len(times) + 1), times, ".-", markersize=3, linewidth=width, label=label)
    count = len(scores.rows) // len(scores.tools)
    axes.axhline(scores.timeout, color="grey", linestyle=":")
    axes.set(xlim=(0, count + 0.5), yscale="log", ylabel="Seconds allowed for each claim")
    axes.set_xlabel(f"Claims rightly proved or refuted, of {count}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=150)
