"""TeX's conditionals, and the tests of LaTeX, ifthen, etoolbox and xparse.

`\\ifnum 1<2 a\\else b\\fi` is `a`. Where a test's value is not known, both branches are read under a doubt.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import eq, gt, lt

from proofs_checks.documents.tex.definitions import each, is_defined
from proofs_checks.documents.tex.expansion import Action, Expander, OpenBranch
from proofs_checks.documents.tex.meanings import BuiltIn, Doubted, MacroText, Switch
from proofs_checks.documents.tex.parameters import BOOLEAN_TRUE, NO_VALUE
from proofs_checks.documents.tex.steering import built_name
from proofs_checks.documents.tex.stream import END, spelled
from symbolic.latex.symbols import commands
from symbolic.latex.tokens import Token, is_digit

Truth = bool | None
Test = Callable[[Expander, Token], Truth]
_ORDER = {"<": lt, "=": eq, ">": gt}
_UNREAD = commands("ifdim ifcat ifhmode ifvmode ifinner ifvoid ifhbox ifvbox ifeof")


def _not(value: Truth) -> Truth:
    return None if value is None else not value


def _operand(tex: Expander) -> Token:
    while (token := tex.unexpandable()).text == " ":
        pass
    return token


def number(tex: Expander) -> int | None:
    """Read a whole number that is written out, or is a counter of the project."""
    token, sign, digits = _operand(tex), 1, ""
    while token.text in ("+", "-"):
        sign, token = -sign if token.text == "-" else sign, _operand(tex)
    if token.text.startswith(r"\c@") and token.text[3:] in tex.counters:
        return None if tex.meanings.current.get(token.text) else sign * tex.counters[token.text[3:]]
    while is_digit(token.text) and len(digits) < 10:
        digits += token.text
        token = tex.stream.next()
        if isinstance(tex.meanings.presumed(token.text), MacroText):
            tex.stream.back(token)
            token = tex.unexpandable()
    if digits and token.text not in (" ", r"\relax"):
        tex.stream.back(token)
    return sign * int(digits) if digits else None


def _compare(tex: Expander, owner: Token) -> Truth:
    left, order = number(tex), _ORDER.get(_operand(tex).text)
    right = number(tex) if order else None
    return None if left is None or right is None or order is None else bool(order(left, right))


def _odd(tex: Expander, owner: Token) -> Truth:
    value = number(tex)
    return None if value is None else value % 2 == 1


def _same_character(tex: Expander, owner: Token) -> Truth:
    first = _operand(tex)
    second = _operand(tex) if len(first.text) > 1 else tex.unexpandable()
    return first.text == second.text or (len(first.text) > 1 and len(second.text) > 1)


def _identity(tex: Expander, token: Token) -> object:
    """What \\ifx compares; None if that is not known."""
    meaning = tex.meanings.current.get(token.text)
    if isinstance(meaning, MacroText):
        return meaning.parameters, spelled(meaning.body)
    if isinstance(meaning, BuiltIn):
        return meaning.text
    defined = len(token.text) < 2 or is_defined(tex, token.text)
    if defined is None:
        return None
    # \csname makes an undefined name \relax, and the two are tested alike.
    return meaning or (token.text if defined and token.text != r"\relax" else "undefined")


def _same_meaning(tex: Expander, owner: Token) -> Truth:
    first, second = tex.stream.solid(), tex.stream.solid()
    left, right = _identity(tex, first), _identity(tex, second)
    return first.text == second.text or (None if left is None or right is None else left == right)


def _switch(tex: Expander, name: str) -> Truth:
    meaning = tex.meanings.current.get(name)
    return meaning.value if isinstance(meaning, Switch) else None


_TEX_TESTS: dict[str, Test] = {
    r"\iftrue": lambda tex, owner: True,
    r"\iffalse": lambda tex, owner: False,
    r"\ifmmode": lambda tex, owner: tex.in_math,
    r"\if": _same_character,
    r"\ifx": _same_meaning,
    r"\ifnum": _compare,
    r"\ifodd": _odd,
    r"\ifdefined": lambda tex, owner: is_defined(tex, tex.stream.solid().text),
    r"\ifcsname": lambda tex, owner: is_defined(tex, built_name(tex)),
    **dict.fromkeys(_UNREAD, lambda tex, owner: None),
}


def _skip(tex: Expander, owner: Token, stops: tuple[str, ...]) -> str:
    """Pass over a branch that is not taken, and say what ended it."""
    depth, previous = 0, ""
    while (token := tex.stream.next()).text != END:
        meaning = tex.meanings.presumed(token.text)
        text = meaning.text if isinstance(meaning, BuiltIn) else token.text
        if not depth and text in stops:
            return text
        if text == r"\fi":
            depth -= 1
        elif text in _TEX_TESTS or text == r"\ifcase" or isinstance(meaning, Switch):
            depth += 1
        elif previous not in (r"\newif", r"\let", r"\def") and text not in EXPANDABLE:
            depth += tex.is_conditional(token)
        previous = previous if text == " " else text
    if tex.stream.file.path:
        tex.cannot_follow(f"this {owner.text} has no \\fi, so the rest of the file is not read", owner.at)
    return END


def _unfollowed(tex: Expander, owner: Token) -> str:
    cause = f"the test {owner.text} is not followed"
    tex.cannot_follow(cause, owner.at)
    return cause


def _certain(tex: Expander, owner: Token, test: Test) -> Truth:
    """A test's value, unless it read something doubtful."""
    met = len(tex.met)
    value = test(tex, owner)
    return value if len(tex.met) == met else None


