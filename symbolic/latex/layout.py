"""Remove from a formula all that only sets its layout, and give each token its usual spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from symbolic.latex.escaping import unescape
from symbolic.latex.runs import with_words
from symbolic.latex.symbols import (
    ACCENTS,
    BRACKETS,
    CLOSERS,
    COMPARISONS,
    FONTS,
    GREEK,
    HYPHEN,
    MARKS,
    OPERATORS,
    RELATIONS,
    STOP_WORDS,
    SYNONYMS,
    commands,
    words,
)
from symbolic.latex.tokens import (
    APART,
    BLANK,
    PROSE,
    SPACED,
    TIGHT,
    Refusal,
    Token,
    is_digit,
    is_latin,
    is_letter,
    too_deep,
    written,
)
from symbolic.syntax.errors import MAX_NESTING
from symbolic.syntax.tokens import spell

# Widths in eighteenths of a quad. From _WIDE on, space parts two formulas as a quad does.
_SPACES = {
    r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\medspace": 4, r"\;": 5, r"\thickspace": 5, "\\ ": 6,
    "\\\n": 6, "\\\t": 6, "~": 6, r"\space": 6, r"\enspace": 9, r"\enskip": 9,
}  # fmt: skip
_WIDE = 10
_UNITS = {"mu": 1, "pt": 1.8, "em": 18, "ex": 8, "cm": 51, "mm": 5.1, "in": 130}
_IGNORED = commands(
    """! / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits displaylimits nonumber notag
    IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEnosubnumber IEEEeqnarraynumspace allowbreak nobreak
    relax xspace strut mathstrut qedhere qed negthinspace negmedspace negthickspace protect small
    footnotesize scriptsize tiny normalsize large Large boldmath displaybreak nonscript hfil centering
    noindent IEEEQEDhere IEEEQEDhereeqn smallskip medskip bigskip"""
)
_WITH_IGNORED_ARGUMENT = commands("label phantom hphantom vphantom vspace color noalign footnote")
_WRAPPERS = commands(
    """smash boxed ensuremath mathclap mathllap mathrlap mathop mathbin mathrel mathord mathopen mathclose
    mathinner mathpunct lefteqn shoveleft shoveright cramped mathnormal underbrace overbrace underbracket
    overbracket textcolor mathcolor IEEEeqnarraymulticol Aboxed"""
)
_ARGUMENTS_BEFORE = {r"\textcolor": 1, r"\mathcolor": 1, r"\IEEEeqnarraymulticol": 2}
_SIZE = re.compile(r"\\(?:[bB]igg?([lrm]?)|m?(l)eft|m?(r)ight|middle)")
_SWITCHES = {
    r"\rm": r"\mathrm",
    r"\sf": r"\mathrm",
    r"\tt": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\it": r"\mathit",
    r"\cal": r"\mathcal",
}
_SIDED = {
    ("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert",
    ("l", "<"): r"\langle", ("r", ">"): r"\rangle",
}  # fmt: skip
_PAIRS = {
    (":", "="): r"\coloneqq", ("=", ":"): r"\coloneqq", ("<", "="): r"\le", (">", "="): r"\ge",
    ("<", "<"): r"\ll", (">", ">"): r"\gg", (r"\not", "="): r"\ne", ("=", "="): "=",
}  # fmt: skip
_LONE = RELATIONS | OPERATORS | CLOSERS | set(BRACKETS) | {"|", r"\|", ",", ".", "!"}
_NEXT_ROUND = re.compile(r"\+1\)?\}$")
"""The end of x_{t+1}, which an arrow after it defines."""
_DOUBLE_STRUCK = words("IE IP IR IN 11")
_DEFINING = re.compile(r"(?i)def\.?|\\Delta|\\(?:big|var)?triangle(?:up)?|\.|\\cdot")
_QUALIFYING = re.compile(r"[?!A-Za-z+]|a\.[se]\.?|w\.h?\.?p.*|.*\\(?:to|infty)(?![a-z]).*|set|want|law")
_DIMENSION = re.compile(rf" *([-+]?(?:\d+\.?\d*|\.\d+)) *({'|'.join(_UNITS)})")


def _usual(text: str) -> str:
    if text in SYNONYMS or text.isascii():
        return SYNONYMS.get(text, text)
    command = "\\" + spell(text)
    return command if command in GREEK and unicodedata.category(text[0])[0] == "L" else text


class _Cleaner:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.ahead = [token for token in reversed(tokens) if token.text[0] != "%"]
        self.kept: list[Token] = []
        self.gap, self.width, self.depth = TIGHT, 0.0, depth

    def peek(self) -> str:
        while self.ahead and self.ahead[-1].text == " ":
            self.ahead.pop()
            self.gap = max(self.gap, BLANK)
        return self.ahead[-1].text if self.ahead else ""

    def until(self, closer: str, start: Token) -> list[Token]:
        depth = 0
        for k in range(len(self.ahead) - 1, -1, -1):
            text = self.ahead[k].text
            if text == closer and not depth:
                found = self.ahead[:k:-1]
                del self.ahead[k:]
                return found
            depth += (text == "{") - (text == "}")
        raise Refusal(f"the argument of {start.text} is never closed: add {closer}", start.at)

    def argument(self, owner: Token) -> list[Token]:
        gap = self.gap
        if self.peek() in ("", "}"):
            raise Refusal(f"{owner.text} lacks its argument", owner.at)
        self.gap, first = gap, self.ahead.pop()
        if first.text == "{":
            return self.until("}", owner)
        if _usual(first.text) in FONTS | ACCENTS | {r"\mathrm", PROSE} and self.peek() == "{":
            return [first, self.ahead.pop(), *self.until("}", first), Token("}", first.at)]
        return [first]

    def options(self, owner: Token) -> None:
        if self.ahead and self.ahead[-1].text == "*":
            self.ahead.pop()
        if self.ahead and self.ahead[-1].text == "[":
            self.ahead.pop()
            self.until("]", owner)

    def cleaned(self, tokens: Sequence[Token]) -> list[Token]:
        if self.depth > MAX_NESTING:
            raise too_deep(tokens[0].at if tokens else 0)
        return _Cleaner(tokens, self.depth + 1).run()

    def keep(self, text: str, at: int, inner: Sequence[Token] = (), remark: str = "") -> None:
        if text in (r"\gets", r"\leftarrow") and _NEXT_ROUND.search(written(self.kept[-4:]).replace(" ", "")):
            text = r"\coloneqq"
        if self.kept and (pair := _PAIRS.get((self.kept[-1].text, text))) and (not self.gap or ":" in text):
            self.kept[-1] = self.kept[-1]._replace(text=pair)
        elif self.kept and self.kept[-1].text in (r"\not", ":") and text in RELATIONS:
            joined = _PAIRS.get((self.kept[-1].text, text), r"\not")
            self.kept[-1] = self.kept[-1]._replace(text=joined)
        elif self.kept and self.kept[-1].text == r"\not" and text == r"\implies":
            self.kept[-1] = self.kept[-1]._replace(text=r"\lnot")
        elif text in (".", r"\cdot") and [token.text for token in self.kept[-2:]] == [text, text]:
            self.kept[-2:] = [self.kept[-2]._replace(text=r"\dots")]
        else:
            self.kept.append(Token(text, at, self.gap, tuple(inner), remark))
        self.gap, self.width = TIGHT, 0

    def space(self, width: float, at: int) -> None:
        self.width += width
        if self.width >= _WIDE:
            self.keep(r"\quad", at)
        if self.width > 0:
            self.gap = APART if self.width >= _SPACES[r"\;"] else SPACED

    def awaits_argument(self) -> bool:
        k, depth = len(self.kept) - 1, 0
        if k >= 0 and self.kept[k].text in ("^", "_", "]", r"\sqrt", r"\frac", r"\binom"):
            return True
        while k >= 0 and (depth := depth + (self.kept[k].text == "}") - (self.kept[k].text == "{")) > 0:
            k -= 1
        return k > 0 and not depth and self.kept[k - 1].text in (r"\frac", r"\binom")

    def splice(self, tokens: Sequence[Token], at: int, *, grouped: bool = False) -> None:
        """Put back what a wrapper held, in braces where it is an argument or carries a script."""
        gap = self.gap
        if grouped or self.awaits_argument() or self.peek() in ("^", "_", "!"):
            tokens = [Token("{", at), *tokens, Token("}", at)]
        self.ahead += reversed([*tokens, *[Token(" ", at)] * (self.gap > gap)])
        self.gap = gap

    def run(self) -> list[Token]:
        while self.peek():
            token = self.ahead.pop()
            self.step(token, token.text if token.text in _SWITCHES else _usual(token.text))
        return with_words(self.kept)

    def step(self, token: Token, text: str) -> None:
        if text == "{":
            self.brace(token)
        elif text in _SPACES:
            self.space(_SPACES[text], token.at)
        elif text in ("I", "1") and (double := self.double_struck(text)):
            self.keep(rf"\mathbb{{{double}}}", token.at)
        elif text[0] != "\\":
            self.keep(text, token.at)
        elif text in _WITH_IGNORED_ARGUMENT:
            self.options(token)
            self.argument(token)
        elif text in (r"\hspace", r"\mspace"):
            self.options(token)
            found = _DIMENSION.match(written(self.argument(token)))
            self.space(float(found[1]) * _UNITS[found[2]] if found else _WIDE, token.at)
        elif text in (r"\kern", r"\mkern", r"\hskip", r"\mskip"):
            found = _DIMENSION.match("".join(token.text[0] for token in self.ahead[:-20:-1]))
            if found is None:
                raise Refusal(f"{text} lacks its length", token.at)
            del self.ahead[-found.end() :]
            self.space(float(found[1]) * _UNITS[found[2]], token.at)
        elif text in _WRAPPERS:
            self.wrapper(token)
        elif size := _SIZE.fullmatch(text):
            self.delimiter(token, size[1] or size[2] or size[3] or "")
        elif text in (r"\stackrel", r"\overset", r"\underset"):
            self.stacked(token)
        elif text == PROSE and token.inner:  # it has been cleaned before
            self.keep(text, token.at, token.inner, token.remark)
        elif text in (PROSE, r"\mathrm", r"\mathit", r"\operatorname"):
            self.word(token, text)
        elif text == r"\textbf":
            inner = self.argument(token)
            font = r"\mathbf" if len(inner) == 1 else PROSE
            self.ahead += reversed(
                [token._replace(text=font), Token("{", token.at), *inner, Token("}", token.at)]
            )
        elif text == r"\texttt":
            name = "".join(inner.text for inner in self.argument(token))
            self.keep(rf"\texttt{{{name}}}", token.at, remark=unescape(name))
        elif text in FONTS or text in ACCENTS:
            self.decorated(token, text)
        elif text in _SWITCHES:
            self.ahead.append(Token(_SWITCHES[text], token.at))
        elif text in (r"\begin", r"\end"):
            self.keep(text, token.at, remark=token.remark or written(self.argument(token)))
        elif text in (r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref", r"\cite", r"\tag"):
            self.options(token)
            inner = self.argument(token)
            label = "".join(part.text for part in inner) if text != r"\tag" else ""
            self.keep(PROSE, token.at, [Token("(", token.at), *inner, Token(")", token.at)], label)
        elif text not in _IGNORED:
            self.keep(text, token.at, remark=token.remark)

    def double_struck(self, stroke: str) -> str:
        """The letter that I\\!E or 1\\!\\!1 imitates, which is then passed."""
        following = [token.text for token in self.ahead[:-6:-1]]
        k = len(list(takewhile((r"\!", " ").__contains__, following)))
        if r"\!" not in following[:k] or stroke + "".join(following[k : k + 1]) not in _DOUBLE_STRUCK:
            return ""
        del self.ahead[-k - 1 :]
        return following[k]

    def brace(self, token: Token) -> None:
        first = self.peek()
        is_argument = bool(self.kept) and self.kept[-1].text in ("^", "_")
        if first in _SWITCHES:
            switch = Token(_SWITCHES[self.ahead.pop().text], token.at)
            inner = [switch, token, *self.until("}", token), Token("}", token.at)]
            is_one = len([part for part in inner if part.text != " "]) == 4
            self.splice(inner, token.at, grouped=not is_one)
        elif first == r"\color":
            self.options(self.ahead.pop())
            self.argument(token)
            self.splice(self.until("}", token), token.at)
        elif _usual(first) in _LONE - {"{", "}"} and len(self.ahead) > 1 and self.ahead[-2].text == "}":
            if is_argument or first == ",":
                self.keep("{", token.at)
            else:
                del self.ahead[-2]
        else:
            self.keep("{", token.at)

    def wrapper(self, token: Token) -> None:
        self.options(token)
        for _ in range(_ARGUMENTS_BEFORE.get(token.text, 0)):
            self.argument(token)
        inner = self.argument(token)
        if token.text.endswith(("brace", "bracket")) and self.peek() == (
            "_" if "under" in token.text else "^"
        ):
            self.argument(self.ahead.pop())
        if token.text == r"\mathrel" and _draws_a_colon(inner):
            inner = [token._replace(text=":"), *(part for part in inner if part.text == "=")]
        if token.text == r"\mathop":
            inner = (
                [Token("{", token.at), *inner, Token("}", token.at)]
                if inner[:1] and inner[0].text in _SWITCHES
                else inner
            )
            letters = "".join(
                part.text for part in inner if part.text not in (" ", "{", "}", r"\rm", r"\mathrm")
            )
            is_word = len(letters) > 1 and letters.isascii() and letters.isalpha()
            name, opening, closing = (token._replace(text=text) for text in (r"\operatorname", "{", "}"))
            self.ahead += reversed([name, opening, *inner, closing] if is_word else inner)
        else:
            self.splice(inner, token.at, grouped=token.text.endswith(("brace", "bracket")))

    def delimiter(self, token: Token, side: str) -> None:
        inner = [part for part in self.argument(token) if part.text != " "]
        text = _usual(inner[0].text) if len(inner) == 1 else ""
        text = _SIDED.get((side, text), text)
        if text in ("{", "}") or text not in {*_LONE, r"\mid"}:
            raise Refusal(f"{token.text} must be followed by a bracket", token.at)
        if text != ".":
            self.keep(text, token.at)

    def stacked(self, token: Token) -> None:
        label, base = self.argument(token), self.cleaned(self.argument(token))
        base = [part for part in base if part.text not in ("{", "}")]
        if len(base) != 1 or base[0].text not in RELATIONS:
            script = Token("_" if token.text == r"\underset" else "^", token.at)
            self.kept += [*(part._replace(gap=self.gap) for part in base[:1]), *base[1:], script]
            self.ahead += reversed([Token("{", token.at), *label, Token("}", token.at)])
            return
        note = re.sub(r"\\(?:text|math|script|tiny|mbox|rm)[a-z]*|[{} ]", "", written(label))
        text = base[0].text
        if text == "=" and _DEFINING.fullmatch(note):
            text = r"\coloneqq"
        elif text in COMPARISONS and _QUALIFYING.fullmatch(note.replace(r"\rightarrow", r"\to ")):
            text = r"\not"
        self.keep(text, base[0].at, label)

    def word(self, token: Token, font: str) -> None:
        self.options(token)
        inner = _with_bold_inside(self.argument(token))
        plain = re.sub(
            r"\\(?:rm|sf|it|bf|tiny|normalfont|upshape|mathrm|text[a-z]*) ?|[{}]", "", written(inner)
        )
        if font != PROSE:
            plain = re.sub(r"^(arg) ?(?:\\,)? ?", r"\1", plain)
        padded = font == PROSE and bool(inner) and " " in (inner[0].text, inner[-1].text)
        is_formula = [k for k, part in enumerate(inner) if part.text == "$"] == [0, len(inner) - 1]
        if is_formula and not re.search(r"[=<>]|\\(?:[lg]eq?|in|ne)\b", plain):  # a symbol, as in \text{$x$}
            self.ahead += reversed([Token("{", token.at, token.gap), *inner[1:-1], Token("}", token.at)])
        elif font == r"\mathit" and re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", plain):
            self.keep(plain if is_latin(plain) else rf"\mathit{{{plain}}}", token.at, remark=plain)
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9]*|[0-9]+[A-Za-z]\w*", plain, re.ASCII) and not padded:
            is_label = [part.text for part in self.kept[-2:] if part.text != "{"][-1:] in (["_"], ["^"])
            if plain in STOP_WORDS and not is_label:
                self.keep(PROSE, token.at, inner)
            else:
                font = font if font == r"\operatorname" else r"\mathrm"
                self.keep(f"{font}{{{plain}}}", token.at, remark=plain)
        elif not plain:
            self.gap = SPACED
        elif font == PROSE and plain == "-" and self.ahead and is_digit(self.ahead[-1].text):
            self.keep("-", token.at)  # a short minus
        elif font == PROSE and not padded and self.is_part_of_a_name(plain):
            for part in filter(None, plain.partition("-")):
                self.keep(HYPHEN if part == "-" else rf"\mathrm{{{part}}}", token.at)
        elif font == PROSE or re.search(r"(?<![\\A-Za-z])[A-Za-z]{2}|[a-z]\.[a-z]", plain):
            self.keep(PROSE, token.at, inner)
        else:
            self.ahead += reversed(inner)

    def is_part_of_a_name(self, prose: str) -> bool:
        """Whether its hyphen joins it to a letter. Set apart, L\\text{-smooth} is a remark."""
        if not re.fullmatch(r"-[A-Za-z]*|[A-Za-z]+-", prose):
            return False
        before = [token.text for token in self.kept[-3:]]
        if prose[0] == "-" and not (before and (is_letter(before[-1]) or before[-1] == "}" or prose == "-")):
            return False
        is_apart = bool({r"\quad", "&"} & set(before)) and RELATIONS.isdisjoint(before)
        return prose == "-" or not is_apart

    def decorated(self, token: Token, decoration: str) -> None:
        inner = self.cleaned(self.argument(token))
        while len(inner) == 3 and inner[0].text == "{" and inner[2].text == "}":
            inner = inner[1:2]
        plain = "".join(part.text for part in inner)
        if (
            len(inner) == 1
            and (plain.startswith(decoration + "{") or plain == r"\nabla" or plain in MARKS)
            and decoration in FONTS
        ):
            self.keep(plain, token.at)
        elif (len(inner) == 1 and is_letter(plain)) or (decoration in FONTS and plain.isalnum()):
            self.keep(f"{decoration}{{{plain}}}", token.at)
        else:
            self.keep(decoration, token.at)
            self.kept += [Token("{", token.at), *inner, Token("}", token.at)]


def _draws_a_colon(tokens: Sequence[Token]) -> bool:
    """Whether they are two dots in boxes, as in the usual home-made signs for :=."""
    drawn = "".join(token.text for token in tokens)
    return "box" in drawn and len(re.findall(r"\\cdot|\.\}", drawn)) == 2


def _with_bold_inside(box: list[Token]) -> list[Token]:
    """`\\boldmath $x$` as `$\\boldsymbol{x}$`."""
    ends = [k for k, token in enumerate(box) if token.text == "$"]
    around = {token.text for token in (*box[: ends[0]], *box[ends[1] + 1 :])} if len(ends) == 2 else set()
    if around - {"{", "}", " ", r"\bf"} != {r"\boldmath"}:
        return box
    dollar, bold, opening, closing = (box[0]._replace(text=text) for text in ("$", r"\boldsymbol", "{", "}"))
    symbol = [token for token in box[ends[0] + 1 : ends[1]] if token.text != r"\bf"]
    return [dollar, bold, opening, *symbol, closing, dollar]


def clean(tokens: Sequence[Token]) -> list[Token]:
    """The tokens that carry meaning, each in its usual spelling. A decorated letter or a word is one."""
    return _Cleaner(tokens, 0).run()
