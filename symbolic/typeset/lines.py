"""Breaking a formula into lines, since TeX never breaks a display.

Widths are estimates, in points, for 10-point Computer Modern.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from symbolic.latex.symbols import GREEK

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_RELATIONS = ("<", ">", "=", r"\le", r"\ge", r"\ne", r"\preceq", r"\approx", r"\to", r"\in")
_WIDTHS = {
    **dict.fromkeys(_RELATIONS, 13.4), **dict.fromkeys("+-", 12.2), **dict.fromkeys("()", 3.9),
    **dict.fromkeys("|!.'[]", 2.8), ",": 4.5, r"\,": 1.7, r"\;": 2.8, r"\cdot": 7.3, r"\colon": 7.5,
    r"\quad": 10.0, r"\qquad": 20.0, r"\sum": 17.0, r"\prod": 16.0, r"\dots": 13.5, r"\forall": 5.6,
    r"\displaystyle": 0.0, "m": 8.8, "w": 7.5, "i": 3.5, "l": 3.2, "t": 3.7,
}  # fmt: skip
_FONTS = re.compile(r"\\(?:math[a-z]+|text(?:tt|rm|bf|it)?|operatorname|hat|bar|tilde|widehat|overline)")
_SIZED = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)")
_INDENT = 20.0


@dataclass(frozen=True)
class _Atom:
    """What no line break can enter."""

    latex: str
    width: float
    nesting: int = 0
    """1 for an opening bracket, -1 for a closing one."""
    spread: str = ""
    """The same in a form that can be broken, as a/b is for a fraction."""


class _Reader:
    def __init__(self, latex: str) -> None:
        self.tokens = _TOKEN.findall(latex)[::-1]

    def atoms(self) -> list[_Atom]:
        found: list[_Atom] = []
        while self.tokens and self.tokens[-1] != "}":
            found.append(self.atom(found[-1] if found else None))
        return found

    def argument(self) -> _Atom:
        while self.tokens and self.tokens[-1].isspace():
            self.tokens.pop()
        if not self.tokens:
            return _Atom("", 0)
        atom = self.atom(None)
        return atom if atom.latex.startswith("{") else _Atom(f"{{{atom.latex}}}", atom.width)

    def atom(self, before: _Atom | None) -> _Atom:
        token = self.tokens.pop()
        if token == "{":
            inside = self.atoms()
            del self.tokens[-1:]
            return _Atom("{" + _joined(inside) + "}", sum(atom.width for atom in inside))
        if token in ("^", "_"):
            script = self.argument()
            # Limits and a second script stack up, and take no more room than the wider.
            shared = before.width if before and before.latex.startswith(("_", "^", r"\sum", r"\prod")) else 0
            if token == "^" and before and before.latex == "e":
                return _Atom(token + script.latex, 0.75 * script.width, spread=_bracketed(script))
            return _Atom(token + script.latex, max(0.75 * script.width - shared, 0))
        if token in (r"\frac", r"\binom"):
            top, bottom = self.argument(), self.argument()
            spread = (
                rf"\left({_bracketed(top)} \big/ {_bracketed(bottom)}\right)" if token == r"\frac" else ""
            )
            width = max(top.width, bottom.width) + (4 if spread else 16)
            return _Atom(token + top.latex + bottom.latex, width, spread=spread)
        if token == r"\sqrt" and self.tokens[-1:] == ["{"]:
            inner = self.argument()
            return _Atom(token + inner.latex, inner.width + 10, spread=f"{_bracketed(inner)}^{{1/2}}")
        if _FONTS.fullmatch(token):
            inner = self.argument()
            written = token.startswith((r"\text", r"\operator"))
            return _Atom(token + inner.latex, 5.0 * (len(inner.latex) - 2) if written else inner.width)
        if _SIZED.fullmatch(token) and self.tokens:
            nesting = 1 if token == r"\left" or token[-1] == "l" else -1 if "r" in token else 0
            return _Atom(token + self.tokens.pop(), 7.5, nesting)
        return _Atom(token, _plain_width(token), (token == "(") - (token == ")"))


def _bracketed(group: _Atom) -> str:
    return rf"\left({group.latex[1:-1]}\right)"


def _plain_width(token: str) -> float:
    if token in _WIDTHS or token.isspace():
        return _WIDTHS.get(token, 0)
    if token in GREEK or len(token) <= 2:
        return 8.3 if token.isupper() else 5.3
    return 4.7 * len(token) - 2


def _joined(atoms: list[_Atom]) -> str:
    return "".join(atom.latex for atom in atoms)


def _atoms(latex: str, limit: float = float("inf")) -> list[_Atom]:
    found: list[_Atom] = []
    for atom in _Reader(latex).atoms():
        if atom.width <= limit or not atom.spread:
            found.append(atom)
            continue
        if atom.latex.startswith("^"):
            found[-1] = _Atom(r"\exp", 17)
        found += _atoms(atom.spread, limit)
    return found


def width(latex: str) -> float:
    return sum(atom.width for atom in _atoms(latex))


def _penalty(before: _Atom, after: _Atom) -> int | None:
    """How poor a break between two atoms with a space between them is; None if there can be none."""
    if after.latex == r"\;" or before.latex == r"\colon":
        return 0
    if after.latex in _RELATIONS or before.latex == ",":
        return 1
    if after.latex in ("+", "-"):
        return 2
    if after.latex in (r"\cdot", r"\big/"):
        return 4
    ends = before.nesting < 0 or before.latex[0] in "^_" or before.latex.isalnum() or before.spread
    return (
        4 if ends and after.latex[0] not in "^_" and after.latex != r"\colon" and after.nesting >= 0 else None
    )


def lines(latex: str, limit: float) -> list[str]:
    """`latex` in pieces of at most `limit` where it can be done. All but the first are to be indented."""
    if width(latex) <= limit:
        return [latex]
    atoms = _atoms(latex, limit - _INDENT - 15)
    cuts, start, depth, used = [0], 0, 0, 0.0
    options: list[tuple[int, int, float]] = []  # the penalty, the place, the width before it
    for place, atom in enumerate(atoms):
        if atom.latex.isspace() and start < place < len(atoms) - 1:
            penalty = _penalty(atoms[place - 1], atoms[place + 1])
            if penalty is not None:
                options.append((penalty + 3 * depth, place, used))
        depth, used = depth + atom.nesting, used + atom.width
        while used > limit - (_INDENT + 8) * bool(start) and options:
            # A good break that would leave a short line gives way to a worse one further on.
            _, start, before = min(options, key=lambda o: (o[0] + 4 * (o[2] < limit / 4), -o[1]))
            options = [(penalty, at, ahead - before) for penalty, at, ahead in options if at > start]
            used -= before
            cuts.append(start)
    pieces = [_balanced(atoms[a:b]) for a, b in zip(cuts, [*cuts[1:], len(atoms)], strict=True)]
    for number, cut in enumerate(cuts[1:], 1):
        if _penalty(atoms[cut - 1], atoms[cut + 1]) == 4 and atoms[cut + 1].latex not in (r"\cdot", r"\big/"):
            pieces[number] = r"\times " + pieces[number]
    return pieces


def _balanced(atoms: list[_Atom]) -> str:
    """A line's text. A \\left or \\right whose partner is on another line gets a fixed size."""
    written, opened = [atom.latex for atom in atoms], []
    for place, latex in enumerate(written):
        if latex.startswith(r"\left") and atoms[place].nesting:
            opened.append(place)
        elif latex.startswith(r"\right") and atoms[place].nesting:
            if opened:
                opened.pop()
            else:
                written[place] = latex.replace(r"\right", r"\biggr")
    for place in opened:
        written[place] = written[place].replace(r"\left", r"\biggl")
    return "".join(written).strip()
