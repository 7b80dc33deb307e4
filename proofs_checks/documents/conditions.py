"""The "if", "for all" and "where" of one sentence, and what they do to its other formulas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from proofs_checks.documents import patterns
from proofs_checks.documents.assertions import Assertions
from proofs_checks.documents.holdings import doubted
from proofs_checks.documents.known import Known, definition_of, is_marker, subscript_letters
from proofs_checks.documents.notions import Notions
from proofs_checks.documents.prose import clauses, optima
from proofs_checks.documents.prose.forces import HYPOTHESES, LOCAL, Stance
from proofs_checks.documents.prose.sentences import Math, Sentence, numbers_in
from proofs_checks.documents.steps import UNREAD_CONDITION
from proofs_checks.documents.understanding import Understanding
from symbolic.latex.names import name_of
from symbolic.latex.tokens import written
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Apply, Norm, Property
from symbolic.syntax.tree import ZERO, Binder, Call, Node, Rel, Var

_UNDER_AN_EXTREMUM = re.compile(r"\\(?:max|min|sup|inf) ?_[ {]*(\\[a-z]+|[A-Za-z])")


def _is_size(term: Node) -> bool:
    """Whether it is the absolute value or a norm of one letter."""
    is_measured = isinstance(term, Norm) or (isinstance(term, Call) and term.name == "abs")
    return is_measured and isinstance(term.children[0], Var)


class Conditions(Understanding):
    def __init__(self, assertions: Assertions, sentence: Sentence) -> None:
        super().__init__(sentence, assertions.parsing, assertions.outline)
        self.assertions = assertions
        self.local: list[Known] = []
        """The conditions that hold within the sentence."""
        self.sources: dict[Node | None, int] = {}
        """For each of those, the number of the formula that gives it."""
        self.implied: list[Known] = []
        """What the sets after its "for all" say of their members."""
        self.general: list[Node] = []
        """The terms after its "for all"."""
        self.narrowed: set[str] = set()
        """The letters among those whose range is limited in words that were not read."""
        self.doubts: list[str] = []
        self.is_confined = False
        """Whether it holds over a range that was not read."""
        self.is_particular = bool(patterns.SOME_ONLY.search(sentence.text))

    def find_conditions(self) -> None:
        for k in self.said:
            if self.stances[k].force in LOCAL and not self.defines(k):
                self.condition(k)
        self.end_inner_ranges()
        displayed = [s.force for k, s in enumerate(self.stances) if k not in self.said]
        if "if" in displayed and "assert" in displayed[: displayed.index("if")]:
            self.doubts.append(UNREAD_CONDITION)

    def place(self, at: int) -> Place:
        return Place("text", *self.assertions.place(at))

    def condition(self, k: int) -> None:
        said, stance, place = self.said[k], self.stances[k], self.place(self.sentence.formulas[k].at)
        is_general = stance.force == "each"
        is_constant = f"@{k}-" in self.sentence.text  # as the L of "an L-smooth function"
        if is_general and not (k and patterns.RESTRICTS.fullmatch(stance.lead)):
            sizes = (side for r in said.relations for side in r.children if _is_size(side))
            self.general += [*(() if is_constant else said.terms), *(side.children[0] for side in sizes)]
        if is_general and patterns.SUCH_ONLY.search(self.sentence.text.replace(f"@{k}", "#", 1)):
            self.narrowed.update(name for term in said.terms for name in term.free)
        marks = ("",) if is_general else ()
        is_certain = not (stance.is_hedged or stance.is_denied or clauses.is_excluded(self.sentence.text, k))
        formulas = [*said.relations, *(formula for formula, _ in self.words.get(k, ()))]
        existing = (term for n in self.terms if self.stances[n].force == "exists" for term in self.terms[n])
        some = {name for term in existing for name in term.free}
        own = [
            Known(f, place, is_certain, general=marks, is_supposed=not some.isdisjoint(subscript_letters(f)))
            for f in formulas
        ]
        self.local += self.with_members(k, [replace(known, is_a_case=stance.force == "if") for known in own])
        self.local += [Known(formula, place, certain=False) for formula in said.perhaps]
        self.sources = {known.formula: k for known in self.local} | self.sources
        self.implied += self.notions(k) if is_certain and is_general else ()
        # Unread words of a theorem are marked as such. Elsewhere "x is feasible" would pass for its opposite.
        is_vague = all(map(is_marker, formulas)) if self.outline.scope.kind != "statement" else not formulas
        if not said.is_read or not is_certain or (stance.force == "if" and is_vague):
            self.doubts.append(UNREAD_CONDITION)
        self.is_confined |= is_general and not said.is_read

    def limiting(self, k: int) -> list[Known]:
        """The conditions, as they bear on the formula with this number."""
        found = []
        for known in self.local:
            source = self.sources.get(known.formula, k)
            reach = "surely" if source == k else clauses.reach(self.sentence.text, self.stances, source, k)
            is_doubted = known.certain and reach != "surely"
            found.append(replace(known, certain=False, may_limit=reach == "perhaps") if is_doubted else known)
        return found

    def glosses(self, *, after_claims: bool = False) -> list[Known]:
        """What a sentence adds after ", where", unless that speaks of a letter of its "for all"."""
        forces = [stance.force for stance in self.stances]
        first = next((k for k in range(1, len(forces)) if self._opens_a_gloss(k)), 0)
        before, after = set(forces[:first]), set(forces[first:])
        main = {"assert"} if after_claims else {"suppose", "introduce", "define"}
        is_plain = before <= {*main, "each"} and after == {"where"}
        if not (first and is_plain) or self.doubts or self.is_particular or self.is_confined:
            return []
        letters = {name for term in self.general for name in term.free} | self.dummies()
        own = (known for known in self.local if self.sources.get(known.formula, 0) >= first)
        return [
            known
            for known in own
            if letters.isdisjoint(known.names) and not subscript_letters(known.formula or ZERO)
        ]

    def dummies(self) -> set[str]:
        """The x of "let h(x) = ..." and the j of a sum over j. Their ranges end with the sentence."""
        found: set[str] = set()
        for math in self.sentence.formulas:
            found.update(
                name_of((letter,)) for letter in _UNDER_AN_EXTREMUM.findall(written(math.all_tokens))
            )
        for k, said in self.said.items():
            for relation in said.relations:
                found |= {part.index for part in relation.walk() if isinstance(part, Binder)} - relation.free
                match relation:
                    case Rel("=", Apply(_, points)) if self.stances[k].force in HYPOTHESES:
                        found.update(point.name for point in points if isinstance(point, Var))
        return found

    def _opens_a_gloss(self, k: int) -> bool:
        follows_a_display = self.sentence.formulas[k - 1].displays
        opening = patterns.OPENS_A_GLOSS_ON_A_DISPLAY if follows_a_display else patterns.OPENS_A_GLOSS
        return bool(opening.fullmatch(self.stances[k].lead))

    def end_inner_ranges(self) -> None:
        """In "if it holds for all s < m, then ... for all s <= m", the first range ends with its clause."""
        clause = patterns.RANGE_IN_A_CONDITION.search(self.sentence.text)
        numbers = numbers_in(clause[0]) if clause else []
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

    def displayed_condition(self, stated: Sequence[Known], math: Math, stance: Stance) -> None:
        after = self.sentence.text.partition(f"@{self.sentence.formulas.index(math)}")[2]
        is_whole = len(stated) == sum(map(len, math.chains)) > 0 and "unless" not in stance.lead
        is_whole &= bool(patterns.ENDS_A_CONDITION.match(after))
        if is_whole and all(k.certain and not k.general and not k.provided for k in stated):
            self.local += stated
        else:
            self.local += doubted(stated)
            self.doubts.append(UNREAD_CONDITION)

    def notions(self, k: int) -> list[Known]:
        math = self.sentence.formulas[k]
        read = partial(self.parsing.said, position=math.position, log_base=self.outline.log_base)
        place, relations = self.place(math.at), self.said[k].relations
        may_be_random = partial(self.parsing.may_be_random, position=math.position)
        notions = Notions(self.sentence, k, self.terms, read, place, self.may_be_nonconvex, may_be_random)
        found = [
            *self.with_members(k, notions.found()),
            *optima.described(self.sentence, k, self.terms, relations, place),
        ]
        return doubted(found) if patterns.RESPECTIVELY.search(self.sentence.text) else found

    def may_be_nonconvex(self, function: Node) -> bool:
        is_convex = any(k.certain and k.formula is Property("convex", (function,)) for k in self.outline.held)
        return not is_convex and "nonconvexity" in self.parsing.usage.topics

    def is_singled_out(self, k: int) -> bool:
        """As the i of "there is an i <= n such that"."""
        after = self.sentence.text.partition(f"@{k}")[2]
        return self.stances[k].force != "each" and bool(patterns.SINGLES_OUT.match(after))

    def scoped(self, known: Known, defines: bool, stance: Stance, surely: bool) -> Known:
        """A hypothesis or a definition, under the "for all" and the "if" of its sentence."""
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
        is_conditional = any(s.force == "if" for s in self.stances)
        is_conditional |= any(names.isdisjoint(c.free) for c in known.provided)
        is_whole = not (is_conditional and any(k.provided for k in self.local))
        conditions += known.provided
        may_define = defines and not is_conditional
        definition = definition_of(known.formula, known.place, surely=surely) if may_define else None
        is_particular = self.is_particular or bool(patterns.INDUCTION_HYPOTHESIS.search(self.sentence.text))
        if self.outline.scope.counters is not None and stance.force == "suppose":
            is_particular |= not patterns.FOR_ALL.search(self.sentence.text)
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
        if definition:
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
            if isinstance(t, Var) and (not self.said[k].relations or self.is_singled_out(k))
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
