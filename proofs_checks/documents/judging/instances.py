"""The instances of a general hypothesis that a step needs.

From "norm(grad(f, x)) <= G for all x" and a goal about grad(f, x[t]) under a sum over t, the instance is that
bound at x[t], for all t in the sum's range.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from proofs_checks.documents.known import Known, subscript_letters, with_derived
from symbolic.latex.members import occurrences
from symbolic.sorts.inference import binds_integer
from symbolic.sorts.instantiation import Instantiator, Target, difference, rounds
from symbolic.sorts.matching import by_entries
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
from symbolic.syntax.tree import ZERO, Add, Binder, Call, ForAll, Indexed, Mul, Neg, Node, Num, Pow, Rel, Var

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
_MOST_INSTANCES, _MOST_TRIED, _MOST_ROUNDS = 6, 30, 4
_WHOLE_SUBSCRIPT = re.compile(r"(?:[i-nstKMNT]|ell)'*")
"""In a subscript, such a letter is taken to run over integers."""
_WHOLE_ARGUMENTS = frozenset("ijkmn")
"""So is one of these as the argument of a function."""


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


@lru_cache(maxsize=1 << 10)
def _targets(formula: Node) -> tuple[Target, ...]:
    return tuple(dict.fromkeys(p for p in occurrences(formula) if isinstance(p[0], _TRIGGERS)))


def targets_in(formulas: Sequence[Node]) -> list[Target]:
    return list(dict.fromkeys(target for formula in formulas for target in _targets(formula)))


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


def _with_outer(indices: set[str], binders: Sequence[Binder]) -> set[str]:
    """With the indices on which their ranges depend."""
    indices, bound = set(indices), {binder.index for binder in binders}
    for binder in reversed(binders):
        if binder.index in indices:
            indices |= bound & {name for limit in binder.children[1:] for name in limit.free}
    return indices


def between(rule: Node, letters: set[str], targets: Sequence[Target]) -> Iterator[Target]:
    """The rounds at which a recursion is needed, between two members that a step compares."""
    return rounds(rule, letters, targets, _MOST_ROUNDS)


def tidied(node: Node) -> Node:
    """With a[t + 3] for a[(t + 2) + 1]."""
    is_nested = isinstance(node, Indexed) and any(
        isinstance(term, Add) for index in node.indices if isinstance(index, Add) for term in index.terms
    )
    return node.map((lambda index: difference(index, ZERO)) if is_nested else tidied)


def _is_whole(value: Node, indices: set[str]) -> bool:
    """Whether it is made like an integer, of letters that count or are among the `indices`."""
    match value:
        case Num():
            return value.value.denominator == 1
        case Call("floor" | "ceiling"):
            return True
        case Call("abs", (Var(name),)) if not name.islower():  # the size of a set
            return True
        case Add() | Neg() | Mul() | Call("min" | "max" | "abs") | Pow(_, Num() | Var()):
            return all(_is_whole(child, indices) for child in value.children)
    is_symbol = isinstance(value, Var | Indexed | Apply | Notation)
    return is_symbol and all(name in indices or _WHOLE_SUBSCRIPT.fullmatch(name) for name in value.free)


def _arguments(formula: Node) -> set[str]:
    applied = (part for part in formula.walk() if isinstance(part, Apply))
    return {name for part in applied for argument in part.children[1:] for name in argument.free}


def _with_plain_variables(known: Known) -> tuple[Known, dict[str, Node]]:
    """With a letter for each variable, even for one such as X_1; and what each letter stands for."""
    letters = {s: s if isinstance(s, Var) else Var(f"#{k}") for k, s in enumerate(known.variables)}

    def renamed(node: Node) -> Node:
        return letters.get(node) or node.map(renamed)

    general = (*known.general, *(letter.name for letter in letters.values()))
    formula, provided = known.formula and renamed(known.formula), tuple(map(renamed, known.provided))
    plain = replace(known, formula=formula, provided=provided, general=general)
    return plain, {letter.name: symbol for symbol, letter in letters.items() if letter is not symbol}


def instances(
    known: Known, targets: Sequence[Target], neighbours: Sequence[Known], *, freely: bool = False
) -> Iterator[KnownInstance]:
    """Beyond its `general` names, a letter in its subscripts may run over a sum in that same letter.

    `freely` lets such a letter take any value, which is what the text may mean. The `neighbours` are other
    hypotheses, and those that limit a letter are conditions on giving it another value.
    """
    assert known.formula
    yield KnownInstance(known, known.formula, () if freely else known.provided)
    if known.is_partly_read and known.place.origin == "text" and not freely:
        return
    plain, symbols = _with_plain_variables(known)
    formula = plain.formula
    assert formula
    sealed = {name for part in formula.walk() if isinstance(part, Sealed) for name in part.free}
    general = (set(plain.general) | (subscript_letters(formula) if freely else set())) - sealed
    general -= by_entries(formula) | with_derived(formula)
    variables = general | (set() if known.is_supposed else subscript_letters(formula))
    triggers: list[Node] = [
        part for part in formula.walk() if isinstance(part, _TRIGGERS) and not variables.isdisjoint(part.free)
    ]
    at_hand = {term for term, _ in targets}
    indices_at_hand = {name for term in at_hand for name in subscript_letters(term)}
    counters = [] if freely else list(filter(_WHOLE_SUBSCRIPT.fullmatch, subscript_letters(formula)))
    counters += [] if freely else [name for name in _arguments(formula) if name in general & _WHOLE_ARGUMENTS]
    unrolled = list(between(formula, variables & subscript_letters(formula), targets))
    if known.is_rule:
        triggers, targets = list(formula.children[:1]), []
    found: dict[Node, tuple[int, KnownInstance]] = {}
    matches = Instantiator(variables).substitutions(triggers, (*unrolled, *targets), general & formula.free)
    for values, binders in matches:
        bound = {binder.index for binder in binders}
        values = symbols | values
        moved = {name for name, v in values.items() if v is not symbols.get(name, Var(name)) or name in bound}
        if not moved or any(n not in general and values[n] is not Var(n) for n in moved):
            continue
        if not all(_is_whole(values[name], indices_at_hand) for name in counters if name in moved):
            continue  # what is said of each x[t] is not said of x[t + 1/2]
        indices = bound & {name for value in values.values() for name in value.free}
        if not indices.isdisjoint(formula.free - values.keys()):
            continue  # the sum would capture a letter that means something else here
        indices = _with_outer(indices, binders)
        moved |= indices & general.union(variables & formula.free) - values.keys()
        limits = [
            k.formula
            for k in neighbours
            if k.formula
            and not moved.isdisjoint(k.names - subscript_letters(k.formula) if not k.is_supposed else k.names)
            and k is not known
            and not moved.issubset(known.general if known.place.origin != "step" else ())
        ]
        said = () if freely else (formula, *plain.provided, *limits)
        if any(indices & part.free - values.keys() - moved for part in said):
            continue  # the n of "for i <= n" is not the index of a sum over n
        needed = [substitute(condition, values) for condition in said[1:]]
        needed = [c for c in needed if not _is_met(c, binders)]
        bare = tidied(substitute(formula, values))
        wrapped = [throughout(part, binders, indices) for part in (bare, *needed)]
        if None not in wrapped and len(found) < _MOST_TRIED:
            instance, *conditions = filter(None, wrapped)
            strangers = sum(isinstance(part, _TRIGGERS) and part not in at_hand for part in bare.walk())
            put = tuple(
                (symbols.get(name, Var(name)), values[name]) for name in sorted(moved & values.keys())
            )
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
