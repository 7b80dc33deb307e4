"""The claims behind an unrolled recurrence: the bound follows by induction, and some sequence attains it.

`a[T] <= a[0] + b*T` is shown from `for all t in 0..T - 1: a[t + 1] <= a[t] + b`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofs_checks.deriving.obligations import (
    Obligation,
    claim_of,
    obligation,
)
from symbolic import facts
from symbolic.claims import Claim
from symbolic.content.claims import smaller
from symbolic.content.proofs import Proof, cases, givens_at, have, induct, termwise
from symbolic.derive.questions import ProposedTerm, Question
from symbolic.syntax.printer import quoted, text
from symbolic.syntax.substitution import fresh, replace, substitute
from symbolic.syntax.tree import (
    And,
    ForAll,
    Indexed,
    Node,
    Rel,
    Var,
    lift,
    rel,
)

_SOLUTION = Claim(
    "the solution of a linear recurrence",
    let="s, n: integer",
    where={
        "P(i, j)": "Product(r[k], (k, i, j - 1))",
        "S(i, j)": "Sum(b[t]*P(t + 1, i), (t, s, j - 1))",
        "B(i)": "P(s, i)*x + S(i, i)",
    },
    given="n >= s",
    show="B(n + 1) = r[n]*B(n) + b[n]",
    proof=[
        have("S(n + 1, n) = r[n]*S(n, n)", termwise(facts.product_last.at(f="r[i]", a="t + 1", b="n"))),
        "P(s, n + 1) = r[n]*P(s, n)",
        "S(n + 1, n + 1) = S(n + 1, n) + b[n]",
    ],
)


def _replacing(members: dict[Node, Node]) -> Callable[[Node], Node]:
    return lambda node: replace(node, members)


def of_term(question: Question, proposed: ProposedTerm) -> Iterator[Obligation]:
    index, last, start, recurrence = (
        proposed.index,
        Var(proposed.last),
        lift(proposed.start),
        proposed.recurrence,
    )
    family, t = proposed.member.name, Var(index)
    steady = [given for given in question.givens if index not in given.free and last.name not in given.free]
    varying = [given for given in question.givens if index in given.free]
    integers = tuple(dict.fromkeys((*question.integers, index, last.name)))
    plain = Question(recurrence, tuple(steady), integers, ())
    first = rel(last, ">=", proposed.first)
    throughout = [ForAll(given, index, start, last) for given in varying]
    steps = ForAll(recurrence, index, start, last - 1)

    def bound_at(term: Node) -> Node:
        return substitute(proposed.bound, {last.name: term})

    # One step, about two numbers in place of the two members.
    before, after = (Var(fresh(name, recurrence.free | proposed.bound.free | set(integers))) for name in "uv")
    renamed = _replacing({Indexed(family, (t,)): before, recurrence.left: after})

    op, previous = recurrence.op, text(last - 1)
    here = [
        *map(renamed, varying),
        rel(t, ">=", proposed.first),
        renamed(recurrence),
        Rel(op, before, bound_at(t)),
    ]
    so_far = [ForAll(given, index, start, t) for given in varying if family not in given.free]
    solves: list[Proof] = []
    if proposed.coefficients:
        rate, added = (f"{quoted(index)} -> {text(part)}" for part in proposed.coefficients)
        solves = [
            _SOLUTION.at(r=rate, b=added, x=text(Indexed(family, (start,))), s=text(start), n=quoted(index))
        ]
    step = claim_of(plain, "one step", Rel(op, after, bound_at(t + 1)), [*so_far, *here], solves)
    values = {
        index: previous,
        before.name: f"{quoted(family)}[{previous}]",
        after.name: text(proposed.member),
    }
    ways = [
        induct(
            text(last - proposed.first),
            cases(
                (
                    text(rel(last, "=", proposed.first)),
                    [givens_at(text(start))] * (proposed.first > proposed.start),
                ),
                otherwise=[smaller(**{last.name: previous}), givens_at(previous), *ending],
            ),
        )
        for ending in ([step.at(**values)], [])
    ]
    show = Rel(op, proposed.member, proposed.bound)
    yield obligation(
        plain, "verdict", "the bound follows by induction", show, [first, *throughout, steps], *ways
    )
    if proposed.exact and op != "=":
        # The bound is itself a sequence that meets the recurrence, with equality.
        at_the_bound = _replacing({Indexed(family, (t,)): bound_at(t), recurrence.left: bound_at(t + 1)})
        begins = bound_at(lift(proposed.first))
        initial = (
            Indexed(family, (start,))
            if proposed.first == proposed.start
            else substitute(recurrence.right, {index: start})
        )
        attained = And(
            (
                Rel("=", begins, initial),
                Rel("=", *at_the_bound(recurrence).children),
                *map(at_the_bound, varying),
            )
        )
        free = [given for given in varying if family not in given.free]
        yield obligation(
            plain,
            "sharp",
            "the bound is attained",
            attained,
            [*so_far, *free, rel(t, ">=", proposed.first)],
            solves,
        )
    if proposed.simpler and op != "=":
        yield obligation(
            plain, "simpler", "the simpler bound follows", Rel(op, proposed.bound, proposed.simpler), [first]
        )
