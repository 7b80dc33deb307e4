"""What the formulas and the words of one sentence say, and how much of it was not understood."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Known, definition_of, is_range, is_space, plain_letters
from proofs_checks.documents.outline import Outline
from proofs_checks.documents.parsing import Parsing
from proofs_checks.documents.prose import clauses, hypotheses
from proofs_checks.documents.prose.descriptions import descriptions, reworded
from proofs_checks.documents.prose.forces import stances
from proofs_checks.documents.prose.sentences import Sentence
from symbolic.latex.names import name_of
from symbolic.latex.tokens import Token, is_letter
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Member, Property
from symbolic.syntax.tree import Node, Rel, Var

_WORDS = re.compile(r"[^\W\d]+")


def letters_in(tokens: Iterable[Token]) -> Iterator[str]:
    return (name_of((token.text,)) for token in tokens if is_letter(token.text))


class Understanding:
    def __init__(self, sentence: Sentence, parsing: Parsing, outline: Outline) -> None:
        self.sentence, self.parsing, self.outline = sentence, parsing, outline
        is_chain = "markov" in sentence.text
        self.stances = stances(sentence, is_assumed=outline.is_assuming)
        self.said = {
            k: self.parsing.said(math.tokens, math.position, self.outline.log_base, is_chain=is_chain)
            for k, math in enumerate(sentence.formulas)
            if not math.displays
        }
        for k in filter(self._puts_in_a_value, self.said):
            self.stances[k] = replace(self.stances[k], force="define")
        self.reasons: set[int] = set()
        for k in filter(self._gives_a_reason, self.said):
            self.reasons.add(k)
            self.stances[k] = replace(self.stances[k], force="assert")
        self.terms = {k: said.terms for k, said in self.said.items()}
        self.words: dict[int, list[tuple[Node, bool]]] = {}
        families = {k for k, said in self.said.items() if said.family}
        for number, formula, has_verb in hypotheses.described(sentence, self.terms, families):
            self.words.setdefault(number, []).append((formula, has_verb))
        for numbers, words, has_verb in descriptions(sentence):
            for values in filter(self.is_narrow, self.value_sets(words)):
                for k in numbers:
                    self.words.setdefault(k, []).extend(
                        (Member(s, values), has_verb) for s in self.terms.get(k, ())
                    )
        for listed, k in patterns.WITHIN.findall(sentence.text):
            for number in map(int, re.findall(r"\d+", listed)):
                if number in self.said and not self.said[number].relations:
                    self.words.setdefault(number, []).extend(
                        (f, False) for f in self.memberships(number, int(k))
                    )

    def with_members(self, k: int, said: Sequence[Known]) -> list[Known]:
        """With what they say of each member, if the formula spells a sequence."""
        family, formulas, found = self.said[k].family, {known.formula for known in said}, list(said)
        for known in said:
            if family and known.formula and (each := family.for_each(known.formula, formulas)):
                formula, index, bounds = each
                general, provided = (*filter(None, known.general), index), (*known.provided, *bounds)
                found = [other for other in found if other.formula is not formula]
                found.append(replace(known, formula=formula, general=general, provided=provided))
        return found

    def value_sets(self, words: str) -> list[Node]:
        """The set of "[0, 1]-valued" or "integer-valued"."""
        found = [term for k in patterns.VALUED.findall(words) for term in self.terms.get(int(k), ())]
        return [*found, *(Var(r"\mathbb{Z}") for _ in patterns.INTEGER_VALUED.findall(words))]

    def memberships(self, element: int, collection: int) -> list[Node]:
        """What "x in A" says, where both are formulas."""
        first, second = (self.sentence.formulas[k] for k in (element, collection))
        if self.stances[element].force != "each" or not second.tokens:
            return []
        tokens = [*first.tokens, Token(r"\in", second.at), *second.tokens]
        return self.parsing.said(tokens, first.position, self.outline.log_base).relations

    def is_narrow(self, values: Node) -> bool:
        """A plain letter, as in "G-valued", is taken for the whole space, unless it is defined as less."""
        is_plain = isinstance(values, Var) and values.name.isalpha()
        bodies = (
            k.definition.body for k in self.outline.held if k.definition and k.definition.head is values
        )
        is_less = any(not is_space(body) and r"\mathbb{F}" not in body.free for body in bodies)
        return is_less or not (is_plain or is_space(values))

    def spoken_of(self) -> Iterator[str]:
        """The names that its unread words may limit: those beside them, or all if it has a pronoun."""
        outline, text = self.outline, self.sentence.text
        is_plain = [
            all(map(patterns.PLAIN.fullmatch, _WORDS.findall(piece))) for piece in re.split(r"@\d+", text)
        ]
        for k, said in self.said.items():
            if self.stances[k].force == "assert" and said.relations:
                continue
            if not said.is_read:
                yield from letters_in(self.sentence.formulas[k].tokens)
            elif said.perhaps or not (is_plain[k] and is_plain[k + 1]):
                yield from (name for term in said.terms for name in plain_letters(term))
        if patterns.PRONOUNS.search(text):
            outer = set(outline.scope.outer)
            yield from (name for known in outline.held if known not in outer for name in known.names)

    @cached_property
    def is_all_read(self) -> bool:
        """Whether each of its words that limits a symbol has given a formula, which an instance must meet."""
        left = Counter(patterns.LIMITING.findall(self.sentence.text))
        for numbers, words in {(tuple(numbers), words) for numbers, words, _ in descriptions(self.sentence)}:
            made = [formula for number in numbers for formula, _ in self.words.get(number, ())]
            kinds = {f.op if isinstance(f, Rel) else f.name for f in made if isinstance(f, Rel | Property)}
            left -= Counter(w for w in patterns.LIMITING.findall(words) if patterns.QUALITIES.get(w) in kinds)
            left -= Counter(valued=len(self.value_sets(words)))
        return not left and self.is_plain(patterns.KINDS)

    def is_plain(self, harmless: re.Pattern[str] = patterns.PLAIN) -> bool:
        """Whether all that it says was understood, so that it hides no hypothesis."""
        words = [w for w in _WORDS.findall(self.sentence.text) if not harmless.fullmatch(w)]
        is_read = all(said.is_read and not said.perhaps for said in self.said.values())
        is_bare = "§" not in self.sentence.text and all(map(patterns.PLAIN.fullmatch, words))
        return is_read and is_bare

    def _puts_in_a_value(self, k: int) -> bool:
        stance, relations = self.stances[k], self.said[k].relations
        is_for_a_letter = (
            len(relations) == 1 and isinstance(relations[0].children[0], Var) and self.defines(k)
        )
        return stance.force is None and is_for_a_letter and bool(patterns.PUTS_IN.search(stance.lead))

    def _gives_a_reason(self, k: int) -> bool:
        """Weaker words than "since" do so only where a display is shown or explained."""
        stance, relations, sentence = self.stances[k], self.said[k].relations, self.sentence
        if sentence.formulas[k].comments or stance.force not in (None, "assert"):
            return False
        if stance.force and patterns.GIVES_A_REASON.search(stance.lead):
            return True
        if not relations and re.search(patterns.BECAUSE.format(k), reworded(sentence)):
            return True
        has_display = len(self.said) < len(sentence.formulas) or patterns.EXPLAINS.search(sentence.text)
        is_described = stance.force is None and (all(map(is_range, relations)) or self.defines(k))
        if not (relations and has_display) or is_described or self.said[k].is_defining:
            return False
        is_inequality = all(isinstance(said, Rel) and said.op != "=" for said in relations)
        is_listed = k - 1 in self.reasons and stance.lead.strip(", ") in ("", "and")
        return bool(
            patterns.NAMES_A_GROUND.search(stance.lead)
            or (is_inequality and (is_listed or patterns.MAY_NAME_A_GROUND.search(stance.lead)))
        )

    def is_a_ground_for_the_rest(self, k: int) -> bool:
        """As in "since @0, the sum vanishes when @1", whose condition does not limit @0."""
        is_first = all(stance.force != "if" for stance in self.stances[:k])
        goes_on = patterns.NEW_SUBJECT.match(self.sentence.text.partition(f"@{k}")[2])
        return bool(is_first and goes_on and patterns.GIVES_A_REASON.search(self.stances[k].lead))

    def is_part_of_a_display(self, k: int) -> bool:
        """Whether it defines what a display before it uses, as after "where" or "by setting"."""
        stance = self.stances[k]
        is_put_in = stance.force == "define" and k > 0 and k - 1 not in self.said
        is_late = stance.force == "where" or (is_put_in and bool(patterns.LOOKS_BACK.search(stance.lead)))
        is_chosen = k in self.said and any(not said.children[-1].free for said in self.said[k].relations)
        displays = [n for n in range(k) if n not in self.said]
        if displays and (is_chosen or is_put_in):
            is_late &= clauses.reach(self.sentence.text, self.stances, k, displays[-1]) == "surely"
        return is_late and self.defines(k)

    def only_defines(self, k: int) -> bool:
        """Whether it stands where a claim would, as in "then g := a - b is convex", and claims nothing."""
        said = self.said[k]
        return self.stances[k].force == "assert" and said.is_defining and len(said.relations) == 1

    def defines(self, k: int) -> bool:
        said, stance = self.said[k], self.stances[k]
        is_equation = (
            bool(said.relations) and isinstance(said.relations[0], Rel) and said.relations[0].op == "="
        )
        is_direct = stance.force not in ("if", "each") and not patterns.CONSTRAINS.search(stance.lead)
        # "Assuming d = a + b > 0" names a term, and assumes only its sign.
        is_direct |= stance.force == "suppose" and len(said.relations) == 2 and said.relations[0].size > 4
        return said.is_defining or (
            is_equation and is_direct and definition_of(said.relations[0], Place()) is not None
        )
