"""The edits that could mend a step, less those that a fact which the text leaves unsaid could stand for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Set

from proofs_checks.documents.judging.case import Case
from proofs_checks.documents.judging.edits import Edit, edits
from proofs_checks.documents.judging.loose import atoms, terms_of
from proofs_checks.documents.judging.places import AVERAGES, has_average
from symbolic.sorts.terms import Apply, Entropy, Information, Notation, Sealed, symbol_of
from symbolic.syntax.tree import Add, Binder, Indexed, Mul, Neg, Node, Rel, Var

_RENAMING = ("limit", "letter", "prime", "number", "constant", "sign", "multiple")


def _symbols(node: Node) -> set[object]:
    return {
        symbol_of(part) for part in node.walk() if isinstance(part, Var | Indexed) and part.name in node.free
    }


def _limits(node: Node) -> set[Node]:
    return {end for part in node.walk() if isinstance(part, Binder) for end in part.children[1:]}


def _measured(node: Node) -> set[Node]:
    """The variables of its entropies."""
    return {v for part in node.walk() if isinstance(part, Entropy | Information) for v in part.children}


def _unread(node: Node) -> set[Node]:
    """Its unknown notation, but for the frames of integrals and the like."""
    frames = {part.notation for part in node.walk() if isinstance(part, Sealed)}
    return {part for part in node.walk() if isinstance(part, Notation) and part not in frames}


def _about(names: Set[str], node: Node) -> Counter[Node]:
    """The factors and terms in which these names stand."""
    if isinstance(node, Rel | Add | Neg | Mul):
        return sum((_about(names, child) for child in node.children), Counter())
    return Counter([node] * (not names.isdisjoint(node.free)))


def _exchanges_draws(old: Node, new: Node) -> bool:
    """Whether they differ only in subscripts under a mean, where X_1 and X_2 may have one law."""

    def unnumbered(node: Node, is_averaged: bool = False) -> Node:
        if is_averaged and isinstance(node, Indexed):
            return Var(node.name)
        return node.map(lambda child: unnumbered(child, is_averaged or isinstance(node, AVERAGES)))

    return has_average(old) and unnumbered(old) is unnumbered(new)


class Candidates:
    def __init__(self, case: Case, guarded: Set[str], *, is_wary: bool) -> None:
        """A term in a `guarded` symbol may only be rescaled, and so may any term if it `is_wary`."""
        self.case, self.guarded, self.is_wary = case, guarded, is_wary
        self.goal, self.step = case.goal, case.step
        self.is_loose = any(case.loose(case.goal))
        self.is_of_entropies = all(isinstance(atom, Entropy | Information) for atom in atoms(self.goal))
        # The limit of a sum is not 1. Yet to do without that factor may be the very point of a bound.
        is_routine = self.goal.op == "=" or (self.step.is_routine and not has_average(self.goal))
        self.counts = {end.name for end in _limits(self.goal) if isinstance(end, Var) and is_routine}

    def __iter__(self) -> Iterator[Edit]:
        return filter(self._is_plausible, edits(self.step.source) if self.step.source else ())

    def _is_plausible(self, edit: Edit) -> bool:
        if edit.kind in ("exponent", "multiple", "prime") and self.is_of_entropies:
            return False
        if edit.kind == "multiple" and edit.letters <= self.counts:
            return not self.step.doubts  # such as whether a term is under the sum
        if self.is_wary:  # a factor may only make up for a sum that reaches further than it was read to
            return edit.kind == "sign" or (
                edit.rescales and not any("unclear" in d for d in self.step.doubts)
            )
        match edit.kind:
            case "multiple":  # a letter on one side only may be 1, and one in a bound may be small
                is_itself = isinstance(self.goal.left, Var | Indexed) and self.goal.left.name in edit.letters
                return self.goal.op == "=" and not (self.is_loose or is_itself)
            case "exchange":  # a bound may have two sides, and an unknown function a symmetry
                is_known = not any(isinstance(part, Apply | Notation) for part in self.goal.walk())
                return self.goal.op == "=" and is_known
            case "inverse":
                return edit.letters <= {name for symbol in self.step.arbitrary for name in symbol.free}
        return True

    def admits(self, edit: Edit, goal: Rel) -> bool:
        """`goal` is what the edit makes of the step."""
        return (
            self._keeps_the_frame(edit, goal)
            and self._brings_nothing(edit, goal)
            and self._removes_a_stray(edit, goal)
        )

    def _keeps_the_frame(self, edit: Edit, goal: Rel) -> bool:
        old = self.goal
        if edit.kind not in ("limit", "number", "letter") and _limits(goal) != _limits(old):
            return False
        if edit.kind in ("letter", "prime") and _unread(goal) != _unread(old):
            return False
        if edit.kind != "limit" and _exchanges_draws(old, goal):
            return False
        return edit.rescales or _about(self.guarded, goal) == _about(self.guarded, old)

    def _brings_nothing(self, edit: Edit, goal: Rel) -> bool:
        """No new term comes in, but for a member of the round before or after."""
        case, old = self.case, self.goal
        has_the_same = _symbols(goal) <= _symbols(old) and _measured(goal) <= _measured(old)
        if not has_the_same and edit.kind != "prime":
            return False
        known = case.accounts.terms | terms_of(old) | terms_of(case.unfolded) | _limits(old)
        brought = terms_of(case.defined.unfold(goal)) - known
        return all(edit.kind == "limit" and isinstance(term, Indexed) for term in brought)

    def _removes_a_stray(self, edit: Edit, goal: Rel) -> bool:
        """A term that the edit removes must be a stray, or else the step may be a fact about it."""
        old, step = self.goal, self.step
        removed = terms_of(old) - terms_of(goal) if edit.kind in _RENAMING else set()
        if not removed:
            return True
        if len(removed) > 1 or edit.is_repeated or (goal.op == "=" and old.left in removed):
            return False
        if self.is_loose or removed <= set(step.arbitrary) or any(isinstance(p, Binder) for p in old.walk()):
            return True
        said = (known.formula for known in (*step.givens, *step.earlier) if known.formula)
        is_shifted = goal.op == "=" and edit.kind in ("limit", "sign")
        return is_shifted and all(removed.isdisjoint(terms_of(formula)) for formula in said)
