"""The uses of each letter in a document, by place, and what they show of it at a given place.

Where the uses disagree, the nearest decides.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from proofs_checks.documents.known import Size
from symbolic.latex.names import is_bold, letter_of, name_of
from symbolic.latex.reading import Bracketing, Reading, Topic
from symbolic.latex.symbols import SET_FONTS
from symbolic.latex.tokens import Token, is_letter
from symbolic.syntax.tree import Node

Letter = tuple[str, bool]
"""A letter by its name, and whether it has a subscript."""
_NO_LETTER = ("", False)
PAGE, _CHAPTER = 40, 400
"""Roughly how many formulas a page and a chapter hold."""
_LOCAL_TOPICS = (
    "matrices",
    "other norms",
    "continuous entropy",
    "complex spaces",
    "measures",
    "residues",
    "other conventions",
    "ranges in words",
)
_THINGS = ("declared function", "set", "event", "described matrix", "described object")
SORTS = ("number", "vector", "matrix", "object", "set", "event")


class Uses:
    def __init__(self) -> None:
        self._seen: dict[tuple[Letter, str], list[int]] = defaultdict(list)
        self._sizes: dict[str, dict[str, Size]] = defaultdict(dict)
        self._arguments: dict[str, set[str]] = defaultdict(set)
        self._sorts: dict[tuple[Letter, int], str | None] = {}
        self._laws: set[str] = set()
        self._bases: dict[str, set[str]] = defaultdict(set)
        """For a letter that stands as a superscript, the letters that carry it."""
        self._members: dict[Letter, str | None] = {}
        """For a set that is said to lie within a space, the sort of its members."""
        self._words: set[str] = set()
        """The runs of letters that the text introduces as names."""
        self._upright: set[str] = set()
        """The runs of capitals that it sets upright somewhere."""
        self.topics: set[str] = set()
        self.position = 0

    def note(self, letter: Letter, use: str) -> None:
        self._seen[letter, use].append(self.position)

    def note_topic(self, topic: str) -> None:
        self.topics.add(topic)
        self.note(_NO_LETTER, topic)

    def declare(self, name: str, role: str) -> None:
        """A comment gives a letter its role, with or without subscripts."""
        for letter in ((name, False), (name, True)):
            self.note(letter, "call" if role == "function" else role)
            self.note(letter, f"declared {role}")
            self.note(letter, "commented " + role)

    def declared_sort(self, name: str) -> str | None:
        return next((sort for sort in SORTS if self.has((name, False), f"commented {sort}")), None)

    def distance(self, letter: Letter, use: str, position: int) -> float:
        """To the nearest such use. One that comes later counts as further away."""
        places = self._seen.get((letter, use))
        if not places:
            return inf
        k = bisect_left(places, position)
        return min(
            position - places[k - 1] if k else inf, 3 * (places[k] - position) if places[k : k + 1] else inf
        )

    def has(self, letter: Letter, use: str) -> bool:
        return (letter, use) in self._seen

    def nearest(self, letter: Letter, uses: Iterable[str], position: int) -> str | None:
        """Of uses that are equally near, the first."""
        return min(
            (use for use in uses if self.has(letter, use)),
            key=lambda use: self.distance(letter, use, position),
            default=None,
        )

    def bracketing(self, letter: Letter, position: int) -> Bracketing:
        if self.has(letter, "commented function"):
            return "call"
        call = self.distance(letter, "call", position)
        number = self.distance(letter, "number", position)
        if call == inf and letter[1] and not self.has(letter, "bare"):
            call = self.distance((letter[0], False), "call", position)
        if call < inf:
            is_number = number < call or (number == call == 0 and letter[0] not in ("f", "g", "h"))
            return (
                "product"
                if is_number and self.distance(letter, "declared function", position) > number
                else "call"
            )
        is_usual_function = letter[0] in ("f", "g", "h") and number == inf
        return "product" if self.has(letter, "bare") and not is_usual_function else "either"

    def is_overloaded(self, name: str, position: int) -> bool:
        """Whether its arguments say which law it is, as they do where p(x) stands beside p(x, y)."""
        uses = ("several laws", "joint", "marginal")
        told, *both = (self.distance((name, False), use, position) < _CHAPTER for use in uses)
        return told or all(both)

    def is_rather(self, name: str, uses: Sequence[str], others: Sequence[str], position: int) -> bool:
        """Whether one of `uses` is in the chapter, and as near as any of the `others`."""
        one = self.nearness(name, uses, position)
        return one < _CHAPTER and one <= self.nearness(name, others, position)

    def nearness(self, name: str, uses: Sequence[str], position: int) -> float:
        """The distance to one of `uses`, with a subscript or without."""
        found = (((name, script), use) for use in uses for script in (False, True))
        return min((self.distance(*key, position) for key in found if key in self._seen), default=inf)

    def is_a_set(self, name: str, position: int) -> bool:
        """After "we set B", only its use as a number shows that B is none."""
        is_capital = letter_of(name)[:1].isupper() or name.startswith(SET_FONTS)
        others = ["quantity", "random", "matrix", "vector"]
        if not (is_capital and self.is_rather(name, ["set", "event"], others, position)):
            return False
        is_told = self.nearness(name, ["described set", "described event"], position) < PAGE
        return is_told or self.nearness(name, ["quantity"], position) > _CHAPTER

    def is_iterate(self, name: str, position: int) -> bool:
        sorts = {self.sort((name, script), position) for script in (False, True)}
        reach = inf if "vector" in sorts and self.sort((name, False), position) != "number" else _CHAPTER / 2
        uses = ["iterate", *["block"] * ("entropy" not in self.topics), *["copy"] * ("number" not in sorts)]
        return name != "e" and any(self.distance((name, False), use, position) < reach for use in uses)

    def numbers_copies(self, name: str, position: int) -> bool:
        """Whether it is the superscript of an iterate nearby."""
        return any(
            self.distance((base, False), f"under {name}", position) < PAGE and self.is_iterate(base, position)
            for base in self._bases.get(name, ())
        )

    def _is_named_nearby(self, letter: Letter, position: int) -> bool:
        return any(self.distance(letter, use, position) < 3 * PAGE for use in ("introduced", "random"))

    def has_zeroth(self, letter: Letter, position: int) -> bool:
        return self.distance(letter, "zeroth", position) < _CHAPTER

    def chance(self, letter: Letter, position: int) -> float:
        """The distance to what shows that it is random. A mere hint counts only within a few pages."""
        hint = self.distance(letter, "varying", position)
        told = min(self.distance(letter, "random", position), hint if hint < 3 * PAGE else inf)
        # "For any a > 0" here outweighs a random a on another page.
        return inf if self.distance(letter, "ranging", position) + PAGE < told else told

    def sort(self, letter: Letter, position: int) -> str | None:
        """The sort of a letter. With no uses of its own, it takes that of its plain or subscripted form."""
        if (letter, position) not in self._sorts:
            self._sorts[letter, position] = self._sort(letter, position)
        return self._sorts[letter, position]

    def _sort(self, letter: Letter, position: int) -> str | None:
        told = self.nearest(letter, [f"described {sort}" for sort in SORTS[:4]], position)
        if told and self.distance(letter, told, position) < PAGE:
            return told.removeprefix("described ")
        found = self.nearest(letter, (*SORTS[1:], "number"), position)
        plain = letter_of(letter[0].rstrip("'"))
        for other in ((letter[0], not letter[1]), (plain, letter[1]), (plain, not letter[1])):
            kinds = ("matrix", "object", "number") if other[1] != letter[1] else (*SORTS[1:4], "number")
            found = found or self.nearest(other, kinds, position)
        return found

    def size(self, name: str, position: int) -> Size:
        sizes = self._sizes.get(name, {})
        return sizes.get(self.nearest((name, False), sizes, position) or "", ())

    def topics_at(self, position: int) -> list[str]:
        """A book may speak of matrices or of other norms in one chapter only."""
        return [
            topic
            for topic in sorted(self.topics)
            if topic not in _LOCAL_TOPICS or self.distance(_NO_LETTER, topic, position) < _CHAPTER
        ]

    def reading(self, items: Iterable[Token], position: int, log_base: Node | None) -> Reading:
        """For a formula at `position` that is made of these tokens."""
        names = {name_of((token.text,)) for token in items if is_letter(token.text)}
        both = [(name, has_subscript) for name in names for has_subscript in (False, True)]
        sorts = {letter: self.sort(letter, position) for letter in both}
        arrays = {n for (n, _), sort in sorts.items() if sort in ("vector", "matrix") or is_bold(n)}
        quantities = {n for n in names if self.is_rather(n, ["quantity"], _THINGS, position)}
        applied = {name for name in names if name in self._arguments}
        variable = ("call", "index", "member", "declared")
        has_other_mean = self.has((r"\mathbb{E}", False), "alone") or self.has(("E", False), "introduced")
        topics: list[Topic] = self.topics_at(position)  # type: ignore[assignment]
        return Reading(
            in_document=True,
            is_prose=True,
            bracketing=_Bracketings({letter: self.bracketing(letter, position) for letter in both}),
            arguments={name: self._arguments[name] for name in applied},
            applied_nearby={
                name
                for name, script in both
                if name in applied and self.distance((name, script), "call", position) < PAGE
            },
            overloaded={name for name in names & self._laws if self.is_overloaded(name, position)},
            initials={n for n in names if self.distance((n, False), "alone", position) > _CHAPTER},
            numbers={
                n for (n, _), sort in sorts.items() if sort == "number" and sorts[n, False] not in SORTS[1:]
            },
            arrays=arrays,
            vectors={letter for letter, sort in sorts.items() if sort == "vector"},
            random={
                n
                for n, script in both
                if not has_other_mean and self.distance((n, script), "random", position) < _CHAPTER
            },
            senders={n for n in names if self.distance((n, False), "sender", position) < _CHAPTER},
            iterates={n for n in names if self.is_iterate(n, position)},
            upper_indices={n for n in names if self.numbers_copies(n, position)},
            quantities=quantities,
            things={n for n in names if self.is_rather(n, _THINGS, ["quantity", "index"], position)},
            sets={n for n in names if self.is_a_set(n, position)},
            set_valued={n for n in names if self.is_rather(n, ["set-valued"], ["quantity"], position)},
            operators={
                n for (n, _), sort in sorts.items() if sort == "object" and letter_of(n)[:1].isupper()
            },
            masses={n for n in names if self.is_rather(n, ["mass"], ["unit mass"], position)},
            words=self._words | {word for word in self._upright if not quantities.issuperset(word)},
            variables={n for n in ("e", "pi") if any(self.has((n, False), use) for use in variable)}
            | {n for n in names & {"e"} if self._is_named_nearby((n, False), position)}
            | {
                n
                for n in ("Gamma",)
                if self.has((n, False), "declared function") and "gamma" not in self.topics
            },
            topics=topics,
            log_base=log_base,
        )


@dataclass(frozen=True)
class _Bracketings:
    """A function that can be sent to a worker."""

    known: dict[Letter, Bracketing]

    def __call__(self, name: str, has_subscript: bool) -> Bracketing:
        return self.known.get((name, has_subscript), "either")
