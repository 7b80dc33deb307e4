"""Take from one sentence what it assumes, defines and asserts, and keep each for as long as it holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from proofs_checks.documents import induction, patterns
from proofs_checks.documents.algorithms import Algorithm
from proofs_checks.documents.assertions import Assertions, Surroundings
from proofs_checks.documents.conditions import Conditions
from proofs_checks.documents.holdings import doubted
from proofs_checks.documents.known import (
    Known,
    in_force,
    is_range,
    is_update,
    of_each_member,
    reason_at,
    smoothness_in,
    subjects,
)
from proofs_checks.documents.parsing import Said
from proofs_checks.documents.prose import hypotheses
from proofs_checks.documents.prose.forces import HYPOTHESES, Stance
from proofs_checks.documents.prose.sentences import Math, Sentence, numbers_in
from proofs_checks.documents.understanding import letters_in
from symbolic.sorts.terms import Property
from symbolic.syntax.tree import Indexed, Node, Rel, Var

_REUSED = frozenset("fghuvwxyz")
"""The letters of functions and iterates that each section gives a meaning of its own."""
_JUST_SHOWN = 3
"""How many steps back a sentence may explain a symbol that a display defines."""


def _gives_a_value(formula: Node | None) -> bool:
    return isinstance(formula, Rel) and formula.op == "=" and not formula.right.free


class SentenceReader(Conditions):
    def __init__(self, assertions: Assertions, sentence: Sentence) -> None:
        super().__init__(assertions, sentence)
        self.added: list[Known] = []
        self.tried: list[Known] = []
        self.compared: list[Known] = []
        """The definitions that are only options, and end with the sentence."""

    def read(self) -> None:
        outline, sentence = self.outline, self.sentence
        if base := hypotheses.log_base(sentence, self.terms):
            outline.scopes[0 if outline.scope.kind == "section" else -1].log_base = base
        if outline.scope.kind in ("statement", "assumption") and not self.is_all_read:
            self.mark_unread(self.spoken_of())
        elif outline.scope.kind == "statement" and not self.is_plain():
            outline.new_mark()
        elif outline.scope.kind == "proof" and patterns.NARROWS_A_PROOF.search(sentence.text):
            self.narrow_the_proof()
        self.rename()
        if self.is_particular and outline.scope.kind == "proof":
            introduced = (k for k in self.said if self.stances[k].force == "introduce")
            outline.scope.picked.update(
                t.name for k in introduced for t in self.terms[k] if isinstance(t, Var)
            )
        self.find_conditions()
        if outline.scope.kind == "statement":
            self.note_variables()
            self.override_the_theorem()
        # A definition or a reason after a display is part of what that says.
        late = list(filter(self.is_part_of_a_display, self.said))
        for k in late:
            self.hypothesis(k, self.said[k])
        if outline.scope.kind == "proof":
            self.suppose_by_induction()
        is_plain = not self.doubts and all(s.force != "if" and not s.is_hedged for s in self.stances)
        for k in self.said:
            if self.stances[k].force == "where" and k not in late and not self.stances[k].is_denied:
                self.note_notions(k, is_certain=is_plain)
        claims = 0
        for k in sorted(range(len(self.stances)), key=lambda k: k not in self.reasons):
            math, stance = sentence.formulas[k], self.stances[k]
            self.parsing.position = math.position
            for comment in math.comments:
                self.assertions.comment(comment)
            if outline.algorithm:
                self.update_rules(k, outline.algorithm.lines)
            if k in late:
                continue
            if k in self.said and (stance.force in (*HYPOTHESES, None) or self.only_defines(k)):
                self.hypothesis(k, self.said[k])
            elif k not in self.said or stance.force == "assert":
                claims += self.assertion(k, math, stance)
        if outline.scope.kind == "statement":
            if not claims and patterns.GLOSSES.match(sentence.text):
                self.assertions.earlier.limit([k for k in self.local if k.certain])
            elif self.added and not outline.scope.claims:
                outline.add(*self.glosses())
            self.conclusion(claims)
        else:
            values = [k for k in outline.held if k.is_reason and getattr(k.formula, "op", "") == "="]
            outline.doubt([*self.compared, *values, *self.tried_only(claims)])
            self.end_conditions(self.lasting_conditions(has_claims=bool(claims)))

    def tried_only(self, claims: int) -> list[Known]:
        """The values that end with the sentence. In "setting b = 0, m = g" the second equation does too."""
        if not claims:
            return self.added if self.tried and patterns.PARTICIPLE.match(self.sentence.text) else self.tried
        used = {name for step in self.assertions.steps[-claims:] if step.goal for name in step.goal.free}
        return [known for known in self.tried if known.definition and known.definition.name not in used]

    def lasting_conditions(self, *, has_claims: bool) -> list[Known]:
        """Those that outlive the sentence, as the range after "where" does."""
        is_settled = all(stance.force not in ("if", "each", "exists", "goal") for stance in self.stances)
        is_aside, dummies = not patterns.LOCATES.search(self.sentence.text), self.dummies()

        def is_lasting(formula: Node | None) -> bool:
            if isinstance(formula, Property):
                return is_aside
            return bool(formula and is_range(formula) and getattr(formula, "op", "") != "=")

        kept = [known for known in self.local if is_settled and not self.doubts and is_lasting(known.formula)]
        glosses = [
            k for k in self.glosses(after_claims=has_claims) if not has_claims or is_lasting(k.formula)
        ]
        kept += [known for known in glosses if known not in kept]
        return [k for k in kept if not (isinstance(k.formula, Rel) and dummies & k.formula.free)]

    def end_conditions(self, kept: list[Known]) -> None:
        outline, text = self.outline, self.sentence.text
        over = [known for known in self.local if known not in kept]
        if any(known.is_passing for known in self.added) and self.stances[0].force == "suppose":
            is_supposed = any(known.is_supposed for known in self.added)  # they end with their case
            kept = [replace(k, is_passing=True, is_supposed=k.is_supposed or is_supposed) for k in kept]
            outline.until_break += kept * (outline.scope.kind == "section" and "assum" not in text)
        # The sentences after "if x > 1, then ..." may still be about that case.
        goes_on = outline.scope.kind == "proof" and patterns.OPENS_WITH_A_CASE.match(text)
        over = [replace(k, may_limit=bool(goes_on and k.certain and k.is_a_case)) for k in over]
        outline.add(*kept, *doubted(over))

    def narrow_the_proof(self) -> None:
        """What is shown under a supposition that was not read is shown for that case only."""
        is_stated = any(said.relations for said in self.said.values()) or len(self.said) < len(self.stances)
        is_read = all(said.is_read for said in self.said.values())
        if not (is_stated and is_read) or patterns.A_CASE.search(self.sentence.text):
            self.outline.new_mark(is_passing=True)

    def suppose_by_induction(self) -> None:
        sentence, proof = self.sentence, self.outline.scope
        induction.note_induction(sentence, self.said, proof)
        if not patterns.NEGATION.search(sentence.text):
            claims, place = induction.supposed(sentence, self.said, proof), self.place(sentence.at)
            self.outline.add(*(Known(f, place, is_supposed=True, is_passing=True) for f in claims))

    def mark_unread(self, names: Iterable[str]) -> None:
        self.outline.add(Known(None, self.place(self.sentence.at), limited=frozenset(names)))

    def rename(self) -> None:
        """End the old meaning of a symbol said to denote something, unless that explains a display."""
        shown = [step.goal for step in self.assertions.steps[-_JUST_SHOWN:]]
        numbers = (k for found in patterns.RENAMES.findall(self.sentence.text) for k in numbers_in(found))
        lone = (k for k in numbers if k in self.said and not self.said[k].relations)
        symbols = [term for k in lone for term in self.terms[k]]
        if symbols:
            self.outline.doubt(
                k
                for k in self.outline.held
                if k.definition
                and k.definition.head in symbols
                and k.place.origin != "comment"
                and not (k.certain and k.formula in shown)
            )

    def conclusion(self, claims: int) -> None:
        """Note what limits a theorem's conclusion, for its proof. A last "with" is a part of it."""
        text, forces = self.sentence.text, [stance.force for stance in self.stances]
        is_limited = claims or "if" in forces or "each" in forces
        asserted = (k for k, force in enumerate(forces) if force == "assert")
        partial = {n for k in asserted for n, known in enumerate(self.limiting(k)) if not known.certain}
        self.local = [replace(k, certain=False) if n in partial else k for n, k in enumerate(self.local)]
        self.outline.scope.closing = self.closing()
        if patterns.IN_PARTICULAR.match(text) and self.outline.scope.conditions:
            self.outline.add(*doubted(self.local))
        elif claims or (self.local and not self.added) or not (patterns.SUPPOSES.match(text) or self.added):
            is_whole = is_limited and not patterns.OTHER_HALF.search(text)
            self.outline.scope.conditions.append(tuple(self.local if is_whole else doubted(self.local)))

    def override_the_theorem(self) -> None:
        """A lemma within a proof that gives one of the theorem's symbols a range stands on its own."""
        said = (f for k in self.said if self.stances[k].force != "assert" for f in self.said[k].relations)
        formulas = (*said, *(known.formula for known in self.local if known.formula))
        ranged = {symbol for formula in formulas for symbol in subjects(formula)}
        for own in (scope.inherited for scope in self.outline.scopes):
            if restated := [k for k in own if k.formula and not ranged.isdisjoint(subjects(k.formula))]:
                self.outline.doubt(known for known in own if known in restated or not known.definition)

    def closing(self) -> list[Node]:
        """What its last clause says, which is the conclusion if the theorem has no other."""
        text = self.sentence.text
        clause = patterns.LAST_CLAUSE.search(text)
        if not clause or patterns.CUES["assert"].search(text):
            return []
        numbers = [k for k in numbers_in(clause[1]) if k in self.said]
        limits = {k for k in numbers if patterns.CUES["each"].search(self.stances[k].lead)}
        said = (f for k in numbers if k not in limits for f in self.said[k].relations)
        return [*said, *(formula for k in numbers if k not in limits for formula, _ in self.words.get(k, ()))]

    def note_variables(self) -> None:
        variables, is_read = self.outline.scope.variables, self.is_all_read
        if not is_read:  # "let m be its mean" may speak of any of them
            variables.update(dict.fromkeys(variables, False))
        force = None
        for k, math in enumerate(self.sentence.formulas):
            is_listed = self.stances[k].force is None and self.stances[k].lead.startswith(" and ")
            force = force if is_listed else self.stances[k].force
            said = Said() if math.displays else self.said[k]
            is_introduced = force in ("introduce", "each") and not math.displays and not self.defines(k)
            for symbol in said.terms if force != "assert" else ():
                if isinstance(symbol, Var | Indexed) and (is_introduced or not is_read or force == "exists"):
                    variables[symbol] = variables.get(symbol, True) and is_read and is_introduced

    def update_rules(self, k: int, algorithm: Algorithm) -> None:
        math, text = self.sentence.formulas[k], self.sentence.text
        is_limited = patterns.BY_CHANCE.search(text) or patterns.OPENS_WITH_A_CASE.match(text)
        is_sure = not (is_limited or self.is_particular or self.outline.is_in_a_branch)
        if k in self.said:
            algorithm.count(self.terms[k], self.said[k].relations, text.partition(f"@{k}")[2])
        links = (chain[0] for chain in math.chains)
        for tokens in [math.tokens, *([*link.left, *link.sign, *link.right] for link in links)]:
            equation = [t._replace(text="=") if t.text in (r"\gets", r"\leftarrow") else t for t in tokens]
            said = self.parsing.said(equation, math.position, self.outline.log_base)
            algorithm.assign(said.relations, self.place(math.at), is_sure=is_sure)
            if patterns.IMPERATIVE.search(self.stances[k].lead) and not said.relations:
                algorithm.withdraw(said.terms)

    def hypothesis(self, k: int, said: Said) -> None:
        outline, stance, math = self.outline, self.stances[k], self.sentence.formulas[k]
        force, place, scope = stance.force, self.place(math.at), self.outline.scope
        if stance.is_denied or scope.kind == "float":
            return
        defines = self.defines(k) if k in self.said else said.is_defining
        is_general = scope.kind == "statement" and not said.relations and k in self.words
        if (force == "introduce" or is_general) and not defines and not patterns.MENTIONS.search(stance.lead):
            outline.introduce(
                said.terms, [*said.relations, *(known.formula for known in self.added if known.formula)]
            )
        is_new = force == "introduce" and not patterns.BUILDS_A_SEQUENCE.search(self.sentence.text)
        if said.family and is_new and scope.kind == "statement":
            name = said.family.shown[0].name
            outline.doubt(old for old in scope.outer if old.definition and old.definition.name == name)
        if force == "introduce" and not said.relations and patterns.FIXES.search(stance.lead):
            scope.fixed.update(term.name for term in said.terms if isinstance(term, Var))
        is_last = all(later.force != "assert" for later in self.stances[k:])
        is_conclusion = scope.kind == "statement" and force is None
        words = [formula for formula, has_verb in self.words.get(k, ()) if not (has_verb and is_conclusion)]
        is_described = all(map(is_range, said.relations)) and (
            scope.kind != "proof" or force is not None or bool(words)
        )
        is_conditional = any(s.force == "if" for s in self.stances) or bool(self.doubts)
        is_certain = not stance.is_hedged and (
            force is not None or defines or is_described or not said.relations
        )
        # With no cue, "k = n" of a known k is a case that is being mentioned.
        equations = [
            r for r in said.relations if isinstance(r, Rel) and r.op == "=" and isinstance(r.left, Var)
        ]
        is_mention = force is None or (patterns.MENTIONS.search(stance.lead) and force != "define")
        is_certain &= not (
            is_mention
            and not said.is_defining
            and not all(self.assertions.roles.is_new(r.left) for r in equations)
        )
        is_certain &= not (is_conclusion and is_last and said.relations and not defines)
        is_certain &= not (force == "exists" and scope.kind == "statement" and not is_described)
        is_sure = is_certain and not (is_conditional and force in (None, "where"))
        for known in self.with_members(k, [Known(f, place, is_sure) for f in (*said.relations, *words)]):
            is_definition = defines and known.formula in said.relations[:1]
            assigns = said.is_defining or patterns.PUTS_IN.search(stance.lead)
            if not (assigns and self.reassigns(known)):
                self.add(self.scoped(known, is_definition, stance, said.is_defining), stance)
        outline.add(*(Known(formula, place, certain=False) for formula in said.perhaps))
        self.note_notions(k, is_certain=is_certain and not is_conditional and not (is_conclusion and is_last))

    def note_notions(self, k: int, *, is_certain: bool) -> None:
        for known in self.notions(k):
            is_sure = is_certain and not self.is_particular
            self.added.append(replace(known, certain=is_sure and known.certain))
            self.outline.add(self.added[-1])

    def reassigns(self, known: Known) -> bool:
        """An assignment such as x := x/2 is no equation, and ends what was known of its symbol."""
        match known.formula:
            case Rel("=", Var() | Indexed() as head, body) if head in body.walk():
                self.outline.change({head.name}, known.place)
                return True
        return False

    def add(self, known: Known, stance: Stance) -> None:
        outline, text = self.outline, self.sentence.text
        kind, definition = outline.scope.kind, known.definition
        is_notation = (
            definition is not None
            and bool(definition.body.free)
            and (
                (bool(definition.parameters) and definition.name not in _REUSED and not is_update(definition))
                or kind == "definition"
                or bool(patterns.MAKES_NOTATION.search(text))
            )
        )
        # The items of a definition may be the conditions under which a thing earns its name.
        is_notation &= kind != "definition" or outline.scopes[-1].kind != "layout" or stance.force == "define"
        if (
            definition
            and is_update(definition)
            and self.parsing.letter(definition.name) in outline.updated_once
        ):
            outline.only_rules.append(definition)
        is_one_of_several = definition is not None and bool(patterns.ALTERNATIVES.search(text))
        is_example = definition is not None and kind == "section" and bool(patterns.AN_EXAMPLE.search(text))
        is_notation &= not (is_one_of_several or is_example)
        is_chosen = bool(definition and not definition.parameters and patterns.PICKS.search(stance.lead))
        known = replace(known, is_chosen=is_chosen)
        is_new = definition is not None and self.assertions.roles.is_new(definition.head)
        is_everywhere = patterns.EVERYWHERE.search(text) and not patterns.HERE_ONLY.search(text)
        if _gives_a_value(known.formula) and not patterns.WHOLE_DOCUMENT.search(text):
            is_everywhere = None
        if kind in ("section", "definition") and known.certain and (is_notation or is_everywhere):
            known = replace(known, is_lasting=True)
        if (kind == "definition" and is_notation) or (
            kind == "statement" and stance.force == "where" and is_new and known.certain
        ):
            outline.scope.exported.append(known)
        is_value = bool(definition and not definition.body.free and isinstance(definition.head, Var))
        is_passing = (
            is_value
            or is_example
            or stance.force in ("suppose", "solve")
            or (definition and patterns.HERE_ONLY.search(text))
            or patterns.A_CASE.search(text)
        )
        is_part = kind == "statement" and patterns.A_PART.match(text)
        if (is_part or (is_passing and kind in ("section", "proof", "aside"))) and not known.is_lasting:
            known = replace(known, is_passing=True)
            outline.until_break += [known] * (kind == "section" and "assum" not in text)
        # A value that is only tried, as in "taking p = 2 recovers", does not outlast its sentence.
        if is_value and not patterns.SUPPOSES.match(text) and kind in ("section", "proof"):
            self.tried.append(known)
        self.compared += [known] * (is_one_of_several and kind == "section")
        if kind == "statement" and outline.scope.claims and not (is_new or patterns.GLOSSES.match(text)):
            outline.scope.afterthoughts.append(known)
        members = None if patterns.LIMITS_AN_EXTREMUM.search(text) else of_each_member(known)
        outline.add(known, *filter(None, [members, smoothness_in(known)]))
        self.added.append(known)
        self.assertions.roles.note(known.formula)

    def assertion(self, k: int, math: Math, stance: Stance) -> int:
        """Make the steps of a display or of an asserted formula, and count the claims among them."""
        outline = self.outline
        outer = outline.held
        if stance.force not in HYPOTHESES:
            ranges = [known.formula for known in self.local if known.formula]
            outline.introduce(self.general, ranges, as_range=True)
        local = [*map(in_force, self.limiting(k)), *self.implied]
        if self.is_a_ground_for_the_rest(k):
            local = [replace(known, certain=known.certain and not known.is_a_case) for known in local]
        outline.add(*local, *(Known(f, self.place(math.at), certain=False) for f, _ in self.words.get(k, ())))
        sentence, is_reason = self.sentence, k in self.reasons
        is_given = is_reason and not (stance.is_hedged or stance.is_denied or self.doubts)
        is_given &= outline.scope.kind != "statement" and all(s.force != "if" for s in self.stances)
        looks_back = is_reason and bool(patterns.EXPLAINS.search(sentence.text))
        looks_back &= len(self.said) == len(sentence.formulas)
        references = [*sentence.references, *sentence.nearby]
        context = Surroundings(
            stance,
            sentence.references,
            references,
            self.doubts,
            sentence.theorems,
            is_reason,
            is_given,
            looks_back,
            self.general,
            bool(self.general) and self.is_all_read,
            sentence.context,
            sentence.appeals,
            "" in sentence.marks,
            self.is_particular or not outline.scope.picked.isdisjoint(letters_in(math.all_tokens)),
            bool(patterns.BY_INDUCTION.search(sentence.text)),
            0 not in self.said and bool(patterns.NAMES_A_SETTING.match(sentence.text)),
            frozenset(self.narrowed),
        )
        claims, stated = self.assertions.take(math, self.said.get(k), context)
        passing = {*outer, *local}
        outline.held = (*outer, *(known for known in outline.held if known not in passing))
        is_supposed = "so that" in stance.lead and patterns.CUES["suppose"].match(sentence.text)
        if is_given or (is_supposed and not stance.is_denied and not stance.is_hedged):
            place, said = self.place(math.at), {known.formula for known in outer if known.certain}
            reason = replace(place, steps=(reason_at(f"{place.file}:{place.line}"),) * is_given)
            words = [Known(formula, reason) for formula, _ in self.words.get(k, ())]
            found = (
                [*self.with_members(k, words), *self.notions(k)] if k in self.said and not self.local else []
            )
            self.assertions.give([replace(g, place=reason) for g in found if g.formula not in said], context)
        is_hypothesis = outline.scope.kind == "statement" and stance.force in ("introduce", "suppose", "if")
        if is_hypothesis and len(stated) < max(len(math.chains), 1):
            self.mark_unread(letters_in(math.all_tokens))
        if stance.force == "if" and math.displays:
            self.displayed_condition([known for known, _ in stated], math, stance)
            return claims
        assigns = any(link.sign[0].text == r"\coloneqq" for chain in math.chains for link in chain)
        for known, defines in stated:
            if not (assigns and defines and self.reassigns(known)):
                self.add(self.scoped(known, defines, stance, defines), stance)
        return claims
