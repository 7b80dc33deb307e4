"""What a sentence's words say of its symbols: "let n be a positive integer" gives n > 0 and floor(n) = n."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from proofs_checks.documents import patterns
from proofs_checks.documents.known import has_any_value, is_special
from proofs_checks.documents.patterns import Trait
from proofs_checks.documents.prose.forces import descriptions, traits
from proofs_checks.documents.prose.sentences import Sentence
from symbolic.latex.groups import joined, spelling
from symbolic.sorts.terms import Apply, Property
from symbolic.syntax.domain import integral
from symbolic.syntax.tree import Indexed, Node, Op, Var, lift, rel

_SIGNS: dict[Trait, Op] = {
    "positive": ">",
    "nonnegative": ">=",
    "negative": "<",
    "nonpositive": "<=",
    "count": ">=",
}
_OF_FUNCTIONS = ("convex", "concave", "increasing")


def _said(symbol: Node, found: Sequence[Trait]) -> Iterator[Node]:
    function = symbol.function if isinstance(symbol, Apply) else symbol
    if "set" in found or "matrix" in found or "vector" in found or "object" in found:
        return
    if "function" in found:
        yield from (Property(trait, (function,)) for trait in found if trait in _OF_FUNCTIONS)
        yield from [has_any_value(function)] * ("signed" in found)
    else:
        yield from (rel(symbol, _SIGNS[trait], 0) for trait in found if trait in _SIGNS)
        if "integer" in found or "count" in found:
            yield integral(symbol)
        if "probability" in found:
            yield from (rel(symbol, ">=", 0), rel(symbol, "<=", 1))
        if "real" in found or ("signed" in found and _SIGNS.keys().isdisjoint(found)):
            yield has_any_value(symbol)


def _hides_a_property(words: str) -> bool:
    """Unlike "the step size", "a centred variable" says something that may make a step true."""
    rest = words
    for trait, pattern in patterns.TRAITS.items():
        rest = rest if trait in ("signed", "random", "varying", "object") else pattern.sub("", rest)
    return not words.startswith("the") and not all(map(patterns.BENIGN.fullmatch, re.findall("[a-z]+", rest)))


def _distribution(
    sentence: Sentence, symbol: Node, found: Sequence[Trait], terms: Mapping[int, Sequence[Node]]
) -> Node:
    """With its alphabet, if the sentence names just one."""
    is_positive = "positive" in found or patterns.FULL_SUPPORT.search(sentence.text)
    sets = [
        term for number in patterns.ALPHABET.findall(sentence.text) for term in terms.get(int(number), ())
    ]
    function = symbol.function if isinstance(symbol, Apply) else symbol
    return Property(
        "positive distribution" if is_positive else "distribution", (function, *sets[: len(sets) == 1])
    )


def described(sentence: Sentence, terms: Mapping[int, Sequence[Node]]) -> Iterator[tuple[int, Node, bool]]:
    """Each formula that words give, the number of the formula that it is about, and whether a verb says it.

    `terms` has the symbols that each inline formula lists, or is about.
    """
    for numbers, words, has_verb in descriptions(sentence):
        found = traits(words)
        symbols = [(number, symbol) for number in numbers for symbol in terms.get(number, ())]
        for number, symbol in symbols:
            if "distribution" in found:
                yield number, _distribution(sentence, symbol, found, terms), has_verb
                continue
            yield from ((number, formula, has_verb) for formula in _said(symbol, found))
            if has_verb and _hides_a_property(words):
                yield number, is_special(symbol), has_verb
            for constant, name in (
                ()
                if "somewhere" in words
                else re.findall(rf"@(\d+)-({'|'.join(patterns.CLASSES)})(?! (?:continuous )?grad)", words)
            ):
                is_function = (
                    isinstance(symbol, Var | Indexed)
                    and "gradient" not in sentence.text.partition(words)[0][-30:]
                )
                if is_function and len(terms.get(int(constant), ())) == 1:
                    yield number, Property(patterns.CLASSES[name], (symbol, *terms[int(constant)])), has_verb
        if (
            "independent" in found
            and symbols
            and has_verb
            and not words.endswith(" of")
            and "condition" not in sentence.text
        ):
            families = {symbol.name for _, symbol in symbols if isinstance(symbol, Indexed)}
            is_family = (
                len(families) == 1
                and all(isinstance(symbol, Indexed) for _, symbol in symbols)
                and len(numbers) == 1
            )
            args = (Var(min(families)),) if is_family else tuple(symbol for _, symbol in symbols)
            if is_family or args[1:]:
                yield numbers[0], Property("independent", args), True
    for number in terms if patterns.CHANGING.search(sentence.text) else ():
        yield from ((number, is_special(symbol), True) for symbol in terms[number])
    for numbers in patterns.INDEPENDENT_OF.findall(sentence.text):
        one, other = (terms.get(int(number), ()) for number in numbers)
        if len(one) == len(other) == 1 and "condition" not in sentence.text:
            is_random = all(min(term.free, default="a")[0].isupper() for term in (*one, *other))
            yield from [(int(numbers[0]), Property("independent", (*one, *other)), True)] * is_random
    for number, words, bound in patterns.BOUNDED.findall(sentence.text):
        if len(terms.get(int(number), ())) == len(terms.get(int(bound), ())) == 1:
            yield int(number), rel(terms[int(number)][0], patterns.BOUNDS[words], terms[int(bound)][0]), True  # type: ignore[arg-type]


def log_base(sentence: Sentence, terms: Mapping[int, Sequence[Node]]) -> Node | None:
    """The base that a sentence gives to all logarithms."""
    spelt = [joined(spelling(math.items)) for math in sentence.formulas]
    if spelt == [r"\log", r"\log_{2}"]:
        return lift(2)
    found = patterns.LOG_BASE.search(sentence.text)
    if found is None or patterns.NEGATION.search(sentence.text[: found.end()]):
        return None
    number, word = found[1] or found[3], found[2] or found[4]
    if number:
        return next(iter(terms.get(int(number), ())), None)
    return lift(10 if word == "10" else 2)