def _enter(tex: Expander, followed: bool, owner: Token) -> None:
    """A followed conditional within a doubted one inherits its doubt."""
    inherited = tex.branches[-1].doubt if tex.branches else ""
    tex.branches.append(OpenBranch(followed, inherited if followed else _unfollowed(tex, owner)))


def _conditional(tex: Expander, owner: Token) -> None:
    negated = owner.text == r"\unless"
    owner = tex.stream.solid() if negated else owner
    value = _certain(tex, owner, _TEX_TESTS.get(owner.text, lambda tex, owner: _switch(tex, owner.text)))
    if value is None or value != negated or _skip(tex, owner, (r"\else", r"\fi")) == r"\else":
        _enter(tex, value is not None, owner)


def _case(tex: Expander, owner: Token) -> None:
    value, stop = number(tex), r"\or"
    left = value or 0
    while left and stop == r"\or":
        left, stop = left - 1, _skip(tex, owner, (r"\or", r"\else", r"\fi"))
    if stop in (r"\or", r"\else"):
        _enter(tex, value is not None, owner)


def _branch_end(tex: Expander, owner: Token) -> None:
    if tex.branches and (owner.text == r"\fi" or tex.branches[-1].followed):
        if owner.text != r"\fi":
            _skip(tex, owner, (r"\fi",))
        tex.branches.pop()


def _new_switch(tex: Expander, owner: Token) -> None:
    name = tex.stream.solid().text[3:] if owner.text == r"\newif" else tex.text(owner)
    if "provide" in owner.text and tex.meanings.current.get(rf"\if{name}"):
        return
    # A switch is declared for certain, since a project that uses it would not compile otherwise.
    tex.meanings.set(rf"\if{name}", Switch(False))
    for value in ("true", "false"):
        body = (Token(r"\let", 0), Token(rf"\if{name}", 0), Token(rf"\if{value}", 0))
        tex.meanings.set(f"\\{name}{value}", MacroText((), body))


def _set_switch(tex: Expander, owner: Token) -> None:
    name, met = tex.text(owner), len(tex.met)
    value = tex.text(owner).lower() if owner.text.startswith(r"\set") else owner.text
    prefix = r"\toggle " if "toggle" in owner.text else r"\if"
    if not (owner.text == r"\providetoggle" and tex.meanings.current.get(prefix + name)):
        tex.define(prefix + name, Switch(value.endswith("true")), doubt="".join(tex.met[met:][:1]))


def _ifthen(tex: Expander, owner: Token) -> Truth:
    with tex.isolated(tex.stream.argument(owner)):
        return _ifthen_clause(tex, owner, 0)


def _ifthen_clause(tex: Expander, owner: Token, depth: int) -> Truth:
    """The ifthen package reads \\and and \\or from left to right."""
    value = _ifthen_atom(tex, owner, depth)
    while (joint := tex.stream.solid().text.lower()) in (r"\and", r"\or"):
        other, decisive = _ifthen_atom(tex, owner, depth), joint == r"\or"
        value = decisive if decisive in (value, other) else None if None in (value, other) else not decisive
    return value if joint in (END, r"\)") else None


def _ifthen_atom(tex: Expander, owner: Token, depth: int) -> Truth:
    token = tex.stream.solid()
    match token.text if depth < 20 else END:
        case r"\not" | r"\NOT":
            return _not(_ifthen_atom(tex, owner, depth + 1))
        case r"\(":
            return _ifthen_clause(tex, owner, depth + 1)
        case r"\boolean":
            name = tex.text(owner)
            return {"true": True, "false": False, "mmode": tex.in_math}.get(name, _switch(tex, rf"\if{name}"))
        case r"\equal":
            return tex.text(owner) == tex.text(owner)
        case r"\isempty":
            return not tex.stream.word(owner)
        case r"\isundefined":
            return _not(is_defined(tex, tex.stream.word(owner)))
    tex.stream.back(token)
    return _compare(tex, owner)


