"""The commands that steer expansion: built names, \\expandafter, loops and groups.

`\\forcsvlist\\f{a, b}` is `\\f{a}\\f{b}`.
"""

from __future__ import annotations

from proofs_checks.documents.tex.definitions import each
from proofs_checks.documents.tex.expansion import Action, Expander
from proofs_checks.documents.tex.stream import braced, spelled, tokens_of
from symbolic.latex.tokens import Token


def _csname(tex: Expander, owner: Token) -> None:
    tex.stream.back(Token(built_name(tex), owner.at))


def built_name(tex: Expander) -> str:
    """The command whose name stands before \\endcsname."""
    letters: list[str] = []
    while len((token := tex.unexpandable()).text) == 1:
        letters.append(token.text)
    if token.text != r"\endcsname":
        tex.met.append(r"the name after \csname is not read")
        tex.stream.back(token)
    return "\\" + "".join(letters).replace(" ", "")


def _expandafter(tex: Expander, owner: Token) -> None:
    held, following = tex.stream.solid(), tex.stream.solid()
    if kept := (tex.expand(following) if following.text[:1] == "\\" else following):
        tex.stream.back(kept)
    tex.stream.back(held)


def _string(tex: Expander, owner: Token) -> None:
    tex.stream.push([Token(letter, owner.at) for letter in tex.stream.solid().text if letter not in "{}$%"])


def _for_each(tex: Expander, owner: Token) -> None:
    """\\@for, \\@tfor and \\forcsvlist, with which authors define whole alphabets."""
    stream = tex.stream
    if owner.text == r"\forcsvlist":
        opening, items, closing = stream.argument(owner), stream.argument(owner), []
    else:
        opening = [Token(r"\def", owner.at), stream.solid()]
        stream.until([":", "="], owner)
        items, closing = tex.expanded(stream.until([r"\do"], owner)), stream.argument(owner)
    text = spelled(items)
    values = text.replace(" ", "") if owner.text == r"\@tfor" else [v.strip() for v in text.split(",")]
    if tex.affords(owner, len(values) * (len(opening) + len(closing) + 3)):
        for value in reversed([value for value in values if value]):
            stream.push([*opening, *braced(tokens_of(value, owner.at), owner.at), *closing])


def _filled_in(values: list[str]) -> list[str]:
    """A list of pgffor with its dots written out, where they stand between two letters or two digits."""
    match values:
        case [first, "...", last] if len(first) == len(last) == 1 and (first + last).isascii():
            return [chr(code) for code in range(ord(first), ord(last) + 1)] or values
    return values


def _pgf_for_each(tex: Expander, owner: Token) -> None:
    stream, at = tex.stream, owner.at
    variables = [token for token in stream.until(["i", "n"], owner) if token.text != " "]
    values = _filled_in([v.strip() for v in spelled(tex.expanded(stream.argument(owner))).split(",")])
    body = stream.argument(owner)
    if len(variables) != 1 or "..." in values or any("\\" in value for value in values):
        cause = r"this \foreach is not followed"
        tex.cannot_follow(cause, at)
        stream.push_doubted(braced(body, at), cause)
    elif tex.affords(owner, len(values) * (len(body) + 7)):
        for value in reversed(values):
            item = [Token(r"\def", at), *variables, *braced(tokens_of(value, at), at), *body]
            stream.push([Token(r"\begingroup", at), *item, Token(r"\endgroup", at)])


def _group(tex: Expander, owner: Token) -> None:
    (tex.meanings.begin if owner.text == r"\begingroup" else tex.meanings.end)(r"\begingroup")


EXPANDABLE: dict[str, Action] = {
    r"\csname": _csname,
    r"\expandafter": _expandafter,
    r"\string": _string,
}
COMMANDS: dict[str, Action] = {
    **each("@for @tfor forcsvlist", _for_each),
    **each("begingroup endgroup", _group),
    r"\foreach": _pgf_for_each,
}
