"""LaTeX's counters, and the theorem-like environments that they number.

After `\\newtheorem{lem}{Lemma}[section]`, the first `lem` of the second section is Lemma 2.1.
"""

from __future__ import annotations

import re

from proofs_checks.documents.tex.conditionals import number
from proofs_checks.documents.tex.definitions import each
from proofs_checks.documents.tex.expansion import Action, Expander
from proofs_checks.documents.tex.meanings import Doubted, MacroText, TheoremStyle
from proofs_checks.documents.tex.parameters import arguments, signature
from proofs_checks.documents.tex.stream import END, braced, spelled, tokens_of
from symbolic.latex.tokens import Token

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10}
_ROMAN |= {"ix": 9, "v": 5, "iv": 4, "i": 1}


def plain(tex: Expander, tokens: list[Token]) -> str:
    """The characters that some tokens print, for a number or a heading."""
    met = len(tex.met)
    texts = [" " if t.text == "~" else t.text for t in tex.expanded(tokens)]
    del tex.met[met:]
    return " ".join("".join(text for text in texts if len(text) == 1 and text not in "{}$").split())


def shown(tex: Expander, counter: str) -> str:
    return plain(tex, [Token(rf"\the{counter}", 0)])


def _resolved(tex: Expander, counter: str) -> str:
    return tex.aliases.get(counter, counter)


def step(tex: Expander, counter: str) -> str:
    """Advance a counter, and give its number as printed."""
    stepped = _resolved(tex, counter)
    tex.counters[stepped] = tex.counters.get(stepped, 0) + 1
    reached = [stepped]
    for outer in reached:
        inner = [name for name, parent in tex.resets.items() if parent == outer and name not in reached]
        tex.counters.update(dict.fromkeys(inner, 0))
        reached += inner
    return shown(tex, counter)


def declare(tex: Expander, counter: str, within: str = "") -> None:
    """Make a counter, or number it within another."""
    tex.counters.setdefault(counter, 0)
    prefix = [Token(rf"\the{within}", 0), Token(".", 0)] if within else []
    body = (*prefix, *tokens_of(rf"\arabic{{{counter}}}", 0))
    tex.meanings.set(rf"\the{counter}", MacroText((), body), everywhere=True)
    if within:
        tex.resets[counter] = within


def _new_counter(tex: Expander, owner: Token) -> None:
    name = tex.text(owner)
    declare(tex, name)
    if within := tex.stream.option(owner):
        tex.resets[name] = spelled(within)


def _within(tex: Expander, owner: Token) -> None:
    keeps_form = tex.stream.take("*") or owner.text == r"\@addtoreset"
    tex.stream.option(owner)
    counter, within = tex.text(owner), tex.text(owner)
    if owner.text == r"\counterwithout":
        tex.resets.pop(counter, None)
        within = ""
    if not keeps_form:
        declare(tex, counter, within)
    elif within:
        tex.resets[counter] = within


def _set(tex: Expander, owner: Token) -> None:
    counter = _resolved(tex, tex.text(owner))
    value: int | None = 1
    if "step" in owner.text:
        step(tex, counter)
    else:
        with tex.isolated(tex.stream.argument(owner)):
            value = number(tex)
            value = value if tex.stream.solid().text == END else None
        if value is not None:
            tex.counters[counter] = value + (tex.counters.get(counter, 0) if "add" in owner.text else 0)
    if value is None or tex.doubt:
        tex.meanings.set(rf"\c@{counter}", Doubted(None, tex.doubt or "it is computed"), everywhere=True)


def _formatted(style: str, value: int) -> str:
    if style.lower() == "alph" and 0 < value <= 26:
        text = chr(ord("a") + value - 1)
    elif style.lower() == "roman" and 0 < value < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            times, value = divmod(value, worth)
            text += letters * times
    else:
        return str(value)
    return text.upper() if style[0].isupper() else text


def _print(tex: Expander, owner: Token) -> None:
    counter = _resolved(tex, tex.text(owner).removeprefix(r"\c@"))
    if counter not in tex.counters or tex.meanings.current.get(rf"\c@{counter}"):
        tex.met.append(f"the value of the counter {counter} is not known")
    tex.run(_formatted(owner.text.lstrip("\\@"), tex.counters.get(counter, 0)), owner.at)


def _alias(tex: Expander, owner: Token) -> None:
    name, other = tex.text(owner), tex.text(owner)
    tex.aliases[name] = _resolved(tex, other)
    tex.meanings.set(rf"\the{name}", MacroText((), (Token(rf"\the{other}", 0),)), everywhere=True)


