"""Which claims a written proof uses, and how a claim travels to a worker together with them."""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Iterable
from typing import Any

from symbolic import facts
from symbolic.claims import Claim
from symbolic.proofs import Use, walk


def _library_place(claim: Claim) -> int | None:
    # Reading the library takes time, and no claim is of it until somebody has.
    library = sys.modules.get("symbolic.library")
    return library.place(claim) if library else None


def used_by(claim: Claim) -> list[Claim]:
    """The claims that the proof names, but for facts and the library's lemmas, which every worker has."""
    named = [hint.claim for hint in walk(claim.hints) if isinstance(hint, Use) and hint.claim]
    return [used for used in dict.fromkeys(named) if not facts.is_fact(used) and _library_place(used) is None]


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
        # Facts and the library's lemmas are known by their identity, which a copy would lose.
        if facts.is_fact(value):
            return facts.get, (value.name,)
        if (place := _library_place(value)) is not None:
            return _library_lemma, (place,)
        # As a plain Claim: a worker cannot import a subclass from the user's script.
        return _blank_claim, (), {**vars(value), "proof": value.hints}


def _library_lemma(place: int) -> Claim:
    from symbolic import library

    return library.LEMMAS[place]


def _blank_claim() -> Claim:
    return Claim.__new__(Claim)


def pack(*arguments: Any) -> bytes:
    """The arguments of a job, pickled."""
    buffer = io.BytesIO()
    _Packer(buffer).dump(arguments)
    return buffer.getvalue()
