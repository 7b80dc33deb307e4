"""Define and expand the author's macros, and follow the files that a document includes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from proofs_checks.documents.tex.source import END, Source
from symbolic.latex.groups import function_of
from symbolic.latex.symbols import GREEK, RELATIONS, SYNONYMS, commands, words
from symbolic.latex.tokens import BROKEN, Token, lex

ENTER, LEAVE = r"\enter ", r"\leave "
"""Stand around what an environment of the author's own expands to."""
MAX_EXPANSION = 500_000
_FROZEN = "frozen"
_ROUNDS_BEFORE_SUSPICION = 200
# Style files redefine these for their looks; their meaning stays.
_PROTECTED = commands(
    r"""begin end \ left right middle label tag input include par nonumber notag def let newcommand
    renewcommand item usepackage quad qquad big Big bigg Bigg"""
)
_TAKES_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1, r"\hat": 1, r"\bar": 1, r"\tilde": 1}
_PROGRAMMING = re.compile(r"\\(?:.*@.*|if(?!f$).*|csname|expandafter|futurelet|loop|catcode|afterassignment)")
_SYSTEM_FILES = words("glyphtounicode epsf xy xypic amssym amssym.def pdfcolor psfig")
_PHYSICS = r"\DeclarePairedDelimiter\abs\lvert\rvert\DeclarePairedDelimiter\norm\lVert\rVert"

Parameter = Literal["argument", "star"] | tuple[Literal["option", "until"], tuple[Token, ...]]


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: tuple[Token, ...]
    prefix: int = 0
    """How many tokens must follow its name before the first argument."""


def _at(latex: str, at: int) -> list[Token]:
    return [token._replace(at=at) for token in lex(latex)]


def _braced(tokens: list[Token], at: int) -> list[Token]:
    return [Token("{", at), *tokens, Token("}", at)]


