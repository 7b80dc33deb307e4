"""Instances of "for all" hypotheses, found by matching members of families.

From `for all k >= 1: a[k + 1] <= a[k]/2`, a goal about a[3] and a[1] recalls the instances at 2 and at 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from proofs_checks.kernel.algebra import normal
from proofs_checks.search.forms import integer_gap, linear_in
from proofs_checks.search.workspace import RECALLED, Workspace
from symbolic.syntax.printer import text
from symbolic.syntax.substitution import body_at
from symbolic.syntax.tree import Binder, ForAll, Indexed, Node, Var

Member = tuple[str, tuple[Node | None, ...]]
"""A family with its indices. One that a sum or a quantifier runs through is None."""
_MOST_INSTANCES, _LONGEST_UNROLLING = 48, 16


@lru_cache(maxsize=1 << 14)
def members_of(node: Node) -> tuple[Member, ...]:
    found = [member for child in node.children[isinstance(node, Binder) :] for member in members_of(child)]
    if isinstance(node, Indexed):
        found.append((node.name, node.indices))
    elif isinstance(node, Binder):
        for name, indices in members_of(node.body):
            found.append((name, tuple(i if i and node.index not in i.free else None for i in indices)))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 14)
def solved(pattern: Member, member: Member, index: str) -> Node | None:
    """The value of `index` at which the pattern is that member."""
    if pattern[0] != member[0] or len(pattern[1]) != len(member[1]):
        return None
    values = []
    for theirs, ours in zip(pattern[1], member[1], strict=True):
        if theirs and ours and index in theirs.free:
            line = linear_in(normal(theirs), Var(index))
            if line is None or line[0].factors:
                return None
            values.append(ours if theirs is Var(index) else normal((ours - line[1].node) / line[0].node).node)
        elif theirs and ours and normal(theirs) != normal(ours):
            return None
    return values[0] if values and all(normal(value) == normal(values[0]) for value in values) else None


def _gap(first: Member, second: Member) -> int | None:
    """By how much the first lies beyond the second, in one family."""
    if first[0] != second[0] or len(first[1]) != len(second[1]):
        return None
    gaps = [integer_gap(a, b) if a and b else 0 for a, b in zip(first[1], second[1], strict=True)]
    return None if None in gaps else sum(gap or 0 for gap in gaps)


def _patterns(known: ForAll) -> list[Member]:
    return [m for m in members_of(known.body) if any(i and known.index in i.free for i in m[1])]


@lru_cache(maxsize=1 << 12)
def recurring(known: Node) -> frozenset[str]:
    """The families of which a "for all" relates different members."""
    if not isinstance(known, ForAll):
        return frozenset()
    patterns = _patterns(known)
    own = {a[0] for a in patterns for b in patterns if _gap(a, b)}
    return recurring(known.body).union(own)


def _leads_somewhere(known: ForAll, value: Node, member: Member, present: Iterable[Member]) -> bool:
    """Whether each member that a recursion brings in is present, or on the way down to one that is."""
    anchors = [m for m in present if m[0] == member[0] and m[1].count(None) <= member[1].count(None)]
    for new in members_of(body_at(known, value)):
        if new[0] == member[0] and (rise := _gap(new, member)):
            heights = [height for anchor in anchors if (height := _gap(new, anchor)) is not None]
            if not any(0 <= height <= (_LONGEST_UNROLLING if rise < 0 else 0) for height in heights):
                return False
    return True


def _instances(
    space: Workspace,
    known: ForAll,
    member: Member,
    present: Iterable[Member] | None,
    is_outermost: bool = True,
) -> Iterator[Node]:
    """Those that mention the member. With `present`, a recursion is only followed towards these."""
    opened = [index for index, _ in space.context.members]
    for value in dict.fromkeys(filter(None, (solved(p, member, known.index) for p in _patterns(known)))):
        instance = body_at(known, value)
        mark = f"{RECALLED}{text(instance)}"
        if is_outermost and value in opened and instance in space.context.formulas:
            continue  # taken when the sum was entered
        if mark in space.marks and not isinstance(instance, ForAll):
            continue
        is_recursion = member[0] in recurring(known)
        if present is not None and is_recursion and not _leads_somewhere(known, value, member, present):
            continue
        if not space.context.is_integer(value) and value not in member[1]:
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
    pending = [m for m in dict.fromkeys(m for node in nodes for m in members_of(node)) if any(m[1])]
    general = [known for known in space.hypotheses if isinstance(known, ForAll)] if pending else []
    if not general:
        return []
    particular = (known for known in space.hypotheses if not isinstance(known, ForAll))
    present = None if freely else [*pending, *(m for known in particular for m in members_of(known))]
    found: list[Node] = []
    for member in pending:
        for known in general if len(found) < _MOST_INSTANCES else ():
            if member[0] in known.free:
                new = list(_instances(space, known, member, present))
                found += new
                if not freely and member[0] in recurring(known):
                    pending += [
                        m for m in dict.fromkeys(m for n in new for m in members_of(n)) if m not in pending
                    ]
    space.keep(*found)
    return found
