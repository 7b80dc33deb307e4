"""What a sentence's words say of its symbols: "let n be a positive integer" gives n > 0 and floor(n) = n."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set

from proofs_checks.documents import patterns
from proofs_checks.documents.known import has_any_value, is_special, subscript_letters
from proofs_checks.documents.patterns import Trait
from proofs_checks.documents.prose.descriptions import descriptions, properties, reworded, traits
from proofs_checks.documents.prose.sentences import Sentence
from symbolic.latex.groups import joined, spelling
from symbolic.sorts.terms import PROPERTIES, Apply, Property
from symbolic.syntax.domain import integral
from symbolic.syntax.tree import Indexed, Node, Op, Var, lift, rel

_SIGNS: dict[Trait, Op] = {
    "positive": ">",
    "nonnegative": ">=",
    "negative": "<",
    "nonpositive": "<=",
    "count": ">=",
}
_NO_FUNCTION: frozenset[Trait] = frozenset(("set", "matrix", "vector", "object"))


def _said(symbol: Node, found: Sequence[Trait]) -> Iterator[Node]:
    function = symbol.function if isinstance(symbol, Apply) else symbol
    if not _NO_FUNCTION.isdisjoint(found):
        return
    if "function" in found:
        yield from [has_any_value(function)] * ("signed" in found)
    else:
        yield from (rel(symbol, _SIGNS[trait], 0) for trait in found if trait in _SIGNS)
        if "integer" in found or "count" in found:
            yield integral(symbol)
        if "probability" in found:
            yield from (rel(symbol, ">=", 0), rel(symbol, "<=", 1))
        if "real" in found or ("signed" in found and _SIGNS.keys().isdisjoint(found)):
            yield has_any_value(symbol)


def _classes(symbol: Node, words: str, terms: Mapping[int, Sequence[Node]]) -> Iterator[Node]:
    """That f(x) is convex says so of f. That f(x^2) is does not."""
    is_plain = isinstance(symbol, Apply) and all(isinstance(a, Var) or not a.free for a in symbol.args)
    function, found = symbol.children[0] if is_plain else symbol, traits(words)
    if not isinstance(function, Var | Indexed) or not _NO_FUNCTION.isdisjoint(found):
        return
    for name, number in properties(words):
        constants = terms.get(number, ()) if number is not None else ()
        if PROPERTIES[name] == 1 and number is None and (name != "increasing" or "function" in found):
            yield Property(name, (function,))
        elif PROPERTIES[name] == 2 and len(constants) == 1:
            yield Property(name, (function, *constants))
        if name == "strongly_convex" and all(isinstance(constant, Var | Indexed) for constant in constants):
            yield Property("convex", (function,))


def _independent(
    sentence: Sentence, symbols: Sequence[Node], words: str, *, is_family: bool
) -> Iterator[Node]:
    """Vectors that are not called random may be linearly independent."""
    is_linear = "vector" in words and "random" not in words
    is_limited = words.endswith(" of") or patterns.CONDITIONAL.search(sentence.text)
    if is_linear or is_limited or ("independent", None) not in properties(words):
        return
    first = symbols[0]
    if isinstance(first, Indexed) and (is_family or (len(symbols) == 1 and subscript_letters(first))):
        yield Property("independent", (Var(first.name),))
    elif symbols[1:] and not all(map(subscript_letters, symbols)):  # X_i and Y_i may be drawn as a pair
        yield Property("independent", tuple(symbols))


def _hides_a_property(words: str) -> bool:
    """Unlike "the step size", "a centred variable" says something that may make a step true."""
    rest = words
    for trait, pattern in patterns.TRAITS.items():
        rest = rest if trait in ("signed", "random", "varying", "object") else pattern.sub("", rest)
    is_a_name = words.startswith("the") and not patterns.BOUNDED_BY_NATURE.search(words)
    return not is_a_name and not all(map(patterns.BENIGN.fullmatch, re.findall("[a-z]+", rest)))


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


def described(
    sentence: Sentence, terms: Mapping[int, Sequence[Node]], families: Set[int]
) -> Iterator[tuple[int, Node, bool]]:
    """Each formula that words give, the number of the formula that it is about, and whether a verb says it.

    `terms` has the symbols that each inline formula lists, or is about. The `families` spell whole sequences.
    """
    for numbers, words, has_verb in descriptions(sentence):
        found = traits(words)
        symbols = [(number, symbol) for number in numbers for symbol in terms.get(number, ())]
        symbols = [pair for pair in symbols if isinstance(pair[1], Indexed) or not words.startswith("each ")]
        for number, symbol in symbols:
            if "distribution" in found:
                yield number, _distribution(sentence, symbol, found, terms), has_verb
                continue
            yield from ((number, formula, has_verb) for formula in _said(symbol, found))
            if has_verb and _hides_a_property(words):
                yield number, is_special(symbol), has_verb
            yield from ((number, formula, has_verb) for formula in _classes(symbol, words, terms))
        if (
            symbols
            and (has_verb or "random" in words)
            and (len(numbers) == 1 or families.isdisjoint(numbers))
        ):
            listed, is_family = [symbol for _, symbol in symbols], numbers[0] in families
            said = _independent(sentence, listed, words, is_family=is_family)
            yield from ((numbers[0], formula, has_verb) for formula in said)
    for number in terms if patterns.CHANGING.search(sentence.text) else ():
        yield from ((number, is_special(symbol), True) for symbol in terms[number])
    for numbers in patterns.INDEPENDENT_OF.findall(reworded(sentence)):
        one, other = (terms.get(int(number), ()) for number in numbers)
        if len(one) == len(other) == 1 and not patterns.CONDITIONAL.search(sentence.text):
            is_random = all(min(term.free, default="a")[0].isupper() for term in (*one, *other))
            yield from [(int(numbers[0]), Property("independent", (*one, *other)), True)] * is_random
    for bounded in patterns.BOUNDED.finditer(sentence.text):
        subject, bound = (terms.get(int(bounded[k]), ()) for k in (1, 3))
        before, after = sentence.text[: bounded.start()], sentence.text[bounded.end() :]
        is_whole = not patterns.BELONGS.search(before) and patterns.ENDS_A_BOUND.match(after)
        if len(subject) == len(bound) == 1 and is_whole and not patterns.RESPECTIVELY.search(after):
            yield int(bounded[1]), rel(subject[0], patterns.BOUNDS[bounded[2]], bound[0]), True  # type: ignore[arg-type]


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
