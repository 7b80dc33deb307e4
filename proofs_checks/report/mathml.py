"""Formulas as MathML. What cannot be read or typeset is shown as the text that it is."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from proofs_checks.report.terminal import printable
from symbolic.latex import to_latex
from symbolic.sorts.parser import parse
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Notation, Sealed
from symbolic.syntax.errors import ReadError
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Indexed, Node, Var
from symbolic.typeset.page import Page

_LONGEST = 4000
_VERBATIM = "verbatim0x"
# A claim's `notation` is LaTeX, which can ask for links and styles. Only layout gets through.
_TAGS = re.compile(r"m(i|n|o|text|row|space|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|t[rd])")
_ATTRIBUTES = re.compile(r"mathvariant|stretchy|fence|form|linethickness|width|m(in|ax)size|accent|[lr]space")
_NOT_NOTATION = re.compile(r"[#%&$]|\\(?:def|\w*new|begin|Declare)")
# Math fonts draw these for \setminus and \sim.
_GLYPHS = str.maketrans("⧵~", "∖∼")
_WITH_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_BREAKS = frozenset("+−=<>≤≥≠")


def as_code(source: str) -> Markup:
    return Markup("<code>{}</code>").format(printable(source))


def _content(element: Element) -> str:
    written = element.text or ""
    if element.tag == "mtext" and written.startswith(_VERBATIM):
        return bytes.fromhex(written.removeprefix(_VERBATIM)).decode().replace(" ", "\N{NO-BREAK SPACE}")
    content = html.unescape(written)
    return content if element.tag == "mtext" else content.translate(_GLYPHS)


def _is_known_latex(name: str) -> bool:
    if not re.search(r"\\[A-Za-z|]|[_^]\{", name) or _NOT_NOTATION.search(name):
        return False
    try:
        return "\\" not in "".join(convert_to_element(name).itertext())
    except Exception:  # latex2mathml's errors have no common base
        return False


@lru_cache(maxsize=1 << 12)
def _notation(name: str, arity: int) -> str | None:
    """LaTeX for a name that is not a plain one. A document's opaque terms are named by their LaTeX."""
    if _is_known_latex(name):
        # The dot in such a family's name stands for its index.
        is_slot = arity == name.count(r"\cdot") == 1
        return "{" + (name.replace(r"\cdot", "{#1}") if is_slot else name) + "}"
    if not to_latex(Var(name)).startswith(r"\texttt"):
        return None
    return verbatim(name)


def verbatim(words: str, font: str = r"\texttt") -> str:
    """latex2mathml knows none of LaTeX's escapes, so text passes through it in hex."""
    return f"{font}{{{_VERBATIM}{printable(words).encode().hex()}}}"


def _markup(element: Element) -> str:
    if element.tag == "msup" and set(_content(element[1])) == {"′"}:  # the glyph is raised already
        return f"<mrow>{_markup(element[0])}<mtext>{_content(element[1])}</mtext></mrow>"
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    content = _content(element)
    if tag in _WITH_LIMITS and _content(element[0]) in ("∑", "∏"):  # in a line of text, they move to the side
        tag = _WITH_LIMITS[tag]
    elif content == "≔":
        tag = "mo"
    elif content in ("∞", "…", "⋯", "/"):
        tag = "mi"
    attributes = {name: value for name, value in element.attrib.items() if _ATTRIBUTES.fullmatch(name)}
    if tag == "mo" and content.isalpha():
        attributes |= {"lspace": "0.17em", "rspace": "0"}
    elif tag == "mi" and len(content) > 1 and content.isalpha():
        attributes["class"] = "word"
    elif tag == "mo" and content == "|":
        attributes |= {"lspace": "0", "rspace": "0"}
    elif tag == "mi" and len(content) == 1 and "Α" <= content <= "Ω":
        attributes["mathvariant"] = "normal"
    elif content == ":":
        tag, attributes = "mo", {"lspace": "0.1em", "rspace": "0.35em"}
    listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{listed}>{html.escape(content)}{''.join(map(_markup, element))}</{tag}>"


@lru_cache(maxsize=1 << 12)
def from_latex(latex: str, is_inline: bool = False) -> Markup:
    """Browsers break no line within a formula, so each outer term is a formula of its own."""
    (row,) = convert_to_element(latex, display="inline" if is_inline else "block")
    pieces, depth, after_term = [""], 0, False
    for element in row:
        sign = _content(element) if element.tag == "mo" else ""
        depth += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        if sign in _BREAKS and after_term and depth == 0:
            pieces.append("<mi></mi>")  # keeps the sign binary
        elif element.tag == "mtext" and after_term and depth == 0:
            pieces.append("")
        if sign == "−" and not after_term:
            element.attrib |= {"lspace": "0", "rspace": "0"}
        pieces[-1] += _markup(element)
        after_term = sign not in (*_BREAKS, "(", "[", ",")
    tag = "<math>" if is_inline else '<math displaystyle="true">'
    return Markup("<wbr>".join(f"{tag}{piece}</math>" for piece in pieces))


@dataclass(frozen=True)
class Typesetter:
    """Reads and sets formulas among one claim's names."""

    setting: Setting
    notation: Mapping[str, str] = field(default_factory=dict)

    def read(self, source: str) -> Node | None:
        try:
            return parse(source, self.setting.vocabulary)
        except ReadError:
            return None

    def tree(self, node: Node) -> Markup:
        source = text(node)
        if len(source) > _LONGEST:
            return as_code(source)
        try:
            typeset = from_latex(self._latex(node))
        except Exception:  # as above, and deep nesting ends the recursion of either writer
            return as_code(source)
        return Markup('<span class="formula" title="{}">{}</span>').format(printable(source), typeset)

    def _latex(self, node: Node) -> str:
        names = {part.name: len(part.children) for part in node.walk() if isinstance(part, Var | Indexed)}
        notation = {name: latex for name, arity in names.items() if (latex := _notation(name, arity))}

        def named(part: Node) -> Node:
            """A document's unknown notation is written as the document has it."""
            if isinstance(part, Sealed):
                return named(part.notation)
            if not isinstance(part, Notation):
                return part.map(named)
            written = [f"{{{self._latex(argument)}}}" for argument in part.args]
            latex = re.sub(r"(?<!\\)#(\d+)", lambda slot: written[int(slot[1]) - 1], part.template)
            name = f"notation {len(notation)}"
            notation[name] = (
                verbatim(text(part).strip("`")) if _NOT_NOTATION.search(latex) else f"{{{latex}}}"
            )
            return Var(name)

        node = named(node)
        return Page(0, self.setting, {**notation, **self.notation}).math(node)

    def text(self, source: str) -> Markup:
        node = self.read(source)
        return as_code(source) if node is None else self.tree(node)
