"""Remember what was not decided, for as long as the time limit and lemmata's own code stay the same."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path

from proofs_checks.results import Result
from proofs_checks.run.data import from_data, to_data
from proofs_checks.run.outcomes import UNDECIDED
from proofs_checks.run.store import Store, digest

_JUDGES = (
    "symbolic",
    *(f"proofs_checks/{name}" for name in ("documents", "judge", "kernel", "refute", "search")),
)


@cache
def _code() -> str:
    root, hashed = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(path for folder in _JUDGES for path in (root / folder).rglob("*.py")):
        hashed.update(path.read_bytes())
    return hashed.hexdigest()


def recall(store: Store, key: str, seconds: float) -> Result | None:
    """Never a proof or a refutation: those are checked again in every run."""
    if store.has("proofs-1", key) or store.has("steps-1", key):
        return None  # a run with more time has proved it since
    key = digest([key, float(seconds), _code()])
    entry = store.get("undecided-1", key)
    try:
        result = from_data({**entry["result"], "seconds": 0.0})
        is_whole = entry["checksum"] == digest([key, entry["result"]])
    except Exception:  # whatever is wrong with an entry, it is a miss
        return None
    return result if is_whole and result.verdict in UNDECIDED else None


def remember(store: Store, key: str, seconds: float, result: Result) -> None:
    if result.verdict in UNDECIDED and not result.internal_error:
        key, data = digest([key, float(seconds), _code()]), to_data(result)
        store.put("undecided-1", key, {"result": data, "checksum": digest([key, data])})
