"""Walk a document in reading order, and give each relation in it a role and what it may lean on."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from proofs_checks.documents import comments, patterns, standing
from proofs_checks.documents.assertions import Assertions
from proofs_checks.documents.formats import read_source
from proofs_checks.documents.gathering import SentenceReader
from proofs_checks.documents.known import Known
from proofs_checks.documents.outline import Outline
from proofs_checks.documents.parsing import Parsing
from proofs_checks.documents.prose.forces import leads_to_hypotheses
from proofs_checks.documents.prose.run_in_proofs import with_run_in_proofs
from proofs_checks.documents.prose.sentences import Passage, Sentence, passages_of
from proofs_checks.documents.scopes import TextScope
from proofs_checks.documents.steps import DocumentStep
from proofs_checks.documents.tex.blocks import (
    Begin,
    Block,
    Comment,
    CommentError,
    Display,
    End,
    Heading,
    Inline,
    Mark,
    Typescript,
    words_of,
)
from proofs_checks.documents.updates import updated_once
from proofs_checks.documents.usage import Usage, letters_of
from symbolic.latex.layout import clean
from symbolic.latex.strings import one_epsilon
from symbolic.latex.tokens import Refusal
from symbolic.sorts.setting import Place, Setting
from symbolic.syntax.errors import ReadError

_MAX_STEPS = 100_000
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")


@dataclass(eq=False)
class Document:
    steps: list[DocumentStep]
    typescript: Typescript


def _with_one_epsilon(blocks: list[Block]) -> list[Block]:
    """The two shapes of epsilon are one letter, unless the displays or the comments use both."""
    for kind in (Display, Comment):
        if {r"\epsilon", r"\varepsilon"} <= {t.text for b in blocks if isinstance(b, kind) for t in b.tokens}:
            return blocks

    def unified(block: Block) -> Block:
        if isinstance(block, Display):
            block = replace(
                block, comments=tuple(replace(c, tokens=tuple(one_epsilon(c.tokens))) for c in block.comments)
            )
        return (
            replace(block, tokens=tuple(one_epsilon(block.tokens)))
            if isinstance(block, Display | Inline | Comment)
            else block
        )

    return list(map(unified, blocks))


def _changed(sentence: Sentence, words: re.Match[str]) -> list[str]:
    """The letters of the formula that stands within these words or next to them, if one does."""
    for found in re.finditer(r"@(\d+)", sentence.text):
        between = sentence.text[words.end() : found.start()].split()
        if words.start() <= found.end() + 1 and len(between) <= 1:
            return [name for name, _ in letters_of(sentence.formulas[int(found[1])].items)]
    return []


def _opens_a_direction(sentence: Sentence) -> bool:
    """Whether its first formula is a lone arrow, as before each half of an equivalence."""
    tokens = sentence.formulas[0].tokens if sentence.formulas else []
    return [token.text for token in tokens if token.text not in "()"] in ([r"\implies"], [r"\impliedby"])


class _Walk:
    def __init__(self, path: Path, root: Path | None) -> None:
        self.typescript = read_source(path, root)
        self.passages = passages_of(list(with_run_in_proofs(_with_one_epsilon(self.typescript.blocks))))
        self.usage, self.outline = Usage(), Outline(keeps_assumptions=standing.are_standing(self.passages))
        self.outline.updated_once = updated_once(self.passages)
        self.parsing = Parsing(self.usage)
        self.assertions = Assertions(self.outline, self.parsing, self.typescript.place, self.comment)
        self.ends_in_a_display = False
        """Whether the last sentence did."""
        self.opens_a_paragraph = False
        """Whether the next one does."""
        self.lead_in: Sentence | None = None
        """The last sentence, if no environment has ended since."""

    def survey(self) -> None:
        for passage in self.passages:
            found = [passage] if isinstance(passage, Comment) else []
            if isinstance(passage, Sentence):
                self.usage.sentence(passage)
                found = [
                    c
                    for math in passage.formulas
                    for c in (*math.comments, *(c for d in math.displays for c in d.comments))
                ]
            self.usage.position += isinstance(passage, Comment) and not self.usage.position
            for comment in found:
                try:
                    comments.survey(comment, self.usage)
                except Refusal as refusal:
                    raise self.bad_comment(comment, refusal.cause) from None

    def bad_comment(self, comment: Comment, cause: str) -> ReadError:
        file, line = self.typescript.place(comment.at)
        return CommentError(f"{file}:{line}: in this lemmata comment: {cause}")

    def place(self, at: int) -> Place:
        return Place("text", *self.typescript.place(at))

    def comment(self, comment: Comment) -> None:
        outline = self.outline
        try:
            if comments.keyword_of(comment) == "skip":
                self.assertions.skips_next = True
                return
            reading = self.parsing.reading(comment.tokens, self.parsing.position, outline.log_base)
            found = comments.declared(comment, reading, replace(self.place(comment.at), origin="comment"))
            outline.add(*found.known)
            for known in found.known:
                self.assertions.roles.note(known.formula if known.definition else None)
            setting = Setting(lenient=True)
            for known in outline.held if any(known.definition for known in found.known) else ():
                setting = (
                    setting.defining(known.definition)
                    if known.definition and known.place.origin == "comment"
                    else setting
                )
        except (Refusal, ReadError) as error:
            raise self.bad_comment(comment, error.cause) from None
        outline.scopes[-1].log_base = found.log_base or outline.scopes[-1].log_base

    def take(self, passage: Passage) -> None:
        outline = self.outline
        match passage:
            case Sentence():
                self.sentence(passage)
                self.lead_in, self.opens_a_paragraph = passage, False
                if passage.text.strip():
                    self.ends_in_a_display = bool(
                        re.search(r"@\d+\W*$", passage.text) and passage.formulas[-1].displays
                    )
            case Comment():
                self.comment(passage)
            case Begin():
                outline.begin(passage)
                if self.lead_in and passage.name in _LISTS:
                    outline.scopes[-1].is_supposed = leads_to_hypotheses(self.lead_in)
                    outline.scopes[-1].has_alternatives = bool(patterns.ONE_OF.search(self.lead_in.text))
                self.note_title(passage.title)
            case End():
                if outline.scopes[-1].kind == "statement":
                    self.doubt_the_conclusion()
                outline.end(passage.name)
                self.lead_in = None
            case Heading():
                self.heading(passage)
            case Mark("label", name):
                outline.label(name)
            case Mark("item"):
                outline.item()
            case Mark():
                outline.paragraph_ends()
                self.opens_a_paragraph = True

    def doubt_the_conclusion(self) -> None:
        """A theorem asserts something. If it seems not to, its closing display or clause is no hypothesis."""
        outline, scope = self.outline, self.outline.scope
        if scope.claims:
            return
        last = self.assertions.steps[-1:] if self.ends_in_a_display else []
        shown = [*scope.closing, *(step.goal for step in last if step.goal)]
        outline.doubt([k for k in outline.held if k.formula in shown and k not in scope.outer])
        scope.conditions = [
            tuple(replace(k, certain=False) if k.formula in shown else k for k in conditions)
            for conditions in scope.conditions
        ]

    def note_title(self, title: Sequence[Block]) -> None:
        """A relation in a title, as in "The regime x > 1", may hold in what follows."""
        for block in title:
            with suppress(Refusal):
                tokens = clean(block.tokens) if isinstance(block, Inline) else []
                said = self.parsing.said(tokens, self.parsing.position, self.outline.log_base)
                self.outline.add(*(Known(f, self.place(block.at), certain=False) for f in said.relations))

    def heading(self, heading: Heading) -> None:
        outline = self.outline
        words = words_of(heading.title).lower()
        if patterns.NEW_CASE.match(words) and heading.level > 1:
            outline.new_case()
            self.note_title(heading.title)
            return
        statement = outline.named_statement(heading.title) if patterns.PROOF_OF.search(words) else None
        if (
            heading.level <= 1
            or statement
            or (outline.scopes[-1].name == "" and outline.scopes[1:] and heading.level < 4)
        ):
            outline.new_section()
            outline.contradicted = None
            if all(map(patterns.NAMES_NO_METHOD.fullmatch, re.findall("[a-z]{2,}", words))):
                outline.resume_the_rules()
        else:
            if heading.level < 4:
                outline.new_subsection()
                self.assertions.earlier.new_subsection()
            outline.new_heading(heading.level, re.findall("[a-z]{4,}", words))
        outline.paragraph_ends()
        self.note_title(heading.title)
        if statement and len(outline.scopes) == 1:
            outline.open_proof(TextScope("", "proof", outline.held), statement)
        elif patterns.PROOF_OF.search(words) and heading.level < 4:
            outline.perhaps_proved = outline.guess_statements(heading.title)

    def follow_the_cases(self, sentence: Sentence) -> None:
        outline, text = self.outline, sentence.text
        is_new, is_over = patterns.NEW_CASE.match(text), patterns.END_OF_CASES.search(text)
        if is_new or is_over or patterns.OPENS_WITH_A_CASE.match(text):
            outline.leave_a_condition(self.place(sentence.at))
        if is_new:
            outline.new_case()
        elif is_over:
            outline.end_cases()
        elif patterns.SUMS_UP.search(text) or (self.opens_a_paragraph and patterns.CONCLUDES.match(text)):
            outline.doubt_the_last_case()
        is_by_chance = patterns.BY_CHANCE.search(text) or patterns.ON_AN_EVENT.search(text)
        if is_by_chance and outline.scope.kind == "proof":
            outline.add(Known(None, Place("text"), is_by_chance=True))

    def sentence(self, sentence: Sentence) -> None:
        outline, text = self.outline, sentence.text
        self.follow_the_cases(sentence)
        turn = None if patterns.FOR_CONTRADICTION.search(text) else patterns.MOVES_ON.search(text)
        turn = turn or (re.match(r"\W*@0", text) if _opens_a_direction(sentence) else None)
        displays = [text.index(f"@{k}") for k, math in enumerate(sentence.formulas) if math.displays]
        passing = outline.passing() if turn else []
        if turn and all(turn.start() < place for place in displays):
            outline.doubt(passing)
        if (
            outline.scope.kind == "section"
            and patterns.PROOF_OF.search(text)
            and sentence.references
            and not sentence.formulas
        ):
            outline.awaited = outline.labelled.get(sentence.references[0], outline.awaited)
            if not patterns.PROVED_ELSEWHERE.search(text):
                outline.perhaps_proved = set(filter(None, map(outline.labelled.get, sentence.references[:1])))
        if patterns.FOR_CONTRADICTION.search(text) and not patterns.UNREAL.search(text):
            outline.suppose_the_contrary()
        if outline.scope.kind in ("statement", "proof") and not standing.sets_aside(text):
            standing.bring_in(sentence, outline)
        if outline.scopes[-1].name in _LISTS and patterns.OR_ELSE.search(text):
            outline.scopes[-1].has_alternatives = True
        clause = patterns.NEW_CLAUSE.split(text)[-1] if "instead" in text else text
        if (change := patterns.CHANGES.search(text)) and not patterns.NEGATION.search(clause):
            outline.change(_changed(sentence, change), self.place(sentence.at))
        if patterns.SETS_OUT.search(text):
            self.assertions.await_proof(sentence.references[:1])
        elif patterns.JUSTIFIES.match(text):
            self.assertions.await_proof(None)
        for scope in outline.scopes:
            scope.references += sentence.references if scope.proves else ()
        if (
            sentence.formulas
            or patterns.LOG_BASE.search(text)
            or outline.scope.kind in ("statement", "proof")
        ):
            SentenceReader(self.assertions, sentence).read()
        outline.doubt(passing)
        if patterns.CONTRADICTION.search(text) and not patterns.FOR_CONTRADICTION.search(text):
            outline.reach_a_contradiction()


def read_document(path: str | os.PathLike[str], root: Path | None = None) -> Document:
    """The steps of a document and of the files that it includes, in reading order."""
    walk = _Walk(Path(path), root)
    walk.survey()
    for passage in walk.passages:
        walk.take(passage)
        if len(walk.assertions.steps) > _MAX_STEPS:
            raise ReadError(f"{path}: too many steps; the limit is {_MAX_STEPS:,}")
    return Document(walk.assertions.finished(), walk.typescript)


def read_steps(path: str | os.PathLike[str]) -> list[DocumentStep]:
    return read_document(path).steps
