"""What holds across the rounds of a method: its recursion unrolled, and its means taken in turn. Trusted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from proofs_checks.documents.judging.instances import KnownInstance, throughout
from proofs_checks.documents.judging.loose import atoms
from proofs_checks.documents.judging.places import habit_of, has_average
from proofs_checks.documents.judging.randomness import USUALLY_RANDOM
from proofs_checks.documents.judging.standard import LAW
from proofs_checks.documents.known import Known
from proofs_checks.documents.steps import Habit
from symbolic.latex.members import occurrences
from symbolic.sorts.inference import Sorts
from symbolic.sorts.instantiation import difference
from symbolic.sorts.matching import match
from symbolic.sorts.terms import Apply, Expectation, Gradient, Symbol
from symbolic.syntax.substitution import fresh, substitute
from symbolic.syntax.tree import ONE, ZERO, Add, Big, Indexed, Node, Pow, Rel, Var, literal, rel

_TIMES_OF_THE_PAST, _DRAWS = ("t", "k", "s"), ("xi", "zeta", "z", "i", "j", "omega", "S", "B", r"\mathcal{F}")


def _is_a_round(law: Sequence[Node]) -> bool:
    """Whether a mean under it is given the past, as E_t and E_{xi_t} are, and E_{P_t} is not."""
    match law:
        case (Var(name),):
            return name in _TIMES_OF_THE_PAST
        case (Indexed(name, (Var(time),)),):
            return name in _DRAWS and time in _TIMES_OF_THE_PAST
    return False


def _is_a_start(member: Node, habit: Habit) -> bool:
    """Whether it is the first of its sequence, which the text does not call random."""
    firsts = (ZERO,) if habit.has_zeroth else (ZERO, ONE)
    return isinstance(member, Indexed) and not habit.is_random and all(i in firsts for i in member.indices)


def total_means(
    goal: Node, premises: Sequence[Node], sorts: Sorts, habits: Mapping[Symbol, Habit]
) -> Iterator[KnownInstance]:
    """The mean of a round's mean is the whole mean. A starting value that stands under no mean is fixed."""
    means = [part for part in goal.walk() if isinstance(part, Expectation) and not part.law + part.condition]
    found: list[Node] = []
    for part in (part for premise in premises for part in premise.walk()):
        if isinstance(part, Expectation) and _is_a_round(part.law) and not part.condition:
            found += [rel(Expectation(part, (), ()), "=", m) for m in means if m.operand is part.operand]
    later = (p for mean in means for p in mean.walk() if isinstance(p, Indexed) and p.free != {p.name})
    iterates = {member.name for member in later} - USUALLY_RANDOM
    for atom in atoms(goal) if means else ():
        applied = {part.function for part in atom.walk() if isinstance(part, Apply | Gradient)}
        symbols = [part for part in atom.walk() if isinstance(part, Var | Indexed) and part not in applied]
        random = [symbol for symbol in symbols if sorts.role(symbol).random]
        if (
            random
            and all(s.name in iterates and _is_a_start(s, habit_of(s, habits)) for s in random)
            and not has_average(atom)
        ):
            powers: list[Node] = [p for p in goal.walk() if isinstance(p, Pow) and p.base is atom]
            found += [rel(Expectation(term, (), ()), "=", term) for term in powers or [atom]]
    yield from (KnownInstance(LAW, law) for law in dict.fromkeys(found))


def unrolled(known: Known, goal: Node) -> Iterator[KnownInstance]:
    """x[t + 1] = x[t] + d[t] gives x[b] = x[a] + Sum(d[t], (t, a, b - 1)), for two members in `goal`."""
    match known.formula:
        case Rel("=", Indexed(name, indices), Add((Indexed() as last, *increments))) if not known.provided:
            places = [
                k for k, (new, old) in enumerate(zip(indices, last.indices, strict=False)) if new is not old
            ]
        case _:
            return
    if last.name != name or len(places) != 1 or len(last.indices) != len(indices):
        return
    place, time, increment = places[0], last.indices[places[0]], Add(tuple(increments))
    if not (isinstance(time, Var) and time.name in known.general and difference(indices[place], time) is ONE):
        return
    if sum(time.name in index.free for index in indices) > 1:  # as in N[t + 1, a[t]]
        return
    members = [(term, binders) for term, binders in occurrences(goal) if isinstance(term, Indexed)]
    for (early, _), (late, binders) in permutations(dict.fromkeys(members), 2):
        start, end = (match(last, member, known.general) for member in (early, late))
        if not (start and end) or (start | {time.name: end[time.name]}) != end:
            continue
        low, high = start.pop(time.name), end[time.name]
        bound = {binder.index for binder in binders}
        is_apart = low.free - goal.free <= bound and bound.isdisjoint(increment.free - set(known.general))
        if is_apart and literal(difference(high, low)) is None:
            index = Var(fresh(time.name, goal.free | bound | increment.free))
            body = substitute(increment, start | {time.name: index})
            law = rel(late, "=", early + Big("Sum", body, index.name, low, difference(high, ONE)))
            formula, order = (throughout(part, binders, bound) for part in (law, rel(low, "<=", high)))
            if formula and order:
                yield KnownInstance(known, formula, (order,))
