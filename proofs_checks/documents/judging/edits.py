"""The small edits that mend the usual slips, made on a step's own LaTeX, the likeliest first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise, product
from typing import Literal

from proofs_checks.documents.parsing import side
from proofs_checks.documents.steps import Typed
from symbolic.latex.names import name_of
from symbolic.latex.symbols import BIG, COMPARISONS, EXPECTATIONS
from symbolic.latex.tokens import BLANK, Refusal, Token, is_digit, is_letter, lex, word_of, written
from symbolic.syntax.tree import Num, Rel

Kind = Literal[
    "direction", "sign", "number", "exponent", "swap", "limit", "letter", "factor", "prime", "constant",
    "multiple", "exchange", "inverse",
]  # fmt: skip
Tokens = tuple[Token, ...]
_Change = tuple[int, int, Sequence[Token]]
"""From where, up to where, and what goes there."""
_REVERSED = {"<": ">", ">": "<", "<=": r"\ge", ">=": r"\le"}
_OPPOSITE = {
    r"\min": r"\max",
    r"\max": r"\min",
    r"\inf": r"\sup",
    r"\sup": r"\inf",
    r"\sin": r"\cos",
    r"\cos": r"\sin",
}
_OPENING, _CLOSING = ("{", "(", "[", r"\{", r"\langle"), ("}", ")", "]", r"\}", r"\rangle")
UNKNOWN = Num("90127")
"""In an edit of the kind "constant", it stands for the number that is to be solved for."""
_MOST_EXCHANGED = 4
_FACTORS = ("2", r"\frac{1}{2}", "4", r"\frac{1}{4}", r"\sqrt{2}")


@dataclass(frozen=True)
class Edit:
    kind: Kind
    typed: Typed
    told: str
    """As in "2 for 1"."""
    is_repeated: bool = False
    replaces: bool = True
    """If not, it only puts something in."""
    is_in_a_script: bool = False
    letters: frozenset[str] = frozenset()
    """Those that it puts in or takes out."""

    @property
    def rescales(self) -> bool:
        """Whether it only changes a sign, or a number that a term is multiplied by."""
        return self.kind == "sign" or (self.kind in ("factor", "constant") and not self.is_in_a_script)

    @property
    def latex(self) -> str:
        return " ".join(written(part) for part in (self.typed.left, [self.typed.sign], self.typed.right))

    def solved(self, number: str) -> Edit:
        """With that LaTeX in place of `UNKNOWN`."""
        size = len(UNKNOWN.digits)

        def filled(tokens: Tokens) -> Tokens:
            places = [k for k in range(len(tokens)) if written(tokens[k : k + size]) == UNKNOWN.digits]
            return _applied(tokens, [(k, k + size, _new(number)) for k in places]) if places else tokens

        typed = replace(self.typed, left=filled(self.typed.left), right=filled(self.typed.right))
        return replace(self, typed=typed, told=self.told.replace(UNKNOWN.digits, number))

    def goal(self, source: Typed, goal: Rel) -> Rel | None:
        """What the `goal` of `source` becomes. None if it is no formula, or has a new doubt."""
        typed = self.typed
        reading = replace(typed.reading, doubts=[], perhaps=[], work=0)
        try:
            left, right = (
                side(tokens, reading, typed.sign, "") if tokens is not unchanged else node
                for tokens, unchanged, node in zip(
                    (typed.left, typed.right), (source.left, source.right), goal.children, strict=True
                )
            )
        except Refusal:
            return None
        is_plain = set(reading.doubts) <= set(typed.reading.doubts)
        return Rel(COMPARISONS[typed.sign.text], left, right) if is_plain else None


def _new(source: str) -> list[Token]:
    return lex(source)


def _end_of_group(tokens: Tokens, start: int) -> int:
    """The place after the group, or the single token, that begins at `start`."""
    depth = 0
    for k in range(start, len(tokens)):
        depth += (tokens[k].text in _OPENING) - (tokens[k].text in _CLOSING)
        if depth <= 0:
            return k + 1
    return len(tokens)


def _after_scripts(tokens: Tokens, k: int, scripts: str = "_^") -> int:
    while k < len(tokens) and tokens[k].text in scripts:
        k = _end_of_group(tokens, k + 1)
    return k


def _in_scripts(tokens: Tokens, script: str) -> set[int]:
    return {
        j
        for k, token in enumerate(tokens)
        if token.text == script
        for j in range(k + 1, _end_of_group(tokens, k + 1))
    }


def _term_starts(tokens: Tokens) -> list[int]:
    """Those of the sums' terms, and then of what stands first in a bracket, a fraction or a root."""
    inside = _in_scripts(tokens, "_")
    starts = [0, *(k + 1 for k, token in enumerate(tokens) if token.text in "+-")]
    openings = [k for start, middle, _ in _fractions(tokens) for k in (start, middle)]
    openings += [k + 1 for k, token in enumerate(tokens) if token.text in (r"\sqrt", "^")]
    starts += [k + 1 for k in openings if k < len(tokens) and tokens[k].text == "{"]
    starts += [k + 1 for k, token in enumerate(tokens) if token.text in ("(", "[")]
    return [k for k in starts if k < len(tokens) and tokens[k].text not in "+-" and k not in inside]


