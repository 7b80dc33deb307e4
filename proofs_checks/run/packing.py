"""Pickle the arguments of a job, so that facts and library lemmas keep their identity in the worker."""

from __future__ import annotations

import io
import pickle
from typing import Any

from proofs_checks.judge.dependencies import library_place
from symbolic import facts
from symbolic.claims import Claim


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, Claim):
            return NotImplemented
        # Facts and the library's lemmas are known by their identity, which a copy would lose.
        if facts.is_fact(value):
            return facts.get, (value.name,)
        if (place := library_place(value)) is not None:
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
