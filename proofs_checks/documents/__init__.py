"""Read a document as a referee does, and judge its claims a step at a time."""

from typing import TYPE_CHECKING, Any

from proofs_checks.documents.reader import Document, read_document, read_steps
from proofs_checks.documents.steps import DocumentStep

if TYPE_CHECKING:
    from proofs_checks.documents.judging.verdicts import judge

__all__ = ["Document", "DocumentStep", "judge", "read_document", "read_steps"]


def __getattr__(name: str) -> Any:
    # Only a worker judges, and the command should not wait for the solvers to load.
    if name != "judge":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from proofs_checks.documents.judging.verdicts import judge

    return judge
