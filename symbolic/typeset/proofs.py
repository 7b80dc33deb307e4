"""A written proof as prose and chains."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase

from symbolic.content.claims import Appeal, ClaimContent
from symbolic.content.proofs import Calc, Cases, Each, GivensAt, Have, Hint, Induct, OneTerm, Termwise, walk
from symbolic.latex import escape, to_latex
from symbolic.sorts.parser import parse, parse_formulas
from symbolic.syntax.tree import Var, conjunction
from symbolic.typeset.lines import width
from symbolic.typeset.page import SIGNS, Page, align, listed, tag


def named_claims(claim: ClaimContent) -> list[ClaimContent]:
    """The claims that its proof names, each once."""
    named = (hint.claim for hint in walk(claim.hints) if isinstance(hint, Appeal) and hint.claim)
    return list(dict.fromkeys(named))


def _term(page: Page, source: str) -> str:
    return page.math(parse(source, page.setting.vocabulary))


def formula(page: Page, source: str) -> str:
    return page.math(conjunction(parse_formulas(source, page.setting.vocabulary)))


def _source(page: Page, use: Appeal) -> tuple[str, list[str]]:
    """What a use appeals to, and its substitutions as formulas."""
    name, notation = "the induction hypothesis", page.notation
    if use.claim is not None:
        name, notation = escape(use.claim.name), use.claim.notation
        if not any(character.isdigit() for character in name.split(", ")[0][:14]):
            name = rf"\emph{{{name}}}"  # a phrase, unlike "Lemma 2", must stand out from the sentence
        if use.claim.is_axiom:
            name = rf"the fact \emph{{{escape(use.claim.name.rpartition('.')[2].replace('_', ' '))}}}"
    values = []
    for variable, value in use.values:
        indices, arrow, body = value.rpartition("->")
        head = ", ".join(_term(page, index) for index in indices.strip("() ").split(",")) if arrow else ""
        term = rf"\bigl({head} \mapsto {_term(page, body)}\bigr)" if arrow else _term(page, body)
        written = notation.get(variable, "")
        target = to_latex(Var(variable), {} if "#" in written else notation)
        values.append(f"{target} := {term}")
    return name, values


def _brief(page: Page, reasons: Sequence[Hint]) -> tuple[str, float] | None:
    """The reasons of a link in a few words, with their width, if they can be put so."""
    words, room = [], 0.0
    for reason in reasons:
        if isinstance(reason, Appeal):
            name, values = _source(page, reason)
            words.append(name + (" at " + ", ".join(f"${value}$" for value in values) if values else ""))
            room += 4.8 * len(name) + sum(width(value) + 12 for value in values)
        elif isinstance(reason, Termwise) and not reason.by:
            words.append("comparing terms")
            room += 75
        else:
            return None
    return (f"by {listed(words)}", room + 22 * len(words)) if words else ("", 0)


def _mark(number: int) -> str:
    return f"({ascii_lowercase[number]})" if number < len(ascii_lowercase) else f"({number + 1})"


def chain(page: Page, calc: Calc, *, brief: bool = False) -> str:
    """A chain with its reasons. If `brief`, those that do not fit beside their links are left out."""
    start = _term(page, calc.start)
    links = [f"{SIGNS.get(link.op, link.op)} {_term(page, link.term)}" for link in calc.links]
    label = 5 * len(calc.label) + 15 if calc.label else 0
    widest = max(map(width, links))
    # The first term shares a row with the first link, unless it would squeeze the links.
    beside = width(start) < page.room / 6 or width(start) + widest + label + 40 < page.room
    taken = (width(start) if beside else 10) + label
    spare = page.room - taken - max(widest, 0 if beside else width(start)) - 25
    reasons, marked = [], list[tuple[str, str]]()
    for link in calc.links:
        few = _brief(page, link.by)
        if few is not None and (not link.by or few[1] <= spare):
            reasons.append(few[0])
        elif brief:
            reasons.append("")
        else:
            reasons.append(_mark(len(marked)))
            marked.append((reasons[-1], prose(page.inside_list(), link.by)))
    taken += 35 if marked else 0
    rows = [] if beside else page.rows(start, taken)
    for link_latex, reason in zip(links, reasons, strict=True):
        first, *rest = page.rows(link_latex, taken)
        rows += [rf"&\quad {{}}{first[1:]}" if not beside else first if rows else f"{start} {first}", *rest]
        rows[-1] += rf" &&\text{{{reason}}}" if reason else ""
    rows[-1] += tag(calc.label)
    return align(rows) + (page.items(marked) if marked else "")


def _because(page: Page, reasons: Sequence[Hint]) -> str:
    return page.items([("", prose(page.inside_list(), reasons))]) if reasons else ""


def _step(page: Page, hint: Hint) -> str:
    match hint:
        case Calc():
            return "We have" + chain(page, hint)
        case Have(claimed, by, label):
            latex, brief = formula(page, claimed), _brief(page, by)
            short = brief is not None and bool(by) and brief[1] < page.room
            lead = f"B{brief[0][1:]}, we have" if brief and short else "We have"
            shown = page.display(latex, label, ".") if label else page.phrase([latex], ".")
            return lead + shown + ("" if short or not by else "For this:" + _because(page, by))
        case Appeal():
            name, values = _source(page, hint)
            return f"Use {name}" + (" at" + page.phrase(values, ".") if values else ". ")
        case Cases(branches, otherwise):
            inner = page.inside_list()
            cases = [("Case" + inner.phrase([formula(page, when)], "."), by) for when, by in branches]
            cases += [] if otherwise is None else [("In the remaining case: ", otherwise)]
            return "Split into cases." + page.items(
                ("", head + (prose(inner, by) or "This is direct.")) for head, by in cases
            )
        case Induct(measure, by):
            return "Use strong induction on" + page.phrase([_term(page, measure)], ".") + prose(page, by)
        case Each(indices, by):
            spans = formula(page, f"for all {indices}: 0 = 0").split(r"\colon")[:-1]
            named = [span.strip(" (").removeprefix(r"\forall").strip() for span in spans]
            return "For each" + page.phrase(named, ":") + _because(page, by)
        case Termwise(by):
            return "Compare the sums term by term. " + prose(page, by)
        case OneTerm(total, at):
            where = f" at ${_term(page, at)}$" if at else ""
            shown = page.phrase([_term(page, total)])
            return f"No term of{shown}is negative, so the sum is at least its term{where}. "
        case GivensAt(terms):
            return "Take what holds for every index at" + page.phrase([_term(page, t) for t in terms], ".")
    # A kind of hint with no wording of its own is still shown.
    return rf"Apply \emph{{{escape(type(hint).__name__)}}}. "


def prose(page: Page, proof: Sequence[Hint]) -> str:
    return "".join(_step(page, hint) for hint in proof)