def _is_unbraced(tokens: Tokens, k: int) -> bool:
    r"""Whether one token is a whole script or argument, as each digit of \frac12 is."""
    is_denominator = k > 1 and tokens[k - 2].text == r"\frac" and tokens[k - 1].text != "{"
    return is_denominator or (k > 0 and tokens[k - 1].text in ("^", "_", r"\sqrt", r"\frac"))


def _braced(tokens: Tokens, k: int, source: str) -> list[Token]:
    """What takes the place of one token."""
    return _new(f"{{{source}}}" if _is_unbraced(tokens, k) and len(source) > 1 else source)


def _signs(tokens: Tokens) -> Iterator[_Change]:
    for k, token in enumerate(tokens):
        is_leading = not k or tokens[k - 1].text in _OPENING
        if token.text == "-" and is_leading:
            yield k, k + 1, ()
        elif token.text in "+-":
            yield k, k + 1, [token._replace(text="-" if token.text == "+" else "+")]
    inside = _in_scripts(tokens, "_")
    for k, token in enumerate(tokens):
        opens = (
            not k
            or tokens[k - 1].text in "(["
            or (k > 1 and tokens[k - 2].text == "^" and tokens[k - 1].text == "{")
        )
        if opens and token.text != "-" and k not in inside:
            yield k, k, _new("-")


