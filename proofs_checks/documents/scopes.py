"""One scope of a document, such as a section, a theorem or a proof, with what it has said."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from proofs_checks.documents import patterns
from proofs_checks.documents.algorithms import Algorithm
from proofs_checks.documents.known import Known
from proofs_checks.documents.tex.blocks import Begin
from symbolic.syntax.tree import Node

Kind = Literal["section", "statement", "proof", "assumption", "definition", "aside", "float", "layout"]
Held = tuple[Known, ...]
_FLOATS = re.compile(r"algo|figure|table|tabular|caption|pseudo|procedure|abstract|thebibliography")


@dataclass(eq=False)
class TextScope:
    name: str
    kind: Kind
    outer: Held
    """What was in force before it."""
    title: str = ""
    """As the PDF shows it, such as "Lemma 3"."""
    log_base: Node | None = None
    before_cases: Held | None = None
    cases: int = 0
    """How many it has opened."""
    proves: TextScope | None = None
    inherited: list[Known] = field(default_factory=list)
    """The hypotheses that a proof has from its statement."""
    mark: Known | None = None
    """Stands for all that its words assume."""
    hypotheses: Held = ()
    """What is in force at its end."""
    conditions: list[Held] = field(default_factory=list)
    """For each sentence of a statement that has its own "if" or "for all", what those say."""
    variables: dict[Node, bool] = field(default_factory=dict)
    """The symbols that a statement introduces or describes, and whether all that it says of each was read."""
    fixed: set[str] = field(default_factory=set)
    """The letters that it has given one value, as "fix t" does."""
    picked: set[str] = field(default_factory=set)
    """The letters that it has introduced for special members only, as "a round t with a mistake" does."""
    afterthoughts: list[Known] = field(default_factory=list)
    """What a statement assumes after its first claim, and so not for all of its proof."""
    closing: list[Node] = field(default_factory=list)
    """What the last clause of a statement says."""
    results: list[Known] = field(default_factory=list)
    proof: TextScope | None = None
    exported: list[Known] = field(default_factory=list)
    """The definitions that outlive it."""
    references: list[str] = field(default_factory=list)
    """The labels that the sentences of a proof name."""
    claims: set[str] = field(default_factory=set)
    """The serial numbers of its steps."""
    awaited: set[str] = field(default_factory=set)
    """Those of the steps that it sets out to show."""
    goals: dict[str, Node] = field(default_factory=dict)
    """Their formulas, by their labels. The last one also has the empty label."""
    counters: list[str] | None = None
    """The letters that its induction is said to be on. None if it speaks of no induction."""
    lines: Algorithm = field(default_factory=Algorithm)
    """Those of an algorithm."""
    is_supposed: bool = False
    """Whether it is a list after words such as "assume the following"."""
    has_alternatives: bool = False
    """Whether it is a list of which only some item need hold."""
    subject: str = ""
    """Its title in words, as the "Pinsker" of a theorem."""
    at: int = 0


def kind_of(block: Begin) -> Kind:
    words = f"{block.heading} {block.name.rstrip('*')}".lower()
    if "proof" in words:
        return "proof"
    tables: tuple[tuple[Kind, re.Pattern[str]], ...] = (
        ("statement", patterns.STATEMENTS), ("assumption", patterns.ASSUMPTIONS),
        ("definition", patterns.DEFINITIONS),
    )  # fmt: skip
    found = next((kind for kind, pattern in tables if pattern.search(words)), None)
    if _FLOATS.search(block.name):
        return "float"
    return found or ("aside" if block.heading or patterns.ASIDES.search(words) else "layout")
