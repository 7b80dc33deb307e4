"""Tell a slip from a step that leans on something unread. The best evidence is one edit from a theorem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, islice

from proofs_checks.documents.judging.candidates import Candidates
from proofs_checks.documents.judging.case import ASSUMED, Case
from proofs_checks.documents.judging.constants import constant_at_zero
from proofs_checks.documents.judging.edits import UNKNOWN, Edit
from proofs_checks.documents.judging.failures import Screening
from proofs_checks.documents.judging.least import least
from proofs_checks.documents.judging.loose import Accounts, atoms, terms_of
from proofs_checks.documents.judging.proving import BRIEF, Prover
from proofs_checks.documents.judging.regimes import holds_in_a_regime
from proofs_checks.documents.judging.standard import USUAL
from proofs_checks.documents.known import special_names
from proofs_checks.documents.steps import CHOSEN, NOT_MEANT
from symbolic.sorts.terms import Entropy, Order
from symbolic.syntax.functions import VARIADIC
from symbolic.syntax.printer import text
from symbolic.syntax.tree import (
    ONE,
    ZERO,
    Add,
    Binder,
    Call,
    Const,
    Div,
    Mul,
    Neg,
    Node,
    Num,
    Op,
    Pow,
    Rel,
    Var,
    lift,
    rel,
)

_MOST_LOOSE, _MOST_PROOFS = 2, 3
_WORK = {True: 16_000, False: 10_000}
"""The number of edits that are tried, times the size of the step, for an equation and for a bound."""
_SHORT = 8
_ARITHMETIC = (Rel, Add, Neg, Mul, Div, Pow, Num, Const, Var)


@dataclass(frozen=True)
class Fix:
    edit: Edit
    goal: Rel


def _cancelling(node: Node) -> int:
    """How many of its parts are like x/x, x - x, 0*x, 0 + x, max(x, x), H(X, X) or the event x > x."""
    pairs = [part.children for part in node.walk() if isinstance(part, Div | Rel)]
    quotients = [first for first, second in pairs if first is second]
    sums = [part for part in node.walk() if isinstance(part, Add) and len(part.terms) == 2]
    products = [part for part in node.walk() if isinstance(part, Add | Mul | Div) and ZERO in part.children]
    lists = [p for p in node.walk() if isinstance(p, Entropy) or (isinstance(p, Call) and p.name in VARIADIC)]
    repeats = [part for part in lists if len(set(part.children)) < len(part.children)]
    return (
        len(quotients)
        + len(products)
        + len(repeats)
        + sum(Neg(part.terms[0]) is part.terms[1] for part in sums)
    )


def _in_order(node: Node) -> Node:
    """With the terms of each sum and the factors of each product sorted."""
    node = node.map(_in_order)
    if isinstance(node, Pow) and node.exponent is ONE:
        return node.base
    return type(node)(tuple(sorted(node.children, key=text))) if isinstance(node, Add | Mul) else node


class Accusation:
    """The case against one step that was not proved."""

    def __init__(self, prover: Prover, *, is_vacuous: bool) -> None:
        self.prover, self.case = prover, prover.case
        self.accounts, self.loose = self.case.accounts, self.case.loose
        self.special = special_names(self.case.step.givens)
        """The symbols of which unread words say something."""
        self.is_open = not prover.is_declared and self.is_hopeless()
        doubts = set(self.case.step.doubts) - ({CHOSEN} if self.case.tuned else set())
        is_in_doubt = bool(doubts) or self.case.needs_linear_algebra
        self.is_wary = self.is_open or is_vacuous or is_in_doubt
        """Whether unread words may bear on it. Then only an equation's signs and factors are accused."""

    def is_worth_trying(self) -> bool:
        """Unread words may make x^2 equal to x, or a bound better. They hardly make b equal -b or 2b."""
        goal, doubts = self.case.goal, self.case.step.doubts
        if any(isinstance(part, Order) for part in goal.walk()):
            return False  # no one point tells against an order of growth
        return not self.is_wary or (
            goal.op == "=" and self.is_closed(goal) and set(doubts).isdisjoint(NOT_MEANT)
        )

    def is_hopeless(self) -> bool:
        """Whether too much is unexplained for any edit to be a fix. That is cheaper to see than a failure."""
        goal = self.case.goal
        if goal.op == "=":
            is_special = self.case.step.is_alone and not self.special.isdisjoint(goal.free)
            return sum(map(len, self.loose(goal))) > (0 if is_special else _MOST_LOOSE)
        is_unread = self.case.step.cites_unread or not self.special.isdisjoint(goal.free)
        return is_unread or not self.is_closed(goal, is_turned=True)

    def is_closed(self, goal: Rel, accounts: Accounts | None = None, *, is_turned: bool = False) -> bool:
        """Whether all its terms are accounted for. One that is dropped with the wrong sign need not be."""
        left, right = self.loose(goal, accounts)
        is_dropped = is_turned and not (left and right)
        shares = not set(atoms(goal.left)).isdisjoint(atoms(goal.right))
        return not (left or right) or (is_dropped and shares)

    def candidates(self, screening: Screening) -> Iterator[Fix]:
        case, source, seen = self.case, self.case.step.source, {self.case.goal}
        guarded = self.special if case.step.is_alone and not self.prover.is_declared else set()
        candidates = Candidates(case, guarded, is_wary=self.is_wary)
        is_far = sum(map(len, self.loose(case.goal))) > (_MOST_LOOSE if case.goal.op == "=" else 0)
        tried = islice(candidates, 1 if is_far else _WORK[case.goal.op == "="] // case.goal.size)
        for edit in self.with_constants(tried, screening):
            if source is None or self.prover.time.left < 0:
                return
            if (goal := edit.goal(source, case.goal)) and goal not in seen and candidates.admits(edit, goal):
                seen.add(goal)
                if self.is_closed(goal, is_turned=edit.kind == "direction"):
                    yield Fix(edit, goal)

    def with_constants(self, tried: Iterable[Edit], screening: Screening) -> Iterator[Edit]:
        """Each unknown number is solved for. Several may mend a step, so the typed and short come first."""
        for kind, group in groupby(tried, lambda edit: edit.kind):
            if kind == "constant":
                solved = [(number, edit) for edit in group if (number := self.solution(edit, screening))]
                solved.sort(key=lambda pair: (not pair[1].replaces, len(pair[0])))
                group = (edit.solved(number) for number, edit in solved)
            yield from group

    def solution(self, edit: Edit, screening: Screening) -> str | None:
        """For an identity only. Some number mends any equation between numbers, and any inequality."""
        case, source = self.case, self.case.step.source
        is_identity = case.goal.op == "=" and case.unfolded.free
        goal = edit.goal(source, case.goal) if source and is_identity and self.prover.time.left > 0 else None
        if goal is None or screening.needs_new_laws(goal):
            return None

        def at(node: Node, value: Fraction) -> Node:
            return lift(value) if node is UNKNOWN else node.map(lambda child: at(child, value))

        return constant_at_zero(
            lambda value: screening.gap(rel(at(goal.left, value), "=", at(goal.right, value)))
        )

    def fix(self, screening: Screening) -> Fix | None:
        """The first edit after which the kernel proves the step."""
        candidates: Iterable[Fix] = self.candidates(screening)
        if self.is_wary or not self.special.isdisjoint(self.case.goal.free):
            candidates = list(candidates)
            if any(self.has_like_sides(fix.goal) for fix in candidates):
                return None  # it may state a symmetry
        plausible = (
            fix
            for fix in candidates
            if self.prover.time.left > 0
            and not self.says_nothing(fix.goal)
            and not screening.fails(fix.goal)
            and not self.is_slack(fix, screening)
            and not self.is_settled_by_signs(fix.goal, screening)
        )
        return next(filter(self.is_proved, islice(plausible, _MOST_PROOFS)), None)

    def is_proved(self, fix: Fix) -> bool:
        """In an inequality, the premises that its proof needs must account for its terms."""
        patience = BRIEF * (4 if fix.goal.op == "=" else 2)
        proof = self.prover.of(Case(replace(self.case.step, goal=fix.goal)), patience).prove()
        if proof is None or fix.goal.op == "=":
            return proof is not None
        used, old = least(proof).used, self.case.goal
        is_mirrored = any(Neg(side) in fix.goal.children for side in old.children)
        if is_mirrored and any(instance.known.place.origin == "step" for instance in used):
            return False  # the step may be the other half of a two-sided bound
        if fix.edit.kind == "direction" and any(instance.known.place is USUAL for instance in used):
            return False  # a supremum bounds its members, and the step may say that one attains it
        needed = self.case.accounts_of(instance for instance in used if instance.known is not ASSUMED)
        return self.is_closed(fix.goal, needed, is_turned=fix.edit.kind == "direction")

    def is_slack(self, fix: Fix, screening: Screening) -> bool:
        """Almost any inequality holds once it is weak enough. A fix goes no further than it must."""
        old, new = self.case.goal, fix.goal
        nearly = Rel(new.op, old.left + 2 * new.left, old.right + 2 * new.right)
        return new.op != "=" and fix.edit.kind != "direction" and not screening.is_tight(nearly)

    def is_settled_by_signs(self, goal: Rel, screening: Screening) -> bool:
        """Whether 0 lies between its sides, as it does for a probability and a negative number."""
        if goal.op == "=" or ZERO in self.case.goal.children:
            return False
        weak: Op = "<=" if goal.op[0] == "<" else ">="
        halves = Rel(weak, goal.left, ZERO), Rel(weak, ZERO, goal.right)
        return not any(any(screening.at_known_points(half)) for half in halves) and all(
            map(screening.always_holds, halves)
        )

    def says_nothing(self, goal: Rel) -> bool:
        """An edit that only cancels something, makes the sides alike or turns back a link, is no fix."""
        is_turned_back = Rel("=", goal.right, goal.left) in (k.formula for k in self.case.step.earlier)
        return is_turned_back or _cancelling(goal) > _cancelling(self.case.goal) or self.has_like_sides(goal)

    def has_like_sides(self, goal: Rel) -> bool:
        # Sides that are alike only once a sum over listed values is written out were not typed alike.
        source = self.case.step.source
        is_spelt_out = bool(source and any(token.text == r"\sum" for token in source.left))
        is_spelt_out &= not any(isinstance(part, Binder) for part in goal.walk())
        return _in_order(goal.left) is _in_order(goal.right) and not is_spelt_out

    def is_suspect(self, fix: Fix | None, screening: Screening) -> bool:
        goal = self.case.goal
        # That a term lies on one side of a number or on the other is a fact of the paper's own.
        is_range = len(atoms(goal)) <= 1 or (
            goal.op != "=" and all(isinstance(a, Var) for a in atoms(goal)) and goal.size <= _SHORT
        )
        is_own_fact = is_range and bool(goal.free) and any(not side.free for side in goal.children)
        is_evident = fix is not None or (self.is_plain_algebra() and not self.is_wary)
        return is_evident and not is_own_fact and not holds_in_a_regime(screening, self.accounts)

    def is_plain_algebra(self) -> bool:
        """Whether it is a link of a calculation in plain numbers, of which nothing else is said."""
        goal, step = self.case.goal, self.case.step
        is_smooth = all(
            isinstance(part, _ARITHMETIC) or getattr(part, "name", "") in ("exp", "log")
            for part in goal.walk()
        )
        is_apart = self.accounts.terms.isdisjoint(terms_of(goal)) and self.case.unfolded is goal
        return (
            goal.op == "="
            and not step.is_alone
            and goal.left.free == goal.right.free
            and is_smooth
            and is_apart
        )
