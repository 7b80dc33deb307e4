"""What a sentence does with each of its formulas.

In "if @0, then @1 for all @2" the first is a condition, the second is asserted, and the third is a range.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from proofs_checks.documents import patterns
from proofs_checks.documents.patterns import Force
from proofs_checks.documents.prose.sentences import Math, Sentence
from symbolic.latex.groups import Bracket, joined, spelling, split
from symbolic.latex.symbols import COMPARISONS, RELATIONS

LOCAL: tuple[Force, ...] = ("each", "if", "where")
HYPOTHESES: tuple[Force, ...] = ("introduce", "suppose", "define", "exists")
_A_POSITIVE_LETTER = re.compile(
    r"(?![ijknstxyz]\b)\\?[A-Za-z]+(?:_\{\d\})? ?(?:(?:>|\\ge) ?[01]|\\in ?[(\[]0,1[)\]])"
)


@dataclass(frozen=True)
class Stance:
    force: Force | None
    """None for a formula that is only mentioned."""
    is_hedged: bool
    is_denied: bool
    lead: str
    """The words since the formula before it."""
    is_cued: bool
    """Whether words such as "then" say so, rather than nothing saying otherwise."""


def _cues(lead: str) -> list[tuple[int, Force]]:
    """The cues by where they end, and of two that end together the longer last."""
    found = [(m.end(), -m.start(), force) for force, cue in patterns.CUES.items() for m in cue.finditer(lead)]
    return [(end, force) for end, _, force in sorted(found)]


def _compares(math: Math) -> bool:
    return any(item.text in COMPARISONS for item in math.items)


def _names_a_symbol(main: Force | None, before: str, after: str) -> bool:
    """As in "define the gap as @0" and "we use @0 to denote", whose "as" and "use" give no reason."""
    is_defined_as = main == "define" and before.split()[-1:] == ["as"] and not before.endswith(", as")
    return is_defined_as or bool(patterns.TO_DENOTE.match(after))


def _resumes(before: Sequence[Stance], lead: str) -> bool:
    """As the last formula of "suppose @0 for all @1, and @2" is supposed, and no further range."""
    forces = [stance.force for stance in before[-2:]]
    is_after_a_range = len(forces) == 2 and forces[0] in HYPOTHESES and forces[1] == "each"
    return is_after_a_range and bool(patterns.RESUMES.fullmatch(lead))


def _narrows(math: Math, extent: Math) -> bool:
    """As "t != 5" does after "for all t >= 1": the letter is in it, and not as an index or an argument."""
    letters = {item.text for item in takewhile(lambda i: i.text not in RELATIONS, extent.items)} - {","}
    pairs = zip(("", *(item.text for item in math.items)), math.items, strict=False)
    sizes = (item for item in math.items if isinstance(item, Bracket) and "|" in item.text)
    bare = {item.text for before, item in pairs if before not in ("_", "^")}
    return not letters.isdisjoint((*bare, *(joined(spelling(size.items)) for size in sizes)))


def leads_to_hypotheses(sentence: Sentence) -> bool:
    """Whether a list after it is one of hypotheses, as after "assume the following"."""
    text = sentence.text
    is_open = not text.endswith(".") or "following" in text
    cues = [cue for _, cue in _cues(text) if cue not in LOCAL]
    is_limited = patterns.HEDGE.search(text) or patterns.NEGATION.search(text) or patterns.ONE_OF.search(text)
    return is_open and cues[-1:] == ["suppose"] and not is_limited


def _with_constants_named(sentence: Sentence, *, is_assumed: bool) -> str:
    """In a hypothesis, "for some c > 0" only names a constant. "For some t" leaves the others out."""

    def reworded(found: re.Match[str]) -> str:
        cues = [cue for _, cue in _cues(sentence.text[: found.start()]) if cue not in LOCAL]
        items = sentence.formulas[int(found["number"])].items
        is_constant = found["noun"] or _A_POSITIVE_LETTER.fullmatch(joined(spelling(items)))
        is_supposed = cues[-1] in ("suppose", "introduce") if cues else is_assumed
        return "with " + found["rest"] if is_constant and is_supposed else found[0]

    return patterns.FOR_SOME.sub(reworded, sentence.text)


def stances(sentence: Sentence, *, is_assumed: bool = False) -> list[Stance]:
    """A sentence that `is_assumed` supposes what it says, unless its words say otherwise."""
    text = _with_constants_named(sentence, is_assumed=is_assumed)
    pieces = re.split(r"@\d+", text)
    found: list[Stance] = []
    main: Force | None = "suppose" if is_assumed else None
    last: Force | None = None
    is_by_chance = bool(patterns.BY_CHANCE.search(text))
    for k, math in enumerate(sentence.formulas):
        lead, before = pieces[k], " ".join(pieces[: k + 1])
        force: Force | None = None
        if not patterns.CUES["if"].search(before) and "assume" in lead:
            before = patterns.NEW_CLAUSE.split(before)[-1]
        if ";" in lead:
            last, lead = None, lead.rpartition(";")[2]
            main = main if main == "suppose" and (is_assumed or patterns.NEXT_ITEM.match(lead)) else None
        if main == "define" and math.displays and patterns.NEW_SUBJECT.match(lead):
            main, last = None, None
        for end, cue in _cues(lead if k == 0 else "x " + lead):
            rest = lead[end - 2 * (k > 0) :]
            if cue == "assert" and rest.strip() == "that" and patterns.CHOOSES.search(before):
                cue = "suppose"
            if cue == "assert" and _names_a_symbol(main, lead[: len(lead) - len(rest)], pieces[k + 1]):
                cue = "define"
            is_explained = main == "suppose" and not any(map(_compares, sentence.formulas[:k]))
            if is_explained and patterns.THAT_IS.search(lead[: len(lead) - len(rest)]):
                cue = "suppose"
            is_closed = "," in rest and (cue in LOCAL or lead[: len(lead) - len(rest)].endswith("ing"))
            if cue == "where" and last == "each" and patterns.RESTRICTS.fullmatch(lead):
                force = last
            elif is_closed or (
                cue == "where" and main in HYPOTHESES and not lead.strip(", ").startswith("where")
            ):
                force = None if is_closed else main
            elif cue == "where" and "satisf" in lead and last != "if":
                force = main or "assert"
            elif cue in LOCAL:
                force = last if cue == "where" and last in LOCAL and "where" not in lead else cue
            elif not (cue == "exists" and main in HYPOTHESES) and not (
                cue == "assert" and main == "goal" and "since" not in lead
            ):
                main = force = cue
        is_simple = all(len(side) <= 5 for side in split(math.items, RELATIONS)[0]) and not math.displays
        is_said = main is not None and any(stance.force == main for stance in found)
        is_the_end = k + 1 == len(sentence.formulas) and pieces[k + 1].strip(" .") in ("", "holds")
        is_simple &= is_said or not is_the_end
        is_joined = patterns.JOINS.fullmatch(lead) and (is_simple or "and" in lead)
        force = None if force == "each" and math.displays else force
        is_resumed = (
            _resumes(found, lead) and _compares(math) and not _narrows(math, sentence.formulas[k - 1])
        )
        if force is None and main in HYPOTHESES and is_resumed:
            force = main
        elif force is None and last in LOCAL and (is_joined or (lead.startswith("-") and not math.displays)):
            force = last
        elif force is None and math.displays:
            goes_on = patterns.LEADS_ON.search(lead) and (
                main != "introduce" or last in LOCAL or lead.strip(", ")
            )
            force = main if goes_on or main in ("goal", "solve") else "assert"
            force = force or "assert"
        elif force is None:
            is_clause = not lead.strip() or lead.rstrip().endswith((",", ":"))
            is_clause |= bool(patterns.BY_A_RESULT.fullmatch(lead)) and pieces[1:] in (["."], [" ."], [""])
            force = main or ("assert" if is_clause and _compares(math) else None)
        elif (
            math.displays
            and force == "introduce"
            and not patterns.LEADS_ON.search(lead[-12:])
            and len(lead.split()) > 3
        ):
            force = "assert"
        if force in ("assert", None) and not math.displays and patterns.A_CONSTANT.search(lead):
            force = "introduce"
        signs = [link.sign[0] for chain in math.chains for link in chain] or math.items
        is_equation = [sign.text for sign in signs if sign.text in COMPARISONS] == ["="]
        is_supposed = is_assumed or any(cue in ("suppose", "introduce") for _, cue in _cues(before))
        if force == "define" and not (is_equation or is_supposed) and patterns.DERIVES_A_RULE.search(lead):
            main = force = "assert"
        if force == "assert" and main is None and is_equation:
            force = "introduce" if patterns.AN_OBJECT.search(text.partition(f"@{k}")[0]) else force
        next_words = re.split(r"[,;]", pieces[k + 1])[0][:6]
        around = f"{before} {next_words}" if force in (*HYPOTHESES, *LOCAL) else text
        around = patterns.SMALL_ENOUGH.sub("", around) if force in HYPOTHESES else around
        is_hedged = bool(patterns.HEDGE.search(around))
        is_hedged |= is_by_chance and force not in (*LOCAL, "introduce")
        is_hedged |= not math.displays and bool(patterns.NAMES_AN_EVENT.search(lead))
        is_hedged |= force in ("solve", "suppose") and bool(patterns.EQUATES.search(before))
        after = text.partition(f"@{k}")[2]
        if force in HYPOTHESES or (force is None and _compares(math)):
            is_limited = patterns.LIMITS.match(after) or patterns.CONFINES.match(after)
            is_hedged |= bool(is_limited and _compares(math) and "write" not in lead)
            is_hedged |= bool(patterns.WEAKENS.search(after) and (_compares(math) or math.displays))
            is_hedged |= bool(patterns.ROUGHLY.search(after))
        is_refuted = force == "assert" and math.displays and patterns.REFUTES.search(after + sentence.sequel)
        is_denied = bool(patterns.NEGATION.search(before) or is_refuted)
        found.append(Stance(force, is_hedged, is_denied, lead, main == "assert"))
        last = force
    return found
