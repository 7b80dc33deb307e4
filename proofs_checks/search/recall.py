"""Instances of "for all" hypotheses, found by matching members of families.

From `for all k >= 1: a[k + 1] <= a[k]/2`, a goal about a[3] and a[1] recalls the instances at 2 and at 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.workspace import RECALLED, Workspace
from symbolic.sorts.instantiation import ANY, Instantiator, lead, rounds_back
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import Binder, ForAll, Indexed, Node

_MOST_INSTANCES, _LONGEST_UNROLLING = 48, 16


@lru_cache(maxsize=1 << 14)
def members_of(node: Node) -> tuple[Indexed, ...]:
    """With ANY for each index that a sum or a quantifier runs through."""
    found = [member for child in node.children[isinstance(node, Binder) :] for member in members_of(child)]
    if isinstance(node, Indexed):
        found.append(node)
    elif isinstance(node, Binder):
        for member in members_of(node.body):
            found.append(
                Indexed(member.name, tuple(ANY if node.index in i.free else i for i in member.indices))
            )
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 14)
def places(binder: Binder, member: Indexed) -> tuple[Node, ...]:
    """The values of a binder's index at which its body mentions the member."""
    patterns = [p for p in members_of(binder.body) if p.name == member.name and binder.index in p.free]
    found = Instantiator([binder.index], is_linear=True).substitutions(patterns, [(member, ())])
    values = (values[binder.index] for values, _ in found)
    return tuple(dict.fromkeys(value if value in member.indices else normal(value).node for value in values))


@lru_cache(maxsize=1 << 12)
def recurring(known: Node) -> frozenset[str]:
    """The families of which a "for all" relates different members."""
    if not isinstance(known, ForAll):
        return frozenset()
    patterns = [member for member in members_of(known.body) if known.index in member.free]
    return recurring(known.body).union(a.name for a in patterns for b in patterns if lead(a, b))


def _leads_somewhere(instance: Node, member: Indexed, present: Iterable[Indexed]) -> bool:
    """Whether each member that a recursion brings in is present, or on the way down to one that is."""
    anchors = [m for m in present if m.indices.count(ANY) <= member.indices.count(ANY)]
    return all(
        rounds_back(new, anchors, _LONGEST_UNROLLING if rise < 0 else 0) is not None
        for new in members_of(instance)
        if (rise := lead(new, member))
    )


def _instances(
    space: Workspace,
    known: ForAll,
    member: Indexed,
    present: Iterable[Indexed] | None,
    is_outermost: bool = True,
) -> Iterator[Node]:
    """Those that mention the member. With `present`, a recursion is only followed towards these."""
    opened = [index for index, _ in space.context.members]
    for value in places(known, member):
        instance = body_at(known, value)
        mark = f"{RECALLED}{text(instance)}"
        if is_outermost and value in opened and instance in space.context.formulas:
            continue  # taken when the sum was entered
        if mark in space.marks and not isinstance(instance, ForAll):
            continue
        is_recursion = member.name in recurring(known)
        if present is not None and is_recursion and not _leads_somewhere(instance, member, present):
            continue
        if not space.context.is_integer(value) and value not in member.indices:
            continue
        with space.quietly():
            parts = space.instances([known], [value])
        if parts:
            space.marks |= {mark}
        for part in parts:
            if isinstance(part, ForAll):
                inner = list(_instances(space, part, member, present, is_outermost=False))
                yield from inner or ([part] if part not in space.hypotheses else [])
            else:
                yield part


def recall(space: Workspace, *nodes: Node, freely: bool = False) -> list[Node]:
    """Keep the instances that speak of the members in `nodes`, and return them.

    A recursion is unrolled down to a member that occurs; `freely`, it is taken one step either way.
    """
    pending = [
        m for m in dict.fromkeys(m for node in nodes for m in members_of(node)) if {*m.indices} != {ANY}
    ]
    general = [known for known in space.hypotheses if isinstance(known, ForAll)] if pending else []
    if not general:
        return []
    particular = (known for known in space.hypotheses if not isinstance(known, ForAll))
    present = None if freely else [*pending, *(m for known in particular for m in members_of(known))]
    found: list[Node] = []
    for member in pending:
        for known in general if len(found) < _MOST_INSTANCES else ():
            if member.name in known.free:
                new = list(_instances(space, known, member, present))
                found += new
                if not freely and member.name in recurring(known):
                    pending += [
                        m for m in dict.fromkeys(m for n in new for m in members_of(n)) if m not in pending
                    ]
    space.keep(*found)
    return found