class Expander:
    """Gives the tokens of a source with macros expanded. `\\begin` and `\\end` carry their names."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.macros: dict[str, Macro | None] = {}
        self.switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": False}
        self.shadowed: list[dict[str, Macro | None]] = []
        """For each open group, the meanings to restore at its end."""
        self.packages: set[str] = set()
        self.branches: list[bool] = []
        """For each open conditional, whether its value is known."""
        self.rounds: Counter[str] = Counter()
        self.made = self.made_in_all = self.progress = self.nesting = 0
        self.primitives: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(
                commands("newcommand renewcommand providecommand DeclareRobustCommand"), self.command
            ),
            **dict.fromkeys(
                commands("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand"), self.xparse
            ),
            **dict.fromkeys(commands("newenvironment renewenvironment"), self.environment),
            **dict.fromkeys(commands("def gdef edef xdef"), self.plain),
            **dict.fromkeys(commands("DeclarePairedDelimiter DeclarePairedDelimiterX"), self.delimiter),
            **dict.fromkeys(commands("input include subfile"), self.input),
            **dict.fromkeys(commands("usepackage RequirePackage"), self.package),
            **dict.fromkeys(commands("else fi"), self.branch),
            r"\DeclareMathOperator": self.operator,
            r"\import": self.from_folder,
            r"\subimport": self.from_folder,
            r"\let": self.let,
            r"\newif": self.new_switch,
            r"\@ifstar": self.if_star,
            r"\endinput": lambda _: source.skip_past(r"\Z"),
        }

    def begin_group(self) -> None:
        self.shadowed.append({})

    def end_group(self) -> None:
        if self.shadowed:
            self.macros.update(self.shadowed.pop())

    def define(self, name: str, macro: Macro | None, owner: Token) -> None:
        restyled = name in commands("[ ] ( )") and (macro is None or self.is_program(macro))
        if name not in _PROTECTED and not restyled and name.startswith("\\"):
            if self.shadowed and owner.text not in (r"\gdef", r"\xdef"):
                self.shadowed[-1].setdefault(name, self.macros.get(name))
            self.macros[name] = macro

    def signature(self, owner: Token) -> tuple[Parameter, ...]:
        count = "".join(token.text for token in self.source.option(owner) or ()).strip()
        parameters: list[Parameter] = ["argument"] * (int(count) if re.fullmatch("[0-9]", count) else 0)
        if parameters and (default := self.source.option(owner)) is not None:
            parameters[0] = ("option", tuple(default))
        return tuple(parameters)

    def command(self, owner: Token) -> None:
        self.source.take("*")
        name = self.source.word(owner)
        macro = Macro(self.signature(owner), tuple(self.source.argument(owner)))
        known = (
            self.macros.get(name)
            or name in GREEK
            or name in RELATIONS
            or name in SYNONYMS
            or function_of(name)
        )
        if owner.text != r"\providecommand" or not known:
            self.define(name, macro, owner)

    def xparse(self, owner: Token) -> None:
        name, specification = self.source.word(owner), self.source.word(owner).replace(" ", "")
        body = tuple(self.source.argument(owner))
        found = list(re.finditer(r"m|O\{([^{}]*)\}", specification))
        if "".join(part[0] for part in found) != specification:
            body, found = (Token(r"\ifunknown", owner.at),), []
        parameters: list[Parameter] = [
            "argument" if p[0] == "m" else ("option", tuple(lex(p[1]))) for p in found
        ]
        self.define(name, Macro(tuple(parameters), body), owner)

    def environment(self, owner: Token) -> None:
        self.source.take("*")
        name, parameters = self.source.word(owner), self.signature(owner)
        self.define(rf"\begin {name}", Macro(parameters, tuple(self.source.argument(owner))), owner)
        self.define(rf"\end {name}", Macro((), tuple(self.source.argument(owner))), owner)

    def plain(self, owner: Token) -> None:
        name = self.source.solid().text
        pieces: list[list[Token]] = [[]]
        for token in self.source.until(["{"], owner):
            if token.text == "#":
                pieces.append([])
            elif token.text != " ":
                pieces[-1].append(token)
        parameters: list[Parameter] = [("until", tuple(p[1:])) if p[1:] else "argument" for p in pieces[1:]]
        body = self.source.until(["}"], owner)
        if owner.text in (r"\edef", r"\xdef"):
            known = [(token, self.macros.get(token.text)) for token in body]
            body = [part for t, m in known for part in (m.body if m and not m.parameters else (t,))]
            self.count(owner, len(body))
        self.define(name, Macro(tuple(parameters), tuple(body), len(pieces[0])), owner)

    def let(self, owner: Token) -> None:
        name = self.source.solid().text
        self.source.take("=")
        meaning = self.source.solid()
        if meaning.text in (r"\relax", r"\undefined"):
            self.define(name, None, owner)
        elif meaning.text in (r"\iftrue", r"\iffalse"):
            self.switches[name] = self.switches[meaning.text]
        elif meaning.text != END:
            self.define(
                name, self.macros.get(meaning.text) or Macro((), (meaning._replace(remark=_FROZEN),)), owner
            )

    def operator(self, owner: Token) -> None:
        self.source.take("*")
        name = self.source.word(owner)
        body = [Token(r"\operatorname", owner.at), *_braced(self.source.argument(owner), owner.at)]
        self.define(name, Macro((), tuple(body)), owner)

    def delimiter(self, owner: Token) -> None:
        name = self.source.word(owner)
        parameters = self.signature(owner) or ("argument",)
        left, right = self.source.argument(owner), self.source.argument(owner)
        inner = self.source.argument(owner) if owner.text.endswith("X") else _at("#1", owner.at)
        inner = [token for token in inner if token.text != r"\delimsize"]
        # The star and the size come first, so each argument's number grows by two.
        inner = [
            t._replace(text=str(int(t.text) + 2))
            if k and inner[k - 1].text == "#" and t.text in "1234567"
            else t
            for k, t in enumerate(inner)
        ]
        body = (Token(r"\left", owner.at), *left, *inner, Token(r"\right", owner.at), *right)
        self.define(name, Macro(("star", ("option", ()), *parameters), body), owner)

    def new_switch(self, owner: Token) -> None:
        self.switches[self.source.solid().text] = False

    def if_star(self, owner: Token) -> None:
        starred, plain = self.source.argument(owner), self.source.argument(owner)
        self.source.push(starred if self.source.take("*") else plain)

    def skip_branch(self) -> str:
        depth = 0
        while (text := self.source.next().text) != END:
            if not depth and text in (r"\else", r"\fi"):
                return text
            depth += self.is_conditional(text) - (text == r"\fi")
        return END

    def is_conditional(self, text: str) -> bool:
        primitive = re.fullmatch(r"\\if(?:x|num|dim|odd|cat|case|defined|csname|[hv]mode|pdf|@.*)?", text)
        return text in self.switches or primitive is not None

    def conditional(self, token: Token) -> None:
        """Where the value is not known, both branches are read."""
        if self.switches.get(token.text, True) or self.skip_branch() == r"\else":
            self.branches.append(token.text in self.switches)

    def branch(self, token: Token) -> None:
        if self.branches and (token.text == r"\fi" or (self.branches[-1] and self.skip_branch())):
            self.branches.pop()

    def input(self, owner: Token) -> None:
        first = self.source.solid()
        name = [first] if first.text != "{" else self.source.until(["}"], owner)
        while first.text != "{" and re.fullmatch(r"[^\s\\%{}]", (token := self.source.next()).text):
            name.append(token)
        if first.text != "{" and token.text != END:
            self.source.push([token])
        file = "".join(part.text for part in self.expanded(name, owner.at)).strip().strip('"')
        if path := self.source.find(file, ".tex", owner.at):
            self.source.include(path, owner.at)
        elif not self.source.in_package and file.removesuffix(".tex") not in _SYSTEM_FILES:
            raise self.source.error(f"{owner.text} names {file!r}, but there is no such file", owner.at)

    def from_folder(self, owner: Token) -> None:
        folder, name = self.source.argument(owner), self.source.argument(owner)
        self.source.push(
            [Token(r"\input", owner.at), *_braced([*folder, Token("/", owner.at), *name], owner.at)]
        )

    def package(self, owner: Token) -> None:
        self.source.option(owner)
        first, *rest = self.source.word(owner).split(",")
        if rest:
            self.source.push([owner, *_braced(_at(",".join(rest), owner.at), owner.at)])
        name = first.strip()
        if name and name not in self.packages:
            self.packages.add(name)
            if (path := self.source.find(name, ".sty", owner.at)) and path.suffix == ".sty":
                self.source.include(path, owner.at)
            elif name in ("physics", "commath"):
                self.source.push(_at(_PHYSICS, owner.at))

    def count(self, owner: Token, made: int) -> None:
        """Stop an expansion that goes on and on without reading any more of the text."""
        if self.progress != self.source.progress:
            self.progress, self.made = self.source.progress, 0
            self.rounds.clear()
        self.rounds[owner.text] += 1
        self.made += made + 5
        self.made_in_all += made + 5
        if self.rounds[owner.text] == _ROUNDS_BEFORE_SUSPICION and self.reaches_itself(owner.text):
            raise self.source.error(f"the macro {owner.text} is recursive: it expands without end", owner.at)
        if self.made > MAX_EXPANSION or self.made_in_all > MAX_EXPANSION + 200 * self.progress:
            cause = f"the macro {owner.text} is recursive, or expands too far"
            raise self.source.error(f"{cause}; the limit is {MAX_EXPANSION:,} tokens", owner.at)

    def reaches_itself(self, name: str) -> bool:
        reached: set[str] = set()
        waiting = [name]
        while waiting:
            macro = self.macros.get(waiting.pop())
            new = {token.text for token in (macro.body if macro else ()) if token.remark != _FROZEN} - reached
            reached |= new
            waiting += new
        return name in reached

    def is_program(self, macro: Macro) -> bool:
        """Whether a macro computes with TeX's own registers and tests, which are not modelled."""
        return any(
            _PROGRAMMING.fullmatch(text)
            and not (text in self.switches or text in self.primitives or self.macros.get(text))
            for text in (token.text for token in macro.body)
            if len(text) > 2
        )

    def expand(self, owner: Token, macro: Macro, after: tuple[Token, ...] = ()) -> None:
        source = self.source
        for _ in range(macro.prefix):
            source.solid()
        values: list[list[Token]] = []
        for parameter in macro.parameters:
            if parameter == "star":
                source.take("*")
                values.append([])
            elif isinstance(parameter, str):
                values.append(source.argument(owner))
            elif parameter[0] == "until":
                values.append(source.until([token.text for token in parameter[1]], owner))
            else:
                given = source.option(owner)
                values.append([t._replace(at=owner.at) for t in parameter[1]] if given is None else given)
        made: list[Token] = []
        body = iter(macro.body)
        for token in body:
            slot = next(body, token) if token.text == "#" else None
            if slot and slot.text in "123456789" and int(slot.text) <= len(values):
                made += values[int(slot.text) - 1]
            else:
                made.append((slot or token)._replace(at=owner.at))
        self.count(owner, len(made))
        source.push([*made, *after])

    def guard_arguments(self, owner: Token, count: int) -> None:
        """A macro after \\frac is one argument, however many tokens it stands for."""
        kept: list[Token] = []
        for _ in range(count):
            token = self.source.solid()
            macro = self.macros.get(token.text)
            if macro and not macro.parameters and token.remark != _FROZEN and len(macro.body) > 1:
                kept += _braced([token], token.at)
            elif token.text == "{":
                kept += [token, *self.closed_group()]
                if sum((part.text == "{") - (part.text == "}") for part in kept):
                    break
            elif token.text != END:
                kept.append(token)
                if token.text in ("[", "}") or macro:
                    break
        self.source.push(kept)

    def closed_group(self) -> list[Token]:
        """The rest of a group, or the start of it if it is long or never closed."""
        found: list[Token] = []
        depth = 1
        while depth and len(found) < 500 and (token := self.source.next()).text != END:
            found.append(token)
            depth += (token.text == "{") - (token.text == "}")
        return found

    def boundary(self, token: Token) -> Token:
        name = self.source.word(token)
        macro = self.macros.get(f"{token.text} {name}")
        pair = [self.macros.get(f"{side} {name}") for side in (r"\begin", r"\end")]
        if macro is None or any(part is None or self.is_program(part) for part in pair):
            return token._replace(remark=name or "?")
        owner = token._replace(text=f"{token.text} {name}")
        if token.text == r"\begin":
            self.expand(owner, macro)
            return Token(ENTER, token.at, remark=name)
        self.expand(owner, macro, (Token(LEAVE, token.at, remark=name),))
        return Token(" ", token.at)

    def next(self) -> Token:
        while True:
            token = self.source.next()
            text = token.text
            if len(text) < 2 or text[0] != "\\":
                return token
            macro = None if token.remark == _FROZEN else self.macros.get(text)
            if macro and self.is_program(macro):
                cause = (
                    f"{text} is defined with TeX's tests or registers, which are not read: define it plainly"
                )
                return Token(BROKEN, token.at, remark=cause)
            if macro:
                self.expand(token, macro)
            elif text in self.primitives:
                self.primitives[text](token)
            elif text.startswith(r"\if") and self.is_conditional(text):
                self.conditional(token)
                if text not in self.switches:
                    return Token(BROKEN, token.at, remark=f"the test {text} is not read")
            elif (found := re.fullmatch(r"\\(.+)(true|false)", text)) and rf"\if{found[1]}" in self.switches:
                self.switches[rf"\if{found[1]}"] = found[2] == "true"
            elif text in (r"\begin", r"\end"):
                return self.boundary(token)
            else:
                if count := _TAKES_ARGUMENTS.get(SYNONYMS.get(text, text)):
                    self.guard_arguments(token, count)
                return token

    def expanded(self, tokens: list[Token], at: int) -> list[Token]:
        """A piece of text with its macros expanded."""
        self.nesting += 1
        if self.nesting > 20:
            raise self.source.error("a file's name is made by a recursive macro", at)
        stop = Token("}", at, remark="stop")
        self.source.push([*tokens, stop])
        found: list[Token] = []
        while (token := self.next()).remark != "stop" and token.text != END:
            found.append(token)
        self.nesting -= 1
        return found
