"""Choose, from all that a document has said, what one step may lean on."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from proofs_checks.documents.known import (
    Known,
    is_range,
    is_special,
    plain_letters,
    subjects,
    subscript_letters,
)
from proofs_checks.documents.steps import Habit
from proofs_checks.documents.usage import Usage
from symbolic.latex.names import is_bold, letter_of, name_of
from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import Sorts
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import Apply, Expectation, Gradient, Inner, Norm, Probability, Symbol, symbol_of
from symbolic.syntax.errors import ReadError
from symbolic.syntax.tree import MIRRORED, Indexed, Node, Rel, Var

_MOST_GIVENS, _MOST_UNCERTAIN, _MOST_EARLIER = 60, 25, 14


def bearing_on(names: Iterable[str], held: Sequence[Known]) -> tuple[Known, ...]:
    """The hypotheses that share a name with these, directly or through definitions and other hypotheses."""
    reached, found = set(names), dict[Known, None]()
    for distance in range(4):
        for known in reversed(held):
            about = known.definition.head.free - set(known.general) if known.definition else known.names
            is_near = not reached.isdisjoint(known.names if known.place.origin == "comment" else about)
            has_room = len(found) < _MOST_GIVENS or known.place.origin == "comment"
            if is_near and known.formula and has_room and (distance < 2 or known.certain):
                found[known] = None
        reached.update(
            *(
                known.names
                for known in found
                if known.definition or (known.certain and distance) or known.place.origin == "comment"
            )
        )
    uncertain = [known for known in found if not known.certain][_MOST_UNCERTAIN:]
    return tuple(known for known in held if known in found and known not in uncertain)


def _carried_over(
    result: Known, held: Collection[Known], formulas: Collection[Node | None], *, is_named: bool
) -> Known | None:
    """An earlier step as it may be used here: on condition of those of its hypotheses that no longer hold.

    Hypotheses in words cannot be checked, so a step beyond their reach is used only if the text names it.
    Even then, a letter that they may speak of keeps its value. `formulas` are those that count as `held`.
    """
    assert result.formula
    missing = [
        k
        for k in result.under
        if k.certain and k not in held and (k.formula is None or k.formula not in formulas)
        if not (k.may_limit and any(other.may_limit and other.formula is k.formula for other in held))
    ]
    if not is_named and any(known.formula is None for known in missing):
        return None
    partial = (k.definition for k in missing if k.definition and k.provided)
    if any(isinstance(made.head, Apply) and made.name in result.formula.free for made in partial):
        return None  # it may use the function where that definition does not hold
    gone = Setting(definitions=tuple(k.definition for k in missing if k.definition), lenient=True)
    try:
        formula = gone.unfold(result.formula)
    except (ReadError, RecursionError):
        return None
    needed = [k for k in bearing_on(formula.free, missing) if not k.definition]
    reached = gone.reach(result.formula.free.union(*(known.names for known in needed)))
    apart = [k for k in result.essential if k in missing and k not in needed]
    apart = [k for k in apart if not (k.definition and k.definition.name in reached)]
    needed += _ranges_of_the_chosen(result, held)
    if any(known.general for known in needed):
        return None
    provided = [gone.unfold(known.formula) for known in needed if known.formula]
    provided += [known.formula for known in apart if known.formula]
    general = {
        s.name for known in needed if known.formula for s in subjects(known.formula) if isinstance(s, Var)
    }
    general -= {name for name in general if _is_tied(Var(name), formula, result.variables)}
    limited = {name for known in missing for name in known.limited}
    special = {name for k in needed if k.formula for name in k.names if k.formula is is_special(Var(name))}
    special -= {name for symbol in result.variables for name in plain_letters(symbol)}
    held_back = limited & general.union(*map(plain_letters, result.variables))
    counters = subscript_letters(formula) if is_named and not result.is_supposed else set()
    general = (general - limited | counters) - special
    kept = tuple(
        replace(k, under=())
        for k in result.under
        if k.certain
        and k not in missing
        and k.formula
        and not k.definition
        and not k.general
        and not k.names.isdisjoint(subscript_letters(formula) | general)
    )
    return replace(
        result,
        formula=formula,
        general=tuple(sorted(general)),
        provided=tuple(provided),
        variables=tuple(symbol for symbol in _unbound(result, missing) if symbol.name not in limited),
        limited=frozenset(held_back),
        is_partly_read=result.is_partly_read
        or any(known.formula is None and known.place.line for known in missing),
        under=kept,
        essential=(),
    )


def _ranges_of_the_chosen(result: Known, held: Collection[Known]) -> list[Known]:
    """A letter that has since been given a value must lie where the step may have taken it to lie."""
    ranges = [
        k for k in result.under if not k.certain and k.formula and is_range(k.formula) and not k.definition
    ]
    if not ranges:
        return []
    before = {k.definition.head for k in result.under if k.definition}
    chosen = {k.definition.head for k in held if k.definition and k.certain} - before
    chosen &= set(map(Var, result.names))
    said = ((k, k.formula) for k in ranges if isinstance(k.formula, Rel) and k.formula.op[0] in "<>")
    return [replace(k, general=()) for k, formula in said if not chosen.isdisjoint(subjects(formula))][-2:]


def _unbound(result: Known, missing: Collection[Known]) -> Iterator[Var | Indexed]:
    """Its variables of which nothing is said but what will be checked at each instance."""
    assert result.formula
    for symbol in result.variables:
        if isinstance(symbol, Var | Indexed) and symbol in result.formula.walk():
            about = [
                k for k in result.under if k.formula and symbol.name in k.names and symbol in k.formula.walk()
            ]
            if all(k in missing and k.formula is not is_special(symbol) for k in about) and not (
                _is_tied(symbol, result.formula, result.variables)
            ):
                yield symbol


def _is_tied(symbol: Var | Indexed, formula: Node, variables: Collection[Node]) -> bool:
    """Whether another symbol would have to change with it, as the x_i of x, or the f' of f, would."""
    parts = list(formula.walk())
    others = {p for p in parts if isinstance(p, Var | Indexed) and p is not symbol and p not in variables}
    members = {other for other in others if isinstance(other, Indexed) and other.name == symbol.name}
    if isinstance(symbol, Indexed):
        return any(index.free for member in members for index in member.indices)
    # An iterate x_t, a vector x_i and a minimiser x^* are no parts of a point x.
    vectors = {inner for part in parts if isinstance(part, Norm | Inner) for inner in part.walk()}
    if any(subscript_letters(member).isdisjoint("tTkns") for member in members - vectors):
        return True
    is_applied = any(isinstance(part, Apply | Gradient) and part.function is symbol for part in parts)
    letter = re.compile(rf"(?<![A-Za-z]){re.escape(symbol.name)}(?![A-Za-z])")
    return (is_applied or symbol.name.isupper()) and any(letter.search(o.name) for o in others - members)