def _theorem(tex: Expander, name: str, heading: str, counter: str, within: str) -> None:
    if counter == name and name not in tex.aliases:
        declare(tex, name, within)
    elif counter and counter != name:
        if not tex.meanings.current.get(rf"\the{counter}"):
            declare(tex, counter)
        tex.meanings.set(rf"\the{name}", MacroText((), (Token(rf"\the{counter}", 0),)), everywhere=True)
    tex.meanings.set("\\" + name, TheoremStyle(heading or name.capitalize(), counter), everywhere=True)


def _new_theorem(tex: Expander, owner: Token) -> None:
    stream = tex.stream
    starred = stream.take("*")
    stream.option(owner)
    name, shared = tex.text(owner), spelled(stream.option(owner) or ())
    heading, within = plain(tex, stream.argument(owner)), spelled(stream.option(owner) or ())
    for _ in range(2 if owner.text == r"\spnewtheorem" else 0):
        stream.argument(owner)
    _theorem(tex, name, heading, "" if starred else shared or name, within)


def _declare_theorem(tex: Expander, owner: Token) -> None:
    """thmtools and tcolorbox, which take keys."""
    options, names = tex.stream.option(owner) or [], tex.text(owner)
    heading = plain(tex, tex.stream.argument(owner)) if owner.text == r"\newtcbtheorem" else ""
    text = plain(tex, [*options, Token(",", 0), *(tex.stream.option(owner) or ())])
    keys = {key.strip(): value.strip() for key, value in re.findall(r"([^,=]+)=([^,]*)", text)}

    def key(*names: str) -> str:
        return next((keys[name] for name in names if name in keys), "")

    for name in map(str.strip, names.split(",")):
        counter = key("sibling", "numberlike", "sharenumber", "use counter from") or name
        within = key("parent", "numberwithin", "within", "number within")
        title = heading or key("name", "title", "heading")
        _theorem(tex, name, title, "" if key("numbered") == "no" else counter, within)


def _restatable(tex: Expander, owner: Token) -> None:
    """Print a theorem, and define the command that prints it again under the same numbers."""
    title, kind, name, body = arguments(tex.stream, owner, signature("O{}mmm"))
    environment = braced(kind, owner.at)
    theorem = [Token(r"\begin", owner.at), *environment, Token("[", owner.at), *braced(title, owner.at)]
    theorem += [Token("]", owner.at), *body, Token(r"\end", owner.at), *environment]
    style = tex.meanings.presumed("\\" + spelled(kind))
    if isinstance(style, TheoremStyle) and style.counter:
        before = dict(tex.counters)
        step(tex, style.counter)
        style, tex.counters = TheoremStyle(style.heading, "", shown(tex, spelled(kind))), before
    key, equations = rf"\restated {spelled(name)}", tex.counters["equation"]
    tex.meanings.set(key, style, everywhere=True)
    again = [
        *tokens_of(r"\begingroup\edef\@resumed{\arabic{equation}}", owner.at),
        *[Token(r"\let", owner.at), Token("\\" + spelled(kind), owner.at), Token(key, owner.at)],
        *tokens_of(rf"\setcounter{{equation}}{{{equations}}}", owner.at),
        *theorem,
        *tokens_of(r"\setcounter{equation}{\@resumed}\endgroup", owner.at),
    ]
    tex.define("\\" + spelled(name), MacroText(signature("s"), tuple(again)), everywhere=True)
    tex.stream.push(theorem)


def _the(tex: Expander, owner: Token) -> None:
    value = number(tex)
    if value is None:
        tex.met.append(f"the value after {owner.text} is not known")
    tex.run("" if value is None else str(value), owner.at)


EXPANDABLE: dict[str, Action] = {
    **each("arabic alph Alph roman Roman @arabic @alph @Alph @roman @Roman", _print),
    r"\the": _the,
    r"\number": _the,
    r"\value": lambda tex, owner: tex.stream.back(Token(rf"\c@{_resolved(tex, tex.text(owner))}", owner.at)),
}
COMMANDS: dict[str, Action] = {
    **each("setcounter addtocounter stepcounter refstepcounter", _set),
    **each("numberwithin counterwithin counterwithout @addtoreset", _within),
    **each("newtheorem spnewtheorem newmdtheoremenv newshadetheorem", _new_theorem),
    **each("declaretheorem newtcbtheorem", _declare_theorem),
    r"\@restatable": _restatable,
    r"\newcounter": _new_counter,
    r"\newaliascnt": _alias,
}
