"""The parameters of macros, and how each takes its argument.

The signature `s O{2} m` reads `*{x}` as a true flag, `2` and `x`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from proofs_checks.documents.tex.stream import END, Stream, tokens_of
from symbolic.latex.tokens import Token

NO_VALUE, BOOLEAN_TRUE, _FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class MacroParameter(NamedTuple):
    kind: Literal["argument", "until", "prefix", "option", "pair", "flag", "marked", "body"]
    """An `option` ends at its first closing bracket, and a `pair` at the matching one."""
    marks: tuple[str, ...] = ()
    default: tuple[Token, ...] = (Token(NO_VALUE, 0),)


ARGUMENT = MacroParameter("argument")


def _items(tokens: Sequence[Token]) -> list[list[Token]]:
    """Each token that is not a blank, or the inside of each group."""
    items: list[list[Token]] = []
    depth = 0
    for token in tokens:
        depth -= token.text == "}"
        if depth > 0:
            items[-1].append(token)
        elif token.text not in (" ", "}"):
            items.append([] if token.text == "{" else [token])
        depth += token.text == "{"
    return items


def xparse_signature(specification: Sequence[Token]) -> tuple[MacroParameter, ...] | None:
    """None if it has a kind of argument that is not read."""
    items = iter(_items(specification))
    found: list[MacroParameter] = []

    def marks() -> tuple[str, ...]:
        return tuple(token.text for token in next(items, ()))

    for item in items:
        letter = item[0].text if len(item) == 1 else "?"
        match letter.lower():
            case "+" | "!":
                continue
            case "m" | "b":
                found.append(ARGUMENT if letter == "m" else MacroParameter("body"))
            case "s" | "t":
                found.append(MacroParameter("flag", ("*",) if letter == "s" else marks()))
            case "o" | "g":
                found.append(MacroParameter("pair", ("[", "]") if letter in "oO" else ("{", "}")))
            case "d" | "r":
                found.append(MacroParameter("pair", marks() + marks()))
            case "u":
                found.append(MacroParameter("until", marks()))
            case "e" if letter == "e":
                every = marks()
                found += [MacroParameter("marked", (mark, *every)) for mark in every]
            case _:
                return None
        if letter in "OGDR":
            found[-1] = found[-1]._replace(default=tuple(next(items, ())))
    needed = {"pair": 2, "flag": 1, "until": 1}
    return tuple(found) if all(len(p.marks) >= needed.get(p.kind, 0) for p in found) else None


@cache
def signature(specification: str) -> tuple[MacroParameter, ...]:
    return xparse_signature(tokens_of(specification, 0)) or ()


def unwrapped(tokens: list[Token]) -> list[Token]:
    """TeX drops the braces of a delimited argument that is one group."""
    first = next((token.text for token in tokens if token.text != " "), "")
    items = _items(tokens) if first == "{" else []
    return items[0] if len(items) == 1 else tokens


def _environment_body(stream: Stream, owner: Token) -> list[Token]:
    """The tokens before the matching \\end, which is left to be read."""
    body: list[Token] = []
    depth = 0
    while (token := stream.next()).text != END:
        if token.text == r"\end" and not depth:
            stream.back(token)
            return body
        depth += (token.text == r"\begin") - (token.text == r"\end")
        body.append(token)
    stream.project.warn(f"this {owner.text[1:]} environment is never closed", owner.at)
    return body


def arguments(stream: Stream, owner: Token, parameters: Sequence[MacroParameter]) -> list[list[Token]]:
    values: list[list[Token]] = []
    marked: dict[str, list[Token]] = {}
    for kind, marks, default in parameters:
        value: list[Token] | None = None
        if kind == "argument":
            value = stream.argument(owner)
        elif kind == "prefix":
            for mark in marks:
                stream.take(mark)
            continue
        elif kind == "until" and marks == ("{",):
            value = stream.until(marks, owner)
            stream.back(Token("{", owner.at))
        elif kind == "until":
            value = unwrapped(stream.until(marks, owner))
        elif kind == "flag":
            value = [Token(BOOLEAN_TRUE if stream.take(marks[0]) else _FALSE, owner.at)]
        elif kind == "body":
            value = _environment_body(stream, owner)
        elif kind == "marked":
            while (mark := stream.peek().text) in marks and mark not in marked:
                stream.solid()
                marked[mark] = stream.argument(owner)
            value = marked.get(marks[0])
        elif stream.take(marks[0]):
            nests = kind == "pair" and marks[0] not in ("{", marks[1])
            value = stream.until(marks[1:2], owner, marks[0] if nests else None)
            value = value if marks[0] == "{" else unwrapped(value)
        values.append([token._replace(at=owner.at) for token in default] if value is None else value)
    return values


def substituted(body: Sequence[Token], values: list[list[Token]], at: int) -> list[Token]:
    """A macro's body with its arguments put in. What the body makes is placed at `at`."""
    made: list[Token] = []
    rest = iter(body)
    for token in rest:
        if token.text == "#":
            token = next(rest, token)
            if token.text in "123456789" and 0 < int(token.text or 0) <= len(values):
                made += values[int(token.text) - 1]
                continue
        made.append(Token(token.text, at, 0, token.inner, token.remark))
    return made
