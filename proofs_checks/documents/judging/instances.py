"""The instances of a general hypothesis that a step needs.

From "norm(grad(f, x)) <= G for all x" and a goal about grad(f, x[t]) under a sum over t, the instance is that
bound at x[t], for all t in the sum's range.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from proofs_checks.documents.known import Known, subscript_letters
from symbolic.latex.members import occurrences
from symbolic.sorts.canonical import canonical
from symbolic.sorts.inference import Sorts, binds_integer
from symbolic.sorts.matching import match
from symbolic.sorts.setting import Setting
from symbolic.sorts.terms import (
    INFINITY,
    Apply,
    Entropy,
    Expectation,
    Gradient,
    Information,
    Measure,
    Member,
    Norm,
    Notation,
    Over,
    Probability,
    Property,
    Sealed,
)
from symbolic.syntax.substitution import substitute
from symbolic.syntax.tree import ZERO, Add, Binder, Call, ForAll, Indexed, Node, Rel, Var, lift, literal

Target = tuple[Node, tuple[Binder, ...]]
_TRIGGERS = (
    Indexed,
    Apply,
    Gradient,
    Notation,
    Call,
    Measure,
    Entropy,
    Information,
    Norm,
    Expectation,
    Probability,
)
_MOST_INSTANCES, _MOST_TRIED, _MOST_JOINS, _MOST_ROUNDS = 6, 30, 12, 4


@dataclass(frozen=True)
class KnownInstance:
    known: Known
    formula: Node
    conditions: tuple[Node, ...] = ()
    """What must be shown before it is used."""
    grounds: tuple[Node, ...] = ()
    """The conditions that have been shown."""
    values: tuple[tuple[Node, Node], ...] = field(default=(), compare=False)
    """Each symbol that was given another value, with that value."""


def targets_in(formulas: Sequence[Node]) -> list[Target]:
    return list(
        dict.fromkeys(p for formula in formulas for p in occurrences(formula) if isinstance(p[0], _TRIGGERS))
    )


def _shifted_match(trigger: Node, term: Node, variables: set[str]) -> dict[str, Node] | None:
    """x[t + 1] matches x[T] at t = T - 1."""
    if (found := match(trigger, term, variables)) is not None or not isinstance(trigger, Indexed):
        return found
    for k, index in enumerate(trigger.indices):
        if (
            isinstance(index, Add)
            and len(index.terms) == 2
            and isinstance(letter := index.terms[0], Var)
            and letter.name in variables
        ):
            plain = Indexed(trigger.name, (*trigger.indices[:k], letter, *trigger.indices[k + 1 :]))
            if literal(index.terms[1]) is not None and (found := match(plain, term, variables)):
                return {
                    **found,
                    letter.name: canonical(found[letter.name] - index.terms[1], Sorts(Setting(lenient=True))),
                }
    return None


def throughout(formula: Node, binders: Sequence[Binder], indices: set[str]) -> Node | None:
    """`formula` at all values of those `indices` that the binders run over, if their ranges can be stated."""
    indices = set(indices)
    is_strict = any(isinstance(part, Rel) and part.op in ("<", ">", "!=") for part in formula.walk())
    kinds = ("Sum", "Product", "all", "max", "min", *(() if is_strict else ("sup", "inf")))
    for binder in reversed(binders):
        if binder.index not in indices or binder.index not in formula.free:
            continue
        indices |= {name for limit in binder.children[1:] for name in limit.free}
        if binds_integer(binder) and INFINITY not in binder.children and len(binder.children) == 3:
            formula = ForAll(formula, binder.index, *binder.children[1:])
        elif isinstance(binder, Over) and binder.kind in kinds:
            formula = Over("all", formula, binder.index, binder.within)
        else:
            return None
    return formula


def _difference(one: Node, other: Node) -> Node:
    return canonical(one - other, Sorts(Setting(lenient=True)))


def between(rule: Node, letters: set[str], targets: Sequence[Target]) -> Iterator[Target]:
    """A rule from a[t] to a[t + 1] is needed all the way between two members that a step compares.

    Each target is the rule's later member, at the places where it is needed.
    """
    members = [part for part in dict.fromkeys(rule.walk()) if isinstance(part, Indexed)]
    for letter, earlier, later in product(sorted(letters), members, members):
        offsets = [literal(_difference(m.indices[-1], Var(letter))) for m in (earlier, later)]
        if _row(earlier) != _row(later) or offsets[0] is None or offsets[1] != offsets[0] + 1:
            continue
        places = [t.children[-1] for t, binders in targets if _row(t) == _row(later) and not binders]
        for first, last in product(places, places):
            distance = literal(_difference(last, first))
            if distance is None and not first.free:
                low, high = _difference(first, lift(offsets[0])), _difference(last, lift(offsets[0] + 1))
                yield later, (ForAll(rule, letter, low, high),)
            for back in range(int(distance or 0)) if distance in range(1, _MOST_ROUNDS + 1) else ():
                yield Indexed(later.name, (*later.indices[:-1], _difference(last, lift(back)))), ()


def _tidied(node: Node) -> Node:
    """With a[t + 3] for a[(t + 2) + 1]."""
    is_nested = isinstance(node, Indexed) and any(
        isinstance(term, Add) for index in node.indices if isinstance(index, Add) for term in index.terms
    )
    return node.map((lambda index: _difference(index, ZERO)) if is_nested else _tidied)


def _row(node: Node) -> object:
    """What the members of one sequence share."""
    return (node.name, node.indices[:-1]) if isinstance(node, Indexed) else None


def _with_plain_variables(known: Known) -> tuple[Known, dict[str, Node]]:
    """With a letter for each variable, even for one such as X_1; and what each letter stands for."""
    letters = {s: s if isinstance(s, Var) else Var(f"#{k}") for k, s in enumerate(known.variables)}

    def renamed(node: Node) -> Node:
        return letters.get(node) or node.map(renamed)

    general = (*known.general, *(letter.name for letter in letters.values()))
    formula, provided = known.formula and renamed(known.formula), tuple(map(renamed, known.provided))
    plain = replace(known, formula=formula, provided=provided, general=general)
    return plain, {letter.name: symbol for symbol, letter in letters.items() if letter is not symbol}


def _matches(
    triggers: Sequence[Node], targets: Sequence[Target], variables: set[str], wanted: set[str]
) -> Iterator[tuple[dict[str, Node], tuple[Binder, ...]]]:
    """Where one trigger leaves some `wanted` variables open, other triggers give them values."""
    found = [
        (values, binders)
        for term, binders in targets
        for trigger in triggers
        if type(trigger) is type(term) and (values := _shifted_match(trigger, term, variables))
    ]
    for values, binders in found:
        joined = [values]
        for more, around in found if not wanted <= values.keys() else ():
            if around == binders[: len(around)] and len(joined) < _MOST_JOINS:
                joined += [
                    some | more
                    for some in joined
                    if not wanted.isdisjoint(more.keys() - some.keys())
                    and all(some.get(name, value) is value for name, value in more.items())
                ]
        fullest = max(map(len, joined))
        yield from ((some, binders) for some in joined if len(some) == fullest)


def instances(
    known: Known, targets: Sequence[Target], neighbours: Sequence[Known], *, freely: bool = False
) -> Iterator[KnownInstance]:
    """Beyond its `general` names, a letter in its subscripts may run over a sum in that same letter.

    `freely` lets such a letter take any value, which is what the text may mean. The `neighbours` are other
    hypotheses, and those that limit a letter are conditions on giving it another value.
    """
    assert known.formula
    yield KnownInstance(known, known.formula, () if freely else known.provided)
    plain, symbols = _with_plain_variables(known)
    formula = plain.formula
    assert formula
    sealed = {name for part in formula.walk() if isinstance(part, Sealed) for name in part.free}
    general = (set(plain.general) | (subscript_letters(formula) if freely else set())) - sealed
    variables = general | (set() if known.is_supposed else subscript_letters(formula))
    triggers: list[Node] = [
        part for part in formula.walk() if isinstance(part, _TRIGGERS) and not variables.isdisjoint(part.free)
    ]
    at_hand = {term for term, _ in targets}
    rounds = list(between(formula, variables & subscript_letters(formula), targets))
    if known.is_rule:
        triggers, targets = list(formula.children[:1]), []
    found: dict[Node, tuple[int, KnownInstance]] = {}
    for values, binders in _matches(triggers, (*rounds, *targets), variables, general & formula.free):
        bound = {binder.index for binder in binders}
        values = symbols | values
        moved = {name for name, v in values.items() if v is not symbols.get(name, Var(name)) or name in bound}
        if not moved or any(n not in general and values[n] is not Var(n) for n in moved):
            continue
        indices = bound & {name for value in values.values() for name in value.free}
        if not indices.isdisjoint(formula.free - values.keys()):
            continue  # the sum would capture a letter that means something else here
        limits = [
            k.formula
            for k in neighbours
            if k.formula
            and not moved.isdisjoint(k.names - subscript_letters(k.formula) if not k.is_supposed else k.names)
            and k is not known
            and not moved.issubset(known.general if known.place.origin != "step" else ())
        ]
        needed = [
            substitute(condition, values) for condition in (() if freely else (*plain.provided, *limits))
        ]
        needed = [c for c in needed if not _is_met(c, binders)]
        bare = _tidied(substitute(formula, values))
        wrapped = [throughout(part, binders, indices) for part in (bare, *needed)]
        if None not in wrapped and len(found) < _MOST_TRIED:
            instance, *conditions = filter(None, wrapped)
            strangers = sum(isinstance(part, _TRIGGERS) and part not in at_hand for part in bare.walk())
            put = tuple((symbols.get(name, Var(name)), values[name]) for name in sorted(moved))
            found.setdefault(
                instance, (strangers, KnownInstance(known, instance, tuple(conditions), values=put))
            )
    found.pop(known.formula, None)
    yield from (
        instance for _, instance in sorted(found.values(), key=lambda item: item[0])[:_MOST_INSTANCES]
    )


def _is_met(condition: Node, binders: Sequence[Binder]) -> bool:
    if isinstance(condition, Property) and condition.name == "real":
        return True
    ranges = [Member(Var(b.index), *b.within) for b in binders if isinstance(b, Over) and b.within]
    return condition in ranges