def _numerals(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where each short whole number starts and ends."""
    for k, token in enumerate(tokens):
        goes_on = k and (is_digit(tokens[k - 1].text) or tokens[k - 1].text == ".")
        if not is_digit(token.text) or (goes_on and not _is_unbraced(tokens, k)):
            continue
        end = k + 1
        while end < len(tokens) and is_digit(tokens[end].text) and not _is_unbraced(tokens, k):
            end += 1
        if end - k <= 4 and "." not in [t.text for t in tokens[end : end + 1]]:
            yield k, end


def _numbers(tokens: Tokens) -> Iterator[_Change]:
    for start, _, end in _fractions(tokens):
        is_a_number = all(is_digit(token.text) or token.text in "{}" for token in tokens[start:end])
        if is_a_number and end < len(tokens) and tokens[end].text not in (*_CLOSING, "+", "-"):
            yield start - 1, end, ()  # it is a factor
    for k, end in _numerals(tokens):
        value = int("".join(digit.text for digit in tokens[k:end]))
        for other in dict.fromkeys(
            (value + 1, value - 1, 2 * value, value // 2, value * value, 4 * value, 1)
        ):
            if other != value and other >= 0:
                yield k, end, _braced(tokens, k, str(other))
        if value > 1 and not any(start <= k < stop for start, _, stop in _fractions(tokens)):
            yield k, end, _braced(tokens, k, rf"\frac{{1}}{{{value}}}")


def _constants(tokens: Tokens) -> Iterator[_Change]:
    inside = _in_scripts(tokens, "_")
    yield from (
        (k, end, _braced(tokens, k, UNKNOWN.digits)) for k, end in _numerals(tokens) if k not in inside
    )
    yield from ((k, k, _new(UNKNOWN.digits)) for k in _term_starts(tokens) if not is_digit(tokens[k].text))


def _exponents(tokens: Tokens) -> Iterator[_Change]:
    inside = _in_scripts(tokens, "_")
    for k, token in enumerate(tokens):
        if token.text == "^" and k not in inside:
            yield k, _end_of_group(tokens, k + 1), ()
        elif token.text == r"\sqrt":
            yield k, k + 1, ()
        elif k not in inside and (is_letter(token.text) or token.text in (")", "]", "|", r"\|")):
            end = _after_scripts(tokens, k + 1, "_")
            if _after_scripts(tokens, end) == end:
                yield end, end, _new("^2")
    for start, middle, end in _fractions(tokens):
        for low, high in ((start, middle), (middle, end)):
            if any(token.text in "+-" for token in tokens[low + 1 : high - 1]):
                yield low, high, [*_new("{("), *tokens[low + 1 : high - 1], *_new(")^2}")]


def _fractions(tokens: Tokens) -> Iterator[tuple[int, int, int]]:
    for k, token in enumerate(tokens):
        if token.text == r"\frac":
            middle = _end_of_group(tokens, k + 1)
            yield k + 1, middle, _end_of_group(tokens, middle)


def _swaps(tokens: Tokens) -> Iterator[_Change]:
    for start, middle, end in _fractions(tokens):
        yield start, end, [*tokens[middle:end], *tokens[start:middle]]
    for k, token in enumerate(tokens):
        if token.text in _OPPOSITE:
            yield k, k + 1, [token._replace(text=_OPPOSITE[token.text])]


def _limits(tokens: Tokens) -> Iterator[_Change]:
    """A script off by one."""
    for k, token in enumerate(tokens):
        if token.text in "_^":
            end = _end_of_group(tokens, k + 1)
            script = tokens[k + 2 : end - 1] if end > k + 2 else tokens[k + 1 : end]
            if len(script) > 2 and script[-1].text == "1" and script[-2].text in "+-":
                yield k + 1, end, [*_new("{"), *script[:-2], *_new("}")]
            elif script and is_letter(script[-1].text) and not word_of(script[-1].text):
                for step in ("-1", "+1"):
                    yield k + 1, end, [*_new("{"), *script, *_new(step + "}")]


def _arguments(tokens: Tokens) -> Iterator[_Change]:
    """A lone letter in brackets or in a binomial, off by one."""
    for k in range(1, len(tokens) - 1):
        is_chosen = k > 1 and tokens[k - 2].text == r"\binom" and tokens[k + 1].text == "}"
        if is_letter(tokens[k].text) and (is_chosen or tokens[k - 1].text + tokens[k + 1].text == "()"):
            yield from ((k, k + 1, [tokens[k], *_new(step)]) for step in ("+1", "-1"))


def _primes(tokens: Tokens) -> Iterator[_Change]:
    """A prime or a transpose too many or too few."""
    primed = {tokens[k - 1].text for k, token in enumerate(tokens) if k and token.text == "'"}
    transposes = any(token.text == r"\top" for token in tokens)
    for k, token in enumerate(tokens):
        if token.text == "'":
            yield k, k + 1, ()
        elif is_letter(token.text) and token.text in primed:
            yield k + 1, k + 1, _new("'")
        elif is_letter(token.text) and (transposes or token.text.isupper()):
            end = _after_scripts(tokens, k + 1, "_")
            if _after_scripts(tokens, end) == end:
                yield end, end, _new(r"^\top")


def _factors(tokens: Tokens) -> Iterator[_Change]:
    for k in _term_starts(tokens):
        for factor in _FACTORS if not is_digit(tokens[k].text) else ():
            yield k, k, _new(factor)
            if k and tokens[k - 1].text in "+-" and factor == "2":
                yield (
                    k - 1,
                    k,
                    [tokens[k - 1]._replace(text="-" if tokens[k - 1].text == "+" else "+"), *_new(factor)],
                )


def _letters(known: Sequence[Token]) -> Callable[[Tokens], Iterator[_Change]]:
    def changes(tokens: Tokens) -> Iterator[_Change]:
        for k, token in enumerate(tokens):
            if is_letter(token.text) and not word_of(token.text):
                yield from (
                    (k, k + 1, [token._replace(text=other.text)])
                    for other in known
                    if other.text != token.text
                )

    return changes


def _symbols(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where each letter that may be a factor starts, and where its subscript ends."""
    inside = _in_scripts(tokens, "_")
    for k, token in enumerate(tokens):
        is_plain = is_letter(token.text) and not word_of(token.text) and token.text not in EXPECTATIONS
        if is_plain and k not in inside:
            yield k, _after_scripts(tokens, k + 1, "_")


def _upper_limits(tokens: Tokens) -> Iterator[int]:
    """Where that of each sum or product starts."""
    for k in (k for k, token in enumerate(tokens) if token.text in BIG):
        raised = _after_scripts(tokens, k + 1, "_")
        if raised + 2 < len(tokens) and tokens[raised].text == "^":
            yield raised + 1 + (tokens[raised + 1].text == "{")


def _multiples(known: Sequence[Tokens], *, removes: bool = True) -> Callable[[Tokens], Iterator[_Change]]:
    """A factor too many or too few."""

    def changes(tokens: Tokens) -> Iterator[_Change]:
        for k, end in _symbols(tokens) if removes else ():
            is_whole = k and tokens[k - 1].text == "{" and [t.text for t in tokens[end : end + 1]] == ["}"]
            if _after_scripts(tokens, end) == end and not (k and tokens[k - 1].text == "^"):
                yield k, end, _new("1") if is_whole else ()
        numerals = dict(_numerals(tokens))
        for k, symbol in product(_term_starts(tokens), known):
            end = numerals.get(k, k)
            yield (k if written(tokens[k:end]) == "1" else end), end, symbol
            if not k or tokens[k - 1].text in "+-":
                yield k, k, [*_new(r"\frac{1}{"), *symbol, *_new("}")]

    return changes


def _inverses(tokens: Tokens) -> Iterator[_Change]:
    plain = ((k, end) for k, end in _symbols(tokens) if _after_scripts(tokens, end) == end)
    return ((k, end, [*tokens[k:end], *_new("^{-1}")]) for k, end in plain)


def _exchanges(tokens: Tokens) -> Iterator[_Change]:
    """Two letters in each other's places, within a bracket or throughout; and x for 1 - x."""
    groups = [(k + 1, _end_of_group(tokens, k) - 1) for k, t in enumerate(tokens) if t.text in _OPENING]
    raised = _in_scripts(tokens, "^")
    for start, end in (*groups, (0, len(tokens))):
        part = tokens[start:end]
        letters = dict.fromkeys(part[k].text for k, _ in _symbols(part) if start + k not in raised)
        for one, other in combinations(letters, 2) if len(letters) <= _MOST_EXCHANGED else ():
            names = {one: other, other: one}
            yield start, end, [token._replace(text=names.get(token.text, token.text)) for token in part]
    for k, end in _symbols(tokens):
        if "".join(token.text for token in (*tokens[k - 3 : k], *tokens[end : end + 1])) == "(1-)":
            yield k - 3, end + 1, tokens[k:end]
        elif not k or tokens[k - 1].text != "^":
            yield k, end, [*_new("(1-"), *tokens[k:end], *_new(")")]


def _told(old: Sequence[Token], new: Sequence[Token], before: Sequence[Token], after: Sequence[Token]) -> str:
    if old and new:
        return f"{written(new)} for {written(old)}"
    if old:
        return f"no {written(old)}" + f" after {written(before[-1:])}" * (old[0].text in "^'")
    is_after = new[0].text in "^'" or not after or after[0].text in _CLOSING
    return f"{written(new)} " + (
        f"after {written(before[-1:])}" if is_after else f"before {written(after[:1])}"
    )


def edits(typed: Typed) -> Iterator[Edit]:
    typed = replace(
        typed, reading=replace(typed.reading, spellings={}, read={}, letters={**typed.reading.letters})
    )
    if opposite := _REVERSED.get(COMPARISONS[typed.sign.text]):
        yield Edit(
            "direction",
            replace(typed, sign=typed.sign._replace(text=opposite)),
            f"{opposite} for {typed.sign.text}",
        )
    letters = {t.text: t for t in (*typed.left, *typed.right) if is_letter(t.text) and not word_of(t.text)}
    sides = typed.left, typed.right
    symbols = {written(tokens[k:end]): tokens[k:end] for tokens in sides for k, end in _symbols(tokens)}
    counts = {written(tokens[k : k + 1]) for tokens in sides for k in _upper_limits(tokens)}
    makers: Sequence[tuple[Kind, Callable[[Tokens], Iterator[_Change]]]] = (
        ("sign", _signs),
        ("swap", _swaps),
        ("exponent", _exponents),
        ("inverse", _inverses),
        ("multiple", _multiples([symbols[name] for name in symbols if name in counts], removes=False)),
        ("number", _numbers),
        ("constant", _constants),
        ("limit", _limits),
        ("limit", _arguments),
        ("prime", _primes),
        ("letter", _letters(list(letters.values()))),
        ("multiple", _multiples([symbol for name, symbol in symbols.items() if name not in counts])),
        ("factor", _factors),
        ("exchange", _exchanges),
    )
    # In a bound, an exponent in several places comes last, since it mends too many.
    is_late = {"exponent"} if opposite else set()
    turns = sorted(product(makers, (False, True)), key=lambda turn: turn[1] and turn[0][0] in is_late)
    for ((kind, changes), is_repeated), name in product(turns, ("right", "left")):
        tokens = getattr(typed, name)
        found, raised = list(changes(tokens)), _in_scripts(tokens, "^")
        for group in _repeated(tokens, found) if is_repeated else ([change] for change in found):
            start, end, new = group[0]
            told = _told(tokens[start:end], new, tokens[:start], tokens[end:])
            times = f"in {len(group)} places " * is_repeated
            changed = _applied(tokens, group)
            whole = replace(typed, right=changed) if name == "right" else replace(typed, left=changed)
            moved = frozenset(name_of((t.text,)) for t in (*tokens[start:end], *new) if is_letter(t.text))
            told = f"{told} {times}on the {name}"
            yield Edit(kind, whole, told, is_repeated, start < end, start in raised, moved)


def _applied(tokens: Tokens, changes: Sequence[_Change]) -> Tokens:
    for start, end, new in reversed(changes):
        gap = BLANK if start < len(tokens) and tokens[start].gap else None
        spaced = [
            token._replace(gap=gap) if gap and not k and token.text not in "^'" else token
            for k, token in enumerate(new)
        ]
        tokens = (*tokens[:start], *spaced, *tokens[end:])
    return tokens


def _repeated(tokens: Tokens, changes: Sequence[_Change]) -> Iterator[list[_Change]]:
    """A slip is copied with its formula: the same change wherever it fits, or wherever in one term."""
    alike: dict[tuple[object, ...], list[_Change]] = defaultdict(list)
    depths = accumulate((token.text in _OPENING) - (token.text in _CLOSING) for token in tokens)
    terms = [0, *accumulate(t.text in "+-" and not depth for t, depth in zip(tokens, depths, strict=True))]
    for change in changes:
        start, end, new = change
        key = (written(tokens[max(start - 1, 0) : end]), written(new))
        for scope in (None, terms[start]):
            alike[*key, scope].append(change)
    for group in alike.values():
        group.sort(key=lambda change: change[:2])
        if len(group) > 1 and all(one[1] <= other[0] for one, other in pairwise(group)):
            yield group
