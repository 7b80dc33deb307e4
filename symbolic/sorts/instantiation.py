"""The values at which a general statement speaks of the terms at hand: a[k + 1] is a[3] at k = 2.

Search takes its instances of "for all" givens and of lemmas from here, and a document those of its
hypotheses. Whether the statement holds at those values is for the caller to show.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product

from symbolic.sorts.canonical import canonical, monomials
from symbolic.sorts.inference import Sorts
from symbolic.sorts.matching import match
from symbolic.sorts.setting import Setting
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import ONE, ZERO, Binder, ForAll, Indexed, Node, Var, literal

Values = dict[str, Node]
Target = tuple[Node, tuple[Binder, ...]]
"""A term at hand, with the binders around it from the outside in."""
ANY = Var("#any index")
"""As an index, it agrees with every other and gives no value."""
_UNKNOWN, _MOST_JOINS = Var("#unknown"), 12


@dataclass(frozen=True)
class Instantiator:
    """Solves for `variables`, and for `families`, whose values are terms in the index of their members."""

    variables: Collection[str] = ()
    is_linear: bool = False
    """Whether an index is solved for wherever it is linear, as 2*k is, and not only if it is like k + 1."""
    families: Collection[str] = ()
    pieces: Sequence[Node] = ()
    """The terms that a family may stand for."""
    shape: Callable[[Node], Hashable] = id
    """What a pattern with families must share with a term, once they are put in."""

    def solutions(self, pattern: Node, term: Node) -> Iterator[Values]:
        """The values, of the letters in `pattern`, at which it is `term`."""
        if names := [name for name in self.families if name in pattern.free]:
            wanted = self.shape(term)
            for pieces in permutations(self.pieces, len(names)):
                if (
                    self.shape(with_families(pattern, values := dict(zip(names, pieces, strict=True))))
                    == wanted
                ):
                    yield values
        elif type(pattern) is type(term) and (found := self._solved(pattern, term)):
            yield found

    def _solved(self, pattern: Node, term: Node) -> Values | None:
        """Match all but the indices as written, and then solve one equation for each index."""
        skeleton, indices = _without_indices(pattern)
        if (values := match(skeleton, term, {*self.variables, *indices})) is None:
            return None
        pairs = [(index, values.pop(hole)) for hole, index in indices.items()]
        equations = sorted((pair for pair in pairs if ANY not in pair), key=lambda pair: pair[0].size)
        for index, theirs in equations:
            values = (match(index, theirs, self.variables) or self._root(index, theirs, values)) | values
        return values if all(difference(substitute(i, values), j) is ZERO for i, j in equations) else None

    def _root(self, index: Node, theirs: Node, values: Values) -> Values:
        names = [name for name in index.free if name in self.variables and name not in values]
        if len(names) != 1:
            return {}
        line = substitute(index, {**values, names[0]: _UNKNOWN})
        slope = monomials(line, _sorts()).get((_UNKNOWN,), 0)
        offset = difference(line, slope * _UNKNOWN)
        is_shift = slope == 1 and _whole(offset) is not None
        if not slope or _UNKNOWN.name in offset.free or not (is_shift or self.is_linear):
            return {}
        return {names[0]: difference((theirs - offset) / slope, ZERO)}

    def substitutions(
        self, patterns: Sequence[Node], targets: Iterable[Target], wanted: Collection[str] = ()
    ) -> Iterator[tuple[Values, tuple[Binder, ...]]]:
        """Each solution, with its binders. Other patterns fill in the `wanted` that it leaves open."""
        found = [
            (values, binders)
            for (term, binders), pattern in product(targets, patterns)
            for values in self.solutions(pattern, term)
        ]
        for values, binders in found:
            joined = [values]
            for more, around in () if values.keys() >= {*wanted} else found:
                if around == binders[: len(around)] and len(joined) < _MOST_JOINS:
                    joined += [
                        some | more
                        for some in joined
                        if not (more.keys() - some.keys()).isdisjoint(wanted)
                        and all(some.get(name, value) is value for name, value in more.items())
                    ]
            fullest = max(map(len, joined))
            yield from ((some, binders) for some in joined if len(some) == fullest)


def with_families(pattern: Node, values: Values) -> Node:
    """With a term in place of each member of those families."""
    if isinstance(pattern, Indexed) and pattern.name in values:
        return values[pattern.name]
    return pattern.map(lambda child: with_families(child, values))


@lru_cache(maxsize=1 << 12)
def _without_indices(pattern: Node) -> tuple[Node, Values]:
    """With a letter in place of each index that no binder of the pattern runs through; and those indices."""
    indices: Values = {}

    def visit(part: Node, is_index: bool, bound: frozenset[str]) -> Node:
        if is_index and bound.isdisjoint(part.free):
            indices[name := f"#index {len(indices)}"] = part
            return Var(name)
        inside = bound | {part.index} if isinstance(part, Binder) else bound
        return part.map(lambda child: visit(child, isinstance(part, Indexed), inside))

    return visit(pattern, False, frozenset()), indices


def _sorts() -> Sorts:
    return Sorts(Setting(lenient=True))


@lru_cache(maxsize=1 << 14)
def difference(one: Node, other: Node) -> Node:
    return canonical(one - other, _sorts())


def _whole(node: Node) -> int | None:
    value = literal(node)
    return None if value is None or value % 1 else int(value)


@lru_cache(maxsize=1 << 14)
def lead(member: Indexed, other: Indexed) -> int | None:
    """By how many rounds a member lies beyond another of its family, if that is a numeral."""
    if member.name != other.name or len(member.indices) != len(other.indices):
        return None
    pairs = zip(member.indices, other.indices, strict=True)
    gaps = [_whole(difference(*pair)) for pair in pairs if ANY not in pair]
    return None if None in gaps else sum(filter(None, gaps))


def rounds_back(member: Indexed, others: Iterable[Indexed], most: int) -> int | None:
    """How far a recursion is unrolled from `member`: to the farthest of `others` within `most` rounds."""
    leads = (lead(member, other) for other in others)
    return max((count for count in leads if count is not None and 0 <= count <= most), default=None)


def rounds(rule: Node, letters: Iterable[str], targets: Sequence[Target], most: int) -> Iterator[Target]:
    """A rule from a[t] to a[t + 1] is needed all the way between two members at hand.

    Each target is the rule's later member, at one round, or under a binder if the rounds are not a numeral.
    """
    members = [part for part in rule.walk() if isinstance(part, Indexed)]
    at_hand = [term for term, binders in targets if isinstance(term, Indexed) and not binders]
    for letter, earlier, later in product(sorted(letters), members, members):
        row, offset = (later.name, later.indices[:-1]), difference(later.indices[-1], Var(letter))
        if (earlier.name, earlier.indices[:-1]) != row or _whole(offset) is None or lead(later, earlier) != 1:
            continue
        ends = [term for term in at_hand if (term.name, term.indices[:-1]) == row]
        for first, last in product(ends, ends):
            low, high = first.indices[-1], last.indices[-1]
            if high.free and _whole(low) is not None:
                yield later, (ForAll(rule, letter, difference(low + ONE, offset), difference(high, offset)),)
            for back in range(rounds_back(last, [first], most) or 0):
                yield Indexed(later.name, (*row[1], difference(high - back, ZERO))), ()
