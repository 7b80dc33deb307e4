"""The steps of a document, read and ready to be judged."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofs_checks.documents.assumptions import NAMING, Assumptions, atoms_of, declared
from proofs_checks.documents.chains import ChainLink, links_of
from proofs_checks.documents.model import Model, Modeller
from proofs_checks.documents.scanner import Scanner, ScopedComment
from proofs_checks.documents.tex.source import Source
from symbolic.latex.atoms import Atom, Reading
from symbolic.latex.formulas import FormulaReader, items_of, one_epsilon
from symbolic.latex.groups import Item, joined
from symbolic.latex.letters import looks_called
from symbolic.latex.symbols import COMPARISONS, OTHER_RELATIONS
from symbolic.latex.tokens import BROKEN, Refusal, Token, written
from symbolic.syntax.errors import MAX_LENGTH
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node, Rel, Var

MAX_STEPS = 100_000
_NAME = r"(?:\\[A-Za-z]+|[A-Za-z])(?:_\w)?"
_MATRICES = re.compile(
    rf"(?:^|,) ?((?:{_NAME} ?, ?)*{_NAME}) ?\\in ?\\math\w+ ?\{{? ?[RC]\}}? ?\^ ?\{{[^{{}}]*\\times"
)


@dataclass(frozen=True)
class DocumentStep:
    id: str
    file: str
    line: int
    """That of its relation sign."""
    statement: str
    """How it was read, in plain text; or its LaTeX, if it was not."""
    skipped: str = ""
    """Why it was not read."""
    model: Model | None = None
    doubts: tuple[str, ...] = ()
    """Reasons why a failure need not be a slip."""
    commented: bool = False
    """Whether any comment of the document names a variable."""


class _Document:
    def __init__(self, path: Path) -> None:
        self.source = Source(path)
        self.scanner = scanner = Scanner(self.source)
        scanner.scan()
        self.commented = any(comment.keyword in NAMING for comment in scanner.comments)
        self.unify_epsilons()
        inline = (_MATRICES.findall(written(tokens[:200])) for tokens in scanner.inline)
        self.matrices = {
            name.strip().partition("_")[0] for found in inline for names in found for name in names.split(",")
        }
        self.atoms: dict[str, Atom] = {}
        self.assumptions: dict[ScopedComment | None, Assumptions] = {None: Assumptions()}
        for comment in scanner.comments:
            try:
                self.assumptions[comment] = declared(self.assumptions[comment.outer], comment, self.atoms)
            except Refusal as refusal:
                raise self.source.error(f"in this lemmata comment: {refusal.cause}", comment.at) from None

    def unify_epsilons(self) -> None:
        """The two shapes of epsilon are one letter, unless the displays or the comments use both."""
        displays, comments = self.scanner.displays, self.scanner.comments
        for holders in (displays, comments):
            if {r"\epsilon", r"\varepsilon"} <= {token.text for holder in holders for token in holder.tokens}:
                return
        for display in displays:
            display.tokens = one_epsilon(display.tokens)
        for comment in comments:
            comment.tokens = one_epsilon(comment.tokens)

    def steps(self) -> Iterator[DocumentStep]:
        on_line: Counter[str] = Counter()
        for links in links_of(self.scanner.displays):
            sides = {id(side): _items(side) for link in links for side in (link.left, link.right)}
            called = {
                name
                for items in sides.values()
                if not isinstance(items, Refusal)
                for name in looks_called(items)
            }
            spelt = " ".join(token.text for link in links for token in (*link.left, *link.right))
            t_counts = re.search(r"(?<!\^)(?<!\^ \{) T\b|\^ \{ T [^}]|^T ", spelt) is not None
            for link in sorted(links, key=lambda link: link.sign[0].at):
                file, line = self.source.place(link.sign[0].at)
                place = f"{file}:{line}"
                on_line[place] += 1
                name = place if on_line[place] == 1 else f"{place}#{on_line[place]}"
                try:
                    model, doubts = self.read(
                        link, sides[id(link.left)], sides[id(link.right)], called, t_counts
                    )
                    yield DocumentStep(name, file, line, text(model.shown), "", model, doubts, self.commented)
                except Refusal as refusal:
                    tokens = [
                        token for token in (*link.left, *link.sign, *link.right) if token.text != BROKEN
                    ]
                    where = self.source.place(refusal.at)
                    cause = refusal.cause if where == (file, line) else f"line {where[1]}: {refusal.cause}"
                    yield DocumentStep(name, file, line, written(tokens[:MAX_LENGTH]), cause)

    def read(
        self,
        link: ChainLink,
        left: Sequence[Item] | Refusal,
        right: Sequence[Item] | Refusal,
        called: set[str],
        t_counts: bool,
    ) -> tuple[Model, tuple[str, ...]]:
        sign = link.sign[0]
        if link.row.skipped:
            raise Refusal("a lemmata comment says to skip it", sign.at)
        if sign.text not in COMPARISONS or len(link.sign) > 1:
            raise Refusal("it is " + OTHER_RELATIONS.get(sign.text, OTHER_RELATIONS[r"\not"]), sign.at)
        assumptions = self.assumptions[link.row.comment]
        reading = assumptions.reading(self.atoms, called)
        reading.t_transposes = not t_counts and "T" not in assumptions.named
        reader = FormulaReader(reading, sign.at)
        terms = []
        for which, side in (("left", left), ("right", right)):
            if isinstance(side, Refusal):
                raise side
            if not side:
                raise Refusal(f"it has no {which} side", sign.at)
            terms.append(reader.term(side, side[-1].at))
        relation = Rel(COMPARISONS[sign.text], *terms)
        conditions: list[Node] = []
        for tokens in link.conditions:
            try:
                conditions += reader.assumptions(items_of(tokens))
            except Refusal:
                reading.doubts.append(f"the condition {written(tokens)} beside it was not read")
        if link.first and (name := _defined(reading, relation, assumptions)):
            reading.doubts.append(
                f"it may define {name}; if so, add: % lemmata: let {name} = {written(link.right)}"
            )
        modeller = Modeller(reading, relation, conditions, assumptions)
        modeller.require_numbers(self.matrices, sign.at)
        model = modeller.model(positive=not self.commented)
        if model.goal.size > 10 * MAX_LENGTH:
            raise Refusal(f"the formula is too long; the limit is {MAX_LENGTH:,} characters", sign.at)
        return model, tuple(dict.fromkeys((*link.doubts, *reading.doubts)))


def _items(side: list[Token]) -> Sequence[Item] | Refusal:
    if len(side) > MAX_LENGTH:
        return Refusal(f"the formula is too long; the limit is {MAX_LENGTH:,} characters", side[0].at)
    try:
        return items_of(side)
    except Refusal as refusal:
        return refusal


def _defined(reading: Reading, relation: Rel, assumptions: Assumptions) -> str:
    """The LaTeX of the variable that an equation such as c = 2n gives a value, if nothing else does."""
    if relation.op != "=" or not isinstance(relation.left, Var) or relation.left in relation.right.walk():
        return ""
    atom = atoms_of(reading, relation.left)[0]
    is_set = any(
        isinstance(given, Rel) and given.op == "=" for given in assumptions.givens.get(atom.name, ())
    )
    return "" if is_set or atom.is_opaque or atom.name in assumptions.lets else joined(atom.words)


def read_steps(path: str | os.PathLike[str]) -> list[DocumentStep]:
    """Every step of the displays of a LaTeX file and of the files that it includes, in reading order."""
    document = _Document(Path(path))
    steps: list[DocumentStep] = []
    for step in document.steps():
        steps.append(step)
        if len(steps) > MAX_STEPS:
            raise document.source.error(f"too many steps; the limit is {MAX_STEPS:,}", 0)
    return steps
