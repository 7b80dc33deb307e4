"""Names that a package prints from a table: glossary entries, acronyms, and algorithm2e's variables.

After `\\newglossaryentry{rate}{name={$\\eta$}}`, `\\gls{rate}` in a formula is `\\eta`.
"""

from __future__ import annotations

from proofs_checks.documents.tex.definitions import each
from proofs_checks.documents.tex.expansion import Action, Expander
from proofs_checks.documents.tex.meanings import MacroText
from proofs_checks.documents.tex.parameters import arguments, signature, unwrapped
from proofs_checks.documents.tex.stream import END, braced, spelled
from symbolic.latex.tokens import Token


def _store(tex: Expander, key: list[Token], printed: list[Token]) -> None:
    tex.define(rf"\entry {spelled(key)}", MacroText((), tuple(printed)), everywhere=True)


def _entry(tex: Expander, owner: Token) -> None:
    key, fields = tex.stream.argument(owner), {}
    with tex.isolated([*tex.stream.argument(owner), Token(",", owner.at)]):
        while tex.stream.peek().text != END:
            field = tex.stream.until([","], owner)
            split = next((k for k, token in enumerate(field) if token.text == "="), 0)
            fields[spelled(field[:split])] = unwrapped(field[split + 1 :])
    _store(tex, key, fields.get("text") or fields.get("name") or key)


def _acronym(tex: Expander, owner: Token) -> None:
    _, key, short, _ = arguments(tex.stream, owner, signature("ommm"))
    _store(tex, key, short)


def _use(tex: Expander, owner: Token) -> None:
    key = arguments(tex.stream, owner, signature("som"))[-1]
    entry = tex.meanings.presumed(rf"\entry {spelled(key)}")
    printed = [token._replace(at=owner.at) for token in entry.body] if isinstance(entry, MacroText) else key
    texts = [token.text for token in printed]
    if not tex.affords(owner, len(printed)):
        return
    if tex.in_math and texts.count("$") == 2 and texts[0] == texts[-1] == "$":
        printed = braced(printed[1:-1], owner.at)
    elif tex.in_math:
        printed = braced(printed, owner.at)
        printed = printed if texts[:1] == [r"\ensuremath"] else [Token(r"\text", owner.at), *printed]
    tex.stream.push(printed)


def _variable(tex: Expander, owner: Token) -> None:
    name, printed = tex.text(owner), braced(tex.stream.argument(owner), owner.at)
    tex.define("\\" + name, MacroText((), (Token(r"\textsf", owner.at), *printed)))


COMMANDS: dict[str, Action] = {
    r"\newglossaryentry": _entry,
    r"\SetKwData": _variable,
    **each("newacronym newabbreviation", _acronym),
    **each("gls Gls glspl Glspl glstext glsname glsentryname acrshort glsxtrshort ac acs acp", _use),
}
