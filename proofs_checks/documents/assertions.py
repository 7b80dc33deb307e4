"""Turn the links of a display into steps, and keep those that later steps may use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from proofs_checks.documents import patterns
from proofs_checks.documents.displays.chains import ChainLink, chains_of
from proofs_checks.documents.displays.remarks import formulas_among
from proofs_checks.documents.displays.rows import rows_of
from proofs_checks.documents.earlier import Earlier
from proofs_checks.documents.known import (
    Known,
    definition_of,
    is_head,
    is_range,
    is_telling,
    projected,
    reason_at,
)
from proofs_checks.documents.outline import Outline
from proofs_checks.documents.parsing import Parsing, Said, side
from proofs_checks.documents.pending import Pending, Steps
from proofs_checks.documents.prose.forces import Stance
from proofs_checks.documents.prose.sentences import Math
from proofs_checks.documents.roles import Roles
from proofs_checks.documents.standing import appealed_to, sets_aside
from proofs_checks.documents.steps import ABSURD, CHOSEN, DENIED, RECALLED, SYMMETRIC, DocumentStep, Typed
from proofs_checks.documents.tex.blocks import Comment, Display
from symbolic.latex.symbols import COMPARISONS, OTHER_RELATIONS
from symbolic.latex.tokens import BROKEN, Refusal, written
from symbolic.sorts.setting import Place
from symbolic.syntax.errors import MAX_LENGTH
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node, Op, Rel, Var

_NOT_JUDGED = {
    "definition": "it is a definition",
    "assumption": "it is an assumption, a constraint or an equation to solve",
    "other": "it is not asserted",
}


@dataclass(frozen=True)
class Surroundings:
    """What the sentence around a formula says of it."""

    stance: Stance
    own: Sequence[str]
    """The labels that it names."""
    references: Sequence[str]
    """The labels that it or the sentences beside it name."""
    doubts: Sequence[str]
    theorems: frozenset[str]
    is_reason: bool
    """Whether it is put forward in support of something, as after "since"."""
    is_given: bool
    """Whether it is a reason that no word or condition limits."""
    looks_back: bool
    """Whether it is a reason for the display of the sentence before."""
    general: Sequence[Node]
    """The symbols after its "for all"."""
    is_all_read: bool
    """Whether none of its words may hide a limit on them."""
    words: str
    """Those of its sentence, and of the sentences beside it."""
    appeals: frozenset[str]
    """The properties that those call on."""
    has_citation: bool
    is_particular: bool
    """Whether it speaks only of some members of a sequence."""
    opens_an_induction: bool
    names_a_setting: bool
    narrowed: frozenset[str]
    """The letters after its "for all" whose range is limited in words that were not read."""


def _joined(first: Op, second: Op) -> Op | None:
    """The relation between the ends of two links."""
    if "=" in (first, second):
        return first if second == "=" else second
    return min(first, second, key=len) if first[0] == second[0] != "!" else None


def _why_not_judged(link: ChainLink, step: DocumentStep) -> str:
    if link.sign[0].text in COMPARISONS and len(link.sign) == 1:
        return _NOT_JUDGED[step.role]
    return "it is " + OTHER_RELATIONS.get(link.sign[0].text, OTHER_RELATIONS[r"\not"])


class Assertions(Steps):
    def __init__(
        self,
        outline: Outline,
        parsing: Parsing,
        place: Callable[[int], tuple[str, int]],
        comment: Callable[[Comment], None],
    ) -> None:
        super().__init__(parsing, Earlier(outline))
        self.outline, self.place, self.comment = outline, place, comment
        self.skips_next = False
        self.roles = Roles(outline)
        self._last_claims: list[Pending] = []
        self._last_display: list[Pending] = []

    def take(
        self, math: Math, inline: Said | None, context: Surroundings
    ) -> tuple[int, list[tuple[Known, bool]]]:
        """How many claims the formula makes; and what it assumes, each with whether that is a definition."""
        outline, first, stated = self.outline, len(self.pending), list[tuple[Known, bool]]()
        if inline is not None:
            if not self._is_a_claim(inline):
                place = Place("text", *self.place(math.at))
                is_given = context.is_given and not inline.is_defining
                found = [
                    self._recalled(f, math, context)
                    if is_given and isinstance(f, Rel) and is_range(f)
                    else Known(f, place, certain=False)
                    for f in inline.relations
                ]
                self.give(found, context)
                outline.add(*(Known(f, place, certain=False) for f in inline.perhaps))
                return 0, []
            math.chains = list(chains_of(rows_of(Display("displaymath", tuple(math.tokens), math.at))))
        self._heed_interludes(math)
        if math.displays and patterns.CONTRASTS.match(context.stance.lead):
            self.earlier.set_aside({pending.step.id for pending in self._last_display})
        own, read, before = [c for display in math.displays for c in display.comments], 0, outline.held
        skipped, self.skips_next = self.skips_next and not inline, self.skips_next and bool(inline)
        skipped |= any(comment.keyword == "skip" for comment in own)
        results = len(self.earlier.results)
        for chain in math.chains:
            while read < chain[-1].row.comments:
                self.comment(own[read])
                read += 1
            stated += self._chain(math, chain, context, skipped)
        if own:
            outline.held, self.skips_next = before, False
        for pending in self._explained(context):
            pending.named += self.earlier.results[results:]
        self._last_claims = self.pending[first:] or self._last_claims
        self._last_display = self.pending[first:] if math.displays else self._last_display
        return len(self.pending) - first, stated

    def _is_a_claim(self, inline: Said) -> bool:
        """A mere range is none: its few symbols would carry it beyond the words that limit it."""
        is_range_only = all(map(is_range, inline.relations))
        return not (is_range_only or inline.is_defining or self.outline.scope.kind == "float")

    def _heed_interludes(self, math: Math) -> None:
        """An equation in the words between two rows may give a symbol a new meaning."""
        outline = self.outline
        for tokens in (t for row in math.rows if row.interlude for t in formulas_among(row.interlude)):
            for said in self.parsing.said(tokens, math.position, outline.log_base).relations[:1]:
                if (made := definition_of(said, Place())) and made.body.size > 1:
                    rivals = (k for k in outline.held if k.definition and k.definition.head is made.head)
                    outline.doubt(k for k in rivals if k.formula is not said and k.place.origin != "comment")

    def give(self, reasons: Sequence[Known], context: Surroundings) -> None:
        """They hold from here on, and in the display that their sentence explains."""
        self.outline.add(*reasons)
        for pending in self._explained(context):
            pending.held += tuple(reasons)

    def _recalled(self, formula: Rel, math: Math, context: Surroundings) -> Known:
        """A range that is given as a reason is a claim of its own, unless it is in force as it stands."""
        for known in self.outline.held:
            if known.formula is formula and known.certain and not known.provided:
                return Known(formula, known.place, is_passing=True, is_reason=known.is_reason)
        step = self._new_step(math.at, math)
        step.goal, step.statement, step.doubts = formula, text(formula), (RECALLED,)
        self._claim(step, self.outline.held, (), math, context)
        place = Place("text", step.file, step.line, (step.id,))
        return Known(formula, place, is_supposed=context.is_particular, is_passing=True, is_reason=True)

    def _claim(
        self,
        step: DocumentStep,
        held: tuple[Known, ...],
        cited: Sequence[str],
        math: Math,
        context: Surroundings,
    ) -> None:
        """`cited` has the labels that stand beside it in its display."""
        outline, earlier, labels = self.outline, self.earlier, (*cited, *context.references)
        own = (*cited, *context.own) if outline.scope.kind == "statement" else labels
        scopes = [] if sets_aside(context.words) else filter(None, map(outline.labelled.get, own))
        assumed = (k for scope in scopes if scope.kind == "assumption" for k in outline.hypotheses_of(scope))
        held = (*earlier.recalled(labels, held), *dict.fromkeys(assumed), *held)
        if context.appeals and not sets_aside(context.words):
            held += appealed_to(context.appeals, held, outline, f"{step.file}:{step.line}")
        named = [known for label in labels for known in earlier.named(label)]
        explained = {pending.step.id for pending in self._explained(context)}
        recent = [known for known in earlier.recent() if explained.isdisjoint(known.place.steps)]
        rederives = bool(patterns.REDERIVES.search(context.words))
        if rederives:
            named, recent = (
                [k for k in results if k.formula is not step.goal] for results in (named, recent)
            )
        step.cites_unread = not all(map(earlier.knows, (*cited, *context.own)))
        step.arbitrary = tuple(
            s for s in context.general if isinstance(s, Var) and s.name not in context.narrowed
        )
        step.tunes = bool(patterns.TUNES.search(context.words))
        step.is_routine = bool(patterns.ROUTINE.search(context.words))
        step.cites_unread |= context.has_citation and step.is_alone
        outline.scope.claims.add(step.id)
        if outline.scope.kind == "statement" and step.goal and any(map(projected, step.goal.walk())):
            outline.scope.subject += " project"
        topics = self.parsing.usage.topics
        theorems = context.theorems.union(
            ["project"] * ("projections" in topics and "other projections" not in topics)
        )
        proving = " ".join(scope.subject for scope in (*outline.scopes, *outline.being_proved))
        step.theorems = tuple(sorted(name for name in theorems if name not in proving and not rederives))
        self.pending.append(Pending(step, held, named, recent, outline.scope, math.position, int(step.id)))

    def _explained(self, context: Surroundings) -> list[Pending]:
        scope = self.outline.scope
        return [pending for pending in self._last_display if context.looks_back and pending.scope is scope]

    def _chain(
        self, math: Math, chain: list[ChainLink], context: Surroundings, skipped: bool
    ) -> list[tuple[Known, bool]]:
        outline, stated = self.outline, list[tuple[Known, bool]]()
        whole: Rel | None = None
        ids: list[str] = []
        outer, case = outline.held, list[Known]()
        for link in chain:
            step = self._step(math, link, skipped)
            goal, place = step.goal, Place("text", step.file, step.line)
            step.is_alone = len(chain) == 1
            step.role = self.roles.of(link, goal, context.stance, step.is_alone)
            conditions, doubts = self._conditions(link, math.position, place)
            if link is chain[0] and chain[1:]:
                case = [replace(k, certain=True) for k in outer if k.is_a_case and k.formula is goal][-1:]
            if step.role != "claim":
                step.skipped = _why_not_judged(link, step)
                if goal and step.role != "other":
                    known = self._stated(link, step, context, conditions, math.position)
                    stated.append((known, step.role == "definition"))
                    is_worked_out = step.role == "definition" and not step.is_alone
                    if is_worked_out and (meaning := definition_of(goal, place, surely=True)):
                        outer += (replace(known, definition=meaning, general=meaning.parameters),)
            elif goal:
                step.doubts = tuple(dict.fromkeys((*step.doubts, *doubts, *self._doubts(goal, context))))
                self._claim(step, (*outer, *conditions), link.references, math, context)
                if context.stance.force == "goal" and step.is_alone and outline.scope.kind == "proof":
                    self._set_out_to_show(goal, place, link, context)
            self.roles.note(goal)
            if not (goal and step.role in ("claim", "definition") and self._is_usable(link, context, doubts)):
                whole = None
                continue
            op = _joined(whole.op, goal.op) if whole else None
            ids = [*(ids if op else []), *[step.id] * (step.role == "claim")]
            whole = Rel(op, whole.left, goal.right) if op and whole else goal
            if outline.scope.kind == "statement":
                outline.scope.goals.update(dict.fromkeys(link.labels, whole))
            if ids:
                doubtful = (replace(k, certain=True, is_a_case=True) for k in outer if k.may_limit)
                under = (*outer, *case, *doubtful, *(known for known in conditions if known.certain))
                made = replace(place, origin="step", steps=tuple(ids))
                result = self._result(Known(whole, made, under=under), link, math, context)
                self._keep(result, step, link, is_kept=link is chain[-1] or bool(link.labels))
        return stated

    def _set_out_to_show(self, goal: Rel, place: Place, link: ChainLink, context: Surroundings) -> None:
        scope = self.outline.scope
        self.outline.add(Known(goal, place, certain=False))  # an induction may go on to suppose it
        is_claim = scope.counters is None or context.opens_an_induction
        scope.goals.update(dict.fromkeys([*[""] * is_claim, *link.labels], goal))

    def _result(self, shown: Known, link: ChainLink, math: Math, context: Surroundings) -> Known:
        """What a chain has shown so far, with the letters that are free in it and the hypotheses it needs."""
        assert shown.formula
        outline, scope, under = self.outline, self.outline.scope, shown.under
        variables = [symbol for symbol, is_free in scope.variables.items() if is_free]
        variables += (*(context.general if context.is_all_read else ()), *self._general(link, math.position))
        own = [k for k in under if scope.kind == "statement" and k not in scope.outer and k.certain]
        assumed = set(own).union(*(set(s.hypotheses) - set(s.outer) for s in outline.being_proved))
        assumed.update(k for k in under if k.is_chosen and k.definition and not k.definition.body.free)
        named = shown.formula.free.union(*(k.names for k in own))
        return replace(
            shown,
            is_supposed=context.is_particular or scope.counters is not None,
            is_reason=context.is_reason,
            sizes=self.parsing.sizes(shown.formula, named, math.position),
            variables=tuple(dict.fromkeys(variables)),
            is_partly_read=not context.narrowed.isdisjoint(shown.formula.free),
            essential=tuple(k for k in under if k.is_a_case or (k in assumed and is_telling(k))),
        )

    def _keep(self, result: Known, step: DocumentStep, link: ChainLink, *, is_kept: bool) -> None:
        """The link alone, and the whole chain up to it if that `is_kept`."""
        if (result.formula is not step.goal or not is_kept) and step.role == "claim":
            place = replace(result.place, steps=(step.id,))
            self.earlier.results.append(replace(result, formula=step.goal, place=place))
        if is_kept:
            self.earlier.keep(result, link.labels)

    def _general(self, link: ChainLink, position: int) -> list[Var]:
        """The letters after a "for all" in the display."""
        terms = (term for tokens in link.general for term in self.parsing.said(tokens, position, None).terms)
        return [term for term in terms if isinstance(term, Var)]

    def _stated(
        self,
        link: ChainLink,
        step: DocumentStep,
        context: Surroundings,
        conditions: list[Known],
        position: int,
    ) -> Known:
        assert step.goal
        stance = context.stance
        general = tuple(sorted({symbol.name for symbol in self._general(link, position)}))
        is_certain = not (stance.is_hedged or stance.is_denied or link.doubts or stance.force == "each")
        provided = tuple(known.formula for known in conditions if known.formula and known.certain)
        place = Place("text", step.file, step.line)
        known = Known(step.goal, place, is_certain, general=general, provided=provided)
        if stance.force != "if":
            self.earlier.keep_stated(link.labels, known, step.role == "definition")
        return known

    def _is_usable(self, link: ChainLink, context: Surroundings, doubts: list[str]) -> bool:
        """Whether later steps may use it: not if it is hedged, denied, or yet to be shown."""
        stance = context.stance
        is_plain = not (stance.is_hedged or stance.is_denied or context.doubts or doubts or link.doubts)
        return is_plain and stance.force not in ("goal", "exists")

    def _doubts(self, goal: Rel, context: Surroundings) -> list[str]:
        stance, found = context.stance, list(context.doubts)
        if stance.is_hedged or stance.is_denied or stance.force == "exists":
            found.append(DENIED)
        if self.outline.contradicted is not None:
            found.append(ABSURD)
        found += [SYMMETRIC] * bool(patterns.MAY_MIRROR.search(context.words))
        found += [CHOSEN] * (context.names_a_setting or bool(patterns.MAY_CHOOSE.search(context.words)))
        if goal.op == "!=":
            found.append("it may say only that the two sides are not identical")
        return found

    def _conditions(self, link: ChainLink, position: int, place: Place) -> tuple[list[Known], list[str]]:
        found, doubts = list[Known](), list[str]()
        for tokens in (*link.conditions, *link.others):
            said = self.parsing.said(tokens, position, self.outline.log_base)
            is_own, origin = tokens in link.conditions, place
            if tokens in link.grounds:
                file, line = self.place(tokens[0].at)
                origin = Place("text", file, line, (reason_at(f"{file}:{line}"),))
            found += [Known(formula, origin, certain=is_own) for formula in said.relations]
            found += [Known(formula, place, certain=False) for formula in said.perhaps]
            doubts += [f"the condition {written(tokens)} beside it was not read"] * (not said.is_read)
        return found, doubts

    def await_proof(self, labels: Sequence[str] | None) -> None:
        """Bar the steps with these labels, or else the last claims, from use until the scope ends."""
        named = [
            step
            for label in labels or ()
            for known in self.earlier.named(label)
            for step in known.place.steps
        ]
        last = [pending.step.id for pending in self._last_claims if pending.scope is self.outline.scope]
        self.outline.scope.awaited.update(last if labels is None else named)

    def _new_step(self, at: int, math: Math, number: str = "", labels: Sequence[str] = ()) -> DocumentStep:
        file, line = self.place(at)
        title = next((scope.title for scope in reversed(self.outline.scopes) if scope.title), "")
        step = DocumentStep(
            str(len(self.steps)),
            file,
            line,
            "",
            label=", ".join(filter(None, (title, number))),
            is_inline=not math.displays,
        )
        scopes = [*self.outline.scopes, *self.outline.being_proved]
        statements = [scope for scope in scopes if scope.kind == "statement"]
        step.at, step.theorem = at, statements[0].at if statements else None
        step.is_stated = any(scope in self.outline.scopes for scope in statements)
        step.names = (
            *labels,
            *(name for name, scope in self.outline.labelled.items() if scope in scopes[1:]),
        )
        self.steps.append(step)
        return step

    def _step(self, math: Math, link: ChainLink, skipped: bool) -> DocumentStep:
        sign = link.sign[0]
        step = self._new_step(sign.at, math, link.number, link.labels)
        tokens = [*link.left, *link.sign, *link.right]
        reading = self.parsing.reading(tokens, math.position, self.outline.log_base)
        try:
            if skipped:
                raise Refusal("a lemmata comment says to skip it", sign.at)
            if unread := "".join(display.unread for display in math.displays[:1]):
                raise Refusal(unread, sign.at)
            op = "=" if sign.text == r"\coloneqq" else COMPARISONS.get(sign.text)
            if op is None or len(link.sign) > 1:
                raise Refusal("", sign.at)
            left, right = side(link.left, reading, sign, "left"), side(link.right, reading, sign, "right")
            is_reversed = sign.text == r"\coloneqq" and is_head(right) and not is_head(left)
            step.goal = Rel(op, right, left) if is_reversed else Rel(op, left, right)
            step.statement, step.doubts = text(step.goal), (*link.doubts, *reading.doubts)
            letters = {name: reading.letters[name] for name in step.goal.free if name in reading.letters}
            step.source = Typed(
                tuple(link.left),
                sign,
                tuple(link.right),
                replace(reading, letters=letters, spellings={}, read={}),
            )
        except Refusal as refusal:
            where = self.place(refusal.at)
            step.skipped = (
                refusal.cause if where == (step.file, step.line) else f"line {where[1]}: {refusal.cause}"
            )
            step.statement = written([token for token in tokens if token.text != BROKEN][:MAX_LENGTH])
        return step
