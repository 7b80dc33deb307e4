"""Which claims a written proof uses, and how a claim travels to a worker together with them."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from symbolic import facts
from symbolic.claims import Claim


def used_by(claim: Claim) -> list[Claim]:
    """The claims that the proof names, without the kernel's facts."""
    return [used for used in dict.fromkeys(_named(claim.hints)) if not facts.is_fact(used)]


def _named(value: Any) -> Iterator[Claim]:
    if isinstance(value, Claim):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _named(item)
    elif is_dataclass(value):
        for field in fields(value):
            yield from _named(getattr(value, field.name))


def in_order(claims: Iterable[Claim]) -> dict[Claim, list[Claim]]:
    """These claims and all that they use, each after the claims that it maps to, which it uses.

    A use that would close a circle is left out. Judging the claim reports it.
    """
    done: dict[Claim, list[Claim]] = {}
    entered: dict[Claim, list[Claim]] = {}
    stack = [(claim, False) for claim in reversed(list(claims))]
    while stack:
        claim, leaving = stack.pop()
        if leaving:
            done[claim] = [used for used in entered[claim] if used in done]
        elif claim not in entered:
            entered[claim] = used_by(claim)
            stack += [(claim, True), *((used, False) for used in reversed(entered[claim]))]
    return done


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, Claim):
            return NotImplemented
        if facts.is_fact(value):  # known by its identity, which a copy would lose
            return facts.get, (value.name,)
        # As a plain Claim: a worker cannot import a subclass from the user's script.
        return _blank_claim, (), {**vars(value), "proof": value.hints}


def _blank_claim() -> Claim:
    return Claim.__new__(Claim)


def pack(*arguments: Any) -> bytes:
    """The arguments of a job, pickled."""
    buffer = io.BytesIO()
    _Packer(buffer).dump(arguments)
    return buffer.getvalue()
