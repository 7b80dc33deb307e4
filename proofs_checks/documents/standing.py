"""Which assumptions a sentence calls on, and which hold because no theorem names any."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from proofs_checks.documents import patterns
from proofs_checks.documents.known import Known, reason_at
from proofs_checks.documents.outline import Outline
from proofs_checks.documents.prose.sentences import Passage, Sentence
from proofs_checks.documents.scopes import TextScope, kind_of
from proofs_checks.documents.tex.blocks import Begin, End, Heading, words_of
from symbolic.sorts.terms import Property
from symbolic.syntax.tree import Node

_ITEM = re.compile(rf"§|[a-z]?\d+(?:\.\d+)*|(?P<through>{patterns.THROUGH})")


def _selects(passage: Begin | Heading) -> bool:
    words = words_of(passage.title).lower()
    kind = "section" if isinstance(passage, Heading) else kind_of(passage)
    names_one = kind == "statement" and patterns.ASSUMPTIONS.search(words)
    return kind in ("section", "statement", "assumption") and bool(
        names_one or patterns.SELECTS.search(words)
    )


def are_standing(passages: Sequence[Passage]) -> bool:
    """Whether assumptions are made once and for all: no theorem speaks of one, and no sentence drops one."""
    statement = ""
    for passage in passages:
        if isinstance(passage, Begin) and not statement and kind_of(passage) == "statement":
            statement = passage.name
        elif isinstance(passage, End) and passage.name == statement:
            statement = ""
        if isinstance(passage, Begin | Heading) and _selects(passage):
            return False
        if isinstance(passage, Sentence):
            text = passage.text
            if statement and patterns.NAMES_A_HYPOTHESIS.search(text):
                return False
            if patterns.ASSUMPTIONS.search(text) and sets_aside(text):
                return False
    return True


def sets_aside(text: str) -> bool:
    return bool(patterns.NEGATION.search(text) or patterns.SETS_ASIDE.search(text))


def _listed(sentence: Sentence, listing: re.Match[str], outline: Outline) -> Iterator[TextScope]:
    """Those of "Assumptions 1, 2 and 4" or "Assumptions 1-3", by numbers or by references."""
    known, last, is_range = outline.assumptions, None, False
    for item in _ITEM.finditer(sentence.text, listing.start(1), listing.end(1)):
        if item["through"]:
            is_range = True
            continue
        if item[0] == "§":
            scope = outline.labelled.get(sentence.label_at(item.start()))
        else:
            scope = next((s for s in known[::-1] if s.title.lower() == f"assumption {item[0]}"), None)
        if scope in known:
            first = known.index(last if is_range and last else scope)
            yield from known[first : known.index(scope) + 1]
        last, is_range = scope if scope in known else None, False


def appealed_to(
    names: Collection[str], held: Sequence[Known], outline: Outline, place: str
) -> tuple[Known, ...]:
    """The properties of these names that the text has mentioned, each the only one for its function."""
    past = [*(known for scope in outline.assumptions for known in scope.hypotheses), *held]
    found: dict[tuple[str, Node], dict[Node, Known]] = {}
    for known in past:
        if isinstance(known.formula, Property) and known.formula.name in names:
            found.setdefault((known.formula.name, known.formula.args[0]), {})[known.formula] = known
    for formula in (known.formula for known in held if known.certain):
        if isinstance(formula, Property):
            found.pop((formula.name, formula.args[0]), None)
    only = (known for said in found.values() if len(said) == 1 for known in said.values())
    reason = (reason_at(place),)
    return tuple(replace(known, certain=True, place=replace(known.place, steps=reason)) for known in only)


def bring_in(sentence: Sentence, outline: Outline) -> None:
    """Put in force what it names. What a theorem names for a later part stays out of its proof."""
    scope = outline.scope
    if scope.kind == "statement" and patterns.A_PART.match(sentence.text):
        outline.doubt(scope.afterthoughts)
    count = len(outline.held)
    outline.invoke(sentence.references)
    for named in _called_on(sentence, outline):
        outline.add(*outline.hypotheses_of(named))
    is_late = scope.claims or (scope.conditions and patterns.ADDS.search(sentence.text))
    if scope.kind == "statement" and (is_late or patterns.A_PART.match(sentence.text)):
        scope.afterthoughts += (known for known in outline.held[count:] if not known.definition)


def _called_on(sentence: Sentence, outline: Outline) -> list[TextScope]:
    """The assumptions that it names, and the theorems whose hypotheses it takes over."""
    text = sentence.text
    listings = patterns.LISTS_ASSUMPTIONS.finditer(text)
    found = [scope for listing in listings for scope in _listed(sentence, listing, outline)]
    for taken in patterns.TAKES_OVER.finditer(text):
        scope = outline.labelled.get(sentence.label_at(taken.end() - 1))
        found += [scope] if scope in outline.statements and scope else []
    if patterns.ALL_ASSUMPTIONS.search(text):
        found += outline.assumptions[outline.earlier_assumptions :]
    return found
