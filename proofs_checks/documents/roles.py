"""Whether a relation is a claim, a definition, an assumption or none of these."""

from __future__ import annotations

from proofs_checks.documents import patterns
from proofs_checks.documents.displays.chains import ChainLink
from proofs_checks.documents.known import definition_of, is_head, is_update
from proofs_checks.documents.outline import Outline
from proofs_checks.documents.prose.forces import Stance
from proofs_checks.documents.steps import StepRole
from symbolic.latex.symbols import COMPARISONS
from symbolic.sorts.setting import Place
from symbolic.sorts.terms import Apply, symbol_of
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Add, Indexed, Node, Rel, Var


def _family(node: Node) -> object:
    if isinstance(node, Apply):
        return _family(node.function)
    return symbol_of(node) if isinstance(node, Var | Indexed) else node


def _is_assignment(goal: Rel) -> bool:
    """As in t = t + 1."""
    return isinstance(goal.left, Var) and isinstance(goal.right, Add) and goal.right.terms[0] is goal.left


def _is_worked_out(link: ChainLink) -> bool:
    """Whether its chain begins with an equation, as a definition that is then simplified does."""
    while link.before:
        link = link.before
    return link.sign[0].text in ("=", r"\coloneqq")


class Roles:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._related: set[object] = set()
        """The symbols that some relation has mentioned."""

    def is_new(self, head: Node) -> bool:
        return _family(head) not in self._related

    def note(self, formula: Node | None) -> None:
        parts = formula.walk() if formula else ()
        self._related.update(_family(part) for part in parts if isinstance(part, Var | Indexed))

    def of(self, link: ChainLink, goal: Rel | None, stance: Stance, is_alone: bool) -> StepRole:
        force, kind, sign = stance.force, self.outline.scope.kind, link.sign[0].text
        if sign == r"\coloneqq":
            return "definition"
        if sign not in COMPARISONS or len(link.sign) > 1 or link.is_clause or kind == "float":
            return "other"
        is_equation = sign == "=" and link.before is None
        could_define = is_equation and (goal is None or is_head(goal.left))
        if force in ("define", "where") and is_equation and (could_define or is_alone):
            return "definition"
        if could_define and goal and (force == "introduce" or kind == "definition"):
            return "definition"
        if goal and is_equation and is_alone and _is_assignment(goal):
            return "other"
        # In "it finds an x such that ...", what follows is the conclusion.
        is_found = force == "where" and not patterns.SUPPOSES.match(stance.lead)
        if (force == "exists" or is_found) and kind == "statement":
            return "claim"
        is_consequence = not is_alone and _is_worked_out(link) and force in ("define", "where", "introduce")
        if force not in ("assert", "goal") and not is_consequence:
            return "assumption"
        if kind in ("assumption", "definition") and not stance.is_cued:
            return "assumption"
        is_rule = goal and is_alone and kind == "section" and self._is_a_first_rule(goal)
        is_fresh = could_define and goal and (self._is_fresh(goal) or is_rule)
        is_asserted = kind == "statement" or stance.is_cued or force == "goal"
        return "definition" if is_fresh and not is_asserted else "claim"

    def _is_a_first_rule(self, goal: Rel) -> bool:
        """Whether it gives the next member of a sequence that has no rule so far."""
        made = definition_of(goal, Place())
        if not (made and made.parameters and is_update(made)):
            return False
        return not any(k.definition and k.definition.name == made.name for k in self.outline.held)

    def _is_fresh(self, goal: Rel) -> bool:
        stem = text(goal.left.function).rstrip("'") if isinstance(goal.left, Apply) else ""
        if any(k.definition and k.definition.name == stem for k in self.outline.held) and stem:
            return False  # it is the derivative of a function that is defined
        return self.is_new(goal.left) and _family(goal.left) not in map(_family, goal.right.walk())