def restates(known: Known, goal: Rel) -> bool:
    """Whether it is a reason that only says the goal again, with its terms in any order."""
    said = known.formula
    if not (known.is_reason and isinstance(said, Rel) and said.free == goal.free):
        return False
    sorts = Sorts(Setting(lenient=True))
    return any(
        op == goal.op and canonical(left - right, sorts) is canonical(goal.left - goal.right, sorts)
        for op, left, right in ((said.op, said.left, said.right), (MIRRORED[said.op], said.right, said.left))
    )


def _holds_by_chance(result: Known) -> bool:
    """Then it cannot be put under a mean."""
    assert result.formula
    is_averaged = any(isinstance(part, Expectation | Probability) for part in result.formula.walk())
    return not is_averaged and any(known.is_by_chance for known in result.under)


def earlier_steps(
    goal: Node, named: Sequence[Known], recent: Sequence[Known], held: Sequence[Known]
) -> tuple[Known, ...]:
    in_force = set(held)
    names = set(goal.free).union(*(k.names for k in bearing_on(goal.free, held) if k.definition))
    said = {known.formula for known in held if known.certain or (known.is_bygone and known.definition)}
    if any(isinstance(part, Expectation) for part in goal.walk()):
        named, recent = ([k for k in results if not _holds_by_chance(k)] for results in (named, recent))
    found = [_carried_over(result, in_force, said, is_named=True) for result in dict.fromkeys(named)]
    near = [
        result for result in reversed(recent) if result not in named and not names.isdisjoint(result.names)
    ]
    for result in near:
        if len(list(filter(None, found))) < _MOST_EARLIER:
            found.append(_carried_over(result, in_force, said, is_named=False))
    return tuple(filter(None, found))


def habits_of(
    nodes: Iterable[Node], usage: Usage, letters: dict[str, str], position: int
) -> dict[Symbol, Habit]:
    parts = dict.fromkeys(part for node in dict.fromkeys(nodes) for part in node.walk())
    applied = {part.function for part in parts if isinstance(part, Apply | Gradient)}
    found: dict[Symbol, Habit] = {}
    for part in parts:
        if isinstance(part, Var | Indexed) and (symbol_of(part) not in found or part in applied):
            written = letters.get(part.name, part.name)
            is_raised = part.name.rstrip("()").endswith("^")
            letter = name_of((written,)), len(part.children) > is_raised or "_" in part.name
            is_capital = letter_of(written)[:1].isupper()
            sort = usage.declared_sort(letter[0]) or usage.sort(letter, position)
            if is_bold(written) and sort not in ("vector", "matrix", "object", "set"):
                sort = "matrix" if is_capital else "vector"
            elif (part in applied and sort in ("vector", "set")) or (
                sort == "matrix" and len(part.children) == 2 and not usage.has(letter, sort)
            ):
                sort = None
            elif sort == "vector" and len(part.children) > 1 + is_raised:
                sort = None  # it may be an entry, and is a vector only where it stands as one
            random, fixed = usage.chance(letter, position), usage.distance(letter, "fixed", position)
            is_random = random < fixed or usage.has((letter[0], False), "declared random")
            habit = Habit(
                sort, is_random, fixed < random and not is_random, usage.has(letter, "positive"), is_capital
            )
            found[symbol_of(part)] = replace(
                habit,
                is_declared=bool(usage.declared_sort(letter[0])),
                size=usage.size(letter[0], position),
                has_zeroth=usage.has_zeroth(letter, position),
            )
    return found
