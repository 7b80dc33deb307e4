"""Walk a document in reading order, and give each relation in it a role and what it may lean on."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from proofs_checks.documents import comments, patterns
from proofs_checks.documents.assertions import Assertions, Context
from proofs_checks.documents.known import Known, definition_of, is_range
from proofs_checks.documents.outline import Outline, Scope, doubted
from proofs_checks.documents.parsing import Parsing, Said
from proofs_checks.documents.prose import hypotheses
from proofs_checks.documents.prose.forces import HYPOTHESES, LOCAL, Stance, stances
from proofs_checks.documents.prose.sentences import Math, Passage, Sentence, passages_of
from proofs_checks.documents.steps import DocumentStep
from proofs_checks.documents.tex.blocks import (
    Begin,
    Block,
    Caveat,
    Comment,
    Display,
    End,
    Heading,
    Inline,
    Mark,
    Words,
)
from proofs_checks.documents.tex.typescript import read_typescript
from proofs_checks.documents.usage import Usage
from symbolic.latex.strings import one_epsilon
from symbolic.latex.tokens import Refusal
from symbolic.sorts.setting import Place, Setting
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import Node, Rel, Var

MAX_STEPS = 100_000


@dataclass
class Document:
    steps: list[DocumentStep]
    warnings: list[Caveat] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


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


class _Walk:
    def __init__(self, path: Path, root: Path | None) -> None:
        self.typescript = read_typescript(path, root)
        self.passages = passages_of(_with_one_epsilon(self.typescript.blocks))
        self.usage, self.outline = Usage(), Outline()
        self.parsing = Parsing(self.usage)
        self.assertions = Assertions(self.outline, self.parsing, self.typescript.place, self.comment)
        self.position = 0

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
        return ReadError(f"{file}:{line}: in this lemmata comment: {cause}")

    def place(self, at: int) -> Place:
        return Place("text", *self.typescript.place(at))

    def comment(self, comment: Comment) -> None:
        outline = self.outline
        try:
            if comments.keyword_of(comment) == "skip":
                self.assertions.skips_next = True
                return
            reading = self.parsing.reading(comment.tokens, max(self.position, 1), outline.log_base)
            found = comments.declared(comment, reading, replace(self.place(comment.at), origin="comment"))
            outline.add(*found.known)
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
            case Comment():
                self.comment(passage)
            case Begin():
                outline.begin(passage)
            case End():
                outline.end(passage.name)
            case Heading():
                self.heading(passage)
            case Mark("label", name):
                outline.label(name)
            case Mark("item"):
                outline.item()
            case Mark():
                outline.paragraph_ends()

    def heading(self, heading: Heading) -> None:
        outline = self.outline
        words = "".join(block.text for block in heading.title if isinstance(block, Words)).lower()
        if patterns.NEW_CASE.match(words):
            outline.new_case()
            return
        statement = outline.named_statement(heading.title) if patterns.PROOF_OF.search(words) else None
        if (
            heading.level <= 1
            or statement
            or (outline.scopes[-1].name == "" and outline.scopes[1:] and heading.level < 4)
        ):
            outline.new_section()
        outline.paragraph_ends()
        if statement and len(outline.scopes) == 1:
            outline.open_proof(Scope("", "proof", outline.held), statement)

    def sentence(self, sentence: Sentence) -> None:
        outline, text = self.outline, sentence.text
        if patterns.NEW_CASE.match(text):
            outline.new_case()
        elif patterns.END_OF_CASES.search(text):
            outline.end_cases()
        if (
            outline.scope.kind == "section"
            and patterns.PROOF_OF.search(text)
            and sentence.references
            and not sentence.formulas
        ):
            outline.awaited = outline.labelled.get(sentence.references[0], outline.awaited)
        if patterns.FOR_CONTRADICTION.search(text):
            outline.contradicted = outline.held
            outline.new_mark()
        if outline.scope.kind in ("statement", "proof") and not patterns.NEGATION.search(text):
            outline.invoke(sentence.references)
        if sentence.formulas or "log" in text:
            _SentenceReader(self, sentence).read()
        if (
            outline.contradicted is not None
            and patterns.CONTRADICTION.search(text)
            and not patterns.FOR_CONTRADICTION.search(text)
        ):
            outline.drop(
                lambda known: known not in (outline.contradicted or ()) and known.place.origin != "comment"
            )
            outline.contradicted = None


class _SentenceReader:
    def __init__(self, walk: _Walk, sentence: Sentence) -> None:
        self.walk, self.outline, self.sentence = walk, walk.outline, sentence
        self.stances, is_chain = stances(sentence), "markov" in sentence.text
        self.said = {
            k: walk.parsing.said(math.tokens, math.position, self.outline.log_base, is_chain=is_chain)
            for k, math in enumerate(sentence.formulas)
            if not math.displays
        }
        self.terms = {k: said.terms for k, said in self.said.items()}
        self.words: dict[int, list[tuple[Node, bool]]] = {}
        for number, formula, has_verb in hypotheses.described(sentence, self.terms):
            self.words.setdefault(number, []).append((formula, has_verb))
        self.local: list[Known] = []
        self.general: list[Node] = []
        self.doubts: list[str] = []
        self.added: list[Known] = []

    def read(self) -> None:
        outline, sentence = self.outline, self.sentence
        if base := hypotheses.log_base(sentence, self.terms):
            outline.scopes[0 if outline.scope.kind == "section" else -1].log_base = base
        for k in self.said:
            if self.stances[k].force in LOCAL and not self.defines(k):
                self.condition(k)
        # A definition after a display is part of what that says.
        late = [k for k in self.said if self.stances[k].force == "where" and self.defines(k)]
        for k in late:
            self.hypothesis(k, self.said[k])
        claims = 0
        for k, math in enumerate(sentence.formulas):
            self.walk.position = math.position
            for comment in math.comments:
                self.walk.comment(comment)
            stance = self.stances[k]
            if k in self.said and stance.force in (*HYPOTHESES, None):
                self.hypothesis(k, self.said[k])
            elif k not in self.said or stance.force == "assert":
                claims += self.assertion(k, math, stance)
        if outline.scope.kind == "statement" and self.local and (claims or not self.added):
            outline.scope.conditions.append(tuple(self.local))
        elif outline.scope.kind != "statement":
            outline.add(*doubted(self.local))

    def defines(self, k: int) -> bool:
        said, stance = self.said[k], self.stances[k]
        is_equation = (
            bool(said.relations) and isinstance(said.relations[0], Rel) and said.relations[0].op == "="
        )
        is_direct = (
            stance.force != "if"
            and stance.force != "each"
            and not re.search("such that|satisf|which|suppose|assum", stance.lead)
        )
        return said.is_defining or (
            is_equation and is_direct and definition_of(said.relations[0], Place()) is not None
        )

    def condition(self, k: int) -> None:
        said, stance, place = self.said[k], self.stances[k], self.walk.place(self.sentence.formulas[k].at)
        is_general = stance.force == "each"
        self.general += said.terms if is_general else []
        marks = ("",) if is_general else ()
        is_certain = not stance.is_hedged and not stance.is_denied and "unless" not in stance.lead
        formulas = [*said.relations, *(formula for formula, _ in self.words.get(k, ()))]
        self.local += [Known(formula, place, is_certain, general=marks) for formula in formulas]
        self.local += [Known(formula, place, certain=False) for formula in said.perhaps]
        if not said.is_read or not is_certain or (stance.force == "if" and not formulas):
            self.doubts.append("a condition in its sentence was not read")

    def hypothesis(self, k: int, said: Said) -> None:
        outline, stance, math = self.outline, self.stances[k], self.sentence.formulas[k]
        force, place, scope = stance.force, self.walk.place(math.at), self.outline.scope
        if stance.is_denied or scope.kind == "float":
            return
        defines = self.defines(k) if k in self.said else said.is_defining
        if force == "introduce" and not defines:
            outline.introduce(
                said.terms, [*said.relations, *(known.formula for known in self.added if known.formula)]
            )
        words = [formula for formula, _ in self.words.get(k, ())]
        is_described = all(map(is_range, said.relations)) and (
            scope.kind != "proof" or force is not None or bool(words)
        )
        is_conditional = any(s.force == "if" for s in self.stances) or bool(self.doubts)
        is_certain = not stance.is_hedged and (
            force is not None or defines or is_described or not said.relations
        )
        is_certain &= not (force == "exists" and scope.kind == "statement" and not is_described)
        for formula in (*said.relations, *words):
            known = Known(formula, place, is_certain and not (is_conditional and force in (None, "where")))
            self.add(
                self.scoped(known, defines and formula is said.relations[0], stance, said.is_defining), stance
            )
        outline.add(*(Known(formula, place, certain=False) for formula in said.perhaps))

    def scoped(self, known: Known, defines: bool, stance: Stance, surely: bool) -> Known:
        """With the "for all" and the "if" of its sentence."""
        assert known.formula
        names = {symbol.name for symbol in self.general if isinstance(symbol, Var)}.union(
            known.general
        ) & known.formula.free
        conditions = [
            k.formula
            for k in self.local
            if k.formula and k.certain and (not k.general or not names.isdisjoint(k.formula.free))
        ]
        is_conditional = any(s.force == "if" for s in self.stances) or any(
            names.isdisjoint(c.free) for c in known.provided
        )
        conditions += known.provided
        definition = (
            definition_of(known.formula, known.place, surely=surely)
            if defines and not is_conditional
            else None
        )
        if definition:
            return replace(
                known,
                definition=definition,
                general=definition.parameters,
                provided=tuple(c for c in conditions if not names.isdisjoint(c.free)),
            )
        provided = [c for c in conditions if is_conditional or not names.isdisjoint(c.free)]
        is_supposed = stance.force in ("suppose", "exists") and self.outline.scope.kind in ("proof", "aside")
        return replace(
            known,
            certain=known.certain and not self.doubts,
            general=tuple(sorted(names)),
            provided=tuple(provided),
            is_supposed=is_supposed,
        )

    def add(self, known: Known, stance: Stance) -> None:
        outline, text = self.outline, self.sentence.text
        kind, definition = outline.scope.kind, known.definition
        is_notation = (
            definition is not None
            and bool(definition.body.free)
            and (bool(definition.parameters) or kind == "definition" or bool(re.search("defin|denot", text)))
        )
        is_new = definition is not None and self.walk.assertions.is_new(definition.head)
        if (
            kind in ("section", "definition")
            and known.certain
            and (is_notation or patterns.EVERYWHERE.search(text))
        ):
            known = replace(known, is_lasting=True)
        if (kind == "definition" and is_notation) or (
            kind == "statement" and stance.force == "where" and is_new and known.certain
        ):
            outline.scope.exported.append(known)
        is_passing = re.search(r"\b(?:suppose|consider|case)\b", text) or (
            definition and not definition.body.free and isinstance(definition.head, Var)
        )
        if kind == "section" and is_passing and not known.is_lasting:
            outline.until_break.append(known)
        outline.add(known)
        self.added.append(known)
        self.walk.assertions.note(known.formula)

    def assertion(self, k: int, math: Math, stance: Stance) -> int:
        """Make the steps of a display or of an asserted formula, and count the claims among them."""
        outline, walk = self.outline, self.walk
        outer = outline.held
        if stance.force not in HYPOTHESES:
            outline.introduce([*self.general], [known.formula for known in self.local if known.formula])
        shadowed = set(outer) - set(outline.held)
        local = [replace(known, general=()) for known in self.local]
        outline.add(*local, *(Known(f, walk.place(math.at), certain=False) for f, _ in self.words.get(k, ())))
        context = Context(stance, self.sentence.references, self.doubts, "§" in self.sentence.text)
        claims, stated = walk.assertions.take(math, self.said.get(k), context)
        outline.held = (
            *outer,
            *(
                known
                for known in outline.held
                if known not in outer and known not in local and known not in shadowed
            ),
        )
        for known, defines in stated:
            self.add(self.scoped(known, defines, stance, defines), stance)
        return claims


def read_document(path: str | os.PathLike[str], root: Path | None = None) -> Document:
    """The steps of a LaTeX file and of the files that it includes, in reading order."""
    walk = _Walk(Path(path), root)
    walk.survey()
    for passage in walk.passages:
        walk.take(passage)
        if len(walk.assertions.steps) > MAX_STEPS:
            raise ReadError(f"{path}: too many steps; the limit is {MAX_STEPS:,}")
    return Document(walk.assertions.finished(), walk.typescript.warnings, walk.typescript.files)


def read_steps(path: str | os.PathLike[str]) -> list[DocumentStep]:
    return read_document(path).steps
