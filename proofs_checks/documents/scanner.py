"""Find a document's displays, each with the lemmata comments that are in force there."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from proofs_checks.documents.tex.macros import ENTER, LEAVE, Expander
from proofs_checks.documents.tex.source import DIRECTIVE, END, PARAGRAPH, Source
from symbolic.latex.symbols import commands, words
from symbolic.latex.tokens import Token, lex

DISPLAYS = words(
    "equation align alignat flalign xalignat gather multline eqnarray IEEEeqnarray displaymath dmath empheq"
)
_VERBATIM = words("verbatim Verbatim lstlisting minted comment alltt filecontents")
_WITH_ARGUMENT = words("alignat xalignat IEEEeqnarray empheq")
_LITERAL_ARGUMENT = commands("verb lstinline url href")
_LEAD = 200


@dataclass(eq=False)
class ScopedComment:
    """A lemmata comment. With its `outer` ones it makes up what is in force."""

    keyword: str
    tokens: list[Token]
    at: int
    outer: ScopedComment | None


@dataclass
class Display:
    environment: str
    at: int
    lead: str
    """The end of the prose since the last display."""
    skipped: bool
    comments: list[ScopedComment | None]
    """What is in force at its start, and after each token "%" in it."""
    tokens: list[Token] = field(default_factory=list)


def _opens_display(token: Token) -> bool:
    return token.text == r"\[" or (token.text == r"\begin" and token.remark.rstrip("*") in DISPLAYS)


class Scanner:
    def __init__(self, source: Source) -> None:
        self.source, self.expander = source, Expander(source)
        self.displays: list[Display] = []
        self.comments: list[ScopedComment] = []
        self.inline: list[list[Token]] = []
        """The formulas within the prose."""
        self.in_force: ScopedComment | None = None
        self.environments: list[tuple[str, ScopedComment | None]] = []
        self.lead, self.skip = "", False
        self.unexpanded: list[ScopedComment] | None = None
        """The comments of the preamble, whose macros may be defined below them."""

    def scan(self) -> None:
        while True:
            self.read(self.source.prose())
            token = self.expander.next()
            if token.text == END or ((token.text, token.remark) == (r"\end", "document") and self.ends()):
                return
            self.in_prose(token)

    def ends(self) -> bool:
        """A subfile has a document environment of its own."""
        return sum(name == "document" for name, _ in self.environments) <= 1

    def read(self, prose: str) -> None:
        self.lead = (self.lead + prose)[-_LEAD:]

    def in_prose(self, token: Token) -> None:
        text, name = token.text, token.remark.rstrip("*")
        if text in ("{", r"\begingroup"):
            self.expander.begin_group()
        elif text in ("}", r"\endgroup"):
            self.expander.end_group()
        elif text[0] == "%":
            self.comment(token)
        elif text == "$":
            following = self.source.next()
            if following.text == "$":
                self.display(token._replace(text="$$"), "$")
            elif following.text != END:
                self.source.push([following])
                self.formula_in_prose("$")
        elif text == r"\(":
            self.formula_in_prose(r"\)")
        elif text == r"\[":
            self.display(token, r"\]")
        elif text[1:] in DISPLAYS:
            self.display(token._replace(remark=text[1:]), r"\end" + text[1:])
        elif text == r"\begin" and name in DISPLAYS:
            self.display(token, r"\end")
        elif text == r"\begin" and name in _VERBATIM:
            self.source.skip_past(rf"\\end *\{{{re.escape(token.remark)}\}}")
        elif text in (r"\begin", ENTER):
            self.enter(token.remark)
        elif text in (r"\end", LEAVE):
            self.leave(token.remark)
        elif text in _LITERAL_ARGUMENT:
            self.source.skip_verbatim()
        elif text == r"\documentclass" and not self.environments:
            self.unexpanded = list(self.comments)
        else:
            self.read(text if text[0] != "\\" else " ")

    def enter(self, name: str) -> None:
        if name == "document":
            for comment in self.unexpanded or ():
                comment.tokens = self.expander.expanded(comment.tokens, comment.at)
            self.unexpanded = None
        self.read(". ")
        self.environments.append((name, self.in_force))
        self.expander.begin_group()

    def leave(self, name: str) -> None:
        self.read(" ended. ")
        if any(name == opened for opened, _ in reversed(self.environments)):
            opened = None
            while opened != name:
                opened, self.in_force = self.environments.pop()
                self.expander.end_group()

    def comment(self, token: Token) -> None:
        found = re.match(
            r"\s*(log\s+base|[A-Za-z]*):?(.*)", DIRECTIVE.sub("", token.text, count=1), re.DOTALL
        )
        assert found is not None
        keyword = " ".join(found[1].lower().split())
        if keyword == "skip":
            self.skip = True
            return
        tokens = [part._replace(at=token.at) for part in lex(found[2]) if part.text[0] not in "$%"]
        if sum((part.text == "{") - (part.text == "}") for part in tokens):
            raise self.source.error("the braces of this lemmata comment do not match", token.at)
        self.in_force = ScopedComment(keyword, tokens, token.at, self.in_force)
        self.comments.append(self.in_force)
        if self.unexpanded is None:
            self.in_force.tokens = self.expander.expanded(tokens, token.at)
        else:
            self.unexpanded.append(self.in_force)

    def formula_in_prose(self, closer: str) -> None:
        self.expander.switches[r"\ifmmode"] = True
        tokens: list[Token] = []
        depth = 0
        while (token := self.expander.next()).text not in (END, PARAGRAPH):
            depth += (token.text == "{") - (token.text == "}")
            if token.text == closer and depth <= 0:
                break
            if token.text[0] == "%":
                self.comment(token)
            elif _opens_display(token):
                self.in_prose(token)  # the dollar sign was a stray one
                break
            tokens.append(token)
        self.expander.switches[r"\ifmmode"] = False
        self.inline.append(tokens)
        self.read("formula")

    def display(self, opener: Token, closer: str) -> None:
        name = opener.remark.rstrip("*")
        if name in _WITH_ARGUMENT:
            self.source.option(opener)
            self.source.argument(opener)
        display = Display(name or "displaymath", opener.at, self.lead, self.skip, [self.in_force])
        self.skip, self.lead = False, ""
        self.expander.switches[r"\ifmmode"] = True
        self.expander.begin_group()
        while not self.closes(token := self.expander.next(), opener, closer):
            if (
                token.text == END
                or _opens_display(token)
                or (token.text, token.remark) == (r"\end", "document")
            ):
                shown = rf"\begin{{{opener.remark}}}" if opener.remark else opener.text
                raise self.source.error(f"this {shown} is never closed", opener.at)
            if token.text[0] == "%":
                self.comment(token)
                display.comments.append(self.in_force)
                display.tokens.append(Token("%", token.at))
            elif token.text not in (ENTER, LEAVE, PARAGRAPH):
                display.tokens.append(token)
        self.expander.end_group()
        self.expander.switches[r"\ifmmode"] = False
        display.skipped |= self.skip
        self.in_force, self.skip = display.comments[0], False
        self.displays.append(display)

    def closes(self, token: Token, opener: Token, closer: str) -> bool:
        if token.text != closer:
            return False
        if closer == "$":
            following = self.source.next()
            if following.text not in ("$", END):
                self.source.push([following])
            return following.text == "$"
        return closer != r"\end" or token.remark.rstrip("*") == opener.remark.rstrip("*")
