"""FLINT's working precision, which belongs to the whole process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_lock = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Threads take turns, since each would otherwise put back the precision that another had set."""
    with _lock, ctx.workprec(bits):
        yield
