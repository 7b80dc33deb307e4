"""Digests of what a claim or a step says, which are the keys of the cache. Ids and places are left out."""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any

from proofs_checks.judge.dependencies import in_order
from proofs_checks.results import Result
from proofs_checks.run.store import digest
from symbolic.claims import Claim
from symbolic.latex.tokens import Token
from symbolic.sorts.setting import Place
from symbolic.syntax.printer import text
from symbolic.syntax.tree import Node

if TYPE_CHECKING:
    from proofs_checks.documents import DocumentStep

_NOWHERE: dict[str, Any] = {
    "id": "step",
    "file": "",
    "line": 0,
    "label": "",
    "names": (),
    "at": 0,
    "theorem": None,
}
_NUMBERED_STEP = re.compile(r"<step (\d+)>")


def fingerprint(claim: Claim) -> str:
    """A digest of what the claim says and how it is proved, and likewise of all that it uses."""
    digests: dict[Claim, str] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Claim):
            return [value.id, digests.get(value)]  # facts and the library's lemmas go by their id alone
        if isinstance(value, Node):
            return text(value)
        if isinstance(value, tuple | list):
            return [plain(item) for item in value]
        if is_dataclass(value):
            return [type(value).__name__, *(plain(getattr(value, field.name)) for field in fields(value))]
        return repr(value)

    for c in in_order([claim]):
        written = [list(c.shows.items()), c.givens, c.setting.definitions, c.setting.declarations]
        digests[c] = digest(plain([c.statement, written, c.hints, c.cited, c.prose]))
    return digests[claim]


class Placeless:
    """A step with serial numbers for its places and for the ids of other steps.

    This copy is what is judged, so no result can depend on a line number. `placed` puts them back.
    """

    def __init__(self, step: DocumentStep) -> None:
        self._original = step
        self._places: list[Place] = []
        self._ids: dict[str, int] = {}
        self._offsets: dict[int, int] = {}
        self._copies: dict[int, Any] = {}
        self.step: DocumentStep = self._copied(step)
        self.key = digest(_described(self.step, {}))

    def _copied(self, value: Any) -> Any:
        """An object that the original shares is shared in the copy too."""
        if id(value) not in self._copies:
            self._copies[id(value)] = self._copy(value)
        return self._copies[id(value)]

    def _copy(self, value: Any) -> Any:
        if isinstance(value, Place):
            self._places.append(value)
            steps = tuple(f"<step {self._ids.setdefault(name, len(self._ids))}>" for name in value.steps)
            return replace(value, file="", line=len(self._places), steps=steps)
        if isinstance(value, Token):
            at = self._offsets.setdefault(value.at, len(self._offsets))
            return value._replace(at=at, inner=self._copied(value.inner))
        if type(value) in (tuple, list):
            return type(value)(map(self._copied, value))
        if isinstance(value, Node | type) or not is_dataclass(value):
            return value
        made, known = copy(value), _NOWHERE if isinstance(value, type(self._original)) else {}
        for name in (field.name for field in fields(value)):
            vars(made)[name] = known[name] if name in known else self._copied(getattr(value, name))
        return made

    def placed(self, result: Result) -> Result:
        step, ids = self._original, list(self._ids)

        def named(words: str) -> str:
            return _NUMBERED_STEP.sub(lambda found: ids[int(found[1])], words) if ids else words

        places = [self._places[p["line"] - 1] if p["line"] else Place() for p in result.premises]
        return replace(
            result,
            id=step.id,
            label=step.label,
            premises=[
                p | {"file": at.file, "line": at.line} for p, at in zip(result.premises, places, strict=True)
            ],
            rests_on=list(map(named, result.rests_on)),
            assumes=list(map(named, result.assumes)),
            reason=named(result.reason),
            note=named(result.note),
        )


def _described(value: Any, seen: dict[int, str]) -> str:
    """The same text in every process, whatever the order of its sets and dicts."""
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if id(value) not in seen:
        if isinstance(value, Mapping):
            parts = sorted(_described(k, seen) + _described(v, seen) for k, v in value.items())
        elif isinstance(value, set | frozenset):
            parts = sorted(_described(item, seen) for item in value)
        elif isinstance(value, tuple | list):
            parts = [_described(item, seen) for item in value]
        elif is_dataclass(value):
            parts = [_described(getattr(value, field.name), seen) for field in fields(value)]
        else:
            parts = [repr(value)]
        described = f"{type(value).__name__}({','.join(parts)})"
        seen[id(value)] = described if len(described) < 200 else digest(described)
    return seen[id(value)]
