"""The commands that define macros and environments.

`\\newcommand\\sq[2][2]{#2^{#1}}` gives `\\sq` an option whose default is 2, and one argument.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs_checks.documents.tex.expansion import BUILT_IN, Action, Expander
from proofs_checks.documents.tex.meanings import BuiltIn, Doubted, MacroText, Switch, Unprinted
from proofs_checks.documents.tex.parameters import ARGUMENT, MacroParameter, signature, xparse_signature
from proofs_checks.documents.tex.stream import END, braced, spelled, tokens_of
from proofs_checks.documents.tex.vocabulary import UNDEFINED, is_standard
from symbolic.latex.symbols import commands
from symbolic.latex.tokens import Token


def is_defined(tex: Expander, name: str) -> bool | None:
    """None where that depends on LaTeX's internals, or on a test that was not followed."""
    meaning = tex.meanings.current.get(name)
    if isinstance(meaning, Doubted):
        return None
    if meaning or name in tex.meanings.current:
        return meaning is not None
    if name == r"\chapter":
        return "chapter" in tex.counters
    if name in tex.commands or name in tex.expandable or is_standard(name):
        return True
    if name.startswith(r"\c@"):
        return name[3:] in tex.counters
    return None if "@" in name and name not in UNDEFINED else False


def _macro(tex: Expander, parameters: Sequence[MacroParameter], body: Sequence[Token]) -> MacroText:
    robust = any(parameter.kind in ("option", "pair", "flag") for parameter in parameters)
    return MacroText(tuple(parameters), tuple(body), tex.stream.file.is_style, robust)


def _name(tex: Expander, owner: Token) -> str:
    tex.stream.take("*")
    return tex.stream.word(owner)


def _parameters(tex: Expander, owner: Token) -> tuple[tuple[MacroParameter, ...], str]:
    """The parameters of a LaTeX definition, and a doubt if they are not read."""
    if "Document" in owner.text:
        found = xparse_signature(tex.stream.argument(owner))
        return found or (), "" if found is not None else "its kind of argument is not read"
    count = spelled(tex.stream.option(owner) or ())
    parameters = [ARGUMENT] * (int(count) if len(count) == 1 and count in "123456789" else 0)
    if (default := tex.stream.option(owner)) is not None and parameters:
        parameters[0] = MacroParameter("option", ("[", "]"), tuple(default))
    return tuple(parameters), ""


def _command(tex: Expander, owner: Token) -> None:
    name = _name(tex, owner)
    parameters, doubt = _parameters(tex, owner)
    macro = _macro(tex, parameters, tex.stream.argument(owner))
    if "obust" in owner.text or "Document" in owner.text:
        macro = replace(macro, robust=True)
    earlier = tex.meanings.current.get(name)
    if owner.text.lower().startswith(r"\provide") and (is_defined(tex, name) or earlier):
        return
    if owner.text == r"\newcommand" and isinstance(earlier, MacroText) and not earlier.says(macro):
        doubt = "it is defined twice, which is an error in LaTeX"
    tex.define(name, macro, doubt=doubt)


def _environment(tex: Expander, owner: Token) -> None:
    tex.stream.take("*")
    name = tex.text(owner)
    parameters, doubt = _parameters(tex, owner)
    opening = tex.stream.argument(owner)
    closing: list[Token] = []
    if owner.text.endswith("Environ"):
        tex.stream.option(owner)
        slot = tokens_of(f"#{len(parameters) + 1}", owner.at)
        opening = [part for token in opening for part in (slot if token.text == r"\BODY" else [token])]
        parameters = (*parameters, MacroParameter("body"))
    else:
        closing = tex.stream.argument(owner)
    if any(token.text == "#" for token in closing):  # xparse lets the closing code use the arguments
        opening, closing = (
            [*tokens_of(rf"\def\end{name}", owner.at), *braced(closing, owner.at), *opening],
            [],
        )
    if not (owner.text.lower().startswith(r"\provide") and tex.meanings.current.get("\\" + name)):
        tex.define("\\" + name, _macro(tex, parameters, opening), doubt=doubt)
        tex.define(r"\end" + name, _macro(tex, (), closing))


