"""Which symbols of a step are random, where no comment says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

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
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Notation, Symbol
from symbolic.syntax.tree import Big, ForAll, Indexed, Node, Rel, Var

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

    def _decide(self) -> None:
        """All under an expectation is random, unless the goal or the document shows that it is not."""
        averages = [part for part in self.parts if isinstance(part, AVERAGES)]
        if not averages:
            return
        drawn = {name for part in averages for name in drawn_by(part)}
        outside = list(self._outside())
        counters = {
            n
            for part in self.parts
            if isinstance(part, Indexed)
            for i in part.indices
            if not isinstance(i, Indexed)
            for n in i.free
            if n.islower() or n in "TNK"
        }
        limits = [
            symbol
            for part in self.parts
            if isinstance(part, Big)
            for end in part.children[1:]
            for symbol in whole_parts(end)
        ]
        functions = [part.function for part in self.parts if isinstance(part, terms.Gradient)]
        fixed = {
            key_of(s)
            for s in (*outside, *limits, *functions, *map(Var, counters))
            if not s.free & USUALLY_RANDOM
        }
        usual = [part for part in self.parts if isinstance(part, Var) and _is_usually_fixed(part.name)]
        fixed |= set(map(key_of, usual))
        fixed |= {symbol for symbol, habit in self.habits.items() if habit.is_fixed}
        equated = [
            key_of(part.left)
            for part in self.equations
            if not self.habit(part.left).is_fixed and any(map(self._seems_random, outside_means(part.right)))
        ]
        self.random |= dict.fromkeys(key for key in equated if key and key[0] not in self.bound)
        fixed.difference_update(equated)
        fixed = {
            key
            for key in fixed
            if key and key[0] not in drawn and not self.habits.get(key, Habit()).is_random
        }
        for average in averages:
            # Nobody takes the expectation of what holds nothing random.
            inside = {
                key_of(p)
                for child in self.defined.unfold(average).children[:1]
                for p in outside_means(child)
                if isinstance(p, Var | Indexed)
            }
            operand = self.defined.unfold(average).children[0]
            if inside <= fixed and not any(map(_is_partial, outside_means(operand))):
                unfixed = {key for key in inside if key and (key[0] not in counters or len(inside) == 1)}
                unfixed = unfixed - set(map(key_of, usual)) or unfixed
                # In E[f(x_T)] beside f(x_0), it is the iterate.
                applied = {key_of(part.function) for part in average.walk() if isinstance(part, terms.Apply)}
                is_at_iterates = any(key and key[1] for key in unfixed - applied)
                fixed -= unfixed - applied if is_at_iterates else unfixed
        for part in dict.fromkeys(part for average in averages for part in average.walk()):
            key = key_of(part)
            if (
                isinstance(part, Var | Indexed)
                and key
                and (part.name not in self.bound or part.name in drawn)
            ):
                if key not in fixed:
                    self.random[key] = None
                elif (
                    not self.habit(part).is_fixed and part in (*outside, *usual) and part.name not in counters
                ):
                    self.constants.append(part)
        for symbol, habit in self.habits.items():
            if habit.is_random and symbol[0] not in self.bound:
                self.random[symbol] = None
