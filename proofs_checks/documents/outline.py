"""The scopes of a document, and what is in force at each point of it.

A lemma's hypotheses end with the lemma and come back in its proof. A case ends where the next one begins.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from proofs_checks.documents import patterns
from proofs_checks.documents.holdings import Holdings, beyond, doubted
from proofs_checks.documents.known import Known, has_any_value, in_force, is_of_each_round, subjects
from proofs_checks.documents.scopes import Held, TextScope, kind_of
from proofs_checks.documents.tex.blocks import BRANCH, Begin, Block, Mark, Words, words_of
from symbolic.sorts.setting import Definition, Place
from symbolic.sorts.terms import Apply
from symbolic.syntax.tree import Indexed, Node, Var

_ALGORITHMS = re.compile(r"algo|pseudo|procedure|figure")
_MOST_HELD = 300


def _labels_in(title: Sequence[Block]) -> list[str]:
    return [b.argument.replace(" ", "") for b in title if isinstance(b, Mark) and b.kind == "ref"]


class Outline(Holdings):
    def __init__(self, *, keeps_assumptions: bool = False) -> None:
        self.keeps_assumptions = keeps_assumptions
        """Whether a numbered assumption holds to the end of its section, even where it is not named."""
        self.updated_once: Collection[str] = ()
        """The letters of the sequences for which the whole document has one rule."""
        self.only_rules: list[Definition] = []
        self.assumptions: list[TextScope] = []
        self.scopes = [TextScope("", "section", ())]
        self.labelled: dict[str, TextScope] = {}
        self.statements: list[TextScope] = []
        self.awaited: TextScope | None = None
        """The statement that the next proof is of, unless that names another."""
        self.until_break: list[Known] = []
        self.contradicted: Held | None = None
        """What was in force where an argument by contradiction began."""
        self._absurd_depth = 0
        """How many scopes were open there."""
        self.sequences: set[str] = set()
        """The names of those that algorithms have set."""
        self.defined_in_cases: set[Node] = set()
        """The symbols that the earlier cases of this section have defined."""
        self.new_section()

    @property
    def scope(self) -> TextScope:
        """The innermost one that has a meaning."""
        return next(scope for scope in reversed(self.scopes) if scope.kind != "layout")

    @property
    def is_assuming(self) -> bool:
        """Whether what is said here is a hypothesis with no word to say so."""
        innermost = self.scopes[-1]
        return (self.scope.kind == "assumption" or innermost.is_supposed) and not innermost.has_alternatives

    @property
    def log_base(self) -> Node | None:
        return next((scope.log_base for scope in reversed(self.scopes) if scope.log_base), None)

    @property
    def being_proved(self) -> list[TextScope]:
        return [scope.proves for scope in self.scopes if scope.proves]

    @property
    def algorithm(self) -> TextScope | None:
        return next((scope for scope in self.scopes if _ALGORITHMS.search(scope.name)), None)

    @property
    def is_in_a_branch(self) -> bool:
        return any(scope.name == BRANCH for scope in self.scopes)

    def _end_algorithm(self, scope: TextScope) -> None:
        """Where two algorithms set one sequence, a theorem must name the one that it means."""
        scope.exported, names = scope.lines.rules(), scope.lines.sequences()
        rivals, self.sequences = names & self.sequences, names | self.sequences
        self.drop(lambda known: bool(known.definition and known.definition.name in rivals))
        self.add(*(k for k in scope.exported if k.definition and k.definition.name not in rivals))

    def introduce(
        self, symbols: Sequence[Node], kept: Sequence[Node] = (), *, as_range: bool = False
    ) -> None:
        """A letter that is introduced anew loses what the prose said of it before.

        One that only gets a range, as in "summing over t <= T", keeps what is said of each of its rounds.
        """
        names = {symbol.name for symbol in symbols if isinstance(symbol, Var | Indexed)}
        if not symbols:
            return
        own = set(self.held) - set(self.scope.outer) if self.scope.kind in ("statement", "assumption") else ()

        def is_shadowed(known: Known) -> bool:
            if (
                (names.isdisjoint(known.names) and not known.definition)
                or known.place.origin == "comment"
                or known in own
                or known.formula in kept
                or (known.is_lasting and not known.definition)
            ):
                return False
            if known.definition:
                head = known.definition.head
                return head in symbols or (isinstance(head, Apply) and head.function in symbols)
            parts = known.formula.walk() if known.formula else ()
            about = {part for part in parts if isinstance(part, Var | Indexed)}
            return not about.isdisjoint(symbols) and not names.isdisjoint(known.names)

        shadowed = list(filter(is_shadowed, self.held))
        if as_range and all(is_of_each_round(known, names) for known in shadowed if known.certain):
            shadowed = [known for known in shadowed if not known.certain]
        self.drop(shadowed.__contains__)

    def new_section(self) -> None:
        """Comments, notation and what holds "throughout" go on. The rest only may."""
        while len(self.scopes) > 1 and self.scopes[-1].name == "":
            self.end("")
        if len(self.scopes) > 1:
            return
        own = [k for k in self.held if k.is_lasting and not self._is_by_cases(k)]
        self.end_cases()
        self.add(*beyond(tuple(own), self.held))
        self.defined_in_cases.clear()
        lasting = [known for known in self.held if known.is_lasting or known.place.origin == "comment"]
        ended = [
            replace(k, is_bygone=True)
            if k.certain and not (k.is_passing or k.is_supposed or k.is_chosen)
            else k
            for k in beyond(self.held, lasting)
        ]
        self.held = (*doubted(ended)[-_MOST_HELD:], *lasting)
        self.perhaps_proved: set[TextScope] = set()
        """The statements whose proof may have begun, though no scope is known to be that proof."""
        self.awaited, self.earlier_assumptions = None, len(self.assumptions)
        self.scope.fixed.clear()
        self.before_subsections: Held | None = None
        self.headings: dict[int, tuple[Collection[str], Held]] = {}
        """At each level, the words of the last one and what was in force there."""
        self.new_mark()

    def resume_the_rules(self) -> None:
        """A section of proofs is about the method that the document has, if it has only one."""
        ended = [known for known in self.held if known.is_bygone and known.definition in self.only_rules]
        self.add(*(replace(known, certain=True, is_bygone=False) for known in ended))

    def paragraph_ends(self) -> None:
        if self.scope.kind == "section":
            self.scope.awaited.clear()
        if self.scope.kind == "section" and self.until_break:
            self.doubt(self.until_break)
            self.until_break = []

    def passing(self) -> list[Known]:
        return [known for known in beyond(self.held, self.scope.outer) if known.is_passing and known.certain]

    def new_subsection(self) -> None:
        """What a section says before its first subsection holds in all of them."""
        if self.before_subsections is None:
            self.before_subsections = self.held
        own = beyond(self.held, self.before_subsections)
        self.doubt(k for k in own if k.formula and k.is_passing and k.place.origin != "comment")

    def new_heading(self, level: int, words: Collection[str]) -> None:
        """Headings with a word in common, as "Convex case" and "General case", set out alternatives."""
        last_words, before = self.headings.get(level, ((), ()))
        if not set(words).isdisjoint(last_words):
            self._doubt_since(before)
        if self.scope.kind == "proof":
            self.doubt(self.passing())
        self.headings = {n: last for n, last in self.headings.items() if n < level}
        self.headings[level] = words, self.held

    def _doubt_since(self, before: Held) -> None:
        """Comments and what outlasts a section stay certain."""
        own = beyond(self.held, before)
        self.doubt(k for k in own if k.formula and not k.is_lasting and k.place.origin != "comment")

    def new_case(self) -> None:
        scope = self.scopes[-1]
        if scope.before_cases is None:
            self.drop(lambda known: (known.is_supposed or known.is_reason) and known not in scope.outer)
            scope.before_cases = self.held
        scope.cases += 1
        ended = beyond(self.held, scope.before_cases)
        self.defined_in_cases.update(known.definition.head for known in ended if known.definition)
        self.held = scope.before_cases
        self.new_mark()

    def _is_by_cases(self, known: Known) -> bool:
        return known.definition is not None and known.definition.head in self.defined_in_cases

    def leave_a_condition(self, place: Place) -> None:
        """What an "if" may still have limited is over. Its symbols may lie on either side of it."""
        over = [known for known in self.held if known.may_limit]
        self.drop(over.__contains__)
        tested = dict.fromkeys(s for k in over if k.formula for s in subjects(k.formula))
        self.add(*(Known(has_any_value(symbol), place, certain=False) for symbol in tested))

    def doubt_the_last_case(self) -> None:
        scope = self.scopes[-1]
        if scope.before_cases is not None and scope.cases > 1:
            self._doubt_since(scope.before_cases)

    def end_cases(self) -> None:
        scope = self.scopes[-1]
        scope.cases = 0
        if scope.before_cases is not None:
            self.held, scope.before_cases = scope.before_cases, None

    def suppose_the_contrary(self) -> None:
        self.contradicted, self._absurd_depth = self.held, len(self.scopes)
        self.new_mark()

    def reach_a_contradiction(self) -> None:
        before, self.contradicted = self.contradicted, None
        if before is not None:
            self.drop(lambda known: known not in before and known.place.origin != "comment")

    def named_statement(self, title: Sequence[Block]) -> TextScope | None:
        """The one that a title such as "Proof of Lemma 3" names. None if it names several."""
        words = " ".join(words_of(title).lower().split())
        if labels := _labels_in(title):
            return None if labels[1:] and " and " in f" {words} " else self.labelled.get(labels[0])
        return next(
            (
                s
                for s in self.statements
                if re.search(rf"\b{re.escape(s.title.lower())}(?![\d.]\d|\d)", words) and " " in s.title
            ),
            None,
        )

    def guess_statements(self, title: Sequence[Block]) -> set[TextScope]:
        """Those that a proof may be of: all that its title names, or else the last theorem with no proof."""
        if _labels_in(title) or re.search(r"\d", words_of(title)):
            return set(filter(None, map(self.labelled.get, _labels_in(title))))
        return set([s for s in self.statements if not s.proof and s.title.startswith("Theorem")][-1:])

    def begin(self, block: Begin) -> None:
        kind = kind_of(block)
        if kind == "statement" and self.scope.kind == "section":
            self.doubt(known for known in self.held if known.is_reason)  # they served an argument before it
        scope = TextScope(block.name, kind, self.held, f"{block.heading} {block.number}".strip(), at=block.at)
        scope.subject = words_of(block.title).lower()
        if kind == "proof":
            names_one = any(
                isinstance(b, Mark) or (isinstance(b, Words) and patterns.STATEMENTS.search(b.text.lower()))
                for b in block.title
            )
            unnamed = self._up_to_here(self.scope) if self.scope.kind == "statement" else self.awaited
            self.open_proof(scope, self.named_statement(block.title) if names_one else unnamed)
            if not scope.proves:
                scope.awaited.update(*(statement.claims for statement in self.guess_statements(block.title)))
            return
        self.scopes.append(scope)
        if kind != "layout":
            self.paragraph_ends()
        if kind not in ("layout", "statement"):  # a statement is marked once it has words that are not plain
            scope.mark = self.new_mark()

    def _up_to_here(self, statement: TextScope) -> TextScope:
        """A statement whose proof stands inside it ends where that begins."""
        statement.hypotheses = self.held
        return statement

    def open_proof(self, scope: TextScope, statement: TextScope | None) -> None:
        if (
            len(self.scopes) > 1
            and self.scopes[-1].name == ""
            and statement in (None, self.scopes[-1].proves)
        ):
            statement = self.scopes[-1].proves
        self.scopes.append(scope)
        self.awaited = None
        self.perhaps_proved -= {statement}
        if statement and statement.kind == "statement":
            scope.proves, scope.title, statement.proof = statement, f"Proof of {statement.title}", scope
            # A deferred proof goes back to what held at its statement, with the notation made since.
            defined = {k.definition.head for k in statement.hypotheses if k.definition}
            since = [
                k
                for k in beyond(self.held, statement.hypotheses)
                if k.place.origin == "comment"
                or (k.is_lasting and not (k.definition and k.definition.head in defined))
            ]
            conditions = [known for sentence in statement.conditions for known in sentence]
            self.held = (*statement.hypotheses, *since)
            self.doubt(statement.afterthoughts)
            if not any(statement.conditions[1:]):
                ranges = (known.formula for known in conditions if known.formula and known.general)
                self.introduce([symbol for formula in ranges for symbol in subjects(formula)])
                self.add(*map(in_force, conditions))
            else:
                self.add(*doubted(conditions))
            scope.inherited = beyond(self.held, (*statement.outer, *since))
        scope.mark = self.new_mark()

    def end(self, name: str) -> None:
        if not any(scope.name == name for scope in self.scopes[1:]):
            return
        while True:
            scope = self.scopes.pop()
            scope.hypotheses, inside = self.held, beyond(self.held, scope.outer)
            self.held = scope.outer
            if len(self.scopes) < self._absurd_depth:
                self.contradicted = None
            if scope.kind == "layout":
                kept = [k for k in inside if k.place.origin != "comment"]
                self.add(*(kept if scope.before_cases is None else doubted(kept)))
            elif scope.kind == "assumption":
                self.add(*(inside if self.keeps_assumptions else doubted(inside)))
                self.assumptions.append(scope)
            if scope.lines.assigned:
                self._end_algorithm(scope)
            else:
                self.add(*scope.exported)
            if scope.kind == "statement":
                self.statements.append(scope)
                self.awaited = None if scope.proof else scope
            if scope.name == name:
                return

    def item(self) -> None:
        """Items may be cases, or the parts of a theorem, so what one assumes only may hold in the next."""
        scope = self.scopes[-1]
        if scope.kind == "layout" and not self.is_assuming:
            inside = [
                k
                for k in self.held
                if k not in scope.outer and not k.is_lasting and k.place.origin != "comment"
            ]
            self.drop(inside.__contains__)
            self.add(*doubted(inside))
            scope.before_cases = self.held
            self.new_mark()

    def label(self, name: str) -> None:
        if self.scope.kind != "section":
            self.labelled.setdefault(name.replace(" ", ""), self.algorithm or self.scope)
            self.scope.subject += f" {name.lower()}"

    def hypotheses_of(self, scope: TextScope) -> list[Known]:
        """Those of an assumption or a theorem that are not in force."""
        ended = (*scope.outer, *self.held, *scope.afterthoughts)
        return beyond(scope.hypotheses, ended)

    def invoke(self, labels: Iterable[str]) -> None:
        """Bring in the assumptions, definitions and algorithms that a sentence names."""
        for scope in filter(None, map(self.labelled.get, labels)):
            if scope.kind in ("assumption", "definition"):
                own = self.hypotheses_of(scope)
                self.add(*(known for known in own if scope.kind == "assumption" or known.definition))
            elif scope.lines.assigned:
                self.add(*beyond(tuple(scope.exported), self.held))