def _fully_expanded(tex: Expander, tokens: list[Token]) -> list[Token]:
    """The body of an \\edef."""
    found: list[Token] = []
    with tex.isolated(tokens):
        while (token := tex.stream.next()).text != END:
            macro = None if token.remark else tex.meanings.presumed(token.text)
            if token.text in (r"\noexpand", r"\protect"):
                found.append(tex.stream.solid())
            elif token.text in (r"\unexpanded", r"\expandonce"):
                while tex.stream.peek().text == r"\expandafter":
                    tex.expand(tex.stream.solid())
                found += tex.stream.argument(token)
            elif token.text[0] != "\\" or (isinstance(macro, MacroText) and macro.robust):
                found.append(token)
            elif kept := tex.expand(token):
                found.append(kept)
    return [token for token in found if token.text != END]


def _def(tex: Expander, owner: Token) -> None:
    name = tex.stream.solid().text
    pieces: list[list[str]] = [[]]
    for token in tex.stream.until(["{"], owner):
        if token.text == "#":
            pieces.append([])
        elif token.text != " " or len(pieces[-1]) == 1 < len(pieces):
            pieces[-1].append(token.text)
    if len(pieces) > 2 and not pieces[-1]:  # in `#1#{`, the brace ends the argument
        pieces[-2:] = [[*pieces[-2], "{"]]
    parameters = [MacroParameter("prefix", tuple(pieces[0]))] if pieces[0] else []
    parameters += [MacroParameter("until", tuple(p[1:])) if p[1:] else ARGUMENT for p in pieces[1:] if p]
    body, met = tex.stream.until(["}"], owner), len(tex.met)
    if owner.text.endswith(("edef", "xdef")):
        body = _fully_expanded(tex, body)
    doubt = tex.met[-1] if len(tex.met) > met else ""
    tex.define(name, _macro(tex, parameters, body), owner.text.endswith(("gdef", "xdef")), doubt)


def _let(tex: Expander, owner: Token) -> None:
    if owner.text == r"\let":
        name = tex.stream.solid().text
        tex.stream.take("=")
        other = tex.stream.solid()
    else:
        name, other = _name(tex, owner), Token(tex.stream.word(owner), owner.at)
    meaning = None if other.remark else tex.meanings.current.get(other.text)
    if isinstance(meaning, Doubted):
        tex.define(name, meaning.meaning, doubt=meaning.cause)
    elif other.text in (r"\iftrue", r"\iffalse"):
        tex.define(name, Switch(other.text == r"\iftrue"))
    elif other.text == r"\relax" or other.text in UNDEFINED:
        tex.define(name, None)
    elif other.text != END:
        tex.define(name, meaning or BuiltIn(other.text))


def _global(tex: Expander, owner: Token) -> None:
    token = tex.unexpandable()
    while token.text in (" ", r"\long", r"\protected", r"\outer"):
        token = tex.unexpandable()
    tex.is_global = token.text in commands(
        "def edef let toggletrue togglefalse settoggle booltrue boolfalse setbool"
    )
    tex.stream.back(token)


def _operator(tex: Expander, owner: Token) -> None:
    name = _name(tex, owner)
    body = [Token(r"\operatorname", owner.at, remark=BUILT_IN), *braced(tex.stream.argument(owner), owner.at)]
    tex.define(name, MacroText((), tuple(body), robust=True))


def _delimiter(tex: Expander, owner: Token) -> None:
    """The three forms of \\DeclarePairedDelimiter. The star and the size are read and dropped."""
    name, stream = tex.stream.word(owner), tex.stream
    parameters = _parameters(tex, owner)[0] if "X" in owner.text else (ARGUMENT,)
    before = stream.argument(owner) if owner.text.endswith("PP") else []
    left, right = stream.argument(owner) or [Token(".", 0)], stream.argument(owner) or [Token(".", 0)]
    after = stream.argument(owner) if owner.text.endswith("PP") else []
    inner = stream.argument(owner) if "X" in owner.text else tokens_of("#1", 0)
    inner = [Token(r"\begingroup", 0), *inner, Token(r"\endgroup", 0)]
    body = [*before, Token(r"\left", 0), *left, *inner, Token(r"\right", 0), *right, *after]
    tex.define(name + " inner", MacroText(parameters, tuple(body), robust=True))
    tex.define(name, MacroText(signature("so"), (Token(name + " inner", 0),), robust=True))


