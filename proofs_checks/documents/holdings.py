"""What is in force at one point of a document, and the ways in which it ends."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

from proofs_checks.documents.known import Known, is_special, is_update
from proofs_checks.documents.scopes import Held
from symbolic.sorts.matching import match
from symbolic.sorts.setting import Definition, Place, Setting
from symbolic.syntax.tree import Rel, Var, literal


def beyond(held: Held, outer: Iterable[Known]) -> list[Known]:
    known = set(outer)
    return [each for each in held if each not in known]


def doubted(held: Iterable[Known]) -> list[Known]:
    return [replace(known, certain=False) if known.certain else known for known in held if known.formula]


def _is_redefined_by(new: Definition, old: Known) -> bool:
    return bool(old.definition and match(new.head, old.definition.head, new.parameters) is not None)


def _rules_out(new: Definition, old: Known) -> bool:
    """As p = 1 does p >= 2."""
    if not (isinstance(new.head, Var) and isinstance(old.formula, Rel) and new.head in old.formula.children):
        return False
    left, right = (literal(new.body if side is new.head else side) for side in old.formula.children)
    if left is None or right is None or old.place.origin == "comment":
        return False
    order = "<" if left < right else ">" if left > right else "="
    return order not in old.formula.op.replace("!=", "<>")


class Holdings:
    held: Held = ()

    def add(self, *known: Known) -> None:
        for new in known:
            if new.definition and new.certain:
                self._redefine(new.definition)
            self.held += (new,)

    def _redefine(self, new: Definition) -> None:
        """What was said of a symbol was said of its old value."""
        is_replaced = partial(_is_redefined_by, new)
        old = tuple(known.definition for known in self.held if is_replaced(known) and known.definition)
        self.drop(is_replaced)
        self.drop(partial(_rules_out, new))
        if old and old[-1].body is not new.body:
            before = Setting(definitions=old[-1:], lenient=True)
            self.held = tuple(
                replace(k, formula=before.unfold(k.formula))
                if k.formula and not k.definition and new.name in k.names
                else k
                for k in self.held
            )

    def drop(self, is_over: Callable[[Known], bool]) -> None:
        self.held = tuple(known for known in self.held if not is_over(known))

    def doubt(self, known: Iterable[Known]) -> None:
        """From here on these only may hold."""
        if ended := {each for each in known if each.certain or each.is_bygone}:
            self.held = tuple(
                replace(each, certain=False, is_bygone=False) if each in ended else each for each in self.held
            )

    def change(self, names: Collection[str], place: Place) -> None:
        """Words give these symbols new values. With no names, any local value or update may be meant."""

        def is_over(known: Known) -> bool:
            if names:
                return not known.names.isdisjoint(names)
            return known.definition is not None and (not known.is_lasting or is_update(known.definition))

        over = {known for known in self.held if known.place.origin != "comment" and is_over(known)}
        self.drop(over.__contains__)
        changed = {*names, *(known.definition.name for known in over if known.definition)} - {""}
        self.add(*(Known(is_special(Var(name)), place, certain=False) for name in sorted(changed)))

    def new_mark(self, *, is_passing: bool = False) -> Known:
        self.add(mark := Known(None, Place("text"), is_passing=is_passing))
        return mark
