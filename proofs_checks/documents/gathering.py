"""Take from one sentence what it assumes, defines and asserts, and keep each for as long as it holds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from proofs_checks.documents import induction, patterns
from proofs_checks.documents.assertions import Assertions, Surroundings
from proofs_checks.documents.known import (
    Known,
    definition_of,
    in_force,
    is_range,
    is_update,
    of_each_member,
    smoothness_in,
    subscript_letters,
)
from proofs_checks.documents.notions import Notions
from proofs_checks.documents.outline import doubted
from proofs_checks.documents.parsing import Said
from proofs_checks.documents.prose import hypotheses, optima
from proofs_checks.documents.prose.forces import HYPOTHESES, LOCAL, Stance
from proofs_checks.documents.prose.sentences import Math, Sentence
from proofs_checks.documents.steps import UNREAD_CONDITION
from proofs_checks.documents.understanding import Understanding, letters_in
from symbolic.latex.names import name_of
from symbolic.latex.tokens import Token
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Apply, Norm, Property
from symbolic.syntax.tree import Call, Indexed, Node, Rel, Var, rel

_REUSED = frozenset("fghuvwxyz")
"""The letters of functions and iterates that each section gives a meaning of its own."""
_LOOP = re.compile(r"(\\?[A-Za-z]+) (?:=|\\gets|\\leftarrow|\\in \\\{) (\d) (?:,.*\\dots|:|\\to|to)")
_JUST_SHOWN = 3
"""How many steps back a sentence may explain a symbol that a display defines."""


def _is_size(term: Node) -> bool:
    """As |x| is of the letter x."""
    is_measured = isinstance(term, Norm) or (isinstance(term, Call) and term.name == "abs")
    return is_measured and isinstance(term.children[0], Var)


def _gives_a_value(formula: Node | None) -> bool:
    return isinstance(formula, Rel) and formula.op == "=" and not formula.right.free


def _tokens_of(math: Math) -> list[Token]:
    return [*math.tokens, *(token for display in math.displays for token in display.tokens)]


def _start_of_a_loop(math: Math, sentence: Sentence) -> tuple[str, int] | None:
    """The counter and the first value of "t = 1, ..., T" or of "t = 1" before "to"."""
    after = sentence.text.partition(f"@{sentence.formulas.index(math)}")[2]
    found = _LOOP.match(" ".join(token.text for token in math.tokens) + after[:3])
    return (name_of((found[1],)), int(found[2])) if found else None


class SentenceReader(Understanding):
    def __init__(self, assertions: Assertions, sentence: Sentence) -> None:
        super().__init__(sentence, assertions.parsing, assertions.outline)
        self.assertions = assertions
        self.local: list[Known] = []
        self.implied: list[Known] = []
        """What the sets after its "for all" say of their members."""
        self.general: list[Node] = []
        self.narrowed: set[str] = set()
        """The letters among those whose range is limited in words that were not read."""
        self.doubts: list[str] = []
        self.is_confined = False
        """Whether it holds over a range that was not read."""
        self.is_particular = bool(patterns.SOME_ONLY.search(sentence.text))
        self.added: list[Known] = []
        self.tried: list[Known] = []
        self.compared: list[Known] = []
        """The definitions that are only options, and end with the sentence."""

    def place(self, at: int) -> Place:
        return Place("text", *self.assertions.place(at))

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
        for k in self.said:
            if self.stances[k].force in LOCAL and not self.defines(k):
                self.condition(k)
        self.end_inner_ranges()
        displayed = [s.force for k, s in enumerate(self.stances) if k not in self.said]
        if "if" in displayed and "assert" in displayed[: displayed.index("if")]:
            self.doubts.append(UNREAD_CONDITION)
        if outline.scope.kind == "statement":
            self.note_variables()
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
                self.update_rules(math, stance)
            if k in late:
                continue
            if k in self.said and (stance.force in (*HYPOTHESES, None) or self.only_defines(k)):
                self.hypothesis(k, self.said[k])
            elif k not in self.said or stance.force == "assert":
                claims += self.assertion(k, math, stance)
        if outline.scope.kind == "statement":
            if not claims and patterns.GLOSSES.match(sentence.text):
                self.assertions.earlier.limit([k for k in self.local if k.certain])
            self.conclusion(claims)
        else:
            values = [k for k in outline.held if k.is_reason and getattr(k.formula, "op", "") == "="]
            outline.doubt([*self.compared, *values, *(() if claims else self.tried)])
            is_settled = all(stance.force not in ("if", "each", "exists", "goal") for stance in self.stances)
            is_aside = not patterns.LOCATES.search(sentence.text)
            said = ((k, k.formula) for k in self.local if k.formula)
            kept = [
                k for k, formula in said if is_range(formula) or (is_aside and isinstance(formula, Property))
            ]
            kept *= is_settled and not self.doubts
            kept = [known for known in kept if not isinstance(known.formula, Rel) or known.formula.op != "="]
            outline.add(*kept, *doubted(known for known in self.local if known not in kept))

    def end_inner_ranges(self) -> None:
        """In "if it holds for all s < m, then ... for all s <= m", the first range ends with its clause."""
        clause = patterns.RANGE_IN_A_CONDITION.search(self.sentence.text)
        numbers = [int(k) for k in re.findall(r"@(\d+)", clause[0])] if clause else []
        ranges = [k for k in self.said if self.stances[k].force == "each"]
        letters = {k: {name for term in self.terms[k] for name in term.free} for k in ranges}
        inner = set().union(*(letters[k] for k in ranges if k in numbers))
        said = [f for k in numbers if k in self.said for f in self.said[k].relations]
        read = (f for k in numbers if k in self.said and k not in ranges for f in self.said[k].relations)
        if len(self.said.keys() & numbers) == len(numbers):
            used = set().union(*(formula.free for formula in read))
            inner -= used.difference(*(letters[k] for k in ranges if k not in numbers))
        over = [k for k in self.local if k.formula in said and not inner.isdisjoint(k.names)]
        self.local = [replace(known, certain=False) if known in over else known for known in self.local]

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
        numbers = (
            int(k)
            for found in patterns.RENAMES.findall(self.sentence.text)
            for k in re.findall(r"\d+", found)
        )
        symbols = [
            term for k in numbers if k in self.said and not self.said[k].relations for term in self.terms[k]
        ]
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
        if patterns.IN_PARTICULAR.match(text) and self.outline.scope.conditions:
            self.outline.add(*doubted(self.local))
        elif claims or (self.local and not self.added) or not (patterns.SUPPOSES.match(text) or self.added):
            is_whole = is_limited and not patterns.OTHER_HALF.search(text)
            self.outline.scope.conditions.append(tuple(self.local if is_whole else doubted(self.local)))

    def note_variables(self) -> None:
        variables, is_read = self.outline.scope.variables, self.is_all_read
        if not is_read:  # "let m be its mean" may speak of any of them
            variables.update(dict.fromkeys(variables, False))
        force = None
        for k, math in enumerate(self.sentence.formulas):
            is_listed = self.stances[k].force is None and self.stances[k].lead.startswith(" and ")
            force, said = (
                force if is_listed else self.stances[k].force,
                Said() if math.displays else self.said[k],
            )
            is_introduced = force in ("introduce", "each") and not math.displays and not self.defines(k)
            for symbol in said.terms if force != "assert" else ():
                if isinstance(symbol, Var | Indexed) and (is_introduced or not is_read or force == "exists"):
                    variables[symbol] = variables.get(symbol, True) and is_read and is_introduced

    def update_rules(self, math: Math, stance: Stance) -> None:
        links, text = [chain[0] for chain in math.chains], self.sentence.text
        is_sure = not (patterns.BY_CHANCE.search(text) or self.is_particular)
        if self.outline.algorithm and (start := _start_of_a_loop(math, self.sentence)):
            self.outline.algorithm.loops[start[0]] = rel(Var(start[0]), ">=", start[1])
        for tokens in [math.tokens, *([*link.left, *link.sign, *link.right] for link in links)]:
            equation = [t._replace(text="=") if t.text in (r"\gets", r"\leftarrow") else t for t in tokens]
            said = self.parsing.said(equation, math.position, self.outline.log_base)
            self.outline.assign(said.relations, self.place(math.at), is_sure=is_sure)
            if patterns.IMPERATIVE.search(stance.lead) and not said.relations:
                self.outline.withdraw(said.terms)

    def condition(self, k: int) -> None:
        said, stance, place = self.said[k], self.stances[k], self.place(self.sentence.formulas[k].at)
        is_general = stance.force == "each"
        is_constant = f"@{k}-" in self.sentence.text  # as the L of "an L-smooth function"
        self.general += said.terms if is_general and not is_constant else []
        sizes = (side for r in said.relations for side in r.children if _is_size(side))
        self.general += [side.children[0] for side in sizes if is_general]
        if is_general and patterns.SUCH_ONLY.search(self.sentence.text.replace(f"@{k}", "#", 1)):
            self.narrowed.update(name for term in said.terms for name in term.free)
        marks = ("",) if is_general else ()
        is_certain = not stance.is_hedged and not stance.is_denied and "unless" not in stance.lead
        formulas = [*said.relations, *(formula for formula, _ in self.words.get(k, ()))]
        some = {
            name
            for n in self.terms
            if self.stances[n].force == "exists"
            for t in self.terms[n]
            for name in t.free
        }
        own = [
            Known(f, place, is_certain, general=marks, is_supposed=not some.isdisjoint(subscript_letters(f)))
            for f in formulas
        ]
        self.local += self.with_members(k, [replace(known, is_a_case=stance.force == "if") for known in own])
        self.local += [Known(formula, place, certain=False) for formula in said.perhaps]
        self.implied += self.notions(k) if is_certain and is_general else ()
        if not said.is_read or not is_certain or (stance.force == "if" and not formulas):
            self.doubts.append(UNREAD_CONDITION)
        self.is_confined |= is_general and not said.is_read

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
            if not (said.is_defining and self.reassigns(known)):
                self.add(self.scoped(known, is_definition, stance, said.is_defining), stance)
        outline.add(*(Known(formula, place, certain=False) for formula in said.perhaps))
        self.note_notions(k, is_certain=is_certain and not is_conditional and not (is_conclusion and is_last))

    def notions(self, k: int) -> list[Known]:
        math = self.sentence.formulas[k]
        read = partial(self.parsing.said, position=math.position, log_base=self.outline.log_base)
        place, relations = self.place(math.at), self.said[k].relations
        may_be_random = partial(self.parsing.may_be_random, position=math.position)
        found = Notions(
            self.sentence, k, self.terms, read, place, self.may_be_nonconvex, may_be_random
        ).found()
        return [
            *self.with_members(k, found),
            *optima.described(self.sentence, k, self.terms, relations, place),
        ]

    def note_notions(self, k: int, *, is_certain: bool) -> None:
        for known in self.notions(k):
            is_sure = is_certain and not self.is_particular
            self.added.append(replace(known, certain=is_sure))
            self.outline.add(self.added[-1])

    def may_be_nonconvex(self, function: Node) -> bool:
        is_convex = any(k.certain and k.formula is Property("convex", (function,)) for k in self.outline.held)
        return not is_convex and "nonconvexity" in self.parsing.usage.topics

    def reassigns(self, known: Known) -> bool:
        """An assignment such as x := x/2 is no equation, and ends what was known of its symbol."""
        match known.formula:
            case Rel("=", Var() | Indexed() as head, body) if head in body.walk():
                self.outline.change({head.name}, known.place)
                return True
        return False

    def scoped(self, known: Known, defines: bool, stance: Stance, surely: bool) -> Known:
        """With the "for all" and the "if" of its sentence."""
        assert known.formula
        general = self.general
        if patterns.AT_ALL_POINTS.search(self.sentence.text):
            general = [a for part in known.formula.walk() if isinstance(part, Apply) for a in part.args]
        names = {s.name for s in general if isinstance(s, Var)}.union(known.general) & known.formula.free
        conditions = [
            k.formula
            for k in self.local
            if k.formula and k.certain and (not k.general or not names.isdisjoint(k.formula.free))
        ]
        is_conditional = any(s.force == "if" for s in self.stances) or any(
            names.isdisjoint(c.free) for c in known.provided
        )
        is_whole = not (is_conditional and any(k.provided for k in self.local))
        conditions += known.provided
        definition = (
            definition_of(known.formula, known.place, surely=surely)
            if defines and not is_conditional
            else None
        )
        is_particular = self.is_particular or patterns.INDUCTION_HYPOTHESIS.search(self.sentence.text)
        if is_particular and subscript_letters(definition.head if definition else known.formula):
            return replace(known, provided=tuple(conditions), is_supposed=True)
        heads = [r.children[0] for said in self.said.values() for r in said.relations[:1]]
        if definition and heads.count(definition.head) > 1:  # by cases, or as in "from s = 1 to s = t"
            return replace(
                known,
                certain=known.certain and bool(conditions),
                general=tuple(sorted(names)),
                provided=tuple(conditions),
            )
        elif definition:
            return replace(
                known,
                certain=known.certain and (isinstance(definition.head, Var) or not self.is_confined),
                definition=definition,
                general=definition.parameters,
                provided=tuple(c for c in conditions if not names.isdisjoint(c.free)),
            )
        if defines and isinstance(known.formula, Rel) and stance.force == "define":
            names |= subscript_letters(known.formula.left) & subscript_letters(known.formula.right)
        provided = [c for c in conditions if is_conditional or not names.isdisjoint(c.free)]
        is_supposed = stance.force in ("suppose", "exists") and self.outline.scope.kind in ("proof", "aside")
        # A letter that the sentence introduces has one value, as the i of "let i be an index with a_i < 1".
        chosen = {
            t.name
            for k, terms in self.terms.items()
            for t in terms
            if isinstance(t, Var) and not self.said[k].relations
        }
        chosen |= self.outline.scope.fixed if stance.force == "suppose" else set()
        is_supposed |= not (chosen - names).isdisjoint(subscript_letters(known.formula))
        return replace(
            known,
            certain=known.certain and is_whole and not self.doubts,
            general=tuple(sorted(names)),
            provided=tuple(provided),
            is_supposed=is_supposed,
            is_partly_read=not names.isdisjoint(self.narrowed),
        )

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
        known = replace(
            known,
            is_chosen=bool(definition and not definition.parameters and patterns.PICKS.search(stance.lead)),
        )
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
        self.tried += [known] * (
            is_value and not patterns.SUPPOSES.match(text) and kind in ("section", "proof")
        )
        self.compared += [known] * (is_one_of_several and kind == "section")
        if kind == "statement" and outline.scope.claims and not (is_new or patterns.GLOSSES.match(text)):
            outline.scope.afterthoughts.append(known)
        outline.add(known, *filter(None, [of_each_member(known), smoothness_in(known)]))
        self.added.append(known)
        self.assertions.roles.note(known.formula)

    def assertion(self, k: int, math: Math, stance: Stance) -> int:
        """Make the steps of a display or of an asserted formula, and count the claims among them."""
        outline = self.outline
        outer = outline.held
        if stance.force not in HYPOTHESES:
            outline.introduce([*self.general], [known.formula for known in self.local if known.formula])
        local = [*map(in_force, self.local), *self.implied]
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
            self.general if self.general and self.is_all_read else (),
            sentence.context,
            sentence.appeals,
            "" in sentence.marks,
            self.is_particular or not outline.scope.picked.isdisjoint(letters_in(_tokens_of(math))),
        )
        claims, stated = self.assertions.take(math, self.said.get(k), context)
        passing = {*outer, *local}
        outline.held = (*outer, *(known for known in outline.held if known not in passing))
        is_supposed = "so that" in stance.lead and patterns.CUES["suppose"].match(sentence.text)
        if is_given or (is_supposed and not stance.is_denied and not stance.is_hedged):
            place, said = self.place(math.at), {known.formula for known in outer if known.certain}
            reason = replace(place, steps=(f"the reason given at {place.file}:{place.line}",) * is_given)
            words = [Known(formula, reason) for formula, _ in self.words.get(k, ())]
            found = (
                [*self.with_members(k, words), *self.notions(k)] if k in self.said and not self.local else []
            )
            self.assertions.give([replace(g, place=reason) for g in found if g.formula not in said], context)
        is_hypothesis = outline.scope.kind == "statement" and stance.force in ("introduce", "suppose", "if")
        if is_hypothesis and len(stated) < max(len(math.chains), 1):
            self.mark_unread(letters_in(_tokens_of(math)))
        if stance.force == "if" and math.displays:
            self.displayed_condition([known for known, _ in stated], math, stance)
            return claims
        assigns = any(link.sign[0].text == r"\coloneqq" for chain in math.chains for link in chain)
        for known, defines in stated:
            if not (assigns and defines and self.reassigns(known)):
                self.add(self.scoped(known, defines, stance, defines), stance)
        return claims

    def displayed_condition(self, stated: Sequence[Known], math: Math, stance: Stance) -> None:
        after = self.sentence.text.partition(f"@{self.sentence.formulas.index(math)}")[2]
        is_whole = len(stated) == sum(map(len, math.chains)) > 0 and "unless" not in stance.lead
        is_whole &= bool(patterns.ENDS_A_CONDITION.match(after))
        if is_whole and all(k.certain and not k.general and not k.provided for k in stated):
            self.local += stated
        else:
            self.local += doubted(stated)
            self.doubts.append(UNREAD_CONDITION)
