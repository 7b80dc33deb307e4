"""Which words of a sentence describe which of its formulas, as "a positive integer" does after "let n be"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from proofs_checks.documents import patterns
from proofs_checks.documents.patterns import Trait
from proofs_checks.documents.prose.sentences import Sentence, numbers_in
from symbolic.latex.symbols import RELATIONS

Description = tuple[list[int], str, bool]
"""Formulas by their numbers, the words that describe them, and whether a verb says so."""
_TERM = re.compile(r"(?:@\d+-)?strongly.convex|[^ ,]+|,")


@lru_cache(maxsize=1)
def reworded(sentence: Sentence) -> str:
    """Its text with one wording for each notion. The formulas keep their numbers, but not their order."""
    text = sentence.text
    for pattern, wording in patterns.PARAPHRASES.items() if sentence.formulas else ():
        text = pattern.sub(wording, text)
    return text


def _subjects(sentence: Sentence, described: re.Match[str]) -> list[int]:
    """The formulas of a list that its verb is about. In "if @0 and @1 is positive", @0 is a clause."""
    *others, last = numbers_in(described[1])
    words = described.string[described.end(1) : described.end()]
    texts = {k: {item.text for item in sentence.formulas[k].items} for k in (*others, last)}
    is_enough = bool(patterns.SINGULAR.search(words)) or "," in texts[last]
    is_enough |= "function" in traits(described[2])
    clauses = [k for k in others if is_enough and not texts[k].isdisjoint(RELATIONS)]
    return [k for k in (*others, last) if k > max(clauses, default=-1)]


def _named(sentence: Sentence, named: re.Match[str]) -> list[int]:
    """The formulas of a list that the words before it describe. "An integer @0 and @1" is about @0."""
    numbers, words = numbers_in(named[2]), named[1].strip()
    if words.endswith(",") and not patterns.FROM_AN_ARTICLE.match(" " + words):
        return []
    has_a_verb = patterns.DESCRIBED.match(named.string, named.string.rindex("@", 0, named.end()))
    has_ranges = any(item.text in RELATIONS | {":"} for k in numbers for item in sentence.formulas[k].items)
    is_shared = patterns.PLURAL.search(words) or (patterns.ADJECTIVE.search(words) and not has_ranges)
    return numbers[: max(len(numbers) - bool(has_a_verb), 1) if is_shared else 1]


def _is_shared_out(sentence: Sentence, described: re.Match[str]) -> bool:
    """As in "let @0 and @1 be the size and the rate", with "respectively" or without."""
    numbers, after = numbers_in(described[1]), described.string[described.end() :]
    is_several = numbers[1:] or any(item.text == "," for item in sentence.formulas[numbers[0]].items)
    return bool(
        is_several
        and (patterns.RESPECTIVELY.search(described[2] + after) or patterns.AND_ANOTHER.match(after))
    )


def _is_narrowed(sentence: Sentence, words: str, after: str) -> bool:
    """As in "independent given Z", "convex on [0, 1]" or "a convex function of x^2"."""
    place = patterns.AT_A_PLACE.match(after)
    is_interval = place and [item.text for item in sentence.formulas[int(place[1])].items] in (["["], ["("])
    argument = (patterns.OF_AN_ARGUMENT if words.endswith(" of") else patterns.IN_AN_ARGUMENT).match(after)
    is_composed = argument and len(sentence.formulas[int(argument[1])].items) > 1 and "independ" not in words
    is_placed = is_interval or is_composed or ("independ" not in words and patterns.NARROWS.match(after))
    is_limited = is_placed or patterns.LIMITS.match(after) or patterns.RELATIVE.search(words)
    if words.endswith("number of"):
        return bool(patterns.A_RATE.match(after))
    return bool(is_limited and patterns.MAY_BE_NARROWED.search(words))


@lru_cache(maxsize=1)
def descriptions(sentence: Sentence) -> Sequence[Description]:
    return list(_descriptions(sentence)) if sentence.formulas else []


def _descriptions(sentence: Sentence) -> Iterator[Description]:
    text, ends = reworded(sentence), set[int]()

    def limited(words: str, end: int) -> str:
        is_limited = _is_narrowed(sentence, words, text[end:]) or patterns.TAKES_BACK.match(text, end)
        return words + " somewhere" * bool(is_limited)

    for found in patterns.DESCRIBED.finditer(text):
        ends.add(found.end())
        if not patterns.BELONGS.search(text[: found.start()]):
            words = limited(found[2], found.end()) + " somewhere" * _is_shared_out(sentence, found)
            yield _subjects(sentence, found), words, True
    for found in patterns.MAY_BE_NEGATIVE.finditer(text):
        yield numbers_in(found[1] or found[2]), "signed", True
    for found in patterns.NAMES.finditer(text):
        yield numbers_in(found[1]), found[2], True
    for found in patterns.NAMED.finditer(text):
        if found.end(1) - len(", ") not in ends:  # as "positive" is in "let n be positive, x real"
            yield _named(sentence, found), patterns.FROM_AN_ARTICLE.sub("", found[1].strip(", ")), False
    for found in patterns.DEPENDS.finditer(text):
        yield numbers_in(found[1]), "random", False
    for pattern in patterns.HINTS_AT_CHANCE:
        for found in pattern.finditer(text):
            yield numbers_in(found[1]), "distributed", False


def traits(words: str) -> list[Trait]:
    """What a phrase such as "a positive integer" says. In "a vector of reals" only the head counts."""
    head = words.removesuffix(" of")
    return [
        trait
        for trait, pattern in patterns.TRAITS.items()
        if pattern.search(words if trait == "count" else head) and not patterns.WITHHOLDS.search(head)
    ]


def properties(words: str) -> Iterator[tuple[str, int | None]]:
    """Those that no unknown word beside them may change, each with the number of its constant if it has one.

    "Locally L-smooth", "star convex" and "an L-Lipschitz Hessian" give none.
    """
    terms = [",", *_TERM.findall(words.removesuffix(" of")), ","]
    for before, term, after in zip(terms, terms[1:], terms[2:], strict=False):
        constant, name = patterns.WITH_A_CONSTANT.fullmatch(term).groups()  # type: ignore[union-attr]
        is_plain = all(word in (",", "and") or patterns.USUAL.fullmatch(word) for word in (before, after))
        if name in patterns.PROPERTIES and is_plain and not patterns.WITHHOLDS.search(words):
            yield patterns.PROPERTIES[name], int(constant) if constant else None
