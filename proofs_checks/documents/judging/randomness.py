"""Which symbols of a step are random, where no comment says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product

from proofs_checks.documents.judging.places import (
    AVERAGES,
    habit_of,
    has_average,
    key_of,
    outside_means,
    whole_parts,
)
from proofs_checks.documents.steps import Habit
from symbolic.sorts import terms
from symbolic.sorts.instantiation import difference
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Notation, Symbol
from symbolic.syntax.tree import Big, ForAll, Indexed, Node, Rel, Var, literal

USUALLY_RANDOM = frozenset((*"UVWXYZ", "xi"))
_USUALLY_FIXED = frozenset((*"ndKLNT", "alpha", "beta", "gamma", "eta", "lambda", "mu", "rho"))
_OPTIMUM = re.compile(r"(?:\\(?:mathbf|boldsymbol)\{)?(?:[fFwx]|\\?theta)\}?[_^]\{(?:\*|\\star)\}")
TIMES_OF_MEANS = frozenset(("t", "k", "s", "n", "tau"))
"""Under the sign of a mean, one of these is a time and is not drawn."""


def _is_usually_fixed(name: str) -> bool:
    """A constant such as n, or an optimum such as x^*."""
    return name in _USUALLY_FIXED or bool(_OPTIMUM.fullmatch(name))


def drawn_by(average: Node) -> Iterator[str]:
    """The letters that it draws or conditions on, as the x of E_{x ~ P}. The t of E_t is a time."""
    for law in getattr(average, "law", ()):
        is_draw = isinstance(law, Notation) and r"\sim" in law.template
        for part in (
            law.children[: law.template.partition(r"\sim")[0].count("#")]
            if is_draw and isinstance(law, Notation)
            else [law]
        ):
            lead = [part.name] if isinstance(part, Var | Indexed) else part.free
            yield from (name for name in lead if is_draw or name not in TIMES_OF_MEANS)
    for condition in getattr(average, "condition", ()):
        if isinstance(condition, Var | Indexed):
            yield condition.name


def _is_partial(part: Node) -> bool:
    """Whether it is a mean with a condition, or over some draws only."""
    return isinstance(part, AVERAGES) and bool(getattr(part, "condition", ()) or getattr(part, "law", ()))


class Randomness:
    def __init__(
        self,
        habits: Mapping[Symbol, Habit],
        formulas: Sequence[Node],
        others: Sequence[Node],
        parts: Sequence[Node],
        defined: Setting,
    ) -> None:
        """The first of the `formulas` is the goal, and `others` bear on it less. `parts` are of both."""
        self.habits, self.formulas, self.parts, self.defined = habits, formulas, parts, defined
        self.bound = {p.index for formula in formulas for p in formula.walk() if isinstance(p, Big | ForAll)}
        self.equations = [
            f
            for f in (*formulas[1:], *others)
            if isinstance(f, Rel) and f.op == "=" and isinstance(f.left, Var | Indexed)
        ]
        """What the text may be saying a symbol stands for."""
        self.random: dict[Symbol, None] = {}
        self.constants: list[Node] = []
        self.averages = [part for part in parts if isinstance(part, AVERAGES)]
        self.drawn = {name for part in self.averages for name in drawn_by(part)}
        indices = (index for part in parts if isinstance(part, Indexed) for index in part.indices)
        letters = (name for index in indices if not isinstance(index, Indexed) for name in index.free)
        self.counters = {name for name in letters if name.islower() or name in "TNK"}
        if self.averages:
            self._decide()

    def habit(self, node: Node) -> Habit:
        return habit_of(node, self.habits)

    def _seems_random(self, node: Node) -> bool:
        is_usual = isinstance(node, Var | Indexed) and node.name in USUALLY_RANDOM
        return self.habit(node).is_random or (is_usual and not self.habit(node).is_fixed)

    def _outside(self) -> Iterator[Node]:
        """A premise may condition on an iterate that is random under a whole mean of the goal."""
        goal, *premises = self.formulas
        whole = (part for part in goal.walk() if isinstance(part, AVERAGES) and not _is_partial(part))
        iterates = {key_of(part) for mean in whole for part in mean.walk() if isinstance(part, Indexed)}
        for formula in (goal, *filter(has_average, premises)):
            is_given = formula is not goal and any(map(_is_partial, formula.walk()))
            for part in outside_means(formula):
                if isinstance(part, Var | Indexed) and not (is_given and key_of(part) in iterates):
                    yield part

    def _tied(self) -> set[Symbol | None]:
        """The symbols that equations tie to something random, directly or in turn."""
        found: set[Symbol | None] = set()

        def is_random(equation: Rel) -> bool:
            """A draw moves only the next member of a sequence, and the members share one role."""
            drawn = self.drawn if equation.left.free.isdisjoint(equation.right.free) else ()
            return any(
                self._seems_random(part) or key_of(part) in found or getattr(part, "name", "") in drawn
                for part in outside_means(equation.right)
            )

        free = [equation for equation in self.equations if not self.habit(equation.left).is_fixed]
        while more := {key_of(e.left) for e in free if is_random(e)} - found:
            found |= more
        return found

    def _of_later_rounds(self, fixed: set[Symbol | None]) -> Iterator[Symbol | None]:
        """Under one mean with a random g_t, x_{t+1} may depend on it."""
        for average in self.averages:
            members = [part for part in average.children[0].walk() if isinstance(part, Indexed)]
            for late, early in permutations(dict.fromkeys(members), 2):
                is_free = not (self.habit(late).is_fixed or _is_usually_fixed(late.name))
                gaps = (literal(difference(*pair)) for pair in product(late.indices, early.indices))
                if is_free and key_of(early) not in fixed and any(gap and gap > 0 for gap in gaps):
                    yield key_of(late)

    def _fixed(self, shown: Sequence[Node]) -> set[Symbol | None]:
        """Those that are `shown` to be constants, and the counters, the limits of sums and the objectives."""
        sums = (part for part in self.parts if isinstance(part, Big))
        limits = [symbol for part in sums for end in part.children[1:] for symbol in whole_parts(end)]
        functions = [part.function for part in self.parts if isinstance(part, terms.Gradient)]
        symbols = (*shown, *limits, *functions, *map(Var, self.counters))
        fixed = {key_of(symbol) for symbol in symbols if not symbol.free & USUALLY_RANDOM}
        fixed |= {symbol for symbol, habit in self.habits.items() if habit.is_fixed}
        return {
            key
            for key in fixed
            if key and key[0] not in self.drawn and not self.habits.get(key, Habit()).is_random
        }

    def _must_vary(self, average: Node, fixed: set[Symbol | None], usual: Sequence[Node]) -> set[Symbol]:
        """Nobody takes the expectation of what holds nothing random."""
        parts = list(outside_means(self.defined.unfold(average).children[0]))
        inside = {key_of(part) for part in parts if isinstance(part, Var | Indexed)}
        if not inside <= fixed or any(map(_is_partial, parts)):
            return set()
        found = {key for key in inside if key and (key[0] not in self.counters or len(inside) == 1)}
        found = found.difference(map(key_of, usual)) or found
        # In E[f(x_T)] beside f(x_0), it is the iterate.
        applied = {key_of(part.function) for part in average.walk() if isinstance(part, terms.Apply)}
        return found - applied if any(key[1] for key in found - applied) else found

    def _decide(self) -> None:
        """All under an expectation is random, unless the goal or the document shows that it is not."""
        usual = [part for part in self.parts if isinstance(part, Var) and _is_usually_fixed(part.name)]
        shown, tied = [*self._outside(), *usual], self._tied()
        self.random |= dict.fromkeys(sorted(key for key in tied if key and key[0] not in self.bound))
        fixed = self._fixed(shown) - tied
        for average in self.averages:
            fixed -= self._must_vary(average, fixed, usual)
        fixed -= set(self._of_later_rounds(fixed))
        for part in dict.fromkeys(part for average in self.averages for part in average.walk()):
            if not (isinstance(part, Var | Indexed) and (key := key_of(part))):
                continue
            if part.name in self.bound - self.drawn:
                continue
            if key not in fixed:
                self.random[key] = None
            elif not self.habit(part).is_fixed and part in shown and part.name not in self.counters:
                self.constants.append(part)
        for symbol, habit in self.habits.items():
            if habit.is_random and symbol[0] not in self.bound:
                self.random[symbol] = None
