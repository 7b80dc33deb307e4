"""Formulas on a page of a given width, in one claim's or bound's notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from symbolic.latex import escape, to_latex
from symbolic.sorts.roles import NUMBER
from symbolic.sorts.setting import Setting, member
from symbolic.sorts.terms import MEASURES, Apply, Measure
from symbolic.syntax.tree import Add, Indexed, Neg, Node, Num, Var, size_of
from symbolic.typeset.lines import lines, width

SIGNS = {"<=": r"\le", ">=": r"\ge", "asymptotic": r"\preceq", "limit": r"\to", "approximate": r"\approx"}
_LIST_INDENT = 25
_MAX_LISTS = 3
_QUAD = 20
_LESS_A_NUMBER = re.compile(r"(.+-\s*)(\d+)")


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if items[1:] else "".join(items)


def sentence(words: str) -> str:
    """`words` with a full stop, unless a display or a stop ends them."""
    words = words.strip()
    return words if words.endswith((".", r"\end{align*}")) or not words else f"{words}."


def tag(label: str) -> str:
    return rf" \tag*{{{escape(label)}}}" if label else ""


def align(rows: Iterable[str]) -> str:
    return "\n\\begin{align*}\n" + " \\\\\n".join(f"  {row}" for row in rows) + "\n\\end{align*}\n"


@dataclass(frozen=True)
class Page:
    room: float
    """The width of the text, in points."""
    setting: Setting
    notation: Mapping[str, str]
    lists: int = 0
    """How many lists the text is inside."""
    sizes: frozenset[str] = frozenset()
    """The sizes of index sets that have been introduced elsewhere."""

    def math(self, node: Node) -> str:
        notation = dict(self.notation)

        def folded(part: Node) -> Node:
            """Give a measure its template. Where K is written |Z| - 1, write K - 1 as |Z| - 2."""
            match part:
                case Measure(name, args):
                    # Under a name of its own, since a variable may be called H or I too.
                    notation[f"{name}()"] = MEASURES[name][1]
                    return Indexed(f"{name}()", tuple(map(folded, args)))
                case Apply(Var(name), args) if "#" in notation.get(name, ""):
                    return Indexed(name, tuple(map(folded, args)))
                case Add((Var(name), Neg(Num(digits)), *rest)) if digits.isdigit():
                    if found := _LESS_A_NUMBER.fullmatch(notation.get(name, "")):
                        both = Var(f"{name} - {digits}")
                        notation[both.name] = f"{found[1]}{int(found[2]) + int(digits)}"
                        return Add((both, *map(folded, rest))) if rest else both
            return part.map(folded)

        return to_latex(folded(node), notation)

    def name(self, name: str) -> str:
        """A variable, or a family's member at its declared indices."""
        indices = self.setting.named.get(name, NUMBER).indices
        return self.math(member(name, indices))

    def rows(self, latex: str, taken: float = 0) -> list[str]:
        """The rows of an alignment that set `latex` after its one `&`, where `taken` is used otherwise."""
        first, *rest = lines(latex, self.room - taken)
        return [f"&{first}", *(rf"&\qquad {{}}{line}" for line in rest)]

    def display(self, latex: str, label: str = "", end: str = "") -> str:
        return self.displays([(label, latex)], end)

    def displays(self, formulas: Sequence[tuple[str, str]], end: str = "") -> str:
        """Labelled formulas, one below the other, with `end` as the last punctuation."""
        rows: list[str] = []
        taken = max(5 * len(label) + _QUAD if label else 0 for label, _ in formulas)
        for number, (label, latex) in enumerate(formulas, 1):
            rows += self.rows(latex, min(taken, self.room / 3))
            rows[-1] += (end if number == len(formulas) else ",") + tag(label)
        return align(rows)

    def phrase(self, formulas: Sequence[str], end: str = "") -> str:
        """Formulas within a sentence: in line if they are short and few, or else displayed, several a row."""
        widths = [width(latex) for latex in formulas]
        if max(widths, default=0) < self.room / 2 and sum(widths) < 0.8 * self.room:
            return " " + listed([f"${latex}$" for latex in formulas]) + end + " "
        rows: list[str] = []
        for latex in formulas:
            if rows and width(both := rf"{rows[-1]}, \qquad {latex}") < 0.9 * self.room:
                rows[-1] = both
            else:
                rows.append(latex)
        return self.displays([("", row) for row in rows], end)

    def inside_list(self) -> Page:
        # LaTeX nests four lists at most; deeper ones are set as paragraphs.
        indent = _LIST_INDENT if self.lists < _MAX_LISTS else 0
        return replace(self, room=self.room - indent, lists=self.lists + 1)

    def items(self, entries: Iterable[tuple[str, str]]) -> str:
        """A list of marks and texts, the latter written for `inside_list`."""
        if self.lists >= _MAX_LISTS:
            return "".join(f"\n\n{mark} {body.strip()}" for mark, body in entries) + "\n\n"
        body = "".join(
            rf"\item{f'[{mark}]' if mark else '{}'} {body.strip()}" + "\n" for mark, body in entries
        )
        return f"\n\\begin{{itemize}}\n{body}\\end{{itemize}}\n"

    def definitions(self) -> list[str]:
        return [f"{self.math(d.head)} = {self.math(d.body)}" for d in self.setting.definitions]

    def introduction(self, givens: Sequence[Node]) -> str:
        """The sentences that declare the variables, define the abbreviations and state the givens."""
        setting, clauses = self.setting, []
        sets = [
            listed([f"${self.name(index)}$" for index, own in setting.index_sets.items() if own == index_set])
            for index_set in dict.fromkeys(setting.index_sets.values())
        ]
        if len(sets) == len(setting.index_sets) > 1:
            clauses.append(f"{listed(sets)} run over finite, non-empty sets")
        else:
            clauses += [f"{indices} run over a finite, non-empty set" for indices in sets]
        sizes = self.sizes.union(size_of(name).name for name in setting.index_sets)
        integers = [f"${self.name(n)}$" for n in setting.integers]
        if integers:
            clauses.append(f"{listed(integers)} be {'integers' if integers[1:] else 'an integer'}")
        laws: dict[str, list[str]] = {}
        for name, role in setting.named.items():
            if role.kind not in ("real", "positive", "nonnegative") and not role.integer:
                laws.setdefault(role.kind, []).append(name)
        words = f"Let {', and let '.join(clauses)}. " if clauses else ""
        for kind, names in laws.items():
            members = listed([f"${self.name(name)}$" for name in names])
            noun = "random variable" if kind == "random" else kind
            words += f"Let {members} be {f'{noun}s' if names[1:] else f'a {noun}'}. "
        unsaid = sizes.union(*laws.values())
        if setting.definitions:
            words += "Write" + self.phrase(self.definitions(), ".")
        implied = [given for given in setting.implied if not given.free <= unsaid]
        if implied or givens:
            words += "Suppose" + self.phrase([self.math(given) for given in (*implied, *givens)], ".")
        return words
