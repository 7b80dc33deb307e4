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


class _Forces:
    """Goes through the formulas of one sentence."""

    def __init__(self, sentence: Sentence, *, is_assumed: bool) -> None:
        self.sentence, self.is_assumed = sentence, is_assumed
        self.text = _with_constants_named(sentence, is_assumed=is_assumed)
        self.pieces = re.split(r"@\d+", self.text)
        self.found: list[Stance] = []
        self.main: Force | None = "suppose" if is_assumed else None
        """The force of the sentence's own clause."""
        self.last: Force | None = None
        """That of the formula before, unless a new clause has begun since."""

    def take(self, k: int, math: Math) -> None:
        lead, before = self.pieces[k], " ".join(self.pieces[: k + 1])
        if not patterns.CUES["if"].search(before) and "assume" in lead:
            before = patterns.NEW_CLAUSE.split(before)[-1]
        if ";" in lead:
            self.last, lead = None, lead.rpartition(";")[2]
            goes_on = self.main == "suppose" and (self.is_assumed or patterns.NEXT_ITEM.match(lead))
            self.main = self.main if goes_on else None
        if self.main == "define" and math.displays and self._opens_the_main_clause(k, lead):
            self.main, self.last = None, None
        force = self._cued(k, lead, before)
        if force is None or (force == "each" and math.displays):
            force = self._carried_on(k, math, lead)
        elif math.displays and force == "introduce" and lead.split()[3:]:
            force = force if patterns.LEADS_ON.search(lead[-12:]) else "assert"
        force = self._by_its_form(k, math, lead, before, force)
        after = self.text.partition(f"@{k}")[2]
        is_refuted = (
            force == "assert" and math.displays and patterns.REFUTES.search(after + self.sentence.sequel)
        )
        is_denied = bool(patterns.NEGATION.search(before) or is_refuted)
        is_hedged = self._is_hedged(k, math, lead, before, force) or _is_limited(math, lead, after, force)
        self.found.append(Stance(force, is_hedged, is_denied, lead, self.main == "assert"))
        self.last = force

    def _opens_the_main_clause(self, k: int, lead: str) -> bool:
        """As the display does in "taking @0, @1", and in "with @0 so defined, the bound @1"."""
        is_the_end = k + 1 == len(self.sentence.formulas) and not self.pieces[k + 1].strip(" .")
        is_after_a_value = k and not self.sentence.formulas[k - 1].displays and lead.strip() == ","
        is_first = is_the_end and is_after_a_value and patterns.PARTICIPLE.match(self.text)
        return bool(is_first or patterns.NEW_SUBJECT.match(lead))

    def _meant(self, k: int, cue: Force, words: str, rest: str, before: str) -> Force:
        """A cue that ends these `words`, with the `rest` still before the formula."""
        last = self.sentence.formulas[k - 1].items if self.last in ("define", "introduce") else ()
        is_open = patterns.CHOOSES.search(before) and all(item.text != "=" for item in last)
        if cue == "assert" and rest.strip() == "that" and is_open:  # what is chosen has no value yet
            cue = "suppose"
        if cue == "assert" and _names_a_symbol(self.main, words, self.pieces[k + 1]):
            cue = "define"
        is_explained = self.main == "suppose" and not any(map(_compares, self.sentence.formulas[:k]))
        return "suppose" if is_explained and patterns.THAT_IS.search(words) else cue

    def _cued(self, k: int, lead: str, before: str) -> Force | None:
        """What the words since the last formula say. They may also change the main force."""
        force: Force | None = None
        last = self.last
        for end, said in _cues(lead if k == 0 else "x " + lead):
            words, rest = lead[: end - 2 * (k > 0)], lead[end - 2 * (k > 0) :]
            cue, main = self._meant(k, said, words, rest, before), self.main
            if cue == "where" and last == "each" and patterns.RESTRICTS.fullmatch(lead):
                force = last
            elif "," in rest and (cue in LOCAL or words.endswith("ing")):
                force = None  # its clause is over
            elif cue == "where" and main in HYPOTHESES and not lead.strip(", ").startswith("where"):
                force = main
            elif cue == "where" and "satisf" in lead and last != "if":
                force = main or "assert"
            elif cue in LOCAL:
                force = last if cue == "where" and last in LOCAL and "where" not in lead else cue
            elif not (cue == "exists" and main in HYPOTHESES) and not (
                cue == "assert" and main == "goal" and "since" not in lead
            ):
                self.main = force = cue
        return force

    def _is_listed(self, k: int, math: Math, lead: str) -> bool:
        """Whether it is one more condition after the last."""
        is_simple = all(len(side) <= 5 for side in split(math.items, RELATIONS)[0]) and not math.displays
        is_said = self.main is not None and any(stance.force == self.main for stance in self.found)
        is_the_end = k + 1 == len(self.sentence.formulas) and self.pieces[k + 1].strip(" .") in ("", "holds")
        is_simple &= is_said or not is_the_end
        is_joined = patterns.JOINS.fullmatch(lead) and (is_simple or "and" in lead)
        return self.last in LOCAL and bool(is_joined or (lead.startswith("-") and not math.displays))

    def _carried_on(self, k: int, math: Math, lead: str) -> Force | None:
        """The force of a formula that has no cue of its own."""
        main, formulas = self.main, self.sentence.formulas
        is_resumed = _resumes(self.found, lead) and _compares(math) and not _narrows(math, formulas[k - 1])
        if main in HYPOTHESES and is_resumed:
            return main
        if self._is_listed(k, math, lead):
            return self.last
        if math.displays:
            is_led = main != "introduce" or self.last in LOCAL or lead.strip(", ")
            goes_on = (is_led and patterns.LEADS_ON.search(lead)) or main in ("goal", "solve")
            return main if main and goes_on else "assert"
        is_clause = not lead.strip() or lead.rstrip().endswith((",", ":"))
        is_clause |= bool(patterns.BY_A_RESULT.fullmatch(lead)) and self.pieces[1:] in (["."], [" ."], [""])
        return main or ("assert" if is_clause and _compares(math) else None)

    def _by_its_form(self, k: int, math: Math, lead: str, before: str, force: Force | None) -> Force | None:
        """A constant and a named object are introduced, and a recursion that is an inequality is claimed."""
        if force in ("assert", None) and not math.displays and patterns.A_CONSTANT.search(lead):
            return "introduce"
        signs = [link.sign[0] for chain in math.chains for link in chain] or math.items
        is_equation = [sign.text for sign in signs if sign.text in COMPARISONS] == ["="]
        is_supposed = self.is_assumed or any(cue in ("suppose", "introduce") for _, cue in _cues(before))
        if force == "define" and not (is_equation or is_supposed) and patterns.DERIVES_A_RULE.search(lead):
            self.main = force = "assert"
        is_named = is_equation and patterns.AN_OBJECT.search(self.text.partition(f"@{k}")[0])
        return "introduce" if force == "assert" and self.main is None and is_named else force

    def _is_hedged(self, k: int, math: Math, lead: str, before: str, force: Force | None) -> bool:
        next_words = re.split(r"[,;]", self.pieces[k + 1])[0][:6]
        around = f"{before} {next_words}" if force in (*HYPOTHESES, *LOCAL) else self.text
        around = patterns.SMALL_ENOUGH.sub("", around) if force in HYPOTHESES else around
        return bool(
            patterns.HEDGE.search(around)
            or (force not in (*LOCAL, "introduce") and patterns.BY_CHANCE.search(self.text))
            or (not math.displays and patterns.NAMES_AN_EVENT.search(lead))
            or (force in ("solve", "suppose") and patterns.EQUATES.search(before))
        )


def _is_limited(math: Math, lead: str, after: str, force: Force | None) -> bool:
    """Whether the words after a formula narrow it in a way that is not read."""
    compares = _compares(math)
    if compares and patterns.AT_TIMES.match(after):
        return True
    is_confined = patterns.LIMITS.match(after) or patterns.CONFINES.match(after)
    return (force in HYPOTHESES or (force is None and compares)) and bool(
        (is_confined and compares and "write" not in lead)
        or (patterns.WEAKENS.search(after) and (compares or math.displays))
        or patterns.ROUGHLY.search(after)
    )


def stances(sentence: Sentence, *, is_assumed: bool = False) -> list[Stance]:
    """A sentence that `is_assumed` supposes what it says, unless its words say otherwise."""
    forces = _Forces(sentence, is_assumed=is_assumed)
    for k, math in enumerate(sentence.formulas):
        forces.take(k, math)
    return forces.found