def _unprinted(tex: Expander, owner: Token) -> None:
    """The comment package's switches, and the commands that declare a listing."""
    custom = tex.stream.option(owner)
    name = tex.text(owner)
    if owner.text == r"\newminted":
        name = spelled(custom) if custom else name + "code"
    if owner.text in (r"\lstnewenvironment", r"\newtcblisting", r"\specialcomment"):
        _parameters(tex, owner)
    for _ in range({r"\lstnewenvironment": 2, r"\specialcomment": 2}.get(owner.text, 0)):
        tex.stream.argument(owner)
    shown = owner.text in (r"\includecomment", r"\specialcomment", r"\includeversion")
    tex.define("\\" + name, MacroText((), ()) if shown else Unprinted())
    tex.define(r"\end" + name, None)


def _rest_of_environment(tex: Expander, owner: Token) -> None:
    """`\\comment` or `\\verbatim` in the opening code of an environment hides its body."""
    if tex.stream.peek().text == "{" and owner.text == r"\comment":  # some package's note in the margin
        tex.stream.argument(owner)
    elif tex.environments:
        tex.stream.verbatim(tex.environments[-1], owner.at)


def _patch(tex: Expander, owner: Token) -> None:
    name = tex.stream.word(owner)
    added, macro = tex.stream.argument(owner), tex.meanings.current.get(name)
    if not isinstance(macro, MacroText):
        return
    if "patch" in owner.text:
        tex.define(name, macro, doubt=f"{owner.text} changes it")
    else:
        body = (*added, *macro.body) if "pre" in owner.text else (*macro.body, *added)
        tex.define(name, replace(macro, body=body), owner.text.startswith(r"\g"))


def _expl3(tex: Expander, owner: Token) -> None:
    skipped: list[Token] = []
    while (token := tex.stream.next()).text not in (END, r"\ExplSyntaxOff"):
        skipped.append(token)
    tex.doubt_definitions(skipped, "it is defined in expl3, which is not read")


def _not_carried_out(tex: Expander, owner: Token) -> None:
    """Code for a key or a hook, which may or may not run."""
    code: list[Token] = []
    while tex.stream.peek().text in ("{", "["):
        code += tex.stream.option(owner) or tex.stream.argument(owner)
    tex.doubt_definitions(code, f"{owner.text} is not followed")


def each(names: str, action: Action) -> dict[str, Action]:
    return dict.fromkeys(commands(names), action)


COMMANDS: dict[str, Action] = {
    **each(
        """newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd
        providerobustcmd NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand
        DeclareDocumentCommand NewExpandableDocumentCommand DeclareExpandableDocumentCommand""",
        _command,
    ),
    **each(
        """newenvironment renewenvironment provideenvironment NewDocumentEnvironment RenewDocumentEnvironment
        DeclareDocumentEnvironment ProvideDocumentEnvironment NewEnviron RenewEnviron""",
        _environment,
    ),
    **each("def gdef edef xdef protected@edef protected@xdef", _def),
    **each("let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy", _let),
    **each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _delimiter),
    **each(
        """excludecomment includecomment specialcomment excludeversion includeversion lstnewenvironment
        DefineVerbatimEnvironment newminted newtcblisting""",
        _unprinted,
    ),
    **each("define@key DeclareOptionX DeclareVoidOption AddToHook", _not_carried_out),
    **each("comment verbatim", _rest_of_environment),
    **each("g@addto@macro appto gappto preto gpreto apptocmd pretocmd patchcmd xpatchcmd", _patch),
    **each("long outer protected protect noexpand makeatletter makeatother xspace", lambda tex, owner: None),
    r"\global": _global,
    r"\DeclareMathOperator": _operator,
    r"\ExplSyntaxOn": _expl3,
}