def _is_empty_macro(tex: Expander, owner: Token) -> Truth:
    meaning = tex.meanings.current.get(tex.stream.word(owner))
    return None if isinstance(meaning, Doubted) else isinstance(meaning, MacroText) and not meaning.body


def _compare_arguments(tex: Expander, owner: Token) -> Truth:
    left = tex.text(owner)
    order = {"equal": "=", "greater": ">", "less": "<"}.get(owner.text[6:]) or tex.text(owner)
    right = tex.text(owner)
    known = order in _ORDER and all(re.fullmatch("-?[0-9]{1,10}", side) for side in (left, right))
    return bool(_ORDER[order](int(left), int(right))) if known else None


def _unknown_choice(tex: Expander, owner: Token) -> None:
    """A test of some package, whose branches are among the groups that follow."""
    branches: list[Token] = []
    while tex.stream.peek().text == "{":
        branches += [*tex.stream.argument(owner), Token(r"\relax", owner.at)]
    tex.stream.push_doubted(branches, _unfollowed(tex, owner))


def _next_is(tex: Expander, owner: Token) -> None:
    wanted = "*" if owner.text == r"\@ifstar" else tex.stream.solid().text
    yes, no = tex.stream.argument(owner), tex.stream.argument(owner)
    found = tex.stream.peek().text == {r"\bgroup": "{"}.get(wanted, wanted)
    if found and owner.text == r"\@ifstar":
        tex.stream.solid()
    tex.stream.push(yes if found else no)


def choice(test: Test, branches: str = "TF") -> Action:
    """A command that takes its branches as arguments, after those of its test."""

    def choose(tex: Expander, owner: Token) -> None:
        value = _certain(tex, owner, test)
        given = {branch: tex.stream.argument(owner) for branch in branches}
        if value is None:
            tex.stream.push_doubted([t for branch in given.values() for t in branch], _unfollowed(tex, owner))
        else:
            tex.stream.push(given.get("T" if value else "F", []))

    return choose


_LATEX_TESTS: dict[str, Test] = {
    "ifthenelse": _ifthen,
    "iftoggle": lambda tex, owner: _switch(tex, r"\toggle " + tex.text(owner)),
    "nottoggle": lambda tex, owner: _not(_switch(tex, r"\toggle " + tex.text(owner))),
    "ifbool": lambda tex, owner: _switch(tex, r"\if" + tex.text(owner)),
    "notbool": lambda tex, owner: _not(_switch(tex, r"\if" + tex.text(owner))),
    "ifdef": lambda tex, owner: is_defined(tex, tex.stream.word(owner)),
    "ifundef": lambda tex, owner: _not(is_defined(tex, tex.stream.word(owner))),
    "ifcsdef": lambda tex, owner: is_defined(tex, "\\" + tex.text(owner)),
    "ifcsundef @ifundefined": lambda tex, owner: _not(is_defined(tex, "\\" + tex.text(owner))),
    "ifblank ifstrempty @ifmtarg": lambda tex, owner: not tex.stream.word(owner),
    "notblank": lambda tex, owner: bool(tex.stream.word(owner)),
    "ifdefempty": _is_empty_macro,
    "ifstrequal": lambda tex, owner: tex.stream.word(owner) == tex.stream.word(owner),
    "ifdefstring IfStrEq": lambda tex, owner: tex.text(owner) == tex.text(owner),
    "ifnumcomp ifnumequal ifnumgreater ifnumless": _compare_arguments,
}
_XPARSE_TESTS: dict[str, Test] = {
    "Boolean": lambda tex, owner: tex.stream.word(owner) == BOOLEAN_TRUE,
    "NoValue": lambda tex, owner: tex.stream.word(owner) == NO_VALUE,
    "Value": lambda tex, owner: tex.stream.word(owner) != NO_VALUE,
    "Blank": lambda tex, owner: not tex.stream.word(owner),
}
EXPANDABLE: dict[str, Action] = {
    **dict.fromkeys([*_TEX_TESTS, r"\unless", r"\if "], _conditional),
    r"\ifcase": _case,
    r"\if {": _unknown_choice,
    **each("else or fi", _branch_end),
    **{name: choice(test) for names, test in _LATEX_TESTS.items() for name in commands(names)},
    **{rf"\If{name}{b}": choice(test, b) for name, test in _XPARSE_TESTS.items() for b in ("TF", "T", "F")},
}
COMMANDS: dict[str, Action] = {
    **each("newif newboolean provideboolean newbool providebool", _new_switch),
    **each("setboolean setbool booltrue boolfalse", _set_switch),
    **each("newtoggle providetoggle settoggle toggletrue togglefalse", _set_switch),
    **each("@ifstar @ifnextchar kernel@ifnextchar", _next_is),
}
